// Joins primitives that a back end does in one instruction, so that blocks and policies need not know of
// them.
#pragma once

#include <polymul/codelet/graph.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

class Fusion {
 public:
  constexpr explicit Fusion(Graph& graph)
      : g_(graph), m_(graph.machine), ops_(graph.ops), uses_(graph.uses) {}

  constexpr void run() {
    const int size = g_.size;
    if (m_.has(lane)) read_constants_by_vector();
    if (m_.scalar_registers > 0) take_scalars();
    if (m_.is_scalar()) mark_exact();
    if (m_.has(add_shifted)) absorb_shifts();
    for (int i = 1; i < size; ++i) {
      if (uses_[i] == 0) continue;
      const Primitive kind = ops_[i].kind;
      if (kind == add || kind == sub || kind == add_broad) {
        accumulate(i);
      } else if (is_product(kind) && m_.scalar_registers == 0) {
        absorb_shuffle(i);
      }
    }
    if (m_.has(add_shifted) && m_.accumulate == 0) join_butterflies();
  }

 private:
  using enum Primitive;

  /// One register then holds a vector of constants, and products name a lane of it.
  constexpr void read_constants_by_vector() {
    const int size = g_.size, bytes = m_.vector_bytes();
    for (int i = 1; i < size; ++i) {
      const Op op = ops_[i];
      if (uses_[i] == 0 || op.kind != broadcast || (op.stream != table_stream && op.stream != literal_stream))
        continue;
      const Int start = op.immediate / bytes * bytes;
      int vector = g_.size - 1;
      while (vector >= size && (ops_[vector].immediate != start || ops_[vector].stream != op.stream))
        --vector;
      if (vector < size)
        vector = g_.push({load, static_cast<int>(m_.lane()), 0, 0, 0, op.stream, start, any_, 0});
      g_.replace(i, {lane, static_cast<int>(op.immediate - start) / m_.lane_bytes(), 0, vector, 0, 0, 0,
                     op.range, 0});
    }
  }

  /// A constant gets a twin in an integer register, for the instructions that can take one.
  constexpr void take_scalars() {
    const int size = g_.size;
    const Buffer<int> twin(size);
    for (int i = 1; i < size; ++i) {
      Op op = ops_[i];
      const bool commutes = op.kind == add || op.kind == mul_low || (op.kind == mul_round && op.variant == 0);
      if (uses_[i] == 0 || (!commutes && op.kind != sub)) continue;
      if (commutes && ops_[op.b].kind != broadcast) op.a = ops_[i].b, op.b = ops_[i].a;
      Op constant = ops_[op.b];
      if (constant.kind != broadcast) continue;
      constant.variant = form::kept;
      if (twin.data[op.b] == 0) twin.data[op.b] = g_.push(constant);
      op.b = twin.data[op.b], op.variant = form::by_lane;
      g_.replace(i, op);
    }
  }

  constexpr void mark_exact() {
    for (Op* op = ops_ + 1; op != ops_ + g_.size; ++op) {
      if (op->kind != add && op->kind != sub && op->kind != greater) continue;
      const Range a = ops_[op->a].range, b = ops_[op->b].range;
      if (any_.contains(op->kind == add ? a + b : op->kind == sub ? a - b : b - a)) op->variant = form::exact;
    }
  }

  /// Returns the variant of `add_shifted` that does an operation's work on its operand, or -1.
  constexpr int shift_of(const Op& op) const {
    if (m_.bits == 16) return op.kind == odd_lanes ? 16 : -1;
    if (op.kind != shift_left && op.kind != shift_right) return -1;
    return op.immediate == 0 ? -1
                             : static_cast<int>(op.immediate) | (op.kind == shift_left ? form::leftward : 0);
  }

  /// A narrow lane in a whole register must not overflow.
  constexpr bool takes_shift(const Op& op) const {
    if (op.kind == add_broad) return m_.bits == 16;
    return (op.kind == add || op.kind == sub) && (m_.bits == 32 || op.variant == form::exact);
  }

  /// Absorbs a shift only if all its users can, or its operand would stay live beside it.
  constexpr void absorb_shifts() {
    const Buffer<int> takers(g_.size);
    const auto choice = [&](const Op& op) { return shift_of(ops_[op.b]) >= 0 ? op.b : op.a; };
    for (int i = 1; i < g_.size; ++i) {
      if (uses_[i] != 0 && takes_shift(ops_[i])) ++takers.data[choice(ops_[i])];
    }
    for (int i = 1; i < g_.size; ++i) {
      const Op op = ops_[i];
      if (uses_[i] == 0 || !takes_shift(op)) continue;
      const int shifted = choice(op), shift = shift_of(ops_[shifted]);
      if (shift < 0 || takers.data[shifted]-- != uses_[shifted]) continue;
      const int sign = op.kind != sub ? 0 : shifted == op.b ? form::subtracts : form::reversed;
      g_.replace(i, {add_shifted, shift | sign, 0, shifted == op.b ? op.a : op.b, ops_[shifted].a, 0, 0,
                     op.range, 0});
    }
  }

  constexpr void absorb_shuffle(int i) {
    Op op = ops_[i];
    if (op.kind == dot_pairs && ops_[op.a].kind == swap_pairs) {
      op.a = ops_[op.a].a, op.variant |= form::odd_a;
    } else if (op.kind == mul_low && m_.is_scalar() && ops_[op.a].kind == even_lanes) {
      op.a = ops_[op.a].a;
    } else if (op.kind == mul_low || op.kind == mul_half || (op.kind == mul_round && op.variant == 0)) {
      if (ops_[op.b].kind != lane) op.a = ops_[i].b, op.b = ops_[i].a;
      if (ops_[op.b].kind != lane) return;
      op.variant |= form::by_lane | ops_[op.b].variant, op.b = ops_[op.b].a;
    } else {
      return;
    }
    g_.replace(i, op);
  }

  constexpr bool is_lone_product(int i, bool broad) const {
    const Op& op = ops_[i];
    if (uses_[i] != 1 || op.c != 0 || (m_.scalar_registers > 0 && op.variant != form::by_lane)) return false;
    return broad ? op.kind == mul_broad || op.kind == dot_pairs || op.kind == mul_half
                 : op.kind == mul_low && !m_.packed;
  }

  constexpr void accumulate(int i) {
    const Op sum = ops_[i];
    if ((sum.variant & form::by_lane) != 0) return;
    const bool broad = sum.kind == add_broad, second = is_lone_product(sum.b, broad);
    if (!second && (sum.kind == sub || !is_lone_product(sum.a, broad))) return;
    Op op = ops_[second ? sum.b : sum.a];
    op.variant |= sum.kind == sub ? form::subtracts : form::adds;
    op.c = second ? sum.a : sum.b;
    op.range = sum.range;
    g_.replace(i, op);
  }

  /// With p = u·v - s·t, as Barrett's method gives it, a + p takes two accumulating products, and a - p is
  /// then 2a - (a + p). That is one instruction fewer for a butterfly.
  constexpr void join_butterflies() {
    const Buffer<int> difference(g_.size);
    for (int i = 1; i < g_.size; ++i) {
      if (uses_[i] != 0 && ops_[i].kind == sub) difference.data[ops_[i].b] = i;
    }
    for (int i = 1; i < g_.size; ++i) {
      const Op sum = ops_[i];
      if (uses_[i] == 0 || sum.kind != add) continue;
      Op product = ops_[sum.b];
      if (product.kind != mul_low || product.variant != form::subtracts || !is_lone_product(product.c, false))
        continue;
      const int twin = difference.data[sum.b];
      const bool paired = twin != 0 && ops_[twin].a == sum.a;
      if (uses_[sum.b] != (paired ? 2 : 1)) continue;
      Op first = ops_[product.c];
      first.variant = form::adds, first.c = sum.a, first.range = any_;
      g_.replace(product.c, first);
      product.range = sum.range;
      g_.replace(i, product);
      if (paired)
        g_.replace(
            twin, {add_shifted, 1 | form::leftward | form::reversed, 0, i, sum.a, 0, 0, ops_[twin].range, 0});
    }
  }

  Graph& g_;
  const Machine& m_;
  Op* ops_;
  int* uses_;
  Range any_ = lane_range(m_.bits);
};

}  // namespace polymul::detail::inline POLYMUL_ISA
