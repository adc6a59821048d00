#include "symmetric.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

namespace schemes {
namespace {

void check(bool holds, const char* otherwise) {
  if (holds) return;
  std::fprintf(stderr, "schemes: %s\n", otherwise);
  std::abort();
}

thread_local std::chrono::nanoseconds* hashing_time = nullptr;

/// Adds its own lifetime to the thread's HashingClock, if there is one.
class Lap {
 public:
  Lap() {
    if (hashing_time != nullptr) start_ = std::chrono::steady_clock::now();
  }
  ~Lap() {
    if (hashing_time != nullptr) *hashing_time += std::chrono::steady_clock::now() - start_;
  }

 private:
  std::chrono::steady_clock::time_point start_;
};

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// An algorithm, looked up once: that costs more than hashing a short input.
class Digest {
 public:
  explicit Digest(const char* name) : algorithm_(EVP_MD_fetch(nullptr, name, nullptr), EVP_MD_free) {
    check(algorithm_ != nullptr, "this OpenSSL lacks SHA-2 or SHA-3");
  }

  void operator()(std::span<std::uint8_t> out, std::initializer_list<View> inputs) const {
    if (out.empty() && extendable()) return;
    const Lap lap;
    thread_local const Owned<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    bool good = context != nullptr && EVP_DigestInit_ex2(context.get(), algorithm_.get(), nullptr) == 1;
    for (const View input : inputs)
      good = good && EVP_DigestUpdate(context.get(), input.data(), input.size()) == 1;
    if (extendable()) {
      good = good && EVP_DigestFinalXOF(context.get(), out.data(), out.size()) == 1;
    } else {
      check(std::cmp_equal(out.size(), EVP_MD_get_size(algorithm_.get())),
            "the output is not as long as the digest");
      good = good && EVP_DigestFinal_ex(context.get(), out.data(), nullptr) == 1;
    }
    check(good, "OpenSSL failed to hash");
  }

 private:
  bool extendable() const { return (EVP_MD_get_flags(algorithm_.get()) & EVP_MD_FLAG_XOF) != 0; }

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

void sha3_256(std::span<std::uint8_t> out, std::initializer_list<View> inputs) {
  static const Digest digest("SHA3-256");
  digest(out, inputs);
}

void sha3_512(std::span<std::uint8_t> out, std::initializer_list<View> inputs) {
  static const Digest digest("SHA3-512");
  digest(out, inputs);
}

void sha256(std::span<std::uint8_t> out, std::initializer_list<View> inputs) {
  static const Digest digest("SHA2-256");
  digest(out, inputs);
}

void sha512(std::span<std::uint8_t> out, std::initializer_list<View> inputs) {
  static const Digest digest("SHA2-512");
  digest(out, inputs);
}

void shake128(std::span<std::uint8_t> out, std::initializer_list<View> inputs) {
  static const Digest digest("SHAKE-128");
  digest(out, inputs);
}

void shake256(std::span<std::uint8_t> out, std::initializer_list<View> inputs) {
  static const Digest digest("SHAKE-256");
  digest(out, inputs);
}

Xof::Xof(Shake shake, std::initializer_list<View> inputs, std::size_t expected) : shake_(shake) {
  std::size_t length = 0;
  for (const View input : inputs) length += input.size();
  input_.resize(length);
  auto end = input_.begin();
  for (const View input : inputs) end = std::copy(input.begin(), input.end(), end);
  squeeze(expected);
}

void Xof::squeeze(std::size_t length) {
  output_.resize(length);
  shake_(output_, {input_});
}

void aes256_ctr(std::span<std::uint8_t> out, View key, View nonce) {
  check(key.size() == 32 && nonce.size() <= 16, "AES-256 takes a key of 32 bytes and a nonce of at most 16");
  check(out.size() <= INT_MAX, "too much key stream for one call");
  if (out.empty()) return;
  const Lap lap;
  static const Owned<EVP_CIPHER> cipher(EVP_CIPHER_fetch(nullptr, "AES-256-CTR", nullptr), EVP_CIPHER_free);
  thread_local const Owned<EVP_CIPHER_CTX> context(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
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

void Drbg::fill(std::span<std::uint8_t> out) {
  next_blocks(out);
  update({});
}

void Drbg::next_blocks(std::span<std::uint8_t> out) {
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

HashingClock::HashingClock() : outer_(std::exchange(hashing_time, &elapsed_)) {}

HashingClock::~HashingClock() {
  if (outer_ != nullptr) *outer_ += elapsed_;
  hashing_time = outer_;
}

}  // namespace schemes
