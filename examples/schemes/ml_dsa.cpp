// The parameter sets of ML-DSA, and its external algorithms.
#include "ml_dsa.hpp"

#include "ml_dsa_core.hpp"
#include "symmetric.hpp"

namespace schemes {
namespace {

using ml_dsa::Message;

template <class P>
MlDsa set_of() {
  using Core = ml_dsa::Core<P>;
  constexpr std::size_t pk_bytes = Core::public_key_bytes, sk_bytes = Core::secret_key_bytes,
                        bytes = Core::signature_bytes;
  const auto generate = [](MlDsa::Seed xi) {
    KeyPair keys{Bytes(Core::public_key_bytes), Bytes(Core::secret_key_bytes)};
    Core::generate(Into<pk_bytes>(keys.public_key), Into<sk_bytes>(keys.secret_key), xi);
    return keys;
  };
  const auto sign = [](View sk, const Message& message, MlDsa::Seed rnd) -> std::optional<Bytes> {
    Bytes signature(Core::signature_bytes);
    if (sk.size() != sk_bytes || !Core::sign(Into<bytes>(signature), From<sk_bytes>(sk), message, rnd))
      return std::nullopt;
    return signature;
  };
  const auto verify = [](View pk, const Message& message, View signature) {
    return pk.size() == pk_bytes && signature.size() == bytes &&
           Core::verify(From<pk_bytes>(pk), message, From<bytes>(signature));
  };
  return {"ml-dsa-" + std::to_string(10 * P::k + P::l), pk_bytes, generate, sign, verify};
}

/// Returns `task(seed)` for fresh random bytes.
template <class Task>
auto with_seed(Random& random, const Task& task) {
  return leaving_no_trace<0>([&] {
    Array<32> seed;
    random.fill(seed);
    return task(seed);
  });
}

Bytes digest_of(PreHash function, View message) {
  using enum PreHash;
  Bytes digest(digest_bytes(function));
  const int bits = static_cast<int>(8 * digest.size());
  if (function >= sha3_224 && !digest.empty()) {
    keccak::hash(function >= shake128 ? keccak::shake(bits / 2) : keccak::sha3(bits), digest, {message});
  } else if (!digest.empty()) {
    sha2(function == sha2_512_224 || function == sha2_512_256, digest, {message});
  }
  return digest;
}

}  // namespace

KeyPair MlDsa::generate(Random& random) const { return with_seed(random, generate_internal); }

std::optional<Bytes> MlDsa::sign(View sk, View message, View context, Random& random) const {
  return with_seed(random, [&](Seed rnd) { return sign(sk, message, context, rnd); });
}

std::optional<Bytes> MlDsa::sign(View sk, View message, View context, Seed rnd) const {
  return sign_message(sk, Message::pure(message, context), rnd);
}

bool MlDsa::verify(View pk, View message, View context, View signature) const {
  return verify_message(pk, Message::pure(message, context), signature);
}

std::optional<Bytes> MlDsa::sign(View sk, View message, View context, PreHash function,
                                 Random& random) const {
  return with_seed(random, [&](Seed rnd) { return sign(sk, message, context, function, rnd); });
}

std::optional<Bytes> MlDsa::sign(View sk, View message, View context, PreHash function, Seed rnd) const {
  return sign_message(sk, Message::prehashed(function, digest_of(function, message), context), rnd);
}

bool MlDsa::verify(View pk, View message, View context, PreHash function, View signature) const {
  return verify_message(pk, Message::prehashed(function, digest_of(function, message), context), signature);
}

std::optional<Bytes> MlDsa::sign_internal(View sk, View formatted_message, Seed rnd) const {
  return sign_message(sk, Message::formatted(formatted_message), rnd);
}

bool MlDsa::verify_internal(View pk, View formatted_message, View signature) const {
  return verify_message(pk, Message::formatted(formatted_message), signature);
}

std::optional<ml_dsa::Hash> MlDsa::mu(View pk, const Message& message) const {
  if (pk.size() != public_key_bytes || !message.valid) return std::nullopt;
  ml_dsa::Hash tr, result;
  schemes::shake256(tr, {pk});
  message.hash(result, tr);
  return result;
}

std::vector<MlDsa> ml_dsa_sets() {
  return {set_of<polymul::ml_dsa::MlDsa44>(), set_of<polymul::ml_dsa::MlDsa65>(),
          set_of<polymul::ml_dsa::MlDsa87>()};
}

}  // namespace schemes
