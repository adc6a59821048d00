#include <gtest/gtest.h>

#include <polymul/simd/policy.hpp>

#include "../support/oracle.hpp"

namespace polymul::detail {
namespace {

/// Stands in for the emitter, and computes each primitive on one lane.
struct OneLane {
  int bits;

  Int literal(Int value) const { return wrap(value, bits); }
  Int add(Int a, Int b) const { return wrap(a + b, bits); }
  Int sub(Int a, Int b) const { return wrap(a - b, bits); }
  Int mul_low(Int a, Int b) const { return wrap(a * b, bits); }
  Int mul_high(Int a, Int b) const { return a * b >> bits; }
  Int mul_round(Int a, Int b) const { return wrap((a * b + two_to(bits - 2)) >> (bits - 1), bits); }
};

template <class P>
class EachPolicy : public testing::Test {
 protected:
  /// Checks b against `count` inputs that start at the lowest lane and are `stride` apart.
  static void check(Zq z, Int b, Int stride, Int count) {
    OneLane lane{z.bits};
    Int parts[2] = {};
    P::precompute(z, b, parts);
    ASSERT_TRUE(lane_range(z.bits).contains({smaller(parts[0], parts[1]), larger(parts[0], parts[1])}));
    for (Int i = 0; i < count; ++i) {
      const Int a = wrap(two_to(z.bits - 1) + i * stride, z.bits), r = P::multiply(lane, z, a, parts);
      const bool right = (r - a * b) % z.q == 0 && P::range(z, {a, a}, {true, b}).contains({r, r}) &&
                         P::range(z, {a, a}, {}).contains({r, r});
      ASSERT_TRUE(right) << a << " * " << b << " mod " << z.q << " gave " << r;
    }
  }
};

using Policies = testing::Types<Montgomery, Barrett, FloorBarrett>;
TYPED_TEST_SUITE(EachPolicy, Policies, );

TYPED_TEST(EachPolicy, StaysWithinItsStatedRangeOnEverySixteenBitInput) {
  int checked = 0;
  for (const Int q : {3, 257, 3329, 4590, 7681, 12289, 26209, 32749}) {
    const Zq z{q, 16};
    if (!TypeParam::refusal(z).empty()) continue;
    for (Int b = z.centre().low; b <= z.centre().high; b += q / 61 + 1, ++checked)
      this->check(z, b, 1, 65536);
    this->check(z, z.centre().high, 1, 65536);
  }
  EXPECT_GT(checked, 0);
}

TYPED_TEST(EachPolicy, StaysWithinItsStatedRangeOnSampledThirtyTwoBitInputs) {
  std::mt19937_64 random(1);
  int checked = 0;
  for (const Int q : {65537, 8380417, 1000000006, 1073479681, 0x7fe01001}) {
    const Zq z{q, 32};
    if (!TypeParam::refusal(z).empty()) continue;
    for (int i = 0; i < 100; ++i, ++checked)
      this->check(z, centred(i < 2 ? q / 2 + i : static_cast<Int>(random() >> 1), q),
                  i % 2 == 0 ? -1 : 2654435761, 2000);
  }
  EXPECT_GT(checked, 0);
}

}  // namespace
}  // namespace polymul::detail
