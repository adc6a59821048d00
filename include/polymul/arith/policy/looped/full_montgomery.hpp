// The policy for looped plans under an odd q that leaves a 64-bit lane no room. Every value is in [0, q). It
// has the members of `LazyMontgomery`.
#pragma once

#include <polymul/arith/policy/looped/growth.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr Growth closed_growth{
    .limit = one_q, .product = one_q, .slope = 0, .least = one_q, .halves = false, .closed = true};

template <class L>
class FullMontgomery {
 public:
  using Lanes = L;
  using V = typename L::V;
  using Lane = Word64;
  using Sum = V;
  static constexpr Growth growth = closed_growth;
  static constexpr int stray_bits = 64, modulus_bits = 64, factor_bound = one_q, exit_bound = one_q;

  POLYMUL_INLINE explicit FullMontgomery(const OddModulus& m) : q_(m.wide.q), inverse_(m.inverse) {}

  static void precompute(const OddModulus& m, Word64 w, Lane* parts) {
    parts[0] = m.scaled(by_halves ? m.wide.subtract(0, w) : w, 64).remainder;
    parts[1] = by_halves ? m.scaled(w, 32).remainder : parts[0] * m.inverse;
  }

  POLYMUL_INLINE V add(const V& a, const V& b) const {
    return difference(L::ordered(a), L::sub(q(), L::ordered(b)));
  }
  template <int Bound>
  POLYMUL_INLINE V subtract(const V& a, const V& b) const {
    return difference(L::ordered(a), L::ordered(b));
  }
  template <bool Uniform>
  POLYMUL_INLINE V times(const V& a, const V& w, const V& second_part) const {
    if constexpr (by_halves) {
      return times_halves(a, w, second_part);
    } else {
      return whole_times(a, w, second_part);
    }
  }

  POLYMUL_INLINE V from_integers(const V& x) const { return L::add(x, L::bit_and(L::negative(x), q())); }
  POLYMUL_INLINE V to_integers(const V& x) const { return x; }

  static constexpr int sum_bound(int /*terms*/, int left) { return left; }
  POLYMUL_INLINE Sum product(const V& a, const V& b) const {
    return whole_times(a, b, L::mul_low(b, L::splat(inverse_)));
  }
  POLYMUL_INLINE Sum add_product(const Sum& sum, const V& a, const V& b) const {
    return add(sum, product(a, b));
  }
  POLYMUL_INLINE V finish(const Sum& sum) const { return sum; }

 private:
  /// True for lanes that have no high product of their own, but build it from those of 32 bits.
  static constexpr bool by_halves = requires { &L::mul_halves; };

  POLYMUL_INLINE V q() const { return L::splat(q_); }

  /// These return a - b mod q, for a < q and b ≤ q. The first takes both as `ordered`. The second takes only
  /// a so, and keeps that form.
  POLYMUL_INLINE V difference(const V& a, const V& b) const {
    return L::add_if_less(L::sub(a, b), q(), a, b);
  }
  POLYMUL_INLINE V ordered_difference(const V& a, const V& b) const {
    const V wrapped = L::sub(a, b);
    return L::add_if_less(wrapped, q(), a, wrapped);
  }

  /// Returns a·b/2^64.
  POLYMUL_INLINE V whole_times(const V& a, const V& b, const V& b_over_q) const {
    return subtract<one_q>(L::template mul_high<false>(a, b), L::high_of_low(a, b_over_q, q()));
  }

  /// Returns a·w, given -w·2^64 and w·2^32. Each half of a takes one of them, so Montgomery's step has only
  /// 32 bits to clear: seven products in all, where `whole_times` takes eleven.
  POLYMUL_INLINE V times_halves(const V& a, const V& for_upper, const V& for_lower) const {
    const V upper = L::odd_half(a), first = L::mul_halves(a, for_lower),
            second = L::mul_halves(upper, for_upper);
    const V m = L::mul_halves(L::sub(first, second), L::splat(inverse_));
    const V partial =
        ordered_difference(L::ordered(shifted(a, for_lower, first)), shifted(upper, for_upper, second));
    return L::ordered(
        ordered_difference(partial, shifted(m, q(), L::add(L::mul_halves(m, q()), L::lower_half(second)))));
  }

  /// Returns the lower half of x times y, over 2^32, given its product with y's lower half. That is at most
  /// q.
  static POLYMUL_INLINE V shifted(const V& x, const V& y, const V& lowest) {
    return L::add(L::mul_halves(x, L::odd_half(y)), L::template shift_down<32>(lowest));
  }

  Word64 q_, inverse_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
