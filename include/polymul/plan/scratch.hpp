// Temporary memory: on the stack if it is small, and otherwise from a workspace or the heap.
#pragma once

#include <cstddef>
#include <cstring>
#include <new>

#include <polymul/arith/text.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

using Byte = unsigned char;

inline constexpr std::size_t max_stack_scratch = std::size_t{64} * 1024;
inline constexpr std::size_t image_alignment = 32;

/// On x86-64 scratch starts a cache line, so that a window on an image crosses as few as it can.
#if defined(__x86_64__)
inline constexpr std::size_t scratch_alignment = 64;
#else
inline constexpr std::size_t scratch_alignment = image_alignment;
#endif

/// Makes the optimizer assume that the memory at `address` is read here.
POLYMUL_INLINE void expose(const void* address) { __asm__ volatile("" : : "r"(address) : "memory"); }

/// A `memset` to zero that stays even if the memory is about to die.
inline void wipe_bytes(void* address, std::size_t size) {
  std::memset(address, 0, size);
  expose(address);
}

/// Zeroed before it is freed.
class HeapBytes {
 public:
  explicit HeapBytes(std::size_t size)
      : data(static_cast<Byte*>(::operator new(size, std::align_val_t{scratch_alignment}, std::nothrow))),
        size_(size) {
    if (data == nullptr)
      fail("out of memory for an operation's scratch; a product can take a Workspace instead");
  }
  HeapBytes(const HeapBytes&) = delete;
  HeapBytes& operator=(const HeapBytes&) = delete;
  ~HeapBytes() {
    wipe_bytes(data, size_);
    ::operator delete(data, std::align_val_t{scratch_alignment});
  }

  Byte* const data;

 private:
  std::size_t size_;
};

/// The bytes of a user's workspace. A size of 0 means that there is none.
template <std::size_t Size>
struct Lent {
  Byte* data;
};

/// Never inlined, or a caller's frame would hold the scratch of all its operations at once.
template <std::size_t Bytes, class Task>
__attribute__((noinline)) void on_stack(const Task& task) {
  alignas(scratch_alignment) Byte bytes[Bytes > 0 ? Bytes : 1];
  task(+bytes);
}

/// Calls `task` with `Bytes` bytes of scratch.
template <std::size_t Bytes, std::size_t Size, class Task>
void with_scratch([[maybe_unused]] Lent<Size> workspace, const Task& task) {
  if constexpr (Size != 0) {
    static_assert(
        require<unless(
            Size >= Bytes,
            "the Workspace is too small; give it this operation's operand types, columns and options")>());
    task(workspace.data);
  } else if constexpr (Bytes <= max_stack_scratch) {
    on_stack<Bytes>(task);
  } else {
    task(HeapBytes(Bytes).data);
  }
}

/// The same for a size known only now, which is likely to be at most `Usual`.
template <std::size_t Usual, std::size_t Size, class Task>
void with_scratch(Lent<Size> workspace, std::size_t bytes, const Task& task) {
  constexpr std::size_t ready = Size != 0 ? Size : Usual < max_stack_scratch ? Usual : max_stack_scratch;
  if (bytes <= ready) {
    with_scratch<ready>(workspace, task);
  } else {
    task(HeapBytes(bytes).data);
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
