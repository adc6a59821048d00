// Prime moduli below 2^15.
#include "candidates.hpp"

std::vector<candidates::Field> candidates::small_primes() {
  return {
      CANDIDATES(3329, "x^256 + 1", 0),         CANDIDATES(12289, "x^1024 + 1", 0),
      CANDIDATES(7681, "x^768 - x^384 + 1", 1), CANDIDATES(3457, "x^1152 - x^576 + 1", 0),
      CANDIDATES(4591, "x^761 - x - 1", 0),     CANDIDATES(4621, "x^653 - x - 1", 1),
      CANDIDATES(6343, "x^953 - x - 1", 1),     CANDIDATES(3, "x^761 - x - 1", 0),
      CANDIDATES(251, "x^512 + 1", 1),          CANDIDATES(1801, "x^400 + 3x^7 + 2", 0),
      CANDIDATES(10007, "x^100 - 5", 0),        CANDIDATES(25601, "x^640 + 1", 0),
  };
}
