// Makes a plan from the steps that a user named.
#pragma once

#include <polymul/fft/stretch.hpp>
#include <polymul/plan/shortlist.hpp>
#include <polymul/ring/parse.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Applies the steps under the first modulus, to see where they lead.
constexpr Layout rehearse(const Quotient& ring, const Request& request, const Machine& m, const Start& start,
                          const Shortlist& list) {
  const Int first = request.primes.size > 0 ? request.primes[0] : list.own_modulus(m);
  Layout layout{.machine = m};
  layout.refusal = apply_steps(layout, start, ring.q, {.q = first, .policy = {}, .steps = request.steps});
  return layout;
}

/// Returns what the first step starts from. If there is nothing, the degree is 0 and the shortlist has the
/// cause.
constexpr Start named_start(const Quotient& ring, const Request& request, const Machine& m, Shortlist& list) {
  const int lanes = m.lanes;
  const Opening opening = request.steps.size > 0 ? request.steps[0].block->opening : Opening::modulus;
  Int divisor = 1;
  for (const Step& step : request.steps)
    divisor = smaller<Int>(divisor * larger(step.block->divisor(step.arguments), 1), max_recorded_degree);
  const auto fitted = [&](int length) { return round_up(length, lcm(static_cast<int>(divisor), lanes)); };
  const auto refused = [&](const Message& cause) {
    list.note(cause);
    return Start{};
  };
  const bool pads = request.embedding == 0 && (opening == Opening::product || opening == Opening::matrix);
  if (request.padding != 0 && !pads)
    return refused(say("Pad goes with Karatsuba, Toom or Toeplitz as the first step, and without Embed"));
  if (pads) {
    if (opening == Opening::matrix && !ring.has_only(1))
      return refused(say("Toeplitz needs f = x^n - ax - b as the first step, or Embed"));
    const int least = opening == Opening::matrix ? matrix_length(ring) : ring.degree,
              length = request.padding != 0 ? request.padding : fitted(least);
    if (length < least)
      return refused(say("Pad<", length, "> is too short: this plan needs at least ", least));
    if (length % lanes != 0)
      return refused(say("Pad<", length, "> needs a length that the ", lanes, " lanes of a vector divide"));
    return opening == Opening::matrix ? matrix_start(ring, length) : padded_start(length);
  }
  if (request.embedding != 0) return embedded_start(request.embedding, request.embedding_weight);
  // f itself if the steps take it. A binomial that they divide is kept even so, to report why they fail on
  // it.
  if (const Start own = own_start(ring); own.degree != 0) {
    if (own.form == Form::binomial && opening == Opening::modulus && own.degree % divisor == 0) return own;
    if (rehearse(ring, request, m, own, list).refusal.empty()) return own;
  }
  return embedded_start(fitted(2 * ring.degree - 1));
}

constexpr void try_named(const Job& job, const Request& request, const Machine& m, Shortlist& list) {
  const Start start = named_start(job.ring, request, m, list);
  if (start.degree == 0) return;
  const bool switched = request.primes.size > 0;
  const Primes moduli = switched ? request.primes : Primes{{list.own_modulus(m)}, 1};
  Steps steps{};
  if (start.degree % m.lanes != 0) {
    const Layout layout = rehearse(job.ring, request, m, start, list);
    if (!layout.refusal.empty()) return list.note(layout.refusal);
    const int degree = layout.base_shape().degree;
    steps.push({&block_of<Stretch>, {degree, round_up(degree, m.lanes), 0}});
  }
  for (const Step& step : request.steps) steps.push(step);
  // Only the width of the lanes is open, and the narrower are faster, so the width stands for the price.
  list.enter(m, {start}, steps, moduli, switched, /*verify=*/true, m.bits, {.cost = m.bits, .bytes = m.bits});
}

}  // namespace polymul::detail::inline POLYMUL_ISA
