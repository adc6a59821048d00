// The instructions of AVX-512 that the loops and kernels use, under their own names. They are assembly,
// because the compilers' headers for them take a tenth of a product's time to compile.
#pragma once

#include <cstddef>

#include <polymul/simd/x86/intrinsics.hpp>

#ifdef POLYMUL_AVX2
/// What every processor has from Ice Lake and Zen 4 on.
#define POLYMUL_AVX512 \
  __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512ifma,avx512vnni")))

namespace polymul::detail::inline POLYMUL_ISA::zmm {

template <class T, std::size_t Bytes>
struct VectorOf {
  using Type [[gnu::vector_size(Bytes)]] = T;
  using InMemory [[gnu::vector_size(Bytes), gnu::aligned(1), gnu::may_alias]] = T;
};

/// Lanes of a T, for the language's own operators.
template <class T>
using Of = typename VectorOf<T, 64>::Type;
using Vector = Of<std::uint64_t>;

#define POLYMUL_INSTRUCTION POLYMUL_AVX512 POLYMUL_INLINE

/// Bit i chooses lane i.
struct LaneMask {
  std::uint64_t bits;
};

/// The compiler would build a constant mask again for each use.
POLYMUL_INSTRUCTION LaneMask lanes(std::uint64_t bits) {
  __asm__("" : "+k"(bits));
  return {bits};
}

POLYMUL_INSTRUCTION Vector load(const void* from) {
  return *static_cast<const VectorOf<std::uint64_t, 64>::InMemory*>(from);
}
POLYMUL_INSTRUCTION void store(void* to, Vector x) {
  *static_cast<VectorOf<std::uint64_t, 64>::InMemory*>(to) = x;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define POLYMUL_UNARY(NAME)                               \
  POLYMUL_INSTRUCTION Vector NAME(Vector a) {             \
    Vector r;                                             \
    __asm__(#NAME " {%1, %0|%0, %1}" : "=v"(r) : "v"(a)); \
    return r;                                             \
  }
#define POLYMUL_BINARY(NAME)                                              \
  POLYMUL_INSTRUCTION Vector NAME(Vector a, Vector b) {                   \
    Vector r;                                                             \
    __asm__(#NAME " {%2, %1, %0|%0, %1, %2}" : "=v"(r) : "v"(a), "v"(b)); \
    return r;                                                             \
  }
#define POLYMUL_BINARY_BY(NAME)                                                                 \
  template <int Control>                                                                        \
  POLYMUL_INSTRUCTION Vector NAME(Vector a, Vector b) {                                         \
    Vector r;                                                                                   \
    __asm__(#NAME " {%3, %2, %1, %0|%0, %1, %2, %3}" : "=v"(r) : "v"(a), "v"(b), "i"(Control)); \
    return r;                                                                                   \
  }
#define POLYMUL_ACCUMULATING(NAME)                                          \
  POLYMUL_INSTRUCTION Vector NAME(Vector sum, Vector a, Vector b) {         \
    __asm__(#NAME " {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(a), "v"(b)); \
    return sum;                                                             \
  }
/// The chosen lanes get the instruction's result, and the others those of `rest`.
#define POLYMUL_MERGING(NAME, OPERANDS)                                               \
  POLYMUL_INSTRUCTION Vector NAME(Vector rest, LaneMask chosen, Vector a, Vector b) { \
    __asm__(#NAME OPERANDS : "+v"(rest) : "Yk"(chosen.bits), "v"(a), "v"(b));         \
    return rest;                                                                      \
  }
#define POLYMUL_MERGING_BINARY(NAME) POLYMUL_MERGING(NAME, " {%3, %2, %0%{%1%}|%0%{%1%}, %2, %3}")
#define POLYMUL_MERGING_UNARY(NAME)                                                         \
  POLYMUL_INSTRUCTION Vector NAME(Vector rest, LaneMask chosen, Vector a) {                 \
    __asm__(#NAME " {%2, %0%{%1%}|%0%{%1%}, %2}" : "+v"(rest) : "Yk"(chosen.bits), "v"(a)); \
    return rest;                                                                            \
  }
#define POLYMUL_TEST(NAME)                                                   \
  POLYMUL_INSTRUCTION LaneMask NAME(Vector a, Vector b) {                    \
    std::uint64_t bits;                                                      \
    __asm__(#NAME " {%2, %1, %0|%0, %1, %2}" : "=k"(bits) : "v"(a), "v"(b)); \
    return {bits};                                                           \
  }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
POLYMUL_BINARY(vpandq) POLYMUL_BINARY(vpminuw) POLYMUL_BINARY(vpminud) POLYMUL_BINARY(vpminuq) POLYMUL_BINARY(vpminsd)
POLYMUL_BINARY(vpmaxud) POLYMUL_BINARY(vpmaxsd)

POLYMUL_BINARY(vpmulhuw) POLYMUL_BINARY(vpmulld) POLYMUL_BINARY(vpmuludq) POLYMUL_BINARY(vpmullq)
POLYMUL_ACCUMULATING(vpmadd52luq) POLYMUL_ACCUMULATING(vpmadd52huq)
POLYMUL_BINARY_BY(vpclmulqdq)

POLYMUL_BINARY(vpunpcklqdq) POLYMUL_BINARY(vpunpckhqdq)
POLYMUL_BINARY(vpermb) POLYMUL_BINARY(vpermd) POLYMUL_BINARY(vpmultishiftqb)
POLYMUL_BINARY_BY(vshufi64x2) POLYMUL_BINARY_BY(vshufpd) POLYMUL_UNARY(vmovshdup)

POLYMUL_MERGING_BINARY(vpaddq) POLYMUL_MERGING_BINARY(vpmaxsd) POLYMUL_MERGING_BINARY(vpmaxud) POLYMUL_MERGING_BINARY(vpermb)
POLYMUL_MERGING_UNARY(vmovshdup) POLYMUL_MERGING_UNARY(vmovsldup)
POLYMUL_MERGING_UNARY(vpcompressw) POLYMUL_MERGING_UNARY(vpcompressd)
POLYMUL_TEST(vpcmpltuq) POLYMUL_TEST(vpcmpleuw) POLYMUL_TEST(vpcmpleud)
    // clang-format on

    /// Loads a vector's worth of Ts, each extended by its own sign to so many bits.
    template <int Bits, class T>
    POLYMUL_INSTRUCTION Vector load_extended(const T* from) {
  constexpr int each = 8 * sizeof(T);
  if constexpr (each == Bits) {
    return load(from);
  } else {
    const typename VectorOf<std::uint64_t, 64 * each / Bits>::Type x =
        *reinterpret_cast<const typename VectorOf<std::uint64_t, 64 * each / Bits>::InMemory*>(from);
    Vector r;
#define POLYMUL_EXTEND(FROM, TO, SIZES)                             \
  if constexpr (each == (FROM) && Bits == (TO) && T(-1) < 0)        \
    __asm__("vpmovsx" SIZES " {%1, %0|%0, %1}" : "=v"(r) : "v"(x)); \
  if constexpr (each == (FROM) && Bits == (TO) && T(-1) > 0)        \
  __asm__("vpmovzx" SIZES " {%1, %0|%0, %1}" : "=v"(r) : "v"(x))
    POLYMUL_EXTEND(8, 16, "bw");
    POLYMUL_EXTEND(8, 32, "bd");
    POLYMUL_EXTEND(16, 32, "wd");
    POLYMUL_EXTEND(16, 64, "wq");
    POLYMUL_EXTEND(32, 64, "dq");
#undef POLYMUL_EXTEND
    return r;
  }
}

/// Stores lanes of so many bits, each cut to a T.
template <int Bits, class T>
POLYMUL_INSTRUCTION void store_truncated(T* to, Vector x) {
  constexpr int each = 8 * sizeof(T);
  if constexpr (each == Bits) {
    store(to, x);
  } else {
    typename VectorOf<std::uint64_t, 64 * each / Bits>::Type r;
    if constexpr (Bits == 32) __asm__("vpmovdw {%1, %0|%0, %1}" : "=v"(r) : "v"(x));
    if constexpr (Bits == 64 && each == 32) __asm__("vpmovqd {%1, %0|%0, %1}" : "=v"(r) : "v"(x));
    if constexpr (Bits == 64 && each == 16) __asm__("vpmovqw {%1, %0|%0, %1}" : "=v"(r) : "v"(x));
    *reinterpret_cast<typename VectorOf<std::uint64_t, 64 * each / Bits>::InMemory*>(to) = r;
  }
}

/// These two touch only so many bytes.
template <std::size_t Bytes>
POLYMUL_INSTRUCTION Vector load_first(const std::uint8_t* from) {
  Vector r;
  __asm__("vmovdqu8 {%2, %0%{%1%}%{z%}|%0%{%1%}%{z%}, %2}"
          : "=v"(r)
          : "Yk"(lanes(UINT64_MAX >> (64 - Bytes)).bits),
            "m"(*reinterpret_cast<const std::uint8_t(*)[Bytes]>(from)));
  return r;
}
template <std::size_t Bytes>
POLYMUL_INSTRUCTION void store_first(std::uint8_t* to, Vector x) {  // NOLINT(readability-non-const-parameter)
  __asm__("vmovdqu8 {%2, %0%{%1%}|%0%{%1%}, %2}"
          : "=m"(*reinterpret_cast<std::uint8_t(*)[Bytes]>(to))
          : "Yk"(lanes(UINT64_MAX >> (64 - Bytes)).bits), "v"(x));
}

/// The odd 32-bit lanes of a and of b, by turns.
POLYMUL_INSTRUCTION Vector odd_words(Vector a, Vector b) { return vmovshdup(b, lanes(0x5555), a); }
/// The even ones.
POLYMUL_INSTRUCTION Vector even_words(Vector a, Vector b) { return vmovsldup(a, lanes(0xAAAA), b); }

#undef POLYMUL_INSTRUCTION
#undef POLYMUL_UNARY
#undef POLYMUL_BINARY
#undef POLYMUL_BINARY_BY
#undef POLYMUL_ACCUMULATING
#undef POLYMUL_MERGING
#undef POLYMUL_MERGING_BINARY
#undef POLYMUL_MERGING_UNARY
#undef POLYMUL_TEST

}  // namespace polymul::detail::inline POLYMUL_ISA::zmm
#endif
