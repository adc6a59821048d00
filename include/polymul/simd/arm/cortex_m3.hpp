// The Cortex-M3 back end. Its long multiplies finish early on small operands, so no secret meets one:
// 16-bit lanes multiply within a register, and 32-bit lanes by halves.
#pragma once

#include <polymul/simd/arm/thumb.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct CortexM3ForPublic;

struct CortexM3 : ThumbWith<Multiplies::halves> {
  using ForPublic = CortexM3ForPublic;
  static constexpr const char* needs = "a Cortex-M with Thumb-2";

  static constexpr Machine machine(int bits) {
    using enum Primitive;
    const bool narrow = bits == 16;
    Machine m = common("Cortex-M3", bits, 1);
    m.has_int128 = false;
    m.accumulate = 16;
    m.sweep = narrow ? 4 : 1;
    m.set_cost(mul_high, (narrow ? 2 : 12) * 16);
    m.set_cost(mul_round, (narrow ? 3 : 16) * 16);
    m.set_cost(narrow ? mul_low_broad : mul_broad, (narrow ? 1 : 13) * 16);
    m.set_cost(narrow ? mul_low : add_broad, 2 * 16);
    if (narrow) m.set_cost(shift_left, 2 * 16);
    m.leaky_product = narrow ? 0 : 4 * 16;
    return m;
  }

  // clang-format off: scripts/fit-costs writes these
  static constexpr CostWeights weights{
      .for_16 = {
          .forward_steps = 111, .inverse_steps = 100, .broad_steps = 83, .twiddle_loads = 134, .passes = 34,
          .spills = 84, .exchanges = 100, .forward_reductions = 117, .odd_reductions = 137,
          .inverse_reductions = 51, .inverse_outliers = 29, .inverse_entry = 73, .large_radices = 2,
          .permutations = 41, .extra_passes = 100, .lifts = 131, .scaling = 70, .matrix = 128,
          .bilinear_sums = 169, .bilinear_products = 97, .wrapping_sums = 90, .wrapping_multiples = 93,
          .evaluation_reductions = 104, .interpolation_reductions = 107, .shift_sums = 58,
          .shift_moves = 120, .shift_reductions = 143, .slices = 80, .broad_products = 56,
          .wrapping_products = 99, .halvings = 110, .base_memory = 112, .base_shuffles = 100,
          .base_weights = 218, .weighted_copies = 100, .window_products = 100, .window_loads = 100,
          .base_totals = 113, .base_spills = 95, .broad_spills = 105, .trinomial_spills = 87,
          .long_codelets = 100, .flushes = 127, .flush_sums = 141, .operand_reductions = 62,
          .operand_centering = 100, .running_sums = 50, .remainders = 151, .digit_reductions = 0,
          .folds = 84, .finish_memory = 105, .canonical = 71, .rounds = 54, .start_ups = 78,},
      .for_32 = {
          .forward_steps = 106, .inverse_steps = 123, .broad_steps = 90, .twiddle_loads = 116, .passes = 61,
          .spills = 0, .exchanges = 100, .forward_reductions = 89, .odd_reductions = 83,
          .inverse_reductions = 34, .inverse_outliers = 164, .inverse_entry = 56, .large_radices = 67,
          .permutations = 158, .extra_passes = 100, .lifts = 163, .scaling = 0, .matrix = 94,
          .bilinear_sums = 73, .bilinear_products = 126, .wrapping_sums = 100, .wrapping_multiples = 112,
          .evaluation_reductions = 68, .interpolation_reductions = 75, .shift_sums = 21, .shift_moves = 133,
          .shift_reductions = 146, .slices = 19, .broad_products = 112, .wrapping_products = 124,
          .halvings = 75, .base_memory = 97, .base_shuffles = 100, .base_weights = 139,
          .weighted_copies = 100, .window_products = 100, .window_loads = 100, .base_totals = 184,
          .base_spills = 98, .broad_spills = 34, .trinomial_spills = 74, .long_codelets = 100,
          .flushes = 139, .flush_sums = 29, .operand_reductions = 95, .operand_centering = 100,
          .running_sums = 105, .remainders = 169, .digit_reductions = 122, .folds = 87, .finish_memory = 143,
          .canonical = 30, .rounds = 63, .start_ups = 86,},
  };
  // clang-format on

#ifdef POLYMUL_CORTEX_M
  static constexpr bool exists = true;
#else
  static constexpr bool exists = false;
#endif
};

/// The same with long multiplies, for 32-bit lanes that are declared public.
struct CortexM3ForPublic : ThumbWith<Multiplies::leaky> {
  static constexpr Machine machine(int bits) {
    return bits == 16 ? CortexM3::machine(bits) : CortexM3::machine(bits).for_public();
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
