// Follows "Falcon: Fast-Fourier Lattice-based Compact Signatures over NTRU", version 1.2.
#include "falcon.hpp"

#include <array>
#include <bit>

#include <polymul/operations/norm.hpp>
#include <polymul/products/multiply.hpp>
#include <polymul/schemes/falcon.hpp>
#include <polymul/values/arithmetic.hpp>

#include "keccak.hpp"

namespace schemes {
namespace {

namespace pm = polymul;

constexpr std::size_t length_bytes = 2, nonce_bytes = 40;

/// Reads bits from the top of each byte down. Past the end it gives zeros, and `at_end` stays false.
class BitReader {
 public:
  explicit BitReader(View bytes) : bytes_(bytes) {}

  /// Returns the next `count` bits, at most 16, with the first as the most significant.
  int read(unsigned count) {
    for (; held_ < count; held_ += 8, ++next_)
      window_ = window_ << 8 | (next_ < bytes_.size() ? bytes_[next_] : 0U);
    held_ -= count;
    const std::uint32_t bits = window_ >> held_;
    window_ ^= bits << held_;
    return static_cast<int>(bits);
  }

  /// Whether the last bit read was in the last byte, and only zeros follow it.
  bool at_end() const { return next_ == bytes_.size() && window_ == 0; }

 private:
  View bytes_;
  std::size_t next_ = 0;
  std::uint32_t window_ = 0;
  unsigned held_ = 0;
};

template <class Set>
struct Falcon {
  using Rq = typename Set::Rq;
  using Poly = pm::Poly<Rq>;
  using Signature = typename Set::Signature;

  static constexpr std::size_t n = Rq::degree;
  static constexpr int q = Rq::modulus;
  static constexpr int log_n = std::countr_zero(n);

  static std::optional<Poly> decode_public_key(View bytes) {
    BitReader bits(bytes);
    if (bits.read(8) != log_n) return std::nullopt;
    std::array<std::int16_t, n> h;
    for (auto& coefficient : h) {
      coefficient = static_cast<std::int16_t>(bits.read(14));
      if (coefficient >= q) return std::nullopt;
    }
    if (!bits.at_end()) return std::nullopt;
    return Poly::from(h);
  }

  /// After the header, each coefficient is a sign, seven low bits, and the rest of the magnitude in unary.
  static std::optional<Signature> decompress(View bytes) {
    BitReader bits(bytes);
    if (bits.read(8) != 0x20 + log_n) return std::nullopt;
    std::array<std::int16_t, n> s;
    for (auto& coefficient : s) {
      const bool negative = bits.read(1) == 1;
      int magnitude = bits.read(7);
      while (bits.read(1) == 0) {
        magnitude += 128;
        if (magnitude > Signature::bound) return std::nullopt;
      }
      if (negative && magnitude == 0) return std::nullopt;
      coefficient = static_cast<std::int16_t>(negative ? -magnitude : magnitude);
    }
    if (!bits.at_end()) return std::nullopt;
    return Signature::from(s);
  }

  static Poly hash_to_point(View nonce, View message) {
    keccak::Stream stream(keccak::shake(256), {nonce, message});
    std::array<std::uint16_t, n> c;
    for (std::size_t filled = 0; filled < n;) {
      Array<2> pair;
      stream.read(pair);
      const int candidate = pair[0] << 8 | pair[1];
      if (candidate < 5 * q) c[filled++] = static_cast<std::uint16_t>(candidate);
    }
    return Poly::from(c);
  }

  static bool verify(View public_key, View nonce, View message, View signature) {
    const std::optional<Poly> h = decode_public_key(public_key);
    const std::optional<Signature> s2 = decompress(signature);
    if (!h || !s2) return false;
    const Poly s1 = hash_to_point(nonce, message) - *h * *s2;
    return pm::squared_norm(s1) + pm::squared_norm(*s2) <= Set::squared_norm_bound;
  }
};

}  // namespace

std::optional<Bytes> falcon_open(int degree, View public_key, View signed_message) {
  if (degree != 512 && degree != 1024) return std::nullopt;
  if (signed_message.size() < length_bytes + nonce_bytes) return std::nullopt;
  const std::size_t signature_bytes = std::size_t{signed_message[0]} << 8 | signed_message[1];
  const View nonce = signed_message.subspan(length_bytes, nonce_bytes);
  const View rest = signed_message.subspan(length_bytes + nonce_bytes);
  if (signature_bytes > rest.size()) return std::nullopt;
  const View message = rest.first(rest.size() - signature_bytes);

  const auto verify =
      degree == 512 ? Falcon<pm::falcon::Falcon512>::verify : Falcon<pm::falcon::Falcon1024>::verify;
  if (!verify(public_key, nonce, message, rest.last(signature_bytes))) return std::nullopt;
  return Bytes(message.begin(), message.end());
}

}  // namespace schemes
