// The instruction table of Neon.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and assembly

POLYMUL_HELPER(read4, uint8x8_t read4(const char* from) { uint8x8_t x = {0}; __builtin_memcpy(&x, from, 4); return x; })
POLYMUL_HELPER(read8, uint8x8_t read8(const char* from) { uint8x8_t x; __builtin_memcpy(&x, from, 8); return x; })

// The products are assembly because compilers split `mla` and `mls`, or move a lane out first. Only the first 16
// registers can give a 16-bit lane. SET is one of the two that follow.
#define POLYMUL_PRODUCT(NAME, CONDITION, SET, TEXT, OUT16, IN16, OUT32, IN32)                            \
  SET(NAME##_by_lane16, CONDITION && narrow && by_lane, TEXT " %0." OUT16 ", %1." IN16 ", %2.h[%c3]", "x"(b), "n"(k)) \
  SET(NAME##16, CONDITION && narrow, TEXT " %0." OUT16 ", %1." IN16 ", %2." IN16, "w"(b))                \
  SET(NAME##_by_lane32, CONDITION && by_lane, TEXT " %0." OUT32 ", %1." IN32 ", %2.s[%c3]", "w"(b), "n"(k)) \
  SET(NAME##32, CONDITION, TEXT " %0." OUT32 ", %1." IN32 ", %2." IN32, "w"(b))
#define POLYMUL_FRESH(NAME, CONDITION, TEXT, ...) \
  POLYMUL_ROW(NAME, CONDITION, __asm__(TEXT : "=w"(r) : "w"(a), __VA_ARGS__))
#define POLYMUL_ONTO(NAME, CONDITION, TEXT, ...) \
  POLYMUL_ROW(NAME, CONDITION, V x = c; __asm__(TEXT : "+w"(x) : "w"(a), __VA_ARGS__); r = x)

// Products in broad lanes, for where `sqdmulh` and `sqrdmulh` would saturate on (-R/2)².
#define POLYMUL_BROAD(NAME, TO, FROM, TEXT) \
  POLYMUL_HELPER(NAME, TO NAME(FROM x, FROM y) { TO z; __asm__(TEXT : "=w"(z) : "w"(x), "w"(y)); return z; })
POLYMUL_BROAD(lower16, int32x4_t, int16x8_t, "smull %0.4s, %1.4h, %2.4h")
POLYMUL_BROAD(upper16, int32x4_t, int16x8_t, "smull2 %0.4s, %1.8h, %2.8h")
POLYMUL_BROAD(lower32, int64x2_t, int32x4_t, "smull %0.2d, %1.2s, %2.2s")
POLYMUL_BROAD(upper32, int64x2_t, int32x4_t, "smull2 %0.2d, %1.4s, %2.4s")

POLYMUL_ROWS
POLYMUL_ROW(load, Kind == load && size == Bits, r = (V)vld1q_u8((const uint8_t*)(p + n)))
POLYMUL_ROW(load_i8_to_16, Kind == load && narrow && element == i8, r = vmovl_s8((int8x8_t)read8(p + n)))
POLYMUL_ROW(load_u8_to_16, Kind == load && narrow && element == u8, r = (int16x8_t)vmovl_u8(read8(p + n)))
POLYMUL_ROW(load_i8_to_32, Kind == load && element == i8,
            r = vmovl_s16(vget_low_s16(vmovl_s8((int8x8_t)read4(p + n)))))
POLYMUL_ROW(load_u8_to_32, Kind == load && element == u8,
            r = vmovl_s16(vget_low_s16((int16x8_t)vmovl_u8(read4(p + n)))))
POLYMUL_ROW(load_i16, Kind == load && element == i16, r = vmovl_s16((int16x4_t)read8(p + n)))
POLYMUL_ROW(load_u16, Kind == load && element == u16, r = (int32x4_t)vmovl_u16((uint16x4_t)read8(p + n)))
POLYMUL_ROW(broadcast, Kind == broadcast, const V zeros = {0}; Lane x; __builtin_memcpy(&x, p + n, sizeof x); r = zeros + x)
POLYMUL_ROW(store, Kind == store && size == Bits,
            vst1q_u8((uint8_t*)(p + n), (uint8x16_t)a); __asm__ volatile("" : : : "memory"))
POLYMUL_ROW(store_halves, Kind == store && size == 16,
            vst1_u8((uint8_t*)(p + n), (uint8x8_t)vmovn_s32(a)); __asm__ volatile("" : : : "memory"))
POLYMUL_ROW(spill, Kind == spill, __builtin_memcpy(p + 16 * n, &a, 16); __asm__ volatile("" : : : "memory"))
POLYMUL_ROW(unspill, Kind == unspill, __builtin_memcpy(&r, p + 16 * n, 16))

POLYMUL_ROW(mul_high16, Kind == mul_high && narrow, r = vuzp2q_s16((int16x8_t)lower16(a, b), (int16x8_t)upper16(a, b)))
POLYMUL_ROW(mul_high32, Kind == mul_high, r = vuzp2q_s32((int32x4_t)lower32(a, b), (int32x4_t)upper32(a, b)))
POLYMUL_ROW(mul_round_any16, Kind == mul_round && Variant == 1 && narrow,
            r = vrshrn_high_n_s32(vrshrn_n_s32(lower16(a, b), 15), upper16(a, b), 15))
POLYMUL_ROW(mul_round_any32, Kind == mul_round && Variant == 1,
            r = vrshrn_high_n_s64(vrshrn_n_s64(lower32(a, b), 31), upper32(a, b), 31))
POLYMUL_PRODUCT(mul_round, Kind == mul_round, POLYMUL_FRESH, "sqrdmulh", "8h", "8h", "4s", "4s")
POLYMUL_PRODUCT(mul_add, Kind == mul_low && adds, POLYMUL_ONTO, "mla", "8h", "8h", "4s", "4s")
POLYMUL_PRODUCT(mul_sub, Kind == mul_low && subtracts, POLYMUL_ONTO, "mls", "8h", "8h", "4s", "4s")
POLYMUL_PRODUCT(mul_low, Kind == mul_low, POLYMUL_FRESH, "mul", "8h", "8h", "4s", "4s")
POLYMUL_PRODUCT(add_mul_upper, Kind == mul_half && adds && (Variant & form::upper) != 0, POLYMUL_ONTO,
                "smlal2", "4s", "8h", "2d", "4s")
POLYMUL_PRODUCT(add_mul_lower, Kind == mul_half && adds, POLYMUL_ONTO, "smlal", "4s", "4h", "2d", "2s")
POLYMUL_PRODUCT(mul_upper, Kind == mul_half && (Variant & form::upper) != 0, POLYMUL_FRESH,
                "smull2", "4s", "8h", "2d", "4s")
POLYMUL_PRODUCT(mul_lower, Kind == mul_half, POLYMUL_FRESH, "smull", "4s", "4h", "2d", "2s")

POLYMUL_ROW(add16, Kind == add && narrow, r = (int16x8_t)((uint16x8_t)a + (uint16x8_t)b))
POLYMUL_ROW(add32, Kind == add, r = (int32x4_t)((uint32x4_t)a + (uint32x4_t)b))
POLYMUL_ROW(add_broad16, Kind == add_broad && narrow, r = (int16x8_t)((uint32x4_t)a + (uint32x4_t)b))
POLYMUL_ROW(add_broad32, Kind == add_broad, r = (int32x4_t)((uint64x2_t)a + (uint64x2_t)b))
POLYMUL_ROW(sub16, Kind == sub && narrow, r = (int16x8_t)((uint16x8_t)a - (uint16x8_t)b))
POLYMUL_ROW(sub32, Kind == sub, r = (int32x4_t)((uint32x4_t)a - (uint32x4_t)b))
POLYMUL_ROW(shift_left16, Kind == shift_left && narrow, r = (int16x8_t)((uint16x8_t)a << (uint16_t)n))
POLYMUL_ROW(shift_left32, Kind == shift_left, r = (int32x4_t)((uint32x4_t)a << (uint16_t)n))
POLYMUL_ROW(shift_right, Kind == shift_right, r = a >> (int16_t)n)
POLYMUL_ROW(bit_and, Kind == bit_and, r = a & b)
POLYMUL_ROW(min_unsigned16, Kind == min_unsigned && narrow, r = (int16x8_t)vminq_u16((uint16x8_t)a, (uint16x8_t)b))
POLYMUL_ROW(min_unsigned32, Kind == min_unsigned, r = (int32x4_t)vminq_u32((uint32x4_t)a, (uint32x4_t)b))
POLYMUL_ROW(greater, Kind == greater, r = (V)(a > b))

// Compilers would make `zip` of the intrinsic for 64 bits, which is slower.
POLYMUL_ROW(even_of_16, Kind == zip_low && run == 16, r = vtrn1q_s16(a, b))
POLYMUL_ROW(even_of_32, Kind == zip_low && run == 32, r = (V)vtrn1q_s32((int32x4_t)a, (int32x4_t)b))
POLYMUL_FRESH(even_of_64, Kind == zip_low, "trn1 %0.2d, %1.2d, %2.2d", "w"(b))
POLYMUL_ROW(odd_of_16, Kind == zip_high && run == 16, r = vtrn2q_s16(a, b))
POLYMUL_ROW(odd_of_32, Kind == zip_high && run == 32, r = (V)vtrn2q_s32((int32x4_t)a, (int32x4_t)b))
POLYMUL_FRESH(odd_of_64, Kind == zip_high, "trn2 %0.2d, %1.2d, %2.2d", "w"(b))
POLYMUL_ROW(one_lane, Kind == lane, const V zeros = {0}; r = zeros + a[k])
POLYMUL_ROW(extract, Kind == extract, r = (V)vextq_u8((uint8x16_t)a, (uint8x16_t)b, k * Bits / 8))
POLYMUL_ROW(unzip_even16, Kind == unzip && narrow && k == 0, r = vuzp1q_s16(a, b))
POLYMUL_ROW(unzip_odd16, Kind == unzip && narrow, r = vuzp2q_s16(a, b))
POLYMUL_ROW(unzip_even32, Kind == unzip && k == 0, r = vuzp1q_s32(a, b))
POLYMUL_ROW(unzip_odd32, Kind == unzip, r = vuzp2q_s32(a, b))

// Keeps the assembler's order, and keeps the compiler from regrouping sums.
POLYMUL_AFTER_ROW(Kind != seek && Kind != store && Kind != spill, __asm__ volatile("" : "+w"(r)))

#undef POLYMUL_PRODUCT
#undef POLYMUL_FRESH
#undef POLYMUL_ONTO
#undef POLYMUL_BROAD
// NOLINTEND(bugprone-macro-parentheses)
