"""The README's chart: speed-ups of bare products and of whole schemes, side by side."""

import math
from html import escape

from .page import cells, tables

_INK = "#737c87"  # as far from a white page as from a dark one
_FASTER, _SLOWER = "#3b82d9", "#c9781e"
_PANEL, _LABELS, _LOSSES, _MARGIN, _TOP, _PITCH = 470, 275, 20, 35, 52, 17


def _text(x: float, y: float, words: str, anchor: str = "start", weight: str = "normal") -> str:
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" font-weight="{weight}">{escape(words)}</text>'
    )


def _speed_ups(table: str) -> dict[str, float]:
    """Leaves out the rows that have no peer."""
    return {row[0]: float(row[-1]) for row in cells(table) if row[-1]}


def _panel(left: int, title: str, rows: dict[str, float], unit: float) -> list[str]:
    """A bar starts at the line of equal speed, and each `unit` of its length is a factor of 2."""
    level, bottom = left + _LABELS + _LOSSES, _TOP + _PITCH * len(rows)
    lines = [_text(left + _LABELS, _TOP - 10, title, "end", "bold")]
    for i, (operation, speed_up) in enumerate(rows.items()):
        y, end = _TOP + _PITCH * i, level + unit * math.log2(speed_up)
        color = _FASTER if speed_up >= 1 else _SLOWER
        lines += [
            _text(left + _LABELS, y + 10, operation, "end"),
            f'<rect x="{min(level, end):.1f}" y="{y}" width="{abs(end - level):.1f}" height="11" '
            f'fill="{color}"/>',
            _text(max(level, end) + 5, y + 10, f"{speed_up:.2f}"),
        ]
    return [
        *lines,
        f'<path d="M{level} {_TOP - 4}V{bottom + 2}" stroke="{_INK}" stroke-dasharray="3 2"/>',
        _text(level, bottom + 16, "same speed", "middle"),
    ]


def draw(page: str) -> str:
    processor, back_end, *_ = cells(tables(page, "machine")[0])[0]
    products = _speed_ups(tables(page, "compare")[0])
    schemes = _speed_ups(tables(page, "compare_schemes")[0])
    unit = (_PANEL - _LABELS - _LOSSES - _MARGIN) / math.log2(max(2, *products.values(), *schemes.values()))
    height = _TOP + _PITCH * max(len(products), len(schemes)) + 22
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{2 * _PANEL}" height="{height}" '
            f'font-family="Helvetica, Arial, sans-serif" font-size="12" fill="{_INK}">',
            _text(
                _PANEL,
                16,
                f"Speed-up over hand-written code, both with {back_end}, on {processor}; logarithmic scale",
                "middle",
            ),
            *_panel(0, "Products and inverses", products, unit),
            *_panel(_PANEL, "Whole schemes, from end to end", schemes, unit),
            "</svg>\n",
        ]
    )
