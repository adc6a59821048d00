// Compilers limit the work of one constant expression, so a long routine is made in installments. This is how
// far a routine has come, and what the installment in hand can still afford.
#pragma once

#include <polymul/codelet/machine.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// What is done to a pass's operations, in this order. An installment may end between any two.
enum class Phase : std::uint8_t { record, order, allocate, schedule };

/// Returns about the most statements that a phase runs for so many operations. Those are what clang counts,
/// and its limit is tighter than that of g++.
constexpr Int statements_for(Phase phase, const Machine& m, Int operations) {
  constexpr int plain[] = {190, 50, 280, 50}, fusing[] = {190, 230, 280, 280};
  return operations * (m.fuses() ? fusing : plain)[static_cast<int>(phase)];
}

/// Of clang's 2^20.
inline constexpr Int statements_in_an_installment = 950'000;

/// True if one installment can take so many operations through a phase.
constexpr bool fits_an_installment(Phase phase, const Machine& m, Int operations) {
  return statements_for(phase, m, operations) <= statements_in_an_installment;
}

/// A pass whose assembly is unfinished. Its operations are the routine's last, and are numbered from 1. A
/// `seek` has no number, and holds the `Indexing` of the next.
struct Draft {
  Phase next;  ///< `record` if there is no such pass.
  int pass;
  int reductions;
  int registers;  ///< Those that allocation has left for values.
};

struct Progress {
  int resumes_at = 0;  ///< If not 0, the recorder has more passes, and goes on from this place.
  Draft draft{};
  bool limited = false;  ///< False if all work is done at once.
  Int statements = 0;    ///< Of this installment so far.

  constexpr bool has_draft() const { return draft.next != Phase::record; }
  constexpr bool is_done() const { return resumes_at == 0 && !has_draft(); }

  /// An installment's first work always goes ahead.
  constexpr bool affords(Int more) const {
    return !limited || statements == 0 || statements + more <= statements_in_an_installment;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
