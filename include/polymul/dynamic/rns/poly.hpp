// The values of an RnsRing.
#pragma once

#include <polymul/dynamic/rns/basis.hpp>
#include <polymul/dynamic/rns/limbs.hpp>

namespace polymul::inline POLYMUL_ISA {

/// What a value's limbs hold: coefficients, or the residues of an `Ntt` with the default root.
enum class Domain : std::uint8_t { coefficients, ntt };

class RnsPoly;

/// A value mod some of its primes. It only refers to the value.
struct RnsPart {
  RnsPart(const RnsPoly& whole);  // NOLINT(google-explicit-constructor): a value is an operand
  RnsPart(const RnsPoly& whole, Basis primes) : value(&whole), basis(primes) {}

  const RnsPoly* value;
  Basis basis;
};

/// A polynomial mod the product of a basis. It starts empty, and an operation gives it its ring, its basis
/// and its domain. Its limbs are on the heap. It keeps them for later results, and zeroes them when it goes.
class RnsPoly {
 public:
  Basis basis() const { return insides_.basis; }
  Domain domain() const { return insides_.domain; }

  RnsPart at(Basis primes) const { return {*this, primes}; }

  /// The residues mod the prime at this place, in [0, p). It is empty if the basis lacks that prime.
  std::span<const std::uint64_t> limb(std::size_t place) const {
    if (!basis().contains(Basis::only(place)) || !insides_.limbs[place]) return {};
    return {insides_.limbs[place].words(), insides_.ring->n};
  }

 private:
  friend struct detail::Insides;

  struct {
    detail::Shared<detail::Limbs> ring;
    Basis basis;
    Domain domain = Domain::coefficients;
    detail::HeapBlock limbs[Basis::most_primes];
  } insides_;
};

inline RnsPart::RnsPart(const RnsPoly& whole) : value(&whole), basis(whole.basis()) {}

}  // namespace polymul::inline POLYMUL_ISA

namespace polymul::detail::inline POLYMUL_ISA {

/// Needs a limb that the value has room for.
inline Word64* words_of(const RnsPoly& value, std::size_t place) {
  return Insides::of(value).limbs[place].words();
}
inline const Word64* words_of(const RnsPart& part, std::size_t place) { return words_of(*part.value, place); }

}  // namespace polymul::detail::inline POLYMUL_ISA
