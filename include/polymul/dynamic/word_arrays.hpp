// Sweeps over arrays of 64-bit words, mod a q that is data. An output may be one of its inputs.
#pragma once

#include <polymul/sweep/sweep.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// All ones where a < b, without a sign.
template <class W>
POLYMUL_INLINE W borrow_of(const W& a, const W& b) {
  return sign_of((~a & b) | (~(a ^ b) & (a - b)));
}

/// Returns x mod q, for x < 3q < 2^63.
template <class W>
POLYMUL_INLINE W from_below_three(const W& x, const W& q) {
  return raised_if_negative(raised_if_negative(x - q, q) - q, q);
}

/// Returns x less a multiple of q, below 3q. Needs q > 2^32, and floor(2^64/q).
template <class W>
POLYMUL_INLINE W less_long_multiple(const W& x, Word64 q, Word64 reciprocal) {
  const W quotient = whole_product(x >> 32, W(reciprocal)) >> 32;
  return x - whole_product(quotient, W(q)) - (whole_product(quotient, W(q >> 32)) << 32);
}

/// out = a mod q, for any words.
template <class To>
void reduce_words(const WideModulus& m, To* out, const Word64* a, std::size_t count) {
  const auto each = [&](const auto& step) { sweep_count(count, ArrayPort(out), step, ArrayPort(a)); };
  const Word64 q = m.q;
  if (m.wraps()) return each([q](const auto& x) { return x & (q - 1); });
  const auto [reciprocal, excess] = m.divide(joined(1, 0));
  if (q >> 32 == 0) {
    // The upper half folds onto the lower. The quotient of that sum is estimated from both halves at once.
    const Word64 fold = m.divide(joined(0, Word64{1} << 32)).remainder;
    each([q, fold, upper = m.divide(fold << 32).quotient, lower = reciprocal >> 32]<class W>(const W& x) {
      const W high = x >> 32, quotient = (whole_product(high, W(upper)) + whole_product(x, W(lower))) >> 32;
      return from_below_three(whole_product(high, W(fold)) + (x & UINT32_MAX) - whole_product(quotient, W(q)), W(q));
    });
  } else if constexpr (sizeof(To) == sizeof(Word64)) {
    if (q >> 61 == 0)
      return each([q, r = reciprocal]<class W>(const W& x) { return from_below_three(less_long_multiple(x, q, r), W(q)); });
    each([q, r = reciprocal]<class W>(const W& x) {
      const W rough = less_long_multiple(x, q, r), nearer = rough - q + (borrow_of(rough, W(q)) & q);
      return nearer - q + (borrow_of(nearer, W(q)) & q);
    });
  }
}

/// The same for signed integers. `out` is not `a`.
inline void reduce_integers(const WideModulus& m, Word64* out, const Word64* a, std::size_t count) {
  reduce_words(m, out, a, count);
  if (m.wraps()) return;
  const auto less_radix = [q = m.q, radix = m.divide(joined(1, 0)).remainder]<class W>(const W& x, const W& given) {
    const W excess = if_negative(given, W(radix));
    return x - excess + (borrow_of(x, excess) & q);
  };
  sweep_count(count, ArrayPort(out), less_radix, ArrayPort<const Word64>(out), ArrayPort(a));
}

enum class SumKind : std::uint8_t { a_plus_b, a_minus_b, minus_b };

/// Takes and gives residues in [0, q).
inline void add_words(Word64 q, SumKind sum, Word64* out, const Word64* a, const Word64* b, std::size_t count) {
  // A sum is the difference with q - b.
  const Word64 flip = sum == SumKind::a_plus_b ? ~Word64{0} : 0, keep = sum == SumKind::minus_b ? 0 : ~Word64{0};
  const auto step = [=]<class W>(const W& first, const W& second) {
    const W x = first & keep, y = (second ^ flip) + (flip & (q + 1));
    return x - y + (borrow_of(x, y) & q);
  };
  sweep_count(count, ArrayPort(out), step, ArrayPort(a), ArrayPort(b));
}

/// Takes residues in [0, q), and gives signed integers in [-q/2, q/2).
inline void center_words(Word64 q, Word64* out, const Word64* a, std::size_t count) {
  const auto step = [q]<class W>(const W& x) { return x - if_negative(((q - 1) >> 1) - x, W(q)); };
  sweep_count(count, ArrayPort(out), step, ArrayPort(a));
}

/// out = a where a secret mask is all ones, and b where it is zero.
inline void select_words(Word64 mask, Word64* out, const Word64* a, const Word64* b, std::size_t count) {
  const auto step = [mask = opaque(mask)](const auto& x, const auto& y) { return y ^ ((x ^ y) & mask); };
  sweep_count(count, ArrayPort(out), step, ArrayPort(a), ArrayPort(b));
}

/// Returns base^exponent mod q, for a public exponent.
inline Word64 power_of(const WideModulus& m, Word64 base, Word64 exponent) {
  Word64 result = 1;
  for (; exponent != 0; exponent >>= 1, base = m.multiply(base, base)) {
    if ((exponent & 1) != 0) result = m.multiply(result, base);
  }
  return result;
}

/// Returns 1/x mod a prime.
inline Word64 reciprocal_of(const WideModulus& m, Word64 x) { return power_of(m, x, m.q - 2); }

}  // namespace polymul::detail::inline POLYMUL_ISA
