// The question that the planner answers: which products, of which operands, in which ring.
#pragma once

#include <polymul/ring/quotient.hpp>
#include <polymul/simd/backends.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// It also runs at run time, where the scan for divisions would report `round_up`.
constexpr int padded(int length) {
  static_assert(is_power_of_two(Int{storage_multiple}));
  return (length + storage_multiple - 1) & -storage_multiple;
}

/// Returns how an operand's coefficients lie in memory.
constexpr Element stored_element(Huge q, const Operand& operand) {
  return element_of(coefficient_bytes(q), operand.centered);
}

template <class Modulus>
struct JobOf {
  QuotientOf<Modulus> ring;
  Operand left;
  Operand right;
  int count;        ///< Products that are summed for one result.
  int forwards;     ///< Operands that are transformed for one result.
  int right_share;  ///< How many of those are on the right, in halves.
  bool reuses;      ///< True if one operand of each product is an image that was made for many.
  bool symmetric;   ///< True if an image must serve as either operand.

  constexpr bool is_for_prepared() const { return forwards == 1; }
};

using Job = JobOf<Int>;
using WideJob = JobOf<Huge>;

/// Returns an equal job. As template arguments, g++ 12 tells equal jobs apart if a member of one was copied
/// whole from a constant, and would then compile the kernel twice.
template <class Modulus, class To = Modulus>
constexpr JobOf<To> rebuilt(const JobOf<Modulus>& j) {
  JobOf<To> job{
      {static_cast<To>(j.ring.q), j.ring.degree, j.ring.dense, j.ring.term_count, {}, j.ring.all_ones},
      {j.left.bound, j.left.weight, j.left.centered},
      {j.right.bound, j.right.weight, j.right.centered},
      j.count,
      j.forwards,
      j.right_share,
      j.reuses,
      j.symmetric};
  for (int t = 0; t < j.ring.term_count; ++t)
    job.ring.terms[t] = {j.ring.terms[t].exponent, j.ring.terms[t].coefficient};
  return job;
}

/// Products commute, so a job always has the larger operand on the left.
constexpr bool goes_left(const Operand& a, const Operand& b) {
  return a.bound != b.bound     ? a.bound > b.bound
         : a.weight != b.weight ? a.weight > b.weight
                                : !a.centered || b.centered;
}

/// The job of summing `count` products of an `a` and a `b`. `shares_b` says that each b serves many sums.
template <class Modulus>
constexpr JobOf<Modulus> job_of(const QuotientOf<Modulus>& ring, const Operand& a, const Operand& b,
                                int count = 1, bool shares_b = false) {
  const bool left = goes_left(a, b);
  const int b_forwards = shares_b ? 1 : count;
  return {.ring = ring,
          .left = left ? a : b,
          .right = left ? b : a,
          .count = count,
          .forwards = count + b_forwards,
          .right_share = 2 * (left ? b_forwards : count),
          .reuses = shares_b,
          .symmetric = false};
}

/// The job that a Prepared is made for: a row of a typical matrix, with one transform to share.
template <class Modulus>
constexpr JobOf<Modulus> reuse_job(const QuotientOf<Modulus>& ring, const Operand& a, const Operand& b) {
  constexpr int typical_row = 4;
  JobOf<Modulus> job = job_of(ring, a, b, typical_row, true);
  job.forwards = job.right_share = 1;
  job.symmetric = a == b;
  return job;
}

/// The products that a division by a dense f takes.
template <class Modulus>
constexpr JobOf<Modulus> division_job(Modulus q, int degree) {
  const QuotientOf<Modulus> ring{q, degree, true, 0, {}};
  return job_of(ring, ring.any_element(), ring.any_element());
}

}  // namespace polymul::detail::inline POLYMUL_ISA
