// Built with POLYMUL_XSIMD.
#include <string_view>

#include "../support/compiled.hpp"
#include "../support/primitives.hpp"

namespace compiled {
namespace {

using Xsimd = pm::simd::Xsimd;
using Narrow = pm::Ring<7681, "x^64 + 1">;
using Wide = pm::Ring<94391809, "x^32 + 1">;

TEST(Xsimd, PrimitivesAreTheInterpretersInEveryForm) { primitives::check<pm::detail::Xsimd>(); }

TEST(Xsimd, IsChosenOnlyWhereNoTunedBackEndApplies) {
  const bool tuned = pm::simd::Avx2::available() || pm::simd::Neon::available();
  EXPECT_EQ(std::string_view(pm::explain<Narrow>().back_end) == "xsimd", !tuned);
}

TEST(Xsimd, MultipliesByEachKindOfPlan) {
  using Prime = pm::Ring<4591, "x^95 - x - 1">;
  using Wrapping = pm::Ring<2048, "x^101 - 1">;
  check_products<Narrow, pm::Poly<Narrow>, Xsimd>(negacyclic<Narrow>());
  check_products<Wide, pm::Poly<Wide>, Xsimd>(negacyclic<Wide>());
  check_products<Prime, pm::Poly<Prime>, Xsimd,
                 pm::Plan<pm::fft::TruncatedRader<17>, pm::fft::CooleyTukey<3>>>(ntru_prime<Prime>());
  check_products<Wrapping, pm::Small<Wrapping, 1>, Xsimd>(cyclic<Wrapping>());
}

template <class R, class Integer>
void check_reading() {
  std::mt19937_64 random(1);
  std::array<Integer, R::degree> integers{};
  Coefficients expected;
  for (Integer& x : integers)
    x = static_cast<Integer>(random()), expected.push_back(oracle::mod(x, R::modulus));
  EXPECT_EQ(values(pm::Poly<R>::from(integers)), expected);
}

/// These name no back end, so they reach xsimd on a processor without AVX2.
TEST(Xsimd, ReadsEveryWidthAndKeepsPreparedOperands) {
  check_reading<Narrow, std::int8_t>();
  check_reading<Narrow, std::uint8_t>();
  check_reading<Narrow, std::int32_t>();
  check_reading<Wide, std::int8_t>();
  check_reading<Wide, std::uint8_t>();
  check_reading<Wide, std::int16_t>();
  check_reading<Wide, std::uint16_t>();
  std::mt19937_64 random(1);
  const Sample<pm::Poly<Narrow>> a(random, oracle::patterns[0]), b(random, oracle::patterns[0]);
  EXPECT_EQ(values(pm::prepare(a.value) * b.value), negacyclic<Narrow>().multiply(a.integers, b.integers));
}

}  // namespace
}  // namespace compiled
