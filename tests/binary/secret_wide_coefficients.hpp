// The coefficient operations of wide rings, run on secrets, for the constant-time check.
#pragma once

#include "secret_operations.hpp"

namespace secret_operations {

template <class R>
pm::Poly<R> wide_coefficients_in() {
  auto bytes = secret(std::array<std::uint8_t, pm::packed_bytes<R, 64>>{});
  pm::Poly<R> a;
  keep(pm::unpack_centered<64, 5>(a, bytes));
  keep(pm::pack_centered<64, 5>(bytes, a)), keep(bytes);
  keep(pm::rescale<R>(pm::rescale<pm::WithModulus<R, 3329>>(a)));
  keep(pm::decompose<pm::pow2(23)>(a));
  keep(pm::infinity_norm(a)), keep(pm::wide_squared_norm(a));
  return a;
}

inline void wide_coefficients() {
  keep(wide_coefficients_in<pm::Ring<pm::pow2(64), "x^16 + 1">>());
  using R = pm::Ring<UINT64_MAX - 58, "x^16 + 1">;
  pm::Poly<R> a = wide_coefficients_in<R>(), high;
  keep(pm::round_to_multiple<3>(a)), keep(pm::weight(a));
  keep(pm::shift_secret(a, secret(5))), keep(pm::automorphism(a, 3));
  pm::split_bits_wrapped<88>(high, a, a);
  keep(high), keep(a);
  keep(pm::shift_secret(pm::rescale<pm::Ring<UINT64_MAX, pm::cyclotomic(60)>>(a), secret(7)));

  const auto bytes = secret(std::array<std::uint8_t, pm::packed_bytes<R, 42>>{});
  pm::sample_binomial<21>(a, bytes);
  keep(a);
  pm::Small<R, 1, 9> sparse;
  keep(pm::unpack_centered<42, 1>(sparse, bytes)), keep(sparse);
  // Its bytes are public; it is here for the scan for divisions.
  keep(pm::sample_uniform<64>(a, std::array<std::uint8_t, 80>{}));
}

}  // namespace secret_operations
