#include "facts.hpp"

#include <numeric>

#include <fmt/format.h>

#include "least_factor.hpp"
#include "usage.hpp"

namespace command {
namespace {

/// Adds the factors of Φ_d mod a prime. They have one degree, which is q's order mod the rest of d.
void add_cyclotomic(std::map<int, int>& factors, engine::Int d, engine::Huge q) {
  engine::Int rest = d;
  while (rest % q == 0) rest /= static_cast<engine::Int>(q);
  const auto base = static_cast<engine::Int>(q % rest);
  int order = 1;
  for (engine::Int power = base; power != 1 % rest; power = power * base % rest) ++order;
  factors[order] += static_cast<int>(engine::totient(d) / order);
}

/// Returns m if f is Φ_m(x^k) for a k, or else 0.
engine::Int cyclotomic_index(const engine::WideQuotient& ring, const polymul::PlanQuestion& question) {
  const int n = ring.degree;
  if (const int sign = engine::binomial_sign(ring); sign != 0) return sign == 1 ? 1 : 2;
  if (n % 2 == 0 && ring.has_only(n / 2) && ring.coefficient(0) == -1 &&
      engine::absolute(ring.coefficient(n / 2)) == 1)
    return ring.coefficient(n / 2) == 1 ? 6 : 3;
  if (const int p = ring.cyclotomic_prime(); p != 0) return p;
  std::vector<engine::Word64> runs(engine::words_for(question.f));
  engine::RunWriter f{runs.data()};
  return engine::read_text(question.f, ring.q, f, engine::Limits::of(true)).empty()
             ? engine::symbolic_index(runs.data())
             : 0;
}

/// Returns nothing unless f is a product of cyclotomic polynomials that its form shows.
std::map<int, int> cyclotomic_factors(const engine::WideQuotient& ring,
                                      const polymul::PlanQuestion& question) {
  std::map<int, int> factors;
  if (ring.all_ones) {
    for (int d = 2; d <= ring.degree + 1; ++d) {
      if ((ring.degree + 1) % d == 0) add_cyclotomic(factors, d, ring.q);
    }
  } else if (const engine::Int m = cyclotomic_index(ring, question); m != 0) {
    // A root's k-th power has order m.
    const engine::Int k = ring.degree / engine::totient(m);
    for (engine::Int g = 1; g <= k; ++g) {
      if (k % g == 0 && std::gcd(m * g, k) == g) add_cyclotomic(factors, m * g, ring.q);
    }
  }
  return factors;
}

}  // namespace

Facts facts_of(const polymul::PlanQuestion& ring) {
  const engine::Inquiry inquiry({.q = ring.q, .f = ring.f, .back_end = "portable"});
  throw_refusal(inquiry);
  const engine::WideQuotient& quotient = inquiry.job.ring;
  Facts facts;
  facts.q = fmt::format("{}", quotient.q);
  facts.degree = quotient.degree;
  facts.q_is_prime = engine::wide::is_prime(quotient.q);
  if (!facts.q_is_prime) return facts;

  facts.factors = cyclotomic_factors(quotient, ring);
  if (!facts.factors.empty()) {
    facts.least_factor_degree = facts.factors.begin()->first;
    return facts;
  }
  std::vector<std::uint64_t> f(static_cast<std::size_t>(facts.degree) + 1);
  engine::decode(inquiry.runs.data(), f.size(), f.data());
  facts.least_factor_degree = least_factor_degree(f, static_cast<std::uint64_t>(quotient.q));
  if (facts.least_factor_degree == facts.degree) facts.factors[facts.degree] = 1;
  return facts;
}

}  // namespace command
