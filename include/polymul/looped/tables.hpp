// What the looped kernels keep outside their scratch: tables, and frames of the stack.
#pragma once

#include <polymul/looped/tree.hpp>
#include <polymul/support/zeroing.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Bounds the stack of a looped plan's recursion, of a pass's spills, and of its tile. The code is shared and
/// is reached through pointers, so its depth is not measured.
constexpr std::size_t looped_frames(int degree, std::size_t tile_bytes) {
#ifdef __OPTIMIZE__
  constexpr std::size_t spills = 2048, each_level = 256;
#else
  constexpr std::size_t spills = 12288, each_level = 512;
#endif
  return spills + tile_bytes + each_level * static_cast<std::size_t>(floor_log2(degree));
}

/// Bounds all the frames of an operation whose plan has those, with the filling of a table.
constexpr std::size_t looped_stack(std::size_t frames) { return larger<std::size_t>(8192, frames + 1024); }

/// A table that is filled on first use. Plans with the same tree and policy share it.
template <auto T, std::size_t Bytes, void (*Fill)(const Tree&, void*)>
const void* looped_table() {
  alignas(64) static Byte table[Bytes];
  [[maybe_unused]] static const bool filled = (Fill(T, table), true);
  return table;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
