// The AVX-512 back end, from Ice Lake and Zen 4 on. Target attributes let it compile without any flag.
#pragma once

#include <polymul/simd/x86/avx2.hpp>
#include <polymul/simd/x86/avx512_carryless.hpp>
#include <polymul/simd/x86/avx512_comparators.hpp>
#include <polymul/simd/x86/avx512_fields.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

#ifdef POLYMUL_AVX512
POLYMUL_DEFINE_FRAME(Avx512Frame, POLYMUL_AVX512 __attribute__((flatten)));
#endif

inline constexpr LoopedMethod avx512_looped_methods[] = {
    {.arithmetic = Arithmetic::barrett, .lanes = 16, .bits = 32, .butterfly = 100, .term = 44},
    {.arithmetic = Arithmetic::barrett,
     .lanes = 8,
     .bits = 64,
     .butterfly = 76,
     .term = 44,
     .radix_bits = 52},
    {.arithmetic = Arithmetic::barrett,
     .lanes = 8,
     .bits = 64,
     .butterfly = 126,
     .term = 120,
     .shortfall = 2},
    {.arithmetic = Arithmetic::full_montgomery, .lanes = 8, .bits = 64, .butterfly = 380, .term = 380}};

struct Avx512 : Avx2 {
  static constexpr const char* processor = "IFMA, VBMI2 and VNNI, as from Ice Lake and Zen 4";

  /// The costs are fitted to times on Zen 4, on AVX2's scale, since the two compete for each job.
  static constexpr Machine machine(int bits) {
    using enum Primitive;
    const bool narrow = bits == 16;
    Machine m{.name = "AVX-512",
              .bits = bits,
              .lanes = 512 / bits,
              .segment = 128 / bits,
              .tile = 24,
              .broad = narrow ? BroadProduct::pairs : BroadProduct::even_odd,
              .pools_literals = true,
              .broadcast_width = 32 / bits};
    m.erases = true;
    m.adds_pairs = narrow;
    m.registers = narrow ? 31 : 30;  // A primitive of several instructions takes the others.
    m.line = 64;
    m.call = 20 * 16;
    m.accumulate = 3;
    m.zeroing = 12;
    m.set_common_costs(9);
    m.set_cost(seek, 2);
    m.set_cost(load, 3);
    m.set_cost(unspill, 3);
    m.set_cost(store, 12);
    m.set_cost(spill, 12);
    m.set_cost(broadcast, 2);
    m.set_cost(literal, 2);
    m.set_cost(zip_low, 6);
    m.set_cost(zip_high, 6);
    m.set_cost(mul_low, 10);
    m.set_cost(mul_high, narrow ? 10 : 35);
    m.set_cost(mul_round, narrow ? 10 : 70);
    m.set_cost(mul_broad, 10);
    m.set_cost(dot_pairs, 13);
    if (narrow) m.set_cost(unzip, 9);
    m.set_cost(unzip_words, m.cost_of(zip_low));
    return m;
  }

  // clang-format off: scripts/fit-costs writes these
  static constexpr CostWeights weights{
      .for_16 = {
          .forward_steps = 102, .inverse_steps = 76, .broad_steps = 134, .twiddle_loads = 0, .passes = 0,
          .spills = 106, .exchanges = 102, .forward_reductions = 92, .odd_reductions = 111,
          .inverse_reductions = 110, .inverse_outliers = 30, .inverse_entry = 28, .large_radices = 0,
          .permutations = 240, .extra_passes = 91, .lifts = 139, .scaling = 165, .matrix = 128,
          .bilinear_sums = 137, .bilinear_products = 100, .wrapping_sums = 35, .wrapping_multiples = 149,
          .evaluation_reductions = 79, .interpolation_reductions = 26, .shift_sums = 134, .shift_moves = 129,
          .shift_reductions = 176, .slices = 34, .broad_products = 102, .wrapping_products = 121,
          .halvings = 143, .base_memory = 437, .base_shuffles = 8, .base_weights = 167,
          .weighted_copies = 165, .window_products = 100, .window_loads = 100, .base_totals = 153,
          .base_spills = 46, .broad_spills = 99, .trinomial_spills = 95, .long_codelets = 104, .flushes = 59,
          .flush_sums = 213, .operand_reductions = 68, .operand_centering = 100, .running_sums = 81,
          .remainders = 131, .digit_reductions = 63, .folds = 92, .finish_memory = 157, .canonical = 128,
          .rounds = 100, .start_ups = 55,},
      .for_32 = {
          .forward_steps = 99, .inverse_steps = 99, .broad_steps = 121, .twiddle_loads = 0, .passes = 0,
          .spills = 31, .exchanges = 137, .forward_reductions = 134, .odd_reductions = 86,
          .inverse_reductions = 47, .inverse_outliers = 89, .inverse_entry = 95, .large_radices = 8,
          .permutations = 182, .extra_passes = 75, .lifts = 167, .scaling = 164, .matrix = 87,
          .bilinear_sums = 134, .bilinear_products = 139, .wrapping_sums = 123, .wrapping_multiples = 111,
          .evaluation_reductions = 76, .interpolation_reductions = 81, .shift_sums = 102, .shift_moves = 112,
          .shift_reductions = 77, .slices = 115, .broad_products = 138, .wrapping_products = 103,
          .halvings = 101, .base_memory = 162, .base_shuffles = 3, .base_weights = 53, .weighted_copies = 86,
          .window_products = 100, .window_loads = 100, .base_totals = 73, .base_spills = 142,
          .broad_spills = 210, .trinomial_spills = 58, .long_codelets = 91, .flushes = 206, .flush_sums = 65,
          .operand_reductions = 76, .operand_centering = 100, .running_sums = 150, .remainders = 140,
          .digit_reductions = 77, .folds = 113, .finish_memory = 143, .canonical = 81, .rounds = 100,
          .start_ups = 49,},
  };
  // clang-format on

  /// AVX2's methods serve the rings that are too short for these, and the policies that these lack.
  static constexpr LoopedMethods looped_methods = [] {
    LoopedMethods all = Avx2::looped_methods;
    for (const LoopedMethod& method : avx512_looped_methods) all.push(method);
    return all;
  }();
  static constexpr CarrylessMethod carryless = avx512_carryless;

#ifdef POLYMUL_AVX512
  static constexpr bool widens_next = true, has_emulator = false;
#ifdef POLYMUL_NO_AVX512
  static constexpr bool left_out = true;
#endif
#ifdef POLYMUL_TARGETS_AVX512
  static constexpr bool promised = true;
#else
  static constexpr bool promised = false;
#endif

  static POLYMUL_INLINE bool available() {
    if (left_out || promised) return !left_out;
    return Avx2::available() && POLYMUL_CPU_SUPPORTS(avx512ifma) && POLYMUL_CPU_SUPPORTS(avx512vbmi2) &&
           POLYMUL_CPU_SUPPORTS(avx512vbmi) && POLYMUL_CPU_SUPPORTS(avx512vl) &&
           POLYMUL_CPU_SUPPORTS(avx512bw) && POLYMUL_CPU_SUPPORTS(avx512dq) &&
           POLYMUL_CPU_SUPPORTS(avx512vnni);
  }

  static POLYMUL_INLINE bool has(Extensions wanted) {
    return Avx2::has(wanted) && (!wanted.carryless || Avx2Carryless::multiplies_two_blocks());
  }

  template <int Count, int RadixBits>
  using Lanes = std::conditional_t<(Count * RadixBits > 256), Avx512Lanes<RadixBits>, Avx2Lanes<RadixBits>>;
  using Carryless = Avx512Carryless;
  using Unit = Avx512Unit;
  template <class Lane, int Bits>
  using Fields = std::conditional_t<fields_fit_words(Bits), Avx512Fields<Lane, Bits>, Avx2Fields<Lane, Bits>>;
  template <class T, Huge Limit, int Bits, int Stride>
  using Sieve = std::conditional_t<fields_fit_words(Stride) && sizeof(T) <= 4,
                                   Avx512Sieve<T, Limit, Bits, Stride>, Avx2Sieve<T, Limit, Bits, Stride>>;
  template <class T>
  using Comparators = Avx512Comparators<T>;

  template <class Task>
  POLYMUL_AVX512 __attribute__((flatten)) static void run(const Task& task) {
    task();
  }
  using Frame = Avx512Frame;

  template <int Bits>
  using Register = zmm::Vector;

#define POLYMUL_TARGET POLYMUL_AVX512
  POLYMUL_ALLOW_C_CASTS
#include <polymul/simd/x86/avx512.inc>
#pragma GCC diagnostic pop
#undef POLYMUL_TARGET
  POLYMUL_DEFINE_RUN_PASS(POLYMUL_AVX512)
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
