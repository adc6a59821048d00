"""The example of big integers holds no instruction whose time on a Cortex-M3 depends on its operands."""

import unittest

import built
from instructions_test import DIVISION, LONG_MULTIPLICATION, code_of, controls, holding


class BigIntegers(unittest.TestCase):
    def test_nothing_divides_and_no_multiplication_is_long(self) -> None:
        code = code_of(built.fixture("big_integers"))
        scanned = "\n".join(f"{function.symbol} {function.name}" for function, lines in code if lines)
        for part in "main", "run_pass", "Modulus<2048u>::":
            self.assertTrue(part in scanned, f"{part} was not scanned")
        for pattern in LONG_MULTIPLICATION, DIVISION:
            self.assertTrue(holding(pattern, controls()), "the planted ones were missed")
            self.assertEqual([str(function) for function in holding(pattern, code)], [])
