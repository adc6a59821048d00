// The hashes and ciphers of the example schemes, from OpenSSL's libcrypto.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "scheme.hpp"

namespace schemes {

/// Each hashes the concatenation of `inputs`, which `out` may overlap. The first four need an `out` of
/// exactly their digest's length. Misuse, or a failure inside OpenSSL, aborts with a message.
void sha3_256(std::span<std::uint8_t> out, std::initializer_list<View> inputs);
void sha3_512(std::span<std::uint8_t> out, std::initializer_list<View> inputs);
void sha256(std::span<std::uint8_t> out, std::initializer_list<View> inputs);
void sha512(std::span<std::uint8_t> out, std::initializer_list<View> inputs);
void shake128(std::span<std::uint8_t> out, std::initializer_list<View> inputs);
void shake256(std::span<std::uint8_t> out, std::initializer_list<View> inputs);

/// Reads SHAKE's output piece by piece: `Xof xof(shake128, {seed, index}, 504)`. OpenSSL 3.0 can squeeze only
/// once, so this asks for `expected` bytes, and starts again for twice as many if they run out.
class Xof {
 public:
  using Shake = void (*)(std::span<std::uint8_t>, std::initializer_list<View>);

  Xof(Shake shake, std::initializer_list<View> inputs, std::size_t expected);

  /// The next `count` bytes, which stay valid until the next call.
  View next(std::size_t count) {
    if (count > output_.size() - position_) squeeze(2 * (position_ + count));
    position_ += count;
    return View(output_).subspan(position_ - count, count);
  }

 private:
  void squeeze(std::size_t length);

  Shake shake_;
  Bytes input_;
  Bytes output_;
  std::size_t position_ = 0;
};

/// The key stream of AES-256 in counter mode. The key has 32 bytes. The nonce has at most 16; padded with
/// zeros, it is the first value of a big-endian counter.
void aes256_ctr(std::span<std::uint8_t> out, View key, View nonce);

/// The generator behind NIST's known-answer tests: SP 800-90A's CTR DRBG, with AES-256 and no derivation
/// function. The seed has 48 bytes.
class Drbg final : public Random {
 public:
  explicit Drbg(View seed);
  void fill(std::span<std::uint8_t> out) override;

 private:
  void next_blocks(std::span<std::uint8_t> out);
  void update(View data);

  std::array<std::uint8_t, 32> key_{};
  std::array<std::uint8_t, 16> counter_{};
};

/// While one exists, it adds up the time that its thread spends in the functions above.
class HashingClock {
 public:
  HashingClock();
  ~HashingClock();
  HashingClock(const HashingClock&) = delete;
  HashingClock& operator=(const HashingClock&) = delete;

  std::chrono::nanoseconds elapsed() const { return elapsed_; }

 private:
  std::chrono::nanoseconds elapsed_{};
  std::chrono::nanoseconds* outer_;
};

}  // namespace schemes
