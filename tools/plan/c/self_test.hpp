// Writes a program that compares each function of the C with the schoolbook product.
#pragma once

#include "blueprint.hpp"

namespace command::c {

std::string write_self_test(const std::string& name, const Blueprint& blueprint, const Operation& operation);

}  // namespace command::c
