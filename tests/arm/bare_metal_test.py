"""The bare-metal example links no heap and no exception support, and keeps its tables in flash."""

import re
import subprocess
import unittest
from pathlib import Path

import built

EXAMPLE = built.DIRECTORY / "examples" / "bare_metal" / "polymul_bare_metal"
CONTROLS = built.DIRECTORY / "tests" / "arm" / "controls"
RAM = 0x20000000

HEAP = r"_*(malloc|calloc|realloc|memalign|free|sbrk)(_r)?$|operator (new|delete)"
EXCEPTIONS = r"__cxa_(throw|begin_catch|allocate_exception)|_Unwind_|__gxx_personality|__aeabi_unwind"


def symbols(path: Path) -> list[tuple[int, str]]:
    lines = subprocess.check_output(
        ["arm-none-eabi-nm", "-C", "--defined-only", path], text=True
    ).splitlines()
    return [(int(address, 16), name) for address, _, name in (line.split(" ", 2) for line in lines)]


def linked(pattern: str, path: Path) -> list[str]:
    return [name for _, name in symbols(path) if re.match(pattern, name)]


def library_in_ram(path: Path) -> list[str]:
    return [name for address, name in symbols(path) if address >= RAM and "polymul::" in name]


class BareMetal(unittest.TestCase):
    def test_it_links_no_heap(self) -> None:
        self.assertIn("malloc", linked(HEAP, CONTROLS))
        self.assertEqual(linked(HEAP, EXAMPLE), [])

    def test_it_links_no_exception_support(self) -> None:
        self.assertIn("_Unwind_Backtrace", linked(EXCEPTIONS, CONTROLS))
        self.assertEqual(linked(EXCEPTIONS, EXAMPLE), [])

    def test_its_tables_are_in_flash(self) -> None:
        self.assertEqual(library_in_ram(CONTROLS), ["polymul::table_in_ram"])
        self.assertTrue(linked(r".*polymul::.*::entries$", EXAMPLE), "no table was found")
        self.assertEqual(library_in_ram(EXAMPLE), [])
