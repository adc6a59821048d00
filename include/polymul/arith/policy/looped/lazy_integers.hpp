// Policies for looped plans on unsigned lanes, which hold values up to a few times q. The butterflies follow
// Harvey, "Faster arithmetic for number-theoretic transforms". R is the lane's radix, and L is a set of
// lanes.
#pragma once

#include <polymul/arith/policy/looped/growth.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The bits that q may have, if a product by a constant can exceed 2q by `shortfall` times q.
constexpr int lazy_modulus_bits(int radix_bits, int shortfall) {
  return radix_bits - (shortfall == 0 ? 2 : 3);
}

/// `estimates` says that products by constants take the high lane that falls short.
constexpr Growth lazy_growth(int shortfall, bool estimates) {
  return {.limit = (shortfall == 0 ? 4 : 8) * one_q,
          .product = (2 + (estimates ? shortfall : 0)) * one_q,
          .slope = 0,
          .least = one_q,
          .halves = true,
          .closed = false};
}

/// All but the product by a constant. A value with bound B is in [0, B).
template <class L>
class LazyIntegers {
 public:
  using Lanes = L;
  using V = typename L::V;
  using Lane = typename L::Lane;
  using Sum = typename L::Sum;
  static constexpr int stray_bits = L::radix_bits,
                       modulus_bits = lazy_modulus_bits(L::radix_bits, L::shortfall);
  /// What the right factors of a sum of products must be within.
  static constexpr int factor_bound = one_q;
  /// And what `to_integers` takes.
  static constexpr int exit_bound = one_q;

  POLYMUL_INLINE explicit LazyIntegers(const OddModulus& m)
      : q_(static_cast<Lane>(m.wide.q)), inverse_(static_cast<Lane>(m.inverse)) {}

  POLYMUL_INLINE V add(const V& a, const V& b) const { return L::add(a, b); }

  /// Needs b within `Bound`.
  template <int Bound>
  POLYMUL_INLINE V subtract(const V& a, const V& b) const {
    return L::sub(L::add(a, multiple<Bound>()), b);
  }

  template <int Bound>
  POLYMUL_INLINE V reduce(const V& a) const {
    return L::subtract_if_fits(a, multiple<lazy_growth(0, false).reduced(Bound)>());
  }

  /// Takes signed integers within ±q, and gives values within `one_q`.
  POLYMUL_INLINE V from_integers(const V& x) const { return L::add(x, L::bit_and(L::negative(x), q())); }

  /// The same for any signed integers, where products cannot read them whole. Needs a q so close below
  /// 2^`modulus_bits` that a shift gives the quotient within 1.
  POLYMUL_INLINE V from_any_integers(const V& x) const
    requires(L::radix_bits < 8 * sizeof(Lane))
  {
    return L::subtract_if_fits(
        from_integers(L::sub(x, L::mul_whole(L::template shift_right<modulus_bits>(x), q()))), q());
  }
  /// Gives integers in [0, q).
  POLYMUL_INLINE V to_integers(const V& x) const { return x; }

  /// Bounds a sum of products whose left factors are within `left`, which is at most 2q.
  static constexpr int sum_bound(int terms, int left) {
    return (divide_up(terms * left / one_q, 1 << (L::radix_bits - modulus_bits)) + 1) * one_q;
  }
  POLYMUL_INLINE Sum product(const V& a, const V& b) const { return L::product(a, b); }
  POLYMUL_INLINE Sum add_product(const Sum& sum, const V& a, const V& b) const {
    return L::add_product(sum, a, b);
  }
  /// Returns the sum over R.
  POLYMUL_INLINE V finish(const Sum& sum) const {
    return montgomery_step(L::high(sum), L::mul_low(L::low(sum), L::splat(inverse_)));
  }

 protected:
  POLYMUL_INLINE V q() const { return L::splat(q_); }

  /// Returns (x - m·q)/R + q, given x's high lane and an m that cancels its low one.
  POLYMUL_INLINE V montgomery_step(const V& high, const V& m) const {
    return L::sub(L::add(high, q()), L::template mul_high<true>(m, q()));
  }

 private:
  template <int Bound>
  POLYMUL_INLINE V multiple() const {
    return L::splat(static_cast<Lane>(q_ * (Bound / one_q)));
  }

  Lane q_, inverse_;
};

/// Keeps w and floor(w·R/q), as Shoup does.
template <class L>
struct LazyBarrett : LazyIntegers<L> {
  using V = typename L::V;
  using LazyIntegers<L>::LazyIntegers;
  static constexpr Growth growth = lazy_growth(L::shortfall, true);

  static void precompute(const OddModulus& m, Word64 w, typename L::Lane* parts) {
    parts[0] = static_cast<typename L::Lane>(w);
    parts[1] = static_cast<typename L::Lane>(m.scaled(w, L::radix_bits).quotient);
  }

  /// `Uniform` promises that all lanes have one constant.
  template <bool Uniform>
  POLYMUL_INLINE V times(const V& a, const V& w, const V& scaled) const {
    return L::low_difference(a, w, L::template estimate_high<Uniform>(a, scaled), this->q());
  }
};

/// Keeps w·R mod q, and that over q mod R.
template <class L>
struct LazyMontgomery : LazyIntegers<L> {
  using V = typename L::V;
  using LazyIntegers<L>::LazyIntegers;
  static constexpr Growth growth = lazy_growth(L::shortfall, false);

  static void precompute(const OddModulus& m, Word64 w, typename L::Lane* parts) {
    const Word64 stored = m.scaled(w, L::radix_bits).remainder;
    parts[0] = static_cast<typename L::Lane>(stored);
    parts[1] = static_cast<typename L::Lane>(stored * m.inverse);
  }

  template <bool Uniform>
  POLYMUL_INLINE V times(const V& a, const V& w, const V& over_q) const {
    return this->montgomery_step(L::template mul_high<Uniform>(a, w), L::mul_low(a, over_q));
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
