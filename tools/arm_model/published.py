"""The operations and schemes of benchmarks/arm, and the cycles that hand-written assembly takes on hardware.

The notes in __main__.py, which are printed with the figures, name their sources.
"""

from dataclasses import dataclass, field

Cycles = dict[str, int]  # by processor


@dataclass(frozen=True)
class Operation:
    program: str
    title: str
    published: Cycles = field(default_factory=dict)
    calls: tuple[str, ...] = ("run",)  # The last is measured, and the others make its inputs.
    only: tuple[str, ...] = ()  # the processors that it is for, if not all

    def is_for(self, processor: str) -> bool:
        return not self.only or processor in self.only


def _where_published(program: str, title: str, published: Cycles) -> Operation:
    return Operation(program, title, published, only=tuple(published))


def _scheme(
    program: str, name: str, steps: tuple[str, ...], **published: tuple[int, int, int]
) -> list[Operation]:
    calls = "generate", "send_one", "receive_one"
    return [
        Operation(
            program, f"{name}, {step}", {on: three[i] for on, three in published.items()}, calls[: i + 1]
        )
        for i, step in enumerate(steps)
    ]


_SNTRUP761 = {"a72": 33_787, "m4": 142_615}
# For Cortex-M, the thesis's inner product in decryption plus twice that in encryption. Its own figure for the
# matrix comes from subtracting the sampling, and is twice as high.
_MLKEM = {"a72": 9_249, "m4": 46_223, "m3": 87_686}

OPERATIONS = [
    Operation("sntrup761_product", "sntrup761 product", _SNTRUP761),
    Operation("sntrup761_small", "sntrup761, Poly × Small", _SNTRUP761),
    Operation("ntru677_product", "NTRU 677 product", {"a72": 26_907, "m4": 141_120}),
    Operation("saber_3x3", "Saber 3×3", {"a72": 34_439, "m4": 137_764, "m3": 271_605}),
    Operation("mldsa_6x5", "ML-DSA 6×5", {"a72": 36_429, "m4": 162_550, "m3": 421_483}),
    Operation("mldsa_public", "ML-DSA 6×5, Public", only=("m3",)),
    Operation("mlkem_3x3", "ML-KEM 3×3, prepared", _MLKEM),
    Operation("mlkem_standard", "ML-KEM 3×3, standard order", _MLKEM),
    Operation("mlkem_product", "ML-KEM product"),
    Operation("mldsa_product", "ML-DSA product"),
    Operation("mlkem_unvectorized", "ML-KEM product, CortexM4", only=("m55",)),
    Operation("mldsa_unvectorized", "ML-DSA product, CortexM4", only=("m55",)),
    Operation("q3457_product", "q = 3457, x^256 + 1"),
    Operation("q4621_product", "q = 4621, x^653 - x - 1"),
    Operation("compress_1", "Compress to 1 bit", {"a72": 183, "m4": 959, "m3": 1_557}),
    Operation("compress_4", "Compress to 4 bits", {"a72": 154, "m4": 991, "m3": 1_556}),
    Operation("compress_10", "Compress to 10 bits", {"a72": 504, "m4": 1_247, "m3": 1_765}),
    Operation("mldsa65_cs1", "ML-DSA-65, c·s1", {"m4": 41_304}),
    Operation("mldsa44_cs1", "ML-DSA-44, c·s1", {"m3": 41_672}),
    Operation("mldsa44_ct0", "ML-DSA-44, c·t0", {"m3": 87_969}),
    Operation("inverse_r3", "sntrup761, inverse in R/3", {"a72": 374_389}),
    Operation("inverse_rq", "sntrup761, inverse in R/q"),
    Operation("inverse_s2", "NTRU 677, inverse mod 2", {"a72": 135_439}),
    Operation("inverse_s3", "NTRU 677, inverse mod 3", {"a72": 311_895}),
    Operation("sort_761", "Sort of 761", {"a72": 21_659}),
    Operation("encode_761", "sntrup761, encode", {"a72": 2_084}),
    Operation("decode_761", "sntrup761, decode", {"a72": 3_914}),
    _where_published("modular_2048", "Modular product, 2048 bits", {"m55": 21_330, "m3": 220_047}),
    _where_published("modular_4096", "Modular product, 4096 bits", {"m55": 47_660, "m3": 510_708}),
]

PLANS = [
    _where_published("plan_good", "sntrup761::Good", {"a72": 46_847, "m4": 159_176}),
    _where_published("plan_mixed_radix", "sntrup761::MixedRadix", {"m4": 185_010}),
    _where_published("plan_rader", "sntrup761::Rader", {"m4": 152_177}),
    _where_published("plan_schonhage", "sntrup761::GoodSchonhageBruun", {"a72": 50_398}),
    _where_published("plan_rader_bruun", "sntrup761::GoodRaderBruun", {"a72": 39_788}),
    _where_published("plan_truncated", "sntrup761::TruncatedRader", {"a72": 33_787}),
    _where_published("plan_ntru_toom", "ntru::ToomCook720", {"a72": 37_180}),
    _where_published("plan_ntru_toeplitz", "ntru::Toeplitz720", {"a72": 26_907, "m4": 144_825}),
    _where_published("plan_saber_toom", "saber::ToomCook", {"m4": 39_124}),
    _where_published("plan_saber_toeplitz", "saber::Toeplitz", {"m4": 28_524}),
    _where_published("plan_saber_nussbaumer", "saber::Nussbaumer", {"m3": 45_797}),
    _where_published("plan_saber_ntt", "saber::Ntt", {"m3": 69_187}),
    _where_published("plan_fermat", "Fermat, q = 257", {"m3": 25_006}),
]

_KEM = "keys", "encapsulate", "decapsulate"

SCHEMES = [
    *_scheme(
        "whole_mlkem768",
        "ML-KEM-768",
        _KEM,
        a72=(100_299, 110_625, 124_081),
        m4=(631_000, 641_000, 688_000),
        m3=(730_000, 733_000, 819_000),
    ),
    *_scheme(
        "whole_mldsa65",
        "ML-DSA-65",
        ("keys", "sign", "verify"),
        a72=(533_555, 979_416, 461_352),
        m4=(2_439_000, 5_584_000, 2_340_000),
        m3=(2_668_000, 8_218_000, 2_531_000),
    ),
    *_scheme(
        "whole_saber",
        "Saber",
        _KEM,
        a72=(140_704, 151_511, 148_497),
        m4=(569_000, 721_000, 693_000),
        m3=(728_000, 919_000, 962_000),
    ),
    *_scheme(
        "whole_ntru677", "NTRU 677", _KEM, a72=(840_025, 81_976, 122_050), m4=(3_947_000, 554_000, 695_000)
    ),
    *_scheme(
        "whole_sntrup761",
        "sntrup761†",
        _KEM,
        a72=(6_275_953, 140_329, 134_647),
        m4=(8_014_000, 691_000, 536_000),
    ),
]
