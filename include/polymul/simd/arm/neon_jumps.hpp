// The two operations of a jump of division steps, on Neon. invert/portable_jumps.hpp has their contracts.
//
// The polynomials of a column are first taken apart, so that `smlal` multiplies eight coefficients by one
// lane of the matrix.
#pragma once

#include <utility>

#include <polymul/simd/arm/intrinsics.hpp>
#include <polymul/simd/kernels/short_jumps.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <Int P>
using NeonJumpParts = ShortJumps<P, P / 2 + 2, two_to(31) - 1>;

/// Needs a prime of at least 5.
template <Int P>
class NeonJumps : public NeonJumpParts<P> {
 public:
  using NeonJumpParts<P>::steps, NeonJumpParts<P>::terms;
  using typename NeonJumpParts<P>::Lane;
  using typename NeonJumpParts<P>::Matrix;
  using typename NeonJumpParts<P>::Pair;

  static constexpr std::size_t block = 16;

  static constexpr bool pays_at(std::size_t degree) { return steps >= 12 && degree >= 64; }
  static constexpr std::size_t spare_pairs(std::size_t length) { return round_up(length, block) + terms; }

#ifdef POLYMUL_NEON
  static void decide(Matrix& matrix, std::uint32_t& delta, const Pair* fg, std::size_t count) {
    Column window, sides[2] = {};
    for (std::size_t j = 0; j < vectors; ++j) window[j] = vld2q_s16(&fg[8 * j].top);
    sides[0][0].val[0][0] = sides[1][0].val[1][0] = 1;
    take_steps<0>(window, sides, delta, count);
    const auto reversed = [](int16x8_t x) { return vrev64q_s16(vextq_s16(x, x, 4)); };
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::size_t j = 0; j < vectors; ++j) {
        const int16x8x2_t& x = sides[side][vectors - 1 - j];
        vst2q_s16(&matrix.column[side][8 * j].top, (int16x8x2_t{{reversed(x.val[0]), reversed(x.val[1])}}));
      }
    }
  }

  static void apply(const Matrix& matrix, bool transpose, Pair* data, std::size_t length, Pair* spare) {
    const std::size_t whole = (length + block - 1) & ~(block - 1);
    Lane* const apart[2] = {&spare->top, &spare->top + whole + terms};
    for (std::size_t i = 0; i < whole + terms; i += 8) {
      const int16x8x2_t x = vld2q_s16(&data[i].top);
      vst1q_s16(apart[0] + i, x.val[0]), vst1q_s16(apart[1] + i, x.val[1]);
    }
    int16x8_t entries[2][vectors][2];  // By the polynomial that they multiply, and last by row.
    for (std::size_t j = 0; j < vectors; ++j) {
      const int16x8x2_t left = vld2q_s16(&matrix.column[0][8 * j].top),
                        right = vld2q_s16(&matrix.column[1][8 * j].top);
      entries[0][j][0] = left.val[0], entries[0][j][1] = transpose ? right.val[0] : left.val[1];
      entries[1][j][0] = transpose ? left.val[1] : right.val[0], entries[1][j][1] = right.val[1];
    }
    for (std::size_t i = 0; i < whole; i += block) {
      int32x4_t sums[2][4] = {};
      for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t j = 0; j < vectors; ++j)
          accumulate(sums, apart[side] + i + 8 * j, entries[side][j], std::make_integer_sequence<int, 8>());
      }
#pragma GCC unroll 2
      for (std::size_t k = 0; k < 4; k += 2)
        vst2q_s16(&data[i + 4 * k].top,
                  (int16x8x2_t{{reduced(sums[0][k], sums[0][k + 1]), reduced(sums[1][k], sums[1][k + 1])}}));
    }
  }

 private:
  static constexpr std::size_t vectors = terms / 8;
  using Column = int16x8x2_t[vectors];

  /// Barrett's method. Before it is rounded, the quotient is off by at most 1.5/2^shift.
  static POLYMUL_INLINE int16x8_t reduced(int32x4_t low, int32x4_t high) {
    constexpr int shift = floor_log2(P);
    constexpr auto reciprocal = static_cast<std::int32_t>(divide_nearest(two_to(31 + shift), P));
    const auto halves = [](int32x4_t a, int32x4_t b) { return vuzp1q_s16(int16x8_t(a), int16x8_t(b)); };
    const auto quotient = [](int32x4_t x) { return vrshrq_n_s32(vqrdmulhq_n_s32(x, reciprocal), shift); };
    return vmlsq_n_s16(halves(low, high), halves(quotient(low), quotient(high)), P);
  }

  template <int... T>
  static POLYMUL_INLINE void accumulate(int32x4_t (&sums)[2][4], const Lane* x, const int16x8_t (&rows)[2],
                                        std::integer_sequence<int, T...> /*terms*/) {
    const auto add = [&]<int Term>(std::integral_constant<int, Term> /*term*/) POLYMUL_INLINE_LAMBDA {
#pragma GCC unroll 2
      for (std::size_t k = 0; k < 4; k += 2) {
        const int16x8_t window = vld1q_s16(x + Term + 4 * k);
#pragma GCC unroll 2
        for (std::size_t row = 0; row < 2; ++row) {
          sums[row][k] = vmlal_laneq_s16(sums[row][k], vget_low_s16(window), rows[row], Term);
          sums[row][k + 1] = vmlal_high_laneq_s16(sums[row][k + 1], window, rows[row], Term);
        }
      }
    };
    (add(std::integral_constant<int, T>()), ...);
  }

  struct Step {
    int16x8_t f0, g0;
    uint16x8_t exchange;

    /// Replaces x by its new top, which has yet to move, and its new bottom.
    POLYMUL_INLINE void take(int16x8x2_t& x) const {
      const int16x8_t f = x.val[0], g = x.val[1];
      x.val[0] = vbslq_s16(exchange, g, f);
      x.val[1] =
          reduced(vmlsl_s16(vmull_s16(vget_low_s16(g), vget_low_s16(f0)), vget_low_s16(f), vget_low_s16(g0)),
                  vmlsl_high_s16(vmull_high_s16(g, f0), f, g0));
    }
  };

  /// Takes the steps after which the matrix has J + 1 vectors. In the window the bottom moves down, and in
  /// the matrix the top moves up.
  template <std::size_t J>
  static POLYMUL_INLINE void take_steps(Column& window, Column (&sides)[2], std::uint32_t& delta,
                                        std::size_t count) {
    const int16x8_t zero = vdupq_n_s16(0);
    for (std::size_t at = J == 0 ? 1 : 8 * J; at < 8 * J + 8 && at <= count; ++at) {
      const auto g0 = static_cast<std::uint16_t>(window[0].val[1][0]);
      const Step step{
          vdupq_laneq_s16(window[0].val[0], 0), vdupq_laneq_s16(window[0].val[1], 0),
          vdupq_n_u16(static_cast<std::uint16_t>(advance_delta(delta, ~zero_mask(std::uint32_t{g0}))))};
#pragma GCC unroll 4
      for (std::size_t j = 0; j < vectors - J; ++j) step.take(window[j]);
#pragma GCC unroll 4
      for (std::size_t j = 0; j < vectors - J; ++j)
        window[j].val[1] = vextq_s16(window[j].val[1], j + 1 < vectors - J ? window[j + 1].val[1] : zero, 1);
#pragma GCC unroll 2
      for (Column& side : sides) {
        int16x8_t below = zero;
#pragma GCC unroll 4
        for (std::size_t j = 0; j <= J; ++j) {
          step.take(side[j]);
          side[j].val[0] = vextq_s16(std::exchange(below, side[j].val[0]), side[j].val[0], 7);
        }
      }
    }
    if constexpr (J + 1 < vectors) take_steps<J + 1>(window, sides, delta, count);
  }
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
