// What a check of a plan is asked for, and what it answers.
#pragma once

#include <cstdint>
#include <string>

#include <polymul/support/text.hpp>

namespace polymul {

struct VerifyOptions {
  int error_bits = 64;     ///< Random points miss a wrong product with a chance of at most 2^-error_bits.
  std::uint64_t seed = 1;  ///< Of those points.
  bool exact = false;      ///< Checks a whole basis however long it takes, as is done anyway for short rings.
};

struct Verification {
  bool holds;
  std::string text;  ///< What was shown, or else the first fault, in lines that each end in a newline.

  POLYMUL_TAGGED explicit operator bool() const { return holds; }
};

namespace detail::inline POLYMUL_ISA::proof {

inline Message options_refusal(const VerifyOptions& options) {
  return unless(options.error_bits >= 1 && options.error_bits <= 1024,
                "error_bits must be from 1 to 1024, not ", options.error_bits);
}

/// Answers that there is nothing to check.
inline Verification refused(const Message& cause) {
  return {false, std::string("polymul: ") + cause.chars + '\n'};
}

/// Answers that a check found a fault.
inline Verification failure(const Message& cause) { return {false, std::string(cause.chars) + '\n'}; }

}  // namespace detail::inline POLYMUL_ISA::proof
}  // namespace polymul
