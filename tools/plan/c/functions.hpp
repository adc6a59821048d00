// Writes the functions that a user calls. Each brings the user's arrays to the programs, runs those, and
// clears the stack that they took.
#pragma once

#include "blueprint.hpp"
#include "routines.hpp"

namespace command::c {

struct Functions {
  std::string declarations;  ///< For the header.
  std::string definitions;
};

Functions write_functions(const std::string& name, Blueprint& blueprint, RoutineWriter& routines);

}  // namespace command::c
