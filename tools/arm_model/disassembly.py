"""Lists a program's instructions."""

import re
import subprocess
from typing import NamedTuple

from .program import Program


class Instruction(NamedTuple):
    size: int
    mnemonic: str
    operands: str


Listing = dict[int, Instruction]

_LINE = re.compile(r"\s*([0-9a-f]+):\s+([0-9a-f ]+?)\s*\t(\S+)\s*(.*)")


def disassemble(program: Program) -> Listing:
    tool = ["llvm-objdump-19" if program.aarch64 or program.helium else "arm-none-eabi-objdump"]
    if program.helium:
        tool.append("--mcpu=cortex-m55")
    listing = {}
    for line in subprocess.check_output([*tool, "-d", str(program.path)], text=True).splitlines():
        if m := _LINE.match(line):
            operands = re.split(r"//|@|;", m[4])[0].strip()
            listing[int(m[1], 16)] = Instruction(len(m[2].replace(" ", "")) // 2, m[3], operands)
    return listing
