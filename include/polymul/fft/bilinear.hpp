// A block from any algorithm that multiplies two polynomials of r terms by evaluating them, as Toom–Cook
// does. It serves whole products and strided ones, and, transposed, Toeplitz matrices.
#pragma once

#include <polymul/fft/block.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr int max_parts = 8, max_points = 24;

/// Piece i is Σ evaluation[i][j]·a[j]. With w[i] the product of the two sides' pieces, term m of the product
/// is Σ interpolation[m][i]·w[i] / denominator[i].
struct Algorithm {
  int parts;
  int points;
  int evaluation[max_points][max_parts];
  int interpolation[2 * max_parts][max_points];
  int denominator[max_points];

  /// Mod a power of two, a division by 2 is put off until the end, where it costs the top bit.
  constexpr int lost_bits() const {
    int most = 0;
    for (int i = 0; i < points; ++i) most = larger(most, twos_in(denominator[i]));
    return most;
  }

  /// True if point i + 1 is point i with x negated, so that the two share their even and odd parts.
  constexpr bool mirrored(int i) const {
    for (int j = 0; j < parts && i + 1 < points; ++j) {
      if (evaluation[i][j] == 0 ||
          evaluation[i + 1][j] != (j % 2 == 0 ? evaluation[i][j] : -evaluation[i][j]))
        return false;
    }
    return i + 1 < points;
  }

  /// The same for the interpolation: returns s if point i + 1 has s·(-1)^m times point i's weight in each
  /// term m, and otherwise 0.
  constexpr int mirrored_weights(int i) const {
    for (int s = 1; s >= -1 && i + 1 < points; s -= 2) {
      bool same = true;
      for (int m = 0; m < 2 * parts - 1; ++m)
        same = same && interpolation[m][i + 1] == (m % 2 == 0 ? s : -s) * interpolation[m][i];
      if (same) return s;
    }
    return 0;
  }
};

/// `Source::algorithm(arguments)` gives a reference to the algorithm.
template <class Source>
struct Bilinear : BlockDefaults {
  static constexpr Opening opening = Opening::product;

  static constexpr Split split(const Shape& shape, Arguments arguments) {
    const Algorithm& a = Source::algorithm(arguments);
    if (shape.form != Form::whole && shape.form != Form::toeplitz && shape.form != Form::strided) {
      return refuse("needs a whole product: make it the first step, or put Toeplitz or Stride before it");
    }
    if (const Message cause = needs_multiple(shape, a.parts); !cause.empty()) return refuse(cause);
    for (int i = 0; i < a.points; ++i) {
      const Int common = gcd(a.denominator[i], shape.z.q);
      if (common != 1 && !shape.z.wraps())
        return refuse("needs to divide by ", least_factor(common), ", which is not invertible mod ",
                      shape.z.q);
    }
    const int degree = shape.degree / a.parts;
    if (shape.form == Form::strided && degree != shape.size)
      return refuse("needs as many parts as the stride, ", shape.degree / shape.size);
    const Int gain = shape.z.wraps() ? two_to(a.lost_bits()) : 1;
    return {.piece = shape.with(shape.form == Form::strided ? Form::binomial : shape.form, degree),
            .geometry = {a.parts, a.points},
            .gain = gain};
  }

  static constexpr void forward(Site& site) {
    const Algorithm& a = Source::algorithm(site.arguments);
    if (site.shape.form != Form::toeplitz) return evaluate(a, site.in, 1, site.out);
    if (site.side == Side::left) return evaluate(a, site.in + a.parts - 1, -1, site.out);
    // Block m of the matrix has the diagonals in runs m and m + 1.
    for (int i = 0; i < a.points; ++i) {
      const int mirror = a.mirrored_weights(i);
      for (int half = 0; half < 2; ++half) {
        Sum even, odd;
        for (int m = 0; m < 2 * a.parts - 1; ++m)
          (mirror != 0 && m % 2 != 0 ? odd : even).add(site.in[m + half], a.interpolation[m][i]);
        const Value x = even.value(), y = odd.value();
        site.out[2 * i + half] = x + y;
        if (mirror != 0) site.out[2 * i + 2 + half] = mirror == 1 ? x - y : y - x;
      }
      if (mirror != 0) ++i;
    }
  }

  static constexpr void inverse(Site& site) {
    const Algorithm& a = Source::algorithm(site.arguments);
    const int width = site.shape.form == Form::whole ? 2 : 1;
    const Zq z = site.shape.z;
    for (int i = 0; i < a.points; ++i) {
      const int twos = z.wraps() ? twos_in(a.denominator[i]) : 0;
      const Int scale = inverse_mod(a.denominator[i] >> twos, z.q) << (z.wraps() ? a.lost_bits() - twos : 0);
      for (int half = 0; half < width; ++half) site.in[width * i + half] = site.in[width * i + half] * scale;
    }
    if (site.shape.form == Form::toeplitz) return evaluate_transposed(a, site.in, site.out);
    for (int m = 0; m < 2 * a.parts; ++m) {
      Sum sum;
      for (int half = 0; half < width && half <= m; ++half) {
        for (int i = 0; i < a.points; ++i) sum.add(site.in[width * i + half], a.interpolation[m - half][i]);
      }
      site.out[m] = sum.value();
    }
  }

 private:
  /// Adds small multiples, with one product for all the terms that share a factor up to sign.
  class Sum {
   public:
    constexpr void add(Value x, int c) {
      if (c == 0 || x.is_zero()) return;
      int g = 0;
      while (g < size_ && factors_[g] != c && factors_[g] != -c) ++g;
      if (g == size_) factors_[size_++] = c;
      groups_[g] = factors_[g] == c ? groups_[g] + x : groups_[g] - x;
    }

    constexpr Value value() const {
      Value sum{};
      for (int g = 0; g < size_; ++g)
        sum = factors_[g] < 0 ? sum - groups_[g] * -factors_[g] : sum + groups_[g] * factors_[g];
      return sum;
    }

   private:
    Value groups_[2 * max_points]{};
    int factors_[2 * max_points]{};
    int size_ = 0;
  };

  static constexpr void evaluate(const Algorithm& a, const Value* in, int step, Value* out) {
    for (int i = 0; i < a.points; ++i) {
      const bool pair = a.mirrored(i);
      Sum even, odd;
      for (int j = 0; j < a.parts; ++j)
        (pair && j % 2 != 0 ? odd : even).add(in[j * step], a.evaluation[i][j]);
      const Value x = even.value(), y = odd.value();
      out[i] = x + y;
      if (pair) out[++i] = x - y;
    }
  }

  static constexpr void evaluate_transposed(const Algorithm& a, const Value* in, Value* out) {
    Sum sums[max_parts];
    for (int i = 0; i < a.points; ++i) {
      const bool pair = a.mirrored(i);
      const Value even = pair ? in[i] + in[i + 1] : in[i], odd = pair ? in[i] - in[i + 1] : in[i];
      for (int k = 0; k < a.parts; ++k) sums[k].add(k % 2 == 0 ? even : odd, a.evaluation[i][k]);
      if (pair) ++i;
    }
    for (int k = 0; k < a.parts; ++k) out[k] = sums[k].value();
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
