#include "symmetric.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

#include <polymul/values/wipe.hpp>

namespace schemes {
namespace {

void check(bool holds, const char* otherwise) {
  if (holds) return;
  std::fprintf(stderr, "schemes: %s\n", otherwise);
  std::abort();
}

/// Bounds the frames in which OpenSSL may leave a secret.
constexpr std::size_t openssl_frames = 3072;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// An algorithm, looked up once: that costs more than hashing a short input.
class Digest {
 public:
  explicit Digest(const char* name) : algorithm_(EVP_MD_fetch(nullptr, name, nullptr), EVP_MD_free) {
    check(algorithm_ != nullptr, "this OpenSSL lacks SHA-2");
  }

  void operator()(Out out, std::initializer_list<View> inputs) const {
    check(std::cmp_equal(out.size(), EVP_MD_get_size(algorithm_.get())),
          "the output is not as long as the digest");
    polymul::wipe_stack_after<openssl_frames>([&] {
      // A context is cleared as it is freed.
      const Owned<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
      bool good = context != nullptr && EVP_DigestInit_ex2(context.get(), algorithm_.get(), nullptr) == 1;
      for (const View input : inputs)
        good = good && EVP_DigestUpdate(context.get(), input.data(), input.size()) == 1;
      check(good && EVP_DigestFinal_ex(context.get(), out.data(), nullptr) == 1, "OpenSSL failed to hash");
    });
  }

 private:
  Owned<EVP_MD> algorithm_;
};

void add(std::array<std::uint8_t, 16>& big_endian, std::size_t amount) {
  for (auto digit = big_endian.rbegin(); digit != big_endian.rend(); ++digit) {
    amount += *digit;
    *digit = static_cast<std::uint8_t>(amount);
    amount >>= 8;
  }
}

}  // namespace

void sha256(Out out, std::initializer_list<View> inputs) {
  static const Digest digest("SHA2-256");
  digest(out, inputs);
}

void sha512(Out out, std::initializer_list<View> inputs) {
  static const Digest digest("SHA2-512");
  digest(out, inputs);
}

void sha2(bool truncated, Out out, std::initializer_list<View> inputs) {
  const std::size_t bytes = out.size();
  if (truncated) return Digest{bytes == 28 ? "SHA2-512/224" : "SHA2-512/256"}(out, inputs);
  Digest{bytes == 28   ? "SHA2-224"
         : bytes == 32 ? "SHA2-256"
         : bytes == 48 ? "SHA2-384"
                       : "SHA2-512"}(out, inputs);
}

void aes256_ctr(Out out, View key, View nonce) {
  check(key.size() == 32 && nonce.size() <= 16, "AES-256 takes a key of 32 bytes and a nonce of at most 16");
  check(out.size() <= INT_MAX, "too much key stream for one call");
  if (out.empty()) return;
  static const Owned<EVP_CIPHER> cipher(EVP_CIPHER_fetch(nullptr, "AES-256-CTR", nullptr), EVP_CIPHER_free);
  const Owned<EVP_CIPHER_CTX> context(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  std::array<std::uint8_t, 16> counter{};
  std::copy(nonce.begin(), nonce.end(), counter.begin());
  check(cipher != nullptr && context != nullptr &&
            EVP_EncryptInit_ex2(context.get(), cipher.get(), key.data(), counter.data(), nullptr) == 1,
        "this OpenSSL lacks AES-256-CTR");
  std::fill(out.begin(), out.end(), std::uint8_t{0});
  int written = 0;
  check(EVP_EncryptUpdate(context.get(), out.data(), &written, out.data(), static_cast<int>(out.size())) == 1,
        "OpenSSL failed to encrypt");
}

Drbg::Drbg(View seed) {
  check(seed.size() == 48, "the generator's seed has 48 bytes");
  update(seed);
}

void Drbg::fill(Out out) {
  next_blocks(out);
  update({});
}

void Drbg::next_blocks(Out out) {
  auto first = counter_;
  add(first, 1);
  aes256_ctr(out, key_, first);
  add(counter_, (out.size() + 15) / 16);
}

void Drbg::update(View data) {
  std::array<std::uint8_t, 48> state{};
  next_blocks(state);
  for (std::size_t i = 0; i < data.size(); ++i) state[i] ^= data[i];
  std::copy_n(state.begin(), 32, key_.begin());
  std::copy_n(state.begin() + 32, 16, counter_.begin());
}

}  // namespace schemes
