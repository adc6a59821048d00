// An element of a ring.
#pragma once

#include <initializer_list>

#include <polymul/values/bit_range.hpp>
#include <polymul/values/coefficients.hpp>

namespace polymul {

/// An element of R, stored inline. The default is zero.
template <RingType R>
class Poly {
  using Coefficients = detail::Coefficients<R>;
  using Braced = std::initializer_list<detail::Listed<detail::modulus_of<R>>>;

 public:
  using ring = R;
  using Coefficient = typename R::Coefficient;
  using Centered = typename R::Centered;

  POLYMUL_TAGGED constexpr Poly() : data_{} {}

  /// Converts a Small, with no Poly between.
  template <std::int64_t Bound, std::size_t Weight>
  POLYMUL_TAGGED Poly& operator=(const Small<R, Bound, Weight>& a) {
    detail::copy(*this, a);
    return *this;
  }

  /// Returns the residue of the polynomial with these coefficients, lowest power first. They may be any
  /// integers, and there may be any number of them.
  template <detail::CoefficientRange Range>
  [[nodiscard]] POLYMUL_TAGGED static Poly from(Range&& integers) {
    Poly result{detail::Unfilled{}};
    Coefficients::read(result, integers);
    return result;
  }
  [[nodiscard]] POLYMUL_TAGGED static Poly from(Braced integers) {
    Poly result{detail::Unfilled{}};
    Coefficients::read(result, integers);
    return result;
  }

  /// As `from`, in place. The range may read this element.
  template <detail::CoefficientRange Range>
  POLYMUL_TAGGED void assign(Range&& integers) {
    if constexpr (detail::Contiguous<Range>) {
      Coefficients::read(*this, integers);
    } else {
      detail::with_temporaries<Poly, 1, detail::max_stack_above_product>([&](Poly& result) {
        Coefficients::template read<sizeof result>(result, integers);
        *this = result;
      });
    }
  }
  POLYMUL_TAGGED void assign(Braced integers) { Coefficients::read(*this, integers); }

  /// Writes the coefficients in [0, q) to a span or array of at least `degree` integers, and zeros the rest.
  template <detail::IntegerBuffer Buffer>
  POLYMUL_TAGGED void copy_to(Buffer&& out) const {
    Coefficients::template write<0, detail::modulus_of<R> - 1>(out, detail::residues_in(*this));
  }

  /// The same in [-q/2, q/2).
  template <detail::IntegerBuffer Buffer>
  POLYMUL_TAGGED void copy_centered_to(Buffer&& out) const {
    Coefficients::template write<-1, (detail::modulus_of<R> - 1) / 2>(out, detail::centered_in(*this));
  }

  /// Returns the coefficient of x^i in [0, q). The index is public; one past the degree aborts.
  [[nodiscard]] POLYMUL_TAGGED Coefficient operator[](std::size_t i) const {
    detail::check_index(i, R::degree);
    return static_cast<Coefficient>(detail::Storage<Poly>::residue(*this, i));
  }

  /// Returns the coefficient of x^i in [-q/2, q/2).
  [[nodiscard]] POLYMUL_TAGGED Centered centered(std::size_t i) const {
    return static_cast<Centered>(Coefficients::Mod::center((*this)[i]));
  }

  /// All the coefficients in [0, q), where they lie: a span, or mod 2 a forward range.
  [[nodiscard]] POLYMUL_TAGGED auto coefficients() const& { return detail::range_of<Coefficient>(*this); }
  void coefficients() const&& = delete;  // polymul: the span would outlive this temporary

  /// Sets the coefficient of x^i to `value` mod q.
  template <detail::AnyInteger T>
  POLYMUL_TAGGED void set(std::size_t i, T value) {
    detail::check_index(i, R::degree);
    const detail::DataIndependentTiming timing(data_);
    detail::Storage<Poly>::set(*this, i, Coefficients::Mod::reduce(detail::concealed(value)));
  }

  // The usual mistakes.
  POLYMUL_REFUSE_OPTIONAL(Poly);  // polymul: check the std::optional, and pass its .value()
  POLYMUL_REFUSE_MEMBER(in_integers, static detail::Refused from(const Given&...));
  POLYMUL_REFUSE_MEMBER(in_integers, detail::Refused assign(const Given&...));
  POLYMUL_REFUSE_MEMBER(in_buffers, detail::Refused copy_to(const Given&...) const);
  POLYMUL_REFUSE_MEMBER(in_buffers, detail::Refused copy_centered_to(const Given&...) const);

 private:
  friend struct detail::Access;
  POLYMUL_TAGGED explicit Poly(detail::Unfilled /*tag*/) {}

  alignas(detail::storage_alignment) detail::Held<R, Coefficient> data_[detail::held_length<R>];
};

}  // namespace polymul
