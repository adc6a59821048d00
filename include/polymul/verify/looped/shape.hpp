// Checks that a looped plan's sizes and constants of division agree with its ring, so that it is safe to run.
#pragma once

#include <algorithm>
#include <span>

#include <polymul/verify/looped/steps.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

inline bool divides_by(const WideModulus& m, Huge q) {
  if (q >> 64 != 0) return m.q == 0;
  if (m.q != q || m.shift != 63 - wide::floor_log2(q)) return false;
  return joined(1, m.reciprocal) == ~UnsignedHuge{0} / (m.q << m.shift);
}

inline const char* channel_flaw(const LoopedPlan& plan, const LoopedChannel& channel) {
  const Tree& tree = channel.tree;
  const Word64 p = tree.modulus.wide.q;
  if (p < 3 || !divides_by(tree.modulus.wide, p) || p * tree.modulus.inverse != 1)
    return "a channel's modulus is even, or has a wrong reciprocal";
  if (8 * coefficient_bytes(larger<Huge>(p, plan.job.ring.q)) > plan.method.bits)
    return "a modulus is too large for the lanes";
  if (!plan.switched && (plan.channels.size != 1 || p != plan.job.ring.q))
    return "the plan does not switch moduli, yet has one other than q";
  if (tree.root.value >= p || channel.scale >= p) return "a root or scale is not reduced";
  if (tree.lanes != plan.method.lanes || tree.lane_layers != plan.method.lane_layers() ||
      tree.layers < plan.method.least_layers() || tree.layers > Twiddles::index_bits ||
      !plan.method.takes_pieces(tree.degree) || tree.degree < 1 || tree.degree > max_looped_piece ||
      tree.degree != plan.channels[0].tree.degree || tree.length() != plan.length ||
      plan.image_bytes % 32 != 0 ||
      8 * plan.image_bytes < plan.length * static_cast<std::size_t>(plan.method.bits))
    return "a transform does not fit the plan's length and lanes";
  if (tree.top != plan.channels[0].tree.top || tree.top < 0 || tree.top > 1)
    return "the transforms do not all start from x^n - 1, or all from x^n + 1";
  return nullptr;
}

inline const char* ending_flaw(const LoopedPlan& plan, std::span<const Word64> f) {
  const WideQuotient& ring = plan.job.ring;
  const std::size_t n = plan.degree();
  if (plan.ending == Ending::none) {
    const bool binomial = std::all_of(f.begin() + 1, f.end() - 1, [](Word64 c) { return c == 0; });
    return binomial && plan.length == n && f[0] == (plan.channels[0].tree.top == 1 ? 1 : ring.q - 1)
               ? nullptr
               : "the plan has no ending, yet its transform is not mod f";
  }
  if (plan.length < 2 * n - 1) return "the embedding is too short for the whole product";
  if (plan.ending == Ending::divide) return n > 1 ? nullptr : "the plan divides by an f of degree 1";
  if (plan.ending != Ending::fold || ring.term_count < 0 || ring.term_count > max_terms)
    return "the plan's ending is not one that loops have";
  for (int t = 0; t < ring.term_count; ++t) {
    const Term& term = ring.terms[t];
    if (term.exponent <= (t == 0 ? -1 : ring.terms[t - 1].exponent) || term.exponent >= ring.degree ||
        term.coefficient < -ring.q / 2 || term.coefficient > ring.q / 2)
      return "the terms that the plan folds by are out of order or not centered";
  }
  return nullptr;
}

/// Returns the first flaw, or null.
inline const char* shape_flaw(const LoopedPlan& plan, StepsFor steps, std::span<const Word64> f) {
  const WideJob& job = plan.job;
  const Huge q = job.ring.q;
  if (!plan.refusal.empty()) return plan.refusal.chars;
  if (!modulus_refusal(q).empty() || !divides_by(plan.modulus, q))
    return "q is out of range, or has a wrong reciprocal";
  if (job.ring.degree < 1 || f.size() != plan.degree() + 1 || f.back() != 1 ||
      *std::max_element(f.begin(), f.end()) >= q)
    return "f is not monic, of the plan's degree and reduced mod q";
  if (job.left.bound < 1 || job.right.bound < 1 || job.left.weight < 1 || job.right.weight < 1 ||
      plan.capacity < 1)
    return "a bound, a weight or the capacity is less than 1";
  if (plan.stored != static_cast<std::size_t>(padded(job.ring.degree)) ||
      plan.poly_bytes != plan.stored * static_cast<std::size_t>(coefficient_bytes(q)))
    return "the size of a stored polynomial is wrong";
  if (steps(plan) == nullptr) return "no back end has the plan's method";
  if (plan.channels.size < 1 || plan.channels.size > max_looped_channels)
    return "the plan has no channels, or too many";
  for (const LoopedChannel& channel : plan.channels) {
    if (const char* const flaw = channel_flaw(plan, channel)) return flaw;
  }
  return ending_flaw(plan, f);
}

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
