#include <sstream>

#include <polymul/planner.hpp>

#include "../support/compiled.hpp"

namespace compiled {
namespace {

using Prime = pm::Ring<4591, "x^200 - x - 1">;

pm::PlanQuestion question(std::string options = "") {
  return {.q = 4591,
          .f = "x^200 - x - 1",
          .options = std::move(options),
          .back_end = pm::explain<Prime>().back_end};
}

TEST(Planner, AnswersAtRunTimeExactlyAsTheCompilerDoes) {
  EXPECT_EQ(pm::plan_product(question()).text, pm::explain<Prime>().text);
  using Dense = pm::Ring<1024, "x^40 + x^39 + 1">;
  EXPECT_EQ(
      pm::plan_product({.q = 1024, .f = "x^40 + x^39 + 1", .bound = 2, .weight = 9, .back_end = "portable"})
          .text,
      (pm::explain<Dense, pm::Small<Dense, 2, 9>, pm::simd::Portable>().text));
}

TEST(Planner, SpellsEachRunnerUpSoThatItCanBeNamed) {
  for (const char* f : {"x^200 - x - 1", "x^256 + 1", "x^96 - x^48 + 1", "x^77 - 1"}) {
    for (const std::int64_t q : {4591, 2048, 7681, 1000}) {
      std::istringstream lines(pm::plan_product({.q = q, .f = f}).text);
      int rank = 0;
      for (std::string line; std::getline(lines, line);) {
        if (line.find("16-bit: Plan<") == std::string::npos) continue;
        const std::string named =
            pm::plan_product({.q = q, .f = f, .options = line.substr(line.find("Plan<"))}).text;
        const std::string ranked =
            pm::plan_product({.q = q, .f = f, .options = "RunnerUp<" + std::to_string(rank++) + ">"}).text;
        EXPECT_EQ(ranked.substr(0, named.size()), named) << line;
      }
      EXPECT_GT(rank, 1);
    }
  }
}

TEST(Planner, TheGoalOfLeastMemoryTakesLess) {
  using Ntru = pm::Ring<2048, "x^509 - 1">;
  const pm::Explanation fast = pm::explain<Ntru>(), lean = pm::explain<Ntru, pm::goal::LeastMemory>();
  EXPECT_LT(lean.scratch_bytes + lean.table_bytes, fast.scratch_bytes + fast.table_bytes);
  check_products<Ntru, pm::Poly<Ntru>, pm::goal::LeastMemory>(cyclic<Ntru>());
}

TEST(Planner, RefusesWithTheCompilersSentence) {
  const auto refusal = [](const pm::PlanQuestion& q) {
    const pm::PlanAnswer answer = pm::plan_product(q);
    return answer.found ? "found" : answer.text;
  };
  EXPECT_EQ(refusal({.q = 4591, .f = "x^761 - y - 1"}),
            "polymul: cannot read \"x^761 - y - 1\": one variable only");
  EXPECT_EQ(refusal({.q = -5, .f = "x + 1"}), "polymul: the modulus q must be at least 2");
  EXPECT_EQ(refusal(question("Rader<7>")),
            "polymul: Rader<7> needs a 7th root of unity, and 7 does not divide q - 1 = 4590");
  EXPECT_EQ(refusal({.q = 7, .f = "x + 1", .back_end = "MMX"}).substr(0, 35),
            "polymul: there is no back end \"MMX\"");
}

}  // namespace
}  // namespace compiled
