// ML-KEM (FIPS 203). This is an example, and has had no audit.
#pragma once

#include "scheme.hpp"

namespace schemes {

/// The algorithms of one parameter set that take their randomness as arguments, and the input checks.
/// `ml_kem_sets()` has the forms for ordinary use. An empty result refuses an input.
struct MlKem {
  using Seed = std::span<const std::uint8_t, 32>;

  std::string name;
  KeyPair (*generate)(Seed d, Seed z);
  std::optional<Encapsulation> (*encapsulate)(View ek, Seed m);
  std::optional<Bytes> (*decapsulate)(View dk, View c);
  bool (*check_encapsulation_key)(View ek);
  bool (*check_decapsulation_key)(View dk);
};

std::vector<MlKem> ml_kem_internal_sets();

}  // namespace schemes
