// Reduction mod a dense f. With g = floor(x^(2n-2) / f), the quotient of c by f is
// floor(floor(c / x^n)·g / x^(n-2)).
#pragma once

#include <polymul/plan/job.hpp>
#include <polymul/support/arrays.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Writes the n - 1 coefficients of g, given the n lower ones of f. It divides these public numbers, so it
/// stays a function of its own.
template <class Coefficient>
__attribute__((noinline)) void write_reciprocal(Int q, int n, const Coefficient* f, Coefficient* g) {
  const auto modulus = static_cast<std::uint64_t>(q);
  for (int k = n - 2; k >= 0; --k) {
    // The halves are summed apart, so that a whole row needs one division.
    std::uint64_t low = 0, high = 0;
    for (int j = k + 1; j <= n - 2; ++j) {
      const std::uint64_t term = std::uint64_t{g[j]} * f[n + k - j];
      low += term & 0xFFFFFFFFU;
      high += term >> 32;
    }
    const std::uint64_t sum = ((high % modulus << 32) + low) % modulus;
    g[k] = static_cast<Coefficient>(k == n - 2 ? 1 : (modulus - sum) % modulus);
  }
}

/// Writes c mod f to `out`, where c has 2n - 1 coefficients and n > 1.
///
/// `multiply(product, part, by_f)` gives the whole product of a padded polynomial with f's lower terms, or
/// with g. `subtract(out, c, product)` works on `length` = padded(n) coefficients.
template <class Coefficient, class Multiply, class Subtract>
void take_remainder(int n, int length, Coefficient* out, const Coefficient* c, Coefficient* part,
                    Coefficient* product, const Multiply& multiply, const Subtract& subtract) {
  const auto degree = static_cast<std::size_t>(n), stored = static_cast<std::size_t>(length);
  copy_padded(part, c + n, degree - 1, stored);
  multiply(product, part, false);
  copy_elements(part, product + n - 2, degree - 1);
  multiply(product, part, true);
  subtract(out, c, product);
  clear_elements(out + n, stored - degree);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
