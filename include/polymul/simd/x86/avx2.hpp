// The AVX2 back end. Target attributes let it compile without -mavx2.
#pragma once

#include <polymul/codelet/instruction_table.hpp>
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
      {{.arithmetic = Arithmetic::barrett, .lanes = 16, .bits = 16, .butterfly = 46, .term = 20},
       {.arithmetic = Arithmetic::barrett, .lanes = 8, .bits = 32, .butterfly = 56, .term = 20},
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
      10};
  static constexpr CarrylessMethod carryless = avx2_carryless;
  static constexpr bool loops_contend = true;

#ifdef POLYMUL_AVX2
  static constexpr bool exists = true, optional = true, has_emulator = true, may_lack_extensions = true;
#ifdef __AVX2__
  static constexpr bool promised = true;
#endif

  static POLYMUL_INLINE bool available() {
    // The last test covers a call from a constructor that runs before the compiler's own.
    return promised || POLYMUL_CPU_SUPPORTS(avx2) || (POLYMUL_CPU_INIT(), POLYMUL_CPU_SUPPORTS(avx2));
  }

  static POLYMUL_INLINE bool has(Extensions wanted) {
    POLYMUL_CPU_INIT();
    return (!wanted.fused || POLYMUL_CPU_SUPPORTS(fma)) &&
           (!wanted.carryless || POLYMUL_CPU_SUPPORTS(pclmul));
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
    return __builtin_expect(POLYMUL_CPU_SUPPORTS(avx2) != 0, 1) != 0;
  }
  using Emulator = Avx2Emulator;

  template <int Bits>
  using Register = __m256i;

#define POLYMUL_TARGET POLYMUL_AVX2
  POLYMUL_ALLOW_C_CASTS
#include <polymul/simd/x86/avx2.inc>
#pragma GCC diagnostic pop
#undef POLYMUL_TARGET
  POLYMUL_DEFINE_RUN_PASS(POLYMUL_AVX2)
#else
  static constexpr bool exists = false;
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
