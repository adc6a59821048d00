// Every operation of the library, for scripts/constant-time.
#include <polymul/constant_time.hpp>

#include "scheme_headers.hpp"
#include "wide.hpp"

int main() {
  using namespace secret_operations;
  const Secrets secret{pm::constant_time::make_secret};
  narrow_products(secret);
#ifndef POLYMUL_XSIMD  // which changes none of these
  narrow_coefficients(secret);
  scheme_headers(secret);
  wide_coefficients(secret);
  wide_products(secret);
  wide_inversions(secret);
#endif
}
