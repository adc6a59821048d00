"""Measures one benchmark program on one processor."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from . import cortex_a72, cortex_m
from .disassembly import disassemble
from .emulator import Emulator
from .program import Function, Program

_TIMINGS = {"m4": cortex_m.M4, "m4-nofpu": cortex_m.M4, "m3": cortex_m.M3}


@dataclass(frozen=True)
class Share:
    function: Function
    calls: int
    instructions: int
    cycles: int


class Measurement:
    def __init__(self, processor: str, path: Path) -> None:
        self._processor = processor
        self._program = Program(path)
        self._listing = disassemble(self._program)
        trace = Emulator(self._program).trace("run")
        self._executed = trace.executed
        self.stack_bytes = trace.stack_bytes()
        self.flash_bytes = self._program.flash_bytes()

    def cycles(self) -> int:
        if self._program.aarch64:
            return cortex_a72.cycles(self._listing, self._executed)
        return sum(cortex_m.cycles_of_each(_TIMINGS[self._processor], self._listing, self._executed))

    def shares(self) -> list[Share]:
        """Returns each function's cycles without its callees', in the order of first call.

        On Cortex-A72 each function is modelled alone, so the shares do not add up exactly.
        """
        owner = {address: self._program.function_at(address) for address in set(self._executed)}
        parts: dict[Function, list[int]] = defaultdict(list)
        for address in self._executed:
            parts[owner[address]].append(address)
        cycles: Counter[Function] = Counter()
        if self._program.aarch64:
            cycles.update({f: cortex_a72.cycles(self._listing, part) for f, part in parts.items()})
        else:
            each = cortex_m.cycles_of_each(_TIMINGS[self._processor], self._listing, self._executed)
            for address, count in zip(self._executed, each, strict=True):
                cycles[owner[address]] += count
        return [Share(f, part.count(f.address), len(part), cycles[f]) for f, part in parts.items()]
