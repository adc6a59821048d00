// How a root of unity whose order is a power of two splits x^n ± 1. This is `Splitting` for the looped
// engine.
#pragma once

#include <polymul/arith/binary_root.hpp>
#include <polymul/looped/tree.hpp>
#include <polymul/plan/splitting.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns a root that splits x^n ± 1 as far as radix-2 layers can. Needs an odd q, with these factors.
template <class Modulus>
constexpr Word64 natural_binary_root(const QuotientOf<Modulus>& ring, const Factors& factors) {
  const BinaryRoot root = binary_root(ring.q, factors);
  const int needed = twos_in(ring.degree) + (binomial_sign(ring) == 1 ? 0 : 1);
  return wide::power_mod(root.value, Word64{1} << larger(root.twos - needed, 0), ring.q);
}

/// Returns the root that an `Ntt` takes if none is named. Only a wide or long ring asks for `factors()` of q.
/// `default_root` repeats the rule with `if constexpr`, so that the compiler factors q only where it must.
template <class GetFactors>
constexpr Word64 find_default_root(const WideQuotient& ring, const GetFactors& factors) {
  if (is_recordable(ring.q, ring.degree))
    return static_cast<Word64>(natural_root(rebuilt<Huge, Int>(job_of(ring, {}, {})).ring));
  return ring.q % 2 == 0 || binomial_sign(ring) == 0 ? 1 : natural_binary_root(ring, factors());
}

/// Returns the method with the cheapest butterflies, of those that take q in at most so many lanes.
/// Lanes of 16 bits serve only products.
constexpr LoopedMethod cheapest_method(const LoopedMethods& methods, Huge q, int most_lanes) {
  LoopedMethod best{};
  for (const LoopedMethod& m : methods) {
    if (q >> m.modulus_bits() != 0 || m.lanes > most_lanes || m.bits == 16) continue;
    if (best.lanes == 0 || m.butterfly * best.lanes < best.butterfly * m.lanes) best = m;
  }
  return best;
}

class LoopedSplitting {
 public:
  template <class Modulus>
  constexpr LoopedSplitting(const QuotientOf<Modulus>& ring, Huge root)
      : q_(ring.q),
        degree_(ring.degree),
        root_{wide::residue(root, q_), 0},
        top_(binomial_sign(ring) == 1 ? 0 : 1) {
    Word64 power = root_.value, last = 1;
    for (; power != 1 && root_.twos < 64; ++root_.twos) {
      last = power;
      power = wide::multiply_mod(last, last, q_);
    }
    // Unless -1 is among its powers, the root makes no pieces that are coprime.
    if (static_cast<Huge>(last) != q_ - 1) root_.twos = 0;
    if (q_ % 2 == 0) {
      refusal = even_modulus_refusal(q_);
    } else if (binomial_sign(ring) == 0) {
      refusal = say("Ntt needs f = x^n + 1 or x^n - 1 in a wide or long ring");
    } else if (power != 1) {
      refusal = say("Ntt needs a root whose order is a power of two in a wide or long ring, and ",
                    root_.value, " is none mod ", q_);
    } else if (root_.twos < top_) {
      refusal = no_power_refusal(q_ - 1, static_cast<Huge>(root_.value), q_);
    } else {
      layers_ = smaller(root_.twos - top_, twos_in(degree_));
    }
  }

  Message refusal{};

  constexpr int layers() const { return layers_; }
  constexpr int piece_degree() const { return degree_ >> layers_; }

  /// Keeps the first so many layers.
  constexpr LoopedSplitting& keep(int count) {
    if (refusal.empty()) refusal = layers_refusal(static_cast<Huge>(root_.value), 0, layers_, count);
    if (refusal.empty()) layers_ = count;
    return *this;
  }

  /// The last layers work on a square of vectors, and long pieces on one lane.
  constexpr int most_lanes() const { return piece_degree() > max_looped_piece ? 1 : 1 << layers_ / 2; }
  constexpr LoopedMethod method(const Target& target) const {
    return cheapest_method(*target.looped_methods, q_, most_lanes());
  }

  constexpr Tree tree(int lanes) const {
    return {.modulus = OddModulus::of(static_cast<Word64>(q_)),
            .root = root_,
            .top = top_,
            .layers = layers_,
            .degree = piece_degree(),
            .lanes = lanes,
            .lane_layers = floor_log2(lanes)};
  }

 private:
  Huge q_;
  int degree_;
  BinaryRoot root_;
  int top_;
  int layers_ = 0;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
