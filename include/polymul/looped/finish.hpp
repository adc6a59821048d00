// From a looped plan's channels to a stored polynomial: the Chinese remainder theorem, and a sparse f.
#pragma once

#include <polymul/looped/plan.hpp>
#include <polymul/support/scratch.hpp>
#include <polymul/sweep/sweep.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The explicit form of Bernstein and Sorenson, "Modular exponentiation via the explicit Chinese remainder
/// theorem": with y = x·p/P mod p for each prime, x is Σ y·P/p - k·P, where k is the integer nearest to
/// Σ y/p. Each p is so near one power of two that a shift gives k.
template <int Channels, bool Wraps, class Lane, class Coefficient>
void explicit_crt(const LoopedPlan& plan, Coefficient* out, const Lane* y, std::size_t count) {
  const WideModulus m = plan.modulus;
  const int bits = plan.method.modulus_bits(), shift = Wraps ? 0 : m.shift;
  const std::size_t gap = plan.image_bytes / sizeof(Lane);
  const Word64 minus_product = plan.minus_product << shift;
  Word64 cofactors[static_cast<unsigned>(Channels)];
  for (int c = 0; c < Channels; ++c) cofactors[c] = plan.channels[c].cofactor << shift;
  const Word64 half = Word64{1} << (bits - 1);
  [&]<std::size_t... C>(std::index_sequence<C...> /*channels*/) {
    if constexpr (Wraps) {
      const auto combined = [=](auto... parts) {
        return (((parts * cofactors[C]) + ...) + ((half + ... + parts) >> bits) * minus_product) & (m.q - 1);
      };
      sweep_count<64>(count, ArrayPort(out), combined, ArrayPort(y + C * gap)...);
    } else {
      for (std::size_t i = 0; i < count; ++i) {
        const UnsignedHuge sum = ((UnsignedHuge{y[C * gap + i]} * cofactors[C]) + ...) +
                                 UnsignedHuge{(half + ... + y[C * gap + i]) >> bits} * minus_product;
        out[i] = static_cast<Coefficient>(m.divide_shifted(sum).remainder);
      }
    }
  }(std::make_index_sequence<Channels>());
}

/// Writes `count` coefficients mod q, given each channel's lanes in `sums`.
template <class Lane, class Coefficient, int Channels = max_looped_channels>
void combine_channels(const LoopedPlan& plan, Coefficient* out, const Byte* sums, std::size_t count) {
  if (plan.channels.size == Channels) {
    const auto* const y = reinterpret_cast<const Lane*>(sums);
    plan.modulus.wraps() ? explicit_crt<Channels, true>(plan, out, y, count)
                         : explicit_crt<Channels, false>(plan, out, y, count);
  } else if constexpr (Channels > 1) {
    combine_channels<Lane, Coefficient, Channels - 1>(plan, out, sums, count);
  }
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
    return each([q = m.q, flip = factor == 1 ? ~Word64{0} : 0]<class W>(const W& x, const W& y) {
      return raised_if_negative(x - ((y ^ flip) + (flip & (q + 1))), W(q));
    });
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
