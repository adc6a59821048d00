"""Condenses a trace as it runs, for comparing traces that are too long to keep."""

import ctypes
import subprocess
import tempfile
from functools import cache
from pathlib import Path


@cache
def hooks() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/hooks.so"
        source = Path(__file__).with_name("digest_hooks.cpp")
        subprocess.run(["g++", "-O2", "-shared", "-fPIC", source, "-o", library], check=True)
        return ctypes.CDLL(library)


class Digest:
    """What the hooks gather of the instructions from address `first` up to `end`."""

    def __init__(self, first: int, end: int) -> None:
        self.first = first
        self.executed = (ctypes.c_uint64 * ((end - first) // 2))()
        self.accessed = (ctypes.c_uint64 * ((end - first) // 2))()
        tables = ctypes.addressof(self.executed), ctypes.addressof(self.accessed)
        self.state = (ctypes.c_uint64 * 5)(first, *tables, 0, 0)  # the hooks' `Digests`

    def other_branches(self, other: "Digest") -> list[int]:
        """Returns the instructions that ran more or less often."""
        return self._differing(self.executed[:], other.executed[:])

    def other_addresses(self, other: "Digest") -> list[int]:
        """Returns the instructions that accessed other addresses."""
        return self._differing(self.accessed[:], other.accessed[:])

    def same_order(self, other: "Digest") -> bool:
        return bool(self.state[3] == other.state[3])

    def _differing(self, ours: list[int], theirs: list[int]) -> list[int]:
        return [self.first + 2 * i for i, (a, b) in enumerate(zip(ours, theirs, strict=True)) if a != b]
