// The coefficient operations, run on secrets, for the constant-time checks of each architecture.
#pragma once

#include <polymul/digits.hpp>
#include <polymul/monomial.hpp>
#include <polymul/norm.hpp>
#include <polymul/packing.hpp>
#include <polymul/rounding.hpp>
#include <polymul/sampling.hpp>

#include "secret_operations.hpp"

namespace secret_operations {

template <class R, int Bits>
void coefficients_in() {
  auto bytes = secret(std::array<std::uint8_t, pm::packed_bytes<R, Bits>>{});
  pm::Poly<R> a, high;
  keep(pm::unpack<Bits>(a, bytes));
  keep(pm::pack<Bits>(bytes, a));
  keep(pm::decompress<R>(pm::compress<5>(a)));
  keep(pm::round_to_multiple<3>(a));
  pm::Small<R, 44> low;
  pm::split_bits<88>(high, low, a);
  keep(high), keep(low);
  pm::split_bits_wrapped<88>(high, a, a);
  keep(high);
  keep(pm::decompose<10>(a));
  keep(pm::infinity_norm(a)), keep(pm::squared_norm(low)), keep(pm::wide_squared_norm(a)),
      keep(pm::weight(a));
  keep(pm::shift(a, 5)), keep(pm::shift_secret(a, secret(5))), keep(pm::automorphism(a, 3));
  keep(pm::lift<pm::Ring<3, pm::cyclotomic(R::degree)>>(a));

  auto few = secret(std::array<std::uint8_t, pm::packed_bytes<R, 6>>{});
  pm::sample_binomial<3>(low, few);
  keep(low);
  pm::Small<R, 1, 9> sparse;
  keep(pm::unpack_centered<6, 1>(sparse, few)), keep(sparse);
  keep(pm::pack_centered<6, 1>(few, a)), keep(few);
  pm::sample_fixed_weight(sparse, secret(std::array<std::uint8_t, pm::fixed_weight_bytes<R>>{}));
  keep(sparse), keep(bytes);
  // Its bytes are public; it is here for the scan for divisions.
  keep(pm::sample_uniform<Bits>(a, std::array<std::uint8_t, 3 * Bits>{}));
}

inline void coefficients() {
  coefficients_in<pm::Ring<7681, "x^37 + 1">, 13>();
  coefficients_in<pm::Ring<2013265921, "x^19 - 1">, 31>();
  const auto a = pm::Poly<pm::Ring<97, "x^5 - x - 1">>::from(secret(std::array<std::int16_t, 5>{}));
  keep(pm::shift_secret(a, secret(std::int8_t{})));
  auto values = secret(std::array<std::int32_t, 21>{});
  pm::sort(values);
  keep(values);
}

}  // namespace secret_operations
