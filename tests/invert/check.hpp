// Checks inverses by multiplying back, and verdicts against Euclid's algorithm.
#pragma once

#include <gtest/gtest.h>

#include <bit>

#include <polymul/invert/inverse.hpp>
#include <polymul/values/compare.hpp>

#include "../support/oracle.hpp"

namespace inversion {

namespace pm = polymul;
using oracle::Coefficients;
using oracle::Int;
using oracle::values;

inline std::vector<Int> prime_factors(Int q) {
  std::vector<Int> primes;
  for (Int p = 2; p * p <= q; ++p) {
    if (q % p == 0) primes.push_back(p);
    while (q % p == 0) q /= p;
  }
  if (q > 1) primes.push_back(q);
  return primes;
}

/// Euclid's algorithm mod a prime, by pseudo-division.
inline bool coprime(Coefficients a, Coefficients b, Int p) {
  const auto trim = [](Coefficients& c) {
    while (!c.empty() && c.back() == 0) c.pop_back();
  };
  for (Int& x : a) x = oracle::mod(x, p);
  for (Int& x : b) x = oracle::mod(x, p);
  for (trim(a), trim(b); !b.empty(); a.swap(b)) {
    for (; a.size() >= b.size(); trim(a)) {
      const Int top = p - a.back();
      const std::size_t shift = a.size() - b.size();
      for (std::size_t i = 0; i < a.size(); ++i)
        a[i] = (a[i] * b.back() + (i < shift ? 0 : top * b[i - shift])) % p;
    }
  }
  return a.size() == 1;
}

inline bool is_unit(const oracle::Ring& ring, const Coefficients& a) {
  const std::vector<Int> primes = prime_factors(ring.q);
  return std::all_of(primes.begin(), primes.end(), [&](Int p) { return coprime(ring.f, a, p); });
}

/// A seeded monic polynomial, times x + `Root`, so that the ring has known zero divisors.
template <Int Q, std::size_t N, Int Root = 1>
constexpr std::array<Int, N + 1> random_polynomial() {
  std::array<Int, N + 1> f{};
  std::uint64_t state = Q * 4099 + N;
  for (std::size_t i = 0; i < N; ++i) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    const Int c = i + 1 == N ? 1 : static_cast<Int>(state >> 33) % Q;
    f[i] = (f[i] + Root * c) % Q;
    f[i + 1] = c;
  }
  return f;
}

template <Int Q, std::size_t N, Int Root = 1>
using RandomRing = typename pm::detail::Canonical<Q, pm::detail::PolynomialArgument<Int, N + 1>(
                                                         random_polynomial<Q, N, Root>())>::Ring;

template <class R>
oracle::Ring oracle_of() {
  Coefficients f(R::degree + 1);
  pm::detail::decode(pm::detail::RingFacts<R>::expanded_runs(), f.size(), f.data());
  return {R::modulus, f};
}

/// Elements that are extreme, that take the steps far from their usual course, or that are zero divisors.
inline std::vector<Coefficients> elements(const oracle::Ring& ring, int rounds) {
  const std::size_t n = ring.degree();
  std::mt19937_64 random(static_cast<std::uint64_t>(ring.q) + n);
  const auto any = [&](std::size_t length) {
    return oracle::sample(random, oracle::Pattern::random, ring.q, length, ring.q, length);
  };
  Coefficients top(n);
  top.back() = 1;
  std::vector<Coefficients> all = {{}, {1}, {-1}, {0, 1}, {1, 1}, {-1, 1}, top};
  for (const oracle::Pattern pattern : oracle::patterns)
    all.push_back(oracle::sample(random, pattern, ring.q, n, ring.q, n));
  for (int round = 0; round < rounds; ++round) {
    all.push_back(any(n));
    all.push_back(any(1 + static_cast<std::size_t>(random() % n)));
    all.push_back(oracle::sample(random, oracle::Pattern::random, ring.q, n, ring.q, 3));
    all.push_back(ring.multiply(any(n), {round % 3 - 1, 1}));
    for (const Int p : prime_factors(ring.q)) {
      // A multiple of p, and an element that is a multiple of x + 1 only mod p.
      all.push_back(ring.add({}, any(n), p));
      all.push_back(ring.add(ring.multiply(any(n), {1, 1}), any(n), p));
    }
  }
  for (Coefficients& a : all) a = ring.reduce(a);
  return all;
}

/// `invert(a)` replaces a by its inverse, and returns the verdict.
template <class Invert>
void check_against(const oracle::Ring& ring, int rounds, const Invert& invert) {
  int index = 0;
  for (const Coefficients& a : elements(ring, rounds)) {
    SCOPED_TRACE(testing::Message() << "q " << ring.q << ", n " << ring.degree() << ", element " << index++);
    Coefficients b = a;
    const bool verdict = invert(b);
    ASSERT_EQ(verdict, is_unit(ring, a));
    ASSERT_TRUE(b == ring.residues(b));
    ASSERT_TRUE(verdict ? ring.multiply(a, b) == ring.reduce({1}) : b == ring.reduce({}));
  }
}

/// Checks `method(out, a)`, which returns a Mask, both in place and into a dirty output.
template <class R, class Method>
void check_method(int rounds, const Method& method) {
  check_against(oracle_of<R>(), rounds, [&](Coefficients& c) {
    auto a = pm::Poly<R>::from(c), out = a;
    out.set(0, c[0] + 1);
    const bool verdict = pm::declassify(method(out, a));
    EXPECT_EQ(pm::declassify(method(a, a)), verdict);
    c = values(out);
    // `==` also reads the padding.
    EXPECT_TRUE(a == out && out == pm::Poly<R>::from(c));
    return verdict;
  });
}

template <class R>
void check(int rounds = 12) {
  check_method<R>(rounds, [](pm::Poly<R>& out, const pm::Poly<R>& a) { return pm::invert(out, a); });
}

/// The same in a workspace, for one element and for batches, which must agree with that.
template <class R>
void check_in_workspace(int rounds) {
  using P = pm::Poly<R>;
  static pm::Workspace<R, pm::Inversion> workspace;
  check_method<R>(rounds, [](P& out, const P& a) {
    static P batch[3];
    batch[0] = batch[2] = a, batch[1] = P::from({1});
    const pm::Mask all = pm::invert(batch, batch, workspace), good = pm::invert(out, a, workspace);
    EXPECT_TRUE(pm::declassify(all) == pm::declassify(good) && batch[0] == out && batch[2] == out);
    return good;
  });
}

/// Whole inversions almost never reach the largest sums, so this feeds them to the product directly.
template <class Kernel, Int P>
void check_extreme_product(Int entry, Int coefficient) {
  using Lane = typename Kernel::Lane;
  constexpr std::size_t length = 96, reach = Kernel::reach;
  const auto product = [](Int x, Int y, std::size_t terms, std::size_t period) {
    const auto signed_by = [&](Int value, std::size_t i) {
      const auto lane =
          static_cast<Lane>(std::is_signed_v<Lane> && std::popcount(i & period) % 2 != 0 ? -value : value);
      return typename Kernel::Pair{lane, lane};
    };
    typename Kernel::Matrix matrix{};
    for (std::size_t t = 0; t < terms; ++t) matrix.column[0][t] = matrix.column[1][t] = signed_by(x, t);
    std::vector<typename Kernel::Pair> data(length + reach + 1), spare(Kernel::spare_pairs(length));
    for (std::size_t i = 0; i < data.size(); ++i) data[i] = signed_by(y, i);
    Kernel::apply(matrix, false, data.data(), length, spare.data());
    EXPECT_EQ(data[0].top, data[0].bottom);
    return Int{Kernel::decode(data[0].top, {})};
  };
  const Int twice_unit = product(1, 1, 1, 0);
  const Int expected = oracle::mod(oracle::Wide{entry} * coefficient * Kernel::steps * twice_unit, P);
  EXPECT_TRUE(twice_unit != 0);
  // The second pattern of signs makes Karatsuba's differences largest.
  EXPECT_EQ(product(entry, coefficient, Kernel::steps, 0), expected) << P;
  EXPECT_EQ(product(entry, coefficient, Kernel::steps, 24), expected) << P;
}

}  // namespace inversion
