// The checker for sectioned plans: the recorded plan of the sections, and then the way that those are joined.
#pragma once

#include <polymul/sectioned/product.hpp>
#include <polymul/verify/looped/points.hpp>
#include <polymul/verify/recorded/check.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// What `Sections` compute, by the checker's own products. An image is a section's residues, and a running
/// sum is the number of its terms, whose product is kept here.
template <class C>
struct PlainSections {
  using Coefficient = C;

  explicit PlainSections(const SectionedPlan& of) : plan(of), multiply(of.job.ring.q, of.length) {}

  void transform(Byte* image, Side /*side*/, const C* section, bool centered, Byte* /*spare*/) const {
    for (std::size_t i = 0; i < plan.length; ++i) {
      const Huge x = centered ? Huge{static_cast<std::make_signed_t<C>>(section[i])} : Huge{section[i]};
      reinterpret_cast<C*>(image)[i] = static_cast<C>(wide::residue(x, plan.job.ring.q));
    }
  }

  void accumulate(Byte* running, const Byte* left, const Byte* right, Byte* /*scratch*/) const {
    const auto residues = [&](const Byte* image) {
      return Residues(reinterpret_cast<const C*>(image), reinterpret_cast<const C*>(image) + plan.length);
    };
    if (running[0] == 0) sum.assign(2 * plan.length, 0);
    // One term too many is dropped, which shows as a wrong product.
    if (++running[0] > plan.terms) return;
    const Residues product = multiply(residues(left), residues(right));
    for (std::size_t i = 0; i < sum.size(); ++i)
      sum[i] = plain_multiply_add(product[i], 1, sum[i], plan.job.ring.q);
  }

  void settle(C* out, Byte* /*running*/, Byte* /*scratch*/) const {
    for (const Word64 x : sum) *out++ = static_cast<C>(x);
  }

  const SectionedPlan& plan;
  PlainProducts multiply;
  mutable Residues sum;
};

template <class C>
struct BoundSections {
  explicit BoundSections(const SectionedPlan& plan) : product{&plan, PlainSections<C>(plan)} {}

  void fold(C* out, C* whole, Byte* scratch) const {
    product.settle(out, reinterpret_cast<Byte*>(whole), scratch);
  }

  SectionedProduct<PlainSections<C>> product;
};

inline void check_sections(const SectionedPlan& plan, const Target& target, const VerifyOptions& options,
                           Findings& findings) {
  const Plan inner = choose_plan(section_job(plan.job), target);
  const Usage usage{SectionedPlan::input(inner.job, Side::left), SectionedPlan::input(inner.job, Side::right),
                    0, true};
  // A whole product depends on nothing of f but its degree.
  Residues power(plan.length + 1);
  power.back() = 1;
  RecordedCheck(inner, Recording(inner, usage), power, options, findings).run();
}

/// f has n + 1 coefficients. `division` is the plan of the whole products, if the plan divides.
inline Verification check_sectioned(const SectionedPlan& plan, const SectionedPlan* division,
                                    const Target& target, std::span<const Word64> f,
                                    const VerifyOptions& options) {
  Findings findings;
  check_sections(plan, target, options, findings);
  if (division != nullptr && findings.sound()) check_sections(*division, target, options, findings);
  Verification sections = findings.report(options);
  if (!sections.holds) return sections;

  const Huge q = plan.job.ring.q;
  LoopedPoints points(options, plan.degree());
  const Message cause = with_coefficient(q, [&]<class C>(C) {
    RunnerOf<BoundSections<C>> runner(plan, division, f);
    Message fault = points.check_products(runner, q, 1, 0);
    if (fault.empty()) fault = points.check_ending(runner, q, f);
    return fault.empty() ? points.check_together(plan, runner, 0, true) : fault;
  });
  if (!cause.empty()) return failure(cause);
  return {true, sections.text + "sections' " + points.report()};
}

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
