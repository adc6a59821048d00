// Multiplication by x^k, and substitution of x^k for x.
#pragma once

#include <span>

#include <polymul/products/multiply.hpp>
#include <polymul/ring/period.hpp>
#include <polymul/values/compare.hpp>
#include <polymul/values/substitution.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

template <Int M, class T>
POLYMUL_INLINE std::uint32_t exponent_mod([[maybe_unused]] T k) {
  if constexpr (M == 1) {
    return 0;
  } else {
    return Secret<M>::reduce(concealed(k));
  }
}

/// The sizes for `rotate`.
template <class R>
struct Rotation {
  /// x^n is 1 or -1.
  static constexpr std::uint32_t n = wrap_sign<R> != 0 ? R::degree : period<R>;
  /// The longest move of a hidden window, and how far its sweep reads.
  static constexpr std::size_t widest = std::size_t{1} << floor_log2(n);
  static constexpr std::size_t reach = round_up<std::size_t>(n + widest, storage_multiple) + widest;
  /// The window, with the room to reduce it.
  static constexpr std::size_t window = n > R::degree ? Coefficients<R>::period_room() : n;
  static constexpr std::size_t room = larger<std::size_t>(n + window, reach + storage_multiple);
};

/// Bounds the stack of a shift.
template <class R>
constexpr std::size_t shifting_stack() {
  constexpr Counted both = Counted::both;
  if constexpr (period<R> != 0) {
    return holding(both, Rotation<R>::room * sizeof(typename R::Coefficient),
                   with_coefficients_bytes<R>(both));
  } else {
    return holding(both, 2 * sizeof(Poly<R>),
                   larger(product_bytes<both, R>(), with_coefficients_bytes<R>(both)));
  }
}

/// out = a·x^k where x^n = ±1: a window of n coefficients on two signed copies of a. For Φ_m, n is m, and the
/// window is then reduced. If k is `Hidden`, the window moves by masks, once for each bit of its place.
template <bool Hidden, class R, class A, class T>
void rotate(Poly<R>& out, const A& a, const T& k) {
  using Stored = typename R::Coefficient;
  constexpr std::uint32_t m = period<R>, n = Rotation<R>::n;
  constexpr std::size_t room = Rotation<R>::room;
  if constexpr (has_budget) require_stack<shifting_stack<R>()>();
  with_array<Stored, room, max_stack_above_product>([&](Stored* copies) {
    std::uint32_t start = exponent_mod<m>(m - exponent_mod<m>(k));
    const std::uint32_t negated = sign_mask(n - 1 - start);
    start -= n & negated;

    if constexpr (Hidden || n > R::degree) clear_elements(copies, room);
    const auto signed_copies = [first = keeping(negated), second = keeping(opaque(~negated))](auto x) {
      if constexpr (wrap_sign<R> != -1)
        return Two{x, x};
      else
        return Two{difference_mod<modulus_of<R>>(second(x), first(x)),
                   difference_mod<modulus_of<R>>(first(x), second(x))};
    };
    sweep<R::degree>(Both{ArrayPort(copies), ArrayPort(copies + n)}, signed_copies, residues_in(a));
    if constexpr (Hidden) {
      vectorized([&]<class Backend>(Backend) {
        for (std::size_t gap = Rotation<R>::widest; gap > 0; gap >>= 1) {
          const std::uint32_t bit = start & static_cast<std::uint32_t>(gap);
          const auto either = [stay = keeping(zero_mask(bit)), move = keeping(sign_mask(0U - bit))](
                                  auto here, auto ahead) { return stay(here) | move(ahead); };
          sweep_on<Backend>((n + gap + storage_multiple - 1) & ~std::size_t{storage_multiple - 1},
                            ArrayPort(copies), either, ArrayPort<const Stored>(copies),
                            ArrayPort<const Stored>(copies + gap));
        }
      });
      start = 0;
    }
    if constexpr (n > R::degree) {
      with_coefficients<false>(out, [&](Stored* c) { Coefficients<R>::reduce_period(c, copies + start); });
    } else {
      sweep<n>(Storage<Poly<R>>::port(out), Unaltered(), ArrayPort<const Stored>(copies + start));
    }
  });
}

template <class R>
inline constexpr Huge constant_of_f =
    RingFacts<R>::symbolic != 0 ? 1 : static_cast<Huge>(RingFacts<R>::runs.words[0]);

template <class R>
inline constexpr bool x_is_unit = wide::gcd(constant_of_f<R>, modulus_of<R>) == 1;

/// Where the mask is true, turns a zero into 1/x = -(f - f(0))/(x·f(0)). Needs x to be a unit.
template <class R>
void place_inverse_of_x(Poly<R>& out, std::uint32_t mask) {
  using Unsigned = WordOf<R>;
  constexpr auto factor = static_cast<Unsigned>(wide::inverse_mod(-constant_of_f<R>, modulus_of<R>));
  for_each_run(
      RingFacts<R>::expanded_runs(), R::degree + 1, [&](std::size_t first, std::size_t end, Word64 c) {
        using S = Storage<Poly<R>>;
        const Unsigned term =
            Secret<modulus_of<R>>::multiply(static_cast<Unsigned>(c), factor) & resized_mask<Unsigned>(mask);
        for (std::size_t i = larger<std::size_t>(first, 1); i < end; ++i)
          S::set(out, i - 1, S::residue(out, i - 1) | term);
      });
}

/// out = a·x^k by squaring, for k from `lowest` to `highest`. Its time depends only on those limits.
template <class R, class A, class T>
void multiply_by_power(Poly<R>& out, const A& a, const T& k, [[maybe_unused]] T lowest, T highest) {
  if constexpr (has_budget) require_stack<shifting_stack<R>()>();
  // The first power is x^(k >> steps), which is 1/x or needs no reduction.
  int steps = 0;
  if constexpr (has_sign<T>) {
    while (lowest >> steps < -1) ++steps;
  }
  constexpr int bits = value_bits<T> + (has_sign<T> ? 1 : 0);
  while (highest >> steps > T{0} && static_cast<UnsignedHuge>(highest >> steps) > R::degree - 1) {
    if (++steps == bits) break;
  }
  with_temporaries<Poly<R>, 2, max_stack_above_product>([&](Poly<R>& power, Poly<R>& next) {
    const auto exponent = concealed(k);
    const auto first = steps == bits ? 0 : static_cast<std::uint32_t>(exponent >> steps);
    sweep<R::degree>(
        residues_into(power),
        [first = resized_mask<Int>(first)](auto place) { return nonzero_bit(place ^ first) ^ 1; }, Places());
    if constexpr (has_sign<T> && x_is_unit<R>) place_inverse_of_x(power, sign_mask(first));
    while (steps-- > 0) {
      multiply(power, power, power);
      next = power;
      with_coefficients(next, [](auto* c) { Coefficients<R>::shift_in(c, 0); });
      select(power, Mask::from(exponent >> steps & 1), next, power);
    }
    copy(next, a);
    multiply(out, next, power);
  });
}

/// Not `gcd`, so that a scan of the binary for divisions finds none.
template <Int M>
bool coprime_to([[maybe_unused]] std::uint32_t k) {
  if constexpr (M == 1) {
    return true;
  } else {
    constexpr Int p = least_factor(M);
    return Secret<p>::reduce(k) != 0 && coprime_to<M / p>(k);
  }
}

/// Returns k mod the order of x, and refuses a k that gives no automorphism.
template <class R, class T>
std::uint32_t automorphism_step(T k) {
  constexpr Int m = larger<Int>(period<R>, R::degree);
  const std::uint32_t step = exponent_mod<m>(k);
  if (!coprime_to<m>(step)) fail("x -> x^k needs k to be coprime to the order of x");
  return step;
}

}  // namespace detail::inline POLYMUL_ISA

/// out = a·x^k for a public k. A negative k needs f(0) to be a unit mod q.
template <RingType R, detail::PolynomialIn<R> A, detail::AnyInteger T>
POLYMUL_TAGGED void shift(Poly<R>& out, const A& a, T k) {
  constexpr decltype(+k) few_steps = 8;
  if constexpr (detail::period<R> != 0) {
    detail::rotate<false>(out, a, k);
  } else if (k == T{0} || (k > T{0} && k <= few_steps)) {
    detail::sealed([&] {
      detail::copy(out, a);
      detail::with_coefficients(out, [&](auto* c) {
        for (int i = 0; i < static_cast<int>(k); ++i) detail::Coefficients<R>::shift_in(c, 0);
      });
    });
  } else {
    if (k < T{1} && !detail::x_is_unit<R>) detail::fail("a negative shift needs f(0) to be a unit mod q");
    detail::multiply_by_power(out, a, k, k, k);
  }
}

/// The same for a secret k. Unless f is x^n ± 1 or cyclotomic, it takes up to a product for each bit of k's
/// type.
template <RingType R, detail::PolynomialIn<R> A, detail::AnyInteger T>
POLYMUL_TAGGED void shift_secret(Poly<R>& out, const A& a, T k) {
  static_assert(
      detail::require<detail::unless(!detail::has_sign<T> || detail::x_is_unit<R>,
                                     "x has no inverse in this ring, so a secret shift must be unsigned")>());
  if constexpr (detail::period<R> != 0) {
    detail::rotate<true>(out, a, k);
  } else {
    detail::multiply_by_power(out, a, k, detail::least_value<T>, detail::greatest_value<T>);
  }
  detail::forget(k);
}

/// out = a(x^k) for a public k that is coprime to the order of x: n for x^n - 1, 2n for x^n + 1, and m for
/// Φ_m.
template <RingType R, detail::PolynomialIn<R> A, detail::AnyInteger T>
POLYMUL_TAGGED void automorphism(Poly<R>& out, const A& a, T k) {
  static_assert(
      detail::require<detail::unless(
          detail::period<R> != 0, "x -> x^k needs f to be x^n - 1, x^n + 1 or a cyclotomic polynomial")>());
  if constexpr (detail::period<R> != 0) {
    const std::uint32_t step = detail::automorphism_step<R>(k);
    if constexpr (std::same_as<A, Poly<R>>) {
      detail::substitute(out, a, step);
    } else {
      detail::substitute(out, out = a, step);
    }
  }
}

template <detail::Polynomial A, detail::AnyInteger T>
[[nodiscard]] POLYMUL_TAGGED Poly<typename A::ring> shift(const A& a, T k) {
  auto result = detail::Access::unfilled<Poly<typename A::ring>>();
  shift(result, a, k);
  return result;
}

template <detail::Polynomial A, detail::AnyInteger T>
[[nodiscard]] POLYMUL_TAGGED Poly<typename A::ring> shift_secret(const A& a, T k) {
  auto result = detail::Access::unfilled<Poly<typename A::ring>>();
  shift_secret(result, a, k);
  return result;
}

template <detail::Polynomial A, detail::AnyInteger T>
[[nodiscard]] POLYMUL_TAGGED Poly<typename A::ring> automorphism(const A& a, T k) {
  auto result = detail::Access::unfilled<Poly<typename A::ring>>();
  automorphism(result, a, k);
  return result;
}

}  // namespace polymul
