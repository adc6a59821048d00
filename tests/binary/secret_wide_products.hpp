// Looped plans of every kind, run on secret coefficients.
#pragma once

#include "secret_operations.hpp"

namespace secret_operations {

template <class R, class... Options>
void looped_product() {
  static pm::Poly<R> a;
  a.assign(secret(std::array<std::int64_t, 70>{}));
  pm::multiply<Options...>(a, a, a);
  keep(a);
}

inline void wide_products() {
  using Switched = pm::Ring<UINT64_MAX - 58, "x^64 + 1">;
  using Dense = pm::Ring<UINT64_MAX - 58, "x^32 + x^31 + 7">;
  using Split = pm::Ring<1152921504606584833, "x^64 + 1">;
  looped_product<Switched>();
  looped_product<Dense>();
  looped_product<Split>();
  looped_product<pm::Ring<0xFFFFFFFF00000001, "x^4 + 1">, pm::simd::Portable>();
  looped_product<pm::Ring<pm::pow2(32), "x^127 - 3x - 1">, pm::policy::Barrett>();
  looped_product<pm::Ring<2, "x^4099 - 1">>();

  auto a = pm::Poly<Switched>::from(secret(std::array<std::uint64_t, 67>{}));
  pm::Small<Switched, 5, 9> s;
  const pm::Mask verdict = s.assign(a) & (pm::within(a, 100) | pm::equal(a, s));
  a.set(1, secret(-7));
  keep(pm::select(verdict, secret(std::int64_t{3}) * a - s, s + s));
  keep(pm::lift<Split>(a));
  keep(pm::dot(std::array{a, a}, std::array{a, a}));
}

}  // namespace secret_operations
