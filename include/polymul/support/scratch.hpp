// Temporary memory: where it may come from, how it is aligned, and what of it needs no zeroing.
#pragma once

#include <cstddef>
#include <new>

#include <polymul/support/text.hpp>
#include <polymul/support/zeroing.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr std::size_t max_stack_scratch = std::size_t{64} * 1024;

/// The limit for memory that is held while other operations take theirs, so that all of it together fits a
/// thread of 128 KiB. A 32-bit target is likelier to lack a heap, and keeps the whole limit.
constexpr std::size_t stack_share(std::size_t parts) { return max_stack_scratch / (has_huge ? parts : 1); }

/// On x86-64 scratch starts a cache line, so that a window on an image crosses as few as it can.
#if defined(__x86_64__)
inline constexpr std::size_t scratch_alignment = 64;
#else
inline constexpr std::size_t scratch_alignment = 32;
#endif

/// Returns the first aligned byte of a plain block, which needs `scratch_alignment` bytes to spare. The
/// aligned `new` of glibc splits blocks, and gives fresh memory at every call.
POLYMUL_INLINE Byte* first_aligned(Byte* block) {
  return block + (-reinterpret_cast<std::uintptr_t>(block) & (scratch_alignment - 1));
}

class HeapBytes {
  Byte* const block_;

 public:
  explicit HeapBytes(std::size_t size)
      : block_(static_cast<Byte*>(::operator new(size + scratch_alignment, std::nothrow))),
        data(first_aligned(block_)) {
    if (block_ == nullptr)
      fail("out of memory for an operation's scratch; a product can take a Workspace instead");
  }
  HeapBytes(const HeapBytes&) = delete;
  HeapBytes& operator=(const HeapBytes&) = delete;
  ~HeapBytes() { ::operator delete(block_); }

  Byte* const data;
};

/// The bytes of a user's workspace. A size of 0 means that there is none.
template <std::size_t Size>
struct Lent {
  Byte* data;

  /// Returns what the first `Bytes` of them leave.
  template <std::size_t Bytes>
  POLYMUL_INLINE auto after() const {
    constexpr std::size_t taken = Size == 0 ? 0 : round_up(Bytes, scratch_alignment);
    static_assert(Size == 0 || taken < Size, "polymul: an operation has miscounted its workspace");
    return Lent<Size - taken>{data + taken};
  }
};

/// The part of its scratch that a task does not write, or zeroes itself.
struct Clean {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// The same, where it is a constant.
template <std::size_t Begin = 0, std::size_t End = 0>
struct AlwaysClean {
  static constexpr std::size_t begin = Begin, end = End;
};

constexpr std::size_t wiped_size(std::size_t bytes) { return (bytes + wipe_unit - 1) & ~(wipe_unit - 1); }

}  // namespace polymul::detail::inline POLYMUL_ISA
