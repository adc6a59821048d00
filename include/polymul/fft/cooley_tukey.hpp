// Cooley–Tukey forward and Gentleman–Sande back: R[x]/(x^rm - t^r) is the product of the R[x]/(x^m - t·ω^k).
// The blocks here differ in how they take the transform of size r.
#pragma once

#include <polymul/fft/small_dft.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

using Dft = void (*)(Recorder& r, const Value* in, Value* out, int n, Int omega);

template <Dft Transform>
struct Radix : BlockDefaults {
  static constexpr bool is_transform = true;

  static constexpr int divisor(Arguments a) { return a.first * larger(a.second, 1); }

  static constexpr Split split(const Shape& shape, Arguments a) {
    const int r = divisor(a);
    const Int order = shape.group.order;
    if (r < 2 || r > max_dft) return refuse("needs a size from 2 to ", max_dft);
    if (shape.form != Form::binomial && shape.form != Form::chunked)
      return refuse("needs pieces mod x^m - w");
    if (shape.degree % r != 0) return refuse(needs_multiple(shape, r));
    if (order % r != 0 || (r > 2 && smooth_part(r) != r)) return refuse(needs_unity(shape, r));
    if (shape.scale != 1 || !shape.weight.has_root(r, order)) {
      return refuse("needs a ", r, ordinal(r), " root of w in each x^", shape.degree,
                    " - w, and there is none mod ", shape.z.q);
    }
    Split result{.piece = shape, .geometry = {r, r}, .twiddle = shape.weight.root(r, order), .gain = r};
    result.piece.degree /= r;
    // Chunks are transformed along a Good–Thomas axis, which leaves the other axis cyclic.
    if (shape.form == Form::binomial) result.piece.weight = result.twiddle.branch(order / r);
    return result;
  }

  static constexpr void forward(Site& site) {
    const int r = divisor(site.arguments);
    for (int j = 1; j < r; ++j) site.in[j] = site.in[j] * site.twiddle(j);
    // No twiddle shrinks the first value, and every output takes it.
    if (r > 2) site.recorder.tidy(site.in[0], site.recorder.e.any.high / 2);
    Transform(site.recorder, site.in, site.out, r, r == 2 ? site.shape.z.q - 1 : site.unity(r));
  }

  static constexpr void inverse(Site& site) {
    const int r = divisor(site.arguments);
    Transform(site.recorder, site.in, site.out, r, r == 2 ? site.shape.z.q - 1 : site.unity(r, -1));
    for (int j = 1; j < r; ++j) site.out[j] = site.out[j] * site.twiddle(-j);
  }
};

struct CooleyTukey : Radix<small_dft> {
  static constexpr const char* name = "CooleyTukey";

  static constexpr Category category = Category::radix;
  static constexpr Offer offers[] = {{.arguments = {9, 0, 0}, .repeats = 0},
                                     {.arguments = {7, 0, 0}, .repeats = 1},
                                     {.arguments = {5, 0, 0}, .repeats = 2},
                                     {.arguments = {3, 0, 0}},
                                     {.arguments = {2, 0, 0}}};
  static constexpr Work work(Arguments a, Form /*form*/, Side /*side*/) { return small_dft_work(divisor(a)); }
};

/// The transform as a matrix, each row a sum in double width.
struct DenseDft : Radix<dense_dft> {
  static constexpr const char* name = "DenseDft";
};

struct Rader : Radix<rader_dft> {
  static constexpr const char* name = "Rader";

  static constexpr Split split(const Shape& shape, Arguments a) {
    return a.first > 2 && is_prime(a.first) ? Radix::split(shape, a) : refuse("needs an odd prime");
  }
};

/// One layer along each of two coprime dimensions at once, so that a value meets one twiddle instead of two.
struct VectorRadix : Radix<small_dft> {
  static constexpr const char* name = "VectorRadix";

  static constexpr Category category = Category::radix;
  static constexpr Offer offers[] = {{.arguments = {3, 2, 0}, .repeats = 1}};
  static constexpr Work work(Arguments a, Form /*form*/, Side /*side*/) { return small_dft_work(divisor(a)); }

  static constexpr Split split(const Shape& shape, Arguments a) {
    const bool coprime = a.first > 1 && a.second > 1 && gcd(a.first, a.second) == 1;
    return coprime ? Radix::split(shape, a) : refuse("needs two coprime radices");
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
