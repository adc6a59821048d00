"""polymul_plan as a designer and a C programmer use it: JSON, sweeps, and the files that it writes."""

import itertools
import json
import os
import random
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

COMMAND = os.environ["POLYMUL_PLAN"]
RING = "7681", "x^32 + 1"


def call(*arguments: str | bytes, **more: Any) -> subprocess.CompletedProcess[str]:  # noqa: ANN401
    return subprocess.run(
        [COMMAND, *arguments], capture_output=True, encoding="utf-8", errors="replace", check=False, **more
    )


def ask(*arguments: str | bytes) -> Any:  # noqa: ANN401
    return json.loads(call(*arguments, "--json").stdout)


def degrees_of_factors(f: list[int], q: int) -> list[int]:
    """By trial division. The highest coefficient comes first."""
    found = []
    for degree in range(1, len(f)):
        for lower in itertools.product(range(q), repeat=degree):
            while len(f) > degree:
                if 2 * degree >= len(f):
                    return [*found, len(f) - 1]
                rest = f[:]
                for i in range(len(f) - degree):
                    for j, c in enumerate(lower, i + 1):
                        rest[j] = (rest[j] - rest[i] * c) % q
                if any(rest[-degree:]):
                    break
                f = rest[:-degree]
                found.append(degree)
    return found


def text_of(f: list[int]) -> str:
    return " + ".join(f"{c}x^{len(f) - 1 - i}" for i, c in enumerate(f))


class Facts(unittest.TestCase):
    def test_agree_with_trial_division(self) -> None:
        draw = random.Random(1)
        rings = [(q, [1] + [draw.randrange(q) for _ in range(draw.randint(1, 9))]) for q in (2, 3, 5) * 15]
        for q, k in itertools.product((2, 3, 5), range(1, 6)):
            zeros = [0] * (k - 1)
            rings += [(q, [1, *zeros, q - 1]), (q, [1, *zeros, 0, 1]), (q, [1] * (k + 3))]
            rings += [(q, [1, *zeros, c, *zeros, 1]) for c in (1, q - 1)]
        for q, f in rings:
            with self.subTest((q, f)):
                answer, degrees = ask(str(q), text_of(f)), degrees_of_factors(f, q)
                self.assertEqual(answer["least_factor_degree"], degrees[0])
                self.assertEqual(answer["irreducible"], len(degrees) == 1)
                if answer["factors"] is not None:
                    self.assertEqual(
                        [x["degree"] for x in answer["factors"] for _ in range(x["count"])], degrees
                    )

    def test_are_those_of_the_standards(self) -> None:
        self.assertEqual(ask("3329", "x^256 + 1")["factors"], [{"degree": 2, "count": 128}])
        self.assertEqual(
            ask("2^64 - 2^32 + 1", "cyclotomic(3 * 2^14)")["factors"], [{"degree": 1, "count": 16384}]
        )
        self.assertTrue(ask("4591", "x^761 - x - 1")["irreducible"])
        self.assertTrue(ask("2", "x^127 + x + 1")["irreducible"])

    def test_hold_for_wide_primes(self) -> None:
        for q in 2**31 - 1, 2**61 - 1, 2**64 - 59:
            for w in range(2, 8):
                is_square = pow(w, q // 2, q) == 1
                self.assertEqual(ask(str(q), f"x^2 - {w}")["least_factor_degree"], 1 if is_square else 2)

    def test_are_null_unless_q_is_prime(self) -> None:
        answer = ask("2^64", "x^8 + 1")
        self.assertEqual(
            (answer["q"], answer["q_is_prime"], answer["irreducible"]), (str(2**64), False, None)
        )


class Json(unittest.TestCase):
    def test_has_the_documented_keys(self) -> None:
        answer = ask(*RING, "--back-end", "cortex-m4", "--verify")
        manual = (Path(__file__).parents[2] / "docs/reference/command.md").read_text()
        self.assertEqual([key for key in (*answer, *answer["plans"][0]) if f"`{key}`" not in manual], [])
        self.assertTrue(answer["plans"][0]["verified"])
        self.assertGreater(answer["plans"][0]["stack_bytes"], answer["plans"][0]["scratch_bytes"])

    def test_names_a_plan_that_can_be_asked_for(self) -> None:
        (chosen,) = ask("4591", "x^761 - x - 1")["plans"]
        (named,) = ask("4591", "x^761 - x - 1", "--plan", chosen["plan"])["plans"]
        self.assertEqual(named["cycles"], chosen["cycles"])

    def test_prices_a_matrix_below_its_products_and_a_prepared_one_lower(self) -> None:
        for ring in ("3329", "x^256 + 1"), ("2^36 - 2^16 - 2^13 + 1", "x^1024 + 1"):
            shapes = (), ("--matrix", "3×3", "--prepared"), ("--matrix", "3 x 3")
            one, prepared, matrix = (ask(*ring, *shape)["plans"][0]["cycles"] for shape in shapes)
            self.assertTrue(one < prepared < matrix < 9 * one, (one, prepared, matrix))

    def test_keeps_any_text_as_text(self) -> None:
        self.assertIn("cannot read", ask("7", b'x^2", "\\\xff\n')["error"])
        self.assertEqual(ask("7", "x²\n+ 1")["f"], "x²\n+ 1")
        self.assertIn("--fast", ask(*RING, "--fast")["error"])


class Sweep(unittest.TestCase):
    def test_ranks_every_ring_that_passes(self) -> None:
        rings = ask(
            "90..110",
            "x^n - x^(n/2) + 1",
            "--degrees",
            "3..12",
            "--prime",
            "--back-end",
            "AVX2",
            "--back-end",
            "Cortex-M3",
        )
        self.assertCountEqual(
            [(int(r["q"]), r["degree"]) for r in rings],
            itertools.product((97, 101, 103, 107, 109), (4, 6, 8, 10, 12)),
        )
        costs = [(r["plans"][0]["cycles"] + 1) * (r["plans"][1]["cycles"] + 1) for r in rings]
        self.assertEqual(costs, sorted(costs))

    def test_takes_steps_factors_and_filters(self) -> None:
        rings = ask("3..19:8", "negacyclic(n)", "--degrees", "2..8:x2", "--irreducible")
        self.assertCountEqual(
            [r["q"] + " " + r["f"] for r in rings], [f"{q} negacyclic(2)" for q in (3, 11, 19)]
        )
        self.assertEqual(len(ask("3..19", "x^4 + 1", "--top", "010")), 10)
        self.assertIn("irreducible", call("3..3", "x^2 + 1").stdout)

    def test_skips_what_is_no_ring(self) -> None:
        self.assertCountEqual([r["degree"] for r in ask("7", "x^n + x^8 + 1", "--degrees", "8..10")], [9, 10])

    def test_skips_a_degree_that_its_divisor_exceeds(self) -> None:
        for divisor in 9, 2**32, 2**64:
            self.assertEqual(ask("7", f"x^(n/{divisor}) + 1", "--degrees", "8"), [])

    def test_puts_a_refused_ring_last(self) -> None:
        rings = ask("2^31..2^31 + 1", "x^8 + 1", "--back-end", "Cortex-M4")
        self.assertEqual(["error" in r["plans"][0] for r in rings], [False, True])

    def test_refuses_bad_ranges_at_once(self) -> None:
        for cause, arguments in {
            "at most 1000000 rings": ("2..2^60", "x + 1"),
            "narrow it": ("2..2000", "x^n + 1", "--degrees", "1..2000"),
            "A <= B": ("9..3", "x + 1"),
            "a step that moves on": ("3..9:0", "x + 1"),
            "an n in F": ("7", "x^4 + 1", "--degrees", "1..4"),
            "limit": ("7", "x^n + 1", "--degrees", "1..200000"),
            "no back end": ("3..9", "x + 1", "--back-end", "Z80"),
            "the name of a step": ("2..900000", "x + 1", "--plan", "junk"),
            "2^31 on a target": ("2^32..2^32 + 900000", "x + 1", "--back-end", "Cortex-M4"),
            "written A..B": ("7", "x^n + 1", "--degrees", "256-512"),
            "needs a range": ("7", "x^n + 1", "--degrees", ""),
            "need a sweep": (*RING, "--prime"),
        }.items():
            done = call(*arguments, timeout=20)
            self.assertIn(cause, done.stderr)
            self.assertIn(done.returncode, (1, 2))


class Files(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def emit(self, *arguments: str, name: str = "ring", **more: Any) -> subprocess.CompletedProcess[str]:  # noqa: ANN401
        return call(*(arguments or RING), "--emit-c", name, cwd=self.folder, **more)

    def contents(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def refuses(self, cause: str, *arguments: str, **more: Any) -> None:  # noqa: ANN401
        before = self.contents()
        done = self.emit(*arguments, **more)
        self.assertIn(cause, done.stderr)
        self.assertIn(done.returncode, (1, 2))
        self.assertEqual(self.contents(), before)

    def test_its_own_files_are_replaced_even_with_other_line_ends(self) -> None:
        self.emit()
        header = self.folder / "ring.h"
        header.write_bytes(header.read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual(self.emit("12289", "x^32 + 1").returncode, 0)
        self.assertIn("RING_Q 12289", header.read_text())

    def test_other_files_stay(self) -> None:
        source = self.folder / "ring.c"
        self.emit()
        for text in source.read_text().replace("ring.h", "mine.h"), "int main;", "":
            source.write_text(text)
            self.refuses("ring.c is not as this command wrote it", "12289", "x^32 + 1")

    def test_an_earlier_self_test_stays_with_a_warning(self) -> None:
        self.assertEqual(self.emit(*RING, "--self-test").stderr, "")
        test = self.contents()["ring_test.c"]
        done = self.emit("12289", "x^32 + 1")
        self.assertEqual(done.returncode, 0)
        self.assertIn("ring_test.c stays as it was", done.stderr)
        self.assertEqual(self.contents()["ring_test.c"], test)

    def test_a_link_stays(self) -> None:
        self.emit()
        (self.folder / "other.h").symlink_to("ring.h")
        self.refuses("other.h is not as", name="other")

    def test_a_full_disk_leaves_the_old_files(self) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        self.emit()
        self.refuses("cannot write", "12289", "x^32 + 1", preexec_fn=limit)

    def test_a_root_is_any_formula(self) -> None:
        for root, residue in {"-4 - 1": 12, "-1+4": 3, "−3": 14, "2-5": 14, "010": 10}.items():
            self.emit(
                "17", "x^8 + 1", "--back-end", "portable", "--transforms", f"--root={root}", "--layers", "02"
            )
            self.assertIn(f"Ntt<R, {residue}, 2>", (self.folder / "ring.h").read_text())

    def test_refusals_name_the_cause(self) -> None:
        for name in "", "9lives", "a-b", "../up", "né", "x" * 201:
            self.refuses("C identifier", name=name)
        self.refuses("export C functions", "2^32 - 99", "x^64 + 1")
        self.refuses("export C functions", "3329", "x^8192 + 1", "--back-end", "Cortex-M4")
        self.refuses("Ntt needs f", "4591", "x^761 - x - 1", "--transforms")
        self.refuses("a multiple of 16", "17", "x^8 + 1", "--transforms")
        self.refuses("one ring and one back end", "7..9", "x + 1")
        self.refuses("from 1 to 64", *RING, "--matrix", "3x65")

    def test_the_command_in_the_head_makes_the_same_files(self) -> None:
        flags = (
            "--bound",
            "2",
            "--plan",
            "CooleyTukey<2,\n2>",
            "--matrix",
            "1x2",
            "--transforms",
            "--self-test",
        )
        self.assertEqual(self.emit("30·2⁸ + 1", "x³²\r\n+\u200b1", *flags).returncode, 0)
        first = self.contents()
        self.assertTrue(all(text.isascii() for text in first.values()))
        (line,) = (line[2:] for line in first["ring.c"].decode().splitlines() if "--emit-c" in line)
        for path in self.folder.iterdir():
            path.unlink()
        shell = 'polymul_plan() { "$POLYMUL_PLAN" "$@"; };' + line
        subprocess.run(["bash", "-c", shell], cwd=self.folder, check=True, capture_output=True)
        self.assertEqual(self.contents(), first)
