#include <gtest/gtest.h>

#include <polymul/arith/policy/check.hpp>
#include <polymul/plan/vocabulary.hpp>

#include "../support/oracle.hpp"

namespace polymul::detail {
namespace {

template <class P>
class EachPolicy : public testing::Test {
 protected:
  /// Checks b against `count` inputs that start at the lowest lane and are `stride` apart.
  static void check(Zq z, Int b, Int stride, Int count) {
    OneLane lane{z.bits};
    Int parts[2] = {};
    P::precompute(z, b, parts);
    for (Int i = 0; i < count; ++i) {
      const Int a = wrap(two_to(z.bits - 1) + i * stride, z.bits);
      ASSERT_TRUE(multiplies_as_stated<P>(z, a, b, parts)) << a << " * " << b << " mod " << z.q;
      if constexpr (policy_of<P>.known.exists) {
        if (P::knows(z, b)) {
          const Int r = P::multiply_known(lane, z, a, b);
          const Range stated = P::known_range(z, {a, a}, b);
          ASSERT_TRUE(stated.contains({r, r}) && (r - a * b) % z.q == 0) << a << " * " << b << " mod " << z.q;
        }
      }
      if constexpr (policy_of<P>.reduces) {
        const Int r = P::reduce(lane, z, a);
        const Range stated = P::reduced_range(z, {a, a});
        ASSERT_TRUE(!lane_range(z.bits).contains(stated) || (stated.contains({r, r}) && (r - a) % z.q == 0))
            << a << " mod " << z.q;
      }
    }
  }
};

using Policies =
    testing::Types<Montgomery, Barrett, NearestBarrett, FloorBarrett, ApproximateBarrett,
                   HalfApproximateBarrett, RefinedBarrett, Plantard, KRed<1>, KRed<2>, SpecialForm, Fermat>;
TYPED_TEST_SUITE(EachPolicy, Policies, );

TYPED_TEST(EachPolicy, StaysWithinItsStatedRangeOnEverySixteenBitInput) {
  int checked = 0;
  for (const Int q : {3, 257, 3329, 4590, 7681, 12289, 26209, 29123, 32749}) {
    const Zq z{q, 16};
    if (!TypeParam::refusal(z).empty()) continue;
    for (Int b = z.center().low; b <= z.center().high; b += q / 23 + 1, ++checked)
      this->check(z, b, 1, 65536);
    this->check(z, z.center().high, 1, 65536);
    for (Int b = 1; absolute(b) <= q / 2; b *= -2) this->check(z, b, 1, 65536);
  }
  EXPECT_GT(checked, 0);
}

TYPED_TEST(EachPolicy, StaysWithinItsStatedRangeOnSampledThirtyTwoBitInputs) {
  std::mt19937_64 random(1);
  int checked = 0;
  for (const Int q : {12289, 65537, 8380417, 1000000006, 1073479681, 0x7fe01001}) {
    const Zq z{q, 32};
    if (!TypeParam::refusal(z).empty()) continue;
    for (int i = 0; i < 100; ++i, ++checked)
      this->check(z, centered(i < 2 ? q / 2 + i : static_cast<Int>(random() >> 1), q),
                  i % 2 == 0 ? -1 : 2654435761, 2000);
    for (Int b = 1; absolute(b) <= q / 2; b *= -2) this->check(z, b, 2654435761, 2000);
  }
  EXPECT_GT(checked, 0);
}

TEST(KRed, FindsThePublishedFormOf12289) {
  const KForm form = KForm::of({12289, 32});
  EXPECT_EQ((std::vector<Int>{form.k, form.m, form.l}), (std::vector<Int>{3, 12, 1}));
}

TEST(KRed, TakesOneProductWhereALaneHoldsIt) {
  Machine m{.name = "",
            .bits = 32,
            .lanes = 1,
            .segment = 1,
            .tile = 4,
            .broad = {},
            .pools_literals = false,
            .broadcast_width = 1};
  m.set_cost(Primitive::mul_high, 1);
  EXPECT_EQ(policy_of<KRed<1>>.cost(m, 12289), 0);
  EXPECT_EQ(policy_of<KRed<1>>.cost(m, 8380417), 1);
}

TEST(RefinedBarrett, GivesTheCenteredResidueInThePapersExample) {
  const Zq z{114826273, 32};
  EXPECT_EQ(RefinedBarrett::known_range(z, symmetric(two_to(30)), 774).magnitude(), z.q / 2);
}

TEST(SpecialForm, HasThePublishedRangeAt7681) {
  const Range range = SpecialForm::reduced_range({7681, 16}, lane_range(16));
  EXPECT_EQ(range.low, -32768 + 4 * 7681);
  EXPECT_EQ(range.high, 32768 - 3 * 7681 - 1);
}

}  // namespace
}  // namespace polymul::detail
