// The two operations of a jump of division steps, as plain loops, for any odd prime.
#pragma once

#include <polymul/invert/divsteps.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <Int P>
class PortableJumps {
  using Mod = Secret<P>;
  using Step = Stepper<P>;

  /// True if 2·count products of centered coefficients sum within 32 bits.
  static constexpr bool fits(Int count) { return P / 2 * (P / 2) < two_to(31) / (2 * count); }
  /// True if coefficients are kept centered in 16 bits, and false if in [0, P) in 32.
  static constexpr bool short_lanes = fits(32);
  static constexpr std::size_t terms = fits(64) ? 64 : 32;
  /// True if a sum of products in [0, P) may pass 2^64.
  static constexpr bool may_wrap = (P - 1) * (P - 1) >= two_to(62) / Int{terms / 2};

 public:
  /// True where jumps were measured to beat single steps. They never do if they need wider lanes.
  static constexpr bool pays_at(std::size_t degree) {
    return sizeof(Lane) == sizeof(typename Step::Lane) && degree >= (short_lanes || may_wrap ? 384 : 192);
  }

  using Lane = std::conditional_t<short_lanes, std::int16_t, std::uint32_t>;
  /// One coefficient of each polynomial of a column.
  struct Pair {
    Lane top, bottom;
  };
  /// Each column runs from the highest power down.
  struct Matrix {
    Pair column[2][terms];
  };

  /// The most steps in a jump, the highest power in a Matrix, and the multiple to which `apply` may round.
  static constexpr std::size_t steps = terms - 1, reach = terms - 1, block = 1;

  /// The size of the scratch that `apply` needs.
  static constexpr std::size_t spare_pairs(std::size_t /*length*/) { return 1; }

  /// From and to [0, P).
  static POLYMUL_INLINE Lane encode(std::uint32_t x, SignMask sign) {
    return short_lanes ? static_cast<Lane>(Mod::center(x, sign)) : static_cast<Lane>(x);
  }
  static POLYMUL_INLINE std::uint32_t decode(Lane x, SignMask sign) {
    return short_lanes ? Mod::lift(static_cast<std::uint32_t>(x), sign) : static_cast<std::uint32_t>(x);
  }

  /// Takes δ through `count` ≤ `steps` steps, and gives the matrix that takes (f, g) to x^count times their
  /// new values, up to a unit. May read fg[-1] to fg[reach].
  static void decide(Matrix& matrix, std::uint32_t& delta, const Pair* fg, std::size_t count) {
    vectorized([&] {
      constexpr std::size_t start = Step::chunk;
      typename Step::Lane lanes[3][2][start + terms] = {};
      auto& [window, left, right] = lanes;
      const SignMask sign;
      for (std::size_t i = 0; i < terms; ++i) {
        window[0][start + i] = static_cast<typename Step::Lane>(decode(fg[i].top, sign));
        window[1][start + i] = static_cast<typename Step::Lane>(decode(fg[i].bottom, sign));
      }
      left[0][start + reach] = right[1][start + reach] = 1;
      for (std::size_t done = 0; done < count; ++done) {
        const Step step(delta, window[0][start], window[1][start]);
        step.template apply<false>(window[0] + start, window[1] + start, 0, count - done);
        step.template apply<true>(left[0] + start, left[1] + start, reach - done, terms);
        step.template apply<true>(right[0] + start, right[1] + start, reach - done, terms);
        left[0][start + reach] = right[0][start + reach] = 0;
      }
      for (std::size_t j = 0; j < 2; ++j) {
        for (std::size_t i = 0; i < terms; ++i)
          matrix.column[j][i] = {encode(lanes[1 + j][0][start + i], sign),
                                 encode(lanes[1 + j][1][start + i], sign)};
      }
    });
  }

  /// Replaces data[i], for i < `length`, by coefficient i + reach of the product of the matrix or its
  /// transpose with `data`, times a fixed unit. It may round `length` up to a `block`, and read `reach` + 1
  /// pairs further.
  static void apply(const Matrix& matrix, bool transpose, Pair* data, std::size_t length, Pair* /*spare*/) {
    vectorized([&] {
      Lane rows[2][2 * terms];
      for (std::size_t t = 0; t < terms; ++t) {
        const Pair left = matrix.column[0][t], right = matrix.column[1][t];
        rows[0][2 * t] = left.top, rows[0][2 * t + 1] = transpose ? left.bottom : right.top;
        rows[1][2 * t] = transpose ? right.top : left.bottom, rows[1][2 * t + 1] = right.bottom;
      }
      const SignMask sign;
      for (std::size_t i = 0; i < length; ++i) {
        const auto* const lanes = reinterpret_cast<const Lane*>(data + i);
        data[i] = {encode(dot(rows[0], lanes), sign), encode(dot(rows[1], lanes), sign)};
      }
    });
  }

 private:
  /// Returns the sum of 2·terms products, times a fixed unit mod P.
  static POLYMUL_INLINE std::uint32_t dot(const Lane* a, const Lane* b) {
    if constexpr (short_lanes) {
      std::int32_t sum = 0;
#pragma GCC unroll 8
      for (std::size_t t = 0; t < 2 * terms; ++t) sum += std::int32_t{a[t]} * b[t];
      return Mod::reduce(sum);
    } else {
      std::uint64_t sum = 0, highs = 0;
#pragma GCC unroll 8
      for (std::size_t t = 0; t < 2 * terms; ++t) {
        const auto product = long_product<std::uint64_t>(a[t], b[t]);
        sum += product;
        if constexpr (may_wrap) highs += product >> 32;
      }
      if constexpr (may_wrap) {
        constexpr auto word = static_cast<std::uint32_t>(two_to(32) % P);
        // The sum of the low halves is what is left of the wrapped sum.
        sum = sum - (highs << 32) + long_product<std::uint64_t>(Mod::reduce(highs), word);
      }
      if constexpr (P * 2 * Int{terms} >= two_to(32)) return Mod::reduce(sum);
      // Montgomery's reduction, since the high half is below P.
      const std::uint32_t multiple = static_cast<std::uint32_t>(sum) * p_inverse;
      return Mod::subtract(static_cast<std::uint32_t>(sum >> 32),
                           static_cast<std::uint32_t>(long_product<std::uint64_t>(multiple, Mod::q) >> 32));
    }
  }

  static constexpr auto p_inverse = static_cast<std::uint32_t>(inverse_of_odd(P));
};

}  // namespace polymul::detail::inline POLYMUL_ISA
