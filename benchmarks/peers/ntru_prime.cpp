// NTRU Prime against PQClean.
#include "peers.hpp"

using Core = int(void* out, const void* big, const void* small);

// NOLINTBEGIN(readability-identifier-naming): the peers' names
extern "C" Core PQCLEAN_SNTRUP653_AVX2_crypto_core_multsntrup653,
    PQCLEAN_SNTRUP761_AVX2_crypto_core_multsntrup761, PQCLEAN_SNTRUP857_AVX2_crypto_core_multsntrup857,
    PQCLEAN_SNTRUP953_AVX2_crypto_core_multsntrup953, PQCLEAN_SNTRUP1013_AVX2_crypto_core_multsntrup1013,
    PQCLEAN_SNTRUP1277_AVX2_crypto_core_multsntrup1277, PQCLEAN_SNTRUP761_AVX2_crypto_core_mult3sntrup761;
// NOLINTEND(readability-identifier-naming)

namespace peers {
namespace {

namespace pm = polymul;

/// The peer has only a big × small product, so a big × big race gives both sides a small second operand.
template <class R, class Right = pm::Small<R, 1>, class Big = std::int16_t>
race::Race product(const char* name, Core* core) {
  struct State : operands::Product<R, Right> {
    Buffer<Big, R::degree> x, z;
    Buffer<std::int8_t, R::degree> y;
  };
  const auto state = std::make_shared<State>();
  const auto small = operands::random<pm::Small<R, 1>>();
  state->b = small;
  state->a.copy_centered_to(state->x);
  small.copy_centered_to(state->y);
  return make_race(
      name, "PQClean", state, [core](State& s) { core(&s.z, &s.x, &s.y); },
      [](const State& s) { return same(s.c, s.z); });
}

}  // namespace

void add_ntru_prime_races(race::Races& races) {
  using R = pm::Ring<4591, "x^761 - x - 1">;
  using R3 = pm::Ring<3, "x^761 - x - 1">;
  races.push_back(product<R>("sntrup761, big × small", PQCLEAN_SNTRUP761_AVX2_crypto_core_multsntrup761));
  races.push_back(
      product<R, pm::Poly<R>>("sntrup761, big × big", PQCLEAN_SNTRUP761_AVX2_crypto_core_multsntrup761));
  races.push_back(product<R3, pm::Poly<R3>, std::int8_t>("sntrup761, in R/3",
                                                         PQCLEAN_SNTRUP761_AVX2_crypto_core_mult3sntrup761));
  races.push_back(product<pm::Ring<4621, "x^653 - x - 1">>("sntrup653",
                                                           PQCLEAN_SNTRUP653_AVX2_crypto_core_multsntrup653));
  races.push_back(product<pm::Ring<5167, "x^857 - x - 1">>("sntrup857",
                                                           PQCLEAN_SNTRUP857_AVX2_crypto_core_multsntrup857));
  races.push_back(product<pm::Ring<6343, "x^953 - x - 1">>("sntrup953",
                                                           PQCLEAN_SNTRUP953_AVX2_crypto_core_multsntrup953));
  races.push_back(product<pm::Ring<7177, "x^1013 - x - 1">>(
      "sntrup1013", PQCLEAN_SNTRUP1013_AVX2_crypto_core_multsntrup1013));
  races.push_back(product<pm::Ring<7879, "x^1277 - x - 1">>(
      "sntrup1277", PQCLEAN_SNTRUP1277_AVX2_crypto_core_multsntrup1277));
}

}  // namespace peers
