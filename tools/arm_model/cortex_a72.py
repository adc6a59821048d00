"""Cycles on Cortex-A72: llvm-mca's model of the pipeline, fed the executed instructions in order."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from .disassembly import Listing

_COMMAND = [
    *("llvm-mca-19", "-mtriple=aarch64", "-mcpu=cortex-a72", "-iterations=1", "-noalias=false"),
    *("-all-views=false", "-summary-view"),
]
# llvm-mca keeps a whole input in memory. The pipeline drains between parts, which adds under 0.1%.
_PART = 100_000


def cycles(listing: Listing, executed: list[int]) -> int:
    lines = {}
    for address in set(executed):
        _, mnemonic, operands = listing[address]
        is_call = mnemonic in ("bl", "blr", "br", "ret")  # llvm-mca would charge 100 cycles
        lines[address] = "b .L" if is_call else mnemonic + " " + re.sub(r"0x[0-9a-f]+ <.*>", ".L", operands)

    def of_part(first: int) -> int:
        text = "\n".join([".L:", *map(lines.__getitem__, executed[first : first + _PART])])
        report = subprocess.check_output(_COMMAND, input=text, text=True)
        return int(re.findall(r"Total Cycles:\s+(\d+)", report)[0])

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return sum(pool.map(of_part, range(0, len(executed), _PART)))
