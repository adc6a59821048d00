// What Valgrind cannot run, for `scripts/constant-time --only steps`: AVX-512, and VPCLMULQDQ on 256 bits. A
// step takes microseconds, so the rings are the shortest that reach each kernel.
#include <polymul/constant_time.hpp>

#include "narrow.hpp"

namespace {

using namespace secret_operations;

void carryless_products(Secrets secret) {
  using Carryless = ct::Avx2Carryless;
  constexpr std::size_t longest = Carryless::most_blocks;
  const auto factors = secret(std::array<ct::TwoBlocks, 2 * longest>{});
  ct::TwoBlocks product[2 * longest];
  for (std::size_t blocks = 1; blocks <= longest; ++blocks)
    Carryless::multiply(product, factors.data(), factors.data() + longest, blocks);
  keep(product);
}

#ifndef POLYMUL_NO_AVX512
using pm::simd::Avx512;

void recorded_products(Secrets secret) {
  ct::exercise_product<pm::Ring<3329, "x^256 + 1">, Avx512>(secret);
  ct::exercise_product<pm::Ring<8380417, "x^256 + 1">, Avx512>(secret);
  // Other primes and the Chinese remainder, and then a power of two.
  ct::exercise_product<pm::Ring<4591, "x^131 - x - 1">, Avx512>(secret);
  ct::exercise_views<pm::Ring<2048, "x^149 - 1">, Avx512>(secret);
}

void looped_products(Secrets secret) {
  ct::exercise_product<pm::Ring<1073479681, "x^4608 + 1">, Avx512>(secret);
  ct::exercise_views<pm::Ring<1125899906826241, "x^128 + 1">, Avx512>(secret);
  ct::exercise_product<pm::Ring<1152921504606584833, "x^128 + 1">, Avx512>(secret);
  ct::exercise_product<pm::Ring<pm::pow2(64), "x^128 + 1">, Avx512>(secret);
  ct::exercise_product<pm::Ring<2, "x^4099 - 1">, Avx512>(secret);
}

void other_operations(Secrets secret) {
  using Short = pm::Ring<7681, "x^64 + 1">;
  ct::exercise_coefficients<Short>(secret);
  ct::exercise_strings<pm::Ring<8380417, "x^48 + 1">>(secret);
  ct::exercise_additive<pm::Ring<pm::pow2(64), "x^32 + 1">>(secret);
  using Wide = pm::Ring<1125899906826241, "x^64 + 1">;
  const auto image = pm::Ntt<Wide>::from(secret(3) * secret.element<Wide>());
  keep(image * image);
  ct::exercise_domain<pm::Ntt<pm::Ring<3329, "x^256 + 1">>>(secret);
  // Bitsliced steps mod 2 and 3, and single steps mod 5.
  auto a = secret.element<pm::Ring<30, "x^45 - x - 1">>();
  keep(pm::invert(a, a), a);
}
#endif

}  // namespace

int main() {
  const Secrets secret{pm::constant_time::make_secret};
  carryless_products(secret);
#ifndef POLYMUL_NO_AVX512
  if (!Avx512::available()) return 0;
  recorded_products(secret);
  looped_products(secret);
  other_operations(secret);
#endif
}
