// Montgomery's trick: many inverses from one, and three products for each further element.
#pragma once

#include <polymul/arithmetic.hpp>
#include <polymul/multiply.hpp>
#include <polymul/spare.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// out[i] = 1/in[i], or all zeros, given `invert_one(out, a)`. Needs count > 0, and arrays that do not
/// overlap.
template <class R, class A, class Invert>
Mask invert_apart(Poly<R>* out, const A* in, std::size_t count, const Invert& invert_one) {
  copy(out[0], in[0]);
  for (std::size_t i = 1; i < count; ++i) multiply(out[i], out[i - 1], *AsPoly(in[i]));
  Spare<R> running;
  const Mask good = invert_one(*running, out[count - 1]);
  for (std::size_t i = count - 1; i > 0; --i) {
    multiply(out[i], *running, out[i - 1]);
    multiply(*running, *running, *AsPoly(in[i]));
  }
  out[0] = *running;
  return good;
}

/// The same in place. The trick needs a copy of its input, so it takes a group at a time, which a narrow ring
/// keeps on the stack.
template <class R, class Invert>
Mask invert_in_place(Poly<R>* values, std::size_t count, const Invert& invert_one) {
  constexpr std::size_t group =
      is_large<R> ? 32 : smaller<std::size_t>(max_stack_scratch / 2 / sizeof(Poly<R>), 32);
  Mask good = ~Mask{};
  const auto task = [&](Byte* copy) {
    for (std::size_t done = 0; done < count;) {
      const std::size_t size = smaller(group, count - done);
      std::memcpy(copy, values + done, size * sizeof(Poly<R>));
      good = good & invert_apart(values + done, reinterpret_cast<const Poly<R>*>(copy), size, invert_one);
      done += opaque(size);  // Or the compiler may divide, to count the rounds.
    }
  };
  if constexpr (is_large<R>) {
    task(HeapBytes(smaller(group, count) * sizeof(Poly<R>)).data);
  } else {
    on_stack<group * sizeof(Poly<R>)>(task);
  }
  for (std::size_t i = 0; i < count; ++i) scale(values[i], values[i], good.bits() & 1);
  return good;
}

/// The same for any count, and arrays that may overlap.
template <class R, class A, class Invert>
Mask invert_batch(Poly<R>* out, const A* in, std::size_t count, const Invert& invert_one) {
  if (count == 0) return ~Mask{};
  if constexpr (std::same_as<A, Poly<R>>) {
    const auto to = reinterpret_cast<std::uintptr_t>(out), from = reinterpret_cast<std::uintptr_t>(in);
    if (larger(to, from) - smaller(to, from) < count * sizeof(A)) {
      std::memmove(static_cast<void*>(out), in, count * sizeof(A));
      return invert_in_place(out, count, invert_one);
    }
  }
  return invert_apart(out, in, count, invert_one);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
