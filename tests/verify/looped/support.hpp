// Looped plans for the checker's tests, made at run time.
#pragma once

#include <polymul/engine/decision.hpp>
#include <polymul/verify/binary.hpp>
#include <polymul/verify/looped/check.hpp>

#include "../../looped/primes.hpp"
#include "../../support/suite.hpp"
#include "../../support/wide_oracle.hpp"

namespace looped_test {

namespace engine = polymul::detail;
namespace proof = engine::proof;
using engine::Arithmetic;
using engine::LoopedPlan;
using test_primes::prime_up_to;
using wide_oracle::two_to;
using wide_oracle::Wide;
using wide_oracle::Word;
using wide_oracle::Words;

inline constexpr engine::Target looped_targets[] = {
    engine::target_of<engine::Avx512>, engine::target_of<engine::Avx2>, engine::target_of<engine::Neon>,
    engine::target_of<engine::Portable>};

inline wide_oracle::Ring binomial(Wide q, std::size_t n, int constant) {
  return wide_oracle::ring(q, {{n, 1}, {0, constant}});
}

/// Asks for the plan of this rank among those with this policy.
inline engine::Request request_for(Arithmetic arithmetic, int rank = 0) {
  engine::Request request{};
  request.rank = rank;
  request.floating_point = arithmetic == Arithmetic::floating_point;
  request.has_policy = !request.floating_point;
  request.policy.built_in = true;
  request.policy.name = arithmetic == Arithmetic::barrett ? "Barrett" : "Montgomery";
  return request;
}

/// A ring and its plans. If `bound` is not 0, the right operand is a Small.
struct Planned {
  Planned(wide_oracle::Ring of, const engine::Target& target, const engine::Request& request = {},
          engine::Int bound = 0, int weight = 0)
      : ring(std::move(of)) {
    const int n = static_cast<int>(ring.degree());
    Words runs(2 * ring.f.size());
    engine::RunWriter f{runs.data()};
    for (const Word c : ring.f) f.append(c);
    const auto quotient = engine::WideQuotient::of(ring.q, n, runs.data());
    const engine::Operand any = quotient.any_element(), small{bound, weight == 0 ? n : weight, true};
    const engine::WideJob job{quotient, any, bound == 0 ? any : small, 1, 2, 2, false, false};
    const engine::BinaryRoot root = engine::find_binary_root(ring.q);
    plan = engine::LoopedSearch(job, root, target, request).plan(request.rank);
    division = engine::LoopedSearch(engine::division_job(ring.q, n), root, target, {}).plan(0);
  }

  polymul::Verification check(const polymul::VerifyOptions& options = {}) const {
    return proof::check_looped(plan, plan.ending == engine::Ending::divide ? &division : nullptr, ring.f,
                               options);
  }

  wide_oracle::Ring ring;
  LoopedPlan plan{}, division{};
};

}  // namespace looped_test
