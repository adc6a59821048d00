// Which way a base product goes on a machine, and the walks through its matrix that the ways share.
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
  const int least = m.cost_of(Primitive::mul_low) >= 4 * m.cost_of(Primitive::add) ? 4
                    : m.accumulate > 0 && m.is_scalar()                            ? 8
                                                                                   : 10;
  const bool pays = together == 2 ? m.adds_pairs && length >= 8 : length * together >= least;
  return z.wraps() && pays && length % 2 == 0;
}

/// The same for Toom's method in three parts, which takes a bit of the lane. Beside products by lane its sums
/// are nearly free.
constexpr bool thirds_base(Zq z, int length, int together, const Machine& m, int spare_bits) {
  return z.wraps() && m.has(Primitive::extract) && together > 2 && length % 3 == 0 && spare_bits > 0;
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

/// Calls `visit(k, j)` for rows [first, last) of a matrix of size n: column by column, or `by_diagonals`.
template <class Visit>
constexpr void for_each_entry(int first, int last, int n, bool by_diagonals, const Visit& visit) {
  for (int t = last - 1; by_diagonals && t > first - n; --t) {
    for (int k = larger(first, t); k < smaller(last, t + n); ++k) visit(k, k - t);
  }
  for (int j = 0; !by_diagonals && j < n; ++j) {
    for (int k = first; k < last; ++k) visit(k, j);
  }
}

/// Adds two coefficients times a square of the matrix, whose lower diagonals are `d[0]`. If `d[-1]` is
/// `paired`, it is blended with those already.
constexpr void add_pair(Recorder& r, ProductSum& sum, Value a, const Value* d, bool paired = false) {
  sum.add_pairs(r, 0, a, paired ? d[-1] : r.shuffle(Primitive::blend, d[0], d[-1]));
  sum.add_pairs(r, 1, r.shuffle(Primitive::swap_pairs, a, a), d[0]);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
