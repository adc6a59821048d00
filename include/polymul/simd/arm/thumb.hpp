// What the Cortex-M back ends share: memory, and arithmetic on whole registers. Each instruction is an
// `asm volatile`, so the compiler keeps the assembler's order and its choice of instructions.
#pragma once

#include <polymul/codelet/replay.hpp>
#include <polymul/simd/arm/units.hpp>
#include <polymul/simd/portable_parts.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct CortexM3;

struct Thumb : PortableParts {
  using Scalar = CortexM3;

  /// The part of a description that is the same for every such processor.
  static constexpr Machine common(const char* name, int bits, int lanes) {
    Machine m{.name = name,
              .bits = bits,
              .lanes = lanes,
              .segment = lanes,
              .tile = 4,
              .broad = lanes == 1 ? BroadProduct::scalar : BroadProduct::pairs,
              .pools_literals = false,
              .broadcast_width = 32 / bits};
    m.schedule = Schedule::pressure;
    m.few_registers = true;
    m.packed = lanes > 1;
    m.registers = 14;
    m.unroll = 24;
    m.base_unroll = 32;
    m.stall = 16;
    m.cache = 0;
    m.loop = 5 * 16;
    m.set_common_costs(16);
    m.set_cost(Primitive::seek, 3 * 16);
    if (lanes > 1) return m;
    m.set_cost(Primitive::add_shifted, 16);
    m.set_cost(Primitive::greater, 2 * 16);
    m.set_cost(Primitive::min_unsigned, 4 * 16);
    if (bits == 32) m.set_cost(Primitive::odd_lanes, 1);
    return m;
  }

#ifdef POLYMUL_CORTEX_M
  using Unit = ThumbUnit;
  using Word32 = std::int32_t;

  /// Only a broad lane of 64 bits has a high word.
  struct Pair {
    Word32 low;
    Word32 high;
  };
  template <int Bits>
  using Register = Pair;

 protected:
  // NOLINTBEGIN(bugprone-macro-parentheses): the text of an instruction cannot stand in parentheses
#define POLYMUL_INSTRUCTION(NAME, TEXT)                                        \
  template <int N = 0>                                                         \
  static POLYMUL_INLINE Word32 NAME(Word32 a, Word32 b) {                      \
    Word32 r;                                                                  \
    __asm__ volatile(TEXT : [r] "=r"(r) : [a] "r"(a), [b] "r"(b), [n] "n"(N)); \
    return r;                                                                  \
  }
#define POLYMUL_ACCUMULATING(NAME, TEXT)                                         \
  static POLYMUL_INLINE Word32 NAME(Word32 a, Word32 b, Word32 c) {              \
    Word32 r;                                                                    \
    __asm__ volatile(TEXT " %0, %1, %2, %3" : "=r"(r) : "r"(a), "r"(b), "r"(c)); \
    return r;                                                                    \
  }
  // NOLINTEND(bugprone-macro-parentheses)

  POLYMUL_INSTRUCTION(add32, "add %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(sub32, "sub %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(and32, "and %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(mul, "mul %[r], %[a], %[b]")
  POLYMUL_INSTRUCTION(add_lsl, "add %[r], %[a], %[b], lsl %[n]")
  POLYMUL_INSTRUCTION(add_asr, "add %[r], %[a], %[b], asr %[n]")
  POLYMUL_INSTRUCTION(sub_lsl, "sub %[r], %[a], %[b], lsl %[n]")
  POLYMUL_INSTRUCTION(sub_asr, "sub %[r], %[a], %[b], asr %[n]")
  POLYMUL_INSTRUCTION(rsb_lsl, "rsb %[r], %[a], %[b], lsl %[n]")
  POLYMUL_INSTRUCTION(rsb_asr, "rsb %[r], %[a], %[b], asr %[n]")
  POLYMUL_ACCUMULATING(mla, "mla")
  POLYMUL_ACCUMULATING(mls, "mls")

  /// Keeps a value that the compiler computes in its place, and hides it.
  static POLYMUL_INLINE Word32 pin(Word32 x) {
    __asm__ volatile("" : "+r"(x));
    return x;
  }

  /// Splits an address into a register and an offset that an instruction can hold. Given a memory operand,
  /// g++ would spend a register on each address that is both loaded and stored.
  static POLYMUL_INLINE void bring_near(char*& base, std::ptrdiff_t& offset) {
    if (offset < -near_bytes_back || offset >= near_bytes)
      base += offset & -near_bytes, offset &= near_bytes - 1;
  }

  template <Element E>
  static POLYMUL_INLINE Word32 read(char* base, std::ptrdiff_t offset) {
    bring_near(base, offset);
    Word32 r;
    if constexpr (bytes_of(E) == 4) __asm__ volatile("ldr %0, [%1, %2]" : "=r"(r) : "r"(base), "rJ"(offset));
    if constexpr (E == Element::i16)
      __asm__ volatile("ldrsh %0, [%1, %2]" : "=r"(r) : "r"(base), "rJ"(offset));
    if constexpr (E == Element::u16)
      __asm__ volatile("ldrh %0, [%1, %2]" : "=r"(r) : "r"(base), "rJ"(offset));
    if constexpr (E == Element::i8)
      __asm__ volatile("ldrsb %0, [%1, %2]" : "=r"(r) : "r"(base), "rJ"(offset));
    if constexpr (E == Element::u8) __asm__ volatile("ldrb %0, [%1, %2]" : "=r"(r) : "r"(base), "rJ"(offset));
    return r;
  }

  template <int Bytes>
  static POLYMUL_INLINE void write(char* base, std::ptrdiff_t offset, Word32 x) {
    bring_near(base, offset);
    if constexpr (Bytes == 4) __asm__ volatile("str %0, [%1, %2]" : : "r"(x), "r"(base), "rJ"(offset));
    if constexpr (Bytes == 2) __asm__ volatile("strh %0, [%1, %2]" : : "r"(x), "r"(base), "rJ"(offset));
  }

  /// Executes the primitives up to `literal`.
  template <int Bits, int Lanes, Primitive Kind, int Variant>
  static POLYMUL_INLINE void move(Pair& result, const Pair& a, char** streams, std::ptrdiff_t stream,
                                  std::ptrdiff_t immediate) {
    using enum Primitive;
    constexpr auto element = element_in(Variant);
    if constexpr (Kind == seek) {
      seek_address<Bits, Variant>(streams, stream, immediate);
    } else if constexpr (Kind == load) {
      static_assert(Lanes == 1 || bytes_of(element) == 2);
      constexpr bool whole = 8 * bytes_of(element) == Bits;
      result.low = read<(whole ? element_of(Lanes * Bits / 8, true) : element)>(streams[stream], immediate);
    } else if constexpr (Kind == store) {
      write<Lanes * bytes_of(element)>(streams[stream], immediate, a.low);
    } else if constexpr (Kind == broadcast) {
      result.low = read<(Variant == 1 ? Element::i32 : element_of(Lanes * Bits / 8, true))>(streams[stream],
                                                                                            immediate);
    } else if constexpr (Kind == spill || Kind == unspill) {
      using Place __attribute__((may_alias)) = volatile Word32;
      Place* const place = reinterpret_cast<Place*>(streams[spill_stream] + Bits / 4 * immediate);
      if constexpr (Kind == spill) place[0] = a.low;
      if constexpr (Kind == spill && Variant == 1) place[1] = a.high;
      if constexpr (Kind == unspill) result.low = place[0];
      if constexpr (Kind == unspill && Variant == 1) result.high = place[1];
    } else {
      const auto bits = static_cast<std::uint32_t>(immediate);
      result.low = pin(static_cast<Word32>(Lanes == 2 && Variant == 0 ? (bits & 0xFFFFU) * 0x10001U : bits));
    }
  }

  /// Executes what needs no long multiply, on one lane. A 16-bit lane is kept sign-extended.
  template <int Bits, Primitive Kind, int Variant>
  static POLYMUL_INLINE Word32 compute(const Pair& x, const Pair& y, const Pair& z, int count) {
    using enum Primitive;
    const Word32 a = x.low, b = y.low;
    const auto narrow = [](Word32 r) { return Bits == 16 ? pin(static_cast<std::int16_t>(r)) : r; };
    if constexpr (Kind == add || Kind == sub) {
      const Word32 r = Kind == add ? add32(a, b) : sub32(a, b);
      return Variant == form::exact ? r : narrow(r);
    } else if constexpr (Kind == add_shifted) {
      return shifted_sum<Variant>(a, b);
    } else if constexpr (Kind == mul_low) {
      if constexpr ((Variant & form::adds) != 0) return narrow(mla(a, b, z.low));
      return narrow((Variant & form::subtracts) != 0 ? mls(a, b, z.low) : mul(a, b));
    } else if constexpr (Kind == shift_left) {
      return narrow(pin(a << count));
    } else if constexpr (Kind == shift_right) {
      return pin(a >> count);
    } else if constexpr (Kind == bit_and) {
      return and32(a, b);
    } else if constexpr (Kind == min_unsigned) {
      // Sign extension keeps the unsigned order of 16-bit lanes.
      return add32(b, and32(below(a, b), sub32(a, b)));
    } else if constexpr (Kind == greater) {
      if constexpr (Bits == 16 || Variant == form::exact) return pin(sub32(b, a) >> 31);
      return below(b ^ INT32_MIN, a ^ INT32_MIN);
    } else if constexpr (Kind == even_lanes) {
      return narrow(a);
    } else {
      static_assert(Kind == odd_lanes);
      return Bits == 16 ? pin(a >> 16) : x.high;
    }
  }

  static POLYMUL_INLINE Pair smull(Word32 a, Word32 b) {
    Pair r;
    __asm__ volatile("smull %0, %1, %2, %3" : "=r"(r.low), "=r"(r.high) : "r"(a), "r"(b));
    return r;
  }

  static POLYMUL_INLINE Pair smlal(Word32 a, Word32 b, Pair c) {
    __asm__ volatile("smlal %0, %1, %2, %3" : "+r"(c.low), "+r"(c.high) : "r"(a), "r"(b));
    return c;
  }

  static POLYMUL_INLINE Pair sum(Pair a, Pair b) {
    __asm__ volatile("adds %0, %0, %2\n\tadc %1, %1, %3"
                     : "+&r"(a.low), "+r"(a.high)
                     : "r"(b.low), "r"(b.high)
                     : "cc");
    return a;
  }

  /// Returns floor(p / 2^31 + 1/2) mod 2^32.
  static POLYMUL_INLINE Word32 rounded(Pair p) {
    p = sum(p, {1 << 30, 0});
    return add_lsl<1>(static_cast<Word32>(static_cast<std::uint32_t>(p.low) >> 31), p.high);
  }

 private:
  template <int Variant>
  static POLYMUL_INLINE Word32 shifted_sum(Word32 a, Word32 b) {
    constexpr int n = Variant & form::number;
    constexpr bool left = (Variant & form::leftward) != 0;
    if constexpr ((Variant & form::reversed) != 0) {
      return left ? rsb_lsl<n>(a, b) : rsb_asr<n>(a, b);
    } else if constexpr ((Variant & form::subtracts) != 0) {
      return left ? sub_lsl<n>(a, b) : sub_asr<n>(a, b);
    } else {
      return left ? add_lsl<n>(a, b) : add_asr<n>(a, b);
    }
  }

  /// Returns -1 if a < b, read as unsigned, and otherwise 0.
  static POLYMUL_INLINE Word32 below(Word32 a, Word32 b) {
    Word32 r;
    __asm__ volatile("cmp %1, %2\n\tsbc %0, %1, %1" : "=r"(r) : "r"(a), "r"(b) : "cc");
    return r;
  }
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
