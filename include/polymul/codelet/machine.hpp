// What the recorder and the planner know of a back end.
#pragma once

#include <polymul/codelet/primitive.hpp>
#include <polymul/ring/limits.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// How a back end sums products in double width.
enum class BroadProduct : std::uint8_t {
  scalar,     ///< `mul_broad` on the only lane.
  even_odd,   ///< `mul_broad` on the even lanes, and again on the odd lanes.
  pairs,      ///< `dot_pairs`.
  halves,     ///< `mul_half` on the lower lanes, and again on the upper lanes.
  by_parity,  ///< `mul_broad` on the even lanes, and in its odd form on the others.
  none,       ///< It does not: each product is reduced alone.
};

/// How a codelet is ordered. In all but the first case the assembler also fuses primitives.
enum class Schedule : std::uint8_t {
  recorded,  ///< As the blocks recorded it.
  pressure,  ///< For few registers, shared with the pointers, and one instruction at a time.
  latency,   ///< For many registers, and pipelined multipliers.
  overlap,   ///< For few registers, and instructions that overlap if they take different units.
};

/// The most lanes that a vector may have. It sizes the arrays that hold one.
inline constexpr int max_lanes = 32;

/// With few registers, a pointer reaches this far on and this far back, and a longer offset takes another.
inline constexpr int near_bytes = 4096, near_bytes_back = 252;

/// A back end, for one lane width. Costs are in sixteenths of a cycle, when the processor is kept busy.
struct Machine {
  const char* name;
  int bits;
  int lanes;
  int segment;  ///< Lanes that one shuffle can reach.
  int tile;  ///< Values that a codelet should work on at once. A few spills cost less than idle multipliers.
  BroadProduct broad;
  bool pools_literals;  ///< True if literals are read from memory, and so are not part of the code.
  int broadcast_width;  ///< Lanes of a table entry that is the same in every lane.

  Schedule schedule = Schedule::recorded;
  /// If not 0, the assembler decides what stays in so many registers, and the back end keeps the compiler
  /// from undoing that.
  int registers = 0;
  /// If not 0, so many constants can stay in integer registers, for `form::by_lane`.
  int scalar_registers = 0;
  int unroll = 0;       ///< Values that an iteration may cover, one tile after another.
  int base_unroll = 0;  ///< Products of vectors that an iteration of the base product may cover.
  int sweep = 0;        ///< Outputs of a base product whose sums fit the registers together, or 0 for all.
  int accumulate = 0;   ///< What a product costs more if it `adds` or `subtracts`.
  int stall = 0;        ///< What a load costs more if it does not follow another.
  int loop = 0;         ///< The cost of going round a loop.
  int call = 0;         ///< The cost of starting a pass, besides its loop.
  /// What it costs more than its store to zero a vector of scratch, with no arithmetic beside it.
  int zeroing = 0;
  int cache = 32768;  ///< The bytes of the first-level data cache, or 0 if all memory is as fast.
  int line = 0;       ///< If not 0, the bytes of a cache line, which buffers then fill whole.
  /// True if an unaligned load, or a broadcast of two lanes, is as cheap as any load. A base product can then
  /// read a matrix's columns as windows on its diagonals.
  bool windows = false;
  /// True if a vector is an ordinary register with two lanes packed in it. Only some instructions treat those
  /// apart, and none of them adds to a product that wraps.
  bool packed = false;
  /// True if values and pointers share a few registers, so that each pointer costs a value.
  bool few_registers = false;
  bool aligns_lanes = false;  ///< True if a vector's address must suit its lanes.
  bool folds_loads = false;   ///< True if arithmetic can take an operand from memory.
  bool adds_pairs = false;    ///< True if `dot_pairs` has `form::adds`, though the assembler fuses nothing.
  bool erases = false;  ///< True if stores among the arithmetic are cheap, and `store` has `form::zeros`.
  /// False if its compilers have no 128-bit integers, and so take no wide or long ring.
  bool has_int128 = true;
  /// If not 0, the cost of a long multiply whose time depends on its operands, so that no secret may meet it.
  int leaky_product = 0;
  int cost[primitive_count] = {};

  constexpr int cost_of(Primitive kind) const { return cost[static_cast<int>(kind)]; }
  constexpr bool has(Primitive kind) const { return cost_of(kind) > 0; }
  constexpr void set_cost(Primitive kind, int value) { cost[static_cast<int>(kind)] = value; }
  /// Prices the primitives that every back end has.
  constexpr void set_common_costs(int value) {
    for (int kind = 0; kind <= static_cast<int>(Primitive::add_broad); ++kind) cost[kind] = value;
  }

  /// Returns the machine for operands that are declared public.
  constexpr Machine for_public() const {
    Machine m = *this;
    m.set_cost(Primitive::mul_high, leaky_product);
    m.set_cost(Primitive::mul_broad, leaky_product);
    return m;
  }

  /// The largest ring that this compiler can plan, and that one for this back end takes.
  constexpr Limits limits() const { return Limits::of(has_huge && has_int128); }

  constexpr bool is_scalar() const { return lanes == 1; }
  constexpr bool has_vector_unit() const { return !is_scalar() && !packed; }
  constexpr bool takes_any_address() const { return has_vector_unit() && !aligns_lanes; }
  /// With few registers each pointer is stepped, and hidden, so that the compiler keeps nothing else for it.
  constexpr bool steps_pointers() const { return few_registers || scalar_registers > 0; }
  constexpr bool fuses() const { return schedule != Schedule::recorded; }
  /// True if the compiler, and not the assembler, gives registers to a routine of so many operations.
  /// Allocating more would be slow to compile.
  constexpr bool compiler_allocates(Int operations) const {
    constexpr int most_allocated = 1200;
    return !fuses() && (registers == 0 || operations > most_allocated);
  }
  /// Roughly the registers that are left for values, beside the constants and the pointers.
  constexpr int value_registers() const {
    return (registers > 0 ? registers : 16) * (few_registers ? 2 : 3) / 4;
  }
  /// What the size of a buffer is rounded up to.
  constexpr int alignment() const { return largest({line, vector_bytes(), 32}); }
  constexpr int lane_bytes() const { return bits / 8; }
  constexpr int vector_bytes() const { return lanes * bits / 8; }
  constexpr Element lane() const { return element_of(bits / 8, true); }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
