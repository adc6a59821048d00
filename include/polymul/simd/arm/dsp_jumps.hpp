// The two operations of a jump of division steps, with the DSP extension. invert/portable_jumps.hpp has their
// contracts.
//
// A register holds a coefficient of each polynomial of a column, so one `smlad` multiplies it by a row.
#pragma once

#include <cstring>

#include <polymul/simd/kernels/short_jumps.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Barrett's method by `smmulr` leaves up to 3/4 of P.
template <Int P>
using DspJumpParts = ShortJumps<P, 3 * P / 4 + 1, two_to(31) - 1>;

/// Needs a prime of at least 5.
template <Int P>
class DspJumps : public DspJumpParts<P> {
 public:
  using DspJumpParts<P>::reach, DspJumpParts<P>::steps, DspJumpParts<P>::terms;
  using typename DspJumpParts<P>::Matrix;
  using typename DspJumpParts<P>::Pair;

  /// The results of a round, whose sums and operands fill the registers.
  static constexpr std::size_t block = 3;

  static constexpr bool pays_at(std::size_t degree) { return steps >= 12 && degree >= 64; }
  static constexpr std::size_t spare_pairs(std::size_t /*length*/) { return 1; }

#if defined(POLYMUL_CORTEX_M) && defined(__ARM_FEATURE_DSP)
  static void decide(Matrix& matrix, std::uint32_t& delta, const Pair* fg, std::size_t count) {
    // All three columns are multiplied by x^step, so they take the same operations.
    Word window[terms], sides[2][terms] = {{1}, {1 << 16}};
    std::memcpy(window, fg, sizeof window);
    for (std::size_t done = 0; done < count; ++done) {
      const auto first = static_cast<std::uint32_t>(window[done]);
      const auto factors = static_cast<Word>(first << 16 | ((0 - (first >> 16)) & UINT16_MAX));
      const std::uint32_t turn = advance_delta(delta, ~zero_mask(first >> 16)) & 16;
      step(window + done, window + count, factors, turn);
      for (Word* const side : sides) step(side, side + done + 2, factors, turn);
    }
    for (std::size_t j = 0; j < 2; ++j) {
      for (std::size_t i = 0; i < terms; ++i)
        std::memcpy(&matrix.column[j][reach - i], &sides[j][i], sizeof(Word));
    }
  }

  static void apply(const Matrix& matrix, bool transpose, Pair* data, std::size_t length, Pair* /*spare*/) {
    Pair rows[terms][2];
    for (std::size_t t = 0; t < terms; ++t) {
      const Pair left = matrix.column[0][t], right = matrix.column[1][t];
      rows[t][0] = transpose ? left : Pair{left.top, right.top};
      rows[t][1] = transpose ? right : Pair{left.bottom, right.bottom};
    }
    for (const Pair* const end = data + length; data < end; data += block) apply_block(rows[0], data);
  }

 private:
  using Word = std::int32_t;

  /// The assembly keeps its order, so loads stay together and nothing spills.
  static POLYMUL_INLINE Word load(const Pair* from, std::size_t index) {
    Word x;
    __asm__ volatile("ldr %0, %1" : "=r"(x) : "m"(from[index]));
    return x;
  }

  static POLYMUL_INLINE Word reduced(Word x) {
    constexpr auto reciprocal = static_cast<Word>(divide_nearest(two_to(32), P));
    Word quotient;
    __asm__("smmulr %0, %1, %2" : "=r"(quotient) : "r"(x), "r"(reciprocal));
    __asm__("mls %0, %1, %2, %0" : "+r"(x) : "r"(quotient), "r"(Word{P}));
    return x;
  }

  static POLYMUL_INLINE Word paired(Word top, Word bottom) {
    __asm__("pkhbt %0, %1, %2, lsl 16" : "=r"(top) : "r"(top), "r"(bottom));
    return top;
  }

  /// `factors` is (-g(0), f(0)). Turning a pair by 16 bits makes its bottom the new top.
  static POLYMUL_INLINE void step(Word* column, const Word* end, Word factors, std::uint32_t turn) {
    for (Word below = 0; column != end; ++column) {
      const Word pair = *column;
      Word sum;
      __asm__("smuad %0, %1, %2" : "=r"(sum) : "r"(pair), "r"(factors));
      *column = paired(below, reduced(sum));
      __asm__("ror %0, %1, %2" : "=r"(below) : "r"(pair), "r"(turn));
    }
  }

  static POLYMUL_INLINE void apply_block(const Pair* rows, Pair* data) {
    Word sums[block][2] = {}, window[block] = {load(data, 0), load(data, 1)};
#pragma GCC unroll 32
    for (std::size_t t = 0; t < terms; ++t) {
      window[2] = load(data, t + 2);
      const Word row[2] = {load(rows, 2 * t), load(rows, 2 * t + 1)};
#pragma GCC unroll 6
      for (std::size_t k = 0; k < 2 * block; ++k)
        __asm__ volatile("smlad %0, %1, %2, %0"
                         : "+r"(sums[k / 2][k % 2])
                         : "r"(window[k / 2]), "r"(row[k % 2]));
      window[0] = window[1], window[1] = window[2];
    }
#pragma GCC unroll 3
    for (std::size_t k = 0; k < block; ++k) {
      const Word pair = paired(reduced(sums[k][0]), reduced(sums[k][1]));
      std::memcpy(data + k, &pair, sizeof pair);
    }
  }
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
