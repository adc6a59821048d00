// The narrow rings of the constant-time checks. Each is here for code that no other reaches, since a product
// takes seconds to compile.
#pragma once

#include <polymul/constant_time/products.hpp>
#include <polymul/polymul.hpp>

namespace secret_operations {

namespace pm = polymul;
namespace ct = polymul::detail;
using ct::keep;
using ct::Secrets;

inline void narrow_coefficients(Secrets secret) {
  using Cyclic = pm::Ring<2013265921, "x^19 - 1">;
  ct::exercise_coefficients<pm::Ring<7681, "x^37 + 1">>(secret);
  ct::exercise_coefficients<Cyclic>(secret);
  ct::exercise_coefficients<pm::Ring<2, "x^67 - 1">>(secret);
  keep(secret(3) * secret.element<pm::Ring<65521, "x^19 - 1">>());
  keep(pm::lift<pm::Ring<3, pm::cyclotomic(19)>>(secret.element<Cyclic>()));
}

/// `invert` keeps the portable jumps for rings that are slower to check.
template <class R>
void jumps(Secrets secret) {
  pm::Poly<R> a = secret.element<R>();
  keep(pm::invert(a, a), ct::Jumps<ct::PortableJumps<R::modulus>, R>::invert(a, a, ct::Lent<0>{}), a);
}

inline void narrow_products(Secrets secret) {
  // Other primes and the Chinese remainder. Inversion takes bitsliced steps mod 2 and 3, single steps mod 5,
  // and Hensel lifting.
  using Composite = pm::Ring<3000, "x^45 - x - 1">;
  ct::exercise_inversion<Composite>(secret);
  using AllOnes = pm::Ring<2, pm::cyclotomic(37)>;
  auto bits = secret.element<AllOnes>();
  keep(ct::FrobeniusAbove<AllOnes>::invert(bits, bits, ct::Lent<0>{}), bits);
  using Ternary = pm::Ring<3, "x^45 - x - 1">;
  auto digits = secret.element<Ternary>();
  pm::Workspace<Ternary, pm::Inversion> workspace;
  keep(pm::invert(digits, digits, workspace), digits);
  ct::exercise_shifts<Composite>(secret);
  ct::exercise_prepared<Composite>(secret);
  ct::exercise_views<pm::Ring<97, "x^32 + 1">>(secret);
  // A dense f, under a power of two.
  ct::exercise_product<pm::Ring<2048, "x^30 + x^29 + 1">>(secret);
  ct::exercise_product<pm::Ring<3329, "x^256 + 1">>(secret);
  jumps<pm::Ring<3329, "x^128 - x - 1">>(secret);
  // Products in lanes of 32 bits.
  jumps<pm::Ring<2013265921, "x^32 - x - 1">>(secret);

  // Pieces of degree 3 take the longest way through each operation.
  using Transformed = pm::Ntt<pm::Ring<97, "x^48 + 1">, 19>;
  static_assert(Transformed::piece_degree == 3);
  ct::exercise_domain<Transformed>(secret);

  // Index tables, Toom–Cook and the other kinds of step that the planner's choices above do not cover.
  using namespace pm::fft;
  using R = pm::Ring<4591, "x^23 - x - 1">;
  ct::exercise_product<R, pm::Plan<Embed<48>, Schonhage<6>, Bruun<1>>, pm::policy::Plantard>(secret);
  ct::exercise_product<R, pm::Plan<TruncatedRader<17>>>(secret);
  ct::exercise_product<R, pm::Plan<Toeplitz, Toom<3>>>(secret);
}

}  // namespace secret_operations
