// Falcon's verification, as in round 3 of NIST's competition. An example, which has had no audit.
#pragma once

#include <optional>

#include "scheme.hpp"

namespace schemes {

/// Returns the message inside `signed_message` if its signature is valid under `public_key`.
///
/// `degree` is 512 or 1024. The key is the byte log2(degree), then h in 14 bits a coefficient. The signed
/// message has NIST's format: a big-endian length L in two bytes, a nonce of 40 bytes, the message, and L
/// bytes of signature, which are the byte 0x20 + log2(degree) and then the compressed s2.
///
/// Refuses any other degree, length or header; a coefficient of h that is q or more; one of s2 that is -0 or
/// beyond ±2047; and any bit set, or whole byte left, after the last. All inputs are public, and the time
/// depends on them.
std::optional<Bytes> falcon_open(int degree, View public_key, View signed_message);

}  // namespace schemes
