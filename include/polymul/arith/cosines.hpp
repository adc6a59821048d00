// The parts of the complex roots of unity, as the nearest doubles.
#pragma once

#include <array>

#include <polymul/arith/fixed_point.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns the bits of the nearest double. Needs a number from 2^-32 to 1.
constexpr Word64 nearest_double(FixedPoint x) {
  Word64 field = 1022;
  for (; x.limb[3] == 0; --field) x = x + x;
  const Word64 fraction = Word64{x.limb[2]} << 32 | x.limb[1];
  return ((field + 1) << 52) + (fraction >> 12) + (fraction >> 11 & 1);
}

/// Entry k has the bits of cos(kπ/N), up to k = N/2. N is a power of two.
template <std::size_t N>
inline constexpr auto cosines = [] {
  constexpr FixedPoint pi{{0x13198A2E, 0x85A308D3, 0x243F6A88, 3}};
  const FixedPoint angle = pi / N;
  FixedPoint sums[4] = {}, term = FixedPoint::of(1);  // Of the exponential series, by the power mod 4.
  for (std::uint32_t k = 0; !term.is_zero(); term = term * angle / ++k) sums[k % 4] = sums[k % 4] + term;
  const FixedPoint step_cosine = sums[0] - sums[2], step_sine = sums[1] - sums[3];

  std::array<Word64, N / 2 + 1> table{nearest_double(FixedPoint::of(1))};
  FixedPoint cosine = step_cosine, sine = step_sine;
  for (std::size_t k = 1; k <= N / 4; ++k) {
    table[k] = nearest_double(cosine), table[N / 2 - k] = nearest_double(sine);
    const FixedPoint next = cosine * step_cosine - sine * step_sine;
    sine = sine * step_cosine + cosine * step_sine, cosine = next;
  }
  return table;
}();

}  // namespace polymul::detail::inline POLYMUL_ISA
