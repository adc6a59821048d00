// Substitutes a power of x for x, in a ring where x has an order.
#pragma once

#include <polymul/arith/euler.hpp>
#include <polymul/values/poly.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Sets terms[i·step mod M] = c[i] for each i < N. Several places advance at once, since each waits for its
/// last.
template <std::size_t N, std::uint32_t M, class Stored>
POLYMUL_INLINE void scatter(Stored* terms, const Stored* c, std::uint32_t step) {
  constexpr std::size_t ways = 4, whole = N / ways * ways;
  const auto plus = [](std::size_t a, std::size_t b) {
    return is_power_of_two(M) ? (a + b) & (M - 1) : smaller<std::size_t>(a + b, a + b - M);
  };
  const std::size_t twice = plus(step, step), stride = plus(twice, twice);
  std::size_t at[ways] = {0, step, twice, plus(twice, step)};
  for (std::size_t i = 0; i != whole; i += ways) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < ways; ++k) terms[at[k]] = c[i + k], at[k] = plus(at[k], stride);
  }
  for (std::size_t i = whole, place = at[0]; i < N; ++i, place = plus(place, step)) terms[place] = c[i];
}

/// Mod 2 and x^n - 1, bit i of the result is bit i/step of a. Four sweeps give each place the 16 bits that
/// follow it at that stride, so that they can be taken together.
template <class R, std::size_t Size>
void gather_bits(Poly<R>& out, const Poly<R>& a, std::uint32_t step, Lent<Size> workspace) {
  constexpr std::size_t n = R::degree, bytes = (n + 7) / 8;
  using Mod = Secret<Huge{n}>;
  with_array<std::uint16_t, n + stored_length<R>, max_stack_above_product>(
      [&](std::uint16_t* runs) {
        using Reading = ArrayPort<const std::uint16_t>;
        std::uint32_t stride = reciprocal_mod<Huge{n}>(step);
        unpack_bits(exactly<stored_length<R>>, runs, bits_of(a));
        for (int known = 1; known < 16; known *= 2, stride = Mod::add(stride, stride)) {
          // Not `memcpy`, which on Zen 3 is ten times slower between addresses that are nearly whole pages
          // apart.
          sweep<n>(ArrayPort(runs + n), Unaltered(), Reading(runs));
          sweep<n>(
              ArrayPort(runs), [known](auto here, auto ahead) { return here | ahead << known; },
              Reading(runs), Reading(runs + stride));
        }
        Byte* const to = bits_of(out);
        for (std::size_t i = 0, at = 0; i < bytes;
             i += 2, at = smaller<std::size_t>(at + stride, at + stride - n))
          to[i] = static_cast<Byte>(runs[at]), to[i + 1] = static_cast<Byte>(runs[at] >> 8);
        to[bytes - 1] &= static_cast<Byte>(0xFF >> (8 * bytes - n));
        clear_elements(to + bytes, sizeof out - bytes);
      },
      workspace);
}

template <class R>
constexpr std::size_t substitution_bytes(Counted what) {
  const std::size_t terms = Coefficients<R>::period_room() * sizeof(typename R::Coefficient);
  return with_coefficients_bytes<R>(what, holding(what, terms));
}

/// out = a(x^step), for a public step below the order of x, and coprime to it. `out` may be `a`.
template <class R, std::size_t Size = 0>
void substitute(Poly<R>& out, const Poly<R>& a, std::uint32_t step, Lent<Size> workspace = {}) {
  using Stored = typename R::Coefficient;
  constexpr auto m = static_cast<std::uint32_t>(period<R>);
  if constexpr (has_budget) require_stack<substitution_bytes<R>(stack_with<Size>)>();
  const auto write = [step](Stored* to, const Stored* from, auto rest) {
    const auto through = [&](Stored* terms) {
      if constexpr (m > R::degree) clear_elements(terms, m);
      scatter<R::degree, m>(terms, from, step);
      Coefficients<R>::reduce_period(to, terms);
    };
    with_array<Stored, Coefficients<R>::period_room(), max_stack_above_product>(through, rest);
  };
  if constexpr (!stores_bits<R>) {
    write(Access::data(out), Access::data(a), workspace);
  } else if constexpr (m == R::degree && m > 1) {
    gather_bits(out, a, step, workspace);
  } else {
    with_coefficients(
        out = a, [&](Stored* c) { write(c, c, workspace.template after<2 * stored_length<R>>()); },
        workspace);
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
