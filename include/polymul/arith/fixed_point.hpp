// Real numbers for tables. They are computed in integers, so every compiler gets the same.
// The inner loops have one statement each, since clang counts statements, and with more it could not make the
// longest table of cosines.
#pragma once

#include <polymul/arith/modular64.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A number below 2^32 with 96 bits after the point. Every operation rounds down.
struct FixedPoint {
  static constexpr int size = 4;
  std::uint32_t limb[size];  ///< The lowest first.

  static constexpr FixedPoint of(std::uint32_t integer) { return {{0, 0, 0, integer}}; }

  constexpr bool is_zero() const { return (limb[0] | limb[1] | limb[2] | limb[3]) == 0; }

  constexpr FixedPoint operator+(const FixedPoint& b) const { return plus(b, 0); }
  constexpr FixedPoint operator-(const FixedPoint& b) const { return plus(b, UINT32_MAX); }

  constexpr FixedPoint operator*(const FixedPoint& b) const {
    std::uint32_t whole[2 * size] = {};
    for (int i = 0; i < size; ++i) {
      Word64 carry = 0;
      for (int j = 0; j < size; ++j, carry >>= 32)
        carry += Word64{limb[i]} * b.limb[j] + whole[i + j], whole[i + j] = static_cast<std::uint32_t>(carry);
      whole[i + size] = static_cast<std::uint32_t>(carry);
    }
    return {{whole[3], whole[4], whole[5], whole[6]}};
  }

  constexpr FixedPoint operator/(std::uint32_t divisor) const {
    FixedPoint quotient{};
    Word64 rest = 0;
    for (int i = size - 1; i >= 0; --i, rest %= divisor)
      rest = rest << 32 | limb[i], quotient.limb[i] = static_cast<std::uint32_t>(rest / divisor);
    return quotient;
  }

  /// By Newton's iteration. Needs at least 1.
  constexpr FixedPoint reciprocal() const {
    FixedPoint x = of(1) / (limb[3] + 1);
    for (int round = 0; round < 8; ++round) x = x * (of(2) - *this * x);
    return x;
  }

  /// Returns e to minus this power, which is at most 8.
  constexpr FixedPoint exponential_of_negative() const {
    FixedPoint sum{}, term = of(1);
    for (std::uint32_t k = 1; !term.is_zero(); ++k) sum = sum + term, term = term * *this / k;
    return sum.reciprocal();
  }

 private:
  constexpr FixedPoint plus(const FixedPoint& b, std::uint32_t flip) const {
    FixedPoint sum{};
    Word64 carry = flip & 1;
    for (int i = 0; i < size; ++i, carry >>= 32)
      carry += Word64{limb[i]} + (b.limb[i] ^ flip), sum.limb[i] = static_cast<std::uint32_t>(carry);
    return sum;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
