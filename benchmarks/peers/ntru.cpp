// Rings mod a power of two: NTRU and Saber against PQClean.
#include "peers.hpp"

using RqMul = void(void* c, const void* a, const void* b);

// NOLINTBEGIN(readability-identifier-naming): the peers' names
extern "C" {
RqMul PQCLEAN_NTRUHPS2048509_AVX2_poly_Rq_mul, PQCLEAN_NTRUHPS2048677_AVX2_poly_Rq_mul,
    PQCLEAN_NTRUHRSS701_AVX2_poly_Rq_mul, PQCLEAN_NTRUHPS4096821_AVX2_poly_Rq_mul;
void PQCLEAN_SABER_AVX2_toom4_eval(void* points, const void* b);
void PQCLEAN_SABER_AVX2_MatrixVectorMul(void* c, const void* a, const void* points, int transpose);
}
// NOLINTEND(readability-identifier-naming)

namespace peers {
namespace {

namespace pm = polymul;

template <class R>
race::Race ntru(RqMul* multiply) {
  struct State : operands::Product<R, pm::Small<R, 1>> {
    Buffer<std::uint16_t, (R::degree + 31) / 32 * 32> x, y, z;
  };
  const auto state = std::make_shared<State>();
  state->a.copy_to(state->x);
  state->b.copy_to(state->y);
  return make_race(
      fmt::format("NTRU {}", R::degree), "PQClean", state,
      [multiply](State& s) { multiply(&s.z, &s.x, &s.y); }, [](const State& s) { return same(s.c, s.z); });
}

race::Race saber() {
  using R = pm::Ring<8192, "x^256 + 1">;
  using Vector = std::array<Buffer<std::uint16_t, 256>, 3>;
  struct State : operands::MatrixProduct<R, 3, 3, false, pm::Small<R, 4>> {
    std::array<Vector, 3> x;
    Vector y, z;
    std::array<Buffer<std::uint16_t, 1024>, 3> points;
  };
  const auto state = std::make_shared<State>();
  for (std::size_t j = 0; j < 3; ++j) {
    state->b[j].copy_to(state->y[j]);
    for (std::size_t i = 0; i < 3; ++i) state->a[i][j].copy_to(state->x[i][j]);
  }
  const auto theirs = [](State& s) {
    for (std::size_t j = 0; j < 3; ++j) PQCLEAN_SABER_AVX2_toom4_eval(&s.points[j], &s.y[j]);
    PQCLEAN_SABER_AVX2_MatrixVectorMul(&s.z, &s.x, &s.points, 0);
  };
  return make_race("Saber 3×3, nothing prepared", "PQClean", state, theirs, [](const State& s) {
    return same(s.c[0], s.z[0]) && same(s.c[1], s.z[1]) && same(s.c[2], s.z[2]);
  });
}

}  // namespace

void add_ntru_races(race::Races& races) {
  races.push_back(ntru<pm::Ring<2048, pm::cyclic(509)>>(PQCLEAN_NTRUHPS2048509_AVX2_poly_Rq_mul));
  races.push_back(ntru<pm::Ring<2048, pm::cyclic(677)>>(PQCLEAN_NTRUHPS2048677_AVX2_poly_Rq_mul));
  races.push_back(ntru<pm::Ring<8192, pm::cyclic(701)>>(PQCLEAN_NTRUHRSS701_AVX2_poly_Rq_mul));
  races.push_back(ntru<pm::Ring<4096, pm::cyclic(821)>>(PQCLEAN_NTRUHPS4096821_AVX2_poly_Rq_mul));
  races.push_back(saber());
}

}  // namespace peers
