// The loops on residues in 64-bit words, mod an odd q that is data: transforms, and sums of products. A table
// of functions for each looped method serves every modulus.
#pragma once

#include <polymul/dynamic/word_sums.hpp>
#include <polymul/looped/residue_transforms.hpp>
#include <polymul/looped/splitting.hpp>
#include <polymul/simd/dispatch.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// All give residues in [0, q), and take such but for `ScaledWords`. See `ResidueTransforms`.
struct WordSteps {
  LoopedMethod method;
  void (*fill)(const Tree& tree, Word64* table);
  void (*to_image)(const Tree& tree, const Word64* table, Word64* image, const Word64* a);
  void (*centered_to_image)(const Tree& tree, const Word64* table, Word64* image, const Int* a);
  void (*leave)(const Tree& tree, Word64* out, const Word64* image);
  void (*inverse)(const Tree& tree, const Word64* table, Word64* out, Word64* image, const Word64* a,
                  Word64 scale);
  void (*combine)(const OddModulus& m, const WordSum<ScaledWords>& sum);
  void (*dot)(const OddModulus& m, const WordSum<WordFactors>& sum);
  void (*accumulate)(const Tree& tree, const ImageTerm& term);
};

template <class P>
constexpr WordSteps word_steps_of(const LoopedMethod& method) {
  using Transforms = ResidueTransforms<P>;
  return {.method = method,
          .fill = fill_table<P>,
          .to_image = Transforms::template to_image<Word64>,
          .centered_to_image = Transforms::template to_image<Int>,
          .leave = Transforms::template leave<Word64>,
          .inverse = Transforms::template inverse<Word64, Word64>,
          .combine = WordSums<P>::combine,
          .dot = WordSums<P>::dot,
          .accumulate = WordSums<P>::accumulate};
}

/// Few enough to compile quickly, and yet one for every odd q.
template <class Backend>
inline constexpr LoopedMethods word_methods =
    methods_where(Backend::looped_methods, [](const LoopedMethod& m) {
      return m.bits == 64 && m.arithmetic != Arithmetic::montgomery &&
             (m.arithmetic != Arithmetic::full_montgomery || m.lanes == 1);
    });

template <class Backend, int Index = 0>
const WordSteps* word_steps_on(const LoopedMethod& wanted) {
  constexpr LoopedMethod method = word_methods<Backend>[Index];
  static constexpr WordSteps steps =
      word_steps_of<PolicyOn<LanesFor<Backend, method>, method.arithmetic>>(method);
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
