// Chooses the order of a codelet's operations.
#pragma once

#include <polymul/codelet/graph.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Keeps few values live: a load waits for its first use, and a store follows its value at once.
class Ordering {
 public:
  constexpr explicit Ordering(const Graph& graph)
      : order(graph.size), g_(graph), ops_(graph.ops), states_(graph.size), loads_(graph.size) {
    State* const state = states_.data;
    state[0].placed = true;
    unsigned read = 0, written = 0;
    for (int i = g_.size - 1; i > 0; --i) {
      const Op& op = ops_[i];
      if (g_.uses[i] == 0) {
        state[i].placed = true;
      } else if (op.kind == Primitive::store) {
        state[op.a].store = i, written |= 1U << g_.argument(i);
      } else if (op.kind == Primitive::load && op.stream < max_arguments) {
        loads_.data[load_count_++] = i, read |= 1U << g_.argument(i);
      }
    }
    in_place_ = (read & written) != 0;
    g_.machine.fuses() || g_.pass.on_demand ? by_component() : as_recorded();
    if (g_.machine.schedule == Schedule::latency || g_.pass.reach != 0)
      pipeline(g_.pass.reach != 0 ? g_.pass.reach : 64);
  }

  Buffer<int> order;
  int count = 0;

 private:
  struct State {
    bool placed;
    int store;   ///< One of the stores of this value.
    int parent;  ///< Towards the first operation of its component.
    int next;    ///< In its component.
    int ready;   ///< The cycle of its result.
  };

  /// In place, no store may pass a load.
  constexpr void as_recorded() {
    State* const state = states_.data;
    for (int i = 1, flushed = 1; i < g_.size; ++i) {
      const Op& op = ops_[i];
      if (state[i].placed || op.a == 0) continue;
      for (; in_place_ && op.kind == Primitive::store && flushed < i; ++flushed) {
        if (!state[flushed].placed) append(flushed);
      }
      if (!state[op.a].placed) append(op.a);
      if (!state[op.b].placed) append(op.b);
      append(i);
      if (!in_place_ && state[i].store != 0) append(state[i].store);
    }
  }

  constexpr void append(int i) { states_.data[i].placed = true, order.data[count++] = i; }

  constexpr int root(int i) {
    State* const state = states_.data;
    while (state[i].parent != 0) {
      if (const int above = state[state[i].parent].parent; above != 0) state[i].parent = above;
      i = state[i].parent;
    }
    return i;
  }

  constexpr void join(int user, int operand) {
    if (operand == 0 || g_.is_constant(ops_[operand].kind == Primitive::lane ? ops_[operand].a : operand))
      return;
    const int x = root(user), y = root(operand);
    if (x != y) states_.data[larger(x, y)].parent = smaller(x, y);
  }

  /// An unrolled codelet is several that share only constants. Each is finished before the next begins.
  constexpr void by_component() {
    State* const state = states_.data;
    for (int i = 1; i < g_.size; ++i) {
      if (!state[i].placed) join(i, ops_[i].a), join(i, ops_[i].b), join(i, ops_[i].c);
    }
    for (int i = g_.size - 1; i > 0; --i) {
      if (state[i].parent == 0) continue;
      State& first = state[root(i)];
      state[i].next = first.next, first.next = i;
    }
    for (int first = 1; first < g_.size; ++first) {
      for (int i = state[first].parent == 0 ? first : 0; i != 0; i = state[i].next) {
        if (!state[i].placed && !waits(ops_[i])) place(i);
      }
    }
  }

  /// True if an operation is left until another needs it.
  constexpr bool waits(const Op& op) const {
    if (op.a == 0 || op.kind == Primitive::lane) return true;
    return g_.pass.on_demand && op.kind != Primitive::store && (!is_product(op.kind) || g_.is_constant(op.b));
  }

  constexpr void place(int i) {
    State* const state = states_.data;
    const Op& op = ops_[i];
    for (int k = 0; in_place_ && op.kind == Primitive::store && k < load_count_; ++k) {
      if (!state[loads_.data[k]].placed && g_.conflict(loads_.data[k], i)) append(loads_.data[k]);
    }
    if (!state[op.c].placed) place(op.c);
    if (!state[op.a].placed) place(op.a);
    if (!state[op.b].placed) place(op.b);
    if (state[i].placed) return;
    append(i);
    if (!state[state[i].store].placed) place(state[i].store);
  }

  /// A list scheduler. In turn, each operation takes the first cycle in which its operands are ready and its
  /// unit is free. It passes at most `window` others, which bounds the registers that this costs.
  constexpr void pipeline(int window) {
    // The units take products, stores, loads and the rest. The first also takes the rest when it is free.
    constexpr int units = 4, product_latency = 6, load_latency = 5, other_latency = 3, forwarding_gain = 4;
    const Machine& m = g_.machine;
    State* const state = states_.data;
    const int horizon = 8 * count + 8;
    const Buffer<int> cycle(count), starts(horizon + 1), old(count);
    const Buffer<bool> busy(Int{units} * horizon);
    int earliest = 0, last_load = 0, end = 0;
    for (int k = 0; k < count; ++k) {
      const int i = old.data[k] = order.data[k];
      const Op& op = ops_[i];
      const bool product = is_product(op.kind), stores = op.kind == Primitive::store, loads = op.a == 0;
      if (k >= window) earliest = larger(earliest, cycle.data[k - window]);
      // An accumulating product forwards its sum to the next.
      const int addend = state[op.c].ready - (is_product(ops_[op.c].kind) ? forwarding_gain : 0);
      int t = larger(larger(state[op.a].ready, state[op.b].ready), larger(addend, earliest));
      if (stores) t = larger(t, last_load);
      bool* const unit = busy.data + Int{product ? 0 : stores ? 1 : loads ? 2 : 3} * horizon;
      const int latency = product ? product_latency : loads ? load_latency : other_latency;
      const bool twice = m.cost_of(op.kind) > 16;
      while (unit[t] || (twice && unit[t + 1])) {
        if (!product && !stores && !loads && !busy.data[t]) break;
        ++t;
      }
      (unit[t] ? busy.data : unit)[t] = true;
      if (twice) unit[t + 1] = true;
      if (loads) last_load = larger(last_load, t);
      cycle.data[k] = t, state[i].ready = t + latency;
      ++starts.data[t + 1], end = larger(end, t);
    }
    for (int t = 0; t < end; ++t) starts.data[t + 1] += starts.data[t];
    for (int k = 0; k < count; ++k) order.data[starts.data[cycle.data[k]]++] = old.data[k];
  }

  const Graph& g_;
  const Op* ops_;
  Buffer<State> states_;
  Buffer<int> loads_;
  int load_count_ = 0;
  bool in_place_ = false;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
