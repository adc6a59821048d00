// The arithmetic, run on secret coefficients, for the constant-time checks of each architecture.
#pragma once

#include <array>

#include <polymul/polymul.hpp>

namespace secret_operations {

namespace pm = polymul;

/// Defined by each check. It may change the bytes.
void make_secret(void* address, std::size_t size);

template <class T>
T secret(T value) {
  make_secret(&value, sizeof value);
  return value;
}

template <class T>
void keep(const T& value) {
  __asm__ volatile("" : : "r"(&value) : "memory");
}

/// A range that can be read only forwards, and needs no heap.
template <std::size_t N>
struct Forwards {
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
pm::Poly<R> products() {
  const auto a = pm::Poly<R>::from(secret(std::array<std::int32_t, R::degree>{}));
  pm::Poly<R> c = a * a;
#if defined(POLYMUL_XSIMD)
  pm::multiply<pm::simd::Xsimd>(c, c, a);
#elif defined(POLYMUL_TEST_BACK_END)
  // A cross build has time for the portable back end in one ring, whose lanes are the wide ones.
  if constexpr (R::modulus > 1 << 30) pm::multiply<pm::simd::Portable>(c, c, a);
#else
  pm::multiply<pm::simd::Portable>(c, c, a);
#endif
  return c;
}

template <class R>
void coefficient_operations(const pm::Poly<R>& input) {
  using P = pm::Poly<R>;
  P a = input;
  const P b = P::from(secret(std::array<std::int64_t, R::degree + 3>{})) +
              P::from(secret(std::array<std::uint16_t, 5>{}));
  keep(P::from(Forwards<R::degree + 2>{secret(std::array<int, R::degree + 2>{})}));
  a.set(1, secret(-7));
  keep(secret(std::int64_t{3}) * a - b + -a);
  keep(a.centered(0));
  std::array<std::int32_t, R::degree> out{};
  a.copy_centered_to(out);
  keep(out);
  keep(pm::lift<pm::Ring<3, "x^5 + 1">>(a));
  pm::Small<R, 2, 9> s;
  const pm::Mask verdict = s.assign(a) & (pm::within(a, 100) | ~pm::equal(a, b) | pm::Mask::from(secret(1)));
  keep(pm::select(verdict, a, s + s));
  keep(s[0]);
  keep(a == b);
  keep(pm::Small<R, 1>::from(out).has_value());
}

template <class R>
void sums(const pm::Poly<R>& a) {
  using S = pm::Small<R, 2>;
  std::array<S, 2> v;
  for (S& s : v) s.assign(a);
  const std::array<std::array<pm::Prepared<R, pm::Poly<R>, S>, 2>, 1> rows = {
      {{pm::prepare<S>(a), pm::prepare<S>(a)}}};
  keep(pm::matvec(rows, v));
  pm::Accumulator<R, pm::Poly<R>, S> sum;
  sum.add_product(rows[0][0], v[0]);
  keep(sum.finish());
}

/// Index tables, Toom–Cook and the other kinds of step that the planner's own choices above do not cover.
inline void named_plans() {
  using namespace pm::fft;
  using R = pm::Ring<4591, "x^23 - x - 1">;
  auto a = pm::Poly<R>::from(secret(std::array<std::int16_t, R::degree>{}));
  pm::multiply<pm::Plan<Embed<48>, Schonhage<6>, Bruun<1>>, pm::policy::Plantard>(a, a, a);
  pm::multiply<pm::Plan<TruncatedRader<17>>>(a, a, a);
  pm::multiply<pm::Plan<Toeplitz, Toom<3>>>(a, a, a);
  keep(a);
}

/// Pieces of degree 3 take the longest way through each operation.
inline void transformed_domain() {
  using N = pm::Ntt<pm::Ring<97, "x^48 + 1">, 19>;
  static_assert(N::piece_degree == 3);
  N a = N::from(pm::Poly<N::ring>::from(secret(std::array<std::int16_t, 48>{})));
  keep(pm::invert(a, a * a));
  keep(a.to_poly());
}

/// Runs the operations of this file, and returns a secret coefficient of a product.
inline unsigned arithmetic() {
  const auto split = products<pm::Ring<3329, "x^256 + 1">>();
  coefficient_operations(split);
  coefficient_operations(products<pm::Ring<2013265921, "x^32 + 1">>());
  sums(products<pm::Ring<1000, "x^45 - x - 1">>());
  keep(products<pm::Ring<2048, "x^30 + x^29 + 1">>());
  named_plans();
  transformed_domain();
  return split[0];
}

}  // namespace secret_operations
