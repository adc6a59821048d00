// Exact division of `Words` by a constant.
#pragma once

#include <polymul/arith/words.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Stands for floor((x·factor + offset) / 2^shift).
struct ScaledQuotient {
  Word64 factor = 0;
  Word64 offset = 0;
  int shift = -1;  ///< -1 if there is none.
};

/// (x·part + offset)/divisor for x ≤ highest. Needs part, offset < divisor ≤ 2^31, and highest < 2^32.
struct Fraction {
  Word64 highest, part, offset, divisor;

  /// Returns floor(a·2^shift / divisor) and its remainder, for a < divisor and shift < 64.
  constexpr WideModulus::Division scaled(Word64 a, int shift) const {
    Word64 quotient = 0;
    for (; shift > 0; --shift, a = 2 * a % divisor) quotient = 2 * quotient + 2 * a / divisor;
    return {quotient, a};
  }

  /// Returns a quotient with this shift that is right for every x, if it finds one. Its offset is a multiple
  /// of `unit`. This is Barrett's method, made exact as in section 9.3 of Hwang, "Software Implementations of
  /// Polynomial Multiplications for Lattice-Based Cryptosystems".
  ///
  /// The fraction is a multiple of 1/divisor, so an estimate has its floor if it exceeds it by less than
  /// that. The excess is linear in x, so the two ends decide. It is counted here in units of
  /// 1/(divisor·2^shift).
  constexpr ScaledQuotient exact(int shift, Word64 unit) const {
    const WideModulus::Division slope = scaled(part, shift), start = scaled(offset, shift);
    const bool rounds_up = 2 * slope.remainder > divisor;
    const Word64 drift = highest * (rounds_up ? divisor - slope.remainder : slope.remainder),
                 needed = start.remainder + (rounds_up ? 0 : drift);
    const Word64 added = round_up(start.quotient + divide_up(needed, divisor), unit),
                 spare = (added - start.quotient) * divisor - needed;
    if ((spare + drift) >> shift != 0) return {};
    return {slope.quotient + (rounds_up ? 1 : 0), added, shift};
  }

  /// The same for any offset. Where `exact` cannot show one, it tries every x, so `highest` must be small.
  constexpr ScaledQuotient by_trial(int shift) const {
    if (const ScaledQuotient shown = exact(shift, 1); shown.shift >= 0) return shown;
    const WideModulus::Division slope = scaled(part, shift);
    const Word64 factor = slope.quotient + (2 * slope.remainder > divisor ? 1 : 0);
    Int least = 0, most = two_to(shift) - 1;
    for (Word64 x = 0; x <= highest && least <= most; ++x) {
      const auto needed = static_cast<Int>(((x * part + offset) / divisor << shift) - x * factor);
      least = larger(least, needed), most = smaller(most, needed + two_to(shift) - 1);
    }
    return least <= most ? ScaledQuotient{factor, static_cast<Word64>(least), shift} : ScaledQuotient{};
  }

  /// Returns one whose product and sum fit a lane of so many bits.
  constexpr ScaledQuotient by_low_product(int bits) const {
    for (int shift = 0; shift < bits; ++shift) {
      const ScaledQuotient found = exact(shift, 1);
      if (found.shift >= 0 && (highest * found.factor + found.offset) >> bits == 0) return found;
    }
    return {};
  }

  /// Returns one that needs only the upper half of a product of two such lanes.
  constexpr ScaledQuotient by_high_product(int bits) const {
    for (int shift = bits; shift < smaller(2 * bits, 62); ++shift) {
      const ScaledQuotient found = exact(shift, Word64{1} << bits);
      if (found.shift < 0 || found.factor >> bits != 0) continue;
      if (((highest * found.factor >> bits) + (found.offset >> bits)) >> bits == 0) return found;
    }
    return {};
  }

  /// Returns a factor whose high product with x is the quotient, or 1 less. Rounded down, it loses less than
  /// `highest`/2^bits. Where that and the offset could lose a whole 1, rounding up gains less than the
  /// offset.
  constexpr Word64 estimating_factor(int bits) const {
    const WideModulus::Division slope = scaled(part, bits);
    return slope.quotient + (highest * slope.remainder > (divisor - offset) << bits ? 1 : 0);
  }
};

/// Divides x·Factor + Offset by Divisor, for any x ≤ Highest.
/// Needs Highest < 2^64, Factor ≤ 2^64, 0 ≤ Offset < Divisor ≤ 2^64, and a quotient below 2^64.
template <Huge Highest, Huge Factor, Huge Offset, Huge Divisor>
class ConstantDivision {
  template <Huge X>
  static constexpr auto exact = static_cast<UnsignedHuge>(X);

 public:
  static constexpr auto highest_quotient =
      static_cast<Huge>((exact<Highest> * exact<Factor> + exact<Offset>) / exact<Divisor>);

  /// The lanes must have at least so many.
  static constexpr int bits =
      larger(unsigned_lane_bits(larger(Highest, highest_quotient)), signed_lane_bits(Divisor));

  static constexpr Huge whole = Factor / Divisor, part = Factor % Divisor;
  static constexpr Fraction fraction{static_cast<Word64>(Highest), static_cast<Word64>(part),
                                     static_cast<Word64>(Offset), static_cast<Word64>(Divisor)};

  template <class W>
  struct Result {
    W quotient;
    W remainder;
  };

  template <class W>
  static POLYMUL_INLINE Result<W> of(const W& x) {
    const W quotient = part_of(x);
    return {x * whole + quotient, x * part + Offset - quotient * Divisor};
  }

  /// The same remainder, sooner.
  template <class W>
  static POLYMUL_INLINE W remainder(const W& x) {
    if constexpr (wide::is_power_of_two(Divisor)) {
      return (x * part + Offset) & (Divisor - 1);
    } else if constexpr (bits <= 32) {
      return lifted<Divisor>(excess(x, estimate(x)));
    } else {
      return x.each([](Word64 lane) POLYMUL_INLINE_LAMBDA { return divide_long(lane).remainder; });
    }
  }

 private:
  /// Returns floor((x·part + Offset)/Divisor).
  template <class W>
  static POLYMUL_INLINE W part_of(const W& x) {
    constexpr int shift = wide::floor_log2(Divisor);
    constexpr bool shifts = wide::is_power_of_two(Divisor) && shift < W::bits;
    if constexpr (shifts &&
                  exact<Highest> * exact<part> + exact<Offset> <= greatest_value<typename W::Lane>) {
      return (x * part + Offset) >> shift;
    } else if constexpr (shifts && part == 1) {
      // The numerator may overflow, so the offset is added to the low bits alone.
      return (x >> shift) + (((x & (Divisor - 1)) + Offset) >> shift);
    } else if constexpr (bits <= 32) {
      return by_one_product(x);
    } else {
      return x.each([](Word64 lane) POLYMUL_INLINE_LAMBDA { return divide_long(lane).quotient; });
    }
  }

  template <class W>
  static POLYMUL_INLINE W by_one_product(const W& x) {
    constexpr int widest = smaller(W::bits, 32);
    constexpr ScaledQuotient low = fraction.by_low_product(widest), own = fraction.by_high_product(bits),
                             high = own.shift >= 0 ? own : fraction.by_high_product(widest);
    if constexpr (low.shift >= 0) {
      return (x * low.factor + low.offset) >> low.shift;
    } else if constexpr (constexpr int width = own.shift >= 0 ? bits : widest; high.shift >= 0) {
      return (high_product(x, W(high.factor), of_width<width>) + (high.offset >> width)) >>
             (high.shift - width);
    } else {
      // No constant is exact in these lanes. A correction takes less than wider ones would.
      const W guess = estimate(x);
      return guess + 1 + sign_of(excess(x, guess));
    }
  }

  template <class W>
  static POLYMUL_INLINE W estimate(const W& x) {
    constexpr Word64 factor = fraction.estimating_factor(bits);
    return high_product(x, W(factor), of_width<bits>);
  }

  /// Returns what one more than the guess would leave, which is within ±Divisor.
  template <class W>
  static POLYMUL_INLINE W excess(const W& x, const W& guess) {
    return x * part + (Offset - Divisor) - guess * Divisor;
  }

  static POLYMUL_INLINE WideModulus::Division divide_long(Word64 x) {
    if constexpr (wide::is_power_of_two(Divisor)) {
      const UnsignedHuge numerator = x * exact<part> + exact<Offset>;
      return {low_word(numerator >> wide::floor_log2(Divisor)), low_word(numerator & exact<Divisor - 1>)};
    } else {
      constexpr WideModulus divisor = WideModulus::of(Divisor);
      return divisor.divide_shifted(x * exact<(part << divisor.shift)> + exact<(Offset << divisor.shift)>);
    }
  }
};

/// The bits that `bounded_residue` needs its lanes to have.
constexpr int residue_lane_bits(Huge q, Huge lowest, Huge highest) {
  return larger(signed_lane_bits(q), wide::is_power_of_two(q) ? 16 : unsigned_lane_bits(highest - lowest));
}

/// Returns x mod Q, for an x from Lowest to Highest, in two's complement.
template <Huge Q, Huge Lowest, Huge Highest, class W>
POLYMUL_INLINE W bounded_residue(const W& x) {
  // A sign is read from the top bit of a lane.
  constexpr Huge reach = smaller(Q - 1, Huge{int_max});
  if constexpr (Lowest >= 0 && Highest < Q) {
    return x;
  } else if constexpr (wide::is_power_of_two(Q) || (Lowest >= -reach - 1 && Highest <= reach)) {
    return lifted<Q>(x);
  } else if constexpr (Lowest >= 0 && Highest / 2 <= reach) {
    return difference_mod<Q>(x, W(Q));
  } else {
    return ConstantDivision<Highest - Lowest, 1, static_cast<Huge>(wide::residue(Lowest, Q)), Q>::remainder(
        x - Lowest);
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
