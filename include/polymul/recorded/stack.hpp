// How much stack a recorded program needs beside its scratch.
#pragma once

#include <polymul/codelet/routine.hpp>
#include <polymul/support/budget.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Bounds the frames of an operation in an optimized build, if no pass holds more than `values` values. The
/// constants allow for saved registers, pointers and alignment.
constexpr std::size_t frame_bytes(const Machine& m, int values) {
  const int each = larger(m.lanes, 2) * m.lane_bytes();
  if (m.few_registers) return static_cast<std::size_t>(624 + values * each);
  if (!m.fuses() && m.registers > 0) return static_cast<std::size_t>(1408 + values * each);
  return static_cast<std::size_t>(1920 + 2 * values * each);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
