// IEEE 754 sums and products of doubles, rounded to the nearest, on their bits. No branch, address or count
// of a shift depends on them, and neither does the time of a multiplication.
#pragma once

#include <polymul/arith/modular64.hpp>
#include <polymul/arith/secret.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

class Binary64 {
 public:
  static constexpr Word64 sign = Word64{1} << 63, infinity = Word64{0x7FF} << 52,
                          not_a_number = Word64{0xFFF} << 51;

  static Word64 of_integer(std::int32_t x) {
    const auto bits = static_cast<Word64>(Int{x});
    const Word64 negative = sign_mask(bits);
    return (bits & sign) | rounded({(bits ^ negative) - negative, bias + top});
  }

  static Word64 sum(Word64 a, Word64 b) {
    const Word64 swap = less(a & ~sign, b & ~sign) & (a ^ b), first = a ^ swap, second = b ^ swap;
    const Word64 subtracts = sign_mask(a ^ b);
    const Unrounded x = unpacked(first), y = unpacked(second);
    // One bit is left for the carry.
    const Word64 aligned = shifted_down(y.significand >> 1, x.exponent - y.exponent);
    const Word64 total = (x.significand >> 1) + ((aligned ^ subtracts) - subtracts);
    const Word64 finite = (choose(zero_mask(total), a & b, first) & sign) | rounded({total, x.exponent + 1});
    const Word64 undefined = is_nan(first) | (~is_finite(second) & subtracts);
    return choose(undefined, not_a_number, choose(is_finite(first), finite, first));
  }

  static Word64 product(Word64 a, Word64 b) {
    const Unrounded x = normalized(unpacked(a)), y = normalized(unpacked(b));
    const Word64 finite =
        rounded({high_product(x.significand, y.significand), x.exponent + y.exponent - bias + 2});
    const Word64 both_finite = is_finite(a) & is_finite(b), has_zero = zero_mask(a << 1) | zero_mask(b << 1);
    const Word64 undefined = is_nan(a) | is_nan(b) | (~both_finite & has_zero);
    return choose(undefined, not_a_number, ((a ^ b) & sign) | choose(both_finite, finite, infinity));
  }

 private:
  static constexpr int top = 62, spare = top - 52;
  static constexpr Word64 bias = 1023;

  /// significand·2^(exponent - bias - top). The exponent has a sign. A significand that is not exact is odd.
  struct Unrounded {
    Word64 significand;
    Word64 exponent;
  };

  // Each of these gives all ones for true. The difference must not overflow.
  static Word64 less(Word64 a, Word64 b) { return sign_mask(a - b); }
  static Word64 is_finite(Word64 x) { return less(x & ~sign, infinity); }
  static Word64 is_nan(Word64 x) { return less(infinity, x & ~sign); }

  static Word64 choose(Word64 mask, Word64 a, Word64 b) { return b ^ (mask & (a ^ b)); }
  /// g++ makes a comparison of `~mask & 1`, even at -O0.
  static Word64 is_inexact(Word64 rest) { return zero_mask(rest) + 1; }

  static Unrounded unpacked(Word64 x) {
    const Word64 field = x << 1 >> 53, subnormal = zero_mask(field) & 1;
    return {(x << 12 >> 2) | (subnormal ^ 1) << top, field + subnormal};
  }

  /// Moves the leading bit, if there is one, to `top`.
  static Unrounded normalized(Unrounded x) {
    for (unsigned count = 32; count != 0; count >>= 1) {
      const Word64 has_room = zero_mask(x.significand >> (top + 1 - count));
      x = {choose(has_room, x.significand << count, x.significand), x.exponent - (has_room & count)};
    }
    return x;
  }

  static Word64 shifted_down(Word64 x, Word64 count) {
    count |= less(63, count);
    for (unsigned step = 1, place = 63; step < 64; step <<= 1, --place)
      x = choose(sign_mask(count << place), x >> step | is_inexact(x << (64 - step)), x);
    return x;
  }

  /// Needs both below 2^63.
  static Word64 high_product(Word64 a, Word64 b) {
    const auto times = [](Word64 x, Word64 y) {
      return long_product<Word64>(static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y));
    };
    const Word64 low = times(a, b), middle = times(a >> 32, b) + times(a, b >> 32) + (low >> 32);
    return (times(a >> 32, b >> 32) + (middle >> 32)) | is_inexact((low | middle) << 32);
  }

  /// Returns the bits of the magnitude. Rounding comes last, so that its carry can make the least normal
  /// number of a smaller one, or infinity of a finite one.
  static Word64 rounded(Unrounded x) {
    x = normalized(x);
    const Word64 field = x.exponent - 1, tiny = sign_mask(field), half = Word64{1} << (spare - 1);
    const Word64 m = shifted_down(x.significand, tiny & (0 - field));
    const Word64 bits = ((~tiny & field) << 52) + ((m + half - 1 + (m >> spare & 1)) >> spare);
    return ~zero_mask(m) & choose(less(field, 2046), bits, infinity);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
