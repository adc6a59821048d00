// Polynomials mod 2 as strings of bits, on processors that multiply without carries. A block is 128 bits.
//
// A back end's `Carryless` has `multiply`, which writes the product of two strings of up to
// `most_blocks` blocks, or of up to `sides` pairs of them side by side. `run(task)` calls a task that is
// compiled for its vectors.
#pragma once

#include <cstddef>

#include <polymul/support/config.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// 128 coefficients, the lowest in bit 0 of word 0.
struct __attribute__((may_alias, aligned(16))) BitBlock {
  std::uint64_t bits __attribute__((vector_size(16)));
};

/// A block of one string, and beside it the same block of another.
struct __attribute__((may_alias, aligned(32))) TwoBlocks {
  std::uint64_t bits __attribute__((vector_size(32)));
};

struct __attribute__((may_alias, aligned(64))) FourBlocks {
  std::uint64_t bits __attribute__((vector_size(64)));
};

POLYMUL_INLINE BitBlock* sides_of(TwoBlocks* two) { return reinterpret_cast<BitBlock*>(two); }
POLYMUL_INLINE const BitBlock* sides_of(const TwoBlocks* two) {
  return reinterpret_cast<const BitBlock*>(two);
}
POLYMUL_INLINE TwoBlocks* sides_of(FourBlocks* four) { return reinterpret_cast<TwoBlocks*>(four); }

/// Writes the product of two strings, whose blocks lie `step` apart. Within each block, `Base` sets its
/// first argument to the `product<X, Y>` of word X of one and word Y of another, or to those two `words<X,
/// Y>`.
///
/// Two blocks take three products by Karatsuba's method, and its cross terms serve each pair of blocks too:
/// term k is the sum of (x[i] + x[j])(y[i] + y[j]) for i + j = k and i < j, and of each x[i]·y[i] in reach.
template <class Base, std::size_t Blocks, class Block>
POLYMUL_INLINE void multiply_by_pairs(Block* out, const Block* a, const Block* b, std::size_t step) {
  using V = decltype(Block::bits);
  V x[Blocks], y[Blocks], folded[Blocks], squares[Blocks][3];
  V window[3] = {}, carry{}, last_middle{}, first, second, third;
#pragma GCC unroll 12
  for (std::size_t k = 0; k < 2 * Blocks - 1; ++k) {
    if (k < Blocks) {
      x[k] = a[k * step].bits, y[k] = b[k * step].bits;
      Base::template words<0, 0>(first, x[k], y[k]);
      Base::template words<1, 1>(second, x[k], y[k]);
      folded[k] = first ^ second;
      Base::template product<0, 0>(squares[k][0], x[k], y[k]);
      Base::template product<0, 1>(squares[k][1], folded[k], folded[k]);
      Base::template product<1, 1>(squares[k][2], x[k], y[k]);
    }
    const V* const changed = squares[k < Blocks ? k : k - Blocks];
    V low = window[0] ^= changed[0], middle = window[1] ^= changed[1], high = window[2] ^= changed[2];
#pragma GCC unroll 6
    for (std::size_t j = 1; j < Blocks; ++j) {
      if (k - j >= j) continue;
      const V u = x[k - j] ^ x[j], v = y[k - j] ^ y[j], w = folded[k - j] ^ folded[j];
      Base::template product<0, 0>(first, u, v);
      low ^= first;
      Base::template product<1, 1>(second, u, v);
      high ^= second;
      Base::template product<0, 1>(third, w, w);
      middle ^= third;
    }
    middle ^= low ^ high;
    Base::template words<1, 0>(first, last_middle, middle);
    out[k * step].bits = carry ^ low ^ first;
    carry = high, last_middle = middle;
  }
  Base::template words<1, 0>(first, last_middle, V{});
  out[(2 * Blocks - 1) * step].bits = carry ^ first;
}

/// Calls `Base::multiply_blocks<blocks>`.
template <class Base, std::size_t Blocks = Base::most_blocks, class Block>
POLYMUL_INLINE void multiply_by_length(Block* out, const Block* a, const Block* b, std::size_t blocks,
                                       std::size_t step = 1) {
  if (blocks == Blocks) return Base::template multiply_blocks<Blocks>(out, a, b, step);
  if constexpr (Blocks > 1) multiply_by_length<Base, Blocks - 1>(out, a, b, blocks, step);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
