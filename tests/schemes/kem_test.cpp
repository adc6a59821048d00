// What every example KEM must do, with no published vectors at hand.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "../../examples/schemes/ml_kem.hpp"
#include "../../examples/schemes/newhope.hpp"
#include "../../examples/schemes/ntru_prime.hpp"
#include "../../examples/schemes/ntru_prime_core.hpp"
#include "seeded.hpp"

namespace schemes {

/// Without this, GoogleTest would list each test with a Kem's bytes, which differ from run to run.
// NOLINTNEXTLINE(misc-use-anonymous-namespace): lookup by argument must find it
static std::ostream& operator<<(std::ostream& out, const Kem& kem) { return out << kem.name; }

}  // namespace schemes

namespace {

using schemes::Bytes;
using schemes::Kem;
using schemes::View;

/// Every set of every variant, under a name that GoogleTest accepts.
std::vector<Kem> all_sets() {
  std::vector<Kem> all;
  const auto add = [&](const std::vector<Kem>& family, const char* variant) {
    for (Kem kem : family) {
      std::replace(kem.name.begin(), kem.name.end(), '-', '_');
      kem.name += variant;
      all.push_back(kem);
    }
  };
  add(schemes::ml_kem_sets(), "");
  add(schemes::ntru_sets(), "");
  add(schemes::ntru_prime_sets(), "");
  add(schemes::ntru_prime_batched_sets(), "_batched");
  add(schemes::saber_sets(), "");
  add(schemes::newhope_sets(), "");
  add(schemes::newhope_2020_sets(), "_2020");
  return all;
}

/// From code that passed the published vectors.
const std::map<std::string, std::string> pinned = {
    {"ml_kem_512", "9a0ce3c920be7396cd06a7214f574357"},
    {"ml_kem_768", "193874437e51d179f860b63958682bcc"},
    {"ml_kem_1024", "18e04a0282585439534699705e85a16b"},
    {"ntruhps2048509", "cdba547c54a9bd4d6e583ab4620d3eea"},
    {"ntruhps2048677", "e3ddfa70157963626a3cb34ee4bb8d42"},
    {"ntruhps4096821", "73b68d063944d6e9f4a0dd1a09d01959"},
    {"ntruhrss701", "3bda799671afd40f3f3b08451ecd69fb"},
    {"sntrup653", "b32367ba479a19530d06630918595b12"},
    {"ntrulpr653", "961888b6f766eb71f346fec7c73f7b03"},
    {"sntrup761", "d1e5a925459d22e647face0318c24a83"},
    {"ntrulpr761", "0a8c8efdb94d8181f843d0fd632815aa"},
    {"sntrup857", "9e3e982f3430a34b4d2593e46a225dd9"},
    {"ntrulpr857", "3fb86a069e5d093728699c08be9ae142"},
    {"sntrup953", "2d96f2d992410893c55307b866ae28c9"},
    {"ntrulpr953", "eaf7d25d4338f94abfeab2d22d686efc"},
    {"sntrup1013", "a84e29499e480a04b9d68a7de24d4a5d"},
    {"ntrulpr1013", "b99d31da5dbce17f0ff3e99fe80b3986"},
    {"sntrup1277", "ec71518a4f3d42696dfe40770e174e35"},
    {"ntrulpr1277", "9d2d9986e61bf06efd155b09d6718e7d"},
    {"sntrup653_batched", "d14d4194c908bb97501a2ce36ab96a53"},
    {"ntrulpr653_batched", "7d32753cb8e1911d85d419fb8daaa5b1"},
    {"sntrup761_batched", "9583ca9a1a5fe35bc73c91b812b16b77"},
    {"ntrulpr761_batched", "956797f1e8fc10d066728442049b95be"},
    {"sntrup857_batched", "66fed26f07c05c95fba67d3a5087219b"},
    {"ntrulpr857_batched", "aa6d49e1651e3d93e42ac0fcddb2b887"},
    {"sntrup953_batched", "162b8b68baad3b9ae15a2247a36fd595"},
    {"ntrulpr953_batched", "307778fccbd818358f36833ea1fe9638"},
    {"sntrup1013_batched", "9c809ab3f8eaf1bbfaf9623a8e2e5d3a"},
    {"ntrulpr1013_batched", "afb3c846cc2346bf2d763e34a033ac9f"},
    {"sntrup1277_batched", "1db86c15ba95795a4a9f7a779fd7d074"},
    {"ntrulpr1277_batched", "c584ccdf8313efcfe914076a899e4658"},
    {"lightsaber", "5f790ea94a366c7460deb6999801e5f3"},
    {"saber", "f763888f9fd3b8b7bc951c332b15cb68"},
    {"firesaber", "cd751eb2fb16014c542250bcfddd983e"},
    {"newhope512cpa", "2a7ec97de600d61e63aee13620f7991a"},
    {"newhope512cca", "6f74acd99d62520a3ac991a992c2c5fb"},
    {"newhope1024cpa", "e4657320104a766b16b4d4d9dd3ece70"},
    {"newhope1024cca", "d1f0be1a94c301e00a1237afd7b9aebe"},
    {"newhope512cpa_2020", "50cc97b55371ca0048b1dcc17156eee8"},
    {"newhope512cca_2020", "41a6fa468fb2fe6d6e0eb5d3e3f400f4"},
    {"newhope1024cpa_2020", "1f27a517ace19b85966c547e0d122f7a"},
    {"newhope1024cca_2020", "029bb0f14e8d743e34d4c4acedc19807"},
};

class EveryKem : public testing::TestWithParam<Kem> {
 protected:
  schemes::Encapsulation encapsulate(View public_key) {
    return seeded::value(kem.encapsulate(public_key, random));
  }

  const Kem& kem = GetParam();
  schemes::Drbg random = seeded::generator();
  schemes::KeyPair keys = kem.generate(random);
  schemes::Encapsulation sent = encapsulate(keys.public_key);
};

TEST_P(EveryKem, BothSidesGetOneFreshSecret) {
  std::set<Bytes> secrets;
  for (int key = 0; key < 3; ++key) {
    keys = kem.generate(random);
    for (int message = 0; message < 4; ++message) {
      sent = encapsulate(keys.public_key);
      EXPECT_EQ(sent.shared_secret.size(), 32U);
      EXPECT_EQ(kem.decapsulate(keys.secret_key, sent.ciphertext), sent.shared_secret);
      EXPECT_TRUE(secrets.insert(sent.shared_secret).second);
    }
  }
}

TEST_P(EveryKem, AnotherKeyGivesAnotherSecret) {
  EXPECT_NE(seeded::value(kem.decapsulate(kem.generate(random).secret_key, sent.ciphertext)),
            sent.shared_secret);
}

TEST_P(EveryKem, ATamperedCiphertextGivesAnotherSecret) {
  if (kem.name.find("cpa") != std::string::npos) {
    // These decrypt through small changes, by design.
    std::fill_n(sent.ciphertext.begin(), 7, 0);
    EXPECT_NE(seeded::value(kem.decapsulate(keys.secret_key, sent.ciphertext)), sent.shared_secret);
    return;
  }
  std::set<Bytes> secrets{sent.shared_secret};
  for (const Bytes& tampered : seeded::with_one_bit_flipped(sent.ciphertext, 16)) {
    const Bytes secret = seeded::value(kem.decapsulate(keys.secret_key, tampered));
    EXPECT_TRUE(secrets.insert(secret).second);
    EXPECT_EQ(kem.decapsulate(keys.secret_key, tampered), secret);
  }
}

TEST_P(EveryKem, ACiphertextOfOneRepeatedByteDoesNotGiveTheSecret) {
  for (const int byte : {0x00, 0xFF}) {
    const Bytes ciphertext(sent.ciphertext.size(), static_cast<std::uint8_t>(byte));
    EXPECT_NE(kem.decapsulate(keys.secret_key, ciphertext), sent.shared_secret);
  }
}

TEST_P(EveryKem, RefusesWrongLengths) {
  for (const Bytes& key : seeded::with_wrong_lengths(keys.public_key))
    EXPECT_FALSE(kem.encapsulate(key, random)) << key.size();
  for (const Bytes& key : seeded::with_wrong_lengths(keys.secret_key))
    EXPECT_FALSE(kem.decapsulate(key, sent.ciphertext)) << key.size();
  for (const Bytes& ciphertext : seeded::with_wrong_lengths(sent.ciphertext))
    EXPECT_FALSE(kem.decapsulate(keys.secret_key, ciphertext)) << ciphertext.size();
}

TEST_P(EveryKem, KeepsItsPinnedDigest) {
  Bytes tampered = sent.ciphertext;
  tampered[tampered.size() - 2] ^= 1;
  const Bytes rejection = seeded::value(kem.decapsulate(keys.secret_key, tampered));
  const auto pin = pinned.find(kem.name);
  EXPECT_EQ(
      seeded::digest({keys.public_key, keys.secret_key, sent.ciphertext, sent.shared_secret, rejection}),
      pin == pinned.end() ? "no pin" : pin->second);
}

INSTANTIATE_TEST_SUITE_P(Schemes, EveryKem, testing::ValuesIn(all_sets()),
                         [](const auto& set) { return set.param.name; });

TEST(Kems, EveryPinnedSetIsOffered) {
  std::set<std::string> offered;
  for (const Kem& kem : all_sets()) EXPECT_TRUE(offered.insert(kem.name).second) << kem.name;
  for (const auto& [name, digest] : pinned) EXPECT_TRUE(offered.contains(name)) << name;
}

TEST(MlKem, RefusesAnEncapsulationKeyWithACoefficientOfQOrMore) {
  const Bytes seed(32, 7);
  for (const schemes::MlKem& kem : schemes::ml_kem_internal_sets()) {
    const auto m = View(seed).first<32>();
    const Bytes ek = kem.generate(m, m).public_key;
    for (std::size_t triple = 0; triple < ek.size() - 32; triple += 3) {
      for (const int shift : {0, 12}) {
        for (const int coefficient : {3328, 3329, 4095}) {
          Bytes changed = ek;
          for (std::size_t i = 0; i < 3; ++i)
            changed[triple + i] = static_cast<std::uint8_t>(coefficient << shift >> (8 * i));
          ASSERT_EQ(kem.check_encapsulation_key(changed), coefficient < 3329) << kem.name << " at " << triple;
          if (triple == 0) {
            EXPECT_EQ(kem.encapsulate(changed, m).has_value(), coefficient < 3329);
          }
        }
      }
    }
  }
}

TEST(MlKem, RefusesADecapsulationKeyWhoseHashIsWrong) {
  schemes::Drbg random = seeded::generator();
  for (const Kem& kem : schemes::ml_kem_sets()) {
    const auto [ek, dk] = kem.generate(random);
    const Bytes c = seeded::value(kem.encapsulate(ek, random)).ciphertext;
    // The first and last bytes of the embedded key, and of its hash.
    for (const std::size_t from_end : {64 + ek.size(), std::size_t{65}, std::size_t{64}, std::size_t{33}}) {
      Bytes changed = dk;
      changed[dk.size() - from_end] ^= 1;
      EXPECT_FALSE(kem.decapsulate(changed, c)) << kem.name << " at " << from_end;
    }
  }
}

TEST(MlKem, RejectsWithTheHashOfZAndTheCiphertext) {
  schemes::Drbg random = seeded::generator();
  for (const Kem& kem : schemes::ml_kem_sets()) {
    const auto [ek, dk] = kem.generate(random);
    for (const Bytes& c :
         seeded::with_one_bit_flipped(seeded::value(kem.encapsulate(ek, random)).ciphertext, 64)) {
      Bytes expected(32);
      schemes::shake256(expected, {View(dk).last(32), c});
      EXPECT_EQ(kem.decapsulate(dk, c), expected) << kem.name;
    }
  }
}

TEST(NtruPrime, EachKeyOfABatchWorks) {
  using Core = schemes::ntru_prime::StreamlinedCore<polymul::ntru_prime::Sntrup653>;
  std::array<schemes::Array<Core::public_key_bytes>, 3> pk;
  std::array<schemes::Array<Core::secret_key_bytes>, 3> sk;
  schemes::Drbg random = seeded::generator();
  Core::generate_batch(pk, sk, random);
  const Kem kem = schemes::ntru_prime_batched_sets().at(0);
  for (std::size_t i = 0; i < pk.size(); ++i) {
    const schemes::Encapsulation sent = seeded::value(kem.encapsulate(pk[i], random));
    for (std::size_t j = 0; j < sk.size(); ++j)
      EXPECT_EQ(seeded::value(kem.decapsulate(sk[j], sent.ciphertext)) == sent.shared_secret, i == j);
  }
}

}  // namespace
