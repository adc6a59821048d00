// The facts of a ring that decide whether a scheme can use it.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "question.hpp"

namespace command {

/// Those about f are given only for a prime q, and only if some seconds are enough to find them.
struct Facts {
  std::string q;  ///< In decimal.
  int degree = 0;
  bool q_is_prime = false;
  std::optional<int> least_factor_degree;
  /// How many irreducible factors there are of each degree, if f is irreducible or its roots are roots of
  /// unity in a known pattern. Otherwise it is empty.
  std::map<int, int> factors;

  std::optional<bool> irreducible() const {
    return least_factor_degree ? std::optional(*least_factor_degree == degree) : std::nullopt;
  }
};

/// Throws if the ring cannot be read.
Facts facts_of(const polymul::PlanQuestion& ring);

}  // namespace command
