"""Reads a static ELF file that cmake/traced.cmake built."""

import bisect
import re
import subprocess
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

# As recorded/program.hpp numbers them.
ROLES = ("forward", "base product", "inverse", "finish", "factor", "piece product", "norms", "quotients")


@dataclass(frozen=True, order=True)
class Function:
    address: int
    size: int
    symbol: str
    name: str  # demangled

    def short_name(self) -> str:
        """Returns the name without scopes or arguments, and the kind of routine that it replays, if any."""
        name, count = self.name, 1
        while count:
            name, count = re.subn(r"<[^<>]*>|\([^()]*\)|\[[^][]*\]|\{[^{}]*\}", "", name)
        words = [word for word in re.findall(r"\w+", name) if word not in ("const", "operator", "lambda")]
        roles = [ROLES[int(role)] for role in re.findall(r"Task\{\([\w:]+Role\)(\d)", self.name)]
        return " ".join(words[-1:] + (roles or re.findall(r"\w+Routine\b", self.name))[:1])

    def __str__(self) -> str:
        return f"{self.short_name()} at {self.address:#x}"


@dataclass(frozen=True)
class Segment:
    address: int
    size: int
    data: bytes  # zeros follow, up to the size


def _read(path: Path) -> ELFFile:
    return ELFFile(BytesIO(path.read_bytes()))


def _functions(elf: ELFFile) -> list[Function]:
    table = elf.get_section_by_name(".symtab").iter_symbols()
    symbols = [s for s in table if s["st_info"]["type"] == "STT_FUNC" and s["st_shndx"] != "SHN_UNDEF"]
    mangled = "\n".join(s.name for s in symbols)
    names = subprocess.check_output(["llvm-cxxfilt-19"], input=mangled, text=True).splitlines()
    # The lowest bit of a Thumb function's address only marks it as Thumb.
    return sorted(
        Function(s["st_value"] & ~1, s["st_size"], s.name, name)
        for s, name in zip(symbols, names, strict=True)
    )


class Program:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._elf = _read(path)
        self._object = _read(path.with_suffix(".o"))
        self.aarch64: bool = self._elf["e_machine"] == "EM_AARCH64"
        self.helium = b"MVE" in subprocess.check_output(["arm-none-eabi-readelf", "-A", path])
        self.functions = _functions(self._elf)
        self._starts = [function.address for function in self.functions]

    def address_of(self, symbol: str) -> int:
        found = self._elf.get_section_by_name(".symtab").get_symbol_by_name(symbol)
        if not found:
            raise LookupError(f"{self.path} has no symbol {symbol}")
        return int(found[0]["st_value"])

    def function_at(self, address: int) -> Function:
        return self.functions[max(bisect.bisect_right(self._starts, address) - 1, 0)]

    def own_functions(self) -> list[Function]:
        """Returns the functions that did not come from the C library or the compiler's."""
        own = {function.symbol for function in _functions(self._object)}
        return [function for function in self.functions if function.symbol in own]

    def segments(self) -> list[Segment]:
        return [Segment(s["p_vaddr"], s["p_memsz"], s.data()) for s in self._elf.iter_segments("PT_LOAD")]

    def indirect_functions(self) -> dict[int, int]:
        """Maps each slot that glibc fills at start-up, such as memcpy's, to the function that fills it."""
        section = self._elf.get_section_by_name(".rela.plt")
        return {r["r_offset"]: r["r_addend"] for r in section.iter_relocations()} if section else {}

    def flash_bytes(self) -> int:
        """Returns the size of code and tables. Under Linux the C library is left out."""
        return sum(
            section["sh_size"]
            for section in (self._object if self.aarch64 else self._elf).iter_sections()
            if section["sh_flags"] & SH_FLAGS.SHF_ALLOC
            and section["sh_type"] != "SHT_NOBITS"
            and section.name != ".eh_frame"
        )
