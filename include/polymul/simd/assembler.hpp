// Turns the operations that a pass recorded into its codelet: drops dead work, orders the rest, and gives
// each value a slot and each constant an address.
#pragma once

#include <polymul/simd/routine.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The `unit` and `entry` of an `Address`.
struct Indexing {
  int unit;
  int entry;
};

class Assembler {
 public:
  /// Works on the routine's last pass. Operation 0 and slot 0 are dummies.
  constexpr Assembler(Routine& routine, Op* ops, int size, const Indexing* indexed)
      : routine_(routine),
        m_(routine.machine),
        pass_(routine.passes.back()),
        ops_(ops),
        size_(size),
        indexed_(indexed),
        states_(size),
        order_(size) {}

  constexpr void run(int reductions) {
    place_columns();
    choose_order(mark_live());
    const Int cost = append(), trips = Int{pass_.outer} * pass_.inner;
    const int table_lanes = pass_.table.lanes() + pass_.indices.lanes() + pass_.literal_count;
    routine_.tally +=
        {cost * trips, pass_.op_count * trips, reductions * trips, Int{table_lanes} * m_.lane_bytes()};
  }

 private:
  struct State {
    bool live;
    bool placed;
    int store;  ///< One of the stores of this value.
    int last_use;
    int slot;
  };

  /// Lays out an iteration's entries, whole vectors first so that they stay aligned.
  constexpr void place_columns() {
    Table& table = pass_.table;
    for (Column& column : table.columns) {
      if (column.width == m_.lanes) column.offset = table.stride, table.stride += 2 * column.width;
    }
    const int alignment = table.stride > 0 ? m_.lanes : 1;
    for (Column& column : table.columns) {
      if (column.width != m_.lanes) column.offset = table.stride, table.stride += 2 * column.width;
    }
    table.stride = round_up(table.stride, alignment);
  }

  /// Returns true if the pass reads an argument that it writes.
  constexpr bool mark_live() {
    State* const state = states_.data;
    unsigned read = 0, written = 0;
    for (int i = size_ - 1; i > 0; --i) {
      const Op& op = ops_[i];
      if (op.kind == Primitive::store) {
        state[i].live = true, state[op.a].store = i, written |= 1U << pass_.streams.items[op.stream].argument;
      }
      if (!state[i].live) continue;
      state[op.a].live = state[op.b].live = true;
      if (op.kind == Primitive::load && op.stream < max_arguments)
        read |= 1U << pass_.streams.items[op.stream].argument;
    }
    return (read & written) != 0;
  }

  /// Keeps few values live: a load waits for its first use, and a store follows its value at once. In place,
  /// no store may pass a load.
  constexpr void choose_order(bool in_place) {
    State* const state = states_.data;
    state[0].placed = true;
    for (int i = 1, flushed = 1; i < size_; ++i) {
      const Op& op = ops_[i];
      if (!state[i].live || state[i].placed || (op.a == 0 && op.kind != Primitive::store)) continue;
      for (; in_place && op.kind == Primitive::store && flushed < i; ++flushed) {
        if (state[flushed].live && !state[flushed].placed) place(flushed);
      }
      if (!state[op.a].placed) place(op.a);
      if (!state[op.b].placed) place(op.b);
      place(i);
      if (!in_place && state[i].store != 0) place(state[i].store);
    }
  }

  constexpr void place(int i) {
    State* const state = states_.data;
    state[i].placed = true, state[ops_[i].a].last_use = state[ops_[i].b].last_use = i,
    order_.data[count_++] = i;
  }

  /// Gives a constant its address. A vector literal is read from memory: compilers would otherwise build it
  /// from an integer register, or replace a product with it by slower shifts.
  constexpr void place_constant(Op& op) {
    if (op.stream == table_stream) {
      const Column& column = pass_.table.columns.items[op.immediate / 2];
      op.immediate = (column.offset + op.immediate % 2 * column.width) * m_.lane_bytes();
    } else if (m_.pools_literals) {
      routine_.literals.push(wrap(op.immediate, m_.bits));
      if (broadcast_width(m_) == 2)
        routine_.literals.push(op.variant == 1 ? op.immediate >> 16 : op.immediate);
      op.kind = Primitive::broadcast;
      op.stream = literal_stream;
      op.variant = 0;
      op.immediate = Int{pass_.literal_count} * m_.lane_bytes();
      pass_.literal_count += broadcast_width(m_);
    }
  }

  /// Copies the operations to the routine, reusing slots, and returns their cost.
  constexpr Int append() {
    pass_.first_op = routine_.ops.size;
    pass_.first_literal = routine_.literals.size;
    State* const state = states_.data;
    const Buffer<int> free(size_);
    int free_count = 0, slots = 1;
    Int cost = 0;
    for (int k = 0; k < count_; ++k) {
      const int i = order_.data[k];
      Op& op = ops_[i];
      if (op.a != 0 && state[op.a].last_use == i) free.data[free_count++] = state[op.a].slot;
      if (op.b != 0 && op.b != op.a && state[op.b].last_use == i) free.data[free_count++] = state[op.b].slot;
      if (op.kind != Primitive::store) state[i].slot = free_count > 0 ? free.data[--free_count] : slots++;
      op.result = state[i].slot, op.a = state[op.a].slot, op.b = state[op.b].slot;
      if (op.stream == table_stream || op.kind == Primitive::literal) place_constant(op);
      if (indexed_[i].unit != 0) {
        routine_.ops.push({Primitive::seek,
                           indexed_[i].unit,
                           0,
                           0,
                           0,
                           op.stream,
                           Int{indexed_[i].entry} * m_.lane_bytes(),
                           {}});
        op.stream = sought_stream;
        cost += m_.cost_of(Primitive::seek);
      }
      cost += m_.cost[static_cast<int>(op.kind)];
      routine_.ops.push(op);
    }
    pass_.op_count = routine_.ops.size - pass_.first_op;
    pass_.slots = slots;
    return cost;
  }

  Routine& routine_;
  const Machine& m_;
  Pass& pass_;
  Op* ops_;
  int size_;
  const Indexing* indexed_;
  Buffer<State> states_;
  Buffer<int> order_;
  int count_ = 0;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
