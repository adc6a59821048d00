// Moves fields of a few bits between a little-endian string of bytes and the lanes of an array.
#pragma once

#include <cstring>
#include <type_traits>

#include <polymul/arith/modular.hpp>
#include <polymul/simd/kernels/long_fields.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr int max_field_bits = has_huge ? 64 : 32;
/// No back end has vectors for longer fields.
inline constexpr int max_vector_field_bits = 32;

/// What a field is worked on in.
template <int Bits>
using FieldWord = std::conditional_t<(Bits <= 32), std::uint32_t, std::uint64_t>;

/// The narrowest lane that holds a field.
template <int Bits>
using FieldLane = std::conditional_t<(Bits <= 16), std::uint16_t, FieldWord<Bits>>;

template <int Bits>
inline constexpr auto field_mask = static_cast<FieldWord<Bits>>(UINT64_MAX >> (64 - Bits));

template <std::size_t Count, int Bits>
inline constexpr std::size_t field_bytes = (Count * static_cast<std::size_t>(Bits) + 7) / 8;

// A group is `count` fields in `step` bytes, and its functions may touch `reach` bytes. A field is the low
// Bits of Stride bits. `write` needs Bits = Stride, and lanes that hold nothing but their fields.

template <class Lane, int Bits, int Stride = Bits>
struct PortableFields {
  static constexpr std::size_t count = 8, step = Stride, reach = step;

  static POLYMUL_INLINE void read(Lane* out, const std::uint8_t* in) {
    if constexpr (Stride % 4 == 0 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) return read_words(out, in);
    Pending pending = 0;
    int held = 0;
#pragma GCC unroll 8
    for (std::size_t k = 0; k < count; ++k, held -= Stride, pending >>= Stride) {
#pragma GCC unroll 4
      for (; held < Stride; held += 8) pending |= Pending{*in++} << held;
      out[k] = static_cast<Lane>(pending & field_mask<Bits>);
    }
  }

  static POLYMUL_INLINE void write(std::uint8_t* out, const Lane* in) {
    Pending pending = 0;
    int held = 0;
#pragma GCC unroll 8
    for (std::size_t k = 0; k < count; ++k) {
      pending |= Pending{in[k]} << held;
      held += Bits;
#pragma GCC unroll 4
      for (; held >= 8; held -= 8, pending >>= 8) *out++ = static_cast<std::uint8_t>(pending);
    }
  }

 private:
  using Pending = std::conditional_t<(Stride <= 25), std::uint32_t, std::uint64_t>;

  static POLYMUL_INLINE void read_words(Lane* out, const std::uint8_t* in) {
    std::uint32_t word = 0;
#pragma GCC unroll 8
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t first = k * Stride, place = first & 31;
      if (place == 0) std::memcpy(&word, in + (first >> 3), 4);
      std::uint32_t field = word >> place;
      if (place + Stride > 32) {
        std::memcpy(&word, in + (first >> 5 << 2) + 4, 4);
        field |= word << (32 - place);
      }
      out[k] = static_cast<Lane>(field & field_mask<Bits>);
    }
  }
};

template <class Lane, int Bits, int Stride>
  requires(Stride > 32)
struct PortableFields<Lane, Bits, Stride> : LongFields<Bits, Stride> {};

/// A group that fills 32 bytes of lanes, each half of which comes from 16 bytes of the string.
template <class Lane, int Stride>
struct VectorGroup {
  static constexpr std::size_t count = 32 / sizeof(Lane), step = count * Stride / 8, half = step / 2,
                               reach = half + 16;

  /// A lane is (first << up >> 8) | (later << up), where `first` picks its field's first byte and `later` the
  /// following ones.
  struct Tables {
    std::uint8_t first[32], later[32];
    Lane up[count];
  };

  /// With `factors`, `up` holds the power of two instead of the exponent.
  static constexpr Tables tables(bool factors) {
    constexpr int lanes = count, width = sizeof(Lane), nothing = 0x80;
    Tables t{};
    for (int k = 0; k < lanes; ++k) {
      const int bit = k * Stride - (2 * k < lanes ? 0 : 8 * int{half}), byte = bit / 8, up = 8 - bit % 8;
      t.up[k] = static_cast<Lane>(factors ? 1 << up : up);
      for (int j = 0; j < width; ++j) {
        t.first[k * width + j] = static_cast<std::uint8_t>(j == 0 ? byte : nothing);
        t.later[k * width + j] = static_cast<std::uint8_t>(byte + 1 + j < 16 ? byte + 1 + j : nothing);
      }
    }
    return t;
  }

  /// True if each field of so many bits lies within as many bytes as a lane has.
  static constexpr bool fits_lanes(int bits) { return 8 - gcd(Stride, 8) + bits <= 8 * int{sizeof(Lane)}; }

  /// Then `first` picks those bytes, and `up` brings the field to the top.
  static constexpr Tables raising(int bits, bool factors) {
    constexpr int lanes = count, width = sizeof(Lane);
    Tables t{};
    for (int k = 0; k < lanes; ++k) {
      const int bit = k * Stride - (2 * k < lanes ? 0 : 8 * int{half}), up = 8 * width - bits - bit % 8;
      t.up[k] = static_cast<Lane>(factors ? 1 << up : up);
      for (int j = 0; j < width; ++j) t.first[k * width + j] = static_cast<std::uint8_t>(bit / 8 + j);
    }
    return t;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
