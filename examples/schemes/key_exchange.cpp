#include "key_exchange.hpp"

#include <polymul/operations/ntt_sums.hpp>
#include <polymul/operations/packing.hpp>
#include <polymul/operations/rounding.hpp>
#include <polymul/operations/sampling.hpp>
#include <polymul/values/arithmetic.hpp>

#include "keccak.hpp"
#include "on_vectors.hpp"

namespace schemes::key_exchange {
namespace {

namespace pm = polymul;

constexpr std::size_t n = 1024, seed_bytes = 32, key_bits = n / 4;
constexpr int q = 12289, q_bits = 14, hint_bits = 2, eta = 12;

using Rq = pm::Ring<q, pm::negacyclic(n)>;
using Poly = pm::Poly<Rq>;
using Noise = pm::Small<Rq, eta>;
using Ntt = pm::Ntt<Rq, 7, 10>;
using Hints = pm::Poly<pm::WithModulus<Rq, pm::pow2(hint_bits)>>;

using Seed = std::array<std::uint8_t, seed_bytes>;
using Integers = std::array<int, n>;

constexpr std::size_t polynomial_bytes = pm::packed_bytes<Rq, q_bits>;
static_assert(offer_bytes == polynomial_bytes + seed_bytes);
static_assert(response_bytes == polynomial_bytes + pm::packed_bytes<Rq, hint_bits>);

/// Returns ⌊x/q⌋ for 0 ≤ x < 2^20. Not `x / q`, whose time may depend on x.
int divide_by_q(int x) {
  constexpr std::int64_t reciprocal = (std::int64_t{1} << 40) / q + 1;
  return static_cast<int>(x * reciprocal >> 40);
}

int magnitude(int x) { return (x ^ x >> 31) - (x >> 31); }

/// Returns 1 if a > b, and otherwise 0.
int exceeds(int a, int b) { return (b - a) >> 31 & 1; }

/// The public a is drawn as a transform, from the low 14 bits of each two bytes.
Ntt generate_a(View seed) {
  keccak::Stream stream(keccak::shake(128), {seed});
  Array<keccak::shake(128).rate> block;
  Ntt a;
  for (std::size_t filled = 0; filled < n;) {
    stream.read(block);
    filled = pm::sample_uniform<q_bits, 16>(a.residues(), block, filled);
  }
  return a;
}

/// Draws polynomial i from the seed and the byte i. They are hashed side by side, a quarter of one at a time.
template <std::size_t Count>
std::array<Noise, Count> sample(View seed) {
  constexpr std::size_t length = pm::binomial_bytes<Rq, eta>, piece = length / 4;
  std::array<Array<length>, Count> bytes;
  std::array<Out, Count> rests;
  const auto start = [&](std::size_t i) {
    rests[i] = bytes[i];
    return keccak::Job{
        .function = keccak::shake(256), .length = piece, .first = seed, .index = i, .index_bytes = 1};
  };
  const auto append = [&](std::size_t i, View more) {
    put(rests[i], more);
    return rests[i].empty() ? 0 : piece;
  };
  keccak::run({keccak::Jobs{Count, start, append}});
  std::array<Noise, Count> noise;
  for (std::size_t i = 0; i < Count; ++i) pm::sample_binomial<eta>(noise[i], bytes[i]);
  return noise;
}

/// Both use the first `polynomial_bytes`.
void encode(Out out, const Ntt& a) { pm::pack<q_bits>(out.first(polynomial_bytes), a.residues()); }
bool decode(Ntt& a, View bytes) {
  return pm::declassify(pm::unpack<q_bits>(a.residues(), bytes.first(polynomial_bytes)));
}

/// The entries that belong to bit i of the key.
Quadruple quadruple(const Integers& a, std::size_t i) {
  return {a[i], a[i + key_bits], a[i + 2 * key_bits], a[i + 3 * key_bits]};
}

Hints make_hints(const Poly& noisy, const Seed& dither) {
  Integers v, r;
  noisy.copy_to(v);
  for (std::size_t i = 0; i < key_bits; ++i) {
    const Quadruple hints = help_reconcile(quadruple(v, i), dither[i / 8] >> i % 8 & 1);
    for (std::size_t j = 0; j < 4; ++j) r[i + j * key_bits] = hints[j];
  }
  return Hints::from(r);
}

void shared_secret(Out key, const Poly& noisy, const Hints& hints) {
  Integers v, r;
  noisy.copy_to(v);
  hints.copy_to(r);
  std::ranges::fill(key, std::uint8_t{0});
  for (std::size_t i = 0; i < key_bits; ++i)
    key[i / 8] |= static_cast<std::uint8_t>(reconcile(quadruple(v, i), quadruple(r, i)) << i % 8);
  sha3_256(key, {key});
}

/// The three steps, as those of a KEM.
struct Algorithms {
  static constexpr std::size_t public_key_bytes = offer_bytes, secret_key_bytes = polynomial_bytes,
                               ciphertext_bytes = response_bytes;
  static constexpr Frames frames{30 * sizeof(Poly)};

  static void generate(Out message, Out secret, Random& random) {
    const Out seed = message.last(seed_bytes);
    random.fill(seed);
    publish(seed);  // It ends her message.
    Seed noise_seed;
    random.fill(noise_seed);
    const auto [s, e] = sample<2>(noise_seed);
    const Ntt s_hat = Ntt::from(s);
    encode(message, generate_a(seed) * s_hat + Ntt::from(e));
    encode(secret, s_hat);
  }

  static bool encapsulate(Out response, Out key, View message, Random& random) {
    Ntt b;
    if (!decode(b, message)) return false;
    Seed noise_seed, dither;
    random.fill(noise_seed);
    shake256(dither, {noise_seed, Array<1>{3}});
    const auto [s, e1, e2] = sample<3>(noise_seed);
    const Ntt s_hat = Ntt::from(s);
    encode(response, generate_a(message.last(seed_bytes)) * s_hat + Ntt::from(e1));
    const Poly v = (b * s_hat).to_poly() + e2;
    const Hints r = make_hints(v, dither);
    pm::pack<hint_bits>(response.subspan(polynomial_bytes), r);
    shared_secret(key, v, r);
    return true;
  }

  static bool decapsulate(Out key, View secret, View response) {
    Ntt s, u;
    if (!decode(s, secret) || !decode(u, response)) return false;
    Hints r;
    pm::unpack<hint_bits>(r, response.subspan(polynomial_bytes));
    shared_secret(key, (u * s).to_poly(), r);
    return true;
  }
};

using Steps = OnVectors<KemCore<Algorithms>>;

}  // namespace

Quadruple help_reconcile(const Quadruple& v, int dither) {
  // D̃4 is Z^4 and Z^4 + (½, ½, ½, ½). The point x is in units of 1/2q, so `halves` is the floor of its
  // double.
  Quadruple halves;
  int distance = 0;
  for (std::size_t j = 0; j < 4; ++j) {
    const int x = 8 * v[j] + 4 * dither;
    halves[j] = divide_by_q(x);
    distance += magnitude(x - 2 * q * ((halves[j] + 1) >> 1));
  }
  // The nearest point of Z^4 wins if it is less than 1 away in the 1-norm.
  const int whole = exceeds(2 * q, distance);
  const auto nearest = [&](std::size_t j) { return (halves[j] + whole) >> 1; };
  return {(nearest(0) - nearest(3)) & 3, (nearest(1) - nearest(3)) & 3, (nearest(2) - nearest(3)) & 3,
          (2 * nearest(3) + 1 - whole) & 3};
}

int reconcile(const Quadruple& v, const Quadruple& hints) {
  // In units of 1/8q. Adding the whole number 2 keeps x positive.
  int distance = 0;
  for (std::size_t j = 0; j < 4; ++j) {
    const int x = 16 * q + 8 * v[j] - q * (hints[3] + (j < 3 ? 2 * hints[j] : 0));
    distance += magnitude(x - 8 * q * ((divide_by_q(x) + 4) >> 3));
  }
  return exceeds(distance, 8 * q);
}

KeyPair offer(Random& random) { return Steps::generate<Random&>(random); }

std::optional<Encapsulation> respond(View message, Random& random) {
  return Steps::encapsulate<Random&>(message, random);
}

std::optional<Bytes> finish(View secret, View message) { return Steps::decapsulate(secret, message); }

}  // namespace schemes::key_exchange
