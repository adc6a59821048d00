// Whole schemes against PQClean's AVX2 code, from end to end. Each side draws its random bytes from the
// operating system, and takes AES and SHA-512 from OpenSSL. Ours go through the interface on vectors, and
// wipe their secrets.
#include <sys/random.h>

#include <cstdlib>

#include <polymul/polymul.hpp>

#include "../../examples/schemes/key_exchange.hpp"
#include "../../examples/schemes/ml_dsa.hpp"
#include "../../examples/schemes/ntru_prime.hpp"
#include "../../examples/schemes/ntru_prime_core.hpp"
#include "../../examples/schemes/symmetric.hpp"
#include "../race.hpp"

using Byte = std::uint8_t;
using Generate = int(Byte* pk, Byte* sk);
using Encapsulate = int(Byte* ct, Byte* ss, const Byte* pk);
using Decapsulate = int(Byte* ss, const Byte* ct, const Byte* sk);

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier): the peers' names
extern "C" {
Generate PQCLEAN_MLKEM768_AVX2_crypto_kem_keypair, PQCLEAN_SNTRUP761_AVX2_crypto_kem_keypair,
    PQCLEAN_NTRULPR761_AVX2_crypto_kem_keypair, PQCLEAN_NTRUHPS2048677_AVX2_crypto_kem_keypair,
    PQCLEAN_NTRUHRSS701_AVX2_crypto_kem_keypair, PQCLEAN_SABER_AVX2_crypto_kem_keypair,
    PQCLEAN_MLDSA65_AVX2_crypto_sign_keypair;
Encapsulate PQCLEAN_MLKEM768_AVX2_crypto_kem_enc, PQCLEAN_SNTRUP761_AVX2_crypto_kem_enc,
    PQCLEAN_NTRULPR761_AVX2_crypto_kem_enc, PQCLEAN_NTRUHPS2048677_AVX2_crypto_kem_enc,
    PQCLEAN_NTRUHRSS701_AVX2_crypto_kem_enc, PQCLEAN_SABER_AVX2_crypto_kem_enc;
Decapsulate PQCLEAN_MLKEM768_AVX2_crypto_kem_dec, PQCLEAN_SNTRUP761_AVX2_crypto_kem_dec,
    PQCLEAN_NTRULPR761_AVX2_crypto_kem_dec, PQCLEAN_NTRUHPS2048677_AVX2_crypto_kem_dec,
    PQCLEAN_NTRUHRSS701_AVX2_crypto_kem_dec, PQCLEAN_SABER_AVX2_crypto_kem_dec;
int PQCLEAN_MLDSA65_AVX2_crypto_sign_signature_ctx(Byte* signature, std::size_t* signature_size,
                                                   const Byte* message, std::size_t message_size,
                                                   const Byte* context, std::size_t context_size,
                                                   const Byte* sk);
int PQCLEAN_MLDSA65_AVX2_crypto_sign_verify_ctx(const Byte* signature, std::size_t signature_size,
                                                const Byte* message, std::size_t message_size,
                                                const Byte* context, std::size_t context_size,
                                                const Byte* pk);

// The linker puts these in the place of the peer's own, which are plain C.
void __wrap_sha512(Byte* out, const Byte* in, std::size_t size) { schemes::sha512({out, 64}, {{in, size}}); }
int __wrap_PQCLEAN_NTRULPR761_AVX2_crypto_stream_aes256ctr(Byte* out, std::size_t size, const Byte* nonce,
                                                           const Byte* key) {
  schemes::aes256_ctr({out, size}, {key, 32}, {nonce, 12});
  return 0;
}
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

namespace {

using schemes::Bytes;

[[noreturn]] void stop(const std::string& cause) {
  fmt::print(stderr, "{}\n", cause);
  std::exit(1);
}

class SystemRandom final : public schemes::Random {
 public:
  void fill(std::span<Byte> out) override {
    while (!out.empty()) {
      const ssize_t count = getrandom(out.data(), out.size(), 0);
      if (count <= 0) stop("the operating system gives no random bytes");
      out = out.subspan(static_cast<std::size_t>(count));
    }
  }
};

class Table {
 public:
  explicit Table(std::string_view filter) : filter_(filter) {
    fmt::print("| Operation | Ours, µs | PQClean, µs | Speed-up |\n| --- | --: | --: | --: |\n");
  }

  /// A round has at least `fewest` calls. There may be no peer.
  void add(const std::string& name, const race::Timer& ours, const race::Timer& theirs, int fewest = 1) {
    if (name.find(filter_) == std::string::npos) return;
    const race::Result result = race::run({.name = name,
                                           .rival = "",
                                           .ours = ours,
                                           .theirs = theirs ? theirs : ours,
                                           .agree = {},
                                           .rounds = 201,
                                           .fewest = fewest});
    const std::string beside =
        theirs ? fmt::format("{:.1f} | {:.2f}", result.theirs / 1000, result.ratio) : "|";
    fmt::print("| {} | {:.1f} | {} |\n", name, result.ours / 1000, beside);
    empty_ = false;
  }

  bool empty() const { return empty_; }

 private:
  std::string_view filter_;
  bool empty_ = true;
};

template <class Scheme>
Scheme named(const std::vector<Scheme>& family, const std::string& name) {
  for (const Scheme& scheme : family) {
    if (scheme.name == name) return scheme;
  }
  stop("there is no example named " + name);
}

void race_kem(Table& table, const schemes::Kem& kem, Generate* generate, Encapsulate* encapsulate,
              Decapsulate* decapsulate) {
  SystemRandom random;
  const schemes::KeyPair keys = kem.generate(random);
  const Bytes &pk = keys.public_key, &sk = keys.secret_key;
  const auto sent = kem.encapsulate(pk, random);
  if (!sent) stop(kem.name + " refuses its own key");
  const Bytes& ct = sent->ciphertext;
  Bytes their_pk = pk, their_sk = sk, their_ct = ct, their_ss(sent->shared_secret.size());
  decapsulate(their_ss.data(), ct.data(), sk.data());
  const bool they_agree = their_ss == sent->shared_secret;
  generate(their_pk.data(), their_sk.data());
  encapsulate(their_ct.data(), their_ss.data(), their_pk.data());
  if (!they_agree || kem.decapsulate(their_sk, their_ct) != their_ss)
    stop(kem.name + ": PQClean gives a different result");

  table.add(kem.name + ", key generation", race::timer([&] { kem.generate(random); }),
            race::timer([&] { generate(their_pk.data(), their_sk.data()); }));
  table.add(kem.name + ", encapsulation", race::timer([&] { kem.encapsulate(pk, random); }),
            race::timer([&] { encapsulate(their_ct.data(), their_ss.data(), pk.data()); }));
  table.add(kem.name + ", decapsulation", race::timer([&] { kem.decapsulate(sk, ct); }),
            race::timer([&] { decapsulate(their_ss.data(), ct.data(), sk.data()); }));
}

void race_ml_dsa(Table& table) {
  SystemRandom random;
  const schemes::MlDsa dsa = named(schemes::ml_dsa_sets(), "ml-dsa-65");
  const schemes::KeyPair keys = dsa.generate(random);
  const Bytes &pk = keys.public_key, &sk = keys.secret_key, message(32, 1);
  const auto signature = dsa.sign(sk, message, {}, random);
  if (!signature) stop(dsa.name + " refuses its own key");
  Bytes their_pk = pk, their_sk = sk, their_signature = *signature;
  const auto they_sign = [&] {
    std::size_t size = 0;
    PQCLEAN_MLDSA65_AVX2_crypto_sign_signature_ctx(their_signature.data(), &size, message.data(),
                                                   message.size(), nullptr, 0, sk.data());
  };
  const auto they_verify = [&] {
    return PQCLEAN_MLDSA65_AVX2_crypto_sign_verify_ctx(signature->data(), signature->size(), message.data(),
                                                       message.size(), nullptr, 0, pk.data()) == 0;
  };
  they_sign();
  if (!they_verify() || !dsa.verify(pk, message, {}, their_signature))
    stop(dsa.name + ": PQClean gives a different result");

  table.add(dsa.name + ", key generation", race::timer([&] { dsa.generate(random); }),
            race::timer([&] { PQCLEAN_MLDSA65_AVX2_crypto_sign_keypair(their_pk.data(), their_sk.data()); }));
  // Both sides hedge, so the number of attempts is random. Long rounds average it out.
  table.add(dsa.name + ", signing", race::timer([&] { dsa.sign(sk, message, {}, random); }),
            race::timer(they_sign), 30);
  table.add(dsa.name + ", verification", race::timer([&] { dsa.verify(pk, message, {}, *signature); }),
            race::timer(they_verify));
}

void race_batches(Table& table) {
  using Core = schemes::ntru_prime::StreamlinedCore<polymul::ntru_prime::Sntrup761>;
  constexpr std::size_t count = 16;
  static std::array<schemes::Array<Core::public_key_bytes>, count> pk;
  static std::array<schemes::Array<Core::secret_key_bytes>, count> sk;
  SystemRandom random;
  Core::generate_batch(pk, sk, random);
  for (std::size_t i = 0; i < count; ++i) {
    schemes::Array<Core::ciphertext_bytes> ct;
    schemes::Array<32> sent, received;
    PQCLEAN_SNTRUP761_AVX2_crypto_kem_enc(ct.data(), sent.data(), pk[i].data());
    PQCLEAN_SNTRUP761_AVX2_crypto_kem_dec(received.data(), ct.data(), sk[i].data());
    if (sent != received) stop("PQClean cannot use a key of the batch");
  }
  const auto one_by_one = [] {
    for (std::size_t i = 0; i < count; ++i)
      PQCLEAN_SNTRUP761_AVX2_crypto_kem_keypair(pk[i].data(), sk[i].data());
  };
  table.add("sntrup761, 16 keys in a batch", race::timer([&] { Core::generate_batch(pk, sk, random); }),
            race::timer(one_by_one));
}

/// No package has the paper's code.
void time_key_exchange(Table& table) {
  namespace exchange = schemes::key_exchange;
  SystemRandom random;
  const schemes::KeyPair alice = exchange::offer(random);
  const auto bob = exchange::respond(alice.public_key, random);
  if (!bob || exchange::finish(alice.secret_key, bob->ciphertext) != bob->shared_secret)
    stop("the two sides of the key exchange disagree");
  table.add("Longa and Naehrig, offer", race::timer([&] { exchange::offer(random); }), {});
  table.add("Longa and Naehrig, response", race::timer([&] { exchange::respond(alice.public_key, random); }),
            {});
  table.add("Longa and Naehrig, finish",
            race::timer([&] { exchange::finish(alice.secret_key, bob->ciphertext); }), {});
}

}  // namespace

int main(int argc, char** argv) {
  if (!polymul::simd::Avx2::available()) stop("the peers are AVX2 code, and this processor has no AVX2");
  const std::string filter = argc > 1 ? argv[1] : "";
  Table table(filter);
  race_kem(table, named(schemes::ml_kem_sets(), "ml-kem-768"), PQCLEAN_MLKEM768_AVX2_crypto_kem_keypair,
           PQCLEAN_MLKEM768_AVX2_crypto_kem_enc, PQCLEAN_MLKEM768_AVX2_crypto_kem_dec);
  race_ml_dsa(table);
  race_kem(table, named(schemes::ntru_prime_batched_sets(), "sntrup761"),
           PQCLEAN_SNTRUP761_AVX2_crypto_kem_keypair, PQCLEAN_SNTRUP761_AVX2_crypto_kem_enc,
           PQCLEAN_SNTRUP761_AVX2_crypto_kem_dec);
  race_kem(table, named(schemes::ntru_prime_batched_sets(), "ntrulpr761"),
           PQCLEAN_NTRULPR761_AVX2_crypto_kem_keypair, PQCLEAN_NTRULPR761_AVX2_crypto_kem_enc,
           PQCLEAN_NTRULPR761_AVX2_crypto_kem_dec);
  race_kem(table, named(schemes::ntru_sets(), "ntruhps2048677"),
           PQCLEAN_NTRUHPS2048677_AVX2_crypto_kem_keypair, PQCLEAN_NTRUHPS2048677_AVX2_crypto_kem_enc,
           PQCLEAN_NTRUHPS2048677_AVX2_crypto_kem_dec);
  race_kem(table, named(schemes::ntru_sets(), "ntruhrss701"), PQCLEAN_NTRUHRSS701_AVX2_crypto_kem_keypair,
           PQCLEAN_NTRUHRSS701_AVX2_crypto_kem_enc, PQCLEAN_NTRUHRSS701_AVX2_crypto_kem_dec);
  race_kem(table, named(schemes::saber_sets(), "saber"), PQCLEAN_SABER_AVX2_crypto_kem_keypair,
           PQCLEAN_SABER_AVX2_crypto_kem_enc, PQCLEAN_SABER_AVX2_crypto_kem_dec);
  race_batches(table);
  time_key_exchange(table);
  if (table.empty()) stop("no operation's name holds \"" + filter + "\"");
}
