// The sizes of a polynomial's centred coefficients. Each result is as secret as they are.
#pragma once

#include <polymul/coefficient_loop.hpp>

namespace polymul {

/// The number high·2^64 + low.
struct WideNorm {
  std::uint64_t high;
  std::uint64_t low;
};

namespace detail::inline POLYMUL_ISA {

template <class A>
POLYMUL_INLINE std::uint32_t magnitude(const A& a, std::size_t i, SignMask sign) {
  const std::uint32_t x = Storage<A>::centered(Access::data(a)[i], sign), negative = sign(x);
  return (x ^ negative) - negative;
}

template <class A>
inline constexpr auto greatest_square = static_cast<std::uint64_t>(Storage<A>::lowest * Storage<A>::lowest);

template <class A>
POLYMUL_INLINE std::uint64_t square(const A& a, std::size_t i, SignMask sign) {
  const std::uint32_t x = magnitude(a, i, sign);
  return greatest_square<A> <= UINT32_MAX ? x * x : long_product<std::uint64_t>(x, x);
}

}  // namespace detail::inline POLYMUL_ISA

/// The greatest magnitude of a coefficient.
template <detail::Polynomial A>
POLYMUL_TAGGED std::uint32_t infinity_norm(const A& a) {
  return detail::vectorized([&] {
    constexpr std::size_t chunk = detail::storage_multiple;
    const detail::SignMask sign;
    const auto greater = [sign](std::uint32_t x, std::uint32_t y) { return x - ((x - y) & sign(x - y)); };
    std::uint32_t lanes[chunk] = {}, norm = 0;
    for (std::size_t i = 0; i < detail::stored_length<typename A::ring>; i += chunk) {
      for (std::size_t k = 0; k < chunk; ++k) lanes[k] = greater(lanes[k], detail::magnitude(a, i + k, sign));
    }
    for (const std::uint32_t lane : lanes) norm = greater(norm, lane);
    return norm;
  });
}

/// The sum of the squares, for a type whose every value has one below 2^64. That holds if q < 2^27.
template <detail::Polynomial A>
POLYMUL_TAGGED std::uint64_t squared_norm(const A& a) {
  constexpr auto terms = static_cast<std::uint64_t>(detail::Storage<A>::limits.weight);
  static_assert(detail::require<detail::unless(
                    detail::greatest_square<A> <= UINT64_MAX / terms,
                    "this squared norm may need more than 64 bits; use wide_squared_norm")>());
  return detail::vectorized([&] {
    const detail::SignMask sign;
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < detail::stored_length<typename A::ring>; ++i)
      sum += detail::square(a, i, sign);
    return sum;
  });
}

/// The sum of the squares, in any ring.
template <detail::Polynomial A>
POLYMUL_TAGGED WideNorm wide_squared_norm(const A& a) {
  return detail::vectorized([&] {
    const detail::SignMask sign;
    std::uint64_t lower = 0, upper = 0;
    for (std::size_t i = 0; i < detail::stored_length<typename A::ring>; ++i) {
      const std::uint64_t square = detail::square(a, i, sign);
      lower += square & UINT32_MAX, upper += square >> 32;
    }
    upper += lower >> 32;
    return WideNorm{upper >> 32, upper << 32 | (lower & UINT32_MAX)};
  });
}

/// The number of coefficients that are not zero.
template <detail::Polynomial A>
POLYMUL_TAGGED std::size_t weight(const A& a) {
  return detail::vectorized([&] {
    const detail::SignMask sign;
    std::uint32_t count = 0;
    for (std::size_t i = 0; i < detail::stored_length<typename A::ring>; ++i)
      count -= sign(0U - static_cast<std::uint32_t>(detail::Access::data(a)[i] & INT32_MAX));
    return count;
  });
}

}  // namespace polymul
