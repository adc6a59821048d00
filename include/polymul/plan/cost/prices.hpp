// What modular operations cost on a machine.
#pragma once

#include <polymul/fft/base_product.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The prices of operations on one vector under one modulus, in the units of `Machine::cost`.
struct Prices {
  constexpr Prices() = default;
  constexpr Prices(const Machine& m, Int q, const Policy& policy)
      : z{q, m.bits},
        sum(m.cost_of(Primitive::add)),
        low(m.cost_of(Primitive::mul_low)),
        product(policy.cost(m, q)),
        shuffle(m.cost_of(Primitive::zip_low)),
        load(m.cost_of(Primitive::load) + m.stall / 2),
        store(m.cost_of(Primitive::store)),
        limit(two_to(m.bits - 1)) {
    price_broad_sums(m);
    if (policy.in_lane) {
      term = low + m.accumulate;
      total = 0;
    }
    if (z.wraps()) return;
    const Range half = symmetric(limit / 2), whole = symmetric(limit - 1);
    const Policy general = best_policy(m, q, true);
    // A policy may take only part of a lane, and the recorder reduces a larger operand first.
    Int top = limit;
    while (top > 2 && policy.range(z, symmetric(top - 1), {}).magnitude() > limit) top /= 2;
    product_ = {policy.range(z, symmetric(top / 2), {}).magnitude(),
                policy.range(z, symmetric(top - 1), {}).magnitude()};
    most_multiplied_ = top;
    by_one_ = {general.range(z, half, {true, 1}).magnitude(), general.range(z, whole, {true, 1}).magnitude()};
    quick_ = {quickly_reduced(m, z, policy, half).magnitude(),
              quickly_reduced(m, z, policy, whole).magnitude()};
    by_one_cost_ = general.cost(m, q);
    const Int quotient = m.has(Primitive::mul_nearest) ? m.cost_of(Primitive::mul_nearest)
                         : rounds_quotients(m)         ? m.cost_of(Primitive::mul_round)
                                                       : sum;
    reduction = policy.in_lane   ? product - low
                : policy.reduces ? product
                                 : quotient + low + (m.fuses() ? m.accumulate : sum);
    if (policy.in_lane) by_one_cost_ = 2 * reduction;
    correction = sum + (m.is_scalar() ? 2 * sum : m.cost_of(Primitive::min_unsigned));
  }

  Zq z{};
  Int sum = 0;
  Int low = 0;      ///< A product that wraps.
  Int product = 0;  ///< A modular product by a constant.
  Int shuffle = 0;
  Int load = 0;  ///< Every other one is taken to stall.
  Int store = 0;
  Int reduction = 0;   ///< A quick one.
  Int correction = 0;  ///< Adding or subtracting q if a value is out of range.
  Int term = 0;        ///< One product of a sum in broad lanes,
  Int total = 0;       ///< and the reduction of that sum.
  Int limit = 0;       ///< The magnitude at which a lane overflows.

  /// Returns the price of a product by a known constant. One that stays far from overflow needs no reduction.
  constexpr Int multiple(Int constant) const {
    return !z.wraps() && 2 * z.q * constant <= limit / 16 ? low : product;
  }

  // The rest follows magnitudes as the recorder follows ranges, to see where it would reduce.

  constexpr Int after_product(Int x) const {
    return smaller(product_.at(smaller(x, most_multiplied_), most_multiplied_), limit);
  }

  /// Reduces x by one estimate if that helps, and returns the cost.
  constexpr Int tidy(Int& x) const {
    if (z.wraps() || 4 * reachable(x) > 3 * x) return 0;
    const Int quick = quick_.at(x, limit);
    const bool is_quick = 4 * quick <= 3 * x && 8 * quick <= 9 * by_one_.at(x, limit);
    x = is_quick ? quick : by_one_.at(x, limit);
    return is_quick ? reduction : by_one_cost_;
  }

  /// Brings x into [0, q), and returns the cost.
  constexpr Int canonical(Int x) const {
    if (z.wraps()) return sum;
    if (x <= z.q) return correction;
    return (quick_.at(x, limit) <= z.q ? reduction : by_one_cost_) + correction;
  }

  /// Adds y to x, and returns what it costs to keep that within a lane.
  constexpr Int add(Int& x, Int y) const {
    Int cost = 0;
    while (!z.wraps() && x + y > limit) {
      const Int step = reachable(x) + reachable(y) <= limit ? tidy(x >= y ? x : y) : 0;
      if (step == 0) {
        cost += canonical(x) + canonical(y) + sum;
        x = z.q;
        return cost;
      }
      cost += step;
    }
    x += y;
    return cost;
  }

  /// Returns that cost for each of a run of sums, of x and then of terms of magnitude y.
  constexpr Int add_run(Int& x, Int y, int count) const {
    Int cost = 0;
    for (int i = 0; i < count; ++i) cost += add(x, y);
    return cost / count;
  }

 private:
  /// The magnitude of a result, as a linear function of that of the operand.
  struct Line {
    Int at_half = 0, at_limit = 0;

    constexpr Int at(Int x, Int top) const {
      return at_half + (at_limit - at_half) * (x - top / 2) / (top / 2);
    }
  };

  constexpr Int reachable(Int x) const {
    return smaller(x, smaller(quick_.at(x, limit), by_one_.at(x, limit)));
  }

  Line product_, by_one_, quick_;
  Int most_multiplied_ = 2;
  Int by_one_cost_ = 0;  ///< Of a reduction by a product with 1.

  constexpr void price_broad_sums(const Machine& m) {
    const Int adding = m.fuses() || m.adds_pairs ? m.accumulate : sum,
              broad = m.cost_of(Primitive::mul_broad);
    switch (m.broad) {
      case BroadProduct::halves:
        term = 2 * (m.cost_of(Primitive::mul_half) + adding);
        total = low + term + 2 * m.cost_of(Primitive::unzip);
        break;
      case BroadProduct::even_odd:
        term = 2 * (broad + adding);
        total = 2 * (2 * broad + sum) + shuffle;
        break;
      case BroadProduct::pairs:
        term = m.cost_of(Primitive::dot_pairs) + adding;
        total = low + m.cost_of(Primitive::mul_high) + sum + 2 * m.cost_of(Primitive::even_lanes);
        break;
      case BroadProduct::by_parity:
        term = 2 * (broad + sum);
        total = low + m.cost_of(Primitive::mul_high) + 2 * shuffle - sum;
        break;
      case BroadProduct::none: term = 2 * (low + m.cost_of(Primitive::mul_high) + sum); break;
      case BroadProduct::scalar:
        term = broad + adding;
        total = low + term + m.cost_of(Primitive::odd_lanes);
        break;
    }
    if (z.wraps()) total = m.cost_of(Primitive::even_lanes);
    if (!z.wraps() && BroadPlantard::suits(m)) total = product;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
