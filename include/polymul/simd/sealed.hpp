// Runs work on secrets so that nothing of them stays behind on the stack. Every operation goes through here.
//
// The work gets a frame of its own, and afterwards the stack is zeroed from there down to its depth. That is
// measured for the work's own frame and for a routine's passes. Other functions that it calls get only a
// small allowance, so any that has a large array, or loops that may spill, must be sealed itself.
#pragma once

#include <polymul/simd/dispatch.hpp>
#include <polymul/support/frame.hpp>
#include <polymul/support/timing_mode.hpp>
#include <polymul/support/zeroing.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Longer vectors zero no faster.
template <class Backend>
struct Wiping {
  static constexpr Needs needs{.cost = 1};
};

/// Zeroes a Region, or the stack from the caller's frame down to a Depth.
template <class Memory>
POLYMUL_INLINE void wipe_memory(Memory memory) {
  dispatch<Wiping>([memory]<class Backend>(Backend) POLYMUL_INLINE_LAMBDA {
    zero_spare_registers();
    Backend::wipe(memory);
  });
  expose(nullptr);  // A tail call would start from the top of the caller's frame, and stop short.
}

/// What some work leaves behind. It is zeroed when this goes, even by an exception from the user's iterator.
class Traces {
 public:
  POLYMUL_INLINE explicit Traces(Region first = {}, Region second = {}) : first_(first), second_(second) {}
  Traces(const Traces&) = delete;
  Traces& operator=(const Traces&) = delete;

  POLYMUL_INLINE ~Traces() {
    if (first_.begin != first_.end) wipe_memory(first_);
    if (second_.begin != second_.end) wipe_memory(second_);
    wipe_memory(depth);
  }

  Depth depth = Depth::here(frame_allowance);

 private:
  Region first_, second_;
};

/// Returns `task()`, which runs with the processor's timing mode set. Then zeroes its stack, and the regions.
template <class Frame = PlainFrame, class Task>
POLYMUL_INLINE auto sealed(const Task& task, Region first = {}, Region second = {}) {
  typename Outcome<Task>::Type result{};
  const DataIndependentTiming timing;
  Traces traces(first, second);
  traces.depth = Frame::run(task, result);
  if constexpr (!std::is_same_v<decltype(result), NoResult>) return result;
}

/// The same, with the task and all that it calls compiled for the processor's vectors. The task may take the
/// back end as its argument.
template <class Task>
POLYMUL_INLINE auto vectorized(const Task& task) {
  return dispatch([&]<class Backend>(Backend) POLYMUL_INLINE_LAMBDA {
    if constexpr (std::is_invocable_v<const Task&>) {
      return sealed<typename Backend::Frame>(task);
    } else {
      return sealed<typename Backend::Frame>([&]() POLYMUL_INLINE_LAMBDA { return task(Backend{}); });
    }
  });
}

/// The same for public data, with none of those precautions.
template <class Task>
POLYMUL_INLINE auto unsealed(const Task& task) {
  if constexpr (MeasuresItself<Task>) {
    Depth unused;
    task(unused);
  } else {
    return task();
  }
}

/// Zeroes a secret argument, which a sealed task's reference to it has put in memory.
template <class T>
POLYMUL_INLINE void forget(T& argument) {
  wipe_bytes(static_cast<void*>(&argument), sizeof argument);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
