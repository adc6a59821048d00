// Checks that each peer agrees with polymul, and prints the table of speed-ups.
#include "peers.hpp"

int main(int argc, char** argv) {
  if (!polymul::simd::Avx2::available()) {
    fmt::print(stderr, "the peers are AVX2 code, and this processor has no AVX2\n");
    return 1;
  }
  race::Races races;
  peers::add_ntt_races(races);
  peers::add_tfhe_races(races);
  peers::add_ntru_prime_races(races);
  peers::add_inversion_races(races);
  peers::add_ntru_races(races);
  peers::add_bike_races(races);
  peers::add_general_races(races);
  return race::report(races, argc > 1 ? argv[1] : "", "Peer", "Speed-up");
}
