"""A Cortex-M55 under QEMU, driven through its port for debuggers. Unicorn lacks Helium."""

import socket
import subprocess
import tempfile
import time
import weakref

from .program import Program
from .record import Record, hooks

_COMMAND = [
    "qemu-system-arm",
    "-M",
    "mps3-an547",
    "-display",
    "none",
    "-monitor",
    "none",
    "-serial",
    "none",
    "-S",
]
_R0, _R1, _SP, _LR, _PC, _STATUS = 0, 1, 13, 14, 15, 25
_STACK_BOTTOM, _STACK_TOP = 0x01000000, 0x01100000
_RETURN = _STACK_TOP  # never executed: arriving there ends the call
_PART = 1024  # The bytes that one packet carries.
_TIMEOUT_SECONDS = 300


def _end(process: "subprocess.Popen[bytes]", port: socket.socket) -> None:
    process.kill()
    process.wait()
    port.close()


class QemuProcessor:
    stack = range(_STACK_BOTTOM, _STACK_TOP)

    def __init__(self, program: Program, record: Record) -> None:
        self._program = program
        file = record.file.fileno()
        plugin = f"{hooks('-DQEMU_PLUGIN')},descriptor={file},bytes={record.size}"
        self._port = socket.socket(socket.AF_UNIX)
        self._port.settimeout(_TIMEOUT_SECONDS)
        with tempfile.TemporaryDirectory() as folder:
            port = f"unix:{folder}/port,server=on,wait=off"
            options = ["-plugin", plugin, "-gdb", port, "-device", f"loader,file={program.path}"]
            process = subprocess.Popen(_COMMAND + options, pass_fds=[file], stdin=subprocess.DEVNULL)
            weakref.finalize(self, _end, process, self._port)
            while self._port.connect_ex(f"{folder}/port") != 0:
                if process.poll() is not None:
                    raise RuntimeError(f"QEMU does not start {program.path}")
                time.sleep(0.005)
        self._ask("qXfer:features:read:target.xml:0,1")  # Until then it refuses single registers.
        for stop in _RETURN, 0:  # With no vectors, a fault goes to 0.
            self._ask(f"Z0,{stop:x},2")
        self._set(_STATUS, 1 << 24)  # Thumb
        # Only the processor itself can write the register that turns Helium on.
        self.write(_STACK_BOTTOM, bytes.fromhex("0160 7047"))  # str r1, [r0]; bx lr
        self._set(_R1, 0xF << 20)
        self.call(_STACK_BOTTOM, 0xE000ED88)

    def write(self, address: int, data: bytes) -> None:
        for at in range(0, len(data), _PART):
            part = data[at : at + _PART]
            self._ask(f"M{address + at:x},{len(part):x}:{part.hex()}")

    def read(self, address: int, count: int) -> bytes:
        parts = (self._ask(f"m{address + at:x},{min(_PART, count - at):x}") for at in range(0, count, _PART))
        return bytes.fromhex("".join(parts))

    def add_hooks(self) -> None:
        """The plugin has them in place."""

    def call(self, address: int, argument: int = 0) -> int:
        for register, value in (_R0, argument), (_SP, _STACK_TOP), (_LR, _RETURN | 1), (_PC, address & -2):
            self._set(register, value)
        self._ask("c")
        if (stopped := self._get(_PC)) != _RETURN:
            raise RuntimeError(f"the call did not return from {self._program.function_at(stopped)}")
        return self._get(_R0)

    def _set(self, register: int, value: int) -> None:
        self._ask(f"P{register:x}={value.to_bytes(4, 'little').hex()}")

    def _get(self, register: int) -> int:
        return int.from_bytes(bytes.fromhex(self._ask(f"p{register:x}")), "little")

    def _ask(self, command: str) -> str:
        self._port.sendall(f"${command}#{sum(command.encode()) % 256:02x}".encode())
        reply = b""
        while reply[-3:-2] != b"#":
            if not (part := self._port.recv(4 * _PART)):
                raise RuntimeError("QEMU has ended")
            reply += part
        self._port.sendall(b"+")
        text = reply[reply.index(b"$") + 1 : -3].decode()
        if text.startswith("E"):
            raise RuntimeError(f"QEMU refuses {command[:20]}")
        return text
