// ML-DSA (FIPS 204), without pre-hashing. This is an example, and has had no audit.
#pragma once

#include <array>

#include "scheme.hpp"

namespace schemes {

/// One parameter set. Signing refuses a key of the wrong length or with a bad encoding, and a context of more
/// than 255 bytes. Verification is false for all of those, and for a malformed signature.
struct MlDsa {
  using Seed = std::span<const std::uint8_t, 32>;

  /// The `rnd` of the deterministic variant. The hedged one takes fresh random bytes.
  static constexpr std::array<std::uint8_t, 32> deterministic{};

  KeyPair generate(Random& random) const;
  std::optional<Bytes> sign(View sk, View message, View context, Random& random) const;
  std::optional<Bytes> sign(View sk, View message, View context, Seed rnd) const;
  bool verify(View pk, View message, View context, View signature) const;

  std::string name;
  KeyPair (*generate_internal)(Seed xi);
  std::optional<Bytes> (*sign_internal)(View sk, View formatted_message, Seed rnd);
  bool (*verify_internal)(View pk, View formatted_message, View signature);
};

std::vector<MlDsa> ml_dsa_sets();

}  // namespace schemes
