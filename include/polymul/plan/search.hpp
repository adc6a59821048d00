// The planner: tries each way to a product that the ring allows, and keeps the cheapest.
#pragma once

#include <initializer_list>

#include <polymul/fft/cooley_tukey.hpp>
#include <polymul/plan/cost.hpp>
#include <polymul/plan/primes.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

class Search {
 public:
  constexpr Search(const Job& job, Target target, const Request& request)
      : job_(job), ring_(job.ring), request_(request), roots_(roots_of_unity(ring_.q)) {
    best_.cost = int_max;
    best_.refusal = say("no plan has all the parts that were named");
    for (const int bits : {16, 32}) {
      m_ = target(bits);
      if (fits_lanes()) try_starts();
    }
  }

  constexpr const Plan& best() const { return best_; }

 private:
  constexpr bool fits_lanes() {
    for (const Int p : request_.primes) {
      if (p < 17 || p >= two_to(31) || !is_prime(p))
        return note(say("Switch needs primes from 17 to 2^31, and ", p, " is not one"));
      if (!Zq{p, m_.bits}.fits()) return false;
    }
    return Zq{ring_.q, m_.bits}.fits();
  }

  /// Keeps a cause to report if no plan is found.
  constexpr bool note(const Message& cause) {
    if (best_.cost == int_max) best_.refusal = cause;
    return false;
  }

  constexpr void try_starts() {
    const int n = ring_.degree, whole = 2 * n - 1;
    if (request_.has_start) {
      if (request_.start.degree >= whole) return try_depths(request_.start);
      note(say("Embed<", request_.start.degree, "> is too short for a product, which has ", whole,
               " coefficients"));
      return;
    }
    if (ring_.is_binomial() && n % m_.lanes == 0) {
      try_depths({Form::binomial, n, ring_.terms[0].coefficient, false});
      // An embedding is twice as long, so it cannot beat a transform mod q itself.
      if (request_.has_steps || (best_.cost != int_max && !best_.switched)) return;
    }
    if (request_.has_steps) {
      int pieces = 1;
      for (const Step& step : request_.steps) pieces *= step.geometry().parts;
      return try_depths({Form::binomial,
                         round_up(whole, static_cast<int>(pieces / gcd(pieces, m_.lanes)) * m_.lanes), 1,
                         true});
    }
    for (int pieces = 1; pieces < 2 * whole; pieces *= 2) {
      const int shortest = round_up(whole, larger(pieces, m_.lanes)), even = round_up(shortest, 2 * pieces);
      if (shortest > 24 * pieces) continue;
      try_pieces({Form::binomial, shortest, 1, true}, pieces);
      if (even != shortest) try_pieces({Form::binomial, even, 1, true}, pieces);
    }
  }

  constexpr void try_depths(const Start& start) {
    if (request_.has_steps) {
      int pieces = 1;
      for (const Step& step : request_.steps) pieces *= step.geometry().pieces;
      return try_moduli(start, request_.steps, pieces);
    }
    for (int pieces = 1; start.degree % pieces == 0; pieces *= 2) {
      if (start.degree <= 24 * pieces) try_pieces(start, pieces);
    }
  }

  constexpr void try_pieces(const Start& start, int pieces) {
    Steps steps{};
    for (int i = 1; i < pieces; i *= 2) steps.push({&block_of<CooleyTukey>, 2});
    try_moduli(start, steps, pieces);
  }

  /// Tries a chain that needs roots of the start's weight for `pieces` pieces: mod q, and mod other primes.
  constexpr void try_moduli(const Start& start, const Steps& steps, int pieces) {
    const ProductBound bound = product_bound(job_, start);
    const Int order = start.weight == 1 ? pieces : 2 * pieces;
    const bool unit = absolute(start.weight) == 1;
    if (request_.primes.size > 0) {
      if (!primes_suffice(bound, 1, request_.primes)) {
        note(say("Switch is too small: a coefficient of the product can reach ", bound.term, " * ",
                 bound.terms, ", and the primes' product must exceed twice that"));
      } else {
        consider(start, steps, request_.primes, true);
      }
      return;
    }
    const bool has_roots = unit ? roots_.order % order == 0 || pieces == 1 : roots_.order % pieces == 0;
    if ((has_roots || request_.has_steps) && (ring_.q % 2 != 0 || is_power_of_two(ring_.q))) {
      if (consider(start, steps, {{ring_.q}, 1}, false) && !request_.has_policy) return;
    }
    if (!unit || request_.has_steps) return;
    const Int ideal = channel_cost(m_, job_, start, steps, Prices(m_, 17, best_policy(m_, 17)));
    for (int count = 1, found = 0; count <= max_channels && found < 2 && ideal < best_.cost / count;
         ++count) {
      const Primes primes = find_primes(bound, job_.count, count, order, m_.bits);
      if (primes.size > 0) ++found, consider(start, steps, primes, true);
    }
  }

  /// Returns true if the candidate is a plan, or at least no better than the best.
  constexpr bool consider(const Start& start, const Steps& steps, const Primes& moduli, bool switched) {
    Plan plan{{}, job_, m_, start, switched, {}, ending_for(ring_, start), max_capacity, 0};
    for (const Int q : moduli) {
      const Policy policy = request_.has_policy ? request_.policy : best_policy(m_, q);
      if (const Message cause = policy.refusal({q, m_.bits}); !cause.empty()) return note(cause);
      const Prices prices(m_, q, policy);
      Int cost = channel_cost(m_, job_, start, steps, prices);
      if (cost == int_max && !request_.has_steps) return false;
      cost = smaller(cost, int_max / 64);
      if (switched)
        cost += (prices.product + prices.sum) * (plan.channels.size + 2) * (start.degree / m_.lanes);
      plan.cost += cost;
      plan.channels.push({q, policy, steps});
    }
    if (plan.ending == Ending::divide) plan.cost *= 2;
    if (plan.cost >= best_.cost) return true;
    // The search's own chains need no check, but for the roots of a weight other than ±1.
    if (request_.has_steps || request_.has_start || request_.primes.size > 0 || absolute(start.weight) != 1) {
      for (int i = 0; i < moduli.size; ++i) {
        for (int j = 0; j < i; ++j) {
          if (moduli[i] == moduli[j]) return note(say("Switch names ", moduli[i], " twice"));
        }
        if (const Message cause = lay_out(plan, i).refusal; !cause.empty()) return note(cause);
      }
    }
    if (switched) plan.capacity = capacity_of(product_bound(job_, start), moduli);
    best_ = plan;
    return true;
  }

  const Job& job_;
  const Quotient& ring_;
  const Request& request_;
  RootGroup roots_;
  Machine m_{};
  Plan best_{};
};

/// Returns the cheapest plan that has the requested parts, or else one that holds only a refusal.
constexpr Plan choose_plan(const Job& job, Target target, const Request& request = {}) {
  return Search(job, target, request).best();
}

}  // namespace polymul::detail::inline POLYMUL_ISA
