// Z[x]/(x^n + 1) mod each of several primes that split it into constants, and the search for such primes.
#pragma once

#include <polymul/dynamic/word_ring.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct Limb {
  WordModulus modulus;
  WordTransform transform;

  const WideModulus& wide() const { return modulus.wide(); }
  Word64 prime() const { return modulus.q(); }
  Word64 residue(Word64 x) const { return wide().divide(x).remainder; }
};

struct Limbs {
  std::size_t n = 0;
  std::size_t stored = 0;  ///< The words of a limb, with its padding.
  std::size_t count = 0;
  std::optional<Buffer<Limb>> all;

  const Limb& operator[](std::size_t place) const {
    return all->data[place];  // NOLINT(bugprone-unchecked-optional-access): making them fills it
  }

  /// Returns room for so many limbs, one after another. It is false if there is no memory.
  HeapBlock room(std::size_t limbs) const {
    HeapBlock block = HeapBlock::of_words(limbs * stored);
    if (block && stored != n) clear_elements(block.words(), limbs * stored);
    return block;
  }
};

/// Returns Z_p[x]/(x^n + 1).
inline WideQuotient limb_ring(Word64 p, std::size_t n) {
  return {.q = p,
          .degree = static_cast<int>(n),
          .dense = false,
          .term_count = 1,
          .terms = {{0, -1}},
          .all_ones = false};
}

namespace set_up {

inline Message limb_degree_refusal(Huge n) {
  const Message cause = degree_refusal(static_cast<Int>(smaller<Huge>(n, int_max)));
  return !cause.empty()
             ? cause
             : unless(wide::is_power_of_two(n), "the degree must be a power of two, and ", n, " is not");
}

/// Returns the greatest prime below `limit` that is 1 mod 2n and has so many bits, or 0.
inline Word64 ntt_prime_below(Huge limit, int bits, Huge n) {
  for (Huge p = (limit - 2) / (2 * n) * (2 * n) + 1; p > wide::two_to(bits - 1); p -= 2 * n) {
    if (wide::is_prime(p)) return static_cast<Word64>(p);
  }
  return 0;
}

/// Needs different primes that are 1 mod 2n. Returns false if there is no memory.
inline bool make_limbs(Limbs& limbs, std::span<const Word64> primes, std::size_t n) {
  limbs.n = n;
  limbs.stored = padded_words(n);
  limbs.count = primes.size();
  Limb* const all = limbs.all.emplace(static_cast<Int>(primes.size()), std::nothrow).data;
  if (all == nullptr) return false;
  for (std::size_t i = 0; i < primes.size(); ++i) {
    const WideQuotient ring = limb_ring(primes[i], n);
    all[i].modulus = WordModulus(WideModulus::of(ring.q));
    const Word64 root = find_default_root(ring, [&] { return Factors{{{primes[i], 1}}, 1}; });
    if (!all[i].transform.set(primes[i], LoopedSplitting(ring, root))) return false;
  }
  return true;
}

}  // namespace set_up

}  // namespace polymul::detail::inline POLYMUL_ISA
