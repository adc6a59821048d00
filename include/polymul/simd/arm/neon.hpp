// The Neon back end, for Armv8.0-A. The costs are those of Cortex-A72, which has one multiplier.
#pragma once

#include <initializer_list>

#include <polymul/codelet/instruction_table.hpp>
#include <polymul/simd/arm/neon_carryless.hpp>
#include <polymul/simd/arm/neon_comparators.hpp>
#include <polymul/simd/arm/neon_fields.hpp>
#include <polymul/simd/arm/neon_jumps.hpp>
#include <polymul/simd/arm/neon_lanes.hpp>
#include <polymul/simd/arm/units.hpp>
#include <polymul/simd/portable_parts.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct Neon : PortableParts {
  static constexpr const char* needs = "little-endian AArch64";

  static constexpr Machine machine(int bits) {
    using enum Primitive;
    // With segments of one lane a zip is `trn`, the cheapest of the shuffles.
    Machine m{.name = "Neon",
              .bits = bits,
              .lanes = 128 / bits,
              .segment = 1,
              .tile = 16,
              .broad = BroadProduct::halves,
              .pools_literals = true,
              .broadcast_width = 1};
    m.schedule = Schedule::latency;
    m.registers = 32;
    m.unroll = 32;
    m.base_unroll = 160;
    m.loop = 12 * 16;
    // Sums, shuffles and loads mostly run beside the multiplier.
    m.set_common_costs(4);
    for (const Primitive kind : {lane, extract}) m.set_cost(kind, 4);
    for (const Primitive kind : {mul_low, mul_round}) m.set_cost(kind, 2 * 16);
    m.set_cost(mul_high, 3 * 16);
    m.set_cost(mul_half, 16);
    m.set_cost(unzip, 20);
    m.set_cost(store, 24);
    m.set_cost(spill, 24);
    return m;
  }

  // clang-format off: scripts/fit-costs writes these
  static constexpr CostWeights weights{
      .for_16 = {
          .forward_steps = 94, .inverse_steps = 75, .broad_steps = 96, .twiddle_loads = 114, .passes = 20,
          .spills = 124, .exchanges = 161, .forward_reductions = 133, .odd_reductions = 82,
          .inverse_reductions = 50, .inverse_outliers = 34, .inverse_entry = 74, .large_radices = 14,
          .permutations = 53, .extra_passes = 112, .lifts = 132, .scaling = 119, .matrix = 134,
          .bilinear_sums = 79, .bilinear_products = 100, .wrapping_sums = 156, .wrapping_multiples = 66,
          .evaluation_reductions = 58, .interpolation_reductions = 48, .shift_sums = 72, .shift_moves = 99,
          .shift_reductions = 89, .slices = 81, .broad_products = 101, .wrapping_products = 98,
          .halvings = 117, .base_memory = 206, .base_shuffles = 101, .base_weights = 99,
          .weighted_copies = 161, .window_products = 100, .window_loads = 100, .base_totals = 167,
          .base_spills = 61, .broad_spills = 103, .trinomial_spills = 107, .long_codelets = 100,
          .flushes = 114, .flush_sums = 69, .operand_reductions = 76, .operand_centering = 100,
          .running_sums = 78, .remainders = 115, .digit_reductions = 106, .folds = 98, .finish_memory = 120,
          .canonical = 51, .rounds = 130, .start_ups = 19,},
      .for_32 = {
          .forward_steps = 99, .inverse_steps = 87, .broad_steps = 95, .twiddle_loads = 75, .passes = 33,
          .spills = 69, .exchanges = 183, .forward_reductions = 99, .odd_reductions = 116,
          .inverse_reductions = 100, .inverse_outliers = 58, .inverse_entry = 99, .large_radices = 0,
          .permutations = 2, .extra_passes = 82, .lifts = 115, .scaling = 111, .matrix = 130,
          .bilinear_sums = 126, .bilinear_products = 161, .wrapping_sums = 68, .wrapping_multiples = 69,
          .evaluation_reductions = 54, .interpolation_reductions = 98, .shift_sums = 49, .shift_moves = 95,
          .shift_reductions = 106, .slices = 45, .broad_products = 101, .wrapping_products = 105,
          .halvings = 159, .base_memory = 160, .base_shuffles = 100, .base_weights = 81,
          .weighted_copies = 121, .window_products = 100, .window_loads = 100, .base_totals = 143,
          .base_spills = 41, .broad_spills = 154, .trinomial_spills = 105, .long_codelets = 100,
          .flushes = 136, .flush_sums = 59, .operand_reductions = 83, .operand_centering = 100,
          .running_sums = 85, .remainders = 118, .digit_reductions = 0, .folds = 72, .finish_memory = 114,
          .canonical = 103, .rounds = 127, .start_ups = 10,},
  };
  // clang-format on

  static constexpr LoopedMethods looped_methods{
      {{.arithmetic = Arithmetic::barrett, .lanes = 8, .bits = 16, .butterfly = 130, .term = 40},
       {.arithmetic = Arithmetic::barrett, .lanes = 4, .bits = 32, .butterfly = 130, .term = 40},
       {.arithmetic = Arithmetic::montgomery, .lanes = 4, .bits = 32, .butterfly = 160, .term = 40},
       {.arithmetic = Arithmetic::floating_point, .lanes = 2, .bits = 64, .butterfly = 140, .term = 112},
       {.arithmetic = Arithmetic::barrett, .lanes = 1, .bits = 64, .butterfly = 170, .term = 115},
       {.arithmetic = Arithmetic::montgomery, .lanes = 1, .bits = 64, .butterfly = 185, .term = 115},
       {.arithmetic = Arithmetic::full_montgomery, .lanes = 1, .bits = 64, .butterfly = 200, .term = 240}},
      7};
  static constexpr CarrylessMethod carryless = neon_carryless;

#ifdef POLYMUL_NEON
  static constexpr bool exists = true;

  template <int Count, int RadixBits>
  using Lanes = NeonLanes<RadixBits>;
  using Carryless = NeonCarryless;
  using Unit = NeonUnit;
  template <class Lane, int Bits>
  using Fields = std::conditional_t<4 % Bits == 0, NeonSmallFields<Bits>, NeonFields<Lane, Bits>>;
  template <class T, Huge Limit, int Bits, int Stride>
  using Sieve = std::conditional_t<
      std::is_same_v<T, FieldLane<Stride>>, NeonSieve<T, Limit, Bits, Stride>,
      PlainSieve<T, Limit, Bits, FieldLane<Stride>, NeonFields<FieldLane<Stride>, Bits, Stride>>>;
  template <class T>
  using Comparators = NeonComparators<T>;
  template <Int P>
  using Jumps = NeonJumps<P>;

  template <int Bits>
  using Register = std::conditional_t<Bits == 16, int16x8_t, int32x4_t>;

#define POLYMUL_TARGET
  POLYMUL_ALLOW_C_CASTS
#include <polymul/simd/arm/neon.inc>
#pragma GCC diagnostic pop
#undef POLYMUL_TARGET
  POLYMUL_DEFINE_RUN_PASS()
#else
  static constexpr bool exists = false;
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
