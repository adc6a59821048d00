// The comparators of kernels/sorting_network.hpp, on AVX-512.
#pragma once

#include <type_traits>

#include <polymul/simd/x86/avx512_instructions.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

#ifdef POLYMUL_AVX512
template <class T>
struct Avx512Comparators {
  using Vector = zmm::Vector;
  static constexpr int log_lanes = 4, depth = 3;

  POLYMUL_AVX512 static void load(Vector& x, const T* from) { x = zmm::load(from); }
  POLYMUL_AVX512 static void store(T* to, const Vector& x) { zmm::store(to, x); }

  POLYMUL_AVX512 static void order(Vector& a, Vector& b) {
    const Vector lesser = least(a, b);
    b = greatest(a, b), a = lesser;
  }
  POLYMUL_AVX512 static void reverse(Vector& x) { x = partners<15>(x); }

  POLYMUL_AVX512 static void sort(Vector& a, Vector& b) {
    a = layers<1, 3, 1, 7, 2, 1, 15, 4, 2, 1>(a), b = layers<1, 3, 1, 7, 2, 1, 15, 4, 2, 1>(b);
  }
  POLYMUL_AVX512 static void merge(Vector& a, Vector& b) {
    a = layers<8, 4, 2, 1>(a), b = layers<8, 4, 2, 1>(b);
  }

 private:
  POLYMUL_AVX512 static zmm::Vector least(zmm::Vector x, zmm::Vector y) {
    return std::is_signed_v<T> ? zmm::vpminsd(x, y) : zmm::vpminud(x, y);
  }
  POLYMUL_AVX512 static zmm::Vector greatest(zmm::Vector x, zmm::Vector y) {
    return std::is_signed_v<T> ? zmm::vpmaxsd(x, y) : zmm::vpmaxud(x, y);
  }

  /// The partner of lane i is lane i ^ Flip.
  template <std::uint32_t Flip>
  POLYMUL_AVX512 static zmm::Vector partners(zmm::Vector x) {
    constexpr zmm::Of<std::uint32_t> numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return zmm::vpermd(zmm::Vector(numbers ^ Flip), x);
  }

  /// In each layer, the upper of two partners takes the greater value.
  template <std::uint32_t Flip, std::uint32_t... Later>
  POLYMUL_AVX512 static zmm::Vector layers(zmm::Vector x) {
    const zmm::LaneMask upper = zmm::lanes(Flip < 2   ? 0xAAAA
                                           : Flip < 4 ? 0xCCCC
                                           : Flip < 8 ? 0xF0F0
                                                      : 0xFF00);
    const zmm::Vector y = partners<Flip>(x), lesser = least(x, y);
    x = std::is_signed_v<T> ? zmm::vpmaxsd(lesser, upper, x, y) : zmm::vpmaxud(lesser, upper, x, y);
    if constexpr (sizeof...(Later) > 0) x = layers<Later...>(x);
    return x;
  }
};
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
