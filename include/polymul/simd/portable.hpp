// The back end for any processor: one lane, in plain integer arithmetic.
#pragma once

#include <polymul/codelet/instruction_table.hpp>
#include <polymul/simd/portable_parts.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct Portable : PortableParts {
  static constexpr const char* needs = "nothing";

  static constexpr Machine machine(int bits) {
    Machine m{.name = "portable",
              .bits = bits,
              .lanes = 1,
              .segment = 1,
              .tile = 4,
              .broad = BroadProduct::scalar,
              .pools_literals = false,
              .broadcast_width = 1};
    m.set_common_costs(5);
    m.set_cost(Primitive::literal, 0);
    m.set_cost(Primitive::even_lanes, 2);
    m.set_cost(Primitive::mul_low, 10);
    m.set_cost(Primitive::mul_broad, 10);
    m.set_cost(Primitive::mul_high, 15);
    m.set_cost(Primitive::mul_round, 20);
    m.set_cost(Primitive::greater, 10);
    m.set_cost(Primitive::min_unsigned, 20);
    return m;
  }

  // clang-format off: scripts/fit-costs writes these
  static constexpr CostWeights weights{
      .for_16 = {
          .forward_steps = 102, .inverse_steps = 111, .broad_steps = 72, .twiddle_loads = 105, .passes = 116,
          .spills = 83, .exchanges = 100, .forward_reductions = 124, .odd_reductions = 86,
          .inverse_reductions = 107, .inverse_outliers = 60, .inverse_entry = 86, .large_radices = 0,
          .permutations = 118, .extra_passes = 100, .lifts = 103, .scaling = 115, .matrix = 118,
          .bilinear_sums = 80, .bilinear_products = 100, .wrapping_sums = 81, .wrapping_multiples = 58,
          .evaluation_reductions = 89, .interpolation_reductions = 79, .shift_sums = 113, .shift_moves = 121,
          .shift_reductions = 98, .slices = 100, .broad_products = 83, .wrapping_products = 83,
          .halvings = 68, .base_memory = 154, .base_shuffles = 100, .base_weights = 112,
          .weighted_copies = 100, .window_products = 100, .window_loads = 100, .base_totals = 111,
          .base_spills = 54, .broad_spills = 52, .trinomial_spills = 100, .long_codelets = 100,
          .flushes = 100, .flush_sums = 100, .operand_reductions = 67, .operand_centering = 100,
          .running_sums = 100, .remainders = 109, .digit_reductions = 102, .folds = 108,
          .finish_memory = 106, .canonical = 35, .rounds = 100, .start_ups = 100,},
      .for_32 = {
          .forward_steps = 93, .inverse_steps = 113, .broad_steps = 65, .twiddle_loads = 119, .passes = 142,
          .spills = 64, .exchanges = 100, .forward_reductions = 122, .odd_reductions = 111,
          .inverse_reductions = 110, .inverse_outliers = 80, .inverse_entry = 74, .large_radices = 22,
          .permutations = 134, .extra_passes = 100, .lifts = 192, .scaling = 99, .matrix = 115,
          .bilinear_sums = 54, .bilinear_products = 112, .wrapping_sums = 27, .wrapping_multiples = 96,
          .evaluation_reductions = 73, .interpolation_reductions = 79, .shift_sums = 7, .shift_moves = 187,
          .shift_reductions = 150, .slices = 29, .broad_products = 92, .wrapping_products = 74,
          .halvings = 42, .base_memory = 164, .base_shuffles = 100, .base_weights = 93,
          .weighted_copies = 100, .window_products = 100, .window_loads = 100, .base_totals = 90,
          .base_spills = 68, .broad_spills = 0, .trinomial_spills = 0, .long_codelets = 100, .flushes = 109,
          .flush_sums = 67, .operand_reductions = 74, .operand_centering = 100, .running_sums = 100,
          .remainders = 183, .digit_reductions = 56, .folds = 59, .finish_memory = 170, .canonical = 22,
          .rounds = 100, .start_ups = 100,},
  };
  // clang-format on

  static constexpr bool exists = true;

  template <int Bits>
  using Register = std::conditional_t<Bits == 16, std::int32_t, std::int64_t>;

  static POLYMUL_INLINE std::int64_t whole_product(std::int64_t a, std::int64_t b) {
    return long_product<std::int64_t>(static_cast<std::int32_t>(a), static_cast<std::int32_t>(b));
  }

#define POLYMUL_TARGET
  POLYMUL_ALLOW_C_CASTS
#include <polymul/simd/portable.inc>
#pragma GCC diagnostic pop
#undef POLYMUL_TARGET
  POLYMUL_DEFINE_RUN_PASS()
};

}  // namespace polymul::detail::inline POLYMUL_ISA
