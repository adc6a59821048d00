// The lanes that looped plans have on any processor: one 64-bit integer. Every set of lanes has these
// members. Arithmetic wraps.
#pragma once

#include <polymul/arith/secret64.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct ScalarLanes {
  using Lane = Word64;
  using V = Word64;
  /// Holds a sum of products below R².
  using Sum = UnsignedHuge;
  static constexpr int count = 1;
  /// Products read so many low bits of a lane, and R is 2 to this power. Sums use the whole lane.
  static constexpr int radix_bits = 64;
  /// How far `estimate_high` may fall below `mul_high`.
  static constexpr int shortfall = 0;

  /// Calls `task`, compiled for these lanes. What it calls must be POLYMUL_INLINE.
  template <class Task>
  __attribute__((noinline)) static void run(const Task& task) {
    task();
  }

  /// Extends each T by its own sign, or by zeros if it has none.
  template <class T>
  static POLYMUL_INLINE V load(const T* from) {
    return static_cast<V>(*from);
  }
  /// Needs lanes that fit a T.
  template <class T>
  static POLYMUL_INLINE void store(T* to, V x) {
    *to = static_cast<T>(x);
  }
  static POLYMUL_INLINE V splat(Lane x) { return x; }
  /// Exchanges the rows and columns of `count` vectors.
  static POLYMUL_INLINE void transpose(V* /*rows*/) {}

  static POLYMUL_INLINE V add(V a, V b) { return a + b; }
  static POLYMUL_INLINE V sub(V a, V b) { return a - b; }
  static POLYMUL_INLINE V bit_and(V a, V b) { return a & b; }
  /// All ones where the top bit is set.
  static POLYMUL_INLINE V negative(V a) { return opaque(static_cast<V>(static_cast<Int>(a) >> 63)); }
  /// Returns a mod m. Needs a < 2m ≤ R.
  static POLYMUL_INLINE V subtract_if_fits(V a, V m) { return a - m + (m & negative(a - m)); }

  static POLYMUL_INLINE V mul_low(V a, V b) { return a * b; }
  /// Returns a·b - c·d mod R.
  static POLYMUL_INLINE V low_difference(V a, V b, V c, V d) { return a * b - c * d; }
  /// Returns floor(a·b/R). `Uniform` promises that b's lanes are equal.
  template <bool Uniform>
  static POLYMUL_INLINE V mul_high(V a, V b) {
    return high_word(product(a, b));
  }
  template <bool Uniform>
  static POLYMUL_INLINE V estimate_high(V a, V b) {
    return mul_high<Uniform>(a, b);
  }

  // Only `FullMontgomery` needs these three.

  /// Adds 0 or R/2, whichever `add_if_less` needs. Doing it twice undoes it.
  static POLYMUL_INLINE V ordered(V a) { return a; }
  /// Returns x + y where a < b, and elsewhere x. Needs a and b `ordered`.
  static POLYMUL_INLINE V add_if_less(V x, V y, V a, V b) { return x + (y & less_mask(a, b)); }
  /// Returns `mul_high(mul_low(a, b), c)`, for a c whose lanes are equal.
  static POLYMUL_INLINE V high_of_low(V a, V b, V c) { return mul_high<true>(a * b, c); }

  /// Needs a < R/2 and b < R/4.
  static POLYMUL_INLINE Sum product(V a, V b) { return Sum{a} * b; }
  static POLYMUL_INLINE Sum add_product(Sum sum, V a, V b) { return sum + product(a, b); }
  static POLYMUL_INLINE V low(Sum a) { return low_word(a); }
  static POLYMUL_INLINE V high(Sum a) { return high_word(a); }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
