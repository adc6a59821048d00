// Moves residues mod 2 between a string of bits and an array that has an integer for each.
#pragma once

#include <polymul/sweep/sweep.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The bytes of a stored string of so many bits. It is padded with zeros, as an array of 16-bit words would
/// be.
constexpr std::size_t bit_string_bytes(std::size_t bits) {
  constexpr std::size_t unit = 16 * std::size_t{storage_multiple};
  return ((bits + unit - 1) & ~(unit - 1)) >> 3;
}

template <class Count>
void pack_bits(Count count, Byte* out, const std::uint16_t* in) {
  sweep_count(count, fields_at<1>(out), [](auto x) { return x & 1; }, ArrayPort(in));
}

/// If `Centered`, a set bit is -1. The array may be padded to `Length`.
template <bool Centered = false, std::size_t Length = 0, class Count>
void unpack_bits(Count count, std::uint16_t* out, const Byte* in) {
  sweep_count(
      count, ArrayPort<std::uint16_t, Length>(out), [](auto x) { return Centered ? -x : x; },
      fields_at<1>(in));
}

/// For a public i.
POLYMUL_INLINE std::uint32_t bit_at(const Byte* bits, std::size_t i) {
  return std::uint32_t{bits[i >> 3]} >> (i & 7) & 1;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
