// The steps that turn random words into small signed integers, for compiled rings and those chosen at run
// time.
#pragma once

#include <polymul/arith/gaussian.hpp>
#include <polymul/arith/words.hpp>
#include <polymul/support/text.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr int max_eta = 32;

/// Counts the ones of an x below 2^Bits. Not `std::popcount`, which may look up a table.
template <int Bits, class W>
POLYMUL_INLINE W count_ones(W x) {
  constexpr Word64 bytes = UINT64_MAX / 255;
  x = x - ((x >> 1) & (0x55 * bytes));
  if constexpr (Bits > 2) x = (x & (0x33 * bytes)) + ((x >> 2) & (0x33 * bytes));
  if constexpr (Bits > 4) x = (x + (x >> 4)) & (0x0F * bytes);
  if constexpr (Bits > 8) x = x + (x >> 8);
  if constexpr (Bits > 16) x = x + (x >> 16);
  if constexpr (Bits > 32) x = x + (x >> 32);
  return Bits > 8 ? x & 127 : x;
}

/// Returns the sum of eta bits minus the sum of the next eta. Needs eta ≤ MostEta.
template <int MostEta, class W>
POLYMUL_INLINE W binomial_sample(const W& field, int eta) {
  // Subtracting a bit is adding its complement, less 1.
  return count_ones<2 * MostEta>(field ^ ((Word64{1} << eta) - 1) << eta) - eta;
}

constexpr Message deviation_refusal(Int numerator, Int denominator) {
  return unless(denominator >= 1 && denominator <= two_to(26) &&
                    numerator >= divide_up<Int>(denominator, 4) && numerator <= max_deviation * denominator,
                "a Gaussian's deviation is a fraction from 1/4 to ", max_deviation,
                ", with a denominator of at most 2^26");
}

/// The lowest bit gives the sign, and the others are compared with the whole table.
template <class W>
POLYMUL_INLINE W gaussian_sample(const W& word, const GaussianTable& tails) {
  W magnitude = 0;
  for (const Word64 tail : tails) magnitude = magnitude + (((word >> 1) - tail) >> 63);
  const W negative = sign_of(word << 63);
  return (magnitude ^ negative) - negative;
}

/// Makes a word's low two bits a coefficient plus 1: the first `weight` words lose bit 0, and the others get
/// 01. Sorting the words then shuffles them.
template <class W>
POLYMUL_INLINE W marked_for_weight(const W& word, const W& place, std::size_t weight) {
  const W zero = ~sign_of(place - weight);
  return (word & ~((zero & 2) | 1)) | (zero & 1);
}

struct MarkedCoefficient {
  template <class W>
  POLYMUL_INLINE W operator()(const W& word) const {
    return (word & 3) - 1;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
