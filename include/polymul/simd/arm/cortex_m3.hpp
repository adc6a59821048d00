// The Cortex-M3 back end. Its long multiplies finish early on small operands, so no secret meets one:
// 16-bit lanes multiply within a register, and 32-bit lanes by halves.
#pragma once

#include <polymul/simd/arm/thumb.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct CortexM3ForPublic;

struct CortexM3 : Thumb {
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

  template <int Bits, Primitive Kind, int Variant>
  static POLYMUL_INLINE void execute(Pair& result, const Pair& a, const Pair& b, const Pair& c,
                                     char** streams, std::ptrdiff_t stream, std::ptrdiff_t immediate) {
    using enum Primitive;
    constexpr bool adds = (Variant & form::adds) != 0;
    if constexpr (Kind <= literal) {
      move<Bits, 1, Kind, Variant>(result, a, streams, stream, immediate);
    } else if constexpr (Kind == mul_high) {
      result.low = Bits == 16 ? pin(mul(a.low, b.low) >> 16) : product<false>(a.low, b.low, {}).high;
    } else if constexpr (Kind == mul_round && Bits == 16) {
      result.low = pin(static_cast<std::int16_t>((mul(a.low, b.low) + (1 << 14)) >> 15));
    } else if constexpr (Kind == mul_round) {
      result.low = rounded(product<false>(a.low, b.low, {}));
    } else if constexpr (Bits == 16 && (Kind == mul_broad || Kind == mul_low_broad)) {
      result.low = adds ? mla(a.low, b.low, c.low) : mul(a.low, b.low);
    } else if constexpr (Kind == mul_broad) {
      result = product<adds>(a.low, b.low, c);
    } else if constexpr (Kind == add_broad) {
      result = Bits == 16 ? Pair{add32(a.low, b.low), 0} : sum(a, b);
    } else {
      result.low = compute<Bits, Kind, Variant>(a, b, c, static_cast<int>(immediate));
    }
  }

  POLYMUL_DEFINE_RUN_PASS()

 private:
  /// Returns a·b, plus c if `Adds`, from four products of halves.
  template <bool Adds>
  static POLYMUL_INLINE Pair product(Word32 a, Word32 b, Pair c) {
    const Word32 a_low = pin(a & 0xFFFF), a_high = pin(a >> 16), b_low = pin(b & 0xFFFF),
                 b_high = pin(b >> 16);
    const Word32 first = mul(a_low, b_high), low = mul(a_low, b_low), second = mul(a_high, b_low);
    const Pair ends{low, mul(a_high, b_high)};
    return add_middle(add_middle(Adds ? sum(c, ends) : ends, first), second);
  }

  /// Returns p + x·2^16.
  static POLYMUL_INLINE Pair add_middle(Pair p, Word32 x) {
    __asm__ volatile("adds %0, %0, %2, lsl #16\n\tadc %1, %1, %2, asr #16"
                     : "+&r"(p.low), "+r"(p.high)
                     : "r"(x)
                     : "cc");
    return p;
  }
#else
  static constexpr bool exists = false;
#endif
};

/// The same with long multiplies, for 32-bit lanes that are declared public.
struct CortexM3ForPublic : CortexM3 {
  static constexpr Machine machine(int bits) {
    return bits == 16 ? CortexM3::machine(bits) : CortexM3::machine(bits).for_public();
  }

#ifdef POLYMUL_CORTEX_M
  template <int Bits, Primitive Kind, int Variant>
  static POLYMUL_INLINE void execute(Pair& result, const Pair& a, const Pair& b, const Pair& c,
                                     char** streams, std::ptrdiff_t stream, std::ptrdiff_t immediate) {
    if constexpr (Bits == 32 && Kind == Primitive::mul_high) {
      result.low = smull(a.low, b.low).high;
    } else if constexpr (Bits == 32 && Kind == Primitive::mul_broad) {
      result = (Variant & form::adds) != 0 ? smlal(a.low, b.low, c) : smull(a.low, b.low);
    } else {
      CortexM3::execute<Bits, Kind, Variant>(result, a, b, c, streams, stream, immediate);
    }
  }

  POLYMUL_DEFINE_RUN_PASS()
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
