// Runs every operation on coefficients that memcheck holds undefined, so that it reports any branch or
// address that depends on them. With the argument "leak", it also indexes a table by a product, which must be
// reported.
#include <valgrind/memcheck.h>

#define POLYMUL_DECLASSIFY(address, size) VALGRIND_MAKE_MEM_DEFINED(address, size)

#include <string_view>

#include "secret_operations.hpp"
#ifndef POLYMUL_XSIMD
#include "secret_coefficients.hpp"
#include "secret_inversions.hpp"
#include "secret_schemes.hpp"
#include "secret_wide_coefficients.hpp"
#include "secret_wide_inversions.hpp"
#include "secret_wide_products.hpp"
#endif

void secret_operations::make_secret(void* address, std::size_t size) {
  VALGRIND_MAKE_MEM_UNDEFINED(address, size);
}

int main(int argc, char** argv) {
#ifndef POLYMUL_XSIMD  // which changes none of these where valgrind offers AVX2
  secret_operations::coefficients();
  secret_operations::inversions();
  secret_operations::wide_inversions();
  secret_operations::schemes();
  secret_operations::wide_coefficients();
  secret_operations::wide_products();
#endif
  const unsigned coefficient = secret_operations::arithmetic();
  static volatile int table[4];
  return argc > 1 && std::string_view(argv[1]) == "leak" ? table[coefficient & 3] : 0;
}
