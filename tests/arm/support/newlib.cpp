// The stack, heap and exit that the oracle needs on a board. The library itself needs no heap.
#include <cstddef>

#include "board.hpp"

namespace {

constexpr std::ptrdiff_t mebibyte = 1 << 20;

[[gnu::used, gnu::section(".stack")]] std::byte stack[mebibyte];
// One `Routine` takes just over 2 MiB.
alignas(std::max_align_t) std::byte heap[9 * mebibyte / 4];
std::ptrdiff_t heap_used = 0;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): newlib calls these names
extern "C" void* _sbrk(std::ptrdiff_t bytes) {
  if (bytes > std::ptrdiff_t{sizeof heap} - heap_used) {
    board::print("The heap is full.\n");
    board::exit(1);
  }
  heap_used += bytes;
  return heap + (heap_used - bytes);
}

extern "C" void _exit(int status) { board::exit(status); }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
