/* What rings.cpp exports. Any value of an operand stands for its residue, and `out` may be an operand. */
#pragma once

#include <stdint.h> /* NOLINT(modernize-deprecated-headers): this is C too */

#ifdef __cplusplus
extern "C" {
#endif

/* out = a * b mod x^1024 + 1 and q = 2^36 - 2^16 - 2^13 + 1, with coefficients in [0, q). */
void wide_multiply(uint64_t out[1024], const uint64_t a[1024], const uint64_t b[1024]);

/* out = 1 / a mod x^761 - x - 1 and 4591, centered. Returns 1, or else 0 if a has no inverse. That becomes
 * public. */
int narrow_invert(int16_t out[761], const int16_t a[761]);

#ifdef __cplusplus
}
#endif
