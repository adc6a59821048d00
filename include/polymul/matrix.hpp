// What `dot` and `matvec` accept as a vector or a matrix, and the transposed view of one.
#pragma once

#include <array>
#include <iterator>
#include <span>

#include <polymul/operand.hpp>

namespace polymul {
namespace detail {

template <class T>
using EntryOf = std::remove_cvref_t<decltype(std::declval<const T&>()[0])>;

template <class T>
concept Indexed = requires(const T& list) {
  list[0];
  std::size(list);
};
template <class T>
concept Vector = Indexed<T> && Multiplicand<EntryOf<T>>;
template <class T>
concept Matrix = Indexed<T> && Vector<EntryOf<T>>;

/// The length that a type fixes, or std::dynamic_extent.
template <class T>
inline constexpr std::size_t extent_of = std::dynamic_extent;
template <class T, std::size_t N>
inline constexpr std::size_t extent_of<T[N]> = N;
template <class T, std::size_t N>
inline constexpr std::size_t extent_of<std::array<T, N>> = N;
template <class T>
  requires requires { T::extent; }
inline constexpr std::size_t extent_of<T> = T::extent;

template <class Rows>
struct MatrixColumn {
  static constexpr std::size_t extent = extent_of<Rows>;

  POLYMUL_TAGGED std::size_t size() const { return std::size(*rows); }
  POLYMUL_TAGGED const auto& operator[](std::size_t i) const { return (*rows)[i][index]; }

  const Rows* rows;
  std::size_t index;
};

/// `Held` is a reference to the rows, or the rows themselves if they were a temporary.
template <class Held>
struct Transposed {
  using Rows = std::remove_cvref_t<Held>;
  static constexpr std::size_t extent = extent_of<EntryOf<Rows>>;

  POLYMUL_TAGGED std::size_t size() const {
    if constexpr (extent != std::dynamic_extent) return extent;
    for (std::size_t i = 1; i < std::size(rows); ++i) {
      if (std::size(rows[i]) != std::size(rows[0])) fail("a transposed matrix needs rows of one length");
    }
    return std::size(rows) == 0 ? 0 : std::size(rows[0]);
  }
  POLYMUL_TAGGED MatrixColumn<Rows> operator[](std::size_t j) const { return {&rows, j}; }

  Held rows;
};

/// The length that two types agree on, or 0 if neither fixes one.
template <class U, class V>
constexpr std::size_t common_extent() {
  constexpr std::size_t u = extent_of<U>, v = extent_of<V>;
  static_assert(require<unless(u == v || u == std::dynamic_extent || v == std::dynamic_extent,
                               "the lengths of the operands differ")>());
  return smaller(u, v) == std::dynamic_extent ? 0 : smaller(u, v);
}

}  // namespace detail

/// Returns a view of a matrix with rows and columns swapped, for `matvec`. It copies nothing, so it must not
/// outlive the matrix.
template <class Rows>
  requires detail::Matrix<std::remove_cvref_t<Rows>> ||
           detail::Transformed<detail::EntryOf<detail::EntryOf<Rows>>>
POLYMUL_TAGGED detail::Transposed<Rows> transposed(Rows&& rows) {
  return {std::forward<Rows>(rows)};
}

}  // namespace polymul
