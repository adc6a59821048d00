"""The tables of what a user waits for: the compiler, and polymul_plan."""

import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

_PLAN = Path("build/benchmarks/polymul_plan")
_COMPILERS = "g++", "clang++-19"


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def _timed(*command: str | Path, folder: Path | None = None) -> tuple[float, int]:
    """Returns the seconds and the megabytes that a command takes."""
    start = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    if code := os.waitstatus_to_exitcode(status):
        raise subprocess.CalledProcessError(code, command)
    return time.monotonic() - start, usage.ru_maxrss // 1024


def _table(heading: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(heading) - 1)
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, rule, *rows]) + "\n"


def machine(back_end: str) -> str:
    """A virtual machine's name for its processor may not tell the generation, which the numbers do."""
    facts = dict(re.findall(r"^(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    processor = f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"
    compiler = f"g++ {output('g++', '-dumpfullversion').strip()}, `-O2`"
    return _table(["Processor", "Back end", "Compiler"], [[processor, back_end, compiler]])


def _in_ring(q: str, f: str, header: str, body: str) -> str:
    return (
        f'#include <polymul/{header}>\nusing R = polymul::Ring<"{q}", "{f}">;\nusing P = polymul::Poly<R>;\n'
        f"auto call(const P& a, const P& b) {{ return {body}; }}\n"
    )


_FILES = {
    **{
        f"A product mod {q}, {f}": _in_ring(q, f, "polymul.hpp", "a * b")
        for q, f in [
            ("3329", "x^256 + 1"),
            ("4591", "x^761 - x - 1"),
            ("10007", "x^1000 - x - 1"),
            ("2147483647", "x^1021 + x^1020 - 5"),
            ("2^64", "x^4096 + 1"),
            ("1152921504606584833", "x^131071 + x^131070 + 1"),
        ]
    },
    **{
        f"`inverse` mod x^64 - x - 1 and {title}": _in_ring(
            q, "x^64 - x - 1", "polymul.hpp", "polymul::inverse(a)"
        )
        for title, q in [
            ("the prime 2^64 - 59", "2^64 - 59"),
            ("4294967279 · 4294967291, which has to be factored", str(4294967279 * 4294967291)),
        ]
    },
    "`verify` for 4591, x^761 - x - 1": _in_ring(
        "4591", "x^761 - x - 1", "verify.hpp", "polymul::verify<R>()"
    ),
    "`DynamicRing::make`": "#include <polymul/dynamic.hpp>\n"
    "auto call(const char* q, const char* f) { return polymul::DynamicRing::make(q, f); }\n",
    "An `RnsRing` and CKKS multiplication, with any number of limbs": '#include "homomorphic/ckks.hpp"\n'
    "void call(std::span<const std::uint64_t> primes, std::size_t n, rlwe::Ciphertext& a) {\n"
    "  rlwe::Ckks(*polymul::RnsRing::make(primes, n), primes.size() - 1, 1).multiply(a, a, a);\n}\n",
}


def compile_time() -> str:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "call.cpp")
        for title, text in _FILES.items():
            source.write_text(text)
            rows.append([title])
            for compiler in _COMPILERS:
                flags = "-std=c++20", "-O2", "-Iinclude", "-Iexamples", "-c", "-o", os.devnull
                seconds, megabytes = _timed(compiler, *flags, source)
                rows[-1] += [f"{seconds:.1f}", str(megabytes)]
    return _table(["A file with", "g++, s", "MB", "clang 19, s", "MB"], rows)


def checker() -> str:
    back_ends = ["AVX2", "Neon", "portable"]
    rings = [
        ("4591", "x^761 - x - 1"),
        ("68719403009", "x^4096 + 1"),
        ("2^64", "x^4096 + 1"),
        ("2", "x^17669 - 1"),
        ("2^64", "x^131072 + 1"),
    ]
    rows = [
        [f"{q}, {f}", *(f"{_timed(_PLAN, q, f, '--verify', '--back-end', on)[0]:.2f}" for on in back_ends)]
        for q, f in rings
    ]
    return _table(["q, f", *back_ends], rows)


def _text_bytes(program: Path) -> int:
    return int(output("size", program).splitlines()[1].split()[0])


def emitted_size() -> str:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _timed(
            _PLAN.resolve(), "4591", "x^761 - x - 1", "--back-end", "AVX2", "--emit-c", "ring", folder=folder
        )
        for compiler in "gcc", "clang-19":
            seconds, _ = _timed(compiler, "-std=c99", "-O2", "-c", "ring.c", folder=folder)
            rows.append([compiler, f"{_text_bytes(folder / 'ring.o'):,}", f"{seconds:.1f}"])
    return _table(
        ["4591, x^761 - x - 1, at `-std=c99 -O2`", "Bytes of code and tables", "Seconds to compile"], rows
    )


def emitted_flash() -> str:
    processors = ["Cortex-M3", "Cortex-M4", "Helium"]
    flags = [["-mcpu=cortex-m3"], ["-mcpu=cortex-m4"], ["-mcpu=cortex-m55", "-mfloat-abi=hard"]]
    rings = [
        ("3329", "x^256 + 1"),
        ("8380417", "x^256 + 1"),
        ("4591", "x^761 - x - 1"),
        ("2048", "x^677 - 1"),
        ("5939", "x^372 - x - 1"),
    ]

    def ratio(q: str, f: str, back_end: str, target: list[str]) -> str:
        question = _PLAN.resolve(), q, f, "--back-end", back_end
        modelled = json.loads(output(*question, "--json"))["plans"][0]["flash_bytes"]
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            _timed(*question, "--emit-c", "ring", folder=folder)
            _timed("arm-none-eabi-gcc", *target, "-std=c99", "-O2", "-c", "ring.c", folder=folder)
            return f"{modelled / _text_bytes(folder / 'ring.o'):.2f}"

    rows = [
        [f"{q}, {f}", *(ratio(q, f, *on) for on in zip(processors, flags, strict=True))] for q, f in rings
    ]
    return _table(["q, f", *processors], rows)


def sweep() -> str:
    rings = "4500..4700", "x^n - x - 1", "--degrees", "750..770", "--prime"
    seconds, _ = _timed(_PLAN, *rings, "--back-end", "AVX2", "--back-end", "Cortex-M4")
    title = "The primes from 4500 to 4700, x^n - x - 1 for n from 750 to 770, on two back ends"
    return _table(["A sweep", "Seconds"], [[title, f"{seconds:.0f}"]])
