// What the library asks of the compiler, and how it stops on misuse.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include <polymul/support/variable_time.hpp>

#if __cplusplus < 202002L
#error "polymul: needs C++20; compile with -std=c++20"
#endif

#if defined(__aarch64__) && defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)
#define POLYMUL_NEON
#endif
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && defined(__thumb2__) && \
    !defined(__ARM_BIG_ENDIAN)
#define POLYMUL_CORTEX_M
#endif

#if defined(POLYMUL_CORTEX_M) && defined(__ARM_FEATURE_MVE)
#define POLYMUL_HELIUM
#endif

#if defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__) && defined(__AVX512VBMI__) && \
    defined(__AVX512VBMI2__) && defined(__AVX512IFMA__) && defined(__AVX512VNNI__)
#define POLYMUL_TARGETS_AVX512
#endif

// The linker keeps one copy of each inline function. If that copy came from a file built with -mavx2, a
// file built without would fault on an older processor. So every function's symbol names the instruction
// set that it was compiled for: internals through an inline namespace, public functions through a tag.
// Types that users pass between files carry neither.
#if defined(POLYMUL_TARGETS_AVX512)
#define POLYMUL_VECTOR_ISA avx512
#elif defined(__AVX512F__)
#define POLYMUL_VECTOR_ISA avx512f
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
#elif defined(POLYMUL_NEON)
#define POLYMUL_VECTOR_ISA neon
#elif defined(POLYMUL_HELIUM)
#define POLYMUL_VECTOR_ISA mve
#elif defined(POLYMUL_CORTEX_M) && defined(__ARM_FEATURE_DSP)
#define POLYMUL_VECTOR_ISA dsp
#elif defined(POLYMUL_CORTEX_M)
#define POLYMUL_VECTOR_ISA thumb
#else
#define POLYMUL_VECTOR_ISA base
#endif

#define POLYMUL_JOIN_TOKENS(a, b) a##b
#define POLYMUL_JOIN(a, b) POLYMUL_JOIN_TOKENS(a, b)
#define POLYMUL_QUOTE_TOKEN(a) #a
#define POLYMUL_QUOTE(a) POLYMUL_QUOTE_TOKEN(a)

#if defined(POLYMUL_NO_AVX512) && defined(__x86_64__)
#define POLYMUL_TUNED POLYMUL_JOIN(POLYMUL_VECTOR_ISA, _no512)
#else
#define POLYMUL_TUNED POLYMUL_VECTOR_ISA
#endif

#ifdef POLYMUL_XSIMD
#define POLYMUL_BACK_ENDS POLYMUL_JOIN(POLYMUL_TUNED, _xsimd)
#else
#define POLYMUL_BACK_ENDS POLYMUL_TUNED
#endif

#ifdef __FMA__
#define POLYMUL_ARITHMETIC POLYMUL_JOIN(fma_, POLYMUL_BACK_ENDS)
#else
#define POLYMUL_ARITHMETIC POLYMUL_BACK_ENDS
#endif

#if defined(__BMI__) || defined(__BMI2__)
#define POLYMUL_ISA POLYMUL_JOIN(isa_bmi_, POLYMUL_ARITHMETIC)
#else
#define POLYMUL_ISA POLYMUL_JOIN(isa_, POLYMUL_ARITHMETIC)
#endif

#define POLYMUL_TAGGED __attribute__((abi_tag(POLYMUL_QUOTE(POLYMUL_ISA))))

// Marks a type that holds a back end's own data. Files that would choose different back ends for it then fail
// to link if they pass it between them.
#if defined(POLYMUL_NEON) || defined(POLYMUL_CORTEX_M)
#define POLYMUL_LAYOUT __attribute__((abi_tag(POLYMUL_QUOTE(POLYMUL_VECTOR_ISA))))
#elif defined(POLYMUL_XSIMD)
#define POLYMUL_LAYOUT __attribute__((abi_tag("xsimd")))
#else
#define POLYMUL_LAYOUT
#endif

// Microsoft's ABI does not know the attribute.
#ifdef _MSC_VER
#define POLYMUL_MAY_BE_EMPTY
#else
#define POLYMUL_MAY_BE_EMPTY [[no_unique_address]]
#endif

// Forced inlining at -O0 would give every primitive of a codelet its own stack slots.
#ifdef __OPTIMIZE__
#define POLYMUL_INLINE __attribute__((always_inline)) inline
#define POLYMUL_INLINE_LAMBDA __attribute__((always_inline))
#else
#define POLYMUL_INLINE inline
#define POLYMUL_INLINE_LAMBDA
#endif

// Unless it optimizes, g++ rounds the size for `alloca` by a division, which a constant-time check would
// report.
#if defined(__OPTIMIZE__) || defined(__clang__)
#define POLYMUL_CALLS_ALLOCA
#else
#define POLYMUL_CALLS_ALLOCA __attribute__((optimize("O1")))
#endif

#ifdef POLYMUL_CORTEX_M
/// A program may define this, to be told why the library is about to trap.
extern "C" __attribute__((weak)) void polymul_report_failure(const char* cause);
#endif

namespace polymul::detail::inline POLYMUL_ISA {

/// The planner's integer: wide enough for any residue, bound or product of two lanes.
using Int = std::int64_t;

/// Holds any modulus. A compiler that has no such integers gets no wide or long rings.
#ifdef __SIZEOF_INT128__
__extension__ using Huge = __int128;
__extension__ using UnsignedHuge = unsigned __int128;
#else
using Huge = Int;
using UnsignedHuge = std::uint64_t;
#endif
inline constexpr bool has_huge = sizeof(Huge) > sizeof(Int);

/// Reports the cause and stops. In a constant expression the call is a compile error that shows the cause.
[[noreturn]] inline void fail(const char* cause) {
#ifdef POLYMUL_CORTEX_M
  // Streams and `abort` would link the heap.
  if (polymul_report_failure != nullptr) polymul_report_failure(cause);
  __builtin_trap();
#else
  std::fputs("polymul: ", stderr);
  std::fputs(cause, stderr);
  std::fputs("\n", stderr);
  std::abort();
#endif
}

}  // namespace polymul::detail::inline POLYMUL_ISA
