// Multiplies integers as polynomials: write each in base B = 2^16, multiply in Z[x], and evaluate at x = B.
//
// With n digits, the product is taken mod x^n - 1 and mod x^n + 1. Half the sum of the two is its low half,
// and half their difference its high half. Each is taken mod three primes, which are small enough for 16-bit
// lanes.
#pragma once

#include <bit>
#include <cstring>
#include <tuple>

#include "residues.hpp"

namespace big_integers {

/// The rings for numbers of one size, and the ways to a product's halves.
template <std::size_t Bits>
struct Products {
  static constexpr std::size_t n = Bits / digit_bits;
  using Number = Natural<Bits>;

  template <std::size_t I, bool Cyclic>
  using Ring = pm::Ring<Primes<n>::q[I], Cyclic ? pm::cyclic(n) : pm::negacyclic(n)>;

  /// An operand for one use.
  class Digits {
   public:
    explicit Digits(const Number& a) {
      for (std::size_t i = 0; i < a.size; ++i) {
        digits_[2 * i] = static_cast<Digit>(a.words[i]);
        digits_[2 * i + 1] = static_cast<Digit>(a.words[i] >> digit_bits);
      }
    }

    template <std::size_t I, bool Cyclic>
    auto in() const {
      return pm::view<Ring<I, Cyclic>>(digits_);
    }

   private:
    std::array<Digit, n> digits_;
  };

  /// A product in one kind of ring, over `Divisor`.
  template <bool Cyclic, std::int64_t Divisor>
  class Residues {
   public:
    template <class A, class B>
    Residues(const A& a, const B& b) {
      take<0>(first_, a, b), take<1>(second_, a, b), take<2>(third_, a, b);
    }

    /// Returns coefficients 2k and 2k + 1 as one word.
    Word at(std::size_t prime, std::size_t k) const {
      const auto of = [k](const auto& c) {
        Word pair;
        std::memcpy(&pair, c.coefficients().data() + 2 * k, sizeof pair);
        return std::endian::native == std::endian::little ? pair : std::rotl(pair, 16);
      };
      return prime == 0 ? of(first_) : prime == 1 ? of(second_) : of(third_);
    }

   private:
    template <std::size_t I, class A, class B>
    static void take(pm::Poly<Ring<I, Cyclic>>& c, const A& a, const B& b) {
      pm::multiply<pm::Times<Primes<n>::weight(I, Divisor)>>(c, a.template in<I, Cyclic>(),
                                                             b.template in<I, Cyclic>());
    }

    pm::Poly<Ring<0, Cyclic>> first_;
    pm::Poly<Ring<1, Cyclic>> second_;
    pm::Poly<Ring<2, Cyclic>> third_;
  };

  /// Writes a·b mod 2^Bits, and the rest of it if `high` is given.
  template <class A, class B>
  static void multiply(const A& a, const B& b, Number& low, Number* high = nullptr) {
    const Residues<true, 2> cyclic(a, b);
    const Residues<false, 2> negacyclic(a, b);
    const auto sum = [&](std::size_t i, std::size_t k) { return cyclic.at(i, k) + negacyclic.at(i, k); };
    const auto difference = [&](std::size_t i, std::size_t k) {
      return cyclic.at(i, k) + static_cast<Word>(Primes<n>::q[i]) * 0x10001 - negacyclic.at(i, k);
    };
    const std::int32_t carry = Coefficients<n>(sum).evaluate(low);
    if (high != nullptr) Coefficients<n>(difference).evaluate(*high, carry);
  }

  /// Returns the high half of a·b, given its low half. Mod 2^Bits - 1 the product is the sum of the two.
  template <class A, class B>
  static Number high_from_low(const A& a, const B& b, const Number& low) {
    const Residues<true, 1> cyclic(a, b);
    // Carries wrap round, and leave no sum at 0. So this finds one more than the high half, which is not 0.
    Number high, complement;
    const std::int32_t carry =
        Coefficients<n>([&](std::size_t i, std::size_t k) { return cyclic.at(i, k); }).evaluate(high, 1);
    for (std::size_t i = 0; i < low.size; ++i) complement.words[i] = ~low.words[i];
    const Word wrapped = static_cast<Word>(carry) - add(high, complement).bits();
    const pm::Mask wraps_again = add(high, Number{{wrapped}});
    static_cast<void>(subtract(high, Number{{1 + wraps_again.bits()}}));
    return high;
  }
};

/// A number, transformed once for any number of products.
template <std::size_t Bits>
class Factor {
  using Rings = Products<Bits>;
  template <std::size_t I, bool Cyclic>
  using Image = pm::Prepared<typename Rings::template Ring<I, Cyclic>>;
  template <bool Cyclic>
  using Images = std::tuple<Image<0, Cyclic>, Image<1, Cyclic>, Image<2, Cyclic>>;

 public:
  explicit Factor(const Natural<Bits>& a) {
    const typename Rings::Digits digits(a);
    prepare<0>(digits), prepare<1>(digits), prepare<2>(digits);
  }

  friend Natural<2 * Bits> operator*(const Factor& a, const Factor& b) {
    Natural<Bits> low, high;
    Rings::multiply(a, b, low, &high);
    return joined(low, high);
  }

  template <std::size_t I, bool Cyclic>
  const auto& in() const {
    return std::get<I>(std::get<Cyclic ? 0 : 1>(images_));
  }

 private:
  template <std::size_t I>
  void prepare(const typename Rings::Digits& digits) {
    pm::prepare(std::get<I>(images_.first), digits.template in<I, true>());
    pm::prepare(std::get<I>(images_.second), digits.template in<I, false>());
  }

  std::pair<Images<true>, Images<false>> images_;
};

template <std::size_t Bits>
Natural<2 * Bits> multiply(const Natural<Bits>& a, const Natural<Bits>& b) {
  using Digits = typename Products<Bits>::Digits;
  Natural<Bits> low, high;
  Products<Bits>::multiply(Digits(a), Digits(b), low, &high);
  return joined(low, high);
}

/// It takes one transform fewer in each ring.
template <std::size_t Bits>
Natural<2 * Bits> square(const Natural<Bits>& a) {
  const Factor factor(a);
  return factor * factor;
}

}  // namespace big_integers
