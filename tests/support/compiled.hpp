// Checks the compiled library, through its public interface, against the oracle.
#pragma once

#include <gtest/gtest.h>

#include <polymul/polymul.hpp>

#include "oracle.hpp"

namespace compiled {

namespace pm = polymul;
using oracle::Coefficients;
using oracle::Int;
using oracle::Pattern;
using oracle::ring;
using oracle::values;

template <class R>
oracle::Ring negacyclic() {
  return ring(R::modulus, {{R::degree, 1}, {0, 1}});
}
template <class R>
oracle::Ring cyclic() {
  return ring(R::modulus, {{R::degree, 1}, {0, -1}});
}
template <class R>
oracle::Ring ntru_prime() {
  return ring(R::modulus, {{R::degree, 1}, {1, -1}, {0, -1}});
}

/// An operand, and the integers that it was made from.
template <class T>
struct Sample {
  Sample(std::mt19937_64& random, Pattern pattern) {
    using R = typename T::ring;
    if constexpr (requires { T::bound; }) {
      integers = oracle::sample(random, pattern, R::modulus, R::degree, T::bound, T::weight);
      EXPECT_TRUE(pm::declassify(value.assign(integers)));
    } else {
      integers = oracle::sample(random, pattern, R::modulus, R::degree, R::modulus, R::degree);
      value.assign(integers);
    }
  }

  Coefficients integers;
  T value;
};

/// Each kernel takes seconds to compile, so the cross builds try the portable back end in two rings only, and
/// the thorough suite's sample up to degree 256.
template <class R>
#if defined(POLYMUL_TEST_BACK_END) || defined(__clang_analyzer__)
constexpr bool tries_portable = R::modulus == 3329 || R::modulus == 8380417;
#elif defined(POLYMUL_TEST_SAMPLE)
constexpr bool tries_portable = R::degree <= 256;
#else
constexpr bool tries_portable = true;
#endif

/// clang-tidy would plan every ring, only to check the same code again.
template <class R>
#ifdef __clang_analyzer__
constexpr bool is_multiplied = tries_portable<R>;
#else
constexpr bool is_multiplied = true;
#endif

constexpr bool has_avx512 =
    std::is_same_v<pm::detail::Taking<pm::detail::Backends::Best, pm::detail::OwnKernels, false>,
                   pm::detail::Avx512>;

/// Multiplies a Poly by a Right on every pattern of input, on the best back end and the portable one.
template <class R, class Right = pm::Poly<R>, class... Options>
void check_products(const oracle::Ring& ring) {
  ASSERT_EQ(ring.degree(), R::degree);
  std::mt19937_64 random(R::degree);
  for (const Pattern pattern : oracle::patterns) {
    SCOPED_TRACE(testing::Message() << "q = " << R::modulus << ", n = " << R::degree << ", pattern "
                                    << static_cast<int>(pattern));
    const Sample<pm::Poly<R>> a(random, pattern);
    const Sample<Right> b(random, pattern);
    const Coefficients expected = ring.multiply(a.integers, b.integers);
    pm::Poly<R> best = a.value;
    if constexpr (is_multiplied<R>) pm::multiply<Options...>(best, a.value, b.value);
    ASSERT_EQ(values(best), expected);
    ASSERT_TRUE(best == pm::Poly<R>::from(expected)) << "the padding is not zero";
    // AVX2's product is compiled anyway, but would not run on a processor that has AVX-512.
    if constexpr (is_multiplied<R> && sizeof...(Options) == 0 && has_avx512) {
      if (pm::detail::Avx2::available()) pm::multiply<pm::simd::Avx2>(best, a.value, b.value);
      ASSERT_EQ(values(best), expected);
    }
    if constexpr (tries_portable<R> && !(std::is_same_v<Options, pm::simd::Xsimd> || ...)) {
      pm::Poly<R> portable = a.value;
      pm::multiply<pm::simd::Portable, Options...>(portable, a.value, b.value);
      ASSERT_EQ(values(portable), expected);
    }
  }
}

template <class R, Int Bound, std::size_t Weight = R::degree>
void check_small_products(const oracle::Ring& ring) {
  check_products<R, pm::Small<R, Bound, Weight>>(ring);
}

template <Int Q, int N>
void check_negacyclic() {
  using R = pm::Ring<Q, pm::negacyclic(N)>;
  check_products<R>(negacyclic<R>());
}

}  // namespace compiled
