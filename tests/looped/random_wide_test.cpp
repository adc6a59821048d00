// Seeded wide and long rings, planned at run time and checked against the oracle.
#include <gtest/gtest.h>

#include <set>

#include "primes.hpp"
#include "run_time.hpp"

namespace run_time {
namespace {

using test_primes::prime_up_to;
using wide_oracle::two_to;
using wide_oracle::Wide;

// Without GMP the oracle is quadratic, and the processor is emulated.
#ifdef POLYMUL_TEST_GMP
constexpr int seeded_rings = 400, longest_twos = 13;
#else
constexpr int seeded_rings = 100, longest_twos = 6;
#endif

Wide wide_modulus(std::mt19937_64& random) {
  const int bits = 32 + static_cast<int>(random() % 33);
  // Half of them lie just below a power of two, where the lanes have the least room.
  const Wide near = two_to(bits) - (random() % 2 == 0 ? 1 : random() % two_to(bits - 2));
  const Wide order = two_to(6 + static_cast<int>(random() % 11));
  switch (random() % 7) {
    case 0: return two_to(bits);
    case 1: return near;
    case 2: return prime_up_to(near, 2);
    case 3: {
      const Wide p = prime_up_to(two_to(bits / 2), 1024);
      return p * prime_up_to(near / p, 1024);
    }
    case 4: return prime_up_to(two_to(std::array{50, 61, 62, 64}[random() % 4]), order);
    default: return prime_up_to(near, order);
  }
}

Wide narrow_modulus(std::mt19937_64& random) {
  const int bits = 1 + static_cast<int>(random() % 31);
  switch (random() % 5) {
    case 0: return 2;
    case 1: return two_to(bits);
    case 2: return 2 + random() % (two_to(bits) - 1);
    default: return prime_up_to(two_to(bits % 2 == 0 ? 30 : std::max(bits, 20)), two_to(15));
  }
}

/// The planner's choice for the best back end and for the portable one, a runner-up, and a named policy.
std::vector<engine::LoopedPlan> plans_for(const Problem& problem, std::mt19937_64& random) {
  engine::Request ranked{}, named{};
  ranked.rank = 1 + static_cast<int>(random() % 3);
  named.rank = static_cast<int>(random() % 3);
  switch (random() % 3) {
    case 0: engine::add_policy<engine::Barrett>(named); break;
    case 1: engine::add_policy<engine::Montgomery>(named); break;
    default: engine::add_floating_point(named);
  }
  return {problem.plan({}), problem.plan({}, engine::target_of<engine::Portable>), problem.plan(ranked),
          problem.plan(named)};
}

void check_random_rings(Wide (*modulus)(std::mt19937_64&), int rings, std::size_t least_methods) {
  if (!Backend::available()) GTEST_SKIP() << "needs the tuned back end";
  std::mt19937_64 random(static_cast<Word>(rings));
  std::set<std::pair<engine::Arithmetic, int>> seen;
  for (int r = 0; r < rings; ++r) {
    const wide_oracle::Ring ring = wide_oracle::random_ring(random, modulus(random), longest_twos);
    const std::size_t n = ring.degree(), weight = random() % 4 == 0 ? 1 + random() % n : n;
    const Wide bound = random() % 3 == 0 ? std::min(ring.q / 2, two_to(static_cast<int>(random() % 40))) : 0;
    const Problem problem(ring, static_cast<engine::Int>(bound), static_cast<int>(weight),
                          random() % 4 == 0 ? 4 : 1);
    const std::vector<engine::LoopedPlan> plans = plans_for(problem, random);
    for (const auto pattern :
         {oracle::Pattern::random, oracle::Pattern::lowest, oracle::patterns[2 + r % 4]}) {
      const Words a = wide_oracle::sample(random, pattern, ring.q, n, ring.q, n);
      const Words b = wide_oracle::sample(random, pattern, ring.q, n, bound == 0 ? ring.q : bound,
                                          bound == 0 ? n : weight);
      Words expected = ring.add({}, ring.multiply(a, b), problem.job.count);
      expected.resize(plans[0].stored);
      if (ring.q == 2) {
        ASSERT_TRUE(problem.binary_sum(a, b) == expected) << "ring " << r << ", mod 2";
        seen.emplace(engine::Arithmetic{}, 0);  // The binary engine has no lanes.
      }
      for (const engine::LoopedPlan& plan : plans) {
        SCOPED_TRACE(testing::Message()
                     << "ring " << r << ": q - 1 = " << static_cast<Word>(ring.q - 1) << ", n = " << n << ", "
                     << plan.method.policy() << " on " << plan.method.lanes << " lanes");
        ASSERT_TRUE(problem.sum(plan, a, b) == expected);
        seen.emplace(plan.method.arithmetic, plan.method.lanes);
      }
    }
  }
  EXPECT_TRUE(seen.size() >= least_methods);
}

TEST(RandomWideRings, AgreeWithTheOracleUnderEveryMethod) {
  check_random_rings(wide_modulus, seeded_rings, 4);
}

TEST(RandomWideRings, SoDoNarrowModuliOnLoopedPlans) {
  check_random_rings(narrow_modulus, seeded_rings / 3, 5);
}

// The degrees pass through every number of blocks up to `most`, and lie around the ends of words.
TEST(RandomWideRings, Mod2EveryLengthAndShiftOfBitsIsRight) {
  if (!Backend::available()) GTEST_SKIP() << "needs the tuned back end";
  constexpr std::size_t most = longest_twos > 6 ? 80 : 4;
  std::mt19937_64 random(2);
  for (std::size_t words = 1; words <= 2 * most; ++words) {
    for (const std::size_t n : {64 * words - 1, 64 * words, 64 * words - random() % 62}) {
      const std::size_t middle = words % 3 == 0 && n > 128 ? n / 128 * 64 : 1 + random() % (n * 2 / 3);
      const wide_oracle::Ring ring = wide_oracle::ring(2, {{n, 1}, {middle, 1}, {0, 1}});
      const Problem problem(ring, 0, static_cast<int>(n), words % 2 == 0 ? 1 : 3);
      const Words a = wide_oracle::sample(random, oracle::Pattern::random, 2, n, 2, n),
                  b = wide_oracle::sample(random, oracle::Pattern::random, 2, n, 2, n);
      Words expected = ring.multiply(a, b);
      expected.resize(static_cast<std::size_t>(engine::padded(static_cast<int>(n))));
      ASSERT_TRUE(problem.binary_sum(a, b) == expected) << "x^" << n << " + x^" << middle << " + 1";
    }
  }
}

// The reciprocal's steps run on the first part of the plan's tables, down to its least number of layers.
TEST(RandomWideRings, EveryMethodFindsTheReciprocalOfADenseF) {
  if (!Backend::available()) GTEST_SKIP() << "needs the tuned back end";
  std::mt19937_64 random(3);
  for (const engine::LoopedMethod& method : methods) {
    engine::LoopedMethods alone{};
    alone.push(method);
    int divided = 0;
    for (const Wide q : {Wide{12289}, Wide{1000}}) {
      for (const std::size_t n : {33U, 34U, 64U, 96U, 130U, 200U, 50U * longest_twos}) {
        wide_oracle::Ring ring{q, wide_oracle::sample(random, oracle::Pattern::random, q, n, q, n)};
        ring.f.push_back(1);
        Problem problem(ring, 0, static_cast<int>(n), 1);
        problem.divides_on.looped_methods = &alone;
        if (engine::LoopedSearch(problem.job, problem.root, problem.divides_on, {}).candidates.size == 0)
          continue;
        const engine::LoopedPlan plan = problem.plan({});
        const Words a = wide_oracle::sample(random, oracle::Pattern::random, q, n, q, n);
        Words expected = ring.multiply(a, a);
        expected.resize(plan.stored);
        ASSERT_TRUE(problem.sum(plan, a, a) == expected)
            << method.policy() << " on " << method.lanes << " lanes, n = " << n;
        divided += plan.ending == engine::Ending::divide ? 1 : 0;
      }
    }
    EXPECT_TRUE(divided >= 7) << method.policy() << " on " << method.lanes << " lanes";
  }
}

// In a cyclic ring, coefficients of one sign at their limit make the largest sum.
TEST(RandomWideRings, ThePrimesHoldAsManyProductsAsThePlanSays) {
  if (!Backend::available()) GTEST_SKIP() << "needs the tuned back end";
  for (int bits = 20; bits <= 64; ++bits) {
    const wide_oracle::Ring ring = wide_oracle::ring(two_to(bits), {{64, 1}, {0, -1}});
    for (const engine::Target& target : {engine::target_of<Backend>, engine::target_of<engine::Portable>}) {
      Problem problem(ring, 0, 64, 1);
      const engine::LoopedPlan plan = problem.plan({}, target);
      problem.job.count = std::min(plan.capacity, 64);
      const Words a(64, static_cast<Word>(ring.q / 2 + 1)), b(64, static_cast<Word>(ring.q / 2 - 1));
      for (const Words& other : {a, b})
        ASSERT_TRUE(problem.sum(plan, a, other) == ring.add({}, ring.multiply(a, other), problem.job.count));
    }
  }
}

}  // namespace
}  // namespace run_time
