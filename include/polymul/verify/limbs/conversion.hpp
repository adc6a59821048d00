// Checks the base conversions of an RnsRing. Their sums are checked with the limbs, which leaves the quotient
// and the weights. dynamic/rns/conversion.hpp says what y and k are.
#pragma once

#include <polymul/dynamic/rns/ring.hpp>
#include <polymul/verify/chance.hpp>
#include <polymul/verify/looped/reference.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// True if no estimate of y/p is too large, or short by 2^-29. The bits that y loses cost less than 2^-31 of
/// that.
inline bool is_close(const OverPrime& over_prime, Word64 p) {
  const Huge raised = Huge{p} << over_prime.up, one = Huge{1} << 95;
  return raised >> 63 == 1 && over_prime.over_p >> 32 == 0 && over_prime.over_p * raised <= one &&
         one < (over_prime.over_p + 2) * raised;
}

/// Runs the ring's own code on a few coefficients, and compares it with the definition.
class ConversionCheck {
  using Size = std::size_t;

 public:
  ConversionCheck(const RnsRing& ring, Basis from, Word64 seed)
      : ring_(ring), from_(from), n_(ring.degree()), words_(ring.basis().size() * n_), random_(seed) {}

  Message run(Domain domain) {
    const Basis all = ring_.basis(), rest = all - from_;
    std::vector<Point> points(smaller(n_, most_points));
    for (Size i = 0; i < points.size(); ++i) {
      points[i] = point(i);
      for (const Size place : all)
        words_[place * n_ + i] =
            rest.contains(Basis::only(place)) ? random_.below(ring_.prime(place)) : value(points[i], place);
    }
    RnsPoly a, converted, divided;
    if (!ring_.from_limbs(a, all, Domain::coefficients, words_) ||
        (domain == Domain::ntt && !ring_.to_ntt(a, a)) || !ring_.convert(converted, a.at(from_), all) ||
        !ring_.rescale(divided, a, rest) || !ring_.from_ntt(converted, converted) ||
        !ring_.from_ntt(divided, divided))
      return say("polymul: ", no_memory);

    for (Size i = 0; i < points.size(); ++i) {
      const auto is_right = [&](const Point& x) {
        for (const Size place : rest) {
          const Word64 p = ring_.prime(place), expected = value(x, place);
          const Word64 whole = plain_multiply_add(divided.limb(place)[i], product(from_, p), expected, p);
          if (converted.limb(place)[i] != expected || whole != words_[place * n_ + i]) return false;
        }
        return true;
      };
      Point& x = points[i];
      if (!is_right(x) && !(x.is_at_the_edge && is_right({.y = x.y, .k = x.k - 1})))
        return say("product: a base conversion from ", Word64{from_.size()}, " of the primes is wrong");
    }
    return {};
  }

 private:
  static constexpr Size most_points = 48;
  /// Fractions here have 64 bits. This is the documented 2^-23.
  static constexpr Word64 half = Word64{1} << 63, margin = Word64{1} << 41;

  struct Point {
    Residues y;  ///< By place.
    Word64 k = 0;
    bool is_at_the_edge = false;  ///< True within the margin of -Q/2, where k may fall short.
  };

  /// Every third is random. The others lie just below Q/2, and just past the margin above -Q/2.
  Point point(Size i) {
    Point x{.y = Residues(ring_.basis().size())};
    UnsignedHuge sum = half;
    Size left = from_.size();
    for (const Size place : from_) {
      const Word64 p = ring_.prime(place), aim = i % 3 == 1 ? 0 - margin / 4 : margin + margin / 4;
      x.y[place] =
          --left != 0 || i % 3 == 0 ? random_.below(p) : high_word(UnsignedHuge{aim - low_word(sum)} * p);
      // Rounded up, so that a sum that is just past an integer stays past it.
      sum += ((UnsignedHuge{x.y[place]} << 64) + p - 1) / p;
    }
    x.k = high_word(sum);
    x.is_at_the_edge = low_word(sum) < margin;
    return x;
  }

  Word64 product(Basis primes, Word64 p) const {
    Word64 all = 1;
    for (const Size place : primes) all = plain_multiply_add(all, ring_.prime(place), 0, p);
    return all;
  }

  /// Returns Σ y·Q/p - k·Q, mod the prime at a place.
  Word64 value(const Point& x, Size to) const {
    const Word64 m = ring_.prime(to);
    Word64 sum = 0, q = 1;
    for (const Size place : from_) {
      sum = plain_multiply_add(sum, ring_.prime(place), plain_multiply_add(x.y[place], q, 0, m), m);
      q = plain_multiply_add(q, ring_.prime(place), 0, m);
    }
    return plain_multiply_add(m - q, x.k, sum, m);
  }

  const RnsRing& ring_;
  Basis from_;
  Size n_;
  Residues words_;
  RandomWords random_;
};

/// Converts from one prime, from half of them, and from all but one, in each domain.
inline Message check_conversions(const RnsRing& ring, Word64 seed) {
  const Limbs& limbs = *Insides::of(ring);
  for (const std::size_t place : ring.basis()) {
    if (!is_close(OverPrime(limbs[place].wide()), ring.prime(place)))
      return say("exactness: a base conversion misjudges its quotient by ", ring.prime(place));
  }
  Message cause{};
  for (const std::size_t count : {std::size_t{1}, limbs.count / 2, limbs.count - 1}) {
    for (const Domain domain : {Domain::coefficients, Domain::ntt}) {
      if (cause.empty() && limbs.count > 1)
        cause = ConversionCheck(ring, Basis::range(limbs.count - count, count), seed).run(domain);
    }
  }
  return cause;
}

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
