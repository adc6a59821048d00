// The instructions for the Cortex-M tables. Each is an `asm volatile`, so the compiler keeps the assembler's
// order and its choice of instructions.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and assembly

// Only a broad lane of 64 bits has a high word.
POLYMUL_TYPE(Pair, typedef struct Pair { int32_t low, high; } Pair;)
POLYMUL_TYPE(SpilledWord, typedef volatile int32_t SpilledWord __attribute__((may_alias));)

// Keeps a value that the compiler computes in its place, and hides it.
POLYMUL_HELPER(pin, int32_t pin(int32_t x) { __asm__ volatile("" : "+r"(x)); return x; })
POLYMUL_HELPER(low16, int32_t low16(int32_t x) { return pin((int16_t)x); })
POLYMUL_HELPER(shifted_left, int32_t shifted_left(int32_t x, ptrdiff_t count) { return (int32_t)((uint32_t)x << count); })

// The part of an offset that an instruction cannot hold, by `near_bytes` and `near_bytes_back`. Given a memory
// operand, g++ would spend a register on each address that is both loaded and stored.
POLYMUL_HELPER(far_part, ptrdiff_t far_part(ptrdiff_t at) { return at < -252 || at >= 4096 ? at & -4096 : 0; })

#define POLYMUL_READ(NAME)                                                                                   \
  POLYMUL_HELPER(NAME, int32_t NAME(char* base, ptrdiff_t at) {                                              \
    int32_t z;                                                                                               \
    __asm__ volatile(#NAME " %0, [%1, %2]" : "=r"(z) : "r"(base + far_part(at)), "rJ"(at - far_part(at)));   \
    return z;                                                                                                \
  })
#define POLYMUL_WRITE(NAME)                                                                                  \
  POLYMUL_HELPER(NAME, void NAME(char* base, ptrdiff_t at, int32_t x) {                                      \
    __asm__ volatile(#NAME " %0, [%1, %2]" : : "r"(x), "r"(base + far_part(at)), "rJ"(at - far_part(at)));   \
  })
#define POLYMUL_OF_TWO(NAME, TEXT)                                          \
  POLYMUL_HELPER(NAME, int32_t NAME(int32_t x, int32_t y) {                 \
    int32_t z; __asm__ volatile(TEXT : "=r"(z) : "r"(x), "r"(y)); return z; \
  })
#define POLYMUL_PLAIN(NAME) POLYMUL_OF_TWO(NAME, #NAME " %0, %1, %2")
#define POLYMUL_OF_THREE(NAME)                                                                            \
  POLYMUL_HELPER(NAME, int32_t NAME(int32_t x, int32_t y, int32_t sum) {                                  \
    int32_t z; __asm__ volatile(#NAME " %0, %1, %2, %3" : "=r"(z) : "r"(x), "r"(y), "r"(sum)); return z;  \
  })

POLYMUL_READ(ldr) POLYMUL_READ(ldrsh) POLYMUL_READ(ldrh) POLYMUL_READ(ldrsb) POLYMUL_READ(ldrb)
POLYMUL_WRITE(str) POLYMUL_WRITE(strh)
POLYMUL_OF_TWO(add32, "add %0, %1, %2")
POLYMUL_OF_TWO(sub32, "sub %0, %1, %2")
POLYMUL_OF_TWO(and32, "and %0, %1, %2")
POLYMUL_OF_TWO(add_twice, "add %0, %1, %2, lsl #1")
POLYMUL_PLAIN(mul) POLYMUL_OF_THREE(mla) POLYMUL_OF_THREE(mls)

// Those of the DSP extension. `pack_xy` makes a low half from x's bottom or top, and a high half from y's.
POLYMUL_OF_TWO(pack_bb, "pkhbt %0, %1, %2, lsl #16")
POLYMUL_OF_TWO(pack_bt, "pkhbt %0, %1, %2")
POLYMUL_OF_TWO(pack_tt, "pkhtb %0, %2, %1, asr #16")
POLYMUL_OF_TWO(pack_doubled_tt, "pkhtb %0, %2, %1, asr #15")
POLYMUL_PLAIN(sadd16) POLYMUL_PLAIN(ssub16) POLYMUL_PLAIN(qsub16) POLYMUL_PLAIN(smmul) POLYMUL_PLAIN(smmulr)
POLYMUL_PLAIN(smulbb) POLYMUL_PLAIN(smultb) POLYMUL_PLAIN(smultt) POLYMUL_PLAIN(smulwb) POLYMUL_PLAIN(smulwt)
POLYMUL_PLAIN(smuad) POLYMUL_PLAIN(smuadx) POLYMUL_OF_THREE(smlad) POLYMUL_OF_THREE(smladx)
POLYMUL_OF_THREE(smlabb) POLYMUL_OF_THREE(smlatb) POLYMUL_OF_THREE(smlatt)
POLYMUL_HELPER(both_right, int32_t both_right(int32_t x, ptrdiff_t count) { return pack_bt((int16_t)x >> count, x >> count); })

// Returns -1 if x < y, read as unsigned, and otherwise 0.
POLYMUL_HELPER(borrow, int32_t borrow(int32_t x, int32_t y) {
  int32_t z; __asm__ volatile("cmp %1, %2\n\tsbc %0, %1, %1" : "=r"(z) : "r"(x), "r"(y) : "cc"); return z;
})

POLYMUL_HELPER(smull, Pair smull(int32_t x, int32_t y) {
  Pair z; __asm__ volatile("smull %0, %1, %2, %3" : "=r"(z.low), "=r"(z.high) : "r"(x), "r"(y)); return z;
})
POLYMUL_HELPER(smlal, Pair smlal(int32_t x, int32_t y, Pair z) {
  __asm__ volatile("smlal %0, %1, %2, %3" : "+r"(z.low), "+r"(z.high) : "r"(x), "r"(y)); return z;
})
POLYMUL_HELPER(add64, Pair add64(Pair x, Pair y) {
  __asm__ volatile("adds %0, %0, %2\n\tadc %1, %1, %3" : "+&r"(x.low), "+r"(x.high) : "r"(y.low), "r"(y.high) : "cc");
  return x;
})
// Returns floor(x / 2^31 + 1/2) mod 2^32.
POLYMUL_HELPER(rounded, int32_t rounded(Pair x) {
  const Pair half = {1 << 30, 0};
  x = add64(x, half);
  return add_twice((int32_t)((uint32_t)x.low >> 31), x.high);
})

// Returns x + y·2^16.
POLYMUL_HELPER(add_middle, Pair add_middle(Pair x, int32_t y) {
  __asm__ volatile("adds %0, %0, %2, lsl #16\n\tadc %1, %1, %2, asr #16" : "+&r"(x.low), "+r"(x.high) : "r"(y) : "cc");
  return x;
})
// Returns x·y from four products of halves. If `onto`, it adds the sum.
POLYMUL_HELPER(by_halves, Pair by_halves(int32_t x, int32_t y, int onto, Pair sum) {
  const int32_t x_low = pin(x & 0xFFFF), x_high = pin(x >> 16), y_low = pin(y & 0xFFFF), y_high = pin(y >> 16);
  const int32_t first = mul(x_low, y_high), low = mul(x_low, y_low), second = mul(x_high, y_low);
  const Pair ends = {low, mul(x_high, y_high)};
  return add_middle(add_middle(onto ? add64(sum, ends) : ends, first), second);
})

#undef POLYMUL_READ
#undef POLYMUL_WRITE
#undef POLYMUL_OF_TWO
#undef POLYMUL_PLAIN
#undef POLYMUL_OF_THREE
// NOLINTEND(bugprone-macro-parentheses)
