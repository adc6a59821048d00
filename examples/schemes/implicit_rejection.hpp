// The last step of a decapsulation that encrypts again, with no branch on its verdict.
#pragma once

#include <polymul/mask.hpp>

#include "scheme.hpp"

namespace schemes {

/// Overwrites `key` with `fallback` unless the two ciphertexts are equal. Each pair has one length.
inline void reject_unless_equal(View received, View expected, std::span<std::uint8_t> key, View fallback) {
  std::uint8_t difference = 0;
  for (std::size_t i = 0; i < received.size(); ++i)
    difference |= static_cast<std::uint8_t>(received[i] ^ expected[i]);
  const std::uint32_t reject = polymul::Mask::from(difference).bits();
  for (std::size_t i = 0; i < key.size(); ++i)
    key[i] ^= static_cast<std::uint8_t>((key[i] ^ fallback[i]) & reject);
}

}  // namespace schemes
