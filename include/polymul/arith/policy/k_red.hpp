// K-RED and K-RED-2x, from Longa and Naehrig's "Speeding up the Number Theoretic Transform for Faster Ideal
// Lattice-Based Cryptography". For q = k·2^m + l, k·2^m ≡ -l, so the digits of a product in base 2^m can be
// summed with small weights.
#pragma once

#include <polymul/arith/range.hpp>
#include <polymul/support/text.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct KForm {
  Int k;
  int m;
  Int l;

  /// Returns the form of an odd q whose |l|/2^m is least, since a product shrinks by that ratio.
  static constexpr KForm of(Zq z) {
    KForm best{z.q / 2, 1, 1};
    for (int m = 2; m < z.bits && two_to(m - 1) < z.q; ++m) {
      const Int l = centered(z.q, two_to(m)), k = (z.q - l) >> m;
      if (gcd(k, z.q) == 1 && absolute(l) << best.m <= absolute(best.l) << m) best = {k, m, l};
    }
    return best;
  }
};

/// `Folds` is 1 for K-RED, which gives k·C0 - l·C1, and 2 for K-RED-2x, which gives k²·C0 - k·l·C1 + l²·C2.
template <int Folds>
struct KRed {
  static constexpr const char* name = Folds == 1 ? "K-RED" : "K-RED-2x";

  static constexpr Message refusal(Zq z) {
    if (z.q % 2 == 0) return say(name, " needs an odd modulus, and ", z.q, " is even");
    if (z.bits == 16 && !takes_one_product(z)) return say(name, " needs 32-bit lanes for q = ", z.q);
    const KForm f = KForm::of(z);
    return unless(lane_range(z.bits).contains(range(z, z.center(), {})), name,
                  " needs q = k*2^m + l with small k and l, and ", z.q, " = ", f.k, "*2^", f.m, " + ", f.l,
                  " overflows ", z.bits, " bits");
  }

  /// True if a lane holds the product of a twiddle and a value of several times q, as in the paper.
  static constexpr bool takes_one_product(Zq z) { return z.q < two_to(z.bits / 2 - 2); }

  /// Stores b/k^Folds, which cancels the stray factor.
  static constexpr void precompute(Zq z, Int b, Int* parts) {
    parts[0] = centered(b * power_mod(inverse_mod(KForm::of(z).k, z.q), Folds, z.q), z.q);
    parts[1] = 0;
  }

  /// The result grows with the input, and may not fit a lane. The recorder then reduces the input first.
  static constexpr Range range(Zq z, Range a, Factor /*b*/) {
    const KForm f = KForm::of(z);
    const Range product = symmetric(a.magnitude() * (z.q / 2));
    if (takes_one_product(z) && !lane_range(z.bits).contains(product)) return product;
    const Int top = (a.magnitude() * (z.q / 2) >> Folds * f.m) + 1, digit = two_to(f.m) - 1;
    if (Folds == 1) return Range{0, f.k * digit} + symmetric(absolute(f.l) * top);
    const Int middle = -f.k * f.l * digit;
    return Range{smaller<Int>(middle, 0), f.k * f.k * digit + larger<Int>(middle, 0)} +
           symmetric(f.l * f.l * top);
  }

  template <class Emitter, class Word>
  static constexpr Word multiply(Emitter& e, Zq z, Word a, const Word* parts) {
    const KForm f = KForm::of(z);
    const bool is_whole = takes_one_product(z);
    const Word low = e.mul_low(a, parts[0]), high = is_whole ? low : e.mul_high(a, parts[0]),
               mask = e.literal(two_to(f.m) - 1);
    const auto shifted = [&](int count) {
      if (is_whole) return e.shift_right(low, count);
      if (count >= z.bits) return e.shift_right(high, count - z.bits);
      const Word rest = e.bit_and(e.shift_right(low, count), e.literal(two_to(z.bits - count) - 1));
      return e.add(e.shift_left(high, z.bits - count), rest);
    };
    const auto times = [&](Word x, Int c) { return c == 1 ? x : e.mul_low(x, e.literal(c)); };
    const auto plus = [&](Word sum, Word x, Int c) {
      return c < 0 ? e.sub(sum, times(x, -c)) : e.add(sum, times(x, c));
    };
    const Word c0 = e.bit_and(low, mask), c1 = shifted(f.m);
    if (Folds == 1) return plus(times(c0, f.k), c1, -f.l);
    const Word first = times(c0, f.k * f.k), partial = plus(first, e.bit_and(c1, mask), -f.k * f.l);
    return plus(partial, shifted(2 * f.m), f.l * f.l);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
