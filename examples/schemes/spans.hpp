// The strings of bytes that the schemes take and give. None owns memory on the heap.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace schemes {

using View = std::span<const std::uint8_t>;
using Out = std::span<std::uint8_t>;

// The same, of a fixed length.
template <std::size_t Length>
using From = std::span<const std::uint8_t, Length>;
template <std::size_t Length>
using Into = std::span<std::uint8_t, Length>;

template <std::size_t Length>
using Array = std::array<std::uint8_t, Length>;

}  // namespace schemes
