// RnsRing and IntegerProduct, against GMP.
#include <gmpxx.h>

#include <polymul/verify_dynamic.hpp>

#include <thread>

#include "support.hpp"

namespace dynamic_test {
namespace {

using Integers = std::vector<mpz_class>;
using pm::Basis;
using pm::RnsPoly;

mpz_class centered(const mpz_class& x, const mpz_class& q) {
  mpz_class r = (x + q / 2) % q;
  return (r < 0 ? r + q : r) - q / 2;
}

Integers centered(Integers a, const mpz_class& q) {
  for (mpz_class& x : a) x = centered(x, q);
  return a;
}

/// Returns a + k·b.
Integers plus(Integers a, const Integers& b, const mpz_class& k = 1) {
  a.resize(b.size());
  for (std::size_t i = 0; i < b.size(); ++i) a[i] += k * b[i];
  return a;
}

Integers times(const Integers& a, const Integers& b, bool negacyclic = true) {
  const std::size_t n = a.size();
  Integers c(negacyclic ? n : 2 * n - 1);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) c[(i + j) % c.size()] += (i + j < c.size() ? 1 : -1) * a[i] * b[j];
  }
  return c;
}

Words words_of(const Integers& a, std::size_t width) {
  Words words(a.size() * width);
  for (std::size_t i = 0; i < a.size(); ++i) {
    const mpz_class x = a[i] < 0 ? a[i] + (mpz_class(1) << 64 * width) : a[i];
    mpz_export(&words[i * width], nullptr, -1, sizeof(Word), 0, 0, x.get_mpz_t());
  }
  return words;
}

mpz_class random_below(std::mt19937_64& random, const mpz_class& limit) {
  mpz_class x = 0;
  while (x < limit << 8) x = (x << 64) + random();
  return x % limit;
}

/// A ring, with values in one domain.
struct Sample {
  pm::RnsRing ring;
  pm::Domain domain;
  std::mt19937_64& random;

  mpz_class modulus(Basis basis) const {
    mpz_class q = 1;
    for (const std::size_t place : basis) q *= ring.prime(place);
    return q;
  }

  Basis some_of(Basis all) const {
    Basis some;
    while (some.empty()) {
      for (const std::size_t place : all) some = random() % 3 != 0 ? some | Basis::only(place) : some;
    }
    return some;
  }

  /// Within the part of the range where a conversion is exact, or with `ends`, all of it.
  Integers integers(Basis basis, bool ends) const {
    const mpz_class q = modulus(basis),
                    limit = q / 2 - (ends || basis.size() == 1 ? mpz_class(0) : mpz_class(q >> 23) + 1);
    Integers a(ring.degree());
    for (mpz_class& x : a)
      x = random() % 4 != 0 ? mpz_class(random_below(random, 2 * limit + 1) - limit)
                            : mpz_class(limit * (static_cast<int>(random() % 3) - 1));
    return a;
  }

  RnsPoly value(const Integers& a, Basis basis) const {
    RnsPoly x;
    const std::size_t width = 2 * ring.integer_words(ring.basis());
    EXPECT_TRUE(done(ring.from_integers(x, basis, words_of(a, width), width)));
    if (domain == pm::Domain::ntt) {
      EXPECT_TRUE(done(ring.to_ntt(x, x)));
    }
    return x;
  }

  testing::AssertionResult holds(const pm::Result<>& result, const RnsPoly& x, Basis basis,
                                 const Integers& expected) const {
    const std::size_t width = ring.integer_words(basis) + random() % 2;
    Words words(ring.degree() * width);
    if (!result || x.basis() != basis)
      return testing::AssertionFailure() << "no result in that basis: " << result.error();
    if (!ring.to_integers(words, x, width) || words != words_of(centered(expected, modulus(basis)), width))
      return testing::AssertionFailure() << "other integers";
    return testing::AssertionSuccess();
  }
};

void on_two_threads(std::size_t count, const std::function<void(std::size_t)>& task) {
  const std::jthread odd([&] {
    for (std::size_t i = 1; i < count; i += 2) task(i);
  });
  for (std::size_t i = 0; i < count; i += 2) task(i);
}

template <class Test>
void for_seeded_samples(Word seed, const Test& test) {
  std::mt19937_64 random(seed);
  for (int r = 0; r < 60 && !testing::Test::HasFailure(); ++r) {
    const std::size_t n = std::size_t{1} << (r < 2 ? 4 : random() % 8);
    std::vector<int> bits(r < 2 ? 64 : 2 + random() % 9);
    for (int& size : bits)
      size = r % 3 == 0 ? 50 : std::array{20, 31, 33, 40, 50, 51, 60, 62, 64}[random() % 9];
    const pm::RnsRing ring = *pm::RnsRing::make(*pm::NttPrimes::find(n, bits), n);
    SCOPED_TRACE(r);
    test(Sample{r % 4 < 2 ? ring : ring.run_by(on_two_threads),
                r % 2 == 0 ? pm::Domain::ntt : pm::Domain::coefficients, random});
  }
}

TEST(RnsRing, ComputesAsGmpDoesInEitherDomain) {
  for_seeded_samples(1, [](const Sample& s) {
    const pm::RnsRing& ring = s.ring;
    const Basis basis = s.some_of(ring.basis());
    const Integers a = s.integers(basis, true), b = s.integers(ring.basis(), true);
    const RnsPoly x = s.value(a, basis), whole = s.value(b, ring.basis());
    const pm::RnsPart y = whole.at(basis);
    RnsPoly out;
    EXPECT_TRUE(s.holds(ring.copy(out, y), out, basis, b));
    EXPECT_TRUE(s.holds(ring.add(out, x, out), out, basis, plus(a, b)));
    EXPECT_TRUE(s.holds(ring.subtract(out, x, y), out, basis, plus(a, b, -1)));
    EXPECT_TRUE(s.holds(ring.negate(out, x), out, basis, plus({}, a, -1)));
    EXPECT_TRUE(s.holds(ring.scale(out, x, INT64_MIN), out, basis, plus({}, a, INT64_MIN)));
    EXPECT_TRUE(s.holds(ring.scale(out, x, UINT64_MAX), out, basis, plus({}, a, UINT64_MAX)));
    EXPECT_TRUE(s.holds(ring.multiply(out, x, y), out, basis, times(a, b)));
    EXPECT_TRUE(s.holds(ring.multiply_add(out, x, y, out), out, basis, plus({}, times(a, b), 2)));
    EXPECT_TRUE(done(ring.copy(out, x)));
    EXPECT_TRUE(
        s.holds(ring.dot(out, {x, y, y, x, out}, {y, out, x, y, y}), out, basis, plus({}, times(a, b), 5)));
    EXPECT_EQ(out.domain(), s.domain);

    const auto n = static_cast<std::int64_t>(ring.degree()),
               k = 2 * static_cast<std::int64_t>(s.random() % 1000) + 1;
    Integers moved(a.size());
    for (std::int64_t i = 0; i < n; ++i)
      moved[static_cast<std::size_t>(i * k % n)] =
          a[static_cast<std::size_t>(i)] * (i * k / n % 2 == 0 ? 1 : -1);
    EXPECT_TRUE(s.holds(ring.automorphism(out, x, k), out, basis, moved));
    EXPECT_TRUE(done(ring.copy(out, x)));
    EXPECT_TRUE(s.holds(ring.automorphism(out, out, k - 2000 * n), out, basis, moved));

    std::vector<std::uint8_t> bytes(ring.packed_bytes(basis));
    EXPECT_TRUE(done(ring.pack(bytes, y)));
    EXPECT_TRUE(s.holds(ring.unpack(out, basis, s.domain, bytes), out, basis, b));
    Words limbs;
    for (const std::size_t place : basis)
      limbs.insert(limbs.end(), x.limb(place).begin(), x.limb(place).end());
    EXPECT_TRUE(s.holds(ring.from_limbs(out, basis, s.domain, limbs), out, basis, a));
  });
}

TEST(RnsRing, ChangesItsModulusAsGmpDoes) {
  for_seeded_samples(2, [](const Sample& s) {
    const pm::RnsRing& ring = s.ring;
    const Basis from = ring.basis().size() == 64 ? ring.basis().without_last() : s.some_of(ring.basis());
    const Basis to = s.some_of(ring.basis()), kept = to - from;
    const Integers a = s.integers(from, false);
    RnsPoly x = s.value(a, from), out;
    EXPECT_TRUE(s.holds(ring.convert(out, x, to), out, to, a));
    EXPECT_TRUE(s.holds(ring.raise(out, x, from | to), out, from | to, plus({}, a, s.modulus(kept))));
    EXPECT_TRUE(s.holds(ring.rescale(out, out, from), out, from, a));
    EXPECT_TRUE(s.holds(ring.convert(x, x, to), x, to, a));
    if (kept.empty()) return;
    const Integers quotient = s.integers(kept, true);
    x = s.value(plus(a, quotient, s.modulus(from)), from | kept);
    EXPECT_TRUE(s.holds(ring.rescale(x, x, kept), x, kept, quotient));
  });
}

TEST(RnsRing, ConvertsTheEndsOfTheRangeToEitherEnd) {
  for_seeded_samples(3, [](const Sample& s) {
    const Basis from = s.ring.basis().without_last();
    const Integers a = s.integers(from, true);
    RnsPoly x = s.value(a, from), out;
    ASSERT_TRUE(done(s.ring.convert(x, x, s.ring.basis())) &&
                done(s.ring.subtract(x, x, s.value(a, s.ring.basis()))));
    Words multiples(a.size());
    ASSERT_TRUE(done(s.ring.rescale(out, x, s.ring.basis() - from)) &&
                done(s.ring.to_integers(multiples, out)));
    for (std::size_t i = 0; i < a.size(); ++i)
      EXPECT_TRUE(multiples[i] == 0 || static_cast<std::int64_t>(multiples[i]) == -sgn(a[i]));
  });
}

TEST(RnsRing, HasDigitsAndTheirProductsWithAKey) {
  for_seeded_samples(4, [](const Sample& s) {
    const pm::RnsRing& ring = s.ring;
    const Basis from = s.some_of(ring.basis()), to = s.some_of(ring.basis());
    const std::size_t width = 1 + s.random() % 4, count = ring.digits(from, width);
    Integers a(ring.degree());
    for (mpz_class& x : a) x = random_below(s.random, s.modulus(from));
    const RnsPoly x = s.value(a, from);
    const Sample transformed{ring, pm::Domain::ntt, s.random};
    std::vector<RnsPoly> digits(count);
    std::vector<std::array<RnsPoly, 2>> key(count);
    Integers sums[2];
    const pm::Result<> decomposed = ring.decompose(digits, x, width, to);
    for (std::size_t j = 0; j < count; ++j) {
      const Integers digit =
          centered(a, s.modulus(from & Basis::range(j * width, std::min(width, 64 - j * width))));
      EXPECT_TRUE(s.holds(decomposed, digits[j], to, digit));
      for (std::size_t k = 0; k < 2; ++k) {
        const Integers entry = s.integers(ring.basis(), true);
        key[j][k] = transformed.value(entry, ring.basis());
        sums[k] = plus(sums[k], times(digit, entry));
      }
    }
    std::array<RnsPoly, 2> out;
    const pm::Result<> multiplied = ring.gadget_product(out, x, width, key, to);
    for (std::size_t k = 0; k < 2; ++k) EXPECT_TRUE(s.holds(multiplied, out[k], to, sums[k]));
  });
}

TEST(RnsRing, HoldsInEachLimbWhatADynamicRingDoesAndPassesTheChecker) {
  const pm::RnsRing ring = *pm::RnsRing::make(*pm::NttPrimes::find(256, {14, 31, 50, 60, 62, 64}), 256);
  std::mt19937_64 random(5);
  Words words(6 * 256), expected(256);
  for (Word& x : words) x = random();
  RnsPoly x;
  ASSERT_TRUE(done(ring.from_limbs(x, ring.basis(), pm::Domain::coefficients, words)) &&
              done(ring.to_ntt(x, x)));
  std::vector<std::uint8_t> bytes(ring.packed_bytes(ring.basis())), joined;
  for (const std::size_t place : ring.basis()) {
    const pm::DynamicRing limb = *pm::DynamicRing::make(ring.prime(place), "x^256 + 1");
    ASSERT_TRUE(
        done(pm::DynamicNtt::make(limb)->to_ntt(expected, std::span(words).subspan(256 * place, 256))));
    EXPECT_TRUE(std::ranges::equal(x.limb(place), expected));
    joined.resize(joined.size() + limb.packed_bytes());
    ASSERT_TRUE(done(limb.pack(std::span(joined).last(limb.packed_bytes()), expected)));
  }
  EXPECT_TRUE(done(ring.pack(bytes, x)) && bytes == joined);
  EXPECT_TRUE(pm::verify(ring).holds);

  const_cast<engine::Tree&>((*engine::Insides::of(ring))[2].transform.tree()).root.value += 1;
  EXPECT_FALSE(pm::verify(ring).holds);
}

TEST(NttPrimes, AreTheGreatestOfEachSize) {
  const auto primes = pm::NttPrimes::find(4096, {60, 36, 60, 60});
  EXPECT_EQ(Words(primes->begin(), primes->end()),
            (Words{0xFFFFFFFFFFFC001, 0xFFFFEE001, 0xFFFFFFFFFFE8001, 0xFFFFFFFFFFD8001}));
  EXPECT_TRUE(refused(pm::NttPrimes::find(4096, {17, 17, 17}), "too few primes of 17 bits are 1 mod 8192"));
  EXPECT_TRUE(refused(pm::NttPrimes::find(4096, {65}), "2 to 64 bits"));
  EXPECT_TRUE(refused(pm::NttPrimes::find(4096, std::vector(65, 50)), "1 to 64 primes, not 65"));
}

TEST(RnsRing, RefusesBadPrimesAndDegrees) {
  EXPECT_TRUE(refused(pm::RnsRing::make({97, 161}, 16), "161 is not a prime"));
  EXPECT_TRUE(refused(pm::RnsRing::make({0}, 16), "0 is not a prime"));
  EXPECT_TRUE(refused(pm::RnsRing::make({97, 193, 97}, 16), "97 is given twice"));
  EXPECT_TRUE(refused(pm::RnsRing::make({97, 17}, 16), "1 mod 32"));
  EXPECT_TRUE(refused(pm::RnsRing::make(Words(), 16), "1 to 64 primes"));
  EXPECT_TRUE(refused(pm::RnsRing::make({97}, 12), "power of two"));
  EXPECT_TRUE(refused(pm::RnsRing::make({97}, -4), "at least 1"));
  EXPECT_TRUE(refused(pm::RnsRing::make({97}, UINT64_MAX), "past the limit"));
}

TEST(RnsRing, RefusesValuesOfAnotherRingLevelOrDomain) {
  const pm::RnsRing ring = *pm::RnsRing::make({97, 193, 257}, 16),
                    other = *pm::RnsRing::make({97, 193, 257}, 8);
  RnsPoly a, low, hat, foreign, out;
  const RnsPoly empty;
  ASSERT_TRUE(done(ring.from_integers(a, ring.basis(), Words(16, 1))) &&
              done(ring.copy(low, a.at(Basis::first(1)))));
  ASSERT_TRUE(done(ring.to_ntt(hat, a)) && done(other.from_integers(foreign, ring.basis(), Words(8))) &&
              done(ring.copy(out, a)));
  EXPECT_TRUE(refused(ring.add(out, a, low), "different levels"));
  EXPECT_TRUE(refused(ring.multiply(out, a, hat), "one operand is transformed"));
  EXPECT_TRUE(refused(ring.add(out, a, foreign), "another ring"));
  EXPECT_TRUE(refused(ring.copy(foreign, a), "another ring"));
  EXPECT_TRUE(refused(ring.negate(out, empty), "no value"));
  EXPECT_TRUE(refused(ring.copy(out, low.at(ring.basis())), "lacks a prime"));
  EXPECT_TRUE(refused(ring.convert(out, a, Basis::first(4)), "past the ring's 3 primes"));
  EXPECT_TRUE(refused(ring.convert(out, a, ring.basis() | Basis::only(64)), "past the ring's 3 primes"));
  EXPECT_TRUE(refused(ring.rescale(out, low), "a prime to keep"));
  EXPECT_TRUE(refused(ring.rescale(out, low, ring.basis()), "within the operand's"));
  EXPECT_TRUE(refused(ring.raise(out, a, Basis::first(1)), "holds the operand's"));
  EXPECT_TRUE(refused(ring.automorphism(out, a, 2), "coprime to 32"));
  EXPECT_TRUE(refused(ring.from_integers(out, ring.basis(), Words(32)), "length of 16"));
  EXPECT_TRUE(refused(ring.from_integers(out, ring.basis(), Words(16), (Word{1} << 60) + 1), "cannot have"));
  EXPECT_TRUE(refused(ring.from_limbs(out, ring.basis(), pm::Domain{7}, Words(48)), "no such domain"));
  EXPECT_TRUE(
      refused(ring.convert(out, a.at(Basis::first(SIZE_MAX)), ring.basis()), "past the ring's 3 primes"));
  EXPECT_TRUE(refused(ring.from_limbs(out, ring.basis(), pm::Domain::ntt, Words(16)), "length of 48"));
  EXPECT_TRUE(refused(ring.decompose({&out, 1}, a, 1, ring.basis()), "length of 3"));
  EXPECT_TRUE(refused(ring.decompose({&out, 1}, a, 0, ring.basis()), "1 to 64 primes"));
  EXPECT_TRUE(refused(ring.gadget_product({&out, 1}, a, 3, std::array{std::span(&a, 1)}, ring.basis()),
                      "must be transformed"));
  EXPECT_TRUE(refused(ring.gadget_product({&out, 1}, a, 2, std::array{std::span(&hat, 1)}, ring.basis()),
                      "a row for each of 2"));
  EXPECT_TRUE(refused(ring.gadget_product({&out, 1}, out, 3, std::array{std::span(&hat, 1)}, ring.basis()),
                      "may not be an operand"));
  const std::vector<std::uint8_t> ones(ring.packed_bytes(ring.basis()), 0xFF);
  EXPECT_TRUE(refused(ring.unpack(out, ring.basis(), pm::Domain::ntt, ones), "not below its prime"));
  EXPECT_TRUE(refused(ring.unpack(out, Basis::first(2), pm::Domain::ntt, ones), "length of 30"));
  EXPECT_TRUE(out.basis() == ring.basis() && out.domain() == a.domain() &&
              std::ranges::equal(out.limb(2), a.limb(2)));

  EXPECT_TRUE(done(pm::RnsRing::make({97, 193, 257}, 16)->add(out, a, a)));
  const RnsPoly taken = std::move(a);
  EXPECT_TRUE(refused(ring.negate(out, a), "no value"));  // NOLINT(bugprone-use-after-move): it is refused
}

TEST(IntegerProduct, IsExactAtEverySize) {
  std::mt19937_64 random(6);
  for (int r = 0; r < 150; ++r) {
    // The first is as long as those at the bottom of Falcon's recursion.
    const auto bits = [&] {
      return r == 0 ? 9500 : 1 + static_cast<std::int64_t>(random() % (r % 2 == 0 ? 70 : 400));
    };
    const pm::IntegerShape shape{r == 0       ? 2
                                 : r % 3 == 0 ? 1 << random() % 7
                                              : 1 + static_cast<int>(random() % 70),
                                 bits(), bits(), r % 4 != 1};
    const auto product = pm::IntegerProduct::make(shape);
    const auto operand = [&](std::int64_t size) {
      const mpz_class half = mpz_class(1) << static_cast<unsigned>(size - 1);
      Integers a(static_cast<std::size_t>(shape.length));
      for (mpz_class& x : a) x = (r % 5 == 4 ? 0 : random_below(random, 2 * half)) - half;
      return a;
    };
    const Integers a = operand(shape.left_bits), b = operand(shape.right_bits);
    Words out(product->product_length() * product->product_words(), 1);
    ASSERT_TRUE(done(
        product->multiply(out, words_of(a, product->left_words()), words_of(b, product->right_words()))));
    ASSERT_TRUE(out == words_of(times(a, b, shape.negacyclic), product->product_words())) << r;
  }
}

TEST(IntegerProduct, TakesFewPrimesAndRefusesWhatTheyCannotHold) {
  const auto product = pm::IntegerProduct::make({.length = 2, .left_bits = 8, .right_bits = 8});
  EXPECT_EQ(product->primes(), 1U);
  std::vector<std::int64_t> out(3);
  using Pair = std::array<std::int64_t, 2>;
  EXPECT_TRUE(done(product->multiply(out, Pair{-128, 127}, Pair{2, -1})));
  EXPECT_TRUE(refused(product->multiply(out, Pair{0, 128}, Pair{}), "more bits"));
  EXPECT_TRUE(refused(product->multiply(out, Pair{}, Pair{-129, 0}), "more bits"));
  EXPECT_TRUE(refused(product->multiply(out, out, Pair{}), "a needs a length of 2"));
  EXPECT_EQ(out, (std::vector<std::int64_t>{-256, 382, -127}));
  EXPECT_TRUE(refused(pm::IntegerProduct::make({INT64_MAX, 8, 8}), "length must be"));
  EXPECT_TRUE(refused(pm::IntegerProduct::make({4, 0, 8}), "bits"));
  EXPECT_TRUE(refused(pm::IntegerProduct::make({65537, 8, 8}), "longer than 65536"));
  EXPECT_TRUE(refused(pm::IntegerProduct::make({65536, 32768, 32768}), "past the limit"));
}

}  // namespace
}  // namespace dynamic_test
