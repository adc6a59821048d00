// Replaces the aligned `operator new` and `delete`, to look at scratch as it is freed.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <polymul/polymul.hpp>

namespace {

/// What the blocks held when they were freed.
struct Freed {
  std::size_t bytes = 0, nonzero = 0;
};
Freed freed;

/// Each block follows a header that holds its size.
constexpr std::size_t block_header = 64;

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t /*alignment*/,
                                     const std::nothrow_t& /*tag*/) noexcept {
  auto* const start =
      static_cast<char*>(std::aligned_alloc(block_header, (size / block_header + 2) * block_header));
  if (start == nullptr) std::abort();
  std::memcpy(start, &size, sizeof size);
  return start + block_header;
}

void* operator new(std::size_t size, std::align_val_t alignment) {
  return operator new(size, alignment, std::nothrow);
}

[[gnu::noinline]] void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  if (block == nullptr) return;
  char* const bytes = static_cast<char*>(block);
  std::size_t size = 0;
  std::memcpy(&size, bytes - block_header, sizeof size);
  freed.bytes += size;
  freed.nonzero += size - static_cast<std::size_t>(std::count(bytes, bytes + size, 0));
  std::free(bytes - block_header);
}

void operator delete(void* block, std::size_t /*size*/, std::align_val_t alignment) noexcept {
  operator delete(block, alignment);
}

namespace {

template <class Task>
Freed freed_by(const Task& task) {
  freed = {};
  task();
  return freed;
}

TEST(HeapScratch, IsZeroWhenItIsFreed) {
  namespace pm = polymul;
  using R = pm::Ring<2, "x^131071 - 1">;
  const std::vector<std::uint8_t> bytes(pm::packed_bytes<R, 1>, 0x6B);
  const auto a = std::make_unique<pm::Poly<R>>();
  for (const Freed scratch :
       {freed_by([&] { pm::unpack<1>(*a, bytes); }), freed_by([&] { pm::multiply(*a, *a, *a); })}) {
    EXPECT_GT(scratch.bytes, pm::detail::max_stack_scratch);
    EXPECT_EQ(scratch.nonzero, 0U);
  }

  // The same scratch in a Workspace is its owner's to wipe.
  const auto multiply = [&](bool wipes) {
    const auto workspace = std::make_unique<pm::Workspace<R>>();
    pm::multiply(*a, *a, *a, *workspace);
    if (wipes) pm::wipe(*workspace);
  };
  EXPECT_GT(freed_by([&] { multiply(false); }).nonzero, 1000U);
  EXPECT_EQ(freed_by([&] { multiply(true); }).nonzero, 0U);
}

}  // namespace
