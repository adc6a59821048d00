// Asks an x86-64 processor what it has.
#pragma once

#include <polymul/support/config.hpp>

#ifdef __x86_64__
namespace polymul::detail::inline POLYMUL_ISA {

/// The members have the names that the compilers give them. One is false if the system does not save its
/// registers.
struct X86Features {
  bool pclmul, fma, avx2, vpclmulqdq;
  bool avx512bw, avx512dq, avx512vl, avx512vbmi, avx512vbmi2, avx512ifma, avx512vnni;
};

inline X86Features read_x86_features() {
  struct Leaf {
    explicit Leaf(std::uint32_t number) {
      __asm__("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(number), "c"(0));
    }
    std::uint32_t a, b, c, d;
  };
  const auto has = [](std::uint32_t bits, int place) { return (bits >> place & 1) != 0; };
  const Leaf first(1), seventh(7);
  std::uint32_t saved = 0;
  if (has(first.c, 27)) __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  const bool ymm = (saved & 0x06) == 0x06, listed = ymm && Leaf(0).a >= 7;
  const bool zmm = listed && (saved & 0xE0) == 0xE0 && has(seventh.b, 16);
  return {.pclmul = has(first.c, 1),
          .fma = ymm && has(first.c, 12),
          .avx2 = listed && has(seventh.b, 5),
          .vpclmulqdq = listed && has(seventh.c, 10),
          .avx512bw = zmm && has(seventh.b, 30),
          .avx512dq = zmm && has(seventh.b, 17),
          .avx512vl = zmm && has(seventh.b, 31),
          .avx512vbmi = zmm && has(seventh.c, 1),
          .avx512vbmi2 = zmm && has(seventh.c, 6),
          .avx512ifma = zmm && has(seventh.b, 21),
          .avx512vnni = zmm && has(seventh.c, 11)};
}

// The compiler's own test is in its run-time library, which a program for Microsoft's ABI does not link.
#ifdef _MSC_VER
inline const X86Features& x86_features() {
  static const X86Features features = read_x86_features();
  return features;
}
#define POLYMUL_CPU_INIT() static_cast<void>(0)
#define POLYMUL_CPU_SUPPORTS(NAME) x86_features().NAME
#else
#define POLYMUL_CPU_INIT() __builtin_cpu_init()
#define POLYMUL_CPU_SUPPORTS(NAME) __builtin_cpu_supports(#NAME)
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
#endif
