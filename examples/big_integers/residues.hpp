// From a product's coefficients mod three small primes to the number that they stand for, in 32-bit
// arithmetic.
#pragma once

#include "natural.hpp"

namespace big_integers {

using Digit = std::uint16_t;
inline constexpr std::size_t digit_bits = 16;

/// Returns the next prime after q that has roots of unity of order 512.
constexpr std::int64_t next_ntt_prime(std::int64_t q) {
  for (q += 512;; q += 512) {
    std::int64_t divisor = 3;
    while (divisor * divisor <= q && q % divisor != 0) divisor += 2;
    if (divisor * divisor > q) return q;
  }
}

/// The least three such primes in a row whose product holds a sum of `Count` products of digits.
template <std::size_t Count>
struct Primes {
  static constexpr std::array<std::int64_t, 3> q = [] {
    // The estimate of a quotient needs a little room.
    constexpr std::int64_t bound = (std::int64_t{Count} << 2 * digit_bits) / 32 * 33;
    std::array<std::int64_t, 3> p{7681, 10753, 11777};
    while (p[0] * p[1] * p[2] <= bound) p = {p[1], p[2], next_ntt_prime(p[2])};
    return p;
  }();
  static constexpr std::int64_t product = q[0] * q[1] * q[2];
  static_assert(q[2] < 18000, "numbers of more than about 13,000 bits need smaller digits");

  /// Returns 1/(divisor·product/q[i]) mod q[i].
  static constexpr std::int64_t weight(std::size_t i, std::int64_t divisor) {
    std::int64_t inverse = 1;
    while (inverse * (product / q[i] % q[i] * divisor) % q[i] != 1) ++inverse;
    return inverse;
  }
};

/// Integers as high·2^16 + low, for `Count` coefficients. They go two to a word, which a compiler can
/// vectorize.
template <std::size_t Count>
class Coefficients {
  using P = Primes<Count>;
  static constexpr std::size_t pairs = Count / 2;

 public:
  /// `weighted(i, k)` gives coefficients 2k and 2k + 1 mod prime i, times `Primes::weight`, and below twice
  /// that prime.
  template <class Weighted>
  explicit Coefficients(const Weighted& weighted) {
    for (std::size_t k = 0; k < pairs; ++k) {
      const Word x = weighted(0, k), y = weighted(1, k), z = weighted(2, k);
      const Limbs even = combined(x & 0xFFFF, y & 0xFFFF, z & 0xFFFF),
                  odd = combined(x >> 16, y >> 16, z >> 16);
      // Three digits' places: the middle one is shared.
      low_[k] = even.low, middle_[k] = even.high + odd.low, high_[k] = odd.high;
    }
  }

  /// Writes the low digits of `carry` plus the polynomial's value at 2^16, and returns the rest.
  std::int32_t evaluate(Natural<Count * digit_bits>& out, std::int32_t carry = 0) const {
    for (std::size_t k = 0; k < pairs; ++k) {
      const std::int32_t even = low_[k] + carry, odd = middle_[k] + (even >> digit_bits);
      out.words[k] = static_cast<Digit>(even) | static_cast<Word>(odd) << digit_bits;
      carry = high_[k] + (odd >> digit_bits);
    }
    return carry;
  }

 private:
  struct Limbs {
    std::int32_t low, high;
  };

  static constexpr Limbs limbs_of(std::int64_t x) {
    const auto low = static_cast<std::int16_t>(x);
    return {low, static_cast<std::int32_t>((x - low) >> digit_bits)};
  }

  /// The sum of the residues' multiples is off by a multiple of the product, which its top bits tell.
  [[gnu::always_inline]] static Limbs combined(Word first, Word second, Word third) {
    constexpr auto reciprocal = static_cast<std::int32_t>((std::int64_t{1} << 54) / P::product);
    constexpr Limbs whole = limbs_of(P::product), a = limbs_of(P::product / P::q[0]),
                    b = limbs_of(P::product / P::q[1]), c = limbs_of(P::product / P::q[2]);
    const auto x = static_cast<std::int32_t>(first - P::q[0]),
               y = static_cast<std::int32_t>(second - P::q[1]),
               z = static_cast<std::int32_t>(third - P::q[2]);
    const std::int32_t high = x * a.high + y * b.high + z * c.high;
    const std::int32_t excess = ((high >> 10) * reciprocal + (1 << 22)) >> 28;
    return {x * a.low + y * b.low + z * c.low - excess * whole.low, high - excess * whole.high};
  }

  std::array<std::int32_t, pairs> low_, middle_, high_;
};

}  // namespace big_integers
