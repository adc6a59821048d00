// Tables of constants: described while recording, and filled afterwards.
#pragma once

#include <polymul/arith/roots.hpp>
#include <polymul/codelet/machine.hpp>
#include <polymul/support/list.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Writes the two lanes that a policy keeps for the centered constant b.
using Precompute = void (*)(Zq z, Int b, Int* parts);

/// The `Roots` of one layer, as a pass meets them. The pieces form an array [rows][across], where `across`
/// counts the pieces that share a vector.
struct Family {
  RootGroup group;
  Roots roots;
  int branches[max_steps];     ///< How many pieces step i makes of one.
  int across_then[max_steps];  ///< `across` at step i.
  int across;
  int rows_per_iteration;
  int lane_weight[floor_log2(max_lanes)];  ///< What each bit of a lane's number adds to its place in a row.
  int listed;  ///< If not 0, an exponent is instead an index into a list of this many constants.
  Int list[16];
  bool woven;   ///< True if each two rows take the pieces in turn.
  int skipped;  ///< The pieces that come before the pass's first.

  /// Returns the unit at one place in the array.
  constexpr Int at(int place) const {
    Int exponent = roots.first;
    for (int i = roots.depth - 1; i >= 0; --i) {
      const int row = place / across_then[i];
      exponent += row % branches[i] * roots.step[i];
      place = row / branches[i] * across_then[i] + place % across_then[i];
    }
    return listed != 0 ? list[exponent] : group.power(exponent);
  }

  /// True if every iteration has the same units, since they depend only on steps within it.
  constexpr bool repeats() const {
    int i = roots.depth - 1;
    for (int rows = rows_per_iteration; i >= 0 && rows % branches[i] == 0; --i) rows /= branches[i];
    while (i >= 0 && roots.step[i] == 0) --i;
    return i < 0 && skipped == 0;
  }

  /// Writes the first `count` units, at one modular product each.
  constexpr void expand(int count, Int* units) const {
    for (int place = 0; listed != 0 && place < count; ++place) units[place] = at(place);
    if (listed != 0) return;
    int counts[max_steps + 1] = {};
    counts[roots.depth] = count;
    for (int i = roots.depth - 1; i >= 0; --i) {
      counts[i] = divide_up(counts[i + 1], branches[i] * across_then[i]) * across_then[i];
    }
    const Int q = group.q, first = group.power(roots.first);
    for (int place = 0; place < counts[0]; ++place) units[place] = first;
    for (int i = 0; i < roots.depth; ++i) {
      const int width = across_then[i], fan = branches[i];
      const Int ratio = group.power(roots.step[i]);
      // Downwards, so that a unit is read before its place is taken.
      for (int old = counts[i] - 1; old >= 0; --old) {
        Int unit = units[old];
        for (int j = 0, place = old / width * fan * width + old % width; j < fan && place < counts[i + 1];
             ++j, place += width, unit = unit * ratio % q)
          units[place] = unit;
      }
    }
  }
};

/// One constant of a codelet: `scale` times a power of the unit of a row. Its two parts lie side by side.
struct Column {
  int family;
  int row;
  int power;
  Int scale;
  Precompute precompute;
  int offset;  ///< In lanes, from the start of an iteration's entries.
  int width;   ///< Lanes per part.
  bool broad;  ///< True if the two parts of each lane are kept together instead, as a broad lane.
};

/// The constants that change from one iteration of a pass's outer loop to the next.
struct Table {
  List<Family, 24> families;
  List<Column, 192> by_column;
  int bits;
  int iterations;
  int stride;  ///< Lanes per iteration.

  constexpr int lanes() const { return iterations * stride; }

  template <class Lane>
  constexpr void fill(Lane* out) const {
    for (int f = 0; f < families.size; ++f) {
      const Family& family = families[f];
      const int count = family.skipped + iterations * family.rows_per_iteration * family.across;
      const Buffer<Int> units(count + family.across);
      family.expand(count, units.data);
      for (const Column& column : by_column) {
        if (column.family == f) fill_column(column, family, units.data + family.skipped, out);
      }
    }
  }

 private:
  template <class Lane>
  constexpr void fill_column(const Column& column, const Family& family, const Int* units, Lane* out) const {
    const Zq z{family.group.q, bits};
    const int width = column.width, across = family.across, step = column.broad ? 2 : 1,
              gap = column.broad ? 1 : width;
    int place[max_lanes] = {};
    for (int lane = 1; lane < width; ++lane)
      place[lane] = place[lane & (lane - 1)] + family.lane_weight[twos_in(lane)];
    Int parts[max_lanes][2] = {};
    const int turns = family.woven ? 2 : 1, turn = column.row % turns;
    for (int i = 0; i < iterations; ++i) {
      const Int* unit = units + (i * family.rows_per_iteration + column.row - turn) * across + turn;
      for (int k = 0; k < across; ++k, unit += k < across ? turns : 0)
        column.precompute(
            z,
            centered((column.power == 1 ? *unit : power_mod(*unit, column.power, z.q)) * column.scale, z.q),
            parts[k]);
      Lane* entry = out + i * stride + column.offset;
      for (int lane = 0; lane < width; ++lane)
        entry[lane * step] = static_cast<Lane>(parts[place[lane]][0]),
                     entry[lane * step + gap] = static_cast<Lane>(parts[place[lane]][1]);
    }
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
