// A set of an RnsRing's primes.
#pragma once

#include <cstddef>

#include <polymul/support/config.hpp>

namespace polymul::inline POLYMUL_ISA {

/// It names them by their places in the ring's list. A value mod their product has one limb for each.
class Basis {
  using Size = std::size_t;

 public:
  static constexpr Size most_primes = 64;

  /// The places, in rising order.
  struct Iterator {
    constexpr Size operator*() const { return static_cast<Size>(__builtin_ctzll(rest)); }
    constexpr void operator++() { rest &= rest - 1; }
    constexpr bool operator==(const Iterator&) const = default;

    std::uint64_t rest;
  };

  constexpr Basis() = default;

  /// A ring refuses a basis that reaches past its primes.
  static constexpr Basis range(Size first, Size count) {
    if (count == 0) return {};
    if (first >= most_primes || count > most_primes - first) return {0, true};
    return {~std::uint64_t{0} >> (most_primes - count) << first, false};
  }
  /// Level `count` - 1 of a chain of moduli.
  static constexpr Basis first(Size count) { return range(0, count); }
  static constexpr Basis only(Size place) { return range(place, 1); }

  constexpr Size size() const { return static_cast<Size>(__builtin_popcountll(bits_)); }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool contains(Basis other) const { return (other.bits_ & ~bits_) == 0 && !other.too_long_; }
  constexpr Basis without_last() const {
    return empty() ? *this : *this - only(most_primes - 1 - static_cast<Size>(__builtin_clzll(bits_)));
  }

  constexpr Iterator begin() const { return {bits_}; }
  static constexpr Iterator end() { return {0}; }

  constexpr Basis operator|(Basis other) const { return {bits_ | other.bits_, too_long_ || other.too_long_}; }
  constexpr Basis operator&(Basis other) const { return {bits_ & other.bits_, too_long_ || other.too_long_}; }
  constexpr Basis operator-(Basis other) const {
    return {bits_ & ~other.bits_, too_long_ || other.too_long_};
  }
  constexpr bool operator==(const Basis&) const = default;

 private:
  constexpr Basis(std::uint64_t bits, bool too_long) : bits_(bits), too_long_(too_long) {}

  std::uint64_t bits_ = 0;
  bool too_long_ = false;
};

}  // namespace polymul::inline POLYMUL_ISA

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns where a prime's limb lies among those of a basis, when they are stored in turn.
constexpr std::size_t rank(Basis primes, std::size_t place) { return (primes & Basis::first(place)).size(); }

}  // namespace polymul::detail::inline POLYMUL_ISA
