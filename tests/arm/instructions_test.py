"""The tuned instructions are in the kernels, and those that leak or that the processor lacks are not."""

import os
import re
import unittest
from functools import cache

import built
from arm_model.disassembly import disassemble
from arm_model.program import Function, Program
from constant_time.divisions import SET_UP, public_functions

Code = list[tuple[Function, list[str]]]  # each function with its lines

NEON = [r"sqrdmulh v", r"mls v", r"mla v", r"smlal2? v", r"(mul|ml[as]|sqr?dmulh) v.*\.[hs]\[\d\]$", r"ext v"]
DSP = [r"[su]add16 ", r"smulwb ", r"smladx? ", r"(smull|smlal) ", r"smmulr "]
HELIUM = [r"vqrdmulh\.s16 q\d, q\d, (r|lr)", r"vmla\.[is]32 q", r"vmull[bt]\.s16 ", r"vmulh\.s32 "]
TUNED = {"a72": NEON, "m55": HELIUM, "m4": DSP, "m4-nofpu": DSP, "m3": []}[built.PROCESSOR]

DIVISION = r"[su]div|.*<__(aeabi_\w*div\w*|u?(div|mod|divmod)[sdt]i[34])>"
LONG_MULTIPLICATION = r"[su]m(ull|lal)|.*<__(aeabi_lmul|muldi3)>"
ANY_DSP = (
    r"(s|u|q|sh|uh|uq)(add8|add16|sub8|sub16|asx|sax)|qd?(add|sub)|sm(ul|la|lal)[bt][bt]|sm(ul|la)w[bt]"
    r"|sm(ua|us|la|ls|lal|lsl)d|smm(ul|la|ls)|umaal|usada?8|[su]sat16|pkh|sel|[su]xta[bh]|[su]xtb16"
)
FLOATING_POINT = r"v[a-z]"


def code_of(program: Program) -> Code:
    listing = disassemble(program)
    code = []
    for function in program.own_functions():
        addresses = range(function.address, function.address + function.size, 2)
        code.append((function, [f"{i.mnemonic} {i.operands}" for i in map(listing.get, addresses) if i]))
    return code


@cache
def kernels() -> dict[str, Code]:
    benchmarks = "mlkem_product", "mldsa_product", "sntrup761_product", "saber_3x3"
    if "POLYMUL_SECRETS_ONLY" in os.environ:
        benchmarks = ()
    programs = built.fixture("secrets"), *map(built.benchmark, benchmarks)
    return {program.path.name: code_of(program) for program in programs}


@cache
def controls() -> Code:
    return code_of(built.fixture("controls"))


def holding(pattern: str, code: Code) -> list[Function]:
    matches = re.compile(pattern).match
    return [function for function, lines in code if any(map(matches, lines))]


def on_secrets(code: Code) -> Code:
    """Leaves out the set-up that sees public numbers alone."""
    by_symbol = {function.symbol: lines for function, lines in code}
    public = public_functions(by_symbol, filter(SET_UP.match, by_symbol))
    return [(function, lines) for function, lines in code if function.symbol not in public]


def missing_tuned(code: Code) -> list[str]:
    return [pattern for pattern in TUNED if not holding(pattern, code)]


def passes() -> Code:
    return [(f, lines) for code in kernels().values() for f, lines in code if "run_pass" in f.symbol]


class Instructions(unittest.TestCase):
    def check_absent(self, pattern: str, *planted: str, even_on_public_data: bool = False) -> None:
        self.assertCountEqual([f.name for f in holding(pattern, controls())], planted, "the planted ones")
        self.assertTrue(passes(), "no kernel was scanned")
        found = [
            f"{program}: {function}"
            for program, code in kernels().items()
            for function in holding(pattern, code if even_on_public_data else on_secrets(code))
        ]
        if found:
            self.fail(f"these hold {pattern}:\n" + "\n".join(found))

    @unittest.skipUnless(TUNED, "Cortex-M3 has no instructions of its own")
    def test_the_tuned_ones_are_used(self) -> None:
        plain = [(f, lines) for f, lines in controls() if f.name.startswith("secret_")]
        self.assertEqual(missing_tuned(plain), TUNED, "plain code passes for tuned")
        self.assertEqual(missing_tuned(passes()), [])

    def test_nothing_divides(self) -> None:
        self.check_absent(DIVISION, "division", "division_helper")

    @unittest.skipUnless(built.PROCESSOR == "m3", "elsewhere its time is constant")
    def test_no_multiplication_is_long(self) -> None:
        self.check_absent(LONG_MULTIPLICATION, "long_multiplication")

    @unittest.skipUnless(built.PROCESSOR == "m3", "elsewhere secrets take them too")
    @unittest.skipIf("POLYMUL_SECRETS_ONLY" in os.environ, "no benchmark is built")
    def test_public_operands_take_long_multiplications(self) -> None:
        self.assertTrue(holding(LONG_MULTIPLICATION, code_of(built.benchmark("mldsa_public"))))

    @unittest.skipUnless(built.PROCESSOR == "m3", "the processor has them")
    def test_none_needs_the_dsp_extension(self) -> None:
        self.check_absent(ANY_DSP, "foreign_instructions", even_on_public_data=True)

    @unittest.skipUnless(built.PROCESSOR in ("m3", "m4-nofpu"), "the processor has one")
    def test_none_needs_an_fpu(self) -> None:
        self.check_absent(FLOATING_POINT, "foreign_instructions", even_on_public_data=True)
