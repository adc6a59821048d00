// A group of fields of more than 32 bits, as bit_fields.hpp defines groups. It works a 64-bit word at a time.
#pragma once

#include <bit>
#include <cstring>

#include <polymul/support/config.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <int Bits, int Stride = Bits>
struct LongFields {
  static constexpr std::size_t count = 8, step = Stride, reach = step + 8;

  static POLYMUL_INLINE void read(std::uint64_t* out, const std::uint8_t* in) {
#pragma GCC unroll 8
    for (std::size_t k = 0; k < count; ++k) {
      const std::uint8_t* const first = in + (k * Stride >> 3);
      const std::size_t skipped = k * Stride & 7;
      std::uint64_t field = load(first) >> skipped;
      if (skipped + Bits > 64) field |= std::uint64_t{first[8]} << 1 << (63 - skipped);
      out[k] = field & (UINT64_MAX >> (64 - Bits));
    }
  }

  static POLYMUL_INLINE void write(std::uint8_t* out, const std::uint64_t* in) {
    std::uint64_t pending = 0;
    int held = 0;
#pragma GCC unroll 8
    for (std::size_t k = 0; k < count; ++k) {
      const std::uint64_t field = in[k];
      pending |= field << held;
      held += Bits;
      if (held < 64) continue;
      store(out, pending);
      out += 8;
      held -= 64;
      pending = field >> 1 >> (Bits - held - 1);
    }
    if (held > 0) store(out, pending);
  }

 private:
  static POLYMUL_INLINE std::uint64_t little_endian(std::uint64_t x) {
    return std::endian::native == std::endian::little ? x : __builtin_bswap64(x);
  }

  static POLYMUL_INLINE std::uint64_t load(const std::uint8_t* at) {
    std::uint64_t x = 0;
    std::memcpy(&x, at, sizeof x);
    return little_endian(x);
  }

  static POLYMUL_INLINE void store(std::uint8_t* at, std::uint64_t x) {
    x = little_endian(x);
    std::memcpy(at, &x, sizeof x);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
