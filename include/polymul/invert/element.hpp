// Chooses the method of inversion for a ring.
#pragma once

#include <polymul/invert/crt.hpp>
#include <polymul/invert/hensel.hpp>
#include <polymul/invert/norms.hpp>
#include <polymul/invert/spreading.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <Counted What, class R>
constexpr std::size_t element_bytes() {
  if constexpr (spreading_pays<R>()) {
    using Longer = typename Spread<R>::Ring;
    return holding(What, sizeof(Poly<Longer>), element_bytes<What, Longer>());
  } else if constexpr (inverts_piecewise<R>) {
    return holding(What, 0,
                   larger(OwnPieces<R>::template transform_bytes<What>(),
                          Piecewise<R, OwnPieces<R>>::template bytes<What>()));
  } else if constexpr (norms_pay<R>) {
    if constexpr (R::degree >> halvings<R> == 1)
      return norms_bytes<What, R>(scaling_bytes<R>(What));
    else
      return norms_bytes<What, R>(element_bytes<What, typename Subring<R>::Ring>());
  } else if constexpr (wide::is_prime(modulus_of<R>)) {
    return prime_bytes<What, R>();
  } else {
    return holding(What, sizeof(Poly<R>), larger(factors_bytes<What, R>(), hensel_bytes<What, R>()));
  }
}

/// Each method leaves zero on failure, and allows `out` to be `a`.
template <class R, std::size_t Size>
Mask invert_element(Poly<R>& out, const Poly<R>& a, Lent<Size> workspace) {
  [[maybe_unused]] const auto invert_there = [](auto& result, const auto& x, auto rest) {
    return invert_element(result, x, rest);
  };
  if constexpr (spreading_pays<R>()) {
    return invert_spread(out, a, workspace, invert_there);
  } else if constexpr (inverts_piecewise<R>) {
    OwnPieces<R>::forward(out, a, workspace);
    const Mask good = Piecewise<R, OwnPieces<R>>::invert(out, out, workspace);
    OwnPieces<R>::inverse(out, out, workspace);
    return good;
  } else if constexpr (norms_pay<R>) {
    return invert_by_norms(out, a, workspace, invert_there);
  } else if constexpr (wide::is_prime(modulus_of<R>)) {
    return Access::mask(invert_mod_prime(out, a, workspace));
  } else {
    return with_temporaries<Poly<R>>(workspace, [&](auto rest, Poly<R>& b) {
      const std::uint32_t good = invert_mod_factors(b, a, rest);
      hensel_lift(b, a, rest);
      out = b;
      return Access::mask(good);
    });
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
