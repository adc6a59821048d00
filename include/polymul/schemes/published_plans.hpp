// Published multipliers, as plans. Each follows its paper's chain of rings; the code is the engine's own, so
// its speed is not the paper's. The planner never consults this file.
#pragma once

#include <polymul/options/blocks.hpp>

namespace polymul::published {

/// For Z_4591[x]/(x^761 - x - 1). `Good`, `MixedRadix` and `Rader` follow "Polynomial Multiplication in NTRU
/// Prime". The rest follow the accounts in "Algorithmic Views of Vectorized Polynomial Multipliers – NTRU
/// Prime" and "Software Implementations of Polynomial Multiplications for Lattice-Based Cryptosystems".
namespace sntrup761 {

/// Good's trick at 1536 over other primes. They hold only a product with a `Small<R, 1>`.
template <std::int64_t... Primes>
using GoodOver = Plan<fft::Switch<Primes...>, fft::Embed<1536>,
                      fft::GoodThomas<fft::CooleyTukey<2, 3>, fft::CooleyTukey<3>>, fft::CooleyTukey<2, 4>>;
using Good = GoodOver<6984193>;
using GoodTwoPrimes = GoodOver<7681, 10753>;

/// 270 products of degree 6.
using MixedRadix = Plan<fft::Embed<1620>, fft::CooleyTukey<2>, fft::CooleyTukey<3, 3>, fft::CooleyTukey<5>>;

/// 153 products of degree 10.
using Rader = Plan<fft::Embed<1530>, fft::Rader<17>, fft::CooleyTukey<3, 2>>;

/// 768 products mod x^8 + 1, from (x^1024 + 1)(x^512 - 1).
using SchonhageNussbaumer = Plan<fft::Embed<1536>, fft::TruncatedSchonhage<64>, fft::Nussbaumer<8>>;

/// 384 products mod x^8 ± α·x^4 + 1.
using GoodSchonhageBruun = Plan<fft::Embed<1536>, fft::Schonhage<96>, fft::Bruun<2>>;

/// 204 products of degree 8.
using GoodRaderBruun =
    Plan<fft::Embed<1632>, fft::GoodThomas<fft::Rader<17>, fft::CooleyTukey<3>>, fft::Twist, fft::Bruun<2>>;

/// 96 Toeplitz products of degree 16, from Φ17(x^96).
using TruncatedRader = Plan<fft::Embed<1536>, fft::TruncatedRader<17>, fft::VectorRadix<3, 2>, fft::Toeplitz>;

}  // namespace sntrup761

/// For x^n - 1 mod 2^11 to 2^13, with n up to 896.
namespace ntru {

using ToomCook = Plan<fft::Toom<4>, fft::Karatsuba<3>>;
using Toeplitz = Plan<fft::Toeplitz, fft::Toom<4>, fft::Karatsuba<3>>;

/// For n up to 720, mod 2^11 only. They follow "Algorithmic Views of Vectorized Polynomial Multipliers –
/// NTRU".
using ToomCook720 = Plan<fft::Pad<720>, fft::Toom<5>, fft::Toom<3, 2>>;
using Toeplitz720 = Plan<fft::Pad<720>, fft::Toeplitz, fft::Toom<5>, fft::Toom<3>>;

/// For a product with a `Small<R, 1>`.
using Ntt = Plan<fft::Switch<7681, 10753>, fft::CooleyTukey<2, 8>>;

}  // namespace ntru

/// For Z_8192[x]/(x^256 + 1).
namespace saber {

using ToomCook = Plan<fft::Toom<4>, fft::Karatsuba<2>>;
using Toeplitz = Plan<fft::Toeplitz, fft::Toom<4>, fft::Karatsuba<2>>;
using Nussbaumer = Plan<fft::Nussbaumer<16>>;

/// For a product with a `Small<R, 5>`, or one with a lower bound.
using Ntt = Plan<fft::Switch<7681, 10753>, fft::CooleyTukey<2, 8>>;

}  // namespace saber

/// The complete transform of x^(2^Layers) + 1, from "Faster AVX2 optimized NTT multiplication for Ring-LWE
/// lattice cryptography". At q = 7681 it reduces sums by shifts.
template <int Layers>
using Seiler = Plan<fft::CooleyTukey<2, Layers>, policy::Montgomery>;
using Seiler7681 = Plan<fft::CooleyTukey<2, 8>, policy::SpecialForm>;
using Seiler12289 = Seiler<10>;

/// For Z_12289[x]/(x^1024 + 1), from "Speeding up the Number Theoretic Transform for Faster Ideal
/// Lattice-Based Cryptography".
using LongaNaehrig = Plan<fft::CooleyTukey<2, 10>, policy::KRed>;

}  // namespace polymul::published
