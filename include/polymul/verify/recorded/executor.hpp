// Runs a routine on symbols, lane by lane, with the constants of its tables.
#pragma once

#include <algorithm>
#include <utility>

#include <polymul/codelet/routine.hpp>
#include <polymul/verify/recorded/primitives.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// Two bytes of memory. An element holds a node's low bits.
struct Cell {
  enum class Part : std::uint8_t { unwritten, cleared, whole, first, second };

  Part part = Part::unwritten;
  int node = 0;  ///< If negative, minus the number of a suspicion.
};

struct Memory {
  std::span<Cell> cells;

  Memory from(Int byte) const { return {cells.subspan(static_cast<std::size_t>(byte / 2))}; }
  Memory first(Int bytes) const { return {cells.first(static_cast<std::size_t>(bytes / 2))}; }
  bool has(Int byte, Int bytes) const {
    return byte >= 0 && byte % 2 == 0 && byte + bytes <= 2 * std::ssize(cells);
  }

  void put(Int byte, int bytes, int node) const {
    Cell* const cell = cells.data() + byte / 2;
    cell[0] = {bytes == 2 ? Cell::Part::whole : Cell::Part::first, node};
    if (bytes == 4) cell[1] = {Cell::Part::second, node};
  }

  void clear(Int byte, Int bytes) const {
    std::fill_n(cells.data() + byte / 2, bytes / 2, Cell{Cell::Part::cleared, 0});
  }

  void forget() const { std::fill(cells.begin(), cells.end(), Cell{}); }

  /// Returns nothing unless the bytes were written as one element, or cleared.
  std::optional<int> get(Int byte, int bytes) const {
    const Cell &low = cells.data()[byte / 2], &high = cells.data()[(byte + bytes) / 2 - 1];
    const bool cleared = low.part == Cell::Part::cleared && high.part == Cell::Part::cleared;
    const bool written = bytes == 2 ? low.part == Cell::Part::whole
                                    : low.part == Cell::Part::first && high.part == Cell::Part::second &&
                                          low.node == high.node;
    return cleared || written ? std::optional(low.node) : std::nullopt;
  }
};

class Executor {
 public:
  Executor(Algebra& algebra, const Routine& routine) : z_(algebra), routine_(routine), m_(routine.machine) {}

  /// Returns the first address or operand that is out of place. Other faults are left in the cells.
  Message run(std::span<const Memory> arguments) {
    for (z_.place.pass = 0; z_.place.pass < routine_.passes.size && fault_ == nullptr; ++z_.place.pass) {
      run_pass(routine_.passes[z_.place.pass], arguments);
      if (fault_ != nullptr) return Suspicion{z_.place, fault_, {}}.text();
    }
    return {};
  }

 private:
  /// Into an argument, or else into a table of constants.
  struct Pointer {
    Memory memory;
    const Array<Int>* table = nullptr;
    Int offset = 0;
  };

  void run_pass(const Pass& pass, std::span<const Memory> arguments) {
    Array<Int> table(pass.table.lanes()), indices(pass.indices.lanes()), literals(pass.literal_count);
    pass.table.fill(table.data());
    pass.indices.fill(indices.data());
    routine_.fill_literals(pass, literals.data());
    const auto point = [&](Int i, Int j) {
      for (int s = 0; s < pass.streams.size; ++s) {
        const Stream& stream = pass.streams[s];
        const auto argument = static_cast<std::size_t>(stream.argument);
        at_[s] = {argument < arguments.size() ? arguments[argument] : Memory{}, nullptr,
                  stream.offset + i * stream.outer + j * stream.inner};
      }
      at_[table_stream] = {{}, &table, i * pass.table.stride * m_.lane_bytes()};
      at_[index_stream] = {{}, &indices, j * pass.indices.stride() * m_.lane_bytes()};
      at_[literal_stream] = {{}, &literals, 0};
      at_[sought_stream] = {};
    };
    z_.place.primitive = 0;
    if (pass.clear_bytes != 0) {
      point(0, 0);
      if (reaches(at_[0], 0, pass.clear_bytes)) at_[0].memory.clear(at_[0].offset, pass.clear_bytes);
      return;
    }
    registers_ = Array<Register>(pass.slot_count + pass.spills, {{}, false});
    registers_[0].is_set = true;
    first_spill_ = pass.slot_count;
    for (int trip = 0; trip < pass.outer * pass.inner && fault_ == nullptr; ++trip) {
      point(trip / pass.inner, trip % pass.inner);
      forget(pass.hoisted > 0);
      const bool starts_loop = pass.inner == 1 ? trip == 0 : trip % pass.inner == 0;
      for (int k = starts_loop ? 0 : pass.hoisted; k < pass.op_count && fault_ == nullptr; ++k) {
        z_.place.primitive = k;
        execute(routine_.ops[pass.first_op + k]);
      }
    }
  }

  /// Only constants and nodes may pass from one iteration to the next, and only if the pass hoists any.
  void forget(bool keeps) {
    Array<std::pair<Symbol*, int>> nodes;
    for (int slot = 1; slot < registers_.count(); ++slot) {
      Register& r = registers_[slot];
      r.is_set = r.is_set && keeps;
      for (int l = 0; l < lanes() && r.is_set; ++l) {
        Symbol& symbol = r.lane[l].symbol;
        const int node = z_.plain_node(symbol);
        if (node != 0) nodes.emplace_back(&symbol, node);
        r.is_set = node != 0 || symbol.is_constant();
      }
    }
    z_.forget();
    for (const auto& [symbol, node] : nodes) *symbol = z_.of_node(node);
  }

  int lanes() const { return larger(m_.lanes, 2); }

  const Register& read(int slot) {
    if (!registers_[slot].is_set) fault_ = "reads a register that holds nothing";
    return registers_[fault_ == nullptr ? slot : 0];
  }

  void write(int slot, const Register& r) {
    std::copy_n(r.lane, lanes(), registers_[slot].lane);
    registers_[slot].is_set = true;
  }

  /// Where a broad lane takes two registers, only variant 1 moves both.
  void move(const Op& op, int slot, const Register& r) {
    write(slot, r);
    if (m_.vector_bytes() == 4 && m_.is_scalar() && op.variant != 1)
      registers_[slot].lane[1].holds = Lane::Holds::sign;
  }

  void execute(const Op& op) {
    const Register& a = read(op.a);
    SymbolicMeaning meaning(z_, m_, op, a, read(op.b), read(op.c));
    const int spill = first_spill_ + static_cast<int>(op.immediate);
    switch (op.kind) {
      case Primitive::seek: {
        const Int index = constant(at_[index_stream], op.immediate);
        at_[sought_stream] = at_[op.stream];
        at_[sought_stream].offset += index * op.variant;
        return;
      }
      case Primitive::store: return store(op, meaning, a);
      case Primitive::spill: return move(op, spill, a);
      case Primitive::unspill: return move(op, op.result, read(spill));
      case Primitive::load:
      case Primitive::broadcast: load(op); break;
      default: meaning.write(result_);
    }
    write(op.result, result_);
  }

  bool reaches(const Pointer& p, Int offset, int bytes) {
    if (!p.memory.has(p.offset + offset, bytes)) fault_ = "reaches outside its buffer";
    return fault_ == nullptr;
  }

  Int constant(const Pointer& p, Int offset) {
    const Int byte = p.offset + offset, i = byte / m_.lane_bytes();
    if (byte >= 0 && byte % m_.lane_bytes() == 0 && i < p.table->count()) return wrap((*p.table)[i], m_.bits);
    fault_ = "reaches outside its table";
    return 0;
  }

  void load(const Op& op) {
    const Pointer& p = at_[op.stream];
    const bool broadcasts = op.kind == Primitive::broadcast, broad = broadcasts && op.variant == 1;
    const Element element = broadcasts ? m_.lane() : element_in(op.variant);
    const int count = broad ? lanes() : m_.lanes, period = broadcasts ? m_.broadcast_width : count,
              bytes = bytes_of(element);
    if (p.table != nullptr ? element != m_.lane() : bytes == 1) fault_ = "loads an element of the wrong type";
    for (int l = 0; l < count && fault_ == nullptr; ++l) {
      const Int offset = op.immediate + Int{l % period} * bytes;
      result_.lane[l] = {p.table != nullptr ? Symbol::of(constant(p, offset)) : fetch(p, offset, element)};
    }
    if (count == 1) result_.lane[1] = {result_.lane[0].symbol, Lane::Holds::sign};
  }

  Symbol fetch(const Pointer& p, Int offset, Element element) {
    const int bytes = bytes_of(element);
    if (!reaches(p, offset, bytes)) return {};
    const std::optional<int> node = p.memory.get(p.offset + offset, bytes);
    if (!node || *node < 0)
      return z_.unknown(z_.lane, node ? -*node : z_.suspect("loads what was never stored"));
    // One that fills the lane without a sign may lie outside it, as any symbol may until it is read exactly.
    // Mod the whole lane, though, its reading with a sign is the centered residue that other primes need.
    const bool centers = bytes == m_.lane_bytes() && z_.intent.lifts.q == two_to(m_.bits);
    return z_.settle(z_.low_bits(z_.of_node(*node), 8 * bytes, centers || is_signed(element)), m_.bits);
  }

  void store(const Op& op, SymbolicMeaning& meaning, const Register& a) {
    const Pointer& p = at_[op.stream];
    const auto element = element_in(op.variant);
    const int bytes = bytes_of(element);
    if (bytes == 1 || bytes > m_.lane_bytes()) fault_ = "stores an element of the wrong type";
    if (!reaches(p, op.immediate, m_.lanes * bytes)) return;
    for (int l = 0; l < m_.lanes; ++l) {
      Symbol x = meaning.value(a, l);
      if (bytes < m_.lane_bytes() &&
          !Bounds::of_word(8 * bytes, is_signed(element)).holds(z_.low_bits(x, m_.bits).bounds))
        x = z_.unknown(z_.lane, x.blame != 0 ? x.blame : z_.suspect("stores a value that can saturate"));
      x = z_.low_bits(x, 8 * bytes, is_signed(element));
      p.memory.put(p.offset + op.immediate + Int{l} * bytes, bytes,
                   z_.node_of(x, m_.bits + (is_signed(element) ? 0 : 1)));
    }
  }

  Algebra& z_;
  const Routine& routine_;
  const Machine& m_;
  Pointer at_[stream_count];
  Array<Register> registers_;  ///< The slots, and then the spills.
  int first_spill_ = 0;
  Register result_;
  const char* fault_ = nullptr;
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
