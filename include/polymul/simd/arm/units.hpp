// What `Words` are on Neon and on Cortex-M4. arith/words.hpp says what each member computes.
#pragma once

#include <polymul/arith/words.hpp>
#include <polymul/simd/arm/intrinsics.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

#ifdef POLYMUL_NEON
struct NeonUnit : VectorUnit<16, NeonUnit> {
  static constexpr int lesser_bits = 32;
  static constexpr std::size_t round = 8, together = 8;

  /// g++ would extend these lane by lane.
  template <class T, class From>
  static POLYMUL_INLINE void load(Raw<T>& out, const void* from) {
    if constexpr (sizeof(T) == 4 && std::is_same_v<From, std::uint8_t>) {
      uint32x2_t four{};
      std::memcpy(&four, from, 4);
      out = Raw<T>(vmovl_u16(vget_low_u16(vmovl_u8(uint8x8_t(four)))));
    } else if constexpr (sizeof(T) == 4 && std::is_same_v<From, std::uint16_t>) {
      out = Raw<T>(vmovl_u16(uint16x4_t(vld1_u8(static_cast<const std::uint8_t*>(from)))));
    } else if constexpr (sizeof(T) == 4 && std::is_same_v<From, std::int16_t>) {
      out = Raw<T>(vmovl_s16(int16x4_t(vld1_u8(static_cast<const std::uint8_t*>(from)))));
    } else {
      VectorUnit::load<T, From>(out, from);
    }
  }

  static POLYMUL_INLINE void keep_lesser(Shorts& x, const Shorts& y) {
    x = Shorts(vminq_u16(uint16x8_t(x), uint16x8_t(y)));
  }
  static POLYMUL_INLINE void keep_lesser(Ints& x, const Ints& y) {
    x = Ints(vminq_u32(uint32x4_t(x), uint32x4_t(y)));
  }

  static POLYMUL_INLINE void high_product(Shorts& out, const Shorts& a, const Shorts& b) {
    const auto x = uint16x8_t(a), y = uint16x8_t(b);
    out = Shorts(vuzp2q_u16(uint16x8_t(vmull_u16(vget_low_u16(x), vget_low_u16(y))),
                            uint16x8_t(vmull_high_u16(x, y))));
  }
  static POLYMUL_INLINE void high_product(Ints& out, const Ints& a, const Ints& b) {
    const auto x = uint32x4_t(a), y = uint32x4_t(b);
    out = Ints(vuzp2q_u32(uint32x4_t(vmull_u32(vget_low_u32(x), vget_low_u32(y))),
                          uint32x4_t(vmull_high_u32(x, y))));
  }
  static POLYMUL_INLINE void half_product(Longs& out, const Longs& a, const Longs& b) {
    out = Longs(vmull_u32(vmovn_u64(uint64x2_t(a)), vmovn_u64(uint64x2_t(b))));
  }
};
#endif

#ifdef POLYMUL_CORTEX_M
struct ThumbUnit : ScalarUnit {
  /// The barrier of a plain mask would keep its shift out of the `and`.
  template <std::same_as<std::uint32_t> T>
  static POLYMUL_INLINE void keep_if_negative(T& m, T x) {
    __asm__("and %0, %1, %2, asr 31" : "=r"(m) : "r"(m), "r"(x));
  }
};
#endif

#if defined(POLYMUL_CORTEX_M) && defined(__ARM_FEATURE_DSP)
/// Two lanes of 16 bits in a register.
struct Halves {
  std::uint32_t both;

  static POLYMUL_INLINE Halves of(std::uint32_t low, std::uint32_t high) {
    return {(low & UINT16_MAX) | high << 16};
  }
  POLYMUL_INLINE std::uint32_t low() const { return both & UINT16_MAX; }
  POLYMUL_INLINE std::uint32_t high() const { return both >> 16; }

  /// Only zero is added to, for a constant.
  friend POLYMUL_INLINE Halves operator+(Halves /*zero*/, std::uint16_t x) { return of(x, x); }
  friend POLYMUL_INLINE Halves operator+(Halves a, Halves b) {
    __asm__("uadd16 %0, %1, %2" : "=r"(a.both) : "r"(a.both), "r"(b.both));
    return a;
  }
  friend POLYMUL_INLINE Halves operator-(Halves a, Halves b) {
    __asm__("usub16 %0, %1, %2" : "=r"(a.both) : "r"(a.both), "r"(b.both));
    return a;
  }
  friend POLYMUL_INLINE Halves operator*(Halves a, Halves b) {
    return {(a.both * b.low() & UINT16_MAX) | (a.both & ~std::uint32_t{UINT16_MAX}) * b.high()};
  }
  friend POLYMUL_INLINE Halves operator&(Halves a, Halves b) { return {a.both & b.both}; }
  friend POLYMUL_INLINE Halves operator|(Halves a, Halves b) { return {a.both | b.both}; }
  friend POLYMUL_INLINE Halves operator^(Halves a, Halves b) { return {a.both ^ b.both}; }
  friend POLYMUL_INLINE Halves operator<<(Halves a, int places) {
    return {(a.both & lowest(16 - places)) << places};
  }
  friend POLYMUL_INLINE Halves operator>>(Halves a, int places) {
    return {a.both >> places & lowest(16 - places)};
  }

 private:
  static constexpr std::uint32_t lowest(int bits) { return ((1U << bits) - 1) * 0x10001U; }
};

/// Wider lanes have a register each.
struct CortexM4Unit : ThumbUnit {
  static constexpr int least_bits = 16, lesser_bits = 16;
  using ScalarUnit::high_product, ScalarUnit::load, ScalarUnit::spread_sign, ScalarUnit::store;

  template <class T>
  using Raw = std::conditional_t<sizeof(T) == 2, Halves, T>;

  template <class T, class From>
  static POLYMUL_INLINE void load(Halves& out, const void* from) {
    From x[2];
    std::memcpy(sizeof(From) == 2 ? static_cast<void*>(&out) : x, from, sizeof x);
    if constexpr (sizeof(From) == 1)
      out = Halves::of(static_cast<std::uint32_t>(+x[0]), static_cast<std::uint32_t>(+x[1]));
  }
  template <class T, class To>
  static POLYMUL_INLINE void store(void* to, const Halves& x) {
    const To parts[2] = {static_cast<To>(x.low()), static_cast<To>(x.high())};
    std::memcpy(to, sizeof(To) == 2 ? static_cast<const void*>(&x) : parts, sizeof parts);
  }

  template <class T>
  static POLYMUL_INLINE void spread_sign(Halves& x) {
    x = Halves{} - (x >> 15);
  }
  /// The compiler keeps nothing in the flags that `sel` reads.
  static POLYMUL_INLINE void keep_lesser(Halves& x, const Halves& y) {
    std::uint32_t unused;
    __asm__("usub16 %1, %0, %2\n\tsel %0, %2, %0" : "+r"(x.both), "=&r"(unused) : "r"(y.both));
  }
  static POLYMUL_INLINE void scale(Halves& x, std::int32_t factor, std::int32_t offset, std::uint32_t mask) {
    std::uint32_t low, high;
    __asm__("smlawb %0, %1, %2, %3" : "=r"(low) : "r"(factor), "r"(x.both), "r"(offset));
    __asm__("smlawt %0, %1, %2, %3" : "=r"(high) : "r"(factor), "r"(x.both), "r"(offset));
    x = Halves::of(low >> 16 & mask, high >> 16 & mask);
  }
  static POLYMUL_INLINE void high_product(Halves& out, Halves a, Halves b) {
    out = {a.low() * b.low() >> 16 | (a.high() * b.high() & ~std::uint32_t{UINT16_MAX})};
  }
};
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
