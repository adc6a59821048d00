// ML-KEM on arrays. The names and the numbers of algorithms are those of FIPS 203. An example, which has had
// no audit.
#pragma once

#include <polymul/operations/lists.hpp>
#include <polymul/schemes/ml_kem.hpp>

#include "core.hpp"
#include "uniform_matrix.hpp"

namespace schemes::ml_kem {

namespace pm = polymul;
using pm::ml_kem::Ntt;
using pm::ml_kem::Rq;
using Poly = pm::Poly<Rq>;
using Seed = From<32>;

/// Returns the jobs that set each entry to SamplePolyCBD(PRF(seed, counter)), with counters from `first` on.
template <std::int64_t Eta, std::size_t Count>
auto sampling_cbd(std::array<pm::Small<Rq, Eta>, Count>& entries, View seed, std::size_t first) {
  const auto start = [=](std::size_t i) {
    return keccak::Job{.function = keccak::shake(256),
                       .length = 64 * Eta,
                       .first = seed,
                       .index = first + i,
                       .index_bytes = 1};
  };
  const auto sample = [&](std::size_t i, View bytes) {
    pm::sample_binomial<Eta>(entries[i], bytes);
    return std::size_t{0};
  };
  return keccak::Jobs{Count, start, sample};
}

template <class P>
struct Algorithms {
  static constexpr std::size_t k = P::k, vector_bytes = 384 * k, public_key_bytes = vector_bytes + 32,
                               secret_key_bytes = vector_bytes + public_key_bytes + 64,
                               ciphertext_bytes = 32 * (P::du * k + P::dv);
  using Vector = std::array<Ntt, k>;
  using Matrix = UniformMatrix<Ntt, k, k, 12, 12>;

  /// What K-PKE.Encrypt draws from its seed r.
  struct Noise {
    std::array<typename P::Secret, k> y;
    std::array<typename P::Noise, k + 1> e;  ///< e1, and then e2.
  };

  static constexpr Frames frames{sizeof(Matrix) + sizeof(Noise) + (k + 1) * sizeof(Poly) + ciphertext_bytes};

  /// Returns whether every coefficient was below q. Any other is reduced.
  static pm::Mask decode(Vector& v, View bytes) {
    pm::Mask canonical = ~pm::Mask();
    for (std::size_t i = 0; i < k; ++i)
      canonical = canonical & pm::unpack<12>(v[i].residues(), part<384>(bytes, i));
    return canonical;
  }

  /// Algorithm 13, K-PKE.KeyGen.
  static void pke_generate(Out ek, Out dk, Seed d) {
    Array<64> seeds;
    sha3_512(seeds, {d, std::array{static_cast<std::uint8_t>(k)}});
    const View rho = part<32>(seeds, 0), sigma = part<32>(seeds, 1);
    Matrix a_hat(rho);
    std::array<typename P::Secret, k> s, e;
    keccak::run({a_hat.expansion(), sampling_cbd(s, sigma, 0), sampling_cbd(e, sigma, k)});

    Vector s_hat;
    for (std::size_t i = 0; i < k; ++i) {
      pm::to_ntt(s_hat[i], s[i]);
      pm::pack<12>(part<384>(dk, i), s_hat[i].residues());
    }
    Ntt t_hat, e_hat;
    for (std::size_t i = 0; i < k; ++i) {
      pm::dot(t_hat, a_hat.row(i), s_hat);
      pm::to_ntt(e_hat, e[i]);
      pm::pack<12>(part<384>(ek, i), (t_hat += e_hat).residues());
    }
    std::ranges::copy(rho, ek.last(32).begin());
  }

  /// Algorithm 14, K-PKE.Encrypt, after its sampling. Its matrix is transposed. Returns the verdict of
  /// `decode` on ek.
  static pm::Mask pke_encrypt(Out c, View ek, View m, Matrix& a_hat, const Noise& noise) {
    Vector y_hat;
    for (std::size_t i = 0; i < k; ++i) pm::to_ntt(y_hat[i], noise.y[i]);
    Ntt product;
    Poly& u = product.residues();  // Each inverse transform works in place.
    for (std::size_t i = 0; i < k; ++i) {
      pm::dot(product, a_hat.row(i), y_hat);
      pm::from_ntt(u, product);
      pm::pack_compressed<P::du>(part<32 * P::du>(c, i), u += noise.e[i]);
    }
    Vector& t_hat = a_hat.spare_row();
    const pm::Mask canonical = decode(t_hat, ek);
    pm::dot(product, t_hat, y_hat);
    Poly &v = u, &mu = y_hat[0].residues();
    pm::from_ntt(v, product);
    pm::unpack_decompressed<1>(mu, m);
    pm::pack_compressed<P::dv>(c.last(32 * P::dv), (v += noise.e[k]) += mu);
    return canonical;
  }

  /// Algorithm 15, K-PKE.Decrypt. It has a frame of its own, which encryption then takes over.
  [[gnu::noinline]] static void pke_decrypt(Out m, View dk, View c) {
    Vector u_hat, s_hat;
    for (std::size_t i = 0; i < k; ++i) {
      Poly& u = u_hat[i].residues();
      pm::unpack_decompressed<P::du>(u, part<32 * P::du>(c, i));
      pm::to_ntt(u_hat[i], u);
    }
    static_cast<void>(decode(s_hat, dk));  // FIPS 203 reduces these, and checks nothing.
    pm::dot(u_hat[0], s_hat, u_hat);
    Poly &w = s_hat[0].residues(), &v = s_hat[1].residues();
    pm::from_ntt(w, u_hat[0]);
    pm::unpack_decompressed<P::dv>(v, c.last(32 * P::dv));
    pm::pack_compressed<1>(m, v -= w);
  }

  /// The check of section 7.2.
  static bool check_encapsulation_key(From<public_key_bytes> ek) {
    Vector t_hat;
    return pm::declassify(decode(t_hat, ek));
  }

  /// The check of section 7.3.
  static bool check_decapsulation_key(From<secret_key_bytes> dk) {
    Array<32> h;
    sha3_256(h, {dk.subspan(vector_bytes, public_key_bytes)});
    return pm::declassify(same_bytes(h, dk.last(64).first(32)));
  }

  /// Algorithm 16, ML-KEM.KeyGen_internal.
  static void generate(Out ek, Out dk, Seed d, Seed z) {
    pke_generate(ek, take(dk, vector_bytes), d);
    put(dk, ek);
    sha3_256(take(dk, 32), {ek});
    put(dk, z);
  }

  /// Algorithm 17, ML-KEM.Encaps_internal, with the check of its key.
  static bool encapsulate(Out c, Out key, View ek, Seed m) {
    Matrix a_hat(ek.last(32), true);
    Array<32> h;
    keccak::run({keccak::hashing(keccak::sha3(256), h, ek), a_hat.expansion()});
    Array<64> key_and_r;
    sha3_512(key_and_r, {m, h});
    Noise noise;
    const View r = part<32>(key_and_r, 1);
    keccak::run({sampling_cbd(noise.y, r, 0), sampling_cbd(noise.e, r, k)});
    put(key, part<32>(key_and_r, 0));
    return pm::declassify(pke_encrypt(c, ek, m, a_hat, noise));
  }

  /// Algorithm 18, ML-KEM.Decaps_internal, with the check of its key.
  static bool decapsulate(Out key, View dk, View c) {
    Array<32> m;
    pke_decrypt(m, dk, c);
    return confirm(key, dk, c, m);
  }

  /// Algorithm 19, ML-KEM.KeyGen.
  static void generate(Out ek, Out dk, RandomSource auto& random) {
    Array<32> d, z;
    random.fill(d);
    random.fill(z);
    generate(ek, dk, d, z);
  }

  /// Algorithm 20, ML-KEM.Encaps.
  static bool encapsulate(Out c, Out key, View ek, RandomSource auto& random) {
    Array<32> m;
    random.fill(m);
    return encapsulate(c, key, ek, Seed(m));
  }

 private:
  /// The rest of algorithm 18, from line 6 on.
  [[gnu::noinline]] static bool confirm(Out key, View dk, View c, View m) {
    const View ek = dk.subspan(vector_bytes, public_key_bytes), h = dk.last(64).first(32), z = dk.last(32);
    Array<64> key_and_r;
    sha3_512(key_and_r, {m, h});
    const View r = part<32>(key_and_r, 1);
    Array<32> true_h, rejection_key;
    Matrix a_hat(ek.last(32), true);
    Noise noise;
    keccak::run({keccak::hashing(keccak::sha3(256), true_h, ek),
                 keccak::hashing(keccak::shake(256), rejection_key, z, c), a_hat.expansion(),
                 sampling_cbd(noise.y, r, 0), sampling_cbd(noise.e, r, k)});
    if (!pm::declassify(same_bytes(h, true_h))) return false;

    Array<ciphertext_bytes> again;
    static_cast<void>(pke_encrypt(again, ek, m, a_hat, noise));  // As in `pke_decrypt`.
    std::ranges::copy(part<32>(key_and_r, 0), key.begin());
    reject_unless_equal(c, again, key, rejection_key);
    return true;
  }
};

/// P is a parameter set, such as `polymul::ml_kem::MlKem768`. In the place of a source of random bytes,
/// `generate` takes the seeds d and z, and `encapsulate` takes m.
template <class P>
using Core = KemCore<Algorithms<P>>;

}  // namespace schemes::ml_kem
