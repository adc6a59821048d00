"""The C that polymul_plan writes for this processor is right, tidy and constant-time."""

import random
import re
import tempfile
import unittest
from pathlib import Path

import built
from arm_model.emulator import Emulator
from arm_model.program import Program
from cases import WHOLE, compile_driver, compile_rings, emit_rings, run

BACK_END, FLAGS = {
    "a72": ("Neon", ["-mcpu=cortex-a72"]),
    "m55": ("Helium", ["-mcpu=cortex-m55", "-mthumb", "-mfloat-abi=hard"]),
    "m4": ("Cortex-M4", ["-mcpu=cortex-m4", "-mthumb", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard"]),
    "m4-nofpu": ("Cortex-M4", ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=soft"]),
    "m3": ("Cortex-M3", ["-mcpu=cortex-m3", "-mthumb", "-mfloat-abi=soft"]),
}[built.PROCESSOR]
TRIPLE = "aarch64-linux-gnu" if built.PROCESSOR == "a72" else "arm-none-eabi"
GCC = [f"{TRIPLE}-gcc", *FLAGS]
CLANG = ["clang-19", f"--target={TRIPLE}", "-ffreestanding", *FLAGS]
BUILDS = [[*GCC, "-O2"], [*CLANG, "-O2"]]
if WHOLE:
    BUILDS += [[*GCC, "-O0"], [*GCC, "-Os"], [*CLANG, "-O0"], [*CLANG, "-Os"]]
LINKING = {
    "a72": ["-static", "-Wl,--defsym=main=run"],
    "m55": ["-nostartfiles", "-Wl,-Ttext-segment=0x21000000"],
}
FORBIDDEN = r"\b[su]div\b" + (r"|\b[su]m(ul|la)l\b" if built.PROCESSOR == "m3" else "")


class Emitted(unittest.TestCase):
    def test_seeded_rings(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        names = emit_rings(folder, BACK_END, 18 if WHOLE else 6, longest=60)
        driver = compile_driver(folder, names, GCC)
        for build in BUILDS:
            with self.subTest(build):
                objects = compile_rings(folder, names, build)
                self.assertEqual(re.findall(FORBIDDEN, run(f"{TRIPLE}-objdump", "-d", *objects)), [])
                run(f"{TRIPLE}-ld", "-r", *driver, *objects, "-o", folder / "program.o")
                linking = LINKING.get(built.PROCESSOR, ["-nostartfiles"])
                run(*GCC, *linking, "-Wl,--entry=run", folder / "program.o", "-o", folder / "program")
                self.check(Program(folder / "program"))

    def check(self, program: Program) -> None:
        emulator = Emulator(program)
        checks = "first_wrong", "first_untidy", "finds_a_planted_trace"
        self.assertEqual([emulator.call(check) for check in checks], [0, 0, 1])
        digests = []
        for secret in bytes(1 << 18), random.Random(1).randbytes(1 << 18):
            emulator = Emulator(program)
            emulator.write("secret_bytes", secret)
            digests.append(emulator.digest("run"))
        one, other = digests
        self.assertTrue(one.same_order(other))
        self.assertFalse([*one.other_branches(other), *one.other_addresses(other)])
