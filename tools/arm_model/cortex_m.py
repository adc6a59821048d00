"""Cycles on Cortex-M4 and Cortex-M3: documented timings, with no wait states and no bus contention.

The timings are those of the "Cortex-M4 Technical Reference Manual" and the "Cortex-M3 Technical Reference
Manual". Where a multiplication or division ends early on small operands, its longest time is taken.
"""

import re
from collections import Counter

from .disassembly import Listing

Timings = dict[str, int]  # cycles of arithmetic that takes more than one, by the start of the mnemonic

M4: Timings = {"sdiv": 12, "udiv": 12}
M3: Timings = M4 | {"mla": 2, "mls": 2, "smull": 5, "umull": 5, "smlal": 7, "umlal": 7}

_BRANCH = re.compile(r"(b|bl|bx|blx|cbn?z|tb[bh]|pop|ldm\w*|b(eq|ne|cs|cc|mi|pl|hi|ls|ge|lt|gt|le|vs|vc))$")


def _words_moved(operands: str) -> int:
    total = 0
    for item in operands[operands.index("{") + 1 : operands.index("}")].split(","):
        ends = [int(n) for n in re.findall(r"\d+", item)]
        total += (ends[1] - ends[0] + 1 if "-" in item else 1) * (2 if item.strip()[0] == "d" else 1)
    return total


def _cycles(timings: Timings, listing: Listing, previous: int, address: int, following: int) -> int:
    size, mnemonic, operands = listing[address]
    mnemonic = mnemonic.split(".")[0]
    if re.match(r"v?(push|pop|ldm|stm)", mnemonic):
        cycles = 1 + _words_moved(operands)
    elif mnemonic.startswith(("ldrd", "strd")):
        cycles = 3
    elif mnemonic.startswith(("vldr", "vstr")):
        cycles = 3 if operands[0] == "d" else 2
    elif mnemonic.startswith("ldr"):
        before = listing.get(previous)
        pipelined = (
            before is not None
            and re.match(r"ldr(?!d)", before.mnemonic) is not None
            and before.operands.split(",")[0] not in re.findall(r"\w+", operands[operands.index("[") :])
        )
        cycles = 1 if pipelined else 2
    elif mnemonic.startswith("str"):
        cycles = 2 if re.search(r"\[\w+, [a-z]", operands) else 1
    elif mnemonic == "vmov":
        cycles = 2 if operands.count(",") >= 2 else 1
    else:
        cycles = next((n for start, n in timings.items() if mnemonic.startswith(start)), 1)
    skipped_by_it = not _BRANCH.match(mnemonic) and 0 < following - address <= 20
    return cycles + (2 if following != address + size and not skipped_by_it else 0)


def cycles_by_address(timings: Timings, listing: Listing, executed: list[int]) -> Counter[int]:
    """An instruction's time depends only on its two neighbors in the trace."""
    cycles: Counter[int] = Counter()
    for neighbors, count in Counter(zip([0, *executed], executed, [*executed[1:], 0], strict=False)).items():
        cycles[neighbors[1]] += count * _cycles(timings, listing, *neighbors)
    return cycles
