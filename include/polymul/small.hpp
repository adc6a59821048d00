// An element whose coefficients are known to be small, so that its products can be cheaper.
#pragma once

#include <optional>

#include <polymul/poly.hpp>
#include <polymul/temporary.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

/// Returns all ones if every centred coefficient is within ±bound, and at most `weight` are not zero.
template <class R>
std::uint32_t fits_within(const Poly<R>& a, WordOf<R> bound, std::uint32_t weight) {
  return vectorized([&] {
    const SignMask sign;
    const auto* const c = Access::data(a);
    WordOf<R> excess = 0, nonzero = 0;
    for (std::size_t i = 0; i < stored_length<R>; ++i) {
      const WordOf<R> x = c[i];
      if constexpr (is_wide<R>) {
        const auto centred = static_cast<Word64>(Secret<modulus_of<R>>::centre(x, sign)),
                   negative = sign(centred);
        // Nothing exceeds 2^63, though the difference from it can look negative.
        excess |= ~bound & (bound - ((centred ^ negative) - negative));
        nonzero -= sign(x | (0 - x));
      } else {
        // A coefficient is too large if it is more than `bound` from both 0 and q.
        excess |= (bound - x) & (bound - (Secret<modulus_of<R>>::q - x));
        nonzero -= sign(0U - x);
      }
    }
    // Without the barrier, g++ merges the subtraction into the loop, and then cannot vectorize it.
    return static_cast<std::uint32_t>(~sign_mask(excess | (weight - opaque(nonzero))));
  });
}

/// out = a, for a Small.
template <class R, class A>
void widen(Poly<R>& out, const A& a) {
  if constexpr (is_wide<R>) {
    fill(out,
         [c = Access::data(a)](std::size_t i, SignMask sign) { return Storage<A>::canonical(c[i], sign); });
  } else {
    elementwise<R, Elementwise::reduce, element_of(sizeof(typename R::Centered), true)>(Access::data(out),
                                                                                        Access::data(a));
  }
}

/// Gives a Poly by reference, or a Small converted.
template <Polynomial T>
class AsPoly {
 public:
  explicit AsPoly(const T& a) { widen(*value_, a); }
  const Poly<typename T::ring>& operator*() const { return *value_; }

 private:
  Temporary<Poly<typename T::ring>> value_;
};

template <class R>
class AsPoly<Poly<R>> {
 public:
  explicit AsPoly(const Poly<R>& a) : value_(a) {}
  const Poly<R>& operator*() const { return value_; }

 private:
  const Poly<R>& value_;
};

template <class T>
AsPoly(const T&) -> AsPoly<T>;

/// out = a, for a Poly or a Small.
template <class R, class A>
void copy(Poly<R>& out, const A& a) {
  if constexpr (Traits<A>::operand.centred) {
    widen(out, a);
  } else {
    out = a;
  }
}

}  // namespace detail::inline POLYMUL_ISA

/// An element of R whose centred coefficients are within ±Bound, and of which at most Weight are not zero.
/// The default is zero.
template <RingType R, std::int64_t Bound, std::size_t Weight>
class Small {
  static_assert(detail::require<detail::unless(Bound >= 1, "a Small's bound must be at least 1")>());
  static_assert(detail::require<detail::unless(Weight >= 1, "a Small's weight must be at least 1")>());

  using Mod = detail::Secret<detail::modulus_of<R>>;
  using Braced = std::initializer_list<detail::Listed<detail::modulus_of<R>>>;

 public:
  using ring = R;
  using Coefficient = typename R::Coefficient;
  using Centered = typename R::Centered;
  static constexpr std::int64_t bound = Bound;
  static constexpr std::size_t weight = Weight;

  POLYMUL_TAGGED constexpr Small() : data_{} {}

  /// Converts from a Small with tighter limits.
  template <std::int64_t OtherBound, std::size_t OtherWeight>
    requires(OtherBound <= Bound && OtherWeight <= Weight)
  // NOLINTNEXTLINE(google-explicit-constructor): nothing is lost
  POLYMUL_TAGGED Small(const Small<R, OtherBound, OtherWeight>& other) {
    std::memcpy(data_, detail::Access::data(other), sizeof data_);
  }

  /// Returns the residue of a range of integers, as `Poly::from` does, or of a Poly, if it is within the
  /// limits. Whether it is becomes public.
  template <class Source>
    requires detail::IntegerRange<Source> || detail::PolynomialIn<std::remove_cvref_t<Source>, R>
  POLYMUL_TAGGED static std::optional<Small> from(Source&& source) {
    Small result{detail::Unfilled{}};
    if (declassify(result.assign(source))) return result;
    return std::nullopt;
  }
  POLYMUL_TAGGED static std::optional<Small> from(Braced integers) { return from(Poly<R>::from(integers)); }

  /// As `from`, in place and with a secret verdict. Leaves zero on failure.
  POLYMUL_TAGGED Mask assign(const Poly<R>& a) {
    using Word = detail::WordOf<R>;
    using Limits = detail::Storage<Small>;
    const std::uint32_t good = detail::fits_within(a, 0 - static_cast<Word>(Limits::lowest),
                                                   static_cast<std::uint32_t>(Limits::limits.weight));
    const detail::SignMask sign;
    const auto keep = detail::resized_mask<Word>(good);
    const Coefficient* __restrict const c = detail::Access::data(a);
    for (std::size_t i = 0; i < detail::stored_length<R>; ++i)
      data_[i] = static_cast<Centered>(Mod::centre(c[i] & keep, sign));
    return detail::Access::mask(good);
  }
  template <detail::IntegerRange Range>
  POLYMUL_TAGGED Mask assign(Range&& integers) {
    return assign_residue(integers);
  }
  POLYMUL_TAGGED Mask assign(Braced integers) { return assign_residue(integers); }

  POLYMUL_TAGGED operator Poly<R>() const {  // NOLINT(google-explicit-constructor): every Small is a Poly
    auto result = detail::Access::unfilled<Poly<R>>();
    detail::widen(result, *this);
    return result;
  }

  /// As Poly's members of the same names.
  template <detail::IntegerBuffer Buffer>
  POLYMUL_TAGGED void copy_to(Buffer&& out) const {
    (*detail::AsPoly(*this)).copy_to(out);
  }
  template <detail::IntegerBuffer Buffer>
  POLYMUL_TAGGED void copy_centered_to(Buffer&& out) const {
    detail::Coefficients<R>::template write<-1, detail::Storage<Small>::highest>(
        out, [this](std::size_t i) { return data_[i]; });
  }
  POLYMUL_TAGGED Coefficient operator[](std::size_t i) const {
    return static_cast<Coefficient>(Mod::lift(static_cast<detail::WordOf<R>>(centered(i))));
  }
  POLYMUL_TAGGED Centered centered(std::size_t i) const {
    detail::check_index(i, R::degree);
    return data_[i];
  }

 private:
  friend struct detail::Access;
  POLYMUL_TAGGED explicit Small(detail::Unfilled /*tag*/) {}

  template <class Range>
  POLYMUL_TAGGED Mask assign_residue(Range& integers) {
    detail::Temporary<Poly<R>> a;
    (*a).assign(integers);
    return assign(*a);
  }

  alignas(32) Centered data_[detail::stored_length<R>];
};

}  // namespace polymul
