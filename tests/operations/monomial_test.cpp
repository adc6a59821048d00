#include <numeric>

#include <polymul/operations/monomial.hpp>
#include <polymul/products/lift.hpp>

#include "support.hpp"

namespace operations {
namespace {

using oracle::binomial;

Coefficients times_power(const oracle::Ring& ring, Coefficients a, std::uint64_t k) {
  for (Coefficients power = ring.reduce(Coefficients{0, 1}); k > 0;
       k /= 2, power = ring.multiply(power, power)) {
    if (k % 2 != 0) a = ring.multiply(a, power);
  }
  return centered(a, ring.q);
}

/// A negative shift is checked by shifting back.
template <class R, bool Invertible = true>
void check_shifts(const oracle::Ring& ring) {
  std::mt19937_64 random(1);
  const Coefficients x = centered(random_below(random, ring.q, R::degree), ring.q);
  const auto a = pm::Poly<R>::from(x);
  Coefficients exponents = random_below(random, INT64_MAX, 4);
  exponents.push_back(INT64_MAX);
  for (Int k = 0; k < 4 * static_cast<Int>(R::degree) + 12; ++k) exponents.push_back(k);
  for (const Int k : exponents) {
    const auto magnitude = static_cast<std::uint64_t>(k);
    const Coefficients expected = times_power(ring, x, magnitude);
    pm::Poly<R> b = a;
    pm::shift(b, b, k);
    ASSERT_EQ(centered(b), expected) << k;
    ASSERT_EQ(centered(pm::shift_secret(a, ~magnitude)), times_power(ring, x, ~magnitude)) << k;
    const auto byte = static_cast<std::uint8_t>(k);
    ASSERT_EQ(centered(pm::shift_secret(a, byte)), times_power(ring, x, byte)) << k;
    if constexpr (Invertible) {
      ASSERT_EQ(centered(pm::shift_secret(a, k)), expected) << k;
      ASSERT_EQ(times_power(ring, centered(pm::shift(a, -k - 1)), magnitude + 1), x) << k;
      pm::shift_secret(b, b, -k);
      ASSERT_EQ(centered(b), x) << k;
    }
  }
}

TEST(Shift, MultipliesByEveryPowerWhereXToTheNIsASign) {
  check_shifts<Negacyclic<3329, 32>>(binomial(3329, 32, 1));
  check_shifts<Negacyclic<Int{1} << 31, 37>>(binomial(Int{1} << 31, 37, 1));
  check_shifts<pm::Ring<65536, pm::cyclic(31)>>(binomial(65536, 31, -1));
  check_shifts<Negacyclic<2, 1>>(binomial(2, 1, 1));
}

using Cyclotomic = pm::Ring<17, pm::cyclotomic(15)>;
oracle::Ring cyclotomic() { return {17, {1, -1, 0, 1, -1, 1, 0, -1, 1}}; }

TEST(Shift, MultipliesByEveryPowerInOtherRings) {
  check_shifts<Cyclotomic>(cyclotomic());
  check_shifts<pm::Ring<1000, "x^5 - x + 3">>({1000, {3, -1, 0, 0, 0, 1}});
}

TEST(Shift, RefusesOnlyNegativePowersWhereXHasNoInverse) {
  using R = pm::Ring<1000, "x + 6">;
  check_shifts<R, false>({1000, {6, 1}});
  EXPECT_DEATH(static_cast<void>(pm::shift(pm::Poly<R>{}, Int{-1})), "a negative shift needs");
}

TEST(Shift, TakesASmall) {
  pm::Small<Negacyclic<3329, 32>, 2> s;
  ASSERT_TRUE(pm::declassify(s.assign({-2, 1})));
  Coefficients expected(32);
  expected[0] = -1, expected[31] = -2;
  EXPECT_EQ(centered(pm::shift(s, 31)), expected);
  EXPECT_EQ(centered(pm::shift_secret(s, 31)), expected);
}

template <class R>
void check_automorphisms(const oracle::Ring& ring, Int order) {
  std::mt19937_64 random(2);
  const Coefficients x = random_below(random, ring.q, R::degree);
  for (Int k = -order; k <= 2 * order; ++k) {
    if (std::gcd(k, order) != 1) continue;
    const auto step = static_cast<std::size_t>(k + order);
    Coefficients substituted(x.size() * step + 1);
    for (std::size_t i = 0; i < x.size(); ++i) substituted[i * step] += x[i];
    auto a = pm::Poly<R>::from(x);
    ASSERT_EQ(centered(pm::automorphism(a, k)), centered(ring.reduce(substituted), ring.q)) << k;
    pm::automorphism(a, a, k);
    ASSERT_EQ(centered(a), centered(ring.reduce(substituted), ring.q)) << k;
  }
}

TEST(Automorphism, SubstitutesEveryPowerThatIsCoprimeToTheOrder) {
  check_automorphisms<Negacyclic<3329, 32>>(binomial(3329, 32, 1), 64);
  check_automorphisms<Negacyclic<Int{1} << 31, 37>>(binomial(Int{1} << 31, 37, 1), 74);
  check_automorphisms<pm::Ring<65536, pm::cyclic(31)>>(binomial(65536, 31, -1), 31);
  check_automorphisms<Negacyclic<2, 1>>(binomial(2, 1, 1), 1);
  check_automorphisms<Cyclotomic>(cyclotomic(), 15);
  check_automorphisms<pm::Ring<3, pm::cyclotomic(37)>>({3, Coefficients(37, 1)}, 37);
  check_automorphisms<pm::Ring<7, "x^8 - x^4 + 1">>({7, {1, 0, 0, 0, -1, 0, 0, 0, 1}}, 24);
}

TEST(Automorphism, TakesTheFrobeniusMapMod2) {
  check_automorphisms<pm::Ring<2, pm::cyclotomic(7)>>({2, Coefficients(7, 1)}, 7);
  check_automorphisms<pm::Ring<2, pm::cyclotomic(18)>>({2, {1, 0, 0, 1, 0, 0, 1}}, 9);
  check_automorphisms<Negacyclic<2, 5>>(binomial(2, 5, 1), 5);
  EXPECT_EQ((pm::detail::period<pm::Ring<2, pm::cyclotomic(2 * 4099)>>), 4099);
}

TEST(Automorphism, RefusesAnyOtherPower) {
  EXPECT_DEATH(static_cast<void>(pm::automorphism(pm::Poly<Negacyclic<3329, 32>>{}, Int{2})),
               "coprime to the order of x");
  EXPECT_DEATH(static_cast<void>(pm::automorphism(pm::Poly<Cyclotomic>{}, Int{10})),
               "coprime to the order of x");
}

TEST(Period, IsFoundForLongCyclotomicsAndForNothingElse) {
  EXPECT_EQ((pm::detail::period<pm::Ring<3457, "x^1152 - x^576 + 1">>), 3456);
  EXPECT_EQ((pm::detail::period<pm::Ring<2048, pm::cyclotomic(619)>>), 619);
  EXPECT_EQ((pm::detail::period<pm::Ring<97, pm::cyclotomic(1155)>>), 1155);
  EXPECT_EQ((pm::detail::period<pm::Ring<97, "x^4 + 3x^2 + 1">>), 0);
  EXPECT_EQ((pm::detail::period<pm::Ring<97, "x^4">>), 0);
}

template <class From, class To>
void check_lift(const oracle::Ring& to) {
  std::mt19937_64 random(3);
  for (const oracle::Pattern pattern : oracle::patterns) {
    const Coefficients x =
        oracle::sample(random, pattern, From::modulus, From::degree, From::modulus, From::degree);
    auto out = dirty<pm::Poly<To>>();
    pm::lift(out, pm::Poly<From>::from(x));
    EXPECT_EQ(centered(out), centered(to.reduce(x), to.q));
  }
}

TEST(Lift, ReducesModTheNewModulusAndTheNewF) {
  using From = pm::Ring<2048, pm::cyclic(37)>;
  using Factor = pm::Ring<3, pm::cyclotomic(37)>;
  check_lift<From, pm::Ring<3, pm::cyclic(37)>>(binomial(3, 37, -1));
  check_lift<From, Factor>({3, Coefficients(37, 1)});
  check_lift<From, pm::Ring<2147483647, pm::cyclotomic(37)>>({2147483647, Coefficients(37, 1)});
  check_lift<Negacyclic<Int{1} << 31, 41>, Factor>({3, Coefficients(37, 1)});
  check_lift<Negacyclic<3329, 200>, Factor>({3, Coefficients(37, 1)});
  check_lift<From, Cyclotomic>(cyclotomic());
}

}  // namespace
}  // namespace operations
