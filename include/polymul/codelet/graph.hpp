// The operations that a pass recorded, while the assembler works on them.
#pragma once

#include <polymul/codelet/routine.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The `unit` and `entry` of an `Address`.
struct Indexing {
  int unit;
  int entry;
};

/// Operation 0 is a dummy. There is room for what fusion adds, up to `max_codelet`.
struct Graph {
  const Machine& machine;
  Pass& pass;
  Op* ops;
  Indexing* indexed;
  int* uses;  ///< By live operations. A store has one, so 0 means dead.
  int size;

  constexpr int push(const Op& op) {
    if (size == max_codelet) fail("a step of the plan is too large for one codelet");
    ops[size] = op;
    return size++;
  }

  /// Counts uses. Needs operands to come before their users.
  constexpr void count_uses() {
    for (int i = size - 1; i > 0; --i) {
      if (ops[i].kind == Primitive::store) uses[i] = 1;
      if (uses[i] != 0) ++uses[ops[i].a], ++uses[ops[i].b], ++uses[ops[i].c];
    }
  }

  /// Gives a live operation new contents, and drops what only the old ones used.
  constexpr void replace(int i, const Op& op) {
    const Op old = ops[i];
    ops[i] = op;
    ++uses[op.a], ++uses[op.b], ++uses[op.c];
    release(old.a), release(old.b), release(old.c);
  }

  /// True for a literal or a table entry.
  constexpr bool is_constant(int i) const {
    const Op& op = ops[i];
    return op.kind == Primitive::literal || op.kind == Primitive::broadcast ||
           (op.kind == Primitive::load && op.stream >= max_arguments);
  }

  constexpr int argument(int access) const { return pass.streams.items[ops[access].stream].argument; }

  /// True if a store may overwrite what a load reads.
  constexpr bool conflict(int load, int store) const {
    const Op &x = ops[load], &y = ops[store];
    if (x.stream != y.stream) return argument(load) == argument(store);
    return x.immediate == y.immediate || indexed[load].unit != 0 || indexed[store].unit != 0;
  }

 private:
  constexpr void release(int i) {
    if (i != 0 && --uses[i] == 0) release(ops[i].a), release(ops[i].b), release(ops[i].c);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
