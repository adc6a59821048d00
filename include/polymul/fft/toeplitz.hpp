// A product mod x^n - a·x - b as a Toeplitz matrix times a vector. Its Toom forms need no overlapping sums,
// and the result needs no reduction mod f.
#pragma once

#include <polymul/fft/block.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct Toeplitz : BlockDefaults {
  static constexpr const char* name = "Toeplitz";
  static constexpr Opening opening = Opening::matrix;

  static constexpr Category category = Category::matrix;
  static constexpr Offer offers[] = {{.repeats = 1}};
  /// Of a binomial's matrix. That of a padded one is its mapping's.
  static constexpr Work work(Arguments /*a*/, Form /*form*/, Side side) {
    return {.products = side == Side::right ? 1 : 0};
  }

  static constexpr int divisor(Arguments /*a*/) { return 1; }

  static constexpr Split split(const Shape& shape, Arguments /*a*/) {
    const Shape piece = shape.with(Form::toeplitz, shape.degree);
    if (shape.form == Form::binomial) return {.piece = piece, .geometry = {1, 1}, .twiddle = shape.weight};
    if (shape.form != Form::quotient)
      return refuse("needs pieces mod x^m - w, or f = x^n - ax - b as the first step");
    if (shape.linear != 0 && gcd(shape.scale, shape.z.q) != 1)
      return refuse("needs an invertible b in x^n - ax - b");
    if (shape.linear != 0 && shape.degree == shape.size)
      return refuse("needs padding past the degree for x^n - ax - b");
    const bool only_copies = shape.linear == 0 && (shape.scale == 1 || shape.scale == shape.z.q - 1);
    return {.piece = piece,
            .geometry = {1, 1},
            .method = Method::mapping,
            .grain = only_copies ? 1 : 0,
            .links = links_all};
  }

  /// Below the main diagonal are the coefficients, and above it w times them.
  static constexpr void forward(Site& site) {
    site.out[0] = site.side == Side::right ? site.in[0] * site.twiddle() * site.shape.scale : site.in[0];
    site.out[1] = site.in[0];
  }

  static constexpr void inverse(Site& site) { site.out[0] = site.in[0]; }

  /// With v the right side, diagonal t is v[t] + b·v[n + t] + a·v[n + t - 1]. That is wrong for row 0 alone
  /// if a ≠ 0. But with v[0]/b as diagonal n, b times row n is what row 0 should be.
  static constexpr Mapping mapping(const Shape& shape, Arguments /*a*/, Side side) {
    const int n = shape.size;
    const Int b = shape.scale;
    if (side == Side::right && shape.linear == 0 && (b == 1 || b == shape.z.q - 1))
      return {wrapped, 1, {n, shape.degree, b == 1 ? 1 : -1}, {}};
    if (side == Side::right && shape.linear == 0) return {diagonals, 2, {n, shape.degree}, {1, b}};
    if (side == Side::right)
      return {diagonals, 4, {n, shape.degree}, {1, b, shape.linear, inverse_mod(b, shape.z.q)}};
    return side == Side::result && shape.linear != 0 ? Mapping{rows, 2, {n, shape.degree}, {1, b}}
                                                     : Mapping{};
  }

 private:
  /// Returns the run at i of a copy of `count` coefficients that starts at output `start`.
  static constexpr Run copy(int i, int start, int count, int source, int sign = 1) {
    if (i < start) return {0, start - i, 0};
    return i < start + count ? Run{source + i - start, start + count - i, sign} : Run{0, endless, 0};
  }

  static constexpr Run diagonals(const Mapping& m, int term, int i) {
    const int n = m.numbers[0], first[] = {0, -n, 1 - n, n};
    return copy(i, m.numbers[1] + first[term], term == 3 ? 1 : n, 0);
  }

  /// For b = ±1 the two copies need only a sign, and are one term.
  static constexpr Run wrapped(const Mapping& m, int /*term*/, int i) {
    const int n = m.numbers[0], middle = m.numbers[1];
    return i < middle ? copy(i, middle - n, n, 0, m.numbers[2]) : copy(i, middle, n, 0);
  }

  static constexpr Run rows(const Mapping& m, int term, int i) {
    const int n = m.numbers[0];
    return term == 0 ? copy(i, 1, n - 1, 1) : copy(i, 0, 1, n);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
