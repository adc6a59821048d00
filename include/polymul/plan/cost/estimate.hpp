// Estimates a recipe's cost without recording it, so that the search can afford many candidates.
#pragma once

#include <polymul/plan/cost/channel.hpp>
#include <polymul/plan/cost/memory.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns the highest degree that the planner leaves to the base product. Longer ones make too much code.
constexpr int longest_base(const Machine& m, Zq z, int together) {
  if (m.windows && together == m.lanes) return max_window_degree;
  if (m.few_registers && m.is_scalar() && z.wraps()) return 16;
  if (m.few_registers) return m.bits == 16 && (!z.wraps() || together == 2) ? 24 : 12;
  if (z.wraps() && m.is_scalar()) return 12;
  // A longer one spills, which the tally cannot count unless it knows the registers.
  if (z.wraps()) return m.registers == 0 ? smaller(24, max_base_length(z)) : max_base_length(z);
  return together > 1 ? max_base_length(z) : m.is_scalar() ? 8 : 12;
}

/// Sums the work of a plan's channels, and of the way from their results to a stored polynomial.
class Estimate {
 public:
  constexpr Estimate(const Machine& m, const Job& job, const Recipe& recipe, bool switched)
      : m_(m), job_(job), recipe_(recipe), switched_(switched) {}

  CostTerms terms;

  /// Returns false if the base product would be too long.
  constexpr bool add_channel(const Prices& p) {
    const int degree = recipe_.base_degree();
    const int together = base_lanes(m_, p.z, recipe_.base_form(), degree);
    if (degree > longest_base(m_, p.z, together)) return false;
    group_ =
        largest_group(p.z, base_products(degree, together, takes_windows(m_, recipe_.base_form(), degree)));
    const ChannelSize size = ChannelCounter(m_, job_, recipe_, p, switched_, terms).run();
    image_bytes_ = larger(image_bytes_, size.image_bytes);
    table_bytes_ += size.table_bytes;
    // Garner's method takes each earlier digit away from this one.
    if (switched_) {
      Int digit = p.after_product(p.limit / 2);
      terms.remainders += vectors() * channels_ * (p.product + p.sum);
      terms.digit_reductions += vectors() * channels_ * p.add(digit, digit);
      // The last digit has to be centered, unless the primes have room to spare.
      last_digit_ = p.tidy(digit) + (2 * p.z.q > p.limit / 2 ? 3 * p.correction : 0);
      largest_digit_ = larger(largest_digit_, p.z.q / 2);
    }
    ++channels_;
    return true;
  }

  /// Follows the channels. The prices are mod q.
  constexpr void finish(const Prices& p) {
    const Quotient& ring = job_.ring;
    const Ending ending = ending_for(ring, recipe_.start);
    const Int stored = ending == Ending::divide ? vectors() : divide_up(ring.degree, m_.lanes);
    const Int fresh = p.z.wraps() ? 0 : p.after_product(p.limit / 2);
    Int magnitude = switched_ ? larger(largest_digit_, fresh) : fresh;
    if (!switched_ && ending == Ending::none) {
      terms.canonical += stored * p.canonical(magnitude);
      return;
    }
    results_bytes_ = channels_ * Int{recipe_.start.degree} * m_.lane_bytes();
    const bool folds = ending == Ending::fold || ending == Ending::cycle;
    if (switched_ || !folds) add_pass(vectors(), channels_);
    if (switched_) terms.digit_reductions += vectors() * last_digit_;
    if (channels_ > 1)
      terms.remainders += vectors() * (channels_ - 1) * (p.product + p.sum + p.add(magnitude, fresh));
    if (ending == Ending::cycle) {
      add_pass(stored, 2);
      terms.folds += stored * 2 * (p.sum + p.add_run(magnitude, magnitude, 2));
    }
    if (ending == Ending::fold) add_folds(p, magnitude);
    terms.canonical += stored * p.canonical(magnitude);
  }

  constexpr Int cost(const CostTerms& weights) const {
    return with_memory_cost(m_, terms.weighted_by(weights), scratch_bytes());
  }

  /// As `Footprint` lays it out: the images of the operands that are not kept elsewhere, their sum, and the
  /// results.
  constexpr Int scratch_bytes() const {
    const Form form = recipe_.base_form();
    const int terms_at_once = job_.count <= group_ ? job_.count : 1;
    const int sides = job_.reuses && job_.count > 1 ? 1 : 1 + width_of(form, Side::right);
    return image_bytes_ * (terms_at_once * sides + width_of(form, Side::result)) +
           results_bytes_ * (channels_ - 1) / channels_;
  }

  constexpr Int table_bytes() const { return table_bytes_; }

  /// Scratch and tables together, for one product.
  constexpr Int bytes() const {
    return image_bytes_ * (recipe_.has_matrix || recipe_.start.form == Form::whole ? 5 : 3) + table_bytes_ +
           results_bytes_;
  }

 private:
  constexpr void add_folds(const Prices& p, Int& magnitude) {
    const Quotient& ring = job_.ring;
    const Int high_part = magnitude;
    Int each = 0;
    for (int t = 0; t < ring.term_count; ++t) {
      const bool is_sign = absolute(ring.terms[t].coefficient) == 1;
      each += p.sum + (is_sign ? p.add(magnitude, high_part)
                               : p.product + p.add(magnitude, p.after_product(high_part)));
    }
    // Each substitution shortens what lies past the degree by the gap below f's top term.
    for (int high = ring.degree - 1; high > 0; high -= ring.degree - ring.top_exponent()) {
      const Int length = divide_up(larger(ring.degree, high + ring.top_exponent()), m_.lanes);
      if (ring.top_exponent() > 0) add_pass(divide_up(high, m_.lanes), 1);
      add_pass(length, 1 + ring.term_count);
      terms.folds += length * each;
    }
  }

  /// Those of the product before it is reduced mod f.
  constexpr Int vectors() const {
    return divide_up(recipe_.start.embedded ? 2 * job_.ring.degree - 1 : job_.ring.degree, m_.lanes);
  }

  constexpr void add_pass(Int vectors, Int loads) {
    terms.start_ups += m_.loop + m_.call;
    terms.finish_memory +=
        vectors * (loads * (m_.cost_of(Primitive::load) + m_.stall / 2) + m_.cost_of(Primitive::store));
    terms.rounds += vectors * m_.loop / (channels_ > 2 ? 1 : smaller(storage_multiple / m_.lanes, 8));
  }

  const Machine& m_;
  const Job& job_;
  const Recipe& recipe_;
  bool switched_;
  int channels_ = 0;
  int group_ = 1;
  Int image_bytes_ = 0, table_bytes_ = 0, results_bytes_ = 0;
  Int last_digit_ = 0, largest_digit_ = 0;  ///< The cost of the one, and the magnitude of the other.
};

}  // namespace polymul::detail::inline POLYMUL_ISA
