// The back end for Cortex-M processors with the DSP extension. A register holds two 16-bit lanes, or one of
// 32 bits. It leaves the floating-point unit alone, so an interrupt has none of its state to save.
#pragma once

#include <initializer_list>

#include <polymul/simd/arm/dsp_jumps.hpp>
#include <polymul/simd/arm/thumb.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct CortexM4 : Thumb {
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

  template <int Bits, Primitive Kind, int Variant>
  static POLYMUL_INLINE void execute(Pair& result, const Pair& a, const Pair& b, const Pair& c,
                                     char** streams, std::ptrdiff_t stream, std::ptrdiff_t immediate) {
    using enum Primitive;
    if constexpr (Bits == 16 && Kind == load && bytes_of(element_in(Variant)) == 1) {
      const Word32 even = read<element_in(Variant)>(streams[stream], immediate);
      result.low = pkhbt<16>(even, read<element_in(Variant)>(streams[stream], immediate + 1));
    } else if constexpr (Kind <= literal) {
      move<Bits, 32 / Bits, Kind, Variant>(result, a, streams, stream, immediate);
    } else if constexpr (Bits == 16 && Kind < mul_broad) {
      result.low = on_lanes<Kind>(a.low, b.low, static_cast<int>(immediate));
    } else if constexpr (Bits == 16) {
      result.low = on_broad_lane<Kind, Variant>(a.low, b.low, c.low);
    } else if constexpr (Kind == mul_high || Kind == mul_nearest) {
      result.low = Kind == mul_high ? smmul(a.low, b.low) : smmulr(a.low, b.low);
    } else if constexpr (Kind == mul_round) {
      result.low = rounded(smull(a.low, b.low));
    } else if constexpr (Kind == mul_broad) {
      result = (Variant & form::adds) != 0 ? smlal(a.low, b.low, c) : smull(a.low, b.low);
    } else if constexpr (Kind == add_broad) {
      result = sum(a, b);
    } else {
      result.low = compute<Bits, Kind, Variant>(a, b, c, static_cast<int>(immediate));
    }
  }

  POLYMUL_DEFINE_RUN_PASS()

 private:
  POLYMUL_INSTRUCTION(sadd16, "sadd16 %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(ssub16, "ssub16 %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(pkhbt, "pkhbt %[r], %[a], %[b], lsl %[n]")
  POLYMUL_INSTRUCTION(pkhtb, "pkhtb %[r], %[a], %[b], asr %[n]")
  POLYMUL_INSTRUCTION(smulbb, "smulbb %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(smultb, "smultb %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(smultt, "smultt %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(smulwb, "smulwb %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(smulwt, "smulwt %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(smuad, "smuad %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(smuadx, "smuadx %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(smmul, "smmul %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(smmulr, "smmulr %[r], %[a], %[b]")
  POLYMUL_ACCUMULATING(smlabb, "smlabb")
  POLYMUL_ACCUMULATING(smlatb, "smlatb")
  POLYMUL_ACCUMULATING(smlatt, "smlatt")
  POLYMUL_ACCUMULATING(smlad, "smlad")
  POLYMUL_ACCUMULATING(smladx, "smladx")

  template <Primitive Kind>
  static POLYMUL_INLINE Word32 on_lanes(Word32 a, Word32 b, [[maybe_unused]] int count) {
    using enum Primitive;
    Word32 r = 0;
    if constexpr (Kind == add) {
      r = sadd16(a, b);
    } else if constexpr (Kind == sub) {
      r = ssub16(a, b);
    } else if constexpr (Kind == mul_low || Kind == mul_high) {
      const Word32 even = smulbb(a, b), odd = smultt(a, b);
      r = Kind == mul_low ? pkhbt<16>(even, odd) : pkhtb<16>(odd, even);
    } else if constexpr (Kind == mul_round) {
      const Word32 even = smlabb(a, b, 1 << 14);
      r = pkhtb<15>(smlatt(a, b, 1 << 14) << 1, even);
    } else if constexpr (Kind == shift_left) {
      r = pin(a << count & ~(((1 << count) - 1) << 16));
    } else if constexpr (Kind == shift_right) {
      r = pkhbt<0>(static_cast<std::int16_t>(a) >> count, a >> count);
    } else if constexpr (Kind == bit_and) {
      r = and32(a, b);
    } else if constexpr (Kind == min_unsigned) {
      __asm__ volatile("usub16 %0, %1, %2\n\tsel %0, %2, %1" : "=&r"(r) : "r"(a), "r"(b));
    } else if constexpr (Kind == greater) {
      // The top bit of a saturated difference is the comparison, and `sel` would need two constants.
      __asm__ volatile("qsub16 %0, %2, %1" : "=r"(r) : "r"(a), "r"(b));
      r = on_lanes<shift_right>(r, 0, 15);
    } else if constexpr (Kind == zip_low || Kind == even_lanes || Kind == blend) {
      r = pkhbt<(Kind == blend ? 0 : 16)>(a, b);
    } else if constexpr (Kind == zip_high || Kind == odd_lanes) {
      r = pkhtb<16>(b, a);
    } else {
      static_assert(Kind == swap_pairs);
      __asm__ volatile("ror %0, %1, #16" : "=r"(r) : "r"(a));
    }
    return r;
  }

  template <Primitive Kind, int Variant>
  static POLYMUL_INLINE Word32 on_broad_lane(Word32 a, Word32 b, [[maybe_unused]] Word32 c) {
    using enum Primitive;
    constexpr bool adds = (Variant & form::adds) != 0, odd = (Variant & form::odd_a) != 0;
    if constexpr (Kind == mul_broad && (Variant & form::odd_b) != 0) {
      static_assert(odd);
      return adds ? smlatt(a, b, c) : smultt(a, b);
    } else if constexpr (Kind == mul_broad) {
      return odd ? (adds ? smlatb(a, b, c) : smultb(a, b)) : (adds ? smlabb(a, b, c) : smulbb(a, b));
    } else if constexpr (Kind == dot_pairs) {
      return odd ? (adds ? smladx(b, a, c) : smuadx(b, a)) : (adds ? smlad(a, b, c) : smuad(a, b));
    } else if constexpr (Kind == mul_high_broad) {
      return odd ? smulwt(b, a) : smulwb(b, a);
    } else {
      static_assert(Kind == mul_low_broad || Kind == add_broad);
      return Kind == add_broad ? add32(a, b) : mul(a, b);
    }
  }
#else
  static constexpr bool exists = false;
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
