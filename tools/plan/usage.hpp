// An operation in the engine's terms, as `ProductSpec` derives them from types.
#pragma once

#include <polymul/planner.hpp>

#include "question.hpp"

namespace command {

namespace engine = polymul::detail;

/// Throws the inquiry's refusal, if it has one.
inline void throw_refusal(const engine::Inquiry& inquiry) {
  if (!inquiry.refusal.empty()) throw Failure(Failure::refused, engine::refusal_text(inquiry.refusal));
}

/// `single` is the job of one product. Its left operand is any element, and so stays on the left.
inline engine::WideJob job_for(const engine::WideJob& single, const Operation& operation) {
  if (operation.prepared) return engine::reuse_job(single.ring, single.left, single.right);
  return engine::job_of(single.ring, single.left, single.right,
                        engine::smaller(operation.terms(), engine::max_group), operation.is_matrix());
}

inline engine::Usage usage_for(const engine::WideJob& single, const Operation& operation) {
  using engine::Use;
  return {.left = {.side = engine::Side::left,
                   .operand = single.left,
                   .use = operation.prepared ? Use::prepared : Use::once,
                   .weighted = operation.prepared},
          .right = {.side = engine::Side::right,
                    .operand = single.right,
                    .use = operation.is_matrix() ? Use::reused : Use::once,
                    .weighted = operation.is_matrix() && !operation.prepared},
          .count = operation.terms()};
}

/// Returns the plan in words, without its costs.
inline std::string steps_of(const engine::Recording& recording) {
  const engine::Plan& plan = recording.routines.plan;
  engine::Description out;
  engine::describe_steps(out, plan, recording.routines.layouts.data(), recording.products.recorded());
  engine::describe_ending(out, plan.ending, plan.job.ring.degree);
  return out.text.chars;
}

}  // namespace command
