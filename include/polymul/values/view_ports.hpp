// The ports through which a sweep reaches a view's integers where they lie.
#pragma once

#include <polymul/values/view.hpp>

namespace polymul::detail {

/// A Poly or a Small, or a view of an element or of an Ntt's residues.
template <class T>
concept Swept = Polynomial<T> || AnyView<T>;

/// A Poly that can be written, or any view.
template <class T>
concept TakesResidues =
    AnyView<std::remove_cvref_t<T>> || std::same_as<T, Poly<typename std::remove_cvref_t<T>::ring>&>;

template <class T>
using RingIn = typename std::remove_cvref_t<T>::ring;

inline namespace POLYMUL_ISA {

/// A view may hold any element, as a Poly may.
template <class T>
using StorageOf =
    Storage<std::conditional_t<AnyView<std::remove_cvref_t<T>>, Poly<RingIn<T>>, std::remove_cvref_t<T>>>;

template <Huge Q, class T, bool Centered>
struct ReadingIntegers {
  static_assert(require<unless(sizeof(T) <= 8, "this operation takes views of integers of up to 64 bits")>());

  static constexpr bool masks = wide::is_power_of_two(Q);
  static constexpr Huge lowest = masks ? -1 : least_value<T>,
                        highest = masks ? Q : static_cast<Huge>(greatest_value<T>);
  static constexpr int bits =
      sweeps_mod<Q, T> ? larger(residue_lane_bits(Q, lowest, highest), signed_lane_bits(Q)) : 64;

  template <class W>
  POLYMUL_INLINE W operator()(const W& x) const {
    W residue;
    if constexpr (sweeps_mod<Q, T>) {
      residue = bounded_residue<Q, lowest, highest>(x);
    } else {
      residue = x.each([](Word64 c) -> Word64 {
        return Secret<Q>::reduce(static_cast<IntegerOfBits<64, has_sign<T>>>(c));
      });
    }
    return Centered ? centered_residue<Q>(residue) : residue;
  }
};

template <bool Centered, class Of, class T, ViewForm F>
POLYMUL_INLINE auto view_in(const View<Of, T, F>& a) {
  using Reading = ReadingIntegers<modulus_of<RingIn<decltype(a)>>, std::remove_const_t<T>, Centered>;
  if constexpr (F == ViewForm::bits) {
    return converting<Reading::bits, Reading>(fields_at<1>(reinterpret_cast<const Byte*>(Access::data(a))));
  } else {
    return converting<Reading::bits, Reading>(ArrayPort<const T>(Access::data(a)));
  }
}

// These mean what those of storage.hpp do. A view has no padding, so a sweep takes only the ring's degree.

template <AnyView V>
POLYMUL_INLINE auto residues_in(const V& a) {
  return view_in<false>(a);
}

template <AnyView V>
POLYMUL_INLINE auto centered_in(const V& a) {
  return view_in<true>(a);
}

template <Huge Q, Huge Lowest, Huge Highest, bool Centered>
struct WritingIntegers {
  template <class W>
  POLYMUL_INLINE W operator()(const W& x) const {
    const W residue = bounded_residue<Q, Lowest, Highest>(x);
    return Centered ? centered_residue<Q>(residue) : residue;
  }
};

template <Huge Lowest, Huge Highest, class Of, class T, ViewForm F>
POLYMUL_INLINE auto integers_into(const View<Of, T, F>& out) {
  static_assert(require<unless(sizeof(T) <= 8, "this operation takes views of integers of up to 64 bits")>());
  constexpr Huge q = modulus_of<RingIn<decltype(out)>>;
  constexpr int bits = larger(residue_lane_bits(q, Lowest, Highest), signed_lane_bits(q));
  using Writing = WritingIntegers<q, Lowest, Highest, F == ViewForm::centered>;
  if constexpr (!is_destination<View<Of, T, F>>) {
    return Nowhere();
  } else if constexpr (F == ViewForm::bits) {
    return converting<bits, Writing>(fields_at<1>(reinterpret_cast<Byte*>(Access::data(out))));
  } else {
    return converting<bits, Writing>(ArrayPort(Access::data(out)));
  }
}

template <AnyView V>
POLYMUL_INLINE auto residues_into(const V& out) {
  return integers_into<0, modulus_of<RingIn<V>> - 1>(out);
}

/// True if T is a view, and shares a byte with these.
template <class T>
POLYMUL_INLINE bool lies_over([[maybe_unused]] const T& a,
                              [[maybe_unused]] std::span<const std::uint8_t> bytes) {
  if constexpr (AnyView<T>)
    return overlap(Access::data(a), T::length * sizeof *Access::data(a), bytes.data(), bytes.size());
  return false;
}

/// True if a sweep that writes `out` could overwrite an integer of `a` before it has read it.
template <class Out, class A>
POLYMUL_INLINE bool would_spoil([[maybe_unused]] const Out& out, [[maybe_unused]] const A& a) {
  if constexpr (AnyView<Out> && AnyView<A>) {
    const bool alike = sizeof *Access::data(out) == sizeof *Access::data(a) && Out::length == A::length;
    return overlap(out, a) && !(alike && static_cast<const void*>(Access::data(out)) == Access::data(a));
  }
  return false;
}

}  // namespace POLYMUL_ISA
}  // namespace polymul::detail
