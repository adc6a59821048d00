// A secret verdict.
#pragma once

#include <polymul/arith/secret.hpp>

namespace polymul {
namespace detail {
struct Access;
}  // namespace detail

/// True or false, in a form that no branch can test. The default is false.
class [[nodiscard]] Mask {
 public:
  POLYMUL_TAGGED constexpr Mask() : bits_(0) {}

  /// Returns true if `value` is not zero, in constant time.
  template <detail::AnyInteger T>
  POLYMUL_TAGGED static Mask from(T value) {
    const auto integer = detail::concealed(value);
    std::uint32_t any = 0;
    for (unsigned shift = 0; shift < 8 * sizeof(T); shift += 32)
      any |= static_cast<std::uint32_t>(integer >> shift);
    return Mask(~detail::zero_mask(any));
  }

  /// All ones if true, and zero if false, for masking data of the caller's own.
  [[nodiscard]] POLYMUL_TAGGED std::uint32_t bits() const { return detail::opaque(bits_); }

  POLYMUL_TAGGED Mask operator&(Mask other) const { return Mask(bits_ & other.bits_); }
  POLYMUL_TAGGED Mask operator|(Mask other) const { return Mask(bits_ | other.bits_); }
  POLYMUL_TAGGED Mask operator^(Mask other) const { return Mask(bits_ ^ other.bits_); }
  POLYMUL_TAGGED Mask operator~() const { return Mask(~bits_); }

 private:
  friend struct detail::Access;
  POLYMUL_TAGGED constexpr explicit Mask(std::uint32_t bits) : bits_(bits) {}

  std::uint32_t bits_;
};

/// Makes a verdict public.
[[nodiscard]] POLYMUL_TAGGED inline bool declassify(Mask mask) {
  std::uint32_t bits = mask.bits();
  POLYMUL_DECLASSIFY(&bits, sizeof bits);
  return bits != 0;
}

}  // namespace polymul
