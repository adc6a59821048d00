// How large a ring may be.
#pragma once

#include <polymul/arith/text.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Up to these limits a plan is recorded as codelets. A ring is wide past the first, and long past the
/// second.
inline constexpr Int max_narrow_modulus = Int{1} << 31;
inline constexpr int max_recorded_degree = 4096;

inline constexpr int max_modulus_bits = has_huge ? 64 : 31;
inline constexpr Huge max_modulus = Huge{1} << max_modulus_bits;
inline constexpr int max_degree = has_huge ? 131072 : max_recorded_degree;

inline constexpr const char* limit_note = has_huge ? "" : " on a target without 128-bit integers";

constexpr Message degree_past_limit() {
  return say("the degree is past the limit of ", max_degree, limit_note);
}

constexpr Message modulus_refusal(Huge q) {
  if (q < 2) return say("the modulus q must be at least 2");
  return unless(q <= max_modulus, "the modulus q is past the limit of 2^", max_modulus_bits, limit_note);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
