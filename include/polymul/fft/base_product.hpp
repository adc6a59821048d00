// The products that end a decomposition, as a matrix times a vector. Mostly it is Toeplitz:
// c[k] = Σ a[j]·d[k - j].
#pragma once

#include <polymul/fft/window_product.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns the most values that a base piece may have.
constexpr int max_base_length(Zq z) { return z.wraps() ? 48 : 24; }
inline constexpr int max_base = 48;

/// Returns how many of a piece's coefficients the base product would like side by side: two for `dot_pairs`,
/// a whole vector for products by lane or by windows, or one.
constexpr int base_lanes(const Machine& m, Zq z, Form form, int degree) {
  if (form == Form::trinomial) return 1;
  if (takes_windows(m, form, degree)) return m.lanes;
  if (m.has(Primitive::extract)) return degree % m.lanes == 0 && form != Form::whole ? m.lanes : 1;
  // Where lanes wrap, plain products do as well if there is an instruction for them, and `dot_pairs` does not
  // also add.
  const bool gains = !z.wraps() || (m.adds_pairs && form != Form::whole) ||
                     m.cost_of(Primitive::mul_low) > 2 * m.cost_of(Primitive::dot_pairs);
  return m.broad == BroadProduct::pairs && degree % 2 == 0 && gains ? 2 : 1;
}

/// True if Karatsuba's method pays within a base product of so many values, each of `together` coefficients.
/// It takes lanes that wrap, or the sums would need reductions.
constexpr bool halves_base(const Machine& m, Zq z, int length, int together) {
  const int least = m.cost_of(Primitive::mul_low) >= 4 * m.cost_of(Primitive::add) ? 4 : 10;
  const bool pays = together == 2 ? m.adds_pairs && length >= 8 : length * together >= least;
  return z.wraps() && pays && length % 2 == 0;
}

/// True if a base product adds its parts in plain lanes, as Karatsuba's method needs, and not in broad ones.
constexpr bool sums_plainly(const Machine& m, Zq z, int length, int together) {
  return z.wraps() && (together != 2 || halves_base(m, z, length, together));
}

/// Calls `visit(k, x, y)` for each product x·y in output k of a piece of n whole vectors. A column of the
/// matrix is a window on the diagonals d, and its factor is one lane of a. Each window is used up before the
/// next is made.
template <class Visit>
constexpr void by_lane(Recorder& r, const Value* a, const Value* d, int n, const Visit& visit) {
  const int lanes = r.e.machine.lanes;
  for (int t = 1 - n; t < n; ++t) {
    for (int l = 0; l < lanes; ++l) {
      const Value window = l == 0 ? d[t] : r.shuffle(Primitive::extract, d[t - 1], d[t], lanes - l);
      for (int j = larger(-t, 0); j < n && t + j < n; ++j)
        visit(t + j, window, r.shuffle(Primitive::lane, a[j], a[j], l));
    }
  }
}

/// Sums `count` products of pieces. A piece is `length` values, each with `together` of its coefficients in
/// neighboring lanes.
class BaseProduct {
 public:
  constexpr BaseProduct(Site& site, int length, int together, int count)
      : site_(site),
        r_(site.recorder),
        form_(site.shape.form),
        length_(length),
        together_(together),
        count_(count),
        outputs_(length * width_of(form_, Side::result)),
        operands_(Int{4} * length * count),
        sums_(outputs_),
        totals_(outputs_) {}

  /// Returns b·w, the part of a binomial's matrix that has wrapped round.
  static constexpr Value weighted(Site& site, Value b) { return b * site.twiddle() * site.shape.scale; }

  /// Where a piece is one pair of lanes, only the second of them wraps round. This returns all that such a
  /// product needs beside b.
  static constexpr Value weighted_pair(Site& site, Value b) {
    return site.recorder.shuffle(Primitive::blend, b, weighted(site, b));
  }

  /// Adds a·b. `wrapped` is `weighted` of b if that is stored, and otherwise zeros. If `paired`, it is the
  /// `weighted_pair`.
  constexpr void add(const Value* a, const Value* b, const Value* wrapped, bool paired = false) {
    paired_ = paired;
    const int n = length_, term = added_++, sweep = r_.e.machine.sweep;
    make_room(a, b);
    if (form_ == Form::trinomial) return add_trinomial(a, b);
    Value* const d = diagonals(term);
    for (int i = 0; i < n; ++i) {
      vector(term)[i] = a[i];
      d[i] = b[form_ == Form::toeplitz ? n + i : i];
      if (form_ == Form::toeplitz) d[i - n] = b[i];
      if (form_ == Form::binomial) d[i - n] = wrapped[i].is_zero() ? weighted(site_, b[i]) : wrapped[i];
    }
    if (sums_plainly(r_.e.machine, r_.z, n, together_)) {
      Value c[2 * max_base] = {};
      form_ == Form::whole ? whole_product(a, b, c, n) : toeplitz_product(a, d, c, n);
      for (int k = 0; k < outputs_; ++k) totals_.data[k] = totals_.data[k] + c[k];
    } else if (together_ > 2) {
      by_lane(r_, a, d, n, [&](int k, Value x, Value y) { sums_.data[k].add(r_, x, y); });
    } else if (sweep == 0) {
      for (int k = 0; k < outputs_; ++k) add_outputs(term, k, k + 1);
    } else if (added_ == count_) {
      for (int k = 0; k < outputs_; k += sweep) {
        for (int t = 0; t < count_; ++t) add_outputs(t, k, smaller(k + sweep, outputs_));
      }
    }
  }

  /// The same by windows.
  constexpr void add(const InMemory& a, const InMemory& b) {
    add_window_product(r_, sums_.data, length_, a, b);
  }

  /// Returns value k of the sum, divided by `product_radix`.
  constexpr Value finish(int k) { return totals_.data[k] + sums_.data[k].finish(r_); }

 private:
  constexpr Value* vector(int term) const { return operands_.data + Int{4} * length_ * term; }
  /// From -length up to 2·length.
  constexpr Value* diagonals(int term) const { return vector(term) + Int{2} * length_; }

  /// Adds two coefficients times a square of the matrix, whose lower diagonals are `d[0]`.
  constexpr void add_pair(ProductSum& sum, Value a, const Value* d) {
    sum.add_pairs(r_, 0, a, paired_ ? d[-1] : r_.shuffle(Primitive::blend, d[0], d[-1]));
    sum.add_pairs(r_, 1, r_.shuffle(Primitive::swap_pairs, a, a), d[0]);
  }

  /// Adds a term's part of some outputs. The last term finishes them at once, so that few sums are live.
  constexpr void add_outputs(int term, int first, int last) {
    const Value *const a = vector(term), *const d = diagonals(term);
    for (int j = 0; j < length_; ++j) {
      for (int k = first; k < last; ++k) {
        ProductSum& sum = sums_.data[k];
        if (together_ == 2) {
          add_pair(sum, a[j], d + (k - j));
        } else {
          sum.add(r_, a[j], d[k - j]);
        }
      }
    }
    for (int k = first; term + 1 == count_ && k < last; ++k) sums_.data[k].finish(r_);
  }

  /// Reduces the operands if that spares splitting the broad sums.
  constexpr void make_room(const Value* a, const Value* b) {
    if (r_.z.wraps()) return;
    const Int limit = broad_limit(r_.e.machine, r_.z) / (Int{count_} * site_.shape.degree);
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
      for (int k = 0; k < length_; ++k) sums_.data[k].add(r_, a[j], column[k]);
      const Value top = column-- [length_ - 1];
      column[0] = -(top * site_.per_trinomial(0, t.beta));
      column[length_ / 2] = column[length_ / 2] - top * site_.per_trinomial(1, t.alpha);
    }
  }

  constexpr bool halves(int n) const { return halves_base(r_.e.machine, r_.z, n, together_); }

  /// With halves (a0, a1) and blocks T0, T±1: c0 = p + (T-1 - T0)·a1 and c1 = p - (T0 - T1)·a0, for p =
  /// T0·(a0 + a1).
  constexpr void toeplitz_product(const Value* a, const Value* d, Value* c, int n) {
    if (!halves(n) && together_ == 2) {
      for (int k = 0; k < n; ++k) {
        ProductSum sum;
        for (int j = 0; j < n; ++j) add_pair(sum, a[j], d + (k - j));
        c[k] = sum.finish(r_);
      }
      return;
    }
    if (!halves(n)) {
      const auto add = [&](int k, Value x, Value y) { c[k] = c[k] + r_.wrapping_product(x, y); };
      if (together_ > 1) return by_lane(r_, a, d, n, add);
      for (int j = 0; j < n; ++j) {
        for (int k = 0; k < n; ++k) add(k, a[j], d[k - j]);
      }
      return;
    }
    const int h = n / 2;
    Value sum[max_base / 2] = {}, p[max_base / 2] = {}, differences[3 * max_base / 2] = {};
    Value* const e = differences + h;
    for (int i = 0; i < h; ++i) sum[i] = a[i] + a[h + i];
    toeplitz_product(sum, d, p, h);
    for (int t = together_ > 1 ? -h : 1 - h; t < h; ++t) e[t] = d[t - h] - d[t];
    toeplitz_product(a + h, e, c, h);
    for (int i = 0; i < h; ++i) c[i] = p[i] + c[i];
    for (int t = h; t < n; ++t) e[t] = d[t - h] - d[t];
    toeplitz_product(a, e + h, c + h, h);
    for (int i = 0; i < h; ++i) c[h + i] = p[i] - c[h + i];
  }

  constexpr void whole_product(const Value* a, const Value* b, Value* c, int n) {
    if (!halves(n)) {
      for (int k = 0; k < 2 * n - 1; ++k) {
        for (int j = larger(k - n + 1, 0); j <= k && j < n; ++j)
          c[k] = c[k] + r_.wrapping_product(a[j], b[k - j]);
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
  int together_;
  int count_;
  int outputs_;
  int added_ = 0;
  bool paired_ = false;
  Buffer<Value> operands_;
  Buffer<ProductSum> sums_;
  Buffer<Value> totals_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
