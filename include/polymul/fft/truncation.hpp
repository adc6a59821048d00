// Transforms that keep only some of their outputs, because the modulus has only some of the
// factors x^m - ω^k.
#pragma once

#include <polymul/fft/small_dft.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns the split into the `count` pieces x^m - ω^(first + k·step), for the principal r-th root ω.
constexpr Split split_at_roots(const Shape& shape, int r, int count, int first, int step, Int gain) {
  if (const Message cause = needs_multiple(shape, count); !cause.empty()) return refuse(cause);
  if (const Message cause = needs_unity(shape, r); !cause.empty()) return refuse(cause);
  const Int unit = shape.group.order / r;
  Split result{.piece = shape.with_weight(shape.degree / count, 1), .geometry = {count, count}, .gain = gain};
  result.piece.weight.first = first * unit;
  result.piece.weight = result.piece.weight.branch(step * unit);
  return result;
}

/// Φ_p(x^m) has the factors x^m - ω^k for 0 < k < p. The method is from Hwang's "Software Implementations of
/// Polynomial Multiplications for Lattice-Based Cryptosystems".
struct TruncatedRader : BlockDefaults {
  static constexpr const char* name = "TruncatedRader";
  static constexpr Opening opening = Opening::embedding;

  static constexpr Category category = Category::cyclotomic;
  static constexpr Offer offers[] = {{.arguments = {5, 0, 0}, .repeats = 1, .index = 5},
                                     {.arguments = {7, 0, 0}, .repeats = 1, .index = 7},
                                     {.arguments = {11, 0, 0}, .repeats = 0, .index = 11},
                                     {.arguments = {13, 0, 0}, .repeats = 1, .index = 13},
                                     {.arguments = {17, 0, 0}, .repeats = 1, .index = 17}};
  static constexpr Work work(Arguments a, Form /*form*/, Side /*side*/) { return small_dft_work(a.first); }

  static constexpr int divisor(Arguments a) { return a.first - 1; }

  static constexpr Split split(const Shape& shape, Arguments a) {
    const int p = a.first;
    if (p < 3 || !is_prime(p)) return refuse("needs an odd prime");
    if (!shape.free && (shape.form != Form::cyclotomic || shape.size != p))
      return refuse("must be the first step");
    return split_at_roots(shape, p, p - 1, 1, 1, p);
  }

  static constexpr void forward(Site& site) {
    const int p = site.arguments.first;
    Value all[max_dft] = {};
    site.in[p - 1] = {};
    rader_dft(site.recorder, site.in, all, p, site.unity(p));
    for (int k = 1; k < p; ++k) site.out[k - 1] = all[k];
  }

  /// Taking the value at 1 to be zero gives some preimage mod y^p - 1, which is then reduced mod Φ_p.
  static constexpr void inverse(Site& site) {
    const int p = site.arguments.first;
    Value all[max_dft] = {};
    for (int k = 1; k < p; ++k) all[k] = site.in[k - 1];
    rader_dft(site.recorder, all, site.out, p, site.unity(p, -1));
    for (int j = 0; j < p - 1; ++j) site.out[j] = site.out[j] - site.out[p - 1];
  }
};

/// The first k of the r factors of x^rm - 1, for a product that has only k·m coefficients.
struct Truncated : BlockDefaults {
  static constexpr const char* name = "Truncated";
  static constexpr Opening opening = Opening::embedding;
  static constexpr Category category = Category::cyclotomic;
  static constexpr Offer offers[] = {{.arguments = {4, 3, 0}, .repeats = 1, .index = 4}};

  static constexpr Work work(Arguments /*a*/, Form /*form*/, Side /*side*/) {
    return {.sums = 6, .products = 2};
  }

  static constexpr int divisor(Arguments a) { return a.second; }

  static constexpr Split split(const Shape& shape, Arguments a) {
    if (a.second < 2 || a.second > a.first || a.first > max_dft)
      return refuse("needs to keep from 2 to all of at most ", max_dft, " factors");
    return shape.free ? split_at_roots(shape, a.first, a.second, 0, 1, 1) : refuse("must be the first step");
  }

  /// The outputs that nothing reads are never recorded.
  static constexpr void forward(Site& site) {
    const int r = site.arguments.first;
    for (int j = site.arguments.second; j < r; ++j) site.in[j] = {};
    small_dft(site.recorder, site.in, site.out, r, site.unity(r));
  }

  /// Lagrange's interpolation: rows[j][i] is coefficient j of the polynomial that is 1 at point i alone.
  static constexpr void inverse(Site& site) {
    const int k = site.arguments.second;
    const Int q = site.shape.z.q, omega = site.unity(site.arguments.first);
    Int rows[max_dft][max_dft] = {}, points[max_dft] = {1}, all[max_dft + 1] = {1};
    for (int i = 0; i < k; ++i) {
      if (i > 0) points[i] = points[i - 1] * omega % q;
      for (int j = i + 1; j >= 0; --j) all[j] = ((j > 0 ? all[j - 1] : 0) + (q - points[i]) * all[j]) % q;
    }
    for (int i = 0; i < k; ++i) {
      Int carry = 0, value = 0;
      for (int j = k - 1; j >= 0; --j) {
        rows[j][i] = carry = (all[j + 1] + carry * points[i]) % q;
        value = (value * points[i] + carry) % q;
      }
      const Int scale = inverse_mod(value, q);
      for (int j = 0; j < k; ++j) rows[j][i] = rows[j][i] * scale % q;
    }
    for (int j = 0; j < k; ++j) site.out[j] = linear_combination(site.recorder, site.in, rows[j], k);
  }
};

/// x^2m - x^m + 1 = (x^m - ω)(x^m - (1 - ω)) for a sixth root ω, and likewise x^2m + x^m + 1 for a third
/// root.
struct TrinomialSplit : BlockDefaults {
  static constexpr const char* name = "TrinomialSplit";
  static constexpr Opening opening = Opening::embedding;

  static constexpr Category category = Category::cyclotomic;
  static constexpr Offer offers[] = {{.repeats = 0, .index = 3}, {.repeats = 0, .index = 6}};
  static constexpr Work work(Arguments /*a*/, Form /*form*/, Side /*side*/) {
    return {.sums = 3, .products = 1};
  }

  static constexpr int divisor(Arguments /*a*/) { return 2; }

  /// Returns the order of ω, or 0 if the block does not apply.
  static constexpr int order(const Shape& shape) {
    if (shape.free) return 6;
    const Trinomials& t = shape.trinomials;
    if (shape.form != Form::trinomial || t.levels != 0 || t.beta[0] != 1) return 0;
    return t.alpha[0] == shape.z.q - 1 ? 6 : t.alpha[0] == 1 ? 3 : 0;
  }

  static constexpr Split split(const Shape& shape, Arguments /*a*/) {
    const int r = order(shape);
    return r == 0 ? refuse("must be the first step") : split_at_roots(shape, r, 2, 1, r - 2, 2);
  }

  static constexpr void forward(Site& site) {
    const int r = order(site.shape);
    const Value t = site.in[1] * site.unity(r);
    site.out[0] = site.in[0] + t;
    site.out[1] = (r == 6 ? site.in[0] + site.in[1] : site.in[0] - site.in[1]) - t;
  }

  static constexpr void inverse(Site& site) {
    const int r = order(site.shape);
    const Int gap = inverse_mod(site.unity(r) - site.unity(r, -1), site.shape.z.q);
    const Value difference = site.in[0] - site.in[1], sum = site.in[0] + site.in[1];
    site.out[0] = sum + difference * (r == 6 ? -gap : gap);
    site.out[1] = difference * (2 * gap);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
