// What polymul_kat does with each kind of file.
#pragma once

#include <functional>

#include "records.hpp"

namespace kat {

struct Check {
  std::vector<std::string> fields;
  std::function<void(const Record&)> run;  ///< Throws a Failure unless the record passes.
};

/// By the name of the file, without its folder and extension.
using Checks = std::map<std::string, Check>;

/// Whole schemes.
void add_scheme_checks(Checks& checks);

/// The steps inside ML-KEM and ML-DSA.
void add_arithmetic_checks(Checks& checks);

}  // namespace kat
