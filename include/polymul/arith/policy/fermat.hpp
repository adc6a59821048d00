// Arithmetic mod a Fermat number 2^h + 1, where 2^h ≡ -1: a number's residue is its low digit less the rest.
// The roots of unity of order up to 2h are powers of two, so those twiddles are shifts.
#pragma once

#include <polymul/arith/policy/special_form.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct Fermat {
  static constexpr const char* name = "Fermat";

  static constexpr Message refusal(Zq z) {
    const bool fermat = is_power_of_two(z.q - 1) && is_power_of_two(floor_log2(z.q));
    return unless(fermat, "Fermat needs q = 2^(2^t) + 1, such as 257 or 65537, and q is ", z.q);
  }

  /// True if a lane holds sums of whole products. Otherwise only the shifts are worth having.
  static constexpr bool multiplies_in_lane(Zq z) { return 4 * floor_log2(z.q) <= z.bits; }

  static constexpr void precompute(Zq /*z*/, Int b, Int* parts) {
    parts[0] = b;
    parts[1] = 0;
  }

  static constexpr Range range(Zq z, Range a, Factor /*b*/) {
    const Range product = symmetric(a.magnitude() * (z.q / 2));
    return lane_range(z.bits).contains(product) ? reduced_range(z, product) : product;
  }

  template <class Emitter, class Word>
  static constexpr Word multiply(Emitter& e, Zq z, Word a, const Word* parts) {
    return reduce(e, z, e.mul_low(a, parts[0]));
  }

  static constexpr bool knows(Zq /*z*/, Int b) { return is_power_of_two(absolute(b)); }

  static constexpr Range known_range(Zq z, Range a, Int b) {
    const int rest = floor_log2(z.q) - floor_log2(absolute(b));
    const Range low{0, z.q - 1 - absolute(b)}, high{a.low >> rest, a.high >> rest};
    return b > 0 ? low - high : high - low;
  }

  /// The bits that a shift moves past the digit come back with a minus.
  template <class Emitter, class Word>
  static constexpr Word multiply_known(Emitter& e, Zq z, Word a, Int b) {
    const int count = floor_log2(absolute(b)), rest = floor_log2(z.q) - count;
    const Word low = e.shift_left(e.bit_and(a, e.literal(two_to(rest) - 1)), count);
    const Word high = e.shift_right(a, rest);
    return b > 0 ? e.sub(low, high) : e.sub(high, low);
  }

  static constexpr Range reduced_range(Zq z, Range a) { return SpecialForm::reduced_range(z, a); }

  template <class Emitter, class Word>
  static constexpr Word reduce(Emitter& e, Zq z, Word a) {
    return SpecialForm::reduce(e, z, a);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
