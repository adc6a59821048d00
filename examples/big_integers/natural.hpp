// Natural numbers of a fixed size, and their linear operations in constant time.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <polymul/polymul.hpp>

namespace big_integers {

namespace pm = polymul;

using Word = std::uint32_t;
inline constexpr std::size_t word_bits = 32;

/// A number below 2^Bits. The default is zero, and `Natural<Bits>{{1}}` is one.
template <std::size_t Bits>
struct Natural {
  static_assert(Bits > 0 && Bits % word_bits == 0, "a Natural's size must be a positive multiple of 32 bits");
  static constexpr std::size_t size = Bits / word_bits;

  std::array<Word, size> words{};  ///< The least significant first.
};

/// a += b mod 2^Bits. Returns whether it overflowed.
template <std::size_t Bits>
pm::Mask add(Natural<Bits>& a, const Natural<Bits>& b) {
  Word carry = 0;
  for (std::size_t i = 0; i < a.size; ++i) {
    // Not in 64 bits: on Cortex-M3, g++ turns add(a, a) into long multiplies, whose time varies.
    const Word x = a.words[i], y = b.words[i], sum = x + y + carry;
    a.words[i] = sum;
    carry = ((x & y) | ((x | y) & ~sum)) >> (word_bits - 1);
  }
  return pm::Mask::from(carry);
}

/// a -= b mod 2^Bits. Returns whether a was less than b.
template <std::size_t Bits>
pm::Mask subtract(Natural<Bits>& a, const Natural<Bits>& b) {
  Word borrow = 0;
  for (std::size_t i = 0; i < a.size; ++i) {
    const Word x = a.words[i], y = b.words[i], difference = x - y - borrow;
    a.words[i] = difference;
    borrow = ((~x & y) | ((~x | y) & difference)) >> (word_bits - 1);
  }
  return pm::Mask::from(borrow);
}

/// a = b if the mask is true.
template <std::size_t Bits>
void assign_if(pm::Mask mask, Natural<Bits>& a, const Natural<Bits>& b) {
  // Two masks that the optimizer cannot relate, so that neither can become a choice of address.
  const Word take = mask.bits(), keep = (~mask).bits();
  for (std::size_t i = 0; i < a.size; ++i) a.words[i] = (a.words[i] & keep) | (b.words[i] & take);
}

/// Returns a mod 2^(Bits/2).
template <std::size_t Bits>
Natural<Bits / 2> low_half(const Natural<Bits>& a) {
  Natural<Bits / 2> half;
  std::copy_n(a.words.begin(), half.size, half.words.begin());
  return half;
}

/// Returns a / 2^(Bits/2), rounded down.
template <std::size_t Bits>
Natural<Bits / 2> high_half(const Natural<Bits>& a) {
  Natural<Bits / 2> half;
  std::copy_n(a.words.begin() + half.size, half.size, half.words.begin());
  return half;
}

/// Returns low + high·2^Bits.
template <std::size_t Bits>
Natural<2 * Bits> joined(const Natural<Bits>& low, const Natural<Bits>& high) {
  Natural<2 * Bits> a;
  for (std::size_t i = 0; i < low.size; ++i) a.words[i] = low.words[i], a.words[low.size + i] = high.words[i];
  return a;
}

}  // namespace big_integers
