"""The memory in which hooks.cpp records a call: its trace, or a digest of one that is too long to keep."""

import ctypes
import mmap
import os
import subprocess
import tempfile
import weakref
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_LONGEST_TRACE = 1 << 26
_HEAD_WORDS = 5
_DIGEST, _TRACE = 1, 2


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


@cache
def hooks(*flags: str) -> str:
    """Returns the path of the hooks' library."""
    library = f"{_folder().name}/hooks{''.join(flags)}.so"
    source = Path(__file__).with_name("hooks.cpp")
    subprocess.run(["g++", "-O2", "-shared", "-fPIC", *flags, source, "-o", library], check=True)
    return library


@dataclass(frozen=True)
class Trace:
    executed: list[int]
    stack_bytes: int  # the depth of the deepest access to the stack


@dataclass(frozen=True)
class Digest:
    first: int  # the address of the tables' first entries
    executed: list[int]
    accessed: list[int]
    order: int

    def other_branches(self, other: "Digest") -> list[int]:
        """Returns the instructions that ran more or less often."""
        return self._differing(self.executed, other.executed)

    def other_addresses(self, other: "Digest") -> list[int]:
        """Returns the instructions that accessed other addresses."""
        return self._differing(self.accessed, other.accessed)

    def same_order(self, other: "Digest") -> bool:
        return self.order == other.order

    def _differing(self, ours: list[int], theirs: list[int]) -> list[int]:
        return [self.first + 2 * i for i, (a, b) in enumerate(zip(ours, theirs, strict=True)) if a != b]


class Record:
    """It records nothing until it is started, and serves once."""

    size = 8 * _HEAD_WORDS + 4 * _LONGEST_TRACE

    def __init__(self) -> None:
        self.file = os.fdopen(os.memfd_create("record"), "wb")
        weakref.finalize(self, self.file.close)
        self.file.truncate(self.size)
        self.words = (ctypes.c_uint64 * (self.size // 8)).from_buffer(mmap.mmap(self.file.fileno(), 0))

    def start_trace(self, stack: range) -> None:
        self.words[:_HEAD_WORDS] = [_TRACE, stack.start, _LONGEST_TRACE, 0, stack.stop]

    def trace(self, stack: range) -> Trace:
        *_, count, deepest = self.words[:_HEAD_WORDS]
        if count > _LONGEST_TRACE:
            raise RuntimeError(f"{count:,} instructions are too many to trace")
        executed = (ctypes.c_uint32 * count).from_buffer(self.words, 8 * _HEAD_WORDS)
        return Trace(executed[:], stack.stop - deepest)

    def start_digest(self, code: range) -> None:
        self.words[:_HEAD_WORDS] = [_DIGEST, code.start, len(code) // 2, 0, 0]

    def digest(self) -> Digest:
        _, first, room, _, order = self.words[:_HEAD_WORDS]
        tables = self.words[_HEAD_WORDS : _HEAD_WORDS + 2 * room]
        return Digest(first, tables[:room], tables[room:], order)
