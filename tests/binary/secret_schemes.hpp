// What the schemes' headers add, run on secrets.
#pragma once

#include <polymul/schemes/ml_dsa.hpp>
#include <polymul/schemes/newhope.hpp>
#include <polymul/schemes/ntru.hpp>
#include <polymul/schemes/ntru_prime.hpp>

#include "secret_operations.hpp"

namespace secret_operations {

template <std::size_t N>
std::array<std::uint8_t, N> secret_bytes_of() {
  return secret(std::array<std::uint8_t, N>{});
}

inline void ml_dsa() {
  namespace dsa = pm::ml_dsa;
  using P = dsa::MlDsa44;
  const auto r = pm::Poly<dsa::Rq>::from(secret(std::array<std::int32_t, 256>{}));
  P::Challenge c;
  P::Secret s;
  c.assign(r), s.assign(r);
  dsa::Hint hint;
  keep(dsa::make_hint<P>(hint, dsa::Factor(c) * dsa::Factor(s), r));
  P::HighBits high;
  dsa::use_hint<P>(high, hint, r);
  keep(high);
  keep(pm::newhope::bit_reverse(r));
}

inline void ntru() {
  namespace n = pm::ntru;
  using P = n::Hps2048509;
  auto ternary = secret_bytes_of<n::ternary_bytes<P::S3>>();
  pm::Poly<P::S3> m;
  keep(n::unpack_ternary(m, ternary));
  n::pack_ternary(ternary, m);
  std::array<std::uint8_t, n::sum_zero_bytes<P::Rq>> packed{};
  pm::Poly<P::Rq> a = n::lift_hrss<P::Rq>(m);
  n::pack_sum_zero(packed, a);
  keep(n::unpack_sum_zero(a, packed));
  P::Ternary t;
  P::FixedType fixed;
  n::sample_ternary_plus(t, secret_bytes_of<n::sample_ternary_bytes<P::Rq>>());
  n::sample_fixed_type(fixed, secret_bytes_of<n::sample_fixed_type_bytes<P::Rq>>());
  keep(ternary), keep(a), keep(t), keep(fixed);
}

inline void ntru_prime() {
  namespace n = pm::ntru_prime;
  using R = n::Sntrup653::Rq;
  auto whole = secret_bytes_of<n::encoded_bytes<R>>();
  auto rounded = secret_bytes_of<n::rounded_bytes<R>>();
  std::array<std::uint8_t, n::small_bytes<R>> few{};
  pm::Poly<R> a, b;
  keep(n::decode(a, whole)), keep(n::decode_rounded(b, rounded));
  n::encode(whole, b);
  n::encode_rounded(rounded, a);
  pm::Small<R, 1> s;
  n::sample_small(s, secret_bytes_of<n::sample_bytes<R>>());
  n::encode_small(few, s);
  keep(n::decode_small(s, few));
  keep(whole), keep(rounded), keep(s);
}

inline void schemes() {
  ml_dsa();
  ntru();
  ntru_prime();
}

}  // namespace secret_operations
