"""The build under test, which CTest names in the environment."""

import os
from pathlib import Path

from arm_model.program import Program

PROCESSOR = os.environ["POLYMUL_ARM"]
DIRECTORY = Path(os.environ["POLYMUL_BUILD"])


def benchmark(name: str) -> Program:
    return Program(DIRECTORY / "benchmarks" / "arm" / name)


def fixture(name: str) -> Program:
    return Program(DIRECTORY / "tests" / "arm" / name)
