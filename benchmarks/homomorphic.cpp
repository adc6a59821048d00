// CKKS multiplication beside its transforms alone, and how operations on many limbs grow with their size.
// Usage: polymul_homomorphic
#include "../examples/homomorphic/ckks.hpp"
#include "race.hpp"

namespace {

using namespace rlwe;

pm::RnsRing ring_of(std::size_t n, std::size_t limbs, int bits) {
  return *pm::RnsRing::make(*pm::NttPrimes::find(n, std::vector(limbs, bits)), n);
}

pm::RnsPoly element(const pm::RnsRing& ring, pm::Basis basis, pm::Domain domain) {
  std::vector<std::uint64_t> words(basis.size() * ring.degree());
  std::ranges::generate(words, std::mt19937_64(1));
  pm::RnsPoly a;
  must(ring.from_limbs(a, basis, domain, words));
  return a;
}

/// The transforms alone work in place on one limb, which stays in the cache.
race::Race multiplication(std::size_t n, std::size_t limbs, std::size_t width, int bits) {
  struct State {
    pm::RnsRing ring;
    Ckks ckks;
    Ciphertext a{}, b{}, out{};
    pm::RnsPoly one{};
  };
  const pm::RnsRing ring = ring_of(n, limbs + width, bits);
  const auto s = std::make_shared<State>(State{ring, Ckks(ring, limbs, 1)});
  for (Ciphertext* c : {&s->a, &s->b})
    *c = s->ckks.keys.encrypt(element(ring, pm::Basis::first(limbs), pm::Domain::ntt));
  s->one = element(ring, pm::Basis::first(1), pm::Domain::ntt);

  // Each digit goes to the other primes. Then both parts of the result lose P, and then their last prime.
  const std::size_t count =
      ring.digits(pm::Basis::first(limbs), width) * (limbs + width) + 2 * (limbs + width) + 2 * limbs;
  const auto transforms = [s, count] {
    for (std::size_t i = 0; i < count; i += 2)
      must(s->ring.from_ntt(s->one, s->one)), must(s->ring.to_ntt(s->one, s->one));
  };
  return {fmt::format("{} transforms of {} bits", count, bits),
          fmt::format("CKKS, digits of {}", width),
          race::timer(transforms),
          race::timer([s] { s->ckks.multiply(s->out, s->a, s->b); }),
          {},
          61};
}

/// Returns the nanoseconds for each limb and n·log n.
std::array<double, 3> unit_times(std::size_t n, std::size_t limbs) {
  const pm::RnsRing ring = ring_of(n, limbs, 50);
  const pm::RnsPoly a = element(ring, ring.basis(), pm::Domain::coefficients),
                    b = element(ring, ring.basis(), pm::Domain::coefficients);
  const pm::RnsPoly hat = element(ring, ring.basis(), pm::Domain::ntt);
  pm::RnsPoly out;
  const auto unit_time = [&](const auto& operation) {
    std::vector<double> times(15);
    for (double& time : times) time = race::timer([&] { must(operation()); })(2);
    return race::median(times) / (static_cast<double>(limbs * n) * std::log2(n));
  };
  return {unit_time([&] { return ring.to_ntt(out, a); }), unit_time([&] { return ring.multiply(out, a, b); }),
          unit_time([&] { return ring.rescale(out, hat); })};
}

}  // namespace

int main() {
  try {
    const int status = race::report({multiplication(16384, 12, 1, 50), multiplication(16384, 12, 4, 50),
                                     multiplication(16384, 12, 1, 60), multiplication(16384, 12, 4, 60)},
                                    "", "Multiplication", "Ratio");
    const auto usual = unit_times(16384, 12), large = unit_times(131072, 40);
    fmt::print(
        "| ns for each limb and n·log n | 16384, 12 limbs | 131072, 40 limbs | Ratio |\n| --- | --: | --: "
        "| --: |\n");
    const char* const names[] = {"Transform", "Product of coefficients", "Rescaling"};
    for (std::size_t i = 0; i < usual.size(); ++i)
      fmt::print("| {} | {:.3f} | {:.3f} | {:.2f} |\n", names[i], usual[i], large[i], large[i] / usual[i]);
    return status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "polymul_homomorphic: %s\n", error.what());
    return 2;
  }
}
