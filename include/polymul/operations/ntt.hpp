// The transformed domain of a ring that splits, for standards that sample and serialize there.
#pragma once

#include <optional>

#include <polymul/invert/inverse.hpp>
#include <polymul/invert/piecewise.hpp>

namespace polymul {

/// An element of R as its residues modulo the factors of f that `Layers` layers make with the powers of
/// `Root`. docs/reference/ntt.md gives their order. The default is zero.
template <RingType R, detail::RootOf<R> Root = detail::default_root<R>,
          int Layers = detail::default_layers<R, Root>>
class Ntt {
  static_assert(detail::require<detail::Pieces<R, Root, Layers>::splitting.refusal>());

 public:
  using ring = R;
  /// A std::int64_t, or if q is past that type, the residue as a std::uint64_t.
  static constexpr auto root = static_cast<std::remove_const_t<decltype(R::modulus)>>(
      detail::modulus_of<R> > detail::int_max
          ? static_cast<detail::Huge>(detail::wide::residue(Root, detail::modulus_of<R>))
          : Root);
  static constexpr int layers = Layers;
  static constexpr std::size_t piece_degree = detail::Pieces<R, Root, Layers>::degree;

  POLYMUL_TAGGED constexpr Ntt() : data_() {}

  /// Returns the transform of a Poly or Small.
  template <detail::PolynomialIn<R> A>
  [[nodiscard]] POLYMUL_TAGGED static Ntt from(const A& a) {
    Ntt result{detail::Unfilled{}};
    to_ntt(result, a);
    return result;
  }

  [[nodiscard]] POLYMUL_TAGGED Poly<R> to_poly() const {
    auto result = detail::Access::unfilled<Poly<R>>();
    from_ntt(result, *this);
    return result;
  }

  /// The pieces' coefficients, one piece after another, in a Poly that only holds them. Any values are valid.
  [[nodiscard]] POLYMUL_TAGGED Poly<R>& residues() { return data_; }
  [[nodiscard]] POLYMUL_TAGGED const Poly<R>& residues() const { return data_; }

  // The usual mistakes.
  POLYMUL_REFUSE_OPTIONAL(Ntt);  // polymul: check the std::optional, and pass its .value()
  POLYMUL_REFUSE((class A), (detail::mistakes_among<Poly<R>, A> & detail::in_one_ring),
                 static detail::Refused from(const A&));

 private:
  friend struct detail::Access;
  POLYMUL_TAGGED explicit Ntt(detail::Unfilled /*tag*/) : data_(detail::Access::unfilled<Poly<R>>()) {}

  Poly<R> data_;
};

namespace detail {

template <class R, RootOf<R> Root, int Layers>
inline constexpr bool is_transformed<Ntt<R, Root, Layers>> = true;

inline namespace POLYMUL_ISA {

template <class N>
using PiecesOf = Pieces<typename N::ring, N::root, N::layers>;

}  // namespace POLYMUL_ISA

/// An Ntt that can be written, or a view of one.
template <class T>
concept TakesPieces = Transformed<ValueOf<T>> && Takes<T, ValueOf<T>>;

}  // namespace detail

// In every form that writes to `out`, any arguments may be the same object. The only option is `Public`.
// Transforms, products and inverses take a view in the place of any argument, and the views may overlap.

template <detail::DeclaresPublic... Options, detail::TakesPieces Out,
          detail::CoefficientsIn<typename detail::ValueOf<Out>::ring> A>
POLYMUL_TAGGED void to_ntt(Out&& out, const A& a) {
  detail::PiecesOf<detail::ValueOf<Out>>::template forward<detail::has_secrets<Options...>>(out, a);
}

template <detail::DeclaresPublic... Options, class Out, class A>
  requires detail::Transformed<detail::ValueOf<A>> && detail::Takes<Out, Poly<typename A::ring>>
POLYMUL_TAGGED void from_ntt(Out&& out, const A& a) {
  detail::PiecesOf<detail::ValueOf<A>>::template inverse<detail::has_secrets<Options...>>(out, a);
}

template <detail::Transformed N>
POLYMUL_TAGGED void add(N& out, const N& a, const N& b) {
  add(out.residues(), a.residues(), b.residues());
}

template <detail::Transformed N>
POLYMUL_TAGGED void subtract(N& out, const N& a, const N& b) {
  subtract(out.residues(), a.residues(), b.residues());
}

template <detail::Transformed N>
POLYMUL_TAGGED void negate(N& out, const N& a) {
  negate(out.residues(), a.residues());
}

template <detail::Transformed N, detail::AnyInteger T>
POLYMUL_TAGGED void scale(N& out, const N& a, T factor) {
  scale(out.residues(), a.residues(), factor);
}

template <detail::DeclaresPublic... Options, detail::TakesPieces Out, detail::Holds<detail::ValueOf<Out>> A,
          detail::Holds<detail::ValueOf<Out>> B>
POLYMUL_TAGGED void multiply(Out&& out, const A& a, const B& b) {
  detail::PiecesOf<detail::ValueOf<Out>>::template multiply<detail::has_secrets<Options...>>(out, a, b);
}

/// out = a·b + c.
template <detail::DeclaresPublic... Options, detail::TakesPieces Out, detail::Holds<detail::ValueOf<Out>> A,
          detail::Holds<detail::ValueOf<Out>> B, detail::Holds<detail::ValueOf<Out>> C>
POLYMUL_TAGGED void multiply_add(Out&& out, const A& a, const B& b, const C& c) {
  detail::PiecesOf<detail::ValueOf<Out>>::template multiply<detail::has_secrets<Options...>>(out, a, b, c);
}

/// Leaves zero, and returns false, if a has no inverse.
template <detail::TakesPieces Out, detail::Holds<detail::ValueOf<Out>> A>
POLYMUL_TAGGED Mask invert(Out&& out, const A& a) {
  using N = detail::ValueOf<Out>;
  using Domain = detail::PiecesOf<N>;
  using Piecewise = detail::Piecewise<typename N::ring, Domain>;
  if constexpr (Piecewise::applies && Domain::template reaches<std::remove_reference_t<Out>, A>()) {
    return Piecewise::invert(out, a);
  } else {
    Mask good;
    detail::through_result(out, a, [&](N& result, const auto& pieces) {
      if constexpr (Piecewise::applies) {
        good = Piecewise::invert(result, pieces);
      } else {
        Domain::inverse(result, pieces);
        good = invert(result.residues(), result.residues());
        to_ntt(result, result.residues());
      }
    });
    return good;
  }
}

/// Whether there is an inverse becomes public.
template <detail::Transformed N>
[[nodiscard]] POLYMUL_TAGGED std::optional<N> inverse(const N& a) {
  return detail::written_if<N>([&](N& out) { return invert(out, a); });
}

template <detail::Transformed N>
POLYMUL_TAGGED Mask equal(const N& a, const N& b) {
  return equal(a.residues(), b.residues());
}

template <detail::Transformed N>
[[nodiscard]] POLYMUL_TAGGED bool operator==(const N& a, const N& b) {
  return declassify(equal(a, b));
}

template <detail::Transformed N>
POLYMUL_TAGGED void select(N& out, Mask mask, const N& a, const N& b) {
  select(out.residues(), mask, a.residues(), b.residues());
}

template <detail::Transformed N>
[[nodiscard]] POLYMUL_TAGGED N select(Mask mask, const N& a, const N& b) {
  return detail::written<N>([&](N& out) { select(out, mask, a, b); });
}

template <detail::Transformed N>
[[nodiscard]] POLYMUL_TAGGED N operator+(const N& a, const N& b) {
  return detail::written<N>([&](N& out) { add(out, a, b); });
}

template <detail::Transformed N>
[[nodiscard]] POLYMUL_TAGGED N operator-(const N& a, const N& b) {
  return detail::written<N>([&](N& out) { subtract(out, a, b); });
}

template <detail::Transformed N>
[[nodiscard]] POLYMUL_TAGGED N operator-(const N& a) {
  return detail::written<N>([&](N& out) { negate(out, a); });
}

template <detail::Transformed N>
[[nodiscard]] POLYMUL_TAGGED N operator*(const N& a, const N& b) {
  return detail::written<N>([&](N& out) { multiply(out, a, b); });
}

template <detail::Transformed N, detail::AnyInteger T>
[[nodiscard]] POLYMUL_TAGGED N operator*(const N& a, T factor) {
  return detail::written<N>([&](N& out) { scale(out, a, factor); });
}

template <detail::AnyInteger T, detail::Transformed N>
[[nodiscard]] POLYMUL_TAGGED N operator*(T factor, const N& a) {
  return a * factor;
}

template <detail::Transformed N>
POLYMUL_TAGGED N& operator+=(N& a, const N& b) {
  add(a, a, b);
  return a;
}

template <detail::Transformed N>
POLYMUL_TAGGED N& operator-=(N& a, const N& b) {
  subtract(a, a, b);
  return a;
}

template <detail::Transformed N>
POLYMUL_TAGGED N& operator*=(N& a, const N& b) {
  multiply(a, a, b);
  return a;
}

template <detail::Transformed N, detail::AnyInteger T>
POLYMUL_TAGGED N& operator*=(N& a, T factor) {
  scale(a, a, factor);
  return a;
}

}  // namespace polymul
