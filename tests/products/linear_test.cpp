#include "../support/compiled.hpp"

namespace compiled {
namespace {

// One ring that splits, and one whose sums can outgrow the primes that it is switched to.
using K = pm::Ring<3329, "x^64 + 1">;
using S = pm::Ring<8192, "x^256 + 1">;
using Secret = pm::Small<S, 5>;

template <class T>
T draw() {
  static std::mt19937_64 random(1);
  return Sample<T>(random, Pattern::random).value;
}

template <class T, std::size_t N>
std::array<T, N> draw_array() {
  std::array<T, N> entries;
  for (T& entry : entries) entry = draw<T>();
  return entries;
}

template <class U, class V>
Coefficients expected_dot(const U& u, const V& v) {
  const oracle::Ring ring = negacyclic<typename std::remove_cvref_t<decltype(u[0])>::ring>();
  Coefficients sum(ring.degree());
  for (std::size_t i = 0; i < std::size(u); ++i)
    sum = ring.add(sum, ring.multiply(values(u[i]), values(v[i])));
  return sum;
}

TEST(Prepared, MultipliesWhatItExpects) {
  const auto a = draw<pm::Poly<K>>(), b = draw<pm::Poly<K>>();
  const auto s = draw<pm::Small<K, 2>>();
  const pm::Prepared<K> p = pm::prepare(a);
  const Coefficients ab = negacyclic<K>().multiply(values(a), values(b));
  EXPECT_EQ(values(p * b), ab);
  EXPECT_EQ(values(b * p), ab);
  EXPECT_EQ(values(p * pm::prepare(b)), ab);
  EXPECT_TRUE(p * s == a * s);
  EXPECT_TRUE(pm::Prepared<K>{} * b == pm::Poly<K>{});
}

TEST(Prepared, MultipliesWhatItDoesNotExpect) {
  const auto a = draw<pm::Poly<S>>(), b = draw<pm::Poly<S>>();
  const auto s = draw<Secret>();
  const auto p = pm::prepare<Secret>(a);
  const Coefficients as = negacyclic<S>().multiply(values(a), values(s)),
                     ab = negacyclic<S>().multiply(values(a), values(b));
  EXPECT_EQ(values(p * s), as);
  EXPECT_EQ(values(pm::prepare(s) * p), as);
  EXPECT_EQ(values(p * b), ab);
  EXPECT_EQ(values(p * pm::prepare<Secret>(b)), ab);
  pm::Poly<S> c;
  pm::multiply<pm::simd::Portable>(c, p, b);
  EXPECT_EQ(values(c), ab);
}

template <class R, class Right>
void check_every_use() {
  const auto u = draw_array<pm::Poly<R>, 2>();
  const auto v = draw_array<Right, 2>();
  const Coefficients expected = expected_dot(u, v);
  const std::array left = {pm::prepare<Right>(u[0]), pm::prepare<Right>(u[1])};
  const std::array right = {pm::prepare(v[0]), pm::prepare(v[1])};
  EXPECT_EQ(values(pm::dot(left, right)), expected);
  EXPECT_EQ(values(pm::dot(right, u)), expected);
  EXPECT_EQ(values(pm::matvec(std::span(&v, 1), std::span<const pm::Poly<R>>(u))[0]), expected);
}

// Here the planner takes Toom–Cook, whose two operands need not be transformed alike.
TEST(Prepared, WorksWithPlansOtherThanTransforms) {
  using R = pm::Ring<1 << 27, "x^24 + 1">;
  check_every_use<R, pm::Poly<R>>();
  check_every_use<R, pm::Small<R, 1 << 20>>();
}

TEST(Dot, IsRightForArraysAndSpansOfAnyLength) {
  auto u = draw_array<pm::Poly<K>, 11>();
  const auto v = draw_array<pm::Poly<K>, 11>();
  EXPECT_EQ(values(pm::dot(u, v)), expected_dot(u, v));
  EXPECT_EQ(values(pm::dot<pm::simd::Portable>(std::span(u).first<3>(), std::span(v).first(3))),
            expected_dot(std::span(u).first(3), v));
  EXPECT_TRUE(pm::dot(std::span(u).first(0), std::span(v).first(0)) == pm::Poly<K>{});
  const Coefficients expected = expected_dot(u, v);
  pm::dot(u[5], u, v);
  EXPECT_EQ(values(u[5]), expected);
}

/// Each coefficient of the small operands is `first`, times a sign if its term is odd and one if its power
/// is.
template <std::size_t Count>
void check_extreme_sum(Int first, Int term_sign, Int power_sign) {
  const auto a = pm::Poly<S>::from(Coefficients(256, -4096));
  const std::vector<pm::Poly<S>> u(Count, a);
  std::vector<Secret> v(Count);
  pm::Accumulator<S, pm::Poly<S>, Secret> accumulator;
  Coefficients total;
  for (std::size_t i = 0; i < Count; ++i) {
    Coefficients term(256, i % 2 == 0 ? first : first * term_sign);
    for (std::size_t k = 1; k < 256; k += 2) term[k] *= power_sign;
    ASSERT_TRUE(pm::declassify(v[i].assign(term)));
    total = negacyclic<S>().add(total, term);
    accumulator.add_product(a, v[i]);
  }
  const Coefficients expected = negacyclic<S>().multiply(values(a), total);
  EXPECT_EQ(values(pm::dot(u, v)), expected);
  EXPECT_EQ(values(pm::dot(std::span<const pm::Poly<S>, Count>(u), v)), expected);
  EXPECT_EQ(values(accumulator.finish()), expected);
}

TEST(Dot, ASumNeverOutgrowsTheSwitchedModulus) {
  constexpr Int signs[][3] = {{5, 1, 1}, {-5, 1, 1}, {5, -1, 1}, {5, 1, -1}};
  for (const auto& [first, term_sign, power_sign] : signs) {
    check_extreme_sum<2>(first, term_sign, power_sign);
    check_extreme_sum<3>(first, term_sign, power_sign);
    check_extreme_sum<4>(first, term_sign, power_sign);
    check_extreme_sum<1000>(first, term_sign, power_sign);
  }
}

// With -4096 every product is 0 or 4096 mod q, which would hide some errors.
TEST(Dot, ALongSumOfOddExtremesIsExact) {
  Secret s;
  ASSERT_TRUE(pm::declassify(s.assign(Coefficients(256, 5))));
  const std::vector u(999, pm::Poly<S>::from(Coefficients(256, 4095)));
  EXPECT_EQ(values(pm::dot(u, std::vector(999, s))),
            negacyclic<S>().multiply(Coefficients(256, 4095), Coefficients(256, Int{5} * 999)));
}

TEST(Accumulator, TakesAnyOperandsAndStartsAgain) {
  const auto u = draw_array<pm::Poly<S>, 4>();
  const auto v = draw_array<Secret, 4>();
  pm::Accumulator<S, pm::Poly<S>, Secret> sum;
  sum.add_product(u[0], v[0]);
  sum.add_product(v[1], u[1]);
  sum.add_product(pm::prepare<Secret>(u[2]), pm::prepare(v[2]));
  sum.add_product(u[3], pm::Poly<S>(v[3]));
  EXPECT_EQ(values(sum.finish()), expected_dot(u, v));
  EXPECT_TRUE(sum.finish() == pm::Poly<S>{});
}

TEST(Matvec, MultipliesByAMatrixAndByItsTranspose) {
  const std::array rows = {draw_array<pm::Poly<S>, 3>(), draw_array<pm::Poly<S>, 3>()};
  const auto v = draw_array<Secret, 3>();
  const std::array<pm::Poly<S>, 2> w = pm::matvec(rows, v);
  for (std::size_t i = 0; i < 2; ++i) EXPECT_EQ(values(w[i]), expected_dot(rows[i], v));
  const std::array<pm::Poly<S>, 3> t = pm::matvec(pm::transposed(rows), std::span(v).first<2>());
  for (std::size_t j = 0; j < 3; ++j)
    EXPECT_EQ(values(t[j]), expected_dot(std::array{rows[0][j], rows[1][j]}, v));
}

TEST(Matvec, TakesPreparedEntriesOnEitherSide) {
  const auto row = draw_array<pm::Poly<K>, 2>(), v = draw_array<pm::Poly<K>, 2>();
  const pm::Prepared<K> rows[1][2] = {{pm::prepare(row[0]), pm::prepare(row[1])}};
  const std::array ready = {pm::prepare(v[0]), pm::prepare(v[1])};
  pm::Workspace<K, pm::Poly<K>, pm::Poly<K>, 2> workspace;
  pm::Poly<K> out[1];
  pm::matvec(out, rows, v, workspace);
  EXPECT_EQ(values(out[0]), expected_dot(row, v));
  EXPECT_EQ(values(pm::matvec(rows, ready)[0]), expected_dot(row, v));
  EXPECT_EQ(values(pm::matvec(std::span(&row, 1), ready)[0]), expected_dot(row, v));
  EXPECT_EQ(values(pm::matvec<pm::simd::Portable>(rows, ready)[0]), expected_dot(row, v));
}

TEST(Matvec, TheOutputMayBeTheVectorOrARow) {
  constexpr std::size_t size = 20;
  std::vector<std::vector<pm::Poly<K>>> rows(size);
  std::vector<pm::Poly<K>> v;
  for (auto& row : rows) {
    v.push_back(draw<pm::Poly<K>>());
    while (row.size() < size) row.push_back(draw<pm::Poly<K>>());
  }
  const std::vector<pm::Poly<K>> expected = pm::matvec(rows, v);
  for (std::size_t i = 0; i < size; ++i) EXPECT_EQ(values(expected[i]), expected_dot(rows[i], v));
  auto copy = v;
  pm::matvec(copy, rows, copy);
  pm::matvec(rows[1], rows, v);
  EXPECT_TRUE(copy == expected && rows[1] == expected);
}

TEST(LinearDeathTest, LengthsThatDifferNameTheirCause) {
  const std::vector<pm::Poly<K>> two(2), three(3);
  std::vector<pm::Poly<K>> out(3);
  const std::vector<std::vector<pm::Poly<K>>> ragged = {two, three};
  EXPECT_DEATH(static_cast<void>(pm::dot(two, three)), "dot needs vectors of one length");
  EXPECT_DEATH(static_cast<void>(pm::matvec(ragged, two)), "every row to be as long as the vector");
  EXPECT_DEATH(static_cast<void>(pm::matvec(out, ragged, two)), "one output for each row");
  EXPECT_DEATH(static_cast<void>(pm::matvec(pm::transposed(ragged), two)), "rows of one length");
  const std::vector<std::vector<pm::Ntt<K>>> transformed(2, std::vector<pm::Ntt<K>>(3));
  EXPECT_DEATH(static_cast<void>(pm::matvec(transformed, two)), "every row to be as long as the vector");

  // The type of a row fixes the length, and that of the vector does not.
  const std::array<std::array<pm::Poly<K>, 2>, 1> short_rows{};
  const std::vector<pm::Poly<K>> many(4000);
  EXPECT_DEATH(static_cast<void>(pm::matvec(short_rows, many)), "every row to be as long as the vector");
  const std::array<std::array<pm::Ntt<K>, 9>, 1> long_rows{};
  EXPECT_DEATH(static_cast<void>(pm::matvec(long_rows, two)), "every row to be as long as the vector");
}

#if defined(__x86_64__)
TEST(StackBudget, TakesAPlanWithoutWindowsIfOnlyThatFits) {
  using Ring = pm::Ring<4591, "x^761 - x - 1">;
  using Element = pm::Poly<Ring>;
  using Tight = pm::goal::StackBudget<13500>;
  static_assert(pm::stack_bytes<Ring, Element, Element, 1, pm::simd::Avx2> > 13500);
  static_assert(pm::stack_bytes<Ring, Element, Element, 1, pm::simd::Avx2, Tight> <= 13500);
  if (!pm::simd::Avx2::available()) GTEST_SKIP() << "needs AVX2";
  Element a, c;
  a.set(381, 1);
  pm::multiply<pm::simd::Avx2, Tight>(c, a, a);
  EXPECT_TRUE(c == Element::from({0, 1, 1}));
}
#endif

TEST(StackBudget, LeavesAPreparedAsItIsAndCountsAWorkspaceOut) {
  using Q = pm::Ring<7681, "x^256 + 1">;
  constexpr std::size_t need = pm::stack_bytes<Q, pm::Prepared<Q>>;
  static_assert(pm::stack_bytes<Q, pm::Prepared<Q>, pm::Poly<Q>, 1, pm::goal::Speed> > need,
                "it is restored");
  std::mt19937_64 random(1);
  const Sample<pm::Poly<Q>> a(random, Pattern::random);
  const Coefficients expected = negacyclic<Q>().multiply(a.integers, a.integers);
  pm::Poly<Q> c, d;
  pm::multiply<pm::goal::StackBudget<need>>(c, pm::prepare(a.value), a.value);
  pm::Workspace<Q> workspace;
  pm::multiply<pm::goal::StackBudget<need - 1>>(d, pm::prepare(a.value), a.value, workspace);
  EXPECT_EQ(values(c), expected);
  EXPECT_EQ(values(d), expected);
}

}  // namespace
}  // namespace compiled
