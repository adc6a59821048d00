// Sets the processor's timing modes once, for a whole scheme.
#pragma once

#include <polymul/support/timing_mode.hpp>

namespace polymul {

/// While one lives, this thread runs in the modes that the processor's maker asks of constant-time code: DIT
/// on AArch64, and a fixed MXCSR on x86, under which floating point rounds to nearest and does not trap. It
/// restores what it found. Scopes nest, and each must end on the thread where it began.
class [[maybe_unused]] ConstantTimeScope {
 public:
  [[nodiscard("polymul: give the scope a name, or it ends at once")]] POLYMUL_TAGGED ConstantTimeScope() =
      default;
  ConstantTimeScope(const ConstantTimeScope&) = delete;
  ConstantTimeScope& operator=(const ConstantTimeScope&) = delete;
  /// On most targets the member is empty, and clang would call it unused.
  POLYMUL_TAGGED ~ConstantTimeScope() { static_cast<void>(mxcsr_); }

 private:
  detail::DataIndependentTiming dit_;
  detail::SteadyMxcsr mxcsr_;
};

}  // namespace polymul
