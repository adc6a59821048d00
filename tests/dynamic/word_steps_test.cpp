// The sums of word arrays at their limits, under each method of this processor and under a model of IFMA.
#include <polymul/dynamic/word_ring.hpp>

#include <array>

#include "support.hpp"

namespace dynamic_test {
namespace {

/// One lane of what simd/x86/avx512_lanes.hpp has for a radix of 2^52.
struct OneIfmaLane : engine::ScalarLanes {
  struct Sum {
    V bottom, top;
  };
  static constexpr int radix_bits = 52;
  static constexpr V mask = (V{1} << radix_bits) - 1;

  template <int Count>
  static V shift_right(V a) {
    return static_cast<V>(static_cast<std::int64_t>(a) >> Count);
  }
  static V mul_low(V a, V b) { return a * b & mask; }
  static V low_difference(V a, V b, V c, V d) { return (a * b - c * d) & mask; }
  template <bool Uniform>
  static V mul_high(V a, V b) {
    return static_cast<V>(wide_oracle::UnsignedWide{a & mask} * (b & mask) >> radix_bits);
  }
  template <bool Uniform>
  static V estimate_high(V a, V b) {
    return mul_high<Uniform>(a, b);
  }
  static Sum product(V a, V b) { return {mul_low(a, b), mul_high<false>(a, b)}; }
  static Sum add_product(Sum sum, V a, V b) {
    return {sum.bottom + mul_low(a, b), sum.top + mul_high<false>(a, b)};
  }
  static V low(Sum a) { return a.bottom; }
  static V high(Sum a) { return a.top + (a.bottom >> radix_bits); }
};

void expect_right_sums(const engine::WordSteps& steps, Word q, std::mt19937_64& random) {
  constexpr std::size_t length = 32;
  for (const std::size_t count : {1U, 4U, 5U, 8U, 9U, 65U}) {
    std::vector<Words> held;
    std::vector<engine::ScaledWords> scaled;
    std::vector<engine::WordFactors> factors;
    const bool greatest = random() % 3 == 0;
    const auto words = [&](Wide bound) {
      return held
          .emplace_back(greatest ? Words(length, static_cast<Word>(bound - 1))
                                 : reduced(any_words(random, length, bound), bound))
          .data();
    };
    const Word* const addend = words(q);
    Words combination(addend, addend + length), products = combination, out(length);
    for (std::size_t t = 0; t < count; ++t) {
      const Wide bound = two_to(std::array{20, 50, 51, 53, 64}[random() % 5]);
      scaled.push_back({words(bound), random() % 2 == 0 ? q / 2 : random() % q, static_cast<Word>(bound)});
      factors.push_back({words(q), words(q)});
      for (std::size_t i = 0; i < length; ++i) {
        combination[i] = wide_oracle::multiply_add(scaled[t].words[i], scaled[t].weight, combination[i], q);
        products[i] = wide_oracle::multiply_add(factors[t].a[i], factors[t].b[i], products[i], q);
      }
    }
    steps.combine(engine::OddModulus::of(q), {out.data(), scaled, addend, length});
    ASSERT_EQ(out, combination) << steps.method.policy() << " mod " << q;
    steps.dot(engine::OddModulus::of(q), {out.data(), factors, addend, length});
    ASSERT_EQ(out, products) << steps.method.policy() << " mod " << q;
  }
}

TEST(WordSums, AreRightForAnyWordsUnderEveryMethod) {
  static constexpr engine::WordSteps ifma = engine::word_steps_of<engine::LazyBarrett<OneIfmaLane>>(
      {engine::Arithmetic::barrett, 1, 64, 0, 0, 0, 52});
  std::mt19937_64 random(9);
  for (int round = 0; round < 8; ++round) {
    for (int bits = 2; bits <= 64; ++bits) {
      const auto q =
          static_cast<Word>(two_to(bits) - 1 - (round % 2 == 0 ? 0 : random() % two_to(bits - 1) / 4 * 2));
      for (const int lanes : {1, 4, 8}) expect_right_sums(*engine::word_steps_for(q, lanes), q, random);
      if (bits <= 50) expect_right_sums(ifma, q, random);
    }
  }
}

}  // namespace
}  // namespace dynamic_test
