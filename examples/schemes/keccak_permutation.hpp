// Keccak-f[1600], as in FIPS 202. A Word is 64 bits, or a vector that has those of several states.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace schemes::keccak {

inline constexpr std::size_t state_words = 25, rounds = 24;

/// Section 3.2.5: the bits come from a shift register.
inline constexpr auto round_constants = [] {
  std::array<std::uint64_t, rounds> constants{};
  unsigned bits = 1;
  for (std::uint64_t& constant : constants) {
    for (int j = 0; j < 7; ++j, bits = (bits << 1) ^ (bits >> 7) * 0x171)
      constant |= std::uint64_t{bits & 1} << ((1 << j) - 1);
  }
  return constants;
}();

/// Section 3.2.2: how far ρ turns the word at (x, y), which is number x + 5y.
inline constexpr auto turns = [] {
  std::array<int, state_words> all{};
  for (std::size_t t = 0, x = 1, y = 0; t < 24; ++t, x = std::exchange(y, (2 * x + 3 * y) % 5))
    all[x + 5 * y] = static_cast<int>((t + 1) * (t + 2) / 2 % 64);
  return all;
}();

/// A word for a 32-bit processor: its even bits, and its odd ones. To turn it is to turn each half.
struct Interleaved {
  std::uint32_t even, odd;

  static constexpr Interleaved of(std::uint64_t word) {
    const std::uint32_t low = parted(static_cast<std::uint32_t>(word)),
                        high = parted(static_cast<std::uint32_t>(word >> 32));
    return {(low & 0xFFFF) | high << 16, low >> 16 | (high & 0xFFFF0000)};
  }
  constexpr std::uint64_t word() const {
    return joined((even & 0xFFFF) | odd << 16) | std::uint64_t{joined(even >> 16 | (odd & 0xFFFF0000))} << 32;
  }

  constexpr Interleaved operator^(Interleaved x) const { return {even ^ x.even, odd ^ x.odd}; }
  constexpr Interleaved operator&(Interleaved x) const { return {even & x.even, odd & x.odd}; }
  constexpr Interleaved operator~() const { return {~even, ~odd}; }

 private:
  static constexpr std::uint32_t traded(std::uint32_t x, int gap, std::uint32_t lower) {
    const std::uint32_t differ = (x ^ x >> gap) & lower;
    return x ^ differ ^ differ << gap;
  }
  static constexpr std::uint32_t parted(std::uint32_t x) {
    return traded(traded(traded(traded(x, 1, 0x22222222), 2, 0x0C0C0C0C), 4, 0x00F000F0), 8, 0xFF00);
  }
  static constexpr std::uint32_t joined(std::uint32_t x) {
    return traded(traded(traded(traded(x, 8, 0xFF00), 4, 0x00F000F0), 2, 0x0C0C0C0C), 1, 0x22222222);
  }
};

template <class Word>
inline constexpr const auto& constants_for = round_constants;
template <>
inline constexpr auto constants_for<Interleaved> = [] {
  std::array<Interleaved, rounds> constants{};
  for (std::size_t i = 0; i < rounds; ++i) constants[i] = Interleaved::of(round_constants[i]);
  return constants;
}();

// The words go by reference, since a function that is built for no instruction set cannot pass vectors.

template <int Places, class Word, std::size_t... K>
[[gnu::always_inline]] inline void turn_bytes(Word& x, std::index_sequence<K...> /*bytes*/) {
  using Bytes [[gnu::vector_size(32)]] = std::uint8_t;
#if __has_builtin(__builtin_shufflevector)
  x = Word(__builtin_shufflevector(Bytes(x), Bytes(x), (K / 8 * 8 + (K + 8 - Places / 8) % 8)...));
#else  // g++ 11
  x = Word(__builtin_shuffle(Bytes(x), Bytes{(K / 8 * 8 + (K + 8 - Places / 8) % 8)...}));
#endif
}

/// AVX2 cannot turn a word, but it can move bytes.
template <int Places, class Word>
[[gnu::always_inline]] inline void turn(Word& x) {
  if constexpr (Places != 0 && Places % 8 == 0 && sizeof(Word) == 32) {
    turn_bytes<Places>(x, std::make_index_sequence<sizeof(Word)>());
  } else if constexpr (Places != 0) {
    x = (Places == 1 && sizeof(Word) == 32 ? x + x : x << Places) | x >> (64 - Places);
  }
}

template <int Places>
[[gnu::always_inline]] inline void turn(Interleaved& x) {
  x = Places % 2 == 0 ? Interleaved{std::rotl(x.even, Places / 2), std::rotl(x.odd, Places / 2)}
                      : Interleaved{std::rotl(x.odd, Places / 2 + 1), std::rotl(x.even, Places / 2)};
}

/// The rest of θ, then ρ, π and χ, for row Y of the result.
template <std::size_t Y, class Word, std::size_t... X>
[[gnu::always_inline]] inline void make_row(Word* out, const Word* in, const Word* d,
                                            std::index_sequence<X...> /*five*/) {
  Word b[] = {(in[(X + 3 * Y) % 5 + 5 * X] ^ d[(X + 3 * Y) % 5])...};
  (turn<turns[(X + 3 * Y) % 5 + 5 * X]>(b[X]), ...);
  ((out[X + 5 * Y] = b[X] ^ (~b[(X + 1) % 5] & b[(X + 2) % 5])), ...);
}

template <class Word, std::size_t... X>
[[gnu::always_inline]] inline void take_round(Word* out, const Word* in, std::size_t round,
                                              std::index_sequence<X...> five) {
  const Word c[] = {(in[X] ^ in[X + 5] ^ in[X + 10] ^ in[X + 15] ^ in[X + 20])...};
  Word d[] = {c[(X + 1) % 5]...};
  ((turn<1>(d[X]), d[X] = d[X] ^ c[(X + 4) % 5]), ...);
  // With few registers, only one row at a time can be in them.
  const auto settle = [&] {
    if constexpr (std::is_same_v<Word, Interleaved>) __asm__ volatile("" : : "r"(d) : "memory");
  };
  ((settle(), make_row<X>(out, in, d, five)), ...);
  out[0] = out[0] ^ constants_for<Word>[round];
}

/// Unless the compiler is `Free` to keep the state in registers, each round goes from one array in memory to
/// another. That is faster with only 16 registers for integers.
template <bool Free, class Word>
[[gnu::always_inline]] inline void permute(Word* state) {
  constexpr std::size_t copied = Free ? state_words : 0;
  Word own[copied + 1], other[state_words];
  Word* const a = Free ? own : state;
  const auto settle = [&] {
    if constexpr (!Free) __asm__ volatile("" : : "r"(other) : "memory");
  };
#pragma GCC unroll 25
  for (std::size_t i = 0; i != copied; ++i) own[i] = state[i];
  for (std::size_t round = 0; round < rounds; round += 2) {
    take_round(other, a, round, std::make_index_sequence<5>());
    settle();
    take_round(a, other, round + 1, std::make_index_sequence<5>());
    settle();
  }
#pragma GCC unroll 25
  for (std::size_t i = 0; i != copied; ++i) state[i] = own[i];
}

}  // namespace schemes::keccak
