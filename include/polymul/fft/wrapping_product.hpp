// Base products where lanes wrap. Sums need no reductions there, so Karatsuba's and Toom's methods go on in
// registers.
#pragma once

#include <polymul/fft/base_methods.hpp>
#include <polymul/fft/toom.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A value holds `together` coefficients of a piece.
class WrappingProduct {
 public:
  constexpr WrappingProduct(Recorder& recorder, int together) : r_(recorder), together_(together) {}

  /// Some terms of a sum, each a vector and its matrix's diagonals.
  struct Terms {
    Value* a;
    Value* d;
    int count;
    int stride;

    constexpr Value* vector(int term) const { return a + term * stride; }
    constexpr Value* diagonals(int term) const { return d + term * stride; }
  };

  /// Adds twice the terms to `totals`, by Toom's method in three parts.
  constexpr void add_by_thirds(Value* totals, const Terms& terms, int n) {
    constexpr int points = 5;
    const int h = n / 3;
    const Shape shape{r_.z, {}, Form::toeplitz, n, {}};
    const Family none{};
    Site left(r_, shape, none, {3, 0, 0}, Side::left), right(r_, shape, none, {3, 0, 0}, Side::right);
    const Parts parts(terms.count, h, points);
    for (int term = 0; term < terms.count; ++term) {
      for (int x = 0; x < h; ++x) {
        for (int j = 0; j < 3; ++j) left.in[j] = terms.vector(term)[j * h + x];
        for (int j = 0; j < 6; ++j) right.in[j] = terms.diagonals(term)[(j - 3) * h + x];
        Toom::forward(left);
        Toom::forward(right);
        for (int i = 0; i < points; ++i) {
          parts[i].vector(term)[x] = left.out[i];
          parts[i].diagonals(term)[x - h] = right.out[2 * i];
          parts[i].diagonals(term)[x] = right.out[2 * i + 1];
        }
      }
    }
    Value c[points * max_base / 3] = {};
    for (int i = 0; i < points; ++i) add_toeplitz(c + i * h, parts[i], h, false);
    for (int x = 0; x < h; ++x) {
      for (int i = 0; i < points; ++i) left.in[i] = c[i * h + x];
      Toom::inverse(left);
      for (int j = 0; j < 3; ++j) totals[j * h + x] = totals[j * h + x] + left.out[j];
    }
  }

  /// Adds the terms to c, or subtracts them. With halves (a0, a1) and blocks T0, T±1: c0 = p + (T-1 - T0)·a1
  /// and c1 = p - (T0 - T1)·a0, for p = T0·(a0 + a1).
  constexpr void add_toeplitz(Value* c, const Terms& terms, int n, bool subtracts) {
    if (!halves(n)) {
      for (int term = 0; term < terms.count; ++term)
        add_schoolbook(c, terms.vector(term), terms.diagonals(term), n, subtracts);
      return;
    }
    const int h = n / 2;
    const Parts parts(terms.count, h, 3);
    const auto take = [&](int part, Value* to, bool minus, const auto& entry, const auto& diagonal) {
      for (int term = 0; term < terms.count; ++term) {
        for (int i = 0; i < h; ++i) parts[part].vector(term)[i] = entry(terms.vector(term) + i);
        for (int t = together_ > 1 ? -h : 1 - h; t < h; ++t)
          parts[part].diagonals(term)[t] = diagonal(terms.diagonals(term) + t, term, t);
      }
      add_toeplitz(to, parts[part], h, minus);
    };
    Value p[max_base / 2] = {};
    take(
        0, p, false, [h](const Value* a) { return a[0] + a[h]; },
        [](const Value* d, int, int) { return *d; });
    for (int i = 0; i < n; ++i) c[i] = r_.combine(c[i], p[i % h], subtracts);
    take(
        1, c, subtracts, [h](const Value* a) { return a[h]; },
        [h](const Value* d, int, int) { return d[-h] - d[0]; });
    take(
        2, c + h, !subtracts, [](const Value* a) { return *a; },
        [&](const Value* d, int term, int t) {
          return t < 0 ? parts[1].diagonals(term)[t + h] : d[0] - d[h];
        });
  }

  /// Adds the 2n values of a·b to `totals`.
  constexpr void add_whole(Value* totals, const Value* a, const Value* b, int n) {
    Value c[2 * max_base] = {};
    whole_product(a, b, c, n);
    for (int k = 0; k < 2 * n; ++k) totals[k] = totals[k] + c[k];
  }

 private:
  /// Room for such terms.
  struct Parts {
    constexpr Parts(int count, int length, int pieces)
        : values(Int{3} * length * count * pieces), count_(count), length_(length) {}
    constexpr Terms operator[](int piece) const {
      Value* const first = values.data + 3 * length_ * count_ * piece;
      return {first, first + 2 * length_, count_, 3 * length_};
    }

    Buffer<Value> values;

   private:
    int count_, length_;
  };

  constexpr bool halves(int n) const { return halves_base(r_.e.machine, r_.z, n, together_); }

  constexpr void add_schoolbook(Value* c, const Value* a, const Value* d, int n, bool subtracts) {
    if (together_ == 2) {
      for (int k = 0; k < n; ++k) {
        ProductSum sum;
        for (int j = 0; j < n; ++j) add_pair(r_, sum, a[j], d + (k - j));
        c[k] = r_.combine(c[k], sum.finish(r_), subtracts);
      }
      return;
    }
    const auto add = [&](int k, Value x, Value y) {
      c[k] = r_.combine(c[k], r_.wrapping_product(x, y), subtracts);
    };
    if (together_ > 1) return by_lane(r_, a, d, n, add);
    const bool few = r_.e.machine.few_registers;
    for (int first = 0, block = few ? 4 : n; first < n; first += block)
      for_each_entry(first, smaller(first + block, n), n, few, [&](int k, int j) { add(k, a[j], d[k - j]); });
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
    for (int i = 0; i < h; ++i) {
      x[i] = a[i] + a[h + i];
      y[i] = b[i] + b[h + i];
    }
    whole_product(x, y, middle, h);
    for (int i = 0; i < h; ++i) {
      const Value shared = c[h + i] - c[n + i];
      c[h + i] = middle[i] - c[i] + shared;
      c[n + i] = middle[h + i] - c[n + h + i] - shared;
    }
  }

  Recorder& r_;
  int together_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
