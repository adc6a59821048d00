// Checks that each peer agrees with polymul, and prints the tables of speed-ups.
#include "peers.hpp"

int main(int argc, char** argv) {
  if (!polymul::simd::Avx2::available()) {
    fmt::print(stderr, "the peers are AVX2 code, and this processor has no AVX2\n");
    return 1;
  }
  race::Races schemes, general, wide, at_run_time;
  peers::add_ntt_races(schemes);
  peers::add_ntru_prime_races(schemes);
  peers::add_inversion_races(schemes);
  peers::add_ntru_races(schemes);
  peers::add_bike_races(schemes);
  peers::add_general_races(general, at_run_time);
  peers::add_tfhe_races(wide);

  const auto tables = {schemes, general, wide, at_run_time};
  if (argc > 1) {
    race::Races all;
    for (const race::Races& table : tables) all.insert(all.end(), table.begin(), table.end());
    return race::report(all, argv[1], "Peer", "Speed-up");
  }
  int status = 0;
  for (const race::Races& table : tables) status |= race::report(table, "", "Peer", "Speed-up");
  return status;
}
