// Records a channel's forward and inverse transforms.
#pragma once

#include <polymul/plan/tile.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The arguments of a transform. The spare buffer is as large as an image, and is used only if `needs_spare`.
inline constexpr int destination = 0, source = 1, spare = 2;

constexpr bool needs_spare(const Layout& layout) {
  for (const Group& group : group_stages(layout)) {
    if (!group.in_place) return true;
  }
  return false;
}

/// Records a load of a stored operand. A switched modulus must see the centred integers, whose bound chose
/// it.
constexpr Word load_operand(Emitter& e, const Plan& plan, const Operand& operand, int stream, int vector) {
  const Quotient& ring = plan.job.ring;
  const Zq z{ring.q, e.machine.bits};
  const Element element = ring.element(operand);
  Range range =
      operand.centred ? Range{-operand.bound, smaller(operand.bound, z.centre().high)} : z.canonical();
  if (!e.any.contains(range)) range = e.any;
  const Word word = e.load(stream, vector * e.machine.lanes * bytes_of(element), element, range);
  return plan.switched && !operand.centred ? Reducer(e, ring.q, best_policy(e.machine, ring.q)).centre(word)
                                           : word;
}

/// Records one transform, pass by pass.
class Transform {
 public:
  constexpr Transform(Routine& routine, const Plan& plan, const Layout& layout, Side side)
      : routine_(routine),
        plan_(plan),
        layout_(layout),
        m_(layout.machine),
        side_(side),
        groups_(group_stages(layout)) {
    routine.machine = m_;
  }

  /// From an operand to its image, whose values are reduced if they exceed `limit`.
  constexpr void forward(const Operand& operand, Int limit) {
    int at = destination;
    for (int g = 1; g < groups_.size; ++g) at = groups_[g].in_place ? at : other(at);
    for (int g = 0; g < groups_.size; ++g) {
      const Group& group = groups_[g];
      if (group.rows == 0) {
        routine_.clear(at, bytes_before(group.first), bytes_before(group.last));
        routine_.output = routine_.output | Range{0, 0};
        continue;
      }
      int from = at;
      if (g == 0) {
        from = reads_past_operand() ? gather(operand, group.in_place ? at : other(at)) : source;
      } else if (!group.in_place) {
        at = other(at);
      }
      Emitter e(routine_, group.outer, group.inner);
      Recorder r(e, layout_.z().q, layout_.policy);
      Tile tile(r, layout_, group, side_);
      if (from == source) {
        const int stream = tile.add_stream(source, 0, m_.lanes * bytes_of(plan_.job.ring.element(operand)));
        for (int i = 0; i < live_columns(); ++i)
          tile[i] = r.value(load_operand(e, plan_, operand, stream, tile.place(0, i)));
      } else {
        load(r, tile, from, group.first, g == 0 ? live_columns() : tile.size(group.first));
      }
      tile.forward();
      for (int i = 0; i < tile.size(group.last) && g + 1 == groups_.size; ++i) r.tidy(tile[i], limit);
      store(r, tile, at, group.last);
    }
  }

  /// From a sum of products in `range`, which it overwrites. If `last`, the result is the stored polynomial.
  constexpr void inverse(Range range, bool last) {
    routine_.output = range;
    int at = source;
    for (int g = groups_.size - 1; g >= 0; --g) {
      const Group& group = groups_[g];
      if (group.rows == 0) continue;
      Emitter e(routine_, group.outer, group.inner);
      Recorder r(e, layout_.z().q, layout_.policy);
      Tile tile(r, layout_, group, side_);
      load(r, tile, at, group.last, tile.size(group.last));
      tile.inverse();
      const int size = tile.size(group.first);
      if (g > 0) {
        reduce_outliers(r, tile, size, groups_[g - 1]);
        at = group.in_place ? at : source + spare - at;
      } else {
        const Int scale = inverse_mod(layout_.gain, r.z.q);
        for (int i = 0; i < size; ++i) tile[i] = tile[i] * scale;
        at = destination;
      }
      store(r, tile, at, group.first, last && g == 0);
    }
    const Quotient& ring = plan_.job.ring;
    if (last)
      routine_.clear(destination, ring.degree * coefficient_bytes(ring.q),
                     padded(ring.degree) * coefficient_bytes(ring.q));
  }

 private:
  static constexpr int other(int buffer) { return destination + spare - buffer; }
  constexpr int bytes_before(int stage) const {
    return layout_.stages[stage].grid.vectors() * m_.vector_bytes();
  }

  /// The columns of the first tile that are not zero in every iteration.
  constexpr int live_columns() const { return divide_up(plan_.job.ring.degree, groups_[0].inner * m_.lanes); }
  constexpr int live_length() const { return live_columns() * groups_[0].inner * m_.lanes; }
  constexpr bool reads_past_operand() const { return live_length() > padded(plan_.job.ring.degree); }

  /// Copies the operand to a buffer, with as many zeros as the first pass reads.
  constexpr int gather(const Operand& operand, int to) {
    const int vectors = divide_up(plan_.job.ring.degree, m_.lanes), each = static_cast<int>(gcd(vectors, 4));
    Emitter e(routine_, vectors / each, 1);
    const int in = e.add_stream({source, 0, each * m_.lanes * bytes_of(plan_.job.ring.element(operand)), 0});
    const int out = e.add_stream({to, 0, each * m_.vector_bytes(), 0});
    for (int i = 0; i < each; ++i) {
      const Word word = load_operand(e, plan_, operand, in, i);
      e.store(out, i * m_.vector_bytes(), m_.lane(), word);
      routine_.output = e.range(word) | Range{0, 0};
    }
    e.finish();
    routine_.clear(to, vectors * m_.vector_bytes(), live_length() * m_.lane_bytes());
    return to;
  }

  constexpr void load(Recorder& r, Tile& tile, int from, int stage, int count) const {
    const int stream = tile.add_stream(from, stage, m_.vector_bytes());
    for (int i = 0; i < count; ++i)
      tile[i] =
          r.value(r.e.load(stream, tile.place(stage, i) * m_.vector_bytes(), m_.lane(), routine_.output));
  }

  /// Stores the tile and ends the pass.
  constexpr void store(Recorder& r, Tile& tile, int to, int stage, bool canonical = false) {
    const Element element = canonical ? element_of(coefficient_bytes(plan_.job.ring.q), false) : m_.lane();
    const int bytes = m_.lanes * bytes_of(element), stream = tile.add_stream(to, stage, bytes);
    for (int i = 0; i < tile.size(stage); ++i) {
      const Word word = canonical ? r.canonical(tile[i]) : r.word(tile[i]);
      r.e.store(stream, tile.place(stage, i) * bytes, element, word);
      routine_.output = i == 0 ? r.e.range(word) : routine_.output | r.e.range(word);
    }
    r.e.finish();
  }

  /// The next pass knows one range for all its loads. Reducing a few large values here spares reducing all
  /// there.
  static constexpr void reduce_outliers(Recorder& r, Tile& tile, int size, const Group& next) {
    const Int safe = r.e.any.high / larger(smaller(next.columns, 8), 2);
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
  const Layout& layout_;
  const Machine& m_;
  Side side_;
  Groups groups_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
