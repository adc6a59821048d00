// Lifts an inverse mod the prime factors of q to one mod q.
#pragma once

#include <polymul/invert/steps.hpp>
#include <polymul/multiply.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns how often the exponents must double, from 1, to reach those of q's prime factors.
constexpr int hensel_rounds(Int q) {
  int rounds = 0;
  while (q > 1) {
    const Int p = least_factor(q);
    int exponent = 0;
    for (; q % p == 0; q /= p) ++exponent;
    while (two_to(rounds) < exponent) ++rounds;
  }
  return rounds;
}

/// Each round replaces b by b·(2 - a·b), which squares the error 1 - a·b.
template <class R>
void newton_rounds(Poly<R>& b, const Poly<R>& a, int rounds) {
  auto t = Access::unfilled<Poly<R>>();
  for (int round = 0; round < rounds; ++round) {
    multiply(t, a, b);
    negate(t, t);
    t.set(0, std::uint32_t{t[0]} + 2);
    multiply(b, b, t);
  }
}

/// True if f is (x^(n + 1) - 1)/(x - 1), and that numerator is within the limit on the degree.
template <class R>
inline constexpr bool divides_next_cyclic =
    RingFacts<R>::runs.words[0] == 1 && RingFacts<R>::runs.words[1] == R::degree + 1 &&
    R::degree < max_recorded_degree;

/// Given a·b ≡ 1 mod every prime factor of q, makes b the inverse of a. A zero b stays zero.
template <class R>
void hensel_lift(Poly<R>& b, const Poly<R>& a) {
  constexpr int rounds = hensel_rounds(R::modulus);
  if constexpr (rounds > 0 && divides_next_cyclic<R>) {
    // Products mod a sparse multiple of f are cheaper, and one reduction at the end is enough.
    using Cyclic = typename Canonical<R::modulus, cyclic(R::degree + 1)>::Ring;
    constexpr std::size_t n = R::degree, bytes = n * sizeof(typename R::Coefficient);
    Poly<Cyclic> wide_a, wide_b;
    std::memcpy(Access::data(wide_a), Access::data(a), bytes);
    std::memcpy(Access::data(wide_b), Access::data(b), bytes);
    newton_rounds(wide_b, wide_a, rounds);
    for (std::size_t i = 0; i < n; ++i) Access::data(b)[i] = Access::data(wide_b)[n];
    elementwise<R, Elementwise::subtract>(Access::data(b), Access::data(wide_b), Access::data(b));
    if constexpr (n < stored_length<R>) Access::data(b)[n] = 0;
  } else if constexpr (rounds > 0) {
    newton_rounds(b, a, rounds);
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
