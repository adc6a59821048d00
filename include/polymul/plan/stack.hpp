// How much stack an operation needs, and the check of that against a budget.
#pragma once

#include <polymul/plan/scratch.hpp>
#include <polymul/simd/routine.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr std::size_t no_budget = ~std::size_t{0};

/// The budget of an operation that names none.
#ifdef POLYMUL_STACK_BUDGET
inline constexpr std::size_t build_budget = POLYMUL_STACK_BUDGET;
#else
inline constexpr std::size_t build_budget = no_budget;
#endif

/// Bounds the frames of an operation in an optimized build, if no pass holds more than `values` values. The
/// constants allow for saved registers, pointers and alignment.
constexpr std::size_t frame_bytes(const Machine& m, int values) {
  const int each = larger(m.lanes, 2) * m.lane_bytes();
  return static_cast<std::size_t>(m.schedule == Schedule::pressure ? 640 + values * each
                                                                   : 2048 + 2 * values * each);
}

/// `Operation` has `frames()`, which is costly and so is called only under a budget.
template <class Operation, std::size_t Budget, std::size_t Scratch, std::size_t Workspace>
constexpr void check_stack() {
  if constexpr (Budget != no_budget) {
    constexpr auto need = static_cast<Int>(Operation::frames() + (Workspace == 0 ? Scratch : 0));
    static_assert(require<unless(need <= static_cast<Int>(Budget), "this operation needs ", need,
                                 " bytes of stack, and the budget is ", static_cast<Int>(Budget),
                                 Workspace == 0 ? "; pass it a Workspace, or try goal::LeastMemory" : "")>());
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
