// Chooses the back end, once per operation.
#pragma once

#include <polymul/arith/text.hpp>
#include <polymul/simd/avx2.hpp>
#include <polymul/simd/portable.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The best back end that this architecture may have. It depends on no -m flag, so neither does any size.
#ifdef POLYMUL_AVX2
using Tuned = Avx2;
#else
using Tuned = Portable;
#endif

/// Stands for the best back end that the running processor has.
struct Automatic {};

/// Returns `task(Backend{})` for the chosen back end.
template <class Chosen = Automatic, class Task>
POLYMUL_INLINE decltype(auto) dispatch(const Task& task) {
  if constexpr (std::is_same_v<Chosen, Automatic>) {
#ifdef __AVX2__
    return task(Tuned{});
#else
    return Tuned::available() ? task(Tuned{}) : task(Portable{});
#endif
  } else {
    static_assert(require<unless(std::is_same_v<Chosen, Tuned> || std::is_same_v<Chosen, Portable>,
                                 "this architecture does not have the back end that was named")>());
    if (!Chosen::available()) fail("this processor does not have the back end that was named");
    return task(Chosen{});
  }
}

/// Returns the largest `size(Backend{})` among the back ends that `dispatch` may choose.
template <class Chosen = Automatic, class Size>
constexpr auto largest_over_backends(const Size& size) {
  if constexpr (std::is_same_v<Chosen, Automatic>) {
    return larger(size(Tuned{}), size(Portable{}));
  } else {
    return size(Chosen{});
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
