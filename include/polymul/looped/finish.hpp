// From a looped plan's channels to a stored polynomial: the Chinese remainder theorem, and a sparse f.
#pragma once

#include <polymul/looped/plan.hpp>
#include <polymul/support/scratch.hpp>
#include <polymul/sweep/sweep.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A public factor mod a q up to 2^31, for lanes of 32 bits.
struct ShortFactor {
  ShortFactor(const WideModulus& m, Word64 w)
      : value(w), quotient(m.divide(UnsignedHuge{w} << 32).quotient), q(m.q) {}

  /// Returns x·w mod q, for any x.
  template <class W>
  POLYMUL_INLINE W operator()(const W& x) const {
    return raised_if_negative(x * value - high_product(x, W(quotient), of_width<32>) * q - q, W(q));
  }

  Word64 value, quotient, q;
};

/// The explicit form of Bernstein and Sorenson, "Modular exponentiation via the explicit Chinese remainder
/// theorem": with y = x·p/P mod p for each prime, x is Σ y·P/p - k·P, where k is the integer nearest to
/// Σ y/p. Each p, times its weight, is so near one power of two that a shift gives k.
template <class Lane, class Coefficient, std::size_t... C>
void explicit_crt(const LoopedPlan& plan, Coefficient* out, const Lane* y, std::size_t count,
                  std::index_sequence<C...> /*channels*/) {
  const WideModulus m = plan.modulus;
  const std::size_t gap = plan.image_bytes / sizeof(Lane);
  const int bits = plan.fraction_bits();
  const Word64 half = Word64{1} << (bits - 1), minus_product = plan.minus_product;
  const Word64 weights[] = {plan.channels[C].weight...}, cofactors[] = {plan.channels[C].cofactor...};
  const auto quotient = [=](const auto&... parts) POLYMUL_INLINE_LAMBDA {
    return (half + ... + (sizeof(Lane) == 2 ? parts * weights[C] : parts)) >> bits;
  };
  const auto sum = [=](const auto&... parts) POLYMUL_INLINE_LAMBDA {
    return ((parts * cofactors[C]) + ...) + quotient(parts...) * minus_product;
  };
  const auto each = [&](const auto& step) {
    sweep_count<32>(count, ArrayPort(out), step, ArrayPort(y + C * gap)...);
  };

  if (m.wraps()) return each([=](const auto&... parts) { return sum(parts...) & (m.q - 1); });
  if constexpr (sizeof(Lane) == 2) {
    each([=, reduce = ShortFactor(m, 1)](const auto&... parts) { return reduce(sum(parts...)); });
  } else {
    if constexpr (sizeof(Lane) == 4) {
      if (combines_in_32_bits(32, plan.job.ring.q)) {
        const ShortFactor last(m, minus_product), factors[] = {ShortFactor(m, cofactors[C])...};
        return each([=](const auto&... parts) {
          auto total = last(quotient(parts...));
          ((total = raised_if_negative(total + factors[C](parts) - m.q, decltype(total)(m.q))), ...);
          return total;
        });
      }
    }
    const Word64 shifted[] = {cofactors[C] << m.shift...}, shifted_product = minus_product << m.shift;
    for (std::size_t i = 0; i < count; ++i) {
      const UnsignedHuge whole = ((UnsignedHuge{y[C * gap + i]} * shifted[C]) + ...) +
                                 UnsignedHuge{quotient(Word64{y[C * gap + i]}...)} * shifted_product;
      out[i] = static_cast<Coefficient>(m.divide_shifted(whole).remainder);
    }
  }
}

/// Writes `count` coefficients mod q, given each channel's lanes in `sums`.
template <class Lane, class Coefficient>
void combine_channels(const LoopedPlan& plan, Coefficient* out, const Byte* sums, std::size_t count) {
  const auto* const y = reinterpret_cast<const Lane*>(sums);
  static_assert(max_looped_channels == 3);
  if (plan.channels.size == 1) explicit_crt(plan, out, y, count, std::make_index_sequence<1>());
  if (plan.channels.size == 2) explicit_crt(plan, out, y, count, std::make_index_sequence<2>());
  if (plan.channels.size == 3) explicit_crt(plan, out, y, count, std::make_index_sequence<3>());
}

/// to += from·factor mod q, for a public factor within ±q.
template <class Coefficient>
void add_multiple(const WideModulus& modulus, Coefficient* __restrict to, const Coefficient* __restrict from,
                  std::size_t count, Int factor) {
  const WideModulus m = modulus;
  const Word64 w = static_cast<Word64>(factor) + (factor < 0 ? m.q : 0);
  const auto each = [&](const auto& step) {
    sweep_count(count, ArrayPort(+to), step, ArrayPort<const Coefficient>(to), ArrayPort(+from));
  };
  if (m.wraps()) return each([w, mask = m.q - 1](auto x, auto y) { return (x + y * w) & mask; });
  // A sum is the difference with q - y. The lanes need a bit for its sign.
  if (absolute(factor) == 1 && m.q >> (8 * sizeof(Coefficient) - 1) == 0)
    return each(
        [q = m.q, flip = factor == 1 ? ~Word64{0} : 0]<class W>(const W& x, const W& y)
            POLYMUL_INLINE_LAMBDA { return raised_if_negative(x - ((y ^ flip) + (flip & (q + 1))), W(q)); });
  for (std::size_t i = 0; i < count; ++i) {
    to[i] =
        static_cast<Coefficient>(factor == -1 ? m.subtract(to[i], from[i])
                                              : m.add(to[i], factor == 1 ? from[i] : m.multiply(from[i], w)));
  }
}

/// Reduces a whole product mod a sparse f in place, from the top, by as many coefficients at a time as land
/// below their own places.
template <class AnyPlan, class Coefficient>
void fold_whole(const AnyPlan& plan, Coefficient* c) {
  const WideQuotient& ring = plan.job.ring;
  const std::size_t n = plan.degree(), reach = n - static_cast<std::size_t>(ring.top_exponent());
  for (std::size_t end = 2 * n - 1; end > n;) {
    const std::size_t begin = larger(n, end - reach);
    for (int t = 0; t < ring.term_count; ++t)
      add_multiple(plan.modulus, c + (begin - n) + ring.terms[t].exponent, c + begin, end - begin,
                   ring.terms[t].coefficient);
    end = begin;
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
