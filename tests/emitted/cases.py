"""Seeded rings for polymul_plan --emit-c, and what the tests of the host and of Arm do alike with their C."""

import os
import random
import re
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

COMMAND = os.environ["POLYMUL_PLAN"]
WHOLE = os.environ.get("POLYMUL_ALL_TESTS") == "1"
STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Wcast-qual", "-Werror"]
HERE = Path(__file__).parent

T = TypeVar("T")
U = TypeVar("U")


def run(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[:3000]}")
    return done.stdout


def each(work: Callable[[T], U], items: Iterable[T]) -> list[U]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def _prime_after(q: int, step: int) -> int:
    q += (1 - q) % step
    while q < 3 or any(q % d == 0 for d in range(2, int(q**0.5) + 1)):
        q += step
    return q


def _ring(kind: int, draw: random.Random, longest: int) -> list[str]:
    """Each kind goes its own way through the writer."""
    n = draw.randint(2, longest)
    q = draw.choice([draw.randint(2, 2 ** draw.randint(2, 31)), 2 ** draw.randint(1, 31)])
    sparse = f"x^{n + 2} - {draw.randint(0, 3)}x - {draw.randint(1, 3)}"
    if kind == 0:
        n = 32 * draw.choice([1, 2, 3])
        q = _prime_after(2 ** draw.randint(9, 29), 96)
        return [str(q), f"x^{n} + 1", "--transforms", "--matrix", "2x2", "--prepared"]
    if kind == 1:
        return [
            str(draw.randint(2**15, 2**16)),
            sparse,
            "--bound",
            "3",
            "--weight",
            str(n // 2),
            "--prepared",
        ]
    if kind == 2:
        terms = " + ".join(f"{draw.randint(1, 2**31)}x^{k}" for k in range(n))
        return [str(q), f"x^{n} + {terms}"]
    if kind == 3:
        return [str(q), f"x^{n} - 1", "--matrix", f"2x{draw.randint(9, 12)}", "--prepared"]
    if kind == 4:
        return [str(draw.randint(2**17, 2**31)), sparse]
    return [
        str(q),
        draw.choice([sparse, f"cyclotomic({n + 1})", "x + 1"]),
        "--bound",
        str(draw.randint(1, 9)),
    ]


def emit_rings(folder: Path, back_end: str, count: int, longest: int = 100) -> list[str]:
    """Returns the names of so many multipliers, which it writes with their self-tests."""
    draw = random.Random(back_end)
    rings = {
        f"{re.sub(r'[^a-z0-9]', '', back_end.lower())}_{i}": _ring(i % 6, draw, longest) for i in range(count)
    }
    flags = ["--back-end", back_end, "--self-test", "--directory", folder]
    each(lambda name: run(COMMAND, *rings[name], *flags, "--emit-c", name), rings)
    return list(rings)


def compile_rings(folder: Path, names: list[str], compiler: list[str]) -> list[Path]:
    """Compiles without a warning, and checks that the objects need no library."""

    def compile_one(name: str) -> Path:
        built = folder / f"{name}.o"
        run(*compiler, *STRICT, "-fno-stack-protector", "-c", folder / f"{name}.c", "-o", built)
        symbols = run("readelf", "-sW", built)
        needed = set(re.findall(r"UND (\w+)", symbols)) - {"_GLOBAL_OFFSET_TABLE_"}
        assert all(
            re.fullmatch(r"mem(cpy|set)|__aeabi_(mem(cpy|set|clr)\d?|unwind_cpp_pr\d)", s) for s in needed
        ), needed
        return built

    return each(compile_one, names)


def compile_driver(folder: Path, names: list[str], compiler: list[str]) -> list[Path]:
    """Returns the objects of driver.c and of the self-tests, which it calls."""
    calls = ""
    for name in names:
        for function, parameters in re.findall(
            r"^void (\w+)\((.*)\);", (folder / f"{name}.h").read_text(), re.M
        ):
            calls += f"CALL({function}, out, a{', b' * (parameters.count(',') - 1)})\n"
    (folder / "calls.h").write_text(calls)
    (folder / "rings.h").write_text(
        "".join(f'#include "{name}.h"\nint {name}_test(void);\n' for name in names)
    )
    (folder / "tests.h").write_text("".join(f"{name}_test,\n" for name in names))

    def compile_one(source: Path) -> Path:
        built = folder / f"{source.stem}.o"
        run(
            *compiler,
            *STRICT,
            "-O1",
            "-ffreestanding",
            f"-Dmain={source.stem}",
            f"-I{folder}",
            "-c",
            source,
            "-o",
            built,
        )
        return built

    return each(compile_one, [HERE / "driver.c", *(folder / f"{name}_test.c" for name in names)])
