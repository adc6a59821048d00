// Follows "NewHope: Algorithm Specifications and Supporting Documentation", of round 2.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include <polymul/operations/packing.hpp>
#include <polymul/operations/rounding.hpp>
#include <polymul/operations/sampling.hpp>
#include <polymul/schemes/newhope.hpp>
#include <polymul/values/arithmetic.hpp>

#include "core.hpp"
#include "keccak.hpp"

namespace schemes::newhope {

namespace pm = polymul;
using pm::newhope::bit_reverse;

inline constexpr std::size_t seed_bytes = 32, message_bits = 8 * seed_bytes;
using Seed = Array<seed_bytes>;

enum class Revision : std::uint8_t { of_2019, of_2020 };
enum class Domain : std::uint8_t { key_seed = 1, cpa_seed = 2, cca_seed = 4, cca_coins = 8 };

/// SHAKE256 of the inputs, which the later revision starts with the domain's byte.
inline void hash(Revision revision, Domain domain, Out out, View input, View more = {}) {
  const std::array prefix{static_cast<std::uint8_t>(domain)};
  shake256(out, {revision == Revision::of_2020 ? View(prefix) : View(), input, more});
}

/// NewHope-CPA-PKE. Its transform takes coefficients in bit-reversed order and gives values in natural order.
template <class Set>
struct Pke {
  using Rq = typename Set::Rq;
  using Poly = pm::Poly<Rq>;
  using Noise = typename Set::Noise;
  using Ntt = typename Set::Ntt;

  static constexpr std::size_t n = Rq::degree;
  static constexpr int q = Rq::modulus, q_bits = 14, compressed_bits = 3;
  /// Each call of SHAKE gives this many coefficients.
  static constexpr std::size_t block = 64;

  static constexpr std::size_t polynomial_bytes = pm::packed_bytes<Rq, q_bits>;
  static constexpr std::size_t public_key_bytes = polynomial_bytes + seed_bytes;
  static constexpr std::size_t secret_key_bytes = polynomial_bytes;
  static constexpr std::size_t ciphertext_bytes = polynomial_bytes + pm::packed_bytes<Rq, compressed_bits>;
  static constexpr Frames frames{32 * sizeof(Poly)};

  static Ntt gen_a(View seed) {
    publish(seed);  // It ends the public key.
    constexpr keccak::Function xof = keccak::shake(128);
    std::array<std::uint16_t, n> values;
    std::array<std::size_t, n / block> filled{};
    const auto take_values = [&](std::size_t i, View bytes) {
      for (; filled[i] < block && !bytes.empty(); bytes = bytes.subspan(2)) {
        const int candidate = bytes[0] | bytes[1] << 8;
        if (candidate < 5 * q) values[i * block + filled[i]++] = static_cast<std::uint16_t>(candidate);
      }
      return filled[i] < block ? std::size_t{xof.rate} : 0;
    };
    const auto start = [=](std::size_t i) {
      return keccak::Job{.function = xof, .length = xof.rate, .first = seed, .index = i, .index_bytes = 1};
    };
    keccak::run({keccak::Jobs{n / block, start, take_values}});
    Ntt a;
    bit_reverse(a.residues(), Poly::from(values));
    return a;
  }

  static Noise sample(View seed, std::uint8_t nonce) {
    std::array<std::uint8_t, 2 * n> bytes;
    const auto start = [=](std::size_t i) {
      return keccak::Job{.function = keccak::shake(256),
                         .length = 2 * block,
                         .first = seed,
                         .index = nonce + 256 * i,
                         .index_bytes = 2};
    };
    const auto take_bytes = [&](std::size_t i, View piece) {
      std::ranges::copy(piece, &bytes[2 * block * i]);
      return std::size_t{0};
    };
    keccak::run({keccak::Jobs{n / block, start, take_bytes}});
    Noise e;
    pm::sample_binomial<Set::eta>(e, bytes);
    return e;
  }

  static Ntt sample_transformed(View seed, std::uint8_t nonce) {
    return Ntt::from(bit_reverse(sample(seed, nonce)));
  }

  /// Both use the first `polynomial_bytes`. Decoding is false if a value is q or more, and reduces it.
  static void encode_polynomial(Out out, const Ntt& a) {
    pm::pack<q_bits>(out.first(polynomial_bytes), bit_reverse(a.residues()));
  }
  static pm::Mask decode_polynomial(Ntt& a, View bytes) {
    Poly values;
    const pm::Mask canonical = pm::unpack<q_bits>(values, bytes.first(polynomial_bytes));
    bit_reverse(a.residues(), values);
    return canonical;
  }

  /// Bit i becomes 0 or ⌊q/2⌋ in every coefficient whose index is i mod 256.
  static Poly encode_message(View message) {
    std::array<std::uint16_t, n> v;
    for (std::size_t i = 0; i < message_bits; ++i)
      v[i] = static_cast<std::uint16_t>(pm::Mask::from(message[i / 8] >> i % 8 & 1).bits() & q / 2);
    for (std::size_t start = message_bits; start < n; start += message_bits)
      std::copy_n(v.begin(), message_bits, &v[start]);
    return Poly::from(v);
  }

  /// A bit is set if its coefficients are within q/4 of ⌊q/2⌋ on average.
  static Seed decode_message(const Poly& noisy) {
    constexpr int threshold = n / message_bits * q / 4;
    std::array<int, n> v;
    noisy.copy_to(v);
    Seed message{};
    for (std::size_t i = 0; i < message_bits; ++i) {
      int distance = 0;
      for (std::size_t j = i; j < n; j += message_bits) {
        const int difference = v[j] - q / 2, sign = difference >> 31;
        distance += (difference ^ sign) - sign;
      }
      message[i / 8] |= static_cast<std::uint8_t>(((distance - threshold) >> 31 & 1) << i % 8);
    }
    return message;
  }

  static void generate(Out public_key, Out secret_key, Revision revision, RandomSource auto& random) {
    Seed seed;
    random.fill(seed);
    Array<2 * seed_bytes> z;
    hash(revision, Domain::key_seed, z, seed);
    const View public_seed = part<seed_bytes>(z, 0), noise_seed = part<seed_bytes>(z, 1);

    const Ntt s = sample_transformed(noise_seed, 0), e = sample_transformed(noise_seed, 1);
    encode_polynomial(take(public_key, polynomial_bytes), gen_a(public_seed) * s + e);
    put(public_key, public_seed);
    encode_polynomial(secret_key, s);
  }

  /// Refuses a key with a value of q or more.
  static bool encrypt(Out ciphertext, View public_key, View message, View coins) {
    Ntt b;
    if (!pm::declassify(decode_polynomial(b, public_key))) return false;
    const Ntt t = sample_transformed(coins, 0);
    const Ntt u = gen_a(public_key.last(seed_bytes)) * t + sample_transformed(coins, 1);
    const Poly v = (b * t).to_poly() + sample(coins, 2) + encode_message(message);
    encode_polynomial(take(ciphertext, polynomial_bytes), u);
    pm::pack_compressed<compressed_bits>(ciphertext, v);
    return true;
  }

  struct Decryption {
    Seed message;
    pm::Mask canonical;  ///< Whether every value in the ciphertext was less than q.
  };

  /// Refuses a key with a value of q or more.
  static std::optional<Decryption> decrypt(View secret_key, View ciphertext) {
    Ntt s, u;
    if (!pm::declassify(decode_polynomial(s, secret_key))) return std::nullopt;
    const pm::Mask canonical = decode_polynomial(u, ciphertext);
    Poly v;
    pm::unpack_decompressed<compressed_bits>(v, ciphertext.subspan(polynomial_bytes));
    return Decryption{decode_message((u * s).to_poly() - v), canonical};
  }
};

/// NewHope-CPA-KEM.
template <class Set, Revision Version>
struct Cpa : Pke<Set> {
  using Scheme = Pke<Set>;

  static void generate(Out public_key, Out secret_key, RandomSource auto& random) {
    Scheme::generate(public_key, secret_key, Version, random);
  }

  static bool encapsulate(Out ciphertext, Out secret, View public_key, RandomSource auto& random) {
    Seed seed;
    random.fill(seed);
    Array<2 * seed_bytes> key_and_coins;
    hash(Version, Domain::cpa_seed, key_and_coins, seed);
    const View key = part<seed_bytes>(key_and_coins, 0), coins = part<seed_bytes>(key_and_coins, 1);
    shake256(secret, {key});
    return Scheme::encrypt(ciphertext, public_key, key, coins);
  }

  static bool decapsulate(Out secret, View secret_key, View ciphertext) {
    const auto decrypted = Scheme::decrypt(secret_key, ciphertext);
    if (!decrypted || !pm::declassify(decrypted->canonical)) return false;
    shake256(secret, {decrypted->message});
    return true;
  }
};

/// NewHope-CCA-KEM. Its secret key is the PKE's, the public key, that key's hash, and s. Its ciphertext is
/// the PKE's and a confirmation d.
template <class Set, Revision Version>
struct Cca {
  using Scheme = Pke<Set>;
  static constexpr std::size_t public_key_bytes = Scheme::public_key_bytes,
                               secret_key_bytes =
                                   Scheme::secret_key_bytes + public_key_bytes + 2 * seed_bytes,
                               ciphertext_bytes = Scheme::ciphertext_bytes + seed_bytes;
  static constexpr Frames frames{Scheme::frames.generation + ciphertext_bytes};

  /// Writes the ciphertext and the key K, both of which the message determines.
  static bool seal(Out ciphertext, Out key, View public_key, View public_key_hash, View message) {
    Array<3 * seed_bytes> key_coins_d;
    hash(Version, Domain::cca_coins, key_coins_d, message, public_key_hash);
    const Out encryption = take(ciphertext, Scheme::ciphertext_bytes);
    put(key, part<seed_bytes>(key_coins_d, 0));
    put(ciphertext, part<seed_bytes>(key_coins_d, 2));
    return Scheme::encrypt(encryption, public_key, message, part<seed_bytes>(key_coins_d, 1));
  }

  /// Replaces K by the shared secret.
  static void finish(Out key, View ciphertext) {
    Seed ciphertext_hash;
    shake256(ciphertext_hash, {ciphertext});
    shake256(key, {key, ciphertext_hash});
  }

  static void generate(Out public_key, Out secret_key, RandomSource auto& random) {
    Scheme::generate(public_key, take(secret_key, Scheme::secret_key_bytes), Version, random);
    put(secret_key, public_key);
    shake256(take(secret_key, seed_bytes), {public_key});
    random.fill(secret_key);
  }

  static bool encapsulate(Out ciphertext, Out key, View public_key, RandomSource auto& random) {
    Seed message, public_key_hash;
    random.fill(message);
    hash(Version, Domain::cca_seed, message, message);
    shake256(public_key_hash, {public_key});
    if (!seal(ciphertext, key, public_key, public_key_hash, message)) return false;
    finish(key, ciphertext);
    return true;
  }

  static bool decapsulate(Out key, View secret_key, View ciphertext) {
    const View pke_key = take(secret_key, Scheme::secret_key_bytes),
               public_key = take(secret_key, public_key_bytes),
               public_key_hash = take(secret_key, seed_bytes), s = secret_key;
    const auto decrypted = Scheme::decrypt(pke_key, ciphertext.first(Scheme::ciphertext_bytes));
    // Encryption is canonical, so a ciphertext that is not fails the comparison.
    Array<ciphertext_bytes> again;
    if (!decrypted || !seal(again, key, public_key, public_key_hash, decrypted->message)) return false;
    reject_unless_equal(ciphertext, again, key, s);
    finish(key, ciphertext);
    return true;
  }
};

/// Set is a parameter set, such as `polymul::newhope::NewHope1024`.
template <class Set, Revision Version>
using CpaCore = KemCore<Cpa<Set, Version>>;
template <class Set, Revision Version>
using CcaCore = KemCore<Cca<Set, Version>>;

}  // namespace schemes::newhope
