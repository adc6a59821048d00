// Names a ring Z_q[x]/(f).
#pragma once

#include <type_traits>

#include <polymul/arith/descriptor.hpp>
#include <polymul/plan/job.hpp>

namespace polymul {
namespace detail {

template <Int Q, std::size_t N, Runs F>
struct RingOf {
  static constexpr std::int64_t modulus = Q;
  static constexpr std::size_t degree = N;

  /// Holds a coefficient in [0, q).
  using Coefficient = std::conditional_t<coefficient_bytes(Q) == 2, std::uint16_t, std::uint32_t>;
  /// Holds a coefficient in [-q/2, q/2).
  using Centered = std::make_signed_t<Coefficient>;
};

template <Int Q, auto F>
struct Canonical {
  static constexpr Expansion f = expand(Q, F);
  using Ring = RingOf<f.refusal.empty() ? Q : 2, static_cast<std::size_t>(f.degree),
                      f.template runs<2 * f.run_count()>()>;
};

template <class R>
struct RingFacts;

template <Int Q, std::size_t N, auto F>
struct RingFacts<RingOf<Q, N, F>> {
  static constexpr auto runs = F;
  static constexpr int degree = static_cast<int>(N);
  static constexpr Quotient quotient = [] {
    const Buffer<Int> f(degree + 1);
    decode(F, f.data);
    return Quotient::of(Q, degree, f.data);
  }();
};

template <class R, Message Cause>
struct Checked {
  static_assert(require<Cause>());
  using Ring = R;
};

/// Not spelt out in `Ring`: g++ 12 then skips the conversions of arguments that depend on a template
/// parameter.
template <ModulusArgument Q, PolynomialArgument F>
struct NamedRing : Checked<typename Canonical<Q.value, F>::Ring, Canonical<Q.value, F>::f.refusal> {};

}  // namespace detail

/// Z_q[x]/(f), for 2 ≤ q ≤ 2^31 and a monic f of degree 1 to 4096.
///
/// q is an integer or `pow2(k)`. f is text, `negacyclic(n)`, `cyclic(n)`, `cyclotomic(m)`, or an array of
/// coefficients from the constant to the leading 1. All spellings of one ring give one type.
template <detail::ModulusArgument Q, detail::PolynomialArgument F>
using Ring = typename detail::NamedRing<Q, F>::Ring;

template <class R>
concept RingType = requires { detail::RingFacts<R>::degree; };

/// The modulus 2^k.
POLYMUL_TAGGED constexpr detail::ModulusArgument pow2(int k) {
  return k < 0 ? 0 : detail::two_to(detail::smaller(k, 62));
}

/// x^n + 1.
template <std::integral T>
POLYMUL_TAGGED constexpr detail::PolynomialArgument<detail::Int, 1> negacyclic(T n) {
  return {detail::Spelling::negacyclic, detail::ModulusArgument(n).value};
}

/// x^n - 1.
template <std::integral T>
POLYMUL_TAGGED constexpr detail::PolynomialArgument<detail::Int, 1> cyclic(T n) {
  return {detail::Spelling::cyclic, detail::ModulusArgument(n).value};
}

/// The m-th cyclotomic polynomial.
template <std::integral T>
POLYMUL_TAGGED constexpr detail::PolynomialArgument<detail::Int, 1> cyclotomic(T m) {
  return {detail::Spelling::cyclotomic, detail::ModulusArgument(m).value};
}

}  // namespace polymul
