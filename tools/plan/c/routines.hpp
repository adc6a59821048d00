// Writes recorded routines as C functions: one for each pass, and one that calls those with their tables.
// Whatever is equal is written once.
#pragma once

#include <polymul/codelet/routine.hpp>

#include "spelling.hpp"
#include "text.hpp"

namespace command::c {

namespace engine = polymul::detail;

class RoutineWriter {
 public:
  explicit RoutineWriter(const Spelling& spelling) : spelling_(spelling) {}

  /// Returns a statement that runs the routine. A new function for it gets the name, or one like it.
  std::string call(const std::string& name, const engine::Routine& routine,
                   const std::vector<std::string>& arguments);

  /// Returns an expression for the address of a constant array. A new one gets a name of that kind.
  std::string table(const std::string& kind, int bits, const std::vector<std::int64_t>& lanes);

  // The three sections of the file, so far.
  std::string macros, tables, functions;

 private:
  class PassWriter;

  /// Returns the name of a function with this text, which starts at its parameters.
  std::string function(const std::string& qualifiers, const std::string& name, const std::string& text);
  std::string call_of_pass(const std::string& name, const engine::Routine& routine, const engine::Pass& pass);
  std::string unused(const std::string& name) const;

  const Spelling& spelling_;
  Substitutes names_;  ///< Of the macros, tables and functions, by their text.
};

}  // namespace command::c
