// The orders that NewHope's specification fixes.
#include <polymul/schemes/newhope.hpp>

#include <numeric>

#include <gtest/gtest.h>

#include "../support/oracle.hpp"

namespace {

namespace pm = polymul;
using oracle::Int;

std::size_t reversed(std::size_t i, std::size_t n) {
  std::size_t result = 0;
  for (; n > 1; n /= 2, i /= 2) result = 2 * result + i % 2;
  return result;
}

template <class T>
void expect_reversal() {
  constexpr std::size_t n = T::ring::degree;
  std::vector<Int> integers(n);
  std::iota(integers.begin(), integers.end(), -Int{n / 2});
  T a;
  static_cast<void>(a.assign(integers));
  const T b = pm::newhope::bit_reverse(a);
  pm::newhope::bit_reverse(a, a);
  for (std::size_t i = 0; i < n; ++i) {
    ASSERT_EQ(b.centered(i), integers[reversed(i, n)]) << n << " " << i;
    ASSERT_EQ(a.centered(i), integers[reversed(i, n)]) << n << " " << i;
  }
}

template <class Set>
void expect_values_at_odd_powers(Int gamma) {
  constexpr std::size_t n = Set::Rq::degree;
  constexpr Int q = 12289;
  std::mt19937_64 random(n);
  const oracle::Coefficients a = oracle::sample(random, oracle::Pattern::random, q, n, q, n);
  const auto values =
      pm::newhope::bit_reverse(Set::Ntt::from(pm::Poly<typename Set::Rq>::from(a)).residues());
  Int root = gamma;
  for (std::size_t i = 0; i < n; ++i, root = root * gamma * gamma % q) {
    Int value = 0;
    for (std::size_t j = n; j-- > 0;) value = (value * root + a[j] + q) % q;
    ASSERT_EQ(values[i], value) << n << " " << i;
  }
}

TEST(NewHopeOrder, BitReverseMovesEachCoefficientToItsReversedIndex) {
  expect_reversal<pm::Poly<pm::newhope::NewHope512::Rq>>();
  expect_reversal<pm::Small<pm::newhope::NewHope1024::Rq, 512>>();
  expect_reversal<pm::Poly<pm::Ring<1000003, pm::cyclic(64)>>>();
}

TEST(NewHopeOrder, ReversedResiduesAreTheValuesAtTheOddPowersOfGamma) {
  expect_values_at_odd_powers<pm::newhope::NewHope512>(10968);
  expect_values_at_odd_powers<pm::newhope::NewHope1024>(7);
}

}  // namespace
