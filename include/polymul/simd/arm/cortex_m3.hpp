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
          .forward_steps = 111, .inverse_steps = 103, .broad_steps = 84, .twiddle_loads = 109, .passes = 36,
          .spills = 92, .exchanges = 100, .forward_reductions = 118, .odd_reductions = 137,
          .inverse_reductions = 52, .inverse_outliers = 30, .inverse_entry = 74, .large_radices = 0,
          .extra_passes = 100, .lifts = 126, .scaling = 77, .matrix = 130, .bilinear_sums = 147,
          .bilinear_products = 96, .wrapping_sums = 76, .wrapping_multiples = 92,
          .evaluation_reductions = 90, .interpolation_reductions = 107, .shift_sums = 63, .shift_moves = 115,
          .shift_reductions = 133, .slices = 65, .broad_products = 77, .wrapping_products = 88,
          .halvings = 116, .base_memory = 97, .base_shuffles = 100, .base_weights = 199,
          .weighted_copies = 100, .window_products = 100, .window_loads = 100, .base_totals = 108,
          .base_spills = 112, .broad_spills = 85, .trinomial_spills = 112, .long_codelets = 100,
          .flushes = 129, .flush_sums = 138, .operand_reductions = 62, .operand_centering = 100,
          .running_sums = 53, .remainders = 149, .digit_reductions = 0, .folds = 79, .finish_memory = 113,
          .canonical = 57, .rounds = 55, .start_ups = 74,},
      .for_32 = {
          .forward_steps = 107, .inverse_steps = 119, .broad_steps = 90, .twiddle_loads = 131, .passes = 61,
          .spills = 0, .exchanges = 100, .forward_reductions = 89, .odd_reductions = 86,
          .inverse_reductions = 34, .inverse_outliers = 171, .inverse_entry = 56, .large_radices = 85,
          .extra_passes = 100, .lifts = 138, .scaling = 15, .matrix = 93, .bilinear_sums = 78,
          .bilinear_products = 84, .wrapping_sums = 117, .wrapping_multiples = 100,
          .evaluation_reductions = 71, .interpolation_reductions = 70, .shift_sums = 50, .shift_moves = 120,
          .shift_reductions = 147, .slices = 20, .broad_products = 108, .wrapping_products = 96,
          .halvings = 70, .base_memory = 127, .base_shuffles = 100, .base_weights = 150,
          .weighted_copies = 100, .window_products = 100, .window_loads = 100, .base_totals = 167,
          .base_spills = 109, .broad_spills = 58, .trinomial_spills = 111, .long_codelets = 100,
          .flushes = 136, .flush_sums = 29, .operand_reductions = 95, .operand_centering = 100,
          .running_sums = 110, .remainders = 180, .digit_reductions = 122, .folds = 91, .finish_memory = 127,
          .canonical = 38, .rounds = 70, .start_ups = 78,},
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
