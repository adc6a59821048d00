// The comparators of kernels/sorting_network.hpp, on Neon.
#pragma once

#include <type_traits>

#include <polymul/simd/arm/intrinsics.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

#ifdef POLYMUL_NEON
/// Within vectors, the partners of a layer are first moved to the same lanes of two vectors.
template <class T>
struct NeonComparators {
  using Vector = uint32x4_t;
  static constexpr int log_lanes = 2, depth = 3;

  static POLYMUL_INLINE void load(Vector& x, const T* from) {
    x = vld1q_u32(reinterpret_cast<const std::uint32_t*>(from));
  }
  static POLYMUL_INLINE void store(T* to, const Vector& x) {
    vst1q_u32(reinterpret_cast<std::uint32_t*>(to), x);
  }

  static POLYMUL_INLINE void order(Vector& a, Vector& b) {
    if constexpr (std::is_unsigned_v<T>) {
      set(a, b, vminq_u32(a, b), vmaxq_u32(a, b));
    } else {
      set(a, b, Vector(vminq_s32(int32x4_t(a), int32x4_t(b))), Vector(vmaxq_s32(int32x4_t(a), int32x4_t(b))));
    }
  }
  static POLYMUL_INLINE void reverse(Vector& x) {
    x = Vector(vqtbl1q_u8(uint8x16_t(x), uint8x16_t(Vector{0x0F0E0D0C, 0x0B0A0908, 0x07060504, 0x03020100})));
  }

  /// Which value is in which vector does not matter yet.
  static POLYMUL_INLINE void sort(Vector& a, Vector& b) {
    order(a, b);
    b = vrev64q_u32(b);
    order(a, b);
    last_layer(a, b);
  }
  static POLYMUL_INLINE void merge(Vector& a, Vector& b) {
    set(a, b, Vector(vzip1q_u64(uint64x2_t(a), uint64x2_t(b))),
        Vector(vzip2q_u64(uint64x2_t(a), uint64x2_t(b))));
    order(a, b);
    last_layer(a, b);
  }

 private:
  static POLYMUL_INLINE void set(Vector& a, Vector& b, Vector x, Vector y) { a = x, b = y; }

  /// Takes the lower two values of each result in a, and the upper two in b.
  static POLYMUL_INLINE void last_layer(Vector& a, Vector& b) {
    set(a, b, vtrn1q_u32(a, b), vtrn2q_u32(a, b));
    order(a, b);
    set(a, b, vzip1q_u32(a, b), vzip2q_u32(a, b));
  }
};
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
