// The key exchange in section 4 of "Speeding up the Number Theoretic Transform for Faster Ideal Lattice-Based
// Cryptography", with the reconciliation of "Post-quantum Key Exchange - A New Hope". An example, which has
// had no audit.
//
// Nobody is authenticated, and an altered message is not detected. Alice must use each secret once, since her
// reactions to chosen responses would reveal it. The paper leaves the samplers and the root of unity open,
// so other implementations' messages have the same format but do not give the same keys.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "scheme.hpp"

namespace schemes::key_exchange {

/// Alice's message: the transform of b in 14 bits a coefficient, then the seed of a.
inline constexpr std::size_t offer_bytes = 1824;
/// Bob's message: the transform of u likewise, then the hints in 2 bits each.
inline constexpr std::size_t response_bytes = 2048;

/// Alice's first step. The public key is her message. Calls `random` for 32 bytes twice.
KeyPair offer(Random& random);

/// Bob's step. The ciphertext is his message, and the shared secret has 32 bytes. Calls `random` once for 32
/// bytes. Refuses a message of the wrong length, or with a coefficient of q or more.
std::optional<Encapsulation> respond(View message, Random& random);

/// Alice's last step, which returns the shared secret. Refuses either input as `respond` does.
std::optional<Bytes> finish(View secret, View message);

/// Four coefficients in [0, q), which together give one bit of the key, or their hints in [0, 4).
using Quadruple = std::array<int, 4>;

/// The paper's HelpRec: the point of the lattice D̃4 nearest to 4·(v + dither/2)/q, in the basis (1, 0, 0, 0),
/// (0, 1, 0, 0), (0, 0, 1, 0), (½, ½, ½, ½), mod 4. `dither` is a random bit, and keeps the key unbiased.
Quadruple help_reconcile(const Quadruple& v, int dither);

/// The paper's Rec. It is 0 if v/q, less a quarter of the hints' lattice point, is within 1 of Z^4 in the
/// 1-norm, and otherwise 1. Two v give the same bit if the hints come from one and the other is nearer to it
/// than 3q/4 - 2 in that norm.
int reconcile(const Quadruple& v, const Quadruple& hints);

}  // namespace schemes::key_exchange
