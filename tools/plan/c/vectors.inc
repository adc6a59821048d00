// The instruction table for the plans of the xsimd back end. xsimd is C++, so C has the compilers' own vectors.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and assembly

POLYMUL_TYPE(Vector, typedef uint64_t Vector __attribute__((vector_size(16)));)
POLYMUL_TYPE(Signed16, typedef int16_t Signed16 __attribute__((vector_size(16)));)
POLYMUL_TYPE(Signed32, typedef int32_t Signed32 __attribute__((vector_size(16)));)
POLYMUL_TYPE(Unsigned16, typedef uint16_t Unsigned16 __attribute__((vector_size(16)));)
POLYMUL_TYPE(Unsigned32, typedef uint32_t Unsigned32 __attribute__((vector_size(16)));)

POLYMUL_HELPER(hide, Vector hide(Vector x) { __asm__("" : IN_PLACE(x)); return x; })
POLYMUL_HELPER(read_half, Unsigned16 read_half(const char* from) {
  Vector x = {0, 0}; uint64_t y; __builtin_memcpy(&y, from, 8); x[0] = y; return (Unsigned16)x;
})
POLYMUL_HELPER(evens_first, Vector evens_first(Vector x) {
  return (Vector)__builtin_shufflevector((Unsigned16)x, (Unsigned16)x, 0, 2, 4, 6, 1, 3, 5, 7);
})

// Each returns -1 where x < y, and otherwise 0. Without a vector unit, a comparison could become a branch.
POLYMUL_HELPER(borrows, Vector borrows(Vector x, Vector y, Vector difference) {
  return hide((~x & y) | (~(x ^ y) & difference));
})
POLYMUL_HELPER(less16, Vector less16(Vector x, Vector y) {
  return hide((Vector)((Signed16)borrows(x, y, (Vector)((Unsigned16)x - (Unsigned16)y)) >> 15));
})
POLYMUL_HELPER(less32, Vector less32(Vector x, Vector y) {
  return hide((Vector)((Signed32)borrows(x, y, (Vector)((Unsigned32)x - (Unsigned32)y)) >> 31));
})

// The products of the even lanes, and of the odd ones, in broad lanes.
POLYMUL_HELPER(odd_products16, Unsigned32 odd_products16(Vector x, Vector y) {
  return (Unsigned32)((Signed32)x >> 16) * (Unsigned32)((Signed32)y >> 16);
})
POLYMUL_HELPER(even_products16, Unsigned32 even_products16(Vector x, Vector y) {
  return odd_products16((Vector)((Unsigned32)x << 16), (Vector)((Unsigned32)y << 16));
})
// Read as unsigned, a negative lane is 2^32 too large, which adds 2^32 times the other factor.
POLYMUL_HELPER(even_products32, Vector even_products32(Vector x, Vector y) {
  const Unsigned32 of_x = (Unsigned32)(hide((Vector)((Signed32)x >> 31)) & y);
  const Unsigned32 of_y = (Unsigned32)(hide((Vector)((Signed32)y >> 31)) & x);
  return (x & 0xFFFFFFFF) * (y & 0xFFFFFFFF) - ((Vector)(of_x + of_y) << 32);
})
POLYMUL_HELPER(odd_products32, Vector odd_products32(Vector x, Vector y) { return even_products32(x >> 32, y >> 32); })
POLYMUL_HELPER(tops16, Vector tops16(Unsigned32 x, Unsigned32 y) { return (Vector)(x >> 16 | (y & 0xFFFF0000)); })
POLYMUL_HELPER(tops32, Vector tops32(Vector x, Vector y) { return x >> 32 | (y & 0xFFFFFFFF00000000); })

#define POLYMUL_PICK(NAME, CONDITION, T, ...) \
  POLYMUL_ROW(NAME, CONDITION, r = (Vector)__builtin_shufflevector((T)a, (T)b, __VA_ARGS__))
#define POLYMUL_OPERATOR(NAME, CONDITION, T, OPERATOR, OTHER) \
  POLYMUL_ROW(NAME, CONDITION, r = (Vector)((T)a OPERATOR OTHER))
#define POLYMUL_EXTEND(NAME, CONDITION, T)                     \
  POLYMUL_ROW(NAME, CONDITION, const Unsigned16 x = read_half(p + n); \
              r = (Vector)((T)__builtin_shufflevector(x, x, 0, 0, 1, 1, 2, 2, 3, 3) >> 16))

POLYMUL_ROWS
POLYMUL_ROW(load, Kind == load && size == Bits, __builtin_memcpy(&r, p + n, 16))
POLYMUL_EXTEND(load_i16, Kind == load && element == i16, Signed32)
POLYMUL_EXTEND(load_u16, Kind == load && element == u16, Unsigned32)
POLYMUL_ROW(broadcast, Kind == broadcast,
            const Unsigned32 zeros = {0}; uint32_t x; __builtin_memcpy(&x, p + n, 4); r = (Vector)(zeros + x))
POLYMUL_ROW(store, Kind == store && size == Bits, __builtin_memcpy(p + n, &a, 16))
POLYMUL_ROW(store_halves, Kind == store && size == 16, const uint64_t x = evens_first(a)[0]; __builtin_memcpy(p + n, &x, 8))

POLYMUL_ROW(bit_and, Kind == bit_and, r = a & b)
POLYMUL_PICK(zip_low16, Kind == zip_low && run == 16, Unsigned16, 0, 8, 1, 9, 2, 10, 3, 11)
POLYMUL_PICK(zip_low32, Kind == zip_low && run == 32, Unsigned32, 0, 4, 1, 5)
POLYMUL_PICK(zip_low64, Kind == zip_low, Vector, 0, 2)
POLYMUL_PICK(zip_high16, Kind == zip_high && run == 16, Unsigned16, 4, 12, 5, 13, 6, 14, 7, 15)
POLYMUL_PICK(zip_high32, Kind == zip_high && run == 32, Unsigned32, 2, 6, 3, 7)
POLYMUL_PICK(zip_high64, Kind == zip_high, Vector, 1, 3)

POLYMUL_OPERATOR(add16, Kind == add && narrow, Unsigned16, +, (Unsigned16)b)
POLYMUL_OPERATOR(sub16, Kind == sub && narrow, Unsigned16, -, (Unsigned16)b)
POLYMUL_OPERATOR(mul_low16, Kind == mul_low && narrow, Unsigned16, *, (Unsigned16)b)
POLYMUL_OPERATOR(shift_left16, Kind == shift_left && narrow, Unsigned16, <<, n)
POLYMUL_ROW(shift_right16, Kind == shift_right && narrow, r = hide((Vector)((Signed16)a >> n)))
POLYMUL_ROW(mul_high16, Kind == mul_high && narrow, r = tops16(even_products16(a, b), odd_products16(a, b)))
POLYMUL_ROW(mul_round16, Kind == mul_round && narrow,
            r = tops16(2 * even_products16(a, b) + 0x8000, 2 * odd_products16(a, b) + 0x8000))
POLYMUL_ROW(dot_pairs16, Kind == dot_pairs, r = (Vector)(even_products16(a, b) + odd_products16(a, b)))
POLYMUL_ROW(min_unsigned16, Kind == min_unsigned && narrow, r = b ^ ((a ^ b) & less16(a, b)))
POLYMUL_ROW(greater16, Kind == greater && narrow, r = less16(b ^ 0x8000800080008000, a ^ 0x8000800080008000))
POLYMUL_ROW(even_lanes16, Kind == even_lanes && narrow, r = (Vector)(((Unsigned32)a & 0xFFFF) | (Unsigned32)b << 16))
POLYMUL_ROW(odd_lanes16, Kind == odd_lanes && narrow, r = tops16((Unsigned32)a, (Unsigned32)b))
POLYMUL_ROW(blend16, Kind == blend && narrow, r = (a & 0x0000FFFF0000FFFF) | (b & 0xFFFF0000FFFF0000))
POLYMUL_ROW(swap_pairs16, Kind == swap_pairs && narrow, r = (Vector)((Unsigned32)a >> 16 | (Unsigned32)a << 16))
POLYMUL_ROW(split_halves16, Kind == split_halves && narrow, r = evens_first(a))

POLYMUL_OPERATOR(add32, Kind == add || (Kind == add_broad && narrow), Unsigned32, +, (Unsigned32)b)
POLYMUL_OPERATOR(sub32, Kind == sub, Unsigned32, -, (Unsigned32)b)
POLYMUL_OPERATOR(mul_low32, Kind == mul_low, Unsigned32, *, (Unsigned32)b)
POLYMUL_OPERATOR(shift_left32, Kind == shift_left, Unsigned32, <<, n)
POLYMUL_ROW(shift_right32, Kind == shift_right, r = hide((Vector)((Signed32)a >> n)))
POLYMUL_ROW(add64, Kind == add_broad, r = a + b)
POLYMUL_ROW(mul_broad32, Kind == mul_broad && !narrow, r = even_products32(a, b))
POLYMUL_ROW(mul_high32, Kind == mul_high, r = tops32(even_products32(a, b), odd_products32(a, b)))
POLYMUL_ROW(mul_round32, Kind == mul_round,
            r = tops32(2 * even_products32(a, b) + 0x80000000, 2 * odd_products32(a, b) + 0x80000000))
POLYMUL_ROW(min_unsigned32, Kind == min_unsigned, r = b ^ ((a ^ b) & less32(a, b)))
POLYMUL_ROW(greater32, Kind == greater, r = less32(b ^ 0x8000000080000000, a ^ 0x8000000080000000))
POLYMUL_ROW(even_lanes32, Kind == even_lanes, r = (a & 0xFFFFFFFF) | b << 32)
POLYMUL_ROW(odd_lanes32, Kind == odd_lanes, r = tops32(a, b))
POLYMUL_AFTER_ROW(false, )

#undef POLYMUL_PICK
#undef POLYMUL_OPERATOR
#undef POLYMUL_EXTEND
// NOLINTEND(bugprone-macro-parentheses)
