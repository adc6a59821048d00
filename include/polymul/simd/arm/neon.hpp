// The Neon back end, for Armv8.0-A. The costs are those of Cortex-A72, which has one multiplier.
#pragma once

#include <initializer_list>

#include <polymul/codelet/replay.hpp>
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
      {{.arithmetic = Arithmetic::barrett, .lanes = 4, .bits = 32, .butterfly = 130, .term = 40},
       {.arithmetic = Arithmetic::montgomery, .lanes = 4, .bits = 32, .butterfly = 160, .term = 40},
       {.arithmetic = Arithmetic::floating_point, .lanes = 2, .bits = 64, .butterfly = 140, .term = 112},
       {.arithmetic = Arithmetic::barrett, .lanes = 1, .bits = 64, .butterfly = 170, .term = 115},
       {.arithmetic = Arithmetic::montgomery, .lanes = 1, .bits = 64, .butterfly = 185, .term = 115},
       {.arithmetic = Arithmetic::full_montgomery, .lanes = 1, .bits = 64, .butterfly = 200, .term = 240}},
      6};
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

  template <int Bits, Primitive Kind, int Variant, class V>
  static POLYMUL_INLINE void execute(V& result, const V& a, const V& b, const V& c, char** streams,
                                     std::ptrdiff_t stream, std::ptrdiff_t immediate) {
    using enum Primitive;
    if constexpr (Kind == seek) {
      seek_address<Bits, Variant>(streams, stream, immediate);
    } else if constexpr (Kind == store || Kind == spill) {
      if constexpr (Kind == store) write<element_in(Variant)>(streams[stream] + immediate, a);
      if constexpr (Kind == spill) std::memcpy(streams[spill_stream] + 16 * immediate, &a, 16);
      __asm__ volatile("" ::: "memory");
    } else {
      if constexpr (Kind == load) {
        result = read<V, element_in(Variant)>(streams[stream] + immediate);
      } else if constexpr (Kind == unspill) {
        std::memcpy(&result, streams[spill_stream] + 16 * immediate, 16);
      } else if constexpr (Kind == broadcast) {
        LaneOf<Bits> x;
        std::memcpy(&x, streams[stream] + immediate, sizeof x);
        result = V{} + x;
      } else if constexpr (is_product(Kind)) {
        result = multiply<Kind, Variant>(a, b, c);
      } else {
        result = compute<Bits, Kind, Variant>(a, b, static_cast<int>(immediate));
      }
      // Keeps the assembler's order, and keeps the compiler from regrouping sums.
      __asm__ volatile("" : "+w"(result));
    }
  }

  POLYMUL_DEFINE_RUN_PASS()

 private:
  template <class V, Element E>
  static POLYMUL_INLINE V read(const char* from) {
    constexpr int lane_bytes = sizeof(V{}[0]);
    if constexpr (bytes_of(E) == lane_bytes) {
      return (V)vld1q_u8(reinterpret_cast<const std::uint8_t*>(from));
    } else {
      uint8x8_t x{};
      std::memcpy(&x, from, 16 / lane_bytes * bytes_of(E));
      if constexpr (bytes_of(E) == 2)
        return is_signed(E) ? (V)vmovl_s16((int16x4_t)x) : (V)vmovl_u16((uint16x4_t)x);
      const int16x8_t wider = is_signed(E) ? vmovl_s8((int8x8_t)x) : (int16x8_t)vmovl_u8(x);
      return lane_bytes == 2 ? (V)wider : (V)vmovl_s16(vget_low_s16(wider));
    }
  }

  template <Element E, class V>
  static POLYMUL_INLINE void write(char* to, V x) {
    if constexpr (bytes_of(E) == sizeof(x[0])) {
      vst1q_u8(reinterpret_cast<std::uint8_t*>(to), (uint8x16_t)x);
    } else {
      vst1_u8(reinterpret_cast<std::uint8_t*>(to), (uint8x8_t)vmovn_s32(x));
    }
  }

  // The products are assembly because compilers split `mla` and `mls`, or move a lane out first. Only the
  // first 16 registers can give a 16-bit lane.
  // NOLINTBEGIN(bugprone-macro-parentheses): the text of an instruction cannot stand in parentheses
#define POLYMUL_PRODUCT_FORM(TEXT, LANE_CLASS)                                    \
  if constexpr ((Variant & (form::adds | form::subtracts)) != 0) {                \
    __asm__(TEXT : "+w"(r) : "w"(a), LANE_CLASS(b), "n"(Variant & form::number)); \
  } else {                                                                        \
    __asm__(TEXT : "=w"(r) : "w"(a), LANE_CLASS(b), "n"(Variant & form::number)); \
  }
#define POLYMUL_PRODUCT(NAME, OUT16, IN16, OUT32, IN32)                     \
  if constexpr (sizeof(a[0]) == 2 && (Variant & form::by_lane) != 0) {      \
    POLYMUL_PRODUCT_FORM(NAME " %0." OUT16 ", %1." IN16 ", %2.h[%c3]", "x") \
  } else if constexpr (sizeof(a[0]) == 2) {                                 \
    POLYMUL_PRODUCT_FORM(NAME " %0." OUT16 ", %1." IN16 ", %2." IN16, "w")  \
  } else if constexpr ((Variant & form::by_lane) != 0) {                    \
    POLYMUL_PRODUCT_FORM(NAME " %0." OUT32 ", %1." IN32 ", %2.s[%c3]", "w") \
  } else {                                                                  \
    POLYMUL_PRODUCT_FORM(NAME " %0." OUT32 ", %1." IN32 ", %2." IN32, "w")  \
  }
  // NOLINTEND(bugprone-macro-parentheses)

  template <Primitive Kind, int Variant, class V>
  static POLYMUL_INLINE V multiply(V a, V b, V r) {
    using enum Primitive;
    constexpr bool adds = (Variant & form::adds) != 0, upper = (Variant & form::upper) != 0;
    if constexpr (Kind == mul_high || (Kind == mul_round && Variant == 1)) {
      // `sqdmulh` and `sqrdmulh` would saturate on (-R/2)².
      r = exact_high<(Kind == mul_round)>(multiply<mul_half, 0>(a, b, r),
                                          multiply<mul_half, form::upper>(a, b, r));
    } else if constexpr (Kind == mul_round) {
      POLYMUL_PRODUCT("sqrdmulh", "8h", "8h", "4s", "4s")
    } else if constexpr (Kind == mul_low && adds) {
      POLYMUL_PRODUCT("mla", "8h", "8h", "4s", "4s")
    } else if constexpr (Kind == mul_low && (Variant & form::subtracts) != 0) {
      POLYMUL_PRODUCT("mls", "8h", "8h", "4s", "4s")
    } else if constexpr (Kind == mul_low) {
      POLYMUL_PRODUCT("mul", "8h", "8h", "4s", "4s")
    } else if constexpr (adds && upper) {
      POLYMUL_PRODUCT("smlal2", "4s", "8h", "2d", "4s")
    } else if constexpr (adds) {
      POLYMUL_PRODUCT("smlal", "4s", "4h", "2d", "2s")
    } else if constexpr (upper) {
      POLYMUL_PRODUCT("smull2", "4s", "8h", "2d", "4s")
    } else {
      static_assert(Kind == mul_half);
      POLYMUL_PRODUCT("smull", "4s", "4h", "2d", "2s")
    }
    return r;
  }
#undef POLYMUL_PRODUCT
#undef POLYMUL_PRODUCT_FORM

  template <bool Rounds>
  static POLYMUL_INLINE int16x8_t exact_high(int16x8_t low, int16x8_t high) {
    return Rounds ? vrshrn_high_n_s32(vrshrn_n_s32((int32x4_t)low, 15), (int32x4_t)high, 15)
                  : vuzp2q_s16(low, high);
  }
  template <bool Rounds>
  static POLYMUL_INLINE int32x4_t exact_high(int32x4_t low, int32x4_t high) {
    return Rounds ? vrshrn_high_n_s64(vrshrn_n_s64((int64x2_t)low, 31), (int64x2_t)high, 31)
                  : vuzp2q_s32(low, high);
  }

  template <int RunBits, bool High, class V>
  static POLYMUL_INLINE V transpose(V a, V b) {
    if constexpr (RunBits == 16) {
      return High ? vtrn2q_s16(a, b) : vtrn1q_s16(a, b);
    } else if constexpr (RunBits == 32) {
      return (V)(High ? vtrn2q_s32((int32x4_t)a, (int32x4_t)b) : vtrn1q_s32((int32x4_t)a, (int32x4_t)b));
    } else {
      // Compilers would make `zip` of the intrinsic, which is slower.
      V r;
      if constexpr (High) __asm__("trn2 %0.2d, %1.2d, %2.2d" : "=w"(r) : "w"(a), "w"(b));
      if constexpr (!High) __asm__("trn1 %0.2d, %1.2d, %2.2d" : "=w"(r) : "w"(a), "w"(b));
      return r;
    }
  }

  template <int Bits, Primitive Kind, int Variant, class V>
  static POLYMUL_INLINE V compute(V a, V b, [[maybe_unused]] int count) {
    using enum Primitive;
    using Unsigned = std::conditional_t<Bits == 16, uint16x8_t, uint32x4_t>;
    using Wide = std::conditional_t<Bits == 16, uint32x4_t, uint64x2_t>;
    const auto x = (Unsigned)a, y = (Unsigned)b;
    if constexpr (Kind == add) {
      return (V)(x + y);
    } else if constexpr (Kind == sub) {
      return (V)(x - y);
    } else if constexpr (Kind == shift_left) {
      return (V)(x << static_cast<std::uint16_t>(count));
    } else if constexpr (Kind == shift_right) {
      return a >> static_cast<std::int16_t>(count);
    } else if constexpr (Kind == bit_and) {
      return a & b;
    } else if constexpr (Kind == min_unsigned && Bits == 16) {
      return (V)vminq_u16(x, y);
    } else if constexpr (Kind == min_unsigned) {
      return (V)vminq_u32(x, y);
    } else if constexpr (Kind == greater) {
      return (V)(a > b);
    } else if constexpr (Kind == zip_low || Kind == zip_high) {
      return transpose<(Bits << Variant), (Kind == zip_high)>(a, b);
    } else if constexpr (Kind == lane) {
      return V{} + a[Variant];
    } else if constexpr (Kind == extract) {
      return (V)vextq_u8((uint8x16_t)a, (uint8x16_t)b, Variant * Bits / 8);
    } else if constexpr (Kind == unzip && Bits == 16) {
      return Variant == 0 ? vuzp1q_s16(a, b) : vuzp2q_s16(a, b);
    } else if constexpr (Kind == unzip) {
      return Variant == 0 ? vuzp1q_s32(a, b) : vuzp2q_s32(a, b);
    } else {
      static_assert(Kind == add_broad);
      return (V)((Wide)a + (Wide)b);
    }
  }
#else
  static constexpr bool exists = false;
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
