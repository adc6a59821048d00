"""A processor under Unicorn. An instruction whose IT condition fails is not recorded."""

import ctypes

import unicorn
from unicorn import arm64_const, arm_const

from .program import Program
from .record import Record, hooks

_PAGE = 0x1000
_STACK_BOTTOM, _STACK_TOP = 0x30000000, 0x30100000
_RETURN = _STACK_TOP  # never executed: arriving there ends the call
_TIMEOUT_MICROSECONDS = 300_000_000


class UnicornProcessor:
    stack = range(_STACK_BOTTOM, _STACK_TOP)

    def __init__(self, program: Program, record: Record) -> None:
        self._program, self._record = program, record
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
            self._cpu.mem_write(slot, self.call(resolver).to_bytes(8, "little"))

    def write(self, address: int, data: bytes) -> None:
        self._cpu.mem_write(address, data)

    def read(self, address: int, count: int) -> bytes:
        return bytes(self._cpu.mem_read(address, count))

    def add_hooks(self) -> None:
        library, words = ctypes.CDLL(hooks()), self._record.words
        accesses = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
        for kind, hook in (unicorn.UC_HOOK_CODE, library.on_instruction), (accesses, library.on_access):
            # The bindings take only Python's functions. The range from 1 to 0 stands for all addresses.
            handle = ctypes.byref(ctypes.c_size_t())
            if unicorn.unicorn._uc.uc_hook_add(self._cpu._uch, handle, kind, hook, words, 1, 0):
                raise RuntimeError("Unicorn refused a hook")
        # Code that has run already was translated without the hooks.
        self._cpu.ctl_remove_cache(*self._image)

    def call(self, address: int) -> int:
        thumb = int(not self._program.aarch64)
        self._cpu.reg_write(self._result, 0)
        self._cpu.reg_write(self._sp, _STACK_TOP)
        self._cpu.reg_write(self._lr, _RETURN | thumb)
        self._cpu.emu_start(address | thumb, _RETURN, timeout=_TIMEOUT_MICROSECONDS)
        if (stopped := self._cpu.reg_read(self._pc)) != _RETURN:
            raise RuntimeError(f"the call did not return from {self._program.function_at(stopped)}")
        return int(self._cpu.reg_read(self._result))
