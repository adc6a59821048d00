// A plan: the polynomial modulus to work in, the moduli to work under, and a chain of blocks for each.
#pragma once

#include <polymul/plan/job.hpp>
#include <polymul/plan/request.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The product that the first block meets. The fields are those of `Shape`.
struct Start {
  Form form;
  int degree;
  /// Centered. x^degree = linear·x^(degree/2) + weight for a trinomial, and likewise for the others.
  Int weight;
  bool embedded;  ///< True if it is not f, but long enough to hold the whole product.
  int size = 0;
  Int linear = 0;
  RootGroup group{};  ///< If its order is not 0, the roots to use in place of the planner's,
  Int exponent = 0;   ///< and a binomial's weight as a power of their generator.

  /// True if the operands are only padded, and there is no modulus to split.
  constexpr bool pads() const { return form == Form::whole || form == Form::quotient; }

  /// Returns m if this is Φ_m(x^k) for m = 6 or an odd prime, and otherwise 0.
  constexpr int cyclotomic_index() const {
    if (form == Form::cyclotomic) return size;
    return form == Form::trinomial && weight == -1 && absolute(linear) == 1 ? (linear == 1 ? 6 : 3) : 0;
  }
};

/// Returns x^length - weight, as room for the whole product.
constexpr Start embedded_start(int length, Int weight = 1) {
  return {.form = Form::binomial, .degree = length, .weight = weight, .embedded = true};
}

/// Returns the start for operands that are padded to a length, and multiplied with no modulus.
constexpr Start padded_start(int length) {
  return {.form = Form::whole, .degree = length, .weight = 1, .embedded = true};
}

/// The work under one coefficient modulus.
struct Channel {
  Int q;
  Policy policy;
  Steps steps;
};

/// How the product gets from the `Start` to Z_q[x]/(f).
enum class Ending : std::uint8_t {
  none,    ///< It is there already.
  trim,    ///< By dropping the padding.
  fold,    ///< By substituting for x^n, a few times.
  cycle,   ///< For an f of all ones: mod x^(n + 1) - 1, and then by substituting for x^n.
  divide,  ///< By two more products, with f's reciprocal and with f.
};

/// The planner's own steps, as places in its catalog. The first few may be the axes of a tensor product.
struct Moves : List<int, max_steps> {
  int tensored = 0;
};

struct Plan {
  Message refusal;
  Job job;
  Machine machine;
  Start start;
  bool switched;  ///< True if the product is taken over the integers, through primes other than q.
  List<Channel, max_channels> channels;
  Ending ending;
  int capacity;   ///< Products that may be summed before the integers could outgrow the primes.
  Int cost;       ///< The planner's estimate, in the units of `Machine::cost`.
  Int bytes;      ///< Its estimate of scratch and tables together.
  Moves moves{};  ///< None, if the steps were named.
};

constexpr Ending ending_for(const Quotient& ring, const Start& start) {
  if (!start.embedded) return start.form == Form::quotient ? Ending::trim : Ending::none;
  return ring.folds() ? Ending::fold : ring.all_ones ? Ending::cycle : Ending::divide;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
