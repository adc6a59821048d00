// Where a constant-time check gets its secret operands, and how it keeps its results from the optimizer.
#pragma once

#include <array>
#include <bit>

#include <polymul/support/scratch.hpp>
#include <polymul/values/poly.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct Secrets {
  /// Marks the bytes as secret. It may change them.
  void (*hide)(void* address, std::size_t size);

  template <class T>
  T operator()(T value) const {
    hide(&value, sizeof value);
    return value;
  }

  /// Any bytes that `hide` leaves give a valid value, even of a bool.
  template <class T>
  T integer() const {
    const std::uint8_t byte = (*this)(std::uint8_t{1});
    // A conversion to bool would compare the secret.
    if constexpr (std::is_same_v<T, bool>)
      return std::bit_cast<bool>(static_cast<std::uint8_t>(byte & 1));
    else
      return static_cast<T>(byte);
  }

  template <std::size_t N>
  std::array<std::uint8_t, N> bytes() const {
    return (*this)(std::array<std::uint8_t, N>{});
  }

  template <class R>
  Poly<R> element() const {
    return Poly<R>::from((*this)(std::array<typename R::Centered, R::degree>{}));
  }
};

template <class... T>
void keep(const T&... values) {
  (expose(static_cast<const void*>(&values)), ...);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
