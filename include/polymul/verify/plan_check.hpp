// Checks all that an operation runs: its plan, and what follows when the plan divides by f.
#pragma once

#include <polymul/engine/run_time_plan.hpp>
#include <polymul/plan/division.hpp>
#include <polymul/verify/binary.hpp>
#include <polymul/verify/looped/check.hpp>
#include <polymul/verify/recorded/check.hpp>
#include <polymul/verify/sectioned.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// Checks the steps of a division by f, and its reciprocal, given that their products are right. The
/// remainder is linear in what is divided.
inline void check_remainder(std::span<const Word64> f, Int q, const VerifyOptions& options,
                            Findings& findings) {
  const Reference ring = Reference::of(f, q, q, true), whole = Reference::of(f, q, q, false);
  const int n = ring.n, length = padded(n);
  Array<std::uint32_t> lower(n), reciprocal(n);
  for (int k = 0; k < n; ++k) lower[k] = static_cast<std::uint32_t>(f.data()[k]);
  write_reciprocal(q, n, lower.data(), reciprocal.data());
  const auto multiply = [&](Batch* product, const Batch* part, bool by_f) {
    Array<Batch> a(n), b(n);
    for (int k = 0; k < n; ++k) {
      a[k] = part[k];
      b[k].fill((by_f ? lower : reciprocal)[k]);
    }
    const Array<Batch> c = whole.multiply(a, b);
    std::copy(c.begin(), c.end(), product);
  };
  const auto subtract = [&](Batch* out, const Batch* a, const Batch* b) {
    for (int k = 0; k < length; ++k) {
      for (std::size_t t = 0; t < batch_size; ++t)
        out[k][t] = static_cast<std::uint32_t>(residue(Int{a[k][t]} - b[k][t], q));
    }
  };
  const bool on_basis = options.exact || findings.on_basis;
  std::mt19937_64 generator(options.seed);
  for (Int round = 0;
       round < (on_basis ? divide_up(2 * n, batch_size) : random_batches(q, options)) && findings.sound();
       ++round) {
    Array<Batch> c(2 * length), out(length), part(length), product(2 * length);
    Array<Sums> sums(2 * n - 1);
    for (int k = 0; k < 2 * n - 1; ++k) {
      c[k] = on_basis ? basis_batch(k, round * batch_size) : random_batch(generator, q);
      std::copy(c[k].begin(), c[k].end(), sums[k].begin());
    }
    take_remainder(n, length, out.data(), c.data(), part.data(), product.data(), multiply, subtract);
    out.resize(static_cast<std::size_t>(n));
    if (out != ring.reduce(sums)) findings.note(Claim::product, say("the remainder mod f is wrong"));
  }
}

/// f has the n + 1 coefficients, in [0, q). `division` has the whole products, if the plan divides.
inline void check_recorded(const Recording& recording, const Recording* division, std::span<const Word64> f,
                           const VerifyOptions& options, Findings& findings) {
  const Plan& plan = recording.routines.plan;
  const Int q = plan.job.ring.q;
  Findings wider = findings;
  RecordedCheck(plan, recording, f, options, findings).run();
  // On two values, quotients that differ in form can be equal by chance. What holds on three holds on those
  // two.
  if (!findings.sound() && q == 2 && plan.switched) {
    RecordedCheck(plan, recording, f, options, wider).run(true);
    if (wider.sound()) findings = wider;
  }
  if (plan.ending != Ending::divide || !findings.sound()) return;
  RecordedCheck(division->routines.plan, *division, f, options, findings).run();
  check_remainder(f, q, options, findings);
}

inline void check_recorded(const Plan& plan, const Plan* division, const Usage& usage,
                           std::span<const Word64> f, const VerifyOptions& options, Findings& findings) {
  const auto whole = plan.ending != Ending::divide
                         ? nullptr
                         : std::make_unique<Recording>(*division, Usage::of_division(division->job));
  check_recorded(Recording(plan, usage), whole.get(), f, options, findings);
}

inline std::vector<Word64> expanded(const Word64* runs, int degree) {
  std::vector<Word64> f(static_cast<std::size_t>(degree) + 1);
  decode(runs, f.size(), f.data());
  return f;
}

/// Checks the plan that the compiler would make.
inline Verification check_operation(const WideJob& job, const Target& target, const Request& request,
                                    const Usage& usage, std::span<const Word64> f,
                                    const VerifyOptions& options) {
  const auto check = [&]<class AnyPlan>(const AnyPlan& plan, const AnyPlan* division) {
    if constexpr (std::is_same_v<AnyPlan, BinaryPlan>) {
      return check_binary(plan, division, f, options);
    } else if constexpr (std::is_same_v<AnyPlan, SectionedPlan>) {
      return check_sectioned(plan, division, target, f, options);
    } else if constexpr (std::is_same_v<AnyPlan, LoopedPlan>) {
      return check_looped(plan, division, f, options);
    } else {
      Findings findings;
      check_recorded(plan, division, usage, f, options, findings);
      return findings.report(options);
    }
  };
  return with_plan(job, target, request, check, refused);
}

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
