// One whole scheme, which the macro SCHEME names, for scripts/arm-cycles and for the tests on published
// vectors. Each of its three steps is a function that works on what the earlier ones have left in the
// variables.
#include <polymul/values/timing_scope.hpp>

#include "../../examples/schemes/keccak.cpp"  // NOLINT(bugprone-suspicious-include): a traced program is one file
#include "../../examples/schemes/ml_dsa_core.hpp"
#include "../../examples/schemes/ml_kem_core.hpp"
#include "../../examples/schemes/ntru_core.hpp"
#include "../../examples/schemes/ntru_prime_core.hpp"
#include "../../examples/schemes/saber_core.hpp"

namespace pm = polymul;
using schemes::Array, schemes::Out, schemes::View;

// NOLINTBEGIN(misc-use-internal-linkage): the emulator reads and writes these
Array<16384> coins;  ///< Each step draws its random bytes from the start.
Array<4096> public_key, secret_key, sent, context;
Array<8192> message;
Array<32> shared_secret;
std::uint32_t message_bytes, context_bytes;
// NOLINTEND(misc-use-internal-linkage)

namespace {

template <std::size_t Count>
schemes::Into<Count> first(Out bytes) {
  return bytes.first<Count>();
}

struct Coins {
  void fill(Out out) { std::ranges::copy(schemes::take(rest, out.size()), out.begin()); }

  View rest = coins;
};

template <class Core>
struct Kem {
  static auto pk() { return first<Core::public_key_bytes>(public_key); }
  static auto sk() { return first<Core::secret_key_bytes>(secret_key); }
  static auto c() { return first<Core::ciphertext_bytes>(sent); }

  static bool generate() { return Core::generate(pk(), sk(), Coins()), true; }
  static bool send() { return Core::encapsulate(c(), shared_secret, pk(), Coins()); }
  static bool receive() { return Core::decapsulate(shared_secret, sk(), c()); }
};

template <class Core>
struct Signatures {
  static auto pk() { return first<Core::public_key_bytes>(public_key); }
  static auto sk() { return first<Core::secret_key_bytes>(secret_key); }
  static auto signature() { return first<Core::signature_bytes>(sent); }
  static auto text() {
    return schemes::ml_dsa::Message::pure(View(message).first(message_bytes),
                                          View(context).first(context_bytes));
  }

  static bool generate() { return Core::generate(pk(), sk(), first<32>(coins)), true; }
  static bool send() { return Core::sign(signature(), sk(), text(), first<32>(coins)); }
  static bool receive() { return Core::verify(pk(), text(), signature()); }
};

/// There is no SHA-512 without OpenSSL, so this is the scheme that the KEM is built on.
template <class P>
struct Streamlined {
  using Inner = schemes::ntru_prime::Streamlined<P>;
  static constexpr auto draws = schemes::ntru_prime::Draws::batched;
  static Out pk() { return first<Inner::public_key_bytes>(public_key); }
  static Out sk() { return first<Inner::secret_key_bytes>(secret_key); }
  static Out c() { return first<Inner::ciphertext_bytes>(sent); }

  static bool generate() {
    Coins random;
    return Inner::generate(pk(), sk(), random, draws), true;
  }
  static bool send() {
    Coins random;
    typename Inner::PublicKey h;
    const pm::Mask good = Inner::decode_public(h, pk());
    const auto r = Inner::random_input(random, draws);
    std::ranges::copy(Inner::encode_input(r), message.begin());
    return Inner::encrypt(c(), r, h), pm::declassify(good);
  }
  static bool receive() {
    typename Inner::SecretKey key;
    typename Inner::PublicKey h;
    const pm::Mask good = Inner::decode_secret(key, sk()) & Inner::decode_public(h, pk());
    const auto r = Inner::decrypt(c(), key);
    std::ranges::copy(Inner::encode_input(r), message.begin());
    Array<Inner::ciphertext_bytes> again;
    return Inner::encrypt(again, r, h), pm::declassify(good & schemes::same_bytes(again, c()));
  }
};

// NOLINTBEGIN(readability-identifier-naming): each becomes a program of that name
using whole_mlkem768 = Kem<schemes::ml_kem::Core<pm::ml_kem::MlKem768>>;
using whole_mldsa65 = Signatures<schemes::ml_dsa::Core<pm::ml_dsa::MlDsa65>>;
using whole_ntru677 = Kem<schemes::ntru::Core<pm::ntru::Hps2048677>>;
using whole_saber = Kem<schemes::saber::Core<pm::saber::Saber>>;
using whole_sntrup761 = Streamlined<pm::ntru_prime::Sntrup761>;
// NOLINTEND(readability-identifier-naming)

}  // namespace

/// With these inputs ML-DSA-65 signs at its fifth attempt. It takes 5.1 on average.
extern "C" void set_up() {
  const pm::ConstantTimeScope first_use;
  schemes::shake128(coins, {});
  message_bytes = 32, message[0] = 3;
}

// Each returns 0 if the scheme refuses.
extern "C" int generate() { return SCHEME::generate() ? 1 : 0; }
extern "C" int send_one() { return SCHEME::send() ? 1 : 0; }
extern "C" int receive_one() { return SCHEME::receive() ? 1 : 0; }
