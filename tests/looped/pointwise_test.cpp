// What works on each residue alone, under each looped method.
#include <cfenv>

#include "check.hpp"

namespace wide_check {
namespace {

template <Wide Q, std::size_t N>
void check_pointwise() {
  using R = pm::Ring<Q, pm::negacyclic(N)>;
  using P = pm::Poly<R>;
  static_assert(pm::Ntt<R>::piece_degree == 1);
  const wide_oracle::Ring ring = binomial<R>(1);
  std::mt19937_64 random(N);
  for (const Pattern pattern : oracle::patterns) {
    const Drawn<P> a(random, pattern), b(random, pattern);
    pm::Ntt<R> x, y;
    x.residues() = *a.value, y.residues() = *b.value;
    Words expected(N);
    for (std::size_t i = 0; i < N; ++i)
      expected[i] = static_cast<Word>(Wide{a.residues[i]} * b.residues[i] % Q);
    EXPECT_EQ(values((x * y).residues()), expected);
    EXPECT_EQ(values(b.residues[0] * *a.value), ring.add({}, a.residues, b.residues[0]));
    EXPECT_EQ(values((pm::Ntt<R>::from(*a.value) * pm::Ntt<R>::from(*b.value)).to_poly()),
              ring.multiply(a.residues, b.residues));

    std::vector<std::int64_t> integers(N);
    for (std::size_t i = 0; i < N; ++i) {
      const std::int64_t choices[] = {static_cast<std::int64_t>(random()), INT64_MIN, INT64_MAX, -1};
      expected[i] = wide_oracle::mod(integers[i] = choices[i % 4], Q);
    }
    EXPECT_EQ(values(P::from(integers)), expected);
  }
}

TEST(Pointwise, ProductsMultiplesAndResiduesAgreeWithTheOracle) {
  check_pointwise<1073479681, 256>();
  check_pointwise<1125899906826241, 64>();
  check_pointwise<1152921504606584833, 64>();
}

/// The estimate of a quotient errs most for the greatest residues, and for a q near 2^49.5, or near 2^50
/// whose reciprocal loses almost a whole unit.
template <Wide Q>
void check_greatest_residues() {
  using R = pm::Ring<Q, pm::negacyclic(64)>;
  std::mt19937_64 random(7);
  for (int round = 0; round < 8000; ++round) {
    Words a(64), b(64), expected(64);
    for (std::size_t i = 0; i < 64; ++i) {
      a[i] = static_cast<Word>(Q - 1 - (random() >> (20 + i % 44))),
      b[i] = static_cast<Word>(Q - 1 - (random() >> 20));
      expected[i] = static_cast<Word>(Wide{a[i]} * b[i] % Q);
    }
    pm::Ntt<R> x, y;
    x.residues().assign(a), y.residues().assign(b);
    std::fesetround(std::array{FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST}[round % 4]);
    pm::multiply(x, x, y);
    std::fesetround(FE_TONEAREST);
    ASSERT_EQ(values(x.residues()), expected);
  }
}

TEST(Pointwise, ProductsOfTheGreatestResiduesAreReducedUnderEachRounding) {
  check_greatest_residues<1125899890067969>();
  check_greatest_residues<796131459065857>();
}

}  // namespace
}  // namespace wide_check
