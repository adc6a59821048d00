// Moves an element to another ring.
#pragma once

#include <polymul/products/multiply.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

/// True if a polynomial of so many coefficients is reduced faster by products than by `assign`. Unless x has
/// an order, that takes a step for each term of f and each power past the degree.
template <class R>
constexpr bool reduces_by_products(std::size_t length) {
  constexpr std::size_t few = 4;
  return length > R::degree + few && period<R> == 0;
}

/// Bounds the stack that it takes to reduce a longer polynomial.
template <class R, bool ByProducts>
constexpr std::size_t reducing_stack() {
  const std::size_t reading = Coefficients<R>::reading_stack(ByProducts);
  if constexpr (ByProducts)
    return holding(Counted::both, 2 * sizeof(Poly<R>), larger(reading, product_bytes<Counted::both, R>()));
  return reading;
}

/// out = the residue of these integers, by Horner's rule in x^n.
template <class R, class T, std::size_t Length>
void reduce_by_products(Poly<R>& out, std::span<const T, Length> integers) {
  constexpr std::size_t n = R::degree, top = (Length - 1) / n * n;
  with_temporaries<Poly<R>, 2>([&](Poly<R>& power, Poly<R>& part) {
    clear(power);
    for_each_run(RingFacts<R>::expanded_runs(), n, [&](std::size_t first, std::size_t end, Word64 c) {
      for (std::size_t i = first; i < end; ++i)
        Storage<Poly<R>>::set(power, i, Secret<modulus_of<R>>::q - static_cast<WordOf<R>>(c));
    });
    out.assign(integers.template subspan<top>());
    for (std::size_t at = top; at != 0;) {
      multiply(out, out, power);
      at -= opaque(n);
      part.assign(std::span<const T, n>(integers.data() + at, n));
      out += part;
    }
  });
}

}  // namespace detail::inline POLYMUL_ISA

/// Reads a's centered coefficients as integers, and takes their residue in another ring.
template <RingType To, detail::Polynomial A>
POLYMUL_TAGGED void lift(Poly<To>& out, const A& a) {
  using Centered = typename A::Centered;
  using From = detail::Storage<A>;
  constexpr std::size_t n = A::ring::degree;
  if constexpr (n <= To::degree) {
    detail::sweep<detail::stored_length<typename A::ring>>(
        detail::integers_into<From::lowest, From::highest>(out), detail::Unaltered(), detail::centered_in(a));
  } else {
    if constexpr (detail::has_budget)
      detail::require_stack<detail::holding(
          detail::Counted::both, n * sizeof(Centered),
          detail::reducing_stack<To, detail::reduces_by_products<To>(n)>())>();
    detail::with_array<Centered, n, detail::max_stack_above_product>([&](Centered* scratch) {
      a.copy_centered_to(std::span<Centered, n>(scratch, n));
      if constexpr (const std::span<const Centered, n> integers(scratch, n);
                    detail::reduces_by_products<To>(n)) {
        detail::reduce_by_products(out, integers);
      } else {
        out.assign(integers);
      }
    });
  }
}

template <RingType To, detail::Polynomial A>
[[nodiscard]] POLYMUL_TAGGED Poly<To> lift(const A& a) {
  auto result = detail::Access::unfilled<Poly<To>>();
  lift(result, a);
  return result;
}

}  // namespace polymul
