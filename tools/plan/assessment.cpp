#include "assessment.hpp"

#include <memory>
#include <type_traits>

#include <fmt/format.h>

#include <polymul/verify/plan_check.hpp>

#include "figures.hpp"

namespace command {
namespace {

std::string summary(const Assessment& of, const Operation& operation) {
  const char* const prepared = operation.prepared ? "prepared " : "";
  std::string lines;
  if (operation.is_matrix() || operation.prepared) {
    lines = fmt::format("  {}: {} modelled cycles; {} bytes of scratch\n",
                        operation.is_matrix() ? fmt::format("a {}{} x {} matrix times a vector", prepared,
                                                            operation.rows, operation.columns)
                                              : "a product with a prepared operand",
                        of.cycles, of.scratch_bytes);
  }
  if (of.flash_bytes && of.stack_bytes)
    lines += fmt::format("  modelled: {} bytes of flash, {} of stack\n", *of.flash_bytes, *of.stack_bytes);
  return lines;
}

class Assessor {
 public:
  Assessor(const Question& question, const engine::Inquiry& inquiry, Wording wording, Assessment& result)
      : question_(question),
        operation_(question.operation),
        inquiry_(inquiry),
        wording_(wording),
        result_(result) {}

  void operator()(const engine::Plan& plan, const engine::Plan* division) const {
    const engine::Recording recording(plan, usage_for(inquiry_.job, operation_));
    const auto whole = division == nullptr ? nullptr
                                           : std::make_unique<engine::Recording>(
                                                 *division, engine::Usage::of_division(division->job));
    const Figures figures(recording, whole.get(), operation_);
    engine::Description spelled;
    if (!inquiry_.request.has_steps) engine::spell(spelled, plan);
    result_.engine = "recorded";
    result_.plan = inquiry_.request.has_steps ? question_.product.options : spelled.text.chars;
    result_.cycles = figures.cycles();
    result_.scratch_bytes = figures.scratch_bytes;
    result_.table_bytes = figures.table_bytes;
    if (plan.machine.steps_pointers()) {
      result_.flash_bytes = figures.flash_bytes();
      result_.stack_bytes = figures.stack_bytes();
    }
    if (wording_ == Wording::explanation && (operation_.is_matrix() || operation_.prepared)) {
      result_.text = steps_of(recording) + summary(result_, operation_);
    } else {
      add_words(plan, division);
    }
  }

  /// The other engines have only an estimate, which is for a sum of `job.count` products.
  template <class AnyPlan>
  void operator()(const AnyPlan& plan, const AnyPlan* division) const {
    engine::Int cost = 0;
    if constexpr (std::is_same_v<AnyPlan, engine::BinaryPlan>) {
      result_.engine = "binary";
      cost = plan.cost() * operation_.terms() / plan.job.count +
             (division != nullptr ? 2 * division->cost() : 0);
    } else {
      result_.engine = std::is_same_v<AnyPlan, engine::LoopedPlan> ? "looped" : "sectioned";
      cost = plan.cost * operation_.terms() / plan.job.count + (division != nullptr ? 2 * division->cost : 0);
    }
    const auto terms = static_cast<std::size_t>(operation_.terms());
    result_.cycles = operation_.rows * cost / cost_per_cycle;
    result_.scratch_bytes = static_cast<std::int64_t>(
        plan.sum_bytes(terms, division != nullptr ? division->division_bytes() : 0) +
        (operation_.is_matrix() ? terms * plan.images_bytes() : 0));
    add_words(plan, division);
  }

 private:
  template <class AnyPlan>
  void add_words(const AnyPlan& plan, const AnyPlan* division) const {
    if (wording_ == Wording::graph) result_.text = engine::draw_plan(plan);
    if (wording_ == Wording::explanation)
      result_.text = engine::explain_plan(plan, division, *inquiry_.target, inquiry_.request) +
                     summary(result_, operation_);
  }

  const Question& question_;
  const Operation& operation_;
  const engine::Inquiry& inquiry_;
  Wording wording_;
  Assessment& result_;
};

}  // namespace

std::string objection_to(const polymul::PlanQuestion& question) {
  const engine::Inquiry inquiry(question);
  const engine::Message& cause = inquiry.refusal.empty() ? inquiry.request.refusal : inquiry.refusal;
  return cause.empty() ? "" : engine::refusal_text(cause);
}

Assessment assess(const Question& question, Wording wording, bool verifies) {
  const engine::Inquiry inquiry(question.product);
  if (inquiry.target == nullptr) throw_refusal(inquiry);
  Assessment result;
  result.back_end = inquiry.target->name();
  const auto refuse = [&](const engine::Message& cause) { result.refusal = engine::refusal_text(cause); };
  if (!inquiry.refusal.empty()) {
    refuse(inquiry.refusal);
    return result;
  }
  const engine::WideJob job = job_for(inquiry.job, question.operation);
  engine::with_plan(job, *inquiry.target, inquiry.request, Assessor(question, inquiry, wording, result),
                    refuse);
  if (verifies && result.refusal.empty()) {
    result.verification = engine::proof::check_operation(
        job, *inquiry.target, inquiry.request, usage_for(inquiry.job, question.operation),
        engine::proof::expanded(inquiry.runs.data(), job.ring.degree), {});
  }
  return result;
}

}  // namespace command
