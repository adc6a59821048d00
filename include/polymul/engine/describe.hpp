// A plan in words.
#pragma once

#include <polymul/plan/search.hpp>
#include <polymul/recorded/program.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

using Description = Writer<8000>;

/// A cost is in sixteenths of a cycle.
constexpr Int whole_cycles(Int cost) { return cost / 16; }

/// How many of the leading candidates to list. The one that was requested is among them.
constexpr int listed_candidates(const Request& request) { return larger(request.rank + 1, 4); }

constexpr void describe_term(Description& out, Huge coefficient, int exponent) {
  out.write(coefficient < 0 ? " - " : " + ");
  const Huge magnitude = coefficient < 0 ? -coefficient : coefficient;
  if (magnitude != 1 || exponent == 0) out.write(magnitude);
  if (exponent > 0) out.write('x');
  if (exponent > 1) out.write('^', exponent);
}

template <class Modulus>
constexpr void describe_ring(Description& out, const QuotientOf<Modulus>& ring) {
  out.write("Z_", ring.q, "[x]/(x^", ring.degree, ring.dense ? " + ..." : "");
  for (int t = ring.term_count - 1; t >= 0; --t)
    describe_term(out, -Huge{ring.terms[t].coefficient}, ring.terms[t].exponent);
  out.write(')');
}

constexpr void describe_operand(Description& out, const char* name, const Operand& operand, int degree) {
  out.write('|', name, "| <= ", static_cast<Word64>(operand.bound) + (operand.bound == int_max ? 1 : 0));
  if (operand.weight < degree) out.write(" with weight ", operand.weight);
}

constexpr void describe_pieces(Description& out, const Shape& shape, int count) {
  const Int w = shape.common_weight();
  out.write(count, " x ");
  switch (shape.form) {
    case Form::whole: return out.write("whole product of length ", shape.degree);
    case Form::toeplitz: return out.write("Toeplitz matrix of size ", shape.degree);
    case Form::trinomial: return out.write("(x^", shape.degree, " + a x^", shape.degree / 2, " + b)");
    case Form::strided:
      return out.write("whole product of ", shape.degree / shape.size, " terms of length ", shape.size);
    case Form::chunked: return out.write(shape.degree / shape.size, " chunks mod x^", shape.size, " + 1");
    default:
      out.write("(x^", shape.degree);
      if (w < 0) {
        out.write(" - w");
      } else {
        describe_term(out, -centered(w, shape.z.q), 0);
      }
      out.write(')');
  }
}

/// Calls `visit(step, repeats, shape, pieces)` for each run of equal steps that moves data, with what it
/// leaves.
template <class Visit>
constexpr void for_each_step(const Layout& layout, const Visit& visit) {
  int pieces = 1, repeats = 0;
  for (int i = 0; i + 1 < layout.levels.size; ++i) {
    const Level &level = layout.levels[i], &next = layout.levels[i + 1];
    pieces *= level.geometry.pieces;
    ++repeats;
    if (i + 2 < layout.levels.size && next.step.name() == level.step.name()) continue;
    if (level.method != Method::none) visit(level.step, repeats, next.shape, pieces);
    repeats = 0;
  }
}

constexpr void describe_channel(Description& out, const Layout& layout, Range left, Range right,
                                Range product) {
  out.write("  mod ", layout.z().q, ", policy ", layout.policy.name);
  if (layout.lost_bits > 0) out.write(", losing ", layout.lost_bits, " of the bits");
  out.write('\n');
  for_each_step(layout, [&](const Step& step, int repeats, const Shape& shape, int pieces) {
    out.write("    ", step.name());
    if (repeats > 1) out.write(", ", repeats, " times");
    out.write(" -> ");
    describe_pieces(out, shape, pieces);
    out.write('\n');
  });
  out.write("    base product of degree ", layout.base_shape().degree,
            layout.together == 1   ? ""
            : layout.together == 2 ? ", two coefficients at a time"
            : layout.windows()     ? ", by windows"
                                   : ", by lane");
  if (!layout.z().wraps())
    out.write(": |a| <= ", left.magnitude(), ", |b| <= ", right.magnitude(),
              ", |ab| <= ", product.magnitude());
  out.write('\n');
}

/// Writes one of the planner's own plans as a user would spell it.
constexpr void spell(Description& out, const Plan& plan) {
  const char* separator = "";
  const auto part = [&](const auto&... words) { out.write(separator, words...), separator = ", "; };
  out.write("Plan<");
  for (int i = 0; plan.switched && i < plan.channels.size; ++i)
    part(i == 0 ? "Switch<" : "", plan.channels[i].q, i + 1 == plan.channels.size ? ">" : "");
  const Start& start = plan.start;
  if (start.pads()) part("Pad<", start.degree, ">");
  if (start.form == Form::binomial && start.embedded) {
    part("Embed<", start.degree);
    if (start.weight != 1) out.write(", ", start.weight);
    out.write('>');
  }
  const Moves& moves = plan.moves;
  for (int i = 0, repeats = 1; i < moves.size; ++i, ++repeats) {
    const Move& move = catalog[moves[i]];
    if (i == 0 && moves.tensored > 0) part("GoodThomas<"), separator = "";
    const bool layered = move.category != Category::chunks && i + 1 != moves.tensored;
    if (layered && i + 1 < moves.size && moves[i + 1] == moves[i]) continue;
    if (move.category == Category::trinomial) {
      part(move.block->name, "<", repeats, ">");
    } else if (repeats == 1) {
      part(move.step().name());
    } else {
      part(move.block->name, "<", move.arguments.first, ", ", repeats, ">");
    }
    if (i + 1 == moves.tensored) out.write('>');
    repeats = 0;
  }
  out.write('>');
}

/// Lists the planner's leading candidates with its estimates, unless the steps were named.
constexpr void describe_candidates(Description& out, const Job& job, const Target& target,
                                   const Request& request) {
  if (request.has_steps) return;
  const Search search(job, target, request, listed_candidates(request));
  out.write("  the planner's estimates:\n");
  for (int i = 0; i < search.list.plans.size; ++i) {
    const Plan& plan = search.list.plans[i];
    out.write(i == request.rank ? "  * " : "    ", whole_cycles(plan.cost), " cycles, ", plan.bytes,
              " bytes, ", plan.machine.bits, "-bit: ");
    spell(out, plan);
    out.write('\n');
  }
}

template <class Modulus>
constexpr void describe_job(Description& out, const JobOf<Modulus>& job, const char* back_end, int lanes,
                            int bits) {
  describe_ring(out, job.ring);
  out.write(" on ", back_end, ", ", lanes, " x ", bits, " bits, for ");
  describe_operand(out, "a", job.left, job.ring.degree);
  out.write(" and ");
  describe_operand(out, "b", job.right, job.ring.degree);
  out.write('\n');
}

/// Writes everything before the channels.
constexpr void describe_start(Description& out, const Plan& plan) {
  const Job& job = plan.job;
  describe_job(out, job, plan.machine.name, plan.machine.lanes, plan.machine.bits);
  if (plan.start.pads()) {
    out.write("  pad to length ", plan.start.degree, '\n');
  } else if (plan.start.embedded) {
    out.write("  embed in length ", plan.start.degree, '\n');
  }
  if (plan.switched) {
    const ProductBound bound = product_bound(job, plan.start);
    out.write("  switch to ");
    for (int i = 0; i < plan.channels.size; ++i) out.write(i > 0 ? " * " : "", plan.channels[i].q);
    out.write(", for coefficients up to ", bound.term, " * ", bound.terms, " in each of up to ",
              plan.capacity, " summed products\n");
  }
}

constexpr void describe_ending(Description& out, Ending ending, int degree) {
  if (ending == Ending::fold) out.write("  reduce mod f by substituting for x^", degree, '\n');
  if (ending == Ending::cycle) out.write("  reduce mod x^", degree + 1, " - 1, and then mod f\n");
  if (ending == Ending::divide)
    out.write("  reduce mod f by its reciprocal, in two more products that the counts below leave out\n");
}

/// Writes everything after the channels.
constexpr void describe_end(Description& out, Ending ending, int degree, const Tally& tally,
                            Int scratch_bytes) {
  describe_ending(out, ending, degree);
  out.write("  ", tally.primitives, " primitives, ", tally.reductions, " reductions, ",
            whole_cycles(tally.cost), " modelled cycles; ", scratch_bytes, " bytes of scratch, ",
            tally.table_bytes, " of tables\n");
}

/// Writes a recorded plan up to its ending, given a program that multiplies by it.
constexpr void describe_steps(Description& out, const Plan& plan, const Layout* const* layouts,
                              const RecordedProgram& sum) {
  describe_start(out, plan);
  for (int i = 0; i < sum.program.calls.size; ++i) {
    const Call& call = sum.program.calls[i];
    if (call.task.role != Role::base_product) continue;
    describe_channel(out, *layouts[call.task.layout], sum.routines[call.feeds[0]]->output,
                     sum.routines[call.feeds[1]]->output, sum.routines[i]->output);
  }
}

/// Writes a recorded plan, given the program of one product.
constexpr void describe_recorded(Description& out, const Plan& plan, const Layout* const* layouts,
                                 const RecordedProgram& sum, std::size_t scratch_bytes) {
  describe_steps(out, plan, layouts, sum);
  Tally tally = sum.tally();
  tally.cost = with_memory_cost(plan.machine, tally.cost, static_cast<Int>(sum.program.scratch_bytes));
  describe_end(out, plan.ending, plan.job.ring.degree, tally, static_cast<Int>(scratch_bytes));
}

}  // namespace polymul::detail::inline POLYMUL_ISA
