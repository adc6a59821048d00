// Memory for rings that are chosen at run time. The standard's containers and shared pointers throw or abort
// where there is none, and these are then false.
#pragma once

#include <atomic>
#include <utility>

#include <polymul/simd/sealed_scratch.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Aligned bytes on the heap, which are zeroed when they go.
class HeapBlock {
 public:
  HeapBlock() = default;
  explicit HeapBlock(std::size_t size)
      : start_(static_cast<Byte*>(::operator new(wiped_size(size) + scratch_alignment, std::nothrow))),
        size_(wiped_size(size)) {}
  HeapBlock(HeapBlock&& other) noexcept : start_(std::exchange(other.start_, nullptr)), size_(other.size_) {}
  HeapBlock& operator=(HeapBlock&& other) noexcept {
    HeapBlock taken(std::move(other));
    std::swap(start_, taken.start_), std::swap(size_, taken.size_);
    return *this;
  }
  ~HeapBlock() {
    if (start_ != nullptr) wipe_memory(Region{bytes(), bytes() + size_});
    ::operator delete(start_);
  }

  static HeapBlock of_words(std::size_t count) { return HeapBlock(count * sizeof(Word64)); }

  explicit operator bool() const { return start_ != nullptr; }
  Byte* bytes() const { return first_aligned(start_); }
  Word64* words() const { return reinterpret_cast<Word64*>(bytes()); }

 private:
  Byte* start_ = nullptr;
  std::size_t size_ = 0;
};

/// A T on the heap, which lives until the last copy of this goes.
template <class T>
class Shared {
 public:
  Shared() = default;
  Shared(const Shared& other) : held_(other.held_) {
    if (held_ != nullptr) ++held_->owners;
  }
  Shared& operator=(Shared other) {
    std::swap(held_, other.held_);
    return *this;
  }
  ~Shared() {
    if (held_ != nullptr && --held_->owners == 0) release(held_);
  }

  static Shared make() {
    Shared made;
    made.held_ = new (std::nothrow) Held();
    return made;
  }

  explicit operator bool() const { return held_ != nullptr; }
  bool operator==(const Shared&) const = default;
  T& operator*() const { return held_->value; }
  T* operator->() const { return &held_->value; }

 private:
  struct Held {
    T value;
    std::atomic<std::size_t> owners = 1;
  };

  /// Where this is inlined, g++ 12 takes the next owner's count for a use after it.
  __attribute__((noinline)) static void release(Held* held) { delete held; }

  Held* held_ = nullptr;
};

/// Calls `task` as `with_scratch` does. Returns false instead if there is no memory.
template <class Task>
bool with_memory(std::size_t bytes, const Task& task) {
  const auto work = [&](Byte* scratch, std::size_t to_wipe) {
    work_in<true>(scratch, to_wipe, Clean{}, task);
  };
  if (bytes <= max_stack_scratch) {
    on_stack<max_stack_scratch>([&](Byte* scratch) { work(scratch, bytes); });
    return true;
  }
  const HeapBlock block(bytes);
  if (block) work(block.bytes(), 0);
  return static_cast<bool>(block);
}

/// Returns the words that `count` of them take with their padding.
constexpr std::size_t padded_words(std::size_t count) {
  return (count + storage_multiple - 1) & ~std::size_t{storage_multiple - 1};
}

}  // namespace polymul::detail::inline POLYMUL_ISA
