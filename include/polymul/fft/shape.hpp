// The pieces at one level of a decomposition: which product each asks for.
#pragma once

#include <polymul/arith/range.hpp>
#include <polymul/arith/roots.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The three things that a plan transforms.
enum class Side : std::uint8_t { left, right, result };

enum class Form : std::uint8_t {
  binomial,    ///< Mod x^degree - w, where w is `scale` times `weight`.
  trinomial,   ///< Mod x^degree + α·x^(degree/2) + β, from `trinomials`.
  cyclotomic,  ///< Mod Φ_p(x^k), for the prime p = `size`.
  whole,       ///< No modulus. The result has 2·degree coefficients.
  toeplitz,    ///< A matrix times the left side. The right side is its diagonals, from -degree up.
  quotient,    ///< Mod x^size - `linear`·x - `scale`, padded to `degree`.
  strided,     ///< As `whole`, over coefficients that are polynomials mod y^size - w.
  chunked,     ///< Mod y^k - w, over coefficients that are polynomials mod x^size + 1.
};

/// Returns how many values a side has for each unit of degree.
constexpr int width_of(Form form, Side side) {
  if (side == Side::right) return form == Form::toeplitz ? 2 : 1;
  return side == Side::result && (form == Form::whole || form == Form::strided) ? 2 : 1;
}

inline constexpr int max_trinomial_levels = 4;

/// The trinomials that the last `levels` steps made, each of which had two branches.
struct Trinomials {
  int levels;
  Int alpha[1 << max_trinomial_levels];
  Int beta[1 << max_trinomial_levels];
};

struct Shape {
  Zq z;
  RootGroup group;
  Form form;
  int degree;
  Roots weight;
  Int scale = 1;
  int size = 0;
  Int linear = 0;
  /// True before the first step if the product fits, so that any modulus of this degree will do.
  bool free = false;
  Trinomials trinomials{};
  Roots twist{};    ///< Within a Good–Thomas step, the product of the roots of the axes that are done.
  int span = 0;     ///< For `chunked`, how many chunks the next layer of butterflies joins.
  int twisted = 0;  ///< And the `span` at which the transforms were last made cyclic.
  int granule = 0;  ///< If not 0, each run of this many coefficients is stored padded to whole vectors.

  /// Returns w if every piece is mod x^degree - w for one w, and otherwise -1.
  constexpr Int common_weight() const {
    return weight.uniform() ? multiply_mod(group.power(weight.first), scale, z.q) : -1;
  }

  /// Returns 1 if the pieces are cyclic, -1 if they are negacyclic, and otherwise 0.
  constexpr int sign() const {
    const Int w = form == Form::binomial || form == Form::chunked ? common_weight() : -1;
    return w == 1 ? 1 : w == z.q - 1 ? -1 : 0;
  }

  /// Returns a copy with another form and degree.
  constexpr Shape with(Form next, int next_degree) const {
    Shape piece = *this;
    piece.form = next;
    piece.degree = next_degree;
    return piece;
  }

  /// Returns pieces mod x^next_degree - w for one w.
  constexpr Shape with_weight(int next_degree, Int w) const {
    Shape piece = with(Form::binomial, next_degree);
    const bool root = w == -1 && group.order % 2 == 0;
    piece.weight = {root ? group.order / 2 : 0, {}, weight.depth};
    piece.scale = root ? 1 : residue(w, z.q);
    return piece;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
