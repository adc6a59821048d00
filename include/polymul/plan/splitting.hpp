// How a given root of unity splits f mod q, which fixes the order of a transformed domain.
#pragma once

#include <polymul/arith/cyclotomic.hpp>
#include <polymul/plan/recipe.hpp>
#include <polymul/ring/parse.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns a root that splits f as far as any does, or 1.
constexpr Int natural_root(const Quotient& ring) {
  const Start start = own_start(ring);
  const RootGroup roots = roots_of_unity(ring.q);
  const int index = start.form == Form::binomial ? (start.weight == 1 ? 1 : 2) : start.cyclotomic_index();
  if (start.degree == 0 || index == 0 || ring.q % 2 == 0) return 1;
  if (start.form == Form::binomial && absolute(start.weight) != 1)
    return adjoin(roots, residue(start.weight, ring.q)).group.generator;
  if (roots.order % index != 0) return 1;
  const int degree = start.degree / (index <= 2 ? 1 : index == 6 ? 2 : index - 1);
  return roots.power(roots.order / (index * gcd(degree, roots.order / index)));
}

constexpr Message even_modulus_refusal(Huge q) {
  return say("Ntt needs an odd modulus, and ", q, " is even");
}

constexpr Message no_power_refusal(Huge w, Huge root, Huge q) {
  return say("Ntt needs a root of which w in x^n - w is a power, and ", w, " is no power of ", root, " mod ",
             q);
}

constexpr Message layers_refusal(Huge root, int least, int most, int count) {
  return unless(least <= count && count <= most, "Ntt with the root ", root, " has from ", least, " to ",
                most, " layers, not ", count);
}

/// Every layer that a root allows.
struct Splitting {
  constexpr Splitting(const Quotient& ring, Int root) : start(own_start(ring)) {
    const Int q = ring.q;
    const bool binomial = start.degree != 0 && start.form == Form::binomial;
    const int m = start.cyclotomic_index();
    root = residue(root, q);
    refusal =
        q % 2 == 0 ? even_modulus_refusal(q)
        : !binomial && m == 0
            ? say("Ntt needs f = x^n - w, x^n +- x^(n/2) + 1, or a prime's cyclotomic polynomial in x^k")
            : unless(gcd(root, q) == 1, "Ntt needs a root that is a unit, and ", root, " is none mod ", q);
    if (!refusal.empty()) return;
    const RootGroup& group = start.group = {q, order_of(root, q), root};
    // The exponents of all the pieces' constants are multiples of this.
    Int common = 0;
    if (binomial) {
      const Int w = residue(start.weight, q);
      start.exponent = exponent_of(w);
      if (start.exponent < 0) refusal = no_power_refusal(w, root, q);
      common = gcd(start.exponent, group.order);
    } else {
      refusal = unless(group.order % m == 0 && is_principal(m == 6 ? 3 : m) && (m != 6 || is_principal(2)),
                       "Ntt needs a root whose order is a multiple of ", m, ", and ", root, " has order ",
                       group.order, " mod ", q);
      common = group.order / m;
      radices.push(m == 6 ? 2 : m - 1);
    }
    for (int r = 41; refusal.empty() && r > 1; --r) {
      for (; is_prime(r) && common % r == 0 && piece_degree() % r == 0 && is_principal(r); common /= r)
        radices.push(r);
    }
  }

  Message refusal{};
  Start start;
  List<int, max_steps> radices{};  ///< The pieces that each layer makes of one.

  /// They fix the stored order, so they are named here and do not come from the planner's catalog.
  constexpr Steps steps() const {
    Steps all{};
    const int m = start.cyclotomic_index();
    for (const int r : radices) {
      all.push(m == 0 || all.size > 0 ? Step{&block_of<CooleyTukey>, {r, 0, 0}}
               : r == 2               ? Step{&block_of<TrinomialSplit>, {}}
                                      : Step{&block_of<TruncatedRader>, {m, 0, 0}});
    }
    return all;
  }

  constexpr int layers() const { return radices.size; }
  constexpr int piece_degree() const {
    int degree = start.degree;
    for (const int r : radices) degree /= r;
    return degree;
  }

  /// Keeps the first so many layers.
  constexpr Splitting& keep(int count) {
    const int least = start.cyclotomic_index() != 0 ? 1 : 0;
    if (refusal.empty()) refusal = layers_refusal(start.group.generator, least, layers(), count);
    if (refusal.empty()) radices.size = count;
    return *this;
  }

 private:
  /// True if the r-th root is one mod every prime factor of q, so that the pieces are coprime.
  constexpr bool is_principal(int r) const {
    const RootGroup& group = start.group;
    return gcd(group.power(group.order / r) - 1, group.q) == 1;
  }

  /// Returns the least e with root^e = w, or -1.
  constexpr Int exponent_of(Int w) const {
    const RootGroup& group = start.group;
    if (smooth_part(group.order) == group.order) return logarithm(group, w);
    if (const Embedded found = adjoin(roots_of_unity(group.q), w); found.group.generator == group.generator)
      return found.exponent < 0 ? -1 : found.exponent % group.order;
    for (Int e = 0, power = 1; e <= max_recorded_degree; ++e, power = power * group.generator % group.q) {
      if (power == w) return e;
    }
    return w == group.q - 1 && group.power(group.order / 2) == w ? group.order / 2 : -1;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
