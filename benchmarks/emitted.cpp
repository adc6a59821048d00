// Times the C that polymul_plan writes against the library's product of Polys, both on AVX2.
#include "operands.hpp"
#include "race.hpp"

extern "C" {
void sntrup761_multiply(std::int16_t* out, const std::int16_t* a, const std::int16_t* b);
void mlkem_multiply(std::int16_t* out, const std::int16_t* a, const std::int16_t* b);
void mldsa_multiply(std::int32_t* out, const std::int32_t* a, const std::int32_t* b);
void unnamed_multiply(std::int16_t* out, const std::int16_t* a, const std::int16_t* b);
}

namespace {

namespace pm = polymul;

template <class R, class T>
race::Race in_c(const char* ring, void (*multiply)(T*, const T*, const T*)) {
  const auto d = std::make_shared<operands::ProductInArrays<R, T>>();
  return {ring, "C", race::timer([d] { pm::multiply<pm::simd::Avx2>(d->c, d->a, d->b); }),
          race::timer([d, multiply] { multiply(d->z.integers, d->x.integers, d->y.integers); }),
          [d] { return d->agrees(); }};
}

}  // namespace

int main(int argc, char** argv) {
  const race::Races races = {
      in_c<pm::Ring<4591, "x^761 - x - 1">>("4591, x^761 - x - 1", sntrup761_multiply),
      in_c<pm::Ring<3329, "x^256 + 1">>("3329, x^256 + 1", mlkem_multiply),
      in_c<pm::Ring<8380417, "x^256 + 1">>("8380417, x^256 + 1", mldsa_multiply),
      in_c<pm::Ring<5939, "x^372 - x - 1">>("5939, x^372 - x - 1", unnamed_multiply),
  };
  return race::report(races, argc > 1 ? argv[1] : "", "Written as", "C over the library");
}
