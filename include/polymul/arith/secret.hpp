// Constant-time arithmetic on single integers.
#pragma once

#include <concepts>
#include <type_traits>

#include <polymul/arith/modular.hpp>

/// Called with the address and size of a verdict as it becomes public. A constant-time checker may define it,
/// in every file alike, before any polymul header.
#ifndef POLYMUL_DECLASSIFY
#define POLYMUL_DECLASSIFY(address, size) static_cast<void>(0)
#endif

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns x, hiding from the optimizer what it knows of it. Clang turns a mask that it recognizes into a
/// branch.
template <class T>
POLYMUL_INLINE T opaque(T x) {
  __asm__("" : "+r"(x));
  return x;
}

/// Returns a user's secret integer, in at least an `int`. A compiler that knows it to be 0 or 1, by its type
/// or by where it came from, turns a product with it into a branch.
template <AnyInteger T>
POLYMUL_INLINE auto concealed(T x) {
  if constexpr (sizeof(T) > 8) {
    const auto high = static_cast<T>(opaque(static_cast<std::uint64_t>(x >> 64)));
    return high << 64 | opaque(static_cast<std::uint64_t>(x));
  } else {
    return opaque(+x);
  }
}

/// Returns all ones if the top bit of x is set, and otherwise zero.
POLYMUL_INLINE std::uint32_t sign_mask(std::uint32_t x) {
  return opaque(static_cast<std::uint32_t>(static_cast<std::int32_t>(opaque(x)) >> 31));
}

template <std::same_as<std::uint64_t> T>
POLYMUL_INLINE T sign_mask(T x) {
  return opaque(0 - (opaque(x) >> 63));
}

/// Returns all ones if x is zero, and otherwise zero.
POLYMUL_INLINE std::uint32_t zero_mask(std::uint32_t x) { return sign_mask(~x & (x - 1)); }

template <std::same_as<std::uint64_t> T>
POLYMUL_INLINE T zero_mask(T x) {
  return sign_mask(~x & (x - 1));
}

/// `sign_mask` for use in a loop. Its barrier is on the shift's count and outside the loop, so the loop can
/// still be vectorized.
class SignMask {
 public:
  POLYMUL_INLINE std::uint32_t operator()(std::uint32_t x) const {
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(x) >> count_);
  }

  /// Not an arithmetic shift, which AVX2 lacks for 64 bits.
  template <std::same_as<std::uint64_t> T>
  POLYMUL_INLINE T operator()(T x) const {
    return 0 - (x >> (count_ + 32));
  }

 private:
  int count_ = opaque(31);
};

/// Returns the whole product of two 32-bit integers, signed or not.
template <class Wide, class Narrow>
POLYMUL_INLINE Wide long_product(Narrow a, Narrow b) {
#if defined(POLYMUL_CORTEX_M) && !defined(__ARM_FEATURE_DSP)
  // Cortex-M3's long multiplies finish early on small operands.
  const Narrow a_low = a & 0xFFFF, a_high = opaque(a >> 16), b_low = b & 0xFFFF, b_high = opaque(b >> 16);
  const std::uint32_t low = opaque(static_cast<std::uint32_t>(a_low) * static_cast<std::uint32_t>(b_low));
  const Wide middle = Wide{opaque(a_low * b_high)} + opaque(a_high * b_low);
  return (Wide{opaque(a_high * b_high)} << 32) + (middle << 16) + low;
#else
  return Wide{a} * b;
#endif
}

/// Residues mod a public 2 ≤ Q ≤ 2^31, in [0, Q).
template <Huge Q>
struct Secret {
  using Word = std::uint32_t;
  static constexpr auto q = static_cast<std::uint32_t>(Q);

  /// Returns x mod q. Needs -q ≤ x < q, in two's complement.
  static POLYMUL_INLINE std::uint32_t lift(std::uint32_t x, SignMask sign = {}) { return x + (q & sign(x)); }
  static POLYMUL_INLINE std::uint32_t add(std::uint32_t a, std::uint32_t b, SignMask sign = {}) {
    return lift(a + b - q, sign);
  }
  static POLYMUL_INLINE std::uint32_t subtract(std::uint32_t a, std::uint32_t b, SignMask sign = {}) {
    return lift(a - b, sign);
  }

  /// Returns the representative of a in [-q/2, q/2).
  static POLYMUL_INLINE std::int32_t center(std::uint32_t a, SignMask sign = {}) {
    return static_cast<std::int32_t>(a - (q & sign((q - 1) / 2 - a)));
  }

  struct Division {
    std::uint32_t quotient;
    std::uint32_t remainder;
  };

  /// Returns floor(x·C/q) and x·C mod q for any 32-bit x and a constant 0 ≤ C < q.
  template <Int C>
  static POLYMUL_INLINE Division divide(std::uint32_t x) {
    constexpr auto scaled = static_cast<std::uint32_t>((C << 32) / q);
    // At most 1 too small.
    const auto estimate = static_cast<std::uint32_t>(long_product<std::uint64_t>(x, scaled) >> 32);
    const std::uint32_t excess = x * static_cast<std::uint32_t>(C) - estimate * q - q;
    const std::uint32_t exact = sign_mask(excess);
    return {estimate + 1 + exact, excess + (q & exact)};
  }

  /// Returns x mod q, for an integer of any type.
  template <AnyInteger T>
  static POLYMUL_INLINE std::uint32_t reduce(T x) {
    constexpr Int word = two_to(32) % q;
    if constexpr (sizeof(T) > 4) {
      using Signed = std::conditional_t<(sizeof(T) > 8), std::int64_t, std::int32_t>;
      using Unsigned = std::make_unsigned_t<Signed>;
      using High = std::conditional_t<has_sign<T>, Signed, Unsigned>;
      constexpr Int weight = sizeof(T) > 8 ? word * word % q : word;
      const std::uint32_t high = reduce(static_cast<High>(x >> (4 * sizeof(T))));
      return add(divide<weight>(high).remainder, reduce(static_cast<Unsigned>(x)));
    } else {
      const auto bits = static_cast<std::uint32_t>(+x);
      const std::uint32_t r = divide<1>(bits).remainder;
      return has_sign<T> ? subtract(r, static_cast<std::uint32_t>(word) & sign_mask(bits)) : r;
    }
  }

  static POLYMUL_INLINE std::uint32_t multiply(std::uint32_t a, std::uint32_t b) {
    if constexpr (Q <= two_to(16)) {
      return reduce(a * b);
    } else {
      return reduce(long_product<std::uint64_t>(a, b));
    }
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
