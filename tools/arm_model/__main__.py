"""Builds the programs of benchmarks/arm, and prints their modelled cycles beside published ones."""

import argparse
import subprocess
import sys
from pathlib import Path

from .measurement import Measurement
from .published import OPERATIONS, PLANS, SCHEMES, Operation

_PROCESSORS = {
    "a72": "Cortex-A72",
    "m55": "Cortex-M55",
    "m4": "Cortex-M4",
    "m4-nofpu": "Cortex-M4 without FPU",
    "m3": "Cortex-M3",
}
_USUAL = ["a72", "m55", "m4", "m3"]
_NOTES = """
Our cycles are modelled from a trace, not measured. Published cycles were measured on hardware: Hwang,
"Software Implementations of Polynomial Multiplications for Lattice-Based Cryptosystems", and for the sort and
the encoders Hwang, Liu and Yang, "Algorithmic Views of Vectorized Polynomial Multipliers - NTRU Prime".
† Ours leaves out SHA-512, and the published figure does not.
Flash is code and tables; on Cortex-A72 it leaves out the C library."""


def _build(processor: str, operations: list[Operation]) -> Path:
    """Returns the directory of the programs. The build's output is shown only if it fails."""
    targets = sorted({operation.program for operation in operations})
    for arguments in ["--preset", processor], ["--build", f"build/{processor}", "--target", *targets]:
        result = subprocess.run(["cmake", *arguments], stdout=subprocess.PIPE, text=True, check=False)
        if result.returncode != 0:
            sys.exit(result.stdout)
    return Path("build", processor, "benchmarks", "arm")


def _row(processor: str, operation: Operation, measurement: Measurement) -> str:
    cycles, published, ratio = measurement.cycles(), "", ""
    if figure := operation.published.get(processor.removesuffix("-nofpu")):
        published, ratio = f"{figure:,}", f"{cycles / figure:.2f}"
    outside = f"| {measurement.cycles_outside_hashing():>15,} " if operation in SCHEMES else ""
    return (
        f"| {operation.title:<29} | {cycles:>15,} {outside}| {published:>9} | {ratio:>16} "
        f"| {measurement.flash_bytes:>8,} | {measurement.stack_bytes:>8,} |"
    )


def _print_shares(measurement: Measurement) -> None:
    print(f"    {'cycles':>9} {'instr.':>9} {'calls':>6} {'bytes':>7} {'address':>8}")
    for share in measurement.shares():
        function = share.function
        print(
            f"    {share.cycles:>9,} {share.instructions:>9,} {share.calls:>6} {function.size:>7,} "
            f"{function.address:>8x}  {function.short_name()}"
        )


def _print_table(processor: str, operations: list[Operation], with_shares: bool) -> None:
    directory = _build(processor, operations)
    outside = ["Outside hashing"] if operations[0] in SCHEMES else []
    columns = ["Modelled cycles", *outside, "Published", "Ours / published", "Flash, B", "Stack, B"]
    print(f"\n| {_PROCESSORS[processor]:<29} | {' | '.join(columns)} |\n| --- |{' --: |' * len(columns)}")
    for operation in operations:
        measurement = Measurement(processor, directory / operation.program, operation.calls)
        print(_row(processor, operation, measurement), flush=True)
        if with_shares:
            _print_shares(measurement)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/arm-cycles", description=__doc__)
    parser.add_argument(
        "-f", "--functions", action="store_true", help="also print the cycles of each function"
    )
    known = OPERATIONS + PLANS + SCHEMES
    parser.add_argument(
        "filters",
        nargs="*",
        metavar="FILTER",
        help=f"a processor ({', '.join(_PROCESSORS)}), or part of an operation's name "
        f"({', '.join(dict.fromkeys(operation.program for operation in known))})",
    )
    arguments = parser.parse_intermixed_args()
    parts = [word for word in arguments.filters if word not in _PROCESSORS]
    for part in parts:
        if not any(part in operation.program for operation in known):
            parser.error(f'"{part}" is neither a processor nor part of an operation\'s name; see --help')
    chosen = [o for o in known if not parts or any(part in o.program for part in parts)]

    for kind in OPERATIONS, PLANS, SCHEMES:
        for processor in [word for word in arguments.filters if word in _PROCESSORS] or _USUAL:
            if operations := [o for o in kind if o in chosen and o.is_for(processor)]:
                _print_table(processor, operations, arguments.functions)
    print(_NOTES)


if __name__ == "__main__":
    main()
