// A DynamicRing's samplers, against their definitions and against those of a compiled ring.
#include <polymul/dynamic.hpp>
#include <polymul/operations/sampling.hpp>

#include "support.hpp"

namespace dynamic_test {
namespace {

using Coins = std::vector<std::uint8_t>;

Coins coins(std::mt19937_64& random, std::size_t count) {
  Coins bytes(count);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
  return bytes;
}

Word field_of(const Coins& bytes, std::size_t first, std::size_t bits) {
  Word field = 0;
  for (std::size_t k = 0; k < bits; ++k) field |= (Word{bytes[(first + k) / 8]} >> (first + k) % 8 & 1) << k;
  return field;
}

constexpr Wide sampled_moduli[] = {2, 3, 3329, 1 << 16, 0xffffee001, (Wide{1} << 63) + 1, Wide{1} << 64};

TEST(DynamicSampling, BinomialNoiseIsADifferenceOfSumsOfBits) {
  std::mt19937_64 random(1);
  for (std::size_t eta = 1; eta <= 32; ++eta) {
    const Wide q = sampled_moduli[eta % std::size(sampled_moduli)];
    const pm::DynamicRing ring = *pm::DynamicRing::make(q, pm::cyclic(1 + random() % 600));
    const Coins bytes = coins(random, ring.binomial_bytes(static_cast<int>(eta)));
    Words out(ring.degree());
    ASSERT_TRUE(done(ring.sample_binomial(out, bytes, static_cast<int>(eta))));
    for (std::size_t i = 0; i < out.size(); ++i) {
      const int noise = std::popcount(field_of(bytes, 2 * i * eta, eta)) -
                        std::popcount(field_of(bytes, (2 * i + 1) * eta, eta));
      ASSERT_EQ(out[i], wide_oracle::mod(noise, q)) << eta;
    }
  }
}

TEST(DynamicSampling, RejectionKeepsTheCandidatesBelowQInOrder) {
  std::mt19937_64 random(2);
  for (int r = 0; r < 100; ++r) {
    const Wide q = sampled_moduli[random() % std::size(sampled_moduli)];
    const auto bits = static_cast<std::size_t>(engine::wide::floor_log2(q - 1)) + 1,
               stride = bits + random() % (65 - bits);
    const pm::DynamicRing ring = *pm::DynamicRing::make(q, pm::cyclic(1 + random() % 900));
    Words out(ring.degree(), 7), kept;
    for (std::size_t filled = 0; filled < out.size();) {
      const Coins bytes = coins(random, stride * (random() % 150));
      for (std::size_t first = 0; first < 8 * bytes.size() && kept.size() < out.size(); first += stride) {
        if (const Word x = field_of(bytes, first, bits); x < q) kept.push_back(x);
      }
      Words expected = kept;
      expected.resize(out.size());
      ASSERT_TRUE(done(ring.sample_uniform(out, filled, bytes, static_cast<int>(stride))));
      ASSERT_TRUE(filled == kept.size() && out == expected) << r;
    }
  }
}

TEST(DynamicSampling, GivesWhatACompiledRingDoes) {
  using R = pm::Ring<4591, "x^761 - x - 1">;
  const pm::DynamicRing ring = *pm::DynamicRing::make(4591, "x^761 - x - 1");
  std::mt19937_64 random(3);
  Words out(761), expected(761);
  const Coins words = coins(random, ring.gaussian_bytes()), keys = coins(random, ring.fixed_weight_bytes());
  pm::Poly<R> noise;
  pm::sample_gaussian<32, 10>(noise, words);
  noise.copy_to(expected);
  EXPECT_TRUE(done(ring.sample_gaussian(out, words, 32, 10)) && out == expected);
  pm::Small<R, 1, 286> ternary;
  pm::sample_fixed_weight(ternary, keys);
  pm::Poly<R>(ternary).copy_to(expected);
  EXPECT_TRUE(done(ring.sample_fixed_weight(out, keys, 286)) && out == expected);
}

TEST(DynamicSampling, RefusesWhatIsPastItsLimitsAndTouchesNothing) {
  const pm::DynamicRing ring = *pm::DynamicRing::make(97, "x^8 + 1");
  Words out(8, 5), shorter(7);
  std::size_t filled = 0, too_many = 9;
  EXPECT_TRUE(refused(ring.sample_binomial(out, {}, 0), "eta must be from 1 to 32"));
  EXPECT_TRUE(refused(ring.sample_binomial(out, Coins(66), 33), "eta must be from 1 to 32"));
  EXPECT_TRUE(refused(ring.sample_binomial(out, Coins(5), 2), "bytes needs a length of 4"));
  EXPECT_TRUE(refused(ring.sample_gaussian(out, Coins(64), 33), "from 1/4 to 32"));
  EXPECT_TRUE(refused(ring.sample_gaussian(out, Coins(64), 1, 0), "from 1/4 to 32"));
  EXPECT_TRUE(refused(ring.sample_gaussian(shorter, Coins(64), 3), "out needs a length of 8"));
  EXPECT_TRUE(refused(ring.sample_fixed_weight(out, Coins(32), 9), "at most the degree"));
  EXPECT_TRUE(refused(ring.sample_uniform(out, filled, Coins(6), 6), "from 7 to 64 bits, not 6"));
  EXPECT_TRUE(refused(ring.sample_uniform(out, filled, Coins(6), 7), "whole number"));
  EXPECT_TRUE(refused(ring.sample_uniform(out, too_many, Coins(7), 7), "said to be filled"));
  EXPECT_TRUE(refused(ring.sample_uniform(out, filled, {reinterpret_cast<std::uint8_t*>(out.data()), 7}, 7),
                      "overlaps"));
  EXPECT_TRUE(out == Words(8, 5) && filled == 0);
}

}  // namespace
}  // namespace dynamic_test
