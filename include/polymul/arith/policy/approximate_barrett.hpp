// Barrett multiplication whose quotient comes from half-lane products, for processors whose long multiply is
// slow or leaks. It is derived in Hwang's "Software Implementations of Polynomial Multiplications for
// Lattice-Based Cryptosystems".
#pragma once

#include <polymul/arith/policy/floor_barrett.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// If it `Rounds` one of the two middle products, the result is nearer to 0 by q/2.
template <bool Rounds>
struct BarrettByHalves {
  static constexpr const char* name = Rounds ? "half-approximate Barrett" : "approximate Barrett";

  static constexpr Message refusal(Zq z) {
    return unless((Rounds ? 11 * z.q + 8 : 13 * z.q + 4) < 4 * two_to(z.bits - 1), name, " needs ",
                  Rounds ? "2.75" : "3.25", " q below 2^", z.bits - 1, ", and q is ", z.q);
  }

  static constexpr void precompute(Zq z, Int b, Int* parts) { FloorBarrett::precompute(z, b, parts); }

  /// The quotient drops the product of the low halves and two fractions, each less than 1.
  static constexpr Range range(Zq z, Range a, Factor b) {
    return FloorBarrett::range(z, a, b) +
           (Rounds ? Range{-(z.q + 1) / 2, (3 * z.q + 1) / 2} : Range{0, 2 * z.q});
  }

  template <class Emitter, class Word>
  static constexpr Word multiply(Emitter& e, Zq z, Word a, const Word* parts) {
    const int half = z.bits / 2;
    const Word mask = e.literal(two_to(half) - 1);
    const Word a_high = e.shift_right(a, half), b_high = e.shift_right(parts[1], half);
    const Word middle = e.mul_low(e.bit_and(a, mask), b_high);
    const Word first = e.shift_right(Rounds ? e.add(middle, e.literal(two_to(half - 1))) : middle, half);
    const Word second = e.shift_right(e.mul_low(a_high, e.bit_and(parts[1], mask)), half);
    const Word quotient = e.add(e.add(e.mul_low(a_high, b_high), first), second);
    const Word low = e.mul_low(a, parts[0]);
    return e.sub(low, e.mul_low(quotient, e.literal(z.q)));
  }
};

using ApproximateBarrett = BarrettByHalves<false>;
using HalfApproximateBarrett = BarrettByHalves<true>;

}  // namespace polymul::detail::inline POLYMUL_ISA
