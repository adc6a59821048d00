// The words that a plan is spelled in, and what each adds to a request. The public templates and the reader
// of plans in text both go through here.
#pragma once

#include <polymul/arith/policy/approximate_barrett.hpp>
#include <polymul/arith/policy/k_red.hpp>
#include <polymul/arith/policy/plantard.hpp>
#include <polymul/arith/policy/refined_barrett.hpp>
#include <polymul/plan/search.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

constexpr void refuse_request(Request& request, const Message& cause) {
  if (request.refusal.empty()) request.refusal = cause;
}

constexpr Message too_many_steps() { return say("a plan has from 0 to ", max_steps - 1, " steps"); }

template <class B>
constexpr void add_steps(Request& request, Arguments arguments, int times = 1) {
  request.has_steps = true;
  // One place is kept for a Stretch.
  if (times < 0 || times >= max_steps - request.steps.size) return refuse_request(request, too_many_steps());
  if (arguments.first < 0 || arguments.first > 4 * max_recorded_degree || arguments.second < 0 ||
      arguments.second > max_recorded_degree) {
    return refuse_request(request, say(B::name, " has an argument that is negative or too large"));
  }
  for (int i = 0; i < times; ++i) request.steps.push({&block_of<B>, arguments});
}

template <class P>
constexpr void add_policy(Request& request) {
  if (request.has_policy || request.floating_point) refuse_request(request, say("name one policy only"));
  request.has_policy = true;
  request.policy = policy_of<P>;
}

constexpr void add_floating_point(Request& request) {
  if (request.has_policy || request.floating_point) refuse_request(request, say("name one policy only"));
  request.floating_point = true;
}

constexpr void add_prime(Request& request, Int p) {
  if (request.primes.size == max_channels)
    return refuse_request(request, say("Switch takes at most ", max_channels, " primes"));
  request.primes.push(p);
}

constexpr void add_embedding(Request& request, int length, Int weight) {
  if (length < 1 || length > 4 * max_recorded_degree)
    refuse_request(request, say("Embed needs a length from 1 to ", 4 * max_recorded_degree));
  request.embedding = length;
  request.embedding_weight = weight;
}

constexpr void add_padding(Request& request, int length) {
  if (length < 1 || length > 2 * max_recorded_degree)
    refuse_request(request, say("Pad needs a length from 1 to ", 2 * max_recorded_degree));
  request.padding = length;
}

constexpr void add_rank(Request& request, int rank) {
  if (rank < 0 || rank > max_rank)
    return refuse_request(request, say("RunnerUp needs a rank from 0 to ", max_rank));
  request.rank = rank;
}

/// Adds a step, and those that it brings with it.
template <class B>
constexpr void add_compound(Request& request, int argument) {
  add_steps<B>(request, {argument, 0, 0});
  if (!request.refusal.empty()) return;
  Steps rest{};
  B::push_rest(rest, {argument, 0, 0});
  if (rest.size >= max_steps - request.steps.size) return refuse_request(request, too_many_steps());
  for (const Step& step : rest) request.steps.push(step);
}

/// Adds a Good–Thomas step: construct it, add each axis's steps and call `end_axis`, and then call `finish`.
class GoodThomasAxes {
 public:
  constexpr explicit GoodThomasAxes(Request& request)
      : request_(request), opening_(request.steps.size), first_(opening_ + 1) {
    add_steps<GoodThomas>(request, {});
  }

  constexpr void end_axis() {
    Int size = 1;
    for (int i = first_; i < request_.steps.size; ++i) {
      const Step& step = request_.steps[i];
      if (!step.block->is_transform)
        refuse_request(request_,
                       say("GoodThomas needs transforms along its axes, and ", step.name(), " is not one"));
      size = smaller<Int>(size * step.block->divisor(step.arguments), max_recorded_degree);
    }
    if (axes_ < 3) sizes_[axes_] = static_cast<int>(size);
    ++axes_;
    add_steps<GoodThomasAxis>(request_, {static_cast<int>(size), 0, 0});
    first_ = request_.steps.size;
  }

  constexpr void finish() {
    if (axes_ < 2 || axes_ > 3 ||
        Int{sizes_[0]} * sizes_[1] * larger(sizes_[2], 1) > Int{4} * max_recorded_degree) {
      refuse_request(request_, say("GoodThomas takes two or three axes, of at most ", 4 * max_recorded_degree,
                                   " points in all"));
    }
    if (!request_.refusal.empty()) return;
    request_.steps[opening_].arguments = {sizes_[0], sizes_[1], sizes_[2]};
    request_.steps.back().arguments.second = 1;
  }

 private:
  Request& request_;
  int opening_;
  int first_;
  int axes_ = 0;
  int sizes_[3] = {};
};

}  // namespace polymul::detail::inline POLYMUL_ISA
