// The later variant of NewHope. An example, which has had no audit.
#pragma once

#include <vector>

#include "scheme.hpp"

namespace schemes {

/// `newhope_sets()`, with the same names, sizes and calls for random bytes, but as revised in 2020: four of
/// the inputs to SHAKE256 start with a byte that separates their domains.
///
/// Both variants refuse a key or ciphertext of the wrong length, and a key with a coefficient of q or more.
/// The CPA sets also refuse such a ciphertext; the CCA sets reject it implicitly, like any other forgery.
std::vector<Kem> newhope_2020_sets();

}  // namespace schemes
