// A plan in words.
#pragma once

#include <polymul/plan/layout.hpp>
#include <polymul/plan/primes.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

using Description = Writer<4000>;

/// The ranges that one channel's routines leave.
struct ChannelRanges {
  Range left;
  Range right;
  Range product;
};

constexpr void describe_term(Description& out, Int coefficient, int exponent) {
  out.write(coefficient < 0 ? " - " : " + ");
  if (absolute(coefficient) != 1 || exponent == 0) out.write(absolute(coefficient));
  if (exponent > 0) out.write('x');
  if (exponent > 1) out.write('^', exponent);
}

constexpr void describe_ring(Description& out, const Quotient& ring) {
  out.write("Z_", ring.q, "[x]/(x^", ring.degree, ring.dense ? " + ..." : "");
  for (int t = ring.term_count - 1; t >= 0; --t)
    describe_term(out, -ring.terms[t].coefficient, ring.terms[t].exponent);
  out.write(')');
}

constexpr void describe_operand(Description& out, const char* name, const Operand& operand, int degree) {
  out.write('|', name, "| <= ", operand.bound);
  if (operand.weight < degree) out.write(" with weight ", operand.weight);
}

constexpr void describe_channel(Description& out, const Layout& layout, const ChannelRanges& ranges) {
  out.write("  mod ", layout.z().q, ", policy ", layout.policy.name, '\n');
  int pieces = 1, repeats = 0;
  for (int i = 0; i + 1 < layout.stages.size; ++i) {
    const Stage& stage = layout.stages[i];
    if (stage.kind != Stage::Kind::split) continue;
    int next = i + 1;
    while (layout.stages[next].kind == Stage::Kind::exchange || layout.stages[next].kind == Stage::Kind::pad)
      ++next;
    const Stage& after = layout.stages[next];
    pieces *= stage.step.geometry().pieces;
    ++repeats;
    if (after.kind == Stage::Kind::split && after.step.same_as(stage.step)) continue;
    out.write("    ", stage.step.block->name, '<', stage.step.parameter, '>');
    if (repeats > 1) out.write(" x ", repeats);
    out.write(" -> ", pieces, " pieces mod x^", after.shape.degree, " - w\n");
    repeats = 0;
  }
  out.write("    base product of degree ", layout.base().shape.degree,
            layout.paired ? ", two coefficients at a time" : "");
  out.write(": |a| <= ", ranges.left.magnitude(), ", |b| <= ", ranges.right.magnitude(),
            ", |ab| <= ", ranges.product.magnitude(), '\n');
}

/// Writes everything before the channels.
constexpr void describe_start(Description& out, const Plan& plan) {
  const Job& job = plan.job;
  describe_ring(out, job.ring);
  out.write(" on ", plan.machine.name, ", ", plan.machine.lanes, " x ", plan.machine.bits, " bits, for ");
  describe_operand(out, "a", job.left, job.ring.degree);
  out.write(" and ");
  describe_operand(out, "b", job.right, job.ring.degree);
  out.write('\n');
  if (plan.start.embedded) {
    out.write("  embed in x^", plan.start.degree);
    describe_term(out, -plan.start.weight, 0);
    out.write('\n');
  }
  if (plan.switched) {
    const ProductBound bound = product_bound(job, plan.start);
    out.write("  switch to ");
    for (int i = 0; i < plan.channels.size; ++i) out.write(i > 0 ? " * " : "", plan.channels[i].q);
    out.write(", for coefficients up to ", bound.term, " * ", bound.terms, " in each of up to ",
              plan.capacity, " summed products\n");
  }
}

/// Writes everything after the channels.
constexpr void describe_end(Description& out, const Plan& plan, const Tally& tally, Int scratch_bytes) {
  if (plan.ending == Ending::fold)
    out.write("  reduce mod f by substituting for x^", plan.job.ring.degree, '\n');
  if (plan.ending == Ending::divide)
    out.write("  reduce mod f by its reciprocal, in two more products that the counts below leave out\n");
  out.write("  ", tally.primitives, " primitives, ", tally.reductions, " reductions, ", tally.cost / 16,
            " modelled cycles; ", scratch_bytes, " bytes of scratch, ", tally.table_bytes, " of tables\n");
}

}  // namespace polymul::detail::inline POLYMUL_ISA
