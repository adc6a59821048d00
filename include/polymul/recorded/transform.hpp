// Records a channel's forward and inverse transforms.
#pragma once

#include <polymul/plan/usage.hpp>
#include <polymul/recorded/tile.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The arguments of a transform. The spare buffer has `spare_bytes`.
inline constexpr int destination = 0, source = 1, spare_buffer = 2, ordered_pieces = 3;

/// True if a transform can be ordered: its last pass holds every exchange. If that is also its first, its
/// operand and its result must not overlap.
constexpr bool orders_in_passing(const Layout& layout) {
  const Groups groups = group_stages(layout, Side::left);
  const Grid& last = layout.stages[groups.back().first].grid;
  return groups.back().kind == Group::Kind::tile && last.exchanges == 0 &&
         last.vectors() == layout.stages[0].grid.vectors();
}

/// Records one transform, pass by pass.
class Transform {
 public:
  constexpr Transform(Routine& routine, const Plan& plan, const Layout& layout, Side side,
                      Order order = Order::own)
      : routine_(routine),
        plan_(plan),
        ring_(plan.job.ring),
        layout_(layout),
        m_(layout.machine),
        side_(side),
        order_(order),
        groups_(group_stages(layout, side)) {
    routine.machine = m_;
    routine.progress.resumes_at = 0;
  }

  /// From an operand to its image, whose values are reduced if they exceed `limit`. Stored pieces are
  /// `centered`, or else in [0, q).
  constexpr void forward(const Operand& operand, Int limit, bool centered) {
    centers_ = centered;
    int at = destination;
    for (const Group& group : groups_) at = group.in_place ? at : destination + spare_buffer - at;
    const int direct = direct_vectors();
    if (first_ == 0 && direct < live_vectors()) gather(operand, direct, at);
    for (int g = 0; g < groups_.size; ++g) {
      const Group& group = groups_[g];
      const int from = at;
      at = group.in_place ? at : destination + spare_buffer - at;
      if (g < first_) continue;
      if (pauses(g, group)) return;
      const bool last = g + 1 == groups_.size;
      const Goal goal{.argument = at,
                      .limit = last ? limit : int_max,
                      .swapped = last && side_ == Side::left && layout_.windows()};
      if (group.kind == Group::Kind::pad) {
        routine_.clear(at, end_of(group.first), end_of(group.last));
        routine_.output = routine_.output | Range{0, 0};
      } else if (group.kind == Group::Kind::map) {
        map(group, from, goal, false);
      } else {
        if (slices(group)) clear_margins(from, group.first);
        Emitter e(routine_, group.outer, group.inner);
        Recorder r(e, layout_.z().q, layout_.policy);
        Tile tile(r, layout_, group, side_);
        const int trips = group.outer * group.inner, first = g == 0 ? direct / trips : 0;
        for (int i = 0; i < first; ++i) tile[i] = r.value(load_operand(e, operand, tile, source, 0, i));
        load(r, tile, from, group.first, first, g == 0 ? live_vectors() / trips : tile.size(group.first));
        tile.forward();
        if (order_ != Order::own && last) {
          tile.reorder(true);
          store(r, tile, group.first,
                {.argument = ordered_pieces, .limit = limit, .canonical = order_ == Order::stored});
        } else {
          store(r, tile, group.last, goal);
        }
      }
    }
  }

  /// From a sum of products in `range`, which it overwrites. If `last`, the result is the stored polynomial,
  /// as `output` has it. Stored pieces are read as `pieces` says.
  constexpr void inverse(Range range, bool last, const Output& output, const Operand& pieces) {
    inverse_gain_ = multiply_mod(inverse_gain_, static_cast<Int>(output.factor), layout_.z().q);
    centers_ = output.centered;
    if (first_ == 0) routine_.output = range;
    int at = source;
    for (int g = groups_.size - 1; g >= 0; --g) {
      const Group& group = groups_[g];
      const int from = at;
      at = group.in_place ? at : source + spare_buffer - at;
      if (groups_.size - 1 - g < first_) continue;
      if (pauses(groups_.size - 1 - g, group)) return;
      const Goal goal{.argument = g == 0 ? destination : at, .scaled = g == 0, .canonical = last && g == 0};
      if (group.kind == Group::Kind::map) map(group, from, goal, true);
      if (group.kind != Group::Kind::tile) continue;
      if (slices(group)) clear_margins(from, group.last);
      Emitter e(routine_, group.outer, group.inner);
      Recorder r(e, layout_.z().q, layout_.policy);
      Tile tile(r, layout_, group, side_);
      if (order_ != Order::own && g + 1 == groups_.size) {
        if (order_ == Order::lazy) load(r, tile, ordered_pieces, group.first, 0, tile.size(group.first));
        for (int i = 0; order_ == Order::stored && i < tile.size(group.first); ++i)
          tile[i] = r.value(load_operand(e, pieces, tile, ordered_pieces, group.first, i));
        tile.reorder(false);
      } else {
        load(r, tile, from, group.last, 0, tile.size(group.last));
      }
      tile.inverse();
      if (g > 0 && !r.z.wraps()) reduce_outliers(r, tile, tile.size(group.first), groups_[g - 1]);
      store(r, tile, group.first, goal);
    }
    if (last)
      routine_.clear(destination, ring_.degree * coefficient_bytes(ring_.q),
                     padded(ring_.degree) * coefficient_bytes(ring_.q));
  }

 private:
  /// Where a pass's values go, and in what state.
  struct Goal {
    int argument;
    Int limit = int_max;
    bool scaled = false;     ///< True for the end of the inverse, which removes the gain and has no margin.
    bool canonical = false;  ///< True if the values are stored as a polynomial's are.
    bool swapped = false;    ///< True if each even lane changes places with the next.
  };

  /// Returns true if the installment ends before a group.
  constexpr bool pauses(int place, const Group& group) {
    constexpr Int operations_per_value = 16;
    Progress& progress = routine_.progress;
    const Int statements = statements_for(Phase::record, m_, operations_per_value * group.values);
    if (place > first_ && (progress.has_draft() || !progress.affords(statements)))
      progress.resumes_at = place;
    return progress.resumes_at != 0;
  }

  constexpr bool slices(const Group& group) const { return starts_sliced(layout_, group, side_); }

  constexpr int end_of(int stage) const {
    return layout_.margin + layout_.vectors(stage, side_) * m_.vector_bytes();
  }
  constexpr Element element(const Goal& goal) const {
    return goal.canonical ? element_of(coefficient_bytes(ring_.q), centers_) : m_.lane();
  }

  /// How many vectors the first pass reads. It skips the columns of its tile that are zero in every
  /// iteration.
  constexpr int live_vectors() const {
    const Group& first = groups_[0];
    if (first.kind == Group::Kind::map || first.permutes || slices(first)) return layout_.vectors(0, side_);
    return round_up(divide_up(ring_.degree, m_.lanes), first.inner);
  }

  /// How many of those it reads from the operand itself: the columns that lie within it in every iteration.
  constexpr int direct_vectors() const {
    const Group& first = groups_[0];
    if (first.kind == Group::Kind::map || slices(first)) return 0;
    if (live_vectors() * m_.lanes <= padded(ring_.degree)) return live_vectors();
    return first.permutes ? 0 : live_vectors() - first.inner;
  }

  /// A switched modulus must see the centered integers, whose bound chose it.
  constexpr Word load_operand(Emitter& e, const Operand& operand, Address address) const {
    const Zq z{ring_.q, m_.bits};
    Range range =
        operand.centered ? Range{-operand.bound, smaller(operand.bound, z.center().high)} : z.canonical();
    if (!e.any.contains(range)) range = e.any;
    const Element element = stored_element(ring_.q, operand);
    const Word word =
        operand.raw ? load_any_integer(e, address, element, z.q) : e.load(address, element, range);
    return plan_.switched && !operand.is_centered()
               ? Reducer(e, ring_.q, best_policy(m_, ring_.q)).center(word)
               : word;
  }

  constexpr Word load_operand(Emitter& e, const Operand& operand, const Tile& tile, int from, int stage,
                              int i) const {
    const int bytes = m_.lanes * bytes_of(stored_element(ring_.q, operand));
    return load_operand(e, operand, tile.address(tile.add_stream(from, 0, stage, bytes), stage, i, bytes));
  }

  /// Copies the operand from vector `first` on to a buffer, with as many zeros as the first pass reads.
  constexpr void gather(const Operand& operand, int first, int to) {
    const int end = smaller(padded(ring_.degree) / m_.lanes, live_vectors());
    const int each = largest_divisor(end - first, m_.fuses() ? 8 : 4);
    const int bytes = m_.lanes * bytes_of(stored_element(ring_.q, operand));
    Emitter e(routine_, (end - first) / each, 1);
    const int in = e.add_stream({source, first * bytes, each * bytes, 0});
    const int out =
        e.add_stream({to, layout_.margin + first * m_.vector_bytes(), each * m_.vector_bytes(), 0});
    for (int i = 0; i < each; ++i) {
      const Word word = load_operand(e, operand, {in, i * bytes});
      e.store({out, i * m_.vector_bytes()}, m_.lane(), word);
      routine_.output = e.range(word) | Range{0, 0};
    }
    e.finish();
    routine_.clear(to, layout_.margin + end * m_.vector_bytes(),
                   layout_.margin + live_vectors() * m_.vector_bytes());
  }

  /// Loads values [first, last) of the tile.
  constexpr void load(Recorder& r, Tile& tile, int from, int stage, int first, int last) const {
    if (tile.slices())
      return tile.load_sliced(tile.add_stream(from, layout_.margin, stage, m_.vector_bytes()),
                              routine_.output);
    for (int i = first; i < last; ++i) {
      const int stream = tile.add_stream(from, layout_.margin, stage, m_.vector_bytes());
      tile[i] =
          r.value(r.e.load(tile.address(stream, stage, i, m_.vector_bytes()), m_.lane(), routine_.output));
    }
  }

  constexpr Word conclude(Recorder& r, Value v, const Goal& goal) const {
    if (goal.scaled) v = v * inverse_gain_;
    r.tidy(v, goal.limit);
    const Word word =
        goal.scaled && layout_.lost_bits > 0 ? r.e.shift_right(r.word(v), layout_.lost_bits) : r.word(v);
    if (!goal.canonical) return goal.swapped ? r.e.shuffle(Primitive::swap_pairs, word, word) : word;
    Reducer mod_q = r.z.wraps() ? Reducer(r.e, ring_.q, layout_.policy) : r.reducer;
    return mod_q.result(word, centers_);
  }

  /// Stores the tile and ends the pass.
  constexpr void store(Recorder& r, Tile& tile, int stage, const Goal& goal) {
    const int bytes = m_.lanes * bytes_of(element(goal)),
              stream = tile.add_stream(goal.argument, goal.scaled ? 0 : layout_.margin, stage, bytes);
    for (int i = 0, size = tile.size(stage); i < size; ++i) {
      const Word word = conclude(r, tile[i], goal);
      r.e.store(tile.address(stream, stage, i, bytes), element(goal), word);
      routine_.output = i == 0 ? r.e.range(word) : routine_.output | r.e.range(word);
    }
    r.e.finish();
  }

  /// What a mask hides has no effect, but memory checkers would report it if it were never written.
  constexpr void clear_margins(int argument, int stage) {
    routine_.clear(argument, 0, layout_.margin);
    routine_.clear(argument, end_of(stage), end_of(stage) + layout_.margin);
  }

  /// Records a step's mapping by a table, a few output vectors to an iteration.
  constexpr void map(const Group& group, int from, const Goal& goal, bool back) {
    const Grid& grid = layout_.stages[group.first].grid;
    const int read = back ? group.last : group.first, across = m_.lanes >> grid.exchanges;
    const int inputs = layout_.vectors(read, side_) / grid.rows,
              outputs = layout_.vectors(back ? group.first : group.last, side_) / grid.rows;
    const int most = m_.fuses() ? m_.unroll / 3 : m_.registers > 0 ? 4 : 1;
    const int each = largest_divisor(outputs, most), trips = outputs / each;
    IndexTable table{.mapping = mapping_of(layout_, group.first, side_),
                     .across = across,
                     .mask_width = across > 1 ? across : m_.broadcast_width,
                     .iterations = trips,
                     .vectors = each,
                     .slices = {}};
    table.count_slices();
    if (across > 1) clear_margins(from, read);
    Emitter e(routine_, grid.rows, trips);
    Recorder r(e, layout_.z().q, layout_.policy);
    e.set_index_table(table);
    const int bytes = m_.lanes * bytes_of(element(goal)),
              in = e.add_stream({from, layout_.margin, inputs * m_.vector_bytes(), 0});
    const int out = e.add_stream({goal.argument, goal.scaled ? 0 : layout_.margin, outputs * bytes, bytes});
    Range range{};
    for (int v = 0; v < each; ++v) {
      Value sum{};
      for (int t = 0; t < table.mapping.terms; ++t)
        sum = sum + tabled_term(r, table, in, routine_.output, v, t) * table.mapping.factor(t);
      const Word word = conclude(r, sum, goal);
      e.store({out, v * trips * bytes}, element(goal), word);
      range = e.range(word);
    }
    routine_.output = range;
    e.finish();
  }

  /// The next pass knows one range for all its loads. Reducing a few large values here spares reducing all
  /// there.
  static constexpr void reduce_outliers(Recorder& r, Tile& tile, int size, const Group& next) {
    const Int safe = r.e.any.high / larger(smaller(next.column_count, 8), 2);
    for (int round = 0; round < 3; ++round) {
      Int most = 0;
      int count = 0;
      for (int i = 0; i < size; ++i) most = larger(most, r.range(tile[i]).magnitude());
      const Int limit = larger(most * 2 / 3, safe);
      for (int i = 0; i < size; ++i) count += r.range(tile[i]).magnitude() > limit ? 1 : 0;
      if (most <= r.e.any.high / 2 && 2 * count > size) return;
      for (int i = 0; i < size; ++i) r.tidy(tile[i], limit);
    }
  }

  Routine& routine_;
  const Plan& plan_;
  const Quotient& ring_;
  const Layout& layout_;
  const Machine& m_;
  Side side_;
  Order order_;
  Groups groups_;
  int first_ = routine_.progress.resumes_at;  ///< The groups that earlier installments recorded.
  bool centers_ = false;
  Int inverse_gain_ = multiply_mod(inverse_mod(layout_.gain, layout_.z().q),
                                   order_ == Order::lazy ? product_radix(m_, layout_.z()) : 1, layout_.z().q);
};

}  // namespace polymul::detail::inline POLYMUL_ISA
