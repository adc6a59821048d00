"""Checks the links of the pages at the top and in docs/, and compiles and runs their samples.

Usage: manual.py ROOT POLYMUL_PLAN COMPILER [FLAG]...

A C++ sample with `int main() {` starts a program. Any other goes at the end of the page's latest `main`, or
of an empty one that has <cassert>, <polymul/polymul.hpp> and `pm`. All programs share one source file, since
each kind of product takes seconds to compile. Of the shell commands, those of polymul_plan are run.
"""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

FENCED = re.compile(r"^ *```(.*)\n((?:.*\n)*?) *```$", re.MULTILINE)
INCLUDE = re.compile(r'^#include (<.*?>|".*?").*', re.MULTILINE)
MAIN = "int main() {"
PLANNER = "build/demo/polymul_plan"
MARKS = "<polymul/constant_time.hpp>"


@dataclass
class Program:
    where: str
    text: str  # without the brace that closes main
    includes: list[str] = field(default_factory=list)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> list[str]:
    prose = re.sub(r"`[^`]*`", "", FENCED.sub("", page.read_text("utf-8")))
    faults = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            faults.append(f"{page.name}: the link to {link} leads nowhere")
    return faults


def samples(page: Path, *languages: str) -> list[tuple[int, str]]:
    """Returns the first line and the text of each."""
    text = page.read_text("utf-8")
    return [(text.count("\n", 0, m.start(2)) + 1, m[2]) for m in FENCED.finditer(text) if m[1] in languages]


def programs(page: Path) -> list[Program]:
    found: list[Program] = []
    for line, sample in samples(page, "cpp", "c++"):
        where = f"{page.name}:{line}"
        code = f'#line {line} "{page.name}"\n' + INCLUDE.sub("", sample)
        if MAIN in code:
            found.append(Program(where, code.rstrip().removesuffix("}")))
        else:
            found = found or [Program(where, f"namespace pm = polymul;\n{MAIN}\n")]
            found[-1].text += code
        found[-1].includes += INCLUDE.findall(sample)
    return found


def source(all_programs: list[Program]) -> str:
    includes = ["<cassert>", "<polymul/polymul.hpp>", *(name for p in all_programs for name in p.includes)]
    lines = [f"#include {name}" for name in sorted(dict.fromkeys(includes), key=lambda name: name != MARKS)]
    for i, program in enumerate(all_programs):
        lines.append(f"namespace sample_{i} {{\n{program.text}return 0;\n}}\n}}")
    mains = ", ".join(f"sample_{i}::main" for i in range(len(all_programs)))
    lines.append(f"int (*const mains[])() = {{{mains}}};")
    lines.append("int main(int, char** argv) { return mains[std::atoi(argv[1])](); }\n")
    return "\n".join(lines)


def run(fault: str, command: list[str], work: Path) -> list[str]:
    result = subprocess.run(command, cwd=work, capture_output=True, text=True, check=False)
    # The library's types make a compiler's lines very long.
    lines = [line[:240] for line in result.stderr.splitlines()[:100]]
    return ["\n".join([fault, *lines])] if result.returncode != 0 else []


def broken_programs(pages: list[Path], compiler: list[str], work: Path) -> list[str]:
    all_programs = [program for page in pages for program in programs(page)]
    if not all_programs:
        return ["there is no C++ sample"]
    (work / "samples.cpp").write_text(source(all_programs), "utf-8")
    if faults := run("a sample does not compile", [*compiler, "samples.cpp", "-lfmt", "-o", "samples"], work):
        return faults
    for i, program in enumerate(all_programs):
        memcheck = ["valgrind", "-q", "--error-exitcode=99"] if MARKS in program.includes else []
        faults += run(f"{program.where}: the program fails", [*memcheck, "./samples", str(i)], work)
    return faults


def broken_commands(page: Path, planner: Path, work: Path) -> list[str]:
    faults = []
    for line, sample in samples(page, "sh"):
        for command in sample.replace("\\\n", "").splitlines():
            if command.startswith(PLANNER):
                shell = ["bash", "-o", "pipefail", "-c", '"$0"' + command.removeprefix(PLANNER), str(planner)]
                faults += run(f"{page.name}:{line}: the command fails", shell, work)
    return faults


def main() -> None:
    root, planner = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
    pages = [*sorted(root.glob("*.md")), *sorted(root.glob("docs/**/*.md"))]
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        faults = [f for page in pages for f in broken_links(page) + broken_commands(page, planner, work)]
        faults += broken_programs(pages, sys.argv[3:], work)
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
