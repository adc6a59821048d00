// The two operations of a jump of division steps, on AVX2. invert/portable_jumps.hpp has their portable form
// and their contracts.
//
// The two polynomials of a column are interleaved, so one `vpmaddwd` multiplies a row by eight columns.
#pragma once

#include <polymul/simd/kernels/short_jumps.hpp>
#include <polymul/simd/x86/intrinsics.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A sum of products must leave room for its Montgomery reduction.
template <Int P>
using Avx2JumpParts = ShortJumps<P, (P + 1) / 2, two_to(31) - two_to(16) * ((P + 1) / 2 + 1)>;

/// Needs a prime of at least 5, with `fits`.
template <Int P>
class Avx2Jumps : public Avx2JumpParts<P> {
 public:
  using Avx2JumpParts<P>::bound, Avx2JumpParts<P>::terms;
  using typename Avx2JumpParts<P>::Lane;
  using typename Avx2JumpParts<P>::Matrix;
  using typename Avx2JumpParts<P>::Pair;

  static constexpr bool fits = 4 * bound < two_to(15);
  static constexpr std::size_t block = terms, vectors = terms / 8;

  static constexpr bool pays_at(std::size_t degree) { return fits && degree >= 128; }
  static constexpr std::size_t spare_pairs(std::size_t length) { return 3 * (round_up(length, block) + 8); }

#ifdef POLYMUL_AVX2
  POLYMUL_AVX2 static void decide(Matrix& matrix, std::uint32_t& delta, const Pair* fg, std::size_t count) {
    // All three columns are multiplied by x^step, so they take the same operations. f and g start one place
    // up, so that their first term changes vector just when the matrix grows into another.
    Window w{};
#pragma GCC unroll 4
    for (std::size_t j = 0; j < vectors; ++j) w.fg[j] = load(fg - 1 + 8 * j);
    w.left[0] = _mm256_setr_epi32(1, 0, 0, 0, 0, 0, 0, 0);
    w.right[0] = _mm256_slli_epi32(w.left[0], 16);
    w.delta = _mm256_set1_epi32(static_cast<int>(delta));
    take_steps<0>(w, count);
    delta = static_cast<std::uint32_t>(_mm256_cvtsi256_si32(w.delta));
    const __m256i reverse = _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0);
#pragma GCC unroll 4
    for (std::size_t j = 0; j < vectors; ++j) {
      store(matrix.column[0] + terms - 8 - 8 * j, _mm256_permutevar8x32_epi32(barrett(w.left[j]), reverse));
      store(matrix.column[1] + terms - 8 - 8 * j, _mm256_permutevar8x32_epi32(barrett(w.right[j]), reverse));
    }
  }

  /// Two levels of Karatsuba's method for Toeplitz matrices leave 9 products of 8 terms, in place of 16.
  /// Their operands are sums of four coefficients, and their sums may wrap until they are complete.
  POLYMUL_AVX2 static void apply(const Matrix& matrix, bool transpose, Pair* data, std::size_t length,
                                 Pair* spare) {
    Factors factors;
    for (std::size_t row = 0; row < 2; ++row) {
      __m256i c[vectors];
#pragma GCC unroll 4
      for (std::size_t j = 0; j < vectors; ++j) {
        const __m256i left = load(matrix.column[0] + 8 * j), right = load(matrix.column[1] + 8 * j);
        c[j] = transpose  ? (row == 0 ? left : right)
               : row == 0 ? low_halves(left, right)
                          : high_halves(left, right);
      }
      split(factors[0], row, _mm256_add_epi16(c[0], c[2]), _mm256_add_epi16(c[1], c[3]));
      split(factors[1], row, c[0], c[1]);
      split(factors[2], row, negated(c[2]), negated(c[3]));
    }

    // The differences of coefficients 8 apart, of those 16 apart, and of the latter 8 apart. Each array
    // starts at its first use.
    const std::size_t whole = (length + block - 1) & ~(block - 1);
    Pair *const nearer = spare, *const farther = nearer + whole + 8, *const both = farther + whole + 8;
    for (std::size_t i = 0; i <= whole; i += 8) {
      const __m256i a = load(data + i), b = load(data + i + 8), c = load(data + i + 16),
                    d = load(data + i + 24);
      const __m256i later = _mm256_sub_epi16(c, d);
      store(nearer + i, later);
      store(farther + i, _mm256_sub_epi16(b, d));
      store(both + i, _mm256_sub_epi16(_mm256_sub_epi16(a, b), later));
    }

    std::size_t i = 0;
    for (; i + 4 * block <= whole; i += 4 * block)
      apply_blocks<4>(factors, data + i, nearer + i, farther + i, both + i);
    if (i + 2 * block <= whole) {
      apply_blocks<2>(factors, data + i, nearer + i, farther + i, both + i);
      i += 2 * block;
    }
    if (i < whole) apply_blocks<1>(factors, data + i, nearer + i, farther + i, both + i);
  }

 private:
  struct Window {
    __m256i fg[vectors], left[vectors], right[vectors], delta;
  };
  /// Eight terms of each row.
  struct Factor {
    alignas(32) Pair row[2][8];
  };
  using Factors = Factor[3][3];
  /// Eight 32-bit sums for each row, in each of several blocks that share the loads of the factors.
  template <std::size_t Blocks>
  struct Sums {
    __m256i of[Blocks][2];
  };

  POLYMUL_AVX2 static POLYMUL_INLINE __m256i load(const Pair* from) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
  }
  POLYMUL_AVX2 static POLYMUL_INLINE void store(Pair* to, __m256i x) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), x);
  }
  /// Keeps the compiler from repeating a load, reordering a sum, or turning a product into shifts.
  POLYMUL_AVX2 static POLYMUL_INLINE __m256i pinned(__m256i x) {
    __asm__("" : "+x"(x));
    return x;
  }
  POLYMUL_AVX2 static POLYMUL_INLINE __m256i constant(Int c) {
    return pinned(_mm256_set1_epi16(static_cast<Lane>(c)));
  }
  POLYMUL_AVX2 static POLYMUL_INLINE __m256i negated(__m256i x) {
    return _mm256_sub_epi16(_mm256_setzero_si256(), x);
  }
  POLYMUL_AVX2 static POLYMUL_INLINE __m256i low_halves(__m256i a, __m256i b) {
    return _mm256_blend_epi16(a, _mm256_slli_epi32(b, 16), 0xAA);
  }
  POLYMUL_AVX2 static POLYMUL_INLINE __m256i high_halves(__m256i a, __m256i b) {
    return _mm256_blend_epi16(_mm256_srli_epi32(a, 16), b, 0xAA);
  }

  static constexpr int shift = floor_log2(P) - 1;
  static constexpr Int p_inverse = inverse_mod(P, two_to(16)),
                       reciprocal = divide_nearest(two_to(16 + shift), P);

  /// Returns x mod P, within ±bound: before it is rounded, the quotient is off by less than 1/P.
  POLYMUL_AVX2 static POLYMUL_INLINE __m256i barrett(__m256i x) {
    const __m256i quotient =
        _mm256_mulhrs_epi16(_mm256_mulhi_epi16(x, constant(reciprocal)), constant(two_to(15 - shift)));
    return _mm256_sub_epi16(x, _mm256_mullo_epi16(quotient, constant(P)));
  }

  /// Returns the pairs (top, bottom)/2^16 mod P, within ±bound.
  POLYMUL_AVX2 static POLYMUL_INLINE __m256i reduce(__m256i top, __m256i bottom) {
    const __m256i multiple = _mm256_mullo_epi16(low_halves(top, bottom), constant(p_inverse));
    return barrett(_mm256_sub_epi16(high_halves(top, bottom), _mm256_mulhi_epi16(multiple, constant(P))));
  }

  /// One step on vectors [Begin, End) of a column. With P < 2^14 every coefficient stays below P in
  /// magnitude, so zero has only one form.
  template <std::size_t Begin, std::size_t End>
  POLYMUL_AVX2 static POLYMUL_INLINE void step(__m256i* column, __m256i factors, __m256i pick) {
    const __m256i rotate = _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6);
    __m256i below = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (std::size_t j = Begin; j < End; ++j) {
      const __m256i kept = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(column[j], pick), rotate);
      const __m256i sum = _mm256_madd_epi16(column[j], factors);
      // The difference has the new bottom in its high half, and leaves the low half free for the new top.
      const __m256i multiple =
          _mm256_madd_epi16(_mm256_mullo_epi16(sum, constant(p_inverse)), _mm256_set1_epi32(P));
      column[j] =
          _mm256_sub_epi32(pinned(_mm256_add_epi32(sum, _mm256_blend_epi32(kept, below, 1))), multiple);
      below = kept;
    }
  }

  /// Takes the steps whose first terms are in vector J or later.
  template <std::size_t J>
  POLYMUL_AVX2 static POLYMUL_INLINE void take_steps(Window& w, std::size_t count) {
    const __m256i zero = _mm256_setzero_si256();
    const __m256i pairs = _mm256_broadcastsi128_si256(_mm_setr_epi32(0, 0x04040404, 0x08080808, 0x0C0C0C0C));
    const __m256i tops = _mm256_add_epi32(pairs, _mm256_set1_epi32(static_cast<int>(0x80800100)));
    for (std::size_t at = J == 0 ? 1 : 8 * J; at < 8 * J + 8 && at <= count; ++at) {
      const __m256i first = _mm256_permutevar8x32_epi32(w.fg[J], _mm256_set1_epi32(static_cast<int>(at)));
      // (-g(0), f(0))
      const __m256i factors = _mm256_sign_epi16(_mm256_shuffle_epi8(first, _mm256_set1_epi32(0x01000302)),
                                                _mm256_set1_epi32(0x0001FFFF));
      const __m256i exchange = _mm256_andnot_si256(_mm256_cmpeq_epi32(_mm256_srli_epi32(first, 16), zero),
                                                   _mm256_cmpgt_epi32(w.delta, zero));
      w.delta = _mm256_add_epi32(_mm256_sub_epi32(_mm256_xor_si256(w.delta, exchange), exchange),
                                 _mm256_set1_epi32(1));
      const __m256i pick = _mm256_or_si256(tops, _mm256_and_si256(exchange, _mm256_set1_epi32(0x0202)));
      step<J, vectors>(w.fg, factors, pick);
      step<0, J + 1>(w.left, factors, pick);
      step<0, J + 1>(w.right, factors, pick);
    }
    if constexpr (J + 1 < vectors) take_steps<J + 1>(w, count);
  }

  POLYMUL_AVX2 static POLYMUL_INLINE void split(Factor* out, std::size_t row, __m256i low, __m256i high) {
    store(out[0].row[row], _mm256_add_epi16(low, high));
    store(out[1].row[row], low);
    store(out[2].row[row], negated(high));
  }

  template <std::size_t Blocks>
  POLYMUL_AVX2 static POLYMUL_INLINE void accumulate(Sums<Blocks>& out, const Sums<Blocks>* start,
                                                     const Factor& factor, const Pair* data) {
    __m256i sums[Blocks][2];
#pragma GCC unroll 8
    for (std::size_t t = 0; t < 8; ++t) {
      const __m256i rows[] = {_mm256_broadcastd_epi32(_mm_loadu_si32(&factor.row[0][t])),
                              _mm256_broadcastd_epi32(_mm_loadu_si32(&factor.row[1][t]))};
#pragma GCC unroll 4
      for (std::size_t b = 0; b < Blocks; ++b) {
        const __m256i x = pinned(load(data + b * block + t));
#pragma GCC unroll 2
        for (std::size_t row = 0; row < 2; ++row) {
          const __m256i term = _mm256_madd_epi16(x, rows[row]);
          sums[b][row] = t > 0              ? pinned(_mm256_add_epi32(sums[b][row], term))
                         : start != nullptr ? _mm256_add_epi32(start->of[b][row], term)
                                            : term;
        }
      }
    }
#pragma GCC unroll 4
    for (std::size_t b = 0; b < Blocks; ++b) out.of[b][0] = sums[b][0], out.of[b][1] = sums[b][1];
  }

  /// The inner level: 16 terms, giving 16 sums.
  template <std::size_t Blocks>
  POLYMUL_AVX2 __attribute__((noinline)) static void half_product(Sums<Blocks>* out, const Factor* factors,
                                                                  const Pair* middle,
                                                                  const Pair* differences) {
    Sums<Blocks> shared;
    accumulate<Blocks>(shared, nullptr, factors[0], middle);
    accumulate(out[0], &shared, factors[1], differences);
    accumulate(out[1], &shared, factors[2], differences + 8);
  }

  template <std::size_t Blocks>
  POLYMUL_AVX2 static POLYMUL_INLINE void apply_blocks(const Factors& factors, Pair* data, const Pair* nearer,
                                                       const Pair* farther, const Pair* both) {
    Sums<Blocks> shared[2], own[vectors];
    half_product(shared, factors[0], data + 24, nearer);
    half_product(own, factors[1], farther, both);
    half_product(own + 2, factors[2], farther + 16, both + 16);
    for (std::size_t b = 0; b < Blocks; ++b) {
#pragma GCC unroll 4
      for (std::size_t j = 0; j < vectors; ++j) {
        const __m256i *const x = shared[j & 1].of[b], *const y = own[j].of[b];
        store(data + b * block + 8 * j, reduce(_mm256_add_epi32(x[0], y[0]), _mm256_add_epi32(x[1], y[1])));
      }
    }
  }
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
