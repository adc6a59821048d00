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

/// out = a + b on so many blocks. `out` may be either.
POLYMUL_INLINE void add_blocks(Word64* out, const Word64* a, const Word64* b, std::size_t blocks) {
  for (std::size_t i = 0; i < 2 * blocks; i += 2) {
    Word64 __attribute__((vector_size(16))) x, y;
    std::memcpy(&x, a + i, sizeof x), std::memcpy(&y, b + i, sizeof y);
    x ^= y;
    std::memcpy(out + i, &x, sizeof x);
  }
}

/// Writes the 2·`blocks` blocks of a·b. `Base` is a `Carryless`.
template <class Base>
void binary_karatsuba(Word64* out, const Word64* a, const Word64* b, std::size_t blocks, Word64* scratch) {
  if (blocks <= Base::most_blocks) return Base::multiply(out, a, b, blocks);
  const std::size_t high = blocks / 2, low = blocks - high, half = 2 * low;
  Word64 *const a_sum = scratch, *const b_sum = a_sum + half, *const middle = b_sum + half,
                *const rest = middle + 2 * half;
  a_sum[half - 2] = a[half - 2], a_sum[half - 1] = a[half - 1], add_blocks(a_sum, a, a + half, high);
  b_sum[half - 2] = b[half - 2], b_sum[half - 1] = b[half - 1], add_blocks(b_sum, b, b + half, high);
  binary_karatsuba<Base>(middle, a_sum, b_sum, low, rest);
  binary_karatsuba<Base>(out, a, b, low, rest);
  binary_karatsuba<Base>(out + 2 * half, a + half, b + half, high, rest);
  add_blocks(middle, middle, out, 2 * low);
  add_blocks(middle, middle, out + 2 * half, 2 * high);
  add_blocks(out + half, out + half, middle, low + high);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
