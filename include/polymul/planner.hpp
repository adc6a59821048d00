// The planner at run time, for comparing rings without compiling them. It takes a few megabytes of stack and
// heap, and is not part of <polymul/polymul.hpp>.
#pragma once

#include <string>

#include <polymul/arith/descriptor.hpp>
#include <polymul/plan/describe.hpp>
#include <polymul/plan/footprint.hpp>
#include <polymul/plan/reader.hpp>
#include <polymul/plan/recording.hpp>
#include <polymul/simd/dispatch.hpp>

namespace polymul {

struct PlanQuestion {
  std::int64_t q = 0;
  std::string f{};                ///< As `Ring` reads it.
  std::int64_t bound = 0;         ///< If not 0, the second operand is a Small with this bound,
  std::int64_t weight = 0;        ///< and, if this is not 0, this weight.
  std::string options{};          ///< A plan, policy or goal, spelled as its type but without namespaces.
  std::string back_end = "AVX2";  ///< As `Explanation::back_end` names it. The processor need not have it.
};

struct PlanAnswer {
  bool found;
  std::string text;  ///< What `explain` gives, or else the sentence that the compiler would show.
};

namespace detail::inline POLYMUL_ISA {

inline Footprint footprint_of(const Plan& plan) {
  Footprint footprint(plan);
  for (int c = 0; c < plan.channels.size; ++c) footprint.add(lay_out(plan, c));
  return footprint;
}

inline std::string explain_plan(const Plan& plan, Target target, const Request& request) {
  const Recording recording(plan, false);
  const Job& job = plan.job;
  Description out;
  describe_start(out, plan);
  Tally tally = recording.finish->tally;
  for (const auto& c : recording.channels) {
    describe_channel(out, c->layout, {c->left.output, c->right.output, c->pointwise.output});
    for (const Routine* routine : {&c->left, &c->right, &c->pointwise, &c->inverse}) tally += routine->tally;
    if (c->layout.symmetric() && job.left == job.right) tally.table_bytes -= c->right.tally.table_bytes;
  }
  const bool divides = plan.ending == Ending::divide;
  const std::size_t division =
      divides ? footprint_of(choose_plan(division_job(job.ring.q, job.ring.degree), target)).division() : 0;
  describe_end(out, plan, tally, static_cast<Int>(footprint_of(plan).sum(1, 1, division)));
  describe_candidates(out, job, target, request);
  return out.text.chars;
}

}  // namespace detail::inline POLYMUL_ISA

/// Plans one product, exactly as the compiler would.
POLYMUL_TAGGED inline PlanAnswer plan_product(const PlanQuestion& question) {
  using namespace detail;
  const auto refused = [](const Message& cause) {
    return PlanAnswer{false, std::string("polymul: ") + cause.chars};
  };
  if (const Message cause = modulus_refusal(question.q); !cause.empty()) return refused(cause);
  Expansion f{};
  if (const Message cause = read_text(question.f.c_str(), question.q, f); !cause.empty())
    return refused(cause);
  if (question.bound < 0 || question.weight < 0)
    return refused(say("a Small's bound and weight must be at least 1"));
  if (question.bound == 0 && question.weight != 0) return refused(say("a weight needs a bound"));
  Target target = nullptr;
  std::string names;
  for (const Target known : all_targets) {
    if (question.back_end == known(16).name) target = known;
    names.append(names.empty() ? "" : ", ").append(known(16).name);
  }
  if (target == nullptr)
    return refused(
        say("there is no back end \"", question.back_end.c_str(), "\"; there are ", names.c_str()));

  const Quotient ring = Quotient::of(question.q, f.degree, f.f);
  const Operand small{
      smaller(question.bound, ring.q / 2),
      static_cast<int>(question.weight == 0 ? f.degree : smaller<Int>(question.weight, f.degree)), true};
  Request request{};
  const OptionReader reader(question.options, request);
  const detail::Plan plan = choose_plan(
      {ring, ring.any_element(), question.bound == 0 ? ring.any_element() : small, 1, 2, 2, false, false},
      target, request);
  return plan.refusal.empty() ? PlanAnswer{true, explain_plan(plan, target, request)} : refused(plan.refusal);
}

}  // namespace polymul
