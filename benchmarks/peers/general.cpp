// The general libraries that a user with a ring of their own would reach for: NTL and FLINT.
#include "peers.hpp"

// These come last, since FLINT defines short macros.
#include <NTL/lzz_pX.h>
#include <flint/nmod_poly.h>

namespace peers {
namespace {

namespace pm = polymul;

/// f, as exponents and coefficients in [0, q).
using Terms = std::vector<std::pair<long, long>>;

template <class R>
race::Race ntl(const char* name, const Terms& terms) {
  struct State : operands::Product<R> {
    NTL::zz_pContext context{R::modulus};
    NTL::zz_pX x, y, z;
    NTL::zz_pXModulus f;
  };
  const auto state = std::make_shared<State>();
  state->context.restore();
  NTL::zz_pX f;
  for (const auto& [exponent, coefficient] : terms) NTL::SetCoeff(f, exponent, coefficient);
  NTL::build(state->f, f);
  for (std::size_t i = 0; i < R::degree; ++i) {
    NTL::SetCoeff(state->x, static_cast<long>(i), state->a[i]);
    NTL::SetCoeff(state->y, static_cast<long>(i), state->b[i]);
  }
  const auto theirs = [](State& s) {
    s.context.restore();
    NTL::MulMod(s.z, s.x, s.y, s.f);
  };
  return make_race(name, "NTL", state, theirs, [](const State& s) {
    std::vector<long> z(R::degree);
    for (std::size_t i = 0; i < R::degree; ++i) z[i] = NTL::rep(NTL::coeff(s.z, static_cast<long>(i)));
    return same(s.c, z);
  });
}

/// FLINT multiplies, and a loop over f's few terms reduces, which is faster than FLINT's own remainder.
template <class R>
race::Race flint(const char* name, const Terms& terms) {
  constexpr long n = R::degree;
  struct State : operands::Product<R> {
    nmod_t modulus{};
    std::array<mp_limb_t, R::degree> x, y;
    std::array<mp_limb_t, 2 * R::degree - 1> z;
  };
  const auto state = std::make_shared<State>();
  nmod_init(&state->modulus, R::modulus);
  state->a.copy_to(state->x);
  state->b.copy_to(state->y);
  const auto theirs = [terms](State& s) {
    mp_limb_t* const z = s.z.data();
    _nmod_poly_mul(z, s.x.data(), n, s.y.data(), n, s.modulus);
    for (const auto& [exponent, coefficient] : terms) {
      if (exponent < n)
        (coefficient == 1 ? _nmod_vec_sub : _nmod_vec_add)(z + exponent, z + exponent, z + n, n - 1,
                                                           s.modulus);
    }
  };
  return make_race(name, "FLINT", state, theirs, [](const State& s) { return same(s.c, s.z); });
}

}  // namespace

void add_general_races(race::Races& races) {
  using MlKem = pm::Ring<3329, "x^256 + 1">;
  using NtruPrime = pm::Ring<4591, "x^761 - x - 1">;
  const Terms binomial = {{256, 1}, {0, 1}}, trinomial = {{761, 1}, {1, 4590}, {0, 4590}};
  races.push_back(flint<MlKem>("ML-KEM product", binomial));
  races.push_back(ntl<MlKem>("ML-KEM product", binomial));
  races.push_back(flint<NtruPrime>("sntrup761, big × big", trinomial));
  races.push_back(ntl<NtruPrime>("sntrup761, big × big", trinomial));
}

}  // namespace peers
