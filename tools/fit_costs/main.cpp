// Fits a back end's cost weights to the tallies of seeded plans, and prints them as the back end declares
// them. scripts/fit-costs runs it.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "samples.hpp"

namespace {

using namespace polymul::detail;

struct NamedTerm {
  const char* name;
  Int CostTerms::* member;
};
#define POLYMUL_NAME(NAME) NamedTerm{#NAME, &CostTerms::NAME},
constexpr std::array all_terms{POLYMUL_EACH_COST_TERM(POLYMUL_NAME)};

/// A number for each term: in 16-bit lanes, and then in 32-bit ones.
constexpr std::size_t size = 2 * all_terms.size();
using Vector = std::array<double, size>;

/// The tests take other seeds.
constexpr std::uint64_t first_seed = 1000, seeds = 1500;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Returns a plan's terms, each over its tally. The ideal weights make their sum 1.
Vector shares_of(const Plan& plan) {
  Recipe recipe{plan.start};
  for (const int move : plan.moves) recipe.add(move);
  recipe.moves.tensored = plan.moves.tensored;
  const Machine& m = plan.machine;
  Estimate estimate(m, plan.job, recipe, plan.switched);
  for (const Channel& channel : plan.channels) estimate.add_channel(Prices(m, channel.q, channel.policy));
  estimate.finish(Prices(m, plan.job.ring.q, best_policy(m, plan.job.ring.q)));
  const auto tally = static_cast<double>(samples::recorded_cost(plan).routines);
  Vector shares{};
  for (std::size_t i = m.bits == 16 ? 0 : all_terms.size(); const NamedTerm& term : all_terms)
    shares[i++] = static_cast<double>(estimate.terms.*term.member) / tally;
  return shares;
}

/// Asks that `row` times the weights be `goal`.
struct Equation {
  Vector row;
  double goal;
  double emphasis = 1;
};

/// Each plan's estimate should be its tally. The choice goes by differences, so each runner-up should also
/// err as the choice does.
std::vector<Equation> equations_for(const Target& target) {
  std::vector<Equation> equations;
  for (std::uint64_t seed = first_seed; seed < first_seed + seeds; ++seed) {
    const std::vector<Plan> plans = samples::leading_plans(samples::seeded_job(seed, true), target);
    const std::size_t choice = equations.size();
    for (const Plan& plan : plans) {
      if (2 * plan.cost > 3 * plans[0].cost) break;
      Vector row = shares_of(plan);
      equations.push_back({row, 1});
      for (std::size_t i = 0; i < size; ++i) row[i] -= equations[choice].row[i];
      equations.push_back({row, 0});
    }
  }
  return equations;
}

/// Least squares with no negative weight, by coordinate descent. A weak pull toward 1 settles the terms that
/// a back end seldom has.
Vector solve(const std::vector<Equation>& equations) {
  constexpr double pull = 0.2;
  std::vector<Vector> normal(size);
  Vector right{}, weights{};
  for (const auto& [row, goal, emphasis] : equations) {
    for (std::size_t i = 0; i < size; ++i) {
      right[i] += emphasis * row[i] * goal;
      for (std::size_t j = 0; row[i] != 0 && j < size; ++j) normal[i][j] += emphasis * row[i] * row[j];
    }
  }
  for (int sweep = 0; sweep < 20000; ++sweep) {
    for (std::size_t i = 0; i < size; ++i) {
      const double slope = dot(normal[i], weights) - right[i] + pull * (weights[i] - 1);
      weights[i] = std::max(0.0, weights[i] - slope / (normal[i][i] + pull));
    }
  }
  return weights;
}

/// The worst errors matter most, so each round stresses the equations that miss by more than is typical.
Vector fit(std::vector<Equation> equations) {
  constexpr double typical_error = 0.06;
  Vector weights{};
  for (int round = 0; round < 10; ++round) {
    weights = solve(equations);
    for (auto& [row, goal, emphasis] : equations)
      emphasis = (emphasis + 1 + std::pow((dot(row, weights) - goal) / typical_error, 2)) / 2;
  }
  return weights;
}

void print(const Vector& weights) {
  fmt::print("  static constexpr CostWeights weights{{\n");
  for (std::size_t i = 0; const int bits : {16, 32}) {
    fmt::print("      .for_{} = {{", bits);
    std::string line;
    for (const NamedTerm& term : all_terms) {
      const std::string entry = fmt::format(" .{} = {},", term.name, std::lround(100 * weights[i++]));
      if (line.size() + entry.size() > 100) fmt::print("\n         {}", std::exchange(line, ""));
      line += entry;
    }
    fmt::print("\n         {}}},\n", line);
  }
  fmt::print("  }};\n");
}

}  // namespace

int main(int argc, char** argv) {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  for (const Target& target : Backends::targets) {
    if (argc == 1) fmt::print("{}\n", target.name());
    if (argc != 2 || std::string_view(arguments[1]) != target.name()) continue;
    print(fit(equations_for(target)));
    return 0;
  }
  if (argc > 1) fmt::print(stderr, "Name one back end. With no argument, this lists them.\n");
  return argc > 1 ? 2 : 0;
}
