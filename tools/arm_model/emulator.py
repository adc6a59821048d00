"""Calls a program's functions under Unicorn, and records what they do."""

import ctypes
import mmap
from dataclasses import dataclass

import unicorn
from unicorn import arm64_const, arm_const

from .digest import Digest, hooks
from .program import Program

_PAGE = 0x1000
_STACK_BOTTOM, _STACK_TOP = 0x30000000, 0x30100000
_RETURN = _STACK_TOP  # never executed: arriving there ends the call
_TIMEOUT_MICROSECONDS = 300_000_000
_LONGEST_TRACE = 1 << 26


@dataclass(frozen=True)
class Trace:
    executed: list[int]
    stack_bytes: int  # the depth of the deepest access to the stack


class Emulator:
    """A processor with the program loaded. No constructor of a static object has run."""

    def __init__(self, program: Program) -> None:
        self._program = program
        if program.aarch64:
            self._cpu = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
            self._cpu.reg_write(arm64_const.UC_ARM64_REG_CPACR_EL1, 3 << 20)  # turns Neon on
            self._sp, self._lr = arm64_const.UC_ARM64_REG_SP, arm64_const.UC_ARM64_REG_LR
            self._pc, self._result = arm64_const.UC_ARM64_REG_PC, arm64_const.UC_ARM64_REG_X0
        else:
            self._cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB | unicorn.UC_MODE_MCLASS)
            self._cpu.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M4)
            self._sp, self._lr = arm_const.UC_ARM_REG_SP, arm_const.UC_ARM_REG_LR
            self._pc, self._result = arm_const.UC_ARM_REG_PC, arm_const.UC_ARM_REG_R0

        segments = program.segments()
        low = min(s.address for s in segments) // _PAGE * _PAGE
        high = -(-max(s.address + s.size for s in segments) // _PAGE) * _PAGE
        self._image = low, high
        self._cpu.mem_map(low, high - low)
        self._cpu.mem_map(_STACK_BOTTOM, _STACK_TOP - _STACK_BOTTOM + _PAGE)
        for segment in segments:
            self._cpu.mem_write(segment.address, segment.data)
        for slot, resolver in program.indirect_functions().items():
            self._cpu.mem_write(slot, self._call(resolver).to_bytes(8, "little"))

    def write(self, symbol: str, data: bytes) -> None:
        self._cpu.mem_write(self._program.address_of(symbol), data)

    def read(self, symbol: str, count: int) -> bytes:
        return bytes(self._cpu.mem_read(self._program.address_of(symbol), count))

    def call(self, symbol: str) -> int:
        """Calls a function without arguments, and returns its result."""
        return self._call(self._program.address_of(symbol))

    def trace(self, symbol: str) -> Trace:
        """Calls a function without arguments. An instruction whose IT condition fails is not recorded."""
        executed = (ctypes.c_uint32 * _LONGEST_TRACE).from_buffer(mmap.mmap(-1, 4 * _LONGEST_TRACE))
        state = (ctypes.c_uint64 * 5)(
            ctypes.addressof(executed), _LONGEST_TRACE, 0, _STACK_BOTTOM, _STACK_TOP
        )
        self._call_with_hooks(symbol, "trace", state)
        _, _, count, _, deepest = state
        if count > _LONGEST_TRACE:
            raise RuntimeError(f"{symbol} executes {count:,} instructions, which are too many to trace")
        return Trace(executed[:count], _STACK_TOP - deepest)

    def digest(self, symbol: str) -> Digest:
        """Like `trace`, but of any length."""
        functions = self._program.functions
        digest = Digest(functions[0].address, functions[-1].address + functions[-1].size + _PAGE)
        self._call_with_hooks(symbol, "on", digest.state)
        return digest

    def _call_with_hooks(self, symbol: str, prefix: str, state: "ctypes.Array[ctypes.c_uint64]") -> None:
        """The emulator cannot be used again."""
        accesses = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
        for kind, event in (unicorn.UC_HOOK_CODE, "instruction"), (accesses, "access"):
            # The bindings take only Python's functions. The range from 1 to 0 stands for all addresses.
            handle, hook = ctypes.byref(ctypes.c_size_t()), hooks()[f"{prefix}_{event}"]
            if unicorn.unicorn._uc.uc_hook_add(self._cpu._uch, handle, kind, hook, state, 1, 0):
                raise RuntimeError("Unicorn refused a hook")
        # Code that has run already was translated without the hooks.
        self._cpu.ctl_remove_cache(*self._image)
        self.call(symbol)
        del self._cpu

    def _call(self, address: int) -> int:
        thumb = int(not self._program.aarch64)
        self._cpu.reg_write(self._result, 0)
        self._cpu.reg_write(self._sp, _STACK_TOP)
        self._cpu.reg_write(self._lr, _RETURN | thumb)
        self._cpu.emu_start(address | thumb, _RETURN, timeout=_TIMEOUT_MICROSECONDS)
        if (stopped := self._cpu.reg_read(self._pc)) != _RETURN:
            raise RuntimeError(f"the call did not return from {self._program.function_at(stopped)}")
        return int(self._cpu.reg_read(self._result))
