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
    parts[0] = m.scaled(w, 64).remainder;
    parts[1] = parts[0] * m.inverse;
  }

  POLYMUL_INLINE V add(const V& a, const V& b) const { return subtract<one_q>(a, L::sub(q(), b)); }
  template <int Bound>
  POLYMUL_INLINE V subtract(const V& a, const V& b) const {
    return L::add(L::sub(a, b), L::bit_and(L::less(a, b), q()));
  }
  template <bool Uniform>
  POLYMUL_INLINE V times(const V& a, const V& w, const V& over_q) const {
    return subtract<one_q>(L::template mul_high<Uniform>(a, w), L::high_of_low(a, over_q, q()));
  }

  POLYMUL_INLINE V from_integers(const V& x) const { return L::add(x, L::bit_and(L::negative(x), q())); }
  POLYMUL_INLINE V to_integers(const V& x) const { return x; }

  static constexpr int sum_bound(int /*terms*/, int left) { return left; }
  POLYMUL_INLINE Sum product(const V& a, const V& b) const {
    return times<false>(a, b, L::mul_low(b, L::splat(inverse_)));
  }
  POLYMUL_INLINE Sum add_product(const Sum& sum, const V& a, const V& b) const {
    return add(sum, product(a, b));
  }
  POLYMUL_INLINE V finish(const Sum& sum) const { return sum; }

 private:
  POLYMUL_INLINE V q() const { return L::splat(q_); }

  Word64 q_, inverse_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
