// Coefficients as strings of bits: lowest power first, and least significant bit first.
#pragma once

#include <span>

#include <polymul/coefficient_loop.hpp>
#include <polymul/simd/bit_fields.hpp>

namespace polymul {

/// The length of a polynomial packed with Bits for each coefficient.
template <RingType R, int Bits>
inline constexpr std::size_t packed_bytes = detail::field_bytes<R::degree, Bits>;

namespace detail::inline POLYMUL_ISA {

template <int Bits>
inline constexpr bool valid_width =
    require<unless(Bits >= 1 && Bits <= 32, "a packed coefficient takes from 1 to 32 bits")>();

template <int Bits, Int Top>
inline constexpr bool valid_top =
    require<unless(Bits >= 1 && Bits <= 31 && Top >= 0 && Top >> (Bits & 31) == 0,
                   "centred packing needs 1 to 31 bits, and a Top from 0 to 2^Bits - 1")>();

/// Packs `value(i, sign)`, which is at most Highest, and returns whether every value fits.
template <class R, int Bits, Int Highest, class Value>
Mask pack_values(std::span<std::uint8_t> bytes, const Value& value) {
  if (bytes.size() != packed_bytes<R, Bits>) fail("the buffer to pack into must have packed_bytes bytes");
  alignas(32) FieldLane<Bits> fields[stored_length<R>];
  const std::uint32_t lost = vectorized([&] {
    std::uint32_t seen = 0;
    fill_padded<R::degree>(fields, [&, value, sign = SignMask{}](std::size_t i) {
      const std::uint32_t x = value(i, sign);
      if constexpr (Highest > field_mask<Bits>) seen |= x;
      return x & field_mask<Bits>;
    });
    return seen & ~field_mask<Bits>;
  });
  write_fields<Bits, R::degree>(bytes.data(), fields);
  return Access::mask(zero_mask(lost));
}

/// Stores the residue of Top - field if Centered, and otherwise of the field. Returns whether the bytes are
/// what packing some T gives.
template <int Bits, bool Centered, Int Top, class T>
Mask unpack_values(T& out, std::span<const std::uint8_t> bytes) {
  using R = typename T::ring;
  using S = Storage<T>;
  if (bytes.size() != packed_bytes<R, Bits>) fail("the buffer to unpack must have packed_bytes bytes");
  constexpr Int most = field_mask<Bits>;
  constexpr Int first = Centered ? larger<Int>(Top - S::highest, 0) : 0,
                last = smaller(Centered ? Top - S::lowest : R::modulus - 1, most);
  constexpr int last_bits = (R::degree * Bits - 1) % 8 + 1;
  std::uint32_t good = zero_mask(std::uint32_t{bytes.back()} >> last_bits);
  alignas(32) FieldLane<Bits> fields[stored_length<R>];
  read_fields<Bits, R::degree>(fields, bytes.data());
  vectorized([&] {
    std::uint32_t outside = 0, weight = 0;
    const SignMask sign;
    fill_padded<R::degree>(Access::data(out), [&](std::size_t i) {
      const std::uint32_t field = fields[i], above = field - static_cast<std::uint32_t>(first);
      if constexpr (first > 0 || last < most)
        outside |= above | (static_cast<std::uint32_t>(last - first) - above);
      const std::uint32_t x = Centered ? static_cast<std::uint32_t>(Top) - field : field;
      if constexpr (S::limits.weight < RingFacts<R>::degree) weight -= sign(x | (0U - x));
      if constexpr (S::limits.centred) {
        return x;
      } else {
        return S::template encode<Centered ? Top - most : 0, Centered ? Top : most>(x, sign);
      }
    });
    good &= ~sign_mask(outside | (static_cast<std::uint32_t>(S::limits.weight) - opaque(weight)));
    if constexpr (S::limits.centred) {
      const auto keep = static_cast<typename S::Stored>(opaque(good));
      for (std::size_t i = 0; i < stored_length<R>; ++i) Access::data(out)[i] &= keep;
    }
  });
  return Access::mask(good);
}

}  // namespace detail::inline POLYMUL_ISA

// Every buffer has exactly `packed_bytes<R, Bits>` bytes. The spare bits of the last one are zero.

/// Writes the low Bits of each coefficient in [0, q). True if no coefficient has more.
template <int Bits, detail::Polynomial A>
POLYMUL_TAGGED Mask pack(std::span<std::uint8_t> bytes, const A& a) {
  static_assert(detail::valid_width<Bits>);
  return detail::pack_values<typename A::ring, Bits, A::ring::modulus - 1>(
      bytes, [c = detail::Access::data(a)](std::size_t i, detail::SignMask sign) {
        return detail::Storage<A>::canonical(c[i], sign);
      });
}

/// Reads each coefficient, and reduces it mod q. False if one is q or more, or if a spare bit is set.
template <int Bits, RingType R>
POLYMUL_TAGGED Mask unpack(Poly<R>& out, std::span<const std::uint8_t> bytes) {
  static_assert(detail::valid_width<Bits>);
  return detail::unpack_values<Bits, false, 0>(out, bytes);
}

/// Writes the low Bits of Top - c for each centred coefficient c. True if each of those is in [0, 2^Bits).
template <int Bits, std::int64_t Top, detail::Polynomial A>
POLYMUL_TAGGED Mask pack_centered(std::span<std::uint8_t> bytes, const A& a) {
  static_assert(detail::valid_top<Bits, Top>);
  using S = detail::Storage<A>;
  return detail::pack_values<typename A::ring, Bits, (Top < S::highest ? UINT32_MAX : Top - S::lowest)>(
      bytes, [c = detail::Access::data(a)](std::size_t i, detail::SignMask sign) {
        return static_cast<std::uint32_t>(Top) - S::centered(c[i], sign);
      });
}

/// The inverse. False if a coefficient is outside [-q/2, q/2), if a Small's limits are broken, or if a spare
/// bit is set. A Poly then holds the residues, and a Small holds zero.
template <int Bits, std::int64_t Top, detail::Polynomial T>
POLYMUL_TAGGED Mask unpack_centered(T& out, std::span<const std::uint8_t> bytes) {
  static_assert(detail::valid_top<Bits, Top>);
  return detail::unpack_values<Bits, true, Top>(out, bytes);
}

}  // namespace polymul
