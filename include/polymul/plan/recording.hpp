// Records every routine of a plan at run time, for the tests' interpreter and for the run-time planner.
#pragma once

#include <memory>
#include <vector>

#include <polymul/plan/finish.hpp>
#include <polymul/plan/pointwise.hpp>
#include <polymul/plan/transform.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct Recording {
  struct Routines {
    Layout layout;
    Routine left;
    Routine right;
    Routine pointwise;
    Routine inverse;
    bool weighted;  ///< True if the left image keeps a weighted copy.
    int group;  ///< How many products `pointwise` takes. If fewer than the job's, it adds them to a running
                ///< sum.
  };

  /// If the job reuses images, the left operand is taken to be prepared. The right images are consecutive.
  Recording(const Plan& plan, bool running) : finish(std::make_unique<Routine>()) {
    const Job& job = plan.job;
    Range ranges[max_channels] = {};
    for (int c = 0; c < plan.channels.size; ++c) {
      Routines& r = *channels.emplace_back(std::make_unique<Routines>());
      const Layout& layout = r.layout = lay_out(plan, c);
      if (!layout.refusal.empty()) fail(layout.refusal.chars);
      r.weighted = job.reuses && can_keep_weighted(layout);
      r.group = running || job.count > largest_group(layout) ? 1 : job.count;
      Transform(r.left, plan, layout, Side::left).forward(job.left, job.reuses ? 0 : int_max);
      if (r.weighted) record_weighted(r.left, layout);
      Transform(r.right, plan, layout, Side::right)
          .forward(job.right, job.reuses ? reuse_limit(layout, job.count) : int_max);
      record_pointwise(r.pointwise, layout, {r.left.output, r.weighted},
                       {r.right.output, false, layout.image_bytes(Side::right)}, r.group,
                       r.group < job.count);
      Transform(r.inverse, plan, layout, Side::result).inverse(r.pointwise.output, !needs_finish(plan));
      ranges[c] = r.inverse.output;
    }
    if (needs_finish(plan)) Finish(*finish, plan).record(ranges, job.count);
  }

  std::vector<std::unique_ptr<Routines>> channels;
  std::unique_ptr<Routine> finish;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
