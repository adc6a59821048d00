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

/// Integers as high·2^16 + low, for `Count` coefficients.
template <std::size_t Count>
class Coefficients {
  using P = Primes<Count>;

 public:
  /// `weighted(i, k)` gives coefficient k mod prime i, times `Primes::weight`, and within ± that prime.
  template <class Weighted>
  explicit Coefficients(const Weighted& weighted) {
    // The sum of the weighted residues' multiples is off by a multiple of the product, which its top bits
    // tell.
    constexpr auto reciprocal = static_cast<std::int32_t>((std::int64_t{1} << 54) / P::product);
    constexpr Limbs whole(P::product), a(P::product / P::q[0]), b(P::product / P::q[1]),
        c(P::product / P::q[2]);
    for (std::size_t k = 0; k < Count; ++k) {
      const std::int32_t x = weighted(0, k), y = weighted(1, k), z = weighted(2, k);
      const std::int32_t high = x * a.high + y * b.high + z * c.high;
      const std::int32_t excess = ((high >> 10) * reciprocal + (1 << 22)) >> 28;
      high_[k] = high - excess * whole.high;
      low_[k] = x * a.low + y * b.low + z * c.low - excess * whole.low;
    }
  }

  /// Writes the low digits of `carry` plus the polynomial's value at 2^16, and returns the rest.
  std::int32_t evaluate(Natural<Count * digit_bits>& out, std::int32_t carry = 0) const {
    const auto next_digit = [&](std::size_t k) {
      const std::int32_t sum = low_[k] + carry;
      carry = (sum >> digit_bits) + high_[k];
      return static_cast<Word>(static_cast<Digit>(sum));
    };
    for (std::size_t i = 0; i < out.size; ++i) {
      const Word low = next_digit(2 * i);
      out.words[i] = low | next_digit(2 * i + 1) << digit_bits;
    }
    return carry;
  }

 private:
  struct Limbs {
    constexpr explicit Limbs(std::int64_t x)
        : low(static_cast<std::int16_t>(x)), high(static_cast<std::int32_t>((x - low) >> digit_bits)) {}
    std::int32_t low, high;
  };

  std::array<std::int32_t, Count> low_, high_;
};

}  // namespace big_integers
