// Roots of unity mod q, and roots of a ring's constant, kept as exponents of one generator.
#pragma once

#include <polymul/arith/cyclotomic.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The radices that a transform may use.
inline constexpr Int smooth_primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41};

/// Returns the largest divisor of n that is a product of `smooth_primes`.
constexpr Int smooth_part(Int n) {
  Int rest = n;
  for (const Int p : smooth_primes) {
    while (rest % p == 0) rest /= p;
  }
  return n / rest;
}

/// A cyclic group of units mod q. For each smooth r that divides `order`, generator^(order/r) is a
/// principal r-th root of unity: it is primitive modulo every prime factor of q.
struct RootGroup {
  Int q;
  Int order;
  Int generator;

  constexpr Int power(Int exponent) const { return power_mod(generator, residue(exponent, order), q); }
};

/// Returns an element of exactly the given smooth order mod the prime p.
constexpr Int element_of_order(Int order, Int p) {
  for (Int candidate = 2;; ++candidate) {
    const Int g = power_mod(candidate % p, (p - 1) / order, p);
    bool primitive = g != 0;
    for (const Int r : smooth_primes)
      primitive = primitive && (order % r != 0 || power_mod(g, order / r, p) != 1);
    if (primitive) return g;
  }
}

/// Returns the principal roots of unity of smooth order mod q. An even q has only 1.
constexpr RootGroup roots_of_unity(Int q) {
  if (q % 2 == 0) return {q, 1, 1};
  Int primes[10] = {}, powers[10] = {}, order = 0;
  int count = 0;
  for (Int rest = q, p = 3; rest > 1; ++count) {
    p = least_factor(rest, p);
    primes[count] = p;
    for (powers[count] = 1; rest % p == 0; rest /= p) powers[count] *= p;
    order = gcd(order, smooth_part(p - 1));
  }
  Int generator = 0;
  for (int i = 0; i < count; ++i) {
    // Raising to p^(k-1) lifts a root mod p to one of the same order mod p^k.
    const Int lifted = power_mod(element_of_order(order, primes[i]), powers[i] / primes[i], powers[i]);
    const Int others = q / powers[i];
    generator = (generator + lifted * inverse_mod(others, powers[i]) % powers[i] * others) % q;
  }
  return {q, order, generator};
}

/// Returns e with generator^e = w, or -1 if there is none, by Pohlig–Hellman. Needs a smooth order.
constexpr Int logarithm(const RootGroup& group, Int w) {
  Int exponent = 0, known = 1;
  for (const Int r : smooth_primes) {
    for (; group.order / known % r == 0; known *= r) {
      const Int rest = multiply_mod(w, group.power(-exponent), group.q);
      const Int target = power_mod(rest, group.order / known / r, group.q),
                step = group.power(group.order / r);
      for (Int digit = 0, x = 1; digit < r && x != target; ++digit, x = x * step % group.q) exponent += known;
    }
  }
  return group.power(exponent) == w ? exponent % group.order : -1;
}

/// A group that holds w, and w's exponent in it. The exponent is -1 if none was found.
struct Embedded {
  RootGroup group;
  Int exponent;
};

/// Extends `group` by the part of w whose order is not smooth, which has every smooth root.
constexpr Embedded adjoin(const RootGroup& group, Int w) {
  const Int q = group.q;
  if (w == 1) return {group, 0};
  if (w == q - 1 && group.order % 2 == 0) return {group, group.order / 2};
  if (w == 0 || !is_prime(q)) return {group, logarithm(group, w)};
  const Int rough = (q - 1) / group.order;
  const Int to_smooth = rough * inverse_mod(rough, group.order) % (q - 1),
            to_rough = residue(1 - to_smooth, q - 1);
  const Int exponent = logarithm(group, power_mod(w, to_smooth, q));
  return {{q, q - 1, multiply_mod(group.generator, power_mod(w, to_rough, q), q)},
          (exponent * to_smooth + to_rough) % (q - 1)};
}

/// Returns x with r·x ≡ exponent mod order, or -1 if there is none.
constexpr Int divide_exponent(Int exponent, Int r, Int order) {
  if (exponent % r == 0) return exponent / r;
  if (exponent % gcd(r, order) != 0) return -1;
  while (exponent % r != 0) exponent += order;
  return exponent / r;
}

inline constexpr int max_steps = 24;

/// One unit for each piece of a decomposition. The piece that took branch d[i] at step i has
/// generator^(first + Σ d[i]·step[i]), so a few numbers describe every twiddle of a layer.
struct Roots {
  Int first;
  Int step[max_steps];
  int depth;

  /// True if every piece has the same unit.
  constexpr bool uniform() const {
    for (int i = 0; i < depth; ++i) {
      if (step[i] != 0) return false;
    }
    return true;
  }

  constexpr bool has_root(Int r, Int order) const {
    const Int common = gcd(r, order);
    for (int i = 0; i < depth; ++i) {
      if (step[i] % common != 0) return false;
    }
    return first % common == 0;
  }

  /// Returns an r-th root of each unit. Needs `has_root`.
  constexpr Roots root(Int r, Int order) const {
    Roots result{divide_exponent(first, r, order), {}, depth};
    for (int i = 0; i < depth; ++i) result.step[i] = divide_exponent(step[i], r, order);
    return result;
  }

  constexpr Roots power(Int k, Int order) const {
    k = residue(k, order);
    Roots result{first * k % order, {}, depth};
    for (int i = 0; i < depth; ++i) result.step[i] = step[i] * k % order;
    return result;
  }

  /// Returns the units after one more step, whose branch d multiplies by generator^(d·exponent).
  constexpr Roots branch(Int exponent) const {
    Roots result = *this;
    result.step[result.depth++] = exponent;
    return result;
  }
};

/// Returns the order of a unit mod q.
constexpr Int order_of(Int unit, Int q) {
  Int order = totient(q);
  for (Int rest = order, p = 2; rest > 1; rest /= p) {
    p = least_factor(rest, p);
    if (power_mod(unit, order / p, q) == 1) order /= p;
  }
  return order;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
