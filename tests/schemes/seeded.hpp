// Repeatable inputs for the tests of whole schemes, good and bad.
#pragma once

#include <stdexcept>

#include "../../examples/schemes/symmetric.hpp"

namespace seeded {

using schemes::Bytes;
using schemes::View;

inline schemes::Drbg generator() { return schemes::Drbg(Bytes(48, 0x5A)); }

/// Ends the test, as a failure, if a scheme refused its input.
template <class T>
T value(std::optional<T> result) {
  if (!result) throw std::runtime_error("the scheme refused an input that it should take");
  return std::move(*result);
}

/// `count` copies, each with another bit flipped, spread from the first bit to the last.
inline std::vector<Bytes> with_one_bit_flipped(const Bytes& bytes, std::size_t count) {
  std::vector<Bytes> copies(count, bytes);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t bit = i * (8 * bytes.size() - 1) / (count - 1);
    copies[i][bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
  }
  return copies;
}

inline std::vector<Bytes> with_wrong_lengths(const Bytes& bytes) {
  std::vector<Bytes> copies;
  for (const std::size_t size :
       {std::size_t{0}, std::size_t{1}, bytes.size() - 1, bytes.size() + 1, 2 * bytes.size()}) {
    copies.push_back(bytes);
    copies.back().resize(size);
    // So that a sanitizer sees any read past the end.
    copies.back().shrink_to_fit();
  }
  return copies;
}

/// The first 16 bytes of the parts' SHA-256, in hex.
inline std::string digest(std::initializer_list<View> parts) {
  Bytes hash(32);
  schemes::sha256(hash, parts);
  constexpr char digits[] = "0123456789abcdef";
  std::string text;
  for (const std::uint8_t byte : View(hash).first(16)) text += {digits[byte >> 4], digits[byte & 15]};
  return text;
}

}  // namespace seeded
