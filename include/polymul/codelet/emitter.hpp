// Builds one pass from primitives, tracking ranges and sharing repeated work.
#pragma once

#include <polymul/codelet/assembler.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The result of a primitive. The default is no result.
struct Word {
  int id;
};

class Emitter {
 public:
  /// Starts a pass of `routine` whose loops run `outer` and `inner` times.
  constexpr Emitter(Routine& routine, int outer, int inner)
      : machine(routine.machine),
        any(lane_range(routine.machine.bits)),
        routine_(routine),
        pass_(routine.passes[routine.passes.push({})]) {
    // The recorder cannot pause here, so the pass before cannot wait either.
    if (routine.progress.has_draft()) routine.progress.limited = false, Assembler::resume(routine);
    pass_.outer = outer;
    pass_.inner = inner;
    pass_.table.bits = machine.bits;
    pass_.table.iterations = outer;
  }

  const Machine& machine;
  const Range any;  ///< Every value of a lane.

  /// Equal streams share a pointer.
  constexpr int add_stream(Stream stream) {
    if (pass_.inner == 1) stream.inner = 0;
    for (int s = 0; s < pass_.streams.size; ++s) {
      if (pass_.streams[s] == stream) return s;
    }
    return pass_.streams.push(stream);
  }
  constexpr int add_family(const Family& family) { return pass_.table.families.push(family); }
  constexpr void set_index_table(const IndexTable& table) { pass_.indices = table; }
  constexpr void set_reach(int operations) { pass_.reach = operations; }
  constexpr void order_on_demand() { pass_.on_demand = true; }
  constexpr int iterations() const { return pass_.outer; }
  constexpr void count_reduction() { ++reductions_; }

  constexpr Range range(Word w) const { return ops_[w.id].range; }

  /// Records that w lies in `range`, which the caller has proved.
  constexpr Word assume(Word w, Range range) {
    if (!any.contains(range)) fail("a value of the plan overflows its lane");
    ops_[w.id].range = range;
    return w;
  }

  /// The same for a constant, whose range may be known better already.
  constexpr Word narrow(Word w, Range range) { return is_literal(w) ? w : assume(w, range); }
  constexpr bool is_literal(Word w) const { return ops_[w.id].kind == Primitive::literal; }

  constexpr Word load(Address at, Element element, Range range) {
    return indexed(
        push({Primitive::load, static_cast<int>(element), 0, 0, 0, at.stream, at.offset, range, 0}), at);
  }
  constexpr void store(Address at, Element element, Word w) {
    indexed(push({Primitive::store, static_cast<int>(element), 0, w.id, 0, at.stream, at.offset, any, 0}),
            at);
  }
  constexpr Word broadcast(int stream, int offset, Range range) {
    return paired(shared({Primitive::broadcast, 0, 0, 0, 0, stream, offset, range, 0}));
  }
  /// Returns a load that is made anew, or any other word as it is.
  constexpr Word again(Word w) {
    const Op op = ops_[w.id];
    return op.kind == Primitive::load && op.stream < max_arguments ? push(op) : w;
  }

  /// Where an instruction can read memory, g++ repeats a load for each use. This keeps it from that.
  constexpr Word keep(Word w) {
    Op& op = ops_[w.id];
    if (machine.folds_loads && op.kind == Primitive::load && element_in(op.variant) == machine.lane())
      op.variant |= form::kept;
    return w;
  }
  /// Loads two lanes into every two. Needs a `broadcast_width` of 2, and a place that the pass does not
  /// write.
  constexpr Word load_pair(Address at, Range range) {
    return push({Primitive::broadcast, 0, 0, 0, 0, at.stream, at.offset, range, 0});
  }
  /// Pooled literals of a different `role` stay apart even if they happen to be equal, so that channels can
  /// still share their code.
  constexpr Word literal(Int value, int role = 0) {
    value = wrap(value, machine.bits);
    return paired(shared(
        {Primitive::literal, 0, 0, 0, 0, machine.pools_literals ? role : 0, value, {value, value}, 0}));
  }
  /// Needs 16-bit lanes.
  constexpr Word broad_literal(Int low, Int high) {
    low = wrap(low, 16), high = wrap(high, 16);
    return shared({Primitive::literal, 1, 0, 0, 0, 0, high * 65536 + (low & 65535),
                   Range{low, low} | Range{high, high}, 0});
  }

  /// Loads both parts of `scale` times a power of the unit that a family has in a row. If `broad`, loads the
  /// two as one broad lane, for the even lanes and again for the odd.
  constexpr void constant(int family, int row, int power, Int scale, Precompute precompute, bool broad,
                          Word* parts) {
    Table& table = pass_.table;
    const Family& source = table.families.items[family];
    int index = table.by_column.size - 1;
    for (const Column* c = table.by_column.items; index >= 0; --index) {
      if (c[index].row == row && c[index].family == family && c[index].scale == scale &&
          c[index].power == power)
        break;
    }
    const bool per_lane = source.across > 1;
    if (index < 0) {
      const int width = per_lane ? machine.lanes : broad ? 1 : machine.broadcast_width;
      index = table.by_column.push({family, row, power, scale, precompute, 0, width, broad});
    }
    const int variant = per_lane ? static_cast<int>(machine.lane()) : broad ? 1 : 0;
    for (int part = 0; part < 2; ++part) {
      parts[part] = shared({per_lane ? Primitive::load : Primitive::broadcast, variant, 0, 0, 0, table_stream,
                            2 * index + (broad && !per_lane ? 0 : part), any, 0});
      if (!per_lane || source.lane_weight[0] == 0) paired(parts[part]);
    }
  }

  constexpr Word add(Word a, Word b) { return bounded(Primitive::add, a, b, or_any(range(a) + range(b))); }
  constexpr Word sub(Word a, Word b) { return bounded(Primitive::sub, a, b, or_any(range(a) - range(b))); }
  /// Mod a power of two there are long plain sums, which the compiler may regroup. If it may not, equal ones
  /// are shared here.
  constexpr Word wrapping(Primitive kind, Word a, Word b) {
    const Op op{kind, 1, 0, a.id,
                b.id, 0, 0, or_any(kind == Primitive::add ? range(a) + range(b) : range(a) - range(b)),
                0};
    return machine.registers > 0 ? shared(op) : push(op);
  }
  constexpr Word mul_low(Word a, Word b) { return apply(Primitive::mul_low, a, b); }
  constexpr Word mul_nearest(Word a, Word b) { return apply(Primitive::mul_nearest, a, b); }
  constexpr Word mul_round(Word a, Word b) {
    return apply(Primitive::mul_round, a, b, range(a).low == any.low && range(b).low == any.low ? 1 : 0);
  }
  constexpr Word mul_high(Word a, Word b) {
    return push({Primitive::mul_high, paired_[b.id] ? 1 : 0, 0, a.id, b.id, 0, 0, any, 0});
  }
  constexpr Word bit_and(Word a, Word b) { return apply(Primitive::bit_and, a, b); }
  constexpr Word min_unsigned(Word a, Word b) { return apply(Primitive::min_unsigned, a, b); }
  constexpr Word greater(Word a, Word b) { return bounded(Primitive::greater, a, b, {-1, 0}); }
  constexpr Word shift_left(Word a, int count) {
    const Range r = range(a);
    return push(
        {Primitive::shift_left, 0, 0, a.id, 0, 0, count, or_any({r.low << count, r.high << count}), 0});
  }
  constexpr Word shift_right(Word a, int count) {
    const Range r = range(a);
    return push({Primitive::shift_right, 0, 0, a.id, 0, 0, count, {r.low >> count, r.high >> count}, 0});
  }

  constexpr Word apply(Primitive kind, Word a, Word b, int variant = 0) {
    return push({kind, variant, 0, a.id, b.id, 0, 0, any, 0});
  }

  /// Returns `sum` plus a product, as one primitive.
  constexpr Word accumulate(Primitive kind, Word sum, Word a, Word b) {
    return push({kind, form::adds, 0, a.id, b.id, 0, 0, any, sum.id});
  }

  /// Applies a primitive that only moves lanes. Asking twice records it once.
  constexpr Word shuffle(Primitive kind, Word a, Word b, int variant = 0) {
    const Op &x = ops_[a.id], &y = ops_[b.id];
    if (x.kind == Primitive::literal && y.kind == Primitive::literal && x.variant + y.variant == 0) {
      if (a.id == b.id) return a;
      if ((kind == Primitive::zip_low || kind == Primitive::zip_high) && variant == 0 &&
          machine.broadcast_width == 2)
        return broad_literal(x.immediate, y.immediate);
    }
    const bool unary = kind == Primitive::lane || kind == Primitive::swap_pairs || machine.is_scalar();
    return shared({kind, variant, 0, a.id, unary ? 0 : b.id, 0, 0, range(a) | range(b), 0});
  }

  /// Ends the pass. It may stay a `Draft` until a later installment.
  constexpr void finish() {
    Progress& progress = routine_.progress;
    progress.statements += statements_for(Phase::record, machine, size_);
    progress.draft.pass = static_cast<int>(&pass_ - routine_.passes.items);
    progress.draft.reductions = reductions_;
    Assembler(routine_, {machine, pass_, ops_, indexed_, uses_, size_}).run(Phase::order);
  }

 private:
  static constexpr int buckets = 509;

  constexpr Range or_any(Range r) const { return any.low <= r.low && r.high <= any.high ? r : any; }

  constexpr Word bounded(Primitive kind, Word a, Word b, Range range) {
    return push({kind, 0, 0, a.id, b.id, 0, 0, range, 0});
  }

  constexpr Word paired(Word w) {
    paired_[w.id] = true;
    return w;
  }

  constexpr Word push(const Op& op) {
    if (size_ == max_codelet) fail("a step of the plan is too large for one codelet");
    ops_[size_] = op;
    return {size_++};
  }

  /// Pushes `op` unless an equal one exists. Until `finish`, `result` chains the operations of a bucket.
  constexpr Word shared(Op op) {
    int& head = bucket_[(op.a * 31 + op.b * 7 + (op.immediate & 0xFFFFF)) % buckets];
    for (int i = head; i != 0; i = ops_[i].result) {
      const Op& old = ops_[i];
      if (old.kind == op.kind && old.a == op.a && old.b == op.b && old.immediate == op.immediate &&
          old.variant == op.variant && old.stream == op.stream)
        return {i};
    }
    op.result = head;
    head = size_;
    return push(op);
  }

  constexpr Word indexed(Word w, const Address& at) {
    if (at.unit != 0) indexed_[w.id] = {at.unit, at.entry};
    return w;
  }

  Routine& routine_;
  Pass& pass_;
  Op ops_[max_codelet]{};
  bool paired_[max_codelet]{};  ///< True if lanes 2i and 2i + 1 are known to be equal.
  Indexing indexed_[max_codelet]{};
  int uses_[max_codelet]{};
  int bucket_[buckets]{};
  int size_ = 1;
  int reductions_ = 0;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
