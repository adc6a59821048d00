// Decomposes a polynomial into balanced digits, whose products are cheap.
#pragma once

#include <polymul/coefficient_loop.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

constexpr Int floor_quotient(Int a, Int b) { return (a - residue(a, b)) / b; }

template <Int Q, Int Base>
constexpr std::size_t count_digits() {
  static_assert(require<unless(Base >= 2 && Base <= Q, "the base must be from 2 to q")>());
  constexpr Int half = Base / 2;
  std::size_t count = 1;
  for (Int low = -(Q / 2), high = (Q - 1) / 2; Base >= 2 && (low < -half || high > half); ++count)
    low = floor_quotient(low + half, Base), high = floor_quotient(high + half, Base);
  return count;
}

}  // namespace detail::inline POLYMUL_ISA

/// Enough digits for any element of R, least significant first.
template <RingType R, std::int64_t Base>
using Digits = std::array<Small<R, Base / 2>, detail::count_digits<R::modulus, Base>()>;

/// Σ out[j]·Base^j is a's centred coefficients, as integers. Every digit but the last is in [-Base/2,
/// Base/2).
template <std::int64_t Base, detail::Polynomial A>
POLYMUL_TAGGED void decompose(Digits<typename A::ring, Base>& out, const A& a) {
  using R = typename A::ring;
  using Digit = detail::Storage<Small<R, Base / 2>>;
  constexpr detail::Int half = Base / 2, lowest = -(R::modulus / 2);
  // What remains of each coefficient is kept less `lowest`, so that it is never negative.
  using Division = detail::ConstantDivision<R::modulus - 1, 1, detail::residue(lowest + half, Base), Base>;
  constexpr auto bias = static_cast<std::uint32_t>(-lowest);
  constexpr auto rebias = static_cast<std::uint32_t>(detail::floor_quotient(lowest + half, Base) - lowest);
  alignas(32) std::uint32_t rest[detail::stored_length<R>];
  detail::vectorized([&] {
    detail::fill_padded<R::degree>(rest,
                                   [c = detail::Access::data(a), sign = detail::SignMask{}](std::size_t i) {
                                     return detail::Storage<A>::centered(c[i], sign) + bias;
                                   });
  });
  for (std::size_t j = 0; j + 1 < out.size(); ++j) {
    Digit::template generate<-half, Base - 1 - half>(out[j], [&](std::size_t i, detail::SignMask sign) {
      const auto [quotient, remainder] = Division::of(rest[i], sign);
      rest[i] = quotient + rebias;
      return remainder - static_cast<std::uint32_t>(half);
    });
  }
  Digit::template generate<-half, detail::smaller(half, (R::modulus - 1) / 2)>(
      out.back(), [&](std::size_t i, detail::SignMask) { return rest[i] - bias; });
}

template <std::int64_t Base, detail::Polynomial A>
POLYMUL_TAGGED Digits<typename A::ring, Base> decompose(const A& a) {
  Digits<typename A::ring, Base> digits;
  decompose<Base>(digits, a);
  return digits;
}

}  // namespace polymul
