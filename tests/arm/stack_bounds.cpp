// Returns pm::stack_bytes for some programs of benchmarks/arm, from a function named after each.
#include "../../benchmarks/arm/operations.hpp"

namespace pm = polymul;
using operations::Saber;

extern "C" {

std::size_t sntrup761_product() { return pm::stack_bytes<operations::Sntrup761>; }
std::size_t mlkem_product() { return pm::stack_bytes<operations::MlKem>; }
std::size_t mldsa_product() { return pm::stack_bytes<operations::MlDsa>; }
std::size_t saber_3x3() { return pm::stack_bytes<Saber, pm::Poly<Saber>, pm::Small<Saber, 4>, 3>; }

/// Never called: it only keeps the rest in the program.
void run() {
  for (const auto bound : {sntrup761_product, mlkem_product, mldsa_product, saber_3x3})
    __asm__ volatile("" : : "r"(bound));
}
}
