// Where a channel's data lies at each step.
//
// The data is a matrix of vectors, with a row for each piece. At first a vector's lanes are neighboring
// coefficients. When a step needs to cut finer than that, an exchange zips two rows into one that is twice as
// long, so that each vector holds half as many coefficients of twice as many pieces. By the base product
// every lane, or pair of lanes, has a piece of its own, unless the machine multiplies by lane or by windows.
#pragma once

#include <polymul/fft/base_product.hpp>
#include <polymul/plan/plan.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A side of width 2 has twice the columns.
struct Grid {
  int rows;
  int column_count;
  int exchanges;  ///< So far.

  /// Returns how many exchanges should come before a step, of `total` in all. They wait until the step cuts
  /// finer than the vectors, unless it adds data and padding the rows now adds at most a fourteenth.
  constexpr int exchanges_for(const Geometry& g, int total) const {
    const int rest = total - exchanges, needed = larger(twos_in(g.parts) - twos_in(column_count), 0);
    const bool early =
        g.pieces * g.outputs > g.parts && rest > 0 && 14 * round_up(rows, 1 << rest) <= 15 * rows;
    return early ? larger(rest, needed) : needed;
  }
  constexpr Grid padded_for(int count) const { return {round_up(rows, 1 << count), column_count, exchanges}; }
  constexpr Grid exchanged(int count) const {
    return {rows >> count, column_count << count, exchanges + count};
  }
  constexpr Grid split(const Geometry& g) const {
    return {rows * g.pieces, column_count / g.parts * g.outputs, exchanges};
  }
  constexpr int vectors() const { return rows * column_count; }
};

/// The most values that a tile may have, if a mapping or a permutation is to be part of its code. Reductions
/// lengthen that.
constexpr int most_mapped(Zq z) { return z.wraps() ? 512 : z.q < two_to(z.bits - 3) ? 256 : 96; }
inline constexpr int most_permuted = 96;

/// So many of them may depend on each other on any machine: two layers of shifts, or of radix 3.
inline constexpr int least_linked = 9;

/// One move of the data, with the state before it.
struct Stage {
  enum class Kind : std::uint8_t { step, exchange, pad, base };
  Kind kind;
  Grid grid;
  int level;  ///< How many steps came before.
};

/// One step, with the pieces before it. The last is the base product.
struct Level {
  Step step;
  Shape shape;
  Geometry geometry;
  Roots twiddle;
  Method method;
  int exchanges;
  int grain = 0;  ///< These two are as in its `Split`.
  int links = 1;
};

struct Layout {
  Message refusal{};
  Machine machine;
  Policy policy{};
  List<Level, max_steps + 1> levels{};
  List<Stage, max_steps + 10> stages{};  ///< The last is the base product.
  int together = 1;                      ///< Coefficients of a base piece that share a vector.
  Int gain = 1;                          ///< The factor that the steps and the base product leave is this,
  int lost_bits = 0;                     ///< times 2 to this power if lanes wrap.
  int margin = 0;       ///< Bytes before and after an image, into which an unaligned load may reach.
  bool thirds = false;  ///< True if the base product starts with Toom's method in three parts.

  constexpr const Stage& base() const { return stages.back(); }
  constexpr const Shape& base_shape() const { return levels.back().shape; }
  constexpr Zq z() const { return base_shape().z; }
  constexpr const Level& level(int stage) const { return levels.items[stages.items[stage].level]; }

  constexpr int column_count(int stage, Side side) const {
    return stages.items[stage].grid.column_count * width_of(level(stage).shape.form, side);
  }
  constexpr int vectors(int stage, Side side) const {
    return stages.items[stage].grid.rows * column_count(stage, side);
  }

  /// The room that a side needs at its largest.
  constexpr int image_bytes(Side side) const {
    int most = 0;
    for (int i = 0; i < stages.size; ++i) most = larger(most, vectors(i, side));
    return round_up(most * machine.vector_bytes(), machine.alignment()) + 2 * margin;
  }

  /// True if the base product reads its operands from memory, as `add_window_product` does.
  constexpr bool windows() const {
    return together > 2 && takes_windows(machine, base_shape().form, base_shape().degree);
  }

  /// True if the two operands are transformed alike.
  constexpr bool symmetric() const {
    for (const Level& l : levels) {
      if (l.shape.form == Form::toeplitz) return false;
    }
    return true;
  }

  /// Returns how many coefficients a piece is stored in.
  constexpr int stored_degree(const Shape& shape) const {
    return shape.granule == 0 ? shape.degree
                              : shape.degree / shape.granule * round_up(shape.granule, machine.lanes);
  }

  /// Returns the variant of `zip` for exchange number `index`, on the way forward or back. The segments go
  /// first. After them both ways use rising run lengths, so that the way back frees the pieces latest first.
  constexpr int zip_level(int index, bool back) const {
    const int inside = floor_log2(machine.segment), outside = floor_log2(machine.lanes) - inside;
    if (index < outside) return inside + outside - 1 - index;
    return floor_log2(together) + (back ? base().grid.exchanges - 1 - index : index - outside);
  }

  /// Returns the twiddles of a stage, for a pass that covers `rows` of its rows at a time.
  constexpr Family family(int stage, int rows, bool back) const {
    const int exchanges = stages[stage].grid.exchanges, depth = stages[stage].level;
    Family f{};
    f.group = levels[depth].shape.group;
    f.roots = levels[depth].twiddle;
    f.roots.depth = depth;
    f.across = 1 << exchanges;
    f.rows_per_iteration = rows;
    for (int i = 0; i < depth; ++i) {
      f.branches[i] = levels.items[i].geometry.pieces;
      f.across_then[i] = 1 << levels.items[i].exchanges;
    }
    const int outside = floor_log2(machine.lanes / machine.segment),
              undone = back ? base().grid.exchanges - exchanges : 0;
    for (int e = 0; e < exchanges; ++e)
      f.lane_weight[zip_level(e, false) + (e < outside ? 0 : undone)] = 1 << e;
    return f;
  }
};

constexpr Shape start_shape(const Start& start, Zq z) {
  const bool given = start.group.order != 0;
  const RootGroup roots = given ? start.group : roots_of_unity(z.q);
  Shape shape{.z = z,
              .group = roots,
              .form = start.form,
              .degree = start.degree,
              .weight = {},
              .size = start.size,
              .linear = residue(start.linear, z.q),
              .free = start.embedded && start.form == Form::binomial};
  const Int w = residue(start.weight, z.q);
  if (start.form == Form::trinomial)
    shape.trinomials = {0, {residue(-start.linear, z.q)}, {residue(-w, z.q)}};
  if (start.form == Form::quotient) shape.scale = w;
  if (start.form == Form::binomial) {
    const Embedded found = given ? Embedded{roots, start.exponent} : adjoin(roots, w);
    shape.group = found.group;
    if (found.exponent < 0) {
      shape.scale = w;
    } else {
      shape.weight.first = found.exponent;
    }
  }
  return shape;
}

/// Applies a channel's steps to the shapes. Returns the cause if one does not apply.
constexpr Message apply_steps(Layout& layout, const Start& start, Int ring_modulus, const Channel& channel) {
  const Machine& m = layout.machine;
  Shape shape = start_shape(start, {channel.q, m.bits});
  const Zq z = shape.z;
  if (!z.wraps() && z.q % 2 == 0) return say("a plan mod an even q that is no power of two needs Switch");
  for (const Step& step : channel.steps) {
    const Split result = step.block->split(shape, step.arguments);
    if (!result.refusal.empty()) return say(step.name(), " ", result.refusal);
    // Padded runs survive only steps that move them whole.
    const bool plain = result.method != Method::mapping && result.piece.form == Form::binomial;
    if (shape.granule != 0 && !(plain && shape.degree / shape.granule % result.geometry.parts == 0)) {
      return say(step.name(), " needs a length that ", m.lanes, " divides on ", m.name);
    }
    layout.levels.push(
        {step, shape, result.geometry, result.twiddle, result.method, 0, result.grain, result.links});
    const int twos = z.wraps() ? twos_in(result.gain) : 0;
    layout.lost_bits += twos;
    layout.gain = multiply_mod(layout.gain, residue(result.gain >> twos, z.q), z.q);
    if (twos > 0 && layout.lost_bits + floor_log2(ring_modulus) > z.bits) {
      return say(step.name(), " brings the bits lost to ", layout.lost_bits, ", and lanes of ", z.bits,
                 " bits have only ", z.bits - floor_log2(ring_modulus), " to spare");
    }
    const bool stays_free = shape.free && result.piece.granule != shape.granule;
    shape = result.piece;
    shape.free = stays_free;
    shape.weight.depth = layout.levels.size;
  }
  layout.levels.push({{}, shape, {}, shape.weight, Method::values, 0});
  if (shape.form > Form::toeplitz || shape.form == Form::cyclotomic)
    return say("the last step needs another after it, to multiply its pieces");
  layout.gain = multiply_mod(layout.gain, inverse_mod(product_radix(m, z), z.q), z.q);
  return {};
}

/// Puts exchanges between the steps. Returns false if coefficients cannot stay `together`.
constexpr bool place_stages(Layout& layout) {
  using enum Stage::Kind;
  const int lanes = layout.machine.lanes, all = floor_log2(lanes), total = all - floor_log2(layout.together);
  Grid grid{1, divide_up(layout.levels[0].shape.degree, lanes), 0};
  layout.stages.size = 0;
  for (int i = 0; i < layout.levels.size; ++i) {
    Level& level = layout.levels.items[i];
    const bool last = i + 1 == layout.levels.size, maps = level.method == Method::mapping;
    const int next = last ? 0 : layout.stored_degree(layout.levels.items[i + 1].shape);
    // A mapping works on lanes that are all coefficients, or all pieces. One that cuts vectors prefers
    // pieces.
    const bool cuts = level.grain % lanes != 0 && grid.rows % lanes == 0;
    const int for_mapping = grid.exchanges == 0 && next % lanes == 0 && !cuts ? 0 : all - grid.exchanges;
    const int count = last   ? total - grid.exchanges
                      : maps ? for_mapping
                             : grid.exchanges_for(level.geometry, total);
    if (grid.exchanges + count > total) return false;
    if (grid.rows % (1 << count) != 0) layout.stages.push({pad, grid, i});
    grid = grid.padded_for(count);
    for (int e = 0; e < count; ++e, grid = grid.exchanged(1)) layout.stages.push({exchange, grid, i});
    level.exchanges = grid.exchanges;
    layout.stages.push({last ? base : step, grid, i});
    if (maps && lanes > 1 && grid.exchanges == 0)
      layout.margin = round_up(layout.machine.vector_bytes(), layout.machine.alignment());
    grid = {grid.rows * level.geometry.pieces, (next << grid.exchanges) / lanes, grid.exchanges};
  }
  return true;
}

/// Lays out one channel of a plan, or says which of its steps does not apply.
constexpr Layout lay_out(const Plan& plan, int index) {
  const Channel& channel = plan.channels[index];
  Layout layout{.machine = plan.machine, .policy = channel.policy};
  layout.refusal = apply_steps(layout, plan.start, plan.job.ring.q, channel);
  if (!layout.refusal.empty()) return layout;
  const Shape& shape = layout.base_shape();
  layout.together = base_lanes(plan.machine, shape.z, shape.form, shape.degree);
  if (!place_stages(layout)) {
    layout.together = 1;
    place_stages(layout);
  }
  const int spare_bits = shape.z.bits - floor_log2(plan.job.ring.q) - layout.lost_bits;
  layout.thirds =
      thirds_base(shape.z, shape.degree / layout.together, layout.together, plan.machine, spare_bits);
  if (layout.thirds) ++layout.lost_bits;
  if (shape.degree > max_base_length(shape.z) && !layout.windows()) {
    layout.refusal = say("the steps leave pieces of degree ", shape.degree,
                         ", and the base product takes at most ", max_base_length(shape.z));
    if (shape.form == Form::toeplitz)
      layout.refusal =
          say(layout.refusal, ", or ", max_window_degree, " in whole vectors where the back end has windows");
  }
  for (const Level& level : layout.levels) {
    // An index table's entries are lanes.
    if (level.method != Method::values &&
        2 * layout.stored_degree(level.shape) > two_to(plan.machine.bits - 1)) {
      layout.refusal = say(level.step.name(), " needs wider lanes at this length");
    }
  }
  return layout;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
