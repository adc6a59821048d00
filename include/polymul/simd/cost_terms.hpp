// The terms of the planner's estimate. Each counts one kind of work at the machine's own prices, and a back
// end has a weight for each, which makes up for what the count misses. scripts/fit-costs fits them to
// recorded plans.
#pragma once

#include <polymul/support/config.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

// clang-format off
#define POLYMUL_EACH_COST_TERM(X) \
  /* The transforms: their arithmetic, their moves, and their reductions */ \
  X(forward_steps) X(inverse_steps) X(broad_steps) X(twiddle_loads) X(passes) X(spills) X(exchanges) \
  X(forward_reductions) X(odd_reductions) X(inverse_reductions) X(inverse_outliers) X(inverse_entry) \
  X(large_radices) X(permutations) X(extra_passes) X(lifts) X(scaling) \
  /* Matrices and bilinear steps */ \
  X(matrix) X(bilinear_sums) X(bilinear_products) X(wrapping_sums) X(wrapping_multiples) \
  X(evaluation_reductions) X(interpolation_reductions) \
  /* Chunks, and the mappings in a pass's code */ \
  X(shift_sums) X(shift_moves) X(shift_reductions) X(slices) \
  /* The base products */ \
  X(broad_products) X(wrapping_products) X(halvings) X(base_memory) X(base_shuffles) X(base_weights) \
  X(weighted_copies) X(window_products) X(window_loads) X(base_totals) X(base_spills) X(broad_spills) X(trinomial_spills) \
  X(long_codelets) X(flushes) X(flush_sums) X(operand_reductions) X(operand_centering) X(running_sums) \
  /* The way to a stored polynomial */ \
  X(remainders) X(digit_reductions) X(folds) X(finish_memory) X(canonical) \
  /* What a round of a loop, or a pass, costs whatever it does */ \
  X(rounds) X(start_ups)
// clang-format on

/// An Int for each term: its cost in the units of `Machine::cost`, or its weight in percent.
struct CostTerms {
#define POLYMUL_DECLARE(NAME) Int NAME = 0;
  POLYMUL_EACH_COST_TERM(POLYMUL_DECLARE)
#undef POLYMUL_DECLARE

  constexpr Int weighted_by(const CostTerms& weights) const {
    Int sum = 0;
#define POLYMUL_ADD(NAME) sum += (NAME) * weights.NAME;
    POLYMUL_EACH_COST_TERM(POLYMUL_ADD)
#undef POLYMUL_ADD
    return sum / 100;
  }
};

/// For lanes of 16 bits, and of 32.
struct CostWeights {
  CostTerms for_16, for_32;

  constexpr const CostTerms& of(int bits) const { return bits == 16 ? for_16 : for_32; }
};

#define POLYMUL_HUNDRED(NAME) 100,
inline constexpr CostWeights unfitted_weights{{POLYMUL_EACH_COST_TERM(POLYMUL_HUNDRED)},
                                              {POLYMUL_EACH_COST_TERM(POLYMUL_HUNDRED)}};
#undef POLYMUL_HUNDRED

}  // namespace polymul::detail::inline POLYMUL_ISA
