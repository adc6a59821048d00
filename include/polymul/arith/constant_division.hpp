// Exact division by a constant, in a form that compilers vectorize.
#pragma once

#include <polymul/arith/secret.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Divides x·Factor + Offset by Divisor, for any x ≤ Highest.
/// Needs Highest < 2^32, Factor ≤ 2^31, 0 ≤ Offset < Divisor ≤ 2^31, and a quotient below 2^32.
template <Int Highest, Int Factor, Int Offset, Int Divisor>
class ConstantDivision {
 public:
  static constexpr Int highest_quotient = (Highest * Factor + Offset) / Divisor;

  struct Result {
    std::uint32_t quotient;
    std::uint32_t remainder;
  };

  static POLYMUL_INLINE Result of(std::uint32_t x, SignMask sign) {
    const std::uint32_t numerator = x * word<part> + word<Offset>;
    if constexpr (is_power_of_two(Divisor) && Highest * part + Offset < two_to(32)) {
      constexpr int shift = floor_log2(Divisor);
      return {x * word<whole> + (numerator >> shift), numerator & word<Divisor - 1>};
    } else {
      const std::uint32_t guess = estimate(x);
      const std::uint32_t excess = numerator - guess * word<Divisor> - word<Divisor>, exact = sign(excess);
      return {x * word<whole> + guess + 1 + exact, excess + (word<Divisor> & exact)};
    }
  }

 private:
  template <Int X>
  static constexpr auto word = static_cast<std::uint32_t>(X);
  static constexpr Int whole = Factor / Divisor, part = Factor % Divisor;

  /// Returns floor((x·part + Offset)/Divisor), or 1 less.
  static POLYMUL_INLINE std::uint32_t estimate(std::uint32_t x) {
    constexpr int dropped = Highest < two_to(16) ? 0 : floor_log2(Highest) - 14;
    if constexpr (dropped == 0 || (part << (dropped + 1)) <= Divisor) {
      // The dropped bits lose less than 1/2, and so do the rounded constants on the 15 bits that remain.
      return ((x >> dropped) * word<(part << (16 + dropped)) / Divisor> + word<(Offset << 16) / Divisor>) >>
             16;
    } else {
      const auto product = long_product<std::uint64_t>(x, word<(part << 32) / Divisor>);
      return static_cast<std::uint32_t>((product + word<(Offset << 32) / Divisor>) >> 32);
    }
  }
};

/// Returns x mod Q, for Lowest ≤ x ≤ Highest in two's complement. Needs Highest - Lowest < 2^32.
template <Int Q, Int Lowest, Int Highest>
POLYMUL_INLINE std::uint32_t bounded_residue(std::uint32_t x, [[maybe_unused]] SignMask sign) {
  if constexpr (Lowest >= 0 && Highest < Q) {
    return x;
  } else if constexpr (is_power_of_two(Q)) {
    return x & (Secret<Q>::q - 1);
  } else if constexpr (Lowest >= -Q && Highest < Q) {
    return Secret<Q>::lift(x, sign);
  } else if constexpr (Lowest >= 0 && Highest < 2 * Q) {
    return Secret<Q>::lift(x - Secret<Q>::q, sign);
  } else {
    using Division = ConstantDivision<Highest - Lowest, 1, residue(Lowest, Q), Q>;
    return Division::of(x - static_cast<std::uint32_t>(Lowest), sign).remainder;
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
