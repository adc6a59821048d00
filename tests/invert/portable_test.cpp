// One small ring for each method, light enough for every target.
#include "check.hpp"

namespace inversion {
namespace {

TEST(Inversion, IsRightModTwo) { check<RandomRing<2, 45>>(3); }
TEST(Inversion, IsRightModThree) { check<pm::Ring<3, "x^270 - x - 1">>(1); }
TEST(Inversion, IsRightModANarrowPrime) { check<RandomRing<7681, 70>>(3); }
TEST(Inversion, IsRightModAWidePrime) { check<RandomRing<2147483647, 21>>(3); }
TEST(Inversion, IsRightModAProductOfPrimePowers) { check_in_workspace<pm::Ring<360, pm::cyclotomic(13)>>(3); }

template <Int P>
void check_own_jumps() {
  using Kernel = typename pm::detail::Backends::Best::Jumps<P>;
  if constexpr (Kernel::pays_at(1000) && !pm::detail::Backends::Best::optional) {
    for (const Int sign : {1, -1}) check_extreme_product<Kernel, P>(Kernel::bound, sign * Kernel::bound);
  }
}

TEST(Inversion, ByJumpsDoesNotOverflowOnTheLargestCoefficients) {
  check_extreme_product<pm::detail::PortableJumps<4591>, 4591>(2295, -2295);
  check_own_jumps<5>(), check_own_jumps<7879>(), check_own_jumps<12289>(), check_own_jumps<18433>();
}

TEST(Inversion, OfABatchGivesEachInverse) {
  using P = pm::Poly<pm::Ring<360, pm::cyclic(13)>>;
  const std::array<P, 3> in = {P::from({7}), P::from({0, 1}), P::from({1, 30})};
  std::array<P, 3> out;
  ASSERT_TRUE(pm::declassify(pm::invert(out, in)));
  for (std::size_t i = 0; i < in.size(); ++i) EXPECT_TRUE(out[i] * in[i] == P::from({1}));
}

}  // namespace
}  // namespace inversion
