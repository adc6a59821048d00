// The intrinsics up to AVX2, with FMA and carry-less products.
#pragma once

#include <polymul/simd/x86/features.hpp>

#if defined(__x86_64__)

#define POLYMUL_AVX2 __attribute__((target("avx2")))

// All of <immintrin.h> takes as long to parse as the rest of the library. Its parts refuse to be included
// without its guard, so the guard is set for a moment, with the compilers on which that is tested. A later
// <immintrin.h> adds the other parts.
#if defined(__clang__)
#if __clang_major__ >= 14 && __clang_major__ <= 19 && defined(__linux__) && !__has_feature(modules) && \
    !defined(__IMMINTRIN_H) && !defined(_IMMINTRIN_H_INCLUDED)
#define POLYMUL_SOME_INTRINSICS
#endif
#elif __GNUC__ == 12 && !defined(_IMMINTRIN_H_INCLUDED)
#define POLYMUL_SOME_INTRINSICS
#endif

#ifdef POLYMUL_SOME_INTRINSICS
#include <smmintrin.h>
#include <wmmintrin.h>

// NOLINTBEGIN(bugprone-reserved-identifier): they are the compilers' names
#define __IMMINTRIN_H
#define _IMMINTRIN_H_INCLUDED
// NOLINTEND(bugprone-reserved-identifier)
#include <avxintrin.h>
// These need the types of the one above.
#include <avx2intrin.h>
#include <fmaintrin.h>
#undef __IMMINTRIN_H
#undef _IMMINTRIN_H_INCLUDED
#else
#include <immintrin.h>
#endif

#endif
