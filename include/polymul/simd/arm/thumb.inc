// The instruction table of Cortex-M3 and Cortex-M4. Its conditions also read `Has`, which is `Multiplies`. With
// the DSP extension a register holds two 16-bit lanes. Without, it holds one, which is kept sign-extended.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and assembly

#define POLYMUL_PACKED (narrow && Has == Multiplies::dsp)
#define POLYMUL_HALVES (!narrow && Has == Multiplies::halves)
#define POLYMUL_SHIFTED(NAME, FORM, TEXT)                        \
  POLYMUL_ROW(NAME, Kind == add_shifted && Variant - k == (FORM), \
              __asm__ volatile(TEXT : "=r"(r.low) : "r"(a.low), "r"(b.low), "n"(k)))

POLYMUL_ROWS
POLYMUL_ROW(load_two_i8, Kind == load && POLYMUL_PACKED && element == i8,
            const int32_t x = ldrsb(p, n); r.low = pack_bb(x, ldrsb(p, n + 1)))
POLYMUL_ROW(load_two_u8, Kind == load && POLYMUL_PACKED && element == u8,
            const int32_t x = ldrb(p, n); r.low = pack_bb(x, ldrb(p, n + 1)))
POLYMUL_ROW(load, (Kind == load && (size == 32 || POLYMUL_PACKED)) ||
                      (Kind == broadcast && (Variant == 1 || !narrow || POLYMUL_PACKED)), r.low = ldr(p, n))
POLYMUL_ROW(load_i16, Kind == broadcast || (Kind == load && (element == i16 || size == Bits)), r.low = ldrsh(p, n))
POLYMUL_ROW(load_u16, Kind == load && element == u16, r.low = ldrh(p, n))
POLYMUL_ROW(load_i8, Kind == load && element == i8, r.low = ldrsb(p, n))
POLYMUL_ROW(load_u8, Kind == load && element == u8, r.low = ldrb(p, n))
POLYMUL_ROW(store, Kind == store && (size == 32 || POLYMUL_PACKED), str(p, n, a.low))
POLYMUL_ROW(store16, Kind == store && size == 16, strh(p, n, a.low))
POLYMUL_ROW(spill_pair, Kind == spill && k == 1,
            SpilledWord* const x = (SpilledWord*)(p + Bits / 4 * n); x[0] = a.low; x[1] = a.high)
POLYMUL_ROW(unspill_pair, Kind == unspill && k == 1,
            SpilledWord* const x = (SpilledWord*)(p + Bits / 4 * n); r.low = x[0]; r.high = x[1])
POLYMUL_ROW(spill, Kind == spill, *(SpilledWord*)(p + Bits / 4 * n) = a.low)
POLYMUL_ROW(unspill, Kind == unspill, r.low = *(SpilledWord*)(p + Bits / 4 * n))
POLYMUL_ROW(literal_twice, Kind == literal && POLYMUL_PACKED && k == 0,
            r.low = pin((int32_t)(((uint32_t)n & 0xFFFFU) * 0x10001U)))
POLYMUL_ROW(literal, Kind == literal, r.low = pin((int32_t)n))
POLYMUL_ROW(bit_and, Kind == bit_and, r.low = and32(a.low, b.low))

// Two lanes in a register.
POLYMUL_ROW(add_two, Kind == add && POLYMUL_PACKED, r.low = sadd16(a.low, b.low))
POLYMUL_ROW(sub_two, Kind == sub && POLYMUL_PACKED, r.low = ssub16(a.low, b.low))
POLYMUL_ROW(mul_low_two, Kind == mul_low && POLYMUL_PACKED,
            const int32_t x = smulbb(a.low, b.low); r.low = pack_bb(x, smultt(a.low, b.low)))
POLYMUL_ROW(mul_high_two, Kind == mul_high && POLYMUL_PACKED,
            const int32_t x = smulbb(a.low, b.low); r.low = pack_tt(x, smultt(a.low, b.low)))
POLYMUL_ROW(mul_round_two, Kind == mul_round && POLYMUL_PACKED,
            const int32_t x = smlabb(a.low, b.low, 1 << 14);
            r.low = pack_doubled_tt(x, shifted_left(smlatt(a.low, b.low, 1 << 14), 1)))
POLYMUL_ROW(shift_left_two, Kind == shift_left && POLYMUL_PACKED,
            r.low = pin(shifted_left(a.low, n) & ~shifted_left((1 << n) - 1, 16)))
POLYMUL_ROW(shift_right_two, Kind == shift_right && POLYMUL_PACKED, r.low = both_right(a.low, n))
POLYMUL_ROW(min_unsigned_two, Kind == min_unsigned && POLYMUL_PACKED,
            int32_t x; __asm__ volatile("usub16 %0, %1, %2\n\tsel %0, %2, %1" : "=&r"(x) : "r"(a.low), "r"(b.low)); r.low = x)
// The top bit of a saturated difference is the comparison, and `sel` would need two constants.
POLYMUL_ROW(greater_two, Kind == greater && POLYMUL_PACKED, r.low = both_right(qsub16(b.low, a.low), 15))
POLYMUL_ROW(bottoms, (Kind == zip_low || Kind == even_lanes) && POLYMUL_PACKED, r.low = pack_bb(a.low, b.low))
POLYMUL_ROW(tops, (Kind == zip_high || Kind == odd_lanes) && POLYMUL_PACKED, r.low = pack_tt(a.low, b.low))
POLYMUL_ROW(blend, Kind == blend && POLYMUL_PACKED, r.low = pack_bt(a.low, b.low))
POLYMUL_ROW(swap_pairs, Kind == swap_pairs && POLYMUL_PACKED,
            __asm__ volatile("ror %0, %1, #16" : "=r"(r.low) : "r"(a.low)))
POLYMUL_ROW(add_mul_tt, Kind == mul_broad && odd && (Variant & form::odd_b) != 0 && adds, r.low = smlatt(a.low, b.low, c.low))
POLYMUL_ROW(mul_tt, Kind == mul_broad && odd && (Variant & form::odd_b) != 0, r.low = smultt(a.low, b.low))
POLYMUL_ROW(add_mul_tb, Kind == mul_broad && odd && adds, r.low = smlatb(a.low, b.low, c.low))
POLYMUL_ROW(mul_tb, Kind == mul_broad && odd, r.low = smultb(a.low, b.low))
POLYMUL_ROW(add_mul_bb, Kind == mul_broad && POLYMUL_PACKED && adds, r.low = smlabb(a.low, b.low, c.low))
POLYMUL_ROW(mul_bb, Kind == mul_broad && POLYMUL_PACKED, r.low = smulbb(a.low, b.low))
POLYMUL_ROW(add_dot_crossed, Kind == dot_pairs && odd && adds, r.low = smladx(b.low, a.low, c.low))
POLYMUL_ROW(dot_crossed, Kind == dot_pairs && odd, r.low = smuadx(b.low, a.low))
POLYMUL_ROW(add_dot_pairs, Kind == dot_pairs && adds, r.low = smlad(a.low, b.low, c.low))
POLYMUL_ROW(dot_pairs, Kind == dot_pairs, r.low = smuad(a.low, b.low))
POLYMUL_ROW(mul_high_top, Kind == mul_high_broad && odd, r.low = smulwt(b.low, a.low))
POLYMUL_ROW(mul_high_bottom, Kind == mul_high_broad, r.low = smulwb(b.low, a.low))

// One lane of 16 bits.
POLYMUL_ROW(add16, Kind == add && narrow && Variant != form::exact, r.low = low16(add32(a.low, b.low)))
POLYMUL_ROW(sub16, Kind == sub && narrow && Variant != form::exact, r.low = low16(sub32(a.low, b.low)))
POLYMUL_ROW(mul_add16, Kind == mul_low && narrow && adds, r.low = low16(mla(a.low, b.low, c.low)))
POLYMUL_ROW(mul_sub16, Kind == mul_low && narrow && subtracts, r.low = low16(mls(a.low, b.low, c.low)))
POLYMUL_ROW(mul_low16, Kind == mul_low && narrow, r.low = low16(mul(a.low, b.low)))
POLYMUL_ROW(mul_high16, Kind == mul_high && narrow, r.low = pin(mul(a.low, b.low) >> 16))
POLYMUL_ROW(mul_round16, Kind == mul_round && narrow, r.low = low16((mul(a.low, b.low) + (1 << 14)) >> 15))
POLYMUL_ROW(shift_left16, Kind == shift_left && narrow, r.low = low16(pin(shifted_left(a.low, n))))
POLYMUL_ROW(low_half16, Kind == even_lanes && narrow, r.low = low16(a.low))
POLYMUL_ROW(high_half16, Kind == odd_lanes && narrow, r.low = pin(a.low >> 16))

// Products of 64 bits.
POLYMUL_ROW(mul_high_halves, Kind == mul_high && POLYMUL_HALVES, r.low = by_halves(a.low, b.low, 0, a).high)
POLYMUL_ROW(mul_round_halves, Kind == mul_round && Has != Multiplies::dsp, r.low = rounded(by_halves(a.low, b.low, 0, a)))
POLYMUL_ROW(add_mul_broad_halves, Kind == mul_broad && POLYMUL_HALVES && adds, r = by_halves(a.low, b.low, 1, c))
POLYMUL_ROW(mul_broad_halves, Kind == mul_broad && POLYMUL_HALVES, r = by_halves(a.low, b.low, 0, a))
POLYMUL_ROW(mul_high_long, Kind == mul_high && Has == Multiplies::leaky, r.low = smull(a.low, b.low).high)
POLYMUL_ROW(mul_high, Kind == mul_high, r.low = smmul(a.low, b.low))
POLYMUL_ROW(mul_nearest, Kind == mul_nearest, r.low = smmulr(a.low, b.low))
POLYMUL_ROW(mul_round, Kind == mul_round, r.low = rounded(smull(a.low, b.low)))
POLYMUL_ROW(add_mul_broad, Kind == mul_broad && !narrow && adds, r = smlal(a.low, b.low, c))
POLYMUL_ROW(mul_broad, Kind == mul_broad && !narrow, r = smull(a.low, b.low))
POLYMUL_ROW(add_broad, Kind == add_broad && !narrow, r = add64(a, b))
POLYMUL_ROW(low_half, Kind == even_lanes, r.low = a.low)
POLYMUL_ROW(high_half, Kind == odd_lanes, r.low = a.high)

// Whole registers. Sign extension keeps the unsigned order of 16-bit lanes.
POLYMUL_ROW(add, Kind == add || Kind == add_broad, r.low = add32(a.low, b.low))
POLYMUL_ROW(sub, Kind == sub, r.low = sub32(a.low, b.low))
POLYMUL_ROW(mul_add, (Kind == mul_low || Kind == mul_broad || Kind == mul_low_broad) && adds, r.low = mla(a.low, b.low, c.low))
POLYMUL_ROW(mul_sub, Kind == mul_low && subtracts, r.low = mls(a.low, b.low, c.low))
POLYMUL_ROW(mul_low, Kind == mul_low || Kind == mul_broad || Kind == mul_low_broad, r.low = mul(a.low, b.low))
POLYMUL_ROW(shift_left, Kind == shift_left, r.low = pin(shifted_left(a.low, n)))
POLYMUL_ROW(shift_right, Kind == shift_right, r.low = pin(a.low >> n))
POLYMUL_ROW(min_unsigned, Kind == min_unsigned, r.low = add32(b.low, and32(borrow(a.low, b.low), sub32(a.low, b.low))))
POLYMUL_ROW(greater_near, Kind == greater && (narrow || Variant == form::exact), r.low = pin(sub32(b.low, a.low) >> 31))
POLYMUL_ROW(greater, Kind == greater, r.low = borrow(b.low ^ ~0x7FFFFFFF, a.low ^ ~0x7FFFFFFF))
POLYMUL_SHIFTED(add_asr, 0, "add %0, %1, %2, asr %3")
POLYMUL_SHIFTED(add_lsl, form::leftward, "add %0, %1, %2, lsl %3")
POLYMUL_SHIFTED(sub_asr, form::subtracts, "sub %0, %1, %2, asr %3")
POLYMUL_SHIFTED(sub_lsl, form::subtracts | form::leftward, "sub %0, %1, %2, lsl %3")
POLYMUL_SHIFTED(rsb_asr, form::reversed, "rsb %0, %1, %2, asr %3")
POLYMUL_SHIFTED(rsb_lsl, form::reversed | form::leftward, "rsb %0, %1, %2, lsl %3")
POLYMUL_AFTER_ROW(false, )

#undef POLYMUL_PACKED
#undef POLYMUL_HALVES
#undef POLYMUL_SHIFTED
// NOLINTEND(bugprone-macro-parentheses)
