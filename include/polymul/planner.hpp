// The planner at run time, for comparing rings without compiling them. It takes a few megabytes of stack and
// heap, and is not part of <polymul/polymul.hpp>.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <polymul/engine/describe_looped.hpp>
#include <polymul/engine/drawing.hpp>
#include <polymul/engine/run_time_plan.hpp>
#include <polymul/plan/option_reader.hpp>
#include <polymul/plan/question.hpp>
#include <polymul/recorded/recording.hpp>
#include <polymul/ring/ring.hpp>
#include <polymul/simd/dispatch.hpp>

namespace polymul {

struct PlanAnswer {
  bool found;
  std::string text;  ///< What `explain` gives, or else the sentence that the compiler would show.
};

namespace detail::inline POLYMUL_ISA {

inline std::string explain_plan(const Plan& plan, const Plan* division, const Target& target,
                                const Request& request) {
  const Recording recording(plan, Usage::of(plan.job));
  std::size_t division_bytes = 0;
  if (division != nullptr) {
    Footprint footprint(*division);
    for (int c = 0; c < division->channels.size; ++c) footprint.add(lay_out(*division, c));
    division_bytes = footprint.division();
  }
  Description out;
  describe_recorded(out, plan, recording.routines.layouts.data(), recording.products.recorded(),
                    recording.programs.sum_bytes(Use::once, Use::once, 1, division_bytes));
  describe_candidates(out, plan.job, target, request);
  return out.text.chars;
}

template <class AnyPlan>
Tally tally_on(const AnyPlan& plan, const Target& /*target*/) {
  return tally_of(plan);
}

inline Tally tally_on(const SectionedPlan& plan, const Target& target) {
  const Plan inner = choose_plan(section_job(plan.job), target);
  return tally_of(plan, Recording(inner, SectionedPlan::one_product(inner.job)).products.recorded().tally());
}

template <class AnyPlan>
std::string explain_plan(const AnyPlan& plan, const AnyPlan* division, const Target& target,
                         const Request& request) {
  Description out;
  describe_looped(out, plan, tally_on(plan, target), find_binary_root(plan.job.ring.q), target, request,
                  plan.sum_bytes(1, division != nullptr ? division->division_bytes() : 0));
  return out.text.chars;
}

/// Returns a name without what its spellings differ in: case, spaces, dashes and underscores.
inline std::string bare_name(std::string_view name) {
  std::string bare;
  for (Scanner text(name); text.next != glyph::end; text.advance()) {
    if (text.next != '-' && text.next != '_') bare += static_cast<char>(lower_case(text.next));
  }
  return bare;
}

/// A question in the engine's terms.
struct Inquiry {
  explicit Inquiry(const PlanQuestion& question) : runs(words_for(question.f)) {
    refusal = find_target(question.back_end);
    if (refusal.empty()) refusal = read(question);
  }

  Message refusal{};
  std::vector<Word64> runs;  ///< Of f, and never symbolic.
  WideJob job{};
  const Target* target = nullptr;
  Request request{};

 private:
  Message find_target(std::string_view name) {
    const std::string wanted = bare_name(name);
    std::string names;
    for (const Target& known : Backends::targets) {
      if (wanted == bare_name(known.name())) target = &known;
      names.append(names.empty() ? "" : ", ").append(known.name());
    }
    return unless(target != nullptr, "there is no back end \"", excerpt(name), "\"; there are ",
                  names.c_str());
  }

  Message read(const PlanQuestion& question) {
    const Limits limits = target->limits();
    const Huge q = question.q.given.value;
    if (const Message cause = question.q.given.refusal_or(modulus_refusal(q, limits)); !cause.empty())
      return cause;
    RunWriter f{runs.data()};
    if (const Message cause = read_text(question.f, q, f, limits); !cause.empty()) return cause;
    const int degree = static_cast<int>(f.length - 1);
    if (question.bound < 0 || question.weight < 0)
      return say("a Small's bound and weight must be at least 1");
    if (question.bound == 0 && question.weight != 0) return say("a weight needs a bound");

    const WideQuotient ring = WideQuotient::of(q, degree, f.words);
    if (const Int m = symbolic_index(f.words); m != 0) {
      runs.assign(words_for(static_cast<std::size_t>(degree)), 0);
      expand_symbolic(runs.data(), m, q);
    }
    const Operand bounded{
        smaller(question.bound, ring.any_element().bound),
        static_cast<int>(question.weight == 0 ? degree : smaller<Int>(question.weight, degree)), true};
    job = job_of(ring, ring.any_element(), question.bound == 0 ? ring.any_element() : bounded);
    const OptionReader reader(question.options, request);
    return {};
  }
};

/// Answers with `write(inquiry, plan, division)`, or with the reason that there is no plan.
template <class Write>
PlanAnswer answer(const PlanQuestion& question, const Write& write) {
  const auto refuse = [](const Message& cause) { return PlanAnswer{false, refusal_text(cause)}; };
  const Inquiry inquiry(question);
  if (!inquiry.refusal.empty()) return refuse(inquiry.refusal);
  const auto use = [&](const auto& plan, const auto* division) {
    return PlanAnswer{true, write(inquiry, plan, division)};
  };
  return with_plan(inquiry.job, *inquiry.target, inquiry.request, use, refuse);
}

}  // namespace detail::inline POLYMUL_ISA

/// Plans one product, exactly as the compiler would.
[[nodiscard]] POLYMUL_TAGGED inline PlanAnswer plan_product(const PlanQuestion& question) {
  using namespace detail;
  return answer(question, [](const Inquiry& inquiry, const auto& plan, const auto* division) {
    return explain_plan(plan, division, *inquiry.target, inquiry.request);
  });
}

/// The same, but the text is a graph in Graphviz's language.
[[nodiscard]] POLYMUL_TAGGED inline PlanAnswer draw_product(const PlanQuestion& question) {
  using namespace detail;
  return answer(question, [](const Inquiry& /*inquiry*/, const auto& plan, const auto* /*division*/) {
    return draw_plan(plan);
  });
}

}  // namespace polymul
