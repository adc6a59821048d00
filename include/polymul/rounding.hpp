// Exact rounding of coefficients, with no division.
#pragma once

#include <polymul/coefficient_loop.hpp>
#include <polymul/period.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

template <int Bits>
inline constexpr Int compressed_modulus =
    require<unless(Bits >= 1 && Bits <= 31, "compress keeps from 1 to 31 bits")>()
        ? two_to(larger(smaller(Bits, 31), 1))
        : 0;

template <Int Divisor, bool Wrapped, class High, class Low, class A>
void split(High& high, Low& low, const A& a) {
  using R = typename A::ring;
  constexpr Int q = R::modulus;
  static_assert(require<unless(Divisor >= 2 && Divisor <= q, "the divisor must be from 2 to q")>());
  static_assert(same_degree<High, A> && same_degree<Low, A>);
  if (static_cast<void*>(&high) == &low) fail("the high and low parts must be different objects");
  constexpr Int below = (Divisor - 1) / 2;
  using Division = ConstantDivision<q - 1, 1, below, larger<Int>(Divisor, 2)>;
  constexpr Int top = Division::highest_quotient;
  constexpr Int lowest = Wrapped ? smaller(-below, top * Divisor - below - q) : -below;
  const auto* const c = Access::data(a);
  alignas(32) std::uint32_t quotients[stored_length<R>];
  vectorized([&] {
    fill_padded<R::degree>(quotients, [c, sign = SignMask{}](std::size_t i) {
      return Division::of(Storage<A>::canonical(c[i], sign), sign).quotient;
    });
  });
  const auto wraps = [](std::uint32_t quotient, SignMask sign) {
    return Wrapped ? sign(static_cast<std::uint32_t>(top - 1) - quotient) : 0;
  };
  // The high part comes last, since it may overwrite `a`.
  Storage<Low>::template generate<lowest, Divisor / 2>(
      low, [c, wraps, &quotients](std::size_t i, SignMask sign) {
        const std::uint32_t wrap = wraps(quotients[i], sign);
        return Storage<A>::canonical(c[i], sign) - quotients[i] * static_cast<std::uint32_t>(Divisor) +
               (static_cast<std::uint32_t>(top * Divisor - q) & wrap);
      });
  Storage<High>::template generate<0, Wrapped ? top - 1 : top>(
      high, [wraps, &quotients](std::size_t i, SignMask sign) {
        return quotients[i] & ~wraps(quotients[i], sign);
      });
}

}  // namespace detail::inline POLYMUL_ISA

/// The ring with modulus Q and R's f, whose coefficients are read in (-q/2, q/2].
template <RingType R, detail::ModulusArgument Q>
using WithModulus = typename detail::Remodulated<R, Q.value>::Ring;

/// Multiplies each coefficient by the ratio of the moduli, and rounds to the nearest integer, ties upwards.
/// The rings need only have the same degree.
template <RingType To, detail::Polynomial A>
POLYMUL_TAGGED void rescale(Poly<To>& out, const A& a) {
  static_assert(detail::same_degree<Poly<To>, A>);
  constexpr detail::Int q = A::ring::modulus, common = detail::gcd(q, To::modulus), divisor = q / common;
  using Division = detail::ConstantDivision<q - 1, To::modulus / common, divisor / 2, divisor>;
  detail::Storage<Poly<To>>::template generate<0, Division::highest_quotient>(
      out, [c = detail::Access::data(a)](std::size_t i, detail::SignMask sign) {
        return Division::of(detail::Storage<A>::canonical(c[i], sign), sign).quotient;
      });
}

template <RingType To, detail::Polynomial A>
POLYMUL_TAGGED Poly<To> rescale(const A& a) {
  auto result = detail::Access::unfilled<Poly<To>>();
  rescale(result, a);
  return result;
}

/// `rescale` to the modulus 2^Bits.
template <int Bits, RingType To, detail::Polynomial A>
POLYMUL_TAGGED void compress(Poly<To>& out, const A& a) {
  static_assert(detail::require<detail::unless(To::modulus == detail::compressed_modulus<Bits>,
                                               "compress<d> writes to a ring whose modulus is 2^d")>());
  rescale(out, a);
}

template <int Bits, detail::Polynomial A>
POLYMUL_TAGGED auto compress(const A& a) {
  return rescale<typename detail::Remodulated<typename A::ring, detail::compressed_modulus<Bits>>::Ring>(a);
}

/// `rescale` from a modulus that is a power of two.
template <RingType To, detail::Polynomial A>
POLYMUL_TAGGED void decompress(Poly<To>& out, const A& a) {
  static_assert(detail::require<detail::unless(detail::is_power_of_two(A::ring::modulus),
                                               "decompress reads from a ring whose modulus is 2^d")>());
  rescale(out, a);
}

template <RingType To, detail::Polynomial A>
POLYMUL_TAGGED Poly<To> decompress(const A& a) {
  auto result = detail::Access::unfilled<Poly<To>>();
  decompress(result, a);
  return result;
}

/// Writes each coefficient in [0, q) as high·Divisor + low, with -Divisor/2 < low ≤ Divisor/2.
/// Each output is a Poly or a wide enough Small, in any ring of a's degree, and gets the residue there.
template <std::int64_t Divisor, detail::Polynomial High, detail::Polynomial Low, detail::Polynomial A>
POLYMUL_TAGGED void split_bits(High& high, Low& low, const A& a) {
  detail::split<Divisor, false>(high, low, a);
}

/// The same, except that where high would take its largest value it is 0, and low is the coefficient minus q.
/// Coefficients that are close mod q then have high parts that are close mod that value.
template <std::int64_t Divisor, detail::Polynomial High, detail::Polynomial Low, detail::Polynomial A>
POLYMUL_TAGGED void split_bits_wrapped(High& high, Low& low, const A& a) {
  detail::split<Divisor, true>(high, low, a);
}

/// Rounds each centred coefficient to the nearest multiple of Step, ties upwards.
template <std::int64_t Step, RingType R, detail::PolynomialIn<R> A>
POLYMUL_TAGGED void round_to_multiple(Poly<R>& out, const A& a) {
  constexpr detail::Int q = R::modulus, step = detail::larger<detail::Int>(Step, 1);
  static_assert(detail::require<detail::unless(Step >= 1 && Step <= q, "the step must be from 1 to q")>());
  detail::Storage<Poly<R>>::template generate<-q, q - 1>(out, [c = detail::Access::data(a)](
                                                                  std::size_t i, detail::SignMask sign) {
    const std::uint32_t x = detail::Storage<A>::centered(c[i], sign) + static_cast<std::uint32_t>(step / 2);
    return x - detail::bounded_residue<step, step / 2 - q / 2, step / 2 + (q - 1) / 2>(x, sign);
  });
}

template <std::int64_t Step, detail::Polynomial A>
POLYMUL_TAGGED Poly<typename A::ring> round_to_multiple(const A& a) {
  auto result = detail::Access::unfilled<Poly<typename A::ring>>();
  round_to_multiple<Step>(result, a);
  return result;
}

}  // namespace polymul
