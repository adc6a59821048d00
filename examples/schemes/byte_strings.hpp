// What the schemes do to strings of bytes.
#pragma once

#include <cstring>

#include <polymul/mask.hpp>

#include "scheme.hpp"

namespace schemes {

/// Cuts a key or ciphertext, whose length has been checked, into its fields.
template <class Byte>
class Fields {
 public:
  explicit Fields(std::span<Byte> whole) : rest_(whole) {}

  std::span<Byte> next(std::size_t length) {
    const std::span<Byte> field = rest_.first(length);
    rest_ = rest_.subspan(length);
    return field;
  }

 private:
  std::span<Byte> rest_;
};

/// Tells a constant-time check that the entries of an array or span are public. It compiles to nothing
/// otherwise.
template <class Entries>
void publish([[maybe_unused]] const Entries& entries) {
  POLYMUL_DECLASSIFY(entries.data(), entries.size() * sizeof entries[0]);
}

/// Compares two strings of one length, in constant time.
inline polymul::Mask same_bytes(View a, View b) {
  std::uint64_t difference = 0;
  std::size_t i = 0;
  for (std::uint64_t x = 0, y = 0; i + sizeof x <= a.size(); i += sizeof x) {
    std::memcpy(&x, &a[i], sizeof x);
    std::memcpy(&y, &b[i], sizeof y);
    difference |= x ^ y;
  }
  for (; i < a.size(); ++i) difference |= std::uint64_t{a[i]} ^ b[i];
  return ~polymul::Mask::from(difference);
}

/// Overwrites `bytes` with as many of `other` if `keep` is false, in constant time.
inline void replace_unless(polymul::Mask keep, std::span<std::uint8_t> bytes, View other) {
  const std::uint32_t ours = keep.bits(), theirs = (~keep).bits();
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<std::uint8_t>((bytes[i] & ours) | (other[i] & theirs));
}

/// The last step of a decapsulation that encrypts again: `key` becomes `fallback` unless the ciphertexts are
/// equal.
inline void reject_unless_equal(View received, View expected, std::span<std::uint8_t> key, View fallback) {
  replace_unless(same_bytes(received, expected), key, fallback);
}

}  // namespace schemes
