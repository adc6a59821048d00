// An element whose coefficients are known to be small, so that its products can be cheaper.
#pragma once

#include <optional>

#include <polymul/poly.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

/// Returns all ones if every centred coefficient is within ±bound, and at most `weight` are not zero.
template <class R>
std::uint32_t fits_within(const Poly<R>& a, std::uint32_t bound, std::uint32_t weight) {
  return vectorized([&] {
    const SignMask sign;
    const auto* const c = Access::data(a);
    std::uint32_t excess = 0, nonzero = 0;
    for (std::size_t i = 0; i < stored_length<R>; ++i) {
      // A coefficient is too large if it is more than `bound` from both 0 and q.
      excess |= (bound - c[i]) & (bound - (Secret<R::modulus>::q - c[i]));
      nonzero -= sign(0U - c[i]);
    }
    // Without the barrier, g++ merges the subtraction into the loop, and then cannot vectorize it.
    return ~sign_mask(excess | (weight - opaque(nonzero)));
  });
}

}  // namespace detail::inline POLYMUL_ISA

/// An element of R whose centred coefficients are within ±Bound, and of which at most Weight are not zero.
/// The default is zero.
template <RingType R, std::int64_t Bound, std::size_t Weight>
class Small {
  static_assert(detail::require<detail::unless(Bound >= 1, "a Small's bound must be at least 1")>());
  static_assert(detail::require<detail::unless(Weight >= 1, "a Small's weight must be at least 1")>());

  using Mod = detail::Secret<R::modulus>;
  using Braced = std::initializer_list<detail::Listed<R::modulus>>;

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
    constexpr detail::Operand limits = detail::Traits<Small>::operand;
    const std::uint32_t good = detail::fits_within(a, static_cast<std::uint32_t>(limits.bound),
                                                   static_cast<std::uint32_t>(limits.weight));
    const detail::SignMask sign;
    const Coefficient* __restrict const c = detail::Access::data(a);
    for (std::size_t i = 0; i < detail::stored_length<R>; ++i)
      data_[i] = static_cast<Centered>(Mod::centre(c[i] & good, sign));
    return detail::Access::mask(good);
  }
  template <detail::IntegerRange Range>
  POLYMUL_TAGGED Mask assign(Range&& integers) {
    return assign(Poly<R>::from(integers));
  }
  POLYMUL_TAGGED Mask assign(Braced integers) { return assign(Poly<R>::from(integers)); }

  POLYMUL_TAGGED operator Poly<R>() const {  // NOLINT(google-explicit-constructor): every Small is a Poly
    auto result = detail::Access::unfilled<Poly<R>>();
    detail::elementwise<R, detail::Elementwise::reduce, detail::element_of(sizeof(Centered), true)>(
        detail::Access::data(result), data_);
    return result;
  }

  /// As Poly's members of the same names.
  template <detail::IntegerBuffer Buffer>
  POLYMUL_TAGGED void copy_to(Buffer&& out) const {
    Poly<R>(*this).copy_to(out);
  }
  template <detail::IntegerBuffer Buffer>
  POLYMUL_TAGGED void copy_centered_to(Buffer&& out) const {
    detail::Coefficients<R>::template write<-1, detail::smaller(Bound, (R::modulus - 1) / 2)>(
        out, [this](std::size_t i) { return data_[i]; });
  }
  POLYMUL_TAGGED Coefficient operator[](std::size_t i) const {
    return static_cast<Coefficient>(Mod::lift(static_cast<std::uint32_t>(centered(i))));
  }
  POLYMUL_TAGGED Centered centered(std::size_t i) const {
    detail::check_index(i, R::degree);
    return data_[i];
  }

 private:
  friend struct detail::Access;
  POLYMUL_TAGGED explicit Small(detail::Unfilled /*tag*/) {}

  alignas(32) Centered data_[detail::stored_length<R>];
};

}  // namespace polymul
