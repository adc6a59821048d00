// The checker's own products of polynomials mod any q up to 2^64. They share no code with a plan's.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <polymul/arith/modular64.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

using Residues = std::vector<Word64>;

/// Returns a·b + c mod q.
inline Word64 plain_multiply_add(Word64 a, Word64 b, Word64 c, Huge q) {
  return static_cast<Word64>((UnsignedHuge{a} * b + c) % static_cast<UnsignedHuge>(q));
}

/// Residues in [0, p), for an odd p. A sum's branch would be mispredicted half the time.
struct PlainOddRing {
  explicit PlainOddRing(Word64 modulus) : p(modulus), inverse(inverse_of_odd(modulus)) {}

  Word64 subtract(Word64 a, Word64 b) const { return a - b + (p & (0 - Word64{a < b})); }
  Word64 add(Word64 a, Word64 b) const { return subtract(a, p - b); }
  /// Returns a·2^64.
  Word64 raised(Word64 a) const { return static_cast<Word64>((UnsignedHuge{a} << 64) % p); }
  /// Returns a·b/2^64. Takes any a.
  Word64 lowered(Word64 a, Word64 b) const {
    const UnsignedHuge x = UnsignedHuge{a} * b;
    return subtract(high_word(x), high_word(UnsignedHuge{low_word(x) * inverse} * p));
  }

  Word64 p, inverse;
};

/// Multiplies over the integers, by textbook transforms under up to three primes and Garner's method.
class PlainProducts {
 public:
  /// For factors of up to n coefficients in [0, q).
  PlainProducts(Huge q, std::size_t n) : q_(q) {
    while (length_ < 2 * n) length_ *= 2;
    if (n <= few_terms) return;
    const int bits = 2 * (wide::floor_log2(q - 1) + 1) + wide::floor_log2(length_);
    for (Word64 p = 1 - length_; 63 * static_cast<int>(primes_.size()) < bits; p -= length_) {
      if (!wide::is_prime(p)) continue;
      Word64 g = 2;
      while (wide::power_mod(g, (p - 1) / 2, p) == 1) ++g;
      const PlainOddRing ring(p);
      const Word64 root = ring.raised(wide::power_mod(g, (p - 1) / length_, p));
      Residues powers(length_ / 2, ring.raised(1));
      for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = ring.lowered(powers[i - 1], root);
      primes_.push_back({ring, std::move(powers)});
    }
  }

  /// Returns a·b mod q, with as many coefficients as both have together.
  Residues operator()(const Residues& a, const Residues& b) const {
    Residues c(a.size() + b.size());
    if (b.size() - static_cast<std::size_t>(std::count(b.begin(), b.end(), 0)) <= few_terms) {
      for (std::size_t j = 0; j < b.size(); ++j) {
        for (std::size_t i = 0; b[j] != 0 && i < a.size(); ++i)
          c[i + j] = plain_multiply_add(a[i], b[j], c[i + j], q_);
      }
      return c;
    }
    std::vector<Residues> digits;
    Word64 place = 1;
    for (const Prime& prime : primes_) {
      const PlainOddRing& ring = prime.ring;
      Residues x = convolve(prime, a, b);
      for (std::size_t k = 0; k < digits.size(); ++k) {
        const Word64 over = ring.raised(wide::inverse_mod(primes_[k].ring.p, ring.p));
        for (std::size_t i = 0; i < c.size(); ++i)
          x[i] = ring.subtract(ring.lowered(x[i], over), ring.lowered(digits[k][i], over));
      }
      for (std::size_t i = 0; i < c.size(); ++i) c[i] = plain_multiply_add(x[i], place, c[i], q_);
      place = plain_multiply_add(place, ring.p, 0, q_);
      digits.push_back(std::move(x));
    }
    return c;
  }

 private:
  static constexpr std::size_t few_terms = 20;

  struct Prime {
    PlainOddRing ring;
    Residues powers;  ///< Of a root of unity, raised.
  };

  /// Evaluates at each power of the root, in order.
  void evaluate(const Prime& prime, Residues& x) const {
    const PlainOddRing ring = prime.ring;
    Residues y(length_);
    const std::size_t half = length_ / 2;
    for (std::size_t run = 1; run < length_; run *= 2, x.swap(y)) {
      for (std::size_t start = 0; start < half; start += run) {
        const Word64 w = prime.powers[start];
        for (std::size_t i = start; i < start + run; ++i) {
          const Word64 u = x[i], v = x[i + half];
          y[i + start] = ring.add(u, v);
          y[i + start + run] = ring.lowered(ring.subtract(u, v), w);
        }
      }
    }
  }

  Residues convolve(const Prime& prime, Residues a, Residues b) const {
    const PlainOddRing& ring = prime.ring;
    const Word64 scale = ring.raised(wide::inverse_mod(length_, ring.p)), radix = ring.raised(ring.raised(1));
    for (Word64& x : a) x = ring.lowered(x, scale);
    for (Word64& x : b) x = ring.lowered(x, radix);
    a.resize(length_);
    b.resize(length_);
    evaluate(prime, a);
    evaluate(prime, b);
    for (std::size_t i = 0; i < length_; ++i) a[i] = ring.lowered(a[i], b[i]);
    evaluate(prime, a);
    std::reverse(a.begin() + 1, a.end());
    return a;
  }

  Huge q_;
  std::size_t length_ = 2;
  std::vector<Prime> primes_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
