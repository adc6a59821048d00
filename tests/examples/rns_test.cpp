// The example of a residue number system, against GMP's integers.
#include "../../examples/rns.hpp"

#include <gmpxx.h>
#include <gtest/gtest.h>

#include <vector>

namespace rns {
namespace {

constexpr std::size_t n = 4096;
using R0 = pm::Ring<0xFFFFFFFFFFFC001, pm::negacyclic(n)>;
using R1 = pm::Ring<0xFFFFFFFFFFE8001, pm::negacyclic(n)>;
using R2 = pm::Ring<0xFFFFFFFFFFD8001, pm::negacyclic(n)>;
using Integers = std::vector<mpz_class>;

const mpz_class whole_modulus = mpz_class(R0::modulus) * R1::modulus * R2::modulus;

Integers reduced(Integers a, const mpz_class& q = whole_modulus) {
  for (mpz_class& x : a) mpz_mod(x.get_mpz_t(), x.get_mpz_t(), q.get_mpz_t());
  return a;
}

template <class R>
pm::Poly<R> residue_of(const Integers& a) {
  pm::Poly<R> residue;
  for (std::size_t i = 0; i < n; ++i) residue.set(i, mpz_fdiv_ui(a[i].get_mpz_t(), R::modulus));
  return residue;
}

Poly<R2, R1, R0> split(const Integers& a) {
  return {{residue_of<R2>(a), residue_of<R1>(a), residue_of<R0>(a)}};
}

/// The CRT.
template <class... Rs>
Integers joined(const Poly<Rs...>& a) {
  mpz_class q = 1;
  ((q *= Rs::modulus), ...);
  Integers sum(n);
  const auto add = [&]<class R>(const pm::Poly<R>& residue) {
    const mpz_class p = R::modulus, others = q / p;
    mpz_class inverse;
    mpz_invert(inverse.get_mpz_t(), others.get_mpz_t(), p.get_mpz_t());
    for (std::size_t i = 0; i < n; ++i) sum[i] += others * inverse * residue[i];
  };
  (add(a.template mod<Rs>()), ...);
  return reduced(sum, q);
}

/// Multiplies by Kronecker substitution, with slots of 384 bits: 2·180 and 12 for the sum fit.
Integers negacyclic_product(const Integers& a, const Integers& b) {
  constexpr std::size_t slot = 48;
  const auto packed = [](const Integers& c) {
    std::vector<unsigned char> bytes(n * slot);
    for (std::size_t i = 0; i < n; ++i) mpz_export(&bytes[i * slot], nullptr, -1, 1, 0, 0, c[i].get_mpz_t());
    mpz_class z;
    mpz_import(z.get_mpz_t(), bytes.size(), -1, 1, 0, 0, bytes.data());
    return z;
  };
  const mpz_class product = packed(a) * packed(b);
  std::vector<unsigned char> bytes(2 * n * slot);
  mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, product.get_mpz_t());
  Integers c(2 * n);
  for (std::size_t i = 0; i < 2 * n; ++i) mpz_import(c[i].get_mpz_t(), slot, -1, 1, 0, 0, &bytes[i * slot]);
  for (std::size_t i = 0; i < n; ++i) c[i] -= c[n + i];
  c.resize(n);
  return reduced(c);
}

/// Two at random, all Q - 1, and all (Q - 1)/2.
std::vector<Integers> operands() {
  gmp_randclass random(gmp_randinit_mt);
  std::vector<Integers> all{Integers(n), Integers(n), Integers(n, whole_modulus - 1),
                            Integers(n, whole_modulus / 2)};
  for (std::size_t k = 0; k < 2; ++k) {
    for (mpz_class& x : all[k]) x = random.get_z_range(whole_modulus);
  }
  return all;
}

TEST(Rns, ArithmeticAgreesWithGmpThroughTheCrt) {
  const std::vector<Integers> all = operands();
  for (const Integers& a : all) {
    const auto x = split(a);
    const Prepared prepared(x);
    for (const Integers& b : all) {
      const auto y = split(b);
      Integers sum(n), difference(n);
      for (std::size_t i = 0; i < n; ++i) sum[i] = a[i] + b[i], difference[i] = a[i] - b[i];
      const Integers product = negacyclic_product(a, b);
      EXPECT_TRUE(joined(x + y) == reduced(sum));
      EXPECT_TRUE(joined(x - y) == reduced(difference));
      EXPECT_TRUE(joined(x * y) == product);
      EXPECT_TRUE(joined(prepared * y) == product);
    }
  }
}

TEST(Rns, RescalingRoundsToNearest) {
  const mpz_class p = R2::modulus;
  for (Integers a : operands()) {
    a[0] = p / 2;
    a[1] = p / 2 + 1;
    Integers rounded(n);
    for (std::size_t i = 0; i < n; ++i) rounded[i] = (a[i] + p / 2) / p;
    EXPECT_TRUE(joined(rescale(split(a))) == reduced(rounded, whole_modulus / p));
  }
}

}  // namespace
}  // namespace rns
