// Moves steps that have their registers, so that an in-order processor waits less.
#pragma once

#include <polymul/codelet/allocation.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

constexpr bool reads_memory(const Op& op) { return op.a == 0; }

/// Each step in turn may move up, past a few that it does not depend on, where registers are free for it.
class Stalls {
 public:
  /// Takes what an `Allocation` gave. `order` lists the steps from 1 on, and is rearranged.
  constexpr Stalls(const Machine& m, const Op* steps, int count, int hoisted, int budget, int* order)
      : m_(m),
        steps_(steps),
        count_(count),
        first_(hoisted + 1),
        budget_(budget),
        order_(order),
        live_(count_),
        last_use_(count_) {}

  /// Only the first of several loads in a row stalls.
  constexpr void gather_loads() {
    count_live();
    for (int k = first_ + 1; k < count_; ++k) {
      const Op& op = steps_[k];
      if (!reads_memory(op)) continue;
      const int width = width_of(m_, op);
      for (int before = k - 2; before >= first_ - 1 && k - 1 - before < reach; --before) {
        const Op& other = steps_[order_[before]];
        if (live_.data[before] + width > budget_) break;
        if (other.kind == Primitive::spill && op.kind == Primitive::unspill &&
            other.immediate == op.immediate)
          break;
        if (!reads_memory(other)) continue;
        move_up(k, before + 1, width);
        break;
      }
    }
  }

  /// A step goes between two that would wait for each other.
  constexpr void alternate_units() {
    count_live();
    for (int k = first_ + 1; k < count_; ++k) {
      const Op& op = steps_[k];
      const int leaving = waits(order_[k - 2], k);
      int best = k - 1, least = leaving, best_growth = 0, growth = width_of(m_, op) - freed(k, k);
      for (int at = k - 2; at >= first_ && k - at < reach && may_pass(k, order_[at]); --at) {
        const int above = order_[at - 1], below = order_[at];
        growth = larger(growth, width_of(m_, op) - freed(k, below));
        if (larger(live_.data[at], live_.data[at - 1]) + growth > budget_) break;
        const int cost = waits(above, k) + waits(k, below) - waits(above, below);
        if (cost < least) best = at, least = cost, best_growth = growth;
      }
      move_up(k, best, best_growth);
    }
  }

 private:
  static constexpr int reach = 16;

  constexpr void count_live() {
    for (int k = count_ - 1, registers = 0; k >= first_; --k) {
      live_.data[k - 1] = registers;
      registers -= width_of(m_, steps_[k]);
      for (const int x : {steps_[k].a, steps_[k].b, steps_[k].c}) {
        if (x >= first_ && last_use_.data[x] == 0)
          last_use_.data[x] = k, registers += width_of(m_, steps_[x]);
      }
    }
  }

  /// Moves the latest step to a position. It holds so many more registers on the way.
  constexpr void move_up(int k, int to, int growth) {
    if (to == k - 1) return;
    for (int at = k - 1; at >= to; --at)
      order_[at] = order_[at - 1], live_.data[at] = live_.data[at - 1] + growth;
    order_[to] = k;
  }

  constexpr bool uses(int k, int x) const { return steps_[k].a == x || steps_[k].b == x || steps_[k].c == x; }

  /// Returns the registers that step k would free if it came before another.
  constexpr int freed(int k, int other) const {
    const Op& op = steps_[k];
    const auto one = [&](int x) {
      return x >= first_ && last_use_.data[x] == k && (other == k || !uses(other, x))
                 ? width_of(m_, steps_[x])
                 : 0;
    };
    return one(op.a) + (op.b != op.a ? one(op.b) : 0) + (op.c != op.a && op.c != op.b ? one(op.c) : 0);
  }

  /// Accesses to memory keep their order.
  constexpr bool may_pass(int k, int other) const {
    return !uses(k, other) && (unit(steps_[k]) != Unit::memory || unit(steps_[other]) != Unit::memory);
  }

  enum class Unit : std::uint8_t { scalar, memory, multiplier, adder };

  static constexpr Unit unit(const Op& op) {
    if (op.kind == Primitive::broadcast) return is_kept_scalar(op) ? Unit::scalar : Unit::adder;
    if (op.kind <= Primitive::unspill) return Unit::memory;
    return is_product(op.kind) ? Unit::multiplier : Unit::adder;
  }

  /// Returns 1 if the second step cannot start a cycle after the first.
  constexpr int waits(int one, int next) const {
    const Unit u = unit(steps_[one]);
    const bool is_late = (u == Unit::multiplier || u == Unit::scalar) && uses(next, one);
    return is_late || (u == unit(steps_[next]) && u != Unit::scalar) ? 1 : 0;
  }

  const Machine& m_;
  const Op* steps_;
  int count_;
  int first_;  ///< The first step that is not hoisted.
  int budget_;
  int* order_;
  Buffer<int> live_;  ///< By position in the order, the registers in use after it.
  Buffer<int> last_use_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
