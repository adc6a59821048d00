// Each block and policy, in plans that are spelled out, over many moduli and sizes, through the interpreter.
#include <gtest/gtest.h>

#include <fmt/format.h>

#include <polymul/fft/bruun.hpp>
#include <polymul/plan/layout.hpp>

#include "../support/interpreted.hpp"

namespace interpreted {
namespace {

using oracle::Int;
using oracle::Ring;

Ring ring(Int q, int n, Int constant, int exponent = 0, Int coefficient = 0) {
  Coefficients f(static_cast<std::size_t>(n) + 1);
  f[static_cast<std::size_t>(exponent)] = coefficient;
  f.front() += constant, f.back() = 1;
  return {q, f};
}

/// Returns the least prime that is 1 mod `order` above each of several sizes, up to the limit of the lanes.
std::vector<Int> primes(Int order) {
  std::vector<Int> found;
  for (const Int floor : {Int{2}, Int{7000}, Int{28000}, Int{1} << 22, (Int{1} << 31) - 2000000}) {
    const Int p = oracle::prime_above(floor, order);
    if (found.empty() || p > found.back()) found.push_back(p);
  }
  return found;
}

void expect_right(const Ring& ring, const std::string& plan, Int bound = 0, int count = 1) {
  for (const auto& [name, target] : targets()) {
    EXPECT_EQ(check(ring, plan_for(job_for(ring, bound, 0, count), target, plan), 1), "")
        << name << ": " << plan << " in " << describe(ring);
  }
}

void expect_refused(const Ring& ring, const std::string& plan, const std::string& cause) {
  for (const auto& [name, target] : targets()) {
    const std::string refusal = plan_for(job_for(ring), target, plan).refusal.chars;
    EXPECT_NE(refusal.find(cause), std::string::npos) << name << ": " << plan << " gave \"" << refusal << '"';
  }
}

TEST(CooleyTukey, AgreesWithSchoolbookInEveryRadixAndMixture) {
  for (const int r : {2, 3, 4, 5, 6, 8, 9, 12, 15}) {
    for (const Int q : primes(Int{8} * r * r)) {
      expect_right(ring(q, 4 * r * r, 1), fmt::format("CooleyTukey<{}, 2>", r));
      expect_right(ring(q, 48 * r, -1), fmt::format("CooleyTukey<2, 2>, CooleyTukey<{}>, CooleyTukey<2>", r));
    }
  }
  for (const Int q : primes(180))
    expect_right(ring(q, 450, 1), "CooleyTukey<3, 2>, CooleyTukey<5>, CooleyTukey<2>", 0, 3);
}

TEST(AllOnes, ReduceThroughTheCyclicRingWithoutADivision) {
  for (const std::size_t n : {6U, 7U, 15U, 16U, 17U, 31U, 48U, 100U}) {
    for (const Int q : {2, 3, 1000, 2048, 7681, 32749, 65536, 8380417, 2147483647}) {
      const Ring all_ones{q, Coefficients(n + 1, 1)};
      expect_right(all_ones, "", static_cast<Int>(n % 2));
      EXPECT_NE(plan_for(job_for(all_ones), engine::target_of<engine::Neon>).ending, engine::Ending::divide);
    }
  }
}

TEST(Rader, AgreesWithSchoolbookForEveryPrimeUpTo41) {
  for (const int p : {3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41}) {
    for (const Int q : primes(Int{4} * p)) {
      expect_right(ring(q, 16 * p, 1), fmt::format("CooleyTukey<2>, Rader<{}>", p));
      expect_right(ring(q, 8 * (p - 1) - 1, -1, 1, -1), fmt::format("TruncatedRader<{}>, CooleyTukey<2>", p));
    }
  }
}

TEST(TruncatedRader, SplitsACyclotomicModulusItself) {
  for (const int p : {5, 7, 17}) {
    Coefficients f(static_cast<std::size_t>(12 * (p - 1) + 1));
    for (std::size_t i = 0; i < f.size(); i += 12) f[i] = 1;
    for (const Int q : primes(Int{2} * p)) {
      const std::string plan = fmt::format("TruncatedRader<{}>, CooleyTukey<2>", p);
      EXPECT_FALSE(plan_for(job_for({q, f}), engine::target_of<engine::Neon>, plan).start.embedded);
      expect_right({q, f}, plan);
    }
  }
}

TEST(DenseDft, AgreesWithSchoolbook) {
  for (const int r : {3, 4, 7, 10, 17}) {
    for (const Int q : primes(Int{4} * r))
      expect_right(ring(q, 16 * r, 1), fmt::format("DenseDft<{}>, CooleyTukey<2>", r));
  }
}

TEST(VectorRadix, AgreesWithSchoolbook) {
  for (const auto& [a, b] : {std::pair{3, 2}, {2, 5}, {4, 3}}) {
    for (const Int q : primes(Int{4} * a * b))
      expect_right(ring(q, 16 * a * b, 1), fmt::format("CooleyTukey<2>, VectorRadix<{}, {}>", a, b));
  }
}

TEST(TrinomialSplit, AgreesWithSchoolbook) {
  for (const Int q : primes(96)) {
    for (const Int middle : {1, -1})
      expect_right(ring(q, 96, 1, 48, middle), "TrinomialSplit, CooleyTukey<2, 4>");
    expect_right(ring(q, 60, 5, 7, 3), "TrinomialSplit, CooleyTukey<2, 3>");
  }
  expect_right(ring(900, 96, 1, 48, -1), "Switch<7681, 12289>, TrinomialSplit, CooleyTukey<2, 4>");
}

TEST(Truncated, AgreesWithSchoolbook) {
  for (const auto& [r, k] : {std::pair{4, 3}, {8, 5}, {8, 7}, {16, 11}, {6, 5}}) {
    for (const Int q : primes(Int{4} * r))
      expect_right(ring(q, 16 * k, -1, 1, -1), fmt::format("Truncated<{}, {}>, CooleyTukey<2, 2>", r, k));
  }
}

TEST(GoodThomas, AgreesWithSchoolbookForAnyBlocksAlongTheAxes) {
  for (const Int q : primes(1680)) {
    expect_right(ring(q, 768, -1), "GoodThomas<CooleyTukey<3>, CooleyTukey<2, 4>>");
    expect_right(ring(q, 192, -1), "GoodThomas<CooleyTukey<2, 4>, DenseDft<3>>");
    expect_right(ring(q, 200, -1, 1, -1),
                 "GoodThomas<Rader<7>, Plan<CooleyTukey<2>, CooleyTukey<2>>>, CooleyTukey<2>");
    expect_right(ring(q, 90, -1), "GoodThomas<CooleyTukey<5>, CooleyTukey<3>, CooleyTukey<2>>");
    expect_right(ring(q, 384, 1), "CooleyTukey<2, 3>, CooleyTukey<3>, Toeplitz, Karatsuba<1>");
  }
}

TEST(Twist, MakesEveryPieceCyclic) {
  for (const Int q : primes(384)) {
    expect_right(ring(q, 192, 1), "CooleyTukey<2, 4>, Twist, GoodThomas<CooleyTukey<3>, CooleyTukey<2>>");
    expect_right(ring(q, 64, -1), "CooleyTukey<2>, Twist, CooleyTukey<2, 2>");
  }
}

TEST(Bruun, AgreesWithSchoolbookWhereThereIsNoFourthRootOfUnity) {
  for (const Int q : {31, 4591, 8191, 524287, 2147483647}) {
    for (const Int constant : {1, -1}) expect_right(ring(q, 32, constant), "Bruun<2>");
    expect_right(ring(q, 128, 1), q == 4591 ? "Bruun<3>" : "Bruun<4>");
  }
  expect_right(ring(4591, 64, 1, 32, 1229), "Bruun<2>");
  expect_right(ring(4591, 32, 256), "Bruun<2>");
  expect_right(ring(7681, 64, 1), "Bruun<3>", 0, 2);
}

TEST(Bruun, FindsThePublishedFactorsMod4591) {
  const engine::Layout layout =
      engine::lay_out(plan_for(job_for(ring(4591, 32, 1)), engine::target_of<engine::Avx2>, "Bruun<2>"), 0);
  const engine::Trinomials &first = layout.levels[1].shape.trinomials,
                           &second = layout.levels[2].shape.trinomials;
  EXPECT_EQ((Coefficients{first.alpha[0], first.beta[0], second.alpha[0], second.alpha[2]}),
            (Coefficients{1229, 1, 58, 2116}));
}

TEST(Schonhage, AgreesWithSchoolbookOverOddModuliAndPowersOfTwo) {
  for (const Int q : {3, 2048, 4591, 32767, 1 << 20, 2147483647}) {
    for (const Int constant : {1, -1}) {
      expect_right(ring(q, 128, constant), "Schonhage<16>");
      expect_right(ring(q, 48, constant), "Schonhage<4>");
    }
    expect_right(ring(q, 47, -1, 1, -1), "Embed<96>, TruncatedSchonhage<16>");
    expect_right(ring(q, 256, 1), "Schonhage<8>, Nussbaumer<4>");
  }
  for (const Int q : primes(3)) expect_right(ring(q, 96, -1), "Schonhage<24>");
}

TEST(Nussbaumer, AgreesWithSchoolbookOverOddModuliAndPowersOfTwo) {
  for (const Int q : {3, 2048, 8192, 4591, 1 << 20, 2147483647}) {
    expect_right(ring(q, 64, 1), "Nussbaumer<8>");
    expect_right(ring(q, 48, 1), "Nussbaumer<4>", 3, 2);
    expect_right(ring(q, 256, 1), "Nussbaumer<16>, Nussbaumer<4>");
  }
}

TEST(Toom, AgreesWithSchoolbookWholeStridedAndAsAMatrix) {
  for (const int k : {2, 3, 4, 5}) {
    for (const Int q : {2, 2048, 8192, 1 << 16, 1 << 25, 11, 4591, 32749, 2147483647}) {
      expect_right(ring(q, 21 * k, 3, 9, 1), fmt::format("Toom<{}>, Karatsuba<1>", k));
      expect_right(ring(q, 21 * k, -1), fmt::format("Toeplitz, Karatsuba<1>, Toom<{}>", k), 1, 2);
      expect_right(ring(q, 16 * k, k % 2 == 0 ? 1 : -1), fmt::format("Stride<{0}>, Toom<{0}>", k));
    }
  }
}

TEST(Toeplitz, AgreesWithSchoolbookForEveryKindOfTrinomial) {
  for (const Int q : {3, 4096, 4591, 2147483647}) {
    for (const int n : {2, 15, 16, 37}) {
      for (const auto& [a, b] : {std::pair{1, 1}, {0, 1}, {0, -1}, {0, 0}, {0, 6}, {7, -5}})
        expect_right(ring(q, n, -b, 1, -a), "Toeplitz, Karatsuba<2>");
    }
  }
}

TEST(Policies, EachGivesTheSameProductsUnderEveryModulusThatItTakes) {
  for (const char* policy :
       {"Montgomery", "Barrett", "FloorBarrett", "ApproximateBarrett", "Plantard", "HalfApproximateBarrett",
        "RefinedBarrett", "KRed", "KRed2x", "SpecialForm", "Fermat"}) {
    int taken = 0;
    for (const Int q : {257, 3329, 7681, 12289, 18433, 32257, 65537, 8380417, 469762049, 2013265921}) {
      const Ring r = ring(q, 128, 1);
      const std::string plan = fmt::format("{}, CooleyTukey<2, 6>", policy);
      if (!plan_for(job_for(r), engine::target_of<engine::Avx2>, plan).refusal.empty()) continue;
      expect_right(r, plan);
      ++taken;
    }
    EXPECT_GE(taken, 2) << policy;
  }
}

TEST(Refusals, NameTheStepAndTheMissingCondition) {
  const Ring prime = ring(3329, 256, 1), power = ring(1 << 30, 256, 1);
  expect_refused(ring(3329, 272, -1), "Rader<17>",
                 "Rader<17> needs a 17th root of unity, and 17 does not divide q - 1");
  expect_refused(prime, "Rader<9>", "Rader<9> needs an odd prime");
  expect_refused(prime, "CooleyTukey<2, 2>", "pieces of degree 64, and the base product takes at most 24");
  expect_refused(prime, "CooleyTukey<2>, Toeplitz",
                 "degree 128, and the base product takes at most 24, or 64 in whole vectors");
  expect_refused(prime, "CooleyTukey<2, 4>, Karatsuba<1>", "Toom<2> needs a whole product");
  expect_refused(prime, "GoodThomas<CooleyTukey<2>, CooleyTukey<2>>",
                 "GoodThomas<2, 2> needs pieces mod x^m - 1");
  expect_refused(prime, "GoodThomas<Twist, CooleyTukey<2>>", "Twist is not one");
  expect_refused(prime, "Stride<4>", "the last step needs another after it");
  expect_refused(prime, "Schonhage<64>", "Schonhage<64> needs a root of unity of order 128");
  expect_refused(prime, "Fermat", "Fermat needs q = 2^(2^t) + 1");
  expect_refused(prime, "Switch<7681, 7681>", "names 7681 twice");
  expect_refused(prime, "Switch<7683>", "7683 is not one");
  expect_refused(ring(4591, 64, 1), "Bruun<4>", "Bruun cannot factor x^8");
  expect_refused(ring(15, 48, 1), "Toom<3>", "Toom<3> needs to divide by 3");
  expect_refused(ring(1000, 32, 1), "Karatsuba<2>", "needs Switch");
  expect_refused(power, "Toom<4>, Karatsuba<1>",
                 "Toom<4> brings the bits lost to 3, and lanes of 32 bits have only 2 to spare");
  expect_refused(power, "Pad<128>, Karatsuba<3>", "Pad<128> is too short");
  for (const char* text :
       {"Rader", "Rader<", "Rader<x>", "Rader<3> Twist", "Radar<3>", "Twist,", "Rader<99999999999>"})
    expect_refused(prime, text, "cannot read the plan");
}

}  // namespace
}  // namespace interpreted
