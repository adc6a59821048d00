// NTRU Prime for p = 1013 and 1277.
#include "ntru_prime_sizes.hpp"

namespace schemes::ntru_prime {

void add_1013_and_1277(std::vector<Kem>& sets, Draws draws) {
  add_size<np::Sntrup1013, np::Ntrulpr1013>(sets, draws);
  add_size<np::Sntrup1277, np::Ntrulpr1277>(sets, draws);
}

}  // namespace schemes::ntru_prime
