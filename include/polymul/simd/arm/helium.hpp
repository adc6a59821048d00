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

  /// Vectors of any lanes have one type, so that the compiler sees no conversion between instructions.
  using Vector [[gnu::vector_size(16), gnu::may_alias]] = std::int32_t;

  /// A constant that is `form::kept` is only a scalar.
  struct Contents {
    Vector vector;
    Word32 scalar;
  };
  template <int Bits>
  using Register = Contents;

  template <int Bits, Primitive Kind, int Variant>
  static POLYMUL_INLINE void execute(Contents& result, const Contents& a, const Contents& b,
                                     const Contents& c, char** streams, std::ptrdiff_t stream,
                                     std::ptrdiff_t immediate) {
    using enum Primitive;
    if constexpr (Kind == seek) {
      seek_address<Bits, Variant>(streams, stream, immediate);
    } else if constexpr (Kind == load) {
      result.vector = read_vector<Bits, element_in(Variant)>(streams[stream], immediate);
    } else if constexpr (Kind == unspill) {
      result.vector = read_vector<32, Element::i32>(streams[spill_stream], 16 * immediate);
    } else if constexpr (Kind == store) {
      write_vector<Bits, element_in(Variant)>(streams[stream], immediate, a.vector);
    } else if constexpr (Kind == spill) {
      write_vector<32, Element::i32>(streams[spill_stream], 16 * immediate, a.vector);
    } else if constexpr (Kind == broadcast) {
      result.scalar = read<element_of(Bits / 8, true)>(streams[stream], immediate);
      if constexpr (Variant != form::kept) result.vector = vdup<Bits>(result.scalar);
    } else if constexpr ((Variant & form::by_lane) != 0) {
      result.vector = with_scalar<Bits, Kind, Variant>(a.vector, b.scalar, c.vector);
    } else {
      result.vector = compute<Bits, Kind, Variant>(a.vector, b.vector, static_cast<int>(immediate));
    }
  }

  POLYMUL_DEFINE_RUN_PASS()
  POLYMUL_DEFINE_WIPE(, Vector)

 private:
  // NOLINTBEGIN(bugprone-macro-parentheses): the text of an instruction cannot stand in parentheses
#define POLYMUL_ON_VECTORS(NAME, TEXT)                                                \
  template <int Bits>                                                                 \
  static POLYMUL_INLINE Vector NAME(Vector a, Vector b) {                             \
    Vector r;                                                                         \
    __asm__ volatile(TEXT "%c3 %q0, %q1, %q2" : "=w"(r) : "w"(a), "w"(b), "n"(Bits)); \
    return r;                                                                         \
  }
#define POLYMUL_ON_SCALAR(NAME, TEXT)                                                \
  template <int Bits>                                                                \
  static POLYMUL_INLINE Vector NAME(Vector a, Word32 b) {                            \
    Vector r;                                                                        \
    __asm__ volatile(TEXT "%c3 %q0, %q1, %2" : "=w"(r) : "w"(a), "r"(b), "n"(Bits)); \
    return r;                                                                        \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  POLYMUL_ON_VECTORS(vadd, "vadd.i")
  POLYMUL_ON_VECTORS(vsub, "vsub.i")
  POLYMUL_ON_VECTORS(vhsub, "vhsub.s")
  POLYMUL_ON_VECTORS(vmin, "vmin.u")
  POLYMUL_ON_VECTORS(vand, "vand.i")
  POLYMUL_ON_VECTORS(vmul, "vmul.i")
  POLYMUL_ON_VECTORS(vmulh, "vmulh.s")
  POLYMUL_ON_VECTORS(vqrdmulh, "vqrdmulh.s")
  POLYMUL_ON_VECTORS(vmullb, "vmullb.s")
  POLYMUL_ON_VECTORS(vmullt, "vmullt.s")
  POLYMUL_ON_SCALAR(vadd, "vadd.i")
  POLYMUL_ON_SCALAR(vsub, "vsub.i")
  POLYMUL_ON_SCALAR(vmul, "vmul.i")
  POLYMUL_ON_SCALAR(vqrdmulh, "vqrdmulh.s")
#undef POLYMUL_ON_VECTORS
#undef POLYMUL_ON_SCALAR

  template <int Bits>
  static POLYMUL_INLINE Vector vdup(Word32 x) {
    Vector r;
    __asm__ volatile("vdup.%c2 %q0, %1" : "=w"(r) : "r"(x), "n"(Bits));
    return r;
  }

  /// An instruction reaches 127 lanes either way. The accesses of one such window share a pointer.
  template <int Bits>
  static POLYMUL_INLINE auto* lanes_at(char* base, std::ptrdiff_t offset) {
    constexpr std::ptrdiff_t reach = 14 * Bits, window = 32 * Bits;
    const std::ptrdiff_t start = (offset + window / 2 - 16) & -window;
    if (offset > reach) {
      base += start, offset -= start;
      __asm__("" : "+r"(base));
    }
    using Lanes [[gnu::vector_size(16), gnu::may_alias, gnu::aligned(Bits / 8)]] = LaneOf<Bits>;
    return reinterpret_cast<volatile Lanes*>(base + offset);
  }

  template <int Bits, Element E>
  static POLYMUL_INLINE Vector read_vector(char* base, std::ptrdiff_t offset) {
    Vector r;
    if constexpr (8 * bytes_of(E) == Bits) {
      r = reinterpret_cast<Vector>(+*lanes_at<Bits>(base, offset));
    } else if constexpr (E == Element::i8) {
      __asm__ volatile("vldrb.s%c2 %q0, [%1]" : "=w"(r) : "l"(base + offset), "n"(Bits));
    } else if constexpr (E == Element::u8) {
      __asm__ volatile("vldrb.u%c2 %q0, [%1]" : "=w"(r) : "l"(base + offset), "n"(Bits));
    } else if constexpr (E == Element::i16) {
      __asm__ volatile("vldrh.s32 %q0, [%1]" : "=w"(r) : "l"(base + offset));
    } else {
      __asm__ volatile("vldrh.u32 %q0, [%1]" : "=w"(r) : "l"(base + offset));
    }
    return r;
  }

  template <int Bits, Element E>
  static POLYMUL_INLINE void write_vector(char* base, std::ptrdiff_t offset, Vector x) {
    if constexpr (8 * bytes_of(E) == Bits) {
      auto* const to = lanes_at<Bits>(base, offset);
      *to = reinterpret_cast<decltype(+*to)>(x);
    } else {
      __asm__ volatile("vstrh.32 %q0, [%1]" : : "w"(x), "l"(base + offset));
    }
  }

  template <int Bits, Primitive Kind, int Variant>
  static POLYMUL_INLINE Vector with_scalar(Vector a, Word32 b, [[maybe_unused]] Vector c) {
    using enum Primitive;
    if constexpr (Kind == add || Kind == sub) {
      return Kind == add ? vadd<Bits>(a, b) : vsub<Bits>(a, b);
    } else if constexpr (Kind == mul_round) {
      return vqrdmulh<Bits>(a, b);
    } else if constexpr ((Variant & (form::adds | form::subtracts)) == 0) {
      return vmul<Bits>(a, b);
    } else {
      const auto factor = static_cast<std::uint32_t>(b);
      __asm__ volatile("vmla.s%c3 %q0, %q1, %2"
                       : "+w"(c)
                       : "w"(a), "r"((Variant & form::adds) != 0 ? factor : 0 - factor), "n"(Bits));
      return c;
    }
  }

  /// `Lane` tells whether a right shift keeps the sign.
  template <class Lane, bool Left>
  static POLYMUL_INLINE Vector shifted(Vector a, int count) {
    using Lanes [[gnu::vector_size(16)]] = Lane;
    const auto x = reinterpret_cast<Lanes>(a);
    auto r = reinterpret_cast<Vector>(Left ? x << static_cast<Lane>(count) : x >> static_cast<Lane>(count));
    __asm__ volatile("" : "+w"(r));
    return r;
  }

  /// Takes the even runs of both vectors in turn, or the odd ones.
  template <int RunBits, bool Odd>
  static POLYMUL_INLINE Vector transpose(Vector a, Vector b) {
    if constexpr (RunBits == 16) {
      if constexpr (Odd) __asm__ volatile("vsri.32 %q0, %q1, #16" : "+w"(b) : "w"(a));
      if constexpr (!Odd) __asm__ volatile("vsli.32 %q0, %q1, #16" : "+w"(a) : "w"(b));
    } else if constexpr (RunBits == 32) {
      Word32 x, y;
      __asm__ volatile("vmov %1, %2, %q3[%c4], %q3[%c5]\n\tvmov %q0[%c6], %q0[%c7], %1, %2"
                       : "+w"(Odd ? b : a), "=&r"(x), "=&r"(y)
                       : "w"(Odd ? a : b), "n"(Odd ? 3 : 2), "n"(Odd ? 1 : 0), "n"(Odd ? 2 : 3),
                         "n"(Odd ? 0 : 1));
    } else {
      if constexpr (Odd) __asm__ volatile("vmov.f64 %e0, %f1" : "+w"(b) : "w"(a));
      if constexpr (!Odd) __asm__ volatile("vmov.f64 %f0, %e1" : "+w"(a) : "w"(b));
    }
    return Odd ? b : a;
  }

  template <int Bits, Primitive Kind, int Variant>
  static POLYMUL_INLINE Vector compute(Vector a, Vector b, [[maybe_unused]] int count) {
    using enum Primitive;
    using Signed = LaneOf<Bits>;
    using Unsigned = std::make_unsigned_t<Signed>;
    if constexpr (Kind == add || Kind == sub) {
      return Kind == add ? vadd<Bits>(a, b) : vsub<Bits>(a, b);
    } else if constexpr (Kind == mul_low || Kind == mul_high) {
      return Kind == mul_low ? vmul<Bits>(a, b) : vmulh<Bits>(a, b);
    } else if constexpr (Kind == mul_round && Variant == 0) {
      return vqrdmulh<Bits>(a, b);
    } else if constexpr (Kind == mul_round) {
      // `vqrdmulh` would saturate on (-R/2)².
      const Vector high = vmulh<Bits>(a, b), top = shifted<Unsigned, false>(vmul<Bits>(a, b), Bits - 2);
      return vadd<Bits>(vadd<Bits>(high, high), shifted<Unsigned, false>(vadd<Bits>(top, Word32{1}), 1));
    } else if constexpr (Kind == shift_left || Kind == shift_right) {
      return Kind == shift_left ? shifted<Unsigned, true>(a, count) : shifted<Signed, false>(a, count);
    } else if constexpr (Kind == bit_and || Kind == min_unsigned) {
      return Kind == bit_and ? vand<32>(a, b) : vmin<Bits>(a, b);
    } else if constexpr (Kind == greater) {
      return shifted<Signed, false>(vhsub<Bits>(b, a), Bits - 1);
    } else if constexpr (Kind == zip_low || Kind == zip_high) {
      return transpose<(Bits << Variant), (Kind == zip_high)>(a, b);
    } else if constexpr (Kind == even_lanes || Kind == odd_lanes) {
      return transpose<Bits, (Kind == odd_lanes)>(a, b);
    } else if constexpr (Kind == mul_broad) {
      return Variant == 0 ? vmullb<Bits>(a, b) : vmullt<Bits>(a, b);
    } else {
      static_assert(Kind == add_broad && Bits == 16);
      return vadd<32>(a, b);
    }
  }
#else
  static constexpr bool exists = false;
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
