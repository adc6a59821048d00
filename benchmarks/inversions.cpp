// Times inversion in wide and long rings against a product, by the methods that they use.
#include "operands.hpp"
#include "race.hpp"

namespace {

namespace pm = polymul;

template <class R>
race::Race inversion(const char* ring, const char* method) {
  struct Data : operands::Product<R> {
    bool invert() { return pm::declassify(pm::invert(this->b, this->a)); }
  };
  const auto d = std::make_shared<Data>();
  while (!d->invert()) operands::randomize(d->a);
  const auto is_inverse = [d] { return d->c == pm::Poly<R>::from({1}); };
  return {ring, method, race::timer([d] { d->run(); }), race::timer([d] { d->invert(); }), is_inverse, 21};
}

constexpr std::uint64_t largest_prime = -std::uint64_t{59};

}  // namespace

int main(int argc, char** argv) {
  const race::Races races = {
      inversion<pm::Ring<0xffffee001, "x^4096 + 1">>("0xffffee001, x^4096 + 1", "The transform"),
      inversion<pm::Ring<0xffffffff00000001, "x^65536 - 1">>("2^64 - 2^32 + 1, x^65536 - 1", "The transform"),
      inversion<pm::Ring<pm::pow2(64), "x^2048 + 1">>("2^64, x^2048 + 1", "Norms"),
      inversion<pm::Ring<2, "x^12323 - 1">>("2, x^12323 - 1", "Powers"),
      inversion<pm::Ring<2, "x^17669 - 1">>("2, x^17669 - 1", "Powers"),
      inversion<pm::Ring<largest_prime, "x^4099 - 1">>("2^64 - 59, x^4099 - 1", "Powers"),
      inversion<pm::Ring<2, "x^19937 + x^881 + 1">>("2, x^19937 + x^881 + 1", "Steps on planes of bits"),
      inversion<pm::Ring<4591, "x^16383 - x - 1">>("4591, x^16383 - x - 1", "Jumps"),
      inversion<pm::Ring<largest_prime, "x^4095 - x - 1">>("2^64 - 59, x^4095 - x - 1", "Single steps"),
  };
  return race::report(races, argc > 1 ? argv[1] : "", "Inversion by", "Products");
}
