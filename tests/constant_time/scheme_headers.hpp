// What the schemes' headers add, run on secrets. ML-DSA's `Factor` is left to the check of the examples.
#pragma once

#include <polymul/operations/complex_fft.hpp>
#include <polymul/schemes/ml_dsa.hpp>
#include <polymul/schemes/newhope.hpp>
#include <polymul/schemes/ntru.hpp>
#include <polymul/schemes/ntru_prime.hpp>

#include "narrow.hpp"

namespace secret_operations {

inline void ml_dsa(Secrets secret) {
  namespace dsa = pm::ml_dsa;
  using P = dsa::MlDsa44;
  const auto r = secret.element<dsa::Rq>();
  dsa::Hint hint;
  keep(dsa::make_hint<P>(hint, secret.element<dsa::Rq>(), r));
  P::HighBits high;
  dsa::use_hint<P>(high, hint, r);
  P::LowBits low;
  dsa::low_bits<P>(low, r);
  keep(high, low);
  keep(pm::newhope::bit_reverse(r));
}

inline void ntru(Secrets secret) {
  namespace n = pm::ntru;
  using P = n::Hps2048509;
  auto ternary = secret.bytes<n::ternary_bytes<P::S3>>();
  pm::Poly<P::S3> m;
  keep(n::unpack_ternary(m, ternary));
  n::pack_ternary(ternary, m);
  std::array<std::uint8_t, n::sum_zero_bytes<P::Rq>> packed{};
  pm::Poly<P::Rq> a = n::lift_hrss<P::Rq>(m);
  n::pack_sum_zero(packed, a);
  keep(n::unpack_sum_zero(a, packed));
  P::Ternary t;
  P::FixedType fixed;
  n::sample_ternary(t, secret.bytes<n::sample_ternary_bytes<P::Rq>>());
  keep(t);
  n::sample_ternary_plus(t, secret.bytes<n::sample_ternary_bytes<P::Rq>>());
  n::sample_fixed_type(fixed, secret.bytes<n::sample_fixed_type_bytes<P::Rq>>());
  keep(ternary), keep(a), keep(t), keep(fixed);
}

inline void ntru_prime(Secrets secret) {
  namespace n = pm::ntru_prime;
  using R = n::Sntrup653::Rq;
  auto whole = secret.bytes<n::encoded_bytes<R>>();
  auto rounded = secret.bytes<n::rounded_bytes<R>>();
  std::array<std::uint8_t, n::small_bytes<R>> few{};
  pm::Poly<R> a, b;
  keep(n::decode(a, whole)), keep(n::decode_rounded(b, rounded));
  n::encode(whole, b);
  n::encode_rounded(rounded, a);
  pm::Small<R, 1> s;
  n::sample_small(s, secret.bytes<n::sample_bytes<R>>());
  n::encode_small(few, s);
  keep(n::decode_small(s, few));
  keep(whole), keep(rounded), keep(s);
}

inline void falcon(Secrets secret) {
  auto f = secret(std::array<pm::SoftDouble, 8>{});
  f[0] = pm::SoftDouble(secret(std::int32_t{1}));
  pm::complex_fft(f);
  pm::multiply_transforms(f, f, f);
  pm::inverse_complex_fft(f);
  keep(f, (f[1] * f[2] - f[3]).nearest_integer());
}

inline void scheme_headers(Secrets secret) {
  falcon(secret);
  ml_dsa(secret);
  ntru(secret);
  ntru_prime(secret);
}

}  // namespace secret_operations
