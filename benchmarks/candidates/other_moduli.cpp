// Even, composite and wide moduli.
#include "candidates.hpp"

std::vector<candidates::Field> candidates::other_moduli() {
  return {
      CANDIDATES(2048, "x^509 - 1", 1),      CANDIDATES(2048, "x^677 - 1", 1),
      CANDIDATES(8192, "x^701 - 1", 1),      CANDIDATES(4096, "x^821 - 1", 1),
      CANDIDATES(8192, "x^256 + 1", 4),      CANDIDATES(65536, "x^128 + x^3 + 1", 0),
      CANDIDATES(16777216, "x^192 + 1", 0),  CANDIDATES(1000, "x^300 + x + 1", 0),
      CANDIDATES(8380417, "x^256 + 1", 0),   CANDIDATES(65537, "x^512 + 1", 0),
      CANDIDATES(1000000007, "x^64 + 1", 0), CANDIDATES(1000003, "x^300 + 7x^41 - 2", 2),
  };
}
