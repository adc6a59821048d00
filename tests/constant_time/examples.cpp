// The examples' secret paths, for scripts/constant-time. Random bytes and whole secret keys are secret. Each
// scheme is a template over its parameter sets, of which this takes one for each way through the code.
#include <polymul/constant_time.hpp>

#include "../../examples/big_integers/modulus.hpp"
#include "../../examples/schemes/key_exchange.cpp"  // NOLINT(bugprone-suspicious-include): it shares NewHope's transform
#include "../../examples/schemes/ml_dsa_core.hpp"
#include "../../examples/schemes/ml_kem_core.hpp"
#include "../../examples/schemes/newhope_core.hpp"
#include "../../examples/schemes/ntru_core.hpp"
#include "../../examples/schemes/ntru_prime_core.hpp"
#include "../../examples/schemes/saber_core.hpp"

namespace {

namespace pm = polymul;
using namespace schemes;
using pm::constant_time::make_public;
using pm::constant_time::make_secret;

class SecretRandom final : public Random {
 public:
  void fill(std::span<std::uint8_t> out) override {
    generator_.fill(out);
    make_secret(out.data(), out.size());
  }

 private:
  Drbg generator_{std::array<std::uint8_t, 48>{}};
};

[[noreturn]] void stop(const std::string& name, const char* cause) {
  std::fprintf(stderr, "%s: %s\n", name.c_str(), cause);
  std::exit(1);
}

/// Publishes a result, which must have been secret until now.
void reveal(const std::string& name, const void* address, std::size_t size) {
  Bytes undefined(size);
  if (VALGRIND_GET_VBITS(address, undefined.data(), size) != 1 || undefined == Bytes(size))
    stop(name, "memcheck lost track of the secrets");
  make_public(address, size);
}

void reveal(const std::string& name, const Bytes& bytes) { reveal(name, bytes.data(), bytes.size()); }

void exchange_keys(const Kem& kem) {
  SecretRandom random;
  KeyPair keys = kem.generate(random);
  reveal(kem.name, keys.public_key);
  make_secret(keys.secret_key.data(), keys.secret_key.size());
  const std::optional<Encapsulation> sent = kem.encapsulate(keys.public_key, random);
  if (!sent) stop(kem.name, "the public key was refused");
  reveal(kem.name, sent->ciphertext);
  const std::optional<Bytes> received = kem.decapsulate(keys.secret_key, sent->ciphertext);
  if (!received) stop(kem.name, "the secret key or the ciphertext was refused");
  reveal(kem.name, sent->shared_secret);
  reveal(kem.name, *received);
  if (*received != sent->shared_secret) stop(kem.name, "the shared secrets differ");
}

template <class P>
void sign_a_message() {
  using Dsa = ml_dsa::Core<P>;
  SecretRandom random;
  Array<32> seed, rnd;
  random.fill(seed), random.fill(rnd);
  Array<Dsa::public_key_bytes> pk;
  Array<Dsa::secret_key_bytes> sk;
  Dsa::generate(pk, sk, seed);
  reveal("ML-DSA", pk.data(), pk.size());
  make_secret(sk.data(), sk.size());
  const Array<1> text = {1};
  Array<Dsa::signature_bytes> signature;
  if (!Dsa::sign(signature, sk, ml_dsa::Message::pure(text), rnd))
    stop("ML-DSA", "the secret key was refused");
  reveal("ML-DSA", signature.data(), signature.size());
  if (!Dsa::verify(pk, ml_dsa::Message::pure(text), signature)) stop("ML-DSA", "the signature is not valid");
}

void raise_to_a_power() {
  big_integers::Natural<2048> a{{2}}, m;
  m.words.fill(0x9E3779B1);
  std::array<std::uint32_t, 1> exponent = {65537};
  make_secret(&a, sizeof a), make_secret(&m, sizeof m), make_secret(&exponent, sizeof exponent);
  const auto modulus = big_integers::Modulus<2048>::from(m);
  if (!modulus) stop("Big integers", "an odd modulus was refused");
  const auto product = multiply(a, modulus->montgomery_multiply(a, modulus->power(a, exponent)));
  reveal("Big integers", &product, sizeof product);
}

}  // namespace

int main() {
  exchange_keys(kem_of<ml_kem::Core<pm::ml_kem::MlKem512>>("ML-KEM"));
  sign_a_message<pm::ml_dsa::MlDsa44>();
  exchange_keys(kem_of<ntru::Core<pm::ntru::Hps2048509>>("NTRU-HPS"));
  exchange_keys(kem_of<ntru::Core<pm::ntru::Hrss701>>("NTRU-HRSS"));
  exchange_keys(kem_of<ntru_prime::StreamlinedCore<pm::ntru_prime::Sntrup653>>("Streamlined NTRU Prime"));
  exchange_keys(kem_of<ntru_prime::LprCore<pm::ntru_prime::Ntrulpr653>>("NTRU LPRime"));
  exchange_keys(kem_of<saber::Core<pm::saber::LightSaber>>("Saber"));
  using pm::newhope::NewHope1024;
  exchange_keys(kem_of<newhope::CpaCore<NewHope1024, newhope::Revision::of_2020>>("NewHope-CPA"));
  exchange_keys(kem_of<newhope::CcaCore<NewHope1024, newhope::Revision::of_2020>>("NewHope-CCA"));
  exchange_keys({"The key exchange", key_exchange::offer, key_exchange::respond, key_exchange::finish});
  raise_to_a_power();
}
