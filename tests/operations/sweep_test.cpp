// The arithmetic that sweeps are made of, on every kind of lanes that this processor has.
#include <cmath>

#include <polymul/operations/packing.hpp>
#include <polymul/operations/sampling.hpp>
#include <polymul/products/lift.hpp>

#include "support.hpp"

namespace operations {
namespace {

namespace engine = pm::detail;

TEST(Fraction, FindsOnlyQuotientsThatAreRightForEveryInput) {
  std::mt19937_64 random(1);
  int found = 0;
  for (int round = 0; round < 1000; ++round) {
    const std::uint64_t divisor = 2 + random() % (std::uint64_t{1} << (1 + round % 15)) % 32767;
    const engine::Fraction f{random() % (std::uint64_t{2} << round % 16), random() % divisor,
                             random() % divisor, divisor};
    const std::uint64_t estimating = f.estimating_factor(16);
    const engine::ScaledQuotient quotients[] = {f.by_low_product(16), f.by_low_product(32),
                                                f.by_high_product(16), f.by_high_product(32)};
    bool right = estimating < 65536;
    for (std::uint64_t x = 0; x <= f.highest; ++x) {
      const std::uint64_t expected = (x * f.part + f.offset) / f.divisor;
      right = right && expected - (x * estimating >> 16) <= 1;
      for (const auto& [factor, offset, shift] : quotients)
        right = right && (shift < 0 || (x * factor + offset) >> shift == expected);
    }
    ASSERT_TRUE(right) << "round " << round;
    found += quotients[2].shift >= 0 ? 1 : 0;
  }
  EXPECT_TRUE(found > 100 && found < 1000);
}

TEST(Fraction, TakesOneProductOf16BitsToCompressToFewBits) {
  for (const std::uint64_t range : {2U, 16U})
    EXPECT_TRUE((engine::Fraction{3328, range, 1664, 3329}.by_high_product(16).shift >= 16));
}

template <class U>
struct Having : engine::Portable {
  using Unit = U;
};

/// Calls `check` with back ends that have each unit.
template <class Check>
void on_each_unit(const Check& check) {
  check(Having<engine::ScalarUnit>{}), check(Having<engine::PlainVectors>{});
  engine::vectorized([&]<class Backend>(Backend best) { check(best); });
}

template <Int Q, class T>
void check_residues() {
  constexpr Int lowest = std::numeric_limits<T>::min(), highest = std::numeric_limits<T>::max();
  constexpr std::size_t count = 65536 - 3;
  std::vector<T> integers(count);
  std::vector<std::uint32_t> expected(count);
  for (std::size_t i = 0; i < count; ++i) {
    integers[i] = static_cast<T>(sizeof(T) == 2 ? i - 32768
                                 : i % 2 == 0   ? i * 0x9E3779B1
                                                : i / 4 - 8192 + (i % 4 / 2 << 31));
    expected[i] = static_cast<std::uint32_t>(oracle::mod(integers[i], Q));
  }
  constexpr auto residue = [](auto x) { return engine::bounded_residue<Q, lowest, highest>(x); };
  on_each_unit([&]<class Backend>(Backend) {
    std::vector<std::conditional_t<(Q <= 65536), std::uint16_t, std::uint32_t>> out(count);
    engine::sweep_on<Backend, engine::residue_lane_bits(Q, lowest, highest)>(
        count, engine::ArrayPort(out.data()), residue, engine::ArrayPort<const T>(integers.data()));
    EXPECT_TRUE(std::ranges::equal(out, expected)) << "q = " << Q << " from " << lowest;
  });
}

TEST(Sweep, TakesTheResidueOfAnyIntegerOnEveryUnit) {
  check_residues<3, std::int16_t>(), check_residues<3329, std::int16_t>(),
      check_residues<4591, std::uint16_t>();
  check_residues<32767, std::int16_t>(), check_residues<65521, std::uint16_t>();
  check_residues<3329, std::int32_t>(), check_residues<8380417, std::uint32_t>(),
      check_residues<2147483647, std::int32_t>();
}

template <Int Q, int Bits>
void check_compression() {
  constexpr std::size_t n = 1001;
  using R = Negacyclic<Q, n>;
  for (Int first = 0; first < std::min<Int>(Q, 4000); first += n) {
    Coefficients x(n), fields(n), back(n);
    for (std::size_t i = 0; i < n; ++i) {
      x[i] = (Q < 4000 ? first + static_cast<Int>(i)
                       : (first + static_cast<Int>(i) - 9) * 1234567 + Q * 1234567) %
             Q;
      fields[i] = ((x[i] << (Bits + 1)) + Q) / (2 * Q) % (Int{1} << Bits);
      back[i] = (2 * fields[i] * Q + (Int{1} << Bits)) >> (Bits + 1);
    }
    Bytes bytes(pm::packed_bytes<R, Bits>, 0xA5);
    pm::pack_compressed<Bits>(bytes, pm::Poly<R>::from(x));
    ASSERT_TRUE(bytes == packed(fields, Bits)) << Bits;
    auto a = dirty<pm::Poly<R>>();
    ASSERT_TRUE(pm::declassify(pm::unpack_decompressed<Bits>(a, bytes)) && centered(a) == centered(back, Q))
        << Bits;
    bytes.back() |= 0x80;
    ASSERT_FALSE(pm::declassify(pm::unpack_decompressed<Bits>(a, bytes)));
  }
}

TEST(PackCompressed, RoundsToTheNearestFieldAndBack) {
  check_compression<3329, 1>(), check_compression<3329, 4>(), check_compression<3329, 5>();
  check_compression<3329, 10>(), check_compression<3329, 11>();
  check_compression<8192, 3>(), check_compression<8380417, 19>(), check_compression<2, 1>();
}

template <Int Q, Int M>
void check_remainders() {
  using R = Negacyclic<Q, 83>;
  std::mt19937_64 random(M);
  for (const oracle::Pattern pattern : oracle::patterns) {
    const Coefficients c = oracle::sample(random, pattern, Q, R::degree, Q, R::degree);
    const pm::Small<R, M / 2> small = pm::centered_mod<M>(pm::Poly<R>::from(c));
    auto a = pm::Poly<R>::from(c);
    pm::centered_mod<M>(a, a);
    EXPECT_TRUE(centered(small) == centered(c, M) && centered(a) == centered(c, M)) << M;
  }
}

TEST(CenteredMod, TakesTheRemainderOfTheCenteredCoefficient) {
  check_remainders<3457, 3>(), check_remainders<4591, 2>(), check_remainders<2048, 10>();
  check_remainders<32768, 32767>(), check_remainders<2147483647, 257>(), check_remainders<2, 2>();
}

template <Int Numerator, Int Denominator>
void check_gaussian() {
  using R = Negacyclic<12289, 45>;
  constexpr Int bound = pm::gaussian_bound<Numerator, Denominator>;
  const long double deviation = static_cast<long double>(Numerator) / Denominator;
  // The chance of a greater magnitude than each, summed from the least terms up.
  std::vector<long double> tails(bound + 40);
  long double sum = 0;
  for (std::size_t k = tails.size(); k-- > 0;)
    tails[k] = sum,
    sum += (k == 0 ? 1 : 2) * std::exp(-static_cast<long double>(k * k) / (2 * deviation * deviation));
  EXPECT_TRUE(std::ldexp(tails[bound - 1] / sum, 64) >= 1 && std::ldexp(tails[bound] / sum, 64) < 1);
  for (Int k = 0; k < bound; ++k) {
    // The words just below and just above the threshold, with either sign. A double has 53 bits.
    const long double threshold = std::ldexp(tails[static_cast<std::size_t>(k)] / sum, 63);
    const auto low = static_cast<std::uint64_t>(std::max(threshold * (1 - 1e-12L) - 0.5L, 0.0L)),
               high = static_cast<std::uint64_t>(threshold * (1 + 1e-12L) + 1);
    Bytes bytes(pm::gaussian_bytes<R>, 0xFF);
    std::size_t at = 0;
    for (const std::uint64_t word : {2 * low, 2 * low + 1, 2 * high}) {
      for (int shift = 0; shift < 64; shift += 8) bytes[at++] = static_cast<std::uint8_t>(word >> shift);
    }
    auto a = dirty<pm::Small<R, bound>>();
    pm::sample_gaussian<Numerator, Denominator>(a, bytes);
    const Coefficients c = centered(a);
    ASSERT_TRUE(c[0] > k && c[1] == -c[0] && c[2] <= k && c[2] >= 0 && c.back() == 0) << k;
  }
}

TEST(Gaussian, StepsAtEachTailOfTheDistribution) {
  check_gaussian<319, 100>(), check_gaussian<1, 4>(), check_gaussian<32, 1>();
}

template <Int Q>
void check_scale() {
  using P = pm::Poly<Negacyclic<Q, 83>>;
  std::mt19937_64 random(Q);
  Coefficients c = random_below(random, Q, 80);
  c.insert(c.end(), {0, 1, Q - 1});
  for (const Int factor : {Int{0}, Int{1}, Q / 2, Q - 1, c[0], -c[1]}) {
    Coefficients expected;
    for (const Int x : c) expected.push_back(static_cast<Int>(oracle::Wide{x} * factor % Q));
    auto a = dirty<P>();
    pm::scale(a, P::from(c), factor);
    EXPECT_TRUE(centered(a) == centered(expected, Q)) << Q << ", " << factor;
  }
}

TEST(Scale, IsRightWhereResiduesFillTheirLanes) {
  check_scale<32767>(), check_scale<32769>(), check_scale<65535>(), check_scale<65537>();
  check_scale<2147483649>(), check_scale<4294967295>();
}

template <class To, Int Q, int N>
void check_lift(const oracle::Ring& ring) {
  std::mt19937_64 random(N);
  const Coefficients c = centered(random_below(random, Q, N), Q);
  auto a = dirty<pm::Poly<To>>();
  pm::lift(a, pm::Poly<Negacyclic<Q, N>>::from(c));
  EXPECT_TRUE(centered(a) == centered(ring.reduce(c), ring.q)) << "from degree " << N;
}

TEST(Lift, ReducesALongerPolynomialModAnyF) {
  check_lift<Negacyclic<97, 20>, 3329, 83>(oracle::binomial(97, 20, 1));
  check_lift<Negacyclic<97, 200>, 3329, 83>(oracle::binomial(97, 200, 1));
  check_lift<pm::Ring<2, "x^35 - 1">, 3329, 83>(oracle::binomial(2, 35, 1));
  check_lift<pm::Ring<97, pm::cyclotomic(15)>, 3329, 83>(
      oracle::ring(97, {{8, 1}, {7, -1}, {5, 1}, {4, -1}, {3, 1}, {1, -1}, {0, 1}}));
  check_lift<pm::Ring<97, "x^9 + 5x^8 - 2">, 3329, 83>(oracle::ring(97, {{9, 1}, {8, 5}, {0, -2}}));
}

}  // namespace
}  // namespace operations
