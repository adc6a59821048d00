"""Measures the tables of docs/performance.md again, and redraws the README's chart from them."""

import argparse
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import chart, commands, page

_PAGE, _CHART = Path("docs/performance.md"), Path("docs/speed.svg")
_BENCHMARKS = (
    "compare compare_schemes scaling dynamic homomorphic ratios views between wiping timing_scope cliffs "
    "candidates published xsimd inversions emitted"
).split()


def _benchmark(name: str) -> str:
    return commands.output(f"build/benchmarks/benchmarks/polymul_{name}")


# For each part of the page, what prints the tables of each of its sources.
_PARTS: dict[str, dict[str, Callable[[], str]]] = {
    "host": {
        "machine": partial(commands.machine, "AVX2"),
        **{name: partial(_benchmark, name) for name in _BENCHMARKS},
        "checker": commands.checker,
        "emitted_size": commands.emitted_size,
        "emitted_flash": commands.emitted_flash,
        "sweep": commands.sweep,
        "compile_time": commands.compile_time,
    },
    "avx512": {
        "machine with AVX-512": partial(commands.machine, "AVX-512"),
        "compare with AVX-512": lambda: page.some_tables(_benchmark("compare"), 0, 2),
        "compare_schemes with AVX-512": partial(_benchmark, "compare_schemes"),
        "homomorphic with AVX-512": lambda: page.some_tables(_benchmark("homomorphic"), 0),
    },
    "arm": {"arm-cycles": partial(commands.output, "scripts/arm-cycles")},
    "chart": {},
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/figures", description=__doc__)
    parser.add_argument("part", choices=_PARTS, help="times with AVX2 or AVX-512, Arm's cycles, or none")
    text = _PAGE.read_text("utf-8")
    try:
        for source, measure in _PARTS[parser.parse_args().part].items():
            print(source, flush=True)
            text = page.fill(text, source, measure())
    except (ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"scripts/figures: the page is unchanged, since {error}")
    _PAGE.write_text(text, "utf-8")
    _CHART.write_text(chart.draw(text), "utf-8")


if __name__ == "__main__":
    main()
