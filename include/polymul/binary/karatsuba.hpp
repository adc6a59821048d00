// Karatsuba's method on polynomials mod 2, held as strings of 128-bit blocks.
#pragma once

#include <polymul/simd/kernels/carryless.hpp>
#include <polymul/support/numbers.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The scratch of `binary_karatsuba`, in its own units.
constexpr std::size_t karatsuba_scratch(std::size_t blocks) {
  const std::size_t half = divide_up<std::size_t>(blocks, 2);
  return blocks <= 1 ? 0 : 4 * half + karatsuba_scratch(half);
}

/// Writes the 2·`blocks` blocks of a·b. With `TwoBlocks`, it does so for two pairs of strings at once.
template <class Base, class Block>
void binary_karatsuba(Block* out, const Block* a, const Block* b, std::size_t blocks, Block* scratch) {
  if (blocks <= Base::most_blocks) return Base::multiply(out, a, b, blocks);
  Base::run([=] {
    const std::size_t high = blocks / 2, low = blocks - high;
    Block *const a_sum = scratch, *const b_sum = a_sum + low, *const middle = b_sum + low,
                 *const rest = middle + 2 * low;
    a_sum[low - 1].bits = a[low - 1].bits;
    b_sum[low - 1].bits = b[low - 1].bits;
    for (std::size_t i = 0; i < high; ++i) {
      a_sum[i].bits = a[i].bits ^ a[low + i].bits;
      b_sum[i].bits = b[i].bits ^ b[low + i].bits;
    }
    binary_karatsuba<Base>(middle, a_sum, b_sum, low, rest);
    binary_karatsuba<Base>(out, a, b, low, rest);
    binary_karatsuba<Base>(out + 2 * low, a + low, b + low, high, rest);
    // The two middle quarters of the result share a sum. The last quarter may be short.
    const auto join = [&](std::size_t i, const Block& last) {
      const auto shared = out[low + i].bits ^ out[2 * low + i].bits;
      out[low + i].bits = shared ^ out[i].bits ^ middle[i].bits;
      out[2 * low + i].bits = shared ^ last.bits ^ middle[low + i].bits;
    };
    std::size_t i = 0;
    for (; i < 2 * high - low; ++i) join(i, out[3 * low + i]);
    for (; i < low; ++i) join(i, Block{});
  });
}

/// The same for two pairs of strings, where the base takes four. Two of the three products go side by side,
/// and the third is halved again.
template <class Base>
void binary_halves(TwoBlocks* out, const TwoBlocks* a, const TwoBlocks* b, std::size_t blocks,
                   FourBlocks* scratch) {
  if (blocks <= Base::most_blocks / 2) return Base::multiply(out, a, b, blocks);
  Base::run([=] {
    const std::size_t high = blocks / 2, low = blocks - high;
    FourBlocks *const x = scratch + 2 * low, *const y = x + low;
    const auto split = [=](TwoBlocks* sides, const TwoBlocks* from) {
      sides[2 * low - 2].bits = sides[2 * low - 1].bits = from[low - 1].bits;
      for (std::size_t i = 0; i < high; ++i) {
        sides[2 * i].bits = from[i].bits;
        sides[2 * i + 1].bits = from[i].bits ^ from[low + i].bits;
      }
    };
    split(sides_of(x), a);
    split(sides_of(y), b);
    binary_halves<Base>(out + 2 * low, a + low, b + low, high, y + low);
    binary_karatsuba<Base>(scratch, x, y, low, y + low);
    const auto join = [=](std::size_t i, const TwoBlocks& last) {
      const TwoBlocks *const first = sides_of(scratch + i), *const second = sides_of(scratch + low + i);
      const auto shared = second[0].bits ^ out[2 * low + i].bits;
      out[i].bits = first[0].bits;
      out[low + i].bits = shared ^ first[0].bits ^ first[1].bits;
      out[2 * low + i].bits = shared ^ last.bits ^ second[1].bits;
    };
    std::size_t i = 0;
    for (; i < 2 * high - low; ++i) join(i, out[3 * low + i]);
    for (; i < low; ++i) join(i, TwoBlocks{});
  });
}

/// Writes the 6·`third` blocks of a·b. Three parts take six products: one for each part, and one for the sum
/// of the other two, which are taken side by side.
template <class Base>
void binary_thirds(BitBlock* out, const BitBlock* a, const BitBlock* b, std::size_t third,
                   TwoBlocks* scratch) {
  TwoBlocks *const products = scratch, *const x = products + 6 * third, *const y = x + third;
  const auto split = [third](TwoBlocks* to, const BitBlock* from, std::size_t part) {
    const BitBlock *const own = from + part * third, *const next = from + (part == 2 ? 0 : part + 1) * third,
                          *const last = from + (part == 0 ? 2 : part - 1) * third;
    BitBlock* const sides = sides_of(to);
    for (std::size_t i = 0; i < third; ++i) {
      sides[2 * i].bits = own[i].bits;
      sides[2 * i + 1].bits = next[i].bits ^ last[i].bits;
    }
  };
  for (std::size_t part = 0; part < 3; ++part) {
    split(x, a, part);
    split(y, b, part);
    if constexpr (Base::sides == 4) {
      // The scratch starts 3·`third` blocks after a multiple of 64 bytes.
      binary_halves<Base>(products + 2 * part * third, x, y, third,
                          reinterpret_cast<FourBlocks*>(y + third + third % 2));
    } else {
      binary_karatsuba<Base>(products + 2 * part * third, x, y, third, y + third);
    }
  }
  // Term k of the product in x^third overlaps term k + 1 by half.
  for (std::size_t i = 0; i < third; ++i) {
    BitBlock terms[2][5];
#pragma GCC unroll 2
    for (std::size_t half = 0; half < 2; ++half) {
      const BitBlock *const p = sides_of(products + half * third + i), *const q = p + 4 * third,
                            *const r = q + 4 * third;
      BitBlock* const term = terms[half];
      term[0].bits = p[0].bits;
      term[4].bits = r[0].bits;
      term[1].bits = r[1].bits ^ p[0].bits ^ q[0].bits;
      term[2].bits = q[1].bits ^ p[0].bits ^ q[0].bits ^ r[0].bits;
      term[3].bits = p[1].bits ^ q[0].bits ^ r[0].bits;
    }
    out[i].bits = terms[0][0].bits;
    out[5 * third + i].bits = terms[1][4].bits;
#pragma GCC unroll 4
    for (std::size_t k = 1; k < 5; ++k) out[k * third + i].bits = terms[0][k].bits ^ terms[1][k - 1].bits;
  }
}

/// Rounds up, with no division even in an unoptimized build. Needs fewer than 2^15 blocks.
constexpr std::size_t third_of(std::size_t blocks) { return (blocks + 2) * 43691 >> 17; }

/// The bytes of scratch that `binary_product` takes, if its base has so many `sides`.
constexpr std::size_t binary_product_bytes(std::size_t blocks, std::size_t sides) {
  const std::size_t third = third_of(blocks);
  const std::size_t bytes = sides == 1
                                ? sizeof(BitBlock) * (2 * blocks + karatsuba_scratch(blocks))
                                : sizeof(TwoBlocks) * (11 * third + 1 + sides / 2 * karatsuba_scratch(third));
  return round_up(bytes, sizeof(FourBlocks));
}

/// Leaves the 2·`blocks` blocks of a·b at the start of `scratch`. Each factor is followed by as many blocks
/// of zeros. `Base` is a `Carryless`.
template <class Base>
void binary_product(const BitBlock* a, const BitBlock* b, std::size_t blocks, TwoBlocks* scratch) {
  BitBlock* const out = sides_of(scratch);
  if constexpr (Base::sides > 1) {
    const std::size_t third = third_of(blocks);
    if (blocks <= Base::most_blocks) return Base::multiply(out, a, b, blocks);
    Base::run([=] { binary_thirds<Base>(out, a, b, third, scratch + 3 * third); });
  } else {
    binary_karatsuba<Base>(out, a, b, blocks, out + 2 * blocks);
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
