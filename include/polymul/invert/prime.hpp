// Chooses the form of the division step for a prime modulus.
#pragma once

#include <polymul/invert/bitsliced.hpp>
#include <polymul/invert/divsteps.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// out = 1/a, or zero. Returns all ones if there is an inverse. Needs a prime modulus.
template <class R>
std::uint32_t invert_mod_prime(Poly<R>& out, const Poly<R>& a) {
  if constexpr (R::modulus <= 3) {
    return invert_bitsliced(out, a);
  } else {
    return invert_by_divsteps(out, a);
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
