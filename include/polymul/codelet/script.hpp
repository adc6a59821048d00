// A pass as plain data, for an emulator. One emulator serves every ring, so a processor that lacks a back end
// costs no second plan and no second copy of the code.
#pragma once

#include <polymul/codelet/routine.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

constexpr bool has_immediate(Primitive kind) {
  return kind <= Primitive::literal || kind == Primitive::shift_left || kind == Primitive::shift_right;
}

/// What an emulator needs of an `Op`, in one word. An operation has a second operand or an immediate, never
/// both. `seek` has no slots, and keeps its long variant in their place.
struct Instruction {
  std::uint64_t word;

  static constexpr int slot_bits = 11;
  /// Where each field after the kind starts.
  static constexpr int stream_at = 6, variant_at = 11, result_at = 16, a_at = result_at + slot_bits,
                       last_at = a_at + slot_bits;

  constexpr Primitive kind() const { return static_cast<Primitive>(field(0, stream_at)); }
  constexpr int stream() const { return field(stream_at, variant_at - stream_at); }
  constexpr int variant() const { return field(variant_at, result_at - variant_at); }
  constexpr int result() const { return field(result_at, slot_bits); }
  constexpr int a() const { return field(a_at, slot_bits); }
  constexpr int b() const { return immediate(); }
  constexpr int immediate() const { return static_cast<int>(static_cast<Int>(word) >> last_at); }
  constexpr int unit() const { return field(result_at, 2 * slot_bits); }

  constexpr int field(int at, int bits) const { return static_cast<int>(word >> at & ((1U << bits) - 1)); }
};

struct Script {
  int outer, inner;  ///< The rounds of the two loops.
  int slot_count, spills;
  int own_streams;
  const Stream* streams;  ///< The pass's own, and then the steps through its `Table` and its `IndexTable`.
  /// Those before `codelet` run once for each round of the outer loop.
  const Instruction *begin, *codelet, *end;
};

/// `P` is a `PassOf`.
template <class P>
struct ScriptData {
  Stream streams[static_cast<unsigned>(P::pass.streams.size + 2)]{};
  Instruction instructions[static_cast<unsigned>(P::op_count)]{};

  constexpr ScriptData() {
    for (int s = 0; s < P::pass.streams.size + 2; ++s) {
      if (s < P::pass.streams.size) streams[s] = P::pass.streams[s];
      streams[s].outer = P::pass.step(s, false);
      streams[s].inner = P::pass.step(s, true);
    }
    static_assert(P::slot_count <= 1 << Instruction::slot_bits);
    Instruction* next = instructions;
    for (const Op *op = P::ops, *const end = op + P::op_count; op != end; ++op) {
      const Int middle = op->kind == Primitive::seek
                             ? Int{op->variant} << Instruction::result_at
                             : op->variant << Instruction::variant_at | op->result << Instruction::result_at |
                                   Int{op->a} << Instruction::a_at;
      next++->word = static_cast<std::uint64_t>(
          static_cast<int>(op->kind) | op->stream << Instruction::stream_at | middle |
          (has_immediate(op->kind) ? op->immediate : op->b) << Instruction::last_at);
    }
  }
};

template <class P>
inline constexpr ScriptData<P> script_data{};

template <class P>
inline constexpr Script script_of{.outer = P::outer,
                                  .inner = P::inner,
                                  .slot_count = P::slot_count,
                                  .spills = P::spills,
                                  .own_streams = P::pass.streams.size,
                                  .streams = script_data<P>.streams,
                                  .begin = script_data<P>.instructions,
                                  .codelet = script_data<P>.instructions + P::hoisted,
                                  .end = script_data<P>.instructions + P::op_count};

}  // namespace polymul::detail::inline POLYMUL_ISA
