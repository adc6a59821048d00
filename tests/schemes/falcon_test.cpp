// Falcon's verification, on signatures made without a secret key: any short s1 and invertible short s2 sign a
// message under the public key h = (c - s1)/s2.
#include "../../examples/schemes/falcon.hpp"

#include <cmath>
#include <cstdlib>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "../../examples/schemes/symmetric.hpp"
#include "../support/oracle.hpp"

namespace falcon_test {
namespace {

using oracle::Coefficients;
using oracle::Int;
using oracle::power;
using schemes::Bytes;

constexpr Int q = 12289;

/// Returns a/b mod x^n + 1 by evaluating at each root and interpolating, or nothing if b is not invertible.
std::optional<Coefficients> quotient(const Coefficients& a, const Coefficients& b) {
  const Int n = static_cast<Int>(a.size()), generator = 11;
  Coefficients result(a.size());
  for (Int k = 0; k < n; ++k) {
    const Int root = power(generator, (q - 1) / (2 * n) * (2 * k + 1), q),
              inverse_root = power(root, q - 2, q);
    Int numerator = 0, denominator = 0;
    for (std::size_t i = a.size(); i-- > 0;) {
      numerator = (numerator * root + a[i] + q) % q;
      denominator = (denominator * root + b[i] + q) % q;
    }
    if (denominator == 0) return std::nullopt;
    Int term = numerator * power(denominator * n % q, q - 2, q) % q;
    for (Int& coefficient : result) {
      coefficient = (coefficient + term) % q;
      term = term * inverse_root % q;
    }
  }
  return result;
}

/// Strings of '0' and '1' stand for bits, the most significant first.
std::string bits(Int value, int width) { return fmt::format("{:0{}b}", value, width); }

Bytes to_bytes(const std::string& text) {
  Bytes bytes((text.size() + 7) / 8);
  for (std::size_t i = 0; i < text.size(); ++i)
    bytes[i / 8] |= static_cast<std::uint8_t>((text[i] - '0') << (7 - i % 8));
  return bytes;
}

std::string compress(const Coefficients& s) {
  std::string text;
  for (const Int c : s) {
    const std::string unary(static_cast<std::size_t>(std::abs(c) / 128), '0');
    text += bits(c < 0 ? 1 : 0, 1) + bits(std::abs(c) % 128, 7) + unary + "1";
  }
  return text;
}

Int squared_norm(const Coefficients& s) {
  Int sum = 0;
  for (const Int c : s) sum += c * c;
  return sum;
}

struct Set {
  int degree, log_degree;
  Int bound;
  const char* digest;
};

class Falcon : public testing::TestWithParam<Set> {
 protected:
  void SetUp() override { sign(); }

  Coefficients short_polynomial() {
    Coefficients s(n);
    for (Int& c : s) c = static_cast<Int>(random() % 541) - 270;
    return s;
  }

  Coefficients hash_to_point() const {
    Bytes stream(4 * n);
    schemes::shake256(stream, {nonce, message});
    Coefficients c;
    for (std::size_t i = 0; c.size() < n; i += 2) {
      const Int t = 256 * stream.at(i) + stream.at(i + 1);
      if (t < 65536 / q * q) c.push_back(t % q);
    }
    return c;
  }

  /// Sets h to suit the other members. The last coefficient of s2 rises until s2 is invertible.
  void sign() {
    Coefficients numerator = hash_to_point();
    for (std::size_t i = 0; i < n; ++i) numerator[i] -= s1[i];
    for (;; ++s2.back()) {
      if (const auto found = quotient(numerator, s2)) {
        h = *found;
        return;
      }
    }
  }

  /// Rewrites the first coefficients of s1 so that ‖(s1, s2)‖² is `target`, and signs again.
  void sign_with_squared_norm(Int target) {
    std::fill_n(s1.begin(), 16, 0);
    for (std::size_t i = 0; i < 16; ++i)
      s1[i] = static_cast<Int>(std::sqrt(static_cast<double>(target - squared_norm(s1) - squared_norm(s2))));
    sign();
    ASSERT_EQ(squared_norm(s1) + squared_norm(s2), target);
  }

  Bytes public_key() const {
    std::string text = bits(set.log_degree, 8);
    for (const Int c : h) text += bits(c, 14);
    return to_bytes(text);
  }

  Bytes signed_message(const std::string& compressed) const {
    const Bytes signature = to_bytes(bits(0x20 + set.log_degree, 8) + compressed);
    Bytes whole = to_bytes(bits(static_cast<Int>(signature.size()), 16));
    for (const Bytes& part : {nonce, message, signature}) whole.insert(whole.end(), part.begin(), part.end());
    return whole;
  }
  Bytes signed_message() const { return signed_message(compress(s2)); }

  std::optional<Bytes> open(const Bytes& key, const Bytes& whole) const {
    return schemes::falcon_open(set.degree, key, whole);
  }
  std::optional<Bytes> open(const Bytes& whole) const { return open(public_key(), whole); }

  const Set set = GetParam();
  const std::size_t n = static_cast<std::size_t>(set.degree);
  std::mt19937_64 random{n};
  Bytes nonce = Bytes(40, 0xA5), message = {'l', 'a', 't', 't', 'i', 'c', 'e'};
  Coefficients s1 = short_polynomial(), s2 = short_polynomial(), h;
};

TEST_P(Falcon, OpensMessagesOfAnyLength) {
  for (const std::size_t length : {0U, 1U, 96U, 70000U}) {
    message.resize(length);
    for (auto& byte : message) byte = static_cast<std::uint8_t>(random());
    s1 = short_polynomial();
    s2 = short_polynomial();
    sign();
    EXPECT_EQ(open(signed_message()), message) << length;
  }
}

TEST_P(Falcon, OpensThePinnedSignedMessage) {
  Bytes digest(32);
  schemes::sha256(digest, {public_key(), signed_message()});
  EXPECT_EQ(fmt::format("{:02x}", fmt::join(digest, "")), set.digest);
  EXPECT_EQ(open(signed_message()), message);
}

TEST_P(Falcon, AcceptsTheBoundOnTheNormAndNothingLonger) {
  sign_with_squared_norm(set.bound);
  EXPECT_EQ(open(signed_message()), message);
  sign_with_squared_norm(set.bound + 1);
  EXPECT_FALSE(open(signed_message()));
}

TEST_P(Falcon, RefusesANormThatIsShortOnlyMod2To32) {
  const std::size_t count = 256;
  std::fill_n(s1.begin(), count, 4096);
  sign();
  ASSERT_LE((squared_norm(s1) + squared_norm(s2)) % (Int{1} << 32), set.bound);
  EXPECT_FALSE(open(signed_message()));
}

TEST_P(Falcon, RefusesAFlippedBitInAnyByte) {
  const Bytes key = public_key(), whole = signed_message();
  const auto flipped = [&](Bytes bytes, std::size_t i) {
    bytes[i] ^= static_cast<std::uint8_t>(1 << random() % 8);
    return bytes;
  };
  for (std::size_t i = 0; i < whole.size(); ++i) EXPECT_FALSE(open(key, flipped(whole, i))) << i;
  // A small change to h gives another key for which the signature may be valid, so make a large one.
  for (std::size_t i = 0; i < n; i += 37) {
    const Int original = std::exchange(h[i], (h[i] + 4096) % q);
    EXPECT_FALSE(open(whole)) << i;
    h[i] = original;
  }
}

TEST_P(Falcon, RefusesEveryWrongLength) {
  Bytes key = public_key(), whole = signed_message();
  for (auto end = whole.begin(); end != whole.end(); ++end)
    EXPECT_FALSE(open(key, Bytes(whole.begin(), end)));
  for (auto end = key.begin(); end != key.end(); ++end) EXPECT_FALSE(open(Bytes(key.begin(), end), whole));
  for (const int length : {0, 1, 0xFFFF}) {
    Bytes misstated = whole;
    misstated[0] = static_cast<std::uint8_t>(length >> 8);
    misstated[1] = static_cast<std::uint8_t>(length);
    EXPECT_FALSE(open(key, misstated)) << length;
  }
  key.push_back(0);
  EXPECT_FALSE(open(key, whole));
  whole.push_back(0);
  EXPECT_FALSE(open(whole));
}

TEST_P(Falcon, RefusesAnotherDegreeOrHeader) {
  for (const int degree : {-512, 0, 256, 513, 2048, 512 + 1024 - set.degree})
    EXPECT_FALSE(schemes::falcon_open(degree, public_key(), signed_message())) << degree;
  const Bytes key = public_key(), whole = signed_message();
  for (int change = 1; change < 256; ++change) {
    Bytes other_key = key, other_whole = whole;
    other_key[0] ^= static_cast<std::uint8_t>(change);
    other_whole[2 + nonce.size() + message.size()] ^= static_cast<std::uint8_t>(change);
    EXPECT_FALSE(open(other_key, whole)) << change;
    EXPECT_FALSE(open(key, other_whole)) << change;
  }
}

TEST_P(Falcon, RefusesAnUnreducedPublicKey) {
  *std::min_element(h.begin(), h.end()) += q;
  ASSERT_LT(*std::max_element(h.begin(), h.end()), 1 << 14);
  EXPECT_FALSE(open(signed_message()));
}

TEST_P(Falcon, RefusesMinusZero) {
  s2[0] = 0;
  sign();
  std::string compressed = compress(s2);
  EXPECT_EQ(open(signed_message(compressed)), message);
  compressed[0] = '1';
  EXPECT_FALSE(open(signed_message(compressed)));
}

TEST_P(Falcon, RefusesAnythingAfterTheLastCoefficient) {
  // Each step lengthens the encoding by a bit, so every amount of padding occurs.
  for (s2[0] = 1; s2[0] < 8 * 128; s2[0] += 128) {
    sign();
    const std::string compressed = compress(s2);
    EXPECT_EQ(open(signed_message(compressed)), message);
    EXPECT_FALSE(open(signed_message(compressed + "00000000")));
    for (std::string tail = "1"; tail.size() <= 8; tail.insert(0, "0"))
      EXPECT_FALSE(open(signed_message(compressed + tail))) << tail;
  }
}

TEST_P(Falcon, TakesCoefficientsUpTo2047) {
  for (const Int c : {2047, -2047, 2048, -2048}) {
    s2[0] = c;
    sign();
    ASSERT_LE(squared_norm(s1) + squared_norm(s2), set.bound);
    EXPECT_EQ(open(signed_message()).has_value(), std::abs(c) <= 2047) << c;
  }
}

TEST_P(Falcon, RefusesACoefficientThatIsShortOnlyModQOr2To16) {
  for (const Int modulus : {q, Int{1} << 16}) {
    Coefficients wrapped = s2;
    wrapped[0] += modulus;
    EXPECT_FALSE(open(signed_message(compress(wrapped)))) << modulus;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Sets, Falcon,
    testing::Values(Set{512, 9, 34034726, "ce54f1915f5816774ef1bd1f35a4965e7678b80d7cc3e21655fb37622f491282"},
                    Set{1024, 10, 70265242,
                        "3c8d0743521561aa9ed018a8183fac09c9cc3c46ca52b5103d0546bfd60023f2"}),
    [](const auto& test) { return std::to_string(test.param.degree); });

}  // namespace
}  // namespace falcon_test
