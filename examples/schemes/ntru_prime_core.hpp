// Streamlined NTRU Prime and NTRU LPRime, as in "NTRU Prime: round 3". Examples, which have had no audit.
#pragma once

#include <algorithm>
#include <array>

#include <polymul/invert/inverse.hpp>
#include <polymul/operations/norm.hpp>
#include <polymul/operations/sampling.hpp>
#include <polymul/products/multiply.hpp>
#include <polymul/schemes/ntru_prime.hpp>
#include <polymul/values/compare.hpp>

#include "core.hpp"
#include "symmetric.hpp"

namespace schemes::ntru_prime {

namespace pm = polymul;
namespace np = polymul::ntru_prime;

/// How a polynomial's random words are split among calls.
enum class Draws : std::uint8_t { word_by_word, batched };

template <class R>
Array<np::sample_bytes<R>> draw_words(RandomSource auto& random, Draws draws) {
  Array<np::sample_bytes<R>> words;
  const std::size_t step = draws == Draws::batched ? words.size() : 4;
  for (std::size_t i = 0; i < words.size(); i += step) random.fill(Out(words).subspan(i, step));
  return words;
}

inline constexpr std::size_t hash_bytes = 32;

/// Hash_b: the first half of the SHA-512 of the byte b and then the inputs.
inline Array<hash_bytes> hash(std::uint8_t b, View first, View second = {}) {
  Array<2 * hash_bytes> whole;
  sha512(whole, {View(&b, 1), first, second});
  Array<hash_bytes> half;
  std::copy_n(whole.begin(), hash_bytes, half.begin());
  return half;
}

/// Every product is of this form, so that one kernel serves both schemes of a size.
template <class R>
pm::Poly<R> times(const pm::Poly<R>& a, const std::type_identity_t<pm::Small<R, 1>>& b) {
  return a * b;
}

/// Streamlined NTRU Prime Core. Its inputs are short polynomials.
template <class P>
struct Streamlined {
  using Rq = typename P::Rq;
  using R3 = typename P::R3;
  using Ternary = typename P::Ternary;
  using Input = typename P::Short;
  using PublicKey = pm::Poly<Rq>;
  struct SecretKey {
    Input f;
    Ternary v;  ///< 1/g in R/3.
  };

  static constexpr std::size_t input_bytes = np::small_bytes<Rq>, public_key_bytes = np::encoded_bytes<Rq>,
                               secret_key_bytes = 2 * input_bytes, ciphertext_bytes = np::rounded_bytes<Rq>;

  static void generate(Out public_key, Out secret_key, RandomSource auto& random, Draws draws) {
    Ternary g;
    pm::Poly<R3> v;
    do {
      np::sample_small(g, draw_words<Rq>(random, draws));
    } while (!pm::declassify(pm::invert(v, pm::lift<R3>(g))));
    const Input f = random_input(random, draws);
    pm::Poly<Rq> reciprocal;
    static_cast<void>(pm::invert(reciprocal, 3 * f));  // R/q is a field, and f is not zero.
    encode_keys(public_key, secret_key, times(reciprocal, g), f, v);
  }

  /// The same for Count pairs of keys, with one inversion in each ring for all of them. `public_key(i)` and
  /// `secret_key(i)` return their bytes.
  template <std::size_t Count>
  static void generate_batch(const auto& public_key, const auto& secret_key, RandomSource auto& random,
                             Draws draws) {
    std::array<Ternary, Count> g;
    std::array<pm::Poly<R3>, Count> g_mod_3, v;
    do {
      for (std::size_t i = 0; i < Count; ++i) {
        np::sample_small(g[i], draw_words<Rq>(random, draws));
        pm::lift(g_mod_3[i], g[i]);
      }
    } while (!pm::declassify(pm::invert(v, g_mod_3)));
    std::array<Input, Count> f;
    std::array<pm::Poly<Rq>, Count> tripled, reciprocals;
    for (std::size_t i = 0; i < Count; ++i) pm::scale(tripled[i], f[i] = random_input(random, draws), 3);
    static_cast<void>(pm::invert(reciprocals, tripled));  // As above.
    for (std::size_t i = 0; i < Count; ++i)
      encode_keys(public_key(i), secret_key(i), times(reciprocals[i], g[i]), f[i], v[i]);
  }

  static void encode_keys(Out public_key, Out secret_key, const PublicKey& h, const Input& f,
                          const pm::Poly<R3>& v) {
    np::encode(public_key, h);
    np::encode_small(secret_key.first(input_bytes), f);
    Ternary lifted;
    static_cast<void>(lifted.assign(pm::lift<Rq>(v)));  // It is ternary.
    np::encode_small(secret_key.last(input_bytes), lifted);
  }

  static pm::Mask decode_public(PublicKey& h, View bytes) { return np::decode(h, bytes); }

  static pm::Mask decode_secret(SecretKey& key, View bytes) {
    return np::decode_small(key.f, bytes.first(input_bytes)) &
           np::decode_small(key.v, bytes.last(input_bytes));
  }

  static Input random_input(RandomSource auto& random, Draws draws) {
    Input r;
    pm::sample_fixed_weight(r, draw_words<Rq>(random, draws));
    return r;
  }

  static Array<input_bytes> encode_input(const Input& r) {
    Array<input_bytes> bytes;
    np::encode_small(bytes, r);
    return bytes;
  }

  /// What stands for an encoded input in the confirmation and the session key.
  static Array<hash_bytes> digest(View input) { return hash(3, input); }

  static void encrypt(Out ciphertext, const Input& r, const PublicKey& h) {
    np::encode_rounded(ciphertext, times(h, r));
  }

  static Input decrypt(View ciphertext, const SecretKey& key) {
    pm::Poly<Rq> c;
    // A bad encoding will differ from the second encryption.
    static_cast<void>(np::decode_rounded(c, ciphertext));
    const pm::Poly<R3> e = pm::lift<R3>(3 * times(c, key.f));
    // The product over the integers is within ±2p, so it is exact in R/q.
    static_assert(2 * P::p < P::q / 2);
    const pm::Poly<R3> r = pm::lift<R3>(times(pm::lift<Rq>(e), key.v));

    std::array<std::int8_t, P::w> ones;
    ones.fill(1);
    Input result, fallback;
    static_cast<void>(fallback.assign(ones));           // They are within the limits.
    static_cast<void>(result.assign(pm::lift<Rq>(r)));  // Its weight is checked below.
    return pm::select(~pm::Mask::from(pm::weight(r) - P::w), result, fallback);
  }
};

/// NTRU LPRime Expand. Its inputs are 256 bits.
template <class P>
struct Lpr {
  static constexpr std::size_t bits = 256, seed_bytes = 32;

  using Rq = typename P::Rq;
  using Short = typename P::Short;
  using Input = Array<bits / 8>;
  using SecretKey = Short;
  struct PublicKey {
    View seed;
    pm::Poly<Rq> a;
  };

  static constexpr std::size_t rounded_bytes = np::rounded_bytes<Rq>, input_bytes = bits / 8,
                               public_key_bytes = seed_bytes + rounded_bytes,
                               secret_key_bytes = np::small_bytes<Rq>,
                               ciphertext_bytes = rounded_bytes + bits / 2;

  static void generate(Out public_key, Out secret_key, RandomSource auto& random, Draws draws) {
    const Out seed = public_key.first(seed_bytes);
    random.fill(seed);
    Short a;
    pm::sample_fixed_weight(a, draw_words<Rq>(random, draws));
    np::encode_rounded(public_key.last(rounded_bytes), times(generator(seed), a));
    np::encode_small(secret_key, a);
  }

  static pm::Mask decode_public(PublicKey& key, View bytes) {
    key.seed = bytes.first(seed_bytes);
    return np::decode_rounded(key.a, bytes.last(rounded_bytes));
  }

  static pm::Mask decode_secret(SecretKey& a, View bytes) { return np::decode_small(a, bytes); }

  static Input random_input(RandomSource auto& random, Draws /*draws*/) {
    Input r;
    random.fill(r);
    return r;
  }

  static Input encode_input(const Input& r) { return r; }
  static View digest(View input) { return input; }

  static void encrypt(Out ciphertext, const Input& r, const PublicKey& key) {
    Short b;
    pm::sample_fixed_weight(b, expand(hash(5, r)));
    np::encode_rounded(ciphertext.first(rounded_bytes), times(generator(key.seed), b));

    std::array<std::uint16_t, bits> message;
    for (std::size_t i = 0; i < bits; ++i)
      message[i] = static_cast<std::uint16_t>((r[i >> 3] >> (i & 7)) & 1);
    const pm::Poly<Rq> c = times(key.a, b) + half * pm::Poly<Rq>::from(message);
    for (std::size_t i = 0; i < bits / 2; ++i) {
      ciphertext[rounded_bytes + i] =
          static_cast<std::uint8_t>(top(c.centered(2 * i)) | top(c.centered(2 * i + 1)) << 4);
    }
  }

  static Input decrypt(View ciphertext, const SecretKey& a) {
    pm::Poly<Rq> b;
    // As in `Streamlined::decrypt`.
    static_cast<void>(np::decode_rounded(b, ciphertext.first(rounded_bytes)));
    std::array<std::int32_t, bits> t;
    for (std::size_t i = 0; i < bits; ++i)
      t[i] = right((ciphertext[rounded_bytes + (i >> 1)] >> (4 * (i & 1))) & 15) + 4 * int{P::w} + 1;
    const pm::Poly<Rq> difference = pm::Poly<Rq>::from(t) - times(b, a);
    Input r{};
    for (std::size_t i = 0; i < bits; ++i) {
      const unsigned negative = static_cast<std::uint16_t>(difference.centered(i)) >> 15U;
      r[i >> 3] |= static_cast<std::uint8_t>(negative << (i & 7));
    }
    return r;
  }

 private:
  static constexpr auto half = static_cast<std::int32_t>((P::q - 1) / 2);

  static std::int32_t top(std::int32_t c) { return (P::tau1 * (c + P::tau0) + (1 << 14)) >> 15; }
  static std::int32_t right(std::int32_t t) { return P::tau3 * t - P::tau2; }

  static Array<np::sample_bytes<Rq>> expand(View key) {
    Array<np::sample_bytes<Rq>> words;
    aes256_ctr(words, key, {});
    return words;
  }

  static pm::Poly<Rq> generator(View seed) {
    const auto bytes = expand(seed);
    std::array<std::uint32_t, P::p> words;
    for (std::size_t i = 0; i < P::p; ++i) {
      const std::uint8_t* const b = &bytes[4 * i];
      words[i] = b[0] | std::uint32_t{b[1]} << 8 | std::uint32_t{b[2]} << 16 | std::uint32_t{b[3]} << 24;
    }
    std::array<std::int16_t, P::p> halves;
    halves.fill(half);
    return pm::Poly<Rq>::from(words) - pm::Poly<Rq>::from(halves);
  }
};

/// The KEM that the specification builds on either core: it confirms the input, encrypts again, and rejects
/// implicitly.
template <class Inner, Draws How>
struct Algorithms {
  static constexpr std::size_t public_key_bytes = Inner::public_key_bytes,
                               secret_key_bytes = Inner::secret_key_bytes + public_key_bytes +
                                                  Inner::input_bytes + hash_bytes,
                               ciphertext_bytes = Inner::ciphertext_bytes + hash_bytes,
                               element_bytes = sizeof(pm::Poly<typename Inner::Rq>);
  static constexpr Frames frames{.generation = 20 * element_bytes,
                                 .encapsulation = 20 * element_bytes,
                                 .decapsulation = 28 * element_bytes};

  static void generate(Out public_key, Out secret_key, RandomSource auto& random) {
    Inner::generate(public_key, take(secret_key, Inner::secret_key_bytes), random, How);
    complete(secret_key, public_key, random);
  }

  /// Writes the rest of a secret key, after the inner one.
  static void complete(Out rest, View public_key, RandomSource auto& random) {
    put(rest, public_key);
    random.fill(take(rest, Inner::input_bytes));
    put(rest, hash(4, public_key));
  }

  static bool encapsulate(Out ciphertext, Out session_key, View public_key, RandomSource auto& random) {
    typename Inner::PublicKey key;
    if (!pm::declassify(Inner::decode_public(key, public_key))) return false;
    const auto r = Inner::random_input(random, How);
    const auto input = Inner::encode_input(r);
    const auto digest = Inner::digest(input);
    hide(ciphertext, r, digest, key, hash(4, public_key));
    put(session_key, hash(1, digest, ciphertext));
    return true;
  }

  static bool decapsulate(Out session_key, View secret_key, View ciphertext) {
    const View secret_part = take(secret_key, Inner::secret_key_bytes),
               public_part = take(secret_key, public_key_bytes), rho = take(secret_key, Inner::input_bytes),
               cache = secret_key;
    typename Inner::SecretKey secret;
    typename Inner::PublicKey key;
    if (!pm::declassify(Inner::decode_secret(secret, secret_part) & Inner::decode_public(key, public_part)))
      return false;

    const auto r = Inner::decrypt(ciphertext.first(Inner::ciphertext_bytes), secret);
    auto input = Inner::encode_input(r);
    Array<ciphertext_bytes> again;
    hide(again, r, Inner::digest(input), key, cache);
    const pm::Mask valid = same_bytes(again, ciphertext);
    replace_unless(valid, input, rho);
    put(session_key, hash(static_cast<std::uint8_t>(valid.bits() & 1), Inner::digest(input), ciphertext));
    return true;
  }

 private:
  /// `cache` is Hash_4 of the public key.
  static void hide(Out ciphertext, const typename Inner::Input& r, View digest,
                   const typename Inner::PublicKey& key, View cache) {
    Inner::encrypt(take(ciphertext, Inner::ciphertext_bytes), r, key);
    put(ciphertext, hash(2, digest, cache));
  }
};

/// P is a parameter set, such as `polymul::ntru_prime::Sntrup761`.
template <class P, Draws How = Draws::batched>
struct StreamlinedCore : KemCore<Algorithms<Streamlined<P>, How>> {
  using Whole = Algorithms<Streamlined<P>, How>;

  /// Generates many pairs of keys, each much sooner than one alone.
  template <std::size_t Count>
  static void generate_batch(std::array<Array<Whole::public_key_bytes>, Count>& public_keys,
                             std::array<Array<Whole::secret_key_bytes>, Count>& secret_keys,
                             RandomSource auto& random) {
    constexpr std::size_t inner_bytes = Streamlined<P>::secret_key_bytes;
    leaving_no_trace<Whole::frames.generation + 6 * Count * sizeof(pm::Poly<typename P::Rq>)>([&] {
      Streamlined<P>::template generate_batch<Count>(
          [&](std::size_t i) { return Out(public_keys[i]); },
          [&](std::size_t i) { return Out(secret_keys[i]).first(inner_bytes); }, random, How);
      for (std::size_t i = 0; i < Count; ++i)
        Whole::complete(Out(secret_keys[i]).subspan(inner_bytes), public_keys[i], random);
    });
  }
};

/// The same for one such as `polymul::ntru_prime::Ntrulpr761`.
template <class P, Draws How = Draws::batched>
using LprCore = KemCore<Algorithms<Lpr<P>, How>>;

}  // namespace schemes::ntru_prime
