// Shows that the Chinese remainder of a looped plan is exact. docs/internals/looped-proofs.md derives the
// condition.
#pragma once

#include <polymul/verify/looped/overflow.hpp>
#include <polymul/verify/looped/runner.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// A product of up to five words, kept exactly.
struct WordProduct {
  Residues factors;

  Word64 mod(Huge m) const {
    Word64 product = 1;
    for (const Word64 factor : factors) product = plain_multiply_add(product, factor, 0, m);
    return product;
  }

  double bits() const {
    double sum = 0;
    for (const Word64 factor : factors) sum += std::log2(static_cast<double>(factor));
    return sum;
  }

  /// The highest first, so that arrays compare as their numbers do.
  std::array<Word64, 5> words() const {
    std::array<Word64, 5> number{0, 0, 0, 0, 1};
    for (const Word64 factor : factors) {
      UnsignedHuge carry = 0;
      for (std::size_t i = number.size(); i-- > 0; carry >>= 64) {
        carry += UnsignedHuge{number[i]} * factor;
        number[i] = low_word(carry);
      }
    }
    return number;
  }
};

/// Returns P/p for a channel's modulus p, or P itself for channel -1.
inline WordProduct other_moduli(const LoopedPlan& plan, int channel) {
  WordProduct product;
  for (int c = 0; c < plan.channels.size; ++c) {
    if (c != channel) product.factors.push_back(plan.channels[c].tree.modulus.wide.q);
  }
  return product;
}

/// Bounds a coefficient of a full sum over the integers. Mod x^n ± 1 or not, each coefficient of one operand
/// meets at most one of the other there.
inline WordProduct largest_coefficient(const LoopedPlan& plan) {
  const WideJob& job = plan.job;
  return {{static_cast<Word64>(centered_range(job.left, job.ring.q).magnitude()),
           static_cast<Word64>(centered_range(job.right, job.ring.q).magnitude()),
           static_cast<Word64>(smaller(job.ring.degree, smaller(job.left.weight, job.right.weight))),
           static_cast<Word64>(plan.capacity)}};
}

/// Needs a plan that switches moduli. Sets `spare` to the bits by which the coefficients could still grow.
inline Message check_exactness(const LoopedPlan& plan, double& spare) {
  const FilledBytes images(plan.images_bytes());
  const Huge q = plan.job.ring.q, power = Huge{1} << plan.fraction_bits();
  Huge fraction = power / 2, margin = power / 2;
  for (int c = 0; c < plan.channels.size; ++c) {
    const Word64 p = plan.channels[c].tree.modulus.wide.q;
    const WordProduct others = other_moduli(plan, c);
    if (wide::gcd(others.mod(p), p) != 1)
      return say("exactness: the modulus ", p, " shares a factor with another");
    if (plan.channels[c].cofactor != others.mod(q)) return say("exactness: the cofactor of ", p, " is wrong");
    const Huge weighted = Huge{p} * (plan.method.bits == 16 ? plan.channels[c].weight : 1);
    fraction += weighted;
    margin -= power - weighted;
    if (weighted > power || margin <= 0 || fraction >> larger(plan.method.bits, 32) != 0)
      return say("exactness: the modulus ", p, " is not just below 2^", plan.fraction_bits(),
                 ", as the Chinese remainder's quotient needs");
  }
  // Lanes of 16 bits are summed whole in 32, before they are reduced.
  Huge moduli = 0;
  for (const LoopedChannel& channel : plan.channels) moduli += channel.tree.modulus.wide.q;
  if (plan.method.bits == 16 && moduli * (q - 1) >> 32 != 0)
    return say("exactness: the Chinese remainder's sum can leave its lane");
  WordProduct room = other_moduli(plan, -1), needed = largest_coefficient(plan);
  if (plan.minus_product != wide::residue(-Huge{room.mod(q)}, q))
    return say("exactness: the product of the moduli is wrong mod q");
  const WordProduct largest = needed;
  room.factors.push_back(static_cast<Word64>(margin));
  needed.factors.push_back(static_cast<Word64>(power));
  if (needed.words() >= room.words())
    return say("exactness: a sum of ", plan.capacity, " products can outgrow the moduli, by up to ",
               static_cast<int>(needed.bits() - room.bits()) + 1, " bits");
  spare = larger(room.bits() - needed.bits(), 0.0);

  // That is the proof. The code itself must agree where the quotient is nearest to going wrong.
  for (const int sign : {-1, 0, 1}) {
    Residues results;
    for (int c = 0; c < plan.channels.size; ++c) {
      const Word64 p = plan.channels[c].tree.modulus.wide.q;
      results.push_back(plain_multiply_add(wide::residue(sign * Huge{largest.mod(p)}, p),
                                           wide::inverse_mod(other_moduli(plan, c).mod(p), p), 0, p));
    }
    if (combined(plan, results, images.data) != wide::residue(sign * Huge{largest.mod(q)}, q))
      return say("exactness: the Chinese remainder is wrong at its bound");
  }
  return {};
}

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
