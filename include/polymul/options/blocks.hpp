// The building blocks of a `Plan`. docs/reference/plans.md gives what each needs.
#pragma once

#include <polymul/options/options.hpp>

namespace polymul::fft {

/// Multiplies over the integers, through these primes and the Chinese remainder theorem.
template <std::int64_t First, std::int64_t... Rest>
struct Switch {
  static constexpr void add_to(detail::Request& request) {
    detail::add_prime(request, First), (detail::add_prime(request, Rest), ...);
  }
};

/// Multiplies mod x^Length - Weight, which must be long enough for the whole product, and then reduces mod f.
/// A truncated first step takes a modulus of its own of that degree.
template <int Length, std::int64_t Weight = 1>
struct Embed {
  static constexpr void add_to(detail::Request& request) { detail::add_embedding(request, Length, Weight); }
};

/// Pads the operands to this length, for Karatsuba, Toom or Toeplitz as the first step.
template <int Length>
struct Pad {
  static constexpr void add_to(detail::Request& request) { detail::add_padding(request, Length); }
};

/// Splits x^(Radix·m) - w into Radix factors x^m - w', `Layers` times over.
template <int Radix, int Layers = 1>
struct CooleyTukey : detail::StepOption<detail::CooleyTukey, Radix, 0, Layers> {};

/// The same split for an odd prime, as a cyclic convolution.
template <int Prime>
struct Rader : detail::StepOption<detail::Rader, Prime> {};

/// The same split as a matrix.
template <int Size>
struct DenseDft : detail::StepOption<detail::DenseDft, Size> {};

/// The same split by two coprime radices at once, which share their twiddles.
template <int First, int Second>
struct VectorRadix : detail::StepOption<detail::VectorRadix, First, Second> {};

/// Splits Φ_Prime(x^m) into its Prime - 1 factors x^m - w.
template <int Prime>
struct TruncatedRader : detail::StepOption<detail::TruncatedRader, Prime> {};

/// Works mod only the first `Kept` of the `Radix` factors of x^(Radix·m) - 1.
template <int Radix, int Kept>
struct Truncated : detail::StepOption<detail::Truncated, Radix, Kept> {};

/// Splits x^2m - x^m + 1, or x^2m + x^m + 1, into two factors x^m - w.
struct TrinomialSplit : detail::StepOption<detail::TrinomialSplit> {};

/// Splits x^m - 1 along two or three axes of coprime sizes. Each axis is a transform, or a `Plan` of several.
template <detail::Option... Axes>
struct GoodThomas {
  static constexpr void add_to(detail::Request& request) {
    detail::GoodThomasAxes axes(request);
    ((Axes::add_to(request), axes.end_axis()), ...);
    axes.finish();
  }
};

/// Turns each x^m - w into x^m - 1.
struct Twist : detail::StepOption<detail::Twist> {};

/// Splits x^4m + c, or x^4m + α·x^2m + β, into two trinomials, `Layers` times over.
template <int Layers>
struct Bruun : detail::StepOption<detail::Bruun, 0, 0, Layers> {};

/// Splits x^(Chunks·m) ∓ 1 into `Chunks` products mod x^2m + 1.
template <int Chunks>
struct Schonhage {
  static constexpr void add_to(detail::Request& request) {
    detail::add_compound<detail::SchonhageChunks<false>>(request, Chunks);
  }
};

/// The same with three quarters of the products, for an embedding of three quarters the length.
template <int Chunks>
struct TruncatedSchonhage {
  static constexpr void add_to(detail::Request& request) {
    detail::add_compound<detail::SchonhageChunks<true>>(request, Chunks);
  }
};

/// Splits x^(Stride·m) + 1 into 2·Stride products mod x^m + 1.
template <int Stride>
struct Nussbaumer {
  static constexpr void add_to(detail::Request& request) {
    detail::add_compound<detail::NussbaumerChunks>(request, Stride);
  }
};

/// Splits a product into 2·Parts - 1 of a `Parts`-th the length, `Layers` times over.
template <int Parts, int Layers = 1>
struct Toom : detail::StepOption<detail::Toom, Parts, 0, Layers> {};

template <int Layers>
struct Karatsuba : Toom<2, Layers> {};

/// Turns a product mod x^m - w, or mod f = x^n - ax - b, into a Toeplitz matrix times a vector.
struct Toeplitz : detail::StepOption<detail::Toeplitz> {};

/// Lets a following `Toom<Parts>` split x^(Parts·m) ∓ 1 into products mod x^m ∓ 1.
template <int Parts>
struct Stride : detail::StepOption<detail::Stride, Parts> {};

}  // namespace polymul::fft
