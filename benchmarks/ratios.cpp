// Times the library against itself: what surrounds a product, a dense f, and rings that no scheme uses.
#include "operands.hpp"
#include "race.hpp"

namespace {

namespace pm = polymul;
using operands::drawn, operands::Product, operands::product_timer;

/// Returns a seeded prime from `low` on that is 1 mod `order` and not 1 mod 2·order, other than `named`.
constexpr std::uint64_t seeded_prime(std::uint64_t place, std::int64_t low, std::int64_t order,
                                     std::uint64_t named) {
  const std::uint64_t p =
      operands::prime_from(low + drawn(place, static_cast<std::uint64_t>(low)), 1, 2 * order, order + 1);
  return p != named ? p : operands::prime_from(p, 1, 2 * order, order + 1);
}

template <std::size_t N>
constexpr std::array<std::uint64_t, N + 1> dense() {
  std::array<std::uint64_t, N + 1> f{};
  for (std::size_t i = 0; i < N; ++i) f[i] = static_cast<std::uint64_t>(drawn(i, 1 << 30));
  f[N] = 1;
  return f;
}

template <class R, class Named>
race::Race neighbor(const char* name) {
  return {fmt::format("{} product", name),
          fmt::format("q = {}, n = {}", R::modulus, R::degree),
          product_timer<Named>(),
          product_timer<R>(),
          {}};
}

using MlKem = pm::Ring<3329, "x^256 + 1">;
using MlDsa = pm::Ring<8380417, "x^256 + 1">;
using NtruPrime = pm::Ring<4591, "x^761 - x - 1">;

race::Races races() {
  struct Data : Product<MlKem> {
    std::array<std::int16_t, 256> integers{};
    std::array<std::uint16_t, 256> unsigned_integers{};
  };
  const auto d = std::make_shared<Data>();
  const auto beside = [](const char* name, const auto& operation) {
    return race::Race{"ML-KEM product", name, product_timer<MlKem>(), race::timer(operation), {}};
  };
  return {
      beside("`from`, `int16_t`", [d] { d->c = pm::Poly<MlKem>::from(d->integers); }),
      beside("`from`, `uint16_t`", [d] { d->c = pm::Poly<MlKem>::from(d->unsigned_integers); }),
      beside("`copy_to`", [d] { d->a.copy_to(std::span(d->integers)); }),
      beside("`+`", [d] { d->c = d->a + d->b; }),
      {"q = 4591, x^761 - x - 1",
       "dense f",
       product_timer<NtruPrime>(),
       product_timer<pm::Ring<4591, dense<761>()>>(),
       {}},
      {"q = 12289, x^500 - x - 1",
       "dense f",
       product_timer<pm::Ring<12289, "x^500 - x - 1">>(),
       product_timer<pm::Ring<12289, dense<500>()>>(),
       {}},
      neighbor<pm::Ring<seeded_prime(1, 1 << 11, 256, 3329), pm::negacyclic(256)>, MlKem>("ML-KEM"),
      neighbor<pm::Ring<seeded_prime(2, 1 << 22, 8192, 8380417), pm::negacyclic(256)>, MlDsa>("ML-DSA"),
      neighbor<pm::Ring<seeded_prime(3, 1 << 12, 1024, 12289), pm::negacyclic(512)>,
               pm::Ring<12289, "x^512 + 1">>("Falcon-512"),
      neighbor<pm::Ring<seeded_prime(4, 2048, 102, 4591), "x^761 - x - 1">, NtruPrime>("sntrup761"),
      neighbor<pm::Ring<pm::pow2(11 + drawn(5, 2)), pm::cyclic(678 + drawn(6, 20))>,
               pm::Ring<2048, "x^677 - 1">>("NTRU 677"),
  };
}

}  // namespace

int main(int argc, char** argv) {
  return race::report(races(), argc > 1 ? argv[1] : "", "Beside it", "Second over first");
}
