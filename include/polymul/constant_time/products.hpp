// Runs the operations that take products on secrets, in any ring.
#pragma once

#include <polymul/constant_time/coefficients.hpp>
#include <polymul/operations/ntt_automorphism.hpp>
#include <polymul/operations/ntt_sums.hpp>
#include <polymul/products/accumulator.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <class R, class... Options>
void exercise_product(Secrets secret) {
  Poly<R> a = secret.element<R>();
  multiply<Options...>(a, a, a);
  keep(a);
}

template <class R, class... Options>
void exercise_views(Secrets secret) {
  auto a = secret(std::array<typename R::Centered, R::degree>{});
  const auto b = secret(std::array<typename R::Coefficient, R::degree>{});
  multiply<Times<3>, Options...>(centered_view<R>(a), view<R>(a), view<R>(b));
  constexpr int width = std::bit_width(static_cast<std::uint64_t>(modulus_of<R> - 1));
  std::array<std::uint8_t, packed_bytes<R, width>> bytes;
  add(centered_view<R>(a), view<R>(a), view<R>(b));
  pack<width>(bytes, view<R>(a));
  keep(unpack<width>(centered_view<R>(a), bytes), a);
  if constexpr (modulus_of<R> == 2) {
    auto bits = secret.bytes<packed_bytes<R, 1>>();
    multiply<Options...>(bit_view<R>(bits), bit_view<R>(bits), bit_view<R>(bits));
    keep(bits);
  }
}

template <class R>
Small<R, 2> secret_small(Secrets secret) {
  Small<R, 2> s;
  keep(s.assign(secret.element<R>()));
  return s;
}

template <class R>
void exercise_prepared(Secrets secret) {
  using S = Small<R, 2>;
  const std::array<S, 2> v = {secret_small<R>(secret), secret_small<R>(secret)};
  const Prepared<R, Poly<R>, S> ready = prepare<S>(secret.element<R>());
  const std::array<std::array<Prepared<R, Poly<R>, S>, 1>, 2> column = {{{ready}, {ready}}};
  keep(matvec(transposed(column), v));
  Accumulator<R, Poly<R>, S> sum;
  sum.add_product(ready, v[0]);
  keep(sum.finish());
}

/// Other ways into the same kernels: a length known at run time, a workspace, and a Prepared of the wrong
/// kind.
template <class R>
void exercise_operand_kinds(Secrets secret) {
  using S = Small<R, 2>;
  const std::array<S, 2> v = {secret_small<R>(secret), secret_small<R>(secret)};
  Poly<R> a = secret.element<R>();
  const std::array<Poly<R>, 2> u = {a, a};
  keep(dot(std::span<const Poly<R>>(u), std::span<const S>(v)));
  Workspace<R, Poly<R>, S> workspace;
  multiply(a, a, v[0], workspace);
  a *= prepare<S>(a);
  keep(a);
}

template <class R>
void exercise_inversion(Secrets secret) {
  std::array<Poly<R>, 2> batch = {secret.element<R>(), secret.element<R>()};
  keep(inverse(batch[0]).has_value());
  keep(invert(batch, batch), batch);
}

template <class N>
void exercise_domain(Secrets secret) {
  N a = N::from(secret.element<typename N::ring>());
  const std::array<std::array<N, 2>, 1> rows = {{{a * a, secret(3) * a - a + -a}}};
  const N b = matvec(rows, rows[0])[0];
  keep(matvec(rows, std::array{a.residues(), b.residues()}));
  multiply_add(a, a, b, a);
  if constexpr (period<typename N::ring> != 0) keep(automorphism(a, -1));
  keep(select(equal(a, b), a, b).to_poly(), a == b, inverse(a).has_value());
}

template <class R>
void exercise_products(Secrets secret) {
  exercise_product<R>(secret);
  exercise_views<R>(secret);
  exercise_prepared<R>(secret);
  exercise_operand_kinds<R>(secret);
  exercise_inversion<R>(secret);
  if constexpr (period<R> == 0) exercise_shifts<R>(secret);
  if constexpr (default_layers<R, default_root<R>> > 0) exercise_domain<Ntt<R>>(secret);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
