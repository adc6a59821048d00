// The instruction table of AVX2.

// Copies each odd 32-bit lane to the even one below it. From memory this form is a plain load.
POLYMUL_HELPER(odd_down, __m256i odd_down(__m256i x) {
  return _mm256_castps_si256(_mm256_movehdup_ps(_mm256_castsi256_ps(x)));
})
POLYMUL_HELPER(pick_bytes, __m256i pick_bytes(__m256i x, long long low, long long high) {
  return _mm256_shuffle_epi8(x, _mm256_set_epi64x(high, low, high, low));
})
POLYMUL_HELPER(read8, __m128i read8(const void* from) { return _mm_loadl_epi64((const __m128i*)from); })
POLYMUL_HELPER(read16, __m128i read16(const void* from) { return _mm_loadu_si128((const __m128i*)from); })
POLYMUL_HELPER(read32, __m256i read32(const void* from) { return _mm256_loadu_si256((const __m256i*)from); })

POLYMUL_ROWS
POLYMUL_ROW(load_kept, Kind == load && (Variant & form::kept) != 0, r = read32(p + n); __asm__("" : "+x"(r)))
POLYMUL_ROW(load, Kind == load && size == Bits, r = read32(p + n))
POLYMUL_ROW(load_i8_to_16, Kind == load && narrow && element == i8, r = _mm256_cvtepi8_epi16(read16(p + n)))
POLYMUL_ROW(load_u8_to_16, Kind == load && narrow && element == u8, r = _mm256_cvtepu8_epi16(read16(p + n)))
POLYMUL_ROW(load_i8_to_32, Kind == load && element == i8, r = _mm256_cvtepi8_epi32(read8(p + n)))
POLYMUL_ROW(load_u8_to_32, Kind == load && element == u8, r = _mm256_cvtepu8_epi32(read8(p + n)))
POLYMUL_ROW(load_i16, Kind == load && element == i16, r = _mm256_cvtepi16_epi32(read16(p + n)))
POLYMUL_ROW(load_u16, Kind == load && element == u16, r = _mm256_cvtepu16_epi32(read16(p + n)))
POLYMUL_ROW(broadcast, Kind == broadcast,
            int x; __builtin_memcpy(&x, p + n, 4); r = _mm256_broadcastd_epi32(_mm_cvtsi32_si128(x)))
// Zeros that the compiler knew of would hold a register throughout.
POLYMUL_ROW(store_zeros, Kind == store && (Variant & form::zeros) != 0,
            __m256i x; __asm__ volatile("vpxor %x0, %x0, %x0" : "=x"(x)); *(volatile __m256i_u*)(p + n) = x)
POLYMUL_ROW(store, Kind == store && size == Bits, _mm256_storeu_si256((__m256i*)(p + n), a))
// A narrowing store takes lanes that fit the element.
POLYMUL_ROW(store_u16, Kind == store && element == u16,
            const __m128i x = _mm_packus_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
            _mm_storeu_si128((__m128i*)(p + n), x))
POLYMUL_ROW(store_i16, Kind == store && element == i16,
            const __m128i x = _mm_packs_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
            _mm_storeu_si128((__m128i*)(p + n), x))
POLYMUL_ROW(spill, Kind == spill, __m256i* const x = (__m256i*)p + n; *x = a; __asm__("" : "+m"(*x)))
POLYMUL_ROW(unspill, Kind == unspill, r = ((__m256i*)p)[n])

POLYMUL_ROW(bit_and, Kind == bit_and, r = _mm256_and_si256(a, b))
POLYMUL_ROW(zip_low16, Kind == zip_low && run == 16, r = _mm256_unpacklo_epi16(a, b))
POLYMUL_ROW(zip_low32, Kind == zip_low && run == 32, r = _mm256_unpacklo_epi32(a, b))
POLYMUL_ROW(zip_low64, Kind == zip_low && run == 64, r = _mm256_unpacklo_epi64(a, b))
POLYMUL_ROW(zip_low128, Kind == zip_low, r = _mm256_permute2x128_si256(a, b, 0x20))
POLYMUL_ROW(zip_high16, Kind == zip_high && run == 16, r = _mm256_unpackhi_epi16(a, b))
POLYMUL_ROW(zip_high32, Kind == zip_high && run == 32, r = _mm256_unpackhi_epi32(a, b))
POLYMUL_ROW(zip_high64, Kind == zip_high && run == 64, r = _mm256_unpackhi_epi64(a, b))
POLYMUL_ROW(zip_high128, Kind == zip_high, r = _mm256_permute2x128_si256(a, b, 0x31))
POLYMUL_ROW(even_words, Kind == unzip_words && k == 0,
            r = _mm256_castps_si256(_mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), 0x88)))
POLYMUL_ROW(odd_words, Kind == unzip_words,
            r = _mm256_castps_si256(_mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), 0xDD)))

POLYMUL_ROW(add16, Kind == add && narrow, r = _mm256_add_epi16(a, b))
POLYMUL_ROW(sub16, Kind == sub && narrow, r = _mm256_sub_epi16(a, b))
POLYMUL_ROW(mul_low16, Kind == mul_low && narrow, r = _mm256_mullo_epi16(a, b))
POLYMUL_ROW(mul_high16, Kind == mul_high && narrow, r = _mm256_mulhi_epi16(a, b))
POLYMUL_ROW(mul_round16, Kind == mul_round && narrow, r = _mm256_mulhrs_epi16(a, b))
POLYMUL_ROW(shift_left16, Kind == shift_left && narrow, r = _mm256_slli_epi16(a, (int)n))
POLYMUL_ROW(shift_right16, Kind == shift_right && narrow, r = _mm256_srai_epi16(a, (int)n))
POLYMUL_ROW(min_unsigned16, Kind == min_unsigned && narrow, r = _mm256_min_epu16(a, b))
POLYMUL_ROW(greater16, Kind == greater && narrow, r = _mm256_cmpgt_epi16(a, b))
POLYMUL_ROW(even_lanes16, Kind == even_lanes && narrow, r = _mm256_blend_epi16(a, _mm256_slli_epi32(b, 16), 0xAA))
POLYMUL_ROW(odd_lanes16, Kind == odd_lanes && narrow, r = _mm256_blend_epi16(_mm256_srli_epi32(a, 16), b, 0xAA))
POLYMUL_ROW(blend16, Kind == blend && narrow, r = _mm256_blend_epi16(a, b, 0xAA))
POLYMUL_ROW(swap_pairs16, Kind == swap_pairs && narrow, r = pick_bytes(a, 0x0504070601000302, 0x0D0C0F0E09080B0A))
POLYMUL_ROW(split_halves16, Kind == split_halves && narrow,
            r = pick_bytes(a, 0x0D0C090805040100, 0x0F0E0B0A07060302))
POLYMUL_ROW(dot_pairs16, Kind == dot_pairs && narrow, r = _mm256_madd_epi16(a, b))

POLYMUL_ROW(add32, Kind == add || (Kind == add_broad && narrow), r = _mm256_add_epi32(a, b))
POLYMUL_ROW(add64, Kind == add_broad, r = _mm256_add_epi64(a, b))
POLYMUL_ROW(sub32, Kind == sub, r = _mm256_sub_epi32(a, b))
POLYMUL_ROW(mul_low32, Kind == mul_low, r = _mm256_mullo_epi32(a, b))
POLYMUL_ROW(mul_broad32, Kind == mul_broad && !narrow, r = _mm256_mul_epi32(a, b))
POLYMUL_ROW(mul_high_paired32, Kind == mul_high && k == 1,
            r = _mm256_blend_epi32(odd_down(_mm256_mul_epi32(a, b)), _mm256_mul_epi32(odd_down(a), b), 0xAA))
POLYMUL_ROW(mul_high32, Kind == mul_high,
            r = _mm256_blend_epi32(odd_down(_mm256_mul_epi32(a, b)), _mm256_mul_epi32(odd_down(a), odd_down(b)), 0xAA))
POLYMUL_ROW(mul_round32, Kind == mul_round,
            const __m256i half = _mm256_set1_epi64x(1 << 30);
            const __m256i x = _mm256_add_epi64(_mm256_mul_epi32(a, b), half);
            const __m256i y = _mm256_add_epi64(_mm256_mul_epi32(odd_down(a), odd_down(b)), half);
            r = _mm256_blend_epi32(_mm256_srli_epi64(x, 31), _mm256_add_epi64(y, y), 0xAA))
POLYMUL_ROW(shift_left32, Kind == shift_left, r = _mm256_slli_epi32(a, (int)n))
POLYMUL_ROW(shift_right32, Kind == shift_right, r = _mm256_srai_epi32(a, (int)n))
POLYMUL_ROW(min_unsigned32, Kind == min_unsigned, r = _mm256_min_epu32(a, b))
POLYMUL_ROW(greater32, Kind == greater, r = _mm256_cmpgt_epi32(a, b))
POLYMUL_ROW(odd_down32, Kind == odd_lanes && k == 1, r = odd_down(a))
POLYMUL_ROW(odd_lanes32, Kind == odd_lanes, r = _mm256_blend_epi32(odd_down(a), b, 0xAA))

// Keeps the assembler's order, in which the values fit the registers. Loads may still move into their uses.
POLYMUL_AFTER_ROW(Kind > unspill, __asm__ volatile("" : "+x"(r)))
