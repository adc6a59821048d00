// Checks the plans of rings that are chosen at run time. docs/internals/looped-proofs.md says what that
// shows.
#pragma once

#include <polymul/dynamic.hpp>
#include <polymul/rns.hpp>
#include <polymul/verify/binary.hpp>
#include <polymul/verify/limbs/conversion.hpp>
#include <polymul/verify/limbs/sums.hpp>
#include <polymul/verify/looped/check.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA::proof {

/// Returns the coefficients of a sparse f.
inline Residues sparse_polynomial(const WideQuotient& ring) {
  Residues f(static_cast<std::size_t>(ring.degree) + 1);
  for (int t = 0; t < ring.term_count; ++t)
    f[static_cast<std::size_t>(ring.terms[t].exponent)] =
        wide::residue(-Huge{ring.terms[t].coefficient}, ring.q);
  f.back() = 1;
  return f;
}

/// A transform is checked as the plan that has its tree and its method.
inline Verification check_limb(const Limb& limb, const VerifyOptions& options) {
  const Tree& tree = limb.transform.tree();
  const WideQuotient ring = limb_ring(limb.prime(), tree.length());
  const WideJob job = job_of(ring, ring.any_element(), ring.any_element());
  const LoopedPlan plan =
      LoopedSearch(job, tree.root, target_of<Portable>, {}).plan(limb.transform.method(), tree);
  return check_looped(plan, nullptr, sparse_polynomial(ring), options);
}

}  // namespace detail::inline POLYMUL_ISA::proof

/// Checks the plan that this ring runs.
[[nodiscard]] POLYMUL_TAGGED inline Verification(verify)(const DynamicRing& ring,
                                                         const VerifyOptions& options = {}) {
  using namespace detail;
  if (const Message cause = proof::options_refusal(options); !cause.empty()) return proof::refused(cause);
  const RingState& state = *Insides::of(ring);
  const auto examine = [&]<class AnyPlan>(const AnyPlan* plan) {
    proof::Residues f = proof::sparse_polynomial(plan->job.ring);
    if (plan->job.ring.dense) decode(state.f.runs(), f.size(), f.data());
    const AnyPlan* const division = plan->job.ring.dense ? plan : nullptr;
    if constexpr (std::is_same_v<AnyPlan, LoopedPlan>) {
      return proof::check_looped(*plan, division, f, options);
    } else {
      return proof::check_binary(*plan, division, f, options);
    }
  };
  return std::visit(examine, state.multiplier->planned);
}

/// Checks each limb's transforms and sums, and the conversions between the limbs. The text is that of the
/// first fault, or else of the last limb.
[[nodiscard]] POLYMUL_TAGGED inline Verification(verify)(const RnsRing& ring,
                                                         const VerifyOptions& options = {}) {
  using namespace detail;
  if (const Message cause = proof::options_refusal(options); !cause.empty()) return proof::refused(cause);
  const Limbs& limbs = *Insides::of(ring);
  Verification last{true, {}};
  for (const std::size_t place : ring.basis()) {
    last = proof::check_limb(limbs[place], options);
    if (!last) return last;
    if (const Message cause = proof::check_limb_loops(limbs, place, options.seed); !cause.empty())
      return proof::failure(cause);
  }
  if (const Message cause = proof::check_conversions(ring, options.seed); !cause.empty())
    return proof::failure(cause);
  return {true, last.text + say("limbs: sums of up to ", Word64{max_word_terms},
                                " terms do not overflow, and base conversions keep their margin\n")
                                .chars};
}

}  // namespace polymul
