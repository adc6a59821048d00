// Whether a test runs whole, or only its sample.
#pragma once

#include <cstdlib>
#include <string_view>

namespace suite {

inline bool is_whole() {
  const char* const value = std::getenv("POLYMUL_ALL_TESTS");
  return value != nullptr && std::string_view(value) == "1";
}

}  // namespace suite
