// What ML-DSA signs: a message with its context, a digest of one, or the hash μ itself (FIPS 204, section 5).
#pragma once

#include "keccak.hpp"

namespace schemes {

/// The functions that HashML-DSA may hash a message with. Each has the last byte of its object identifier.
enum class PreHash : std::uint8_t {
  sha2_256 = 1,
  sha2_384,
  sha2_512,
  sha2_224,
  sha2_512_224,
  sha2_512_256,
  sha3_224,
  sha3_256,
  sha3_384,
  sha3_512,
  shake128,
  shake256
};

/// Returns 0 for a number that is no such function.
constexpr std::size_t digest_bytes(PreHash function) {
  constexpr std::size_t lengths[] = {0, 32, 48, 64, 28, 28, 32, 28, 32, 48, 64, 32, 64};
  return function <= PreHash::shake256 ? lengths[static_cast<std::size_t>(function)] : 0;
}

namespace ml_dsa {

using Hash = Array<64>;

/// It refers to the bytes that it is made from. One that is not `valid` is neither signed nor verified.
struct Message {
  /// Algorithms 2 and 3. The context has at most 255 bytes.
  static Message pure(View message, View context = {}) {
    return {.prefix = {0, static_cast<std::uint8_t>(context.size())},
            .prefix_bytes = 2,
            .context = context,
            .body = message,
            .valid = context.size() <= 255};
  }

  /// Algorithms 4 and 5, given what the function made of the message.
  static Message prehashed(PreHash function, View digest, View context = {}) {
    const bool fits = context.size() <= 255 && !digest.empty() && digest.size() == digest_bytes(function);
    return {.prefix = {1, static_cast<std::uint8_t>(context.size())},
            .prefix_bytes = 2,
            .context = context,
            .function = static_cast<std::uint8_t>(function),
            .body = digest,
            .valid = fits};
  }

  /// The M′ of algorithms 7 and 8.
  static Message formatted(View bytes) { return {.body = bytes, .valid = true}; }

  /// μ, which was made elsewhere, as `hash` makes it.
  static Message external(From<64> mu) { return {.body = mu, .valid = true, .is_external = true}; }

  /// Writes μ, given the hash `tr` of the public key, which an external one does not need.
  void hash(Into<64> mu, View tr) const {
    if (is_external) return static_cast<void>(std::ranges::copy(body, mu.begin()));
    // 2.16.840.1.101.3.4.2, in DER.
    const Array<11> identifier{0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02, function};
    shake256(
        mu, {tr, View(prefix).first(prefix_bytes), context, function != 0 ? View(identifier) : View(), body});
  }

  Array<2> prefix{};
  std::size_t prefix_bytes = 0;
  View context{};
  std::uint8_t function = 0;  ///< A `PreHash`, or 0.
  View body;
  bool valid;
  bool is_external = false;
};

}  // namespace ml_dsa
}  // namespace schemes
