"""Measures one benchmark program on one processor."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from . import cortex_m, pipeline
from .disassembly import disassemble
from .emulator import Emulator
from .program import Function, Program

_TIMINGS = {"m4": cortex_m.M4, "m4-nofpu": cortex_m.M4, "m3": cortex_m.M3}
# The examples' Keccak, without the schemes' functions that it calls back.
_HASHING = re.compile(r"_Z(N7polymul\w{,40}(run_apart|run_below_gap)I\w?Z|Z?)N7schemes6keccak(?!7AnyJobs)")
_SHARED = re.compile(r"^_*mem|4wipeE")


@dataclass(frozen=True)
class Share:
    function: Function
    calls: int
    instructions: int
    cycles: int


class Measurement:
    def __init__(self, processor: str, path: Path, calls: tuple[str, ...] = ("run",)) -> None:
        self._processor = processor
        self._program = Program(path)
        self._listing = disassemble(self._program)
        emulator = Emulator(self._program)
        emulator.call("set_up")
        for earlier in calls[:-1]:
            if not emulator.call(earlier):
                raise RuntimeError(f"{path.name} refuses its own data in {earlier}")
        trace = emulator.trace(calls[-1])
        if calls != ("run",) and not emulator.result:
            raise RuntimeError(f"{path.name} refuses its own data in {calls[-1]}")
        self._executed = trace.executed
        self.stack_bytes = trace.stack_bytes
        self.flash_bytes = self._program.flash_bytes()

    def cycles(self) -> int:
        return self._cycles_of(self._executed)

    def cycles_outside_hashing(self) -> int:
        """A copy or a wipe counts with the function that calls it."""
        symbols = {a: self._program.function_at(a).symbol for a in set(self._executed)}
        hashes = {a: bool(_HASHING.match(s)) for a, s in symbols.items() if not _SHARED.search(s)}
        outside, hashing = [], False
        for address in self._executed:
            hashing = hashes.get(address, hashing)
            if not hashing:
                outside.append(address)
        return self._cycles_of(outside)

    def _cycles_of(self, executed: list[int]) -> int:
        if self._processor in pipeline.MODELS:
            return pipeline.cycles(self._processor, self._listing, executed)
        return cortex_m.cycles_by_address(_TIMINGS[self._processor], self._listing, executed).total()

    def shares(self) -> list[Share]:
        """Returns each function's cycles without its callees', in the order of first call.

        In a pipeline each function is modelled alone, so the shares do not add up exactly.
        """
        owner = {address: self._program.function_at(address) for address in set(self._executed)}
        parts: dict[Function, list[int]] = defaultdict(list)
        for address in self._executed:
            parts[owner[address]].append(address)
        cycles: Counter[Function] = Counter()
        if self._processor in pipeline.MODELS:
            cycles.update({f: self._cycles_of(part) for f, part in parts.items()})
        else:
            each = cortex_m.cycles_by_address(_TIMINGS[self._processor], self._listing, self._executed)
            for address, count in each.items():
                cycles[owner[address]] += count
        return [Share(f, part.count(f.address), len(part), cycles[f]) for f, part in parts.items()]
