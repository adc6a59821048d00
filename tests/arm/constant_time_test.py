"""Different secrets must execute the same instructions, and access the same addresses."""

import random
import unittest

import built
from arm_model.emulator import Emulator
from arm_model.program import Program
from arm_model.record import Digest

SIZE = 1 << 16
# Zero is within every limit and equal to its own square, so verdicts differ between these two.
SECRETS = bytes(SIZE), b"\x01" + random.Random(1).randbytes(SIZE - 1)


def digest(program: Program, symbol: str, secret: bytes) -> Digest:
    emulator = Emulator(program)
    emulator.write("secret_bytes", secret)
    return emulator.digest(symbol)


def leaks(program: Program, symbol: str) -> list[str]:
    one, other = (digest(program, symbol, secret) for secret in SECRETS)
    found = {f"a branch or IT block in {program.function_at(at)}" for at in one.other_branches(other)}
    if not found and not one.same_order(other):
        found.add("the order of instructions")
    found |= {f"an address in {program.function_at(at)}" for at in one.other_addresses(other)}
    return sorted(found)


class ConstantTime(unittest.TestCase):
    def test_no_operation_leaks(self) -> None:
        if found := leaks(built.fixture("secrets"), "run"):
            self.fail("these depend on the secret:\n" + "\n".join(found))

    def test_the_operands_are_secret(self) -> None:
        (leak,) = leaks(built.fixture("secrets"), "index_by_operand")
        self.assertIn("an address in index_by_operand", leak)

    def test_a_planted_branch_is_found(self) -> None:
        first = leaks(built.fixture("controls"), "secret_branch")[0]
        self.assertIn("a branch or IT block in secret_branch", first)

    def test_a_planted_address_is_found(self) -> None:
        for name in "secret_address", "secret_vector_address":
            (leak,) = leaks(built.fixture("controls"), name)
            self.assertIn(f"an address in {name}", leak)

    def test_a_planted_order_is_found(self) -> None:
        self.assertEqual(leaks(built.fixture("controls"), "secret_order"), ["the order of instructions"])
