// The wide and long rings of the constant-time checks.
#pragma once

#include "narrow.hpp"

namespace secret_operations {

inline void wide_coefficients(Secrets secret) {
  using Torus = pm::Ring<pm::pow2(64), "x^16 + 1">;
  ct::exercise_coefficients<pm::Ring<UINT64_MAX - 58, "x^16 + 1">>(secret);
  ct::exercise_narrow_secrets<pm::Ring<0xFFFFFFFF00000001, "x^32 + 1">, bool>(secret);
  keep(secret(3) * secret.element<pm::Ring<UINT32_MAX, "x^16 + 1">>());
  ct::exercise_rounding<Torus>(secret);
  ct::exercise_strings<Torus>(secret);
  ct::exercise_shifts<pm::Ring<UINT64_MAX, pm::cyclotomic(60)>>(secret);
  // This f is expanded at run time, by code that divides.
  pm::Poly<pm::Ring<3, pm::cyclotomic(3 * 2053)>> a;
  a.assign(secret(std::array<std::int8_t, 2 * 2053>{}));
  keep(a);
}

/// Looped plans of every kind.
inline void wide_products(Secrets secret) {
  using Switched = pm::Ring<UINT64_MAX - 58, "x^64 + 1">;
  using Split = pm::Ring<1152921504606584833, "x^64 + 1">;
  ct::exercise_product<Switched>(secret);
  ct::exercise_prepared<Switched>(secret);
  ct::exercise_operand_kinds<Switched>(secret);
  ct::exercise_product<pm::Ring<UINT64_MAX - 58, "x^32 + x^31 + 7">>(secret);
  ct::exercise_product<Split>(secret);
  ct::exercise_views<Split>(secret);
  ct::exercise_product<pm::Ring<0xFFFFFFFF00000001, "x^4 + 1">, pm::simd::Portable>(secret);
  ct::exercise_product<pm::Ring<pm::pow2(32), "x^127 - 3x - 1">, pm::policy::Barrett>(secret);
  ct::exercise_views<pm::Ring<2, "x^4099 - 1">>(secret);
  // A product in sections.
  ct::exercise_product<pm::Ring<3329, "x^4100 + 1">>(secret);
  keep(pm::lift<Split>(secret.element<Switched>()));
}

inline void wide_inversions(Secrets secret) {
  // Norms down to a shorter ring, steps on 64-bit words, the Chinese remainder and Hensel lifting.
  constexpr std::int64_t p = 4294967357;
  ct::exercise_inversion<pm::Ring<4 * p, "x^10 + x^2 + 1">>(secret);

  // Powers, which `invert` keeps for rings that are slower to check.
  using Binomial = pm::Ring<p, "x^5 + 1">;
  auto a = secret.element<Binomial>();
  keep(ct::Frobenius<Binomial>::invert(a, a, ct::Lent<0>{}), a);

  // Every step of the transformed domain, on vectors.
  ct::exercise_domain<pm::Ntt<pm::Ring<0xffffee001, "x^48 + 1">>>(secret);
}

}  // namespace secret_operations
