// Sets up operands and buffers for routines, runs them, and reads what they leave.
#pragma once

#include <deque>

#include <polymul/recorded/recording.hpp>
#include <polymul/verify/recorded/executor.hpp>
#include <polymul/verify/recorded/findings.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

constexpr const char* name_of(const Task& task) {
  switch (task.role) {
    case Role::forward: return "forward transform";
    case Role::inverse: return "inverse transform";
    case Role::finish: return "last pass";
    case Role::piece_factor: return "shared factor";
    case Role::piece_product: return "base product";
    default: return task.adds ? "running sum" : "base product";
  }
}

class Workbench {
 public:
  Workbench(int lane_bits, Findings& findings) : algebra(lane_bits), findings_(findings) {}

  Algebra algebra;
  Circuit& circuit = algebra.circuit;

  bool sound() const { return findings_.sound(); }
  void note(Claim claim, const Message& cause) { findings_.note(claim, cause); }

  Memory buffer(Int bytes) { return {buffers_.emplace_back(bytes / 2)}; }

  Array<int> inputs(int count, const Bounds& bounds) {
    Array<int> nodes(count);
    for (int& node : nodes) node = circuit.add_input(bounds);
    return nodes;
  }

  /// Returns a polynomial mod q as it is stored, with its padding.
  Memory stored(const Array<int>& nodes, Int q) {
    const int bytes = coefficient_bytes(q), size = padded(nodes.count()) * bytes;
    const Memory memory = buffer(size);
    memory.clear(0, size);
    for (int i = 0; i < nodes.count(); ++i) memory.put(Int{i} * bytes, bytes, nodes[i]);
    return memory;
  }

  /// Runs a routine that works mod each of `moduli`.
  void run(const char* name, const Routine& routine, const Array<Int>& moduli,
           const std::vector<Memory>& arguments, const Intent::Lifts& lifts = {}) {
    if (!sound()) return;
    algebra.intent = {moduli, moduli.count() == 1 && is_power_of_two(moduli[0]), lifts};
    algebra.place = {name, moduli.back()};
    note(Claim::overflow, Executor(algebra, routine).run(arguments));
    findings_.note_peak(algebra.peak, algebra.bits);
  }

  /// Runs a program. `make(call, routine, arguments)` runs each routine.
  template <class Make>
  void run(const RunTimeProgram& program, const RunTimeAreas<Memory>& areas, const Make& make) {
    struct Caller {
      Workbench& bench;
      const RunTimeAreas<Memory>& areas;
      const Make& run;

      Memory locate(const detail::Place& place) const {
        const Memory& area = areas.of(place);
        if (!area.has(place.offset, place.bytes))
          bench.note(Claim::overflow, say("a buffer lies outside its memory"));
        if (!bench.sound()) return {};
        const Memory memory = area.from(place.offset).first(place.bytes);
        if (place.fresh) memory.forget();
        return memory;
      }
      void clear(const Memory& memory, int bytes) const {
        if (!memory.has(0, bytes)) bench.note(Claim::overflow, say("more than a buffer is zeroed"));
        if (bench.sound()) memory.clear(0, bytes);
      }
    } caller{*this, areas, make};
    program.run_on(caller);
  }

  /// Returns the nodes in the first `count` elements, each of which must have one.
  Array<int> read(const Memory& memory, int count, int bytes) {
    Array<int> nodes(count);
    for (int i = 0; i < count && sound(); ++i) {
      const std::optional<int> node = memory.get(Int{i} * bytes, bytes);
      if (!node) note(Claim::product, say("coefficient ", i, " is never written"));
      if (node && *node < 0) note(Claim::overflow, algebra.suspicions[-*node].text());
      nodes[i] = node.value_or(Circuit::zero);
    }
    return nodes;
  }

  /// The same for a stored polynomial, which must be in [0, q) or `centered`, with zeros after it.
  Array<int> read_stored(const Memory& memory, int count, Int q, bool centered = false) {
    Array<int> nodes = read(memory, padded(count), coefficient_bytes(q));
    const Bounds residues = centered ? Bounds::centered(q) : Bounds{0, q - 1};
    for (int i = 0; i < nodes.count() && sound(); ++i) {
      const Bounds bounds = circuit[nodes[i]].bounds(), goal = i < count ? residues : Bounds{0, 0};
      if (!goal.holds(bounds))
        note(Claim::overflow,
             say("coefficient ", i, " is left in ", bounds.text(), ", not in ", goal.text()));
    }
    nodes.resize(static_cast<std::size_t>(count));
    return nodes;
  }

 private:
  Findings& findings_;
  std::deque<Array<Cell>> buffers_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
