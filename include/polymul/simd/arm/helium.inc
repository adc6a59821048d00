// The instruction table of Helium. It also uses the helpers of thumb_helpers.inc.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and assembly

// Vectors of any lanes have one type, so that the compiler sees no conversion between instructions. A constant
// that is `form::kept` is only a scalar.
POLYMUL_TYPE(Vector, typedef int32_t Vector __attribute__((vector_size(16), may_alias));)
POLYMUL_TYPE(VectorOrScalar, struct VectorOrScalar { Vector vector; int32_t scalar; };)
POLYMUL_TYPE(Stored16, typedef int16_t Stored16 __attribute__((vector_size(16), may_alias, aligned(2)));)
POLYMUL_TYPE(Stored32, typedef int32_t Stored32 __attribute__((vector_size(16), may_alias, aligned(4)));)

// An instruction reaches 127 lanes either way. The accesses of one such window share a pointer, which may lie
// past the buffer, and so is made as a number.
// NOLINTBEGIN(performance-no-int-to-ptr)
POLYMUL_HELPER(lanes_at, char* lanes_at(char* base, ptrdiff_t at, ptrdiff_t bits) {
  const ptrdiff_t start = (at + 16 * bits - 16) & (-32 * bits);
  if (at <= 14 * bits) return base + at;
  uintptr_t window = (uintptr_t)base + (uintptr_t)start;
  __asm__("" : "+r"(window));
  return (char*)window + (at - start);
})
// NOLINTEND(performance-no-int-to-ptr)

// Each of these is an assembly statement that sets Z. The lanes' width follows the instruction's name.
#define POLYMUL_OF_VECTORS(Z, TEXT, X, Y) __asm__ volatile(TEXT "%c3 %q0, %q1, %q2" : "=w"(Z) : "w"(X), "w"(Y), "n"(Bits))
#define POLYMUL_OF_SCALAR(Z, TEXT, X, Y) __asm__ volatile(TEXT "%c3 %q0, %q1, %2" : "=w"(Z) : "w"(X), "r"(Y), "n"(Bits))
#define POLYMUL_OF_CONSTANT(Z, TEXT, X, Y) __asm__ volatile(TEXT "%c3 %q0, %q1, %2" : "=w"(Z) : "w"(X), "n"(Y), "n"(Bits))
// A row whose code has such statements in it. This level expands them before a row is turned into text.
#define POLYMUL_STEPS(NAME, CONDITION, ...) POLYMUL_ROW(NAME, CONDITION, __VA_ARGS__)
#define POLYMUL_PLAIN(NAME, CONDITION, TEXT) \
  POLYMUL_STEPS(NAME, CONDITION, POLYMUL_OF_VECTORS(r.vector, TEXT, a.vector, b.vector))
#define POLYMUL_BY_SCALAR(NAME, CONDITION, TEXT) \
  POLYMUL_STEPS(NAME, CONDITION && by_lane, POLYMUL_OF_SCALAR(r.vector, TEXT, a.vector, b.scalar))
#define POLYMUL_ONTO(NAME, CONDITION, FACTOR)                                                            \
  POLYMUL_ROW(NAME, CONDITION && by_lane, Vector x = c.vector;                                           \
              __asm__ volatile("vmla.s%c3 %q0, %q1, %2" : "+w"(x) : "w"(a.vector), "r"(FACTOR), "n"(Bits)); \
              r.vector = x)
#define POLYMUL_EXTEND(NAME, CONDITION, TEXT) \
  POLYMUL_ROW(NAME, CONDITION, __asm__ volatile(TEXT "%c2 %q0, [%1]" : "=w"(r.vector) : "l"(p + n), "n"(Bits)))
// T tells whether a right shift keeps the sign.
#define POLYMUL_SHIFT(NAME, CONDITION, T, OPERATOR)                                                \
  POLYMUL_ROW(NAME, CONDITION, typedef T Each __attribute__((vector_size(16)));                    \
              Vector x = (Vector)((Each)a.vector OPERATOR (T)n); __asm__ volatile("" : "+w"(x)); r.vector = x)
// Takes the even runs of both vectors in turn, or the odd ones, by moving some of FROM into TO.
#define POLYMUL_INSERT(NAME, CONDITION, TEXT, TO, FROM) \
  POLYMUL_ROW(NAME, CONDITION, Vector x = TO.vector; __asm__ volatile(TEXT : "+w"(x) : "w"(FROM.vector)); r.vector = x)
#define POLYMUL_INSERT_WORDS(NAME, CONDITION, TEXT, TO, FROM)   \
  POLYMUL_ROW(NAME, CONDITION, Vector x = TO.vector; int32_t y, z; \
              __asm__ volatile(TEXT : "+w"(x), "=&r"(y), "=&r"(z) : "w"(FROM.vector)); r.vector = x)

POLYMUL_ROWS
POLYMUL_ROW(load16, Kind == load && narrow && size == 16,
            const Stored16 x = *(volatile Stored16*)lanes_at(p, n, 16); r.vector = (Vector)x)
POLYMUL_ROW(load32, Kind == load && size == 32, r.vector = *(volatile Stored32*)lanes_at(p, n, 32))
POLYMUL_EXTEND(load_i8, Kind == load && element == i8, "vldrb.s")
POLYMUL_EXTEND(load_u8, Kind == load && element == u8, "vldrb.u")
POLYMUL_EXTEND(load_i16, Kind == load && element == i16, "vldrh.s")
POLYMUL_EXTEND(load_u16, Kind == load && element == u16, "vldrh.u")
POLYMUL_ROW(store16, Kind == store && narrow, *(volatile Stored16*)lanes_at(p, n, 16) = (Stored16)a.vector)
POLYMUL_ROW(store32, Kind == store && size == 32, *(volatile Stored32*)lanes_at(p, n, 32) = a.vector)
POLYMUL_ROW(store_halves, Kind == store, __asm__ volatile("vstrh.32 %q0, [%1]" : : "w"(a.vector), "l"(p + n)))
POLYMUL_ROW(spill, Kind == spill, *(volatile Stored32*)lanes_at(p, 16 * n, 32) = a.vector)
POLYMUL_ROW(unspill, Kind == unspill, r.vector = *(volatile Stored32*)lanes_at(p, 16 * n, 32))
POLYMUL_ROW(scalar16, Kind == broadcast && Variant == form::kept && narrow, r.scalar = ldrsh(p, n))
POLYMUL_ROW(scalar32, Kind == broadcast && Variant == form::kept, r.scalar = ldr(p, n))
POLYMUL_ROW(broadcast16, Kind == broadcast && narrow,
            r.scalar = ldrsh(p, n); __asm__ volatile("vdup.16 %q0, %1" : "=w"(r.vector) : "r"(r.scalar)))
POLYMUL_ROW(broadcast32, Kind == broadcast,
            r.scalar = ldr(p, n); __asm__ volatile("vdup.32 %q0, %1" : "=w"(r.vector) : "r"(r.scalar)))

POLYMUL_BY_SCALAR(add_scalar, Kind == add, "vadd.i")
POLYMUL_BY_SCALAR(sub_scalar, Kind == sub, "vsub.i")
POLYMUL_BY_SCALAR(mul_round_scalar, Kind == mul_round, "vqrdmulh.s")
POLYMUL_ONTO(mul_add_scalar, Kind == mul_low && adds, b.scalar)
POLYMUL_ONTO(mul_sub_scalar, Kind == mul_low && subtracts, 0 - (uint32_t)b.scalar)
POLYMUL_BY_SCALAR(mul_low_scalar, Kind == mul_low, "vmul.i")

POLYMUL_PLAIN(add, Kind == add, "vadd.i")
POLYMUL_PLAIN(sub, Kind == sub, "vsub.i")
POLYMUL_PLAIN(mul_low, Kind == mul_low, "vmul.i")
POLYMUL_PLAIN(mul_high, Kind == mul_high, "vmulh.s")
POLYMUL_PLAIN(mul_round, Kind == mul_round && Variant == 0, "vqrdmulh.s")
// `vqrdmulh` would saturate on (-R/2)².
POLYMUL_STEPS(mul_round_any, Kind == mul_round, Vector x, y;
              POLYMUL_OF_VECTORS(x, "vmulh.s", a.vector, b.vector); POLYMUL_OF_VECTORS(y, "vmul.i", a.vector, b.vector);
              POLYMUL_OF_CONSTANT(y, "vshr.u", y, Bits - 2); POLYMUL_OF_VECTORS(x, "vadd.i", x, x);
              POLYMUL_OF_CONSTANT(y, "vrshr.u", y, 1); POLYMUL_OF_VECTORS(r.vector, "vadd.i", x, y))
POLYMUL_SHIFT(shift_left, Kind == shift_left, Unsigned, <<)
POLYMUL_SHIFT(shift_right, Kind == shift_right, Lane, >>)
POLYMUL_PLAIN(bit_and, Kind == bit_and, "vand.i")
POLYMUL_PLAIN(min_unsigned, Kind == min_unsigned, "vmin.u")
POLYMUL_STEPS(greater, Kind == greater, Vector x;
              POLYMUL_OF_VECTORS(x, "vhsub.s", b.vector, a.vector); POLYMUL_OF_CONSTANT(r.vector, "vshr.s", x, Bits - 1))
POLYMUL_PLAIN(mul_even, Kind == mul_broad && Variant == 0, "vmullb.s")
POLYMUL_PLAIN(mul_odd, Kind == mul_broad, "vmullt.s")
POLYMUL_ROW(add_broad, Kind == add_broad && narrow,
            __asm__ volatile("vadd.i32 %q0, %q1, %q2" : "=w"(r.vector) : "w"(a.vector), "w"(b.vector)))

POLYMUL_INSERT(even_of_16, (Kind == zip_low && run == 16) || (Kind == even_lanes && narrow), "vsli.32 %q0, %q1, #16", a, b)
POLYMUL_INSERT(odd_of_16, (Kind == zip_high && run == 16) || (Kind == odd_lanes && narrow), "vsri.32 %q0, %q1, #16", b, a)
POLYMUL_INSERT_WORDS(even_of_32, (Kind == zip_low && run == 32) || Kind == even_lanes,
                     "vmov %1, %2, %q3[2], %q3[0]\n\tvmov %q0[3], %q0[1], %1, %2", a, b)
POLYMUL_INSERT_WORDS(odd_of_32, (Kind == zip_high && run == 32) || Kind == odd_lanes,
                     "vmov %1, %2, %q3[3], %q3[1]\n\tvmov %q0[2], %q0[0], %1, %2", b, a)
POLYMUL_INSERT(even_of_64, Kind == zip_low, "vmov.f64 %f0, %e1", a, b)
POLYMUL_INSERT(odd_of_64, Kind == zip_high, "vmov.f64 %e0, %f1", b, a)
POLYMUL_AFTER_ROW(false, )

#undef POLYMUL_OF_VECTORS
#undef POLYMUL_OF_SCALAR
#undef POLYMUL_OF_CONSTANT
#undef POLYMUL_STEPS
#undef POLYMUL_PLAIN
#undef POLYMUL_BY_SCALAR
#undef POLYMUL_ONTO
#undef POLYMUL_EXTEND
#undef POLYMUL_SHIFT
#undef POLYMUL_INSERT
#undef POLYMUL_INSERT_WORDS
// NOLINTEND(bugprone-macro-parentheses)
