// Chooses the engine for a job. The compiler, the run-time planner and the checker all ask here.
#pragma once

#include <polymul/binary/plan.hpp>
#include <polymul/looped/search.hpp>
#include <polymul/looped/splitting.hpp>
#include <polymul/plan/search.hpp>
#include <polymul/sectioned/plan.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

enum class Engine : std::uint8_t { recorded, looped, binary, sectioned };

struct Decision {
  Engine engine;
  int rank;  ///< Of the plan that was requested, among that engine's own.
};

constexpr BinaryRoot find_binary_root(Huge q) {
  return worth_factoring(q) ? binary_root(q, factorize(q)) : trivial_root(q);
}

constexpr bool names_a_method(const Request& request) {
  return names_recorded_parts(request) || request.has_policy || request.floating_point ||
         !request.refusal.empty();
}

constexpr bool takes_binary_plan(const WideJob& job, const Request& request) {
  return job.ring.q == 2 && !names_a_method(request);
}

/// True if a ring that has recorded plans should see whether another engine's is cheaper. Recorded lanes are
/// signed, which leaves a q near their width too little room, and they have no carry-less product.
constexpr bool has_contenders(const WideJob& job, const Target& target, const Request& request) {
  const int shortest = job.ring.q == 2 ? 64 : 256;
  constexpr Int roomy = two_to(28);
  return has_huge && target.loops_contend && !names_a_method(request) && !request.least_memory &&
         request.rank == 0 && job.ring.degree >= shortest && (job.ring.q == 2 || job.ring.q > roomy);
}

/// True if a long ring should see whether sections are cheaper than loops.
constexpr bool may_take_sections(const WideJob& job, const Request& request) {
  return job.ring.q > 2 && job.ring.q <= max_narrow_modulus && !names_a_method(request) &&
         !request.least_memory && request.rank == 0;
}

/// Returns how many looped candidates go before a binary plan.
constexpr int binary_rank(const BinaryPlan& plan, const LoopedSearch& loops, const Request& request) {
  int rank = 0;
  while (rank < loops.candidates.size && !request.prefers(plan.cost(), plan.bytes(), loops.candidates[rank]))
    ++rank;
  return rank;
}

/// It searches only where more than one engine might serve.
constexpr Decision decide(const WideJob& job, const Target& target, const Request& request) {
  const bool records = is_recordable(job.ring.q, job.ring.degree) && !request.floating_point;
  const bool takes_binary = takes_binary_plan(job, request);
  if (records && !has_contenders(job, target, request)) return {Engine::recorded, request.rank};
  if (takes_binary && target.limits().modulus_bits < 64) return {Engine::binary, 0};
  const bool takes_sections = !records && may_take_sections(job, request);
  if (!records && !takes_binary && !takes_sections) return {Engine::looped, request.rank};

  const LoopedSearch loops(job, find_binary_root(job.ring.q), target, request);
  Decision best{Engine::looped, request.rank};
  Int cost = loops.candidates[0].cost;
  if (takes_binary) {
    const BinaryPlan binary(job, target);
    const int rank = binary_rank(binary, loops, request);
    if (rank < request.rank) --best.rank;
    if (rank == request.rank) {
      best = {Engine::binary, 0};
      cost = binary.cost();
    }
  }
  if (records && choose_plan(rebuilt<Huge, Int>(job), target, request).cost <= cost)
    return {Engine::recorded, 0};
  if (takes_sections && sectioned_cost(job, choose_plan(section_job(job), target)) < cost)
    return {Engine::sectioned, 0};
  return best;
}

/// The same for a transformed domain. Where both engines have its pieces, loops win if their lanes are no
/// wider.
template <class Modulus>
constexpr Engine decide_domain(const QuotientOf<Modulus>& ring, Huge root, int layers, const Target& target) {
  if (!is_recordable(ring.q, ring.degree)) return Engine::looped;
  const Operand any = ring.any_element();
  if (!has_contenders(rebuilt<Modulus, Huge>(job_of(ring, any, any)), target, {})) return Engine::recorded;
  const LoopedSplitting splitting = LoopedSplitting(ring, root).keep(layers);
  return splitting.refusal.empty() && splitting.method(target).bits == 32 ? Engine::looped : Engine::recorded;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
