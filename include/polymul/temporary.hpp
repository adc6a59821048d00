// An intermediate polynomial that may be too long for the stack.
#pragma once

#include <cstring>

#include <polymul/operand.hpp>
#include <polymul/plan/scratch.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// An unfilled T. It is on the stack if two of them are within the limit on scratch there, and else on the
/// heap.
template <class T, bool Inline = 2 * sizeof(T) <= max_stack_scratch>
class Temporary {
 public:
  T& operator*() { return value_; }
  const T& operator*() const { return value_; }

 private:
  T value_ = Access::unfilled<T>();
};

template <class T>
class Temporary<T, false> {
 public:
  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }

 private:
  HeapBytes bytes_{sizeof(T)};
  T* value_ = Access::unfilled_at<T>(bytes_.data);
};

/// Sets a polynomial to zero. `a = {}` would first build one on the stack.
template <class T>
void clear(T& a) {
  std::memset(static_cast<void*>(&a), 0, sizeof a);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
