// Times the planner's leading candidates for a ring against its choice.
#pragma once

#include "../operands.hpp"
#include "../race.hpp"

namespace candidates {

struct Field {
  std::string ring;
  std::vector<race::Timer> plans;           ///< The planner's choice first.
  std::function<bool(std::size_t)> agrees;  ///< True if that plan's product is the choice's.
};

/// Multiplies a Poly by a Right on one back end, with each of the options in turn.
template <class Right, class BackEnd, class... Options>
Field field_of(std::string ring) {
  using R = typename Right::ring;
  const auto p = std::make_shared<operands::Product<R, Right>>();
  const std::vector plans{race::timer([p] { polymul::multiply<BackEnd, Options>(p->c, p->a, p->b); })...};
  return {std::move(ring), plans, [p, plans](std::size_t rank) {
            plans[0](1);
            const auto wanted = std::make_unique<polymul::Poly<R>>(p->c);
            p->c.set(0, p->c[0] ^ 1U);  // A plan that wrote nothing must not pass.
            plans[rank](1);
            return p->c == *wanted;
          }};
}

/// Races each plan against the choice, which races itself. Returns nothing if one has another product.
inline std::vector<race::Result> run(const Field& field) {
  std::vector<race::Result> results;
  for (std::size_t rank = 0; rank < field.plans.size(); ++rank) {
    if (!field.agrees(rank)) {
      fmt::print(stderr, "{}: runner-up {} and the choice give different products\n", field.ring, rank);
      return {};
    }
    results.push_back(race::run({"", "", field.plans[0], field.plans[rank], {}}));
  }
  return results;
}

/// Prints a row for each plan, after its first cells. Returns the program's exit status.
inline int report(const Field& field, const std::vector<std::string_view>& cells) {
  const std::vector<race::Result> results = run(field);
  if (results.empty()) return 3;
  fmt::print("{}\n\n| Candidate | Modelled cycles | ns | Over the choice |\n| --- | --: | --: | --: |\n",
             field.ring);
  for (std::size_t rank = 0; rank < results.size(); ++rank) {
    // The host's speed drifts between races, so every time is given at that of the first.
    const double ratio = rank == 0 ? 1 : results[rank].ratio;
    fmt::print("| {} | {:.0f} | {:.2f} |\n", cells.at(rank), results[0].ours * ratio, ratio);
  }
  if (results.size() > 1) fmt::print("\nThey give the same product.\n");
  return 0;
}

#ifdef __clang_analyzer__
inline constexpr int count = 1;  // clang-tidy would plan each, only to check the same code again
#else
inline constexpr int count = 4;
#endif

template <class R, std::int64_t Bound = 0>
Field field(const char* f) {
  namespace pm = polymul;
  using Right = std::conditional_t<Bound == 0, pm::Poly<R>, pm::Small<R, std::max<std::int64_t>(Bound, 1)>>;
  return [f]<int... Rank>(std::integer_sequence<int, Rank...>) {
    return field_of<Right, pm::simd::Avx2, pm::goal::RunnerUp<Rank>...>(
        fmt::format("{}, {}{}", R::modulus, f, Bound == 0 ? "" : fmt::format(", ±{}", Bound)));
  }(std::make_integer_sequence<int, count>());
}

// A macro, so that f is written once for both the type and the table.
#define CANDIDATES(q, f, bound) candidates::field<polymul::Ring<q, f>, bound>(f)

std::vector<Field> small_primes();
std::vector<Field> other_moduli();

}  // namespace candidates
