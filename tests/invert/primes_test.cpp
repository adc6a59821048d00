// Inversion mod a prime, by each form of the division step.
#include <polymul/operations/ntt_sums.hpp>

#include "check.hpp"

namespace inversion {
namespace {

namespace detail = pm::detail;

/// Every element, against the oracle.
template <class R>
void check_exhaustively() {
  const oracle::Ring ring = oracle_of<R>();
  Coefficients a(R::degree);
  do {
    const auto b = pm::inverse(pm::Poly<R>::from(a));
    ASSERT_EQ(b.has_value(), is_unit(ring, a));
    ASSERT_TRUE(!b || ring.multiply(a, values(*b)) == ring.reduce({1}));
    for (std::size_t i = 0; i < a.size() && ++a[i] == ring.q; ++i) a[i] = 0;
  } while (a != Coefficients(R::degree));
}

TEST(Bitsliced, IsRightOnEveryElementOfSmallRings) {
  check_exhaustively<pm::Ring<2, "x">>();
  check_exhaustively<pm::Ring<3, "x + 1">>();
  check_exhaustively<RandomRing<2, 12>>();
  check_exhaustively<RandomRing<3, 8, 0>>();
}

TEST(Bitsliced, IsRightOnBothSidesOfAVectorsLength) {
  check<RandomRing<2, 255>>();
  check<RandomRing<2, 256, 0>>();
  check<RandomRing<3, 255>>();
  check<RandomRing<3, 256>>();
}

TEST(Bitsliced, IsRightInLongRings) {
  check<pm::Ring<3, "x^761 - x - 1">>(4);
  check_in_workspace<pm::Ring<2, "x^821 + x^2 + 1">>(4);
  check<pm::Ring<3, "x^4096 + x^77 + 1">>(1);
}

TEST(Powers, AreTakenInTheRingAboveAnFOfAllOnes) {
  check_in_workspace<pm::Ring<2, pm::cyclotomic(821)>>(4);
  using Splitting = pm::Ring<7, pm::cyclotomic(251)>;
  static_assert(detail::takes_powers_above<Splitting>());
  check<Splitting>(2);
}

TEST(Transform, InvertsWhereTheRingSplits) {
  static_assert(pm::Ntt<pm::Ring<5, "x^4 - 1">>::piece_degree == 1);
  check_exhaustively<pm::Ring<5, "x^4 - 1">>();
  check_exhaustively<pm::Ring<7, "x^4 - x^2 + 1">>();
  check<pm::Ring<12289, "x^512 + 1">>(40);
  check_in_workspace<pm::Ring<17 * 97, "x^64 + 1">>(12);
}

TEST(Transform, InvertsPiecesOfDegreeNineWhereOnlyTwiceTheDegreeFillsTheVectors) {
  using R = pm::Ring<353, "x^72 + 1">;
  static_assert(pm::Ntt<R>::piece_degree == 9 && detail::inverts_piecewise<R>);
  check_in_workspace<R>(12);
}

TEST(Divsteps, AreRightOnEveryElementOfSmallRings) {
  check_exhaustively<pm::Ring<257, "x">>();
  check_exhaustively<pm::Ring<5, "x^5">>();
  check_exhaustively<RandomRing<7, 4>>();
}

TEST(Divsteps, AreRightOnBothSidesOfEachLanesLimit) {
  check<RandomRing<32749, 30>>();
  check<RandomRing<32771, 31>>();
  check<RandomRing<65521, 32, 0>>();
  check<RandomRing<65537, 47>>();
  check<pm::Ring<2147483647, "x - 5">>();
}

/// Checks every kernel that the ring and the processor allow, whether or not `invert` would choose it.
template <class R>
void check_jumps(int rounds) {
  const auto with = [&]<class Kernel>(Kernel) {
    check_method<R>(rounds, [](pm::Poly<R>& out, const pm::Poly<R>& a) {
      return pm::Mask::from(detail::Jumps<Kernel, R>::invert(out, a, detail::Lent<0>{}));
    });
  };
  with(detail::PortableJumps<R::modulus>{});
  if constexpr (detail::Avx2Jumps<R::modulus>::fits) {
    if (detail::is_available<detail::Avx2>()) with(detail::Avx2Jumps<R::modulus>{});
  }
  check<R>(1);
}

TEST(Jumps, AreRightInALongField) { check_jumps<pm::Ring<4591, "x^761 - x - 1">>(2); }
TEST(Jumps, AreRightWhereZerosAreCommon) { check_jumps<pm::Ring<5, "x^156 + x^3">>(40); }
TEST(Jumps, AreRightWithADensePolynomial) { check_jumps<RandomRing<7681, 93>>(12); }
TEST(Jumps, AreRightWhenTheyMustBeShort) { check_jumps<pm::Ring<16381, pm::cyclic(128)>>(12); }
TEST(Jumps, AreRightModAWidePrime) { check_jumps<pm::Ring<2013265921, pm::cyclic(64)>>(12); }

template <Int... P>
void check_extreme_products() {
  const auto check_one = []<Int Q>() {
    using Portable = detail::PortableJumps<Q>;
    constexpr Int largest = std::is_signed_v<typename Portable::Lane> ? Q / 2 : Q - 1;
    check_extreme_product<Portable, Q>(largest, largest);
    if constexpr (detail::Avx2Jumps<Q>::fits) {
      if (!detail::is_available<detail::Avx2>()) return;
      for (const Int sign : {1, -1})
        check_extreme_product<detail::Avx2Jumps<Q>, Q>(Q / 2 + 1, sign * (Q / 2 + 1));
    }
  };
  (check_one.template operator()<P>(), ...);
}

TEST(Jumps, DoNotOverflowOnTheLargestCoefficients) {
  check_extreme_products<5, 8191, 8209, 10687, 11579, 11587, 12289, 16381, 536870909, 536870923,
                         2147483647>();
}

}  // namespace
}  // namespace inversion
