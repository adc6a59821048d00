// What `Words` are on AVX2 and on AVX-512. arith/words.hpp says what each member computes.
#pragma once

#include <polymul/arith/words.hpp>
#include <polymul/simd/x86/avx512_instructions.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

#ifdef POLYMUL_AVX2
struct Avx2Unit : VectorUnit<32, Avx2Unit> {
  static constexpr int lesser_bits = 32;
  using VectorUnit::high_product;

  /// g++ would extend each half alone.
  template <class T, class From>
  POLYMUL_AVX2 static void load(Raw<T>& out, const void* from) {
    if constexpr (sizeof(T) == 2 * sizeof(From)) {
      const __m128i x = _mm_loadu_si128(static_cast<const __m128i*>(from));
      constexpr bool sign = std::is_signed_v<From>;
      out = Raw<T>(sizeof(T) == 2   ? (sign ? _mm256_cvtepi8_epi16(x) : _mm256_cvtepu8_epi16(x))
                   : sizeof(T) == 4 ? (sign ? _mm256_cvtepi16_epi32(x) : _mm256_cvtepu16_epi32(x))
                                    : (sign ? _mm256_cvtepi32_epi64(x) : _mm256_cvtepu32_epi64(x)));
    } else if constexpr (sizeof(T) == 8 && sizeof(From) == 2) {
      const __m128i x = _mm_loadu_si64(from);
      out = Raw<T>(std::is_signed_v<From> ? _mm256_cvtepi16_epi64(x) : _mm256_cvtepu16_epi64(x));
    } else {
      VectorUnit::load<T, From>(out, from);
    }
  }

  /// Compiled for no instruction set, g++ would fill the lanes one by one.
  template <class T>
  POLYMUL_AVX2 static void splat(Raw<T>& out, T x) {
    out = Raw<T>{} + x;
  }
  POLYMUL_AVX2 static void keep_lesser(Shorts& x, const Shorts& y) {
    x = Shorts(_mm256_min_epu16(__m256i(x), __m256i(y)));
  }
  POLYMUL_AVX2 static void keep_lesser(Ints& x, const Ints& y) {
    x = Ints(_mm256_min_epu32(__m256i(x), __m256i(y)));
  }
  POLYMUL_AVX2 static void high_product(Shorts& out, const Shorts& a, const Shorts& b) {
    out = Shorts(_mm256_mulhi_epu16(__m256i(a), __m256i(b)));
  }
  POLYMUL_AVX2 static void half_product(Longs& out, const Longs& a, const Longs& b) {
    out = Longs(_mm256_mul_epu32(__m256i(a), __m256i(b)));
  }
};

struct Avx512Unit : VectorUnit<64, Avx512Unit> {
  static constexpr int lesser_bits = 32;
  using VectorUnit::high_product;

  template <class T>
  POLYMUL_AVX512 static void splat(Raw<T>& out, T x) {
    out = Raw<T>{} + x;
  }
  /// Clang would make a mask register of the signs, and then load or store under that secret mask.
  template <class T>
  POLYMUL_AVX512 static void spread_sign(Raw<T>& x) {
    VectorUnit::spread_sign<T>(x);
    __asm__("" : "+v"(x));
  }
  POLYMUL_AVX512 static void keep_lesser(Shorts& x, const Shorts& y) {
    x = Shorts(zmm::vpminuw(Longs(x), Longs(y)));
  }
  POLYMUL_AVX512 static void keep_lesser(Ints& x, const Ints& y) {
    x = Ints(zmm::vpminud(Longs(x), Longs(y)));
  }
  POLYMUL_AVX512 static void high_product(Shorts& out, const Shorts& a, const Shorts& b) {
    out = Shorts(zmm::vpmulhuw(Longs(a), Longs(b)));
  }
  POLYMUL_AVX512 static void half_product(Longs& out, const Longs& a, const Longs& b) {
    out = zmm::vpmuludq(a, b);
  }
};
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
