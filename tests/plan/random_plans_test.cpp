// Strings steps together at random. Whatever the planner does not refuse must be right.
#include <gtest/gtest.h>

#include <fmt/core.h>

#include "../support/interpreted.hpp"

namespace interpreted {
namespace {

using oracle::Int;

class PlanSource {
 public:
  explicit PlanSource(std::uint64_t seed) : random_(seed) {}

  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[random_() % items.size()];
  }

  oracle::Ring ring() {
    const auto n = pick<std::size_t>({1, 2, 6, 8, 12, 16, 20, 23, 24, 30, 32, 48, 60, 64, 96, 120, 128});
    Coefficients f(n + 1);
    f[pick<std::size_t>({0, 0, 0, 1, n / 2, n - 1})] = pick({-1, 1, 3});
    f[0] = pick({-1, -1, 1, 1, 0, 4});
    f[n] = 1;
    return {pick<Int>({2, 3, 257, 1000, 4096, 4591, 7681, 20161, 30241, 65536, 65537, 1 << 24, 94391809,
                       2013265921}),
            f};
  }

  std::string plan() {
    std::string text =
        pick<std::string>({"", "", "", "", fmt::format("Embed<{}, {}>, ", length(), pick({1, 1, -1, 0, 2})),
                           fmt::format("Pad<{}>, ", length())});
    text += pick({"", "", "", "", "Switch<20161, 30241>, ", "Switch<2013265921, 469762049, 7681>, "});
    text += pick({"", "", "", "", "", "", "Plantard, ", "KRed, ", "KRed2x, ", "ApproximateBarrett, ",
                  "SpecialForm, ", "Barrett, "});
    for (int steps = pick({0, 1, 1, 2, 2, 2, 3, 3}); steps > 0; --steps) text += step() + ", ";
    return text + "Speed";
  }

 private:
  int length() { return pick({16, 24, 48, 60, 64, 90, 96, 128, 192, 240, 256}); }

  std::string step() {
    const int a = pick({0, 1, 2, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8, 16}), b = pick({0, 1, 1, 2, 2, 3, 4});
    const char* const form =
        pick({"CooleyTukey<{0}, {1}>", "CooleyTukey<2, {1}>", "Rader<{0}>", "DenseDft<{0}>",
              "VectorRadix<{0}, {1}>", "TruncatedRader<{0}>", "Truncated<{0}, {1}>", "TrinomialSplit",
              "Twist", "Bruun<{1}>", "Schonhage<{0}>", "TruncatedSchonhage<{0}>", "Nussbaumer<{0}>",
              "Toom<{0}>", "Karatsuba<{1}>", "Toeplitz", "Stride<{0}>", "Stride<{0}>, Toom<{0}>",
              "GoodThomas<CooleyTukey<{0}>, CooleyTukey<2, {1}>>"});
    return fmt::format(fmt::runtime(form), a, b);
  }

  std::mt19937_64 random_;
};

class RandomPlans : public testing::TestWithParam<int> {};

TEST_P(RandomPlans, AreRefusedOrAgreeWithSchoolbook) {
  PlanSource source(static_cast<std::uint64_t>(GetParam()));
  for (int accepted = 0; accepted < 900;) {
    const oracle::Ring ring = source.ring();
    const std::string text = source.plan();
    const engine::Job job = job_for(ring, source.pick({0, 0, 1}), 0, source.pick({1, 1, 2}));
    for (const auto& [name, target] : targets()) {
      engine::Plan plan = plan_for(job, target, text);
      if (!plan.refusal.empty()) continue;
      plan.job.count = std::min(job.count, plan.capacity);
      ++accepted;
      SCOPED_TRACE(fmt::format("{}: {} in {}", name, text, describe(ring)));
      ASSERT_EQ(check(ring, plan, 1, accepted % 3 == 0), "");
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomPlans, testing::Range(0, 4));

}  // namespace
}  // namespace interpreted
