// The chains of blocks that the planner considers, in a form that is cheap to enumerate and to price.
#pragma once

#include <polymul/fft/cooley_tukey.hpp>
#include <polymul/fft/toeplitz.hpp>
#include <polymul/fft/toom.hpp>
#include <polymul/fft/truncation.hpp>
#include <polymul/plan/plan.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Either a transform or Toom–Cook, never both. A Toeplitz matrix comes after the one, or before the other.
struct Recipe {
  Start start;
  int cyclotomic;  ///< m if the first step splits Φ_m(x^k), or 0.
  List<int, max_steps> radices;
  bool toeplitz;
  List<int, max_steps> tooms;  ///< The parts of each layer.

  constexpr int cyclotomic_parts() const {
    return cyclotomic == 0 ? 1 : cyclotomic == 6 ? 2 : cyclotomic - 1;
  }

  constexpr int base_degree() const {
    int degree = start.degree / cyclotomic_parts();
    for (int i = 0; i < radices.size; ++i) degree /= radices.items[i];
    for (int i = 0; i < tooms.size; ++i) degree /= tooms.items[i];
    return degree;
  }

  /// Sets the radices for `pieces` pieces. The odd ones go first, where a cyclic ring has no twiddles yet.
  constexpr void cut_into(int pieces) {
    radices.size = 0;
    if (pieces % 6 == 0) radices.push(6), pieces /= 6;
    for (int r = 7; r > 1; r -= r == 3 ? 1 : 2) {
      for (; pieces % r == 0; pieces /= r) radices.push(r);
    }
  }

  constexpr Steps steps() const {
    Steps steps{};
    if (cyclotomic == 3 || cyclotomic == 6) {
      steps.push({&block_of<TrinomialSplit>, {}});
    } else if (cyclotomic != 0) {
      steps.push({&block_of<TruncatedRader>, {cyclotomic, 0, 0}});
    }
    for (const int r : radices)
      steps.push(r == 6 ? Step{&block_of<VectorRadix>, {3, 2, 0}} : Step{&block_of<CooleyTukey>, {r, 0, 0}});
    if (toeplitz) steps.push({&block_of<Toeplitz>, {}});
    for (const int parts : tooms) steps.push({&block_of<Toom>, {parts, 0, 0}});
    return steps;
  }
};

/// Returns f as a start, or one of degree 0 if no block starts from it.
constexpr Start own_start(const Quotient& ring) {
  const int n = ring.degree;
  if (ring.has_only(0)) return {Form::binomial, n, ring.coefficient(0), false};
  if (n % 2 == 0 && ring.has_only(n / 2))
    return {Form::trinomial, n, ring.coefficient(0), false, 0, ring.coefficient(n / 2)};
  if (const int p = ring.cyclotomic_prime(); p != 0) return {Form::cyclotomic, n, 1, false, p};
  return {};
}

/// Returns the start for a Toeplitz matrix of the given length. Needs f = x^n - ax - b.
constexpr Start matrix_start(const Quotient& ring, int length) {
  if (length == ring.degree && ring.has_only(0)) return own_start(ring);
  return {Form::quotient, length,      ring.coefficient(0),
          false,          ring.degree, ring.degree > 1 ? ring.coefficient(1) : 0};
}

/// The least length of that matrix.
constexpr int matrix_length(const Quotient& ring) { return ring.degree + (ring.has_only(0) ? 0 : 1); }

}  // namespace polymul::detail::inline POLYMUL_ISA
