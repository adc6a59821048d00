// Groups of fields on AVX2, and a sieve for them. kernels/bit_fields.hpp and kernels/rejection.hpp have the
// contracts.
#pragma once

#include <polymul/simd/kernels/rejection.hpp>
#include <polymul/simd/x86/intrinsics.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

#ifdef POLYMUL_AVX2
template <class Lane, int Bits, int Stride = Bits>
struct Avx2Fields : VectorGroup<Lane, Stride> {
  using VectorGroup<Lane, Stride>::step, VectorGroup<Lane, Stride>::half;

  POLYMUL_AVX2 static __m256i load(const std::uint8_t* in) {
    static constexpr auto tables = VectorGroup<Lane, Stride>::tables(sizeof(Lane) == 2);
    const __m256i bytes =
        _mm256_inserti128_si256(_mm256_castsi128_si256(load_half(in)), load_half(in + half), 1);
    if constexpr (VectorGroup<Lane, Stride>::fits_lanes(Bits)) {
      static constexpr auto raised = VectorGroup<Lane, Stride>::raising(Bits, sizeof(Lane) == 2);
      const __m256i x = _mm256_shuffle_epi8(bytes, load_whole(raised.first)), up = load_whole(raised.up);
      return sizeof(Lane) == 2 ? _mm256_srli_epi16(_mm256_mullo_epi16(x, up), 16 - Bits)
                               : _mm256_srli_epi32(_mm256_sllv_epi32(x, up), 32 - Bits);
    }
    const __m256i first = _mm256_shuffle_epi8(bytes, load_whole(tables.first));
    const __m256i later = _mm256_shuffle_epi8(bytes, load_whole(tables.later)), up = load_whole(tables.up);
    if constexpr (sizeof(Lane) == 2) {
      const __m256i joined =
          _mm256_or_si256(_mm256_srli_epi16(_mm256_mullo_epi16(first, up), 8), _mm256_mullo_epi16(later, up));
      return _mm256_and_si256(joined, _mm256_set1_epi16(static_cast<short>(field_mask<Bits>)));
    } else {
      const __m256i joined =
          _mm256_or_si256(_mm256_srli_epi32(_mm256_sllv_epi32(first, up), 8), _mm256_sllv_epi32(later, up));
      return _mm256_and_si256(joined, _mm256_set1_epi32(static_cast<int>(field_mask<Bits>)));
    }
  }

  POLYMUL_AVX2 static void read(Lane* out, const std::uint8_t* in) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), load(in));
  }

  POLYMUL_AVX2 static void write(std::uint8_t* out, const Lane* in) {
    const __m256i x = closed_up(load_whole(in));
    const __m128i low = _mm256_castsi256_si128(x);
    __m128i high = _mm256_extracti128_si256(x, 1);
    if constexpr (step % 2 != 0) {  // The halves share a byte.
      high = _mm_or_si128(_mm_slli_epi64(high, 4), _mm_srli_epi64(_mm_slli_si128(high, 8), 60));
      high = _mm_or_si128(high, _mm_srli_si128(low, half));
    }
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out), low);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out + half), high);
  }

 private:
  static constexpr int width = sizeof(Lane), in_32 = Bits * 4 / width, in_64 = 2 * in_32;

  /// Closes the gap between neighbors, in units of 32, 64 and 128 bits. Once a unit holds whole bytes, one
  /// shuffle does the rest.
  POLYMUL_AVX2 static __m256i closed_up(__m256i x) {
    const __m256i zero = _mm256_setzero_si256();
    if constexpr (sizeof(Lane) == 2 && Bits < 15) {
      x = _mm256_madd_epi16(x, _mm256_set1_epi32(1 << 16 << Bits | 1));
    } else if constexpr (sizeof(Lane) == 2 && Bits == 15) {
      x = _mm256_or_si256(_mm256_blend_epi16(x, zero, 0xAA),
                          _mm256_slli_epi32(_mm256_srli_epi32(x, 16), Bits));
    }
    if constexpr (in_32 % 8 == 0) return gathered<4, in_32 / 8>(x);
    x = _mm256_or_si256(_mm256_blend_epi32(x, zero, 0xAA),
                        _mm256_slli_epi64(_mm256_srli_epi64(x, 32), in_32));
    if constexpr (in_64 % 8 == 0) return gathered<8, in_64 / 8>(x);
    return _mm256_or_si256(_mm256_srlv_epi64(x, _mm256_setr_epi64x(0, 64 - in_64, 0, 64 - in_64)),
                           _mm256_slli_epi64(_mm256_bsrli_epi128(x, 8), in_64));
  }

  /// Keeps the first bytes of each unit, in each half.
  template <int Unit, int Kept>
  POLYMUL_AVX2 static __m256i gathered(__m256i x) {
    static constexpr auto tables = [] {
      typename VectorGroup<Lane, Stride>::Tables t{};
      for (int i = 0; i < 32; ++i)
        t.first[i] = static_cast<std::uint8_t>(
            i % 16 < 16 / Unit * Kept ? i % 16 / Kept * Unit + i % 16 % Kept : 0x80);
      return t;
    }();
    return _mm256_shuffle_epi8(x, load_whole(tables.first));
  }

  POLYMUL_AVX2 static __m128i load_half(const void* at) {
    return _mm_loadu_si128(static_cast<const __m128i*>(at));
  }
  POLYMUL_AVX2 static __m256i load_whole(const void* at) {
    return _mm256_loadu_si256(static_cast<const __m256i*>(at));
  }
};

/// Single bits, with nothing touched beyond them.
struct Avx2Bits {
  static constexpr std::size_t count = 32, step = 4, reach = step;

  POLYMUL_AVX2 static void read(std::uint16_t* out, const std::uint8_t* in) {
    const __m256i to_top =
        _mm256_set_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN);
    for (std::size_t half = 0; half < 2; ++half) {
      const __m256i x = _mm256_broadcastw_epi16(_mm_loadu_si16(in + 2 * half));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(out) + half,
                          _mm256_srli_epi16(_mm256_mullo_epi16(x, to_top), 15));
    }
  }

  POLYMUL_AVX2 static void write(std::uint8_t* out, const std::uint16_t* in) {
    const auto* const vectors = reinterpret_cast<const __m256i*>(in);
    const __m256i bytes = _mm256_packs_epi16(_mm256_loadu_si256(vectors), _mm256_loadu_si256(vectors + 1));
    const int bits = _mm256_movemask_epi8(_mm256_slli_epi16(_mm256_permute4x64_epi64(bytes, 0xD8), 7));
    std::memcpy(out, &bits, sizeof bits);
  }
};

/// Stores a set of x's 16-bit lanes, and returns their number.
POLYMUL_AVX2 inline std::size_t store_lanes(std::uint16_t* out, __m128i x, unsigned set) {
  const __m128i lanes = _mm_loadu_si64(lane_sets.members[set]), even = _mm_add_epi8(lanes, lanes);
  const __m128i bytes = _mm_unpacklo_epi8(even, _mm_add_epi8(even, _mm_set1_epi8(1)));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(out), _mm_shuffle_epi8(x, bytes));
  return lane_sets.size[set];
}

template <class T, Huge Limit, int Bits, int Stride>
struct Avx2Sieve {
  using Lane = std::conditional_t<sizeof(T) == 2, FieldLane<Stride>, std::uint32_t>;
  using Fields = Avx2Fields<Lane, Bits, Stride>;

  POLYMUL_AVX2 static std::size_t keep(T* out, const std::uint8_t* in) {
    const __m256i x = Fields::load(in);
    if constexpr (sizeof(Lane) == 2) {
      const __m256i good =
          _mm256_cmpeq_epi16(x, _mm256_min_epu16(x, _mm256_set1_epi16(static_cast<short>(Limit - 1))));
      const auto sets =
          published(static_cast<unsigned>(_mm256_movemask_epi8(_mm256_packs_epi16(good, good))));
      const std::size_t lower = store_lanes(out, _mm256_castsi256_si128(x), sets & 255);
      return lower + store_lanes(out + lower, _mm256_extracti128_si256(x, 1), sets >> 24);
    } else {
      const __m256i good =
          _mm256_cmpeq_epi32(x, _mm256_min_epu32(x, _mm256_set1_epi32(static_cast<int>(Limit - 1))));
      const auto set = published(static_cast<unsigned>(_mm256_movemask_ps(_mm256_castsi256_ps(good))));
      if constexpr (sizeof(T) == 2) {
        return store_lanes(out, _mm_packus_epi32(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1)),
                           set);
      } else {
        const __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadu_si64(lane_sets.members[set]));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), _mm256_permutevar8x32_epi32(x, lanes));
        return lane_sets.size[set];
      }
    }
  }
};
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
