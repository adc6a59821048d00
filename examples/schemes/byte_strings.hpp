// What the schemes do to strings of bytes.
#pragma once

#include <algorithm>
#include <cstring>

#include <polymul/values/mask.hpp>

#include "spans.hpp"

namespace schemes {

/// Removes the first `count` bytes from `rest`, and returns them. It must have so many.
template <class Span>
Span take(Span& rest, std::size_t count) {
  const Span front = rest.first(count);
  rest = rest.subspan(count);
  return front;
}

/// Copies bytes to the front of `rest`, and removes them from it.
inline void put(Out& rest, View bytes) {
  std::copy(bytes.begin(), bytes.end(), take(rest, bytes.size()).begin());
}

/// Returns part i of some bytes, where each has the same length.
template <std::size_t Length, class Bytes>
auto part(Bytes&& bytes, std::size_t i) {
  return std::span(bytes).subspan(i * Length).template first<Length>();
}

/// Tells a constant-time check that the entries of an array or span are public. It compiles to nothing
/// otherwise.
template <class Entries>
void publish([[maybe_unused]] const Entries& entries) {
  POLYMUL_DECLASSIFY(entries.data(), entries.size() * sizeof entries[0]);
}

/// Compares two strings of one length, in constant time.
inline polymul::Mask same_bytes(View a, View b) {
  constexpr std::size_t word = sizeof(std::size_t);
  std::size_t difference = 0;
  for (; a.size() >= 4 * word; a = a.subspan(4 * word), b = b.subspan(4 * word)) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4 * word; i += word) {
      std::size_t x = 0, y = 0;
      std::memcpy(&x, &a[i], word), std::memcpy(&y, &b[i], word);
      difference |= x ^ y;
    }
  }
  for (std::size_t i = 0; i < a.size(); ++i) difference |= std::size_t{a[i]} ^ b[i];
  return ~polymul::Mask::from(difference);
}

/// Overwrites `bytes` with as many of `other` if `keep` is false, in constant time.
inline void replace_unless(polymul::Mask keep, Out bytes, View other) {
  const std::uint32_t ours = keep.bits(), theirs = (~keep).bits();
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<std::uint8_t>((bytes[i] & ours) | (other[i] & theirs));
}

/// The last step of a decapsulation that encrypts again: `key` becomes `fallback` unless the ciphertexts are
/// equal.
inline void reject_unless_equal(View received, View expected, Out key, View fallback) {
  replace_unless(same_bytes(received, expected), key, fallback);
}

}  // namespace schemes
