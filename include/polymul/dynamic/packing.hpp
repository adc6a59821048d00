// Fields of bits whose width is data. The lowest word comes first, and so does the least significant bit.
#pragma once

#include <polymul/simd/sealed.hpp>
#include <polymul/support/arrays.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns the bits that hold any residue mod q, where 0 stands for 2^64.
constexpr int residue_bits(Word64 q) { return 64 - __builtin_clzll(q - 1); }

constexpr std::size_t packed_size(std::size_t count, int bits) {
  return (count * static_cast<std::size_t>(bits) + 7) >> 3;
}

POLYMUL_INLINE Word64 little_endian(Word64 x) {
  return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(x) : x;
}

/// Needs words that fit. The spare bits of the last byte become zero.
inline void pack_words(Byte* bytes, const Word64* a, std::size_t count, int bits) {
  sealed([=] {
    Byte* at = bytes;
    Word64 pending = 0;
    int held = 0;
    for (std::size_t i = 0; i < count; ++i) {
      pending |= a[i] << held;
      if (held + bits >= 64) {
        store_element(reinterpret_cast<Word64*>(at), little_endian(pending));
        at += sizeof pending;
        pending = a[i] >> 1 >> (63 - held);
      }
      held = (held + bits) & 63;
    }
    for (; held > 0; held -= 8, pending >>= 8) *at++ = static_cast<Byte>(pending);
  });
}

/// Returns all ones if every field is below q, and no spare bit is set.
inline Word64 unpack_words(Word64 q, Word64* out, const Byte* bytes, std::size_t count, int bits) {
  return sealed([=] {
    const Byte *at = bytes, *const end = bytes + packed_size(count, bits);
    Word64 pending = 0, faults = 0;
    int held = 0;
    for (std::size_t i = 0; i < count; ++i) {
      Word64 field = pending;
      if (held < bits) {
        Word64 next = 0;
        if (end - at >= 8) {
          next = little_endian(load_element(reinterpret_cast<const Word64*>(at)));
          at += sizeof next;
        } else {
          for (int shift = 0; at != end; shift += 8) next |= Word64{*at++} << shift;
        }
        field |= next << held;
        pending = next >> 1 >> (bits - held - 1);
      } else {
        pending >>= bits;
      }
      held = (held - bits) & 63;
      out[i] = field & ~Word64{0} >> (64 - bits);
      faults |= less_mask(q - 1, out[i]);
    }
    return zero_mask(faults | pending);
  });
}

}  // namespace polymul::detail::inline POLYMUL_ISA
