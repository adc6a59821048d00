// Ways to shrink a word's range while keeping its residue.
#pragma once

#include <polymul/codelet/policy.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// With a cheap rounding multiply, a quick reduction's quotient is round(a/q); without, it is a shift.
constexpr bool rounds_quotients(const Machine& m) {
  const int rounding = m.cost_of(Primitive::mul_round);
  return rounding <= m.cost_of(Primitive::mul_high) && rounding <= 2 * m.cost_of(Primitive::mul_low);
}
constexpr int quotient_shift(Zq z) { return smaller(floor_log2(z.q + z.q / 2), z.bits - 1); }

/// Returns the range that a quick reduction leaves.
constexpr Range quickly_reduced(const Machine& m, Zq z, const Policy& policy, Range r) {
  if (policy.reduces) return policy.reduced_range(z, r);
  if (m.has(Primitive::mul_nearest)) return NearestBarrett::range(z, r, {true, 1});
  return rounds_quotients(m) ? Barrett::range(z, r, {true, 1})
                             : shift_reduced_range(z.q, r, quotient_shift(z));
}

class Reducer {
 public:
  constexpr Reducer(Emitter& emitter, Int q, const Policy& chosen)
      : e(emitter),
        z{q, emitter.machine.bits},
        policy(chosen),
        general_(best_policy(emitter.machine, q, true)) {}

  Emitter& e;
  const Zq z;
  const Policy policy;

  /// False if the policy's result could overflow for so large a factor.
  constexpr bool takes(Word a) const { return e.any.contains(policy.range(z, e.range(a), {})); }

  /// Returns a·b for a known centered b.
  constexpr Word multiply(Word a, Int b) { return multiply(policy, a, b); }

  /// Returns a·b for a b from a table.
  constexpr Word multiply(Word a, const Word* parts) { return multiply(policy, a, parts, {}); }

  /// False if `reduce` has nothing to gain.
  constexpr bool can_reduce(Word a) const { return e.range(a).magnitude() > z.q / 2; }

  /// Returns the least magnitude that one estimate can bring a to.
  constexpr Int reachable(Word a) const {
    const Range r = e.range(a);
    return smaller(r.magnitude(),
                   smaller(quick_range(r).magnitude(), general_.range(z, r, one()).magnitude()));
  }

  /// True if `reduce` would take a quarter or more off the magnitude, at the price of one estimate.
  constexpr bool worth_reducing(Word a) const {
    return !z.wraps() && 4 * reachable(a) <= 3 * e.range(a).magnitude();
  }

  /// Returns a with a smaller magnitude. Repeating it ends at the centered residue.
  constexpr Word reduce(Word a) {
    if (!worth_reducing(a)) return center(a);
    const Range r = e.range(a);
    const Int quick = quick_range(r).magnitude();
    const bool is_near = policy.in_lane || 8 * quick <= 9 * general_.range(z, r, one()).magnitude();
    return estimate(a, 4 * quick <= 3 * r.magnitude() && is_near);
  }

  /// Returns a mod q in [0, q). If q is 2^bits, that is the lane read as unsigned.
  constexpr Word canonical(Word a) {
    if (z.canonical().contains(e.range(a)) || z.q == two_to(z.bits)) return a;
    if (z.wraps()) return e.assume(e.bit_and(a, e.literal(z.q - 1)), z.canonical());
    a = bring_within(a, {-z.q, 2 * z.q - 1});
    // Read as unsigned, a negative lane exceeds every other, so the minimum picks the one that is not.
    if (const Range r = e.range(a); r.low < 0) {
      const Word q = e.literal(z.q);
      a = e.machine.is_scalar() ? e.add(a, e.bit_and(e.shift_right(a, z.bits - 1), q))
                                : e.min_unsigned(a, e.add(a, q));
      e.assume(a, {0, larger(r.high, z.q - 1)});
    }
    if (e.range(a).high >= z.q) a = e.assume(e.min_unsigned(a, e.sub(a, e.literal(z.q))), z.canonical());
    return a;
  }

  /// Returns a mod q in [-q/2, q/2).
  constexpr Word center(Word a) {
    const Range goal = z.center();
    if (goal.contains(e.range(a))) return a;
    e.count_reduction();
    if (z.wraps()) {
      const int spare = z.bits - floor_log2(z.q);
      return e.shift_right(e.assume(e.shift_left(a, spare), e.any), spare);
    }
    a = bring_within(a, goal + symmetric(z.q));
    const Word q = e.literal(z.q);
    if (const Range r = e.range(a); r.high > goal.high) {
      a = e.assume(e.sub(a, e.bit_and(e.greater(a, e.literal(goal.high)), q)),
                   {smaller(r.low, goal.low), goal.high});
    }
    if (e.range(a).low < goal.low)
      a = e.assume(e.add(a, e.bit_and(e.greater(e.literal(goal.low), a), q)), goal);
    return a;
  }

  /// Returns a in one of those two ranges. Mod a power of two it reads no bit from q up, since a product by
  /// Toom's method leaves those unknown.
  constexpr Word result(Word a, bool centered) {
    if (!centered) return canonical(a);
    if (!z.wraps() || z.q == two_to(z.bits)) return center(a);
    const Word half = e.literal(z.q / 2);
    return e.sub(canonical(e.wrapping(Primitive::add, a, half)), half);
  }

 private:
  constexpr Factor one() const { return {true, 1}; }

  constexpr Range quick_range(Range r) const { return quickly_reduced(e.machine, z, policy, r); }

  constexpr Word multiply(const Policy& by, Word a, Int b) {
    if (by.known.exists && by.known.takes(z, b)) {
      const Range range = by.known.range(z, e.range(a), b);
      if (e.any.contains(range)) return e.assume(by.known.multiply(e, z, a, b), range);
    }
    Int values[2] = {};
    by.precompute(z, b, values);
    const Word first = by.broad_constant ? e.broad_literal(values[0], values[1]) : e.literal(values[0], 1);
    const Word parts[2] = {first, by.broad_constant ? first : e.literal(values[1], 2)};
    return multiply(by, a, parts, {true, b});
  }

  constexpr Word multiply(const Policy& by, Word a, const Word* parts, Factor b) {
    const Range range = by.range(z, e.range(a), b);
    return e.assume(by.multiply(e, z, a, parts), range);
  }

  /// Subtracts an estimated multiple of q: in three primitives if `quick`, or else by a product with 1.
  constexpr Word estimate(Word a, bool quick) {
    e.count_reduction();
    if (!quick) return multiply(general_, a, 1);
    if (policy.reduces) return e.assume(policy.reduce(e, z, a), quick_range(e.range(a)));
    const Word multiple = quotient(a);
    return e.assume(e.sub(a, e.mul_low(multiple, e.literal(z.q))), quick_range(e.range(a)));
  }

  constexpr Word quotient(Word a) {
    if (e.machine.has(Primitive::mul_nearest))
      return e.mul_nearest(a, e.literal(divide_nearest(two_to(z.bits), z.q)));
    return rounds_quotients(e.machine) ? e.mul_round(a, e.literal(divide_nearest(two_to(z.bits - 1), z.q)))
                                       : e.shift_right(a, quotient_shift(z));
  }

  constexpr Word bring_within(Word a, Range goal) {
    const auto folds = [&] { return 2 * quick_range(e.range(a)).magnitude() < e.range(a).magnitude(); };
    while (policy.in_lane && !goal.contains(e.range(a)) && folds()) a = estimate(a, true);
    const Range r = e.range(a);
    if (goal.contains(r)) return a;
    const Range quick = quick_range(r);
    a = estimate(a, goal.contains(quick) && e.any.contains(quick));
    if (!goal.contains(e.range(a))) fail("the policy's range is too broad to reduce from");
    return a;
  }

  /// Reductions fall back on this, because a chosen policy's range may be wider than its input's.
  const Policy general_;
};

/// Loads any integer, and returns a word that is congruent to it. One that fills the lane without a sign is
/// moved down by R/2 and reduced, and the residue of R/2 is added again.
constexpr Word load_any_integer(Emitter& e, Address address, Element element, Int q) {
  const int bits = 8 * bytes_of(element);
  if (is_signed(element) || bits < e.machine.bits)
    return e.load(address, element, is_signed(element) ? lane_range(bits) : Range{0, two_to(bits) - 1});
  const Word x = e.load(address, element, e.any);
  if (is_power_of_two(q)) return x;
  Reducer reducer(e, q, best_policy(e.machine, q));
  const Word half = e.literal(centered(-e.any.low, q));
  Word lowered = e.add(x, e.literal(e.any.low));
  while (!e.any.contains(e.range(lowered) + e.range(half))) lowered = reducer.reduce(lowered);
  return e.add(lowered, half);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
