// Montgomery multiplication and exponentiation modulo a secret odd number m, with R = 2^Bits. The method is
// that of "Efficient Multiplication of Somewhat Small Integers using Number-Theoretic Transforms".
#pragma once

#include <bit>
#include <optional>
#include <span>

#include "product.hpp"

namespace big_integers {

template <std::size_t Bits>
class Modulus {
  /// Keeps the constructor for `from`.
  struct Odd {
    const Natural<Bits>& m;
  };

 public:
  using Number = Natural<Bits>;

  /// Returns nothing if m is even, which is all that becomes public.
  static std::optional<Modulus> from(const Number& m) {
    if (!pm::declassify(pm::Mask::from(m.words[0] & 1))) return std::nullopt;
    return std::optional<Modulus>(std::in_place, Odd{m});
  }

  explicit Modulus(Odd odd) : m_(odd.m), m_factor_(m_), inverse_factor_(inverse_mod_r(m_factor_, m_)) {
    r_ = reduce_once(Number{{1}}, pm::Mask());
    for (std::size_t i = 0; i < Bits; ++i) r_ = twice(r_);

    // R^2 is the Montgomery form of 2^Bits.
    r_squared_ = r_;
    constexpr int squarings = std::countr_zero(Bits);
    for (std::size_t i = 0; i < Bits >> squarings; ++i) r_squared_ = twice(r_squared_);
    for (int i = 0; i < squarings; ++i) r_squared_ = montgomery_square(r_squared_);
  }

  /// Returns a number congruent to a·b/R mod m. It is less than m if a or b is.
  Number montgomery_multiply(const Number& a, const Number& b) const { return over_r(Digits(a), Digits(b)); }

  Number montgomery_square(const Number& a) const {
    const Factor<Bits> factor(a);
    return over_r(factor, factor);
  }

  /// Return a·R mod m and a/R mod m, for any a.
  Number to_montgomery(const Number& a) const { return montgomery_multiply(a, r_squared_); }
  Number from_montgomery(const Number& a) const { return montgomery_multiply(a, Number{{1}}); }

  /// Returns a^exponent mod m, for any a. The exponent's least significant word is first, and only its length
  /// is public. The table takes 2^Window numbers on the stack.
  template <std::size_t Window = 6>
  Number power(const Number& a, std::span<const Word> exponent) const {
    static_assert(Window >= 1 && Window <= 8, "a window has 1 to 8 bits");
    std::array<Number, 1U << Window> powers{r_, to_montgomery(a)};
    const Factor<Bits> base(powers[1]);
    for (std::size_t k = 2; k < powers.size(); ++k) powers[k] = over_r(base, Digits(powers[k - 1]));

    // The windows go from the top, so the last may be shorter.
    Number result = r_;
    Word window = 0;
    std::size_t held = 0;
    bool is_first = true;
    for (std::size_t bit = exponent.size() * word_bits; bit-- != 0;) {
      window = window << 1 | (exponent[bit / word_bits] >> bit % word_bits & 1);
      if (!is_first) result = montgomery_square(result);
      if (++held < Window && bit != 0) continue;
      result = is_first ? look_up(powers, window) : montgomery_multiply(result, look_up(powers, window));
      window = 0;
      held = 0;
      is_first = false;
    }
    return from_montgomery(result);
  }

  /// The same for an exponent that is public, such as 65537.
  Number public_power(const Number& a, Word exponent) const {
    const Number base = to_montgomery(a);
    Number result = exponent == 0 ? r_ : base;
    for (Word bit = std::bit_floor(exponent) >> 1; bit != 0; bit >>= 1) {
      result = montgomery_square(result);
      if ((exponent & bit) != 0) result = montgomery_multiply(result, base);
    }
    return from_montgomery(result);
  }

 private:
  using Digits = typename Products<Bits>::Digits;

  /// Returns table[index], having read every entry.
  static Number look_up(std::span<const Number> table, Word index) {
    Number entry;
    for (Word k = 0; k < table.size(); ++k) assign_if(~pm::Mask::from(k ^ index), entry, table[k]);
    return entry;
  }

  /// Returns 1/m mod R. Newton's step x ← x·(2 - m·x) doubles the number of bits that are right.
  static Number inverse_mod_r(const Factor<Bits>& m_factor, const Number& m) {
    Number x{{1}};
    for (std::size_t right = 1; right < word_bits; right *= 2) x.words[0] *= 2 - m.words[0] * x.words[0];
    for (std::size_t right = word_bits; right < Bits; right *= 2) {
      const Factor x_factor(x);
      Number correction{{2}};
      static_cast<void>(subtract(correction, low_half(m_factor * x_factor)));  // Mod R.
      x = low_half(x_factor * Factor(correction));
    }
    return x;
  }

  /// Returns a number congruent to t/R mod m, for t = a·b. It is less than m if t < m·R.
  template <class A, class B>
  Number over_r(const A& a, const B& b) const {
    Number low, difference, l;
    Products<Bits>::multiply(a, b, low, &difference);
    Products<Bits>::multiply(inverse_factor_, Digits(low), l);
    // l·m ≡ t mod R, so (t - l·m)/R is the difference of the high halves, which is more than -m.
    const pm::Mask negative = subtract(difference, Products<Bits>::high_from_low(m_factor_, Digits(l), low));
    Number correction;
    assign_if(negative, correction, m_);
    static_cast<void>(add(difference, correction));  // Its carry cancels the borrow.
    return difference;
  }

  /// Returns a mod m, or (a + R) mod m if it overflowed. That number must be less than 2m.
  Number reduce_once(const Number& a, pm::Mask overflowed) const {
    Number reduced = a;
    const pm::Mask less = subtract(reduced, m_);
    assign_if(less & ~overflowed, reduced, a);
    return reduced;
  }

  /// Returns 2a mod m, for a < m.
  Number twice(Number a) const {
    const pm::Mask overflowed = add(a, a);
    return reduce_once(a, overflowed);
  }

  Number m_;
  Factor<Bits> m_factor_, inverse_factor_;
  Number r_, r_squared_;  ///< Mod m.
};

}  // namespace big_integers
