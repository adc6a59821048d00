// Primes with roots of unity, for seeded rings.
#pragma once

#include <polymul/arith/modular64.hpp>

#include "../support/wide_oracle.hpp"

namespace test_primes {

using wide_oracle::Wide;

/// Returns the least prime that is 1 mod `order` and at least `least`.
inline Wide prime_from(Wide least, Wide order) {
  Wide p = least / order * order + 1;
  while (p < least || !polymul::detail::wide::is_prime(p)) p += order;
  return p;
}

/// Returns the largest prime that is 1 mod `order` and at most `limit`. If there is none, it doubles the
/// limit.
inline Wide prime_up_to(Wide limit, Wide order) {
  for (Wide p = (limit - 1) / order * order + 1; p > 2; p -= order) {
    if (polymul::detail::wide::is_prime(p)) return p;
  }
  return prime_up_to(2 * limit, order);
}

}  // namespace test_primes
