// Walks the pieces of a transformed domain, which lie one after another, and gives each its own lanes.
#pragma once

#include <polymul/plan/layout.hpp>
#include <polymul/plan/usage.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// One round of shuffles. Each pairs the vectors of a group's lower half with those of its upper half, and
/// gives neighbors; or the other way round, if it is `reversed`.
struct ShuffleRound {
  int level;  ///< Of its zips, or -1 for `unzip_words`.
  bool reversed;
};

/// The fewest pieces that fill whole vectors both ways: as they are stored, and apart, with `together`
/// coefficients of each piece in neighboring lanes. Rounds of shuffles lead from one to the other.
struct PieceGroup {
  constexpr PieceGroup(const Machine& m, int degree, int side_by_side)
      : together(side_by_side), length(degree / together), across(m.lanes / together) {
    if (across == 1) return;
    if (length == 1 || m.segment % degree == 0) {
      within_segments(m, degree);
    } else if (m.segment == 1 && together == 1 && m.lanes % degree == 0) {
      by_transposes(m);
    } else {
      across_segments(m);
    }
  }

  int together;
  int length;    ///< The values of one piece.
  int across;    ///< The pieces that share them, which make a row.
  int rows = 1;  ///< An odd length takes two rows, whose pieces alternate.
  List<ShuffleRound, floor_log2(max_lanes)> parting{}, joining{};
  int lane_weight[floor_log2(max_lanes)] = {};  ///< As a `Family` has it.

  constexpr int vectors() const { return rows * length; }

 private:
  /// No piece straddles two segments. A round of the shortest zips then turns the bits of a value's place in
  /// the segments once, so enough of them bring the piece's number into the lanes, and a few more bring it
  /// back.
  constexpr void within_segments(const Machine& m, int degree) {
    const int lowest = floor_log2(together), inside = floor_log2(m.segment), in_segment = m.segment / degree;
    for (int bit = lowest; bit < floor_log2(m.lanes); ++bit) {
      const int weight = 1 << (bit - lowest);
      lane_weight[bit] = bit >= inside          ? weight / length
                         : weight >= in_segment ? weight * m.lanes / m.segment
                                                : weight;
    }
    if (length == 2 && together * m.bits == 32 && m.has(Primitive::unzip_words)) {
      parting.push({-1, false});
    } else {
      for (int round = lowest; length > 1 && round < inside; ++round) parting.push({lowest, false});
    }
    for (int round = 0; round < floor_log2(length); ++round) joining.push({lowest, false});
  }

  /// No piece straddles two vectors, and a zip trades one bit of the lane for one of the vector. Only the
  /// bits that count a piece's coefficients have to be traded.
  constexpr void by_transposes(const Machine& m) {
    const int own = floor_log2(length);
    for (int level = 0; level < own; ++level)
      parting.push({own - 1 - level, false}), joining.push({level, true});
    for (int bit = 0; bit < floor_log2(m.lanes); ++bit)
      lane_weight[bit] = bit < own ? m.lanes / length << bit : 1 << (bit - own);
  }

  /// These are the exchanges of a `Layout`. Each moves the highest bit that is left of a piece's number into
  /// the lanes, and the way back frees those latest first.
  constexpr void across_segments(const Machine& m) {
    const int inside = floor_log2(m.segment), all = floor_log2(m.lanes);
    for (int level = all - 1; level >= inside; --level) parting.push({level, false});
    for (int level = floor_log2(together); level < inside; ++level)
      parting.push({level, false}), joining.push({level, true});
    for (int level = inside; level < all; ++level) joining.push({level, true});
    for (int k = 0; k < parting.size; ++k) lane_weight[parting[k].level] = across >> (k + 1);
    rows = length % 2 == 0 ? 1 : 2;
  }
};

/// The groups that one pass covers.
struct PieceSpan {
  int first;  ///< The iterations that earlier passes have made.
  int trips;
  int each;  ///< Groups in an iteration.
  int live;  ///< Of its vectors, so many exist.
};

/// Returns a pass for the whole groups, with up to `unroll` in an iteration, and one for any that is not
/// whole.
constexpr List<PieceSpan, 2> piece_spans(const Layout& layout, const PieceGroup& group, int unroll) {
  const int vectors = layout.levels[0].shape.degree / layout.machine.lanes, whole = vectors / group.vectors();
  const int each = whole == 0 ? 1 : largest_divisor(whole, unroll);
  List<PieceSpan, 2> spans{};
  if (whole > 0) spans.push({0, whole / each, each, each * group.vectors()});
  if (vectors % group.vectors() != 0) spans.push({whole / each, 1, each, vectors % group.vectors()});
  return spans;
}

/// The most values in a group.
inline constexpr int max_group_values = 2 * max_base_length({3, 32});

/// Records one pass over stored pieces.
class PieceLoop {
  const PieceGroup& group_;
  const PieceSpan span_;
  const bool descends_;
  Family family_;

 public:
  Emitter e;
  Recorder r;
  Site site;

  constexpr PieceLoop(Routine& routine, const Layout& layout, const PieceGroup& group, const PieceSpan& span,
                      bool descends = false)
      : group_(group),
        span_(span),
        descends_(descends),
        family_(layout.family(layout.stages.size - 1, span.each * group.rows, false)),
        e(routine, span.trips, 1),
        r(e, layout.z().q, layout.policy),
        site(r, layout.base_shape(), family_, {}, Side::right) {
    family_.across = group.across;
    family_.woven = group.rows == 2;
    family_.skipped = span.first * span.each * group.rows * group.across;
    for (int& across : family_.across_then) across = 1;
    for (int bit = 0; bit < floor_log2(max_lanes); ++bit) family_.lane_weight[bit] = group.lane_weight[bit];
  }

  /// Returns the place of a vector in an argument that has `count` of them for each iteration. An index past
  /// those is in the part of the next higher iteration.
  constexpr Address address(int argument, int index, int count, Element element) {
    const int bytes = e.machine.lanes * bytes_of(element), step = count * bytes;
    const int start = descends_ ? span_.first + span_.trips - 1 : span_.first;
    return {e.add_stream({argument, start * step, descends_ ? -step : step, 0}), index * bytes};
  }

  constexpr bool exists(int group, int i) const { return group * group_.vectors() + i < span_.live; }

  /// Returns the place of stored vector i of a group.
  constexpr Address stored(int argument, int group, int i, Element element) {
    return address(argument, group * group_.vectors() + i, span_.each * group_.vectors(), element);
  }

  /// Loads that vector of an operand, or gives zero past the end.
  constexpr Value load(int argument, const Operand& operand, int group, int i) {
    if (!exists(group, i)) return {};
    const Element element = stored_element(r.z.q, operand);
    const Address at = stored(argument, group, i, element);
    return r.value(operand.raw ? load_any_integer(e, at, element, r.z.q)
                               : e.load(at, element, r.z.canonical()));
  }

  /// Loads a group's pieces apart, row after row.
  constexpr void load_apart(Value* values, int argument, const Operand& operand, int group) {
    for (int i = 0; i < group_.vectors(); ++i) values[i] = load(argument, operand, group, i);
    part(values);
  }

  /// Stores a group's vectors as a polynomial's are, but for those past the end.
  constexpr void store(const Value* values, int argument, bool centered, int group) {
    const Element element = element_of(coefficient_bytes(r.z.q), centered);
    for (int i = 0; i < group_.vectors() && exists(group, i); ++i)
      e.store(stored(argument, group, i, element), element, r.reducer.result(r.word(values[i]), centered));
  }

  /// From a group's stored order to its pieces apart,
  constexpr void part(Value* values) {
    for (const ShuffleRound& round : group_.parting) shuffle(values, round);
  }
  /// and back.
  constexpr void join(Value* values) {
    for (const ShuffleRound& round : group_.joining) shuffle(values, round);
  }

 private:
  constexpr void shuffle(Value* values, const ShuffleRound& round) {
    const int half = group_.vectors() / 2;
    Value old[max_group_values] = {};
    for (int i = 0; i < 2 * half; ++i) old[i] = values[i];
    for (int i = 0; i < half; ++i) {
      const int apart[2] = {i, half + i}, adjacent[2] = {2 * i, 2 * i + 1};
      const int *from = round.reversed ? adjacent : apart, *to = round.reversed ? apart : adjacent;
      for (int side = 0; side < 2; ++side) {
        const Primitive zip = side == 0 ? Primitive::zip_low : Primitive::zip_high;
        values[to[side]] = round.level < 0
                               ? r.shuffle(Primitive::unzip_words, old[from[0]], old[from[1]], side)
                               : r.shuffle(zip, old[from[0]], old[from[1]], round.level);
      }
    }
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
