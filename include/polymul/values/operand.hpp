// What the operations need to know of Poly, Small, Prepared, View and Ntt, and their way to the storage.
#pragma once

#include <new>
#include <optional>

#include <polymul/arith/secret64.hpp>
#include <polymul/plan/job.hpp>
#include <polymul/ring/ring.hpp>
#include <polymul/sweep/bit_strings.hpp>
#include <polymul/values/mask.hpp>

namespace polymul {
namespace detail {

/// What a view writes. It reads any integers, or bits.
enum class ViewForm : std::uint8_t { residues, centered, bits };

}  // namespace detail

template <class Of, class T, detail::ViewForm F = detail::ViewForm::residues>
class View;
template <RingType R>
class Poly;
template <RingType R, std::int64_t Bound, std::size_t Weight = R::degree>
class Small;
template <RingType R, class Self = Poly<R>, class Other = Poly<R>>
class POLYMUL_LAYOUT Prepared;

namespace detail {

/// Mod 2 a Poly or a Small is a string of bits, as `pack<1>` would write it.
template <class R>
inline constexpr bool stores_bits = modulus_of<R> == 2;

template <class T>
struct Traits;

template <class R>
struct Traits<Poly<R>> {
  using Ring = R;
  static constexpr bool prepared = false;
  static constexpr Operand operand = RingFacts<R>::quotient.any_element();
};

template <class R, std::int64_t Bound, std::size_t Weight>
struct Traits<Small<R, Bound, Weight>> {
  using Ring = R;
  static constexpr bool prepared = false;
  static constexpr Operand operand{smaller(Bound, Traits<Poly<R>>::operand.bound),
                                   static_cast<int>(smaller(Weight, R::degree)), true};
};

template <class R, class Self, class Other>
struct Traits<Prepared<R, Self, Other>> {
  using Ring = R;
  using Partner = Other;
  static constexpr bool prepared = true;
  static constexpr Operand operand = Traits<Self>::operand, other = Traits<Other>::operand;
};

template <RingType R, class T, ViewForm F>
struct Traits<View<R, T, F>> : Traits<Poly<R>> {
  static constexpr ViewForm form = F;
  /// As a kernel gets it. Integers of any other width are first made a Poly.
  static constexpr Operand stored = [] {
    const Operand any = Traits<Poly<R>>::operand;
    const bool raw = !stores_bits<R> && sizeof(T) == sizeof(typename R::Coefficient);
    return Operand{.bound = any.bound, .weight = any.weight, .centered = raw && has_sign<T>, .raw = raw};
  }();
};

template <class T>
inline constexpr bool is_view = false;
template <class Of, class T, ViewForm F>
inline constexpr bool is_view<View<Of, T, F>> = true;

/// A view of a ring's element, or of an Ntt.
template <class T>
concept AnyView = is_view<T>;

/// The type that holds an element of a ring, the value of a view, or else T itself.
template <class T>
struct ValueIn {
  using Type = T;
};
template <RingType R>
struct ValueIn<R> {
  using Type = Poly<R>;
};
template <class Of, class T, ViewForm F>
struct ValueIn<View<Of, T, F>> : ValueIn<Of> {};
template <class T>
using ValueOf = typename ValueIn<std::remove_cvref_t<T>>::Type;

/// A Poly, Small or Prepared, or a view of a ring's element.
template <class T>
concept Multiplicand = requires { Traits<T>::prepared; };

/// A Poly or Small.
template <class T>
concept Polynomial = Multiplicand<T> && !Traits<T>::prepared && !AnyView<T>;

template <class T>
inline constexpr bool is_transformed = false;

/// An Ntt.
template <class T>
concept Transformed = is_transformed<T>;

template <class T, class R>
concept MultiplicandIn = Multiplicand<T> && std::same_as<typename Traits<T>::Ring, R>;
template <class T, class R>
concept PolynomialIn = Polynomial<T> && std::same_as<typename Traits<T>::Ring, R>;

/// A Poly or Small, or a view.
template <class T, class R>
concept CoefficientsIn = MultiplicandIn<T, R> && !Traits<T>::prepared;
/// A view of an element of R.
template <class T, class R>
concept ViewIn = AnyView<T> && MultiplicandIn<T, R>;

/// A To, or a Small that converts to one.
template <class From, class To>
concept Widens = PolynomialIn<From, typename To::ring> && std::convertible_to<const From&, To>;

template <class R>
inline constexpr std::size_t stored_length = static_cast<std::size_t>(padded(RingFacts<R>::degree));

/// No arithmetic on coefficients can mistake this for one.
enum class SixteenBits : std::uint16_t {};

/// What a Poly or a Small holds: so many of such a type, where T would hold a coefficient.
template <class R>
inline constexpr std::size_t held_length =
    stores_bits<R> ? bit_string_bytes(R::degree) / 2 : stored_length<R>;
template <class R, class T>
using Held = std::conditional_t<stores_bits<R>, SixteenBits, T>;

/// Holds one of R's coefficients while it is worked on, signed or not.
template <class R>
using WordOf = typename Secret<modulus_of<R>>::Word;

/// Selects a constructor that leaves the storage for an operation to fill.
struct Unfilled {};

/// The library's way to the private parts of its types.
struct Access {
  template <class T>
  POLYMUL_TAGGED static auto* data(T& object) {
    return object.data_;
  }
  template <class T>
  POLYMUL_TAGGED static auto& maker(T& object) {
    return object.maker_;
  }

  template <class T>
  POLYMUL_TAGGED static T unfilled() {
    return T(Unfilled{});
  }
  template <class T>
  POLYMUL_TAGGED static T* unfilled_at(void* place) {
    return new (place) T(Unfilled{});
  }

  POLYMUL_TAGGED static constexpr Mask mask(std::uint32_t bits) { return Mask(bits); }
};

/// Returns the bytes of a Poly or a Small mod 2.
template <class T>
POLYMUL_TAGGED auto* bits_of(T& a) {
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const Byte, Byte>*>(Access::data(a));
}

/// Returns the T that `write` fills.
template <class T, class Write>
POLYMUL_TAGGED T written(const Write& write) {
  T result = Access::unfilled<T>();
  write(result);
  return result;
}

/// The same if `write` returns true, which becomes public. It fills the result where that lies, so no copy
/// stays on the stack.
template <class T, class Write>
POLYMUL_TAGGED std::optional<T> written_if(const Write& write) {
  std::optional<T> result(std::in_place);
  if (!declassify(write(*result))) result.reset();
  return result;
}

}  // namespace detail
}  // namespace polymul
