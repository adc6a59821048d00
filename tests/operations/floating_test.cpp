// Emulated doubles against the processor's or the compiler's, and the FFT on them against its definition.
#include <gtest/gtest.h>

#include <climits>
#include <cmath>
#include <complex>
#include <numbers>
#include <random>

#include <polymul/verify/magnitudes.hpp>

namespace {

namespace pm = polymul;
using pm::SoftDouble;
using Bits = std::uint64_t;

/// Returns how many of a + b, a - b and a·b differ.
int differences(Bits a, Bits b) {
  const volatile auto x = std::bit_cast<double>(a), y = std::bit_cast<double>(b);
  const auto differs = [](SoftDouble ours, double theirs) {
    return (std::isnan(theirs) ? std::isnan(double{ours}) : ours.bits() == std::bit_cast<Bits>(theirs)) ? 0
                                                                                                        : 1;
  };
  const SoftDouble u = SoftDouble::from_bits(a), v = SoftDouble::from_bits(b);
  return differs(u + v, x + y) + differs(u - v, x - y) + differs(u * v, x * y);
}

TEST(SoftDouble, IsTheHardwaresOnBoundaries) {
  std::vector<Bits> values;
  constexpr Bits half = Bits{1} << 51;
  for (const int field : {0,    1,    2,    52,   53,   54,   511,  512,  969,  970,
                          1021, 1022, 1023, 1024, 1075, 1076, 1535, 2045, 2046, 2047}) {
    for (const Bits fraction :
         {Bits{0}, Bits{1}, Bits{2}, half - 1, half, half + 1, 2 * half - 2, 2 * half - 1})
      values.push_back(static_cast<Bits>(field) << 52 | fraction),
          values.push_back(values.back() | Bits{1} << 63);
  }
  for (const Bits a : values) {
    for (const Bits b : values) ASSERT_EQ(differences(a, b), 0) << a << ", " << b;
  }
}

// libgcc's own sum for Arm misrounds a power of two less a number 33 places below it. A processor takes
// that sum unless its FPU has doubles, which a Cortex-M4's does not.
#if !defined(__arm__) || (defined(__ARM_FP) && (__ARM_FP & 8) != 0)
TEST(SoftDouble, IsTheHardwaresOnRandomValues) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 100000; ++i) {
    // Few bits make ties, near exponents make cancellations, and opposite ones reach the subnormal numbers.
    const auto draw = [&] { return random() & ~Bits{0} << (i % 3 == 0 ? random() % 53 : 0); };
    const Bits a = draw(), b = draw(), fields = Bits{0x7FF} << 52, jitter = (random() % 128 - 64) << 52;
    for (const Bits field : {b, a + jitter, (Bits{1000} << 52) - (a & fields) + jitter})
      ASSERT_EQ(differences(a, (b & ~fields) | (field & fields)), 0) << a << ", " << b << ", " << field;
    ASSERT_EQ(differences(a, a + random() % 5), 0) << a;
  }
}
#endif

TEST(SoftDouble, RoundsUpToTheLeastNormalNumberWhereFalconGivesZero) {
  const Bits root_of_half = (Bits{1022} << 52) + 1865452045155277, tiny = 6369051672525772;
  EXPECT_EQ((SoftDouble::from_bits(root_of_half) * SoftDouble::from_bits(tiny)).bits(), Bits{1} << 52);
  EXPECT_EQ(differences(root_of_half, tiny) + differences(root_of_half, tiny + (Bits{1} << 52)), 0);
}

TEST(SoftDouble, GoesFromAndToIntegers) {
  for (const int x : {0, 1, -1, 12289, -32768, INT_MAX, INT_MIN}) {
    EXPECT_EQ(SoftDouble(x).bits(), std::bit_cast<Bits>(static_cast<double>(x)));
    EXPECT_EQ(SoftDouble(x).nearest_integer(), x);
  }
  for (const double x : {0.5, 1.5, -2.5, -0.49, 0x1p51 - 0.5, -0x1p50 - 0.75})
    EXPECT_EQ(SoftDouble(x).nearest_integer(), static_cast<std::int64_t>(std::nearbyint(x)));
}

template <std::size_t N>
std::array<SoftDouble, N> soft(const std::array<std::int16_t, N>& integers) {
  std::array<SoftDouble, N> f;
  for (std::size_t i = 0; i < N; ++i) f[i] = SoftDouble(integers[i]);
  return f;
}

template <std::size_t N>
void check_fft() {
  std::mt19937 random(N);
  std::array<std::int16_t, N> a, b;
  for (auto* f : {&a, &b}) std::ranges::generate(*f, [&] { return static_cast<std::int16_t>(random()); });
  auto x = soft(a), y = soft(b);
  pm::complex_fft(x), pm::complex_fft(y);
  for (std::size_t j = 0; j < N / 2; j += 1 + N / 50) {
    std::size_t odd = 1;
    for (std::size_t bit = 1; bit < N; bit *= 2) odd += (j & bit) != 0 ? N / bit : 0;
    std::complex<double> value;
    for (std::size_t i = 0; i < N; ++i)
      value += std::polar(1.0, std::numbers::pi * static_cast<double>(odd * i % (2 * N)) / N) *
               static_cast<double>(a[i]);
    EXPECT_TRUE(std::abs(value - std::complex(double{x[j]}, double{x[N / 2 + j]})) < 1e-7) << N << ", " << j;
  }
  pm::multiply_transforms(x, x, y);
  pm::inverse_complex_fft(x);
  for (std::size_t k = 0; k < N; ++k) {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < N; ++i) sum += std::int64_t{a[i]} * b[(k - i) % N] * (i > k ? -1 : 1);
    ASSERT_EQ(x[k].nearest_integer(), sum) << N << ", " << k;
  }
}

TEST(ComplexFft, EvaluatesAtTheRootsAndMultiplies) {
  check_fft<2>(), check_fft<4>(), check_fft<64>(), check_fft<1024>();
}

#ifdef __x86_64__
TEST(ComplexFft, HasTheNearestRoots) {
  const auto& table = pm::detail::cosines<1024>;
  for (std::size_t k = 0; k < 512; ++k) {
    const long double exact =
        std::sin(std::numbers::pi_v<long double> * static_cast<long double>(512 - k) / 1024);
    const auto entry = std::bit_cast<double>(table[k]);
    EXPECT_LE(std::abs(entry - exact), 0.502L * (std::bit_cast<double>(table[k] + 1) - entry)) << k;
  }
}

TEST(ComplexFft, StaysWithinThePublishedBounds) {
  const pm::MagnitudeBounds bounds = pm::complex_fft_bounds<1024>(1 << 15);
  EXPECT_GE(bounds.least, 0x1p-476);
  EXPECT_LE(bounds.most, 0x1p-25 * (0x1p52 + 605182448294568));
  EXPECT_GE(bounds.most, 0x1p24) << "a thousand equal inputs reach this";
}

TEST(Magnitudes, HoldEveryValueOfRandomComputations) {
  using pm::detail::proof::Magnitudes;
  std::mt19937_64 random(1);
  for (int round = 0; round < 300; ++round) {
    std::vector<std::pair<SoftDouble, Magnitudes>> values;
    for (const double x : {1.0, 1 - 0x1p-53, 1 + 0x1p-52, 0.1, 1 / 3.0})
      values.emplace_back(SoftDouble(x), Magnitudes::from_bits(std::bit_cast<Bits>(x)));
    for (int i = 0; i < 3; ++i)
      values.emplace_back(SoftDouble(static_cast<int>(random() % 11) - 5), Magnitudes::integers(5));
    for (int step = 0; step < 10; ++step) {
      const auto [x, xs] = values[random() % values.size()];
      const auto [y, ys] = values[random() % values.size()];
      const auto& [z, zs] =
          step % 3 == 0 ? values.emplace_back(x * y, xs * ys) : values.emplace_back(x - y, xs - ys);
      ASSERT_TRUE(zs.holds(z.bits())) << round << ", " << step;
    }
  }
  EXPECT_FALSE((Magnitudes::integers(5) + Magnitudes::integers(5)).holds(SoftDouble(0.5).bits()));
}
#endif

}  // namespace
