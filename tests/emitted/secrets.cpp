// Runs driver.c on secrets, for scripts/constant-time.
#include <valgrind/memcheck.h>

#include <cstdint>

extern "C" {
extern std::int32_t secret_bytes[1 << 16];
void run();
}

int main() {
  if (VALGRIND_MAKE_MEM_UNDEFINED(secret_bytes, sizeof secret_bytes) == 0) return 1;
  run();
  return 0;
}
