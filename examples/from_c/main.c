/* A C program that calls polymul through rings.cpp. */
#include <stdio.h>
#include <string.h>

#include "rings.h"

int main(void) {
  /* 3x^1023 * 5x = -15 */
  static uint64_t a[1024], b[1024], expected[1024];
  a[1023] = 3, b[1] = 5, expected[0] = 0xffffee001 - 15;
  wide_multiply(a, a, b);
  const int multiplies = memcmp(a, expected, sizeof a) == 0;

  /* 1 / x = x^760 - 1, and 0 has no inverse. */
  static int16_t x[761], inverse[761], zero[761];
  x[1] = 1, inverse[760] = 1, inverse[0] = -1;
  const int inverts = narrow_invert(x, x) && memcmp(x, inverse, sizeof x) == 0 && !narrow_invert(x, zero);

  printf("The product is %s, and the inverse is %s.\n", multiplies ? "right" : "WRONG",
         inverts ? "right" : "WRONG");
  return !(multiplies && inverts);
}
