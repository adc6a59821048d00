"""Calls a program's functions, and records what they do."""

from .program import Program
from .qemu_processor import QemuProcessor
from .record import Digest, Record, Trace
from .unicorn_processor import UnicornProcessor


class Emulator:
    """A processor with the program loaded. No constructor of a static object has run."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._record = Record()
        self.result = 0  # of the call that was traced
        self._cpu = (QemuProcessor if program.helium else UnicornProcessor)(program, self._record)

    def write(self, symbol: str, data: bytes) -> None:
        self._cpu.write(self._program.address_of(symbol), data)

    def read(self, symbol: str, count: int) -> bytes:
        return self._cpu.read(self._program.address_of(symbol), count)

    def call(self, symbol: str) -> int:
        """Calls a function without arguments, and returns its result."""
        return self._cpu.call(self._program.address_of(symbol))

    def trace(self, symbol: str) -> Trace:
        stack = self._cpu.stack
        self._record.start_trace(stack)
        self._call_with_hooks(symbol)
        return self._record.trace(stack)

    def digest(self, symbol: str) -> Digest:
        """Like `trace`, but of any length."""
        first, last = self._program.functions[0], self._program.functions[-1]
        self._record.start_digest(range(first.address, last.address + last.size + 0x1000))
        self._call_with_hooks(symbol)
        return self._record.digest()

    def _call_with_hooks(self, symbol: str) -> None:
        """The emulator cannot be used again."""
        self._cpu.add_hooks()
        self.result = self.call(symbol)
        del self._cpu
