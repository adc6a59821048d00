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
  int rows = 0;
  int column_count = 0;
  int values = 0;  ///< The most that an iteration holds at once.
  int outer = 0;
  int inner = 0;
  bool in_place = false;
  bool permutes = false;  ///< True if the first stage is a permutation that goes by a table.
  bool maps = false;      ///< True if a mapping or a permutation is part of the code.
  int linked = 1;         ///< Then so many of the values depend on each other.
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

/// True if a stage's mapping moves parts of vectors. It can then only be the first of its pass to run.
constexpr bool cuts_vectors(const Layout& layout, int stage, Side side) {
  const int across = layout.machine.lanes >> layout.stages[stage].grid.exchanges;
  return method_of(layout, stage, side) == Method::mapping && layout.level(stage).grain % across != 0;
}

constexpr bool starts_sliced(const Layout& layout, const Group& group, Side side) {
  return group.maps && cuts_vectors(layout, side == Side::result ? group.last - 1 : group.first, side);
}

/// Returns how a step moves the values of a tile. For a mapping, a part is one of its runs, or one vector.
constexpr Geometry tile_geometry(const Layout& layout, int stage, Side side) {
  const Level& level = layout.level(stage);
  if (level.method != Method::mapping) return level.geometry;
  const Grid &grid = layout.stages[stage].grid, &next = layout.stages[stage + 1].grid;
  const int across = layout.machine.lanes >> grid.exchanges;
  const int run =
      cuts_vectors(layout, stage, side) ? 1 : static_cast<int>(gcd(level.grain / across, next.column_count));
  return {grid.column_count / run, level.geometry.pieces, next.column_count / run};
}

/// Returns the smallest tile that stages [first, last) can run on. If it is `tabled`, a permutation goes by
/// a table.
constexpr Group smallest_tile(const Layout& layout, Side side, int first, int last, bool tabled) {
  const Grid grid = layout.stages[first].grid;
  Group group{.kind = Group::Kind::tile, .first = first, .last = last, .rows = 1, .column_count = 1};
  int rows = 1, column_count = 1, most = 0;
  for (int i = first; i < last; ++i) {
    const Method method = method_of(layout, i, side);
    if (layout.stages.items[i].kind == Stage::Kind::exchange) {
      if (rows % 2 != 0) group.rows *= 2, rows *= 2, group.linked *= 2;
      rows /= 2;
    } else if (method != Method::none && (method != Method::permutation || !tabled)) {
      const Geometry g = tile_geometry(layout, i, side);
      const auto missing = static_cast<int>(g.parts / gcd(column_count, g.parts));
      group.column_count *= missing;
      column_count = column_count * missing / g.parts * g.outputs;
      rows *= g.pieces;
      group.linked *= method == Method::values
                          ? larger(g.parts, g.pieces * g.outputs)
                          : larger(layout.level(i).links, mapping_of(layout, i, side).terms);
      if (method == Method::values) continue;
      group.maps = true;
      if (layout.stages.items[i].grid.exchanges != grid.exchanges) group.column_count = grid.column_count;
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
  group.inner /= column_count;
  group.column_count *= column_count;
  group.values *= column_count;
  // With few registers, more rows would keep their twiddles from staying there throughout the inner loop.
  const int rows = (m.few_registers || m.scalar_registers > 0) && group.inner > 1 ? 1 : factor(group.outer);
  group.outer /= rows;
  group.rows *= rows;
  group.values *= rows;
}

/// Returns the tile from `first` that merges as many stages as fit about `limit` values. It is empty if the
/// first is a mapping that has to go by a table.
constexpr Group largest_tile(const Layout& layout, Side side, int first, int limit) {
  // Where lanes wrap, no registers go to constants.
  const int most = limit + (layout.z().wraps() ? limit / 2 : limit / 4), unrolled = most_mapped(layout.z());
  const bool tabled = method_of(layout, first, side) == Method::permutation &&
                      smallest_tile(layout, side, first, first + 1, false).values > most_permuted;
  const auto merges = [&](int i) {
    const Stage::Kind kind = layout.stages.items[i].kind;
    if (kind == Stage::Kind::pad || kind == Stage::Kind::base) return false;
    if (side == Side::result && i > first && cuts_vectors(layout, i - 1, side)) return false;
    const Method method = method_of(layout, i, side);
    if (method != Method::mapping) return method != Method::permutation || i == first;
    return !tabled && layout.level(i).grain != 0 &&
           (side == Side::result || i == first || !cuts_vectors(layout, i, side));
  };
  Group group = smallest_tile(layout, side, first, first, tabled);
  for (bool works = false; merges(group.last);) {
    const Group longer = smallest_tile(layout, side, first, group.last + 1, tabled);
    const bool is_mapping = method_of(layout, group.last, side) == Method::mapping;
    if (longer.maps && longer.values > unrolled && (is_mapping || works || longer.values > group.values))
      break;
    if (works && (longer.maps ? longer.linked > largest({most, least_linked, group.linked})
                              : longer.values > larger(most, group.values)))
      break;
    if (works && longer.linked >= links_all && longer.maps) break;
    works = works || method_of(layout, group.last, side) == Method::values || longer.linked > 1;
    group = longer;
  }
  unroll(layout.machine, group);
  group.permutes = tabled;
  const bool same_places =
      group.inner == 1 || layout.stages[first].grid.exchanges == layout.stages[group.last].grid.exchanges;
  group.in_place = !group.permutes && !group.maps && same_places &&
                   layout.vectors(first, side) == layout.vectors(group.last, side);
  return group;
}

/// The first group may have a tile of another size.
constexpr Groups group_stages(const Layout& layout, Side side, int first_tile) {
  Groups groups{};
  for (int first = 0; first + 1 < layout.stages.size || groups.size == 0; first = groups.back().last) {
    if (groups.size > 0 && layout.stages[first].kind == Stage::Kind::pad) {
      groups.push({.kind = Group::Kind::pad, .first = first, .last = first + 1, .in_place = true});
      continue;
    }
    // The twiddles of an axis's first steps are constants, and many are 1.
    const bool starts_axis = first > 0 && layout.stages[first].kind == Stage::Kind::step &&
                             layout.level(first).method == Method::values &&
                             layout.level(first).shape.sign() == 1 && layout.machine.few_registers &&
                             layout.level(first).shape.twist.depth != 0;
    const int limit = first == 0 ? first_tile : layout.machine.tile * (starts_axis ? 2 : 1);
    const Group tile = largest_tile(layout, side, first, limit);
    const bool by_table = tile.last == first && method_of(layout, first, side) == Method::mapping;
    groups.push(by_table ? Group{.kind = Group::Kind::map, .first = first, .last = first + 1} : tile);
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
  if (!m.few_registers || layout.z().wraps() || usual.size < 3) return usual;
  if (m.bits != 16 && layout.levels[0].shape.sign() != 1 && !layout.policy.in_lane) return usual;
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
