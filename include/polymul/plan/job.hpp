// The question that the planner answers: which products, of which operands, in which ring.
#pragma once

#include <polymul/simd/codelet.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Stored polynomials are padded with zeros to a multiple of this, so that no pass needs a partial vector.
inline constexpr int storage_multiple = 16;

constexpr int padded(int length) { return round_up(length, storage_multiple); }
constexpr int coefficient_bytes(Int q) { return q <= two_to(16) ? 2 : 4; }

/// What is known of one factor.
struct Operand {
  Int bound;     ///< On the magnitude of a centred coefficient.
  int weight;    ///< On the number of coefficients that are not zero.
  bool centred;  ///< True if it is stored in [-q/2, q/2), and false if in [0, q).

  friend constexpr bool operator==(const Operand&, const Operand&) = default;
};

struct Term {
  int exponent;
  Int coefficient;
};

inline constexpr int max_terms = 16;

/// Z_q[x]/(f), as far as a plan depends on it. An f is dense if it has too many terms, or a second
/// term too high, to reduce by substitution. A dense f is data, which the plan does not hold.
struct Quotient {
  Int q;
  int degree;
  bool dense;
  int term_count;
  Term terms[max_terms];  ///< x^degree is their sum. The exponents rise, and the coefficients are centred.

  /// Describes the f whose coefficients mod q are given.
  static constexpr Quotient of(Int q, int degree, const Int* f) {
    Quotient ring{q, degree, false, 0, {}};
    for (int i = 0; i < degree; ++i) {
      if (f[i] == 0) continue;
      if (ring.term_count == max_terms) return {q, degree, true, 0, {}};
      ring.terms[ring.term_count++] = {i, centred(-f[i], q)};
    }
    return ring.fold_rounds() <= 4 ? ring : Quotient{q, degree, true, 0, {}};
  }

  /// Returns how many times x^degree must be substituted to bring a product below that degree.
  constexpr int fold_rounds() const { return divide_up(degree - 1, degree - top_exponent()); }

  constexpr int top_exponent() const { return term_count == 0 ? 0 : terms[term_count - 1].exponent; }
  constexpr bool is_binomial() const { return term_count == 1 && terms[0].exponent == 0; }
  constexpr Operand any_element() const { return {q / 2, degree, false}; }
  constexpr Element element(const Operand& operand) const {
    return element_of(coefficient_bytes(q), operand.centred);
  }
};

struct Job {
  Quotient ring;
  Operand left;
  Operand right;
  int count;     ///< Products that are summed for one result.
  int forwards;  ///< Operands that are transformed for one result.
};

}  // namespace polymul::detail::inline POLYMUL_ISA
