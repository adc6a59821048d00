// The products that end a decomposition, as a matrix times a vector. Mostly it is Toeplitz:
// c[k] = Σ a[j]·d[k - j].
#pragma once

#include <polymul/fft/block.hpp>
#include <polymul/simd/product_sum.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns the most values that a base piece may have.
constexpr int max_base_length(Zq z) { return z.wraps() ? 48 : 24; }
inline constexpr int max_base = 48;

/// Where lanes wrap, a product costs no more than a sum, and Karatsuba's method pays from this length.
constexpr bool halves_base(Zq z, int length) { return z.wraps() && length >= 10 && length % 2 == 0; }

/// Sums products of pieces. A piece is `length` values: one coefficient to a lane, or if `paired`, two
/// neighbouring coefficients to each pair of lanes.
class BaseProduct {
 public:
  constexpr BaseProduct(Site& site, int length, bool paired)
      : site_(site), r_(site.recorder), form_(site.shape.form), length_(length), paired_(paired) {}

  /// Returns b·w, the part of a binomial's matrix that has wrapped round.
  static constexpr Value weighted(Site& site, Value b) { return b * site.twiddle() * site.shape.scale; }

  /// Adds a·b, as one of `count` such products. `wrapped` is `weighted` of b if that is stored, and otherwise
  /// zeros.
  constexpr void add(const Value* a, const Value* b, const Value* wrapped, int count) {
    const int n = length_;
    make_room(a, b, count);
    if (form_ == Form::trinomial) return add_trinomial(a, b);
    Value diagonals[3 * max_base] = {};
    Value* const d = diagonals + n;
    for (int i = 0; i < n; ++i) {
      d[i] = b[form_ == Form::toeplitz ? n + i : i];
      if (form_ == Form::toeplitz) d[i - n] = b[i];
      if (form_ == Form::binomial) d[i - n] = wrapped[i].is_zero() ? weighted(site_, b[i]) : wrapped[i];
    }
    const int outputs = n * width_of(form_, Side::result);
    if (r_.z.wraps()) {
      Value c[2 * max_base] = {};
      form_ == Form::whole ? whole_product(a, b, c, n) : toeplitz_product(a, d, c, n);
      for (int k = 0; k < outputs; ++k) totals_[k] = totals_[k] + c[k];
      return;
    }
    // The last of the products finishes each output at once, so that few sums are live.
    const bool last = ++added_ == count;
    for (int k = 0; k < outputs; ++k) {
      for (int j = 0; j < n; ++j) {
        if (paired_) {
          sums_[k].add_pairs(r_, 0, a[j], r_.shuffle(Primitive::blend, d[k - j], d[k - j - 1]));
          sums_[k].add_pairs(r_, 1, r_.shuffle(Primitive::swap_pairs, a[j], a[j]), d[k - j]);
        } else {
          sums_[k].add(r_, a[j], d[k - j]);
        }
      }
      if (last) sums_[k].finish(r_);
    }
  }

  /// Returns value k of the sum, times `product_stray`.
  constexpr Value finish(int k) { return totals_[k] + sums_[k].finish(r_); }

 private:
  /// Reduces the operands if that spares splitting the wide sums.
  constexpr void make_room(const Value* a, const Value* b, int count) {
    if (r_.z.wraps()) return;
    const Int limit = wide_limit(r_.z) / (Int{count} * site_.shape.degree);
    const int right = length_ * width_of(form_, Side::right);
    for (int round = 0; round < 2; ++round) {
      const Int x = magnitude(a, length_), y = magnitude(b, right);
      if (x * larger(y, r_.z.q * 3 / 4) <= limit) return;
      for (int i = 0; i < (x >= y ? length_ : right); ++i) r_.tidy(x >= y ? a[i] : b[i], 0);
    }
  }

  constexpr Int magnitude(const Value* values, int count) {
    Int most = 0;
    for (int i = 0; i < count; ++i) most = larger(most, r_.range(values[i]).magnitude());
    return most;
  }

  /// Column j of the matrix is x^j·b.
  constexpr void add_trinomial(const Value* a, const Value* b) {
    const Trinomials& t = site_.shape.trinomials;
    Value shifted[2 * max_base] = {};
    Value* column = shifted + length_;
    for (int k = 0; k < length_; ++k) column[k] = b[k];
    for (int j = 0; j < length_; ++j) {
      for (int k = 0; k < length_; ++k) sums_[k].add(r_, a[j], column[k]);
      const Value top = column-- [length_ - 1];
      column[0] = -(top * site_.per_trinomial(0, t.beta));
      column[length_ / 2] = column[length_ / 2] - top * site_.per_trinomial(1, t.alpha);
    }
  }

  constexpr Value times(Value a, Value b) {
    if (a.is_zero() || b.is_zero()) return {};
    const Word x = r_.word(a);
    return r_.value(r_.e.mul_low(x, r_.word(b)));
  }

  /// With halves (a0, a1) and blocks T0, T±1: c0 = p + (T-1 - T0)·a1 and c1 = p - (T0 - T1)·a0, for p =
  /// T0·(a0 + a1).
  constexpr void toeplitz_product(const Value* a, const Value* d, Value* c, int n) {
    if (!halves_base(r_.z, n)) {
      for (int j = 0; j < n; ++j) {
        for (int k = 0; k < n; ++k) c[k] = c[k] + times(a[j], d[k - j]);
      }
      return;
    }
    const int h = n / 2;
    Value sum[max_base / 2] = {}, p[max_base / 2] = {}, differences[3 * max_base / 2] = {};
    Value* const e = differences + h;
    for (int i = 0; i < h; ++i) sum[i] = a[i] + a[h + i];
    toeplitz_product(sum, d, p, h);
    for (int t = 1 - h; t < h; ++t) e[t] = d[t - h] - d[t];
    toeplitz_product(a + h, e, c, h);
    for (int i = 0; i < h; ++i) c[i] = p[i] + c[i];
    for (int t = h; t < n; ++t) e[t] = d[t - h] - d[t];
    toeplitz_product(a, e + h, c + h, h);
    for (int i = 0; i < h; ++i) c[h + i] = p[i] - c[h + i];
  }

  constexpr void whole_product(const Value* a, const Value* b, Value* c, int n) {
    if (!halves_base(r_.z, n)) {
      for (int k = 0; k < 2 * n - 1; ++k) {
        for (int j = larger(k - n + 1, 0); j <= k && j < n; ++j) c[k] = c[k] + times(a[j], b[k - j]);
      }
      return;
    }
    const int h = n / 2;
    Value x[max_base / 2] = {}, y[max_base / 2] = {}, middle[max_base] = {};
    whole_product(a, b, c, h);
    whole_product(a + h, b + h, c + n, h);
    for (int i = 0; i < h; ++i) x[i] = a[i] + a[h + i], y[i] = b[i] + b[h + i];
    whole_product(x, y, middle, h);
    for (int i = 0; i < h; ++i) {
      const Value shared = c[h + i] - c[n + i];
      c[h + i] = middle[i] - c[i] + shared;
      c[n + i] = middle[h + i] - c[n + h + i] - shared;
    }
  }

  Site& site_;
  Recorder& r_;
  Form form_;
  int length_;
  bool paired_;
  int added_ = 0;
  ProductSum sums_[2 * max_base]{};
  Value totals_[2 * max_base]{};
};

}  // namespace polymul::detail::inline POLYMUL_ISA
