// The AVX2 back end. Target attributes let it compile without -mavx2.
#pragma once

#include <polymul/codelet/replay.hpp>
#include <polymul/simd/portable_parts.hpp>
#include <polymul/simd/x86/avx2_carryless.hpp>
#include <polymul/simd/x86/avx2_comparators.hpp>
#include <polymul/simd/x86/avx2_emulator.hpp>
#include <polymul/simd/x86/avx2_fields.hpp>
#include <polymul/simd/x86/avx2_jumps.hpp>
#include <polymul/simd/x86/avx2_lanes.hpp>
#include <polymul/simd/x86/units.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

#ifdef POLYMUL_AVX2
POLYMUL_DEFINE_FRAME(Avx2Frame, POLYMUL_AVX2 __attribute__((flatten)));
#endif

struct Avx2 : PortableParts {
  static constexpr const char* needs = "x86-64";
  static constexpr const char* processor = "Haswell, Excavator or a later processor";

  static constexpr Machine machine(int bits) {
    using enum Primitive;
    const bool narrow = bits == 16;
    Machine m{.name = "AVX2",
              .bits = bits,
              .lanes = 256 / bits,
              .segment = 128 / bits,
              .tile = 16,
              .broad = narrow ? BroadProduct::pairs : BroadProduct::even_odd,
              .pools_literals = true,
              // A 32-bit broadcast is a plain load, where a 16-bit one also takes a shuffle.
              .broadcast_width = 32 / bits};
    m.folds_loads = true;
    m.erases = true;
    m.registers = narrow ? 16 : 14;  // A high product in 32 bits takes two for itself.
    m.line = narrow ? 64 : 0;
    m.windows = narrow;
    m.call = 10 * 16;
    m.zeroing = 16;
    m.set_common_costs(4);
    m.set_cost(seek, 2);
    m.set_cost(load, 2);
    m.set_cost(unspill, 2);
    m.set_cost(broadcast, 1);
    m.set_cost(literal, 1);
    m.set_cost(mul_low, narrow ? 6 : 8);
    m.set_cost(mul_high, narrow ? 6 : 24);
    m.set_cost(mul_round, narrow ? 6 : 40);
    m.set_cost(mul_broad, 6);
    m.set_cost(dot_pairs, 6);
    m.set_cost(unzip_words, 4);
    m.set_cost(even_lanes, 8);
    m.set_cost(odd_lanes, narrow ? 8 : 5);
    return m;
  }

  // clang-format off: scripts/fit-costs writes these
  static constexpr CostWeights weights{
      .for_16 = {
          .forward_steps = 109, .inverse_steps = 88, .broad_steps = 92, .twiddle_loads = 4, .passes = 0,
          .spills = 27, .exchanges = 133, .forward_reductions = 104, .odd_reductions = 121,
          .inverse_reductions = 139, .inverse_outliers = 43, .inverse_entry = 73, .large_radices = 25,
          .permutations = 240, .extra_passes = 91, .lifts = 166, .scaling = 135, .matrix = 137,
          .bilinear_sums = 112, .bilinear_products = 100, .wrapping_sums = 81, .wrapping_multiples = 113,
          .evaluation_reductions = 30, .interpolation_reductions = 102, .shift_sums = 155,
          .shift_moves = 151, .shift_reductions = 166, .slices = 14, .broad_products = 129,
          .wrapping_products = 98, .halvings = 89, .base_memory = 278, .base_shuffles = 0,
          .base_weights = 109, .weighted_copies = 110, .window_products = 102, .window_loads = 136,
          .base_totals = 178, .base_spills = 134, .broad_spills = 218, .trinomial_spills = 84,
          .long_codelets = 78, .flushes = 90, .flush_sums = 123, .operand_reductions = 40,
          .operand_centering = 100, .running_sums = 32, .remainders = 79, .digit_reductions = 18,
          .folds = 95, .finish_memory = 157, .canonical = 84, .rounds = 100, .start_ups = 47,},
      .for_32 = {
          .forward_steps = 95, .inverse_steps = 105, .broad_steps = 111, .twiddle_loads = 61, .passes = 31,
          .spills = 88, .exchanges = 145, .forward_reductions = 132, .odd_reductions = 86,
          .inverse_reductions = 40, .inverse_outliers = 107, .inverse_entry = 105, .large_radices = 39,
          .permutations = 218, .extra_passes = 64, .lifts = 141, .scaling = 107, .matrix = 124,
          .bilinear_sums = 0, .bilinear_products = 131, .wrapping_sums = 38, .wrapping_multiples = 116,
          .evaluation_reductions = 65, .interpolation_reductions = 66, .shift_sums = 104, .shift_moves = 140,
          .shift_reductions = 142, .slices = 88, .broad_products = 151, .wrapping_products = 96,
          .halvings = 61, .base_memory = 86, .base_shuffles = 73, .base_weights = 76, .weighted_copies = 118,
          .window_products = 100, .window_loads = 100, .base_totals = 61, .base_spills = 156,
          .broad_spills = 247, .trinomial_spills = 73, .long_codelets = 70, .flushes = 192, .flush_sums = 58,
          .operand_reductions = 89, .operand_centering = 100, .running_sums = 100, .remainders = 130,
          .digit_reductions = 84, .folds = 116, .finish_memory = 92, .canonical = 42, .rounds = 100,
          .start_ups = 52,},
  };
  // clang-format on

  static constexpr LoopedMethods looped_methods{
      {{.arithmetic = Arithmetic::barrett, .lanes = 8, .bits = 32, .butterfly = 56, .term = 20},
       {.arithmetic = Arithmetic::montgomery, .lanes = 8, .bits = 32, .butterfly = 72, .term = 20},
       {.arithmetic = Arithmetic::floating_point, .lanes = 4, .bits = 64, .butterfly = 52, .term = 30},
       {.arithmetic = Arithmetic::barrett,
        .lanes = 4,
        .bits = 64,
        .butterfly = 110,
        .term = 56,
        .shortfall = 2},
       {.arithmetic = Arithmetic::montgomery,
        .lanes = 4,
        .bits = 64,
        .butterfly = 190,
        .term = 56,
        .shortfall = 2},
       {.arithmetic = Arithmetic::full_montgomery, .lanes = 4, .bits = 64, .butterfly = 250, .term = 240},
       {.arithmetic = Arithmetic::barrett, .lanes = 1, .bits = 64, .butterfly = 72, .term = 24},
       {.arithmetic = Arithmetic::montgomery, .lanes = 1, .bits = 64, .butterfly = 76, .term = 24},
       {.arithmetic = Arithmetic::full_montgomery, .lanes = 1, .bits = 64, .butterfly = 110, .term = 80}},
      9};
  static constexpr CarrylessMethod carryless = avx2_carryless;
  static constexpr bool loops_contend = true;

#ifdef POLYMUL_AVX2
  static constexpr bool exists = true, optional = true, has_emulator = true, may_lack_extensions = true;
#ifdef __AVX2__
  static constexpr bool promised = true;
#endif

  static POLYMUL_INLINE bool available() {
    // The last test covers a call from a constructor that runs before the compiler's own.
    return promised || __builtin_cpu_supports("avx2") ||
           (__builtin_cpu_init(), __builtin_cpu_supports("avx2"));
  }

  static POLYMUL_INLINE bool has(Extensions wanted) {
    __builtin_cpu_init();
    return (!wanted.fused || __builtin_cpu_supports("fma")) &&
           (!wanted.carryless || __builtin_cpu_supports("pclmul"));
  }

  template <int Count, int RadixBits>
  using Lanes = Avx2Lanes<RadixBits>;
  using Carryless = Avx2Carryless;
  using Unit = Avx2Unit;
  template <class Lane, int Bits>
  using Fields = std::conditional_t<Bits == 1, Avx2Bits, Avx2Fields<Lane, Bits>>;
  template <class T, Huge Limit, int Bits, int Stride>
  using Sieve = Avx2Sieve<T, Limit, Bits, Stride>;
  template <class T>
  using Comparators = Avx2Comparators<T>;
  template <Int P>
  using Jumps = Avx2Jumps<P>;

  template <class Task>
  POLYMUL_AVX2 __attribute__((flatten)) static void run(const Task& task) {
    task();
  }
  using Frame = Avx2Frame;

  POLYMUL_DEFINE_WIPE(POLYMUL_AVX2, __m256i)

  /// Too early for the compiler's test of the processor, it emulates, which gives the same bits.
  static POLYMUL_INLINE bool runs_natively() {
    return __builtin_expect(__builtin_cpu_supports("avx2") != 0, 1) != 0;
  }
  using Emulator = Avx2Emulator;

  template <int Bits>
  using Register = __m256i;

  template <int Bits, Primitive Kind, int Variant>
  POLYMUL_AVX2 static POLYMUL_INLINE void execute(__m256i& result, const __m256i& a, const __m256i& b,
                                                  const __m256i& /*c*/, char** streams, std::ptrdiff_t stream,
                                                  std::ptrdiff_t immediate) {
    using enum Primitive;
    if constexpr (Kind == seek) {
      seek_address<Bits, Variant>(streams, stream, immediate);
    } else if constexpr (Kind == load) {
      result = read<Bits, element_in(Variant)>(streams[stream] + immediate);
      if constexpr ((Variant & form::kept) != 0) __asm__("" : "+x"(result));
    } else if constexpr (Kind == store && (Variant & form::zeros) != 0) {
      __m256i zeros;
      __asm__ volatile("vpxor %x0, %x0, %x0" : "=x"(zeros));  // Or they would hold a register throughout.
      *reinterpret_cast<volatile __m256i_u*>(streams[stream] + immediate) = zeros;
    } else if constexpr (Kind == store) {
      write<Bits, element_in(Variant)>(streams[stream] + immediate, a);
    } else if constexpr (Kind == spill || Kind == unspill) {
      __m256i& place = reinterpret_cast<__m256i*>(streams[spill_stream])[immediate];
      if constexpr (Kind == unspill) result = place;
      if constexpr (Kind == spill) {
        place = a;
        __asm__("" : "+m"(place));
      }
    } else if constexpr (Kind == broadcast) {
      result = _mm256_broadcastd_epi32(_mm_loadu_si32(streams[stream] + immediate));
    } else if constexpr (Kind == bit_and) {
      result = _mm256_and_si256(a, b);
    } else if constexpr (Kind == zip_low || Kind == zip_high) {
      result = zip<(Bits << Variant), (Kind == zip_high)>(a, b);
    } else if constexpr (Kind == unzip_words) {
      result = _mm256_castps_si256(
          _mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), Variant == 0 ? 0x88 : 0xDD));
    } else if constexpr (Bits == 16) {
      result = compute16<Kind>(a, b, static_cast<int>(immediate));
    } else {
      result = compute32<Kind, Variant>(a, b, static_cast<int>(immediate));
    }
    // Keeps the assembler's order, in which the values fit the registers. Loads may still move into their
    // uses.
    if constexpr (Kind > unspill) __asm__ volatile("" : "+x"(result));
  }

  POLYMUL_DEFINE_RUN_PASS(POLYMUL_AVX2)

 private:
  template <int Bits, Element E>
  POLYMUL_AVX2 static POLYMUL_INLINE __m256i read(const char* from) {
    if constexpr (8 * bytes_of(E) == Bits) {
      return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
    } else if constexpr (32 * bytes_of(E) == Bits) {
      const __m128i x = _mm_loadu_si64(from);
      return E == Element::i8 ? _mm256_cvtepi8_epi32(x) : _mm256_cvtepu8_epi32(x);
    } else {
      const __m128i x = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
      if constexpr (Bits == 16) return E == Element::i8 ? _mm256_cvtepi8_epi16(x) : _mm256_cvtepu8_epi16(x);
      return E == Element::i16 ? _mm256_cvtepi16_epi32(x) : _mm256_cvtepu16_epi32(x);
    }
  }

  /// A narrowing store takes lanes that fit the element.
  template <int Bits, Element E>
  POLYMUL_AVX2 static POLYMUL_INLINE void write(char* to, __m256i x) {
    if constexpr (8 * bytes_of(E) == Bits) {
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), x);
    } else {
      static_assert(Bits == 32 && E == Element::u16);
      _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                       _mm_packus_epi32(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1)));
    }
  }

  template <int RunBits, bool High>
  POLYMUL_AVX2 static POLYMUL_INLINE __m256i zip(__m256i a, __m256i b) {
    if constexpr (RunBits == 16) {
      return High ? _mm256_unpackhi_epi16(a, b) : _mm256_unpacklo_epi16(a, b);
    } else if constexpr (RunBits == 32) {
      return High ? _mm256_unpackhi_epi32(a, b) : _mm256_unpacklo_epi32(a, b);
    } else if constexpr (RunBits == 64) {
      return High ? _mm256_unpackhi_epi64(a, b) : _mm256_unpacklo_epi64(a, b);
    } else {
      return _mm256_permute2x128_si256(a, b, High ? 0x31 : 0x20);
    }
  }

  template <Primitive Kind>
  POLYMUL_AVX2 static POLYMUL_INLINE __m256i compute16(__m256i a, __m256i b, [[maybe_unused]] int count) {
    using enum Primitive;
    if constexpr (Kind == add)
      return _mm256_add_epi16(a, b);
    else if constexpr (Kind == sub)
      return _mm256_sub_epi16(a, b);
    else if constexpr (Kind == mul_low)
      return _mm256_mullo_epi16(a, b);
    else if constexpr (Kind == mul_high)
      return _mm256_mulhi_epi16(a, b);
    else if constexpr (Kind == mul_round)
      return _mm256_mulhrs_epi16(a, b);
    else if constexpr (Kind == shift_left)
      return _mm256_slli_epi16(a, count);
    else if constexpr (Kind == shift_right)
      return _mm256_srai_epi16(a, count);
    else if constexpr (Kind == min_unsigned)
      return _mm256_min_epu16(a, b);
    else if constexpr (Kind == greater)
      return _mm256_cmpgt_epi16(a, b);
    else if constexpr (Kind == even_lanes)
      return _mm256_blend_epi16(a, _mm256_slli_epi32(b, 16), 0xAA);
    else if constexpr (Kind == odd_lanes)
      return _mm256_blend_epi16(_mm256_srli_epi32(a, 16), b, 0xAA);
    else if constexpr (Kind == blend)
      return _mm256_blend_epi16(a, b, 0xAA);
    else if constexpr (Kind == swap_pairs)
      return pick_bytes(a, 0x0504070601000302, 0x0D0C0F0E09080B0A);
    else if constexpr (Kind == split_halves)
      return pick_bytes(a, 0x0D0C090805040100, 0x0F0E0B0A07060302);
    else if constexpr (Kind == dot_pairs)
      return _mm256_madd_epi16(a, b);
    else {
      static_assert(Kind == add_broad);
      return _mm256_add_epi32(a, b);
    }
  }

  template <Primitive Kind, int Variant>
  POLYMUL_AVX2 static POLYMUL_INLINE __m256i compute32(__m256i a, __m256i b, [[maybe_unused]] int count) {
    using enum Primitive;
    if constexpr (Kind == add)
      return _mm256_add_epi32(a, b);
    else if constexpr (Kind == sub)
      return _mm256_sub_epi32(a, b);
    else if constexpr (Kind == mul_low)
      return _mm256_mullo_epi32(a, b);
    else if constexpr (Kind == mul_high) {
      return _mm256_blend_epi32(odd(_mm256_mul_epi32(a, b)),
                                _mm256_mul_epi32(odd(a), Variant == 1 ? b : odd(b)), 0xAA);
    } else if constexpr (Kind == mul_round) {
      const __m256i half = _mm256_set1_epi64x(1 << 30);
      const __m256i first = _mm256_add_epi64(_mm256_mul_epi32(a, b), half);
      const __m256i second = _mm256_add_epi64(_mm256_mul_epi32(odd(a), odd(b)), half);
      return _mm256_blend_epi32(_mm256_srli_epi64(first, 31), _mm256_add_epi64(second, second), 0xAA);
    } else if constexpr (Kind == shift_left)
      return _mm256_slli_epi32(a, count);
    else if constexpr (Kind == shift_right)
      return _mm256_srai_epi32(a, count);
    else if constexpr (Kind == min_unsigned)
      return _mm256_min_epu32(a, b);
    else if constexpr (Kind == greater)
      return _mm256_cmpgt_epi32(a, b);
    else if constexpr (Kind == odd_lanes)
      return Variant == 1 ? odd(a) : _mm256_blend_epi32(odd(a), b, 0xAA);
    else if constexpr (Kind == mul_broad)
      return _mm256_mul_epi32(a, b);
    else {
      static_assert(Kind == add_broad);
      return _mm256_add_epi64(a, b);
    }
  }

  /// Copies each odd 32-bit lane to the even one below it. From memory this form is a plain load.
  POLYMUL_AVX2 static POLYMUL_INLINE __m256i odd(__m256i a) {
    return _mm256_castps_si256(_mm256_movehdup_ps(_mm256_castsi256_ps(a)));
  }

  POLYMUL_AVX2 static POLYMUL_INLINE __m256i pick_bytes(__m256i a, long long low, long long high) {
    return _mm256_shuffle_epi8(a, _mm256_set_epi64x(high, low, high, low));
  }
#else
  static constexpr bool exists = false;
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
