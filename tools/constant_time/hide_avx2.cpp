// Linked into a checked program. If POLYMUL_HIDE_AVX2 is set, the processor seems to lack AVX2, so that the
// same binary takes its other back end. Either way it stops if the back end would not be the one that is
// meant.
#include <cstdio>
#include <cstdlib>

namespace {

[[gnu::noinline]] bool has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("pclmul");
}

[[gnu::constructor(101)]] void choose_back_end() {
  __builtin_cpu_init();
  const bool hide = std::getenv("POLYMUL_HIDE_AVX2") != nullptr;
  // The bit that `__builtin_cpu_supports` reads. Its place is part of the ABI of libgcc and of compiler-rt.
  if (hide) __asm__ volatile("andl $~(1 << 10), __cpu_model+12(%%rip)" : : : "memory", "cc");
  if (has_avx2() != hide) return;
  std::fputs(hide ? "AVX2 could not be hidden.\n" : "Valgrind offers no AVX2 on this processor.\n", stderr);
  std::exit(1);
}

}  // namespace
