// Every method of inversion, run on secret coefficients.
#pragma once

#include <polymul/inverse.hpp>

#include "secret_operations.hpp"

namespace secret_operations {

template <class R>
pm::Poly<R> inverted() {
  auto a = pm::Poly<R>::from(secret(std::array<std::int32_t, R::degree>{}));
  keep(pm::invert(a, a));
  return a;
}

inline void inversions() {
  // Bitsliced steps mod 2 and mod 3, single steps mod 5, the Chinese remainder and Hensel lifting.
  std::array batch = {inverted<pm::Ring<60, "x^5 + x + 1">>(), inverted<pm::Ring<60, "x^5 + x + 1">>()};
  keep(pm::invert(batch, batch));
  keep(pm::inverse(batch[0]).has_value());

  // Jumps. `invert` keeps the portable ones for rings that are slower to check.
  using Narrow = pm::Ring<3329, "x^128 - x - 1">;
  auto a = inverted<Narrow>();
  keep(pm::detail::Jumps<pm::detail::PortableJumps<Narrow::modulus>, Narrow>::invert(a, a));
  using Wide = pm::Ring<2013265921, "x^32 - x - 1">;
  auto b = inverted<Wide>();
  keep(pm::detail::Jumps<pm::detail::PortableJumps<Wide::modulus>, Wide>::invert(b, b));
  keep(a);
  keep(b);
}

}  // namespace secret_operations
