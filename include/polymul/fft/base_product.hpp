// The products that end a decomposition, as a Toeplitz matrix times a vector: c[k] = Σ a[j]·b[k - j].
#pragma once

#include <polymul/fft/block.hpp>
#include <polymul/simd/product_sum.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr int max_base = 48;

/// Sums products of pieces. A piece is `length` values: one coefficient to a lane, or if `paired`, two
/// neighbouring coefficients to each pair of lanes.
class BaseProduct {
 public:
  constexpr BaseProduct(Site& site, int length, bool paired)
      : site_(site), r_(site.recorder), length_(length), paired_(paired) {}

  /// Reduces the operands if that spares splitting the wide sums of `count` such products, and adds a·b.
  constexpr void add(const Value* a, const Value* b, int count) {
    make_room(a, b, count);
    Value diagonals[2 * max_base] = {};
    Value* const d = diagonals + length_;
    Constant weight = site_.twiddle();
    weight.scale = multiply_mod(weight.scale, site_.shape.scale, r_.z.q);
    for (int i = 0; i < length_; ++i) d[i] = b[i], d[i - length_] = b[i] * weight;
    for (int j = 0; j < length_; ++j) {
      for (int k = 0; k < length_; ++k) {
        if (paired_) {
          sums_[k].add_pairs(r_, 0, a[j], r_.shuffle(Primitive::blend, d[k - j], d[k - j - 1]));
          sums_[k].add_pairs(r_, 1, a[j], r_.shuffle(Primitive::swap_pairs, d[k - j], d[k - j]));
        } else {
          sums_[k].add(r_, a[j], d[k - j]);
        }
      }
    }
  }

  /// Returns value k of the sum, times `product_stray`.
  constexpr Value finish(int k) { return sums_[k].finish(r_); }

 private:
  constexpr void make_room(const Value* a, const Value* b, int count) {
    if (r_.z.wraps()) return;
    const Int limit = wide_limit(r_.z) / (Int{count} * site_.shape.degree);
    for (int round = 0; round < 2; ++round) {
      const Int x = magnitude(a), y = magnitude(b);
      if (x * larger(y, r_.z.q * 3 / 4) <= limit) return;
      for (int i = 0; i < length_; ++i) r_.tidy(x >= y ? a[i] : b[i], 0);
    }
  }

  constexpr Int magnitude(const Value* values) {
    Int most = 0;
    for (int i = 0; i < length_; ++i) most = larger(most, r_.range(values[i]).magnitude());
    return most;
  }

  Site& site_;
  Recorder& r_;
  int length_;
  bool paired_;
  ProductSum sums_[max_base]{};
};

}  // namespace polymul::detail::inline POLYMUL_ISA
