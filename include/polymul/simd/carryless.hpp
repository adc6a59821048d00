// Polynomials mod 2 as strings of bits, on processors that multiply without carries. A block is 128 bits.
#pragma once

#include <cstring>

#include <polymul/simd/avx2.hpp>
#include <polymul/simd/neon.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Has `pack`, which takes 16 coefficients, each 0 or ±1, for each of `count` outputs; `unpack`, its
/// inverse; and `multiply`, which writes the product of two strings of up to `most_blocks` blocks.
template <class Backend>
struct Carryless;

#ifdef POLYMUL_AVX2
template <>
struct Carryless<Avx2> {
  static constexpr std::size_t most_blocks = 5;

  POLYMUL_AVX2 static void pack(unsigned char* bits, const std::uint16_t* from, std::size_t count) {
    const auto* const vectors = reinterpret_cast<const __m256i*>(from);
    std::size_t i = 0;
    for (; i + 2 <= count; i += 2) {
      const int both = low_bits(vectors + i, vectors + i + 1);
      std::memcpy(bits + 2 * i, &both, 4);
    }
    if (i == count) return;
    const int last = low_bits(vectors + i, vectors + i);
    std::memcpy(bits + 2 * i, &last, 2);
  }

  POLYMUL_AVX2 static void unpack(std::uint16_t* to, const unsigned char* bits, std::size_t count) {
    const __m256i to_top =
        _mm256_set_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      const __m256i x = _mm256_broadcastw_epi16(_mm_loadu_si16(bits + 2 * i));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(to) + i,
                          _mm256_srli_epi16(_mm256_mullo_epi16(x, to_top), 15));
    }
  }

  template <std::size_t Blocks = most_blocks>
  static void multiply(std::uint64_t* out, const std::uint64_t* a, const std::uint64_t* b,
                       std::size_t blocks) {
    if (blocks == Blocks) return by_pairs<Blocks>(out, a, b);
    if constexpr (Blocks > 1) multiply<Blocks - 1>(out, a, b, blocks);
  }

 private:
  POLYMUL_AVX2 static POLYMUL_INLINE int low_bits(const __m256i* first, const __m256i* second) {
    const __m256i bytes = _mm256_packs_epi16(_mm256_loadu_si256(first), _mm256_loadu_si256(second));
    return _mm256_movemask_epi8(_mm256_slli_epi16(_mm256_permute4x64_epi64(bytes, 0xD8), 7));
  }

  /// Two blocks take three products by Karatsuba's method, and its cross terms serve each pair of blocks too:
  /// term k is the sum of (x[i] + x[j])(y[i] + y[j]) for i + j = k and i < j, and of each x[i]·y[i] in reach.
  template <std::size_t Blocks>
  __attribute__((target("avx2,pclmul"))) static void by_pairs(std::uint64_t* out, const std::uint64_t* a,
                                                              const std::uint64_t* b) {
    __m128i x[Blocks], y[Blocks], folded[Blocks], squares[Blocks][3];
    __m128i window[3] = {}, carry = _mm_setzero_si128();
#pragma GCC unroll 10
    for (std::size_t k = 0; k < 2 * Blocks - 1; ++k) {
      if (k < Blocks) {
        x[k] = _mm_loadu_si128(reinterpret_cast<const __m128i*>(a) + k);
        y[k] = _mm_loadu_si128(reinterpret_cast<const __m128i*>(b) + k);
        folded[k] = _mm_unpacklo_epi64(x[k], y[k]) ^ _mm_unpackhi_epi64(x[k], y[k]);
        squares[k][0] = _mm_clmulepi64_si128(x[k], y[k], 0x00);
        squares[k][1] = _mm_clmulepi64_si128(folded[k], folded[k], 0x10);
        squares[k][2] = _mm_clmulepi64_si128(x[k], y[k], 0x11);
      }
      const __m128i* const changed = squares[k < Blocks ? k : k - Blocks];
      __m128i low = window[0] ^= changed[0], middle = window[1] ^= changed[1], high = window[2] ^= changed[2];
#pragma GCC unroll 5
      for (std::size_t j = 1; j < Blocks; ++j) {
        if (k - j >= j) continue;
        const __m128i u = x[k - j] ^ x[j], v = y[k - j] ^ y[j], w = folded[k - j] ^ folded[j];
        low ^= _mm_clmulepi64_si128(u, v, 0x00), high ^= _mm_clmulepi64_si128(u, v, 0x11);
        middle ^= _mm_clmulepi64_si128(w, w, 0x10);
      }
      middle ^= low ^ high;
      _mm_storeu_si128(reinterpret_cast<__m128i*>(out) + k, carry ^ low ^ _mm_slli_si128(middle, 8));
      carry = high ^ _mm_srli_si128(middle, 8);
    }
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out) + 2 * Blocks - 1, carry);
  }
};
#endif

#ifdef POLYMUL_NEON
/// Uses the product of bytes, since that of words is an option of the architecture.
template <>
struct Carryless<Neon> {
  static constexpr std::size_t most_blocks = 1;

  static void pack(unsigned char* bits, const std::uint16_t* from, std::size_t count) {
    for (std::size_t i = 0; i < 2 * count; ++i)
      bits[i] = static_cast<unsigned char>(vaddvq_u16(vshlq_u16(vld1q_u16(from + 8 * i) & 1, places())));
  }

  static void unpack(std::uint16_t* to, const unsigned char* bits, std::size_t count) {
    for (std::size_t i = 0; i < 2 * count; ++i)
      vst1q_u16(to + 8 * i, vshlq_u16(vdupq_n_u16(bits[i]), -places()) & 1);
  }

  /// Horner's rule on b's bytes.
  static void multiply(std::uint64_t* out, const std::uint64_t* a, const std::uint64_t* b,
                       std::size_t /*blocks*/) {
    const poly8x16_t x = vreinterpretq_p8_u64(vld1q_u64(a));
    uint8x16_t done = vdupq_n_u8(0), running = done;
    for (int j = 0; j < 16; ++j) {
      const poly8x16_t y = vld1q_dup_p8(reinterpret_cast<const poly8_t*>(b) + j);
      const uint8x16_t first = vreinterpretq_u8_p16(vmull_p8(vget_low_p8(x), vget_low_p8(y))),
                       second = vreinterpretq_u8_p16(vmull_high_p8(x, y));
      running ^= vuzp1q_u8(first, second);
      done = vextq_u8(done, running, 1);
      running = vextq_u8(running, vdupq_n_u8(0), 1) ^ vuzp2q_u8(first, second);
    }
    vst1q_u64(out, vreinterpretq_u64_u8(done)), vst1q_u64(out + 2, vreinterpretq_u64_u8(running));
  }

 private:
  static int16x8_t places() { return int16x8_t{0, 1, 2, 3, 4, 5, 6, 7}; }
};
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
