// The table of a discrete Gaussian distribution.
#pragma once

#include <polymul/arith/fixed_point.hpp>
#include <polymul/support/list.hpp>
#include <polymul/support/numbers.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr int max_deviation = 32;

using GaussianTable = List<Word64, 10 * max_deviation>;

/// Entry k is 2^63 times the chance that a magnitude exceeds k, rounded to the nearest. The table ends where
/// that is zero. x has a chance in proportion to exp(-x²/(2σ²)), and σ is a fraction from 1/4 to
/// `max_deviation`.
constexpr GaussianTable gaussian_tails(std::uint32_t numerator, std::uint32_t denominator) {
  const FixedPoint inverse = FixedPoint::of(denominator) / numerator,
                   base = (inverse * inverse / 2).exponential_of_negative(), squared = base * base;
  // base^((k + 1)²) is base^(k²) times base^(2k + 1). Those past 12σ are below 2^-96.
  List<FixedPoint, 12 * max_deviation> weights{};
  FixedPoint both_sides{};
  for (FixedPoint weight = base, ratio = base * squared; !weight.is_zero();
       weight = weight * ratio, ratio = ratio * squared) {
    weights.push(weight + weight);
    both_sides = both_sides + weights.back();
  }
  const FixedPoint scale = (both_sides + FixedPoint::of(1)).reciprocal();
  GaussianTable tails{};
  for (const FixedPoint& weight : weights) {
    const FixedPoint chance = both_sides * scale;
    const Word64 doubled = Word64{chance.limb[2]} << 32 | chance.limb[1];
    if (doubled == 0) break;
    tails.push(doubled / 2 + doubled % 2);
    both_sides = both_sides - weight;
  }
  return tails;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
