#include <forward_list>
#include <iterator>
#include <limits>
#include <list>
#include <ranges>
#include <sstream>

#include "../support/compiled.hpp"

namespace compiled {
namespace {

template <class R>
class EachModulus : public testing::Test {
 protected:
  using P = pm::Poly<R>;
  const oracle::Ring ring_ = ring(R::modulus, {{R::degree, 1}, {3, -5}, {0, 1}});
  std::mt19937_64 random_{R::modulus};

  template <class T>
  void check_type() {
    using Limits = std::numeric_limits<T>;
    for (const std::size_t length : {std::size_t{0}, std::size_t{7}, R::degree, 3 * R::degree + 1}) {
      // The input starts one element into its buffer.
      std::vector<T> buffer = {0,
                               Limits::min(),
                               Limits::max(),
                               static_cast<T>(-1),
                               static_cast<T>(R::modulus),
                               static_cast<T>(R::modulus + 1)};
      while (buffer.size() <= length) buffer.push_back(static_cast<T>(random_()));
      const auto input = std::span(buffer).subspan(1, length);
      const Coefficients expected = ring_.reduce(std::vector<oracle::Wide>(input.begin(), input.end()));
      EXPECT_EQ(values(P::from(input)), expected) << sizeof(T) << " bytes, length " << length;
      EXPECT_EQ(values(P::from(std::list<T>(input.begin(), input.end()))), expected);
      EXPECT_EQ(values(P::from(std::forward_list<T>(input.begin(), input.end()))), expected);
    }
  }
};

using Rings = testing::Types<pm::Ring<2, "x^19 - 5x^3 + 1">, pm::Ring<3329, "x^32 - 5x^3 + 1">,
                             pm::Ring<32766, "x^19 - 5x^3 + 1">, pm::Ring<40961, "x^19 - 5x^3 + 1">,
                             pm::Ring<65536, "x^19 - 5x^3 + 1">, pm::Ring<2147483646, "x^19 - 5x^3 + 1">,
                             pm::Ring<pm::pow2(31), "x^19 - 5x^3 + 1">>;
TYPED_TEST_SUITE(EachModulus, Rings, );

TYPED_TEST(EachModulus, FromGivesTheResidueOfAnyIntegersOfAnyLength) {
  this->template check_type<std::int8_t>();
  this->template check_type<std::int16_t>();
  this->template check_type<std::uint16_t>();
  this->template check_type<std::int32_t>();
  this->template check_type<std::uint32_t>();
  this->template check_type<std::int64_t>();
  this->template check_type<std::uint64_t>();
}

TYPED_TEST(EachModulus, LinearOperationsAgreeWithTheOracle) {
  using P = pm::Poly<TypeParam>;
  const oracle::Ring& ring = this->ring_;
  for (const Pattern pattern : oracle::patterns) {
    const Sample<P> a(this->random_, pattern), b(this->random_, Pattern::random_extremes);
    EXPECT_EQ(values(a.value + b.value), ring.add(a.integers, b.integers));
    EXPECT_EQ(values(a.value - b.value), ring.add(a.integers, b.integers, -1));
    EXPECT_EQ(values(-a.value), ring.add({}, a.integers, -1));
    for (const Int k : {Int{0}, Int{1}, Int{-1}, ring.q / 2, ring.q / 2 + 1, INT64_MIN,
                        static_cast<Int>(this->random_())}) {
      EXPECT_EQ(values(k * a.value), ring.add({}, a.integers, k)) << k;
    }
    for (std::size_t i = 0; i < ring.degree(); ++i) EXPECT_EQ(a.value.centered(i), a.integers[i]);
    P c = a.value;
    ((c += b.value) *= 3) -= a.value;
    EXPECT_TRUE(c == a.value * 2 + b.value * 3U);
  }
}

TYPED_TEST(EachModulus, WithinIsExactAtTheBound) {
  for (const Int x : {Int{0}, Int{1}, Int{-1}, TypeParam::modulus / 2, (TypeParam::modulus - 1) / 2}) {
    const auto a = pm::Poly<TypeParam>::from({0, x});
    const Int magnitude = std::abs(oracle::center(x, TypeParam::modulus));
    EXPECT_TRUE(pm::declassify(pm::within(a, magnitude) & pm::within(a, UINT64_MAX)));
    EXPECT_FALSE(pm::declassify(pm::within(a, magnitude - 1)));
  }
}

using R = pm::Ring<3329, "x^256 + 1">;
using P = pm::Poly<R>;

TEST(Poly, FromReducesEverySixteenBitInteger) {
  for (int first = 0; first < 65536; first += 256) {
    std::array<std::uint16_t, 256> plain{};
    std::array<std::int16_t, 256> with_sign{};
    for (std::size_t i = 0; i < 256; ++i)
      with_sign[i] =
          static_cast<std::int16_t>(plain[i] = static_cast<std::uint16_t>(first + static_cast<int>(i)));
    ASSERT_EQ(values(P::from(plain)), negacyclic<R>().reduce(Coefficients(plain.begin(), plain.end())));
    ASSERT_EQ(values(P::from(with_sign)),
              negacyclic<R>().reduce(Coefficients(with_sign.begin(), with_sign.end())));
  }
}

template <class... T>
void check_limits() {
  const auto check = []<class U>(U lowest, U highest) {
    EXPECT_EQ(values(P::from(std::array{lowest, highest})),
              negacyclic<R>().reduce(std::vector<oracle::Wide>{lowest, highest}));
  };
  (check(std::numeric_limits<T>::min(), std::numeric_limits<T>::max()), ...);
}

TEST(Poly, FromReducesTheLimitsOfTheOtherIntegerTypes) {
  check_limits<bool, char, unsigned char, wchar_t, char8_t, char16_t, char32_t, long long,
               unsigned long long>();
}

TEST(Poly, FromTakesBracedListsBitsAndStreams) {
  EXPECT_TRUE(P::from({}) == P{});
  const P mixed = P::from({3329, 3330U, -1, UINT64_MAX, true});
  EXPECT_TRUE(mixed == P::from(Coefficients{0, 1, 3328, static_cast<Int>(UINT64_MAX % 3329), 1}));
  EXPECT_TRUE(P::from(std::vector<bool>{true, false, true}) == P::from({1, 0, 1}));
  const unsigned char bytes[] = {255, 1};
  EXPECT_TRUE(P::from(bytes) == P::from({255, 1}));
  struct Stream {
    std::istringstream text{"4 -1 7"};
    auto begin() { return std::istream_iterator<int>(text); }
    static auto end() { return std::istream_iterator<int>(); }
  };
  EXPECT_TRUE(P::from(Stream{}) == P::from({4, -1, 7}));
}

template <class T, class Source>
constexpr bool reads =
    requires(T a, Source source) { T::from(source); } || requires(T a, Source source) { a.assign(source); };

TEST(Poly, FromRefusesTextAndPointers) {
  using S = pm::Small<P::ring, 1>;
  EXPECT_FALSE((reads<P, const char(&)[6]> || reads<P, std::string> || reads<P, std::wstring_view>));
  EXPECT_FALSE((reads<S, const char(&)[6]> || reads<S, std::string> || reads<P, const int*>));
  EXPECT_TRUE((reads<P, std::span<char>> && reads<P, std::int8_t(&)[6]> && reads<S, std::vector<char>>));
}

TEST(Poly, AssignMayReadItsDestination) {
  const auto reversed = [](const auto& x) {
    return std::views::iota(0, 4) |
           std::views::transform([&x](int i) { return x.centered(static_cast<std::size_t>(3 - i)); });
  };
  P a = P::from({1, 2, 3, 4});
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): an empty one throws, and fails the test
  auto s = pm::Small<P::ring, 4>::from(a).value();
  a.assign(reversed(a));
  EXPECT_TRUE(pm::declassify(s.assign(reversed(s))));
  EXPECT_TRUE(a == P::from({4, 3, 2, 1}) && s == a);
}

TEST(Poly, SetAndCopyOutKeepTheResidue) {
  P a;
  a.set(255, -2);
  EXPECT_EQ(a[255], 3327);
  std::array<std::int16_t, 257> out{};
  out.fill(9);
  a.copy_to(std::span(out));
  EXPECT_EQ((Coefficients{out[0], out[255], out[256]}), (Coefficients{0, 3327, 0}));
  a.copy_centered_to(out);
  EXPECT_EQ(out[255], -2);
}

TEST(Poly, OneDifferentCoefficientMakesTwoUnequal) {
  for (std::size_t i = 0; i < R::degree; ++i) {
    P a;
    a.set(i, 2048);
    EXPECT_TRUE(a != P{} && a * 1 == a);
  }
}

TEST(Poly, SelectFollowsTheMask) {
  const P a = P::from({1, 2}), b = P::from({3, 4, 5});
  EXPECT_TRUE(pm::select(pm::equal(a, a), a, b) == a);
  EXPECT_TRUE(pm::select(pm::equal(a, b), a, b) == b);
  EXPECT_TRUE(pm::select(~pm::Mask{} ^ pm::Mask::from(0), a, b) == a);
  EXPECT_TRUE(pm::select(pm::Mask{} | pm::Mask::from(Int{1} << 40), a, b) == a);
}

TEST(Poly, LiftMovesCenteredValuesAndReducesThem) {
  using Small = pm::Ring<7, "x^2 + 1">;
  EXPECT_EQ(values(pm::lift<Small>(P::from({-1, 1664, 1665}))),
            ring(7, {{2, 1}, {0, 1}}).reduce(Coefficients{-1, 1664, -1664}));
  EXPECT_TRUE(pm::lift<R>(pm::Poly<Small>::from({3, 4})) == P::from({3, -3}));
}

TEST(PolyDeathTest, MisuseNamesItsCause) {
  P a;
  std::vector<int> too_short(255);
  const volatile std::size_t past = 256;
  EXPECT_DEATH(static_cast<void>(a[past]), "index must be less than the ring's degree");
  EXPECT_DEATH(a.set(past, 1), "index must be less than the ring's degree");
  EXPECT_DEATH(a.copy_to(too_short), "shorter than the ring's degree");
}

}  // namespace
}  // namespace compiled
