// Seeded jobs, and what their plans cost when they are recorded. The fit and its test share them.
#pragma once

#include <random>
#include <vector>

#include <polymul/plan/search.hpp>
#include <polymul/recorded/recording.hpp>

namespace polymul::detail::inline POLYMUL_ISA::samples {

/// Returns one product in a ring of the kinds that designers try. With `sums`, a few seeds give a sum of
/// products.
inline Job seeded_job(std::uint64_t seed, bool sums) {
  std::mt19937_64 random(seed);
  const auto between = [&](Int low, Int high) {
    return low + static_cast<Int>(random() % static_cast<std::uint64_t>(high - low + 1));
  };
  const Int shape = between(0, 2);
  const auto n = static_cast<int>(shape == 0   ? between(48, 1300)
                                  : shape == 1 ? two_to(static_cast<int>(between(6, 10)))
                                               : between(2, 9) << between(5, 7));
  const auto bits = static_cast<int>(between(0, 2) == 0 ? between(16, 31) : between(7, 15));
  Int q = between(two_to(bits - 1) + 1, two_to(bits));
  const Int kind = between(0, 7), order = kind < 4 ? lcm(2 * n >> between(0, 3), 2) : 2;
  if (kind == 6) q = two_to(bits);
  if (kind < 6) {
    for (q = q / order * order + 1; !is_prime(q);) q += order;
  }
  if (q > max_narrow_modulus) return seeded_job(random(), sums);

  std::vector<Int> f(static_cast<std::size_t>(n) + 1);
  const auto set = [&](Int exponent, Int value) { f[static_cast<std::size_t>(exponent)] = value; };
  switch (between(0, 9)) {
    case 0:
    case 1: set(0, -1); break;
    case 2:
    case 3: set(0, -1), set(1, -1); break;
    case 4: set(0, 1), set(n / 2, -1); break;
    case 5: {
      set(0, between(2, 9));
      // Not an argument beside the other draw, since compilers differ in which they take first.
      const Int middle = between(-3, 3);
      set(between(1, n / 2), middle);
      break;
    }
    case 6: f.assign(f.size(), 1); break;
    default: set(0, 1);
  }
  f.back() = 1;
  std::vector<Word64> runs(2 * f.size());
  RunWriter writer{runs.data()};
  for (const Int c : f) writer.append(static_cast<Word64>(residue(c, q)));
  const Quotient ring = Quotient::of(q, n, runs.data());
  const Operand any = ring.any_element(), small{between(1, 5), n, true};
  const Operand other = between(0, 1) == 0 ? any : small;
  switch (sums ? between(0, 9) : 9) {
    case 0: return reuse_job(ring, any, other);
    case 1: return job_of(ring, any, other, static_cast<int>(between(2, 4)), true);
    case 2: return job_of(ring, any, other, static_cast<int>(between(2, 4)));
    default: return job_of(ring, any, other);
  }
}

struct Tallied {
  Int routines;  ///< Of one result: the job's forward transforms, its products, and the way back.
  Int whole;     ///< With the cost of the scratch.
};

inline Tallied recorded_cost(const Plan& plan) {
  const Job& job = plan.job;
  Usage usage = Usage::of(job);
  if (job.reuses && !job.is_for_prepared()) {  // As in `matvec`.
    usage.left = {Side::left, job.left, Use::once, false};
    usage.right.weighted = true;
  }
  const Recording recording(plan, usage);
  Int halves = 0;
  for (const RunTimeProgram* part : {&recording.products, &recording.ending}) {
    for (std::size_t i = 0; const Call& call : part->program.calls) {
      Int times = call.task.adds ? 2 * job.count : 2;
      if (call.task.role == Role::forward)
        times =
            call.places[source].area == Area::right ? job.right_share : 2 * job.forwards - job.right_share;
      halves += times * part->routines[i++]->tally.cost;
    }
  }
  return {halves / 2,
          with_memory_cost(plan.machine, halves / 2, static_cast<Int>(recording.scratch_bytes()))};
}

/// Returns the planner's choice, and then its runners-up.
inline std::vector<Plan> leading_plans(const Job& job, const Target& target) {
  const Request request{};
  const Search search(job, target, request, max_rank + 1);
  return {search.list.plans.begin(), search.list.plans.end()};
}

}  // namespace polymul::detail::inline POLYMUL_ISA::samples
