// Recognizes the rings in which x is a root of unity.
#pragma once

#include <polymul/ring/ring.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// x^n mod f if that is 1 or -1, and otherwise 0. Mod 2 it is never -1.
template <class R>
inline constexpr int wrap_sign = [] {
  const int sign = binomial_sign(RingFacts<R>::quotient);
  return modulus_of<R> == 2 && sign != 0 ? 1 : sign;
}();

using Indices = List<Int, 128>;

/// Appends `product` times each product of distinct primes from `least` up whose totient is `rest`.
constexpr void append_inverse_totients(Indices& out, Int product, Int rest, Int least) {
  if (rest == 1) out.push(product);
  for (Int p = least; p <= rest + 1; ++p) {
    if (rest % (p - 1) == 0 && is_prime(p)) append_inverse_totients(out, product * p, rest / (p - 1), p + 1);
  }
}

/// The m for which f might be Φ_m. That reads the same in both directions, and is Φ_r(x^s) for the product r
/// of m's primes, where Φ_r has a term ±x.
constexpr Indices possible_indices(const Word64* runs, std::size_t words, Int n) {
  Indices indices{};
  for (std::size_t i = 0, j = words - 2; i < j; i += 2, j -= 2) {
    if (runs[i] != runs[j] || runs[i + 1] != runs[j + 1]) return indices;
  }
  const Word64* const second = runs + 2;
  const Int s = runs[1] == 1 && second[0] == 0 ? 1 + static_cast<Int>(second[1]) : 1;
  if (n / s > max_recorded_degree) {
    // Any other Φ_m with so long a Φ_r is symbolic.
    if (s == 1 && is_prime(n + 1)) indices.push(n + 1);
  } else if (n % s == 0) {
    append_inverse_totients(indices, s, n / s, 2);
  }
  return indices;
}

template <class R>
inline constexpr Indices cyclotomic_candidates = possible_indices(
    RingFacts<R>::runs.words, sizeof RingFacts<R>::runs.words / sizeof(Word64), RingFacts<R>::degree);

template <class R, int From = 0>
constexpr Int cyclotomic_index() {
  if constexpr (From == cyclotomic_candidates<R>.size) {
    return 0;
  } else if constexpr (constexpr Int m = cyclotomic_candidates<R>[From];
                       std::same_as<R, typename Canonical<modulus_of<R>, cyclotomic(m)>::Ring>) {
    return m;
  } else {
    return cyclotomic_index<R, From + 1>();
  }
}

template <class R>
constexpr Int find_period() {
  if constexpr (RingFacts<R>::symbolic != 0) {
    return RingFacts<R>::symbolic;
  } else if constexpr (wrap_sign<R> != 0) {
    return Int{RingFacts<R>::degree} * (wrap_sign<R> == 1 ? 1 : 2);
  } else {
    return cyclotomic_index<R>();
  }
}

/// n for x^n - 1, 2n for x^n + 1, m for Φ_m, and 0 for any other f. Mod 2, Φ_2m is Φ_m for an odd m.
template <class R>
inline constexpr Int period =
    find_period<R>() / (modulus_of<R> == 2 && wrap_sign<R> == 0 && find_period<R>() % 4 == 2 ? 2 : 1);

}  // namespace polymul::detail::inline POLYMUL_ISA
