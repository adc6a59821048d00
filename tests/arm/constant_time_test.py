"""Different secrets must execute the same instructions, and access the same addresses."""

import random
import unittest
from collections import defaultdict

import built
from arm_model.emulator import Emulator, Trace
from arm_model.program import Function, Program

Event = tuple[int, ...]  # starts with the instruction's address

SIZE = 1 << 16
# Zero is within every limit and equal to its own square, so verdicts differ between these two.
SECRETS = bytes(SIZE), b"\x01" + random.Random(1).randbytes(SIZE - 1)


def trace(program: Program, symbol: str, secret: bytes) -> Trace:
    emulator = Emulator(program)
    emulator.write("secret_bytes", secret)
    return emulator.trace(symbol)


def differing(program: Program, one: list[Event], other: list[Event]) -> list[str]:
    """Names each function whose own events differ. The list is empty only if all events are the same."""
    if one == other:
        return []
    by_function: dict[Function, tuple[list[Event], list[Event]]] = defaultdict(lambda: ([], []))
    for side, events in enumerate((one, other)):
        for event in events:
            by_function[program.function_at(event[0])][side].append(event)
    return [str(function) for function, (a, b) in by_function.items() if a != b] or ["the order of calls"]


def leaks(program: Program, symbol: str) -> list[str]:
    one, other = (trace(program, symbol, secret) for secret in SECRETS)
    branches = differing(program, [(at,) for at in one.executed], [(at,) for at in other.executed])
    addresses = differing(program, one.accessed, other.accessed)
    return [f"a branch or IT block in {f}" for f in branches] + [f"an address in {f}" for f in addresses]


class ConstantTime(unittest.TestCase):
    def test_no_operation_leaks(self) -> None:
        if found := leaks(built.fixture("secrets"), "run"):
            self.fail("these depend on the secret:\n" + "\n".join(found))

    def test_the_operations_read_the_secret(self) -> None:
        program = built.fixture("secrets")
        start = program.address_of("secret_bytes")
        self.assertTrue(any(at == start for _, at in trace(program, "run", SECRETS[1]).accessed))

    def test_a_planted_branch_is_found(self) -> None:
        (leak,) = leaks(built.fixture("controls"), "secret_branch")
        self.assertIn("a branch or IT block in secret_branch", leak)

    def test_a_planted_address_is_found(self) -> None:
        (leak,) = leaks(built.fixture("controls"), "secret_address")
        self.assertIn("an address in secret_address", leak)
