// Shows that no value of a looped channel leaves its lane, and that each coefficient enters as its centered
// value.
#pragma once

#include <cmath>

#include <polymul/verify/looped/intervals.hpp>
#include <polymul/verify/looped/steps.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// The centered values of an operand's coefficients.
inline Bounds centered_range(const Operand& operand, Huge q) {
  const Huge bound = operand.bound == int_max ? q : operand.bound;
  return {-smaller(bound, q / 2), smaller(bound, (q - 1) / 2)};
}

/// A kernel also takes any Small that its job's operand covers. Returns the widest operand for each way in
/// which such a one is lifted mod p.
inline List<Operand, 3> operands_within(const Operand& planned, Word64 p) {
  List<Operand, 3> all{{planned}, 1};
  if (!planned.centered) all.push({planned.bound, planned.weight, true});
  if (static_cast<Word64>(planned.bound) >= p) all.push({static_cast<Int>(p - 1), planned.weight, true});
  return all;
}

/// Lowers `headroom` to the bits that the largest value leaves of its lane.
inline Message check_overflow(const LoopedPlan& plan, const LoopedChannel& channel, const CheckedSteps& steps,
                              double& headroom) {
  using Kind = IntervalMachine::Kind;
  const Huge q = plan.job.ring.q;
  const Word64 p = channel.tree.modulus.wide.q;
  IntervalMachine machine(plan.method, p);
  LoopedFacts& facts = machine.facts;
  const auto fault = [&](const char* place) {
    return say("overflow: ", place, " mod ", p, ": ", facts.broken);
  };
  if (facts.broken != nullptr) return fault("the channel");

  const FilledBytes table(plan.table_bytes()), coefficients(2 * plan.poly_bytes), next(plan.image_bytes);
  const FilledBytes left(plan.image_bytes, 0), right(plan.image_bytes, 0), total(plan.image_bytes, 0);
  const ChannelView view{plan, channel, table.data};
  const auto [fill, forward, multiply] = with_coefficient(q, [&]<class C>(C) {
    const LoopedSteps<C> engine = steps.for_plan<C>(plan);
    return std::tuple{engine.fill, engine.forward, engine.multiply};
  });
  fill(channel.tree, table.data);
  machine.table = table.view();
  machine.coefficients = coefficients.view();

  for (const Kind side : {Kind::left, Kind::right}) {
    for (const Operand& operand : operands_within(side == Kind::left ? plan.job.left : plan.job.right, p)) {
      // A lift tests a sign, so each sign has a run of its own. After the lift, each run takes both signs.
      const Bounds all = centered_range(operand, q);
      machine.operand = side;
      machine.mixed = all;
      machine.as_image = p == q && plan.reads_as_image(operand);
      for (const Bounds part : {Bounds{all.low, -1}, Bounds{0, all.high}}) {
        const Huge shift = part.low < 0 && !operand.centered ? q : 0;
        machine.centered = part;
        machine.stored = {part.low + shift, part.high + shift};
        next.refill();
        forward(view, next.data, coefficients.data, operand);
        machine.widen((side == Kind::left ? left : right).data, next.data, plan.length);
      }
    }
    if (facts.broken != nullptr)
      return fault(side == Kind::left ? "the left operand's transform" : "the right operand's transform");
  }

  next.refill();
  multiply(view, next.data, left.data, right.data, false);
  machine.widen(total.data, next.data, plan.length);
  if (facts.broken != nullptr) return fault("the base product");
  // Once one more product widens nothing, no number of them does.
  for (bool grew = true; grew;) {
    std::memcpy(next.data, total.data, total.size);
    multiply(view, next.data, left.data, right.data, true);
    grew = machine.widen(total.data, next.data, plan.length);
    if (facts.broken != nullptr) return fault("the sum of products");
  }

  machine.coefficients = {};
  const std::size_t count = smaller(plan.length, (plan.ending == Ending::none ? 1 : 2) * plan.stored);
  with_coefficient(q, [&]<class C>(C) {
    steps.for_plan<C>(plan).inverse(view, reinterpret_cast<C*>(coefficients.data), total.data, count);
    plan.switched ? machine.expect_results(total.data, static_cast<std::size_t>(plan.method.bits / 8), count)
                  : machine.expect_results(coefficients.data, sizeof(C), count);
  });
  if (facts.broken != nullptr) return fault("the inverse transform");
  headroom =
      smaller(headroom, std::log2(static_cast<double>(facts.lane().high) / static_cast<double>(facts.peak)));
  return {};
}

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
