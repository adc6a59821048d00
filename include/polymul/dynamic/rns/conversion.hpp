// Fast base conversion, as in Halevi, Polyakov and Shoup, "An improved RNS variant of the BFV homomorphic
// encryption scheme". With y = x·p/Q mod p for each prime p of Q, the centered x is Σ y·Q/p - k·Q, where k is
// the integer nearest to Σ y/p. Here that sum is taken in fixed point.
#pragma once

#include <polymul/dynamic/rns/poly.hpp>
#include <polymul/dynamic/rns/runner.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns the product of some primes, mod another.
inline Word64 product_mod(const Limbs& limbs, Basis primes, const Limb& to) {
  Word64 product = 1;
  for (const std::size_t i : primes) product = to.wide().multiply(product, to.residue(limbs[i].prime()));
  return product;
}

/// Takes y/p from 32 bits of y and of 1/p. It falls short by less than 2^-29.
struct OverPrime {
  static constexpr int point = 56;

  explicit OverPrime(const WideModulus& p) : over_p(Word64{1} << 31 | p.reciprocal >> 33), up(p.shift) {}

  template <class W>
  POLYMUL_INLINE W operator()(const W& y) const {
    return whole_product(y << up >> 32, W(over_p)) >> (63 - point);
  }

  Word64 over_p;  ///< 2^95 over p·2^up.
  int up;         ///< Brings p's leading bit to the top.
};

/// Gives a value's digits under any prime. Digit j is the centered value mod those of its primes whose places
/// are from j·`width` to before (j + 1)·`width`.
class BaseConversion {
  using Size = std::size_t;

 public:
  BaseConversion(const Limbs& limbs, const RnsPart& a, Size width) : limbs_(limbs), a_(a), width_(width) {
    block_ = limbs.room(a.basis.size() + (width > 1 ? digits() : 0));
  }

  explicit operator bool() const { return static_cast<bool>(block_); }

  static Size digits(Basis basis, Size width) {
    Size count = 0;
    for (const Size place : basis) {
      while (count * width <= place) ++count;
    }
    return count;
  }
  Size digits() const { return digits(a_.basis, width_); }

  /// Reads the value. After this only the limbs of a digit's own primes are read again.
  void prepare(const LimbRunner& runner) const {
    for_limbs(runner, a_.basis, [this](Size place) {
      const Limb& limb = limbs_[place];
      const Basis others = group(digit_of(place)) - Basis::only(place);
      const Word64 weight =
          others.empty() ? 1 : reciprocal_of(limb.wide(), product_mod(limbs_, others, limb));
      const Word64* from = words_of(a_, place);
      if (a_.value->domain() == Domain::ntt) {
        limb.transform.inverse(y(place), y(place), from, weight);
        from = y(place);
      } else if (!others.empty()) {
        limb.modulus.scale(y(place), from, weight, limbs_.stored);
      }
      // One prime needs no k.
      if (others.empty()) center_words(limb.prime(), y(place), from, limbs_.n);
    });
    for_limbs(runner, Basis::first(width_ > 1 ? digits() : 0), [this](Size digit) {
      if (group(digit).size() > 1) find_quotients(digit);
    });
  }

  /// True if a digit's limb is the value's own.
  bool shares(Size digit, Size place) const { return group(digit).contains(Basis::only(place)); }

  /// Returns the coefficients of any other limb. They may be at `room`.
  WordInput coefficients(Size digit, Size place, Word64* room) const {
    const Limb& to = limbs_[place];
    const Basis primes = group(digit);
    if (primes.size() == 1) {
      const Size from = *primes.begin();
      if (limbs_[from].prime() >> 1 < to.prime()) return {y(from), true};
      reduce_integers(to.wide(), room, y(from), limbs_.n);
    } else if (primes.empty()) {
      clear_elements(room, limbs_.n);
    } else {
      combine(digit, to, room);
    }
    return room;
  }

  /// Writes a digit's limb, in the value's domain.
  void write(Size digit, Size place, Word64* out) const {
    if (shares(digit, place)) {
      if (out != words_of(a_, place)) copy_elements(out, words_of(a_, place), limbs_.n);
      return;
    }
    const WordInput found = coefficients(digit, place, out);
    if (a_.value->domain() == Domain::ntt) {
      limbs_[place].transform.forward(out, out, found);
    } else if (found.centered) {
      const auto lifted = [q = limbs_[place].prime()]<class W>(const W& x) {
        return x + if_negative(x, W(q));
      };
      sweep_count(limbs_.n, ArrayPort(out), lifted, ArrayPort(found.words));
    }
  }

  /// Writes one limb of `sums` sums, of each digit times `factor(digit, sum)`, to `total(sum)`. The factors
  /// and the totals are transformed.
  template <class GetFactor, class GetTotal>
  void multiply_digits(Size place, Size sums, const GetFactor& factor, const GetTotal& total,
                       Word64* room) const {
    // A limb that is already transformed comes last. The others are multiplied while they are in the cache.
    const bool has_own = a_.value->domain() == Domain::ntt && a_.basis.contains(Basis::only(place));
    const Size count = digits() - (has_own ? 1 : 0);
    for (Size first = 0; first < sums; first += 2) {
      const Size last = smaller(first + 1, sums - 1);
      for (Size j = 0, index = 0; index < count; ++j) {
        if (has_own && shares(j, place)) continue;
        const ImageTerm term{.image = room,
                             .sums = last - first + 1,
                             .factors = {factor(j, first), factor(j, last)},
                             .totals = {total(first), total(last)},
                             .index = index++,
                             .count = count};
        limbs_[place].transform.accumulate(
            room, shares(j, place) ? words_of(a_, place) : coefficients(j, place, room), term);
      }
    }
    for (Size k = 0; has_own && k < sums; ++k) {
      const WordFactors own{words_of(a_, place), factor(digit_of(place), k)};
      limbs_[place].modulus.dot({total(k), {&own, 1}, count > 0 ? total(k) : nullptr, limbs_.stored});
    }
  }

 private:
  Basis group(Size digit) const {
    return a_.basis & Basis::range(digit * width_, smaller(width_, Basis::most_primes - digit * width_));
  }
  Size digit_of(Size place) const { return digits(Basis::only(place), width_) - 1; }
  Word64* y(Size place) const { return block_.words() + rank(a_.basis, place) * limbs_.stored; }
  Word64* quotients(Size digit) const { return block_.words() + (a_.basis.size() + digit) * limbs_.stored; }

  void find_quotients(Size digit) const {
    Word64* const k = quotients(digit);
    clear_elements(k, limbs_.n);
    Size left = group(digit).size();
    for (const Size place : group(digit)) {
      const OverPrime over_prime(limbs_[place].wide());
      const int drop = --left == 0 ? OverPrime::point : 0;
      const auto add = [over_prime, drop, half = Word64{1} << drop >> 1]<class W>(const W& sum,
                                                                                  const W& y_mod_p) {
        return (sum + over_prime(y_mod_p) + half) >> drop;
      };
      sweep_count(limbs_.n, ArrayPort(k), add, ArrayPort<const Word64>(k), ArrayPort<const Word64>(y(place)));
    }
  }

  void combine(Size digit, const Limb& to, Word64* out) const {
    // Q/p is the product of the primes before p and of those after it.
    const WideModulus& m = to.wide();
    ScaledWords terms[max_word_terms];
    Size count = 0;
    Word64 before = 1, after = 1;
    for (const Size place : group(digit)) {
      terms[count++] = {y(place), before, limbs_[place].prime()};
      before = m.multiply(before, to.residue(limbs_[place].prime()));
    }
    for (Size t = count; t-- > 0; after = m.multiply(after, to.residue(terms[t].bound)))
      terms[t].weight = m.multiply(terms[t].weight, after);
    terms[count] = {quotients(digit), m.subtract(0, before), count + 1};
    to.modulus.combine({out, {terms, count + 1}, nullptr, limbs_.stored});
  }

  const Limbs& limbs_;
  RnsPart a_;
  Size width_;
  HeapBlock block_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
