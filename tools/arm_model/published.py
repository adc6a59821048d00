"""The operations of benchmarks/arm, and the cycles that hand-written assembly takes on hardware.

The figures are from Hwang, "Software Implementations of Polynomial Multiplications for Lattice-Based
Cryptosystems".
"""

from dataclasses import dataclass, field

Cycles = dict[str, int]  # by processor


@dataclass(frozen=True)
class Operation:
    program: str
    title: str
    published: Cycles = field(default_factory=dict)
    lower_bound: bool = False  # true if the figures count the transforms alone


def _transforms(forward: Cycles, inverse: Cycles, forwards: int, inverses: int) -> Cycles:
    return {processor: forwards * forward[processor] + inverses * inverse[processor] for processor in forward}


_MLKEM = {"a72": 955, "m4": 4_489, "m3": 8_031}, {"a72": 1_130, "m4": 4_665, "m3": 8_598}
_MLDSA = {"a72": 1_811, "m4": 8_098, "m3": 20_258}, {"a72": 2_535, "m4": 8_418, "m3": 24_201}
_SNTRUP761 = {"a72": 33_787, "m4": 142_615}

OPERATIONS = [
    Operation("sntrup761_product", "sntrup761 product", _SNTRUP761),
    Operation("sntrup761_small", "sntrup761, Poly × Small", _SNTRUP761),
    Operation("ntru677_product", "NTRU 677 product", {"a72": 26_907, "m4": 141_120}),
    Operation("saber_3x3", "Saber 3×3", {"a72": 34_439, "m4": 137_764, "m3": 271_605}),
    Operation("mldsa_6x5", "ML-DSA 6×5", {"a72": 36_429, "m4": 162_550, "m3": 421_483}),
    Operation("mlkem_3x3", "ML-KEM 3×3", _transforms(*_MLKEM, 3, 3), lower_bound=True),
    Operation("mlkem_product", "ML-KEM product", _transforms(*_MLKEM, 2, 1), lower_bound=True),
    Operation("mldsa_product", "ML-DSA product", _transforms(*_MLDSA, 2, 1), lower_bound=True),
    Operation("q3457_product", "q = 3457, x^256 + 1"),
    Operation("q4621_product", "q = 4621, x^653 - x - 1"),
]
