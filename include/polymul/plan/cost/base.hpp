// Counts the work of the base products.
#pragma once

#include <polymul/plan/cost/prices.hpp>
#include <polymul/plan/usage.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Counts a job's sum of base products, for some rows of pieces.
class BaseCounter {
 public:
  /// A vector holds `together` coefficients of each piece. These are mod x^degree ± 1 if the weight
  /// `is_signed`.
  constexpr BaseCounter(const Machine& m, const Prices& prices, const Job& job, Form form, int degree,
                        int together, int spare_bits, bool is_signed)
      : m_(m),
        p_(prices),
        job_(job),
        form_(form),
        degree_(degree),
        together_(together),
        length_(degree / together_),
        thirds_(thirds_base(prices.z, length_, together_, m, spare_bits)),
        is_signed_(is_signed) {}

  /// x and y are the magnitudes of the operands' values. Returns that of the results.
  constexpr Int add_to(CostTerms& terms, Int rows, Int x, Int y) const {
    const Int products = rows * job_.count,
              outputs = products / group_ * length_ * width_of(form_, Side::result);
    if (group_ < job_.count) terms.running_sums += outputs * (p_.load + p_.sum + p_.reduction);
    terms.base_memory += outputs * p_.store;
    terms.start_ups += job_.count / group_ * (m_.loop + m_.call);
    if (!windows_ && m_.registers > 0 && m_.compiler_allocates(operations() * group_))
      terms.long_codelets += products * operations() * (p_.load + p_.store) * spilled(4 * length_) / 16;
    terms.rounds += products / group_ * m_.loop / larger(m_.base_unroll / (size_ * group_), 1);
    if (windows_) {
      add_windows(terms, products);
    } else {
      terms.base_memory += products * length_ * (1 + width_of(form_, Side::right)) * p_.load;
      is_plain_ ? add_wrapping(terms, products) : add_broad(terms, products);
    }
    if (is_plain_ && !windows_) return 0;
    terms.base_totals += outputs * p_.total;
    return p_.z.wraps() ? 0 : add_overflow(terms, products, outputs, x, y);
  }

 private:
  /// Returns roughly the length of one product's codelet.
  constexpr Int operations() const {
    Int count = Int{length_} * (3 + (form_ == Form::binomial ? 0 : 1)), products = 1;
    int n = length_;
    for (; !windows_ && halves_base(m_, p_.z, n, together_); n /= 2, products *= 3)
      count += products * halving_sums(n);
    const bool in_halves = m_.broad == BroadProduct::even_odd && !p_.z.wraps();
    const int per_term = in_halves ? 4 : m_.adds_pairs && together_ > 1 ? 1 : 2;
    return count + products * n * n * together_ * per_term - products * n * width_of(form_, Side::result);
  }

  constexpr Int halving_sums(int n) const { return form_ == Form::whole ? 7 * n / 2 : 3 * n; }

  /// Returns the share of so many values that find no register, in 16ths.
  constexpr Int spilled(int values) const { return 16 * larger(values - m_.value_registers(), 0) / values; }

  /// Each pair of the vector's coefficients is one load, and so is each window on the diagonals.
  constexpr void add_windows(CostTerms& terms, Int products) const {
    terms.window_products += products * length_ * (degree_ * p_.term - 2 * p_.sum);
    terms.window_loads +=
        products * (degree_ / 2 * m_.cost_of(Primitive::broadcast) + (2 * length_ - 1) * m_.lanes * p_.load);
  }

  constexpr void add_broad(CostTerms& terms, Int products) const {
    const Int each = Int{length_} * degree_;
    // Where an instruction sums two products, an odd one out takes as long.
    const bool zips = m_.broad == BroadProduct::pairs && together_ == 1;
    const Int padded = zips && !m_.packed && degree_ > 1 ? Int{length_} * round_up(degree_, 2) : each;
    // The first product of each sum is added to nothing.
    const Int spared = m_.fuses() || m_.adds_pairs ? 0 : length_ * p_.sum * (m_.is_scalar() ? 1 : 2) / group_;
    terms.broad_products += products * (padded * p_.term * (zips && m_.packed ? 2 : 1) - spared);
    // A product that adds to its sum keeps both broad sums of every result in registers, beside the
    // diagonals.
    const int live = (m_.adds_pairs ? 6 : 3) * length_;
    terms.broad_spills += products * each * (p_.load + m_.stall / 2) * spilled(live) / 16;
    terms.base_shuffles += products * shuffles(zips) * p_.shuffle;
    if (form_ == Form::trinomial) {
      terms.base_weights += products * 2 * (length_ - 1) * (p_.product + p_.sum);
      terms.trinomial_spills += products * each * (p_.load + p_.store) * spilled(3 * length_) / 16;
    }
    if (form_ != Form::binomial) return;
    if (is_signed_) {
      terms.base_weights += products * length_ * p_.sum;
      return;
    }
    // The wrapped part of the matrix is w times the operand, unless a reused one keeps that.
    const bool kept = job_.reuses && m_.has_vector_unit();
    if (kept && !job_.is_for_prepared() && degree_ > 1)
      terms.weighted_copies +=
          products / job_.count * length_ * (p_.product + 2 * p_.load + p_.store) + m_.call;
    terms.base_weights +=
        products * (together_ > 1 ? length_ : length_ - 1) * (kept ? p_.load : p_.product + p_.load);
  }

  /// One for each of the matrix's diagonals and of the vector's values that has to be moved to other lanes.
  constexpr Int shuffles(bool zips) const {
    if (together_ > 2) return Int{2 * length_ - 1} * (together_ - 1);
    if (together_ == 2) return m_.packed ? 2 * length_ : 3 * length_;
    if (zips) return m_.packed || degree_ == 1 ? 0 : 5 * length_;
    return m_.broad == BroadProduct::even_odd ? 3 * length_ - 1 : 0;
  }

  /// Karatsuba's method halves a piece while that pays.
  constexpr void add_wrapping(CostTerms& terms, Int products) const {
    int n = length_;
    if (thirds_) {
      constexpr Int sums_for_three = 40, products_for_three = 6;
      terms.halvings += products * n / 3 * sums_for_three * p_.sum;
      terms.wrapping_products += products * n / 3 * products_for_three * p_.low;
      n /= 3;
      products *= 5;
    }
    for (; halves_base(m_, p_.z, n, together_); n /= 2, products *= 3) {
      const Int sums = halving_sums(n);
      terms.halvings += products * sums * p_.sum;
      terms.base_spills += products * sums * (p_.load + p_.store) * spilled(3 * n) / 16;
    }
    if (together_ == 2) {
      terms.wrapping_products += products * 2 * n * n * p_.term;
      terms.base_shuffles += products * 4 * n * p_.shuffle;
      return;
    }
    const Int each = Int{n} * n * together_,
              adding = m_.fuses() && !m_.packed && m_.scalar_registers == 0 ? m_.accumulate : p_.sum;
    terms.wrapping_products +=
        products * (each * p_.low + (each - n * width_of(form_, Side::result)) * adding);
    terms.base_spills += products * each * p_.load * spilled(3 * n) / 16;
    terms.base_shuffles += products * (2 * n - 1) * (together_ - 1) * p_.shuffle;
  }

  /// A sum that would outgrow a broad lane has its operands reduced first, and is then reduced in parts.
  constexpr Int add_overflow(CostTerms& terms, Int products, Int outputs, Int x, Int y) const {
    const Int count = Int{degree_} * group_, limit = broad_limit(m_, p_.z), q = p_.z.q;
    const auto overflows = [&] { return x * larger(y, q * 3 / 4) > limit / count; };
    // An image that is reused is reduced once, as it is made.
    if (job_.is_for_prepared()) p_.tidy(x);
    if (overflows())
      terms.operand_reductions += products * length_ * p_.tidy(x) / (job_.reuses ? job_.count : 1);
    if (overflows())
      terms.operand_reductions += products * length_ * width_of(form_, Side::right) * p_.tidy(y);
    if (form_ == Form::binomial && degree_ > 1) y = larger(y, p_.after_product(y));
    // Even one product, or one pair of them, may need centered operands.
    const Int at_once = m_.broad == BroadProduct::pairs && together_ > 1 ? 2 : 1;
    for (Int* const z : {&x, &y}) {
      if (x * y <= limit / at_once) break;
      terms.operand_centering += products * length_ * (p_.canonical(*z) + 2 * p_.correction);
      *z = q / 2;
    }
    const Int in_each = smaller(larger<Int>(limit / larger<Int>(x * y * at_once, 1), 1) * at_once, count);
    const Int flushes = divide_up(count, in_each),
              part =
                  BroadPlantard::suits(m_) ? q / 2 : smaller((x * y * in_each >> m_.bits) + q / 2, p_.limit);
    Int total = part;
    terms.flushes += outputs * (flushes - 1) * (p_.total + p_.sum);
    if (flushes > 1)
      terms.flush_sums +=
          outputs * (flushes - 1) * p_.add_run(total, part, static_cast<int>(smaller<Int>(flushes - 1, 3)));
    return total;
  }

  const Machine& m_;
  const Prices& p_;
  const Job& job_;
  Form form_;
  int degree_;
  int together_;  ///< Coefficients of a piece that share a vector,
  int length_;    ///< and its vectors.
  bool thirds_;
  bool is_signed_;
  bool windows_ = takes_windows(m_, form_, degree_);
  bool is_plain_ = sums_plainly(m_, p_.z, length_, together_);
  int size_ = base_products(degree_, together_, windows_);
  /// The products that one pass sums. A longer sum takes them one at a time.
  int group_ = job_.count <= largest_group(p_.z, size_) ? job_.count : 1;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
