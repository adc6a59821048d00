// Assesses rings on back ends: one ring, or all those of some ranges, ranked.
#pragma once

#include <string>
#include <vector>

#include "assessment.hpp"
#include "facts.hpp"

namespace command {

struct Survey {
  std::string moduli;   ///< One q, or a range.
  std::string f;        ///< It may have an n in it, if there are degrees.
  std::string degrees;  ///< The values of n: none, one, or a range.
  std::vector<std::string> back_ends;
  bool only_primes = false;
  bool only_irreducible = false;
  std::size_t top = 0;  ///< If not 0, only so many of the best are kept.

  bool is_sweep() const { return moduli.find("..") != std::string::npos || !degrees.empty(); }
};

struct Finding {
  std::string f;
  Facts facts;
  std::vector<Assessment> plans;  ///< For each back end.
};

/// Returns the rings that pass the filters. The fastest come first, by the geometric mean of their cycles.
/// The question gives all but the ring and the back end. A long sweep shows its progress on standard error.
std::vector<Finding> sweep(const Survey& survey, Question question, bool verifies);

}  // namespace command
