// The lanes that looped plans have with Neon. scalar_lanes.hpp and avx2_lanes.hpp say what each member
// computes.
#pragma once

#include <polymul/simd/arm/intrinsics.hpp>
#include <polymul/simd/scalar_lanes.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Lanes of so many bits. Those of 64 bits multiply only as doubles.
template <int Bits>
struct NeonLanes;

#ifdef POLYMUL_NEON
template <>
struct NeonLanes<16> {
  using Lane = std::uint16_t;
  using V = uint16x8_t;
  using Sum = uint32x4x2_t;
  static constexpr int count = 8, radix_bits = 16, shortfall = 0;

  template <class Task>
  static void run(const Task& task) {
    ScalarLanes::run(task);
  }

  static POLYMUL_INLINE V load(const void* from) { return vld1q_u16(static_cast<const Lane*>(from)); }
  static POLYMUL_INLINE void store(Lane* to, V x) { vst1q_u16(to, x); }
  static POLYMUL_INLINE V splat(Lane x) { return vdupq_n_u16(x); }
  static POLYMUL_INLINE void transpose(V* rows) { zip(rows), zip(rows), zip(rows); }

  static POLYMUL_INLINE V add(V a, V b) { return vaddq_u16(a, b); }
  static POLYMUL_INLINE V sub(V a, V b) { return vsubq_u16(a, b); }
  static POLYMUL_INLINE V bit_and(V a, V b) { return vandq_u16(a, b); }
  static POLYMUL_INLINE V negative(V a) { return vcltzq_s16(vreinterpretq_s16_u16(a)); }
  static POLYMUL_INLINE V subtract_if_fits(V a, V m) { return vminq_u16(a, sub(a, m)); }

  static POLYMUL_INLINE V mul_low(V a, V b) { return vmulq_u16(a, b); }
  static POLYMUL_INLINE V low_difference(V a, V b, V c, V d) { return vmlsq_u16(mul_low(a, b), c, d); }
  template <bool Uniform>
  static POLYMUL_INLINE V mul_high(V a, V b) {
    return high(product(a, b));
  }
  template <bool Uniform>
  static POLYMUL_INLINE V estimate_high(V a, V b) {
    return mul_high<Uniform>(a, b);
  }

  static POLYMUL_INLINE Sum product(V a, V b) {
    return {{vmull_u16(vget_low_u16(a), vget_low_u16(b)), vmull_high_u16(a, b)}};
  }
  static POLYMUL_INLINE Sum add_product(Sum sum, V a, V b) {
    return {{vmlal_u16(sum.val[0], vget_low_u16(a), vget_low_u16(b)), vmlal_high_u16(sum.val[1], a, b)}};
  }
  static POLYMUL_INLINE V low(Sum a) {
    return vuzp1q_u16(vreinterpretq_u16_u32(a.val[0]), vreinterpretq_u16_u32(a.val[1]));
  }
  static POLYMUL_INLINE V high(Sum a) {
    return vuzp2q_u16(vreinterpretq_u16_u32(a.val[0]), vreinterpretq_u16_u32(a.val[1]));
  }

 private:
  /// Interleaves four rows with the next four.
  static POLYMUL_INLINE void zip(V* rows) {
    const uint16x8x2_t pairs[] = {vzipq_u16(rows[0], rows[4]), vzipq_u16(rows[1], rows[5]),
                                  vzipq_u16(rows[2], rows[6]), vzipq_u16(rows[3], rows[7])};
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) rows[i] = pairs[i >> 1].val[i & 1];
  }
};

template <>
struct NeonLanes<32> {
  using Lane = std::uint32_t;
  using V = uint32x4_t;
  using Sum = uint64x2x2_t;
  static constexpr int count = 4, radix_bits = 32, shortfall = 0;

  template <class Task>
  static void run(const Task& task) {
    ScalarLanes::run(task);
  }

  static POLYMUL_INLINE V load(const std::uint32_t* from) { return vld1q_u32(from); }
  static POLYMUL_INLINE V load(const std::int32_t* from) { return vreinterpretq_u32_s32(vld1q_s32(from)); }
  static POLYMUL_INLINE V load(const std::uint16_t* from) { return vmovl_u16(vld1_u16(from)); }
  static POLYMUL_INLINE V load(const std::int16_t* from) {
    return vreinterpretq_u32_s32(vmovl_s16(vld1_s16(from)));
  }
  static POLYMUL_INLINE void store(std::uint32_t* to, V x) { vst1q_u32(to, x); }
  static POLYMUL_INLINE void store(std::uint16_t* to, V x) { vst1_u16(to, vmovn_u32(x)); }
  static POLYMUL_INLINE V splat(Lane x) { return vdupq_n_u32(x); }
  static POLYMUL_INLINE void transpose(V* rows) {
    const uint32x4x2_t even = vzipq_u32(rows[0], rows[2]), odd = vzipq_u32(rows[1], rows[3]);
    rows[0] = vzip1q_u32(even.val[0], odd.val[0]), rows[1] = vzip2q_u32(even.val[0], odd.val[0]);
    rows[2] = vzip1q_u32(even.val[1], odd.val[1]), rows[3] = vzip2q_u32(even.val[1], odd.val[1]);
  }

  static POLYMUL_INLINE V add(V a, V b) { return vaddq_u32(a, b); }
  static POLYMUL_INLINE V sub(V a, V b) { return vsubq_u32(a, b); }
  static POLYMUL_INLINE V bit_and(V a, V b) { return vandq_u32(a, b); }
  static POLYMUL_INLINE V negative(V a) { return vcltzq_s32(vreinterpretq_s32_u32(a)); }
  static POLYMUL_INLINE V subtract_if_fits(V a, V m) { return vminq_u32(a, sub(a, m)); }

  static POLYMUL_INLINE V mul_low(V a, V b) { return vmulq_u32(a, b); }
  static POLYMUL_INLINE V low_difference(V a, V b, V c, V d) { return vmlsq_u32(mul_low(a, b), c, d); }
  template <bool Uniform>
  static POLYMUL_INLINE V mul_high(V a, V b) {
    return high(product(a, b));
  }
  template <bool Uniform>
  static POLYMUL_INLINE V estimate_high(V a, V b) {
    return mul_high<Uniform>(a, b);
  }

  static POLYMUL_INLINE Sum product(V a, V b) {
    return {{vmull_u32(vget_low_u32(a), vget_low_u32(b)), vmull_high_u32(a, b)}};
  }
  static POLYMUL_INLINE Sum add_product(Sum sum, V a, V b) {
    return {{vmlal_u32(sum.val[0], vget_low_u32(a), vget_low_u32(b)), vmlal_high_u32(sum.val[1], a, b)}};
  }
  static POLYMUL_INLINE V low(Sum a) {
    return vuzp1q_u32(vreinterpretq_u32_u64(a.val[0]), vreinterpretq_u32_u64(a.val[1]));
  }
  static POLYMUL_INLINE V high(Sum a) {
    return vuzp2q_u32(vreinterpretq_u32_u64(a.val[0]), vreinterpretq_u32_u64(a.val[1]));
  }
};

template <>
struct NeonLanes<64> {
  using Lane = std::uint64_t;
  using V = uint64x2_t;
  static constexpr int count = 2, radix_bits = 64;

  template <class Task>
  static void run(const Task& task) {
    ScalarLanes::run(task);
  }

  template <class T>
  static POLYMUL_INLINE V load(const T* from) {
    if constexpr (sizeof(T) == 8) {
      return vld1q_u64(reinterpret_cast<const Lane*>(from));
    } else {
      return V{static_cast<Lane>(from[0]), static_cast<Lane>(from[1])};
    }
  }
  template <class T>
  static POLYMUL_INLINE void store(T* to, V x) {
    if constexpr (sizeof(T) == 8) {
      vst1q_u64(to, x);
    } else {
      to[0] = static_cast<T>(x[0]), to[1] = static_cast<T>(x[1]);
    }
  }
  static POLYMUL_INLINE V splat(Lane x) { return vdupq_n_u64(x); }
  static POLYMUL_INLINE void transpose(V* rows) {
    const V first = vzip1q_u64(rows[0], rows[1]);
    rows[1] = vzip2q_u64(rows[0], rows[1]), rows[0] = first;
  }

  static POLYMUL_INLINE V add(V a, V b) { return vaddq_u64(a, b); }
  static POLYMUL_INLINE V sub(V a, V b) { return vsubq_u64(a, b); }
  static POLYMUL_INLINE V bit_and(V a, V b) { return vandq_u64(a, b); }
  static POLYMUL_INLINE V bit_xor(V a, V b) { return veorq_u64(a, b); }
  static POLYMUL_INLINE V upper_half(V a) { return vshrq_n_u64(a, 32); }
  static POLYMUL_INLINE V negative(V a) { return vcltzq_s64(vreinterpretq_s64_u64(a)); }
  static POLYMUL_INLINE V subtract_if_fits(V a, V m) { return vbslq_u64(negative(sub(a, m)), a, sub(a, m)); }

  static POLYMUL_INLINE V add_real(V a, V b) { return hidden(vaddq_f64(real(a), real(b))); }
  static POLYMUL_INLINE V sub_real(V a, V b) { return hidden(vsubq_f64(real(a), real(b))); }
  static POLYMUL_INLINE V mul_real(V a, V b) { return hidden(vmulq_f64(real(a), real(b))); }
  static POLYMUL_INLINE V minus_product(V c, V a, V b) {
    return hidden(vfmsq_f64(real(c), real(a), real(b)));
  }
  static POLYMUL_INLINE V nearest(V a) { return hidden(vrndnq_f64(real(a))); }

 private:
  static POLYMUL_INLINE float64x2_t real(V a) { return vreinterpretq_f64_u64(a); }
  static POLYMUL_INLINE V hidden(float64x2_t a) {
    __asm__("" : "+w"(a));
    return vreinterpretq_u64_f64(a);
  }
};
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
