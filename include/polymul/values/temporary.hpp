// An operation's intermediate values. They live in scratch, so they are zeroed after use, and a long one
// stays off the stack.
#pragma once

#include <cstring>
#include <span>
#include <utility>

#include <polymul/simd/sealed_scratch.hpp>
#include <polymul/support/budget.hpp>
#include <polymul/values/operand.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The stack for values that lie directly above one product, and for those that may lie above more of their
/// kind.
inline constexpr std::size_t max_stack_above_product = stack_share(2), max_stack_nested = stack_share(8);

/// Returns `task(rest, a, b, ...)` for Count unfilled Ts, where `rest` is what they leave of the workspace.
template <class T, std::size_t Count = 1, std::size_t Limit = max_stack_nested, std::size_t Size, class Task>
auto with_temporaries(Lent<Size> workspace, const Task& task) {
  if constexpr (has_budget && Size == 0) require_stack<holding(Counted::both, Count * sizeof(T))>();
  return with_scratch<Count * sizeof(T), true, Limit>(workspace, [&](Byte* scratch) {
    return [&]<std::size_t... K>(std::index_sequence<K...> /*values*/) {
      return task(workspace.template after<Count * sizeof(T)>(),
                  *Access::unfilled_at<T>(scratch + K * sizeof(T))...);
    }(std::make_index_sequence<Count>());
  });
}

/// Returns `task(a, b, ...)`.
template <class T, std::size_t Count = 1, std::size_t Limit = max_stack_nested, class Task>
auto with_temporaries(const Task& task) {
  return with_temporaries<T, Count, Limit>(Lent<0>{},
                                           [&](Lent<0>, auto&... values) { return task(values...); });
}

/// Returns `task(array)` for an unfilled array of N integers. The default limit suits an operation that has
/// no other large scratch.
template <class T, std::size_t N, std::size_t Limit = max_stack_scratch, class Task, std::size_t Size = 0>
auto with_array(const Task& task, Lent<Size> workspace = {}) {
  if constexpr (has_budget && Size == 0) require_stack<holding(Counted::both, N * sizeof(T))>();
  return with_scratch<N * sizeof(T), true, Limit>(workspace,
                                                  [&](Byte* scratch) { return task(new (scratch) T[N]); });
}

/// Calls `task(room)` with room for `count` Ts. `Extent` is `count` if a type fixes it.
template <class T, std::size_t Extent, class Task>
void with_room([[maybe_unused]] std::size_t count, const Task& task) {
  const auto typed = [&](Byte* room) { task(reinterpret_cast<T*>(room)); };
  if constexpr (Extent == std::dynamic_extent) {
    with_scratch<8 * sizeof(T), true, max_stack_nested>(Lent<0>{}, count * sizeof(T), typed);
  } else {
    with_scratch<Extent * sizeof(T), true, max_stack_nested>(Lent<0>{}, typed);
  }
}

/// Sets a polynomial to zero. `a = {}` would first build one on the stack.
template <class T>
void clear(T& a) {
  std::memset(static_cast<void*>(&a), 0, sizeof a);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
