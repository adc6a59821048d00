// Zeroes secrets in objects and on the stack, in ways that the optimizer cannot remove.
#pragma once

#include <span>
#include <type_traits>

#include <polymul/simd/sealed_scratch.hpp>
#include <polymul/support/ranges.hpp>
#include <polymul/values/operand.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

template <class T>
concept IntegerBlock = std::ranges::contiguous_range<T&> && std::ranges::sized_range<T&> &&
                       AnyInteger<std::ranges::range_value_t<T&>> &&
                       std::ranges::output_range<T&, std::ranges::range_value_t<T&>>;

template <class T>
void wipe_object(T&& object) {
  using Object = std::remove_reference_t<T>;
  if constexpr (AnyView<std::remove_const_t<Object>>) {
    wipe_object(std::span(Access::data(object), Object::length));
  } else if constexpr (IntegerBlock<T>) {
    if (const auto count = static_cast<std::size_t>(std::ranges::size(object)); count != 0)
      wipe_bytes(std::ranges::data(object), count * sizeof(std::ranges::range_value_t<T&>));
  } else if constexpr (std::ranges::range<T&>) {
    for (auto&& element : object) wipe_object(static_cast<decltype(element)>(element));
  } else {
    // Zeroing a pointer or a temporary would leave the secret where it is.
    constexpr bool holds_its_bytes = std::is_lvalue_reference_v<T> && !std::is_pointer_v<Object> &&
                                     std::is_trivially_copyable_v<Object> &&
                                     std::is_trivially_copy_assignable_v<Object>;
    static_assert(require<unless(holds_its_bytes,
                                 "wipe takes trivially copyable variables or ranges of them, and no pointer, "
                                 "temporary or constant")>());
    if constexpr (holds_its_bytes) wipe_bytes(__builtin_addressof(object), sizeof object);
  }
}

/// The top of a frame holds saved registers and padding, which no array in it covers. So a task starts this
/// much deeper than the function that wipes after it.
inline constexpr std::size_t stack_gap = 128;

template <class Task>
__attribute__((noinline)) decltype(auto) run_apart(Task& task) {
  return task();
}

template <class Task>
__attribute__((noinline)) decltype(auto) run_below_gap(Task& task) {
  Byte gap[stack_gap] = {};
  expose(gap);
  return run_apart(task);
}

}  // namespace detail::inline POLYMUL_ISA

/// Zeroes every byte of each object: a value of the library, a Workspace, anything else that is trivially
/// copyable, the integers behind a view, or the elements of an array, span or vector of those, nested to any
/// depth. It follows no other pointer. A value of the library is then zero, and can be used again.
template <class... Objects>
POLYMUL_TAGGED void wipe(Objects&&... objects) {
  (detail::wipe_object(static_cast<Objects&&>(objects)), ...);
}

/// Returns `task()`, after zeroing the first `Bytes` bytes of the stack that it ran on. The thread must have
/// that much stack to spare, and 512 bytes more.
template <std::size_t Bytes, class Task>
POLYMUL_TAGGED decltype(auto) wipe_stack_after(Task&& task) {
  detail::Traces traces;
  traces.depth = {detail::stack_pointer() - Bytes - 2 * detail::stack_gap};
  return detail::run_below_gap(task);
}

}  // namespace polymul
