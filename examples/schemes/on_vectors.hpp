// Puts the interface of scheme.hpp over a core: it checks the lengths, and makes room for the results.
#pragma once

#include "core.hpp"
#include "scheme.hpp"

namespace schemes {

template <class Core>
struct OnVectors {
  static constexpr std::size_t pk = Core::public_key_bytes, sk = Core::secret_key_bytes,
                               c = Core::ciphertext_bytes, key = Core::shared_secret_bytes;

  template <class... Randomness>
  static KeyPair generate(Randomness... randomness) {
    KeyPair keys{Bytes(pk), Bytes(sk)};
    Core::generate(Into<pk>(keys.public_key), Into<sk>(keys.secret_key), randomness...);
    return keys;
  }

  template <class Randomness>
  static std::optional<Encapsulation> encapsulate(View public_key, Randomness randomness) {
    Encapsulation sent{Bytes(c), Bytes(key)};
    if (public_key.size() != pk || !Core::encapsulate(Into<c>(sent.ciphertext), Into<key>(sent.shared_secret),
                                                      From<pk>(public_key), randomness))
      return std::nullopt;
    return sent;
  }

  static std::optional<Bytes> decapsulate(View secret_key, View ciphertext) {
    Bytes secret(key);
    if (secret_key.size() != sk || ciphertext.size() != c ||
        !Core::decapsulate(Into<key>(secret), From<sk>(secret_key), From<c>(ciphertext)))
      return std::nullopt;
    return secret;
  }
};

template <class Core>
Kem kem_of(std::string name) {
  using On = OnVectors<Core>;
  return {std::move(name), On::template generate<Random&>, On::template encapsulate<Random&>,
          On::decapsulate};
}

}  // namespace schemes
