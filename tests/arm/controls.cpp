// Commits each fault that the Python tests look for, so that each can show that it finds one.
#include <unwind.h>

#include <cstdint>
#include <cstdlib>

unsigned char secret_bytes[1 << 16];  // NOLINT(misc-use-internal-linkage): the test writes it by name

namespace polymul {
volatile int table_in_ram[4];  // NOLINT(misc-use-internal-linkage): the test looks for this name
}

namespace {
volatile std::int32_t narrow = 1;
volatile std::int64_t wide = 1;
void* volatile allocated;
}  // namespace

extern "C" {

[[gnu::noinline]] void secret_address() { narrow = polymul::table_in_ram[secret_bytes[0] & 3]; }

/// An emulator may take another path for the accesses of vectors.
[[gnu::noinline]] void secret_vector_address() {
  using Vector [[gnu::vector_size(16)]] = int;
  static volatile Vector vectors[4];
  vectors[0] = +vectors[secret_bytes[0] & 3];
}

[[gnu::noinline]] void secret_branch() {
  for (int i = secret_bytes[0]; i > 0; --i) __asm__ volatile("nop");
}

/// Each instruction runs equally often for an even and an odd secret.
[[gnu::noinline]] void secret_order() {
  for (int i = 0; i < narrow + 1; ++i) {
    if (((secret_bytes[0] ^ i) & 1) != 0)
      __asm__ volatile("nop\n nop\n nop\n nop\n nop\n nop" : : : "memory");
  }
}

[[gnu::noinline]] void division() { narrow = 1000 / narrow; }
[[gnu::noinline]] void division_helper() { wide = 1000 / wide; }
[[gnu::noinline]] void long_multiplication() { wide = std::int64_t{narrow} * narrow; }
[[gnu::noinline]] void allocation() { allocated = std::malloc(1); }
[[gnu::noinline]] void unwinding() { _Unwind_Backtrace(nullptr, nullptr); }

[[gnu::noinline]] void deep_stack() {
  volatile char frame[16384];
  frame[0] = 1;
  narrow = frame[0];
}

// As numbers, since the assembler refuses what the target lacks.
[[gnu::noinline]] void foreign_instructions() {
#ifdef __arm__
  __asm__ volatile(".inst.w 0xfa90f000" : : : "r0");  // sadd16 r0, r0, r0
  __asm__ volatile(".inst.w 0xee100a10" : : : "r0");  // vmov r0, s0
#endif
}

/// Never called: it only keeps the rest in the program.
void run() {
  secret_address();
  secret_vector_address();
  secret_branch();
  secret_order();
  division();
  division_helper();
  long_multiplication();
  allocation();
  unwinding();
  deep_stack();
  foreign_instructions();
}
}
