// Chooses the method for a prime modulus.
#pragma once

#include <polymul/invert/bitsliced.hpp>
#include <polymul/invert/frobenius.hpp>
#include <polymul/invert/jumps.hpp>
#include <polymul/invert/portable_jumps.hpp>
#include <polymul/simd/dispatch.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <class R>
constexpr bool takes_powers_above() {
  if constexpr (divides_next_cyclic<R> && !is_wide<R>) return FrobeniusAbove<R>::pays;
  return false;
}

/// Returns the identity of the method, which has `invert(out, a, workspace)` and counts its `bytes`.
template <class R, class Backend>
constexpr auto prime_method() {
  if constexpr (Frobenius<R>::pays) {
    return std::type_identity<Frobenius<R>>();
  } else if constexpr (takes_powers_above<R>()) {
    return std::type_identity<FrobeniusAbove<R>>();
  } else if constexpr (is_wide<R>) {
    return std::type_identity<SingleSteps<R>>();
  } else if constexpr (constexpr Int p = R::modulus; p <= 3) {
    return std::type_identity<Bitsliced<Backend, R>>();
  } else if constexpr (Backend::template Jumps<p>::pays_at(R::degree)) {
    return std::type_identity<Jumps<typename Backend::template Jumps<p>, R>>();
  } else if constexpr (PortableJumps<p>::pays_at(R::degree)) {
    return std::type_identity<Jumps<PortableJumps<p>, R>>();
  } else {
    return std::type_identity<SingleSteps<R>>();
  }
}

template <class R, class Backend>
using PrimeMethod = typename decltype(prime_method<R, Backend>())::type;

template <Counted What, class R>
constexpr std::size_t prime_bytes() {
  return Dispatcher<OwnKernels>::largest(
      []<class Backend>(Backend) { return PrimeMethod<R, Backend>::template bytes<What>(); });
}

/// out = 1/a, or zero. Returns all ones if there is an inverse. Needs a prime modulus.
template <class R, std::size_t Size>
std::uint32_t invert_mod_prime(Poly<R>& out, const Poly<R>& a, Lent<Size> workspace) {
  return dispatch([&]<class Backend>(Backend) { return PrimeMethod<R, Backend>::invert(out, a, workspace); });
}

}  // namespace polymul::detail::inline POLYMUL_ISA
