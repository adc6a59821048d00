// Sweeps over arrays of 64-bit words, mod a q that is data. An output may be one of its inputs.
#pragma once

#include <polymul/sweep/sweep.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns x mod q, for x < 3q and a q of at most a quarter of the lanes' range.
template <class W>
POLYMUL_INLINE W from_below_three(const W& x, const W& q) {
  return raised_if_negative(raised_if_negative(x - q, q) - q, q);
}

/// Writes residues mod a q up to 2^30, given words whose lower halves are below 3q. It finishes them in lanes
/// of 32 bits.
template <class To>
struct NarrowingPort : PortDefaults {
  static constexpr int bits = 64;
  template <class Backend>
  static constexpr Demands demands{.group = storage_multiple};

  template <class Pace, class W = typename Pace::W, class Base = MemoryCursor<Pace, Byte, 8 * sizeof(To), 0>>
  struct Cursor : Base {
    using Half = Words<typename Pace::Backend::Unit, 32>;

    POLYMUL_INLINE explicit Cursor(const NarrowingPort& port)
        : Base(reinterpret_cast<Byte*>(port.start)), q(port.q) {}

    POLYMUL_INLINE void put(std::size_t k, const W& x) { put_halves(held, k, x, earlier); }
    POLYMUL_INLINE void advance() {
      Half before = 0;
#pragma GCC unroll 8
      for (std::size_t k = 0; k < Pace::block; k += Half::count)
        put_halves(reinterpret_cast<To*>(this->at), k,
                   from_below_three(Half::template load<std::uint32_t>(held + k), q), before);
      Base::advance();
    }

    Half q;
    W earlier = 0;
    std::uint32_t held[Pace::block];
  };

  To* start;
  Word64 q;
};

/// out = a mod q, for any words. A first step leaves them below 3q.
template <class To>
void reduce_words(const WideModulus& m, To* out, const Word64* a, std::size_t count) {
  const Word64 q = m.q;
  const auto each = [&](const auto& step) { sweep_count(count, ArrayPort(out), step, ArrayPort(a)); };
  const auto finishing = [&](const auto& rough) {
    if constexpr (sizeof(To) < sizeof(Word64)) {
      if (sizeof(To) == 2 || q <= Word64{1} << 30)
        return sweep_count(count, NarrowingPort<To>{{}, out, q}, rough, ArrayPort(a));
    }
    if constexpr (sizeof(To) > 2)
      each([=]<class W>(const W& x) POLYMUL_INLINE_LAMBDA { return from_below_three(rough(x), W(q)); });
  };
  if (m.wraps()) {
    const auto masked = [q](const auto& x) POLYMUL_INLINE_LAMBDA { return x & (q - 1); };
    if constexpr (sizeof(To) == 2) {
      return finishing(masked);
    } else {
      return each(masked);
    }
  }

  const Word64 reciprocal = m.divide(joined(1, 0)).quotient;
  if (q >> 32 == 0) {
    // The upper half folds onto the lower. The quotient of that sum is estimated from both halves at once.
    const Word64 lower = reciprocal >> 32, fold = (Word64{1} << 32) - lower * q,
                 upper = reciprocal & UINT32_MAX;
    finishing([=]<class W>(const W& x) POLYMUL_INLINE_LAMBDA {
      const W high = x >> 32, quotient = (whole_product(high, W(upper)) + whole_product(x, W(lower))) >> 32;
      return whole_product(high, W(fold)) + (sizeof(To) == 2 ? x : x & UINT32_MAX) -
             whole_product(quotient, W(q));
    });
  } else if constexpr (sizeof(To) == sizeof(Word64)) {
    const auto rough = [=]<class W>(const W& x) POLYMUL_INLINE_LAMBDA {
      const W quotient = whole_product(x >> 32, W(reciprocal)) >> 32;
      return x - whole_product(quotient, W(q)) - (whole_product(quotient, W(q >> 32)) << 32);
    };
    if (q >> 62 == 0) return finishing(rough);
    each([=]<class W>(const W& x) POLYMUL_INLINE_LAMBDA {
      const W first = rough(x), second = first - q + (borrow_of(first, W(q)) & q);
      return second - q + (borrow_of(second, W(q)) & q);
    });
  }
}

/// The same for signed integers. `out` is not `a`.
inline void reduce_integers(const WideModulus& m, Word64* out, const Word64* a, std::size_t count) {
  reduce_words(m, out, a, count);
  if (m.wraps()) return;
  const auto less_radix = [q = m.q, radix = m.divide(joined(1, 0)).remainder]<class W>(const W& x,
                                                                                       const W& given) {
    const W excess = if_negative(given, W(radix));
    return x - excess + (borrow_of(x, excess) & q);
  };
  sweep_count(count, ArrayPort(out), less_radix, ArrayPort<const Word64>(out), ArrayPort(a));
}

enum class SumKind : std::uint8_t { a_plus_b, a_minus_b, minus_b };

/// Takes and gives residues in [0, q).
inline void add_words(Word64 q, SumKind sum, Word64* out, const Word64* a, const Word64* b,
                      std::size_t count) {
  // A sum is the difference with q - b.
  const Word64 flip = sum == SumKind::a_plus_b ? ~Word64{0} : 0,
               keep = sum == SumKind::minus_b ? 0 : ~Word64{0};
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
  auto step = [mask = opaque(mask)](const auto& x, const auto& y) { return y ^ ((x ^ y) & mask); };
  sweep_count(count, ArrayPort(out), step, ArrayPort(a), ArrayPort(b));
  forget(step);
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
