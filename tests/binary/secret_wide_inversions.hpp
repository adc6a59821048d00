// The methods of inversion and the transformed domain of wide and long rings, run on secret coefficients.
#pragma once

#include <polymul/ntt.hpp>

#include "secret_inversions.hpp"

namespace secret_operations {

inline void wide_inversions() {
  // Norms down to a shorter ring, steps on 64-bit words, the Chinese remainder and Hensel lifting.
  constexpr std::int64_t p = 4294967357;
  keep(inverted<pm::Ring<4 * p, "x^10 + x^2 + 1">>());

  // Powers, which `invert` keeps for rings that are slower to check.
  using Binomial = pm::Ring<p, "x^5 + 1">;
  auto a = secret(pm::Poly<Binomial>{});
  keep(pm::detail::Frobenius<Binomial>::invert(a, a));
  keep(a);

  // Every step of the transformed domain, on vectors.
  keep(inverted<pm::Ring<0xffffee001, "x^48 + 1">>());
}

}  // namespace secret_operations
