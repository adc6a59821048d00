// Commits each fault that scripts/constant-time looks for, so that every build shows that it can find them.
#include <valgrind/memcheck.h>

#include <cstdint>

namespace {

#ifdef __SIZEOF_INT128__
__extension__ using Widest = unsigned __int128;
#else
using Widest = std::uint64_t;
#endif

volatile unsigned table[4], sink;
volatile Widest wide = 1000;

}  // namespace

extern "C" {

[[gnu::noinline]] void planted_branch(unsigned secret) {
  if ((secret & 1) != 0) __asm__ volatile("nop");
}

[[gnu::noinline]] void planted_index(unsigned secret) { sink = table[secret & 3]; }
[[gnu::noinline]] void planted_division(unsigned secret) { sink = 1000 / secret; }
[[gnu::noinline]] void planted_routine(unsigned secret) { wide = wide / secret; }
}

int main() {
  unsigned secret = 7;
  VALGRIND_MAKE_MEM_UNDEFINED(&secret, sizeof secret);
  planted_branch(secret);
  planted_index(secret);
  planted_division(secret);
  planted_routine(secret);
}
