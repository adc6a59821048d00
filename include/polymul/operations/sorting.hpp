// Sorts secret integers.
#pragma once

#include <span>

#include <polymul/simd/kernels/dispatched.hpp>

namespace polymul {

/// Sorts in place, least first. Branches and addresses depend only on the length.
POLYMUL_TAGGED inline void sort(std::span<std::int32_t> values) {
  detail::sort_integers(values.data(), values.size());
}

POLYMUL_TAGGED inline void sort(std::span<std::uint32_t> values) {
  detail::sort_integers(values.data(), values.size());
}

}  // namespace polymul
