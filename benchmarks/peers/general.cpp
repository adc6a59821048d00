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

/// Reduces a whole product by a loop over f's few terms, which is faster than either peer's own remainder.
/// The cyclotomic polynomial of a prime goes through x^p - 1.
class Remainder {
 public:
  Remainder(mp_limb_t q, const Terms& terms)
      : n_(terms[0].first),
        dense_(std::ssize(terms) > n_),
        f_(dense_ ? Terms{{n_ + 1, 1}, {0, -1}} : terms),
        ones_(terms.size(), 1) {
    nmod_init(&modulus, q);
  }

  void operator()(mp_limb_t* z) const {
    fold(z, 2 * n_ - 1, f_, modulus);
    if (dense_) _nmod_vec_scalar_addmul_nmod(z, ones_.data(), n_, nmod_neg(z[n_], modulus), modulus);
  }

  nmod_t modulus{};

 private:
  long n_;
  bool dense_;
  Terms f_;
  std::vector<mp_limb_t> ones_;
};

/// Mod 2 NTL has a class of its own, which keeps its operands as bits. There f must be x^n - 1.
template <class R, class Right>
race::Race ntl(const std::string& name, const Terms& terms) {
  constexpr bool bits = R::modulus == 2;
  constexpr long n = R::degree;
  struct State : operands::Product<R, Right> {
    NTL::zz_pContext context{R::modulus};
    std::conditional_t<bits, NTL::GF2X, NTL::zz_pX> x, y, z, upper;
  };
  const auto state = std::make_shared<State>();
  state->context.restore();
  for (std::size_t i = 0; i < R::degree; ++i) {
    NTL::SetCoeff(state->x, static_cast<long>(i), state->a[i]);
    NTL::SetCoeff(state->y, static_cast<long>(i), state->b[i]);
  }
  const auto theirs = [reduce = Remainder(R::modulus, terms)](State& s) {
    s.context.restore();
    NTL::mul(s.z, s.x, s.y);
    if constexpr (bits) {
      NTL::RightShift(s.upper, s.z, n);
      NTL::trunc(s.z, s.z, n);
      s.z += s.upper;
    } else {
      const long length = s.z.rep.length();
      s.z.rep.SetLength(2 * n - 1);
      std::fill(s.z.rep.begin() + length, s.z.rep.end(), NTL::zz_p::zero());
      reduce(reinterpret_cast<mp_limb_t*>(s.z.rep.elts()));
    }
  };
  return make_race(name, bits ? "NTL's GF2X" : "NTL", state, theirs, [](const State& s) {
    std::vector<long> z(R::degree);
    for (std::size_t i = 0; i < R::degree; ++i) z[i] = NTL::rep(NTL::coeff(s.z, static_cast<long>(i)));
    return same(s.c, z);
  });
}

struct Tables {
  race::Races& compiled;
  race::Races& dynamic;
};

/// FLINT races the compiled ring, and on the same operands one that is chosen at run time.
template <class R, class Right>
void add_flint(const Tables& tables, const std::string& name, const Terms& terms) {
  constexpr long n = R::degree;
  struct State : operands::Product<R, Right> {
    std::array<mp_limb_t, R::degree> x, y, at_run_time;
    std::array<mp_limb_t, 2 * R::degree - 1> z;
  };
  const auto state = std::make_shared<State>();
  state->a.copy_to(state->x);
  state->b.copy_to(state->y);
  const auto theirs = [reduce = Remainder(R::modulus, terms)](State& s) {
    _nmod_poly_mul(s.z.data(), s.x.data(), n, s.y.data(), n, reduce.modulus);
    reduce(s.z.data());
  };
  tables.compiled.push_back(
      make_race(name, "FLINT", state, theirs, [](const State& s) { return same(s.c, s.z); }));

  std::vector<long> f(R::degree + 1);
  for (const auto& [exponent, sign] : terms) f[static_cast<std::size_t>(exponent)] = sign;
  const pm::DynamicRing ring = *pm::DynamicRing::make(R::modulus, f);
  tables.dynamic.push_back(
      {name + ", at run time", "FLINT",
       race::timer([state, ring] { ring.multiply(state->at_run_time, state->x, state->y); }),
       tables.compiled.back().theirs,
       [state] { return std::ranges::equal(state->at_run_time, std::span(state->z).first(R::degree)); }});
}

/// The second operand is a Small if it has limits.
template <class R, std::int64_t Bound = 0, std::size_t Weight = R::degree>
void add_ring(const Tables& tables, const std::string& name, const Terms& terms) {
  using Right =
      std::conditional_t<Bound == 0, pm::Poly<R>, pm::Small<R, std::max<std::int64_t>(Bound, 1), Weight>>;
  add_flint<R, Right>(tables, name, terms);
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
