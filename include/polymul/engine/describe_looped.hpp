// A looped, binary or sectioned plan in words.
#pragma once

#include <polymul/engine/decision.hpp>
#include <polymul/engine/describe.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Models the reductions that one product's transforms execute, as if every pass took three layers.
constexpr Int looped_reductions(const LoopedPlan& plan) {
  const Growth g = plan.method.growth();
  const auto in_network = [&](bool inverse) {
    return best_network(g, usual_layers, inverse, steady_bound(g, inverse)).reductions;
  };
  return static_cast<Int>(plan.length) / plan.method.lanes * plan.channels.size *
         plan.channels[0].tree.layers * (2 * in_network(false) + in_network(true)) /
         (usual_layers << usual_layers);
}

/// Models the primitives from the cost, by that of a simple one.
constexpr Tally modelled_tally(Int cost) {
  return {.cost = cost, .primitives = cost / 4, .reductions = 0, .table_bytes = 0, .frame = 0};
}

constexpr Tally tally_of(const BinaryPlan& plan) { return modelled_tally(plan.cost()); }

/// `section` is that of one product of two sections. All such products share its tables.
constexpr Tally tally_of(const SectionedPlan& plan, const Tally& section) {
  Tally tally = modelled_tally(plan.cost);
  // A static analyzer sees empty routines, which cost nothing.
  tally.reductions = section.reductions * plan.cost / larger<Int>(section.cost, 1);
  tally.table_bytes = section.table_bytes;
  return tally;
}

constexpr Tally tally_of(const LoopedPlan& plan) {
  Tally tally = modelled_tally(plan.cost);
  tally.reductions = looped_reductions(plan);
  tally.table_bytes = static_cast<Int>(plan.table_bytes()) * plan.channels.size;
  return tally;
}

constexpr void describe_method(Description& out, const BinaryPlan& plan) {
  describe_job(out, plan.job, plan.back_end, 1, plan.block_bits);
  out.write("  Karatsuba on ", Word64{plan.blocks}, " blocks of bits, down to carry-less products\n");
}

constexpr void describe_method(Description& out, const LoopedPlan& plan) {
  describe_job(out, plan.job, plan.back_end, plan.method.lanes, plan.method.bits);
  if (plan.ending != Ending::none) out.write("  embed in length ", Word64{plan.length}, '\n');
  out.write(plan.switched ? "  switch to " : "  mod ");
  for (int c = 0; c < plan.channels.size; ++c)
    out.write(c > 0 ? " * " : "", plan.channels[c].tree.modulus.wide.q);
  if (plan.switched) out.write(", for up to ", plan.capacity, " summed products");
  const Tree& tree = plan.channels[0].tree;
  out.write(", policy ", plan.method.policy(), '\n');
  out.write("    CooleyTukey<2>, ", tree.layers, " times in loops -> ", two_to(tree.layers), " x (x^",
            tree.degree, " - w)\n");
  out.write("    base product of degree ", tree.degree, '\n');
}

constexpr void describe_candidate(Description& out, const BinaryPlan& plan) {
  out.write(whole_cycles(plan.cost()), " cycles, ", plan.bytes(), " bytes, 1 x ", plan.block_bits,
            " bits: carry-less\n");
}

constexpr void describe_candidate(Description& out, const LoopedCandidate& c) {
  out.write(whole_cycles(c.cost), " cycles, ", c.bytes, " bytes, ", c.method.lanes, " x ", c.method.bits,
            " bits: ", c.method.policy());
  out.write(", ", two_to(c.layers), " pieces of degree ", c.degree);
  if (c.primes == 0) return out.write(" mod q\n");
  out.write(" mod ", c.primes, c.primes == 1 ? " prime\n" : " primes\n");
}

constexpr void describe_looped(Description& out, const SectionedPlan& plan, const Tally& tally,
                               BinaryRoot root, const Target& target, const Request& request,
                               std::size_t scratch_bytes) {
  const Plan inner = choose_plan(section_job(plan.job), target);
  describe_job(out, plan.job, plan.back_end, plan.lanes, plan.bits);
  out.write("  cut into ", Word64{plan.count}, " sections of length ", Word64{plan.length},
            ", and multiply each pair by ");
  spell(out, inner);
  out.write('\n');
  describe_end(out, plan.ending, plan.job.ring.degree, tally, static_cast<Int>(scratch_bytes));
  out.write("  the planner's estimate for loops:\n    ");
  describe_candidate(out, LoopedSearch(plan.job, root, target, request).candidates[0]);
}

/// Writes a looped or a binary plan, and the leading candidates of both kinds.
template <class AnyPlan>
constexpr void describe_looped(Description& out, const AnyPlan& plan, const Tally& tally, BinaryRoot root,
                               const Target& target, const Request& request, std::size_t scratch_bytes) {
  describe_method(out, plan);
  describe_end(out, plan.ending, plan.job.ring.degree, tally, static_cast<Int>(scratch_bytes));
  out.write("  the planner's estimates:\n");
  const LoopedSearch loops(plan.job, root, target, request);
  const BinaryPlan binary(plan.job, target);
  const int binary_at =
      takes_binary_plan(plan.job, request) ? binary_rank(binary, loops, request) : max_rank + 1;
  for (int rank = 0, next = 0; rank < listed_candidates(request) && next < loops.candidates.size; ++rank) {
    out.write(rank == request.rank ? "  * " : "    ");
    rank == binary_at ? describe_candidate(out, binary) : describe_candidate(out, loops.candidates[next++]);
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
