// What the planner and the checker say of one question.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <polymul/verify/report.hpp>

#include "question.hpp"

namespace command {

struct Assessment {
  std::string back_end;
  std::string refusal;  ///< If it is not empty, there is no plan, and nothing below is set.
  std::string engine;
  std::optional<std::string> plan;  ///< A recorded plan, as it can be named.
  std::int64_t cycles = 0;
  std::int64_t scratch_bytes = 0;
  std::optional<std::int64_t> table_bytes;
  std::optional<std::int64_t> flash_bytes, stack_bytes;  ///< On a microcontroller.
  std::optional<std::string> text;
  std::optional<polymul::Verification> verification;
};

enum class Wording : std::uint8_t { none, explanation, graph };

/// Returns why the question cannot be read, or is past its back end's limits, without planning. Otherwise
/// nothing.
std::string objection_to(const polymul::PlanQuestion& question);

/// Throws if there is no such back end.
Assessment assess(const Question& question, Wording wording, bool verifies);

}  // namespace command
