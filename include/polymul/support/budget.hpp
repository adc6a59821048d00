// Counts the memory that an operation takes, and holds its stack to a budget.
#pragma once

#include <polymul/support/frame.hpp>
#include <polymul/support/scratch.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr std::size_t no_budget = ~std::size_t{0};

/// The budget of an operation that names none.
#ifdef POLYMUL_STACK_BUDGET
inline constexpr std::size_t build_budget = POLYMUL_STACK_BUDGET;
#else
inline constexpr std::size_t build_budget = no_budget;
#endif
inline constexpr bool has_budget = build_budget != no_budget;

/// The stack holds `both`, unless a workspace holds the scratch.
enum class Counted : std::uint8_t { scratch, frames, both };

template <std::size_t Size>
inline constexpr Counted stack_with = Size != 0 ? Counted::frames : Counted::both;

constexpr std::size_t counted(Counted what, std::size_t scratch, std::size_t frames) {
  return (what != Counted::frames ? round_up(scratch, scratch_alignment) : 0) +
         (what != Counted::scratch ? frames : 0);
}

/// Bounds the frames of a sweep, or of any other loop over coefficients, in an optimized build.
inline constexpr std::size_t sweep_frames = sizeof(void*) == 8 ? 3072 : 1024;

/// Counts work that holds some scratch, while it sweeps and calls other work that takes up to `beneath`.
constexpr std::size_t holding(Counted what, std::size_t scratch, std::size_t beneath = 0) {
  return counted(what, scratch, 2 * frame_allowance) + larger(beneath, counted(what, 0, sweep_frames));
}

template <std::size_t Need, std::size_t Budget = build_budget, bool MayTakeWorkspace = false>
constexpr void require_stack() {
  static_assert(require<unless(Need <= Budget, "this operation needs ", static_cast<Int>(Need),
                               " bytes of stack, and the budget is ", static_cast<Int>(Budget),
                               MayTakeWorkspace ? "; pass it a Workspace, or try goal::LeastMemory" : "")>());
}

}  // namespace polymul::detail::inline POLYMUL_ISA
