// Bruun's factorization, which needs only square roots: y^4 + α·y^2 + β = (y^2 + γ·y + δ)(y^2 - γ·y + δ'),
// for y = x^m. Either δ = δ' is a root of β and γ² = 2δ - α, or γ = 0 and δ, δ' solve a quadratic.
#pragma once

#include <polymul/fft/block.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns the square root of a in (0, q/2), or 0 if there is none. Needs an odd prime q.
constexpr Int square_root(Int a, Int q) {
  a = residue(a, q);
  if (power_mod(a, (q - 1) / 2, q) != 1) return 0;
  if (q % 4 == 3) return absolute(centered(power_mod(a, (q + 1) / 4, q), q));
  const Embedded found = adjoin(roots_of_unity(q), a);
  return absolute(centered(found.group.power(found.exponent / 2), q));
}

struct Bruun : BlockDefaults {
  static constexpr const char* name = "Bruun";
  static constexpr Category category = Category::trinomial;
  static constexpr Offer offers[] = {{.repeats = max_trinomial_levels}};

  /// For four values.
  static constexpr Work work(Arguments /*a*/, Form /*form*/, Side /*side*/) {
    return {.sums = 6, .products = 3};
  }

  static constexpr int divisor(Arguments /*a*/) { return 2; }

  static constexpr Split split(const Shape& shape, Arguments /*a*/) {
    const Int q = shape.z.q;
    if (q == 2 || !is_prime(q)) return refuse("needs an odd prime modulus, not ", q);
    if (shape.form != Form::trinomial && (shape.form != Form::binomial || shape.common_weight() < 0)) {
      return refuse("needs trinomials, or pieces mod x^m - w for one w; Twist makes them so");
    }
    if (const Message cause = needs_multiple(shape, 4); !cause.empty()) return refuse(cause);
    const Trinomials old = trinomials(shape);
    if (old.levels == max_trinomial_levels)
      return refuse("goes at most ", max_trinomial_levels, " layers deep");
    Split result{.piece = shape.with(Form::trinomial, shape.degree / 2), .geometry = {4, 2, 2}, .gain = 2};
    Trinomials& next = result.piece.trinomials = {old.levels + 1, {}, {}};
    for (int i = 0; i < 1 << old.levels; ++i) {
      const Factors f = factor(old.alpha[i], old.beta[i], q);
      if (!f.found) {
        return refuse("cannot factor x^", shape.degree, " + ", old.alpha[i], "x^", shape.degree / 2, " + ",
                      old.beta[i], " mod ", q);
      }
      next.alpha[2 * i] = f.gamma;
      next.alpha[2 * i + 1] = residue(-f.gamma, q);
      next.beta[2 * i] = residue(f.mean + f.spread, q);
      next.beta[2 * i + 1] = residue(f.mean - f.spread, q);
    }
    return result;
  }

  /// The two residues are P ± M, where P = (a0, a1) + a diagonal matrix times (a2, a3), and M is a matrix
  /// times (a2, a3).
  static constexpr void forward(Site& site) {
    Constant k[6] = {};
    constants(site, false, k);
    const Value* const a = site.in;
    const Value p[2] = {a[0] + a[2] * k[0], a[1] + a[3] * k[1]},
                m[2] = {a[2] * k[2] + a[3] * k[3], a[2] * k[4] + a[3] * k[5]};
    for (int i = 0; i < 2; ++i) {
      site.out[i] = p[i] + m[i];
      site.out[2 + i] = p[i] - m[i];
    }
  }

  static constexpr void inverse(Site& site) {
    Constant k[6] = {};
    constants(site, true, k);
    const Value* const v = site.in;
    const Value m[2] = {v[0] - v[2], v[1] - v[3]};
    site.out[2] = m[0] * k[2] + m[1] * k[3];
    site.out[3] = m[0] * k[4] + m[1] * k[5];
    for (int i = 0; i < 2; ++i) site.out[i] = v[i] + v[2 + i] - site.out[2 + i] * k[i];
  }

 private:
  /// δ and δ' are `mean` ± `spread`.
  struct Factors {
    bool found;
    Int gamma;
    Int mean;
    Int spread;
  };

  static constexpr Trinomials trinomials(const Shape& shape) {
    return shape.form == Form::trinomial ? shape.trinomials
                                         : Trinomials{0, {0}, {residue(-shape.common_weight(), shape.z.q)}};
  }

  static constexpr Factors factor(Int alpha, Int beta, Int q) {
    const Int root = square_root(beta, q);
    for (int sign = 1; root != 0 && sign >= -1; sign -= 2) {
      if (const Int gamma = square_root(2 * sign * root - alpha, q); gamma != 0)
        return {true, gamma, residue(sign * root, q), 0};
    }
    const Int mean = alpha * ((q + 1) / 2) % q, spread = square_root(mean * mean - beta, q);
    return {spread != 0, 0, mean, spread};
  }

  /// Gives the diagonal matrix, and then the other matrix or its inverse.
  static constexpr void constants(Site& site, bool back, Constant* k) {
    const Int q = site.shape.z.q;
    const Trinomials old = trinomials(site.shape);
    Int lists[6][1 << max_trinomial_levels] = {};
    for (int i = 0; i < 1 << old.levels && !site.has_trinomial_constants(); ++i) {
      const Factors f = factor(old.alpha[i], old.beta[i], q);
      // y² = -γ·y - δ and y³ = (γ² - δ)·y + γ·δ.
      const Int m[4] = {-f.spread, f.gamma * f.mean % q, -f.gamma, -f.spread};
      const Int scale = back ? inverse_mod(m[0] * m[3] - m[1] * m[2], q) : 1;
      const Int row[6] = {-f.mean,
                          f.gamma * f.gamma - f.mean,
                          m[0] * scale,
                          (back ? -m[1] : m[1]) * scale,
                          (back ? -m[2] : m[2]) * scale,
                          m[3] * scale};
      for (int j = 0; j < 6; ++j) lists[j][i] = residue(row[j], q);
    }
    for (int j = 0; j < 6; ++j) k[j] = site.per_trinomial(j, lists[j]);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
