// The instruction table of AVX-512. It is assembly, which compilers keep in its order, and so in the
// assembler's. Their headers for these instructions would take a tenth of a product's time to compile.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and assembly

POLYMUL_TYPE(Zmm, typedef uint64_t Zmm __attribute__((vector_size(64)));)
POLYMUL_TYPE(Zmm16, typedef int16_t Zmm16 __attribute__((vector_size(64)));)
POLYMUL_TYPE(Zmm32, typedef int32_t Zmm32 __attribute__((vector_size(64)));)
POLYMUL_TYPE(ZmmU16, typedef uint16_t ZmmU16 __attribute__((vector_size(64)));)
POLYMUL_TYPE(ZmmU32, typedef uint32_t ZmmU32 __attribute__((vector_size(64)));)
// So many bytes at any address.
POLYMUL_TYPE(Bytes4, typedef uint32_t Bytes4 __attribute__((aligned(1), may_alias));)
POLYMUL_TYPE(Bytes16, typedef uint64_t Bytes16 __attribute__((vector_size(16), aligned(1), may_alias));)
POLYMUL_TYPE(Bytes32, typedef uint64_t Bytes32 __attribute__((vector_size(32), aligned(1), may_alias));)
POLYMUL_TYPE(Bytes64, typedef uint64_t Bytes64 __attribute__((vector_size(64), aligned(1), may_alias));)

// The compiler would build a constant mask again for each use.
POLYMUL_HELPER(mask_of, uint64_t mask_of(uint64_t bits) { __asm__("" : "+k"(bits)); return bits; })
POLYMUL_HELPER(even_products, Zmm even_products(Zmm x, Zmm y) {
  Zmm z; __asm__("vpmuldq {%2, %1, %0|%0, %1, %2}" : "=v"(z) : "v"(x), "v"(y)); return z;
})
// These three are on 32-bit lanes. The last leaves the rounded products of the even lanes in the odd ones.
POLYMUL_HELPER(odd_down, Zmm odd_down(Zmm x) {
  Zmm z; __asm__("vmovshdup {%1, %0|%0, %1}" : "=v"(z) : "v"(x)); return z;
})
POLYMUL_HELPER(odd_of_both, Zmm odd_of_both(Zmm x, Zmm y) {
  __asm__("vmovshdup {%2, %0%{%1%}|%0%{%1%}, %2}" : "+v"(y) : "Yk"(mask_of(0x5555)), "v"(x)); return y;
})
POLYMUL_HELPER(rounded, Zmm rounded(Zmm x, Zmm y) { return (even_products(x, y) + (1 << 30)) << 1; })

// Lane i comes from the i-th of the listed lanes, where y's follow x's. The indices are loaded into the result's
// register, so they hold none of their own. A merge of bytes would do for some, but holds up Zen 4's multipliers.
#define POLYMUL_SHUFFLE(NAME, ...)                                                                            \
  POLYMUL_HELPER(NAME, Zmm NAME(Zmm x, Zmm y) {                                                               \
    static const Zmm16 from = {__VA_ARGS__};                                                                  \
    Zmm z;                                                                                                    \
    __asm__("vmovdqa64 {%1, %0|%0, %1}\n\tvpermi2w {%3, %2, %0|%0, %2, %3}" : "=&v"(z) : "m"(from), "v"(x), "v"(y)); \
    return z;                                                                                                 \
  })
POLYMUL_SHUFFLE(weave_even, 0, 32, 2, 34, 4, 36, 6, 38, 8, 40, 10, 42, 12, 44, 14, 46,
                16, 48, 18, 50, 20, 52, 22, 54, 24, 56, 26, 58, 28, 60, 30, 62)
POLYMUL_SHUFFLE(weave_odd, 1, 33, 3, 35, 5, 37, 7, 39, 9, 41, 11, 43, 13, 45, 15, 47,
                17, 49, 19, 51, 21, 53, 23, 55, 25, 57, 27, 59, 29, 61, 31, 63)
POLYMUL_SHUFFLE(gather_even, 0, 2, 4, 6, 32, 34, 36, 38, 8, 10, 12, 14, 40, 42, 44, 46,
                16, 18, 20, 22, 48, 50, 52, 54, 24, 26, 28, 30, 56, 58, 60, 62)
POLYMUL_SHUFFLE(gather_odd, 1, 3, 5, 7, 33, 35, 37, 39, 9, 11, 13, 15, 41, 43, 45, 47,
                17, 19, 21, 23, 49, 51, 53, 55, 25, 27, 29, 31, 57, 59, 61, 63)

#define POLYMUL_EXTEND(NAME, CONDITION, TEXT, BYTES)            \
  POLYMUL_ROW(NAME, CONDITION, const BYTES x = *(const BYTES*)(p + n); \
              __asm__(TEXT " {%1, %0|%0, %1}" : "=v"(r) : "v"(x)))
#define POLYMUL_PLAIN(NAME, CONDITION, TEXT) \
  POLYMUL_ROW(NAME, CONDITION, __asm__(TEXT " {%2, %1, %0|%0, %1, %2}" : "=v"(r) : "v"(a), "v"(b)))
#define POLYMUL_CONTROLLED(NAME, CONDITION, TEXT, OTHER, CONTROL) \
  POLYMUL_ROW(NAME, CONDITION,                                    \
              __asm__(TEXT " {%3, %2, %1, %0|%0, %1, %2, %3}" : "=v"(r) : "v"(a), "v"(OTHER), "i"(CONTROL)))
// Runs of 128 bits are merged, which takes no register for indices.
#define POLYMUL_MERGE(NAME, CONDITION, REST, OTHER, MASK, CONTROL)                                           \
  POLYMUL_ROW(NAME, CONDITION, Zmm x = REST;                                                                 \
              __asm__("vpermq {%3, %2, %0%{%1%}|%0%{%1%}, %2, %3}" : "+v"(x) : "Yk"(mask_of(MASK)), "v"(OTHER), "i"(CONTROL)); \
              r = x)

POLYMUL_ROWS
POLYMUL_ROW(load, Kind == load && size == Bits, r = *(const Bytes64*)(p + n))
POLYMUL_EXTEND(load_i8_to_16, Kind == load && narrow && element == i8, "vpmovsxbw", Bytes32)
POLYMUL_EXTEND(load_u8_to_16, Kind == load && narrow && element == u8, "vpmovzxbw", Bytes32)
POLYMUL_EXTEND(load_i8_to_32, Kind == load && element == i8, "vpmovsxbd", Bytes16)
POLYMUL_EXTEND(load_u8_to_32, Kind == load && element == u8, "vpmovzxbd", Bytes16)
POLYMUL_EXTEND(load_i16, Kind == load && element == i16, "vpmovsxwd", Bytes32)
POLYMUL_EXTEND(load_u16, Kind == load && element == u16, "vpmovzxwd", Bytes32)
POLYMUL_ROW(broadcast, Kind == broadcast,
            __asm__("vpbroadcastd {%1, %0|%0, %1}" : "=v"(r) : "m"(*(const Bytes4*)(p + n))))
POLYMUL_ROW(store_zeros, Kind == store && (Variant & form::zeros) != 0,
            const Zmm x = {0}; *(volatile Bytes64*)(p + n) = x)
POLYMUL_ROW(store, Kind == store && size == Bits, *(Bytes64*)(p + n) = a)
POLYMUL_ROW(store_halves, Kind == store && size == 16,
            Bytes32 x; __asm__("vpmovdw {%1, %0|%0, %1}" : "=v"(x) : "v"(a)); *(Bytes32*)(p + n) = x)
POLYMUL_ROW(spill, Kind == spill, ((volatile Zmm*)p)[n] = a)
POLYMUL_ROW(unspill, Kind == unspill, r = ((volatile Zmm*)p)[n])

POLYMUL_PLAIN(bit_and, Kind == bit_and, "vpandq")
POLYMUL_PLAIN(zip_low16, Kind == zip_low && run == 16, "vpunpcklwd")
POLYMUL_PLAIN(zip_low32, Kind == zip_low && run == 32, "vpunpckldq")
POLYMUL_PLAIN(zip_low64, Kind == zip_low && run == 64, "vpunpcklqdq")
POLYMUL_MERGE(zip_low128, Kind == zip_low && run == 128, a, b, 0xCC, 0x44)
POLYMUL_CONTROLLED(zip_low256, Kind == zip_low, "vshufi64x2", b, 0x44)
POLYMUL_PLAIN(zip_high16, Kind == zip_high && run == 16, "vpunpckhwd")
POLYMUL_PLAIN(zip_high32, Kind == zip_high && run == 32, "vpunpckhdq")
POLYMUL_PLAIN(zip_high64, Kind == zip_high && run == 64, "vpunpckhqdq")
POLYMUL_MERGE(zip_high128, Kind == zip_high && run == 128, b, a, 0x33, 0xEE)
POLYMUL_CONTROLLED(zip_high256, Kind == zip_high, "vshufi64x2", b, 0xEE)
POLYMUL_CONTROLLED(even_words, Kind == unzip_words && k == 0, "vshufps", b, 0x88)
POLYMUL_CONTROLLED(odd_words, Kind == unzip_words, "vshufps", b, 0xDD)

POLYMUL_PLAIN(add16, Kind == add && narrow, "vpaddw")
POLYMUL_PLAIN(sub16, Kind == sub && narrow, "vpsubw")
POLYMUL_PLAIN(mul_low16, Kind == mul_low && narrow, "vpmullw")
POLYMUL_PLAIN(mul_high16, Kind == mul_high && narrow, "vpmulhw")
POLYMUL_PLAIN(mul_round16, Kind == mul_round && narrow, "vpmulhrsw")
POLYMUL_PLAIN(min_unsigned16, Kind == min_unsigned && narrow, "vpminuw")
POLYMUL_ROW(shift_left16, Kind == shift_left && narrow, r = (Zmm)((ZmmU16)a << (uint16_t)n))
POLYMUL_ROW(shift_right16, Kind == shift_right && narrow, r = (Zmm)((Zmm16)a >> (int16_t)n))
POLYMUL_ROW(greater16, Kind == greater && narrow, r = (Zmm)((Zmm16)a > (Zmm16)b))
POLYMUL_ROW(add_dot_pairs16, Kind == dot_pairs && adds,
            Zmm x = c; __asm__("vpdpwssd {%2, %1, %0|%0, %1, %2}" : "+v"(x) : "v"(a), "v"(b)); r = x)
POLYMUL_PLAIN(dot_pairs16, Kind == dot_pairs, "vpmaddwd")
POLYMUL_ROW(blend16, Kind == blend && narrow,
            __asm__("vpblendmw {%3, %2, %0%{%1%}|%0%{%1%}, %2, %3}" : "=v"(r) : "Yk"(mask_of(0xAAAAAAAA)), "v"(a), "v"(b)))
POLYMUL_CONTROLLED(swap_pairs16, Kind == swap_pairs && narrow, "vpshldd", a, 16)
POLYMUL_ROW(even_lanes16, Kind == even_lanes && narrow, r = weave_even(a, b))
POLYMUL_ROW(odd_lanes16, Kind == odd_lanes && narrow, r = weave_odd(a, b))
POLYMUL_ROW(unzip_even16, Kind == unzip && narrow && k == 0, r = gather_even(a, b))
POLYMUL_ROW(unzip_odd16, Kind == unzip && narrow, r = gather_odd(a, b))

POLYMUL_PLAIN(add32, Kind == add || (Kind == add_broad && narrow), "vpaddd")
POLYMUL_PLAIN(add64, Kind == add_broad, "vpaddq")
POLYMUL_PLAIN(sub32, Kind == sub, "vpsubd")
POLYMUL_PLAIN(mul_low32, Kind == mul_low, "vpmulld")
POLYMUL_PLAIN(min_unsigned32, Kind == min_unsigned, "vpminud")
POLYMUL_ROW(mul_broad32, Kind == mul_broad, r = even_products(a, b))
POLYMUL_ROW(mul_high_paired32, Kind == mul_high && k == 1,
            r = odd_of_both(even_products(a, b), even_products(odd_down(a), b)))
POLYMUL_ROW(mul_high32, Kind == mul_high,
            r = odd_of_both(even_products(a, b), even_products(odd_down(a), odd_down(b))))
POLYMUL_ROW(mul_round32, Kind == mul_round, r = odd_of_both(rounded(a, b), rounded(odd_down(a), odd_down(b))))
POLYMUL_ROW(shift_left32, Kind == shift_left, r = (Zmm)((ZmmU32)a << (uint32_t)n))
POLYMUL_ROW(shift_right32, Kind == shift_right, r = (Zmm)((Zmm32)a >> (int32_t)n))
POLYMUL_ROW(greater32, Kind == greater, r = (Zmm)((Zmm32)a > (Zmm32)b))
POLYMUL_ROW(odd_down32, Kind == odd_lanes && k == 1, r = odd_down(a))
POLYMUL_ROW(odd_lanes32, Kind == odd_lanes, r = odd_of_both(a, b))
POLYMUL_AFTER_ROW(false, )

#undef POLYMUL_SHUFFLE
#undef POLYMUL_EXTEND
#undef POLYMUL_PLAIN
#undef POLYMUL_CONTROLLED
#undef POLYMUL_MERGE
// NOLINTEND(bugprone-macro-parentheses)
