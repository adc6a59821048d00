// Digests of seeded big-integer operations. The host's test pins them against GMP, which a board does not
// have.
#pragma once

#include <random>

#include "../../examples/big_integers/modulus.hpp"

namespace big_integer_digests {

using big_integers::Natural;

template <std::size_t Bits>
Natural<Bits> draw(std::mt19937& random) {
  Natural<Bits> a;
  for (std::uint32_t& word : a.words) word = static_cast<std::uint32_t>(random());
  return a;
}

/// Returns the number whose digits in base 2^11 are all `digit`, but for the lowest, which is 1024.
template <std::size_t Bits>
Natural<Bits> repeating(std::uint32_t digit) {
  Natural<Bits> a{{1024}};
  for (std::size_t bit = 11, place = 0; bit < Bits; ++bit, place = place == 10 ? 0 : place + 1)
    a.words[bit / 32] |= (digit >> place & 1) << (bit % 32);
  return a;
}

struct Digests {
  bool operator==(const Digests&) const = default;

  std::uint32_t product = 0, montgomery_product = 0, power = 0;
};

template <std::size_t Bits>
void absorb(std::uint32_t& digest, const Natural<Bits>& a) {
  for (const std::uint32_t word : a.words) digest = (std::rotl(digest, 13) ^ word) * 0x9E3779B1U + 1;
}

/// `Arithmetic` has the static functions multiply(a, b), montgomery_multiply(a, b, m) and power(a, exponent,
/// m).
template <std::size_t Bits, std::size_t ExponentBits, class Arithmetic>
Digests compute() {
  std::mt19937 random(Bits);
  Natural<Bits> m = draw<Bits>(random), ones;
  m.words.front() |= 1;
  m.words.back() |= 1U << 31;
  Natural<Bits> m_less_one = m, reduced = draw<Bits>(random);
  m_less_one.words.front() -= 1;
  reduced.words.back() >>= 1;
  ones.words.fill(~0U);

  Digests digests;
  for (const Natural<Bits>& a : {{}, {{1}}, ones, m_less_one, repeating<Bits>(1023), draw<Bits>(random)}) {
    absorb(digests.product, Arithmetic::multiply(a, a));
    absorb(digests.product, Arithmetic::multiply(a, reduced));
    absorb(digests.montgomery_product, Arithmetic::montgomery_multiply(a, reduced, m));
  }
  absorb(digests.power, Arithmetic::power(reduced, draw<ExponentBits>(random).words, m));
  return digests;
}

/// For `compute<2048, 2048>` and `compute<4096, 128>`.
inline constexpr Digests expected_2048{0x669C34C2, 0xCD3121A6, 0x768B0C16};
inline constexpr Digests expected_4096{0xA83A4DD3, 0xE8CBBA6E, 0x8446A901};

}  // namespace big_integer_digests
