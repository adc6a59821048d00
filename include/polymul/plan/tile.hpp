// Merges stages into passes, and records the merged stages on the values that one iteration holds.
#pragma once

#include <polymul/plan/layout.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Stages [first, last) as one pass. An iteration takes `rows` neighbouring rows, and `columns` evenly spaced
/// vectors from each.
struct Group {
  int first;
  int last;
  int rows;
  int columns;
  int values;  ///< The most that an iteration holds at once.
  int outer;
  int inner;
  bool in_place;
};

/// Returns the smallest tile that stages [first, last) can run on.
constexpr Group smallest_group(const Layout& layout, int first, int last) {
  const Grid grid = layout.stages[first].grid;
  Group group{first, last, 1, 1, 0, 0, 0, false};
  int rows = 1, columns = 1, most = 0;
  for (int i = first; i < last; ++i) {
    const Stage& stage = layout.stages.items[i];
    if (stage.kind == Stage::Kind::exchange) {
      if (rows % 2 != 0) group.rows *= 2, rows *= 2;
      rows /= 2;
    } else {
      const Geometry g = stage.step.geometry();
      const auto missing = static_cast<int>(g.parts / gcd(columns, g.parts));
      group.columns *= missing;
      columns = columns * missing / g.parts;
      rows *= g.pieces;
    }
  }
  if (grid.columns % group.columns != 0) group.columns = grid.columns;
  group.outer = grid.rows / group.rows;
  group.inner = grid.columns / group.columns;
  for (int i = first; i <= last; ++i) most = larger(most, layout.stages.items[i].grid.vectors());
  group.values = most / (group.outer * group.inner);
  return group;
}

using Groups = List<Group, max_steps + 4>;

/// Merges as many stages as the registers allow, from the front. A padding stage stands alone, and never
/// first.
constexpr Groups group_stages(const Layout& layout) {
  const int end = layout.stages.size - 1, limit = layout.machine.tile;
  const auto pads = [&](int i) { return layout.stages[i].kind == Stage::Kind::pad; };
  Groups groups{};
  for (int first = 0; first < end || groups.size == 0; first = groups.back().last) {
    if (groups.size > 0 && pads(first)) {
      groups.push({first, first + 1, 0, 0, 0, 0, 0, true});
      continue;
    }
    Group group = smallest_group(layout, first, first < end && !pads(first) ? first + 1 : first);
    while (group.last < end && !pads(group.last)) {
      const Group longer = smallest_group(layout, first, group.last + 1);
      if (longer.values > larger(limit + limit / 2, group.values)) break;
      group = longer;
    }
    // A small tile is one long chain of latencies, so take several at once.
    for (; 2 * group.values <= limit && (group.inner % 2 == 0 || group.outer % 2 == 0); group.values *= 2) {
      if (group.inner % 2 == 0) {
        group.inner /= 2, group.columns *= 2;
      } else {
        group.outer /= 2, group.rows *= 2;
      }
    }
    const Grid before = layout.stages[first].grid, after = layout.stages[group.last].grid;
    group.in_place =
        before.vectors() == after.vectors() && (group.inner == 1 || before.exchanges == after.exchanges);
    groups.push(group);
  }
  return groups;
}

/// The values of one iteration, row after row.
class Tile {
 public:
  constexpr Tile(Recorder& recorder, const Layout& layout, const Group& group, Side side)
      : r_(recorder),
        layout_(layout),
        group_(group),
        side_(side),
        first_(group.values),
        second_(group.values) {}

  /// How many values the tile has before a stage.
  constexpr int size(int stage) const {
    return layout_.stages[stage].grid.vectors() / (group_.outer * group_.inner);
  }
  constexpr Value& operator[](int i) { return values_[i]; }

  /// Adds a stream over the matrix as it is before a stage.
  constexpr int add_stream(int argument, int stage, int vector_bytes) const {
    return r_.e.add_stream(
        {argument, 0, size(stage) * group_.inner * vector_bytes, run(stage) * vector_bytes});
  }

  /// Returns where value i lies in that stream, in vectors.
  constexpr int place(int stage, int i) const {
    return i / run(stage) * run(stage) * group_.inner + i % run(stage);
  }

  constexpr void forward() {
    for (int i = group_.first; i < group_.last; ++i) apply(i, false);
  }
  constexpr void inverse() {
    for (int i = group_.last - 1; i >= group_.first; --i) apply(i, true);
  }

 private:
  /// Each exchange doubles the number of a tile's vectors that lie side by side.
  constexpr int run(int stage) const {
    return 1 << (layout_.stages[stage].grid.exchanges - layout_.stages[group_.first].grid.exchanges);
  }

  constexpr void apply(int index, bool back) {
    const Stage& stage = layout_.stages[index];
    const int rows = stage.grid.rows / group_.outer, columns = stage.grid.columns / group_.inner;
    Value* const next = values_ == first_.data ? second_.data : first_.data;
    if (stage.kind == Stage::Kind::exchange) {
      exchange(layout_.zip_level(stage.grid.exchanges, back), rows, columns, back, next);
    } else {
      split(index, rows, columns, back, next);
    }
    values_ = next;
  }

  constexpr void exchange(int level, int rows, int columns, bool back, Value* next) {
    for (int row = 0; row < rows; row += 2) {
      for (int c = 0; c < columns; ++c) {
        const int apart[2] = {row * columns + c, (row + 1) * columns + c};
        const int together[2] = {row * columns + 2 * c, row * columns + 2 * c + 1};
        const int *from = back ? together : apart, *to = back ? apart : together;
        next[to[0]] = r_.shuffle(Primitive::zip_low, values_[from[0]], values_[from[1]], level);
        next[to[1]] = r_.shuffle(Primitive::zip_high, values_[from[0]], values_[from[1]], level);
      }
    }
  }

  constexpr void split(int index, int rows, int columns, bool back, Value* next) {
    const Stage& stage = layout_.stages[index];
    const Geometry g = stage.step.geometry();
    const Family family = layout_.family(index, rows, back);
    Site site(r_, stage.shape, family, stage.step.parameter, side_);
    const int span = columns / g.parts, reads = back ? g.pieces : g.parts, writes = back ? g.parts : g.pieces;
    for (site.row = 0; site.row < rows; ++site.row) {
      for (int x = 0; x < span; ++x) {
        for (int j = 0; j < reads; ++j) site.in[j] = values_[(site.row * reads + j) * span + x];
        (back ? stage.step.block->inverse : stage.step.block->forward)(site);
        for (int j = 0; j < writes; ++j) next[(site.row * writes + j) * span + x] = site.out[j];
      }
    }
  }

  Recorder& r_;
  const Layout& layout_;
  const Group& group_;
  Side side_;
  Buffer<Value> first_;
  Buffer<Value> second_;
  Value* values_ = first_.data;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
