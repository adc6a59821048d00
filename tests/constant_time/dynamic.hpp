// Every operation of the rings that are chosen at run time, on secrets that a test supplies.
#pragma once

#include <vector>

#include <polymul/dynamic.hpp>
#include <polymul/rns.hpp>

namespace secret_dynamic {

namespace pm = polymul;
using Words = std::vector<std::uint64_t>;
/// Changes some bytes, or marks them as secret.
using Hide = void (*)(void* address, std::size_t size);

inline void must(const pm::Result<>& result) {
  if (!result) pm::detail::fail(result.error());
}

/// Each `renew` makes new secrets. Then `for_each` hands `visit` each operation on them.
struct OneRing {
  OneRing(const char* q, const char* f)
      : ring(*pm::DynamicRing::make(q, f)), other(*pm::DynamicRing::make(1000, pm::cyclic(ring.degree()))) {
    if (auto made = pm::DynamicNtt::make(ring)) ntt = *made;
    has_order = static_cast<bool>(ring.automorphism(out, a, 1));
  }

  void renew(Hide hide) {
    hide(a.data(), 8 * a.size()), hide(b.data(), 8 * b.size()), hide(integers.data(), 8 * integers.size());
    prepared.reset();
    prepared = *ring.prepare(a), mask = pm::Mask::from(a[0] & 1);
    must(ring.pack(bytes, b)), must(ring.assign(residues, b));
  }

  static std::span<const std::uint8_t> coins(const Words& words, std::size_t count) {
    return {reinterpret_cast<const std::uint8_t*>(words.data()), count};
  }

  template <class Visit>
  void for_each(const Visit& visit) {
    visit("multiply", [this] { must(ring.multiply(out, a, b)); });
    visit("prepare", [this] { must(ring.prepare(b)); });
    visit("dot", [this] { must(ring.dot(out, {*prepared, a, a}, {b, b, *prepared})); });
    if (ring.degree() <= 64) visit("invert", [this] { must(ring.invert(out, a, verdict)); });
    visit("shift", [this] { must(ring.shift(out, a, 77)); });
    if (has_order) visit("automorphism", [this] { must(ring.automorphism(out, a, -1)); });
    visit("sums",
          [this] { must(ring.add(out, a, b)), must(ring.subtract(out, a, b)), must(ring.negate(out, a)); });
    visit("scale", [this] { must(ring.scale(out, a, b[0])), must(ring.scale(out, a, integers[0])); });
    visit("assign", [this] { must(ring.assign(out, a)), must(ring.assign(out, integers)); });
    visit("centered", [this] { must(ring.centered(std::span(digits).first(a.size()), a)); });
    visit("lift", [this] { must(other.lift(out, ring, a)); });
    visit("rescale", [this] { must(other.rescale(out, ring, a)); });
    visit("decompose", [this] { must(ring.decompose(digits, a, base)); });
    visit("select", [this] { must(ring.select(out, mask, a, b)); });
    visit("equal", [this] { must(ring.equal(verdict, a, b)); });
    visit("infinity_norm", [this] { must(ring.infinity_norm(out[0], a)); });
    visit("packing", [this] { must(ring.pack(bytes, a)), must(ring.unpack(out, bytes)); });
    visit("noise", [this] {
      must(ring.sample_binomial(out, coins(a, ring.binomial_bytes(3)), 3));
      must(ring.sample_gaussian(out, coins(a, ring.gaussian_bytes()), 1, 2));
      must(ring.sample_fixed_weight(out, coins(a, ring.fixed_weight_bytes()), 5));
    });
    // Which candidates are rejected is public, so here none is.
    visit("sample_uniform", [this] {
      std::size_t filled = 0;
      must(ring.sample_uniform(out, filled, coins(residues, 8 * a.size()), 64));
    });
    if (!ntt.has_value()) return;
    visit("transforms", [this] { must(ntt->to_ntt(out, a)), must(ntt->from_ntt(out, a)); });
    visit("products of residues", [this] { must(ntt->multiply_add(out, a, b, a)); });
    visit("automorphism of residues", [this] { must(ntt->automorphism(out, a, -1)); });
  }

  pm::DynamicRing ring, other;
  std::optional<pm::DynamicNtt> ntt;
  bool has_order = false;
  std::uint64_t base = ring.modulus() == 2 ? 2 : 3;
  Words a = Words(ring.degree()), b = a, out = a, residues = a;
  std::vector<std::int64_t> integers = std::vector<std::int64_t>(a.size()),
                            digits = std::vector<std::int64_t>(ring.digits(base) * a.size());
  std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(ring.packed_bytes());
  std::optional<pm::DynamicPrepared> prepared;
  pm::Mask mask, verdict;
};

/// Between them they reach each width of lanes, policy, ending and way to reduce a word.
inline constexpr std::pair<const char*, const char*> rings[] = {
    {"3329", "x^256 + 1"},           {"4591", "x^131 - x - 1"},      {"8192", "x^256 + 1"},
    {"8380417", "x^64 + 1"},         {"1000003", "x^40 + 5x^3 - 2"}, {"3457", "x^48 - x^24 + 1"},
    {"2^32 - 99", "cyclotomic(23)"}, {"0xffffee001", "x^64 + 1"},    {"0xFFFFFFFFFFFC001", "x^64 + 1"},
    {"2^64 - 2^32 + 1", "x^16 + 1"}, {"2^64", "x^20 + x^19 + 1"},    {"2", "x^61 - 1"},
    {"360", "cyclotomic(15)"}};

struct ManyLimbs {
  explicit ManyLimbs(pm::Domain in) : domain(in) {}

  void renew(Hide hide) {
    hide(words.data(), 8 * words.size());
    must(ring.from_limbs(a, low, domain, std::span(words).first(4 * n)));
    must(ring.from_limbs(b, low, domain, std::span(words).last(4 * n)));
    must(ring.from_limbs(key, ring.basis(), pm::Domain::ntt, words));
  }

  template <class Visit>
  void for_each(const Visit& visit) {
    visit("from_integers", [this] { must(ring.from_integers(out[0], low, words, 5)); });
    visit("to_integers", [this] { must(ring.to_integers(integers, a, 5)); });
    visit("packing", [this] { must(ring.pack(bytes, a)), must(ring.unpack(out[0], low, domain, bytes)); });
    visit("transforms", [this] { must(ring.to_ntt(out[0], a)), must(ring.from_ntt(out[0], a)); });
    visit("sums", [this] { must(ring.add(out[0], a, b)), must(ring.negate(out[0], a)); });
    visit("scale", [this] { must(ring.scale(out[0], a, words[0])); });
    visit("products",
          [this] { must(ring.dot(out[0], {a, b}, {b, b})), must(ring.multiply_add(out[0], a, b, a)); });
    visit("automorphism", [this] { must(ring.automorphism(out[0], a, 5)); });
    visit("convert", [this] { must(ring.convert(out[0], a, ring.basis())); });
    visit("raise", [this] { must(ring.raise(out[0], a, ring.basis())); });
    visit("rescale",
          [this] { must(ring.rescale(out[0], a)), must(ring.rescale(out[0], a, pm::Basis::first(2))); });
    visit("decompose", [this] { must(ring.decompose(out, a, 3, ring.basis())); });
    visit("gadget_product", [this] {
      must(ring.gadget_product(std::span(out).first(1), a, 3,
                               std::array{std::span(&key, 1), std::span(&key, 1)}, ring.basis()));
    });
    visit("exact product", [this] {
      must(exact.multiply(std::span(integers).first(4 * n), std::span(words).first(2 * n),
                          std::span(words).last(n)));
    });
  }

  static constexpr std::size_t n = 64;
  static constexpr pm::Basis low = pm::Basis::first(4);
  pm::Domain domain;
  pm::RnsRing ring = *pm::RnsRing::make(*pm::NttPrimes::find(n, {50, 30, 64, 60, 60}), n);
  pm::IntegerProduct exact = *pm::IntegerProduct::make({n, 128, 64, true});
  Words words = Words(5 * n), integers = words;
  std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(ring.packed_bytes(low));
  pm::RnsPoly a, b, key;
  std::array<pm::RnsPoly, 2> out;
};

template <class Check>
void for_each_sample(const Check& examine) {
  for (const auto& [q, f] : rings) {
    OneRing sample(q, f);
    examine(sample, q);
  }
  for (const pm::Domain domain : {pm::Domain::coefficients, pm::Domain::ntt}) {
    ManyLimbs sample(domain);
    examine(sample, "many limbs");
  }
}

}  // namespace secret_dynamic
