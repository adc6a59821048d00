// A modular-multiplication policy as a value, so that a plan can hold one and the planner can choose one.
#pragma once

#include <polymul/arith/barrett.hpp>
#include <polymul/arith/floor_barrett.hpp>
#include <polymul/arith/montgomery.hpp>
#include <polymul/arith/wrapping.hpp>
#include <polymul/simd/emitter.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Stands in for the `Emitter`, and adds up what a policy's primitives cost.
struct CostCounter {
  const Machine& machine;
  int cost = 0;

  constexpr Word count(Primitive kind) {
    cost += machine.cost_of(kind);
    return {};
  }
  static constexpr Word literal(Int /*value*/) { return {}; }
  constexpr Word add(Word /*a*/, Word /*b*/) { return count(Primitive::add); }
  constexpr Word sub(Word /*a*/, Word /*b*/) { return count(Primitive::sub); }
  constexpr Word mul_low(Word /*a*/, Word /*b*/) { return count(Primitive::mul_low); }
  constexpr Word mul_high(Word /*a*/, Word /*b*/) { return count(Primitive::mul_high); }
  constexpr Word mul_round(Word /*a*/, Word /*b*/) { return count(Primitive::mul_round); }
  constexpr Word bit_and(Word /*a*/, Word /*b*/) { return count(Primitive::bit_and); }
  constexpr Word shift_left(Word /*a*/, int /*count*/) { return count(Primitive::shift_left); }
  constexpr Word shift_right(Word /*a*/, int /*count*/) { return count(Primitive::shift_right); }
};

struct Policy {
  const char* name;
  Message (*refusal)(Zq z);
  Precompute precompute;
  Range (*range)(Zq z, Range a, Factor b);
  Word (*multiply)(Emitter& e, Zq z, Word a, const Word* parts);
  Word (*count)(CostCounter& e, Zq z, Word a, const Word* parts);

  /// A policy may have a way of its own to reduce a sum.
  bool reduces;
  Range (*reduced_range)(Zq z, Range a);
  Word (*reduce)(Emitter& e, Zq z, Word a);

  constexpr int cost(const Machine& machine, Int q) const {
    CostCounter counter{machine};
    const Word parts[2] = {};
    count(counter, {q, machine.bits}, {}, parts);
    return counter.cost;
  }
};

template <class P>
constexpr Policy make_policy() {
  Policy policy{P::name,
                P::refusal,
                P::precompute,
                P::range,
                P::template multiply<Emitter, Word>,
                P::template multiply<CostCounter, Word>,
                false,
                nullptr,
                nullptr};
  if constexpr (requires { P::reduced_range(Zq{}, Range{}); }) {
    policy.reduces = true;
    policy.reduced_range = P::reduced_range;
    policy.reduce = P::template reduce<Emitter, Word>;
  }
  return policy;
}

template <class P>
inline constexpr Policy policy_of = make_policy<P>();

/// Returns how many of a policy's results add up within a lane, in sixteenths.
constexpr Int headroom(const Policy& policy, Zq z) {
  const Int limit = two_to(z.bits - 1);
  return 16 * limit / policy.range(z, symmetric(limit / 2), {}).magnitude();
}

/// Returns the policy that makes a butterfly cheapest, counting the reductions that its range will need.
constexpr Policy best_policy(const Machine& machine, Int q) {
  const Zq z{q, machine.bits};
  if (z.wraps()) return policy_of<Wrapping>;
  const Policy candidates[] = {policy_of<Montgomery>, policy_of<Barrett>, policy_of<FloorBarrett>};
  Policy best = candidates[1];
  Int least = int_max;
  for (const Policy& policy : candidates) {
    if (!policy.refusal(z).empty()) continue;
    const Int cost = policy.cost(machine, q);
    const Int total = 16 * cost + 256 * cost / larger<Int>(headroom(policy, z) - 16, 4);
    if (total < least) least = total, best = policy;
  }
  return best;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
