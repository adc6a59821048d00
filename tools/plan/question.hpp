// What the command is asked, and how it declines.
#pragma once

#include <stdexcept>

#include <polymul/plan/question.hpp>

namespace command {

/// A matrix times a vector, or with no columns, one product. The matrix's entries are the first operands.
struct Operation {
  int rows = 1;
  int columns = 0;
  bool prepared = false;  ///< True if the first operands were transformed beforehand.

  bool is_matrix() const { return columns != 0; }
  int terms() const { return is_matrix() ? columns : 1; }
};

struct Question {
  polymul::PlanQuestion product;
  Operation operation;
};

/// Ends the command with a sentence, and with the exit status that the manual gives.
struct Failure : std::runtime_error {
  enum Status { refused = 1, misused = 2, unverified = 3 };

  Failure(Status with, const std::string& sentence) : std::runtime_error(sentence), status(with) {}

  Status status;
};

}  // namespace command
