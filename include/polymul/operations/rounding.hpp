// Exact rounding of coefficients, with no division.
#pragma once

#include <polymul/values/small.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

template <int Bits>
inline constexpr Huge compressed_modulus =
    require<unless(Bits >= 1 && Bits <= max_modulus_bits, "compress keeps from 1 to ", max_modulus_bits,
                   " bits", limit_note)>()
        ? wide::two_to(larger(smaller(Bits, max_modulus_bits), 1))
        : 0;

/// A step from residues mod one number to the nearest mod another.
template <Huge From, Huge To>
struct Rescaling {
  static constexpr Huge common = wide::gcd(From, To), divisor = From / common;
  using Division = ConstantDivision<From - 1, To / common, divisor / 2, divisor>;
  static constexpr int bits = larger(Division::bits, signed_lane_bits(To));
  static constexpr bool compresses = wide::is_power_of_two(To) && 2 * To < divisor && From <= two_to(15);
  static constexpr bool multiplies = !compresses;

  /// With the quotient at the top of a product, an overflow is the reduction mod a power of two.
  template <class W>
  POLYMUL_INLINE W operator()(const W& x) const {
    if constexpr (compresses && W::has_long_factors) {
      constexpr ScaledQuotient long_one = Division::fraction.exact(32, 1 << 16);
      if constexpr (long_one.shift >= 0) return x.scaled(long_one.factor, long_one.offset >> 16, To - 1);
    } else if constexpr (compresses && W::bits == 32) {
      constexpr ScaledQuotient top = Division::fraction.by_trial(32 - wide::floor_log2(To));
      if constexpr (top.shift >= 0) return (x * top.factor + top.offset) >> top.shift;
    }
    return bounded_residue<To, 0, Division::highest_quotient>(Division::of(x).quotient);
  }
};

/// A step from a residue mod Q to its high and low parts.
template <Huge Q, Huge Divisor, bool Wrapped>
struct SplittingBits {
  static constexpr Huge below = (Divisor - 1) / 2;
  using Division = ConstantDivision<Q - 1, 1, below, Divisor>;
  static constexpr Huge top = Division::highest_quotient, highest = Wrapped ? top - 1 : top,
                        lowest = Wrapped ? smaller(-below, top* Divisor - below - Q) : -below;

  template <class W>
  POLYMUL_INLINE Two<W, W> operator()(const W& x) const {
    const W quotient = Division::of(x).quotient, wraps = Wrapped ? sign_of(top - 1 - quotient) : W(0);
    return {quotient & ~wraps, x - quotient * Divisor + (wraps & (top * Divisor - Q))};
  }
};

template <Huge Divisor, bool Wrapped, class High, class Low, class A>
void split(High& high, Low& low, const A& a) {
  using R = typename A::ring;
  constexpr Huge q = modulus_of<R>, divisor = smaller(larger<Huge>(Divisor, 2), q);
  static_assert(require<unless(Divisor == divisor, "the divisor must be from 2 to q")>());
  static_assert(same_degree<High, A> && same_degree<Low, A>);
  if (static_cast<void*>(&high) == &low) fail("the high and low parts must be different objects");
  using Parting = SplittingBits<q, divisor, Wrapped>;
  sweep<R::degree, Parting::Division::bits>(
      Both{fitting_into<0, Parting::highest>(high), fitting_into<Parting::lowest, divisor / 2>(low)},
      Parting(), residues_in(a));
}

template <Huge Step, class R, class A>
void round_coefficients(Poly<R>& out, const A& a) {
  constexpr Huge q = modulus_of<R>, step = smaller(larger<Huge>(Step, 1), q), half = step / 2;
  static_assert(require<unless(Step == step, "the step must be from 1 to q")>());
  // The multiple may not fit a lane, but its distance from the coefficient does.
  const auto nearest = [](auto x) {
    const auto excess =
        bounded_residue<step, half - q / 2, half + (q - 1) / 2>(centered_residue<q>(x) + half) - half;
    return difference_mod<q>(x, lifted<q>(excess));
  };
  sweep<stored_length<R>>(residues_into(out), nearest, residues_in(a));
}

/// Stands for M, or for a valid one so that the refusal is the only error.
template <class R, Huge M>
inline constexpr Huge inner_modulus =
    require<unless(M >= 2 && M <= modulus_of<R>, "centered_mod needs a modulus from 2 to q")>()
        ? smaller(larger<Huge>(M, 2), modulus_of<R>)
        : 0;

/// Not spelt out in `WithModulus`, for the reason that `NamedRing` gives.
template <class R, GivenModulus Q>
struct NamedModulus
    : Checked<typename Remodulated<R, Q.refusal.empty() ? Q.value : modulus_of<R>>::Ring, Q.refusal_or({})> {
};

}  // namespace detail::inline POLYMUL_ISA

/// The ring with modulus Q and R's f, whose coefficients are read as their residues nearest to 0. One of q/2,
/// other than the leading 1, is a compile error unless Q divides q.
template <RingType R, detail::GivenModulus Q>
using WithModulus = typename detail::NamedModulus<R, Q>::Ring;

/// Multiplies each coefficient by the ratio of the moduli, and rounds to the nearest integer, ties upwards.
/// The rings need only have the same degree.
template <RingType To, detail::Polynomial A>
POLYMUL_TAGGED void rescale(Poly<To>& out, const A& a) {
  static_assert(detail::same_degree<Poly<To>, A>);
  using Step = detail::Rescaling<detail::modulus_of<typename A::ring>, detail::modulus_of<To>>;
  detail::sweep<detail::stored_length<To>, Step::bits>(detail::residues_into(out), Step(),
                                                       detail::residues_in(a));
}

template <RingType To, detail::Polynomial A>
[[nodiscard]] POLYMUL_TAGGED Poly<To> rescale(const A& a) {
  auto result = detail::Access::unfilled<Poly<To>>();
  rescale(result, a);
  return result;
}

/// `rescale` to the modulus 2^Bits.
template <int Bits, RingType To, detail::Polynomial A>
POLYMUL_TAGGED void compress(Poly<To>& out, const A& a) {
  static_assert(detail::require<detail::unless(detail::modulus_of<To> == detail::compressed_modulus<Bits>,
                                               "compress<d> writes to a ring whose modulus is 2^d")>());
  rescale(out, a);
}

template <int Bits, detail::Polynomial A>
[[nodiscard]] POLYMUL_TAGGED auto compress(const A& a) {
  return rescale<typename detail::Remodulated<typename A::ring, detail::compressed_modulus<Bits>>::Ring>(a);
}

/// `rescale` from a modulus that is a power of two.
template <RingType To, detail::Polynomial A>
POLYMUL_TAGGED void decompress(Poly<To>& out, const A& a) {
  static_assert(
      detail::require<detail::unless(detail::wide::is_power_of_two(detail::modulus_of<typename A::ring>),
                                     "decompress reads from a ring whose modulus is 2^d")>());
  rescale(out, a);
}

template <RingType To, detail::Polynomial A>
[[nodiscard]] POLYMUL_TAGGED Poly<To> decompress(const A& a) {
  auto result = detail::Access::unfilled<Poly<To>>();
  decompress(result, a);
  return result;
}

// A divisor or a step is an integer of any type, or `pow2(k)`.

/// Writes each coefficient in [0, q) as high·Divisor + low, with -Divisor/2 < low ≤ Divisor/2.
/// Each output is a Poly or a wide enough Small, in any ring of a's degree, and gets the residue there.
template <auto Divisor, detail::Polynomial High, detail::Polynomial Low, detail::Polynomial A>
POLYMUL_TAGGED void split_bits(High& high, Low& low, const A& a) {
  detail::split<detail::integer_argument<Divisor>, false>(high, low, a);
}

/// The same, except that where high would take its largest value it is 0, and low is the coefficient minus q.
/// Coefficients that are close mod q then have high parts that are close mod that value.
template <auto Divisor, detail::Polynomial High, detail::Polynomial Low, detail::Polynomial A>
POLYMUL_TAGGED void split_bits_wrapped(High& high, Low& low, const A& a) {
  detail::split<detail::integer_argument<Divisor>, true>(high, low, a);
}

/// Rounds each centered coefficient to the nearest multiple of Step, ties upwards.
template <auto Step, RingType R, detail::PolynomialIn<R> A>
POLYMUL_TAGGED void round_to_multiple(Poly<R>& out, const A& a) {
  detail::round_coefficients<detail::integer_argument<Step>>(out, a);
}

template <auto Step, detail::Polynomial A>
[[nodiscard]] POLYMUL_TAGGED Poly<typename A::ring> round_to_multiple(const A& a) {
  auto result = detail::Access::unfilled<Poly<typename A::ring>>();
  round_to_multiple<Step>(result, a);
  return result;
}

/// Replaces each centered coefficient by its remainder mod M, in [-M/2, M/2). `out` is a Poly or a wide
/// enough Small.
template <auto M, detail::Polynomial T, detail::PolynomialIn<typename T::ring> A>
POLYMUL_TAGGED void centered_mod(T& out, const A& a) {
  using S = detail::Storage<A>;
  constexpr detail::Huge m = detail::inner_modulus<typename T::ring, detail::integer_argument<M>>,
                         half = m / 2;
  detail::sweep<detail::stored_length<typename T::ring>>(
      detail::fitting_into<-half, (m - 1) / 2>(out),
      [](auto x) { return detail::bounded_residue<m, S::lowest + half, S::highest + half>(x + half) - half; },
      detail::centered_in(a));
}

/// Returns a `Small<R, M/2>`.
template <auto M, detail::Polynomial A>
[[nodiscard]] POLYMUL_TAGGED auto centered_mod(const A& a) {
  using R = typename A::ring;
  constexpr detail::Huge half = detail::inner_modulus<R, detail::integer_argument<M>> / 2;
  return detail::written<
      Small<R, static_cast<detail::Int>(detail::smaller<detail::Huge>(half, detail::int_max))>>(
      [&](auto& out) { centered_mod<M>(out, a); });
}

}  // namespace polymul
