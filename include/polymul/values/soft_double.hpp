// A double whose sums and products take constant time, on any processor.
#pragma once

#include <bit>
#include <limits>

#include <polymul/arith/binary64.hpp>

namespace polymul {

/// Its results are those of IEEE 754, rounded to the nearest, whatever the processor's mode. All that are not
/// a number are the same quiet NaN. The default is zero.
class SoftDouble {
 public:
  POLYMUL_TAGGED constexpr SoftDouble() : bits_(0) {}
  POLYMUL_TAGGED constexpr explicit SoftDouble(std::same_as<double> auto x)
      : bits_(std::bit_cast<std::uint64_t>(x)) {}

  /// Takes any integer type that an `int32_t` holds.
  template <std::integral T>
    requires(std::numeric_limits<T>::digits <= 31)
  POLYMUL_TAGGED explicit SoftDouble(T x) : bits_(detail::Binary64::of_integer(x)) {}

  [[nodiscard]] POLYMUL_TAGGED static constexpr SoftDouble from_bits(std::uint64_t bits) {
    SoftDouble x;
    x.bits_ = bits;
    return x;
  }

  [[nodiscard]] POLYMUL_TAGGED constexpr std::uint64_t bits() const { return bits_; }
  POLYMUL_TAGGED constexpr explicit operator double() const { return std::bit_cast<double>(bits_); }

  /// Returns the nearest integer, and of two the even one. Needs a magnitude below 2^51.
  [[nodiscard]] POLYMUL_TAGGED std::int64_t nearest_integer() const {
    constexpr auto offset = std::bit_cast<std::uint64_t>(0x1.8p52);
    return static_cast<std::int64_t>(detail::Binary64::sum(bits_, offset) - offset);
  }

  POLYMUL_TAGGED constexpr SoftDouble operator-() const { return from_bits(bits_ ^ detail::Binary64::sign); }
  POLYMUL_TAGGED SoftDouble operator+(SoftDouble b) const {
    return from_bits(detail::Binary64::sum(bits_, b.bits_));
  }
  POLYMUL_TAGGED SoftDouble operator-(SoftDouble b) const { return *this + -b; }
  POLYMUL_TAGGED SoftDouble operator*(SoftDouble b) const {
    return from_bits(detail::Binary64::product(bits_, b.bits_));
  }

 private:
  std::uint64_t bits_;
};

}  // namespace polymul
