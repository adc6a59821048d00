// Each policy on every 16-bit lane and, in the whole suite, every constant.
#include <gtest/gtest.h>

#include <polymul/plan/vocabulary.hpp>
#include <polymul/simd/dispatch.hpp>

#include "../support/suite.hpp"
#include "lane_blocks.hpp"
#include "moduli.hpp"

namespace facts {
namespace {

/// Tests x for divisibility by q = odd·2^k with one product. Needs |x| < 2^30.
class Multiples {
 public:
  explicit Multiples(Int q)
      : offset_(static_cast<std::uint32_t>(round_up(two_to(30), q))),
        twos_(static_cast<std::uint32_t>(two_to(twos_in(q)) - 1)),
        inverse_(static_cast<std::uint32_t>(Montgomery::inverse_of_modulus({q >> twos_in(q), 32}))),
        most_(static_cast<std::uint32_t>(UINT32_MAX / (q >> twos_in(q)))) {}

  /// Returns 0 for a multiple.
  std::uint32_t misses(int x) const {
    const std::uint32_t y = static_cast<std::uint32_t>(x) + offset_;
    return (y & twos_) | (y * inverse_ > most_ ? 1U : 0U);
  }

 private:
  std::uint32_t offset_, twos_, inverse_, most_;
};

/// True if P multiplies each lane of one sign by b as it states. A stated range grows with |a|, so the lanes
/// go by size, and the range is worked out anew only for a result that is outside the last one.
template <class P, class Blocks>
bool holds_for_sign(Blocks& e, Zq z, std::int16_t b, int sign) {
  Int values[2] = {};
  P::precompute(z, b, values);
  const typename Blocks::Block parts[2] = {e.constant(values, 0), e.constant(values, 1)};
  const Multiples multiples(z.q);
  Range stated{1, 0};
  NarrowBlock::Block a;
  for (std::size_t i = 0; i < block_size; ++i) a[i] = static_cast<std::int16_t>(sign > 0 ? i : ~i);
  const NarrowBlock::Block step = NarrowBlock::literal(sign * Int{block_size});
  for (std::size_t done = 0; done < 32768; done += block_size, a = NarrowBlock::add(a, step)) {
    const NarrowBlock::Block r = e.result(P::multiply(e, z, e.operand(a), +parts));
    std::uint32_t misses = 0;
    std::int16_t least = INT16_MAX, most = INT16_MIN;
    for (std::size_t i = 0; i < block_size; ++i) misses |= multiples.misses(r[i] - a[i] * b);
    for (const std::int16_t x : r) least = smaller(least, x), most = larger(most, x);
    if (misses == 0 && stated.contains({least, most})) continue;
    for (std::size_t i = 0; i < block_size; ++i) {
      const bool congruent = misses == 0 || (r[i] - a[i] * b) % z.q == 0;
      if (congruent && stated.contains({r[i], r[i]})) continue;
      stated = P::range(z, {a[i], a[i]}, {true, b});
      if (!P::range(z, {a[i], a[i]}, {}).contains(stated)) return false;
      // From here on nothing is promised, and the recorder reduces a first.
      if (!lane_range(16).contains(stated)) return true;
      if (!congruent || !stated.contains({r[i], r[i]})) return false;
    }
  }
  return true;
}

/// Returns the first constant and modulus for which P is not as it states, or an empty string.
template <class P, class Blocks = NarrowBlock>
std::string first_untruth(Blocks e = {}) {
  for (const Int q : moduli_of<P>(16, {3, 17, 257, 3329, 4590, 4591, 7681, 12289, 16383})) {
    const Zq z{q, 16};
    const Int stride = suite::is_whole() ? 1 : q / 100 + 1, last = z.center().high;
    for (Int b = z.center().low; b < last + stride; b += stride) {
      const auto constant = static_cast<std::int16_t>(smaller(b, last));
      if (!holds_for_sign<P>(e, z, constant, 1) || !holds_for_sign<P>(e, z, constant, -1))
        return std::to_string(constant) + " mod " + std::to_string(q);
    }
  }
  return {};
}

template <class P>
class EveryLane : public testing::Test {};

// `SpecialForm` multiplies as `Montgomery` does, and `RefinedBarrett` as `Barrett`.
using Multipliers = testing::Types<Montgomery, Barrett, NearestBarrett, FloorBarrett, ApproximateBarrett,
                                   HalfApproximateBarrett, Plantard, KRed<1>, KRed<2>, Fermat>;
TYPED_TEST_SUITE(EveryLane, Multipliers, );

TYPED_TEST(EveryLane, IsMultipliedAsThePolicyStates) { EXPECT_EQ(first_untruth<TypeParam>(), ""); }

TEST(EveryLaneOfARegister, IsMultipliedAsBroadPlantardStates) {
  EXPECT_EQ(first_untruth<BroadPlantard>(RegisterBlock{CortexM4::machine(16)}), "");
  EXPECT_EQ(first_untruth<BroadPlantard>(RegisterBlock{CortexM3::machine(16)}), "");
}

struct RangeOneShort : Montgomery {
  static Range range(Zq z, Range a, Factor b) { return Montgomery::range(z, a, b) + Range{0, -1}; }
};

struct WrongConstant : Barrett {
  static void precompute(Zq z, Int b, Int* parts) { Barrett::precompute(z, b == 1664 ? b - 1 : b, parts); }
};

TEST(PlantedUntruths, AreFoundAmongTheLanes) {
  EXPECT_NE(first_untruth<RangeOneShort>(), "");
  EXPECT_EQ(first_untruth<WrongConstant>(), "1664 mod 3329");
}

}  // namespace
}  // namespace facts
