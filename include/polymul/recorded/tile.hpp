// Records merged stages on the values that one iteration of a pass holds.
#pragma once

#include <polymul/recorded/grouping.hpp>
#include <polymul/recorded/slices.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The values of one iteration, row after row.
class Tile {
 public:
  constexpr Tile(Recorder& recorder, const Layout& layout, const Group& group, Side side)
      : r_(recorder),
        layout_(layout),
        group_(group),
        side_(side),
        first_(group.values),
        second_(group.values) {
    if (group.maps && layout.level(group.first).method != Method::permutation) r_.e.order_on_demand();
    if (!group.permutes) return;
    const int across = layout.machine.lanes >> layout.stages[group.first].grid.exchanges;
    r_.e.set_index_table({.mapping = mapping_of(layout, group.first, side),
                          .across = across,
                          .mask_width = 0,
                          .iterations = group.inner,
                          .vectors = size(group.first) / group.rows,
                          .slices = {1}});
  }

  /// How many values the tile has before a stage.
  constexpr int size(int stage) const {
    return layout_.vectors(stage, side_) / (group_.outer * group_.inner);
  }
  constexpr Value& operator[](int i) { return values_[i]; }

  /// Adds a stream over the matrix as it is before a stage.
  constexpr int add_stream(int argument, int offset, int stage, int vector_bytes) const {
    return r_.e.add_stream({argument, offset, size(stage) * group_.inner * vector_bytes,
                            permutes(stage) ? 0 : run(stage) * vector_bytes});
  }

  /// Returns where value i lies in that stream.
  constexpr Address address(int stream, int stage, int i, int vector_bytes) const {
    if (permutes(stage)) {
      const int column_count = size(stage) / group_.rows;
      return {stream, i / column_count * column_count * group_.inner * vector_bytes, vector_bytes,
              i % column_count};
    }
    return {stream, (i / run(stage) * run(stage) * group_.inner + i % run(stage)) * vector_bytes};
  }

  /// True if the first stage to run takes its values from memory itself, by `load_sliced`.
  constexpr bool slices() const { return starts_sliced(layout_, group_, side_); }

  /// Runs that stage, on a stream whose lanes are in `range`.
  constexpr void load_sliced(int stream, Range range) {
    const bool back = side_ == Side::result;
    const int index = back ? group_.last - 1 : group_.first,
              rows = layout_.stages[index].grid.rows / group_.outer;
    const int inputs = size(back ? index + 1 : index) / rows, outputs = size(back ? index : index + 1) / rows;
    const Mapping mapping = mapping_of(layout_, index, side_);
    const SlicedLoads loads(r_, mapping, range);
    for (int i = 0; i < rows * outputs; ++i)
      values_[i] = loads.output({stream, i / outputs * inputs * layout_.machine.vector_bytes()}, i % outputs);
  }

  constexpr void forward() {
    for (int i = group_.first + (slices() ? 1 : 0); i < group_.last; ++i) apply(i, false);
  }

  constexpr void inverse() {
    for (int i = group_.last - (slices() ? 2 : 1); i >= group_.first; --i) {
      // An exchange gives both results the wider range, so what the next sum would reduce is reduced first.
      for (int k = 0, end = layout_.stages[i].kind == Stage::Kind::exchange ? size(i) : 0; k < end; ++k)
        r_.tidy(values_[k], r_.e.any.high / 2);
      apply(i, true);
    }
  }

  /// Goes through the exchanges alone. Steps that split in place leave a value where it was.
  constexpr void reorder(bool back) {
    for (int k = group_.first; k < group_.last; ++k) {
      const int i = back ? group_.first + group_.last - 1 - k : k;
      if (layout_.stages[i].kind == Stage::Kind::exchange) apply(i, back);
    }
  }

 private:
  constexpr bool permutes(int stage) const { return group_.permutes && stage == group_.first; }

  /// Each exchange doubles the number of a tile's vectors that lie side by side.
  constexpr int run(int stage) const {
    return 1 << (layout_.stages.items[stage].grid.exchanges -
                 layout_.stages.items[group_.first].grid.exchanges);
  }

  constexpr void apply(int index, bool back) {
    const Stage& stage = layout_.stages[index];
    const int rows = stage.grid.rows / group_.outer;
    Value* const next = values_ == first_.data ? second_.data : first_.data;
    if (stage.kind == Stage::Kind::exchange) {
      exchange(layout_.zip_level(stage.grid.exchanges, back), rows, size(index) / rows, back, next);
    } else if (layout_.level(index).method == Method::values) {
      split(index, rows, back, next);
    } else if (method_of(layout_, index, side_) != Method::none && !permutes(index)) {
      map(index, rows, back, next);
    } else {
      return;
    }
    values_ = next;
  }

  constexpr void exchange(int level, int rows, int column_count, bool back, Value* next) {
    for (int row = 0; row < rows; row += 2) {
      for (int c = 0; c < column_count; ++c) {
        const int apart[2] = {row * column_count + c, (row + 1) * column_count + c};
        const int together[2] = {row * column_count + 2 * c, row * column_count + 2 * c + 1};
        const int *from = back ? together : apart, *to = back ? apart : together;
        next[to[0]] = r_.shuffle(Primitive::zip_low, values_[from[0]], values_[from[1]], level);
        next[to[1]] = r_.shuffle(Primitive::zip_high, values_[from[0]], values_[from[1]], level);
      }
    }
  }

  /// A value here stands for a run of vectors, one for each round of the inner loop.
  constexpr void map(int index, int rows, bool back, Value* next) {
    const Mapping mapping = mapping_of(layout_, index, side_);
    const int unit = group_.inner * (layout_.machine.lanes >> layout_.stages[index].grid.exchanges);
    const int inputs = size(back ? index + 1 : index) / rows, outputs = size(back ? index : index + 1) / rows;
    const bool permutation = layout_.level(index).method == Method::permutation;
    for (int v = 0; v < outputs; ++v) {
      for (int row = 0; !permutation && row < rows; ++row) next[row * outputs + v] = {};
      for (int t = 0; t < mapping.terms; ++t) {
        const Run run = mapping.run(mapping, t, v * unit);
        for (int row = 0; run.sign != 0 && row < rows; ++row) {
          const int from = row * inputs + run.source / unit, to = row * outputs + v;
          if (permutation) {
            next[back ? from : to] = values_[back ? to : from];
          } else {
            // Copies that shared a load would keep their parts of the work together.
            const Value x = mapping.terms == 1 ? r_.apart(values_[from]) : values_[from];
            next[to] = r_.combine(next[to], x * mapping.factor(t), run.sign < 0);
          }
        }
      }
    }
  }

  constexpr void split(int index, int rows, bool back, Value* next) {
    const Level& level = layout_.level(index);
    const Family family = layout_.family(index, rows, back);
    Site site(r_, level.shape, family, level.step.arguments, side_);
    const int span = layout_.stages[index].grid.column_count / group_.inner / level.geometry.parts;
    const int before = size(index) / (rows * span), after = size(index + 1) / (rows * span);
    const int reads = back ? after : before, writes = back ? before : after;
    for (site.row = 0; site.row < rows; ++site.row) {
      for (int x = 0; x < span; ++x) {
        for (int j = 0; j < reads; ++j) site.in[j] = values_[(site.row * reads + j) * span + x];
        (back ? level.step.block->inverse : level.step.block->forward)(site);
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
