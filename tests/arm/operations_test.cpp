// The operations beyond one product, in a ring of 16-bit coefficients, one of 32, and one that does not
// split.
#include <string_view>

#include "../support/compiled.hpp"

namespace compiled {
namespace {

using MlKem = pm::Ring<3329, "x^256 + 1">;
using MlDsa = pm::Ring<8380417, "x^256 + 1">;
using Saber = pm::Ring<8192, "x^256 + 1">;

TEST(BackEnd, IsTheTargets) {
  EXPECT_EQ(std::string_view(pm::explain<MlKem>().back_end), POLYMUL_TEST_BACK_END);
}

/// Multiplies a 2×3 matrix by a vector, in each way that the interface has.
template <class R, class Right>
void check_sums() {
  const oracle::Ring ring = negacyclic<R>();
  std::mt19937_64 random(1);
  for (const Pattern pattern : oracle::patterns) {
    SCOPED_TRACE(testing::Message() << "pattern " << static_cast<int>(pattern));
    std::array<std::array<pm::Poly<R>, 3>, 2> rows;
    std::array<std::array<pm::Prepared<R, pm::Poly<R>, Right>, 3>, 2> prepared;
    std::array<Right, 3> v;
    std::array<Coefficients, 2> expected;
    for (std::size_t j = 0; j < 3; ++j) {
      const Sample<Right> b(random, pattern);
      v[j] = b.value;
      for (std::size_t i = 0; i < 2; ++i) {
        const Sample<pm::Poly<R>> a(random, pattern);
        rows[i][j] = a.value;
        pm::prepare(prepared[i][j], a.value);
        expected[i] = ring.add(expected[i], ring.multiply(a.integers, b.integers));
      }
    }
    const auto plain = pm::matvec(rows, v), ready = pm::matvec(prepared, v);
    EXPECT_TRUE(pm::matvec<pm::Public>(prepared, v) == ready);
    pm::Accumulator<R, pm::Poly<R>, Right> sum;
    for (std::size_t i = 0; i < 2; ++i) {
      EXPECT_EQ(values(plain[i]), expected[i]);
      EXPECT_EQ(values(ready[i]), expected[i]);
      EXPECT_EQ(values(pm::dot(rows[i], v)), expected[i]);
      for (std::size_t j = 0; j < 3; ++j) sum.add_product(prepared[i][j], v[j]);
      EXPECT_EQ(values(sum.finish()), expected[i]);
    }
  }
}

TEST(Sums, AreExactInMlKem) { check_sums<MlKem, pm::Poly<MlKem>>(); }
TEST(Sums, AreExactInMlDsa) { check_sums<MlDsa, pm::Poly<MlDsa>>(); }
TEST(Sums, AreExactInSaber) { check_sums<Saber, pm::Small<Saber, 4>>(); }

template <class R, class T>
void check_reading(const oracle::Ring& ring, std::mt19937_64& random) {
  std::vector<T> integers(R::degree);
  for (T& x : integers) x = static_cast<T>(random());
  integers[0] = std::numeric_limits<T>::min();
  integers[1] = std::numeric_limits<T>::max();
  EXPECT_EQ(values(pm::Poly<R>::from(integers)), ring.reduce(Coefficients(integers.begin(), integers.end())));
}

template <class R>
void check_elementwise() {
  const oracle::Ring ring = negacyclic<R>();
  std::mt19937_64 random(1);
  for (const Pattern pattern : oracle::patterns) {
    SCOPED_TRACE(testing::Message() << "pattern " << static_cast<int>(pattern));
    const Sample<pm::Poly<R>> a(random, pattern), b(random, Pattern::random_extremes);
    const Sample<pm::Small<R, 3>> s(random, pattern);
    const auto k = static_cast<std::int32_t>(random());
    EXPECT_EQ(values(a.value + b.value), ring.add(a.integers, b.integers));
    EXPECT_EQ(values(a.value - b.value), ring.add(a.integers, b.integers, -1));
    EXPECT_EQ(values(-a.value), ring.add({}, a.integers, -1));
    EXPECT_EQ(values(k * a.value), ring.add({}, a.integers, k));
    EXPECT_EQ(values(a.value + s.value), ring.add(a.integers, s.integers));
    EXPECT_EQ(values(pm::select(pm::equal(a.value, a.value), a.value, b.value)), values(a.value));
    EXPECT_EQ(values(pm::select(pm::equal(a.value, b.value), a.value, b.value)), values(b.value));
    EXPECT_TRUE(pm::declassify(pm::within(s.value, 3) & ~pm::within(b.value, 3)));
  }
  check_reading<R, std::int8_t>(ring, random);
  check_reading<R, std::uint16_t>(ring, random);
  check_reading<R, std::int16_t>(ring, random);
  check_reading<R, std::uint32_t>(ring, random);
  check_reading<R, std::int32_t>(ring, random);
  check_reading<R, std::int64_t>(ring, random);
}

TEST(Elementwise, IsExactInMlKem) { check_elementwise<MlKem>(); }
TEST(Elementwise, IsExactInMlDsa) { check_elementwise<MlDsa>(); }

}  // namespace
}  // namespace compiled
