// Follows "SABER: Mod-LWR based KEM (Round 3 Submission)". An example, which has had no audit.
#pragma once

#include <algorithm>
#include <array>

#include <polymul/operations/packing.hpp>
#include <polymul/operations/rounding.hpp>
#include <polymul/operations/sampling.hpp>
#include <polymul/products/lift.hpp>
#include <polymul/products/linear.hpp>
#include <polymul/schemes/saber.hpp>

#include "core.hpp"
#include "keccak.hpp"

namespace schemes::saber {

namespace pm = polymul;
using pm::saber::Rp;
using pm::saber::Rq;

inline constexpr std::size_t n = Rq::degree, seed_bytes = 32;
inline constexpr int q_bits = 13, p_bits = 10;
inline constexpr std::size_t q_bytes = pm::packed_bytes<Rq, q_bits>, p_bytes = pm::packed_bytes<Rp, p_bits>;

using Seed = Array<seed_bytes>;

/// Every string of Bits bits is a coefficient mod 2^Bits, so nothing can be refused.
template <int Bits>
auto unpacked(View bytes) {
  pm::Poly<pm::WithModulus<Rq, pm::pow2(Bits)>> a;
  static_cast<void>(pm::unpack<Bits>(a, bytes));
  return a;
}

/// The same, scaled up to p.
template <int Bits>
pm::Poly<Rp> decompressed(View bytes) {
  pm::Poly<Rp> a;
  pm::unpack_decompressed<Bits>(a, bytes);
  return a;
}

/// Saber.PKE.
template <class Set>
struct Pke {
  using Vector = typename Set::Vector;
  using Matrix = typename Set::Matrix;
  using SecretVector = typename Set::SecretVector;

  static constexpr std::size_t l = Set::rank;
  static constexpr std::size_t vector_bytes = l * p_bytes;
  static constexpr std::size_t public_key_bytes = vector_bytes + seed_bytes;
  static constexpr std::size_t secret_key_bytes = l * q_bytes;
  static constexpr std::size_t ciphertext_bytes = vector_bytes + pm::packed_bytes<Rp, Set::t_bits>;

  /// The specification adds h1 or h2 and then rounds down, whereas `compress` rounds to the nearest. What is
  /// left to add is h1 - p/2T in both cases.
  static pm::Poly<Rp> offset() {
    std::array<std::int16_t, n> c;
    c.fill((1 << (q_bits - p_bits - 1)) - (1 << (p_bits - Set::t_bits - 1)));
    return pm::Poly<Rp>::from(c);
  }

  /// These two each return a job, which reads one stream a polynomial at a time. `done` starts as zero.
  static auto gen_matrix(Matrix& a, View seed, std::array<std::size_t, 2>& done) {
    return keccak::Jobs{1, [=](std::size_t) { return keccak::Job{keccak::shake(128), q_bytes, seed}; },
                        [&](std::size_t, View bytes) {
                          auto& [i, j] = done;
                          pm::unpack<q_bits>(a[i][j], bytes);  // Any bits are a coefficient.
                          if (++j == l) j = 0, ++i;
                          return i < l ? q_bytes : 0;
                        }};
  }
  static auto gen_secret(SecretVector& s, View seed, std::size_t& done) {
    constexpr std::size_t each = pm::binomial_bytes<Rq, Set::eta>;
    return keccak::Jobs{1, [=](std::size_t) { return keccak::Job{keccak::shake(128), each, seed}; },
                        [&](std::size_t, View bytes) {
                          pm::sample_binomial<Set::eta>(s[done], bytes);
                          return ++done < l ? each : 0;
                        }};
  }

  static void round_and_pack(Out out, const Vector& b) {
    for (std::size_t i = 0; i < l; ++i) pm::pack_compressed<p_bits>(part<p_bytes>(out, i), b[i]);
  }

  /// The inner product of s with the vector mod p that `bytes` starts with. Since p divides q, it can be
  /// taken mod q, as a matrix of one row: the product with A then needs no other code.
  static pm::Poly<Rp> inner_product(View bytes, const SecretVector& s) {
    std::array<Vector, 1> b;
    for (std::size_t i = 0; i < l; ++i)
      pm::lift(b[0][i], unpacked<p_bits>(bytes.subspan(i * p_bytes, p_bytes)));
    return pm::lift<Rp>(pm::matvec(b, s)[0]);
  }

  /// The matrix and a secret. Other hashes may run beside theirs.
  struct Samples {
    Samples(View matrix_seed, View secret_seed, const auto&... others) {
      std::array<std::size_t, 2> entry{};
      std::size_t secrets = 0;
      keccak::run({gen_matrix(a, matrix_seed, entry), others..., gen_secret(s, secret_seed, secrets)});
    }

    Matrix a;
    SecretVector s;
  };

  static void generate(Out public_key, Out secret_key, RandomSource auto& random) {
    const Out matrix_seed = public_key.last(seed_bytes);
    random.fill(matrix_seed);
    shake128(matrix_seed, {matrix_seed});
    Seed secret_seed;
    random.fill(secret_seed);

    const Samples samples(matrix_seed, secret_seed);
    round_and_pack(public_key, pm::matvec(pm::transposed(samples.a), samples.s));
    for (std::size_t i = 0; i < l; ++i) pm::pack<q_bits>(part<q_bytes>(secret_key, i), samples.s[i]);
  }

  static void encrypt(Out ciphertext, View public_key, View message, const Samples& samples) {
    round_and_pack(ciphertext, pm::matvec(samples.a, samples.s));
    const pm::Poly<Rp> v = inner_product(public_key, samples.s);
    pm::pack_compressed<Set::t_bits>(ciphertext.subspan(vector_bytes),
                                     v - decompressed<1>(message) + offset());
  }

  /// Refuses a secret with a coefficient beyond ±μ/2.
  static bool decrypt(Out message, View secret_key, View ciphertext) {
    SecretVector s;
    pm::Mask malformed;
    for (std::size_t i = 0; i < l; ++i)
      malformed = malformed | ~s[i].assign(unpacked<q_bits>(part<q_bytes>(secret_key, i)));
    if (pm::declassify(malformed)) return false;
    const pm::Poly<Rp> v = inner_product(ciphertext, s);
    pm::pack_compressed<1>(message,
                           v - decompressed<Set::t_bits>(ciphertext.subspan(vector_bytes)) + offset());
    return true;
  }
};

/// Saber.KEM. Its secret key is the PKE's, the public key, that key's hash, and z.
template <class Set>
struct Algorithms {
  using Scheme = Pke<Set>;
  using Samples = typename Scheme::Samples;
  static constexpr std::size_t public_key_bytes = Scheme::public_key_bytes,
                               ciphertext_bytes = Scheme::ciphertext_bytes,
                               secret_key_bytes =
                                   Scheme::secret_key_bytes + public_key_bytes + 2 * seed_bytes;
  static constexpr Frames frames{sizeof(Samples) + ciphertext_bytes +
                                 (4 * Set::rank + 14) * sizeof(pm::Poly<Rq>)};

  static void generate(Out public_key, Out secret_key, RandomSource auto& random) {
    Scheme::generate(public_key, take(secret_key, Scheme::secret_key_bytes), random);
    put(secret_key, public_key);
    sha3_256(take(secret_key, seed_bytes), {public_key});
    random.fill(secret_key);
  }

  static bool encapsulate(Out ciphertext, Out key, View public_key, RandomSource auto& random) {
    Seed message, hash;
    random.fill(message);
    sha3_256(message, {message});
    sha3_256(hash, {public_key});
    Array<2 * seed_bytes> key_and_coins;
    sha3_512(key_and_coins, {message, hash});
    Scheme::encrypt(ciphertext, public_key, message,
                    Samples(public_key.last(seed_bytes), part<seed_bytes>(key_and_coins, 1)));
    sha3_256(hash, {ciphertext});
    sha3_256(key, {part<seed_bytes>(key_and_coins, 0), hash});
    return true;
  }

  static bool decapsulate(Out key, View secret_key, View ciphertext) {
    const View pke_key = take(secret_key, Scheme::secret_key_bytes),
               public_key = take(secret_key, public_key_bytes),
               public_key_hash = take(secret_key, seed_bytes), z = secret_key;
    Seed message, hash;
    if (!Scheme::decrypt(message, pke_key, ciphertext)) return false;
    Array<2 * seed_bytes> key_and_coins;
    sha3_512(key_and_coins, {message, public_key_hash});
    const Samples samples(public_key.last(seed_bytes), part<seed_bytes>(key_and_coins, 1),
                          keccak::hashing(keccak::sha3(256), hash, ciphertext));
    Array<ciphertext_bytes> again;
    Scheme::encrypt(again, public_key, message, samples);
    reject_unless_equal(ciphertext, again, part<seed_bytes>(key_and_coins, 0), z);
    sha3_256(key, {part<seed_bytes>(key_and_coins, 0), hash});
    return true;
  }
};

/// Set is a parameter set, such as `polymul::saber::Saber`.
template <class Set>
using Core = KemCore<Algorithms<Set>>;

}  // namespace schemes::saber
