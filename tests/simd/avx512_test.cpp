// AVX-512 against AVX2 and the oracle. The tests that are linked with this one run only where it does.
#include "../support/compiled.hpp"

namespace compiled {
namespace {

using pm::simd::Avx2;
using pm::simd::Avx512;

struct NeedsAvx512 : testing::Environment {
  void SetUp() override {
    if (!Avx512::available()) GTEST_SKIP() << "this processor has no AVX-512";
  }
};
const testing::Environment* const environment = testing::AddGlobalTestEnvironment(new NeedsAvx512);

template <class R, class Right = pm::Poly<R>>
void expect_agreement(const oracle::Ring& ring) {
  std::mt19937_64 random(R::degree);
  for (const Pattern pattern : oracle::patterns) {
    const Sample<pm::Poly<R>> a(random, pattern);
    const Sample<Right> b(random, pattern);
    if constexpr (is_multiplied<R>) {
      pm::Poly<R> product, narrower;
      pm::multiply<Avx512>(product, a.value, b.value);
      pm::multiply<Avx2>(narrower, a.value, b.value);
      ASSERT_EQ(values(product), ring.multiply(a.integers, b.integers)) << "q = " << R::modulus;
      ASSERT_TRUE(product == narrower) << "q = " << R::modulus;
    }
  }
}

TEST(Avx512, GivesTheCoefficientsOfAvx2UnderEachKindOfPlan) {
  using Narrow = pm::Ring<3329, "x^256 + 1">;
  using Broad = pm::Ring<1073479681, "x^96 + 1">;
  using Switched = pm::Ring<4621, "x^331 - x - 1">;
  using Wrapping = pm::Ring<4096, "x^421 - 1">;
  expect_agreement<Narrow>(negacyclic<Narrow>());
  expect_agreement<Broad>(negacyclic<Broad>());
  expect_agreement<Switched, pm::Small<Switched, 1>>(ntru_prime<Switched>());
  expect_agreement<Wrapping>(cyclic<Wrapping>());
}

TEST(Avx512, IsChosenUnlessARingIsTooShortToGainOrAPlanIsNamed) {
  using R = pm::Ring<3329, "x^256 + 1">;
  EXPECT_STREQ(pm::explain<R>().back_end, "AVX-512");
  EXPECT_STREQ((pm::explain<pm::Ring<97, "x^16 + 1">>().back_end), "AVX2");
  EXPECT_STREQ((pm::explain<R, pm::policy::Barrett>().back_end), "AVX2");
}

template <class N>
bool is_transformed_by_avx512() {
  return pm::detail::PiecesOf<N>::Backends::run(
      []<class Backend>(Backend) { return std::is_same_v<Backend, pm::detail::Avx512>; });
}

TEST(Avx512, TakesTheTransformedDomainToo) {
  EXPECT_TRUE((is_transformed_by_avx512<pm::Ntt<pm::Ring<3329, "x^256 + 1">>>()));
  EXPECT_TRUE((is_transformed_by_avx512<pm::Ntt<pm::Ring<8380417, "x^256 + 1">>>()));
  EXPECT_TRUE((is_transformed_by_avx512<pm::Ntt<pm::Ring<1073479681, "x^1024 + 1">>>()));
}

TEST(Avx512, SumsProductsOfEveryKindOfOperand) {
  using R = pm::Ring<3329, "x^256 + 1">;
  const oracle::Ring ring = negacyclic<R>();
  std::mt19937_64 random(1);
  for (const Pattern pattern : oracle::patterns) {
    const Sample<pm::Poly<R>> a(random, pattern), b(random, pattern);
    const Coefficients expected =
        ring.add(ring.multiply(a.integers, b.integers), ring.multiply(a.integers, a.integers));
    const pm::Prepared<R> ready = pm::prepare(a.value);
    const std::array<std::array<pm::Prepared<R>, 2>, 1> row = {{{ready, ready}}};
    EXPECT_EQ(values(pm::matvec(row, std::array{b.value, a.value})[0]), expected);
    const auto x = pm::Ntt<R>::from(a.value), y = pm::Ntt<R>::from(b.value);
    EXPECT_EQ(values(pm::dot(std::array{x, x}, std::array{y, x}).to_poly()), expected);
  }
}

TEST(Avx512, MultipliesLoopedPiecesOfDegreeFour) {
  using R = pm::Ring<998244353, "x^1024 + 1">;
  using N = pm::Ntt<R, pm::Ntt<R>::root, 8>;
  static_assert(N::piece_degree == 4);
  std::mt19937_64 random(4);
  const Sample<pm::Poly<R>> a(random, Pattern::random), b(random, Pattern::random);
  EXPECT_EQ(values((N::from(a.value) * N::from(b.value)).to_poly()),
            negacyclic<R>().multiply(a.integers, b.integers));
}

TEST(Avx512, InvertsWhereTheDegreeEndsWithinAVector) {
  using R = pm::Ring<353, "x^72 + 1">;
  const auto a = pm::Poly<R>::from({1, 1});
  pm::Poly<R> inverse;
  ASSERT_TRUE(pm::declassify(pm::invert(inverse, a)));
  // (1 + x)·(1 - x + … - x^71) = 2, and 177 is a half.
  for (std::size_t i = 0; i < R::degree; ++i) EXPECT_EQ(inverse[i], i % 2 == 0 ? 177 : 176);
}

}  // namespace
}  // namespace compiled
