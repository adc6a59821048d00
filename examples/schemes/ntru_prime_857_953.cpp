// NTRU Prime for p = 857 and 953.
#include "ntru_prime_sizes.hpp"

namespace schemes::ntru_prime {

void add_857_and_953(std::vector<Kem>& sets, Draws draws) {
  add_size<np::Sntrup857, np::Ntrulpr857>(sets, draws);
  add_size<np::Sntrup953, np::Ntrulpr953>(sets, draws);
}

}  // namespace schemes::ntru_prime
