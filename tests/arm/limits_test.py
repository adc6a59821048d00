"""Products and schemes fit the stack and flash of a small Cortex-M4."""

import unittest

import built
from arm_model.emulator import Emulator
from arm_model.measurement import Measurement

LIMIT = 12_000


def measured_stack(name: str) -> int:
    return Emulator(built.benchmark(name)).trace("run").stack_bytes


class Limits(unittest.TestCase):
    def test_the_stack_of_sntrup761_fits(self) -> None:
        self.assertLessEqual(measured_stack("sntrup761_product"), LIMIT)

    @unittest.skipIf(built.PROCESSOR != "m4", "the schemes are built only there")
    def test_the_stacks_of_whole_schemes_fit(self) -> None:
        for name, calls, limit in (
            ("whole_mlkem768", ("generate", "send_one", "receive_one"), 12 * 1024),
            ("whole_mldsa65", ("generate", "send_one"), 64 * 1024),
        ):
            self.assertLessEqual(
                Measurement("m4", built.benchmark(name).path, calls).stack_bytes, limit, name
            )

    def test_the_flash_of_mlkem_fits(self) -> None:
        self.assertLessEqual(built.benchmark("mlkem_product").flash_bytes(), LIMIT)

    def test_flash_counts_tables_as_well_as_code(self) -> None:
        program = built.benchmark("mlkem_product")
        twiddle_bytes = 127 * 2
        code_bytes = sum(function.size for function in program.own_functions())
        self.assertGreaterEqual(program.flash_bytes(), code_bytes + twiddle_bytes)

    def test_a_planted_frame_is_measured(self) -> None:
        depth = Emulator(built.fixture("controls")).trace("deep_stack").stack_bytes
        self.assertAlmostEqual(depth, 16384, delta=32)
