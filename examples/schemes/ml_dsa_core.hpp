// ML-DSA on arrays. The names and the numbers of algorithms are those of FIPS 204. An example, which has had
// no audit.
#pragma once

#include <polymul/values/compare.hpp>

#include "core.hpp"
#include "ml_dsa_message.hpp"
#include "ml_dsa_parts.hpp"
#include "uniform_matrix.hpp"

namespace schemes::ml_dsa {

using Seed = From<32>;

/// P is a parameter set, such as `polymul::ml_dsa::MlDsa65`. No output may overlap an input.
template <class P>
class Core {
  static constexpr std::size_t k = P::k, l = P::l;
  static constexpr int s_bits = bit_length(2 * P::eta), t1_bits = bit_length(Rq::modulus - 1) - P::d,
                       t0_top = 1 << (P::d - 1), z_bits = 1 + bit_length(P::gamma1 - 1),
                       w1_bits = bit_length(P::HighBits::ring::modulus - 1);

 public:
  static constexpr std::size_t public_key_bytes = 32 + 32 * k * t1_bits,
                               secret_key_bytes = 128 + 32 * ((l + k) * s_bits + k * P::d),
                               signature_bytes = P::lambda / 4 + 32 * l * z_bits + P::omega + k;

  static void generate(Into<public_key_bytes> pk, Into<secret_key_bytes> sk, Seed xi) {
    leaving_no_trace<sizeof(Matrix) + sizeof(SecretSamples<P>) + (l + 6) * sizeof(Poly)>(
        [&] { generate_internal(pk, sk, xi); });
  }

  /// `rnd` is random, or zeros for the deterministic variant. False refuses a key with a bad encoding or a
  /// message that is not valid, and leaves zeros.
  [[nodiscard]] static bool sign(Into<signature_bytes> signature, From<secret_key_bytes> sk,
                                 const Message& message, Seed rnd) {
    const bool good = message.valid && leaving_no_trace<sizeof(Signer) + 7 * sizeof(Poly)>(
                                           [&] { return sign_internal(signature, sk, message, rnd); });
    if (!good) pm::wipe(signature);
    return good;
  }

  /// Algorithm 8, ML-DSA.Verify_internal.
  [[nodiscard]] static bool verify(From<public_key_bytes> pk, const Message& message,
                                   From<signature_bytes> signature) {
    View rest = signature;
    const View c_tilde = take(rest, P::lambda / 4);
    std::array<Ntt, l> z_hat;
    Poly w;
    for (Ntt& entry : z_hat) {
      pm::unpack_centered<z_bits, P::gamma1>(w, take(rest, 32 * z_bits));  // Any bits are a coefficient.
      if (!pm::declassify(pm::within(w, P::gamma1 - P::beta - 1))) return false;
      pm::to_ntt<pm::Public>(entry, w);
    }
    std::array<Hint, k> h;
    if (!message.valid || !unpack_hints(h, rest, P::omega)) return false;

    Matrix a_hat(pk.first(32));
    Hash tr{}, mu;
    auto key_hashing = keccak::hashing(keccak::shake(256), tr, pk);
    key_hashing.count = message.is_external ? 0 : 1;
    keccak::run({key_hashing, a_hat.expansion()});
    message.hash(mu, tr);

    typename P::Challenge c;
    sample_in_ball<P>(c, c_tilde);
    Ntt scaled_c_hat, w_hat, t1_hat;
    pm::scale(w, c, -(1 << P::d));
    pm::to_ntt<pm::Public>(scaled_c_hat, w);
    typename P::HighBits high;
    Commitment w1;
    for (std::size_t i = 0; i < k; ++i) {
      pm::unpack<t1_bits>(w, part<32 * t1_bits>(pk.subspan(32), i));  // Any bits are a coefficient.
      pm::to_ntt<pm::Public>(t1_hat, w);
      pm::dot<pm::Public>(w_hat, a_hat.row(i), z_hat);
      pm::multiply_add<pm::Public>(w_hat, scaled_c_hat, t1_hat, w_hat);
      pm::from_ntt<pm::Public>(w, w_hat);
      pm::ml_dsa::use_hint<P>(high, h[i], w);
      pm::pack<w1_bits>(part<32 * w1_bits>(w1, i), high);
    }
    Array<P::lambda / 4> expected;
    shake256(expected, {mu, w1});
    return std::ranges::equal(c_tilde, expected);
  }

 private:
  using Matrix = UniformMatrix<Ntt, k, l, 23, 24>;
  using Commitment = Array<32 * k * w1_bits>;  ///< w1Encode(w1).

  /// Algorithm 6, ML-DSA.KeyGen_internal.
  static void generate_internal(Out pk, Out sk, Seed xi) {
    Array<128> seeds;
    shake256(seeds, {xi, Array<2>{k, l}});
    const View rho = View(seeds).first(32), rho_prime = View(seeds).subspan(32, 64),
               key = View(seeds).last(32);
    std::ranges::copy(rho, pk.begin());
    Matrix a_hat(rho);
    SecretSamples<P> samples;
    keccak::run({a_hat.expansion(), samples.expansion(rho_prime)});

    put(sk, rho);
    put(sk, key);
    const Out tr = take(sk, 64), packed_t0 = sk.last(32 * k * P::d);
    typename P::Secret s;
    const auto next_secret = [&](std::size_t i) -> const auto& {
      pm::ml_dsa::from_half_bytes<P>(s, samples.entries[i]);
      pm::pack_centered<s_bits, P::eta>(part<32 * s_bits>(sk, i), s);
      return s;
    };
    std::array<Ntt, l> s1_hat;
    for (std::size_t i = 0; i < l; ++i) pm::to_ntt(s1_hat[i], next_secret(i));
    Ntt t_hat;
    Poly t, t1;
    typename P::Remainder t0;
    for (std::size_t i = 0; i < k; ++i) {
      pm::dot(t_hat, a_hat.row(i), s1_hat);
      pm::from_ntt(t, t_hat);
      pm::split_bits<1 << P::d>(t1, t0, t += next_secret(l + i));
      static_cast<void>(pm::pack<t1_bits>(part<32 * t1_bits>(pk.subspan(32), i), t1));        // It fits.
      static_cast<void>(pm::pack_centered<P::d, t0_top>(part<32 * P::d>(packed_t0, i), t0));  // So does this.
    }
    shake256(tr, {pk});
  }

  /// What the attempts at one signature share, and the values of the latest.
  struct Signer {
    /// Algorithm 25, skDecode, but for t0. It is needed so seldom that it stays packed.
    explicit Signer(View sk)
        : a_hat(take(sk, 32)), key(take(sk, 32)), tr(take(sk, 64)), packed_t0(sk.last(32 * k * P::d)) {
      typename P::Secret entry;
      for (auto& factor : s) {
        is_good = is_good & pm::unpack_centered<s_bits, P::eta>(entry, take(sk, 32 * s_bits));
        factor.assign(entry);
      }
    }

    /// One turn of the loop in algorithm 7, given y. Which test rejects it becomes public, which shows
    /// nothing of the key.
    bool attempt(Out signature) {
      pm::matvec(w, a_hat.rows(), y);
      typename P::HighBits high;
      Commitment w1;
      for (std::size_t i = 0; i < k; ++i) {
        pm::ml_dsa::high_bits<P>(high, w[i]);
        pm::pack<w1_bits>(part<32 * w1_bits>(w1, i), high);
      }
      const Out c_tilde = take(signature, P::lambda / 4);
      shake256(c_tilde, {mu, w1});
      // A signature holds it. That of a rejected attempt is a hash of high bits that are never shown.
      publish(c_tilde);
      typename P::Challenge c;
      sample_in_ball<P>(c, c_tilde);

      const typename P::ChallengeFactor c_factor(c);
      typename P::LowBits r0;
      for (std::size_t i = 0; i < k; ++i) {
        pm::ml_dsa::subtract_product(w[i], w[i], c_factor, s[l + i]);
        pm::ml_dsa::low_bits<P>(r0, w[i]);
        if (!pm::declassify(pm::within(r0, P::gamma2 - P::beta - 1))) return false;
      }
      for (std::size_t i = 0; i < l; ++i) {
        Poly& z = y[i];
        pm::ml_dsa::add_product(z, z, c_factor, s[i]);
        if (!pm::declassify(pm::within(z, P::gamma1 - P::beta - 1))) return false;
        static_cast<void>(
            pm::pack_centered<z_bits, P::gamma1>(take(signature, 32 * z_bits), z));  // So it fits.
      }
      return make_hints(signature, c);
    }

    /// It takes the place of y, which has been packed.
    bool make_hints(Out out, const typename P::Challenge& c) {
      const typename P::WideChallengeFactor c_factor(c);
      typename P::Remainder t0;
      typename P::RemainderFactor t0_factor;
      Poly& ct0 = y[0];
      std::array<Hint, k> h;
      std::size_t ones = 0;
      for (std::size_t i = 0; i < k; ++i) {
        pm::unpack_centered<P::d, t0_top>(t0, part<32 * P::d>(packed_t0, i));  // Any bits are a coefficient.
        t0_factor.assign(t0);
        pm::ml_dsa::multiply(ct0, c_factor, t0_factor);
        if (!pm::declassify(pm::within(ct0, P::gamma2 - 1))) return false;
        // The standard's MakeHint(-ct0, w - cs2 + ct0) compares the high bits of the same two values.
        ones += pm::ml_dsa::make_hint<P>(h[i], ct0, w[i]);
      }
      if (pm::declassify(pm::Mask::from(static_cast<std::uint32_t>(P::omega - ones) >> 31))) return false;
      publish(h);  // The attempt has succeeded, and the signature holds them.
      pack_hints(out, h, P::omega);
      return true;
    }

    UniformMatrix<Ntt, k, l, 23, 24, true> a_hat;
    View key, tr, packed_t0;
    std::array<typename P::SecretFactor, l + k> s;  ///< s1, and then s2.
    pm::Mask is_good = ~pm::Mask();                 ///< False if one of those has a coefficient beyond ±η.
    Hash mu;
    std::array<Poly, l> y;
    std::array<Poly, k> w;
  };

  /// Algorithm 7, ML-DSA.Sign_internal.
  static bool sign_internal(Out signature, View sk, const Message& message, Seed rnd) {
    Signer signer(sk);
    if (!pm::declassify(signer.is_good)) return false;
    message.hash(signer.mu, signer.tr);
    Hash mask_seed;
    shake256(mask_seed, {signer.key, rnd, signer.mu});
    keccak::run({signer.a_hat.expansion(), sampling_mask<P>(signer.y, mask_seed, 0)});
    // Past 16 bits the counter would repeat its masks. No generated key comes near that.
    for (std::size_t kappa = l; !signer.attempt(signature); kappa += l) {
      if (kappa + l > 1 << 16) return false;
      keccak::run({sampling_mask<P>(signer.y, mask_seed, kappa)});
    }
    return true;
  }
};

}  // namespace schemes::ml_dsa
