// Keeps an ordered codelet within the registers, so that the compiler has nothing to spill. It would store
// what can be loaded again, and put each load where it stalls.
#pragma once

#include <bit>
#include <initializer_list>

#include <polymul/codelet/graph.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

constexpr bool is_kept_scalar(const Op& op) {
  return op.kind == Primitive::broadcast && op.variant == form::kept;
}

/// Returns how many of the `Machine::registers` an operation's result takes.
constexpr int width_of(const Machine& m, const Op& op) {
  using enum Primitive;
  if (op.kind == store || op.kind == spill || is_kept_scalar(op)) return 0;
  if (op.kind == unspill) return op.variant + 1;
  return m.is_scalar() && m.bits == 32 && (op.kind == mul_broad || op.kind == add_broad) ? 2 : 1;
}

/// Belady's rule: the value that is needed latest gives up its register.
class Allocation {
 public:
  constexpr Allocation(const Graph& graph, const int* order, int length)
      : steps(Int{5} * length + 1),
        indexed(Int{5} * length + 1),
        g_(graph),
        m_(graph.machine),
        ops_(graph.ops),
        order_(order),
        length_(length),
        states_(graph.size),
        later_(Int{3} * length) {
    find_uses();
    hoist();
    for (int k = 0; k < length_; ++k) {
      if (!g_.is_constant(order_[k])) run(k);
    }
  }

  Buffer<Op> steps;  ///< Their operands name earlier steps. Step 0 is a dummy.
  Buffer<Indexing> indexed;
  int count = 1;
  int hoisted = 0;  ///< The first steps, which are constants that keep their registers throughout a loop.
  int budget = 0;   ///< The registers that are left for the others.
  int spills = 0;   ///< Places on the stack.

 private:
  struct State {
    int next;  ///< The position of its next use, or 0 if there is none.
    int last;
    int step;   ///< The step that has it in a register, or 0.
    int place;  ///< One more than its place on the stack.
    bool fixed;
    bool reloads;  ///< True if it is a load whose memory lasts as long as it is needed.
  };

  constexpr int width(int i) const { return width_of(m_, ops_[i]); }

  constexpr void find_uses() {
    State* const state = states_.data;
    const Buffer<int> stores(length_);
    int store_count = 0, live = 0;
    for (int k = length_ - 1; k >= 0; --k) {
      const int i = order_[k];
      const Op& op = ops_[i];
      if (op.kind == Primitive::store) stores.data[store_count++] = k;
      if (op.a == 0) state[i].reloads = true;
      if (g_.is_constant(i)) continue;
      for (int s = store_count - 1; op.a == 0 && s >= 0 && stores.data[s] < state[i].last; --s)
        state[i].reloads = state[i].reloads && !g_.conflict(i, order_[stores.data[s]]);
      live -= width(i);
      const int operands[3] = {op.a, op.b, op.c};
      for (int n = 0; n < 3; ++n) later_.data[3 * k + n] = state[operands[n]].next;
      for (const int x : operands) {
        if (x == 0) continue;
        if (state[x].last == 0) state[x].last = k, live += g_.is_constant(x) ? 0 : width(x);
        state[x].next = k;
      }
      pressure_ = larger(pressure_, live + scratch(op));
    }
  }

  /// A primitive that takes several instructions needs registers for itself.
  constexpr int scratch(const Op& op) const {
    if (!m_.few_registers) return 0;
    return smaller(m_.cost_of(op.kind) / 32, op.kind == Primitive::mul_broad ? 3 : 2);
  }

  /// Gives the registers that the values leave free to the constants that are used most.
  constexpr void hoist() {
    const Pass& pass = g_.pass;
    const Buffer<int> invariants(length_);
    const Buffer<int> scalars(m_.scalar_registers > 0 ? length_ : 0);
    int candidates = 0, scalar_count = 0;
    unsigned pages[stream_count] = {};  // A bit for each pointer that a stream needs.
    bool varies = false, scalars_vary = false;
    for (int k = 0; k < length_; ++k) {
      const int i = order_[k];
      const Op& op = ops_[i];
      if (op.kind <= Primitive::broadcast)
        pages[op.stream] |= 1U | 1U << (larger<Int>(op.immediate, 0) / near_bytes % 32);
      if (g_.indexed[i].unit != 0) pages[index_stream] = pages[sought_stream] = 1;
      if (!g_.is_constant(i)) continue;
      const bool literal = op.kind == Primitive::literal || op.stream == literal_stream;
      const bool lasts = literal || (op.stream == table_stream && pass.inner > 1);
      if (is_kept_scalar(op)) {
        if (lasts) scalars.data[scalar_count++] = i;
        scalars_vary = scalars_vary || !lasts;
      } else if (lasts) {
        invariants.data[candidates++] = i;
      } else {
        varies = true;
      }
    }
    const auto available = [&] {
      int pointers = 0;
      for (const unsigned used : pages) pointers += m_.few_registers ? std::popcount(used) : 0;
      return larger(m_.registers - pointers, m_.registers / 2 + 1);
    };
    const int some = available();
    pages[literal_stream] = 0;
    if (pass.inner > 1) pages[table_stream] = 0;
    const bool all = candidates + pressure_ + (varies ? 2 : 0) <= available();
    hoisted = all ? candidates : smaller(larger(some - pressure_ - 2, 0), candidates);
    budget = (all ? available() : some) - hoisted;
    fix_most_used(invariants.data, candidates, hoisted);
    const bool all_scalars = !scalars_vary && scalar_count <= m_.scalar_registers;
    const int fixed_scalars = all_scalars ? scalar_count : smaller(scalar_count, m_.scalar_registers - 4);
    fix_most_used(scalars.data, scalar_count, fixed_scalars);
    hoisted += fixed_scalars, scalar_budget_ = m_.scalar_registers - fixed_scalars;
  }

  constexpr void fix_most_used(const int* candidates, int candidate_count, int wanted) {
    State* const state = states_.data;
    for (int n = 0; n < wanted; ++n) {
      int best = 0;
      for (int c = 0; c < candidate_count; ++c) {
        const int i = candidates[c];
        if (!state[i].fixed && (best == 0 || g_.uses[i] > g_.uses[best])) best = i;
      }
      state[best].fixed = true, state[best].step = issue(best, ops_[best]);
    }
  }

  constexpr int issue(int i, const Op& op) {
    steps.data[count] = op, indexed.data[count] = g_.indexed[i];
    return count++;
  }

  constexpr void enter(int i, int step) {
    states_.data[i].step = step, resident_[residents_++] = i, occupied_ += width(i);
  }

  constexpr void leave(int i) {
    int r = 0;
    while (resident_[r] != i) ++r;
    resident_[r] = resident_[--residents_], states_.data[i].step = 0, occupied_ -= width(i);
  }

  /// Frees registers, but not those that position k reads.
  constexpr void make_room(int k, int needed) {
    State* const state = states_.data;
    while (occupied_ + needed > budget) {
      int victim = 0, best = 0;
      for (int r = 0; r < residents_; ++r) {
        const State& s = state[resident_[r]];
        const int score = (s.next - k) * (s.reloads || s.place != 0 ? 2 : 1);
        if (score > best && (scalar_budget_ == 0 || width(resident_[r]) > 0))
          best = score, victim = resident_[r];
      }
      if (victim == 0) return;
      State& s = state[victim];
      if (!s.reloads && s.place == 0) {
        s.place = free_count_ > 0 ? free_places_.data[--free_count_] : ++spills;
        steps.data[count++] = {Primitive::spill, width(victim) - 1, 0, s.step, 0, 0, s.place - 1, any_, 0};
      }
      leave(victim);
    }
  }

  constexpr void make_room_for_scalar() {
    int victim = 0, held = 0;
    for (int r = 0; r < residents_; ++r) {
      const int i = resident_[r];
      if (width(i) > 0) continue;
      if (held++ == 0 || states_.data[i].next > states_.data[victim].next) victim = i;
    }
    if (held >= scalar_budget_) leave(victim);
  }

  constexpr void fetch(int k, int i) {
    const State& s = states_.data[i];
    if (is_kept_scalar(ops_[i])) make_room_for_scalar();
    make_room(k, width(i));
    if (s.reloads) return enter(i, issue(i, ops_[i]));
    steps.data[count] = {Primitive::unspill, width(i) - 1, 0, 0, 0, 0, s.place - 1, ops_[i].range, 0};
    enter(i, count++);
  }

  constexpr void run(int k) {
    State* const state = states_.data;
    const int i = order_[k];
    Op op = ops_[i];
    const int operands[3] = {op.a, op.b, op.c};
    for (const int x : operands) {
      if (x != 0 && state[x].step == 0) fetch(k, x);
    }
    make_room(k, scratch(op));
    op.a = state[op.a].step, op.b = state[op.b].step, op.c = state[op.c].step;
    for (int n = 0; n < 3; ++n) {
      State& s = state[operands[n]];
      if (operands[n] == 0 || s.fixed || s.next != k) continue;
      s.next = later_.data[3 * k + n];
      if (s.next != 0) continue;
      leave(operands[n]);
      if (s.place != 0) free_places_.data[free_count_++] = s.place;
    }
    make_room(k, width(i));
    const int step = issue(i, op);
    if (op.kind != Primitive::store) enter(i, step);
  }

  const Graph& g_;
  const Machine& m_;
  const Op* ops_;
  const int* order_;
  int length_;
  Buffer<State> states_;
  Buffer<int> later_;  ///< For each operand at each position, the position of its use after that.
  Buffer<int> free_places_{length_};
  int free_count_ = 0;
  int pressure_ = 0;  ///< The most registers that values other than constants need.
  int resident_[40] = {};
  int residents_ = 0;
  int occupied_ = 0;
  int scalar_budget_ = 0;  ///< The integer registers for constants that are not hoisted.
  Range any_ = lane_range(m_.bits);
};

}  // namespace polymul::detail::inline POLYMUL_ISA
