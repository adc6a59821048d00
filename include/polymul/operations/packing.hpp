// Coefficients as strings of bits: lowest power first, and least significant bit first.
#pragma once

#include <span>

#include <polymul/operations/rounding.hpp>
#include <polymul/values/view_ports.hpp>

namespace polymul {

/// The length of a polynomial packed with Bits for each coefficient.
template <RingType R, int Bits>
inline constexpr std::size_t packed_bytes = detail::field_bytes<R::degree, Bits>;

namespace detail::inline POLYMUL_ISA {

/// Bits, or a valid width in its place so that the refusal is the only error.
template <int Bits>
inline constexpr int packed_width =
    require<unless(Bits >= 1 && Bits <= max_field_bits, "a packed coefficient takes from 1 to ",
                   max_field_bits, " bits", limit_note)>()
        ? larger(smaller(Bits, max_field_bits), 1)
        : 0;

template <int Bits, Huge Top>
inline constexpr Huge packed_top =
    require<unless(Top >= 0 && Top >> Bits == 0, "centered packing needs a Top from 0 to 2^Bits - 1")>()
        ? Top & (wide::two_to(Bits) - 1)
        : 0;

inline constexpr Mask always_true = Access::mask(~std::uint32_t{0});

/// Returns the mask. If it is `Certain` to be true, that is a reference, which is dropped without a warning.
template <bool Certain>
POLYMUL_INLINE std::conditional_t<Certain, const Mask&, Mask> verdict([[maybe_unused]] Mask mask) {
  if constexpr (Certain) {
    return always_true;
  } else {
    return mask;
  }
}

/// Returns lanes whose top bit is set unless First ≤ x ≤ Last. x is from Lowest to Highest.
template <Huge First, Huge Last, Huge Lowest, Huge Highest, class W>
POLYMUL_INLINE W outside_range(const W& x) {
  constexpr Huge half = wide::two_to(W::bits - 1);
  const W above = x - First, below = Last - x;
  if constexpr (First <= Lowest && Highest <= Last) {
    return 0;
  } else if constexpr (First <= Lowest && Highest - Lowest < half && Last - Lowest < half) {
    return below;
  } else {
    return Last - First < half ? above | below : above & below;
  }
}

template <class R, int Bits>
POLYMUL_INLINE auto packed_into(std::span<std::uint8_t> bytes) {
  if (bytes.size() != packed_bytes<R, Bits>) fail("the buffer to pack into must have packed_bytes bytes");
  return fields_at<Bits>(bytes.data());
}

template <class R, int Bits>
POLYMUL_INLINE auto packed_in(std::span<const std::uint8_t> bytes) {
  if (bytes.size() != packed_bytes<R, Bits>) fail("the buffer to unpack must have packed_bytes bytes");
  return fields_at<Bits>(bytes.data());
}

template <class T>
POLYMUL_INLINE void check_apart(const T& a, std::span<const std::uint8_t> bytes) {
  if (lies_over(a, bytes)) fail("the bytes of a packed element must not overlap its view");
}

/// The bits of the last byte that hold fields.
template <class R, int Bits>
inline constexpr int last_bits = (R::degree * Bits - 1) % 8 + 1;

template <class R, int Bits>
POLYMUL_INLINE std::uint32_t spare_bits_are_zero([[maybe_unused]] std::span<const std::uint8_t> bytes) {
  return last_bits<R, Bits> == 8 ? ~std::uint32_t{0}
                                 : zero_mask(std::uint32_t{bytes.back()} >> last_bits<R, Bits>);
}

/// Packs what a step makes of a port's integers, from Lowest to Highest. Returns whether every value fits.
template <class R, int Bits, Huge Lowest, Huge Highest, class Step, class Port>
decltype(auto) pack_values(std::span<std::uint8_t> bytes, const Step& step, const Port& in) {
  constexpr Huge most = wide::two_to(Bits) - 1;
  if constexpr (Lowest >= 0 && Highest <= most) {
    sweep<R::degree>(packed_into<R, Bits>(bytes), step, in);
    return verdict<true>({});
  } else {
    Word64 lost = 0;
    const auto checked = [step](auto c) {
      const auto x = step(c);
      return Two{x & most,
                 outside_range<larger<Huge>(Lowest, 0), smaller(Highest, most), Lowest, Highest>(x)};
    };
    sweep<R::degree>(Both{packed_into<R, Bits>(bytes), Folding<AnySigns>(lost)}, checked, in);
    return verdict<false>(Access::mask(was_zero(lost)));
  }
}

/// Stores the residue of Top - field if Centered, and otherwise of the field. Returns whether the bytes are
/// what packing some T gives.
template <int Bits, bool Centered, Huge Top, class T>
decltype(auto) unpack_values(T& out, std::span<const std::uint8_t> bytes) {
  using R = typename T::ring;
  using S = StorageOf<T>;
  check_apart(out, bytes);
  constexpr Huge most = wide::two_to(Bits) - 1;
  constexpr Huge first = Centered ? larger<Huge>(Top - S::highest, 0) : 0,
                 last = smaller(Centered ? Top - S::lowest : modulus_of<R> - 1, most);
  constexpr bool weighs = S::limits.weight < RingFacts<R>::degree;
  const auto in = packed_in<R, Bits>(bytes);
  std::uint32_t good = spare_bits_are_zero<R, Bits>(bytes);
  Word64 outside = 0, weight = 0;
  const auto results = [&] {
    // A Small whose limits are broken is zeroed below.
    if constexpr (S::holds_centered)
      return centered_into(out);
    else
      return integers_into<Centered ? Top - most : 0, Centered ? Top : most>(out);
  }();
  const auto step = []<class W>(const W& field) {
    const W x = Centered ? Top - field : field;
    return Two{x, Two{outside_range<first, last, 0, most>(field), weighs ? nonzero_bit(x) : W(0)}};
  };
  sweep<R::degree>(Both{results, Both{Folding<AnySigns>(outside), counting<R, weighs>(weight)}}, step, in);
  good &= was_zero(outside) & was_at_most(weight, S::limits.weight);
  if constexpr (S::limits.centered)
    sweep<held_length<R>>(held_by(out), keeping(good), held_by(std::as_const(out)));
  return verdict<(first == 0 && last == most && last_bits<R, Bits> == 8 && !weighs)>(Access::mask(good));
}

}  // namespace detail::inline POLYMUL_ISA

// Every buffer has exactly `packed_bytes<R, Bits>` bytes. The spare bits of the last one are zero. Each
// function returns a Mask, which may be ignored only if the types make it true. A view may stand for the
// polynomial, and must not overlap the bytes.

/// Writes the low Bits of each coefficient in [0, q). True if no coefficient has more.
template <int Bits, detail::Swept A>
POLYMUL_TAGGED decltype(auto) pack(std::span<std::uint8_t> bytes, const A& a) {
  using R = typename A::ring;
  detail::check_apart(a, bytes);
  return detail::pack_values<R, detail::packed_width<Bits>, 0, detail::modulus_of<R> - 1>(
      bytes, detail::Unaltered(), detail::residues_in(a));
}

/// Reads each coefficient, and reduces it mod q. False if one is q or more, or if a spare bit is set.
template <int Bits, detail::TakesResidues Out>
POLYMUL_TAGGED decltype(auto) unpack(Out&& out, std::span<const std::uint8_t> bytes) {
  return detail::unpack_values<detail::packed_width<Bits>, false, 0>(out, bytes);
}

/// Writes the low Bits of Top - c for each centered coefficient c. True if each of those is in [0, 2^Bits).
template <int Bits, auto Top, detail::Swept A>
POLYMUL_TAGGED decltype(auto) pack_centered(std::span<std::uint8_t> bytes, const A& a) {
  constexpr int bits = detail::packed_width<Bits>;
  constexpr detail::Huge top = detail::packed_top<bits, detail::integer_argument<Top>>;
  using S = detail::StorageOf<A>;
  detail::check_apart(a, bytes);
  return detail::pack_values<typename A::ring, bits, top - S::highest, top - S::lowest>(
      bytes, [](auto c) { return top - c; }, detail::centered_in(a));
}

/// The inverse. False if a coefficient is outside [-q/2, q/2), if a Small's limits are broken, or if a spare
/// bit is set. A Poly then holds the residues, and a Small holds zero.
template <int Bits, auto Top, class Out>
  requires detail::TakesResidues<Out> ||
           (std::is_lvalue_reference_v<Out> && detail::Polynomial<std::remove_reference_t<Out>>)
POLYMUL_TAGGED decltype(auto) unpack_centered(Out&& out, std::span<const std::uint8_t> bytes) {
  constexpr int bits = detail::packed_width<Bits>;
  return detail::unpack_values<bits, true, detail::packed_top<bits, detail::integer_argument<Top>>>(out,
                                                                                                    bytes);
}

/// `pack<Bits>` of `compress<Bits>`, in one pass. Every value fits.
template <int Bits, detail::Swept A>
POLYMUL_TAGGED const Mask& pack_compressed(std::span<std::uint8_t> bytes, const A& a) {
  using R = typename A::ring;
  constexpr int bits = detail::packed_width<Bits>;
  using Step = detail::Rescaling<detail::modulus_of<R>, detail::compressed_modulus<bits>>;
  detail::check_apart(a, bytes);
  detail::sweep<R::degree, Step::bits>(detail::packed_into<R, bits>(bytes), Step(), detail::residues_in(a));
  return detail::always_true;
}

/// `decompress` of `unpack<Bits>`, in one pass. False if a spare bit is set.
template <int Bits, detail::TakesResidues Out>
POLYMUL_TAGGED decltype(auto) unpack_decompressed(Out&& out, std::span<const std::uint8_t> bytes) {
  using R = detail::RingIn<Out>;
  constexpr int bits = detail::packed_width<Bits>;
  using Step = detail::Rescaling<detail::compressed_modulus<bits>, detail::modulus_of<R>>;
  detail::check_apart(out, bytes);
  detail::sweep<R::degree, Step::bits>(detail::residues_into(out), Step(), detail::packed_in<R, bits>(bytes));
  constexpr bool fills_bytes = detail::last_bits<R, bits> == 8;
  return detail::verdict<fills_bytes>(detail::Access::mask(detail::spare_bits_are_zero<R, bits>(bytes)));
}

}  // namespace polymul
