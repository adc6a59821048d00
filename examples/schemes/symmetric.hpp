// The hashes and ciphers of the example schemes. SHA-3 and SHAKE are in keccak.hpp, and the rest come from
// OpenSSL's libcrypto.
#pragma once

#include "keccak.hpp"
#include "scheme.hpp"

namespace schemes {

/// Each hashes the concatenation of `inputs`, which `out` may overlap. It must have exactly the digest's
/// length. Misuse, or a failure inside OpenSSL, aborts with a message.
void sha256(Out out, std::initializer_list<View> inputs);
void sha512(Out out, std::initializer_list<View> inputs);

/// The SHA-2 whose digest is as long as `out`. If it is `truncated`, that is SHA-512/224 or SHA-512/256.
void sha2(bool truncated, Out out, std::initializer_list<View> inputs);

/// The key stream of AES-256 in counter mode. The key has 32 bytes. The nonce has at most 16; padded with
/// zeros, it is the first value of a big-endian counter.
void aes256_ctr(Out out, View key, View nonce);

/// The generator behind NIST's known-answer tests: SP 800-90A's CTR DRBG, with AES-256 and no derivation
/// function. The seed has 48 bytes.
class Drbg final : public Random {
 public:
  explicit Drbg(View seed);
  void fill(Out out) override;

 private:
  void next_blocks(Out out);
  void update(View data);

  std::array<std::uint8_t, 32> key_{};
  std::array<std::uint8_t, 16> counter_{};
};

}  // namespace schemes
