// Estimates a channel's cost without recording it, so that the search can afford many candidates.
#pragma once

#include <polymul/plan/layout.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The prices of modular operations on one vector, under one modulus.
struct Prices {
  constexpr Prices(const Machine& m, Int q, const Policy& policy)
      : z{q, m.bits},
        sum(m.cost_of(Primitive::add)),
        product(policy.cost(m, q)),
        reduction(z.wraps() ? 0 : 2 * m.cost_of(Primitive::mul_low) + sum),
        memory(m.cost_of(Primitive::load) + m.cost_of(Primitive::store)),
        limit(two_to(m.bits - 1)),
        fresh(z.wraps() ? 0 : policy.range(z, symmetric(smaller(limit / 2, 4 * q)), {}).magnitude()) {}

  Zq z;
  Int sum;
  Int product;
  Int reduction;
  Int memory;
  Int limit;  ///< The magnitude at which a lane overflows.
  Int fresh;  ///< The magnitude of a modular product.
};

/// Returns the cost of one value of a sum of `count` base products of the given degree.
constexpr Int base_cost(const Machine& m, const Prices& p, int degree, int count) {
  const Int terms = Int{degree} * count, wide = m.cost_of(Primitive::mul_wide),
            zip = m.cost_of(Primitive::zip_low);
  const bool paired = is_paired(m, p.z.q, degree);
  const int length = paired ? degree / 2 : degree;
  Int cost = count * (p.product * (paired ? degree : degree - 1) / degree + p.memory);
  // Operands that outnumber the registers are loaded again for each use.
  if (3 * length > 2 * m.tile) cost += terms * m.cost_of(Primitive::load);
  if (p.z.wraps()) return cost + terms * (m.cost_of(Primitive::mul_low) + p.sum);
  const Int flushes = divide_up(terms, larger<Int>(wide_limit(p.z) / (p.z.q * p.z.q / 3 + 1), 1));
  if (p.fresh * p.fresh > wide_limit(p.z) / (16 * terms)) cost += count * p.reduction * (flushes > 1 ? 2 : 1);
  const Int montgomery = m.cost_of(Primitive::mul_low) + m.cost_of(Primitive::mul_high) + p.sum;
  switch (m.wide) {
    case WideProduct::scalar: return cost + terms * (wide + p.sum) + flushes * montgomery;
    case WideProduct::even_odd:
      return cost + terms * 2 * (wide + p.sum) + count * 2 * zip + flushes * 4 * (wide + p.sum);
    default:
      if (terms == 1) return cost + 2 * wide + montgomery;
      return cost + round_up<Int>(terms, 2) * (wide + p.sum) + count * (paired ? 3 : 6) * zip +
             flushes * (montgomery + 2 * zip);
  }
}

/// Follows the magnitude of a transform's values, to count its reductions in eighths per value.
struct Growth {
  Int magnitude;
  Int eighths = 0;

  /// Forward, a value gains fresh products; back, it is a sum of its like.
  constexpr void step(const Prices& p, int parts, bool back) {
    const auto grown = [&] { return back ? magnitude * parts : magnitude + (parts - 1) * p.fresh; };
    if (grown() > p.limit) {
      magnitude = back ? p.fresh : p.z.q / 2;
      eighths += (back ? 6 : 4) * (grown() > p.limit ? 4 : 1);
    }
    magnitude = smaller(grown(), p.limit);
  }
};

/// Returns the estimated cost of one result of `job` in one channel, or `int_max` if the base is too large.
constexpr Int channel_cost(const Machine& m, const Job& job, const Start& start, const Steps& steps,
                           const Prices& p) {
  int degree = start.degree;
  for (const Step& step : steps) degree /= step.geometry().parts;
  const bool paired = is_paired(m, p.z.q, degree);
  if ((paired ? degree / 2 : degree) > (m.lanes == 1 ? 8 : 12)) return int_max;
  const int total = floor_log2(m.lanes) - (paired ? 1 : 0), transforms = job.forwards + 1;
  Grid grid{1, start.degree / m.lanes, 0};
  Growth forward{p.fresh}, back{p.fresh};
  Int cost = 0;
  const auto exchange = [&](int count) {
    grid = grid.padded_for(count).exchanged(count);
    cost += Int{transforms} * count * grid.vectors() * m.cost_of(Primitive::zip_low);
  };
  for (int i = 0; i < steps.size; ++i) {
    const Geometry g = steps.items[i].geometry();
    exchange(grid.exchanges_for(g.parts, total));
    const Int each = g.sums * p.sum + g.products * p.product +
                     p.memory * g.pieces * floor_log2(g.parts + 1) / floor_log2(m.tile);
    cost += each * transforms * grid.vectors() / g.parts;
    if (!p.z.wraps()) forward.step(p, g.parts, false), back.step(p, g.parts, true);
    grid = grid.split(g);
  }
  exchange(total - grid.exchanges);
  cost += (job.forwards * forward.eighths + back.eighths) * p.reduction * grid.vectors() / 8;
  return cost + grid.vectors() * base_cost(m, p, degree, job.count) + p.product * start.degree / m.lanes;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
