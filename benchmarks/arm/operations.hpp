// The operations that scripts/arm-cycles models. Their operands stay zero, since no path depends on a value.
#pragma once

#include <array>

#include <polymul/polymul.hpp>
#include <polymul/schemes/ml_dsa.hpp>
#include <polymul/schemes/ml_kem.hpp>
#include <polymul/schemes/ntru_prime.hpp>
#include <polymul/schemes/published_plans.hpp>

#include "../../examples/big_integers/modulus.hpp"

namespace operations {

namespace pm = polymul;

template <class R, class Right = pm::Poly<R>, class... Options>
struct Product {
  pm::Poly<R> a;
  Right b;
  pm::Poly<R> c;

  void run() { pm::multiply<Options...>(c, a, b); }
};

template <std::size_t Rows, std::size_t Columns, class Left, class Right = pm::Poly<typename Left::ring>>
struct MatrixProduct {
  std::array<std::array<Left, Columns>, Rows> a;
  std::array<Right, Columns> b;
  std::array<pm::Poly<typename Left::ring>, Rows> c;

  void run() { pm::matvec(c, a, b); }
};

template <class Product>
struct Declared : Product {
  void run() { pm::matvec<pm::Public>(this->c, this->a, this->b); }
};

template <class R>
struct Inverse {
  pm::Poly<R> a, b;
  pm::Mask verdict;

  void run() { verdict = pm::invert(b, a); }
};

template <class R, int Bits>
struct Compression {
  pm::Poly<R> a;
  std::array<std::uint8_t, pm::packed_bytes<R, Bits>> bytes;

  void run() { pm::pack_compressed<Bits>(bytes, a); }
};

template <std::size_t Count>
struct Sort {
  std::array<std::uint32_t, Count> words;

  void run() { pm::sort(words); }
};

template <class R, bool Decodes>
struct MixedRadix {
  pm::Poly<R> a;
  std::array<std::uint8_t, pm::ntru_prime::encoded_bytes<R>> bytes;
  pm::Mask verdict;

  void run() {
    if constexpr (Decodes)
      verdict = pm::ntru_prime::decode(a, bytes);
    else
      pm::ntru_prime::encode(bytes, a);
  }
};

/// ML-DSA's challenge times each of some parts of the key. Both are transformed already.
template <class Challenge, class Part, std::size_t Count>
struct ChallengeProducts {
  Challenge c;
  std::array<Part, Count> parts;
  std::array<pm::Poly<pm::ml_dsa::Rq>, Count> products;

  void run() {
    for (std::size_t i = 0; i < Count; ++i) pm::ml_dsa::multiply(products[i], c, parts[i]);
  }
};

template <std::size_t Bits>
struct ModularProduct {
  big_integers::Natural<Bits> a, b, c;
  std::optional<big_integers::Modulus<Bits>> modulus;

  void set_up() { modulus = big_integers::Modulus<Bits>::from({{1}}); }
  void run() {
    if (modulus) c = modulus->montgomery_multiply(a, b);
  }
};

using pm::ml_dsa::MlDsa44, pm::ml_dsa::MlDsa65;
using MlKem = pm::Ring<3329, "x^256 + 1">;
using MlDsa = pm::Ring<8380417, "x^256 + 1">;
using Sntrup761 = pm::Ring<4591, "x^761 - x - 1">;
using Ntru677 = pm::Ring<2048, "x^677 - 1">;
using Saber = pm::Ring<8192, "x^256 + 1">;

// Each alias in lower case becomes a program of that name.
using sntrup761_product = Product<Sntrup761>;
using sntrup761_small = Product<Sntrup761, pm::Small<Sntrup761, 1>>;
using ntru677_product = Product<Ntru677, pm::Small<Ntru677, 1>>;
using saber_3x3 = MatrixProduct<3, 3, pm::Poly<Saber>, pm::Small<Saber, 4>>;
using mldsa_6x5 = MatrixProduct<6, 5, pm::Prepared<MlDsa>>;
using mldsa_public = Declared<mldsa_6x5>;
using mlkem_3x3 = MatrixProduct<3, 3, pm::Prepared<MlKem>>;
using mlkem_standard = MatrixProduct<3, 3, pm::ml_kem::Ntt>;
using mlkem_product = Product<MlKem>;
using mldsa_product = Product<MlDsa>;
using mlkem_unvectorized = Product<MlKem, pm::Poly<MlKem>, pm::simd::CortexM4>;
using mldsa_unvectorized = Product<MlDsa, pm::Poly<MlDsa>, pm::simd::CortexM4>;
using q3457_product = Product<pm::Ring<3457, "x^256 + 1">>;
using q4621_product = Product<pm::Ring<4621, "x^653 - x - 1">>;
using compress_1 = Compression<MlKem, 1>;
using compress_4 = Compression<MlKem, 4>;
using compress_10 = Compression<MlKem, 10>;
using mldsa65_cs1 = ChallengeProducts<MlDsa65::ChallengeFactor, MlDsa65::SecretFactor, 5>;
using mldsa44_cs1 = ChallengeProducts<MlDsa44::ChallengeFactor, MlDsa44::SecretFactor, 4>;
using mldsa44_ct0 = ChallengeProducts<MlDsa44::WideChallengeFactor, MlDsa44::RemainderFactor, 4>;
using inverse_r3 = Inverse<pm::Ring<3, "x^761 - x - 1">>;
using inverse_rq = Inverse<Sntrup761>;
using inverse_s2 = Inverse<pm::Ring<2, pm::cyclotomic(677)>>;
using inverse_s3 = Inverse<pm::Ring<3, pm::cyclotomic(677)>>;
using sort_761 = Sort<761>;
using encode_761 = MixedRadix<Sntrup761, false>;
using decode_761 = MixedRadix<Sntrup761, true>;
using modular_2048 = ModularProduct<2048>;
using modular_4096 = ModularProduct<4096>;

namespace plans = pm::published;
template <class Plan>
using Sntrup761By = Product<Sntrup761, pm::Small<Sntrup761, 1>, Plan>;
template <class Plan>
using Ntru677By = Product<Ntru677, pm::Small<Ntru677, 1>, Plan>;
template <class Plan>
using SaberBy = Product<Saber, pm::Small<Saber, 4>, Plan>;

using plan_good = Sntrup761By<plans::sntrup761::Good>;
using plan_mixed_radix = Sntrup761By<plans::sntrup761::MixedRadix>;
using plan_rader = Sntrup761By<plans::sntrup761::Rader>;
using plan_schonhage = Sntrup761By<plans::sntrup761::GoodSchonhageBruun>;
using plan_rader_bruun = Sntrup761By<plans::sntrup761::GoodRaderBruun>;
using plan_truncated = Sntrup761By<plans::sntrup761::TruncatedRader>;
using plan_ntru_toom = Ntru677By<plans::ntru::ToomCook720>;
using plan_ntru_toeplitz = Ntru677By<plans::ntru::Toeplitz720>;
using plan_saber_toom = SaberBy<plans::saber::ToomCook>;
using plan_saber_toeplitz = SaberBy<plans::saber::Toeplitz>;
using plan_saber_nussbaumer = SaberBy<plans::saber::Nussbaumer>;
using plan_fermat =
    Product<pm::Ring<257, "x^256 + 1">, pm::Poly<pm::Ring<257, "x^256 + 1">>, pm::policy::Fermat>;
using plan_saber_ntt = SaberBy<plans::saber::Ntt>;

}  // namespace operations
