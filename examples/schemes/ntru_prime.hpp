// The two ways in which NTRU Prime's published vectors draw random bytes.
#pragma once

#include "scheme.hpp"

namespace schemes {

/// The same schemes and names as `ntru_prime_sets()`, which asks for a polynomial's random words one at a
/// time. These ask for all of them in one call, as PQClean does.
std::vector<Kem> ntru_prime_batched_sets();

}  // namespace schemes
