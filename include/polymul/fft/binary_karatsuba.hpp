// Karatsuba's method on polynomials mod 2, held as strings of 128-bit blocks.
#pragma once

#include <cstring>

#include <polymul/arith/wide_modular.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The words of scratch for factors of so many blocks.
constexpr std::size_t karatsuba_words(std::size_t blocks) {
  return blocks <= 1
             ? 0
             : 8 * divide_up<std::size_t>(blocks, 2) + karatsuba_words(divide_up<std::size_t>(blocks, 2));
}

using BitBlock = Word64 __attribute__((vector_size(16)));

POLYMUL_INLINE BitBlock block_at(const Word64* words, std::size_t i) {
  BitBlock x;
  std::memcpy(&x, words + 2 * i, sizeof x);
  return x;
}

POLYMUL_INLINE void set_block(Word64* words, std::size_t i, BitBlock x) {
  std::memcpy(words + 2 * i, &x, sizeof x);
}

/// out = a + b on so many blocks. `out` may be either.
POLYMUL_INLINE void add_blocks(Word64* out, const Word64* a, const Word64* b, std::size_t blocks) {
  for (std::size_t i = 0; i < blocks; ++i) set_block(out, i, block_at(a, i) ^ block_at(b, i));
}

/// Writes the 2·`blocks` blocks of a·b. `Base` is a `Carryless`.
template <class Base>
void binary_karatsuba(Word64* out, const Word64* a, const Word64* b, std::size_t blocks, Word64* scratch) {
  if (blocks <= Base::most_blocks) return Base::multiply(out, a, b, blocks);
  const std::size_t high = blocks / 2, low = blocks - high, half = 2 * low;
  Word64 *const a_sum = scratch, *const b_sum = a_sum + half, *const middle = b_sum + half,
                *const rest = middle + 2 * half;
  set_block(a_sum, low - 1, block_at(a, low - 1)), set_block(b_sum, low - 1, block_at(b, low - 1));
  for (std::size_t i = 0; i < high; ++i) {
    set_block(a_sum, i, block_at(a, i) ^ block_at(a + half, i));
    set_block(b_sum, i, block_at(b, i) ^ block_at(b + half, i));
  }
  binary_karatsuba<Base>(middle, a_sum, b_sum, low, rest);
  binary_karatsuba<Base>(out, a, b, low, rest);
  binary_karatsuba<Base>(out + 2 * half, a + half, b + half, high, rest);
  // The two middle quarters of the result share a sum. The last quarter may be short.
  const auto join = [&](std::size_t i, BitBlock last) {
    const BitBlock shared = block_at(out + half, i) ^ block_at(out + 2 * half, i);
    set_block(out + half, i, shared ^ block_at(out, i) ^ block_at(middle, i));
    set_block(out + 2 * half, i, shared ^ last ^ block_at(middle + half, i));
  };
  std::size_t i = 0;
  for (; i < 2 * high - low; ++i) join(i, block_at(out + 3 * half, i));
  for (; i < low; ++i) join(i, BitBlock{});
}

}  // namespace polymul::detail::inline POLYMUL_ISA
