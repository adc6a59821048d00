// Sums of products of arrays of 64-bit words, mod an odd q that is data, under a looped policy.
#pragma once

#include <span>

#include <polymul/looped/transform.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A base conversion has a term for each of up to 64 primes, and one for its quotient.
inline constexpr std::size_t max_word_terms = 65;

/// An array times a constant in [0, q), which may be secret.
struct ScaledWords {
  const Word64* words;
  Word64 weight;
  Word64 bound;  ///< Exceeds every word, and is public. 0 stands for 2^64.
};

struct WordFactors {
  const Word64* a;
  const Word64* b;
};

/// A sum of up to `max_word_terms` terms, plus `addend` unless that is null. Its length is a multiple of
/// `storage_multiple`, and `out` may be any of its inputs.
template <class Term>
struct WordSum {
  Word64* out;
  std::span<const Term> terms;
  const Word64* addend;
  std::size_t length;
};

/// Term `index` of `count` in one or two sums, as an image with constant pieces times some residues. Only
/// after the last term do the totals hold residues.
struct ImageTerm {
  const Word64* image;
  std::size_t sums;
  const Word64* factors[2];
  Word64* totals[2];
  std::size_t index, count;
};

/// Takes any words, and gives values within `bound` for policy P. Integer lanes multiply by 1, and those of
/// IFMA also take the bits past their radix.
template <class P>
class WordReader {
  using L = typename P::Lanes;
  using V = typename P::V;
  static constexpr int radix_bits = P::stray_bits;

 public:
  static constexpr int bound =
      radix_bits == 0 ? P::growth.least : (radix_bits < 64 ? 2 : 1) * P::growth.product;

  explicit WordReader([[maybe_unused]] const OddModulus& m) {
    if constexpr (radix_bits != 0) P::precompute(m, 1, one_);
    if constexpr (radix_bits != 0 && radix_bits < 64)
      P::precompute(m, m.scaled(1, radix_bits).remainder, radix_);
  }

  POLYMUL_INLINE V operator()(const P& p, const V& x) const {
    if constexpr (radix_bits == 0) {
      return p.template reduce<0>(p.from_words(x));
    } else if constexpr (radix_bits == 64) {
      return times(p, x, one_);
    } else {
      const V top = L::bit_and(L::template shift_right<radix_bits>(x), L::splat(~Word64{0} >> radix_bits));
      return p.add(times(p, x, one_), times(p, top, radix_));
    }
  }

 private:
  static POLYMUL_INLINE V times(const P& p, const V& x, const Word64* parts) {
    return p.template times<true>(x, L::splat(parts[0]), L::splat(parts[1]));
  }

  Word64 one_[2] = {}, radix_[2] = {};
};

template <class P>
class WordSums {
  using Size = std::size_t;
  using L = typename P::Lanes;
  using V = typename P::V;
  static constexpr Size lanes = L::count;
  static constexpr Growth g = P::growth;
  static constexpr bool floats = P::stray_bits == 0;

  /// A round takes so many vectors of every term, so that it uses up a line of the cache before the next term
  /// can push that out.
  static constexpr Size together = floats ? 4 : 2;
  static constexpr auto vectors = std::make_index_sequence<together>();

  /// The bounds of a running total of terms that are each within `Term`. Doubles have room for `Group` of
  /// them between reductions, and integers for one.
  template <int Term, int Group>
  struct Total {
    static constexpr Size group = floats ? Group : 1;
    static constexpr int kept = floats ? one_q : Term,
                         most = floats ? kept + Group * Term : g.of_sum(kept, Term);
  };

 public:
  static void combine(const OddModulus& m, const WordSum<ScaledWords>& sum) {
    Word64 weights[max_word_terms][2];
    for (Size t = 0; t < sum.terms.size(); ++t) P::precompute(m, sum.terms[t].weight, weights[t]);
    const WordReader<P> reader(m);
    L::run([&] {
      const P p(m);
      const WordSum<ScaledWords> own = sum;
      for (Size at = 0; at != own.length; at += together * lanes)
        combine(p, own, at, weights, reader, vectors);
    });
  }

  static void dot(const OddModulus& m, const WordSum<WordFactors>& sum) {
    const Radix radix(m);
    L::run([&] {
      const P p(m);
      const WordSum<WordFactors> own = sum;
      for (Size at = 0; at != own.length; at += together * lanes) dot(p, own, at, radix, vectors);
    });
  }

  static void accumulate(const Tree& tree, const ImageTerm& term) {
    const Radix radix(tree.modulus);
    L::run([&] {
      const P p(tree.modulus);
      const ImageTerm own = term;
      for (Size at = 0, end = tree.length(); at != end; at += lanes * lanes)
        accumulate(p, own, at, radix, std::make_index_sequence<lanes>());
    });
  }

 private:
  /// Undoes the stray factor of a sum of products.
  struct Radix {
    explicit Radix([[maybe_unused]] const OddModulus& m) {
      if constexpr (!floats) P::precompute(m, m.scaled(1, P::stray_bits).remainder, parts);
    }

    POLYMUL_INLINE V operator()([[maybe_unused]] const P& p, const V& x) const {
      if constexpr (!floats) return p.template times<true>(x, L::splat(parts[0]), L::splat(parts[1]));
      return x;
    }

    Word64 parts[2] = {};
  };

  template <Size... K>
  static POLYMUL_INLINE void combine(const P& p, const WordSum<ScaledWords>& sum, Size at,
                                     const Word64 (*weights)[2], const WordReader<P>& reader,
                                     std::index_sequence<K...> /*vectors*/) {
    using Bounds = Total<g.of_product(one_q), 8>;
    V total[] = {start(p, sum.addend, at + K * lanes)...};
    for (Size t = 0; t != sum.terms.size(); ++t) {
      if (t != 0 && (t & (Bounds::group - 1)) == 0)
        ((total[K] = within_bound<Bounds::most, Bounds::kept>(p, total[K])), ...);
      const Word64* const words = sum.terms[t].words + at;
      fetch<together>(words);
      V x[] = {L::load(words + K * lanes)...};
      // A product by a constant takes any word that its lanes read whole.
      if (P::stray_bits == 64 || sum.terms[t].bound - 1 <= ~Word64{0} >> (64 - P::modulus_bits)) {
        ((x[K] = from_residues(p, x[K])), ...);
      } else {
        ((x[K] = reader(p, x[K])), ...);
      }
      const V w = L::splat(weights[t][0]), second_part = L::splat(weights[t][1]);
      ((total[K] = p.add(total[K], p.template times<true>(x[K], w, second_part))), ...);
    }
    (L::store(sum.out + at + K * lanes, residues<Bounds::most>(p, total[K])), ...);
  }

  /// Four products at a time are finished together.
  template <Size... K>
  static POLYMUL_INLINE void dot(const P& p, const WordSum<WordFactors>& sum, Size at, const Radix& radix,
                                 std::index_sequence<K...> /*vectors*/) {
    constexpr Size group = 4;
    using Bounds =
        Total<floats ? products_bound(group, one_q) : g.of_product(products_bound(group, one_q)), 1>;
    V total[] = {start(p, sum.addend, at + K * lanes)...};
    for (Size t = 0; t != sum.terms.size();) {
      if (t != 0) ((total[K] = within_bound<Bounds::most, Bounds::kept>(p, total[K])), ...);
      const Size stop = smaller(t + group, sum.terms.size());
      const Word64 *a = sum.terms[t].a + at, *b = sum.terms[t].b + at;
      fetch<together>(a);
      fetch<together>(b);
      typename P::Sum part[] = {p.product(read(p, a + K * lanes), read(p, b + K * lanes))...};
      while (++t != stop) {
        a = sum.terms[t].a + at;
        b = sum.terms[t].b + at;
        fetch<together>(a);
        fetch<together>(b);
        ((part[K] = p.add_product(part[K], read(p, a + K * lanes), read(p, b + K * lanes))), ...);
      }
      ((total[K] = p.add(total[K], radix(p, p.finish(part[K])))), ...);
    }
    (L::store(sum.out + at + K * lanes, residues<Bounds::most>(p, total[K])), ...);
  }

  template <Size... Row>
  static POLYMUL_INLINE void accumulate(const P& p, const ImageTerm& term, Size at, const Radix& radix,
                                        std::index_sequence<Row...> /*rows*/) {
    constexpr int left = g.narrowed(steady<g, false>, floats ? one_q : 2 * one_q);
    using Bounds = Total<products_bound(1, left), 4>;
    V x[] = {within_bound<steady<g, false>, left>(p, L::load(term.image + at + Row * lanes))...};
    L::transpose(x);
    for (Size k = 0; k != term.sums; ++k) {
      const Word64* const factors = term.factors[k] + at;
      Word64* const total = term.totals[k] + at;
      fetch<lanes>(factors);
      V sum[] = {p.finish(p.product(x[Row], read(p, factors + Row * lanes)))...};
      if (term.index != 0) ((sum[Row] = p.add(sum[Row], L::load(total + Row * lanes))), ...);
      if (term.index + 1 == term.count) {
        ((sum[Row] = residues<floats ? Bounds::most : g.product>(p, radix(p, sum[Row]))), ...);
      } else if (((term.index + 1) & (Bounds::group - 1)) == 0) {
        ((sum[Row] = within_bound<Bounds::most, Bounds::kept>(p, sum[Row])), ...);
      }
      (L::store(total + Row * lanes, sum[Row]), ...);
    }
  }

  /// Bounds a finished sum of products, of values within `left` and residues.
  static constexpr int products_bound(int terms, int left) {
    if constexpr (floats) {
      return terms * P::product_bound(left, one_q);
    } else {
      return P::sum_bound(terms, left);
    }
  }

  static POLYMUL_INLINE V read(const P& p, const Word64* from) { return from_residues(p, L::load(from)); }
  static POLYMUL_INLINE V start(const P& p, const Word64* addend, Size at) {
    return addend != nullptr ? read(p, addend + at) : L::splat(0);
  }
  template <int Bound>
  static POLYMUL_INLINE V residues(const P& p, const V& x) {
    return p.to_integers(within_bound<Bound, P::exit_bound>(p, x));
  }

  /// Asks for so many vectors from further on, since a processor follows only a few streams by itself.
  template <Size Vectors>
  static POLYMUL_INLINE void fetch(const Word64* words) {
    constexpr std::uintptr_t ahead = 2048, cache_line = 64;
#pragma GCC unroll 8
    for (std::uintptr_t offset = 0; offset < Vectors * sizeof(V); offset += cache_line) {
      const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(words) + ahead + offset;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not go past the end
      __builtin_prefetch(reinterpret_cast<const void*>(address));
    }
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
