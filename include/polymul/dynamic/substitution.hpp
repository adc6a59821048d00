// Moves the coefficients or the values of a polynomial mod x^n ± 1, for public powers of x.
#pragma once

#include <polymul/simd/sealed.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

namespace set_up {

/// Sets `step` to k mod the order of x, or says why x -> x^k is no automorphism.
__attribute__((noinline, cold)) inline Message automorphism_step(std::size_t& step, Int k, Int period) {
  if (period == 0) return say("x -> x^k needs f to be x^n - 1, x^n + 1 or a cyclotomic polynomial");
  step = static_cast<std::size_t>(residue(k, period));
  return unless(gcd(residue(k, period), period) == 1, "x -> x^k needs k to be coprime to ", period,
                ", the order of x, and ", k, " is not");
}

__attribute__((noinline)) inline std::size_t exponent_mod(Int k, Int period) {
  return static_cast<std::size_t>(residue(k, period));
}

}  // namespace set_up

/// out = x^first·a(x^step) mod x^n - 1, or if `negacyclic`, mod x^n + 1. The exponents are below the order of
/// x, and `step` is coprime to that. Needs count ≤ n, and writes only the places that a's terms reach. `out`
/// is not `a`.
inline void substitute_words(const WideModulus& modulus, Word64* out, const Word64* a, std::size_t count,
                             std::size_t n, bool negacyclic, std::size_t first, std::size_t step) {
  sealed([=, m = modulus, order = negacyclic ? 2 * n : n] {
    for (std::size_t i = 0, place = first; i < count; ++i) {
      // The masks spare a branch that no processor could predict.
      const Word64 wraps = ~less_mask(place, n), x = a[i];
      out[place - (n & wraps)] = x ^ ((x ^ m.subtract(0, x)) & wraps);
      place += step;
      place -= place >= order ? order : 0;
    }
  });
}

/// Returns the `bits` lowest bits of x, in reverse.
POLYMUL_INLINE std::uint32_t reversed_bits(std::uint32_t x, int bits) {
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  x = (x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F);
  return __builtin_bswap32(x) >> 1 >> (31 - bits);
}

/// Where a(x^step) finds each of its 2^layers values among those of a. Value i is at the root's power
/// 2·reversed(i) + 1 if `negacyclic`, and otherwise at reversed(i).
inline void find_points(std::uint32_t* places, int layers, bool negacyclic, std::size_t step) {
  const auto k = static_cast<std::uint32_t>(step);
  for (std::uint32_t i = 0; i < std::uint32_t{1} << layers; ++i)
    places[i] = reversed_bits(reversed_bits(i, layers) * k + (negacyclic ? k >> 1 : 0), layers);
}

/// `out` is not `a`.
inline void gather_words(Word64* out, const Word64* a, const std::uint32_t* places, std::size_t count) {
  sealed([=] {
    for (std::size_t i = 0; i < count; ++i) out[i] = a[places[i]];
  });
}

}  // namespace polymul::detail::inline POLYMUL_ISA
