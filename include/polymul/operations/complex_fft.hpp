// The negacyclic FFT of real polynomials, in the layout of "Falcon: Fast-Fourier Lattice-based Compact
// Signatures over NTRU".
#pragma once

#include <polymul/arith/cosines.hpp>
#include <polymul/simd/sealed_scratch.hpp>
#include <polymul/values/soft_double.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

/// Mod x^N + 1, x^(N/2) is i, so N real coefficients are N/2 complex ones as they lie. The checker runs this
/// with sets of values for `Real`.
template <class Real, std::size_t N>
class ComplexFft {
  static constexpr std::size_t half = N / 2;

 public:
  static void forward(Real* f) {
    for (std::size_t pieces = 1, span = N / 4; span != 0; pieces <<= 1, span >>= 1) {
      for_each_pair(pieces, span, [&](std::size_t j, const Number& w) {
        const Number x = get(f, j), y = get(f, j + span) * w;
        set(f, j, x + y), set(f, j + span, x - y);
      });
    }
  }

  static void inverse(Real* f) {
    for (std::size_t pieces = N / 4, span = 1; pieces != 0; pieces >>= 1, span <<= 1) {
      for_each_pair(pieces, span, [&](std::size_t j, const Number& w) {
        const Number x = get(f, j), y = get(f, j + span);
        set(f, j, x + y), set(f, j + span, (x - y) * Number{w.re, -w.im});
      });
    }
    constexpr auto scale = std::bit_cast<Word64>(2.0 / N);
    for (std::size_t j = 0; j < N; ++j) f[j] = f[j] * Real::from_bits(scale);
  }

  static void multiply(Real* out, const Real* a, const Real* b) {
    for (std::size_t j = 0; j < half; ++j) set(out, j, get(a, j) * get(b, j));
  }

 private:
  struct Number {
    Real re, im;
    Number operator+(const Number& b) const { return {re + b.re, im + b.im}; }
    Number operator-(const Number& b) const { return {re - b.re, im - b.im}; }
    Number operator*(const Number& b) const { return {re * b.re - im * b.im, re * b.im + im * b.re}; }
  };

  static Number get(const Real* f, std::size_t j) { return {f[j], f[half + j]}; }
  static void set(Real* f, std::size_t j, const Number& x) { f[j] = x.re, f[half + j] = x.im; }

  /// Returns exp(ikπ/N), for k below N.
  static Number root(std::size_t k) {
    const auto cosine = [](std::size_t i) { return Real::from_bits(cosines<N>[i]); };
    return k <= half ? Number{cosine(k), cosine(half - k)} : Number{-cosine(N - k), cosine(k - half)};
  }

  /// Visits the lower index of each of a layer's butterflies, with its twiddle.
  template <class Visit>
  static void for_each_pair(std::size_t pieces, std::size_t span, const Visit& visit) {
    for (std::size_t piece = 0; piece < pieces; ++piece) {
      std::size_t exponent = 0;
      for (std::size_t node = 2 * pieces + piece, bit = half; node != 0; node >>= 1, bit >>= 1)
        exponent |= (node & 1) * bit;
      const Number w = root(exponent);
      for (std::size_t j = 2 * piece * span, end = j + span; j < end; ++j) visit(j, w);
    }
  }
};

template <std::size_t N>
constexpr bool require_fft_size() {
  return require<unless(std::has_single_bit(N) && N >= 2 && N <= 16384,
                        "a complex FFT needs a power of two from 2 to 16384, and this array has ", Int{N},
                        " entries")>();
}

template <std::size_t N, class Task>
void run_fft(const Task& task) {
  static_assert(require_fft_size<N>());
  with_scratch<0>(Lent<0>{}, [&](Byte* /*scratch*/, Depth& /*depth*/) { task(ComplexFft<SoftDouble, N>{}); });
}

}  // namespace detail::inline POLYMUL_ISA

/// Replaces the coefficients of a real polynomial mod x^N + 1 by its values at half the roots: first the real
/// parts, and then the imaginary ones. Value j is at exp(iπ(2·reverse(j) + 1)/N), where `reverse` turns round
/// log2(N) bits.
template <std::size_t N>
POLYMUL_TAGGED void complex_fft(std::array<SoftDouble, N>& f) {
  detail::run_fft<N>([&](auto fft) { fft.forward(f.data()); });
}

/// Undoes it.
template <std::size_t N>
POLYMUL_TAGGED void inverse_complex_fft(std::array<SoftDouble, N>& f) {
  detail::run_fft<N>([&](auto fft) { fft.inverse(f.data()); });
}

/// Multiplies two transformed polynomials. Any of the three may be the same array.
template <std::size_t N>
POLYMUL_TAGGED void multiply_transforms(std::array<SoftDouble, N>& out, const std::array<SoftDouble, N>& a,
                                        const std::array<SoftDouble, N>& b) {
  detail::run_fft<N>([&](auto fft) { fft.multiply(out.data(), a.data(), b.data()); });
}

}  // namespace polymul
