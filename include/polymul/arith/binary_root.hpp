// Roots of unity whose order is a power of two, mod any q up to 2^64.
#pragma once

#include <polymul/arith/factoring.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A principal root of unity of order 2^twos.
struct BinaryRoot {
  Word64 value;
  int twos;
};

/// True if q is likely enough to have useful roots of unity to repay factoring it.
constexpr bool worth_factoring(Huge q) { return q % 64 == 1 || (q % 2 == 1 && wide::is_prime(q)); }

/// No transform needs a root of a higher order than 2 to this power.
inline constexpr int max_twos = 19;

/// Returns a root of the highest order that an odd q with these factors has.
constexpr BinaryRoot binary_root(Huge q, const Factors& factors) {
  int twos = max_twos;
  for (const PrimePower& f : factors) twos = smaller(twos, __builtin_ctzll(f.prime - 1));
  Huge root = 0;
  for (const PrimePower& f : factors) {
    const auto p = static_cast<Huge>(f.prime), power = f.value(), others = q / power;
    Word64 g = 2;
    while (wide::power_mod(g, (f.prime - 1) / 2, p) == 1) ++g;
    const Word64 local = wide::power_mod(g, static_cast<Word64>(power / p * (p - 1) >> twos), power);
    root += static_cast<Huge>(wide::multiply_mod(local, wide::inverse_mod(others, power), power)) * others;
  }
  return {wide::residue(root, q), twos};
}

/// The root of a q that is not factored: -1, unless q is even.
constexpr BinaryRoot trivial_root(Huge q) {
  return q % 2 == 0 ? BinaryRoot{1, -1} : BinaryRoot{static_cast<Word64>(q - 1), 1};
}

template <Huge Q>
inline constexpr BinaryRoot binary_root_of = [] {
  if constexpr (worth_factoring(Q)) {
    return binary_root(Q, factors_of<Q>());
  } else {
    return trivial_root(Q);
  }
}();

}  // namespace polymul::detail::inline POLYMUL_ISA
