// NewHope's rings, operand types and orders, as in round 2 of NIST's competition.
#pragma once

#include <bit>
#include <cstring>

#include <polymul/operations/ntt_sums.hpp>
#include <polymul/values/small.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

/// Entry i is i with its log2(Length) bits in the opposite order.
template <std::size_t Length>
inline constexpr auto reversed_indices = [] {
  struct {
    std::uint16_t at[Length];
  } table{};
  for (std::size_t i = 1; i < Length; ++i)
    table.at[i] = static_cast<std::uint16_t>(table.at[i / 2] / 2 + (i % 2) * (Length / 2));
  return table;
}();

/// Moves each of 64 entries to the index that is its own rotated left by one bit.
template <class T>
POLYMUL_INLINE void interleave_halves(T* __restrict out, const T* __restrict in) {
  for (std::size_t i = 0; i < 32; ++i) {
    out[2 * i] = in[i];
    out[2 * i + 1] = in[32 + i];
  }
}

/// Moves each entry to the index that is its own reversed. Swapping the top and bottom three bits of an index
/// transposes an 8 × 8 tile, which vectors can do; the rest of the reversal only moves whole rows.
template <std::size_t Length, class T>
POLYMUL_INLINE void reverse_indices(T* __restrict out, const T* __restrict in) {
  constexpr std::size_t tiles = Length / 64, stride = Length / 8, row_bytes = 8 * sizeof(T);
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    T even[64], odd[64];
    for (std::size_t row = 0; row < 8; ++row)
      std::memcpy(even + 8 * row, in + reversed_indices<8>.at[row] * stride + 8 * tile, row_bytes);
    interleave_halves(odd, even);
    interleave_halves(even, odd);
    interleave_halves(odd, even);
    T* const corner = out + 8 * reversed_indices<tiles>.at[tile];
    for (std::size_t row = 0; row < 8; ++row)
      std::memcpy(corner + reversed_indices<8>.at[row] * stride, odd + 8 * row, row_bytes);
  }
}

}  // namespace detail::inline POLYMUL_ISA

namespace newhope {

/// A parameter set, from the specification's n and γ.
template <std::size_t Degree, std::int64_t Gamma>
struct Parameters {
  static constexpr int eta = 8;

  using Rq = Ring<12289, negacyclic(Degree)>;
  using Noise = Small<Rq, eta>;
  /// The specification's transform lists a(γ), a(γ^3), a(γ^5), ...: the `bit_reverse` of `residues()`.
  using Ntt = polymul::Ntt<Rq, Gamma, std::countr_zero(Degree)>;
};

using NewHope512 = Parameters<512, 10968>;
using NewHope1024 = Parameters<1024, 7>;

/// The specification's PolyBitRev, of a Poly or a Small: coefficient i moves to the index whose bits are i's
/// in the opposite order. It is its own inverse. NewHope applies it to noise before a transform.
template <detail::Polynomial T>
POLYMUL_TAGGED void bit_reverse(T& out, const T& a) {
  constexpr std::size_t n = T::ring::degree;
  static_assert(
      detail::require<detail::unless(n >= 64 && std::has_single_bit(n),
                                     "bit_reverse needs a degree that is a power of 2, from 64")>());
  static_assert(detail::require<detail::unless(!detail::stores_bits<typename T::ring>,
                                               "bit_reverse needs a q above 2")>());
  detail::with_temporaries<T, 1, detail::max_stack_scratch>([&](T& result) {
    detail::vectorized(
        [&] { detail::reverse_indices<n>(detail::Access::data(result), detail::Access::data(a)); });
    out = result;
  });
}
template <detail::Polynomial T>
[[nodiscard]] POLYMUL_TAGGED T bit_reverse(const T& a) {
  auto result = detail::Access::unfilled<T>();
  bit_reverse(result, a);
  return result;
}

}  // namespace newhope
}  // namespace polymul
