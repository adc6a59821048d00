// Turns the operations that a pass recorded into its codelet: drops dead work, orders the rest, and gives
// each value a slot and each constant an address.
#pragma once

#include <polymul/codelet/fusion.hpp>
#include <polymul/codelet/ordering.hpp>
#include <polymul/codelet/stalls.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

class Assembler {
 public:
  /// The graph is that of the routine's `Draft`. Slot 0 is a dummy.
  constexpr Assembler(Routine& routine, const Graph& graph)
      : routine_(routine), progress_(routine.progress), g_(graph), m_(graph.machine), pass_(graph.pass) {}

  /// Takes the graph from a phase on, to the end or as far as the installment allows.
  constexpr void run(Phase from) {
    progress_.draft.next = Phase::record;
    const Buffer<int> room(g_.size);
    const Sequence given = in_turn(g_.ops, g_.indexed, g_.size, room.data);
    if (from == Phase::schedule) return schedule(given);
    g_.count_uses();
    from == Phase::order ? order(given) : allocate(given);
  }

  /// Goes on with a routine's draft.
  static constexpr void resume(Routine& routine) {
    Pass& pass = routine.passes[routine.progress.draft.pass];
    // Fusion adds at most one operation for each.
    const int room = 2 * (routine.ops.size - pass.first_op + 1);
    const Buffer<Op> ops(room);
    const Buffer<Indexing> indexed(room);
    const Buffer<int> uses(room);
    int size = 1;
    for (const Op* op = routine.ops.items + pass.first_op; op != routine.ops.end(); ++op) {
      if (op->kind != Primitive::seek) {
        ops.data[size++] = *op;
      } else {
        indexed.data[size] = {.unit = op->variant, .entry = static_cast<int>(op->immediate)};
      }
    }
    routine.ops.size = pass.first_op;
    Assembler(routine, {routine.machine, pass, ops.data, indexed.data, uses.data, size})
        .run(routine.progress.draft.next);
  }

 private:
  /// Some of an array's operations, in an order.
  struct Sequence {
    Op* ops;
    const Indexing* indexed;
    int size;  ///< Of the array.
    int* order;
    int count;
  };

  /// Returns all but the dummy, as they stand.
  static constexpr Sequence in_turn(Op* ops, const Indexing* indexed, int size, int* order) {
    for (int i = 1; i < size; ++i) order[i - 1] = i;
    return {.ops = ops, .indexed = indexed, .size = size, .order = order, .count = size - 1};
  }

  /// Returns true if a phase goes ahead. Otherwise its input is now the routine's draft.
  constexpr bool starts(Phase phase, const Sequence& input) {
    const Int statements = statements_for(phase, m_, input.count);
    const int seeks = pass_.indices.iterations == 0 ? 0 : pass_.indices.entries();
    if (progress_.affords(statements) || routine_.ops.size + input.count + seeks > routine_.ops.capacity) {
      progress_.statements += statements;
      return true;
    }
    const Buffer<int> number(input.size);
    pass_.first_op = routine_.ops.size;
    for (int k = 0; k < input.count; ++k) {
      const int i = input.order[k];
      if (const Indexing at = input.indexed[i]; at.unit != 0)
        routine_.ops.push({Primitive::seek, at.unit, 0, 0, 0, 0, at.entry, {}, 0});
      Op op = input.ops[i];
      op.a = number.data[op.a], op.b = number.data[op.b], op.c = number.data[op.c];
      routine_.ops.push(op);
      number.data[i] = k + 1;
    }
    progress_.draft.next = phase;
    return false;
  }

  constexpr void order(const Sequence& recorded) {
    if (!starts(Phase::order, recorded)) return;
    place_columns();
    place_constants();
    if (m_.few_registers) raise_pointers();
    if (m_.fuses()) Fusion(g_).run();
    const Ordering ordering(g_);
    Sequence ordered = recorded;
    ordered.size = g_.size, ordered.order = ordering.order.data, ordered.count = ordering.count;
    allocates_ = fits_an_installment(Phase::allocate, m_, ordered.count) &&
                 !m_.compiler_allocates(routine_.ops.size + ordered.count);
    allocates_ ? allocate(ordered) : append(ordered);
  }

  constexpr void allocate(const Sequence& ordered) {
    if (!starts(Phase::allocate, ordered)) return;
    const Allocation allocation(g_, ordered.order, ordered.count);
    pass_.hoisted = allocation.hoisted, pass_.spills = allocation.spills;
    progress_.draft.registers = allocation.budget;
    const Buffer<int> room(allocation.count);
    schedule(in_turn(allocation.steps.data, allocation.indexed.data, allocation.count, room.data));
  }

  constexpr void schedule(const Sequence& steps) {
    if (!starts(Phase::schedule, steps)) return;
    Stalls stalls(m_, steps.ops, steps.size, pass_.hoisted, progress_.draft.registers, steps.order);
    if (m_.stall > 0) stalls.gather_loads();
    if (m_.schedule == Schedule::overlap && fits_an_installment(Phase::schedule, m_, steps.count))
      stalls.alternate_units();
    append(steps);
  }

  /// Lays out an iteration's entries, whole vectors first so that they stay aligned.
  constexpr void place_columns() {
    Table& table = pass_.table;
    for (Column& column : table.by_column) {
      if (column.width == m_.lanes) column.offset = table.stride, table.stride += 2 * column.width;
    }
    const int alignment = table.stride > 0 || m_.has(Primitive::lane) ? m_.lanes : 1;
    for (Column& column : table.by_column) {
      if (column.width != m_.lanes) column.offset = table.stride, table.stride += 2 * column.width;
    }
    table.stride = round_up(table.stride, alignment);
  }

  /// A vector literal is read from memory: compilers would otherwise build it from an integer register, or
  /// replace a product with it by slower shifts.
  constexpr void place_constants() {
    List<Int, 2048>& literals = routine_.literals;
    pass_.first_literal = literals.size;
    for (int i = 1; i < g_.size; ++i) {
      Op& op = g_.ops[i];
      if (g_.uses[i] == 0 || op.a != 0) continue;
      if (op.stream == table_stream) {
        const Column& column = pass_.table.by_column.items[op.immediate / 2];
        op.immediate = (column.offset + op.immediate % 2 * column.width) * m_.lane_bytes();
      } else if (op.kind == Primitive::literal && m_.pools_literals) {
        const int at = literals.push(wrap(op.immediate, m_.bits)) - pass_.first_literal;
        if (m_.broadcast_width == 2) literals.push(op.variant == 1 ? op.immediate >> 16 : op.immediate);
        op.kind = Primitive::broadcast, op.stream = literal_stream, op.immediate = Int{at} * m_.lane_bytes();
        // With more lanes, an entry is a broad lane either way.
        if (!m_.is_scalar()) op.variant = 0;
      }
    }
    while (m_.has(Primitive::lane) && literals.size % m_.lanes != 0) literals.push(0);
    pass_.literal_count = literals.size - pass_.first_literal;
  }

  /// A stream that reaches a little too far for one pointer starts higher, and also reaches back.
  constexpr void raise_pointers() {
    Int highest[max_arguments] = {};
    const auto is_access = [](const Op& op) {
      return op.kind <= Primitive::broadcast && op.stream < max_arguments;
    };
    for (const Op* op = g_.ops + 1; op != g_.ops + g_.size; ++op) {
      if (is_access(*op)) highest[op->stream] = larger(highest[op->stream], op->immediate);
    }
    const auto rise = [&](int s) {
      return highest[s] >= near_bytes && highest[s] % near_bytes < near_bytes_back ? near_bytes_back : 0;
    };
    for (Op* op = g_.ops + 1; op != g_.ops + g_.size; ++op)
      op->immediate -= is_access(*op) ? rise(op->stream) : 0;
    for (int s = 0; s < pass_.streams.size; ++s) pass_.streams[s].offset += rise(s);
  }

  /// Copies operations to the routine, reusing slots. That ends the pass.
  constexpr void append(const Sequence& sequence) {
    const auto [ops, indexed, size, order, count] = sequence;
    const Buffer<int> last_use(size), slot_of(size), free(size);
    int *const last = last_use.data, *const slot = slot_of.data;
    for (int k = 0; k < count; ++k) {
      const Op& op = ops[order[k]];
      last[op.a] = last[op.b] = last[op.c] = k;
    }
    last[0] = count;
    for (int k = 0; k < pass_.hoisted; ++k) last[order[k]] = count;
    pass_.first_op = routine_.ops.size;
    int free_count = 0, slot_count = 1;
    for (int k = 0; k < count; ++k) {
      const int i = order[k];
      Op& op = ops[i];
      if (last[op.a] == k) free.data[free_count++] = slot[op.a], last[op.a] = count;
      if (last[op.b] == k) free.data[free_count++] = slot[op.b], last[op.b] = count;
      if (last[op.c] == k) free.data[free_count++] = slot[op.c];
      if (op.kind != Primitive::store && op.kind != Primitive::spill)
        slot[i] = free_count > 0 ? free.data[--free_count] : slot_count++;
      op.result = slot[i], op.a = slot[op.a], op.b = slot[op.b], op.c = slot[op.c];
      if (const Indexing at = indexed[i]; at.unit != 0) {
        routine_.ops.push(
            {Primitive::seek, at.unit, 0, 0, 0, op.stream, Int{at.entry} * m_.lane_bytes(), {}, 0});
        op.stream = sought_stream;
      }
      routine_.ops.push(op);
    }
    pass_.op_count = routine_.ops.size - pass_.first_op;
    pass_.slot_count = slot_count;
    tally(progress_.draft.reductions);
  }

  constexpr void tally(int reductions) {
    const Op* const ops = routine_.ops.items + pass_.first_op;
    Int body = m_.loop, before = 0;
    for (int k = 0; k < pass_.op_count; ++k) {
      const Op& op = ops[k];
      const bool stalls = reads_memory(op) && (k == 0 || !reads_memory(ops[k - 1]));
      const int extra = op.c != 0 ? m_.accumulate : stalls ? m_.stall : 0;
      (k < pass_.hoisted ? before : body) += m_.cost_of(op.kind) + extra;
    }
    // The compiler's spills are not in the list. Each operation takes one as often as its values find no
    // register.
    if (!allocates_ && m_.registers > 0 && pass_.slot_count > m_.registers) {
      const Int spill = m_.cost_of(Primitive::spill) + m_.cost_of(Primitive::unspill);
      body += pass_.op_count * spill * (pass_.slot_count - m_.registers) / pass_.slot_count;
    }
    const Int trips = Int{pass_.outer} * pass_.inner, rounds = pass_.inner > 1 ? pass_.outer : 1;
    const int table_lanes = pass_.table.lanes() + pass_.indices.lanes() + pass_.literal_count;
    // `frame_bytes` trusts such a machine's count, but a compiler may keep two copies of a value.
    const int frame = m_.registers > 0 && !allocates_ ? 2 * pass_.slot_count + m_.registers
                                                      : pass_.slot_count + pass_.spills;
    routine_.tally += {body * trips + (before + m_.loop) * rounds + m_.call,
                       (pass_.op_count - pass_.hoisted) * trips + pass_.hoisted * rounds, reductions * trips,
                       Int{table_lanes} * m_.lane_bytes(), frame};
  }

  Routine& routine_;
  Progress& progress_;
  Graph g_;
  const Machine& m_;
  Pass& pass_;
  bool allocates_ = true;  ///< False if the compiler does.
};

}  // namespace polymul::detail::inline POLYMUL_ISA
