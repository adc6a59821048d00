// An element whose coefficients are known to be small, so that its products can be cheaper.
#pragma once

#include <polymul/values/poly.hpp>
#include <polymul/values/temporary.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

/// Returns all ones if every centered coefficient is within ±bound, and at most `weight` are not zero.
template <class A, class R = typename A::ring>
std::uint32_t fits_within(const A& a, WordOf<R> bound, std::uint32_t weight) {
  Word64 excess = 0, nonzero = 0;
  sweep<stored_length<R>>(
      Both{Folding<AnyBits>(excess), counting<R>(nonzero)},
      [bound]<class W>(const W& x) {
        // Nothing exceeds half the lanes' range, though the difference from that can look negative.
        return Two{sign_of(~W(bound) & (bound - magnitude_of(x))), nonzero_bit(x)};
      },
      centered_in(a));
  return was_zero(excess) & was_at_most(nonzero, weight);
}

}  // namespace detail::inline POLYMUL_ISA

/// An element of R whose centered coefficients are within ±Bound, and of which at most Weight are not zero.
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

  /// The same, with no Small between.
  template <std::int64_t OtherBound, std::size_t OtherWeight>
    requires(OtherBound <= Bound && OtherWeight <= Weight)
  POLYMUL_TAGGED Small& operator=(const Small<R, OtherBound, OtherWeight>& other) {
    std::memmove(data_, detail::Access::data(other), sizeof data_);
    return *this;
  }

  /// Returns the residue of a range of integers, as `Poly::from` does, or of a Poly, if it is within the
  /// limits. Whether it is becomes public.
  template <class Source>
    requires detail::CoefficientRange<Source> || detail::PolynomialIn<std::remove_cvref_t<Source>, R>
  [[nodiscard]] POLYMUL_TAGGED static std::optional<Small> from(Source&& source) {
    return detail::written_if<Small>([&](Small& result) { return result.assign(source); });
  }
  [[nodiscard]] POLYMUL_TAGGED static std::optional<Small> from(Braced integers) {
    return detail::written_if<Small>([&](Small& result) { return result.assign(integers); });
  }

  /// As `from`, in place and with a secret verdict. Leaves zero on failure.
  template <detail::PolynomialIn<R> A>
  POLYMUL_TAGGED Mask assign(const A& a) {
    using Limits = detail::Storage<Small>;
    const std::uint32_t good = detail::fits_within(a, 0 - static_cast<detail::WordOf<R>>(Limits::lowest),
                                                   static_cast<std::uint32_t>(Limits::limits.weight));
    detail::sweep<detail::held_length<R>>(detail::held_by(*this), detail::keeping(good),
                                          detail::held_as<Small>(a));
    return detail::Access::mask(good);
  }
  template <detail::CoefficientRange Range>
  POLYMUL_TAGGED Mask assign(Range&& integers) {
    return assign_residue(integers);
  }
  POLYMUL_TAGGED Mask assign(Braced integers) { return assign_residue(integers); }

  POLYMUL_TAGGED operator Poly<R>() const {  // NOLINT(google-explicit-constructor): every Small is a Poly
    auto result = detail::Access::unfilled<Poly<R>>();
    detail::copy(result, *this);
    return result;
  }

  /// As Poly's members of the same names.
  template <detail::IntegerBuffer Buffer>
  POLYMUL_TAGGED void copy_to(Buffer&& out) const {
    detail::Coefficients<R>::template write<0, detail::modulus_of<R> - 1>(out, detail::residues_in(*this));
  }
  template <detail::IntegerBuffer Buffer>
  POLYMUL_TAGGED void copy_centered_to(Buffer&& out) const {
    detail::Coefficients<R>::template write<-1, detail::Storage<Small>::highest>(out,
                                                                                 detail::centered_in(*this));
  }
  [[nodiscard]] POLYMUL_TAGGED Coefficient operator[](std::size_t i) const {
    detail::check_index(i, R::degree);
    return static_cast<Coefficient>(detail::Storage<Small>::residue(*this, i));
  }
  [[nodiscard]] POLYMUL_TAGGED Centered centered(std::size_t i) const {
    return static_cast<Centered>(Mod::center((*this)[i]));
  }

  /// All the coefficients in [-q/2, q/2), where they lie: a span, or mod 2 a forward range.
  [[nodiscard]] POLYMUL_TAGGED auto centered_coefficients() const& {
    return detail::range_of<Centered>(*this);
  }
  void centered_coefficients() const&& = delete;  // polymul: the span would outlive this temporary

  // The usual mistakes.
  POLYMUL_REFUSE((class A), (detail::mistakes_among<Small, A> & detail::mistake::rings),
                 static detail::Refused from(const A&));
  POLYMUL_REFUSE((class A), (detail::mistakes_among<Small, A> & detail::mistake::rings),
                 detail::Refused assign(const A&));
  POLYMUL_REFUSE_OPTIONAL(Small);  // polymul: check the std::optional, and pass its .value()
  POLYMUL_REFUSE_MEMBER(in_integers, static detail::Refused from(const Given&...));
  POLYMUL_REFUSE_MEMBER(in_integers, detail::Refused assign(const Given&...));
  POLYMUL_REFUSE_MEMBER(in_buffers, detail::Refused copy_to(const Given&...) const);
  POLYMUL_REFUSE_MEMBER(in_buffers, detail::Refused copy_centered_to(const Given&...) const);

 private:
  friend struct detail::Access;
  POLYMUL_TAGGED explicit Small(detail::Unfilled /*tag*/) {}

  template <class Range>
  POLYMUL_TAGGED Mask assign_residue(Range& integers) {
    return detail::with_temporaries<Poly<R>, 1, detail::max_stack_above_product>([&](Poly<R>& a) {
      detail::Coefficients<R>::template read<sizeof a>(a, integers);
      return assign(a);
    });
  }

  alignas(detail::storage_alignment) detail::Held<R, Centered> data_[detail::held_length<R>];
};

}  // namespace polymul
