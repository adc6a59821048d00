// What every form of the division step shares. See Bernstein and Yang, "Fast constant-time gcd computation
// and modular inversion".
//
// δ starts as 1, f as the ring's polynomial and g as the element, both with their coefficients reversed. A
// step replaces g by (f(0)·g - g(0)·f)/x, and f by the old g if δ > 0 and g(0) ≠ 0. The cofactors (v, r)
// start as (0, 1) and undergo the same row operations, except that v is multiplied by x where g is divided.
// After 2n - 1 steps δ is twice the degree of the gcd. If that is zero, coefficient i of the inverse is
// v[n - i]/f(0).
//
// Scaling a row by a unit changes none of this. So the new g need not depend on the exchange, and Montgomery
// factors need no correction.
#pragma once

#include <polymul/arith/euler.hpp>
#include <polymul/simd/kernels/short_jumps.hpp>
#include <polymul/values/arithmetic.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// About how many of R's products its division steps take, which decides where other methods are used. The
/// steps are quadratic in the degree. Mod 2 and mod 3 they work on bits, but mod 2 so may the products.
template <class R>
inline constexpr Int steps_in_products = [] {
  const auto& factors = factors_of<modulus_of<R>>();
  const auto largest_prime = factors[factors.size - 1].prime;
  const bool products_on_bits = modulus_of<R> == 2 && (is_long<R> || Backends::Best::loops_contend);
  const Int degree_per_product = largest_prime > 3    ? 8
                                 : products_on_bits   ? 24
                                 : largest_prime == 3 ? 48
                                                      : 128;
  return Int{R::degree} / degree_per_product;
}();

/// True if f is (x^(n + 1) - 1)/(x - 1), and that numerator is within the limit on the degree.
template <class R>
inline constexpr bool divides_next_cyclic =
    RingFacts<R>::quotient.all_ones && R::degree < (is_recorded<R> ? max_recorded_degree : max_degree) &&
    period<R> == R::degree + 1;

template <class R>
using NextCyclic = typename Canonical<modulus_of<R>, cyclic(R::degree + 1)>::Ring;

/// Calls `visit(i, c)` for the coefficients c of R's polynomial that are not zero, where i counts from the
/// leading one.
template <class R, class Visit>
void for_each_reversed_term(const Visit& visit) {
  std::size_t end = R::degree + 1;
  for (const std::uint64_t* run = RingFacts<R>::expanded_runs(); end > 0; run += 2) {
    const std::size_t start = end - static_cast<std::size_t>(run[1]);
    for (std::size_t i = start; run[0] != 0 && i < end; ++i) visit(i, static_cast<WordOf<R>>(run[0]));
    end = start;
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
