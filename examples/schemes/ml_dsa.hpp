// ML-DSA and HashML-DSA (FIPS 204). This is an example, and has had no audit.
#pragma once

#include "ml_dsa_message.hpp"
#include "scheme.hpp"

namespace schemes {

/// One parameter set. Signing refuses a key of the wrong length or with a bad encoding, and a context of more
/// than 255 bytes. Verification is false for all of those, and for a malformed signature.
struct MlDsa {
  using Seed = From<32>;
  using Message = ml_dsa::Message;

  /// The `rnd` of the deterministic variant. The hedged one takes fresh random bytes.
  static constexpr Array<32> deterministic{};

  KeyPair generate(Random& random) const;

  std::optional<Bytes> sign(View sk, View message, View context, Random& random) const;
  std::optional<Bytes> sign(View sk, View message, View context, Seed rnd) const;
  bool verify(View pk, View message, View context, View signature) const;

  /// HashML-DSA. To hash the message yourself, pass `Message::prehashed` to `sign_message`.
  std::optional<Bytes> sign(View sk, View message, View context, PreHash function, Random& random) const;
  std::optional<Bytes> sign(View sk, View message, View context, PreHash function, Seed rnd) const;
  bool verify(View pk, View message, View context, PreHash function, View signature) const;

  std::optional<Bytes> sign_internal(View sk, View formatted_message, Seed rnd) const;
  bool verify_internal(View pk, View formatted_message, View signature) const;

  /// Returns the μ that `Message::external` takes. It needs no secret.
  std::optional<ml_dsa::Hash> mu(View pk, const Message& message) const;

  std::string name;
  std::size_t public_key_bytes;
  KeyPair (*generate_internal)(Seed xi);
  std::optional<Bytes> (*sign_message)(View sk, const Message& message, Seed rnd);
  bool (*verify_message)(View pk, const Message& message, View signature);
};

std::vector<MlDsa> ml_dsa_sets();

}  // namespace schemes
