// Writes a checked multiplier as C99. docs/guides/c.md says what its user gets.
#pragma once

#include <optional>

#include "../files.hpp"
#include "../question.hpp"

namespace command::c {

struct Order {
  std::string name;
  std::string q;  ///< As the user wrote it.
  bool transforms = false;
  std::optional<std::string> root;  ///< These two have an `Ntt`'s defaults.
  std::optional<int> layers;
  bool self_test = false;

  std::string self_test_file() const { return name + "_test.c"; }
};

/// Returns the header, the source and any self-test, or throws.
std::vector<File> emit(const Question& question, const Order& order);

}  // namespace command::c
