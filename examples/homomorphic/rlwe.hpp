// What CKKS and BFV share: ciphertexts (c0, c1) with c0 + c1·s = message + noise, their tensor product, and
// its relinearization, as in Han and Ki, "Better bootstrapping for approximate homomorphic encryption". Every
// value stays in the transformed domain. The generator is not cryptographic.
#pragma once

#include <array>
#include <random>
#include <stdexcept>
#include <vector>

#include <polymul/rns.hpp>

namespace rlwe {

namespace pm = polymul;

using Ciphertext = std::array<pm::RnsPoly, 2>;
using Tensor = std::array<pm::RnsPoly, 3>;

inline void must(const pm::Result<>& result) {
  if (!result) throw std::runtime_error(result.error());
}

class Keys {
 public:
  /// Ciphertexts live mod Q or a part of it. The key for s² also has the primes P, and a row for each digit
  /// of `width` primes.
  Keys(const pm::RnsRing& ring, pm::Basis q, pm::Basis p, std::size_t width, std::uint64_t seed)
      : ring_(ring), p_(p), width_(width), random_(seed), s_(short_element(q | p, 1)) {
    // Row j encrypts P·s² mod the primes of digit j, and zero mod the others.
    pm::RnsPoly square, part;
    must(ring.multiply(square, s_.at(q), s_.at(q)));
    must(ring.raise(square, square, q | p));
    for (std::size_t j = 0; j < ring.digits(q, width); ++j) {
      std::vector<std::uint64_t> in_digit(ring.basis().size());
      for (const std::size_t place : q)
        in_digit[place] = place >= j * width && place < (j + 1) * width ? 1 : 0;
      must(ring.scale_limbs(part, square, in_digit));
      relinearization_.push_back(encrypt(part));
    }
  }

  /// Returns (m + e - a·s, a).
  Ciphertext encrypt(const pm::RnsPoly& m) {
    Ciphertext c{pm::RnsPoly(), uniform_element(m.basis())};
    must(ring_.multiply_add(c[0], c[1], s_.at(m.basis()), short_element(m.basis(), 8)));
    must(ring_.subtract(c[0], m, c[0]));
    return c;
  }

  /// Returns c0 + c1·s.
  pm::RnsPoly decrypt(const Ciphertext& c) const {
    pm::RnsPoly m;
    must(ring_.multiply_add(m, c[1], s_.at(c[1].basis()), c[0]));
    return m;
  }

  /// out = (d0, d1) + round(Σ digit j of d2 · row j / P).
  void relinearize(Ciphertext& out, const Tensor& d) const {
    const pm::Basis q = d[2].basis();
    must(ring_.gadget_product(out, d[2], width_, relinearization_, q | p_));
    for (std::size_t k = 0; k < 2; ++k) {
      must(ring_.rescale(out[k], out[k], q));
      must(ring_.add(out[k], out[k], d[k]));
    }
  }

 private:
  pm::RnsPoly short_element(pm::Basis basis, std::int64_t bound) {
    std::vector<std::int64_t> integers(ring_.degree());
    for (std::int64_t& x : integers) x = std::uniform_int_distribution(-bound, bound)(random_);
    pm::RnsPoly element;
    must(ring_.from_integers(element, basis, integers));
    must(ring_.to_ntt(element, element));
    return element;
  }

  /// Independent uniform residues are uniform mod their product, in either domain.
  pm::RnsPoly uniform_element(pm::Basis basis) {
    std::vector<std::uint64_t> residues;
    for (const std::size_t place : basis) {
      std::uniform_int_distribution<std::uint64_t> residue(0, ring_.prime(place) - 1);
      for (std::size_t i = 0; i < ring_.degree(); ++i) residues.push_back(residue(random_));
    }
    pm::RnsPoly element;
    must(ring_.from_limbs(element, basis, pm::Domain::ntt, residues));
    return element;
  }

  pm::RnsRing ring_;
  pm::Basis p_;
  std::size_t width_;
  std::mt19937_64 random_;
  pm::RnsPoly s_;
  std::vector<Ciphertext> relinearization_;
};

/// d0 + d1·s + d2·s² = (a0 + a1·s)·(b0 + b1·s).
inline void tensor(const pm::RnsRing& ring, Tensor& d, const Ciphertext& a, const Ciphertext& b) {
  must(ring.multiply(d[0], a[0], b[0]));
  must(ring.dot(d[1], {a[0], a[1]}, {b[1], b[0]}));
  must(ring.multiply(d[2], a[1], b[1]));
}

}  // namespace rlwe
