// NTRU Prime's two smallest sizes, and the list of all six.
#include "ntru_prime.hpp"

#include "ntru_prime_sizes.hpp"

namespace schemes {
namespace ntru_prime {
namespace {

std::vector<Kem> all_sets(Draws draws) {
  std::vector<Kem> sets;
  add_size<np::Sntrup653, np::Ntrulpr653>(sets, draws);
  add_size<np::Sntrup761, np::Ntrulpr761>(sets, draws);
  add_857_and_953(sets, draws);
  add_1013_and_1277(sets, draws);
  return sets;
}

}  // namespace
}  // namespace ntru_prime

std::vector<Kem> ntru_prime_sets() { return ntru_prime::all_sets(ntru_prime::Draws::word_by_word); }
std::vector<Kem> ntru_prime_batched_sets() { return ntru_prime::all_sets(ntru_prime::Draws::batched); }

}  // namespace schemes
