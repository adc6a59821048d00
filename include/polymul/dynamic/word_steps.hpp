// The loops on residues in 64-bit words, mod an odd q that is data: transforms, and sums of products. A table
// of functions for each looped method serves every modulus.
#pragma once

#include <span>

#include <polymul/looped/residue_transforms.hpp>
#include <polymul/looped/splitting.hpp>
#include <polymul/simd/dispatch.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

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

/// All give residues in [0, q), and take such but for `ScaledWords`. See `ResidueTransforms`.
struct WordSteps {
  LoopedMethod method;
  void (*fill)(const Tree& tree, Word64* table);
  void (*forward)(const Tree& tree, const Word64* table, Word64* out, Word64* image, const Word64* a);
  void (*forward_centered)(const Tree& tree, const Word64* table, Word64* out, Word64* image, const Int* a);
  void (*inverse)(const Tree& tree, const Word64* table, Word64* out, Word64* image, const Word64* a, Word64 scale);
  void (*combine)(const OddModulus& m, const WordSum<ScaledWords>& sum);
  void (*dot)(const OddModulus& m, const WordSum<WordFactors>& sum);
};

/// Takes any words, and gives values within `bound` for policy P. Integer lanes multiply by 1, and those of
/// IFMA also take the bits past their radix.
template <class P>
class WordReader {
  using L = typename P::Lanes;
  using V = typename P::V;
  static constexpr int radix_bits = P::stray_bits;

 public:
  static constexpr int bound = radix_bits == 0 ? P::growth.least : (radix_bits < 64 ? 2 : 1) * P::growth.product;

  explicit WordReader([[maybe_unused]] const OddModulus& m) {
    if constexpr (radix_bits != 0) P::precompute(m, 1, one_);
    if constexpr (radix_bits != 0 && radix_bits < 64) P::precompute(m, m.scaled(1, radix_bits).remainder, radix_);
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

/// Each round takes two vectors of every term, so that it uses up a line of the cache before the next term
/// can push that out.
template <class P>
class WordSums {
  using Size = std::size_t;
  using L = typename P::Lanes;
  using V = typename P::V;
  static constexpr Size lanes = L::count;
  static constexpr Growth g = P::growth;
  static constexpr bool floats = P::stray_bits == 0;
  /// So many words ahead. A processor follows only a few streams by itself.
  static constexpr Size ahead = 64;

 public:
  static void combine(const OddModulus& m, const WordSum<ScaledWords>& sum) {
    // Doubles have room for a group of terms between reductions. Integers are reduced after each.
    constexpr int term = g.of_product(one_q), group = floats ? 8 : 1, kept = floats ? one_q : term;
    constexpr int most = floats ? kept + group * term : g.of_sum(kept, term);
    Word64 parts[max_word_terms][2];
    for (Size t = 0; t < sum.terms.size(); ++t) P::precompute(m, sum.terms[t].weight, parts[t]);
    const WordReader<P> reader(m);
    L::run([&] {
      const P p(m);
      const WordSum<ScaledWords> own = sum;
      for (Size at = 0; at != own.length; at += 2 * lanes) {
        V total[] = {start(p, own.addend, at), start(p, own.addend, at + lanes)};
        for (Size t = 0; t != own.terms.size(); ++t) {
          if (t != 0 && (t & (group - 1)) == 0)
            total[0] = within_bound<most, kept>(p, total[0]), total[1] = within_bound<most, kept>(p, total[1]);
          const Word64* const words = own.terms[t].words + at;
          V x[] = {L::load(words), L::load(words + lanes)};
          if (P::stray_bits == 64 || own.terms[t].bound - 1 <= ~Word64{0} >> (64 - P::modulus_bits)) {
            x[0] = from_residues(p, x[0]), x[1] = from_residues(p, x[1]);
          } else {
            x[0] = reader(p, x[0]), x[1] = reader(p, x[1]);
          }
          const V w = L::splat(parts[t][0]), second_part = L::splat(parts[t][1]);
          total[0] = p.add(total[0], p.template times<true>(x[0], w, second_part));
          total[1] = p.add(total[1], p.template times<true>(x[1], w, second_part));
        }
        finish<most>(p, own.out + at, total);
      }
    });
  }

  static void dot(const OddModulus& m, const WordSum<WordFactors>& sum) {
    constexpr int group = 4, term = group_bound(group), kept = floats ? one_q : term, most = g.of_sum(kept, term);
    Word64 radix[2];
    P::precompute(m, m.scaled(1, P::stray_bits).remainder, radix);
    L::run([&] {
      const P p(m);
      const WordSum<WordFactors> own = sum;
      const WordFactors* const end = own.terms.data() + own.terms.size();
      for (Size at = 0; at != own.length; at += 2 * lanes) {
        V total[] = {start(p, own.addend, at), start(p, own.addend, at + lanes)};
        for (const WordFactors* t = own.terms.data(); t != end;) {
          if (t != own.terms.data())
            total[0] = within_bound<most, kept>(p, total[0]), total[1] = within_bound<most, kept>(p, total[1]);
          const WordFactors* const stop = t + smaller<std::ptrdiff_t>(group, end - t);
          fetch(*t, at);
          typename P::Sum first = p.product(read(p, t->a + at), read(p, t->b + at)),
                          second = p.product(read(p, t->a + at + lanes), read(p, t->b + at + lanes));
          while (++t != stop) {
            fetch(*t, at);
            first = p.add_product(first, read(p, t->a + at), read(p, t->b + at));
            second = p.add_product(second, read(p, t->a + at + lanes), read(p, t->b + at + lanes));
          }
          total[0] = p.add(total[0], settled(p, first, radix)), total[1] = p.add(total[1], settled(p, second, radix));
        }
        finish<most>(p, own.out + at, total);
      }
    });
  }

 private:
  static constexpr int group_bound(int terms) {
    if constexpr (floats) {
      return terms * P::product_bound(one_q, one_q);
    } else {
      return g.of_product(P::sum_bound(terms, one_q));
    }
  }

  static POLYMUL_INLINE V read(const P& p, const Word64* from) { return from_residues(p, L::load(from)); }
  static POLYMUL_INLINE V start(const P& p, const Word64* addend, Size at) {
    return addend != nullptr ? read(p, addend + at) : L::splat(0);
  }

  static POLYMUL_INLINE void fetch(const WordFactors& factors, Size at) {
    // NOLINTBEGIN(performance-no-int-to-ptr): a pointer may not go past the end
    const std::uintptr_t offset = (at + ahead) * sizeof(Word64);
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(factors.a) + offset));
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(factors.b) + offset));
    // NOLINTEND(performance-no-int-to-ptr)
  }

  /// Undoes the stray factor.
  static POLYMUL_INLINE V settled(const P& p, const typename P::Sum& sum, [[maybe_unused]] const Word64* radix) {
    if constexpr (floats) {
      return sum;
    } else {
      return p.template times<true>(p.finish(sum), L::splat(radix[0]), L::splat(radix[1]));
    }
  }

  template <int Bound>
  static POLYMUL_INLINE void finish(const P& p, Word64* out, const V* total) {
    L::store(out, p.to_integers(within_bound<Bound, P::exit_bound>(p, total[0])));
    L::store(out + lanes, p.to_integers(within_bound<Bound, P::exit_bound>(p, total[1])));
  }
};

template <class P>
constexpr WordSteps word_steps_of(const LoopedMethod& method) {
  using Transforms = ResidueTransforms<P>;
  return {.method = method,
          .fill = fill_table<P>,
          .forward = Transforms::template forward<Word64, Word64>,
          .forward_centered = Transforms::template forward<Word64, Int>,
          .inverse = Transforms::template inverse<Word64, Word64>,
          .combine = WordSums<P>::combine,
          .dot = WordSums<P>::dot};
}

/// Few enough to compile quickly, and yet one for every odd q.
template <class Backend>
inline constexpr LoopedMethods word_methods = methods_where(Backend::looped_methods, [](const LoopedMethod& m) {
  return m.bits == 64 && m.arithmetic != Arithmetic::montgomery &&
         (m.arithmetic != Arithmetic::full_montgomery || m.lanes == 1);
});

template <class Backend, int Index = 0>
const WordSteps* word_steps_on(const LoopedMethod& wanted) {
  constexpr LoopedMethod method = word_methods<Backend>[Index];
  static constexpr WordSteps steps = word_steps_of<PolicyOn<LanesFor<Backend, method>, method.arithmetic>>(method);
  if constexpr (Index + 1 < word_methods<Backend>.size) {
    if (method != wanted) return word_steps_on<Backend, Index + 1>(wanted);
  }
  return &steps;
}

/// The work of a ring that is chosen at run time, for the choice of a back end.
template <class Backend>
struct AnyLoops {
  static constexpr Needs needs{.extensions = {.fused = true}};
};

/// Returns this processor's best steps for an odd q, on at most so many lanes.
inline const WordSteps* word_steps_for(Word64 q, int most_lanes) {
  return dispatch<AnyLoops>([=]<class Backend>(Backend) {
    return word_steps_on<Backend>(cheapest_method(word_methods<Backend>, q, most_lanes));
  });
}

}  // namespace polymul::detail::inline POLYMUL_ISA
