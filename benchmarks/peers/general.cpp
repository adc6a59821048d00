// The general libraries that a user with a ring of their own would reach for: NTL and FLINT.
#include <polymul/dynamic.hpp>

#include "peers.hpp"

// These come last, since FLINT defines short macros.
#include <NTL/GF2X.h>
#include <NTL/lzz_pX.h>
#include <flint/nmod_poly.h>

namespace peers {
namespace {

namespace pm = polymul;

/// A monic polynomial with coefficients ±1, as exponents and signs, from the highest power down.
using Terms = std::vector<std::pair<long, long>>;

/// Reduces the first `length` coefficients of z mod f in place, as many at a time as f's gap allows.
void fold(mp_limb_t* z, long length, const Terms& f, const nmod_t& modulus) {
  const long n = f[0].first, gap = n - f[1].first;
  for (long end = length, start = 0; end > n; end = start) {
    start = std::max(n, end - gap);
    for (const auto& [exponent, sign] : std::span(f).subspan(1)) {
      mp_limb_t* const to = z + start - n + exponent;
      (sign == 1 ? _nmod_vec_sub : _nmod_vec_add)(to, to, z + start, end - start, modulus);
    }
  }
}

/// Mod 2 NTL has a class of its own, which keeps its operands as bits.
template <class R, class Right>
race::Race ntl(const std::string& name, const Terms& terms) {
  constexpr bool bits = R::modulus == 2;
  using Theirs = std::conditional_t<bits, NTL::GF2X, NTL::zz_pX>;
  struct State : operands::Product<R, Right> {
    NTL::zz_pContext context{R::modulus};
    Theirs x, y, z;
    std::conditional_t<bits, NTL::GF2XModulus, NTL::zz_pXModulus> f;
  };
  const auto state = std::make_shared<State>();
  state->context.restore();
  Theirs f;
  for (const auto& [exponent, sign] : terms) NTL::SetCoeff(f, exponent, sign);
  NTL::build(state->f, f);
  for (std::size_t i = 0; i < R::degree; ++i) {
    NTL::SetCoeff(state->x, static_cast<long>(i), state->a[i]);
    NTL::SetCoeff(state->y, static_cast<long>(i), state->b[i]);
  }
  const auto theirs = [](State& s) {
    s.context.restore();
    NTL::MulMod(s.z, s.x, s.y, s.f);
  };
  return make_race(name, bits ? "NTL's GF2X" : "NTL", state, theirs, [](const State& s) {
    std::vector<long> z(R::degree);
    for (std::size_t i = 0; i < R::degree; ++i) z[i] = NTL::rep(NTL::coeff(s.z, static_cast<long>(i)));
    return same(s.c, z);
  });
}

/// FLINT multiplies, and a loop over f's few terms reduces, which is faster than FLINT's own remainder. The
/// cyclotomic polynomial of a prime goes through x^p - 1.
template <class R, class Right>
race::Race flint(const std::string& name, const Terms& terms) {
  constexpr long n = R::degree;
  struct State : operands::Product<R, Right> {
    nmod_t modulus{};
    std::array<mp_limb_t, R::degree> x, y, ones;
    std::array<mp_limb_t, 2 * R::degree - 1> z;
  };
  const auto state = std::make_shared<State>();
  nmod_init(&state->modulus, R::modulus);
  state->a.copy_to(state->x);
  state->b.copy_to(state->y);
  state->ones.fill(1);
  const bool dense = std::ssize(terms) > n;
  const auto theirs = [dense, f = dense ? Terms{{n + 1, 1}, {0, -1}} : terms](State& s) {
    mp_limb_t* const z = s.z.data();
    _nmod_poly_mul(z, s.x.data(), n, s.y.data(), n, s.modulus);
    fold(z, 2 * n - 1, f, s.modulus);
    if (dense) _nmod_vec_scalar_addmul_nmod(z, s.ones.data(), n, nmod_neg(z[n], s.modulus), s.modulus);
  };
  return make_race(name, "FLINT", state, theirs, [](const State& s) { return same(s.c, s.z); });
}

/// The same ring chosen at run time, which knows nothing of a small operand.
template <class R>
race::Race at_run_time(race::Race against_flint, const Terms& terms) {
  std::vector<long> f(R::degree + 1);
  for (const auto& [exponent, sign] : terms) f[static_cast<std::size_t>(exponent)] = sign;
  struct State : operands::Product<R> {
    std::vector<std::uint64_t> x = std::vector<std::uint64_t>(R::degree), y = x, z = x;
  };
  const auto s = std::make_shared<State>();
  s->a.copy_to(s->x), s->b.copy_to(s->y);
  s->run();
  against_flint.name += ", at run time";
  against_flint.ours =
      race::timer([s, ring = *pm::DynamicRing::make(R::modulus, f)] { ring.multiply(s->z, s->x, s->y); });
  against_flint.agree = [s] { return same(s->c, s->z); };
  return against_flint;
}

struct Tables {
  race::Races& compiled;
  race::Races& dynamic;
};

/// The second operand is a Small if it has limits.
template <class R, std::int64_t Bound = 0, std::size_t Weight = R::degree>
void add_ring(const Tables& tables, const std::string& name, const Terms& terms) {
  using Right =
      std::conditional_t<Bound == 0, pm::Poly<R>, pm::Small<R, std::max<std::int64_t>(Bound, 1), Weight>>;
  tables.compiled.push_back(flint<R, Right>(name, terms));
  tables.dynamic.push_back(at_run_time<R>(tables.compiled.back(), terms));
  tables.compiled.push_back(ntl<R, Right>(name, terms));
}

}  // namespace

void add_general_races(race::Races& compiled, race::Races& dynamic) {
  const Tables races = {compiled, dynamic};
  const Terms degree_256 = {{256, 1}, {0, 1}}, selmer = {{761, 1}, {1, -1}, {0, -1}};
  Terms all_ones;
  for (long k = 618; k >= 0; --k) all_ones.emplace_back(k, 1);
  add_ring<pm::Ring<3329, "x^256 + 1">>(races, "3329, x^256 + 1", degree_256);
  add_ring<pm::Ring<4591, "x^761 - x - 1">>(races, "4591, x^761 - x - 1", selmer);
  add_ring<pm::Ring<7681, "x^256 + 1">, 5>(races, "7681, x^256 + 1, ±5", degree_256);
  add_ring<pm::Ring<7681, "x^768 - x^384 + 1">, 1>(races, "7681, x^768 - x^384 + 1, ±1",
                                                   {{768, 1}, {384, -1}, {0, 1}});
  add_ring<pm::Ring<3457, "x^1152 - x^576 + 1">, 1>(races, "3457, x^1152 - x^576 + 1, ±1",
                                                    {{1152, 1}, {576, -1}, {0, 1}});
  add_ring<pm::Ring<1024, "x^256 + 1">, 1, 70>(races, "1024, x^256 + 1, ±1, weight 70", degree_256);
  add_ring<pm::Ring<251, "x^512 + 1">, 1>(races, "251, x^512 + 1, ±1", {{512, 1}, {0, 1}});
  add_ring<pm::Ring<2048, pm::cyclotomic(619)>, 1, 104>(races, "2048, Φ619, ±1, weight 104", all_ones);
  add_ring<pm::Ring<3, "x^761 - x - 1">>(races, "3, x^761 - x - 1", selmer);
  add_ring<pm::Ring<2, "x^17669 - 1">, 1, 66>(races, "2, x^17669 - 1, weight 66", {{17669, 1}, {0, -1}});
}

}  // namespace peers
