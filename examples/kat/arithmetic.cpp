// The records that show the steps inside ML-KEM and ML-DSA.
#include <algorithm>

#include <fmt/format.h>

#include <polymul/operations/packing.hpp>
#include <polymul/operations/rounding.hpp>
#include <polymul/schemes/ml_dsa.hpp>

#include "../schemes/ml_kem.hpp"
#include "../schemes/ml_kem_core.hpp"
#include "checks.hpp"

namespace kat {
namespace {

namespace pm = polymul;
using KemPoly = pm::Poly<pm::ml_kem::Rq>;
using DsaPoly = pm::Poly<pm::ml_dsa::Rq>;

/// ML-KEM's files hold ByteEncode12.
template <class Poly>
constexpr std::size_t poly_bytes = 384;

bool decode(KemPoly& out, View bytes) { return pm::declassify(pm::unpack<12>(out, bytes)); }

/// ML-DSA's files hold signed little-endian words, of either sign.
template <>
constexpr std::size_t poly_bytes<DsaPoly> = 1024;

bool decode(DsaPoly& out, View bytes) {
  std::array<std::int32_t, 256> words{};
  for (std::size_t i = 0; i < bytes.size(); ++i) words[i / 4] |= bytes[i] << (8 * (i % 4));
  out.assign(words);
  constexpr std::int64_t q = pm::ml_dsa::Rq::modulus;
  return std::all_of(words.begin(), words.end(), [](std::int32_t word) { return -q < word && word < q; });
}

/// Polynomial i of a field that holds `count`.
template <class Poly>
Poly entry(const Record& r, const std::string& name, std::size_t i = 0, std::size_t count = 1) {
  constexpr std::size_t size = poly_bytes<Poly>;
  Poly result;
  if (!decode(result, r.sized(name, count * size).subspan(i * size, size)))
    r.fail(name, fmt::format("has a coefficient that is not reduced, in polynomial {}", i));
  return result;
}

template <class R>
void expect(const Record& r, const std::string& name, const pm::Poly<R>& computed, std::size_t i = 0,
            std::size_t count = 1) {
  const auto given = entry<pm::Poly<R>>(r, name, i, count);
  for (std::size_t j = 0; j < R::degree; ++j) {
    if (given[j] != computed[j]) {
      r.fail(name,
             fmt::format("differs at coefficient {} of polynomial {}: the file has {}, and we computed {}", j,
                         i, given[j], computed[j]));
    }
  }
}

/// Checks the transform of polynomial i of `name` against `transformed`, both ways, and returns it.
template <class Ntt, class Poly>
Ntt transform(const Record& r, const std::string& name, const std::string& transformed, const Poly& a,
              std::size_t i = 0, std::size_t count = 1) {
  expect(r, name, a, i, count);
  const Ntt a_hat = Ntt::from(a);
  expect(r, transformed, a_hat.residues(), i, count);
  expect(r, name, a_hat.to_poly(), i, count);
  return a_hat;
}

template <class Ntt, class Poly>
void ntt(const Record& r) {
  transform<Ntt>(r, "poly", "ntt", entry<Poly>(r, "poly"));
}

template <class P>
void matvec(const Record& r) {
  using pm::ml_dsa::Ntt;
  constexpr std::size_t k = P::k, l = P::l;
  std::array<std::array<Ntt, l>, k> a_hat;
  for (std::size_t i = 0; i < k * l; ++i)
    a_hat[i / l][i % l].residues() = entry<DsaPoly>(r, "a_hat", i, k * l);
  std::array<Ntt, l> s1_hat;
  for (std::size_t i = 0; i < l; ++i)
    s1_hat[i] = transform<Ntt>(r, "s1", "s1_hat", entry<DsaPoly>(r, "s1", i, l), i, l);
  const std::array<Ntt, k> as1_hat = pm::matvec(a_hat, s1_hat);
  for (std::size_t i = 0; i < k; ++i) {
    expect(r, "as1_hat", as1_hat[i].residues(), i, k);
    const DsaPoly as1 = as1_hat[i].to_poly();
    expect(r, "as1", as1, i, k);
    expect(r, "t", as1 + entry<DsaPoly>(r, "s2", i, k), i, k);
  }
}

/// What is left of `a` after compression to D bits.
template <int D>
KemPoly rounded(const KemPoly& a) {
  return pm::decompress<pm::ml_kem::Rq>(pm::compress<D>(a));
}

/// The steps of these records that are bytes, through the whole scheme.
void intermediate_bytes(const Record& r, const schemes::MlKem& kem, std::size_t k) {
  const auto joined = [](std::initializer_list<View> parts) {
    Bytes whole;
    for (const View part : parts) whole.insert(whole.end(), part.begin(), part.end());
    return whole;
  };
  Bytes seeds(64), hash(32);
  // The records follow the draft, which hashed d without k.
  schemes::sha3_512(seeds, {r.seed("d")});
  r.expect("rho", View(seeds).first(32));
  r.expect("sigma", View(seeds).last(32));
  r.expect("ek", joined({r.sized("t_hat", 384 * k), r["rho"]}));
  schemes::sha3_256(hash, {r["ek"]});
  r.expect("dk", joined({r.sized("s_hat", 384 * k), r["ek"], hash, r.seed("z")}));
  schemes::sha3_512(seeds, {r.seed("m"), hash});
  r.expect("coins", View(seeds).last(32));
  const schemes::Encapsulation sent = r.accepted(kem.encapsulate(r["ek"], r.seed("m")), "ek");
  r.expect("c", sent.ciphertext);
  r.expect("k", sent.shared_secret);
  r.expect("k", r.accepted(kem.decapsulate(r["dk"], r["c"]), "dk or c"));
  schemes::shake256(hash, {r["z"], r["c"]});
  r.expect("k_bar", hash);
}

template <int Eta>
KemPoly sample_cbd(View seed, std::size_t counter) {
  std::array<pm::Small<pm::ml_kem::Rq, Eta>, 1> sample;
  schemes::keccak::run({schemes::ml_kem::sampling_cbd(sample, seed, counter)});
  return sample[0];
}

template <class P>
void intermediate_polynomials(const Record& r) {
  using pm::ml_kem::Ntt;
  constexpr std::size_t k = P::k;
  const auto secret = [&](const char* name, const char* seed, std::size_t first, std::size_t i) {
    return transform<Ntt>(r, name, name + std::string("_hat"), sample_cbd<P::eta1>(r[seed], first + i), i, k);
  };

  schemes::UniformMatrix<Ntt, k, k, 12, 12, true> matrix(r["rho"]);
  schemes::keccak::run({matrix.expansion()});
  const auto& a_hat = matrix.rows();
  for (std::size_t i = 0; i < k * k; ++i) expect(r, "a_hat", a_hat[i / k][i % k].residues(), i, k * k);
  std::array<Ntt, k> s_hat, y_hat, u_dec_hat;
  for (std::size_t i = 0; i < k; ++i) s_hat[i] = secret("s", "sigma", 0, i);
  std::array<Ntt, k> t_hat = pm::matvec(a_hat, s_hat);
  for (std::size_t i = 0; i < k; ++i) {
    t_hat[i] += secret("e", "sigma", k, i);
    expect(r, "t_hat", t_hat[i].residues(), i, k);
    y_hat[i] = secret("y", "coins", 0, i);
  }

  const std::array<Ntt, k> u_hat = pm::matvec(pm::transposed(a_hat), y_hat);
  for (std::size_t i = 0; i < k; ++i) {
    const KemPoly e1 = sample_cbd<P::eta2>(r["coins"], k + i), u = u_hat[i].to_poly() + e1;
    expect(r, "e1", e1, i, k);
    expect(r, "u", u, i, k);
    u_dec_hat[i] = transform<Ntt>(r, "u_dec", "u_dec_hat", rounded<P::du>(u), i, k);
  }
  pm::Poly<pm::WithModulus<pm::ml_kem::Rq, 2>> m;
  pm::unpack<1>(m, r.seed("m"));  // Any bit is a coefficient.
  const KemPoly mu = pm::decompress<pm::ml_kem::Rq>(m), e2 = sample_cbd<P::eta2>(r["coins"], 2 * k);
  const KemPoly v = pm::dot(t_hat, y_hat).to_poly() + e2 + mu, v_dec = rounded<P::dv>(v);
  expect(r, "mu", mu);
  expect(r, "e2", e2);
  expect(r, "v", v);
  expect(r, "v_dec", v_dec);
  expect(r, "w", v_dec - pm::dot(s_hat, u_dec_hat).to_poly());
}

template <class P>
void add_ml_kem(Checks& checks) {
  const std::string name = fmt::format("ml-kem-{}", 256 * P::k);
  const std::vector<schemes::MlKem> sets = schemes::ml_kem_internal_sets();
  const schemes::MlKem& kem =
      *std::find_if(sets.begin(), sets.end(), [&](const auto& set) { return set.name == name; });
  const auto intermediate = [kem](const Record& r) {
    intermediate_bytes(r, kem, P::k);
    intermediate_polynomials<P>(r);
  };
  checks[name + "-ntt"] = {{"poly", "ntt"}, ntt<pm::ml_kem::Ntt, KemPoly>};
  checks[name + "-intermediate"] = {
      {"d", "rho", "sigma", "a_hat", "s",         "s_hat", "e", "e_hat", "t_hat", "ek",
       "z", "dk",  "m",     "k",     "coins",     "mu",    "y", "y_hat", "e1",    "e2",
       "u", "v",   "c",     "u_dec", "u_dec_hat", "v_dec", "w", "k_bar"},
      intermediate};
}

template <class P>
void add_ml_dsa(Checks& checks) {
  const std::string name = fmt::format("ml-dsa-{}{}", P::k, P::l);
  checks[name + "-ntt"] = {{"poly", "ntt"}, ntt<pm::ml_dsa::Ntt, DsaPoly>};
  checks[name + "-matvec"] = {{"a_hat", "s1", "s2", "s1_hat", "as1_hat", "as1", "t"}, matvec<P>};
}

}  // namespace

void add_arithmetic_checks(Checks& checks) {
  add_ml_kem<pm::ml_kem::MlKem512>(checks);
  add_ml_kem<pm::ml_kem::MlKem768>(checks);
  add_ml_kem<pm::ml_kem::MlKem1024>(checks);
  add_ml_dsa<pm::ml_dsa::MlDsa44>(checks);
  add_ml_dsa<pm::ml_dsa::MlDsa65>(checks);
  add_ml_dsa<pm::ml_dsa::MlDsa87>(checks);
}

}  // namespace kat
