// The operations whose traces constant_time_test.py compares. It fills `secret_bytes` before each call.
#include <cstring>

// A public verdict may steer the code, so it is made the same for all secrets.
#define POLYMUL_DECLASSIFY(address, size) hide_verdict(address, size)

namespace {

void hide_verdict(void* address, std::size_t size) {
  __asm__ volatile("" : : "r"(address) : "memory");
  std::memset(address, 0, size);
  __asm__ volatile("" : : "r"(address) : "memory");
}

}  // namespace

#include "../binary/secret_coefficients.hpp"
#include "../binary/secret_inversions.hpp"
#ifdef __aarch64__
#include "../binary/secret_wide_products.hpp"
#endif

unsigned char secret_bytes[1 << 16];  // NOLINT(misc-use-internal-linkage): the test writes it by name

void secret_operations::make_secret(void* address, std::size_t size) {
  static std::size_t used = 0;
  if (size > sizeof secret_bytes - used) __builtin_trap();
  std::memcpy(address, secret_bytes + used, size);
  used += size;
}

extern "C" void run() {
  secret_operations::coefficients();
  secret_operations::inversions();
#ifdef __aarch64__
  secret_operations::wide_products();
#endif
  secret_operations::keep(secret_operations::arithmetic());
}
