// The lanes that looped plans have with AVX-512. scalar_lanes.hpp says what each member computes.
#pragma once

#include <type_traits>
#include <utility>

#include <polymul/simd/x86/avx512_instructions.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Lanes whose products have a radix of 2 to this power.
template <int RadixBits>
struct Avx512Lanes;

#ifdef POLYMUL_AVX512
#define POLYMUL_LANES POLYMUL_AVX512 static inline

/// As `Ymm`.
struct alignas(64) Zmm {
  zmm::Vector v;
  POLYMUL_INLINE ~Zmm() {}  // NOLINT(modernize-use-equals-default): it must not be trivial
};

/// What does not depend on how the lanes multiply.
template <class Word>
struct Avx512Vectors {
  using Lane = Word;
  using V = Zmm;
  static constexpr int count = 64 / sizeof(Lane);

  template <class Task>
  POLYMUL_AVX512 __attribute__((flatten, noinline)) static void run(const Task& task) {
    task();
  }

  template <class T>
  POLYMUL_LANES V load(const T* from) {
    return {zmm::load_extended<bits>(from)};
  }
  template <class T>
  POLYMUL_LANES void store(T* to, const V& x) {
    zmm::store_truncated<bits>(to, x.v);
  }
  POLYMUL_LANES V splat(Lane x) { return {zmm::Vector(Unsigned{} + x)}; }

  /// It has no target, so that it can be inlined by force. Its steps are short enough to follow.
  static POLYMUL_INLINE void transpose(V* rows) {
    constexpr int gap = count / 8;
    if constexpr (bits == 32) exchange<1>(rows, std::make_integer_sequence<int, count / 2>());
    exchange<gap>(rows, std::make_integer_sequence<int, count / 2>());
    exchange<2 * gap>(rows, std::make_integer_sequence<int, count / 2>());
    exchange<4 * gap>(rows, std::make_integer_sequence<int, count / 2>());
  }

  POLYMUL_LANES V add(const V& a, const V& b) { return {zmm::Vector(Unsigned(a.v) + Unsigned(b.v))}; }
  POLYMUL_LANES V sub(const V& a, const V& b) { return {zmm::Vector(Unsigned(a.v) - Unsigned(b.v))}; }
  POLYMUL_LANES V bit_and(const V& a, const V& b) { return {zmm::vpandq(a.v, b.v)}; }
  POLYMUL_LANES V negative(const V& a) { return shift_right<bits - 1>(a); }
  /// It keeps the sign.
  template <int Count>
  POLYMUL_LANES V shift_right(const V& a) {
    return {zmm::Vector(zmm::Of<std::make_signed_t<Lane>>(a.v) >> Count)};
  }
  POLYMUL_LANES V subtract_if_fits(const V& a, const V& m) {
    return {bits == 32 ? zmm::vpminud(a.v, sub(a, m).v) : zmm::vpminuq(a.v, sub(a, m).v)};
  }

 protected:
  /// Keeps a butterfly's sums from being regrouped, into more.
  POLYMUL_LANES V pinned(const V& a) {
    V result = a;
    __asm__("" : "+v"(result.v));
    return result;
  }

 private:
  using Unsigned = zmm::Of<Lane>;
  static constexpr int bits = 8 * sizeof(Lane);

  /// One round of a transposition, on each two rows that are `Gap` apart.
  template <int Gap, int... Pair>
  static POLYMUL_INLINE void exchange(V* rows, std::integer_sequence<int, Pair...> /*pairs*/) {
    (exchange<Gap * bits>(rows[Pair + Pair / Gap * Gap].v, rows[Pair + Pair / Gap * Gap + Gap].v), ...);
  }
  template <int RunBits>
  POLYMUL_LANES void exchange(zmm::Vector& first, zmm::Vector& second) {
    const zmm::Vector a = first, b = second;
    if constexpr (RunBits == 32) first = zmm::even_words(a, b), second = zmm::odd_words(a, b);
    if constexpr (RunBits == 64) first = zmm::vpunpcklqdq(a, b), second = zmm::vpunpckhqdq(a, b);
    if constexpr (RunBits > 64) first = zmm::vshufi64x2<0x88>(a, b), second = zmm::vshufi64x2<0xDD>(a, b);
  }
};

template <>
struct Avx512Lanes<32> : Avx512Vectors<std::uint32_t> {
  struct Sum {
    V even, odd;
  };
  static constexpr int radix_bits = 32, shortfall = 0;

  POLYMUL_LANES V mul_low(const V& a, const V& b) { return {zmm::vpmulld(a.v, b.v)}; }
  POLYMUL_LANES V low_difference(const V& a, const V& b, const V& c, const V& d) {
    return pinned(sub(mul_low(a, b), mul_low(c, d)));
  }
  template <bool Uniform>
  POLYMUL_LANES V mul_high(const V& a, const V& b) {
    return high({{zmm::vpmuludq(a.v, b.v)},
                 {zmm::vpmuludq(zmm::vmovshdup(a.v), Uniform ? b.v : zmm::vmovshdup(b.v))}});
  }
  template <bool Uniform>
  POLYMUL_LANES V estimate_high(const V& a, const V& b) {
    return mul_high<Uniform>(a, b);
  }

  POLYMUL_LANES Sum product(const V& a, const V& b) {
    return {{zmm::vpmuludq(a.v, b.v)}, {zmm::vpmuludq(zmm::vmovshdup(a.v), zmm::vmovshdup(b.v))}};
  }
  POLYMUL_LANES Sum add_product(const Sum& sum, const V& a, const V& b) {
    const Sum term = product(a, b);
    return {{sum.even.v + term.even.v}, {sum.odd.v + term.odd.v}};
  }
  POLYMUL_LANES V low(const Sum& a) { return {zmm::even_words(a.even.v, a.odd.v)}; }
  POLYMUL_LANES V high(const Sum& a) { return {zmm::odd_words(a.even.v, a.odd.v)}; }
};

/// IFMA multiplies the low 52 bits of 64-bit lanes, and adds either half of the product to a third.
template <>
struct Avx512Lanes<52> : Avx512Vectors<std::uint64_t> {
  /// Stands for bottom + top·2^52.
  struct Sum {
    V bottom, top;
  };
  static constexpr int radix_bits = 52, shortfall = 0;

  POLYMUL_LANES V mul_low(const V& a, const V& b) { return {zmm::vpmadd52luq(zmm::Vector{}, a.v, b.v)}; }
  POLYMUL_LANES V low_difference(const V& a, const V& b, const V& c, const V& d) {
    constexpr Lane mask = (Lane{1} << radix_bits) - 1;
    return {zmm::vpmadd52luq(mul_low(a, b).v, c.v, -d.v) & mask};
  }
  template <bool Uniform>
  POLYMUL_LANES V mul_high(const V& a, const V& b) {
    return {zmm::vpmadd52huq(zmm::Vector{}, a.v, b.v)};
  }
  template <bool Uniform>
  POLYMUL_LANES V estimate_high(const V& a, const V& b) {
    return mul_high<Uniform>(a, b);
  }
  /// The product mod 2^64.
  POLYMUL_LANES V mul_whole(const V& a, const V& b) { return {zmm::vpmullq(a.v, b.v)}; }

  POLYMUL_LANES Sum product(const V& a, const V& b) { return {mul_low(a, b), mul_high<false>(a, b)}; }
  POLYMUL_LANES Sum add_product(const Sum& sum, const V& a, const V& b) {
    return {{zmm::vpmadd52luq(sum.bottom.v, a.v, b.v)}, {zmm::vpmadd52huq(sum.top.v, a.v, b.v)}};
  }
  /// Only products read it, and they ignore the bits from R up.
  POLYMUL_LANES V low(const Sum& a) { return a.bottom; }
  POLYMUL_LANES V high(const Sum& a) { return {a.top.v + (a.bottom.v >> radix_bits)}; }
};

/// These have a whole low product, but a high one only of their parts.
template <>
struct Avx512Lanes<64> : Avx512Vectors<std::uint64_t> {
  /// Stands for bottom + middle·2^32 + top·2^64.
  struct Sum {
    V bottom, middle, top;
  };
  static constexpr int radix_bits = 64, shortfall = 2;

  POLYMUL_LANES V ordered(const V& a) { return a; }
  POLYMUL_LANES V add_if_less(const V& x, const V& y, const V& a, const V& b) {
    return {zmm::vpaddq(x.v, zmm::vpcmpltuq(a.v, b.v), x.v, y.v)};
  }

  // As `Avx2Lanes<64>` has them.
  POLYMUL_LANES V mul_halves(const V& a, const V& b) { return {zmm::vpmuludq(a.v, b.v)}; }
  POLYMUL_LANES V odd_half(const V& a) { return {odd(a.v)}; }
  POLYMUL_LANES V lower_half(const V& a) { return {a.v & UINT32_MAX}; }
  template <int Count>
  POLYMUL_LANES V shift_down(const V& a) {
    return {a.v >> Count};
  }
  template <int Count>
  POLYMUL_LANES V shift_up(const V& a) {
    return {a.v << Count};
  }

  POLYMUL_LANES V mul_low(const V& a, const V& b) { return {zmm::vpmullq(a.v, b.v)}; }
  POLYMUL_LANES V low_difference(const V& a, const V& b, const V& c, const V& d) {
    return pinned(sub(mul_low(a, b), mul_low(c, d)));
  }
  template <bool Uniform>
  POLYMUL_LANES V mul_high(const V& a, const V& b) {
    return high_of_halves(a.v, odd(a.v), b.v);
  }
  POLYMUL_LANES V high_of_low(const V& a, const V& b, const V& c) {
    const zmm::Vector lowest = zmm::vpmuludq(a.v, b.v);
    return high_of_halves(lowest, zmm::vpmuludq(odd(a.v), b.v) + zmm::vpmuludq(a.v, odd(b.v)) + odd(lowest),
                          c.v);
  }
  /// IFMA reads a's low 52 bits by itself, and b is cut above its low 12. It leaves out the product of those
  /// two parts, and the carries.
  template <bool Uniform>
  POLYMUL_LANES V estimate_high(const V& a, const V& b) {
    const zmm::Vector a_high = a.v >> 52, b_high = b.v >> 12;
    return {zmm::vpmadd52huq(zmm::vpmadd52huq(zmm::vpmullq(a_high, b_high), a.v, b_high), a_high, b.v << 40)};
  }

  POLYMUL_LANES Sum product(const V& a, const V& b) {
    const zmm::Vector a_high = a.v >> 32, b_high = b.v >> 32, lowest = zmm::vpmuludq(a.v, b.v);
    const zmm::Vector cross = zmm::vpmuludq(a_high, b.v) + zmm::vpmuludq(a.v, b_high) + (lowest >> 32);
    return {{lowest & UINT32_MAX}, {cross & UINT32_MAX}, {zmm::vpmuludq(a_high, b_high) + (cross >> 32)}};
  }
  POLYMUL_LANES Sum add_product(const Sum& sum, const V& a, const V& b) {
    const Sum term = product(a, b);
    return {add(sum.bottom, term.bottom), add(sum.middle, term.middle), add(sum.top, term.top)};
  }
  POLYMUL_LANES V low(const Sum& a) { return {a.bottom.v + (a.middle.v << 32)}; }
  POLYMUL_LANES V high(const Sum& a) { return {a.top.v + ((a.middle.v + (a.bottom.v >> 32)) >> 32)}; }

 private:
  /// A shift would compete with the products for their port.
  POLYMUL_LANES zmm::Vector odd(zmm::Vector a) { return zmm::vmovshdup(a); }

  POLYMUL_LANES V high_of_halves(zmm::Vector low, zmm::Vector high, zmm::Vector b) {
    const zmm::Vector first = zmm::vpmuludq(high, b) + (zmm::vpmuludq(low, b) >> 32),
                      second = zmm::vpmuludq(low, odd(b)) + (first & UINT32_MAX);
    return {zmm::vpmuludq(high, odd(b)) + (first >> 32) + (second >> 32)};
  }
};

#undef POLYMUL_LANES
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
