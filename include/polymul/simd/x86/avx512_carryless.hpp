// Products of polynomials mod 2, on four blocks at once.
#pragma once

#include <polymul/simd/x86/avx2_carryless.hpp>
#include <polymul/simd/x86/avx512_lanes.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr CarrylessMethod avx512_carryless{.cost = 75, .most_blocks = 6, .sides = 4};

#ifdef POLYMUL_AVX512
struct Avx512Carryless {
  static constexpr std::size_t most_blocks = avx512_carryless.most_blocks, sides = avx512_carryless.sides;

  template <class Task>
  static void run(const Task& task) {
    Avx512Lanes<64>::run(task);
  }

  template <class Block>
  static void multiply(Block* out, const Block* a, const Block* b, std::size_t blocks) {
    if constexpr (std::is_same_v<Block, FourBlocks>) {
      multiply_by_length<Avx512Carryless>(out, a, b, blocks);
    } else {
      Avx2Carryless::multiply(out, a, b, blocks, true);
    }
  }

  // As `Avx2Carryless` has them.

  template <std::size_t Blocks>
  POLYMUL_AVX512 __attribute__((flatten, noinline)) static void multiply_blocks(FourBlocks* out,
                                                                                const FourBlocks* a,
                                                                                const FourBlocks* b,
                                                                                std::size_t /*step*/) {
    multiply_by_pairs<Avx512Carryless, Blocks>(out, a, b, 1);
  }

  template <int X, int Y>
  POLYMUL_AVX512 static void product(zmm::Vector& result, const zmm::Vector& x, const zmm::Vector& y) {
    result = zmm::vpclmulqdq<X + 16 * Y>(x, y);
  }

  template <int X, int Y>
  POLYMUL_AVX512 static void words(zmm::Vector& result, const zmm::Vector& x, const zmm::Vector& y) {
    result = zmm::vshufpd<0x55 * (X + 2 * Y)>(x, y);
  }
};
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
