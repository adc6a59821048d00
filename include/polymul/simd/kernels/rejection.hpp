// Keeps those fields of a string of bytes that are below a limit. Branches and addresses depend on
// which are kept, and on nothing else about them.
#pragma once

#include <polymul/arith/secret64.hpp>
#include <polymul/simd/kernels/bit_fields.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// For each set of 8 lanes, its members in order, and their number.
struct LaneSets {
  std::uint8_t members[256][8];
  std::uint8_t size[256];
};

inline constexpr LaneSets lane_sets = [] {
  LaneSets sets{};
  for (unsigned set = 0; set < 256; ++set) {
    for (std::uint8_t lane = 0; lane < 8; ++lane) {
      if ((set >> lane & 1) != 0) sets.members[set][sets.size[set]++] = lane;
    }
  }
  return sets;
}();

/// Returns a verdict on some fields, which becomes public.
template <class T>
POLYMUL_INLINE T published(T verdict) {
  POLYMUL_DECLASSIFY(&verdict, sizeof verdict);
  return verdict;
}

/// Returns 1 if a field of so many bits is below the limit.
template <Huge Limit, int Bits, class Lane>
POLYMUL_INLINE std::size_t is_kept(
    Lane field, [[maybe_unused]] std::uint32_t narrow_limit = static_cast<std::uint32_t>(Limit)) {
  if constexpr (Bits < 32) {
    return published((static_cast<std::uint32_t>(field) - narrow_limit) >> 31);
  } else {
    return published(static_cast<std::size_t>(field <= static_cast<Lane>(Limit - 1)));
  }
}

/// A sieve's `keep` writes those of one group of `Fields` that are below Limit, and returns their number. It
/// may write anything to the rest of a group's room.
template <class T, Huge Limit, int Bits, class Lane, class Group>
struct PlainSieve {
  using Fields = Group;

  static POLYMUL_INLINE std::size_t keep(T* out, const std::uint8_t* in) {
    Lane fields[Fields::count];
    Fields::read(fields, in);
    // The barriers keep one limit, one address and one count in registers, and the stores in their places.
    out = opaque(out);
    const auto limit = opaque(static_cast<std::uint32_t>(Limit));
    std::size_t kept = 0;
#pragma GCC unroll 16
    for (const Lane field : fields) {
      out[kept] = static_cast<T>(field);
      kept += is_kept<Limit, Bits>(field, limit);
      __asm__ volatile("" : "+r"(kept));
    }
    return kept;
  }
};

template <class T, Huge Limit, int Bits, int Stride>
using PortableSieve =
    PlainSieve<T, Limit, Bits, FieldLane<Stride>, PortableFields<FieldLane<Stride>, Bits, Stride>>;

/// Appends to `out` the fields that are below Limit, until it holds Count or the bytes end.
/// It may write anything to the part of `out` that stays unfilled.
template <class T, std::size_t Count, Huge Limit, int Bits, int Stride>
struct Rejection {
  using Word = FieldWord<Stride>;

  T* out;
  std::size_t filled;
  const std::uint8_t* in;
  std::size_t bytes;

  /// Stops when a whole group no longer fits in the input.
  template <class Sieve>
  POLYMUL_INLINE void run_whole_groups() {
    using Fields = typename Sieve::Fields;
    if (bytes < Fields::reach) return;
    Rejection s = *this;  // A vector store might alias a member.
    const std::uint8_t *const end = in + bytes, *const last = end - Fields::reach;
    for (; s.filled + Fields::count <= Count && s.in <= last; s.in += Fields::step)
      s.filled += Sieve::keep(s.out + s.filled, s.in);
    for (; s.filled < Count && s.in <= last; s.in += Fields::step) {
      T spare[Fields::count];
      const std::size_t kept = smaller(Sieve::keep(spare, s.in), Count - s.filled);
      std::memcpy(s.out + s.filled, spare, kept * sizeof(T));
      s.filled += kept;
    }
    s.bytes = static_cast<std::size_t>(end - s.in);
    *this = s;
  }

  POLYMUL_INLINE void run_to_the_end() {
    using Fields = PortableFields<Word, Bits, Stride>;
    std::size_t at = filled;
    while (at < Count && bytes > 0) {
      Word fields[Fields::count];
      const std::size_t taken = smaller(bytes, Fields::step);
      if (bytes >= Fields::reach) {
        Fields::read(fields, in);
      } else {
        std::uint8_t rest[Fields::reach] = {};
        std::memcpy(rest, in, taken);
        Fields::read(fields, rest);
      }
      for (std::size_t k = 0; (k + 1) * Fields::step <= 8 * taken && at < Count; ++k) {
        out[at] = static_cast<T>(fields[k]);
        at += is_kept<Limit, Bits>(fields[k]);
      }
      in += taken, bytes -= taken;
    }
    filled = at;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
