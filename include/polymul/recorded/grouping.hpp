// Merges stages into passes.
#pragma once

#include <polymul/plan/layout.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Stages [first, last) as one pass. An iteration takes `rows` neighboring rows, and from each
/// `column_count` evenly spaced vectors for each unit of the side's width.
struct Group {
  enum class Kind : std::uint8_t { tile, pad, map };
  Kind kind;
  int first;
  int last;
  int rows;
  int column_count;
  int values;  ///< The most that an iteration holds at once.
  int outer;
  int inner;
  bool in_place;
  bool permutes;  ///< True if the first stage is a permutation.
};

using Groups = List<Group, max_steps + 6>;

/// Returns a step's mapping for one side, on the coefficients as they are stored.
constexpr Mapping mapping_of(const Layout& layout, int stage, Side side) {
  const Level& level = layout.level(stage);
  return level.step.block->mapping(level.shape.with(level.shape.form, layout.stored_degree(level.shape)),
                                   level.step.arguments, side);
}

/// Returns how a stage is carried out on one side.
constexpr Method method_of(const Layout& layout, int stage, Side side) {
  if (layout.stages.items[stage].kind != Stage::Kind::step) return Method::values;
  const Method method = layout.level(stage).method;
  return method == Method::mapping && mapping_of(layout, stage, side).terms == 0 ? Method::none : method;
}

/// Returns the smallest tile that stages [first, last) can run on.
constexpr Group smallest_tile(const Layout& layout, Side side, int first, int last) {
  const Grid grid = layout.stages[first].grid;
  Group group{Group::Kind::tile, first, last, 1, 1, 0, 0, 0, false, false};
  int rows = 1, column_count = 1, most = 0;
  for (int i = first; i < last; ++i) {
    if (layout.stages.items[i].kind == Stage::Kind::exchange) {
      if (rows % 2 != 0) group.rows *= 2, rows *= 2;
      rows /= 2;
    } else if (const Level& level = layout.level(i); level.method == Method::values) {
      const Geometry& g = level.geometry;
      const auto missing = static_cast<int>(g.parts / gcd(column_count, g.parts));
      group.column_count *= missing;
      column_count = column_count * missing / g.parts * g.outputs;
      rows *= g.pieces;
    }
  }
  if (grid.column_count % group.column_count != 0) group.column_count = grid.column_count;
  group.outer = grid.rows / group.rows;
  group.inner = grid.column_count / group.column_count;
  for (int i = first; i <= last; ++i) most = larger(most, layout.vectors(i, side));
  group.values = most / (group.outer * group.inner);
  return group;
}

/// A small tile is one long chain of latencies, or is outweighed by its loop, so an iteration takes several.
constexpr void unroll(const Machine& m, Group& group) {
  const auto factor = [&](int trips) {
    return m.fuses() ? largest_divisor(trips, m.unroll / group.values)
                     : largest_divisor(1 << twos_in(trips), m.tile / group.values);
  };
  const int column_count = factor(group.inner);
  group.inner /= column_count, group.column_count *= column_count, group.values *= column_count;
  // With few registers, more rows would keep their twiddles from staying there throughout the inner loop.
  const int rows = m.few_registers && group.inner > 1 ? 1 : factor(group.outer);
  group.outer /= rows, group.rows *= rows, group.values *= rows;
}

/// Returns the tile from `first` that merges as many stages as fit about `limit` values.
constexpr Group largest_tile(const Layout& layout, Side side, int first, int limit) {
  // Where lanes wrap, no registers go to constants.
  const int most = limit + (layout.z().wraps() ? limit / 2 : limit / 4);
  const auto merges = [&](int i) {
    const Stage::Kind kind = layout.stages.items[i].kind;
    if (kind == Stage::Kind::pad || kind == Stage::Kind::base) return false;
    const Method method = method_of(layout, i, side);
    return method != Method::mapping && (method != Method::permutation || i == first);
  };
  Group group = smallest_tile(layout, side, first, first);
  for (bool works = false; merges(group.last);) {
    const Group longer = smallest_tile(layout, side, first, group.last + 1);
    if (works && longer.values > larger(most, group.values)) break;
    works = works || method_of(layout, group.last, side) == Method::values;
    group = longer;
  }
  unroll(layout.machine, group);
  group.permutes = group.last > first && method_of(layout, first, side) == Method::permutation;
  const bool same_places =
      group.inner == 1 || layout.stages[first].grid.exchanges == layout.stages[group.last].grid.exchanges;
  group.in_place =
      !group.permutes && same_places && layout.vectors(first, side) == layout.vectors(group.last, side);
  return group;
}

/// The first group may have a tile of another size.
constexpr Groups group_stages(const Layout& layout, Side side, int first_tile) {
  Groups groups{};
  for (int first = 0; first + 1 < layout.stages.size || groups.size == 0; first = groups.back().last) {
    if (groups.size > 0 && layout.stages[first].kind == Stage::Kind::pad) {
      groups.push({Group::Kind::pad, first, first + 1, 0, 0, 0, 0, 0, true, false});
    } else if (method_of(layout, first, side) == Method::mapping) {
      groups.push({Group::Kind::map, first, first + 1, 0, 0, 0, 0, 0, false, false});
    } else {
      groups.push(largest_tile(layout, side, first, first == 0 ? first_tile : layout.machine.tile));
    }
  }
  return groups;
}

/// Groups a side's stages from the front. The first group is never padding.
///
/// With few registers, one more layer in a pass costs about as much in spills and twiddles as it saves. It
/// pays only in the first pass, whose twiddles are constants, and only if that spares a whole pass.
constexpr Groups group_stages(const Layout& layout, Side side) {
  const Machine& m = layout.machine;
  const Groups usual = group_stages(layout, side, m.tile);
  if (!m.few_registers || m.bits != 16 || layout.z().wraps() || usual.size < 3) return usual;
  const Groups fewer = group_stages(layout, side, 2 * m.tile);
  const bool in_place =
      usual[0].kind == Group::Kind::tile && usual[0].last == 2 && fewer[0].last == 3 && fewer[0].in_place;
  return in_place && fewer.size < usual.size ? fewer : usual;
}

/// Returns the size of the second buffer that a side's passes alternate with, or 0 if they all work in place.
constexpr int spare_bytes(const Layout& layout, Side side) {
  // Forward the last pass ends in the image, and back the first starts there, so both ways use the spare
  // buffer at the same boundaries. Before the first pass there may be a padded copy of the operand.
  const Groups groups = group_stages(layout, side);
  int most = 0;
  bool in_spare = false;
  for (int g = groups.size - 1; g >= 0; --g) {
    if (!groups[g].in_place) in_spare = !in_spare;
    if (in_spare) most = larger(most, layout.vectors(groups[g].first, side));
  }
  return most == 0
             ? 0
             : round_up(most * layout.machine.vector_bytes(), layout.machine.alignment()) + 2 * layout.margin;
}

constexpr int spare_bytes(const Layout& layout) {
  return larger(spare_bytes(layout, Side::left),
                larger(spare_bytes(layout, Side::right), spare_bytes(layout, Side::result)));
}

}  // namespace polymul::detail::inline POLYMUL_ISA
