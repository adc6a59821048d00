// A routine is a list of passes, and a pass is two nested loops over one codelet.
#pragma once

#include <polymul/codelet/index_table.hpp>
#include <polymul/codelet/progress.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A pointer that moves with the loops: argument + offset + i·outer + j·inner, all in bytes.
struct Stream {
  int argument;
  int offset;
  int outer;
  int inner;

  friend constexpr bool operator==(const Stream&, const Stream&) = default;
};

inline constexpr int max_arguments = 18;

/// The streams that read a pass's `Table`, its literals and its `IndexTable`, the one that `seek` sets, and
/// that of spills.
inline constexpr int table_stream = max_arguments;
inline constexpr int literal_stream = max_arguments + 1;
inline constexpr int index_stream = max_arguments + 2;
inline constexpr int sought_stream = max_arguments + 3;
inline constexpr int spill_stream = max_arguments + 4;
inline constexpr int stream_count = max_arguments + 5;

/// A stream plus `offset` bytes, plus `unit` bytes times an entry of the index table if `unit` is not 0.
struct Address {
  int stream;
  int offset;
  int unit = 0;
  int entry = 0;
};

struct Pass {
  int outer;
  int inner;
  List<Stream, max_arguments> streams;
  int clear_bytes;  ///< If not 0, the pass has no codelet, and zeroes this many bytes of stream 0.
  int first_op;
  int op_count;
  int hoisted;  ///< The first operations need to run only before the innermost loop that repeats.
  int reach;    ///< If not 0, an operation that is ready may pass so many that wait, on any machine.
  /// True if a sum waits for its first use, and unrelated work is kept apart, on any machine.
  bool on_demand;
  int slot_count;
  int spills;
  int first_literal;
  int literal_count;
  Table table;
  IndexTable indices;

  /// A pass with one loop runs it as the inner one.
  constexpr int outer_trips() const { return inner == 1 ? 1 : outer; }
  constexpr int inner_trips() const { return inner == 1 ? outer : inner; }

  /// Returns how far stream s moves, in bytes, with the inner loop or with the outer. The two after the
  /// pass's own stand for its tables. The entries of both are lanes, whose width `table` has even if it is
  /// empty.
  constexpr int step(int s, bool inside) const {
    const int lane_bytes = table.bits / 8;
    const Stream stream = s < streams.size    ? streams[s]
                          : s == streams.size ? Stream{0, 0, table.stride * lane_bytes, 0}
                                              : Stream{0, 0, 0, indices.stride() * lane_bytes};
    return inside == (inner == 1) ? stream.outer : stream.inner;
  }
};

/// What a routine costs, summed over its loops.
struct Tally {
  Int cost;  ///< In the units of `Machine::cost`.
  Int primitives;
  Int reductions;
  Int table_bytes;
  int frame;  ///< The most values that a pass holds, in registers or on the stack.

  constexpr Tally& operator+=(const Tally& other) {
    cost += other.cost;
    primitives += other.primitives;
    reductions += other.reductions;
    table_bytes += other.table_bytes;
    frame = larger(frame, other.frame);
    return *this;
  }
};

inline constexpr int max_codelet = 12000;

struct Routine {
  Machine machine;
  List<Pass, 56> passes;
  List<Op, max_codelet + 4000> ops;
  List<Int, 2048> literals;  ///< `Machine::broadcast_width` lanes for each.
  Range output;              ///< Holds every lane that the routine leaves in argument 0.
  Tally tally;
  Progress progress;

  /// Appends a pass that zeroes bytes [begin, end) of an argument.
  constexpr void clear(int argument, int begin, int end) {
    if (begin >= end) return;
    Pass& pass = passes[passes.push({})];
    pass.streams.push({argument, begin, 0, 0});
    pass.clear_bytes = end - begin;
    tally.cost += Int{divide_up(end - begin, machine.vector_bytes())} * machine.cost_of(Primitive::store);
  }

  /// Returns the last pass that uses an argument, or -1.
  constexpr int last_pass_on(int argument) const {
    for (int index = passes.size - 1; index >= 0; --index) {
      for (const Stream& stream : passes[index].streams) {
        if (stream.argument == argument) return index;
      }
    }
    return -1;
  }
  constexpr bool uses(int argument) const { return last_pass_on(argument) >= 0; }

  /// True if a pass differs from the other routine's only in the contents of its tables.
  constexpr bool has_code_of(const Routine& other, int index) const {
    const Pass &p = passes[index], &q = other.passes[index];
    bool same = p.op_count == q.op_count && p.hoisted == q.hoisted && p.outer == q.outer &&
                p.inner == q.inner && p.streams.size == q.streams.size && p.table.stride == q.table.stride &&
                p.indices.stride() == q.indices.stride();
    for (int s = 0; same && s < p.streams.size; ++s) same = p.streams[s] == q.streams[s];
    for (const Op *x = ops.items + p.first_op, *end = x + p.op_count, *y = other.ops.items + q.first_op;
         same && x != end; ++x, ++y) {
      same = x->kind == y->kind && x->variant == y->variant && x->result == y->result && x->a == y->a &&
             x->b == y->b && x->c == y->c && x->stream == y->stream && x->immediate == y->immediate;
    }
    return same;
  }

  template <class Lane>
  constexpr void fill_literals(const Pass& pass, Lane* out) const {
    for (int i = 0; i < pass.literal_count; ++i)
      out[i] = static_cast<Lane>(literals.items[pass.first_literal + i]);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
