"""The C for the host's back ends is right, tidy and constant-time."""

import re
import tempfile
import unittest
from pathlib import Path

from cases import COMMAND, HERE, STRICT, WHOLE, compile_driver, compile_rings, emit_rings, run

ROOT = HERE.parent.parent
FLAGS = Path("/proc/cpuinfo").read_text().split()
RUNS = {
    "AVX-512": "avx512_vbmi2" in FLAGS and "avx512_vnni" in FLAGS,
    "AVX2": "avx2" in FLAGS,
    "xsimd": True,
    "portable": True,
}
BUILDS = [["gcc", "-O2"], ["clang-19", "-O2"]]
if WHOLE:
    BUILDS += [["gcc", "-O0"], ["gcc", "-Os"], ["gcc", "-O3"], ["clang-19", "-O0"], ["clang-14", "-Os"]]


class Emitted(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_seeded_rings(self) -> None:
        rings = {back_end: emit_rings(self.folder, back_end, 18 if WHOLE else 6) for back_end in RUNS}
        names = [name for back_end in RUNS if RUNS[back_end] for name in rings[back_end]]
        driver = compile_driver(self.folder, names, ["gcc"])
        for build in BUILDS:
            with self.subTest(build):
                compile_rings(
                    self.folder, [n for group in rings.values() for n in group], [*build, "-gdwarf-4"]
                )
                objects = [self.folder / f"{name}.o" for name in names]
                run("gcc", HERE / "host.c", *driver, *objects, "-o", self.folder / "program")
                self.assertEqual(run(self.folder / "program"), "wrong 0, untidy 0, planted 1\n", names)
                self.check_constant_time(names)

    def check_constant_time(self, names: list[str]) -> None:
        # Valgrind cannot run AVX-512, and single steps are too slow for the rest.
        for method, wide in ("memcheck", False), ("steps", True):
            if not (chosen := [name for name in names if name.startswith("avx512") == wide]):
                continue
            folder = self.folder / method
            folder.mkdir(exist_ok=True)
            for name in chosen:
                for file in f"{name}.h", f"{name}_test.c":
                    (folder / file).write_text((self.folder / file).read_text())
            objects = [*compile_driver(folder, chosen, ["gcc"]), *(self.folder / f"{n}.o" for n in chosen)]
            run(
                ROOT / "scripts/constant-time",
                "--only",
                method,
                "--public",
                r"_\d+_test$",
                HERE / "secrets.cpp",
                *(f"-Wl,{path}" for path in objects),
            )

    def test_the_self_test_can_fail(self) -> None:
        run(
            COMMAND,
            7681,
            "x^64 + 1",
            "--back-end",
            "portable",
            "--emit-c",
            "r",
            "--self-test",
            "--directory",
            self.folder,
        )
        source = self.folder / "r.c"
        source.write_text(re.sub(r"(twiddle_table\[\d+\] ALIGNED = \{\s+)", r"\g<1>1 + ", source.read_text()))
        run("gcc", *STRICT, source, self.folder / "r_test.c", "-o", self.folder / "test")
        with self.assertRaisesRegex(AssertionError, "r_multiply is wrong"):
            run(self.folder / "test")

    def test_transforms_give_an_ntts_residues(self) -> None:
        flags = ["--back-end", "portable", "--transforms", "--directory", self.folder]
        run(COMMAND, 3329, "x^256 + 1", *flags, "--root", 17, "--emit-c", "named")
        run(COMMAND, 40961, "x^64 + 1", *flags, "--emit-c", "plain")
        objects = compile_rings(self.folder, ["named", "plain"], ["gcc"])
        program = self.folder / "program"
        run(
            "g++",
            "-std=c++20",
            "-mavx2",
            "-DPOLYMUL_NO_AVX512",
            f"-I{ROOT}/include",
            HERE / "transforms.cpp",
            *objects,
            "-o",
            program,
        )
        run(program)
