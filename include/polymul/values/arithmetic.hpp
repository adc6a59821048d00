// Sums, and multiples by an integer.
#pragma once

#include <polymul/looped/residue_products.hpp>
#include <polymul/looped/tables.hpp>
#include <polymul/values/small.hpp>
#include <polymul/values/view_ports.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

/// out = a ± b. If `out` is a Small, the result is known to keep its limits.
template <bool Subtracts, class Out, class A, class B>
void combine(Out& out, const A& a, const B& b) {
  using R = typename Out::ring;
  // Two magnitudes can add up to 2^64.
  constexpr bool may_wrap = -Huge{Storage<A>::lowest} - Storage<B>::lowest > (modulus_of<R> - 1) / 2;
  if constexpr (stores_bits<R>) {
    sweep<held_length<R>>(held_by(out), [](auto x, auto y) { return x ^ y; }, held_by(a), held_by(b));
  } else if constexpr (Storage<Out>::holds_centered && !may_wrap) {
    sweep<stored_length<R>>(
        centered_into(out), [](auto x, auto y) { return Subtracts ? x - y : x + y; }, centered_in(a),
        centered_in(b));
  } else if constexpr (std::same_as<Out, Poly<R>> && std::same_as<A, Out> && std::same_as<B, Out>) {
    add_residues<modulus_of<R>, Subtracts>(exactly<stored_length<R>>, Access::data(out), Access::data(a),
                                           Access::data(b));
  } else {
    sweep<stored_length<R>>(residues_into(out), SumMod<modulus_of<R>, Subtracts>(), residues_in(a),
                            residues_in(b));
  }
}

/// Each is a view, or else holds what the views stand for.
template <class Out, class A, class B>
concept ViewsAmong = (AnyView<std::remove_cvref_t<Out>> || AnyView<A> || AnyView<B>) &&
                     Takes<Out, ValueOf<Out>> && (Holds<A, ValueOf<Out>> || Widens<A, ValueOf<Out>>) &&
                     (Holds<B, ValueOf<Out>> || Widens<B, ValueOf<Out>>);

template <bool Subtracts, class Out, class A, class B>
void combine_views(Out& out, const A& a, const B& b) {
  const auto into = [&](auto& result) {
    sweep<RingIn<Out>::degree>(residues_into(residues_of(result)),
                               SumMod<modulus_of<RingIn<Out>>, Subtracts>(), residues_in(residues_of(a)),
                               residues_in(residues_of(b)));
  };
  if (would_spoil(out, a) || would_spoil(out, b)) return with_result(out, into);
  into(out);
}

template <class R>
struct ScalingIn {
  template <class Backend>
  using Kernel = ResidueProducts<Backend, modulus_of<R>>;
};

/// A step that multiplies by a residue mod a narrow Q, by Shoup's method.
template <Huge Q>
struct Multiplying {
  static constexpr int bits = signed_lane_bits(Q);
  static constexpr Int radix = two_to(bits);

  std::uint32_t factor;
  std::uint32_t quotient =
      factor * static_cast<std::uint32_t>(radix / Q) + Secret<Q>::template divide<radix % Q>(factor).quotient;

  /// The estimate is never too large, and leaves less than 2q.
  template <class W>
  POLYMUL_INLINE W operator()(const W& x) const {
    return lifted<Q>(x * factor - high_product(x, W(quotient), of_width<bits>) * Q - Q);
  }
};

/// True if the residues mod an odd Q take every bit of a lane of 16 or 32, so that 2Q would need a wider one.
template <Huge Q>
inline constexpr bool fills_lanes = Q % 2 != 0 && unsigned_lane_bits(Q - 1) < signed_lane_bits(Q);

/// The same step for such a Q, by Montgomery's method.
template <Huge Q>
struct MultiplyingInFullLanes {
  static constexpr int bits = unsigned_lane_bits(Q - 1);
  static constexpr Int radix = two_to(bits);

  explicit MultiplyingInFullLanes(std::uint32_t factor)
      : scaled(static_cast<std::uint32_t>(Secret<Q>::multiply(factor, Int{radix % Q}))),
        over_q(scaled * static_cast<std::uint32_t>(inverse_of_q)) {}

  /// x·scaled and m·Q have the same lower half, and upper halves below Q.
  template <class W>
  POLYMUL_INLINE W operator()(const W& x) const {
    const W m = (x * over_q) & (radix - 1);
    return difference_mod<Q>(high_product(x, W(scaled), of_width<bits>),
                             high_product(m, W(Q), of_width<bits>));
  }

  static constexpr Word64 inverse_of_q = inverse_of_odd(Word64{Q});
  std::uint32_t scaled, over_q;
};

template <class R>
constexpr std::size_t scaling_bytes(Counted what) {
  return holding(what, 0, is_wide<R> ? counted(what, 0, looped_stack(0)) : 0);
}

/// out = a·factor, for any integer.
template <class R, class A, class T>
void scale_by(Poly<R>& out, const A& a, const T& factor) {
  constexpr Huge q = modulus_of<R>;
  if constexpr (is_wide<R> && q % 2 != 0 && Traits<A>::operand.centered) {
    copy(out, a);
    scale_by(out, out, factor);
  } else {
    sealed([&](Depth& depth) {
      const WordOf<R> b = opaque(Secret<q>::reduce(concealed(factor)));
      if constexpr (stores_bits<R>) {
        sweep<held_length<R>>(held_by(out), keeping(0 - b), held_by(a));
      } else if constexpr (wide::is_power_of_two(q)) {
        sweep<stored_length<R>>(
            residues_into(out), [b](auto x) { return lifted<modulus_of<R>>(x * b); }, residues_in(a));
      } else if constexpr (fills_lanes<q> && std::same_as<A, Poly<R>>) {
        sweep<stored_length<R>>(ArrayPort(Access::data(out)),
                                MultiplyingInFullLanes<q>(static_cast<std::uint32_t>(b)),
                                ArrayPort(Access::data(a)));
      } else if constexpr (!is_wide<R>) {
        sweep<stored_length<R>>(residues_into(out), Multiplying<q>{b}, residues_in(a));
      } else if constexpr (q % 2 == 0) {
        const auto times = [b](Word64 c) { return Secret<modulus_of<R>>::multiply(c, b); };
        sweep<stored_length<R>>(
            residues_into(out), [times](auto x) { return x.each(times); }, residues_in(a));
      } else {
        dispatch<ScalingIn<R>::template Kernel>([&]<class Backend>(Backend) {
          ResidueProducts<Backend, q>::scale(Access::data(out), Access::data(a), stored_length<R>, b);
        });
      }
      depth.reach(Depth::here(is_wide<R> ? looped_frames(1, 0) : frame_allowance));
    });
  }
}

/// a ± k, in place.
template <bool Adds, class R, class T>
void add_constant(Poly<R>& a, T k) {
  using Mod = Secret<modulus_of<R>>;
  sealed([&] {
    const WordOf<R> c = Storage<Poly<R>>::residue(a, 0), term = Mod::reduce(concealed(k));
    Storage<Poly<R>>::set(a, 0, Adds ? Mod::add(c, term) : Mod::subtract(c, term));
  });
  forget(k);
}

/// The type of a sum: a Small if both terms are.
template <class A, class B>
struct SumOf {
  using Type = Poly<typename A::ring>;
};
template <class R, std::int64_t BoundA, std::size_t WeightA, std::int64_t BoundB, std::size_t WeightB>
struct SumOf<Small<R, BoundA, WeightA>, Small<R, BoundB, WeightB>> {
  using Type = Small<R, smaller(BoundA, int_max - BoundB) + BoundB,
                     smaller(smaller(WeightA, R::degree) + smaller(WeightB, R::degree), R::degree)>;
};

/// Returns a ± b as a `Sum`, whose limits it is known to keep.
template <class Sum, bool Subtracts, class A, class B>
Sum combined(const A& a, const B& b) {
  return written<Sum>([&](Sum& out) { combine<Subtracts>(out, a, b); });
}

}  // namespace detail::inline POLYMUL_ISA

// In every form that writes to `out`, any arguments may be the same object.

template <RingType R, detail::PolynomialIn<R> A, detail::PolynomialIn<R> B>
POLYMUL_TAGGED void add(Poly<R>& out, const A& a, const B& b) {
  detail::combine<false>(out, a, b);
}

template <RingType R, detail::PolynomialIn<R> A, detail::PolynomialIn<R> B>
POLYMUL_TAGGED void subtract(Poly<R>& out, const A& a, const B& b) {
  detail::combine<true>(out, a, b);
}

/// The same with a view in the place of any argument, also of an Ntt. They may overlap.
template <class Out, class A, class B>
  requires detail::ViewsAmong<Out, A, B>
POLYMUL_TAGGED void add(Out&& out, const A& a, const B& b) {
  detail::combine_views<false>(out, a, b);
}

template <class Out, class A, class B>
  requires detail::ViewsAmong<Out, A, B>
POLYMUL_TAGGED void subtract(Out&& out, const A& a, const B& b) {
  detail::combine_views<true>(out, a, b);
}

/// out = a·factor. The factor may be secret.
template <RingType R, detail::PolynomialIn<R> A, detail::AnyInteger T>
POLYMUL_TAGGED void scale(Poly<R>& out, const A& a, T factor) {
  detail::scale_by(out, a, factor);
  detail::forget(factor);
}

template <RingType R, detail::PolynomialIn<R> A>
POLYMUL_TAGGED void negate(Poly<R>& out, const A& a) {
  if constexpr (detail::stores_bits<R>) {
    out = a;
  } else {
    detail::sweep<detail::stored_length<R>>(
        detail::residues_into(out),
        []<class W>(const W& x) { return detail::difference_mod<detail::modulus_of<R>>(W(0), x); },
        detail::residues_in(a));
  }
}

/// A sum or difference of two Smalls is a Small with the sum of their limits. Any other is a Poly.
template <detail::Polynomial A, detail::PolynomialIn<typename A::ring> B>
[[nodiscard]] POLYMUL_TAGGED auto operator+(const A& a, const B& b) {
  return detail::combined<typename detail::SumOf<A, B>::Type, false>(a, b);
}

template <detail::Polynomial A, detail::PolynomialIn<typename A::ring> B>
[[nodiscard]] POLYMUL_TAGGED auto operator-(const A& a, const B& b) {
  return detail::combined<typename detail::SumOf<A, B>::Type, true>(a, b);
}

template <detail::Polynomial A>
[[nodiscard]] POLYMUL_TAGGED A operator-(const A& a) {
  A result;
  detail::combine<true>(result, result, a);
  return result;
}

template <detail::Polynomial A, detail::AnyInteger T>
[[nodiscard]] POLYMUL_TAGGED Poly<typename A::ring> operator*(const A& a, T factor) {
  auto result = detail::Access::unfilled<Poly<typename A::ring>>();
  scale(result, a, factor);
  return result;
}

template <detail::AnyInteger T, detail::Polynomial A>
[[nodiscard]] POLYMUL_TAGGED Poly<typename A::ring> operator*(T factor, const A& a) {
  return a * factor;
}

template <RingType R, detail::PolynomialIn<R> B>
POLYMUL_TAGGED Poly<R>& operator+=(Poly<R>& a, const B& b) {
  add(a, a, b);
  return a;
}

template <RingType R, detail::PolynomialIn<R> B>
POLYMUL_TAGGED Poly<R>& operator-=(Poly<R>& a, const B& b) {
  subtract(a, a, b);
  return a;
}

template <RingType R, detail::AnyInteger T>
POLYMUL_TAGGED Poly<R>& operator*=(Poly<R>& a, T factor) {
  scale(a, a, factor);
  return a;
}

// An integer is the constant polynomial.

template <RingType R, detail::AnyInteger T>
POLYMUL_TAGGED Poly<R>& operator+=(Poly<R>& a, T k) {
  detail::add_constant<true>(a, k);
  return a;
}

template <RingType R, detail::AnyInteger T>
POLYMUL_TAGGED Poly<R>& operator-=(Poly<R>& a, T k) {
  detail::add_constant<false>(a, k);
  return a;
}

template <detail::Polynomial A, detail::AnyInteger T>
[[nodiscard]] POLYMUL_TAGGED Poly<typename A::ring> operator+(const A& a, T k) {
  return detail::written<Poly<typename A::ring>>([&](auto& out) { (out = a) += k; });
}

template <detail::AnyInteger T, detail::Polynomial A>
[[nodiscard]] POLYMUL_TAGGED Poly<typename A::ring> operator+(T k, const A& a) {
  return a + k;
}

template <detail::Polynomial A, detail::AnyInteger T>
[[nodiscard]] POLYMUL_TAGGED Poly<typename A::ring> operator-(const A& a, T k) {
  return detail::written<Poly<typename A::ring>>([&](auto& out) { (out = a) -= k; });
}

template <detail::AnyInteger T, detail::Polynomial A>
[[nodiscard]] POLYMUL_TAGGED Poly<typename A::ring> operator-(T k, const A& a) {
  return detail::written<Poly<typename A::ring>>([&](auto& out) { negate(out, a), out += k; });
}

}  // namespace polymul
