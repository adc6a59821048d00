// Where a channel's data lies at each step.
//
// The data is a matrix of vectors, with a row for each piece. At first a vector's lanes are neighbouring
// coefficients. When a step needs to cut finer than that, an exchange zips two rows into one that is twice as
// long, so that each vector holds half as many coefficients of twice as many pieces. By the base product
// every lane, or pair of lanes, has a piece of its own.
#pragma once

#include <polymul/fft/base_product.hpp>
#include <polymul/plan/plan.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct Grid {
  int rows;
  int columns;
  int exchanges;  ///< So far.

  /// Returns how many exchanges must come before a step that cuts a row into `parts`.
  constexpr int exchanges_for(int parts, int total) const {
    return smaller(larger(twos_in(parts) - twos_in(columns), 0), total - exchanges);
  }
  constexpr Grid padded_for(int count) const { return {round_up(rows, 1 << count), columns, exchanges}; }
  constexpr Grid exchanged(int count) const { return {rows >> count, columns << count, exchanges + count}; }
  constexpr Grid split(const Geometry& g) const { return {rows * g.pieces, columns / g.parts, exchanges}; }
  constexpr int vectors() const { return rows * columns; }
};

/// True if the base product keeps two coefficients of a piece side by side, for `dot_pairs`.
constexpr bool is_paired(const Machine& machine, Int q, int base_degree) {
  return machine.wide == WideProduct::pairs && base_degree % 2 == 0 && !is_power_of_two(q);
}

/// One move of the data, with the state before it.
struct Stage {
  enum class Kind : std::uint8_t { split, exchange, pad, base };
  Kind kind;
  Grid grid;
  Step step;
  Shape shape;
  Roots twiddle;
};

struct Layout {
  Message refusal;
  Machine machine;
  Policy policy;
  List<Stage, max_steps + 10> stages;  ///< The last is the base product.
  bool paired;
  Int gain;  ///< The factor that the steps and the base product leave.
  int image_bytes;

  constexpr const Stage& base() const { return stages.back(); }
  constexpr Zq z() const { return base().shape.z; }

  /// Returns the variant of `zip` for exchange number `index`, on the way forward or back. The segments go
  /// first. After them both ways use rising run lengths, so that the way back frees the pieces latest first.
  constexpr int zip_level(int index, bool back) const {
    const int inside = floor_log2(machine.segment), outside = floor_log2(machine.lanes) - inside;
    if (index < outside) return inside + outside - 1 - index;
    return (paired ? 1 : 0) + (back ? base().grid.exchanges - 1 - index : index - outside);
  }

  /// Returns the twiddles of a stage, for a pass that covers `rows` of its rows at a time.
  constexpr Family family(int index, int rows, bool back) const {
    const Stage& stage = stages[index];
    const int exchanges = stage.grid.exchanges;
    Family f{stage.shape.group, stage.twiddle, {}, {}, 1 << exchanges, rows, {}};
    for (int i = 0, depth = 0; i < index; ++i) {
      const Stage& earlier = stages.items[i];
      if (earlier.kind != Stage::Kind::split) continue;
      f.branches[depth] = earlier.step.geometry().pieces;
      f.across_then[depth++] = 1 << earlier.grid.exchanges;
    }
    const int outside = floor_log2(machine.lanes / machine.segment),
              undone = back ? base().grid.exchanges - exchanges : 0;
    for (int e = 0; e < exchanges; ++e)
      f.lane_weight[zip_level(e, false) + (e < outside ? 0 : undone)] = 1 << e;
    return f;
  }
};

constexpr Shape start_shape(const Start& start, Zq z) {
  const Embedded roots = adjoin(roots_of_unity(z.q), residue(start.weight, z.q));
  if (roots.exponent < 0) return {z, roots.group, start.form, start.degree, {}, residue(start.weight, z.q)};
  return {z, roots.group, start.form, start.degree, {roots.exponent, {}, 0}};
}

/// Lays out one channel of a plan, or says which of its steps does not apply.
constexpr Layout lay_out(const Plan& plan, int index) {
  using enum Stage::Kind;
  const Machine& machine = plan.machine;
  const Channel& channel = plan.channels[index];
  Layout layout{{}, machine, channel.policy, {}, false, 1, 0};
  const auto refused = [&](const Message& cause) {
    layout.refusal = cause;
    return layout;
  };
  Shape shape = start_shape(plan.start, {channel.q, machine.bits});
  if (shape.degree % machine.lanes != 0) {
    return refused(say(machine.name, " needs a length that ", machine.lanes, " divides, not ", shape.degree));
  }
  int base_degree = shape.degree;
  for (const Step& step : channel.steps) base_degree /= step.geometry().parts;
  layout.paired = is_paired(machine, channel.q, base_degree);
  const int total = floor_log2(machine.lanes) - (layout.paired ? 1 : 0);
  Grid grid{1, shape.degree / machine.lanes, 0};
  const auto run_exchanges = [&](int count) {
    if (grid.rows % (1 << count) != 0) layout.stages.push({pad, grid, {}, shape, {}});
    grid = grid.padded_for(count);
    for (int i = 0; i < count; ++i, grid = grid.exchanged(1))
      layout.stages.push({exchange, grid, {}, shape, {}});
  };
  for (int i = 0; i < channel.steps.size; ++i) {
    const Step& step = channel.steps[i];
    const Split result = step.block->split(shape, step.parameter);
    if (!result.refusal.empty())
      return refused(say("step ", i + 1, ", ", step.block->name, "<", step.parameter, ">, ", result.refusal));
    const Geometry geometry = step.geometry();
    run_exchanges(grid.exchanges_for(geometry.parts, total));
    layout.stages.push({split, grid, step, shape, result.twiddle});
    layout.gain = multiply_mod(layout.gain, residue(result.gain, channel.q), channel.q);
    grid = grid.split(geometry);
    shape = result.piece;
  }
  run_exchanges(total - grid.exchanges);
  if (grid.columns > max_base / 2) {
    return refused(say("the steps leave pieces of degree ", shape.degree,
                       ", and the base product takes at most ", max_base / 2));
  }
  layout.stages.push({base, grid, {}, shape, shape.weight});
  layout.gain = multiply_mod(layout.gain, product_stray(shape.z), channel.q);
  for (const Stage& stage : layout.stages)
    layout.image_bytes = larger(layout.image_bytes, stage.grid.vectors() * machine.vector_bytes());
  layout.image_bytes = round_up(layout.image_bytes, 32);
  return layout;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
