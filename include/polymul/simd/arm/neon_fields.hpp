// Groups of fields on Neon, and a sieve for them. kernels/bit_fields.hpp and kernels/rejection.hpp have the
// contracts.
#pragma once

#include <polymul/simd/arm/intrinsics.hpp>
#include <polymul/simd/kernels/rejection.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

#ifdef POLYMUL_NEON
template <class Lane, int Bits, int Stride = Bits>
struct NeonFields : VectorGroup<Lane, Stride> {
  using VectorGroup<Lane, Stride>::count, VectorGroup<Lane, Stride>::step, VectorGroup<Lane, Stride>::half;

  static POLYMUL_INLINE void read(Lane* out, const std::uint8_t* in) {
    read_half<0>(out, in), read_half<1>(out + count / 2, in + half);
  }

  static POLYMUL_INLINE void write(std::uint8_t* out, const Lane* in) {
    const uint64x2_t zero = vdupq_n_u64(0), low = closed_up(in);
    uint64x2_t high = closed_up(in + count / 2);
    if constexpr (step % 2 != 0) {  // The halves share a byte.
      const uint8x16_t shared = vextq_u8(vreinterpretq_u8_u64(low), vdupq_n_u8(0), half);
      high = vsriq_n_u64(vshlq_n_u64(high, 4), vextq_u64(zero, high, 1), 60);
      high = vorrq_u64(high, vreinterpretq_u64_u8(shared));
    }
    vst1q_u8(out, vreinterpretq_u8_u64(low)), vst1q_u8(out + half, vreinterpretq_u8_u64(high));
  }

 private:
  static constexpr auto picks = VectorGroup<Lane, Stride>::tables(false);

  template <std::size_t Half>
  static POLYMUL_INLINE void read_half(Lane* out, const std::uint8_t* in) {
    const uint8x16_t bytes = vld1q_u8(in), first = vqtbl1q_u8(bytes, vld1q_u8(picks.first + 16 * Half)),
                     later = vqtbl1q_u8(bytes, vld1q_u8(picks.later + 16 * Half));
    if constexpr (sizeof(Lane) == 2) {
      const int16x8_t up = vreinterpretq_s16_u16(vld1q_u16(picks.up + 8 * Half));
      const uint16x8_t joined = vsraq_n_u16(vshlq_u16(vreinterpretq_u16_u8(later), up),
                                            vshlq_u16(vreinterpretq_u16_u8(first), up), 8);
      vst1q_u16(out, vandq_u16(joined, vdupq_n_u16(field_mask<Bits>)));
    } else {
      const int32x4_t up = vreinterpretq_s32_u32(vld1q_u32(picks.up + 4 * Half));
      const uint32x4_t joined = vsraq_n_u32(vshlq_u32(vreinterpretq_u32_u8(later), up),
                                            vshlq_u32(vreinterpretq_u32_u8(first), up), 8);
      vst1q_u32(out, vandq_u32(joined, vdupq_n_u32(field_mask<Bits>)));
    }
  }

  /// Closes the gap between neighbors, in units of 32, 64 and 128 bits.
  static POLYMUL_INLINE uint64x2_t closed_up(const Lane* in) {
    constexpr int in_32 = sizeof(Lane) == 2 ? 2 * Bits : Bits, in_64 = 2 * in_32;
    uint32x4_t words = vreinterpretq_u32_u8(vld1q_u8(reinterpret_cast<const std::uint8_t*>(in)));
    if constexpr (sizeof(Lane) == 2) words = vsliq_n_u32(words, vshrq_n_u32(words, 16), Bits);
    uint64x2_t x = vreinterpretq_u64_u32(words);
    x = vsliq_n_u64(x, vshrq_n_u64(x, 32), in_32);
    return vorrq_u64(vshlq_u64(x, vcombine_s64(vdup_n_s64(0), vdup_n_s64(in_64 - 64))),
                     vshlq_u64(vextq_u64(x, vdupq_n_u64(0), 1), vdupq_n_s64(in_64)));
  }
};

/// Fields that share bytes evenly, with nothing touched beyond them. They are first narrowed to bytes.
template <int Bits>
struct NeonSmallFields {
  static constexpr std::size_t count = 32, step = 4 * Bits, reach = step;

  static POLYMUL_INLINE void read(std::uint16_t* out, const std::uint8_t* in) {
    uint8x16_t x = vdupq_n_u8(0), y = x;
    std::memcpy(&x, in, step);
    split<4>(x, y);
    const uint8x16_t zero = vdupq_n_u8(0), parts[] = {vzip1q_u8(x, zero), vzip2q_u8(x, zero),
                                                      vzip1q_u8(y, zero), vzip2q_u8(y, zero)};
#pragma GCC unroll 4
    for (std::size_t j = 0; j < 4; ++j) vst1q_u16(out + 8 * j, uint16x8_t(parts[j]));
  }

  static POLYMUL_INLINE void write(std::uint8_t* out, const std::uint16_t* in) {
    const auto bytes = [in](std::size_t at) {
      return vuzp1q_u8(uint8x16_t(vld1q_u16(in + at)), uint8x16_t(vld1q_u16(in + at + 8)));
    };
    const uint8x16_t x = joined<Bits>(bytes(0), bytes(16));
    std::memcpy(out, &x, step);
  }

 private:
  /// Each byte of x has two halves of so many bits.
  template <int Half>
  static POLYMUL_INLINE void split(uint8x16_t& x, uint8x16_t& y) {
    const uint8x16_t low = x & vdupq_n_u8((1 << Half) - 1), high = vshrq_n_u8(x, Half);
    x = vzip1q_u8(low, high), y = vzip2q_u8(low, high);
    if constexpr (Half > Bits) split<Half / 2>(x, y);
  }

  template <int Width>
  static POLYMUL_INLINE uint8x16_t joined(uint8x16_t x, uint8x16_t y) {
    const uint8x16_t both = vsliq_n_u8(vuzp1q_u8(x, y), vuzp2q_u8(x, y), Width);
    if constexpr (Width < 4) return joined<2 * Width>(both, both);
    return both;
  }
};

/// Needs results as wide as the lanes of their fields.
template <class T, Huge Limit, int Bits, int Stride>
struct NeonSieve {
  using Fields = NeonFields<T, Bits, Stride>;

  static POLYMUL_INLINE std::size_t keep(T* out, const std::uint8_t* in) {
    T fields[Fields::count];
    Fields::read(fields, in);
    const std::size_t lower = keep_half(out, fields);
    return lower + keep_half(out + lower, fields + Fields::count / 2);
  }

 private:
  static POLYMUL_INLINE std::size_t keep_half(T* out, const T* fields) {
    const uint8x16_t x = vld1q_u8(reinterpret_cast<const std::uint8_t*>(fields));
    constexpr bool shorts = sizeof(T) == 2;
    constexpr auto highest = static_cast<T>(Limit - 1);
    const unsigned set = published<unsigned>(
        shorts ? vaddvq_u16(vcleq_u16(uint16x8_t(x), vdupq_n_u16(static_cast<std::uint16_t>(highest))) &
                            uint16x8_t{1, 2, 4, 8, 16, 32, 64, 128})
               : vaddvq_u32(vcleq_u32(uint32x4_t(x), vdupq_n_u32(highest)) & uint32x4_t{1, 2, 4, 8}));
    const uint16x8_t lanes = vmovl_u8(vld1_u8(lane_sets.members[set]));
    const uint8x16_t bytes = shorts ? uint8x16_t(lanes * 0x0202 + 0x0100)
                                    : uint8x16_t(vmovl_u16(vget_low_u16(lanes)) * 0x04040404 + 0x03020100);
    vst1q_u8(reinterpret_cast<std::uint8_t*>(out), vqtbl1q_u8(x, bytes));
    return lane_sets.size[set];
  }
};
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
