// The comparators of kernels/sorting_network.hpp, on AVX2.
#pragma once

#include <type_traits>

#include <polymul/simd/x86/intrinsics.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

#ifdef POLYMUL_AVX2
/// Within vectors, the partners of a layer are first moved to the same lanes of two vectors.
template <class T>
struct Avx2Comparators {
  using Vector = __m256i;
  static constexpr int log_lanes = 3, depth = 3;

  POLYMUL_AVX2 static void load(Vector& x, const T* from) {
    x = _mm256_loadu_si256(reinterpret_cast<const Vector*>(from));
  }
  POLYMUL_AVX2 static void store(T* to, const Vector& x) {
    _mm256_storeu_si256(reinterpret_cast<Vector*>(to), x);
  }

  POLYMUL_AVX2 static void order(Vector& a, Vector& b) {
    std::is_signed_v<T> ? set(a, b, _mm256_min_epi32(a, b), _mm256_max_epi32(a, b))
                        : set(a, b, _mm256_min_epu32(a, b), _mm256_max_epu32(a, b));
  }
  POLYMUL_AVX2 static void reverse(Vector& x) {
    x = _mm256_permutevar8x32_epi32(x, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
  }

  /// Which value is in which vector does not matter yet. Each half of a result comes from a half of both.
  POLYMUL_AVX2 static void sort(Vector& a, Vector& b) {
    order(a, b);
    b = _mm256_shuffle_epi32(b, 0xB1);
    order(a, b);
    zip(a, b);
    set(a, b, _mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    order(a, b), zip(a, b);
    b = _mm256_shuffle_epi32(b, 0x1B);
    merge_halves(a, b);
  }
  POLYMUL_AVX2 static void merge(Vector& a, Vector& b) { trade_halves(a, b), merge_halves(a, b); }

 private:
  POLYMUL_AVX2 static void set(Vector& a, Vector& b, Vector x, Vector y) { a = x, b = y; }
  POLYMUL_AVX2 static void zip(Vector& a, Vector& b) {
    set(a, b, _mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
  }
  POLYMUL_AVX2 static void trade_halves(Vector& a, Vector& b) {
    set(a, b, _mm256_permute2x128_si256(a, b, 0x20), _mm256_permute2x128_si256(a, b, 0x31));
  }

  /// Takes the lower half of each result in a, and the upper in b. Each zip brings the next partners
  /// together, and the third restores the order.
  POLYMUL_AVX2 static void merge_halves(Vector& a, Vector& b) {
#pragma GCC unroll 3
    for (int layer = 0; layer < 3; ++layer) order(a, b), zip(a, b);
    trade_halves(a, b);
  }
};
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
