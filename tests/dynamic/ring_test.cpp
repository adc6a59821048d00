// DynamicRing, against the oracle.
#include <polymul/verify_dynamic.hpp>

#include <atomic>
#include <numeric>
#include <set>
#include <thread>

#include "../support/suite.hpp"
#include "support.hpp"

namespace dynamic_test {
namespace {

Wide any_modulus(std::mt19937_64& random) {
  const int bits = random() % 2 == 0
                       ? 1 + static_cast<int>(random() % 64)
                       : std::array{8, 12, 14, 16, 30, 31, 32, 33, 50, 61, 62, 64}[random() % 12];
  const Wide close = std::max<Wide>(2, two_to(bits) - (random() % 2 == 0 ? 1 : random() % two_to(bits - 1)));
  switch (random() % 6) {
    case 0: return two_to(bits);
    case 1: return close;
    case 2: return prime_from(two_to(bits / 3 + 1), 256) * prime_from(two_to(bits / 2), 256);
    default: return prime_from(close - close / 8, two_to(1 + static_cast<int>(random() % 13)));
  }
}

wide_oracle::Ring any_ring(std::mt19937_64& random, unsigned most_twos) {
  const Wide q = any_modulus(random);
  if (random() % 16 == 0) return {q, Words(2 + random() % 300, 1)};
  return wide_oracle::random_ring(random, q, most_twos);
}

pm::DynamicRing made(const wide_oracle::Ring& ring) { return *pm::DynamicRing::make(ring.q, ring.f); }

std::string name_of(const wide_oracle::Ring& ring) {
  return engine::say("q = ", ring.q, ", n = ", Word{ring.degree()}).chars;
}

TEST(DynamicRing, MultipliesAnyWordsInAThousandSeededRings) {
  std::mt19937_64 random(21);
  std::set<int> widths;
  for (int r = 0; r < 1000; ++r) {
    const wide_oracle::Ring oracle = any_ring(random, r % 10 == 0 ? 11 : 8);
    SCOPED_TRACE(name_of(oracle));
    const pm::DynamicRing ring = made(oracle);
    const std::size_t n = ring.degree();
    const Words a = any_words(random, n, oracle.q), b = any_words(random, n, oracle.q);
    const Words product = oracle.multiply(reduced(a, oracle.q), reduced(b, oracle.q));
    Words out = a;
    ASSERT_TRUE(done(ring.multiply(out, out, b)) && out == product);

    const auto prepared = ring.prepare(a);
    ASSERT_TRUE(done(ring.multiply(out, b, *prepared)) && out == product);
    out = b;
    ASSERT_TRUE(done(ring.dot(out, {a, *prepared, out, b, *prepared}, {b, out, *prepared, a, b})));
    ASSERT_TRUE(out == oracle.add({}, product, 5));

    const engine::RingState& state = *engine::Insides::of(ring);
    ASSERT_TRUE(engine::multiplier_on<engine::Portable>(state.f)->multiply(out.data(), a.data(), b.data()) &&
                out == product);
    const auto* const looped = std::get_if<0>(&state.multiplier->planned);
    widths.insert(looped != nullptr ? (*looped)->method.bits : 1);
    if (r % (suite::is_whole() ? 2 : 20) == 1) {
      const pm::Verification checked = pm::verify(ring);
      ASSERT_TRUE(checked.holds) << checked.text;
    }
  }
  EXPECT_EQ(widths.size(), std::string_view(made({3, {1, 1}}).back_end()) == "portable" ? 2U : 4U);
}

TEST(DynamicRing, SumsTheLargestProductsPastWhatItsPrimesHold) {
  for (int bits = 2; bits <= 64; ++bits) {
    const wide_oracle::Ring oracle = wide_oracle::ring(two_to(bits), {{256, 1}, {0, -1}});
    const Words half(256, static_cast<Word>(oracle.q / 2 + 1));
    const std::vector<Words> many(37, half);
    Words out(256);
    ASSERT_TRUE(done(made(oracle).dot(out, many, many)));
    ASSERT_TRUE(out == oracle.add({}, oracle.multiply(half, half), 37)) << bits;
    ASSERT_TRUE(done(made(oracle).dot(out, {}, {})) && out == Words(256));
  }
}

TEST(DynamicRing, WorksCoefficientByCoefficientOnAnyWords) {
  std::mt19937_64 random(3);
  for (int r = 0; r < 400; ++r) {
    const std::size_t n = 1 + random() % (r % 8 == 0 ? 1200 : 40);
    const Wide q = any_modulus(random), other_q = any_modulus(random);
    const wide_oracle::Ring oracle = wide_oracle::ring(q, {{n, 1}, {0, 1}});
    SCOPED_TRACE(name_of(oracle));
    const pm::DynamicRing ring = made(oracle), other = *pm::DynamicRing::make(other_q, pm::cyclic(n));
    const Words a = any_words(random, n, q), b = any_words(random, n, q), x = reduced(a, q),
                y = reduced(b, q);
    const auto factor = static_cast<std::int64_t>(random());
    Words out = a;
    ASSERT_TRUE(done(ring.add(out, out, b)) && out == oracle.add(x, y));
    ASSERT_TRUE(done(ring.subtract(out, a, b)) && out == oracle.add(x, y, -1));
    ASSERT_TRUE(done(ring.negate(out, a)) && out == oracle.add({}, x, -1));
    ASSERT_TRUE(done(ring.scale(out, a, factor)) && out == oracle.add({}, x, factor));
    ASSERT_TRUE(done(ring.scale(out, a, b[0])) && out == oracle.add({}, x, b[0]));
    ASSERT_TRUE(done(ring.assign(out, a)) && out == x);
    ASSERT_TRUE(done(ring.select(out, pm::Mask::from(r % 2), a, b)) && out == (r % 2 == 1 ? x : y));

    pm::Mask same, differ;
    Words changed = x;
    changed[random() % n] ^= 1;
    ASSERT_TRUE(done(ring.equal(same, a, x)) && done(ring.equal(differ, a, changed)));
    ASSERT_TRUE(pm::declassify(same & ~differ));

    const std::vector<std::int64_t> integers(a.begin(), a.end());
    std::vector<std::int64_t> centered(n);
    Words lifted(n), rescaled(n);
    Word norm = 1;
    Wide greatest = 0;
    ASSERT_TRUE(done(ring.assign(out, integers)) && done(ring.centered(centered, a)) &&
                done(ring.infinity_norm(norm, a)));
    ASSERT_TRUE(done(other.lift(lifted, ring, a)) && done(other.rescale(rescaled, ring, a)));
    for (std::size_t i = 0; i < n; ++i) {
      using Unsigned = wide_oracle::UnsignedWide;
      const Wide c = wide_oracle::center(x[i], q);
      greatest = std::max({greatest, c, -c});
      ASSERT_TRUE(out[i] == wide_oracle::mod(integers[i], q) && centered[i] == c &&
                  lifted[i] == wide_oracle::mod(c, other_q));
      const Unsigned scaled = x[i] * static_cast<Unsigned>(other_q), modulus = static_cast<Unsigned>(q);
      const Unsigned nearest = scaled / modulus + (2 * (scaled % modulus) >= modulus ? 1 : 0);
      ASSERT_EQ(rescaled[i], wide_oracle::mod(static_cast<Wide>(nearest), other_q));
    }
    ASSERT_TRUE(norm == greatest);

    const Wide wanted = 2 + Wide{r % 3 == 0 ? 0 : random() >> random() % 64};
    const Wide base = std::min(wanted, q == two_to(64) ? q - 1 : q);
    std::vector<std::int64_t> digits(ring.digits(static_cast<Word>(base)) * n);
    ASSERT_TRUE(done(ring.decompose(digits, a, static_cast<Word>(base))));
    std::vector<Wide> sums(n);
    for (std::size_t k = digits.size(); k-- > 0;) {
      ASSERT_TRUE(2 * Wide{digits[k]} >= -base &&
                  2 * Wide{digits[k]} < base + (k + n >= digits.size() ? 1 : 0));
      sums[k % n] = sums[k % n] * base + digits[k];
    }
    ASSERT_TRUE(std::ranges::equal(sums, centered));
  }
}

TEST(DynamicRing, PacksLowestBitFirstAndRefusesOtherBytes) {
  std::mt19937_64 random(4);
  for (int r = 0; r < 400; ++r) {
    const std::size_t n = 1 + random() % 70;
    const Wide q = any_modulus(random);
    const pm::DynamicRing ring = *pm::DynamicRing::make(q, pm::negacyclic(n));
    const auto bits = static_cast<std::size_t>(engine::wide::floor_log2(q - 1)) + 1;
    const Words a = any_words(random, n, q), x = reduced(a, q);
    std::vector<std::uint8_t> bytes(ring.packed_bytes(), 0xFF), expected((n * bits + 7) / 8);
    for (std::size_t k = 0; k < n * bits; ++k)
      expected[k / 8] |= static_cast<std::uint8_t>((x[k / bits] >> k % bits & 1) << k % 8);
    Words out(n);
    ASSERT_TRUE(done(ring.pack(bytes, a)) && bytes == expected);
    ASSERT_TRUE(done(ring.unpack(out, bytes)) && out == x);
    if (n * bits % 8 != 0) {
      bytes.back() |= 0x80;
      ASSERT_TRUE(refused(ring.unpack(out, bytes), "spare bit") && out == x);
    }
    if (!engine::wide::is_power_of_two(q)) {
      for (std::size_t k = 0; k < bits; ++k) expected[k / 8] |= static_cast<std::uint8_t>(1 << k % 8);
      ASSERT_TRUE(refused(ring.unpack(out, expected), "not below q") && out == x);
    }
  }
}

TEST(DynamicRing, InvertsExactlyTheUnitsOfTinyRings) {
  for (const wide_oracle::Ring& oracle : std::vector<wide_oracle::Ring>{{2, {1, 1, 0, 0, 0, 0, 0, 1}},
                                                                        {2, {1, 0, 0, 0, 1}},
                                                                        {4, {1, 0, 1, 0, 1}},
                                                                        {6, {5, 1, 0, 1}},
                                                                        {12, {0, 0, 1}},
                                                                        {9, {4, 0, 1}},
                                                                        {60, {7, 1}}}) {
    const pm::DynamicRing ring = made(oracle);
    std::vector<Words> all{{}};
    for (std::size_t i = 0; i < ring.degree(); ++i) {
      for (const Words& shorter : std::exchange(all, {})) {
        for (Word c = 0; c < oracle.q; ++c) all.emplace_back(shorter).push_back(c);
      }
    }
    for (const Words& a : all) {
      const auto found = std::ranges::find_if(
          all, [&](const Words& b) { return oracle.multiply(a, b) == oracle.reduce({1}); });
      Words out = a, again = a;
      pm::Mask verdict;
      ASSERT_TRUE(done(ring.invert(out, out, verdict)));
      ASSERT_EQ(pm::declassify(verdict), found != all.end());
      ASSERT_TRUE(out == (found != all.end() ? *found : all[0]));
      const pm::Result<> plain = ring.invert(again, again);
      ASSERT_TRUE(found != all.end() ? done(plain) && again == out
                                     : refused(plain, "no inverse") && again == a);
    }
  }
}

TEST(DynamicRing, InvertsInSeededRings) {
  std::mt19937_64 random(5);
  int inverted = 0;
  for (int r = 0; r < 300; ++r) {
    const wide_oracle::Ring oracle = any_ring(random, 5);
    Words a(oracle.degree()), out(a.size());
    for (Word& x : a) x = random();
    pm::Mask verdict;
    ASSERT_TRUE(done(made(oracle).invert(out, a, verdict)));
    if (!pm::declassify(verdict)) continue;
    ASSERT_TRUE(oracle.multiply(reduced(a, oracle.q), out) == oracle.reduce({1})) << name_of(oracle);
    ++inverted;
  }
  EXPECT_GT(inverted, 200);
}

Words substituted(const wide_oracle::Ring& oracle, const Words& a, std::size_t first, std::size_t step) {
  Words terms(first + step * a.size() + 1);
  for (std::size_t i = 0; i < a.size(); ++i) terms[first + step * i] = wide_oracle::mod(a[i], oracle.q);
  return oracle.reduce(terms);
}

TEST(DynamicRing, ShiftsInAnyRingAndSubstitutesWhereXHasAnOrder) {
  std::mt19937_64 random(6);
  for (int r = 0; r < 200; ++r) {
    const wide_oracle::Ring oracle = any_ring(random, 3);
    const std::size_t k = random() % 700;
    Words a = any_words(random, oracle.degree(), oracle.q);
    const Words expected = substituted(oracle, a, k, 1);
    ASSERT_TRUE(done(made(oracle).shift(a, a, static_cast<std::int64_t>(k))) && a == expected)
        << name_of(oracle);
  }
  for (std::int64_t m = 1; m <= 210; ++m) {
    const Wide q = m % 7 == 3 ? 2 : any_modulus(random);
    const pm::DynamicRing named = *pm::DynamicRing::make(q, pm::cyclotomic(m));
    Words f(named.degree() + 1);
    engine::decode(engine::Insides::of(named)->f.runs(), f.size(), f.data());
    const wide_oracle::Ring oracle{q, f};
    std::int64_t k = 1 + static_cast<std::int64_t>(random() % 30);
    while (std::gcd(k, m) != 1) ++k;
    const Words a = any_words(random, named.degree(), q),
                expected = substituted(oracle, a, 0, static_cast<std::size_t>(k));
    for (const pm::DynamicRing& ring : {named, made(oracle)}) {
      Words out = a;
      ASSERT_TRUE(done(ring.automorphism(out, out, k - 3 * m)) && out == expected) << m;
      ASSERT_TRUE(done(ring.shift(out, a, -k)) &&
                  substituted(oracle, out, static_cast<std::size_t>(k), 1) == reduced(a, q))
          << m;
    }
  }
}

TEST(DynamicRing, ReadsEverySpellingAsOneRing) {
  const Words x{0, 0, 0, 1};
  for (const auto& ring :
       {*pm::DynamicRing::make("0x61", "x^4 + 1"),
        *pm::DynamicRing::make(std::string(" 10^2 − 3\r\n"), std::string("X⁴ + 1\n")),
        *pm::DynamicRing::make(97, {1, 0, 0, 0, 1}),
        *pm::DynamicRing::make(97U, std::vector{-96, 97, 0, 0, 98, 0}),
        *pm::DynamicRing::make(97, "cyclotomic(8)"), *pm::DynamicRing::make(97, pm::negacyclic(4))}) {
    Words out(4);
    ASSERT_TRUE(done(ring.multiply(out, x, x)));
    EXPECT_EQ(out, (Words{0, 0, 96, 0}));
  }
  Words f{1, 0, 1}, square(2);
  EXPECT_EQ(pm::DynamicRing::make(97, std::span(f))->degree(), 2U);
  EXPECT_EQ(pm::DynamicRing::make(2, std::vector{'x', '^', '8', '+', '1'})->degree(), 8U);
  EXPECT_EQ(pm::DynamicRing::make(u8"2", u8"x⁸ + 1")->degree(), 8U);
  const Word q = UINT64_MAX - 58;
  EXPECT_TRUE(done(pm::DynamicRing::make(q, {q - 1, 0, 1})->multiply(square, Words{0, 1}, Words{0, 1})));
  EXPECT_EQ(square, (Words{1, 0}));
  EXPECT_EQ(pm::DynamicRing::make(pm::pow2(64), "x + 1")->modulus(), 0U);
}

TEST(DynamicRing, RefusesABadRingWithItsCause) {
  using pm::DynamicRing;
  EXPECT_TRUE(refused(DynamicRing::make(1, "x + 1"), "at least 2"));
  EXPECT_TRUE(refused(DynamicRing::make(-7, "x + 1"), "at least 2"));
  EXPECT_TRUE(refused(DynamicRing::make("2^64 + 1", "x + 1"), "past the limit of 2^64"));
  EXPECT_TRUE(refused(DynamicRing::make("", "x + 1"), "it is empty"));
  EXPECT_TRUE(refused(DynamicRing::make(7, "x^2 + y"), "one variable only"));
  EXPECT_TRUE(refused(DynamicRing::make(7, "2x^2 + 1"), "leading coefficient"));
  EXPECT_TRUE(refused(DynamicRing::make(7, {1, 7}), "leading coefficient"));
  EXPECT_TRUE(refused(DynamicRing::make(7, Words{}), "at least 1"));
  EXPECT_TRUE(refused(DynamicRing::make(7, pm::cyclic(-1)), "at least 1"));
  EXPECT_TRUE(refused(DynamicRing::make(7, Words(131074, 1)), "past the limit of 131072"));
  EXPECT_TRUE(refused(DynamicRing::make(static_cast<const char*>(nullptr), "x + 1"), "it is empty"));
  EXPECT_TRUE(refused(DynamicRing::make(7, static_cast<const char*>(nullptr)), "it is empty"));
}

TEST(DynamicRing, RefusesWrongLengthsAndOtherRingsAndTouchesNothing) {
  const pm::DynamicRing ring = *pm::DynamicRing::make(97, "x^8 - x - 1"),
                        other = *pm::DynamicRing::make(97, "x^9 + 1");
  Words out(8, 5), longer(9, 5);
  const Words a(8, 1), shorter(7);
  std::vector<std::uint8_t> bytes(6);
  pm::Mask verdict = ~pm::Mask();
  EXPECT_TRUE(refused(ring.multiply(longer, a, a), "out needs a length of 8, and has 9"));
  EXPECT_TRUE(refused(ring.multiply(out, a, shorter), "b needs a length of 8, and has 7"));
  EXPECT_TRUE(refused(ring.multiply(out, *other.prepare(longer), a), "prepared by this ring"));
  EXPECT_TRUE(refused(ring.prepare(longer), "length of 8"));
  EXPECT_TRUE(refused(ring.dot(out, {a, a}, {a}), "the list b needs a length of 2"));
  EXPECT_TRUE(refused(ring.dot(out, {a, a}, {a, shorter}), "length of 8"));
  EXPECT_TRUE(refused(ring.add(out, a, shorter), "length of 8"));
  EXPECT_TRUE(refused(ring.negate(std::span(longer).first(8), std::span(longer).last(8)), "overlaps"));
  EXPECT_TRUE(refused(ring.lift(out, other, longer), "different degrees"));
  EXPECT_TRUE(refused(ring.invert(out, shorter, verdict), "length of 8") && !pm::declassify(verdict));
  EXPECT_TRUE(refused(ring.automorphism(out, a, 3), "needs f to be"));
  EXPECT_TRUE(refused(other.automorphism(longer, longer, 3), "coprime to 18"));
  EXPECT_TRUE(refused(ring.shift(out, a, -1), "negative shift"));
  EXPECT_TRUE(refused(ring.decompose({}, a, 98), "from 2 to q"));
  EXPECT_TRUE(refused(ring.decompose({}, a, 10), "length of 16"));
  EXPECT_TRUE(refused(ring.pack(bytes, a), "bytes needs a length of 7"));
  EXPECT_TRUE(refused(ring.unpack(out, bytes), "bytes needs a length of 7"));
  EXPECT_TRUE(out == Words(8, 5) && longer == Words(9, 5));
}

TEST(DynamicRing, PrintsOnlyARefusalThatNobodyLooksAt) {
  const pm::DynamicRing ring = *pm::DynamicRing::make(97, "x^8 + 1");
  Words right(8), wrong(3);
  testing::internal::CaptureStderr();
  ring.multiply(right, right, right);
  EXPECT_FALSE(ring.multiply(right, wrong, right));
  ring.multiply(wrong, right, right);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "polymul: a call was refused, and did nothing: out needs a length of 8, and has 3\n");
}

TEST(DynamicRing, ServesSeveralThreadsAtOnce) {
  std::mt19937_64 random(7);
  const wide_oracle::Ring oracle = wide_oracle::ring(two_to(40) - 87, {{300, 1}, {299, 5}, {0, 1}});
  const Words a = reduced(any_words(random, 300, oracle.q), oracle.q), expected = oracle.multiply(a, a);
  const pm::DynamicRing ring = made(oracle);
  std::atomic<int> right = 0;
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int i = 0; i < 50; ++i) {
          Words out(300);
          right += ring.multiply(out, *ring.prepare(a), a) && out == expected ? 1 : 0;
        }
      });
    }
  }
  EXPECT_EQ(right, 200);
}

}  // namespace
}  // namespace dynamic_test
