// Products of polynomials mod 2, by `pclmulqdq`.
#pragma once

#include <cstring>
#include <type_traits>

#include <polymul/simd/kernels/carryless.hpp>
#include <polymul/simd/target.hpp>
#include <polymul/simd/x86/avx2_lanes.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr CarrylessMethod avx2_carryless{.cost = 130, .most_blocks = 6, .sides = 2};

#ifdef POLYMUL_AVX2
struct Avx2Carryless {
  static constexpr std::size_t most_blocks = avx2_carryless.most_blocks, sides = avx2_carryless.sides;

  template <class Task>
  static void run(const Task& task) {
    Avx2Vectors::run(task);
  }

  /// Later processors multiply both halves of a vector with one instruction.
  static POLYMUL_INLINE bool multiplies_two_blocks() { return POLYMUL_CPU_SUPPORTS(vpclmulqdq); }

  template <class Block>
  static void multiply(Block* out, const Block* a, const Block* b, std::size_t blocks,
                       bool at_once = multiplies_two_blocks()) {
    if constexpr (std::is_same_v<Block, TwoBlocks>) {
      if (at_once) return multiply_by_length<Avx2Carryless>(out, a, b, blocks, 1);
      for (int side = 0; side < 2; ++side)
        multiply_by_length<Avx2Carryless>(sides_of(out) + side, sides_of(a) + side, sides_of(b) + side,
                                          blocks, 2);
    } else {
      multiply_by_length<Avx2Carryless>(out, a, b, blocks, 1);
    }
  }

  /// Inlined, its spills would be in every frame of the recursion.
  template <std::size_t Blocks, class Block>
  POLYMUL_AVX2 __attribute__((flatten, noinline)) static void multiply_blocks(Block* out, const Block* a,
                                                                              const Block* b,
                                                                              std::size_t step) {
    multiply_by_pairs<Avx2Carryless, Blocks>(out, a, b, step);
  }

  /// An intrinsic for two blocks would need a target, and so a function, of its own.
  template <int X, int Y, class V>
  POLYMUL_AVX2 static void product(V& result, const V& x, const V& y) {
    __asm__("vpclmulqdq {%3, %2, %1, %0|%0, %1, %2, %3}" : "=x"(result) : "x"(x), "x"(y), "i"(X + 16 * Y));
  }

  template <int X, int Y, class V>
  POLYMUL_AVX2 static void words(V& result, const V& x, const V& y) {
    if constexpr (sizeof(V) == sizeof(BitBlock)) {
      result = V(_mm_shuffle_pd(__m128d(x), __m128d(y), X + 2 * Y));
    } else {
      result = V(_mm256_shuffle_pd(__m256d(x), __m256d(y), 5 * (X + 2 * Y)));
    }
  }
};
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
