#include <gtest/gtest.h>

#include <polymul/plan/primes.hpp>

#include <polymul/plan/layout.hpp>
#include <polymul/simd/dispatch.hpp>

#include "../support/interpreted.hpp"

namespace interpreted {
namespace {

using oracle::binomial;
using oracle::Int;

TEST(Search, ARingWithRootsOfUnityKeepsItsOwnModulus) {
  // The second constant is minus a 32nd power, and the third modulus is 7681 · 12289.
  for (const oracle::Ring& ring :
       {binomial(7937, 256, 1), binomial(9473, 256, -engine::power_mod(5, 64, 9473)),
        binomial(94391809, 256, 1)}) {
    for (const auto& [name, target] : targets()) {
      const engine::Plan plan = plan_for(job_for(ring), target);
      EXPECT_FALSE(plan.switched || plan.start.embedded) << name << ", " << describe(ring);
      EXPECT_EQ(check(ring, plan, 1), "");
    }
  }
}

TEST(Search, RefusesAPrimeThatOnlyRandomInputsFitIn) {
  const oracle::Ring ring = binomial(8192, 256, 1);
  const char* const request = "Switch<6984193>";
  for (const engine::Target& target :
       {engine::target_of<engine::Portable>, engine::target_of<engine::Xsimd>}) {
    EXPECT_TRUE(std::string(plan_for(job_for(ring, 5), target, request).refusal.chars)
                    .starts_with("Switch is too small"));
    engine::Plan forced = plan_for(job_for(ring, 3), target, request);
    EXPECT_EQ(check(ring, forced, 1), "");
    // Forced on a bound of 5, it passes pattern 0, which is random, and fails where all are -4096 and -5.
    forced.job.right.bound = 5;
    EXPECT_EQ(check(ring, forced, 1), "wrong product on pattern 1");
  }
}

TEST(Search, ChoosesByWhatTheProcessorDoesWell) {
  const auto saber = [](const engine::Target& target) {
    return plan_for(job_for(binomial(8192, 256, 1), 4, 0, 3), target);
  };
  const engine::Plan m4 = saber(engine::target_of<engine::CortexM4>),
                     m3 = saber(engine::target_of<engine::CortexM3>);
  EXPECT_TRUE(m4.machine.bits == 32 && m4.channels.size == 1) << "one prime, by long multiplies";
  EXPECT_EQ(m3.channels[0].steps[0].name(), engine::say("Nussbaumer<16>")) << "shifts, without them";

  const engine::Job ntru = job_for(binomial(2048, 677, -1), 1);
  EXPECT_EQ(engine::lay_out(plan_for(ntru, engine::target_of<engine::Neon>), 0).together, 8)
      << "Toeplitz, by lane";
  EXPECT_TRUE(engine::lay_out(plan_for(ntru, engine::target_of<engine::Avx2>), 0).windows());
  EXPECT_TRUE(plan_for(ntru, engine::target_of<engine::CortexM4>).switched);

  const engine::Plan wide = plan_for(job_for(binomial(8380417, 256, 1)), engine::target_of<engine::CortexM3>);
  EXPECT_STREQ(wide.channels[0].policy.name, "approximate Barrett");
}

std::string steps_of(const engine::Plan& plan) {
  std::string names;
  for (const engine::Step& step : plan.channels[0].steps) names += std::string(step.name().chars) + " ";
  return names;
}

TEST(Search, ChoosesATensorProductWhereThatIsCheapest) {
  // Both have roots of order 2, 3 and 5, but few of each.
  for (const oracle::Ring& ring : {binomial(4591, 761, -1), binomial(4621, 653, -1)}) {
    const engine::Plan plan = plan_for(job_for(ring), engine::target_of<engine::CortexM4>);
    EXPECT_TRUE(steps_of(plan).starts_with("GoodThomas<")) << steps_of(plan);
    EXPECT_EQ(check(ring, plan, 1), "");
  }
}

TEST(Search, ChoosesTrinomialsWhereOnlyQPlusOneHasManyTwos) {
  const oracle::Ring ring = binomial(8191, 256, 1);
  const engine::Plan plan = plan_for(job_for(ring), engine::target_of<engine::CortexM3>);
  EXPECT_TRUE(steps_of(plan).starts_with("Bruun")) << steps_of(plan);
  EXPECT_EQ(check(ring, plan, 1), "");
}

TEST(Search, PrefersOtherPrimesToToomWhereEachReductionIsAProduct) {
  const auto switches = [](Int q) {
    return plan_for(job_for(binomial(q, 64, 1)), engine::target_of<engine::Avx2>).switched;
  };
  EXPECT_TRUE(switches(1000000007));
  EXPECT_FALSE(switches(536870923)) << "a shift estimates this quotient well";
}

TEST(Search, LeastMemoryDoesNotDoubleAnImageForSpeed) {
  // There are roots for only 16 pieces.
  const engine::Job job = job_for(binomial(353, 256, 1));
  const auto windows = [&](const char* request) {
    return engine::lay_out(plan_for(job, engine::target_of<engine::Avx2>, request), 0).windows();
  };
  EXPECT_TRUE(windows("Speed"));
  EXPECT_TRUE(windows("CooleyTukey<2, 2>, Toeplitz"));
  const engine::Plan least = plan_for(job, engine::target_of<engine::Avx2>, "LeastMemory");
  EXPECT_EQ(engine::Recording(least, engine::Usage::of(job)).programs.footprint.image_of(engine::Side::right),
            512U);
}

TEST(Search, ASmallOperandMakesASwitchedPlanCheaper) {
  const oracle::Ring ring = binomial(10007, 256, 1);
  for (const auto& [name, target] : targets()) {
    EXPECT_LT(plan_for(job_for(ring, 1, 2), target).cost, plan_for(job_for(ring), target).cost) << name;
  }
}

TEST(Search, TheChosenPrimesHoldExactlyAsManyProductsAsTheySay) {
  for (const Int q : {1000, 8192, 1000000007}) {
    const oracle::Ring ring = binomial(q, 32, -1);
    for (const auto& [name, target] : targets()) {
      engine::Plan plan = plan_for(job_for(ring, 5), target);
      if (!plan.switched) continue;
      oracle::Wide product = 1;
      for (const engine::Channel& channel : plan.channels) product *= channel.q;
      EXPECT_TRUE(oracle::Wide{q / 2} * 5 * 32 * plan.capacity * 2 < product) << name << ", q = " << q;
      // The bound is rounded up, digit by digit, which may cost one product in a hundred.
      const oracle::Wide more = plan.capacity + 1 + plan.capacity / 100;
      EXPECT_TRUE(plan.capacity == engine::max_capacity || oracle::Wide{q / 2} * 5 * 32 * more * 2 >= product)
          << name << ", q = " << q << ", " << plan.capacity;
      plan.job.count = std::min(plan.capacity, 300);
      EXPECT_EQ(check(ring, plan, 1, true), "") << name << ", q = " << q;
    }
  }
}

TEST(Search, TheCapacityOfLargePrimesDoesNotOverflow) {
  // Mod 2^31 - 1 and x^1024 - 250. An overflow in a constant expression does not compile.
  constexpr engine::Int half = 1073741823;
  constexpr engine::Primes primes{{2147483629, 2147483587, 2147483579}, 3};
  constexpr int capacity = engine::capacity_of({half * half, engine::Int{1024} * 250}, primes);
  EXPECT_EQ(capacity, 16777);
}

}  // namespace
}  // namespace interpreted
