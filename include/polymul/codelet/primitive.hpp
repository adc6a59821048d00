// Machine primitives, and the straight-line lists of them that blocks record.
#pragma once

#include <polymul/arith/range.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A register holds signed lanes of `bits` bits, and R is 2^bits. Arithmetic wraps. A broad lane is lanes 2i
/// (low half) and 2i + 1 (high half). A back end with one lane keeps the high half beside it, and there a
/// plain value is also a broad one.
enum class Primitive : std::uint8_t {
  seek,       ///< Points `sought_stream` at a stream plus `variant` bytes times the index at `immediate`.
  load,       ///< Consecutive `Element`s, extended to lanes.
  store,      ///< a, truncated to `Element`s.
  broadcast,  ///< One table entry in every lane; with variant 1, in every broad lane.
  spill,      ///< Keeps a at place `immediate` on the stack. With variant 1 it is two registers.
  unspill,    ///< What was kept there.

  literal,       ///< `immediate` in every lane; with variant 1, in every broad lane.
  add,           ///< a + b. With variant 1, here and in `sub`, the compiler may regroup it with other sums.
  sub,           ///< a - b
  mul_low,       ///< a·b mod R
  mul_high,      ///< floor(a·b / R). Variant 1 promises that b's lanes 2i and 2i + 1 are equal.
  mul_round,     ///< floor(2·a·b / R + 1/2). Variant 0 promises that a and b are not both -R/2.
  shift_left,    ///< a · 2^immediate
  shift_right,   ///< floor(a / 2^immediate)
  bit_and,       ///< a & b
  min_unsigned,  ///< The lesser of a and b, read as unsigned.
  greater,       ///< -1 if a > b, else 0

  zip_low,       ///< Alternates runs of 2^variant lanes from the low halves of a's and b's segments.
  zip_high,      ///< The same from the high halves. A segment is here at least two runs.
  even_lanes,    ///< Lanes (2i, 2i + 1) become (a[2i], b[2i]).
  odd_lanes,     ///< Lanes (2i, 2i + 1) become (a[2i + 1], b[2i + 1]). Variant 1 promises a = b.
  blend,         ///< Lanes (2i, 2i + 1) become (a[2i], b[2i + 1]).
  swap_pairs,    ///< Lanes (2i, 2i + 1) become (a[2i + 1], a[2i]).
  split_halves,  ///< Each segment of a becomes its even lanes, then its odd lanes.

  mul_broad,  ///< Broad lane i becomes a[2i]·b[2i].
  dot_pairs,  ///< Broad lane i becomes a[2i]·b[2i] + a[2i + 1]·b[2i + 1].
  add_broad,  ///< a + b in broad lanes.

  // Only a back end that gives one of these a cost has it.
  mul_nearest,     ///< floor(a·b / R + 1/2)
  lane,            ///< a[variant] in every lane.
  extract,         ///< a's lanes from number `variant` on, and then b's first.
  unzip,           ///< In each 128 bits, a's lanes of parity `variant`, and then b's.
  unzip_words,     ///< The same for runs of 32 bits.
  mul_half,        ///< Broad lane i becomes a[i]·b[i].
  mul_low_broad,   ///< a·b mod R², in broad lanes.
  mul_high_broad,  ///< Broad lane i becomes floor(a[2i]·b / R), for a broad b.
  add_shifted,     ///< a + (b >> `number`), on the whole of a 32-bit register that holds one lane.
};
inline constexpr int primitive_count = static_cast<int>(Primitive::add_shifted) + 1;

/// Bits of a variant, for the back ends whose instructions have such forms.
namespace form {

inline constexpr int number = 31;  ///< The bits that count a lane or a shift.
inline constexpr int exact = 2;    ///< `add`, `sub` and `greater`: the sum or difference fits the lane.
/// `load`: into a register, and not again for each use. `broadcast`: a scalar one.
inline constexpr int kept = 8;
inline constexpr int zeros = 16;       ///< `store`: of zeros, and not of a.
inline constexpr int by_lane = 32;     ///< Multiplies by b[`number`] in every lane.
inline constexpr int odd_a = 64;       ///< Takes a[2i + 1] for a[2i]; in `dot_pairs`, swaps the two.
inline constexpr int odd_b = 128;      ///< Takes b[2i + 1] for b[2i].
inline constexpr int upper = 64;       ///< `mul_half` takes the upper half of the lanes.
inline constexpr int leftward = 32;    ///< `add_shifted` shifts left.
inline constexpr int reversed = 64;    ///< `add_shifted` gives the shifted b minus a.
inline constexpr int adds = 256;       ///< A product is added to c.
inline constexpr int subtracts = 512;  ///< A product is subtracted from c, or a shifted b from a.

}  // namespace form

/// How integers lie in memory.
enum class Element : std::uint8_t { i8, u8, i16, u16, i32, u32 };

constexpr Element element_in(int variant) { return static_cast<Element>(variant & 7); }
constexpr int bytes_of(Element e) { return 1 << (static_cast<int>(e) >> 1); }
constexpr bool is_signed(Element e) { return (static_cast<int>(e) & 1) == 0; }
constexpr Element element_of(int bytes, bool with_sign) {
  return static_cast<Element>(2 * floor_log2(bytes) + (with_sign ? 0 : 1));
}

/// One primitive. While recording, `a`, `b` and `c` name other operations; afterwards they name slots.
/// No member has a default: clang would then build every element of an array of these, used or not.
struct Op {
  Primitive kind;
  int variant;  ///< The `Element` of a load or store; otherwise as the primitive says.
  int result;
  int a;
  int b;
  int stream;     ///< Which of the pass's pointers a memory access uses.
  Int immediate;  ///< A byte offset from that pointer, a shift, or a literal.
  Range range;    ///< Holds every lane of the result.
  int c;
};

constexpr bool is_product(Primitive kind) {
  using enum Primitive;
  return (kind >= mul_low && kind <= mul_round) || kind == mul_broad || kind == dot_pairs ||
         kind == mul_nearest || (kind >= mul_half && kind <= mul_high_broad);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
