"""The tables of the performance page, and the chart that is drawn from them."""

import re
import unittest
from pathlib import Path

from figures import chart, page

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "performance.md").read_text("utf-8")


def table(value: str) -> str:
    return f"| A | B |\n| --- | --: |\n| x | {value} |\n"


def small_page(first: str, second: str) -> str:
    return (
        f"<!-- a -->\n\n{table(first)}\nWords.\n\n<!-- ab -->\n\n{table('0')}\n<!-- a -->\n\n{table(second)}"
    )


class Figures(unittest.TestCase):
    def test_a_source_fills_its_own_places_in_order(self) -> None:
        output = "Building\n" + table("   3") + "\n" + table(r"\1") + "A note\n"
        self.assertEqual(page.fill(small_page("1", "2"), "a", output), small_page("3", r"\1"))

    def test_no_table_is_dropped_or_left_stale(self) -> None:
        for count in 1, 3:
            with self.assertRaisesRegex(ValueError, f"printed {count} tables"):
                page.fill(small_page("1", "2"), "a", "\n".join([table("3")] * count))

    def test_the_chart_is_that_of_the_page(self) -> None:
        self.assertEqual(
            chart.draw(PAGE), (DOCS / "speed.svg").read_text("utf-8"), "run scripts/figures chart"
        )

    def test_the_chart_follows_products_and_schemes(self) -> None:
        for row in "ML-KEM product", "ml-kem-768, encapsulation":
            changed = re.sub(rf"(\| {row} \|.*\| )[\d.]+ \|", r"\g<1>0.07 |", PAGE, count=1)
            self.assertIn(">0.07<", chart.draw(changed))
