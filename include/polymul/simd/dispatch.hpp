// Chooses the back end, once per operation.
#pragma once

#include <polymul/arith/text.hpp>
#include <polymul/simd/avx2.hpp>
#include <polymul/simd/cortex_m3.hpp>
#include <polymul/simd/cortex_m4.hpp>
#include <polymul/simd/neon.hpp>
#include <polymul/simd/portable.hpp>
#include <polymul/simd/xsimd.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr Target all_targets[] = {Portable::machine, Avx2::machine,     Neon::machine,
                                         CortexM4::machine, CortexM3::machine, Xsimd::machine};

template <class First, class Second>
using Preferring = std::conditional_t<First::exists, First, Second>;

/// The best back end that every processor of the target has.
using Baseline = Preferring<Neon, Preferring<CortexM4, Preferring<CortexM3, Preferring<Xsimd, Portable>>>>;

/// The best that it may have. On x86 neither depends on a -m flag, so no size does.
using Tuned = Preferring<Avx2, Baseline>;

/// The back end with one lane that runs where `Backend` does, for lengths that do not fill its vectors.
template <class Backend>
using ScalarOf = std::conditional_t<std::is_same_v<Backend, CortexM4> || std::is_same_v<Backend, CortexM3>,
                                    CortexM3, Portable>;

/// Stands for the best back end that the running processor has.
struct Automatic {};

template <class Backend>
bool is_available() {
  if constexpr (Backend::exists) {
    return Backend::available();
  } else {
    return false;
  }
}

/// Returns `task(Backend{})` for the chosen back end.
template <class Chosen = Automatic, class Task>
POLYMUL_INLINE decltype(auto) dispatch(const Task& task) {
  if constexpr (std::is_same_v<Chosen, Automatic>) {
#ifdef __AVX2__
    return task(Tuned{});
#else
    return Tuned::available() ? task(Tuned{}) : task(Baseline{});
#endif
  } else if constexpr (!Chosen::exists) {
    static_assert(require<say("this target does not have the ", Chosen::machine(16).name,
                              " back end, which needs ", Chosen::needs)>());
    return task(Portable{});
  } else {
    if (!Chosen::available()) fail("this processor does not have the back end that was named");
    return task(Chosen{});
  }
}

/// Returns the largest `size(Backend{})` among the back ends that `dispatch` may choose.
template <class Chosen = Automatic, class Size>
constexpr auto largest_over_backends(const Size& size) {
  if constexpr (std::is_same_v<Chosen, Automatic>) {
    return larger(size(Tuned{}), size(Baseline{}));
  } else {
    return size(Chosen{});
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
