// A plan: the polynomial modulus to work in, the moduli to work under, and a chain of blocks for each.
#pragma once

#include <polymul/fft/block.hpp>
#include <polymul/plan/job.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The polynomial modulus that the first block meets.
struct Start {
  Form form;
  int degree;
  Int weight;     ///< Centred.
  bool embedded;  ///< True if it is not f, but long enough to hold the whole product.
};

/// The work under one coefficient modulus.
struct Channel {
  Int q;
  Policy policy;
  Steps steps;
};

inline constexpr int max_channels = 6;
using Primes = List<Int, max_channels>;

/// How the product gets from the `Start` to Z_q[x]/(f).
enum class Ending : std::uint8_t {
  none,    ///< It is there already.
  fold,    ///< By substituting for x^n, a few times.
  divide,  ///< By two more products, with f's reciprocal and with f.
};

struct Plan {
  Message refusal;
  Job job;
  Machine machine;
  Start start;
  bool switched;  ///< True if the product is taken over the integers, through primes other than q.
  List<Channel, max_channels> channels;
  Ending ending;
  int capacity;  ///< Products that may be summed before the integers could outgrow the primes.
  Int cost;      ///< The planner's estimate, in the units of `Machine::cost`.
};

/// The parts of a plan that a user has fixed.
struct Request {
  bool has_start;
  Start start;
  Primes primes;
  bool has_steps;
  Steps steps;
  bool has_policy;
  Policy policy;
};

constexpr Ending ending_for(const Quotient& ring, const Start& start) {
  if (!start.embedded) return Ending::none;
  return ring.dense ? Ending::divide : Ending::fold;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
