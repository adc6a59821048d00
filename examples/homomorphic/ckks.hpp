// The multiplication of Cheon, Han, Kim, Kim and Song, "A full RNS variant of approximate homomorphic
// encryption".
#pragma once

#include "rlwe.hpp"

namespace rlwe {

class Ckks {
 public:
  /// The ring's first `limbs` primes are Q, and the others P.
  Ckks(const pm::RnsRing& ring, std::size_t limbs, std::uint64_t seed)
      : keys(ring, pm::Basis::first(limbs), ring.basis() - pm::Basis::first(limbs),
             ring.basis().size() - limbs, seed),
        ring_(ring) {}

  /// The result has one prime fewer, and its scale is the operands' over that prime.
  void multiply(Ciphertext& out, const Ciphertext& a, const Ciphertext& b) {
    tensor(ring_, d_, a, b);
    keys.relinearize(out, d_);
    for (pm::RnsPoly& c : out) must(ring_.rescale(c, c));
  }

  Keys keys;

 private:
  pm::RnsRing ring_;
  Tensor d_;  ///< It keeps its memory between products.
};

}  // namespace rlwe
