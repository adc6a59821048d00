// The back end for the M-profile Vector Extension, with the costs of Cortex-M55. It has eight vector
// registers, so products take their constants from integer registers. An instruction holds its unit for two
// cycles, and the next can start after one if it takes another unit.
#pragma once

#include <polymul/simd/arm/cortex_m4.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// What is not a recorded routine or a wipe runs as on Cortex-M4.
struct Helium : CortexM4 {
  static constexpr const char* needs = "a Cortex-M with Helium, and -mfloat-abi=hard or softfp";

  static constexpr Machine machine(int bits) {
    using enum Primitive;
    Machine m{.name = "Helium",
              .bits = bits,
              .lanes = 128 / bits,
              .segment = 1,
              .tile = 4,
              .broad = bits == 16 ? BroadProduct::by_parity : BroadProduct::none,
              .pools_literals = true,
              .broadcast_width = 1};
    m.schedule = Schedule::overlap;
    m.registers = 8;
    m.scalar_registers = 7;
    m.unroll = 16;
    m.base_unroll = 8;
    m.loop = 3 * 16;
    m.call = 40 * 16;
    m.cache = 0;
    m.aligns_lanes = true;
    m.has_int128 = false;
    // Sums, loads and stores partly run beside the multiplier.
    m.set_common_costs(20);
    for (const Primitive kind : {mul_low, mul_high, mul_round, mul_broad}) m.set_cost(kind, 28);
    for (const Primitive kind : {zip_low, zip_high, even_lanes, odd_lanes, greater}) m.set_cost(kind, 44);
    m.set_cost(broadcast, 12);
    m.set_cost(seek, 3 * 16);
    return m;
  }

  // clang-format off: scripts/fit-costs writes these
  static constexpr CostWeights weights{
      .for_16 = {
          .forward_steps = 99, .inverse_steps = 113, .broad_steps = 86, .twiddle_loads = 0, .passes = 47,
          .spills = 93, .exchanges = 163, .forward_reductions = 111, .odd_reductions = 102,
          .inverse_reductions = 66, .inverse_outliers = 41, .inverse_entry = 130, .large_radices = 7,
          .permutations = 2, .extra_passes = 69, .lifts = 122, .scaling = 105, .matrix = 179,
          .bilinear_sums = 90, .bilinear_products = 177, .wrapping_sums = 59, .wrapping_multiples = 71,
          .evaluation_reductions = 56, .interpolation_reductions = 91, .shift_sums = 79, .shift_moves = 102,
          .shift_reductions = 122, .slices = 87, .broad_products = 124, .wrapping_products = 164,
          .halvings = 68, .base_memory = 102, .base_shuffles = 100, .base_weights = 109,
          .weighted_copies = 100, .window_products = 100, .window_loads = 100, .base_totals = 93,
          .base_spills = 73, .broad_spills = 129, .trinomial_spills = 161, .long_codelets = 100,
          .flushes = 113, .flush_sums = 73, .operand_reductions = 80, .operand_centering = 100,
          .running_sums = 75, .remainders = 104, .digit_reductions = 81, .folds = 106, .finish_memory = 75,
          .canonical = 109, .rounds = 23, .start_ups = 65,},
      .for_32 = {
          .forward_steps = 102, .inverse_steps = 112, .broad_steps = 90, .twiddle_loads = 45, .passes = 43,
          .spills = 38, .exchanges = 146, .forward_reductions = 138, .odd_reductions = 103,
          .inverse_reductions = 94, .inverse_outliers = 94, .inverse_entry = 143, .large_radices = 15,
          .permutations = 0, .extra_passes = 56, .lifts = 124, .scaling = 84, .matrix = 164,
          .bilinear_sums = 125, .bilinear_products = 102, .wrapping_sums = 101, .wrapping_multiples = 82,
          .evaluation_reductions = 113, .interpolation_reductions = 110, .shift_sums = 82,
          .shift_moves = 108, .shift_reductions = 114, .slices = 39, .broad_products = 117,
          .wrapping_products = 170, .halvings = 80, .base_memory = 78, .base_shuffles = 100,
          .base_weights = 112, .weighted_copies = 92, .window_products = 100, .window_loads = 100,
          .base_totals = 100, .base_spills = 66, .broad_spills = 55, .trinomial_spills = 64,
          .long_codelets = 100, .flushes = 105, .flush_sums = 89, .operand_reductions = 149,
          .operand_centering = 100, .running_sums = 68, .remainders = 99, .digit_reductions = 46,
          .folds = 79, .finish_memory = 83, .canonical = 90, .rounds = 128, .start_ups = 51,},
  };
  // clang-format on

#ifdef POLYMUL_HELIUM
  static constexpr bool exists = true;

  struct VectorOrScalar;
  template <int Bits>
  using Register = VectorOrScalar;

#define POLYMUL_TARGET
  POLYMUL_ALLOW_C_CASTS
#include <polymul/simd/arm/helium.inc>
#pragma GCC diagnostic pop
#undef POLYMUL_TARGET
  POLYMUL_DEFINE_RUN_PASS()
  POLYMUL_DEFINE_WIPE(, Vector)
#else
  static constexpr bool exists = false;
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
