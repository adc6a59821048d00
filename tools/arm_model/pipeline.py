"""Cycles on Cortex-A72 and M55: llvm-mca's model of the pipeline, fed the executed instructions in order."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from .disassembly import Listing

MODELS = {
    "a72": ["-mtriple=aarch64", "-mcpu=cortex-a72", "-noalias=false"],
    "m55": ["-mtriple=thumbv8.1m.main", "-mcpu=cortex-m55", "-arm-implicit-it=always"],
}
_COMMAND = ["llvm-mca-19", "-iterations=1", "-all-views=false", "-summary-view"]
# llvm-mca would charge 100 cycles for a call, and has no figures for the others.
_JUMP = re.compile(r"(blr?|br|ret|blx|le|letp|[dw]ls.*|tb[bh])$")
# llvm-mca keeps a whole input in memory. The pipeline drains between parts, which adds under 0.1%.
_PART = 100_000


def cycles(processor: str, listing: Listing, executed: list[int]) -> int:
    lines = {}
    for address in set(executed):
        _, mnemonic, operands = listing[address]
        line = mnemonic + " " + re.sub(r"0x[0-9a-f]+ <.*>", ".L", operands).partition(" <")[0]
        is_jump = _JUMP.match(mnemonic) or (processor == "m55" and ".L" in line)
        # The assembler puts each IT back.
        lines[address] = "b .L" if is_jump else "" if re.match(r"it[te]*$", mnemonic) else line

    def of_part(first: int) -> int:
        text = "\n".join([".L:", *map(lines.__getitem__, executed[first : first + _PART])])
        report = subprocess.check_output(_COMMAND + MODELS[processor], input=text, text=True)
        return int(re.findall(r"Total Cycles:\s+(\d+)", report)[0])

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return sum(pool.map(of_part, range(0, len(executed), _PART)))
