// The back end for 128-bit vectors of any instruction set that xsimd knows, from version 8.1 on. The build
// turns it on by defining POLYMUL_XSIMD.
#pragma once

#include <polymul/codelet/replay.hpp>
#include <polymul/simd/portable_parts.hpp>

#ifdef POLYMUL_XSIMD
#include <xsimd/xsimd.hpp>
#endif

namespace polymul::detail::inline POLYMUL_ISA {

struct Xsimd : PortableParts {
  static constexpr const char* needs = "a build with POLYMUL_XSIMD";

  /// The costs are those of SSE2, the least that an x86-64 processor has.
  static constexpr Machine machine(int bits) {
    using enum Primitive;
    const bool narrow = bits == 16;
    Machine m{.name = "xsimd",
              .bits = bits,
              .lanes = 128 / bits,
              .segment = 128 / bits,
              .tile = 8,
              .broad = narrow ? BroadProduct::pairs : BroadProduct::even_odd,
              .pools_literals = true,
              .broadcast_width = 32 / bits};
    m.set_common_costs(5);
    m.set_cost(seek, 2);
    m.set_cost(load, 3);
    m.set_cost(mul_low, narrow ? 8 : 36);
    m.set_cost(mul_high, narrow ? 8 : 60);
    m.set_cost(mul_round, narrow ? 36 : 110);
    m.set_cost(mul_broad, 36);
    m.set_cost(dot_pairs, 8);
    m.set_cost(min_unsigned, narrow ? 10 : 25);
    m.set_cost(even_lanes, 15);
    m.set_cost(odd_lanes, 15);
    m.set_cost(blend, 15);
    m.set_cost(swap_pairs, 15);
    m.set_cost(split_halves, 20);
    return m;
  }

  // clang-format off: scripts/fit-costs writes these
  static constexpr CostWeights weights{
      .for_16 = {
          .forward_steps = 112, .inverse_steps = 112, .broad_steps = 115, .twiddle_loads = 0, .passes = 81,
          .spills = 61, .exchanges = 77, .forward_reductions = 109, .odd_reductions = 113,
          .inverse_reductions = 84, .inverse_outliers = 48, .inverse_entry = 84, .large_radices = 1,
          .permutations = 54, .extra_passes = 71, .lifts = 136, .scaling = 80, .matrix = 141,
          .bilinear_sums = 79, .bilinear_products = 100, .wrapping_sums = 46, .wrapping_multiples = 113,
          .evaluation_reductions = 66, .interpolation_reductions = 85, .shift_sums = 19, .shift_moves = 136,
          .shift_reductions = 112, .slices = 66, .broad_products = 108, .wrapping_products = 83,
          .halvings = 34, .base_memory = 368, .base_shuffles = 50, .base_weights = 106,
          .weighted_copies = 162, .window_products = 100, .window_loads = 100, .base_totals = 139,
          .base_spills = 69, .broad_spills = 0, .trinomial_spills = 0, .long_codelets = 100, .flushes = 82,
          .flush_sums = 85, .operand_reductions = 75, .operand_centering = 100, .running_sums = 5,
          .remainders = 138, .digit_reductions = 19, .folds = 114, .finish_memory = 149, .canonical = 108,
          .rounds = 100, .start_ups = 100,},
      .for_32 = {
          .forward_steps = 92, .inverse_steps = 116, .broad_steps = 100, .twiddle_loads = 106, .passes = 76,
          .spills = 42, .exchanges = 118, .forward_reductions = 140, .odd_reductions = 106,
          .inverse_reductions = 72, .inverse_outliers = 108, .inverse_entry = 86, .large_radices = 43,
          .permutations = 66, .extra_passes = 27, .lifts = 137, .scaling = 90, .matrix = 110,
          .bilinear_sums = 34, .bilinear_products = 120, .wrapping_sums = 128, .wrapping_multiples = 59,
          .evaluation_reductions = 73, .interpolation_reductions = 58, .shift_sums = 54, .shift_moves = 116,
          .shift_reductions = 146, .slices = 24, .broad_products = 105, .wrapping_products = 96,
          .halvings = 88, .base_memory = 133, .base_shuffles = 178, .base_weights = 79,
          .weighted_copies = 121, .window_products = 100, .window_loads = 100, .base_totals = 143,
          .base_spills = 16, .broad_spills = 46, .trinomial_spills = 55, .long_codelets = 100,
          .flushes = 127, .flush_sums = 37, .operand_reductions = 79, .operand_centering = 100,
          .running_sums = 106, .remainders = 109, .digit_reductions = 62, .folds = 89, .finish_memory = 77,
          .canonical = 14, .rounds = 100, .start_ups = 100,},
  };
  // clang-format on

#ifdef POLYMUL_XSIMD
  static constexpr bool exists = true;
  using Unit = PlainVectors;

  template <class T>
  using Batch = xsimd::make_sized_batch_t<T, 16 / sizeof(T)>;
  static_assert(
      require<unless(!std::is_void_v<Batch<std::int16_t>>,
                     "xsimd has no 128-bit vectors for this target; build without POLYMUL_XSIMD")>());

  template <int Bits>
  using Register = Batch<LaneOf<Bits>>;

  template <int Bits, Primitive Kind, int Variant, class V>
  static POLYMUL_INLINE void execute(V& result, const V& a, const V& b, const V& /*c*/, char** streams,
                                     std::ptrdiff_t stream, std::ptrdiff_t immediate) {
    using enum Primitive;
    if constexpr (Kind == seek) {
      seek_address<Bits, Variant>(streams, stream, immediate);
    } else if constexpr (Kind == load) {
      result = read<Bits, element_in(Variant)>(streams[stream] + immediate);
    } else if constexpr (Kind == store) {
      constexpr int bytes = bytes_of(element_in(Variant));
      const V packed = 8 * bytes == Bits ? a : as<LaneOf<Bits>>(evens_first(as<std::int16_t>(a)));
      std::memcpy(streams[stream] + immediate, &packed, V::size * bytes);
    } else if constexpr (Kind == broadcast) {
      std::int32_t entry;
      std::memcpy(&entry, streams[stream] + immediate, sizeof entry);
      result = as<LaneOf<Bits>>(Batch<std::int32_t>(entry));
    } else if constexpr (is_product(Kind) && Kind != mul_low) {
      result = multiply<Bits, Kind>(a, b);
    } else if constexpr (Kind <= greater || Kind == add_broad) {
      result = compute<Bits, Kind>(a, b, static_cast<int>(immediate));
    } else {
      result = shuffle<Bits, Kind, Variant>(a, b);
    }
  }

  POLYMUL_DEFINE_RUN_PASS()

 private:
  template <int Bits>
  using Integer =
      std::conditional_t<Bits == 8, std::int8_t, std::conditional_t<Bits == 64, std::int64_t, LaneOf<Bits>>>;
  template <int Bits>
  using Natural = std::make_unsigned_t<Integer<Bits>>;

  /// Not `xsimd::bitwise_cast`, whose template argument changed its meaning between versions.
  template <class T, class V>
  static POLYMUL_INLINE Batch<T> as(const V& x) {
    return __builtin_bit_cast(Batch<T>, x);
  }

  /// Extends the lower half of the lanes to twice their width.
  template <int Bits, bool Signed, class V>
  static POLYMUL_INLINE auto widen(const V& x) {
    const auto lanes = as<Integer<Bits>>(x);
    using Wide = std::conditional_t<Signed, Integer<2 * Bits>, Natural<2 * Bits>>;
    return as<Wide>(xsimd::zip_lo(lanes, lanes)) >> Bits;
  }

  template <int Bits, Element E>
  static POLYMUL_INLINE Register<Bits> read(const char* from) {
    constexpr int size = 8 * bytes_of(E);
    Register<Bits> x(0);
    std::memcpy(static_cast<void*>(&x), from, 16 * size / Bits);
    if constexpr (size == Bits) {
      return x;
    } else if constexpr (2 * size == Bits) {
      return as<LaneOf<Bits>>(widen<size, is_signed(E)>(x));
    } else {
      return as<LaneOf<Bits>>(widen<16, true>(widen<8, is_signed(E)>(x)));
    }
  }

  static POLYMUL_INLINE Register<16> evens_first(Register<16> x) {
    for (int round = 0; round < 2; ++round) {
      const auto halves = as<std::int64_t>(x);
      x = xsimd::zip_lo(x, as<std::int16_t>(xsimd::zip_hi(halves, halves)));
    }
    return x;
  }

  template <int Bits, Primitive Kind, class V>
  static POLYMUL_INLINE V compute(const V& a, const V& b, [[maybe_unused]] int count) {
    using enum Primitive;
    using Lane = LaneOf<Bits>;
    // Unsigned, because xsimd may use plain operators on the lanes, and a signed overflow is undefined.
    const auto x = as<Natural<Bits>>(a), y = as<Natural<Bits>>(b);
    if constexpr (Kind == add) {
      return as<Lane>(x + y);
    } else if constexpr (Kind == sub) {
      return as<Lane>(x - y);
    } else if constexpr (Kind == mul_low) {
      return as<Lane>(low_product(x, y));
    } else if constexpr (Kind == shift_left) {
      return as<Lane>(x << count);
    } else if constexpr (Kind == shift_right) {
      return a >> count;
    } else if constexpr (Kind == bit_and) {
      return a & b;
    } else if constexpr (Kind == min_unsigned) {
      return as<Lane>((xsimd::min)(x, y));
    } else if constexpr (Kind == greater) {
      return xsimd::select(a > b, V(-1), V(0));
    } else {
      return as<Lane>(as<Natural<2 * Bits>>(a) + as<Natural<2 * Bits>>(b));
    }
  }

  template <int Bits, Primitive Kind, int Variant, class V>
  static POLYMUL_INLINE V shuffle(const V& a, const V& b) {
    using enum Primitive;
    using Lane = LaneOf<Bits>;
    using Wide = Natural<2 * Bits>;
    const auto x = as<Wide>(a), y = as<Wide>(b);
    const Batch<Wide> low(Wide{static_cast<Natural<Bits>>(-1)});
    if constexpr (Kind == zip_low || Kind == zip_high) {
      const auto u = as<Integer<(Bits << Variant)>>(a), v = as<Integer<(Bits << Variant)>>(b);
      return as<Lane>(Kind == zip_low ? xsimd::zip_lo(u, v) : xsimd::zip_hi(u, v));
    } else if constexpr (Kind == even_lanes) {
      return as<Lane>((x & low) | (y << Bits));
    } else if constexpr (Kind == odd_lanes) {
      return as<Lane>((x >> Bits) | (y & ~low));
    } else if constexpr (Kind == blend) {
      return as<Lane>((x & low) | (y & ~low));
    } else if constexpr (Kind == swap_pairs) {
      return as<Lane>((x >> Bits) | (x << Bits));
    } else {
      static_assert(Kind == split_halves);
      return evens_first(a);
    }
  }

  /// xsimd has no product that is wider than its operands, so those are made from products of broad lanes.
  template <int Bits, Primitive Kind, class V>
  static POLYMUL_INLINE V multiply(const V& a, const V& b) {
    using enum Primitive;
    using Lane = LaneOf<Bits>;
    using Wide = Natural<2 * Bits>;
#if XSIMD_WITH_SSE2
    if constexpr (Bits == 16 && Kind == mul_high) return V(_mm_mulhi_epi16(a, b));
    if constexpr (Bits == 16 && Kind == dot_pairs) return V(_mm_madd_epi16(a, b));
#endif
    auto even = even_product<Bits>(a, b);
    if constexpr (Kind == mul_broad) return as<Lane>(even);
    auto odd = even_product<Bits>(as<Lane>(as<Wide>(a) >> Bits), as<Lane>(as<Wide>(b) >> Bits));
    if constexpr (Kind == dot_pairs) return as<Lane>(even + odd);
    if constexpr (Kind == mul_round) {
      const Batch<Wide> half(Wide{1} << (Bits - 1));
      even = even + even + half, odd = odd + odd + half;
    }
    return shuffle<Bits, odd_lanes, 0>(as<Lane>(even), as<Lane>(odd));
  }

  template <int Bits, class V>
  static POLYMUL_INLINE Batch<Natural<2 * Bits>> even_product(const V& a, const V& b) {
    using Wide = Natural<2 * Bits>;
#if XSIMD_WITH_SSE4_1
    if constexpr (Bits == 32) return Batch<Wide>(_mm_mul_epi32(a, b));
#endif
    const Batch<Wide> low(Wide{static_cast<Natural<Bits>>(-1)});
    // Read as unsigned, a negative lane is R too large, which adds R times the other factor.
    const auto excess =
        as<Wide>(compute<Bits, Primitive::add>((a >> (Bits - 1)) & b, (b >> (Bits - 1)) & a, 0));
#if XSIMD_WITH_SSE2
    if constexpr (Bits == 32) return Batch<Wide>(_mm_mul_epu32(a, b)) - (excess << Bits);
#endif
    return (as<Wide>(a) & low) * (as<Wide>(b) & low) - (excess << Bits);
  }

  /// Some versions of xsimd multiply lanes one at a time where SSE2 has no instruction, and some where it
  /// has.
  template <class U>
  static POLYMUL_INLINE U low_product(const U& x, const U& y) {
    using Vector __attribute__((vector_size(16))) = typename U::value_type;
    return __builtin_bit_cast(U, __builtin_bit_cast(Vector, x) * __builtin_bit_cast(Vector, y));
  }
#else
  static constexpr bool exists = false;
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
