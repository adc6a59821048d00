"""An operation uses no more stack than pm::stack_bytes says."""

import unittest

import built
from arm_model.emulator import Emulator


class StackBytes(unittest.TestCase):
    def test_it_bounds_the_measured_stack(self) -> None:
        bounds = Emulator(built.fixture("stack_bounds"))
        for name in "sntrup761_product", "mlkem_product", "mldsa_product", "saber_3x3":
            with self.subTest(name):
                measured = Emulator(built.benchmark(name)).trace("run").stack_bytes
                self.assertGreater(measured, 0)
                self.assertLessEqual(measured, bounds.call(name))
