// Inversion mod each prime factor of q, joined by the Chinese remainder theorem.
#pragma once

#include <polymul/arith/factoring.hpp>
#include <polymul/invert/prime.hpp>
#include <polymul/products/lift.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <class R, int Index>
using FactorRing = typename Remodulated<R, static_cast<Huge>(factors_of<modulus_of<R>>()[Index].prime)>::Ring;

template <Counted What, class R, int First = 0>
constexpr std::size_t factors_bytes() {
  if constexpr (First == factors_of<modulus_of<R>>().size) {
    return 0;
  } else {
    using Field = FactorRing<R, First>;
    const std::size_t beneath =
        larger(prime_bytes<What, Field>(), holding(What, sizeof(Poly<R>), scaling_bytes<R>(What)));
    return larger(holding(What, sizeof(Poly<Field>), beneath), factors_bytes<What, R, First + 1>());
  }
}

/// Adds to `sum` an element that is 1/a mod the prime factors of q from `First` on, and zero mod the others.
/// Returns all ones if there is one.
template <int First, class R, std::size_t Size>
std::uint32_t add_inverses_mod_factors(Poly<R>& sum, const Poly<R>& a,
                                       [[maybe_unused]] Lent<Size> workspace) {
  constexpr Huge q = modulus_of<R>;
  if constexpr (First == factors_of<q>().size) {
    return ~std::uint32_t{0};
  } else {
    constexpr PrimePower factor = factors_of<q>()[First];
    constexpr Huge p = static_cast<Huge>(factor.prime), others = q / factor.value();
    constexpr auto unit = static_cast<WordOf<R>>(others * static_cast<Huge>(wide::inverse_mod(others, p)));
    const std::uint32_t good = add_inverses_mod_factors<First + 1>(sum, a, workspace);
    return good & with_temporaries<Poly<FactorRing<R, First>>>(workspace, [&](auto rest, auto& image) {
             lift(image, a);
             const std::uint32_t good_here = invert_mod_prime(image, image, rest);
             with_temporaries<Poly<R>>(rest, [&](auto /*beneath*/, Poly<R>& term) {
               lift(term, image);
               scale(term, term, unit);
               add(sum, sum, term);
             });
             return good_here;
           });
  }
}

/// Makes out·a ≡ 1 mod every prime factor of q, or else out zero. Returns all ones in the first case. `out`
/// is not `a`.
template <class R, std::size_t Size>
std::uint32_t invert_mod_factors(Poly<R>& out, const Poly<R>& a, Lent<Size> workspace) {
  clear(out);
  const std::uint32_t good = add_inverses_mod_factors<0>(out, a, workspace);
  scale(out, out, good & 1);
  return good;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
