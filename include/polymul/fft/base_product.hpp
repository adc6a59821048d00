// The products that end a decomposition, as a matrix times a vector. Mostly it is Toeplitz:
// c[k] = Σ a[j]·d[k - j].
#pragma once

#include <polymul/fft/wrapping_product.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Sums `count` products of pieces. A piece is `length` values, each with `together` of its coefficients in
/// neighboring lanes.
class BaseProduct {
 public:
  constexpr BaseProduct(Site& site, int length, int together, int count, bool thirds = false)
      : site_(site),
        r_(site.recorder),
        form_(site.shape.form),
        length_(length),
        together_(together),
        count_(count),
        thirds_(thirds),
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
      add_plainly(term);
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

  /// Adds a term's part of some outputs. The last term finishes them at once, so that few sums are live.
  constexpr void add_outputs(int term, int first, int last) {
    const Value *const a = vector(term), *const d = diagonals(term);
    for_each_entry(first, last, length_, together_ == 2 && r_.e.machine.few_registers, [&](int k, int j) {
      together_ == 2 ? add_pair(r_, sums_.data[k], a[j], d + (k - j), paired_)
                     : sums_.data[k].add(r_, a[j], d[k - j]);
    });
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
      const Value top = column[length_ - 1];
      --column;
      column[0] = -(top * site_.per_trinomial(0, t.beta));
      column[length_ / 2] = column[length_ / 2] - top * site_.per_trinomial(1, t.alpha);
    }
  }

  /// Where the assembler orders the work, all the terms go together, and share their way back.
  constexpr void add_plainly(int term) {
    WrappingProduct product(r_, together_);
    if (form_ == Form::whole) return product.add_whole(totals_.data, vector(term), diagonals(term), length_);
    const bool waits = r_.e.machine.fuses();
    if (waits && added_ < count_) return;
    if (waits) r_.e.order_on_demand();
    const int first = waits ? 0 : term;
    const WrappingProduct::Terms terms{vector(first), diagonals(first), term + 1 - first, 4 * length_};
    thirds_ ? product.add_by_thirds(totals_.data, terms, length_)
            : product.add_toeplitz(totals_.data, terms, length_, false);
  }

  Site& site_;
  Recorder& r_;
  Form form_;
  int length_;
  int together_;
  int count_;
  bool thirds_;
  int outputs_;
  int added_ = 0;
  bool paired_ = false;
  Buffer<Value> operands_;
  Buffer<ProductSum> sums_;
  Buffer<Value> totals_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
