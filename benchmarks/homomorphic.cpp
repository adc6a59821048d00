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

/// Three operations, each of which gives its nanoseconds for each limb and n·log n.
std::array<race::Timer, 3> unit_timers(std::size_t n, std::size_t limbs) {
  struct State {
    pm::RnsRing ring;
    pm::RnsPoly a = element(ring, ring.basis(), pm::Domain::coefficients),
                b = element(ring, ring.basis(), pm::Domain::coefficients),
                hat = element(ring, ring.basis(), pm::Domain::ntt), out{};
  };
  const auto s = std::make_shared<State>(State{ring_of(n, limbs, 50)});
  const auto unit_timer = [units = static_cast<double>(limbs * n) *
                                   std::log2(n)](const auto& operation) -> race::Timer {
    // The first call brings back what the other size has pushed out of the cache.
    return [=](int /*repeats*/) {
      return must(operation()), race::timer([&] { must(operation()); })(1) / units;
    };
  };
  return {unit_timer([s] { return s->ring.to_ntt(s->out, s->a); }),
          unit_timer([s] { return s->ring.multiply(s->out, s->a, s->b); }),
          unit_timer([s] { return s->ring.rescale(s->out, s->hat); })};
}

}  // namespace

int main() {
  try {
    const int status = race::report({multiplication(16384, 12, 1, 50), multiplication(16384, 12, 4, 50),
                                     multiplication(16384, 12, 1, 60), multiplication(16384, 12, 4, 60)},
                                    "", "Multiplication", "Ratio");
    const auto usual = unit_timers(16384, 12), large = unit_timers(131072, 40);
    fmt::print(
        "| ns for each limb and n·log n | 16384, 12 limbs | 131072, 40 limbs | Ratio |\n| --- | --: | --: "
        "| --: |\n");
    const char* const names[] = {"Transform", "Product of coefficients", "Rescaling"};
    for (std::size_t i = 0; i < usual.size(); ++i) {
      const race::Result result = race::run({"", "", usual[i], large[i], {}, 21});
      fmt::print("| {} | {:.3f} | {:.3f} | {:.2f} |\n", names[i], result.ours, result.theirs, result.ratio);
    }
    return status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "polymul_homomorphic: %s\n", error.what());
    return 2;
  }
}
