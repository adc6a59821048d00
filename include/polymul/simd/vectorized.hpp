// Lets the compiler vectorize a plain loop for the running processor.
#pragma once

#include <polymul/simd/avx2.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

#if defined(POLYMUL_AVX2) && !defined(__AVX2__)
template <class Task>
POLYMUL_AVX2 __attribute__((flatten)) decltype(auto) with_avx2(const Task& task) {
  return task();
}
#endif

/// Returns `task()`. Where the processor has AVX2, the task and all that it calls are compiled for that.
template <class Task>
POLYMUL_INLINE decltype(auto) vectorized(const Task& task) {
#if defined(POLYMUL_AVX2) && !defined(__AVX2__)
  if (Avx2::available()) return with_avx2(task);
#endif
  return task();
}

}  // namespace polymul::detail::inline POLYMUL_ISA
