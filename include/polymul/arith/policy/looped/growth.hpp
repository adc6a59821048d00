// How the values of a looped transform grow, and the modulus that its policies work under.
#pragma once

#include <polymul/arith/secret64.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A bound on a value's magnitude is counted in sixteenths of q.
inline constexpr int one_q = 16;

/// What a policy promises, for every q that it takes.
struct Growth {
  int limit;    ///< The most that a lane holds.
  int product;  ///< A product by a constant is within this,
  int slope;    ///< plus so many 256ths of the other factor's bound.
  int least;    ///< The lowest bound that reductions reach.
  bool halves;  ///< True if one reduction only halves a bound, to a multiple of q.
  bool closed;  ///< True if sums and differences come out reduced.

  constexpr int of_product(int a) const { return product + divide_up(a * slope, 256); }
  constexpr int of_sum(int a, int b) const { return closed ? least : a + b; }
  constexpr int reduced(int a) const { return halves ? round_up(divide_up(a, 2), one_q) : least; }
  /// Returns the bound after as many reductions as bring a within `target`.
  constexpr int narrowed(int a, int target) const { return a <= target ? a : narrowed(reduced(a), target); }
};

struct OddModulus {
  WideModulus wide;
  Word64 inverse;  ///< 1/q mod 2^64.

  static constexpr OddModulus of(Word64 q) {
    return {WideModulus::of(static_cast<Huge>(q)), inverse_of_odd(q)};
  }

  /// Returns floor(w·2^bits/q) and w·2^bits mod q. Needs w < q and bits ≤ 64.
  POLYMUL_INLINE WideModulus::Division scaled(Word64 w, int bits) const {
    return wide.divide(UnsignedHuge{w} << bits);
  }
};

/// Brings x from within `From` to within `To`, by policy P's reductions.
template <int From, int To, class P>
POLYMUL_INLINE typename P::V within_bound(const P& p, const typename P::V& x) {
  static_assert(From <= P::growth.limit && To >= P::growth.least);
  if constexpr (From <= To) {
    return x;
  } else {
    return within_bound<P::growth.reduced(From), To>(p, p.template reduce<From>(x));
  }
}

/// Takes integers in [0, q), and gives values within `one_q`. The one policy with no stray factor works on
/// doubles, and so must convert them.
template <class P>
POLYMUL_INLINE typename P::V from_residues([[maybe_unused]] const P& p, const typename P::V& x) {
  if constexpr (P::stray_bits == 0) return p.from_integers(x);
  return x;
}

/// Returns x·w as integers in [0, q), for an x within `Bound` and the two parts of a w that all lanes share.
template <int Bound, class P>
POLYMUL_INLINE typename P::V scaled_integers(const P& p, const typename P::V& x, const typename P::V& w,
                                             const typename P::V& second_part) {
  const typename P::V scaled = p.template times<true>(x, w, second_part);
  return p.to_integers(within_bound<P::growth.of_product(Bound), P::exit_bound>(p, scaled));
}

}  // namespace polymul::detail::inline POLYMUL_ISA
