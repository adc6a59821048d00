// The transformed domain of a narrow ring at run time, for the layers that the looped engine lacks: other
// radices, and other f than x^n ± 1. Each layer multiplies by one small matrix for each piece.
#pragma once

#include <polymul/dynamic/memory.hpp>
#include <polymul/plan/splitting.hpp>
#include <polymul/support/arrays.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

class MixedTransform {
  using Size = std::size_t;

 public:
  /// Follows the rule of docs/reference/ntt.md. Returns false if there is no memory.
  bool set(const Splitting& splitting) {
    const Start& start = splitting.start;
    const Int m = start.group.order, index = start.cyclotomic_index();
    modulus_ = WideModulus::of(start.group.q);
    n_ = static_cast<Size>(start.degree);
    Size pieces = 1, degree = n_, words = 0;
    for (const int r : splitting.radices) {
      const auto radix = static_cast<Size>(r);
      layers_.push({radix, degree /= radix, words});
      words += 2 * pieces * radix * radix;
      pieces *= radix;
    }
    table_ = HeapBlock::of_words(words);
    const Buffer<Int> exponents(static_cast<Int>(pieces), std::nothrow);
    if (!table_ || exponents.data == nullptr) return false;

    exponents.data[0] = start.exponent;
    for (const Layer& layer : layers_) {
      const auto r = static_cast<Int>(layer.radix);
      const bool cyclotomic = index != 0 && &layer == layers_.begin();
      for (Size piece = n_ / layer.degree / layer.radix; piece-- > 0;) {
        Int *const own = exponents.data + piece * layer.radix, points[most_points];
        const Int e = exponents.data[piece];
        for (Int j = 0; j < r; ++j) {
          own[j] = !cyclotomic ? (e + j * m) / r : (index == 6 ? 1 + 4 * j : 1 + j) * (m / index);
          points[j] = start.group.power(own[j]);
        }
        write_matrices(matrix(layer, piece, false), points, r, start.group.q);
      }
    }
    return true;
  }

  /// Works in place, on residues in [0, q).
  void run(Word64* x, bool inverse) const {
    for (int i = 0; i < layers_.size; ++i) {
      const Layer& layer = layers_[inverse ? layers_.size - 1 - i : i];
      sealed([&](Depth& depth) {
        for (Size piece = 0, at = 0; at != n_; ++piece, at += layer.radix * layer.degree)
          apply(layer, matrix(layer, piece, inverse), x + at);
        depth.reach(Depth::here(most_points * sizeof(Word64) + 4 * frame_allowance));
      });
    }
  }

 private:
  static constexpr int most_points = 41;  ///< The largest radix of a `Splitting`.

  struct Layer {
    Size radix;
    Size degree;  ///< Of a piece after it.
    Size first;   ///< Of its words in the table.
  };

  Word64* matrix(const Layer& layer, Size piece, bool inverse) const {
    return table_.words() + layer.first + (2 * piece + (inverse ? 1 : 0)) * layer.radix * layer.radix;
  }

  /// Writes the matrix that evaluates at r points, and then the one that interpolates, by Lagrange's formula.
  static void write_matrices(Word64* out, const Int* points, Int r, Int q) {
    for (Int j = 0; j < r; ++j) {
      Int basis[most_points] = {1}, value = 1, power = 1;
      for (Int i = 0; i < r; ++i) {
        if (i == j) continue;
        for (Int k = r - 1; k >= 0; --k)
          basis[k] = residue((k > 0 ? basis[k - 1] : 0) - basis[k] * points[i], q);
        value = residue(value * (points[j] - points[i]), q);
      }
      const Int scale = inverse_mod(value, q);
      for (Int k = 0; k < r; ++k, power = power * points[j] % q) {
        out[j * r + k] = static_cast<Word64>(power);
        out[(r + k) * r + j] = static_cast<Word64>(basis[k] * scale % q);
      }
    }
  }

  void apply(const Layer& layer, const Word64* entries, Word64* piece) const {
    const WideModulus m = modulus_;
    const Size r = layer.radix, gap = layer.degree;
    for (Word64* x = piece; x != piece + gap; ++x) {
      Word64 column[most_points];
      for (Size k = 0; k < r; ++k) column[k] = x[k * gap];
      for (Size j = 0; j < r; ++j) {
        UnsignedHuge sum = 0;
        for (Size k = 0; k < r; ++k) sum += entries[j * r + k] * column[k];
        x[j * gap] = m.divide(sum).remainder;
      }
    }
  }

  WideModulus modulus_{};
  Size n_ = 0;
  List<Layer, max_steps> layers_{};
  HeapBlock table_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
