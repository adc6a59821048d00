// ML-DSA's rounding, hints and challenge products, and the whole example.
#include "../../examples/schemes/ml_dsa.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include <polymul/schemes/ml_dsa.hpp>

#include "../support/oracle.hpp"
#include "seeded.hpp"

namespace ml_dsa_test {
namespace {

namespace pm = polymul;
namespace dsa = pm::ml_dsa;
using oracle::Int;
using schemes::Bytes;
using schemes::MlDsa;
using schemes::View;
using Poly = pm::Poly<dsa::Rq>;
constexpr Int q = 8380417;

/// Algorithms 36 and 40 of FIPS 204, with divisions and branches.
template <Int Gamma2>
struct Decomposed {
  explicit Decomposed(Int r) : low(r % (2 * Gamma2)) {
    if (low > Gamma2) low -= 2 * Gamma2;
    if (r - low == q - 1) {
      --low;
    } else {
      high = (r - low) / (2 * Gamma2);
    }
  }

  Int hinted() const {
    constexpr Int m = (q - 1) / (2 * Gamma2);
    return (high + (low > 0 ? 1 : m - 1)) % m;
  }

  Int high = 0, low;
};

template <class P>
void check_every_coefficient() {
  const auto ones = dsa::Hint::from(std::vector<int>(256, 1));
  std::array<std::int32_t, 256> values;
  typename P::HighBits high, only_high, kept, hinted;
  typename P::LowBits low, only_low;
  for (Int first = 0; first < q; first += 256) {
    for (std::size_t i = 0; i < 256; ++i)
      values[i] = static_cast<std::int32_t>((first + static_cast<Int>(i)) % q);
    const auto r = Poly::from(values);
    dsa::decompose<P>(high, low, r);
    dsa::high_bits<P>(only_high, r);
    dsa::low_bits<P>(only_low, r);
    dsa::use_hint<P>(kept, dsa::Hint(), r);
    dsa::use_hint<P>(hinted, ones, r);
    ASSERT_TRUE(only_high == high && kept == high && only_low == low) << first;
    for (std::size_t i = 0; i < 256; ++i) {
      const Decomposed<P::gamma2> expected(values[i]);
      if (high[i] != expected.high || low.centered(i) != expected.low || hinted[i] != expected.hinted())
        FAIL() << values[i];
    }
  }
}

TEST(MlDsaRounding, DecomposeAndUseHintFollowTheStandardOnEveryCoefficient) {
  check_every_coefficient<dsa::MlDsa44>();
  check_every_coefficient<dsa::MlDsa65>();
}

template <class P>
void check_hints() {
  std::mt19937_64 random(1);
  for (const oracle::Pattern pattern : oracle::patterns) {
    for (const Int spread : {Int{2}, q}) {
      // With a small spread, r is at the edges and in the middles of the intervals that share high bits.
      auto values = oracle::sample(random, oracle::Pattern::random, q, 256, spread, 256);
      for (std::size_t i = 0; i < 256; ++i) values[i] += static_cast<Int>(i) * P::gamma2;
      const Poly r = Poly::from(values),
                 z = Poly::from(oracle::sample(random, pattern, q, 256, P::gamma2, 256));
      dsa::Hint hint;
      const std::size_t count = dsa::make_hint<P>(hint, z, r);
      typename P::HighBits recovered;
      dsa::use_hint<P>(recovered, hint, r);
      std::size_t changes = 0;
      for (std::size_t i = 0; i < 256; ++i) {
        const Int before = Decomposed<P::gamma2>(r[i]).high,
                  after = Decomposed<P::gamma2>((r[i] + z[i]) % q).high;
        changes += before != after;
        ASSERT_EQ(hint[i], before != after) << r[i] << " + " << z[i];
        ASSERT_EQ(recovered[i], after) << r[i] << " + " << z[i];
      }
      EXPECT_EQ(count, changes);
    }
  }
}

TEST(MlDsaRounding, AHintRecoversTheHighBitsOfASum) {
  check_hints<dsa::MlDsa44>();
  check_hints<dsa::MlDsa65>();
}

template <class P>
void check_challenge_products() {
  oracle::Ring ring{q, oracle::Coefficients(257)};
  ring.f[0] = ring.f[256] = 1;
  std::mt19937_64 random(2);
  for (const oracle::Pattern left : oracle::patterns) {
    for (const oracle::Pattern right : oracle::patterns) {
      const auto c = oracle::sample(random, left, q, 256, 1, P::tau),
                 s = oracle::sample(random, right, q, 256, P::eta, 256);
      const auto challenge = seeded::value(P::Challenge::from(c));
      const auto secret = seeded::value(P::Secret::from(s));
      const Poly expected = Poly::from(ring.multiply(c, s)),
                 term = Poly::from(oracle::sample(random, left, q, 256, q / 2, 256));
      const dsa::Factor c_factor(challenge);
      ASSERT_TRUE(c_factor * dsa::Factor(secret) == expected);
      ASSERT_TRUE(c_factor * dsa::Factor<typename P::Secret>() == Poly());

      const typename P::ChallengeFactor least(challenge);
      Poly sum = term, difference = term;
      dsa::add_product(sum, sum, least, typename P::SecretFactor(secret));
      dsa::subtract_product(difference, difference, least, typename P::SecretFactor(secret));
      ASSERT_TRUE(sum == term + expected && difference == term - expected);

      const auto t0 = oracle::sample(random, right, q, 256, P::Remainder::bound, 256);
      ASSERT_TRUE(typename P::WideChallengeFactor(challenge) *
                      typename P::RemainderFactor(seeded::value(P::Remainder::from(t0))) ==
                  Poly::from(ring.multiply(c, t0)));
    }
  }
}

TEST(MlDsaChallenge, ProductsAreExactUpToBeta) {
  check_challenge_products<dsa::MlDsa44>();
  check_challenge_products<dsa::MlDsa65>();
  check_challenge_products<dsa::MlDsa87>();
}

TEST(MlDsaNtt, HasTheStandardsOrderAndScaling) {
  std::array<int, 256> values;
  std::iota(values.begin(), values.end(), 0);
  const auto a_hat = dsa::Ntt::from(Poly::from(values));
  EXPECT_EQ(a_hat.residues()[0], 8023823U);
  EXPECT_EQ(a_hat.residues()[1], 4949942U);
  EXPECT_EQ(a_hat.residues()[2], 5503697U);
  EXPECT_TRUE(a_hat.to_poly() == Poly::from(values));
}

/// A set's facts from FIPS 204, and a digest from code that passed the published vectors.
struct Facts {
  const char* name;
  std::size_t k, omega, pk_bytes, sk_bytes, signature_bytes;
  const char* digest;
};
constexpr Facts facts[] = {{"ml-dsa-44", 4, 80, 1312, 2560, 2420, "ebf0be53fea6607280a38e916d430d9d"},
                           {"ml-dsa-65", 6, 55, 1952, 4032, 3309, "39c9b1fc8c8969bbbc02e046da0805be"},
                           {"ml-dsa-87", 8, 75, 2592, 4896, 4627, "5dd361297b6ef908b32de19d444c9049"}};

class EveryMlDsa : public testing::TestWithParam<std::size_t> {
 protected:
  bool verifies(View candidate) const { return scheme.verify(keys.public_key, message, context, candidate); }

  const Facts& set = facts[GetParam()];
  const MlDsa scheme = schemes::ml_dsa_sets().at(GetParam());
  schemes::Drbg random = seeded::generator();
  const schemes::KeyPair keys = scheme.generate(random);
  const Bytes message{1, 2, 3}, context{4, 5};
  const Bytes signature = seeded::value(scheme.sign(keys.secret_key, message, context, random));
};

TEST_P(EveryMlDsa, HasTheStandardsSizes) {
  EXPECT_EQ(scheme.name, set.name);
  EXPECT_EQ(keys.public_key.size(), set.pk_bytes);
  EXPECT_EQ(keys.secret_key.size(), set.sk_bytes);
  EXPECT_EQ(signature.size(), set.signature_bytes);
}

TEST_P(EveryMlDsa, SignaturesVerify) {
  for (std::size_t length = 0; length < 256; length += 15) {
    const auto [pk, sk] = scheme.generate(random);
    const Bytes text(3 * length, 9), label(length, 8);
    EXPECT_TRUE(scheme.verify(pk, text, label, seeded::value(scheme.sign(sk, text, label, random))));
  }
}

TEST_P(EveryMlDsa, OnlyTheDeterministicVariantRepeats) {
  const auto repeated = scheme.sign(keys.secret_key, message, context, MlDsa::deterministic);
  EXPECT_TRUE(verifies(seeded::value(repeated)));
  EXPECT_EQ(scheme.sign_internal(keys.secret_key, Bytes{0, 2, 4, 5, 1, 2, 3}, MlDsa::deterministic),
            repeated);
  EXPECT_NE(signature, repeated);
  EXPECT_NE(scheme.sign(keys.secret_key, message, context, random), signature);
}

TEST_P(EveryMlDsa, APreHashSignsTheDigestAndItsIdentifier) {
  using enum schemes::PreHash;
  Bytes formatted{1, 2, 4, 5, 0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02, 0x03}, digest(64);
  schemes::sha512(digest, {message});
  formatted.insert(formatted.end(), digest.begin(), digest.end());
  const auto hashed = scheme.sign(keys.secret_key, message, context, sha2_512, MlDsa::deterministic);
  EXPECT_EQ(seeded::value(hashed), scheme.sign_internal(keys.secret_key, formatted, MlDsa::deterministic));
  EXPECT_FALSE(verifies(seeded::value(hashed)));
  for (std::uint8_t number = 0; number <= 13; ++number) {
    const auto function = static_cast<schemes::PreHash>(number);
    EXPECT_EQ(scheme.verify(keys.public_key, message, context, function, seeded::value(hashed)),
              function == sha2_512);
    const auto other = scheme.sign(keys.secret_key, message, context, function, random);
    EXPECT_EQ(other && scheme.verify(keys.public_key, message, context, function, *other),
              number >= 1 && number <= 12);
  }
  EXPECT_FALSE(scheme.sign_message(keys.secret_key, MlDsa::Message::prehashed(sha2_256, digest),
                                   MlDsa::deterministic));
}

TEST_P(EveryMlDsa, AnExternalMuStandsForItsMessage) {
  auto mu = seeded::value(scheme.mu(keys.public_key, MlDsa::Message::pure(message, context)));
  const auto external = MlDsa::Message::external(mu);
  EXPECT_EQ(seeded::value(scheme.sign_message(keys.secret_key, external, MlDsa::deterministic)),
            scheme.sign(keys.secret_key, message, context, MlDsa::deterministic));
  EXPECT_TRUE(scheme.verify_message(keys.public_key, external, signature));
  mu[63] ^= 1;
  EXPECT_FALSE(scheme.verify_message(keys.public_key, external, signature));
  EXPECT_FALSE(scheme.mu(keys.secret_key, external));
}

TEST_P(EveryMlDsa, AnyChangeIsRefused) {
  ASSERT_TRUE(verifies(signature));
  for (const Bytes& changed : seeded::with_one_bit_flipped(signature, 64)) EXPECT_FALSE(verifies(changed));
  for (const Bytes& pk : seeded::with_one_bit_flipped(keys.public_key, 16))
    EXPECT_FALSE(scheme.verify(pk, message, context, signature));
  EXPECT_FALSE(scheme.verify(keys.public_key, Bytes{1, 2, 2}, context, signature));
  EXPECT_FALSE(scheme.verify(keys.public_key, message, Bytes{4, 4}, signature));
  EXPECT_FALSE(scheme.verify(keys.public_key, Bytes{5, 1, 2, 3}, Bytes{4}, signature));
  EXPECT_FALSE(scheme.verify_internal(keys.public_key, message, signature));
}

TEST_P(EveryMlDsa, TheSameHintsInAnotherEncodingAreRefused) {
  const std::size_t counts = signature.size() - set.k, indices = counts - set.omega, total = signature.back();
  ASSERT_TRUE(signature[counts] >= 2 && total < set.omega);
  Bytes unsorted = signature, padded = signature, repeated = signature;
  std::swap(unsorted[indices], unsorted[indices + 1]);
  EXPECT_FALSE(verifies(unsorted));
  padded[indices + total] = 1;
  EXPECT_FALSE(verifies(padded));
  repeated[indices + total] = repeated[indices + total - 1];
  ++repeated.back();
  EXPECT_FALSE(verifies(repeated));
}

TEST_P(EveryMlDsa, HintCountsThatFallOrPassOmegaAreRefused) {
  for (std::size_t i = 1; i <= set.k; ++i) {
    for (const std::size_t count : {std::size_t{0}, set.omega + 1, std::size_t{255}}) {
      Bytes changed = signature;
      changed[changed.size() - i] = static_cast<std::uint8_t>(count);
      EXPECT_FALSE(verifies(changed));
    }
  }
}

TEST_P(EveryMlDsa, RefusesWrongLengths) {
  for (const Bytes& sk : seeded::with_wrong_lengths(keys.secret_key))
    EXPECT_FALSE(scheme.sign(sk, message, context, random));
  for (const Bytes& pk : seeded::with_wrong_lengths(keys.public_key))
    EXPECT_FALSE(scheme.verify(pk, message, context, signature));
  for (const Bytes& changed : seeded::with_wrong_lengths(signature)) EXPECT_FALSE(verifies(changed));
  // A length that wrapped round would make this context the start of a message with no context.
  const Bytes too_long(256);
  EXPECT_FALSE(scheme.sign(keys.secret_key, {}, too_long, random));
  EXPECT_FALSE(scheme.verify(keys.public_key, {}, too_long,
                             seeded::value(scheme.sign(keys.secret_key, too_long, {}, random))));
}

TEST_P(EveryMlDsa, RefusesAKeyWithACoefficientBeyondEta) {
  // The first byte of s1, and the last of s2.
  for (const std::size_t at : {std::size_t{128}, set.sk_bytes - 416 * set.k - 1}) {
    Bytes sk = keys.secret_key;
    sk[at] = 0xFF;
    EXPECT_FALSE(scheme.sign(sk, message, context, random));
  }
}

TEST_P(EveryMlDsa, KeepsItsPinnedDigest) {
  const Bytes repeatable = seeded::value(scheme.sign(keys.secret_key, message, {}, MlDsa::deterministic));
  EXPECT_EQ(seeded::digest({keys.public_key, keys.secret_key, signature, repeatable}), set.digest);
}

INSTANTIATE_TEST_SUITE_P(Schemes, EveryMlDsa, testing::Range(std::size_t{0}, std::size(facts)));

}  // namespace
}  // namespace ml_dsa_test
