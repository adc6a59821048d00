// Lays out the transforms of a domain whose pieces are stored in order. The engine's own order is whatever
// its exchanges leave, and the same stages without their arithmetic lead from one to the other.
#pragma once

#include <polymul/plan/splitting.hpp>
#include <polymul/recorded/transform.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

constexpr int domain_bits(Huge q) { return q < two_to(16) && Zq{static_cast<Int>(q), 16}.fits() ? 16 : 32; }

constexpr Plan domain_plan(const Quotient& ring, const Splitting& splitting, const Target& target) {
  const Machine m = target.machine(domain_bits(ring.q));
  Job job = job_of(ring, ring.any_element(), ring.any_element());
  job.symmetric = true;
  return {.refusal = {},
          .job = job,
          .machine = m,
          .start = splitting.start,
          .switched = false,
          .channels = {{{ring.q, best_policy(m, ring.q), splitting.steps()}}, 1},
          .ending = Ending::none,
          .capacity = 1,
          .cost = 0,
          .bytes = 0};
}

/// Returns the layout for transforms alone, which exchanges no more than the steps need.
constexpr Layout transform_layout(const Plan& plan) {
  const Machine& m = plan.machine;
  Layout layout{.machine = m, .policy = plan.channels[0].policy};
  if (!apply_steps(layout, plan.start, plan.job.ring.q, plan.channels[0]).empty())
    fail("a layer of the Ntt does not apply");
  layout.together = static_cast<int>(gcd(layout.base_shape().degree, m.lanes));
  layout.gain = multiply_mod(layout.gain, product_radix(m, layout.z()), layout.z().q);
  place_stages(layout);
  return layout;
}

/// Returns the cost of one product over a whole image, with the rows that its exchanges add. That ranks back
/// ends.
constexpr Int domain_cost(const Layout& transforms) {
  return Int{transforms.base().grid.vectors()} * transforms.machine.cost_of(Primitive::mul_high);
}

/// Stands in for a step, and leaves each value in its place.
struct Unchanged : BlockDefaults {
  static constexpr const char* name = "Unchanged";

  static constexpr Split split(const Shape& shape, Arguments /*a*/) { return {{}, shape, {1, 1}}; }
  static constexpr void forward(Site& site) {
    for (int i = 0; i < max_dft; ++i) site.out[i] = site.in[i];
  }
  static constexpr void inverse(Site& site) { forward(site); }
};

/// Returns the stages that reorder, with no arithmetic.
constexpr Layout moves_of(Layout layout) {
  int first = 0;
  while (layout.stages[first].kind == Stage::Kind::step) ++first;
  for (int i = first; i < layout.stages.size; ++i) layout.stages[i - first] = layout.stages[i];
  layout.stages.size -= first;
  for (Level& level : layout.levels) level.step.block = &block_of<Unchanged>;
  layout.gain = 1;
  return layout;
}

/// Returns the magnitude above which a right operand that stays `Order::lazy` is reduced as it is made.
constexpr Int lazy_limit(const Layout& layout, int count) {
  return broad_limit(layout.machine, layout.z()) / (Int{count} * layout.base_shape().degree * layout.z().q);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
