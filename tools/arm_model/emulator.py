"""Calls a program's functions under Unicorn, and records what they do."""

import ctypes
from dataclasses import dataclass, field

import unicorn
from unicorn import arm64_const, arm_const

from .digest import Digest, hooks
from .program import Program

_PAGE = 0x1000
_STACK_BOTTOM, _STACK_TOP = 0x30000000, 0x30100000
_RETURN = _STACK_TOP  # never executed: arriving there ends the call
_TIMEOUT_MICROSECONDS = 300_000_000


@dataclass
class Trace:
    executed: list[int] = field(default_factory=list)
    accessed: list[tuple[int, int]] = field(default_factory=list)  # addresses of instruction and datum

    def stack_bytes(self) -> int:
        """Returns the depth of the deepest access to the stack."""
        depths = (_STACK_TOP - at for _, at in self.accessed if _STACK_BOTTOM <= at < _STACK_TOP)
        return max(depths, default=0)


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
        self._cpu.mem_map(low, high - low)
        self._cpu.mem_map(_STACK_BOTTOM, _STACK_TOP - _STACK_BOTTOM + _PAGE)
        for segment in segments:
            self._cpu.mem_write(segment.address, segment.data)
        for slot, resolver in program.indirect_functions().items():
            self._cpu.mem_write(slot, self._call(resolver).to_bytes(8, "little"))

    def write(self, symbol: str, data: bytes) -> None:
        self._cpu.mem_write(self._program.address_of(symbol), data)

    def call(self, symbol: str) -> int:
        """Calls a function without arguments, and returns its result."""
        return self._call(self._program.address_of(symbol))

    def trace(self, symbol: str) -> Trace:
        """Calls a function without arguments. An instruction whose IT condition fails is not recorded."""
        trace = Trace()
        executed, accessed = trace.executed, trace.accessed
        accesses = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
        handles = [
            self._cpu.hook_add(unicorn.UC_HOOK_CODE, lambda _, at, *rest: executed.append(at)),
            self._cpu.hook_add(accesses, lambda _, kind, at, *rest: accessed.append((executed[-1], at))),
        ]
        self.call(symbol)
        for handle in handles:
            self._cpu.hook_del(handle)
        return trace

    def digest(self, symbol: str) -> Digest:
        """Like `trace`, but far faster. The emulator cannot be used again."""
        functions = self._program.functions
        digest = Digest(functions[0].address, functions[-1].address + functions[-1].size + _PAGE)
        accesses = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
        for kind, hook in (unicorn.UC_HOOK_CODE, hooks().on_instruction), (accesses, hooks().on_access):
            # The bindings take only Python's functions. The range from 1 to 0 stands for all addresses.
            handle = ctypes.byref(ctypes.c_size_t())
            if unicorn.unicorn._uc.uc_hook_add(self._cpu._uch, handle, kind, hook, digest.state, 1, 0):
                raise RuntimeError("Unicorn refused a hook")
        self.call(symbol)
        del self._cpu
        return digest

    def _call(self, address: int) -> int:
        thumb = int(not self._program.aarch64)
        self._cpu.reg_write(self._result, 0)
        self._cpu.reg_write(self._sp, _STACK_TOP)
        self._cpu.reg_write(self._lr, _RETURN | thumb)
        self._cpu.emu_start(address | thumb, _RETURN, timeout=_TIMEOUT_MICROSECONDS)
        if (stopped := self._cpu.reg_read(self._pc)) != _RETURN:
            raise RuntimeError(f"the call did not return from {self._program.function_at(stopped)}")
        return int(self._cpu.reg_read(self._result))
