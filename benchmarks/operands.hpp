// Seeded operands for the benchmarks.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <random>
#include <span>
#include <vector>

#include <polymul/polymul.hpp>

#include "race.hpp"

namespace operands {

/// Returns a number below `limit` that looks random, for the choice of a ring at compile time.
constexpr std::int64_t drawn(std::uint64_t place, std::uint64_t limit) {
  constexpr std::uint64_t seed = 1;
  std::uint64_t x = (place + 1000 * seed) * 0x9E3779B97F4A7C15;
  x = (x ^ x >> 31) * 0xBF58476D1CE4E5B9;
  return static_cast<std::int64_t>((x >> 20) % limit);
}

/// Returns the first prime from `start` on, in this direction, that is `residue` mod `modulus`.
constexpr std::uint64_t prime_from(polymul::detail::Huge start, int direction, std::int64_t modulus,
                                   std::int64_t residue) {
  polymul::detail::Huge p = start - start % modulus + residue + (direction > 0 ? modulus : -modulus);
  while (!polymul::detail::wide::is_prime(p)) p += direction * polymul::detail::Huge{modulus};
  return static_cast<std::uint64_t>(p);
}

inline std::mt19937_64& generator() {
  static std::mt19937_64 random(1);
  return random;
}

template <class R>
void randomize(polymul::Poly<R>& a) {
  std::vector<std::uint64_t> integers(R::degree);
  for (auto& x : integers) x = generator()();
  a.assign(integers);
}

template <class R, std::int64_t Bound, std::size_t Weight>
void randomize(polymul::Small<R, Bound, Weight>& a) {
  std::vector<std::int64_t> integers(R::degree);
  for (auto& x : std::span(integers).first(Weight))
    x = std::uniform_int_distribution<std::int64_t>(-Bound, Bound)(generator());
  // A peer's time may depend on the operand's degree.
  std::shuffle(integers.begin(), integers.end(), generator());
  if (!polymul::declassify(a.assign(integers))) std::abort();
}

template <class T, std::size_t N>
void randomize(std::array<T, N>& entries) {
  for (T& entry : entries) randomize(entry);
}

template <class T>
T random() {
  T value{};
  randomize(value);
  return value;
}

/// The operands and the result of one product.
template <class R, class Right = polymul::Poly<R>>
struct Product {
  polymul::Poly<R> a = random<polymul::Poly<R>>();
  Right b = random<Right>();
  polymul::Poly<R> c;

  void run() { polymul::multiply(c, a, b); }
};

template <class R>
race::Timer product_timer() {
  return race::timer([state = std::make_shared<Product<R>>()] { state->run(); });
}

/// A product with copies in a caller's arrays of T.
template <class R, class T>
struct ProductInArrays : Product<R> {
  ProductInArrays() {
    this->a.copy_to(x.integers);
    this->b.copy_to(y.integers);
  }

  bool agrees() const { return polymul::Poly<R>::from(z.integers) == this->c; }

  /// The gap keeps the arrays at different offsets within a page.
  struct alignas(64) Array {
    T integers[R::degree], gap[40];
  } x{}, y{}, z{};
};

/// A matrix, which is prepared if `Prepares`, times a vector.
template <class R, std::size_t Rows, std::size_t Columns, bool Prepares, class Right = polymul::Poly<R>>
struct MatrixProduct {
  template <class T>
  using Matrix = std::array<std::array<T, Columns>, Rows>;

  MatrixProduct() {
    if constexpr (Prepares) {
      for (std::size_t i = 0; i < Rows * Columns; ++i)
        polymul::prepare(prepared[i / Columns][i % Columns], a[i / Columns][i % Columns]);
    }
  }

  Matrix<polymul::Poly<R>> a = random<Matrix<polymul::Poly<R>>>();
  Matrix<std::conditional_t<Prepares, polymul::Prepared<R, polymul::Poly<R>, Right>, char>> prepared{};
  std::array<Right, Columns> b = random<std::array<Right, Columns>>();
  std::array<polymul::Poly<R>, Rows> c{};

  void run() {
    if constexpr (Prepares) {
      polymul::matvec(c, prepared, b);
    } else {
      polymul::matvec(c, a, b);
    }
  }
};

}  // namespace operands
