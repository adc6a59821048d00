"""Cycles on Cortex-A72: llvm-mca's model of the pipeline, fed the executed instructions in order."""

import re
import subprocess

from .disassembly import Listing

_COMMAND = [
    *("llvm-mca-19", "-mtriple=aarch64", "-mcpu=cortex-a72", "-iterations=1", "-noalias=false"),
    *("-all-views=false", "-summary-view"),
]


def cycles(listing: Listing, executed: list[int]) -> int:
    lines = [".L:"]
    for address in executed:
        _, mnemonic, operands = listing[address]
        is_call = mnemonic in ("bl", "blr", "br", "ret")  # llvm-mca would charge 100 cycles
        lines.append("b .L" if is_call else mnemonic + " " + re.sub(r"0x[0-9a-f]+ <.*>", ".L", operands))
    report = subprocess.check_output(_COMMAND, input="\n".join(lines), text=True)
    return int(re.findall(r"Total Cycles:\s+(\d+)", report)[0])
