// A modular-multiplication policy as a value, so that a plan can hold one and the planner can choose one.
#pragma once

#include <string_view>

#include <polymul/arith/policy/approximate_barrett.hpp>
#include <polymul/arith/policy/fermat.hpp>
#include <polymul/arith/policy/nearest_barrett.hpp>
#include <polymul/arith/policy/wrapping.hpp>
#include <polymul/codelet/packed_plantard.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Stands in for the `Emitter`, and adds up what a policy's primitives cost once they are fused. A word here
/// is what a sum saves by absorbing it.
struct CostCounter {
  const Machine& machine;
  int cost = 0;

  constexpr Word apply(Primitive kind, Word a, Word b, int /*variant*/ = 0) {
    using enum Primitive;
    cost += machine.cost_of(kind);
    if (kind == Primitive::add || kind == Primitive::sub || kind == add_broad) cost -= larger(a.id, b.id);
    const bool accumulates = kind == mul_broad || (kind == Primitive::mul_low && !machine.packed);
    if (machine.fuses() && accumulates) return {machine.cost_of(Primitive::add) - machine.accumulate};
    const bool shifts = kind == Primitive::shift_left || kind == Primitive::shift_right || kind == odd_lanes;
    return {shifts && machine.has(add_shifted) ? machine.cost_of(kind) : 0};
  }
  constexpr Word shuffle(Primitive kind, Word a, Word b) { return apply(kind, a, b); }
  static constexpr Word literal(Int /*value*/) { return {}; }
  static constexpr Word broad_literal(Int /*low*/, Int /*high*/) { return {}; }
  static constexpr Word narrow(Word a, Range /*range*/) { return a; }
  constexpr Word add(Word a, Word b) { return apply(Primitive::add, a, b); }
  constexpr Word sub(Word a, Word b) { return apply(Primitive::sub, a, b); }
  constexpr Word mul_low(Word a, Word b) { return apply(Primitive::mul_low, a, b); }
  constexpr Word mul_high(Word a, Word b) { return apply(Primitive::mul_high, a, b); }
  constexpr Word mul_round(Word a, Word b) { return apply(Primitive::mul_round, a, b); }
  constexpr Word mul_nearest(Word a, Word b) { return apply(Primitive::mul_nearest, a, b); }
  constexpr Word bit_and(Word a, Word b) { return apply(Primitive::bit_and, a, b); }
  constexpr Word shift_left(Word a, int /*count*/) { return apply(Primitive::shift_left, a, {}); }
  constexpr Word shift_right(Word a, int /*count*/) { return apply(Primitive::shift_right, a, {}); }
};

struct Policy {
  const char* name;
  Message (*refusal)(Zq z);
  Precompute precompute;
  Range (*range)(Zq z, Range a, Factor b);
  Word (*multiply)(Emitter& e, Zq z, Word a, const Word* parts);
  Word (*count)(CostCounter& e, Zq z, Word a, const Word* parts);

  bool built_in;
  bool broad_constant;  ///< True if the two parts are used as one broad lane.

  /// A policy may have a way of its own to reduce a sum.
  bool reduces;
  Range (*reduced_range)(Zq z, Range a);
  Word (*reduce)(Emitter& e, Zq z, Word a);

  /// It may have a better way for some factors, if they are known in the code.
  struct Known {
    bool exists;
    bool (*takes)(Zq z, Int b);
    Range (*range)(Zq z, Range a, Int b);
    Word (*multiply)(Emitter& e, Zq z, Word a, Int b);
  } known{};
  bool in_lane = false;  ///< True if products of two secrets are summed in plain lanes, and reduced as sums.

  constexpr int cost(const Machine& machine, Int q) const {
    CostCounter counter{machine};
    const Word parts[2] = {};
    count(counter, {q, machine.bits}, {}, parts);
    return counter.cost;
  }
};

template <class P>
constexpr Policy make_policy() {
  constexpr bool custom = requires { P::custom; };
  constexpr bool broad_constant = requires { P::broad_constant; };
  Policy policy{.name = P::name,
                .refusal = P::refusal,
                .precompute = P::precompute,
                .range = P::range,
                .multiply = P::template multiply<Emitter, Word>,
                .count = P::template multiply<CostCounter, Word>,
                .built_in = !custom,
                .broad_constant = broad_constant,
                .reduces = false,
                .reduced_range = nullptr,
                .reduce = nullptr};
  if constexpr (requires { P::reduced_range(Zq{}, Range{}); }) {
    policy.reduces = true;
    policy.reduced_range = P::reduced_range;
    policy.reduce = P::template reduce<Emitter, Word>;
  }
  if constexpr (requires { P::knows(Zq{}, 0); })
    policy.known = {true, P::knows, P::known_range, P::template multiply_known<Emitter, Word>};
  return policy;
}

template <class P>
inline constexpr Policy policy_of = make_policy<P>();

/// Returns how many of a policy's results add up within a lane, in sixteenths.
constexpr Int headroom(const Policy& policy, Zq z) {
  const Int limit = two_to(z.bits - 1);
  return 16 * limit / policy.range(z, symmetric(limit / 2), {}).magnitude();
}

/// Returns the policy that makes a butterfly cheapest, counting the reductions that its range will need. If
/// `exact`, its results are within q of the centered residue.
constexpr Policy best_policy(const Machine& machine, Int q, bool exact = false) {
  const Zq z{q, machine.bits};
  if (z.wraps()) return policy_of<Wrapping>;
  if (BroadPlantard::suits(machine) && q % 2 != 0) return policy_of<BroadPlantard>;
  if (machine.has(Primitive::mul_nearest)) return policy_of<NearestBarrett>;
  const Policy* const candidates[] = {&policy_of<Montgomery>, &policy_of<Barrett>, &policy_of<FloorBarrett>,
                                      &policy_of<ApproximateBarrett>};
  const Policy* best = candidates[1];
  Int least = int_max;
  // The approximation is worth pricing only where the exact high product is made of halves too.
  const int count =
      !exact && machine.cost_of(Primitive::mul_high) > 4 * machine.cost_of(Primitive::mul_low) ? 4 : 3;
  for (int i = 0; i < count; ++i) {
    const Policy& policy = *candidates[i];
    if (!policy.refusal(z).empty()) continue;
    const Int cost = policy.cost(machine, q);
    const Int total = 16 * cost + 256 * cost / larger<Int>(headroom(policy, z) - 16, 4);
    if (total < least) least = total, best = &policy;
  }
  return *best;
}

/// Returns the form of a policy that suits a machine's instructions.
constexpr Policy native(const Machine& machine, Int q, const Policy& policy) {
  // Compares names because, under a sanitizer, g++ cannot compare the addresses of functions.
  const auto is = [&](const char* name) { return policy.built_in && is_same_text(policy.name, name); };
  if (is(Fermat::name)) {
    const bool in_lane = Fermat::multiplies_in_lane({q, machine.bits});
    Policy form = in_lane ? policy : best_policy(machine, q);
    form.name = policy.name;
    form.refusal = policy.refusal;
    form.known = policy.known;
    form.in_lane = in_lane && machine.is_scalar() && !BroadPlantard::suits(machine);
    // Shifts of such narrow lanes take longer than Plantard's product.
    if (BroadPlantard::suits(machine)) form.known.exists = false;
    return form;
  }
  if (machine.has(Primitive::mul_nearest) && is(Barrett::name)) return policy_of<NearestBarrett>;
  return BroadPlantard::suits(machine) && is(Plantard::name) ? policy_of<BroadPlantard> : policy;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
