// The checker for binary plans. Nothing can overflow, so it only has to show that the product is the ring's.
#pragma once

#include <polymul/binary/product.hpp>
#include <polymul/verify/looped/points.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// What a `Carryless` computes, in plain integers, four bits at a time.
template <std::size_t MostBlocks, std::size_t Sides>
struct PlainCarryless {
  static constexpr std::size_t most_blocks = MostBlocks, sides = Sides;

  template <class Task>
  static void run(const Task& task) {
    task();
  }

  template <class Block>
  static void multiply(Block* out, const Block* a, const Block* b, std::size_t blocks) {
    std::fill_n(out, 2 * blocks, Block{});
    for (std::size_t side = 0; side < sizeof(Block) / sizeof(Word64); side += 2) {
      for (std::size_t i = 0; i < 2 * blocks; ++i) {
        const Word64 x = a[i / 2].bits[side + i % 2];
        UnsignedHuge multiples[16] = {};
        for (int k = 1; k < 16; ++k) multiples[k] = multiples[k / 2] << 1 ^ (k % 2 == 1 ? x : 0);
        for (std::size_t j = 0, k = i; j < 2 * blocks; ++j, ++k) {
          const Word64 y = b[j / 2].bits[side + j % 2];
          UnsignedHuge product = 0;
          for (int bit = 60; bit >= 0; bit -= 4) product = product << 4 ^ multiples[y >> bit & 15];
          out[k / 2].bits[side + k % 2] ^= low_word(product);
          out[(k + 1) / 2].bits[side + (k + 1) % 2] ^= high_word(product);
        }
      }
    }
  }
};

template <class Base>
struct BoundBits {
  explicit BoundBits(const BinaryPlan& plan) : product{&plan} {}

  void fold(std::uint16_t* out, const std::uint16_t* whole, Byte* scratch) const {
    const BinaryPlan& plan = *product.plan;
    clear_elements(scratch, plan.images_bytes());
    pack_bits(2 * plan.stored, scratch, whole);
    product.settle(out, scratch, scratch + plan.images_bytes());
  }

  BinaryProduct<Base> product;
};

/// f has n + 1 coefficients. `division` is the plan of the whole products, if the plan divides.
template <class Base>
Verification check_binary_on(const BinaryPlan& plan, const BinaryPlan* division, std::span<const Word64> f,
                             const VerifyOptions& options) {
  LoopedPoints points(options, plan.degree());
  RunnerOf<BoundBits<Base>> runner(plan, division, f);
  Message cause = points.check_products(runner, 2, 1, 0);
  if (cause.empty()) cause = points.check_ending(runner, 2, f);
  if (cause.empty()) cause = points.check_together(plan, runner, 0, true);
  if (!cause.empty()) return failure(cause);
  return {true,
          "overflow: none, since products mod 2 have no carries\n"
          "exactness: all work is mod q, so no integer product has to fit\n" +
              points.report()};
}

/// A back end's own base product exists only on its processor, so a plain one with the same limits stands in.
inline Verification check_binary(const BinaryPlan& plan, const BinaryPlan* division,
                                 std::span<const Word64> f, const VerifyOptions& options) {
  decltype(&check_binary) checker = nullptr;
  Backends::for_each([&]<class Backend>(Backend) {
    constexpr CarrylessMethod method = Backend::carryless;
    if (method == plan.method) checker = check_binary_on<PlainCarryless<method.most_blocks, method.sides>>;
  });
  return checker != nullptr ? checker(plan, division, f, options)
                            : Verification{false, "plan: no back end has the plan's method\n"};
}

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
