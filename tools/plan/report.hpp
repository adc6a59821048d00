// Findings as text and as JSON. docs/reference/command.md describes both.
#pragma once

#include "sweep.hpp"

namespace command {

std::string as_table(const std::vector<Finding>& rings);

std::string as_json(const Finding& ring);
std::string as_json(const std::vector<Finding>& rings);
std::string as_json(const Failure& failure);

}  // namespace command
