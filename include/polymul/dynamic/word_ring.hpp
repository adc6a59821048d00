// Arrays of residues mod a q that is data, and their radix-2 transform. Each member is sealed.
#pragma once

#include <polymul/dynamic/memory.hpp>
#include <polymul/dynamic/result.hpp>
#include <polymul/dynamic/word_arrays.hpp>
#include <polymul/dynamic/word_steps.hpp>
#include <polymul/looped/tables.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Seals loops that are reached through pointers, whose frames take at most so many bytes.
template <class Task>
POLYMUL_INLINE void sealed_loops(std::size_t frames, const Task& task) {
  sealed([&](Depth& depth) {
    task();
    depth.reach(Depth::here(frames));
  });
}

/// Any q from 2 to 2^64.
class WordModulus {
 public:
  WordModulus() = default;
  explicit WordModulus(const WideModulus& m)
      : modulus_{m, inverse_of_odd(m.q)},
        steps_((m.q & 1) != 0 ? word_steps_for(m.q, storage_multiple) : nullptr) {}

  const WideModulus& wide() const { return modulus_.wide; }
  /// 0 for 2^64.
  Word64 q() const { return modulus_.wide.q; }

  /// Needs an odd q, as the next three do.
  const LoopedMethod& method() const { return steps_->method; }

  void combine(const WordSum<ScaledWords>& sum) const {
    sealed_loops(frames, [&] { steps_->combine(modulus_, sum); });
  }

  void scale(Word64* out, const Word64* a, Word64 weight, std::size_t length) const {
    ScaledWords term{a, weight, q()};
    combine({out, {&term, 1}, nullptr, length});
    forget(term), forget(weight);
  }

  void dot(const WordSum<WordFactors>& sum) const {
    sealed_loops(frames, [&] { steps_->dot(modulus_, sum); });
  }

  /// The same as `combine` for any q. If that is even, `out` may be no term but the first, and there is no
  /// addend.
  void combine_any(const WordSum<ScaledWords>& sum) const {
    if (steps_ != nullptr) return combine(sum);
    for (const ScaledWords& term : sum.terms) {
      const Word64 keep = &term == sum.terms.data() ? 0 : ~Word64{0};
      if (wide().wraps()) {
        auto step = [keep, weight = term.weight, mask = q() - 1](const auto& total, const auto& x) {
          return ((total & keep) + x * weight) & mask;
        };
        sweep_count(sum.length, ArrayPort(sum.out), step, ArrayPort<const Word64>(sum.out),
                    ArrayPort(term.words));
        forget(step);
        continue;
      }
      sealed([m = wide(), out = sum.out, length = sum.length, &term, keep] {
        for (std::size_t i = 0; i < length; ++i)
          out[i] = m.add(out[i] & keep, m.multiply(term.words[i], term.weight));
      });
    }
  }

 private:
  static constexpr std::size_t frames = looped_frames(1, 2 * max_word_terms * sizeof(Word64));

  OddModulus modulus_{};
  const WordSteps* steps_ = nullptr;
};

struct WordInput {
  // NOLINTNEXTLINE(google-explicit-constructor): it is the usual input
  WordInput(const Word64* residues) : words(residues) {}
  WordInput(const Word64* integers, bool signs) : words(integers), centered(signs) {}

  const Word64* words;
  bool centered = false;  ///< True for signed integers within ±q, and false for residues in [0, q).
};

/// The transform mod x^n ± 1 in the documented order. Unless the pieces are constants, `image` is other
/// memory than the rest; otherwise it may be `out`.
class WordTransform {
 public:
  /// Returns false if there is no memory.
  bool set(Word64 q, const LoopedSplitting& splitting) {
    steps_ = word_steps_for(q, splitting.most_lanes());
    tree_ = splitting.tree(steps_->method.lanes);
    over_pieces_ = power_of(tree_.modulus.wide, (q >> 1) + 1, static_cast<Word64>(tree_.layers));
    table_ = HeapBlock::of_words(tree_.table_lanes());
    if (table_) steps_->fill(tree_, table_.words());
    return static_cast<bool>(table_);
  }

  /// True once it is set.
  explicit operator bool() const { return static_cast<bool>(table_); }
  const Tree& tree() const { return tree_; }
  const LoopedMethod& method() const { return steps_->method; }

  void forward(Word64* out, Word64* image, WordInput a) const {
    run([&] {
      to_image(image, a);
      steps_->leave(tree_, out, image);
    });
  }
  /// The term's image is written here first. Needs constant pieces.
  void accumulate(Word64* image, WordInput a, const ImageTerm& term) const {
    run([&] {
      to_image(image, a);
      steps_->accumulate(tree_, term);
    });
  }
  /// The result is also multiplied by `factor`.
  void inverse(Word64* out, Word64* image, const Word64* a, Word64 factor = 1) const {
    const Word64 scale = tree_.modulus.wide.multiply(over_pieces_, factor);
    run([&] { steps_->inverse(tree_, table_.words(), out, image, a, scale); });
  }

 private:
  void to_image(Word64* image, WordInput a) const {
    if (!a.centered) return steps_->to_image(tree_, table_.words(), image, a.words);
    steps_->centered_to_image(tree_, table_.words(), image, reinterpret_cast<const Int*>(a.words));
  }

  template <class Task>
  void run(const Task& task) const {
    constexpr std::size_t longest_tile = tile_bytes(8, 64);
    sealed_loops(looped_frames(static_cast<int>(tree_.pieces()), longest_tile), task);
  }

  const WordSteps* steps_ = nullptr;
  Tree tree_{};
  Word64 over_pieces_ = 0;
  HeapBlock table_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
