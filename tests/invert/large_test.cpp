// Inversion and Ntt in wide and long rings.
#include <gtest/gtest.h>

#include <polymul/operations/ntt_sums.hpp>

#include "../support/wide_oracle.hpp"

namespace large_rings {
namespace {

namespace pm = polymul;
using wide_oracle::Pattern;
using wide_oracle::power;
using wide_oracle::values;
using wide_oracle::Wide;
using wide_oracle::Word;
using wide_oracle::Words;

constexpr Word goldilocks = 0xFFFFFFFF00000001, top_prime = 0xFFFFFFFFFFFFFFC5;

template <class R>
wide_oracle::Ring oracle_for() {
  Words f(R::degree + 1);
  pm::detail::decode(pm::detail::RingFacts<R>::expanded_runs(), f.size(), f.data());
  return {static_cast<Wide>(R::modulus), f};
}

Words element(const wide_oracle::Ring& ring, Word seed, Pattern pattern = Pattern::random) {
  std::mt19937_64 random(seed);
  return wide_oracle::sample(random, pattern, ring.q, ring.degree(), ring.q, ring.degree());
}

/// What the checks call, so that they are compiled once.
struct Inverter {
  wide_oracle::Ring ring;
  bool (*invert)(Words& a);
  Words (*multiply)(const Words& a, const Words& b);
};

template <class R>
bool invert_words(Words& c) {
  std::vector<pm::Poly<R>> p(2);
  p[0].assign(c), p[1].assign({1, 2, 3});
  const bool verdict = pm::declassify(pm::invert(p[1], p[0]));
  EXPECT_EQ(pm::declassify(pm::invert(p[0], p[0])), verdict);
  c = values(p[1]);
  // `==` also reads the padding.
  EXPECT_TRUE(p[0] == p[1]);
  p[0].assign(c);
  EXPECT_TRUE(p[0] == p[1]);
  return verdict;
}

/// The oracle's product is quadratic. A long ring takes the library's, which has its own tests.
template <class R>
Words multiply_words(const Words& a, const Words& b) {
  if constexpr (R::degree <= 4096) {
    return oracle_for<R>().multiply(a, b);
  } else {
    std::vector<pm::Poly<R>> p(2);
    p[0].assign(a), p[1].assign(b);
    return values(p[0] *= p[1]);
  }
}

/// Needs that one of the first seeded elements is a unit, and that no multiple of a `divisor` is.
void check_inverter(const Inverter& r, const std::vector<Words>& divisors) {
  const Words zero = r.ring.reduce({}), one = r.ring.reduce({1});
  const auto is_unit = [&](const Words& a) {
    Words b = a;
    const bool verdict = r.invert(b);
    EXPECT_TRUE(verdict ? r.multiply(a, b) == one : b == zero) << "degree " << r.ring.degree();
    return verdict;
  };
  Word seed = 0;
  while (!is_unit(element(r.ring, seed))) ASSERT_LT(++seed, 20U);
  EXPECT_FALSE(is_unit(zero));
  EXPECT_TRUE(is_unit(r.ring.reduce({wide_oracle::mod(-1, r.ring.q)})));
  is_unit(element(r.ring, 0, Pattern::minus_one));
  for (const Words& divisor : divisors)
    EXPECT_FALSE(is_unit(r.multiply(element(r.ring, seed), r.ring.reduce(divisor))));
}

template <class R>
void check_inverses(const std::vector<Words>& divisors = {}) {
  check_inverter({oracle_for<R>(), invert_words<R>, multiply_words<R>}, divisors);
}

TEST(LargeInversion, NormsLeadToAConstant) {
  check_inverses<pm::Ring<pm::pow2(64), "x^256 + 1">>({{2}, {1, 1}});
}

TEST(LargeInversion, JoinsWideAndNarrowFactorsAndLiftsThem) {
  constexpr Word p = 4294967311;
  check_inverses<pm::Ring<8 * p, "x^6 + x^4 + x^2 + 1">>({{p}, {2}, {1, 0, 1}});
}

TEST(LargeInversion, LongBinomialsTakePowers) {
  check_inverses<pm::Ring<2, "x^17669 - 1">>({{1, 1}});
  check_inverses<pm::Ring<top_prime, "x^4099 + 1">>({{1, 1}});
}

TEST(LargeInversion, ALongCyclotomicTakesDivisionSteps) {
  check_inverses<pm::Ring<2, pm::cyclotomic(3 * 2053)>>();
}

TEST(LargeInversion, ABatchInPlaceIsAllOrNothing) {
  using R = pm::Ring<goldilocks, "x^65536 - 1">;
  const wide_oracle::Ring ring = oracle_for<R>();
  std::vector<pm::Poly<R>> batch(3);
  for (Word i = 0; i < 3; ++i) batch[i].assign(element(ring, i));
  ASSERT_TRUE(pm::declassify(pm::invert(batch, batch)));
  for (Word i = 0; i < 3; ++i)
    EXPECT_TRUE(multiply_words<R>(values(batch[i]), element(ring, i)) == ring.reduce({1}));
  batch[1].assign({1, 1});
  EXPECT_FALSE(pm::declassify(pm::invert(batch, batch)));
  for (const pm::Poly<R>& a : batch) EXPECT_TRUE(values(a) == ring.reduce({}));
}

/// Compares up to 64 pieces with remainders, in the order of docs/reference/ntt.md.
void check_order(const wide_oracle::Ring& ring, Word root, int layers, const Words& a,
                 const Words& residues) {
  Word m = 1;
  while (power(root, m, ring.q) != 1) m *= 2;
  Words exponents = {ring.f[0] == 1 ? m / 2 : 0};
  for (int layer = 0; layer < layers; ++layer) {
    Words next;
    for (const Word e : exponents) next.insert(next.end(), {e / 2, (e + m) / 2});
    exponents = next;
  }
  const std::size_t d = ring.degree() >> layers;
  for (std::size_t i = 0; i < exponents.size(); i += (exponents.size() / 64) | 1) {
    const Words piece =
        wide_oracle::ring(ring.q, {{d, 1}, {0, -Wide{power(root, exponents[i], ring.q)}}}).reduce(a);
    ASSERT_TRUE(std::equal(piece.begin(), piece.end(), &residues[i * d])) << "piece " << i;
  }
}

template <class N>
void check_domain() {
  using R = typename N::ring;
  const wide_oracle::Ring ring = oracle_for<R>();
  const Words a = element(ring, 1), b = element(ring, 2), ab = multiply_words<R>(a, b);
  std::vector<pm::Poly<R>> p(1);
  std::vector<N> u(2), t(1);
  const auto transform = [&](N& out, const Words& c) { p[0].assign(c), pm::to_ntt(out, p[0]); };
  const auto back = [&](const N& x) { return pm::from_ntt(p[0], x), values(p[0]); };
  transform(u[0], a), transform(u[1], b);
  check_order(ring, wide_oracle::mod(N::root, ring.q), N::layers, a, values(u[0].residues()));
  EXPECT_TRUE(back(u[0]) == a);

  t[0] = u[0], t[0] *= u[1];
  EXPECT_TRUE(back(t[0]) == ab);
  const std::vector<std::vector<N>> rows(1, std::vector<N>(u.rbegin(), u.rend()));
  pm::matvec(t, rows, u);
  EXPECT_TRUE(back(t[0]) == ring.add(ab, ab));
  std::vector<pm::Poly<R>> v(2);
  v[0].assign(a), v[1].assign(b);
  pm::matvec(std::span(v).first(1), rows, v);
  EXPECT_TRUE(values(v[0]) == ring.add(ab, ab));

  std::vector<pm::Small<R, 1>> s(1);
  ASSERT_TRUE(pm::declassify(s[0].assign({-1, 0, 1})));
  pm::to_ntt(t[0], s[0]);
  EXPECT_TRUE(back(t[0]) == values(s[0]));

  ASSERT_TRUE(pm::declassify(pm::invert(t[0], u[0])));
  EXPECT_TRUE(back(t[0] *= u[0]) == ring.reduce({1}));
  for (std::size_t i = 1; i <= N::piece_degree; ++i) u[0].residues().set(R::degree - i, 0);
  EXPECT_FALSE(pm::declassify(pm::invert(u[0], u[0])));
  EXPECT_TRUE(values(u[0].residues()) == ring.reduce({}));
}

TEST(LargeNtt, TakesARootPast63Bits) {
  // Its order is 2^32.
  using N = pm::Ntt<pm::Ring<goldilocks, "x^65536 - 1">, goldilocks - 1753635133440165772>;
  static_assert(N::layers == 16 && N::root > INT64_MAX);
  check_domain<N>();
}

TEST(LargeNtt, VectorLanesKeepTheOrder) { check_domain<pm::Ntt<pm::Ring<0xffffee001, "x^192 + 1">>>(); }

TEST(LargeNtt, LongPiecesGoThroughTheirCoefficients) {
  using N = pm::Ntt<pm::Ring<top_prime, "x^96 + 1">>;
  static_assert(N::piece_degree == 48);
  check_domain<N>();
}

}  // namespace
}  // namespace large_rings
