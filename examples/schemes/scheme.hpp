// What every example scheme offers, whatever its parameters. These are examples, and have had no audit.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "spans.hpp"

namespace schemes {

using Bytes = std::vector<std::uint8_t>;

/// A source of random bytes. The published vectors depend on how the bytes are split among calls.
class Random {
 public:
  virtual ~Random() = default;
  virtual void fill(Out out) = 0;
};

struct KeyPair {
  Bytes public_key;
  Bytes secret_key;
};

struct Encapsulation {
  Bytes ciphertext;
  Bytes shared_secret;
};

/// A key-encapsulation mechanism. An empty result refuses an input of the wrong length or with a bad
/// encoding.
struct Kem {
  std::string name;  ///< As the files of vectors spell it.
  KeyPair (*generate)(Random& random);
  std::optional<Encapsulation> (*encapsulate)(View public_key, Random& random);
  std::optional<Bytes> (*decapsulate)(View secret_key, View ciphertext);
};

std::vector<Kem> ml_kem_sets();
std::vector<Kem> ntru_sets();
std::vector<Kem> ntru_prime_sets();
std::vector<Kem> saber_sets();
std::vector<Kem> newhope_sets();

}  // namespace schemes
