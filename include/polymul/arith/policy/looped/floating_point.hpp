// The policy for looped plans on doubles that hold integers, for an odd q < 2^50. It has the members of
// `LazyBarrett`.
//
// A product a·b is h + l, where h is the rounded product and one fused operation gives l exactly. For an
// integer t near a·b/q, another gives h - t·q exactly, since that is an integer below 2^53. Only t depends on
// the rounding mode, and the bounds allow each rounding a whole unit in the last place. The lanes hide every
// result from the optimizer, so -ffast-math has nothing to regroup. No value is subnormal, and the tables are
// made without rounding.
#pragma once

#include <bit>

#include <polymul/arith/policy/looped/growth.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr int floating_modulus_bits = 50;

/// The stored w/q errs by at most 2^-54 and its product with a by |a|·2^-53, so t errs by 1/2 + 3|a|/2^54.
inline constexpr Growth floating_growth{.limit = 8 * one_q,
                                        .product = one_q / 2,
                                        .slope = 48,
                                        .least = one_q / 2 + 1,
                                        .halves = false,
                                        .closed = false};

template <class L>
class FloatingPoint {
 public:
  using Lanes = L;
  using V = typename L::V;
  using Lane = Word64;
  using Sum = V;
  static constexpr Growth growth = floating_growth;
  static constexpr int stray_bits = 0, modulus_bits = floating_modulus_bits, factor_bound = 10,
                       exit_bound = one_q - 1;

  POLYMUL_INLINE explicit FloatingPoint(const OddModulus& m)
      : q_(m.wide.q),
        real_q_(exactly(static_cast<Int>(q_))),
        reciprocal_((static_cast<Word64>(1023 - 64 + m.wide.shift) << 52) + (m.wide.reciprocal >> 12)) {}

  static void precompute(const OddModulus& m, Word64 w, Lane* parts) {
    const auto scaled = static_cast<Int>(m.scaled(w, 64).quotient);
    parts[0] = exactly(static_cast<Int>(w - (m.wide.q & sign_mask(static_cast<Word64>(scaled)))));
    parts[1] = std::bit_cast<Word64>(static_cast<double>((scaled >> 10) + (scaled >> 9 & 1)) * 0x1p-54);
  }

  POLYMUL_INLINE V add(const V& a, const V& b) const { return L::add_real(a, b); }
  template <int Bound>
  POLYMUL_INLINE V subtract(const V& a, const V& b) const {
    return L::sub_real(a, b);
  }
  template <int Bound>
  POLYMUL_INLINE V reduce(const V& a) const {
    return L::minus_product(a, quotient(a), L::splat(real_q_));
  }
  template <bool Uniform>
  POLYMUL_INLINE V times(const V& a, const V& w, const V& over_q) const {
    const V t = L::nearest(L::mul_real(a, over_q));
    return remainder(a, w, L::mul_real(a, w), t);
  }

  POLYMUL_INLINE V from_integers(const V& x) const {
    return L::sub_real(L::add(x, L::splat(bias)), L::splat(bias));
  }

  /// The same for any signed integers, if q > 2^36.
  POLYMUL_INLINE V from_any_integers(const V& x) const {
    return from_halves<std::bit_cast<Word64>(0x1p84 + 0x1p63)>(x);
  }

  /// Takes any integers without a sign, and gives values within q/2 + 2^33.
  POLYMUL_INLINE V from_words(const V& x) const { return from_halves<std::bit_cast<Word64>(0x1p84)>(x); }

  POLYMUL_INLINE V to_integers(const V& x) const {
    const V integers = L::sub(L::add_real(x, L::splat(bias)), L::splat(bias));
    return L::add(integers, L::bit_and(L::negative(integers), L::splat(q_)));
  }

  /// Three roundings lie between a·b/q and its estimate.
  static constexpr int product_bound(int left, int right) {
    return one_q / 2 + 1 + left * right * 3 / (4 * one_q);
  }
  static constexpr int sum_bound(int terms, int left) { return terms * product_bound(left, factor_bound); }
  /// A product of two residues in [0, q) is below q in magnitude, which is less than `product_bound` says.
  POLYMUL_INLINE Sum product(const V& a, const V& b) const {
    const V h = L::mul_real(a, b);
    return remainder(a, b, h, quotient(h));
  }
  POLYMUL_INLINE Sum add_product(const Sum& sum, const V& a, const V& b) const {
    return add(sum, product(a, b));
  }
  POLYMUL_INLINE V finish(const Sum& sum) const { return sum; }

 private:
  /// Its low bits count units, on either side of it.
  static constexpr auto bias = std::bit_cast<Word64>(0x1.8p52);

  static POLYMUL_INLINE Word64 exactly(Int x) { return std::bit_cast<Word64>(static_cast<double>(x)); }

  /// Each half becomes the low bits of a power of two. `Upper` may also flip the sign.
  template <Word64 Upper>
  POLYMUL_INLINE V from_halves(const V& x) const {
    const V upper = L::splat(Upper), lower = L::splat(std::bit_cast<Word64>(0x1p52));
    const V high = L::sub_real(L::bit_xor(L::upper_half(x), upper), upper);
    const V low = L::sub_real(L::bit_xor(L::bit_and(x, L::splat(UINT32_MAX)), lower), lower);
    return L::add_real(reduce<0>(high), low);
  }

  POLYMUL_INLINE V quotient(const V& a) const { return L::nearest(L::mul_real(a, L::splat(reciprocal_))); }

  POLYMUL_INLINE V remainder(const V& a, const V& b, const V& h, const V& t) const {
    const V excess = L::minus_product(h, a, b);
    return L::sub_real(L::minus_product(h, t, L::splat(real_q_)), excess);
  }

  Word64 q_, real_q_, reciprocal_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
