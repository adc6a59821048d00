// What the library asks of the compiler, and how it stops on misuse.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#if __cplusplus < 202002L
#error "polymul: needs C++20; compile with -std=c++20"
#endif

// The linker keeps one copy of each inline function. If that copy came from a file built with -mavx2, a
// file built without would fault on an older processor. So every function's symbol names the instruction
// set that it was compiled for: internals through an inline namespace, public functions through a tag.
// Types that users pass between files carry neither.
#if defined(__AVX512F__)
#define POLYMUL_VECTOR_ISA avx512
#elif defined(__AVX2__)
#define POLYMUL_VECTOR_ISA avx2
#elif defined(__AVX__)
#define POLYMUL_VECTOR_ISA avx
#elif defined(__SSE4_2__)
#define POLYMUL_VECTOR_ISA sse42
#elif defined(__SSE4_1__)
#define POLYMUL_VECTOR_ISA sse41
#elif defined(__SSSE3__)
#define POLYMUL_VECTOR_ISA ssse3
#else
#define POLYMUL_VECTOR_ISA base
#endif

#define POLYMUL_JOIN_TOKENS(a, b) a##b
#define POLYMUL_JOIN(a, b) POLYMUL_JOIN_TOKENS(a, b)
#define POLYMUL_QUOTE_TOKEN(a) #a
#define POLYMUL_QUOTE(a) POLYMUL_QUOTE_TOKEN(a)

#if defined(__BMI__) || defined(__BMI2__)
#define POLYMUL_ISA POLYMUL_JOIN(isa_bmi_, POLYMUL_VECTOR_ISA)
#else
#define POLYMUL_ISA POLYMUL_JOIN(isa_, POLYMUL_VECTOR_ISA)
#endif

#define POLYMUL_TAGGED __attribute__((abi_tag(POLYMUL_QUOTE(POLYMUL_ISA))))

// Forced inlining at -O0 would give every primitive of a codelet its own stack slots.
#ifdef __OPTIMIZE__
#define POLYMUL_INLINE __attribute__((always_inline)) inline
#else
#define POLYMUL_INLINE inline
#endif

namespace polymul::detail::inline POLYMUL_ISA {

/// The planner's integer: wide enough for any residue, bound or product of two lanes.
using Int = std::int64_t;

/// Prints the cause and aborts. In a constant expression the call is a compile error that shows the cause.
[[noreturn]] inline void fail(const char* cause) {
  std::fputs("polymul: ", stderr);
  std::fputs(cause, stderr);
  std::fputs("\n", stderr);
  std::abort();
}

}  // namespace polymul::detail::inline POLYMUL_ISA
