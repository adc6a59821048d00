// What the kernels for jumps of division steps on 16-bit lanes share. invert/portable_jumps.hpp has the
// contract.
#pragma once

#include <polymul/arith/secret.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Between operations every coefficient is within ±Bound, which is less than P, so zero has only one form. A
/// sum of products may reach `Room`.
template <Int P, Int Bound, Int Room>
struct ShortJumps {
  static constexpr Int bound = Bound;
  static constexpr std::size_t terms = 32, reach = terms - 1;
  static constexpr auto steps = static_cast<std::size_t>(smaller<Int>(terms - 1, Room / (2 * Bound * Bound)));

  using Lane = std::int16_t;
  struct alignas(4) Pair {
    Lane top, bottom;
  };
  struct Matrix {
    alignas(32) Pair column[2][terms];
  };

  static POLYMUL_INLINE Lane encode(std::uint32_t x, SignMask sign) {
    return static_cast<Lane>(Secret<P>::center(x, sign));
  }
  static POLYMUL_INLINE std::uint32_t decode(Lane x, SignMask sign) {
    return Secret<P>::lift(static_cast<std::uint32_t>(x), sign);
  }
};

/// Takes δ through one step, given all ones if g(0) ≠ 0. Returns all ones if f is to be replaced.
POLYMUL_INLINE std::uint32_t advance_delta(std::uint32_t& delta, std::uint32_t nonzero) {
  const std::uint32_t exchange = sign_mask(0U - delta) & nonzero;
  delta = (delta ^ exchange) - exchange + 1;
  return exchange;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
