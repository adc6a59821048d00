// Switching the coefficient ring: which primes determine a product over the integers.
#pragma once

#include <polymul/plan/plan.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The magnitude of a coefficient of one integer product is at most `term` · `terms`.
struct ProductBound {
  Int term;
  Int terms;
};

/// The most that reducing mod f may multiply a coefficient by. Past it, `term` is `int_max`.
inline constexpr Int max_growth = 256;

constexpr ProductBound product_bound(const Job& job, const Start& start) {
  const Int w = absolute(start.weight), a = absolute(start.linear);
  Int growth = start.form == Form::trinomial ? saturating_product(1 + a, 1 + a + w) : larger<Int>(w, 1) + a;
  // A cyclotomic f divides a binomial x^m ± 1, and reducing from there subtracts one more coefficient.
  if (start.cyclotomic_index() != 0 || start.embedded) growth = start.embedded ? 1 : 2;
  if (growth > max_growth) return {int_max, 1};
  return {job.left.bound * job.right.bound, larger(smaller(job.left.weight, job.right.weight), 1) * growth};
}

/// Returns a bound on the last mixed-radix digit of a sum of `count` products. The lower digits may each be
/// as large as their prime, which moves the last by less than 2.
constexpr Int last_digit_bound(ProductBound bound, Int count, const Primes& primes) {
  const Int terms = saturating_product(bound.terms, count);
  if (primes.size == 1 || bound.term == int_max) return saturating_product(bound.term, terms);
  Int whole = bound.term, extra = 0;
  for (int i = 0; i + 1 < primes.size; ++i) {
    const Int p = primes.items[i], rest = whole % p;
    // In two parts, since rest·terms can exceed 2^63.
    extra = rest * (terms / p) + divide_up(rest * (terms % p) + extra, p);
    whole /= p;
  }
  return smaller(saturating_product(whole, terms), int_max / 2) + extra + 2;
}

constexpr bool primes_suffice(ProductBound bound, Int count, const Primes& primes) {
  return last_digit_bound(bound, count, primes) <= (primes.back() - 1) / 2;
}

inline constexpr int max_capacity = 1 << 16;

/// Returns how many products the primes can sum.
constexpr int capacity_of(ProductBound bound, const Primes& primes) {
  int count = 0;
  for (int step = max_capacity / 2; step > 0; step /= 2) {
    if (primes_suffice(bound, count + step, primes)) count += step;
  }
  return count;
}

/// Returns `how_many` consecutive primes ≡ 1 mod `order` that fit the lanes and suffice, as small as they can
/// be, since small primes need few reductions. Returns none if there are none.
constexpr Primes find_primes(ProductBound bound, Int count, int how_many, Int order, int bits) {
  const Int limit = two_to(bits - 1), step = order % 2 == 0 ? order : 2 * order;
  Primes primes{{}, how_many};
  // First the least size that would do if all the primes were equal.
  Int low = 0;
  for (Int jump = two_to(floor_log2(limit / step + 1)); jump > 0; jump /= 2) {
    for (Int& p : primes) p = (low + jump) * step + 1;
    if (primes.back() < limit && !primes_suffice(bound, count, primes)) low += jump;
  }
  if ((low + 1) * step >= limit) return {};
  int found = 0;
  for (Int p = low * step + 1; p > 16 && found + 1 < how_many; p -= step) {
    if (is_prime(p)) primes.items[how_many - ++found] = p;
  }
  for (Int p = (low + 1) * step + 1; p < limit; p += step) {
    if (p < 16 || !is_prime(p)) continue;
    for (int i = 0; i + 1 < how_many; ++i) primes.items[i] = primes.items[i + 1];
    primes.back() = p;
    if (++found >= how_many && primes_suffice(bound, count, primes)) return primes;
  }
  return {};
}

}  // namespace polymul::detail::inline POLYMUL_ISA
