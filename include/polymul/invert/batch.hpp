// Montgomery's trick: many inverses from one, and three products for each further element.
#pragma once

#include <polymul/invert/element.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <Counted What, class R>
constexpr std::size_t batch_bytes() {
  return holding(What, 2 * sizeof(Poly<R>), larger(element_bytes<What, R>(), product_bytes<What, R>()));
}

template <class R>
const Poly<R>& entry_as_poly(const Poly<R>* a) {
  return *a;
}
template <class R, class A>
const Poly<R>& entry_as_poly(const A* a, Poly<R>& converted) {
  return converted = *a;
}

/// out[i] = 1/in[i], or all zeros. Needs count > 0, and arrays that do not overlap.
template <class R, class A, std::size_t Size>
Mask invert_apart(Poly<R>* out, const A* in, std::size_t count, Lent<Size> workspace) {
  // A Small is converted, so that only one product is compiled.
  constexpr std::size_t values = std::same_as<A, Poly<R>> ? 1 : 2;
  return with_temporaries<Poly<R>, values>(workspace, [&](auto rest, Poly<R>& running, auto&... converted) {
    const auto entry = [&](std::size_t i) -> const Poly<R>& { return entry_as_poly(in + i, converted...); };
    out[0] = entry(0);
    for (std::size_t i = 1; i < count; ++i) multiply(out[i], out[i - 1], entry(i), rest);
    const Mask good = invert_element(running, out[count - 1], rest);
    for (std::size_t i = count - 1; i > 0; --i) {
      multiply(out[i], running, out[i - 1], rest);
      multiply(running, running, entry(i), rest);
    }
    out[0] = running;
    return good;
  });
}

/// The same in place. The trick needs a copy of its input, so it takes a group at a time: as many as fit the
/// stack, or the part of a workspace that the rest of the work leaves.
template <class R, std::size_t Size>
Mask invert_in_place(Poly<R>* values, std::size_t count, Lent<Size> workspace) {
  constexpr std::size_t limit = [] {
    if constexpr (Size != 0) return Size - batch_bytes<Counted::scratch, R>() - 2 * scratch_alignment;
    std::size_t most = smaller(stack_share(4), max_stack_scratch / 2);
    if constexpr (has_budget)
      most = smaller(most, build_budget - smaller(build_budget, holding(Counted::both, 0,
                                                                        batch_bytes<Counted::both, R>())));
    return most;
  }();
  constexpr std::size_t fitting = larger<std::size_t>(smaller<std::size_t>(limit / sizeof(Poly<R>), 32), 1);
  constexpr bool on_heap = Size == 0 && !has_budget && (fitting < 2 || !is_recorded<R>);
  constexpr std::size_t group = on_heap ? 32 : fitting;
  const auto task = [&](Byte* copies) {
    Mask good = ~Mask{};
    for (std::size_t done = 0; done < count;) {
      const std::size_t size = smaller(group, count - done);
      std::memcpy(copies, values + done, size * sizeof(Poly<R>));
      good = good & invert_apart(values + done, reinterpret_cast<const Poly<R>*>(copies), size,
                                 workspace.template after<group * sizeof(Poly<R>)>());
      done += opaque(size);  // Or the compiler may divide, to count the rounds.
    }
    for (std::size_t i = 0; i < count; ++i) scale(values[i], values[i], good.bits() & 1);
    return good;
  };
  if constexpr (on_heap) {
    return with_scratch<0>(workspace, smaller(group, count) * sizeof(Poly<R>), task);
  } else {
    return with_scratch<group * sizeof(Poly<R>)>(workspace, task);
  }
}

/// The same for any count, and arrays that may overlap.
template <class R, class A, std::size_t Size>
Mask invert_batch(Poly<R>* out, const A* in, std::size_t count, Lent<Size> workspace) {
  if (count == 0) return ~Mask{};
  if constexpr (std::same_as<A, Poly<R>>) {
    if (overlap(out, count * sizeof(A), in, count * sizeof(A))) {
      std::memmove(static_cast<void*>(out), in, count * sizeof(A));
      return invert_in_place(out, count, workspace);
    }
  }
  return invert_apart(out, in, count, workspace);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
