// The operations that scripts/arm-cycles models. Their operands stay zero, since no path depends on a value.
#pragma once

#include <array>

#include <polymul/polymul.hpp>

namespace operations {

namespace pm = polymul;

template <class R, class Right = pm::Poly<R>>
struct Product {
  pm::Poly<R> a;
  Right b;
  pm::Poly<R> c;

  void run() { pm::multiply(c, a, b); }
};

template <std::size_t Rows, std::size_t Columns, class Left, class Right = pm::Poly<typename Left::ring>>
struct MatrixProduct {
  std::array<std::array<Left, Columns>, Rows> a;
  std::array<Right, Columns> b;
  std::array<pm::Poly<typename Left::ring>, Rows> c;

  void run() { pm::matvec(c, a, b); }
};

using MlKem = pm::Ring<3329, "x^256 + 1">;
using MlDsa = pm::Ring<8380417, "x^256 + 1">;
using Sntrup761 = pm::Ring<4591, "x^761 - x - 1">;
using Ntru677 = pm::Ring<2048, "x^677 - 1">;
using Saber = pm::Ring<8192, "x^256 + 1">;

// Each alias in lower case becomes a program of that name.
using sntrup761_product = Product<Sntrup761>;
using sntrup761_small = Product<Sntrup761, pm::Small<Sntrup761, 1>>;
using ntru677_product = Product<Ntru677, pm::Small<Ntru677, 1>>;
using saber_3x3 = MatrixProduct<3, 3, pm::Poly<Saber>, pm::Small<Saber, 4>>;
using mldsa_6x5 = MatrixProduct<6, 5, pm::Prepared<MlDsa>>;
using mlkem_3x3 = MatrixProduct<3, 3, pm::Prepared<MlKem>>;
using mlkem_product = Product<MlKem>;
using mldsa_product = Product<MlDsa>;
using q3457_product = Product<pm::Ring<3457, "x^256 + 1">>;
using q4621_product = Product<pm::Ring<4621, "x^653 - x - 1">>;

}  // namespace operations
