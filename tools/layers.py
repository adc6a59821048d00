"""Checks the layout of the headers: includes run one way, and no folder is crowded. scripts/lint runs it."""

import re
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADERS = ROOT / "include" / "polymul"

# A folder includes only itself and those before it. docs/internals/design.md says what each is for.
ORDER = [
    *("support", "arith", "ring", "codelet", "simd", "sweep", "fft", "plan"),
    *("recorded", "looped", "binary", "sectioned", "engine"),
    *("options", "values", "products", "invert", "operations", "dynamic"),
    *("verify", "constant_time", "schemes"),
]
# These do not include one another either.
APART = {("looped", "recorded"), ("binary", "recorded")}
MOST_FILES = 25


def folder_of(header: str) -> str:
    return header.split("/")[0] if "/" in header else ""


def rank(header: str) -> int:
    """The headers at the top are the user's, so they may include any other."""
    return ORDER.index(folder_of(header)) if folder_of(header) else len(ORDER)


def faults() -> list[str]:
    headers = sorted(path.relative_to(HEADERS).as_posix() for path in HEADERS.rglob("*.hpp"))
    if unknown := {folder_of(header) for header in headers} - {*ORDER, ""}:
        return [f"{folder}/ has no place in the order of tools/layers.py" for folder in sorted(unknown)]
    manual = (ROOT / "docs/reference/installing.md").read_text()
    found = [
        f"{header} is at the top, but docs/reference/installing.md does not name it"
        for header in headers
        if not folder_of(header) and not re.search(rf"[`/]{re.escape(header)}", manual)
    ]
    for header in headers:
        for other in re.findall(r"#include <polymul/(.+)>", (HEADERS / header).read_text()):
            if rank(other) > rank(header) or (folder_of(header), folder_of(other)) in APART:
                found.append(f"{header} may not include {other}")
    sizes = Counter(Path(header).parent for header in headers)
    return found + [f"{folder}/ has {size} files" for folder, size in sizes.items() if size > MOST_FILES]


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
