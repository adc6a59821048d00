// Random points, and how likely one is to miss a wrong map. Both checkers count their points by that.
#pragma once

#include <cmath>

#include <polymul/arith/modular64.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// SplitMix64.
class RandomWords {
 public:
  explicit RandomWords(Word64 seed) : state_(seed) {}

  /// Returns a uniform word below m, which is at most 2^64.
  Word64 below(Huge m) {
    const Word64 most = static_cast<Word64>(m - 1), mask = ~Word64{0} >> __builtin_clzll(most | 1);
    for (;;) {
      if (const Word64 x = next() & mask; x <= most) return x;
    }
  }

 private:
  Word64 next() {
    Word64 x = state_ += 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
  }

  Word64 state_;
};

/// Returns m's least prime factor, or a lower bound on it.
inline double least_prime(Huge m) {
  if (wide::is_prime(m)) return static_cast<double>(m);
  Word64 d = 2;
  while (d < 1 << 16 && static_cast<Word64>(m) % d != 0) ++d;
  return static_cast<double>(d);
}

/// Returns -log2 of the chance that a map mod m, which is not zero, vanishes at a uniform point. For m's
/// least prime p that is at most 1/p if it is linear, and 2/p - 1/p² if bilinear: Schwartz and Zippel's
/// bound, applied to each operand in turn.
inline double bits_per_point(Huge m, bool bilinear) {
  const double p = least_prime(m);
  return -std::log2(bilinear ? (2 - 1 / p) / p : 1 / p);
}

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
