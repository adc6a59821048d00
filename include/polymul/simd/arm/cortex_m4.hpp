// The back end for Cortex-M processors with the DSP extension. A register holds two 16-bit lanes, or one of
// 32 bits. It leaves the floating-point unit alone, so an interrupt has none of its state to save.
#pragma once

#include <initializer_list>

#include <polymul/simd/arm/dsp_jumps.hpp>
#include <polymul/simd/arm/thumb.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct CortexM4 : ThumbWith<Multiplies::dsp> {
  static constexpr const char* needs = "a Cortex-M with the DSP extension";

  static constexpr Machine machine(int bits) {
    using enum Primitive;
    const bool packed = bits == 16;
    Machine m = common("Cortex-M4", bits, 32 / bits);
    m.has_int128 = false;
    m.sweep = 2;
    m.set_cost(mul_round, (packed ? 5 : 4) * 16);
    if (packed) {
      for (const Primitive kind : {mul_low, mul_high, shift_right, greater}) m.set_cost(kind, 3 * 16);
      for (const Primitive kind : {shift_left, min_unsigned}) m.set_cost(kind, 2 * 16);
      for (const Primitive kind : {mul_low_broad, mul_high_broad}) m.set_cost(kind, 16);
    } else {
      m.set_cost(mul_nearest, 16);
      m.set_cost(add_broad, 2 * 16);
    }
    return m;
  }

  // clang-format off: scripts/fit-costs writes these
  static constexpr CostWeights weights{
      .for_16 = {
          .forward_steps = 116, .inverse_steps = 111, .broad_steps = 103, .twiddle_loads = 0, .passes = 26,
          .spills = 44, .exchanges = 131, .forward_reductions = 137, .odd_reductions = 137,
          .inverse_reductions = 45, .inverse_outliers = 32, .inverse_entry = 107, .large_radices = 14,
          .permutations = 98, .extra_passes = 0, .lifts = 166, .scaling = 30, .matrix = 121,
          .bilinear_sums = 151, .bilinear_products = 118, .wrapping_sums = 65, .wrapping_multiples = 100,
          .evaluation_reductions = 84, .interpolation_reductions = 97, .shift_sums = 78, .shift_moves = 59,
          .shift_reductions = 142, .slices = 70, .broad_products = 250, .wrapping_products = 100,
          .halvings = 100, .base_memory = 23, .base_shuffles = 56, .base_weights = 144,
          .weighted_copies = 100, .window_products = 100, .window_loads = 100, .base_totals = 141,
          .base_spills = 100, .broad_spills = 0, .trinomial_spills = 220, .long_codelets = 100,
          .flushes = 134, .flush_sums = 126, .operand_reductions = 78, .operand_centering = 100,
          .running_sums = 24, .remainders = 158, .digit_reductions = 2, .folds = 95, .finish_memory = 82,
          .canonical = 44, .rounds = 195, .start_ups = 12,},
      .for_32 = {
          .forward_steps = 130, .inverse_steps = 133, .broad_steps = 94, .twiddle_loads = 97, .passes = 34,
          .spills = 45, .exchanges = 100, .forward_reductions = 129, .odd_reductions = 147,
          .inverse_reductions = 112, .inverse_outliers = 106, .inverse_entry = 103, .large_radices = 3,
          .permutations = 24, .extra_passes = 100, .lifts = 132, .scaling = 0, .matrix = 101,
          .bilinear_sums = 187, .bilinear_products = 132, .wrapping_sums = 99, .wrapping_multiples = 33,
          .evaluation_reductions = 86, .interpolation_reductions = 139, .shift_sums = 61, .shift_moves = 98,
          .shift_reductions = 143, .slices = 48, .broad_products = 258, .wrapping_products = 211,
          .halvings = 97, .base_memory = 57, .base_shuffles = 100, .base_weights = 150,
          .weighted_copies = 100, .window_products = 100, .window_loads = 100, .base_totals = 90,
          .base_spills = 40, .broad_spills = 0, .trinomial_spills = 100, .long_codelets = 100,
          .flushes = 116, .flush_sums = 69, .operand_reductions = 149, .operand_centering = 100,
          .running_sums = 104, .remainders = 172, .digit_reductions = 73, .folds = 50, .finish_memory = 65,
          .canonical = 128, .rounds = 97, .start_ups = 109,},
  };
  // clang-format on

#if defined(POLYMUL_CORTEX_M) && defined(__ARM_FEATURE_DSP)
  static constexpr bool exists = true;
  using Unit = CortexM4Unit;
  template <Int P>
  using Jumps = DspJumps<P>;
#else
  static constexpr bool exists = false;
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
