// Barrett multiplication whose constant is scaled up to fill its lane, at the price of one more shift. The
// smaller the factor, the nearer the result is to the centered residue. It is from "Efficient Multiplication
// of Somewhat Small Integers using Number-Theoretic Transforms".
#pragma once

#include <polymul/arith/policy/barrett.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The shift is part of the code, so a factor from a table takes Barrett's usual product.
struct RefinedBarrett : Barrett {
  static constexpr const char* name = "refined Barrett";

  static constexpr Message refusal(Zq z) { return unless(knows(z, 1), "refined Barrett needs q above 4"); }

  static constexpr bool knows(Zq z, Int b) { return b != 0 && 4 * absolute(b) < z.q && fits(z, b, 1); }

  static constexpr Range known_range(Zq z, Range a, Int b) {
    const int shift = z.bits + extra_bits(z, b);
    const Int gap = absolute(centered(b * two_to(shift), z.q));
    return symmetric((z.q + (a.magnitude() * gap >> (shift - 1))) / 2);
  }

  template <class Emitter, class Word>
  static constexpr Word multiply_known(Emitter& e, Zq z, Word a, Int b) {
    const int extra = extra_bits(z, b);
    const Word high = e.mul_high(a, e.literal(scaled(z, b, extra)));
    const Word quotient = e.shift_right(e.add(high, e.literal(two_to(extra - 1))), extra);
    const Word low = b == 1 ? a : e.mul_low(a, e.literal(b));
    return e.sub(low, e.mul_low(quotient, e.literal(z.q)));
  }

  static constexpr Range reduced_range(Zq z, Range a) { return known_range(z, a, 1); }

  template <class Emitter, class Word>
  static constexpr Word reduce(Emitter& e, Zq z, Word a) {
    return multiply_known(e, z, a, 1);
  }

 private:
  static constexpr Int scaled(Zq z, Int b, int extra) {
    return divide_nearest(b * two_to(z.bits + extra), z.q);
  }
  static constexpr bool fits(Zq z, Int b, int extra) {
    return absolute(scaled(z, b, extra)) < two_to(z.bits - 1);
  }

  static constexpr int extra_bits(Zq z, Int b) {
    const int extra = floor_log2((z.q - 1) / absolute(b)) - 1;
    return fits(z, b, extra) ? extra : extra - 1;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
