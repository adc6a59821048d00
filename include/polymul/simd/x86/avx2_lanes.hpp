// The lanes that looped plans have with AVX2. scalar_lanes.hpp says what each member computes.
#pragma once

#include <type_traits>

#include <polymul/simd/scalar_lanes.hpp>
#include <polymul/simd/x86/intrinsics.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Lanes of so many bits. Those of 64 bits may also hold doubles.
template <int Bits>
struct Avx2Lanes;

#ifdef POLYMUL_AVX2
#define POLYMUL_LANES __attribute__((target("avx2,fma"))) static inline

/// Code that knows no instruction set passes these on. The destructor makes every function pass them in
/// memory, so that both sides agree where nothing is inlined.
struct alignas(32) Ymm {
  __m256i v;
  POLYMUL_INLINE ~Ymm() {}  // NOLINT(modernize-use-equals-default): it must not be trivial
};

/// What does not depend on the lanes' width.
struct Avx2Vectors {
  using V = Ymm;

  template <class Task>
  __attribute__((target("avx2,fma"), flatten, noinline)) static void run(const Task& task) {
    task();
  }

  POLYMUL_LANES V bit_and(const V& a, const V& b) { return {_mm256_and_si256(a.v, b.v)}; }
  POLYMUL_LANES V bit_xor(const V& a, const V& b) { return {_mm256_xor_si256(a.v, b.v)}; }

 protected:
  POLYMUL_LANES V whole(const void* from) { return {_mm256_loadu_si256(static_cast<const __m256i*>(from))}; }
  POLYMUL_LANES __m128i half(const void* from) { return _mm_loadu_si128(static_cast<const __m128i*>(from)); }
  POLYMUL_LANES __m128i packed(const V& x) {
    return _mm_packus_epi32(_mm256_castsi256_si128(x.v), _mm256_extracti128_si256(x.v, 1));
  }
  /// Copies each odd 32 bits to the even ones below.
  POLYMUL_LANES __m256i odd(__m256i a) { return _mm256_shuffle_epi32(a, 0xF5); }

  /// Transposes the 64-bit lanes of rows 0, `gap`, 2·`gap` and 3·`gap`.
  POLYMUL_LANES void transpose_four(V* rows, int gap) {
    V &r0 = rows[0], &r1 = rows[gap], &r2 = rows[2 * gap], &r3 = rows[3 * gap];
    const __m256i a = _mm256_unpacklo_epi64(r0.v, r1.v), b = _mm256_unpackhi_epi64(r0.v, r1.v),
                  c = _mm256_unpacklo_epi64(r2.v, r3.v), d = _mm256_unpackhi_epi64(r2.v, r3.v);
    r0.v = _mm256_inserti128_si256(a, _mm256_castsi256_si128(c), 1);
    r2.v = _mm256_permute2x128_si256(a, c, 0x31);
    r1.v = _mm256_inserti128_si256(b, _mm256_castsi256_si128(d), 1);
    r3.v = _mm256_permute2x128_si256(b, d, 0x31);
  }
};

template <>
struct Avx2Lanes<16> : Avx2Vectors {
  using Lane = std::uint16_t;
  struct Sum {
    V even, odd;
  };
  static constexpr int count = 16, radix_bits = 16, shortfall = 0;

  POLYMUL_LANES V load(const void* from) { return whole(from); }
  POLYMUL_LANES void store(Lane* to, const V& x) { _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), x.v); }
  POLYMUL_LANES V splat(Lane x) { return {_mm256_set1_epi16(static_cast<short>(x))}; }
  /// It has no target, so that it can be inlined by force.
  static POLYMUL_INLINE void transpose(V* rows) {
    zip(rows), zip(rows), zip(rows);
    zip(rows + 8), zip(rows + 8), zip(rows + 8);
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) exchange_halves(rows[i], rows[i + 8]);
  }

  POLYMUL_LANES V add(const V& a, const V& b) { return {_mm256_add_epi16(a.v, b.v)}; }
  POLYMUL_LANES V sub(const V& a, const V& b) { return {_mm256_sub_epi16(a.v, b.v)}; }
  POLYMUL_LANES V negative(const V& a) { return {_mm256_srai_epi16(a.v, 15)}; }
  POLYMUL_LANES V subtract_if_fits(const V& a, const V& m) { return {_mm256_min_epu16(a.v, sub(a, m).v)}; }

  POLYMUL_LANES V mul_low(const V& a, const V& b) { return {_mm256_mullo_epi16(a.v, b.v)}; }
  POLYMUL_LANES V low_difference(const V& a, const V& b, const V& c, const V& d) {
    V result = sub(mul_low(a, b), mul_low(c, d));
    __asm__("" : "+x"(result.v));  // Or the butterfly's sums are regrouped, into more.
    return result;
  }
  template <bool Uniform>
  POLYMUL_LANES V mul_high(const V& a, const V& b) {
    return {_mm256_mulhi_epu16(a.v, b.v)};
  }
  template <bool Uniform>
  POLYMUL_LANES V estimate_high(const V& a, const V& b) {
    return mul_high<Uniform>(a, b);
  }

  /// The instruction is signed, but the factors are below R/2.
  POLYMUL_LANES Sum product(const V& a, const V& b) {
    const __m256i even = _mm256_set1_epi32(UINT16_MAX);
    return {{_mm256_madd_epi16(_mm256_and_si256(even, a.v), b.v)},
            {_mm256_madd_epi16(_mm256_andnot_si256(even, a.v), b.v)}};
  }
  POLYMUL_LANES Sum add_product(const Sum& sum, const V& a, const V& b) {
    const Sum term = product(a, b);
    return {{_mm256_add_epi32(sum.even.v, term.even.v)}, {_mm256_add_epi32(sum.odd.v, term.odd.v)}};
  }
  POLYMUL_LANES V low(const Sum& a) {
    return {_mm256_blend_epi16(a.even.v, _mm256_slli_epi32(a.odd.v, 16), 0xAA)};
  }
  POLYMUL_LANES V high(const Sum& a) {
    return {_mm256_blend_epi16(_mm256_srli_epi32(a.even.v, 16), a.odd.v, 0xAA)};
  }

 private:
  /// Interleaves four rows with the next four. Three rounds transpose each half of the eight.
  static POLYMUL_INLINE void zip(V* rows) {
    V r0 = rows[0], r1 = rows[1], r2 = rows[2], r3 = rows[3], r4 = rows[4], r5 = rows[5], r6 = rows[6],
      r7 = rows[7];
    interleave(r0, r4), interleave(r1, r5), interleave(r2, r6), interleave(r3, r7);
    rows[0] = r0, rows[1] = r4, rows[2] = r1, rows[3] = r5, rows[4] = r2, rows[5] = r6, rows[6] = r3,
    rows[7] = r7;
  }
  POLYMUL_LANES void interleave(V& first, V& second) {
    const __m256i a = first.v, b = second.v;
    first.v = _mm256_unpacklo_epi16(a, b), second.v = _mm256_unpackhi_epi16(a, b);
  }
  POLYMUL_LANES void exchange_halves(V& first, V& second) {
    const __m256i a = first.v, b = second.v;
    first.v = _mm256_inserti128_si256(a, _mm256_castsi256_si128(b), 1);
    second.v = _mm256_permute2x128_si256(a, b, 0x31);
  }
};

template <>
struct Avx2Lanes<32> : Avx2Vectors {
  using Lane = std::uint32_t;
  struct Sum {
    V even, odd;
  };
  static constexpr int count = 8, radix_bits = 32, shortfall = 0;

  template <class T>
  POLYMUL_LANES V load(const T* from) {
    if constexpr (sizeof(T) == 4) return whole(from);
    return {std::is_signed_v<T> ? _mm256_cvtepi16_epi32(half(from)) : _mm256_cvtepu16_epi32(half(from))};
  }
  template <class T>
  POLYMUL_LANES void store(T* to, const V& x) {
    if constexpr (sizeof(T) == 4) {
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), x.v);
    } else {
      _mm_storeu_si128(reinterpret_cast<__m128i*>(to), packed(x));
    }
  }
  POLYMUL_LANES V splat(Lane x) { return {_mm256_set1_epi32(static_cast<int>(x))}; }
  POLYMUL_LANES void transpose(V* rows) {
    transpose_two(rows), transpose_two(rows + 2), transpose_two(rows + 4), transpose_two(rows + 6);
    transpose_four(rows, 2), transpose_four(rows + 1, 2);
  }

  POLYMUL_LANES V add(const V& a, const V& b) { return {_mm256_add_epi32(a.v, b.v)}; }
  POLYMUL_LANES V sub(const V& a, const V& b) { return {_mm256_sub_epi32(a.v, b.v)}; }
  POLYMUL_LANES V negative(const V& a) { return {_mm256_srai_epi32(a.v, 31)}; }
  POLYMUL_LANES V subtract_if_fits(const V& a, const V& m) { return {_mm256_min_epu32(a.v, sub(a, m).v)}; }

  POLYMUL_LANES V mul_low(const V& a, const V& b) { return {_mm256_mullo_epi32(a.v, b.v)}; }
  POLYMUL_LANES V low_difference(const V& a, const V& b, const V& c, const V& d) {
    V result = sub(mul_low(a, b), mul_low(c, d));
    __asm__("" : "+x"(result.v));  // Or the butterfly's sums are regrouped, into more.
    return result;
  }
  template <bool Uniform>
  POLYMUL_LANES V mul_high(const V& a, const V& b) {
    return high({{_mm256_mul_epu32(a.v, b.v)}, {_mm256_mul_epu32(odd(a.v), Uniform ? b.v : odd(b.v))}});
  }
  template <bool Uniform>
  POLYMUL_LANES V estimate_high(const V& a, const V& b) {
    return mul_high<Uniform>(a, b);
  }

  POLYMUL_LANES Sum product(const V& a, const V& b) {
    return {{_mm256_mul_epu32(a.v, b.v)}, {_mm256_mul_epu32(odd(a.v), odd(b.v))}};
  }
  POLYMUL_LANES Sum add_product(const Sum& sum, const V& a, const V& b) {
    const Sum term = product(a, b);
    return {{_mm256_add_epi64(sum.even.v, term.even.v)}, {_mm256_add_epi64(sum.odd.v, term.odd.v)}};
  }
  POLYMUL_LANES V low(const Sum& a) {
    return {_mm256_blend_epi32(a.even.v, _mm256_slli_epi64(a.odd.v, 32), 0xAA)};
  }
  POLYMUL_LANES V high(const Sum& a) { return {_mm256_blend_epi32(odd(a.even.v), a.odd.v, 0xAA)}; }

 private:
  /// Transposes each block of two lanes in two rows.
  POLYMUL_LANES void transpose_two(V* rows) {
    const Sum pair{rows[0], rows[1]};
    rows[0] = low(pair), rows[1] = high(pair);
  }
};

/// AVX2 multiplies only halves of these lanes.
template <>
struct Avx2Lanes<64> : Avx2Vectors {
  using Lane = std::uint64_t;
  /// Stands for bottom + middle·2^32 + top·2^64.
  struct Sum {
    V bottom, middle, top;
  };
  static constexpr int count = 4, radix_bits = 64, shortfall = 2;

  /// The product of the lower halves.
  POLYMUL_LANES V mul_halves(const V& a, const V& b) { return {_mm256_mul_epu32(a.v, b.v)}; }
  /// Returns lanes whose lower half is a's upper one. On Intel a shift would compete with the products.
  POLYMUL_LANES V odd_half(const V& a) { return {odd(a.v)}; }
  POLYMUL_LANES V lower_half(const V& a) { return {_mm256_blend_epi32(a.v, _mm256_setzero_si256(), 0xAA)}; }
  /// These bring in zeros.
  template <int Count>
  POLYMUL_LANES V shift_down(const V& a) {
    return {_mm256_srli_epi64(a.v, Count)};
  }
  template <int Count>
  POLYMUL_LANES V shift_up(const V& a) {
    return {_mm256_slli_epi64(a.v, Count)};
  }

  template <class T>
  POLYMUL_LANES V load(const T* from) {
    if constexpr (sizeof(T) == 8) {
      return whole(from);
    } else if constexpr (sizeof(T) == 4) {
      return {std::is_signed_v<T> ? _mm256_cvtepi32_epi64(half(from)) : _mm256_cvtepu32_epi64(half(from))};
    } else {
      const __m128i x = _mm_loadu_si64(from);
      return {std::is_signed_v<T> ? _mm256_cvtepi16_epi64(x) : _mm256_cvtepu16_epi64(x)};
    }
  }
  template <class T>
  POLYMUL_LANES void store(T* to, const V& x) {
    if constexpr (sizeof(T) == 8) {
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), x.v);
    } else {
      const __m128i y =
          _mm256_castsi256_si128(_mm256_permute4x64_epi64(_mm256_shuffle_epi32(x.v, 0x08), 0x08));
      sizeof(T) == 4 ? _mm_storeu_si128(reinterpret_cast<__m128i*>(to), y)
                     : _mm_storeu_si64(to, _mm_packus_epi32(y, y));
    }
  }
  POLYMUL_LANES V splat(Lane x) { return {_mm256_set1_epi64x(static_cast<long long>(x))}; }
  POLYMUL_LANES void transpose(V* rows) { transpose_four(rows, 1); }

  POLYMUL_LANES V add(const V& a, const V& b) { return {_mm256_add_epi64(a.v, b.v)}; }
  POLYMUL_LANES V sub(const V& a, const V& b) { return {_mm256_sub_epi64(a.v, b.v)}; }
  POLYMUL_LANES V upper_half(const V& a) { return {_mm256_srli_epi64(a.v, 32)}; }
  POLYMUL_LANES V negative(const V& a) { return {_mm256_cmpgt_epi64(_mm256_setzero_si256(), a.v)}; }
  POLYMUL_LANES V ordered(const V& a) { return bit_xor(a, splat(Lane{1} << 63)); }
  POLYMUL_LANES V add_if_less(const V& x, const V& y, const V& a, const V& b) {
    return add(x, bit_and(y, {_mm256_cmpgt_epi64(b.v, a.v)}));
  }
  POLYMUL_LANES V subtract_if_fits(const V& a, const V& m) {
    const __m256d difference = real(sub(a, m));
    return {_mm256_castpd_si256(_mm256_blendv_pd(difference, real(a), difference))};
  }

  POLYMUL_LANES V mul_low(const V& a, const V& b) { return with_crosses(mul_halves(a, b), crosses(a, b)); }
  POLYMUL_LANES V low_difference(const V& a, const V& b, const V& c, const V& d) {
    V result = with_crosses(sub(mul_halves(a, b), mul_halves(c, d)),
                            {_mm256_sub_epi32(crosses(a, b).v, crosses(c, d).v)});
    __asm__("" : "+x"(result.v));
    return result;
  }
  template <bool Uniform>
  POLYMUL_LANES V mul_high(const V& a, const V& b) {
    return high_of_halves(a, odd_half(a), b);
  }
  POLYMUL_LANES V high_of_low(const V& a, const V& b, const V& c) {
    const V lowest = mul_halves(a, b);
    return high_of_halves(
        lowest, add(add(mul_halves(odd_half(a), b), mul_halves(a, odd_half(b))), odd_half(lowest)), c);
  }
  /// Leaves out the lowest product and the carries.
  template <bool Uniform>
  POLYMUL_LANES V estimate_high(const V& a, const V& b) {
    const V a_high = odd_half(a), b_high = odd_half(b);
    return add(add(mul_halves(a_high, b_high), upper_half(mul_halves(a, b_high))),
               upper_half(mul_halves(a_high, b)));
  }

  POLYMUL_LANES Sum product(const V& a, const V& b) {
    const V a_high = odd_half(a), b_high = odd_half(b), lowest = mul_halves(a, b);
    const V cross = add(add(mul_halves(a_high, b), mul_halves(a, b_high)), upper_half(lowest));
    return {lower_half(lowest), lower_half(cross), add(mul_halves(a_high, b_high), upper_half(cross))};
  }
  POLYMUL_LANES Sum add_product(const Sum& sum, const V& a, const V& b) {
    const Sum term = product(a, b);
    return {add(sum.bottom, term.bottom), add(sum.middle, term.middle), add(sum.top, term.top)};
  }
  POLYMUL_LANES V low(const Sum& a) { return add(a.bottom, {_mm256_slli_epi64(a.middle.v, 32)}); }
  POLYMUL_LANES V high(const Sum& a) { return add(a.top, upper_half(add(a.middle, upper_half(a.bottom)))); }

  POLYMUL_LANES V add_real(const V& a, const V& b) { return hidden(_mm256_add_pd(real(a), real(b))); }
  POLYMUL_LANES V sub_real(const V& a, const V& b) { return hidden(_mm256_sub_pd(real(a), real(b))); }
  POLYMUL_LANES V mul_real(const V& a, const V& b) { return hidden(_mm256_mul_pd(real(a), real(b))); }
  /// Returns c - a·b with one rounding.
  POLYMUL_LANES V minus_product(const V& c, const V& a, const V& b) {
    return hidden(_mm256_fnmadd_pd(real(a), real(b), real(c)));
  }
  /// Returns the nearest integer, whatever the rounding mode.
  POLYMUL_LANES V nearest(const V& a) {
    return hidden(_mm256_round_pd(real(a), _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC));
  }

 private:
  POLYMUL_LANES __m256d real(const V& a) { return _mm256_castsi256_pd(a.v); }
  POLYMUL_LANES V hidden(__m256d a) {
    __asm__("" : "+x"(a));
    return {_mm256_castpd_si256(a)};
  }
  /// `mul_high` of the number whose halves are the lower ones of `low` and of `high`.
  POLYMUL_LANES V high_of_halves(const V& low, const V& high, const V& b) {
    const V b_high = odd_half(b), first = add(mul_halves(high, b), upper_half(mul_halves(low, b))),
            second = add(mul_halves(low, b_high), lower_half(first));
    return add(add(mul_halves(high, b_high), upper_half(first)), upper_half(second));
  }
  /// In each half, that of a times the other of b, mod 2^32.
  POLYMUL_LANES V crosses(const V& a, const V& b) {
    return {_mm256_mullo_epi32(a.v, _mm256_shuffle_epi32(b.v, 0xB1))};
  }
  POLYMUL_LANES V with_crosses(const V& lowest, const V& cross) {
    return add(lowest, {_mm256_slli_epi64(_mm256_add_epi32(cross.v, odd(cross.v)), 32)});
  }
};

#undef POLYMUL_LANES
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
