"""Usage: divisions.py PROGRAM [PUBLIC...]

Prints each function of an x86-64 program that divides, but for those whose name matches a PUBLIC pattern.
"""

import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping

# The library divides only to set up a dense f's reciprocal, to expand a long cyclotomic f, and in the
# namespace set_up, which reads the public parameters of rings at run time.
SET_UP = re.compile(r"_ZZ?N7polymul6detail\d+isa_[a-z0-9_]+(16write_reciprocalI|15expand_symbolicE|6set_up)")

ROUTINE = r"(__aeabi_\w*div\w*|__u?(div|mod|divmod)[sdtx][ifc][34]|(l|ll|imax)?div|fmod[fl]?|remainder[fl]?)"
_ROUTINE = re.compile(rf"{ROUTINE}(@.*)?")
_INSTRUCTION = re.compile(r"(i?div[bwlq]?|v?div[sp][sdh]|fi?div\w*|fprem1?)\s")
_CALL = re.compile(r"(call|j[a-z]+|bl?(\.[nw])?)\s+(0x)?[0-9a-f]+ <")
_TARGET = re.compile(r"<([^>+]+)")

Code = Mapping[str, list[str]]  # each symbol with its instructions


def _whole(symbol: str) -> str:
    """g++ moves a function's unlikely paths to a symbol of their own."""
    return symbol.removesuffix(".cold")


def public_functions(code: Code, roots: Iterable[str]) -> set[str]:
    """Returns the roots, and what only they call, since an unoptimized build inlines none of that."""
    callees: dict[str, set[str]] = defaultdict(set)
    for symbol, lines in code.items():
        for line in lines:
            if (target := _TARGET.search(line)) and _whole(target[1]) != _whole(symbol):
                # Anyone may call a function whose address is taken.
                callees[_whole(symbol) if _CALL.match(line) else ""].add(_whole(target[1]))
    public = set(map(_whole, roots))
    entries = set(map(_whole, code)).difference(*callees.values()) | {""}
    reached = entries - public
    while more := set().union(*(callees[symbol] for symbol in reached)) - public - reached:
        reached |= more
    return {symbol for symbol in code if _whole(symbol) not in reached}


def _disassemble(program: str) -> Code:
    code: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in subprocess.check_output(
        ["objdump", "-d", "--no-show-raw-insn", program], text=True
    ).splitlines():
        if line.endswith(">:"):
            lines = code.setdefault(line[line.index("<") + 1 : -2], [])
        elif "\t" in line:
            lines.append(line.split("\t", 1)[1])
    return code


def _divides(line: str) -> bool:
    target = _TARGET.search(line)
    return bool(_INSTRUCTION.match(line) or (target and _ROUTINE.fullmatch(target[1])))


def main(program: str, *patterns: str) -> None:
    try:
        allowed = [re.compile(pattern) for pattern in patterns]
    except re.error as error:
        sys.exit(f"constant-time: {error.pattern!r} is not a regular expression: {error.msg}")
    code = _disassemble(program)
    demangled = subprocess.check_output(["c++filt"], input="\n".join(code), text=True)
    names = dict(zip(code, demangled.splitlines(), strict=True))
    roots = [s for s in code if SET_UP.match(s) or any(pattern.search(names[s]) for pattern in allowed)]
    public = public_functions(code, roots)
    for symbol, lines in code.items():
        if symbol not in public and not _ROUTINE.fullmatch(symbol) and any(map(_divides, lines)):
            print(f"a division in {names[symbol]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
