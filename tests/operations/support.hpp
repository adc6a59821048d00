// Inputs, views and bit strings for the tests of the coefficient operations.
#pragma once

#include <gtest/gtest.h>

#include <polymul/compare.hpp>

#include "../support/oracle.hpp"

namespace operations {

namespace pm = polymul;
using oracle::Coefficients;
using oracle::Int;
using Bytes = std::vector<std::uint8_t>;

template <Int Q, int N>
using Negacyclic = pm::Ring<Q, pm::negacyclic(N)>;

/// Returns floor(a/b), for b > 0.
inline Int floor_of(Int a, Int b) { return a / b - (a % b < 0 ? 1 : 0); }

/// Returns the centred coefficients as they are stored, having checked the padding and their range.
template <class T>
Coefficients centred(const T& a) {
  using R = typename T::ring;
  constexpr bool small = !std::is_same_v<T, pm::Poly<R>>;
  const auto* const stored = pm::detail::Access::data(a);
  Coefficients c(stored, stored + pm::detail::stored_length<R>);
  bool valid = true;
  for (std::size_t i = 0; i < c.size(); ++i) {
    const Int x = oracle::centre(c[i], R::modulus);
    valid = valid && c[i] == (i >= R::degree ? 0 : small ? x : oracle::mod(x, R::modulus));
    c[i] = x;
  }
  EXPECT_TRUE(valid);
  c.resize(R::degree);
  return c;
}

inline Coefficients centred(Coefficients c, Int q) {
  for (Int& x : c) x = oracle::centre(x, q);
  return c;
}

/// Returns a value whose every byte is wrong, to show that an operation writes all of its output.
template <class T>
T dirty() {
  T a;
  std::memset(static_cast<void*>(&a), 0xA5, sizeof a);
  return a;
}

inline Coefficients random_below(std::mt19937_64& random, Int limit, std::size_t count) {
  Coefficients c(count);
  for (Int& x : c) x = static_cast<Int>(random() % static_cast<std::uint64_t>(limit));
  return c;
}

inline Bytes random_bytes(std::mt19937_64& random, std::size_t count) {
  Bytes bytes(count);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
  return bytes;
}

/// Reads `count` values of `bits` bits, one bit at a time.
inline Coefficients unpacked(const Bytes& bytes, std::size_t count, std::size_t bits) {
  Coefficients values(count);
  for (std::size_t k = 0; k < count * bits; ++k)
    values[k / bits] |= Int{bytes[k / 8] >> k % 8 & 1} << k % bits;
  return values;
}

/// Writes the low `bits` of each value, one at a time.
inline Bytes packed(const Coefficients& values, std::size_t bits) {
  Bytes bytes((values.size() * bits + 7) / 8);
  for (std::size_t k = 0; k < values.size() * bits; ++k)
    bytes[k / 8] |= static_cast<std::uint8_t>((values[k / bits] >> k % bits & 1) << k % 8);
  return bytes;
}

}  // namespace operations
