// Multiplication by x^k, and substitution of x^k for x.
#pragma once

#include <span>

#include <polymul/coefficient_loop.hpp>
#include <polymul/compare.hpp>
#include <polymul/multiply.hpp>
#include <polymul/period.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

template <Int M, class T>
POLYMUL_INLINE std::uint32_t exponent_mod([[maybe_unused]] T k) {
  if constexpr (M == 1) {
    return 0;
  } else {
    return Secret<M>::reduce(k);
  }
}

/// out = a·x^k where x^n = ±1: a window of n coefficients on two signed copies of a.
template <bool Hidden, class R, class A, class T>
void rotate(Poly<R>& out, const A& a, T k) {
  using Stored = typename R::Coefficient;
  constexpr std::uint32_t n = R::degree, m = period<R>;
  constexpr std::size_t chunk = storage_multiple, widest = std::size_t{1} << floor_log2(n);
  std::uint32_t start = exponent_mod<m>(m - exponent_mod<m>(k));
  const std::uint32_t negated = sign_mask(n - 1 - start);
  start -= n & negated;

  alignas(32) Stored copies[stored_length<R> + 2 * widest + 2 * chunk];
  const auto copy = [c = Access::data(a)](Stored* to, std::uint32_t negate) {
    fill_padded<n>(to, [c, negate, sign = SignMask{}](std::size_t i) {
      const std::uint32_t x = Storage<A>::canonical(c[i], sign);
      return m == n ? x : Secret<R::modulus>::lift((x ^ negate) - negate, sign);
    });
  };
  vectorized([&] { copy(copies, negated), copy(copies + n, ~negated); });
  if constexpr (Hidden) {
    std::memset(copies + 2 * n, 0, sizeof copies - 2 * n * sizeof(Stored));
    vectorized([&] {
      for (std::size_t gap = widest; gap > 0; gap >>= 1) {
        const std::uint32_t bit = start & static_cast<std::uint32_t>(gap);
        const auto move = static_cast<Stored>(sign_mask(0U - bit)),
                   stay = static_cast<Stored>(zero_mask(bit));
        for (Stored* at = copies; at < copies + n + gap; at += chunk) {
          const Stored* const ahead = at + gap;
          fill_padded<chunk>(at, [=](std::size_t i) { return (at[i] & stay) | (ahead[i] & move); });
        }
      }
    });
    start = 0;
  }
  const Stored* const window = copies + start;
  vectorized([&] { fill_padded<n>(Access::data(out), [window](std::size_t i) { return window[i]; }); });
}

template <class R>
inline constexpr bool x_is_unit = gcd(coefficients_of_f<R>[0], R::modulus) == 1;

/// 1/x = -(f - f(0))/(x·f(0)), if x is a unit.
template <class R>
inline constexpr auto inverse_of_x = [] {
  const Int* const f = coefficients_of_f<R>.data();
  const Int factor = x_is_unit<R> ? inverse_mod(-f[0], R::modulus) : 0;
  std::array<typename R::Coefficient, R::degree> c{};
  for (std::size_t i = 0; i < R::degree; ++i)
    c[i] = static_cast<typename R::Coefficient>(f[i + 1] * factor % R::modulus);
  return c;
}();

/// out = a·x^k by squaring, for k from `lowest` to `highest`. Its time depends only on those limits.
template <class R, class A, class T>
void multiply_by_power(Poly<R>& out, const A& a, T k, [[maybe_unused]] T lowest, T highest) {
  using Unsigned = std::make_unsigned_t<T>;
  // The first power is x^(k >> steps), which is 1/x or needs no reduction.
  int steps = 0;
  if constexpr (std::is_signed_v<T>) {
    while (lowest >> steps < -1) ++steps;
  }
  while (highest >> steps > T{0} && static_cast<Unsigned>(highest >> steps) > R::degree - 1) {
    if (++steps == std::numeric_limits<Unsigned>::digits) break;
  }
  const auto first =
      steps == std::numeric_limits<Unsigned>::digits ? 0 : static_cast<std::uint32_t>(+k >> steps);
  auto power = Access::unfilled<Poly<R>>();
  vectorized([&] {
    fill_padded<R::degree>(Access::data(power), [first, sign = SignMask{}](std::size_t i) {
      const std::uint32_t difference = first ^ static_cast<std::uint32_t>(i);
      const std::uint32_t monomial = sign(~difference & (difference - 1)) & 1;
      if constexpr (std::is_signed_v<T>) {
        return monomial | (inverse_of_x<R>[i] & sign(first));
      } else {
        return monomial;
      }
    });
  });
  while (steps-- > 0) {
    multiply(power, power, power);
    Poly<R> next = power;
    Coefficients<R>::shift_in(Access::data(next), 0);
    select(power, Mask::from(k >> steps & 1), next, power);
  }
  multiply(out, *AsPoly(a), power);
}

template <Int M>
bool coprime_to([[maybe_unused]] std::uint32_t k) {
  if constexpr (M == 1) {
    return true;
  } else {
    constexpr Int p = least_factor(M);
    return Secret<p>::reduce(k) != 0 && coprime_to<M / p>(k);
  }
}

}  // namespace detail::inline POLYMUL_ISA

/// out = a·x^k for a public k. A negative k needs f(0) to be a unit mod q.
template <RingType R, detail::PolynomialIn<R> A, std::integral T>
POLYMUL_TAGGED void shift(Poly<R>& out, const A& a, T k) {
  constexpr T few_steps = 8;
  if constexpr (detail::wrap_sign<R> != 0) {
    detail::rotate<false>(out, a, k);
  } else if (k == T{0} || (k > T{0} && k <= few_steps)) {
    out = a;
    for (T i = 0; i < k; ++i) detail::Coefficients<R>::shift_in(detail::Access::data(out), 0);
  } else if constexpr (detail::period<R> != 0) {
    const std::uint32_t e = detail::exponent_mod<detail::period<R>>(k);
    detail::multiply_by_power(out, a, e, e, e);
  } else {
    if (k < T{1} && !detail::x_is_unit<R>) detail::fail("a negative shift needs f(0) to be a unit mod q");
    detail::multiply_by_power(out, a, k, k, k);
  }
}

/// The same for a secret k. Unless f is x^n ± 1 or cyclotomic, it takes up to a product for each bit of k's
/// type.
template <RingType R, detail::PolynomialIn<R> A, std::integral T>
POLYMUL_TAGGED void shift_secret(Poly<R>& out, const A& a, T k) {
  static_assert(
      detail::require<detail::unless(std::is_unsigned_v<T> || detail::x_is_unit<R>,
                                     "x has no inverse in this ring, so a secret shift must be unsigned")>());
  if constexpr (detail::wrap_sign<R> != 0) {
    detail::rotate<true>(out, a, k);
  } else if constexpr (constexpr detail::Int m = detail::period<R>; m != 0) {
    detail::multiply_by_power(out, a, detail::exponent_mod<m>(k), std::uint32_t{0}, std::uint32_t{m - 1});
  } else {
    detail::multiply_by_power(out, a, k, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
  }
}

/// out = a(x^k) for a public k that is coprime to the order of x: n for x^n - 1, 2n for x^n + 1, and m for
/// Φ_m.
template <RingType R, detail::PolynomialIn<R> A, std::integral T>
POLYMUL_TAGGED void automorphism(Poly<R>& out, const A& a, T k) {
  static_assert(
      detail::require<detail::unless(
          detail::period<R> != 0, "x -> x^k needs f to be x^n - 1, x^n + 1 or a cyclotomic polynomial")>());
  using Stored = typename R::Coefficient;
  constexpr std::uint32_t n = R::degree, m = detail::larger<detail::Int>(detail::period<R>, n);
  const std::uint32_t step = detail::exponent_mod<m>(k);
  if (!detail::coprime_to<m>(step)) detail::fail("x -> x^k needs k to be coprime to the order of x");
  const detail::AsPoly x(a);
  detail::with_scratch<m * sizeof(Stored)>(detail::Lent<0>{}, [&](detail::Byte* scratch) {
    Stored* const terms = new (scratch) Stored[m]();
    for (std::uint32_t i = 0, at = 0; i < n; ++i, at += step, at -= at >= m ? m : 0)
      terms[at] = detail::Access::data(*x)[i];
    if constexpr (detail::wrap_sign<R> == -1) {
      detail::Storage<Poly<R>>::template generate<1 - R::modulus, R::modulus - 1>(
          out, [terms](std::size_t i, detail::SignMask) {
            return std::uint32_t{terms[i]} - terms[R::degree + i];
          });
    } else {
      out.assign(std::span<const Stored>(terms, m));
    }
  });
}

template <detail::Polynomial A, std::integral T>
POLYMUL_TAGGED Poly<typename A::ring> shift(const A& a, T k) {
  auto result = detail::Access::unfilled<Poly<typename A::ring>>();
  shift(result, a, k);
  return result;
}

template <detail::Polynomial A, std::integral T>
POLYMUL_TAGGED Poly<typename A::ring> shift_secret(const A& a, T k) {
  auto result = detail::Access::unfilled<Poly<typename A::ring>>();
  shift_secret(result, a, k);
  return result;
}

template <detail::Polynomial A, std::integral T>
POLYMUL_TAGGED Poly<typename A::ring> automorphism(const A& a, T k) {
  auto result = detail::Access::unfilled<Poly<typename A::ring>>();
  automorphism(result, a, k);
  return result;
}

}  // namespace polymul
