// Runs the operations that take no product on secrets, in any ring. A form that returns its result stands
// also for the form with `out`, which it calls.
#pragma once

#include <bit>

#include <polymul/constant_time/secrets.hpp>
#include <polymul/operations/digits.hpp>
#include <polymul/operations/lists.hpp>
#include <polymul/operations/monomial.hpp>
#include <polymul/operations/rounding.hpp>
#include <polymul/operations/sampling.hpp>
#include <polymul/products/lift.hpp>
#include <polymul/values/arithmetic.hpp>
#include <polymul/values/compare.hpp>
#include <polymul/values/wipe.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A range that can be read only forwards, and needs no heap.
template <std::size_t N>
struct ForwardIntegers {
  struct Iterator {
    using value_type = int;

    int operator*() const { return *at; }
    void operator++() { ++at; }
    bool operator==(const Iterator&) const = default;

    const int* at;
  };

  Iterator begin() const { return {integers.data()}; }
  Iterator end() const { return {integers.data() + N}; }

  std::array<int, N> integers;
};

template <class R>
using SparseTernary = Small<R, 1, smaller<std::size_t>(R::degree, 9)>;

template <class R>
void exercise_conversions(Secrets secret) {
  using P = Poly<R>;
  constexpr std::size_t n = R::degree;
  P a = P::from(secret(std::array<std::int32_t, n>{}));
  keep(P::from(secret(std::array<std::int64_t, n + 3>{})), P::from(secret(std::array<std::uint64_t, n>{})));
  keep(P::from(secret(std::array<std::uint16_t, 5>{})), P::from({secret(1), secret(-1)}));
  keep(P::from(ForwardIntegers<n + 2>{secret(std::array<int, n + 2>{})}));
  a.set(0, secret(-7));
  std::array<typename R::Coefficient, n> canonical;
  std::array<std::int64_t, n> centered;
  a.copy_to(canonical), a.copy_centered_to(centered);
  keep(a[0], a.centered(0), canonical, centered);
  keep(lift<Ring<3, "x^5 + 1">>(a), lift<Ring<3, cyclic(n)>>(a));

  SparseTernary<R> s;
  keep(s.assign(a), Small<R, 1>::from(centered).has_value());
  s.copy_to(canonical), s.copy_centered_to(centered);
  keep(s[0], s.centered(0), canonical, centered, Small<R, 2>(s), P(s));
}

template <class R>
void exercise_additive(Secrets secret) {
  Poly<R> a = secret.element<R>();
  const Poly<R> b = secret.element<R>();
  SparseTernary<R> s;
  const Mask verdict = (s.assign(a) & within(a, 1)) | (~equal(a, b) ^ Mask::from(secret(std::int64_t{1})));
  keep(secret(std::int64_t{3}) * a - b + -a, s * secret(3) - s, -s, s - s);
  a += s, a -= b, a *= secret(5U);
  keep(select(verdict, a, s + s), select(verdict, s, s), verdict.bits(), equal(a, s), a == b);
  const std::array<Poly<R>, 2> list = {a + secret(-1), secret(1U) - b};
  keep(equal(list, list) & within(list, 1), infinity_norm(list), weight(list));
}

/// A compiler that knows a secret to have few values may branch on them.
template <class R, class Narrow>
void exercise_narrow_secrets(Secrets secret) {
  Poly<R> a = secret.element<R>();
  scale(a, a, secret.integer<Narrow>());
  a.set(0, secret.integer<Narrow>());
  keep(a, Mask::from(secret.integer<Narrow>()), Poly<R>::from({secret.integer<Narrow>()}));
  std::array<Narrow, R::degree + 1> integers;
  for (Narrow& x : integers) x = secret.integer<Narrow>();
  keep(Poly<R>::from(integers), Poly<R>::from(std::span(integers).first(R::degree)));
  if constexpr (period<R> != 0) keep(shift_secret(a, secret.integer<Narrow>()));
}

template <class R, Int Divisor>
void exercise_divisor(const Poly<R>& a) {
  constexpr auto m = static_cast<Int>(smaller<Huge>(Divisor, modulus_of<R>));
  Poly<R> high, rest;
  Small<R, m / 2> low;
  polymul::split_bits<m>(high, low, a);
  keep(high, low);
  polymul::split_bits_wrapped<m>(high, rest, a);
  keep(high, rest, polymul::round_to_multiple<m>(a), polymul::decompose<m>(a),
       polymul::decompose_symmetric<m>(a), polymul::centered_mod<m>(a));
}

template <class R>
void exercise_rounding(Secrets secret) {
  const Poly<R> a = secret.element<R>();
  // Any modulus that is no power of two takes the way that `compress` does not.
  keep(rescale<R>(rescale<Ring<3003, cyclic(R::degree)>>(a)));
  Poly<Ring<32, cyclic(R::degree)>> compressed;
  compress<5>(compressed, a);
  keep(decompress<R>(compressed));
  exercise_divisor<R, 88>(a);
  exercise_divisor<R, 1024>(a);

  SparseTernary<R> s;
  keep(s.assign(a));
  keep(infinity_norm(a), wide_squared_norm(a), weight(a), squared_norm(s));
  if constexpr (holds_squares<Poly<R>, std::uint64_t>) keep(squared_norm(a));
}

template <class R>
void exercise_strings(Secrets secret) {
  constexpr int bits = std::bit_width(static_cast<std::uint64_t>(modulus_of<R> - 1));
  auto whole = secret.bytes<packed_bytes<R, bits>>();
  auto few = secret.bytes<packed_bytes<R, 6>>();
  Poly<R> a;
  SparseTernary<R> s;
  keep(unpack<bits>(a, whole), pack_centered<bits, 1>(whole, a), whole);
  keep(unpack_centered<bits, 1>(a, whole), pack<bits>(whole, a), whole);
  keep(unpack_centered<6, 1>(s, few), s, pack_centered<6, 1>(few, a), few);

  keep(unpack_decompressed<6>(a, few), pack_compressed<6>(few, a), few);

  Small<R, 3> noise;
  sample_gaussian<3, 2>(a, secret.bytes<gaussian_bytes<R>>());
  keep(a);
  sample_binomial<3>(noise, few);
  sample_binomial<21>(a, secret.bytes<binomial_bytes<R, 21>>());
  sample_fixed_weight(s, secret.bytes<fixed_weight_bytes<R>>());
  auto integers = secret(std::array<std::int32_t, R::degree>{});
  polymul::sort(integers);
  keep(noise, a, s, integers);
  // Which candidates it rejects becomes public.
  keep(sample_uniform<bits>(a, secret.bytes<8 * bits>()), a);
}

/// Takes products unless x has an order.
template <class R>
void exercise_shifts(Secrets secret) {
  const Poly<R> a = secret.element<R>();
  using Exponent = std::conditional_t<x_is_unit<R>, std::int8_t, std::uint8_t>;
  keep(shift(a, 5), shift(a, 100), shift_secret(a, secret(Exponent{})));
  if constexpr (period<R> != 0) keep(shift_secret(a, secret(std::int64_t{})), automorphism(a, -1));
}

template <class R>
void exercise_wiping(Secrets secret) {
  Poly<R> a = wipe_stack_after<1024>([secret] { return secret.element<R>(); });
  auto seed = secret.bytes<32>();
  wipe(a, seed);
}

template <class R>
void exercise_coefficients(Secrets secret) {
  exercise_conversions<R>(secret);
  exercise_additive<R>(secret);
  exercise_narrow_secrets<R, bool>(secret);
  exercise_narrow_secrets<R, std::int8_t>(secret);
  exercise_rounding<R>(secret);
  exercise_strings<R>(secret);
  exercise_wiping<R>(secret);
  if constexpr (period<R> != 0) exercise_shifts<R>(secret);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
