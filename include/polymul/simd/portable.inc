// The instruction table of the portable back end. A register holds a sign-extended lane, or a broad lane.
// `whole_product` comes from outside, since some processors must build it from halves.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and assembly

// Clang turns a mask that it recognizes into a branch.
POLYMUL_HELPER(hide16, int32_t hide16(int32_t x) { __asm__("" : "+r"(x)); return x; })
POLYMUL_HELPER(hide32, int64_t hide32(int64_t x) { __asm__("" : "+r"(x)); return x; })

#define POLYMUL_LOAD(NAME, CONDITION, T) \
  POLYMUL_ROW(NAME, CONDITION, T x; __builtin_memcpy(&x, p + n, sizeof x); r = (Lane)x)
#define POLYMUL_STORE(NAME, CONDITION, T) \
  POLYMUL_ROW(NAME, CONDITION, const T x = (T)a; __builtin_memcpy(p + n, &x, sizeof x))

POLYMUL_ROWS
POLYMUL_LOAD(load, Kind == broadcast || (Kind == load && size == Bits), Lane)
POLYMUL_LOAD(load_i8, Kind == load && element == i8, int8_t)  // NOLINT(bugprone-signed-char-misuse)
POLYMUL_LOAD(load_u8, Kind == load && element == u8, uint8_t)
POLYMUL_LOAD(load_i16, Kind == load && element == i16, int16_t)
POLYMUL_LOAD(load_u16, Kind == load && element == u16, uint16_t)
POLYMUL_STORE(store16, Kind == store && size == 16, uint16_t)
POLYMUL_STORE(store32, Kind == store && size == 32, uint32_t)
POLYMUL_ROW(literal, Kind == literal, r = (Lane)n)

POLYMUL_ROW(add, Kind == add, r = (Lane)(a + b))
POLYMUL_ROW(sub, Kind == sub, r = (Lane)(a - b))
POLYMUL_ROW(mul_low, Kind == mul_low, r = (Lane)((uint32_t)a * (uint32_t)b))
POLYMUL_ROW(shift_left, Kind == shift_left, r = (Lane)((uint32_t)a << n))
POLYMUL_ROW(bit_and, Kind == bit_and, r = a & b)
POLYMUL_ROW(low_half, Kind == even_lanes, r = (Lane)a)
POLYMUL_ROW(high_half, Kind == odd_lanes, r = a >> Bits)
POLYMUL_ROW(add_broad, Kind == add_broad, r = a + b)

POLYMUL_ROW(mul_high16, Kind == mul_high && narrow, r = a * b >> 16)
POLYMUL_ROW(mul_round16, Kind == mul_round && narrow, r = (int16_t)((a * b + (1 << 14)) >> 15))
POLYMUL_ROW(mul_broad16, Kind == mul_broad && narrow, r = a * b)
POLYMUL_ROW(shift_right16, Kind == shift_right && narrow, r = hide16(a >> n))
POLYMUL_ROW(greater16, Kind == greater && narrow, r = hide16(hide16(b - a) >> 16))
POLYMUL_ROW(min_unsigned16, Kind == min_unsigned && narrow,
            const int32_t x = hide16((uint16_t)a - (uint16_t)b); r = (int16_t)(b + (x & hide16(x >> 16))))

POLYMUL_ROW(mul_high32, Kind == mul_high, r = whole_product(a, b) >> 32)
POLYMUL_ROW(mul_round32, Kind == mul_round, r = (int32_t)((whole_product(a, b) + (1 << 30)) >> 31))
POLYMUL_ROW(mul_broad32, Kind == mul_broad, r = whole_product(a, b))
POLYMUL_ROW(shift_right32, Kind == shift_right, r = hide32(a >> n))
POLYMUL_ROW(greater32, Kind == greater, r = hide32(hide32(b - a) >> 32))
POLYMUL_ROW(min_unsigned32, Kind == min_unsigned,
            const int64_t x = hide32((int64_t)(uint32_t)a - (uint32_t)b);
            r = (int32_t)(b + (x & hide32(x >> 32))))
POLYMUL_AFTER_ROW(false, )

#undef POLYMUL_LOAD
#undef POLYMUL_STORE
// NOLINTEND(bugprone-macro-parentheses)
