// Machine primitives, and the straight-line lists of them that blocks record.
#pragma once

#include <polymul/arith/range.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A register holds signed lanes of `bits` bits, and R is 2^bits. Arithmetic wraps. A wide lane is lanes 2i
/// (low half) and 2i + 1 (high half); a back end with one lane keeps the high half beside it.
enum class Primitive : std::uint8_t {
  seek,          ///< Points `sought_stream` at a stream plus `variant` bytes times the index at `immediate`.
  load,          ///< Consecutive `Element`s, extended to lanes.
  store,         ///< a, truncated to `Element`s.
  broadcast,     ///< One table entry in every lane.
  literal,       ///< `immediate` in every lane; with variant 1, in every wide lane.
  add,           ///< a + b. With variant 1, here and in `sub`, the compiler may regroup it with other sums.
  sub,           ///< a - b
  mul_low,       ///< a·b mod R
  mul_high,      ///< floor(a·b / R). Variant 1 promises that b's lanes 2i and 2i + 1 are equal.
  mul_round,     ///< floor(2·a·b / R + 1/2)
  shift_left,    ///< a · 2^immediate
  shift_right,   ///< floor(a / 2^immediate)
  bit_and,       ///< a & b
  min_unsigned,  ///< The lesser of a and b, read as unsigned.
  greater,       ///< -1 if a > b, else 0
  zip_low,       ///< Alternates runs of 2^variant lanes from the low halves of a's and b's segments.
  zip_high,      ///< The same from the high halves. A run as long as a segment zips the whole register.
  even_lanes,    ///< Lanes (2i, 2i + 1) become (a[2i], b[2i]).
  odd_lanes,     ///< Lanes (2i, 2i + 1) become (a[2i + 1], b[2i + 1]). Variant 1 promises a = b.
  blend,         ///< Lanes (2i, 2i + 1) become (a[2i], b[2i + 1]).
  swap_pairs,    ///< Lanes (2i, 2i + 1) become (a[2i + 1], a[2i]).
  split_halves,  ///< Each segment of a becomes its even lanes, then its odd lanes.
  mul_wide,      ///< Wide lane i becomes a[2i]·b[2i].
  dot_pairs,     ///< Wide lane i becomes a[2i]·b[2i] + a[2i + 1]·b[2i + 1].
  add_wide,      ///< a + b in wide lanes, which never overflows.
};
inline constexpr int primitive_count = static_cast<int>(Primitive::add_wide) + 1;

/// How integers lie in memory.
enum class Element : std::uint8_t { i8, u8, i16, u16, i32, u32 };

constexpr int bytes_of(Element e) { return 1 << (static_cast<int>(e) / 2); }
constexpr bool is_signed(Element e) { return static_cast<int>(e) % 2 == 0; }
constexpr Element element_of(int bytes, bool with_sign) {
  return static_cast<Element>(2 * floor_log2(bytes) + (with_sign ? 0 : 1));
}

/// One primitive. While recording, `a` and `b` name earlier operations; afterwards they name slots.
struct Op {
  Primitive kind;
  int variant;  ///< The `Element` of a load or store; otherwise as the primitive says.
  int result;
  int a;
  int b;
  int stream;     ///< Which of the pass's pointers a memory access uses.
  Int immediate;  ///< A byte offset from that pointer, a shift, or a literal.
  Range range;    ///< Holds every lane of the result.
};

/// How a back end sums products in double width.
enum class WideProduct : std::uint8_t {
  scalar,    ///< `mul_wide` on the only lane.
  even_odd,  ///< `mul_wide` on the even lanes, and again on the odd lanes.
  pairs,     ///< `dot_pairs`.
};

/// What the recorder and the planner know of a back end, for one lane width.
struct Machine {
  const char* name;
  int bits;
  int lanes;
  int segment;  ///< Lanes that one shuffle can reach.
  int tile;  ///< Values that a codelet should work on at once. A few spills cost less than idle multipliers.
  WideProduct wide;
  bool pools_literals;        ///< True if literals are read from memory, and so are not part of the code.
  int cost[primitive_count];  ///< In sixteenths of a cycle, when the processor is kept busy.

  constexpr int cost_of(Primitive kind) const { return cost[static_cast<int>(kind)]; }
  constexpr void set_cost(Primitive kind, int value) { cost[static_cast<int>(kind)] = value; }
  constexpr int lane_bytes() const { return bits / 8; }
  constexpr int vector_bytes() const { return lanes * bits / 8; }
  constexpr Element lane() const { return element_of(bits / 8, true); }
};

/// A back end's descriptions for 16- and 32-bit lanes.
using Target = Machine (*)(int bits);

}  // namespace polymul::detail::inline POLYMUL_ISA
