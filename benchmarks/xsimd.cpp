// Times the xsimd back end against the portable one. With no -m flag, both are what a processor without AVX2
// runs.
#include "operands.hpp"
#include "race.hpp"

namespace {

namespace pm = polymul;

template <class R>
race::Race against_portable(const char* name) {
  const auto ours = std::make_shared<operands::Product<R>>(),
             theirs = std::make_shared<operands::Product<R>>(*ours);
  return {name, "portable", race::timer([ours] { pm::multiply<pm::simd::Xsimd>(ours->c, ours->a, ours->b); }),
          race::timer([theirs] { pm::multiply<pm::simd::Portable>(theirs->c, theirs->a, theirs->b); }),
          [ours, theirs] { return ours->c == theirs->c; }};
}

}  // namespace

int main(int argc, char** argv) {
  const race::Races races = {against_portable<pm::Ring<3329, "x^256 + 1">>("ML-KEM product"),
                             against_portable<pm::Ring<4591, "x^761 - x - 1">>("sntrup761 product"),
                             against_portable<pm::Ring<2048, "x^677 - 1">>("NTRU 677 product"),
                             against_portable<pm::Ring<8380417, "x^256 + 1">>("ML-DSA product")};
  return race::report(races, argc > 1 ? argv[1] : "", "Beside it", "Speed-up");
}
