// Models what a whole operation takes under a recorded plan: cycles, scratch, flash and stack.
#pragma once

#include <algorithm>
#include <vector>

#include <polymul/recorded/stack.hpp>

#include "usage.hpp"

namespace command {

/// In the units of `Machine::cost`.
inline constexpr int cost_per_cycle = 16;

class Figures {
 public:
  using Int = engine::Int;

  /// `division` has the whole products of a division by f, or is null.
  Figures(const engine::Recording& recording, const engine::Recording* division, const Operation& operation)
      : machine_(recording.routines.plan.machine) {
    const engine::Usage& usage = recording.usage;
    const Int rows = operation.rows, terms = operation.terms();
    const Int sums = recording.running()
                         ? rows * engine::divide_up(operation.terms(), recording.routines.plan.capacity)
                         : rows;
    add(recording.right_transform, terms);
    add(recording.products, recording.running() ? rows * terms : rows);
    add(recording.ending, sums);
    if (division != nullptr) add(division->products, 2 * sums);

    std::size_t scratch = recording.programs.sum_bytes(
        usage.left.use, usage.right.use, static_cast<std::size_t>(recording.group()),
        division != nullptr ? division->programs.footprint.division() : 0);
    scratch = std::max(scratch, recording.scratch_bytes());
    if (recording.running()) scratch += recording.programs.sums_bytes();
    if (operation.is_matrix())
      scratch += static_cast<std::size_t>(terms) * recording.programs.images_bytes(usage.right);
    scratch_bytes = static_cast<Int>(scratch);
  }

  Int scratch_bytes = 0;
  Int table_bytes = 0;

  Int cycles() const { return engine::with_memory_cost(machine_, cost_, scratch_bytes) / cost_per_cycle; }
  Int stack_bytes() const { return scratch_bytes + static_cast<Int>(engine::frame_bytes(machine_, frame_)); }
  /// In Thumb code.
  Int flash_bytes() const { return table_bytes + bytes_of_entry + code_bytes_; }

 private:
  // These are fitted to what g++ -O2 makes.
  static constexpr Int bytes_of_entry = 400, bytes_per_pass = 100, bytes_per_ten_instructions = 38;

  void add(const engine::RunTimeProgram& program, Int times) {
    for (int i = 0; i < program.program.calls.size; ++i) {
      const engine::Call& call = program.program.calls[i];
      const engine::Routine& routine = *program.routines[static_cast<std::size_t>(i)];
      if (call.is_past) continue;
      cost_ += times * call.runs * routine.tally.cost;
      if (std::ranges::count(seen_, &routine) != 0) continue;
      table_bytes += routine.tally.table_bytes;
      frame_ = std::max(frame_, routine.tally.frame);
      for (int p = 0; p < routine.passes.size; ++p) {
        const auto has_it = [&](const engine::Routine* other) {
          return p < other->passes.size && routine.has_code_of(*other, p);
        };
        if (std::ranges::none_of(seen_, has_it)) code_bytes_ += code_bytes(routine, routine.passes[p]);
      }
      seen_.push_back(&routine);
    }
  }

  /// A primitive has about as many instructions as it takes cycles.
  static Int code_bytes(const engine::Routine& routine, const engine::Pass& pass) {
    Int instructions = 0;
    for (int i = pass.first_op; i < pass.first_op + pass.op_count; ++i)
      instructions += std::max(routine.machine.cost_of(routine.ops[i].kind) / cost_per_cycle, 1);
    return bytes_per_pass + instructions * bytes_per_ten_instructions / 10;
  }

  engine::Machine machine_;
  Int cost_ = 0, code_bytes_ = 0;
  int frame_ = 0;
  std::vector<const engine::Routine*> seen_;
};

}  // namespace command
