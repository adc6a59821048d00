// Completes candidates with moduli and policies, and keeps the best few.
#pragma once

#include <polymul/plan/cost/estimate.hpp>
#include <polymul/plan/cost/price_list.hpp>
#include <polymul/plan/primes.hpp>
#include <polymul/support/scratch.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr int max_rank = 5;

/// Channels share a pass's code where only its constants differ. With many, shorter codelets save compile
/// time too.
constexpr Machine machine_for(Machine m, int channels) {
  if (channels > 1) m.pools_literals = true;
  if (channels > 2) m.tile = smaller(m.tile, 8);
  return m;
}

/// What candidates are compared by. The cost may have a penalty that the plan's own does not.
struct Standing {
  Int cost;
  Int bytes;
  bool needs_heap = false;  ///< True if it does so on a machine that may have none.
};

/// Under a stack budget a frugal plan stands in for the best. None can for a Prepared's or for that of a
/// division, so those are always frugal.
constexpr bool is_frugal(const Job& job, const Request& request) {
  return request.frugal || job.is_for_prepared() || (job.ring.dense && !job.ring.all_ones);
}

class Shortlist {
 public:
  /// Keeps `wanted` plans.
  constexpr Shortlist(const Job& job, const Request& request, int wanted)
      : job_(job), request_(request), wanted_(wanted) {}

  List<Plan, max_rank + 1> plans{};                                  ///< The best first.
  Message cause = say("no plan has all the parts that were named");  ///< Why the last candidate was refused.

  /// True if a candidate whose cost is at least this cannot get on the list.
  constexpr bool beats(Int cost) const {
    return !request_.least_memory && plans.size == wanted_ && !standings_[0].needs_heap &&
           standings_.back().cost <= cost;
  }

  /// Returns the modulus that a channel works under if q is not switched. Mod a power of two it is the whole
  /// lane's, which leaves room for the bits that divisions lose.
  constexpr Int own_modulus(const Machine& m) const {
    return is_power_of_two(job_.ring.q) ? two_to(m.bits) : job_.ring.q;
  }

  /// Considers one of the planner's own recipes. It is known to apply, unless `verify`.
  constexpr void offer(const Machine& machine, const CostTerms& weights, const Recipe& recipe,
                       const Primes& moduli, bool switched, bool verify) {
    const Machine m = machine_for(machine, moduli.size);
    Estimate estimate(m, job_, recipe, switched);
    for (const Int q : moduli) {
      if (!takes_policy(m, q) || !estimate.add_channel(prices_.find(m, q, request_).prices)) return;
    }
    estimate.finish(prices_.find(m, job_.ring.q, ending_request).prices);
    const Int cost = estimate.cost(weights);
    const bool needs_heap = m.cache == 0 && estimate.scratch_bytes() > Int{max_stack_scratch};
    // A tensor product's first pass is long, so it has to earn its code: it must be 2% faster.
    const Int code_penalty = recipe.moves.tensored > 0 ? cost / 50 : 0;
    const Standing standing{cost + code_penalty + memory_penalty(m, estimate, cost, needs_heap),
                            estimate.bytes(), needs_heap};
    // A plan that needs the heap is a candidate only while no other is.
    if (plans.size > 0 && needs_heap && !standings_[0].needs_heap) return;
    if (!beats(standing.cost))
      enter(machine, recipe, recipe.steps(), moduli, switched, verify, cost, standing);
  }

  /// Considers a chain of steps at a given price.
  constexpr void enter(const Machine& m, const Recipe& recipe, const Steps& steps, const Primes& moduli,
                       bool switched, bool verify, Int cost, Standing standing) {
    const Start& start = recipe.start;
    const bool replaces_all = plans.size > 0 && standings_[0].needs_heap && !standing.needs_heap;
    int place = 0;
    while (!replaces_all && place < plans.size &&
           !request_.prefers(standing.cost, standing.bytes, standings_[place]))
      ++place;
    if (place == wanted_) return;
    Plan plan{.refusal = {},
              .job = job_,
              .machine = machine_for(m, moduli.size),
              .start = start,
              .switched = switched,
              .channels = {},
              .ending = ending_for(job_.ring, start),
              .capacity = max_capacity,
              .cost = cost,
              .bytes = standing.bytes,
              .moves = recipe.moves};
    for (const Int q : moduli) {
      if (!takes_policy(m, q)) return;
      const int index = plan.channels.push({q, prices_.find(m, q, request_).policy, steps});
      if (const Message refusal = verify ? lay_out(plan, index).refusal : Message{}; !refusal.empty())
        return note(refusal);
    }
    if (switched) {
      const ProductBound bound = product_bound(job_, start);
      plan.capacity = capacity_of(bound, moduli);
      if (bound.term == int_max)
        return note(say("Switch needs an embedding, because f's coefficients are large"));
      if (plan.capacity == 0) {
        return note(say("Switch is too small: a coefficient of the product can reach ", bound.term, " * ",
                        bound.terms, ", and the primes' product must exceed twice that"));
      }
    }
    plans.size = standings_.size = replaces_all ? 0 : smaller(plans.size, wanted_ - 1);
    plans.insert(place, plan);
    standings_.insert(place, standing);
  }

  constexpr void note(const Message& refusal) { cause = refusal; }

 private:
  /// Returns by how much a plan has to be faster for its memory. Scratch and tables push the user's own data
  /// out of the cache. A microcontroller has no cache, but has little room for scratch: there the margin has
  /// no limit if the plan must be frugal or would not fit the stack.
  constexpr Int memory_penalty(const Machine& m, const Estimate& estimate, Int cost, bool needs_heap) const {
    constexpr Int most_percent = 6, cached_bytes_per_percent = 4096, free_bytes = 12288,
                  bytes_per_percent = 800;
    const Int limit = cost * most_percent / 100;
    if (m.cache != 0)
      return smaller(
          cost * (estimate.scratch_bytes() + estimate.table_bytes()) / cached_bytes_per_percent / 100, limit);
    const Int penalty =
        cost * larger<Int>(estimate.scratch_bytes() - free_bytes, 0) / bytes_per_percent / 100;
    return is_frugal(job_, request_) || needs_heap ? penalty : smaller(penalty, limit);
  }

  /// Notes the cause if the policy that was named does not apply.
  constexpr bool takes_policy(const Machine& m, Int q) {
    if (!request_.has_policy) return true;
    const Policy policy = native(m, q, request_.policy);
    const Zq z{q, m.bits};
    const Message refusal =
        z.wraps() ? say(policy.name, " does not apply mod a power of two, which needs no reduction")
                  : policy.refusal(z);
    if (!refusal.empty()) note(refusal);
    return refusal.empty();
  }

  /// The ending takes no named policy.
  static constexpr Request ending_request{};

  const Job& job_;
  const Request& request_;
  int wanted_;
  List<Standing, max_rank + 1> standings_{};
  PriceList prices_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
