// Inversion mod each prime factor of q, joined by the Chinese remainder theorem.
#pragma once

#include <polymul/invert/prime.hpp>
#include <polymul/period.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns q without its factors p.
constexpr Int without_factor(Int q, Int p) {
  while (q % p == 0) q /= p;
  return q;
}

/// Adds to `sum` an element that is 1/a mod each prime factor of `Rest`, and zero mod the other prime factors
/// of q. Returns all ones if there is one. `Rest` divides q.
template <Int Rest, class R>
std::uint32_t add_inverses_mod_factors(Poly<R>& sum, const Poly<R>& a) {
  if constexpr (Rest == 1) {
    return ~std::uint32_t{0};
  } else {
    constexpr Int p = least_factor(Rest), others = without_factor(R::modulus, p);
    constexpr Int unit = others * inverse_mod(others, p);
    const std::uint32_t good = add_inverses_mod_factors<without_factor(Rest, p)>(sum, a);
    auto image = lift<typename Remodulated<R, p>::Ring>(a);
    const std::uint32_t good_here = invert_mod_prime(image, image);
    auto term = lift<R>(image);
    scale(term, term, unit);
    add(sum, sum, term);
    return good & good_here;
  }
}

/// Makes out·a ≡ 1 mod every prime factor of q, or else out zero. Returns all ones in the first case. `out`
/// is not `a`.
template <class R>
std::uint32_t invert_mod_factors(Poly<R>& out, const Poly<R>& a) {
  out = {};
  const std::uint32_t good = add_inverses_mod_factors<R::modulus>(out, a);
  scale(out, out, good & 1);
  return good;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
