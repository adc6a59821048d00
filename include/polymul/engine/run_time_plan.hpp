// Makes at run time the plan that the compiler would make.
#pragma once

#include <string>

#include <polymul/engine/decision.hpp>
#include <polymul/recorded/recording.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline std::string refusal_text(const Message& cause) { return std::string("polymul: ") + cause.chars; }

inline SectionedPlan sectioned_plan(const WideJob& job, const Target& target) {
  const Plan inner = choose_plan(section_job(job), target);
  const Routines routines(inner);
  return {job, inner, ProductPrograms(inner, routines.layouts.data(), true)};
}

/// Returns `use(plan, division)`, or `refuse(cause)`. The plan is of the type that its engine has. `division`
/// points to the plan of the whole products if it divides by f, and is otherwise null.
template <class Use, class Refuse>
auto with_plan(const WideJob& job, const Target& target, const Request& request, const Use& use,
               const Refuse& refuse) {
  const auto with_division = [&]<class AnyPlan>(const AnyPlan& plan, const auto& plan_for) {
    if (plan.ending != Ending::divide) return use(plan, static_cast<const AnyPlan*>(nullptr));
    const AnyPlan division = plan_for(division_job(plan.job.ring.q, plan.job.ring.degree));
    return use(plan, &division);
  };
  const Decision decision = decide(job, target, request);
  if (decision.engine == Engine::binary)
    return with_division(BinaryPlan(job, target),
                         [&](const WideJob& whole) { return BinaryPlan(whole, target); });
  if (decision.engine == Engine::sectioned)
    return with_division(sectioned_plan(job, target),
                         [&](const WideJob& whole) { return sectioned_plan(whole, target); });
  if (decision.engine == Engine::looped) {
    const BinaryRoot root = find_binary_root(job.ring.q);
    const LoopedPlan plan = LoopedSearch(job, root, target, request).plan(decision.rank);
    if (!plan.refusal.empty()) return refuse(plan.refusal);
    return with_division(plan,
                         [&](const WideJob& whole) { return LoopedSearch(whole, root, target, {}).plan(0); });
  }
  const Plan plan = choose_plan(rebuilt<Huge, Int>(job), target, request);
  if (!plan.refusal.empty()) return refuse(plan.refusal);
  return with_division(plan, [&](const Job& whole) { return choose_plan(whole, target); });
}

}  // namespace polymul::detail::inline POLYMUL_ISA
