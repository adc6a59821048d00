#include <string_view>
#include <typeinfo>

#include "../support/compiled.hpp"

namespace compiled {
namespace {

template <class First, class... Rest>
constexpr bool all_same = std::conjunction_v<std::is_same<First, Rest>...>;

TEST(Ring, EverySpellingGivesOneType) {
  using pm::Ring;
  EXPECT_TRUE(
      (all_same<Ring<4591, "x^761 - x - 1">, Ring<4591, "X^761-X-1">, Ring<4591, "x**761 - x - 1">,
                Ring<4591, "x^{761} - x - 1">, Ring<4591, "-1 - x + x^761">, Ring<4591, "1*x^761 - 1x^1 - 1">,
                Ring<4591, "x^761 \u2212 x \u2212 1">, Ring<4591, u8"x^761 \u2212 x \u2212 1">,
                Ring<4591U, " t ^ (761) + 4590 * t + t^0 - 2 ">>));
  EXPECT_TRUE((all_same<Ring<3329, "x^256 + 1">, Ring<3329, pm::negacyclic(256)>,
                        Ring<3329, pm::cyclotomic(512)>, Ring<3329, "3330x^256 - 3328">>));
  EXPECT_TRUE((all_same<Ring<2048, "x^509 - 1">, Ring<pm::pow2(11), pm::cyclic(509)>>));
  EXPECT_TRUE((all_same<Ring<2, pm::cyclic(5)>, Ring<2, pm::negacyclic(5)>>));
  static constexpr int f[] = {-1, -1, 0, 1, 0};
  EXPECT_TRUE((all_same<Ring<7, "x^3 - x - 1">, Ring<7, std::array{6, 13, 0, 1}>, Ring<7, f>,
                        Ring<7, std::array<std::uint64_t, 4>{UINT64_MAX - 2, 6, 0, 8}>>));
}

TEST(Ring, DifferentRingsAreDifferentTypes) {
  EXPECT_FALSE((all_same<pm::Ring<7, "x^3 + 1">, pm::Ring<7, "x^3 - 1">>));
  EXPECT_FALSE((all_same<pm::Ring<7, "x^3 + 1">, pm::Ring<11, "x^3 + 1">>));
  EXPECT_FALSE((all_same<pm::Ring<7, "x^3 + x">, pm::Ring<7, "x^3 + x^2">>));
}

TEST(Ring, CyclotomicPolynomialsMatchTheTables) {
  using pm::cyclotomic;
  using pm::Ring;
  EXPECT_TRUE((all_same<Ring<97, cyclotomic(1)>, Ring<97, "x - 1">>));
  EXPECT_TRUE((all_same<Ring<97, cyclotomic(2)>, Ring<97, "x + 1">>));
  EXPECT_TRUE((all_same<Ring<97, cyclotomic(15)>, Ring<97, "x^8 - x^7 + x^5 - x^4 + x^3 - x + 1">>));
  EXPECT_TRUE((all_same<Ring<97, cyclotomic(2304)>, Ring<97, "x^768 - x^384 + 1">>));
  // Φ105 is the first with a coefficient of -2, which x^48 mod Φ105 shows as 2.
  Coefficients power(49);
  power[48] = 1;
  EXPECT_EQ((pm::Poly<Ring<97, cyclotomic(105)>>::from(power)[7]), 2);
  EXPECT_EQ((Ring<97, cyclotomic(16170)>::degree), 3360U);
}

TEST(Ring, StatesItsParameters) {
  using R = pm::Ring<4591, "x^761 - x - 1">;
  EXPECT_EQ(R::degree, 761U);
  EXPECT_EQ(R::modulus, 4591);
  EXPECT_TRUE((all_same<R, pm::Poly<R>::ring, pm::Small<R, 1>::ring>));
  EXPECT_TRUE((all_same<R::Coefficient, std::uint16_t> && all_same<R::Centered, std::int16_t>));
  EXPECT_TRUE((all_same<pm::Ring<65537, "x + 1">::Coefficient, std::uint32_t>));
  EXPECT_TRUE(pm::RingType<R> && !pm::RingType<int> && !pm::RingType<pm::Poly<R>>);
}

TEST(Ring, ALongRegularModulusHasAShortSymbol) {
  EXPECT_LT(std::string_view(typeid(pm::Ring<2048, pm::cyclotomic(619)>).name()).size(), 120U);
}

template <class A, class B>
constexpr bool combine =
    requires(A a, B b) { a* b; } || requires(A a, B b) { a + b; } || requires(A a, B b) { a == b; };

TEST(Ring, OperandsOfDifferentRingsDoNotCombine) {
  using A = pm::Ring<97, "x^4 + 1">;
  using B = pm::Ring<97, "x^4 - 1">;
  EXPECT_TRUE((combine<pm::Poly<A>, pm::Small<A, 1>>));
  EXPECT_FALSE((combine<pm::Poly<A>, pm::Poly<B>>));
  EXPECT_FALSE((combine<pm::Small<A, 1>, pm::Poly<B>>));
}

}  // namespace
}  // namespace compiled
