// What a looped plan may compute with: a policy on a set of lanes. Each back end has a few.
#pragma once

#include <polymul/arith/policy/looped/floating_point.hpp>
#include <polymul/arith/policy/looped/full_montgomery.hpp>
#include <polymul/arith/policy/looped/lazy_integers.hpp>
#include <polymul/ring/quotient.hpp>
#include <polymul/simd/extensions.hpp>
#include <polymul/support/list.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

enum class Arithmetic : std::uint8_t { barrett, montgomery, full_montgomery, floating_point };

/// Returns the last layers of a transform, in which each lane has a piece of its own. A fourth would ask
/// more roots of unity than most moduli of 16 bits have.
constexpr int lane_layers_of(int lanes, int bits) { return bits == 16 ? 3 : floor_log2(lanes); }

/// Costs are in the units of `Machine::cost`, for one vector.
struct LoopedMethod {
  Arithmetic arithmetic;
  int lanes;
  int bits;
  int butterfly;          ///< The cost of one.
  int term;               ///< The cost of one term of a sum of products.
  int shortfall = 0;      ///< How far the lanes' quick high product may fall short of the true one.
  int radix_bits = bits;  ///< The low bits of a lane that its products read.

  friend constexpr bool operator==(const LoopedMethod&, const LoopedMethod&) = default;

  constexpr const char* policy() const {
    constexpr const char* names[] = {"Barrett", "Montgomery", "Montgomery", "FloatingPoint"};
    return names[static_cast<int>(arithmetic)];
  }

  constexpr Extensions extensions() const { return {.fused = arithmetic == Arithmetic::floating_point}; }

  constexpr int lane_layers() const { return lane_layers_of(lanes, bits); }
  /// Those layers start from as many pieces as there are lanes, each of whole vectors.
  constexpr int least_layers() const { return floor_log2(lanes) + lane_layers(); }
  constexpr bool takes_pieces(int degree) const { return (degree << lane_layers()) % lanes == 0; }

  /// It takes odd moduli below 2 to this power.
  constexpr int modulus_bits() const {
    return arithmetic == Arithmetic::floating_point    ? floating_modulus_bits
           : arithmetic == Arithmetic::full_montgomery ? 64
                                                       : lazy_modulus_bits(radix_bits, shortfall);
  }

  /// True if a stored coefficient mod q is also what one of its lanes would hold.
  constexpr bool takes_residues(Huge q) const {
    return arithmetic != Arithmetic::floating_point && 8 * coefficient_bytes(q) == bits;
  }

  /// A product of two images comes out divided by 2 to this power.
  constexpr int stray_bits() const { return arithmetic == Arithmetic::floating_point ? 0 : radix_bits; }

  constexpr Growth growth() const {
    return arithmetic == Arithmetic::floating_point ? floating_growth
           : arithmetic == Arithmetic::full_montgomery
               ? closed_growth
               : lazy_growth(shortfall, arithmetic == Arithmetic::barrett);
  }
};

using LoopedMethods = List<LoopedMethod, 14>;

template <class Wanted>
constexpr LoopedMethods methods_where(const LoopedMethods& all, const Wanted& wanted) {
  LoopedMethods some{};
  for (const LoopedMethod& method : all) {
    if (wanted(method)) some.push(method);
  }
  return some;
}

template <class L, Arithmetic A>
using PolicyOn =
    std::conditional_t<A == Arithmetic::barrett, LazyBarrett<L>,
                       std::conditional_t<A == Arithmetic::montgomery, LazyMontgomery<L>,
                                          std::conditional_t<A == Arithmetic::full_montgomery,
                                                             FullMontgomery<L>, FloatingPoint<L>>>>;

}  // namespace polymul::detail::inline POLYMUL_ISA
