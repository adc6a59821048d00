// The planner at run time, for comparing rings without compiling them. It takes a few megabytes of stack and
// heap, and is not part of <polymul/polymul.hpp>.
#pragma once

#include <string>

#include <polymul/plan/footprint.hpp>
#include <polymul/plan/looped_describe.hpp>
#include <polymul/plan/reader.hpp>
#include <polymul/plan/recording.hpp>
#include <polymul/ring.hpp>
#include <polymul/simd/dispatch.hpp>

namespace polymul {

struct PlanQuestion {
  std::int64_t q = 0;             ///< See also `wide_q`.
  std::string f{};                ///< As `Ring` reads it.
  std::int64_t bound = 0;         ///< If not 0, the second operand is a Small with this bound,
  std::int64_t weight = 0;        ///< and, if this is not 0, this weight.
  std::string options{};          ///< A plan, policy or goal, spelled as its type but without namespaces.
  std::string back_end = "AVX2";  ///< As `Explanation::back_end` names it. The processor need not have it.
  detail::ModulusArgument wide_q = 0;  ///< If not 0, it stands for q. It takes any integer, or `pow2(k)`.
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
  describe_end(out, plan.ending, job.ring.degree, tally,
               static_cast<Int>(footprint_of(plan).sum(1, 1, division)));
  describe_candidates(out, job, target, request);
  return out.text.chars;
}

inline BinaryRoot find_binary_root(Huge q) {
  return worth_factoring(q) ? binary_root(q, factorize(q)) : trivial_root(q);
}

inline PlanAnswer refused(const Message& cause) { return {false, std::string("polymul: ") + cause.chars}; }

inline PlanAnswer answer_looped(const WideJob& job, Target target, const Request& request) {
  const BinaryRoot root = find_binary_root(job.ring.q);
  const LoopedSearch search(job, root, target, request);
  const LoopedPlan plan = search.plan();
  if (!plan.refusal.empty()) return refused(plan.refusal);
  const std::size_t division =
      job.ring.dense
          ? LoopedSearch(division_job(job.ring.q, job.ring.degree), root, target, {}).plan().division_bytes()
          : 0;
  Description out;
  describe_looped(out, search, plan, request.rank, plan.sum_bytes(1, division));
  return {true, out.text.chars};
}

inline PlanAnswer answer(const WideJob& wide_job, Target target, const Request& request) {
  if (wide_job.ring.q > max_narrow_modulus || wide_job.ring.degree > max_recorded_degree ||
      request.floating_point)
    return answer_looped(wide_job, target, request);
  const Job job = rebuilt<Huge, Int>(wide_job);
  const Plan plan = choose_plan(job, target, request);
  if (may_loop(job, target, request) &&
      LoopedSearch(wide_job, find_binary_root(job.ring.q), target, request).plan().cost < plan.cost)
    return answer_looped(wide_job, target, request);
  return plan.refusal.empty() ? PlanAnswer{true, explain_plan(plan, target, request)} : refused(plan.refusal);
}

}  // namespace detail::inline POLYMUL_ISA

/// Plans one product, exactly as the compiler would.
POLYMUL_TAGGED inline PlanAnswer plan_product(const PlanQuestion& question) {
  using namespace detail;
  const Huge q = question.wide_q.value != 0 ? question.wide_q.value : question.q;
  if (const Message cause = modulus_refusal(q); !cause.empty()) return refused(cause);
  std::vector<Word64> runs(words_for(question.f.size()));
  RunWriter f{runs.data()};
  if (const Message cause = read_text(question.f.c_str(), question.f.size(), q, f); !cause.empty())
    return refused(cause);
  const int degree = static_cast<int>(f.length - 1);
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

  const WideQuotient ring = WideQuotient::of(q, degree, f.words);
  const Operand small{smaller(question.bound, ring.any_element().bound),
                      static_cast<int>(question.weight == 0 ? degree : smaller<Int>(question.weight, degree)),
                      true};
  Request request{};
  const OptionReader reader(question.options, request);
  return answer(
      {ring, ring.any_element(), question.bound == 0 ? ring.any_element() : small, 1, 2, 2, false, false},
      target, request);
}

}  // namespace polymul
