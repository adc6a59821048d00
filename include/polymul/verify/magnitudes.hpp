// Range arithmetic on doubles, with lower bounds, after "Formal Verification of Emulated Floating-Point
// Arithmetic in Falcon". It shows how near to underflow and to overflow a computation can come.
#pragma once

#include <algorithm>
#include <vector>

#include <polymul/operations/complex_fft.hpp>

namespace polymul {

/// Every value that is not zero has a magnitude from `least` to `most`.
struct MagnitudeBounds {
  double least;
  double most;
};

namespace detail::inline POLYMUL_ISA::proof {

/// A set of doubles that holds 0, and -x with each x. Rounding is monotonic, so the ends of a result follow
/// from those of the operands. The bits of magnitudes have the order of their values.
class Magnitudes {
 public:
  /// The multiples of the power of two `unit` from `low` to `high`.
  struct Span {
    Word64 low, high, unit;
  };

  /// The integers within ±bound. The least stand apart, which shows that their multiples do not nearly
  /// cancel.
  static Magnitudes integers(std::int32_t bound) {
    Magnitudes set;
    for (std::int32_t x = 1; x <= smaller<std::int32_t>(bound, 3); ++x)
      set.insert(Binary64::of_integer(x), Binary64::of_integer(x == 3 ? bound : x), Binary64::of_integer(1));
    return set;
  }

  static Magnitudes from_bits(Word64 bits) {
    Magnitudes set;
    if (const Word64 x = bits & ~Binary64::sign; x != 0) set.insert(x, x, 0);
    return set;
  }

  bool holds(Word64 bits) const {
    const Word64 x = bits & ~Binary64::sign;
    return x == 0 || std::ranges::any_of(spans_, [x](const Span& s) { return s.low <= x && x <= s.high; });
  }

  /// Holds all that this set has been computed from, too.
  MagnitudeBounds so_far() const { return {std::bit_cast<double>(least_), std::bit_cast<double>(most_)}; }

  Magnitudes operator-() const { return *this; }
  Magnitudes operator-(const Magnitudes& b) const { return *this + b; }

  Magnitudes operator+(const Magnitudes& b) const {
    Magnitudes sum = following(b);
    for (const Magnitudes* alone : {this, &b}) {
      for (const Span& s : alone->spans_) sum.insert(s.low, s.high, s.unit);
    }
    for (const Span& x : spans_) {
      for (const Span& y : b.spans_) {
        sum.insert(Binary64::sum(x.low, y.low), Binary64::sum(x.high, y.high), smaller(x.unit, y.unit));
        sum.insert_differences(x, y);
        sum.insert_differences(y, x);
      }
    }
    return sum.shortened();
  }

  Magnitudes operator*(const Magnitudes& b) const {
    Magnitudes product = following(b);
    for (const Span& x : spans_) {
      for (const Span& y : b.spans_)
        product.insert(Binary64::product(x.low, y.low), Binary64::product(x.high, y.high), 0);
    }
    return product.shortened();
  }

 private:
  static Word64 minus(Word64 a, Word64 b) { return Binary64::sum(a, b ^ Binary64::sign); }

  Magnitudes following(const Magnitudes& b) const {
    Magnitudes set;
    set.least_ = smaller(least_, b.least_);
    set.most_ = larger(most_, b.most_);
    return set;
  }

  void insert(Word64 low, Word64 high, Word64 unit) {
    least_ = smaller(least_, low);
    most_ = larger(most_, high);
    if (high >= Binary64::infinity) fail("a range of doubles overflows");
    // Only an underflow leaves a low end of 0.
    low = larger<Word64>(low, 1);
    const Span span{larger(low, unit), high, larger(unit, minus(low + 1, low))};
    const auto covers = [&](const Span& s) {
      return s.low <= span.low && high <= s.high && s.unit <= span.unit;
    };
    if (std::ranges::none_of(spans_, covers)) spans_.push_back(span);
  }

  /// Adds the positive x - y. Two doubles that differ do so by at least the step down from the larger.
  void insert_differences(const Span& x, const Span& y) {
    if (x.high <= y.low) return;
    const Word64 lowest = larger(x.low, y.low + 1), unit = smaller(x.unit, y.unit);
    insert(larger(minus(lowest, smaller(y.high, lowest - 1)), unit), minus(x.high, y.low), unit);
  }

  /// Too many spans become one.
  Magnitudes shortened() {
    constexpr std::size_t most_spans = 24;
    if (spans_.size() <= most_spans) return *this;
    Span all = spans_[0];
    for (const Span& s : spans_)
      all = {smaller(all.low, s.low), larger(all.high, s.high), smaller(all.unit, s.unit)};
    spans_ = {all};
    return *this;
  }

  std::vector<Span> spans_;
  Word64 least_ = Binary64::infinity, most_ = 0;
};

}  // namespace detail::inline POLYMUL_ISA::proof

/// Bounds every value that `complex_fft` computes, if its N inputs are integers within ±bound.
template <std::size_t N>
[[nodiscard]] POLYMUL_TAGGED MagnitudeBounds complex_fft_bounds(std::int32_t bound) {
  using detail::proof::Magnitudes;
  static_assert(detail::require_fft_size<N>());
  if (bound < 1) detail::fail("complex_fft_bounds needs a bound of 1 or more");
  std::vector<Magnitudes> f(N, Magnitudes::integers(bound));
  detail::ComplexFft<Magnitudes, N>::forward(f.data());
  MagnitudeBounds all = f[0].so_far();
  for (const Magnitudes& set : f)
    all = {detail::smaller(all.least, set.so_far().least), detail::larger(all.most, set.so_far().most)};
  return all;
}

}  // namespace polymul
