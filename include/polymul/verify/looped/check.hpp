// The checker for looped plans. docs/internals/looped-proofs.md says what it shows and what it assumes.
#pragma once

#include <polymul/verify/looped/points.hpp>
#include <polymul/verify/looped/shape.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

class LoopedCheck {
 public:
  LoopedCheck(std::span<const Word64> f, const VerifyOptions& options, StepsFor steps)
      : f_(f), steps_(steps), points_(options, f.size() - 1) {}

  Verification run(const LoopedPlan& plan, const LoopedPlan* division) {
    if (const char* const flaw = shape_flaw(plan, steps_, f_)) return failure(say("plan: ", flaw));
    if (plan.ending != Ending::divide) {
      division = nullptr;
    } else if (const Message cause = check_division(plan, division); !cause.empty()) {
      return failure(say(cause, ", in the division by f"));
    }
    if (const Message cause = examine(plan, division, true); !cause.empty()) return failure(cause);
    return {true, overflow_line() + exactness_line(plan) + points_.report()};
  }

 private:
  static constexpr double unset = 1e9;

  Message check_division(const LoopedPlan& plan, const LoopedPlan* division) {
    if (division == nullptr) return say("plan: there is none for the whole products");
    if (const char* const flaw = shape_flaw(*division, steps_, f_)) return say("plan: ", flaw);
    const WideJob& job = division->job;
    const Operand any = plan.job.ring.any_element();
    if (job.ring.q != plan.job.ring.q || job.left != any || job.right != any ||
        division->ending == Ending::none)
      return say("plan: it does not give whole products of any two elements");
    return examine(*division, nullptr, false);
  }

  /// Unless it `settles`, only the plan's whole products are used.
  Message examine(const LoopedPlan& plan, const LoopedPlan* division, bool settles) {
    Message cause{};
    for (const LoopedChannel& channel : plan.channels) {
      if (cause.empty()) cause = check_overflow(plan, channel, *steps_(plan), headroom_);
    }
    if (!cause.empty()) return cause;
    ResidueMachine machine;
    const auto runner = looped_runner(plan, steps_, division, f_);
    if (plan.switched) {
      double spare = 0;
      cause = check_exactness(plan, spare);
      spare_ = smaller(spare_, spare);
    }
    for (int c = 0; cause.empty() && c < plan.channels.size; ++c)
      cause = points_.check_channel(plan, c, steps_);
    if (cause.empty() && settles && plan.ending != Ending::none)
      cause = points_.check_ending(*runner, plan.job.ring.q, f_);
    return cause.empty() ? points_.check_together(plan, *runner, LoopedPoints::wrap_of(plan), settles)
                         : cause;
  }

  /// Rounds down.
  static std::string bits(double x) {
    const auto hundredths = static_cast<int>(100 * x);
    return say(hundredths / 100, '.', hundredths / 10 % 10, hundredths % 10, " bits").chars;
  }

  std::string overflow_line() const {
    return "overflow: none for any input or length of sum, with " + bits(headroom_) + " of headroom\n";
  }

  std::string exactness_line(const LoopedPlan& plan) const {
    if (spare_ == unset) return "exactness: all work is mod q, so no integer product has to fit\n";
    const Message sums =
        plan.switched ? say("for sums of up to ", plan.capacity) : say("in the division by f");
    return std::string("exactness: lifts and the Chinese remainder are exact ") + sums.chars + ", with " +
           bits(spare_) + " to spare\n";
  }

  std::span<const Word64> f_;
  StepsFor steps_;
  LoopedPoints points_;
  double headroom_ = unset, spare_ = unset;
};

/// f has n + 1 coefficients mod q. `division` is the plan of the whole products, if the plan divides.
inline Verification check_looped(const LoopedPlan& plan, const LoopedPlan* division,
                                 std::span<const Word64> f, const VerifyOptions& options) {
  return LoopedCheck(f, options, shipped_steps).run(plan, division);
}

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
