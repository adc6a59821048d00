// A building block of the user's own. It is linear, so the compiler can prove it right before it is used.
// docs/reference/extending.md has the contract.
#pragma once

#include <polymul/options/options.hpp>

namespace polymul {
namespace fft {

/// A principal root of unity mod q.
struct Root {
  std::int64_t value;
  std::int64_t q;

  /// Returns the root to the power k ≥ 0, in [0, q).
  constexpr std::int64_t power(int k) const { return detail::power_mod(value, k, q); }
};

/// An algorithm for the discrete Fourier transform of one size.
template <class B>
concept TransformDefinition = requires(const detail::Value* in, detail::Value* out, Root omega) {
  { B::name } -> std::convertible_to<const char*>;
  { B::size } -> std::convertible_to<int>;
  B::transform(in, out, omega);
};

/// An algorithm that multiplies two polynomials of `parts` terms by `points` products.
template <class B>
concept ProductDefinition = requires {
  { B::name } -> std::convertible_to<const char*>;
  requires B::parts >= 2 && B::parts <= detail::max_parts;
  requires B::points >= 1 && B::points <= detail::max_points;
  { B::evaluation[B::points - 1][B::parts - 1] } -> std::convertible_to<int>;
  { B::interpolation[2 * B::parts - 2][B::points - 1] } -> std::convertible_to<int>;
  { B::denominator[B::points - 1] } -> std::convertible_to<int>;
};

}  // namespace fft

namespace detail::inline POLYMUL_ISA {

/// A plain residue with the operators of a `Value`.
struct Residue {
  Int value;
  Int q;  ///< May be 0 if the value is.

  friend constexpr Residue operator+(Residue a, Residue b) {
    return a.q == 0 ? b : Residue{(a.value + b.value) % a.q, a.q};
  }
  friend constexpr Residue operator*(Residue a, Int c) {
    return a.q == 0 ? a : Residue{a.value * residue(c, a.q) % a.q, a.q};
  }
  friend constexpr Residue operator-(Residue a) { return a * -1; }
  friend constexpr Residue operator-(Residue a, Residue b) { return a + -b; }
};

template <class B>
constexpr void user_dft(Recorder& r, const Value* in, Value* out, int n, Int omega) {
  for (int k = 0; k < n; ++k) out[k] = {};
  B::transform(in, out, fft::Root{omega, r.z.q});
}

template <class B>
struct UserTransform : Radix<user_dft<B>> {
  static constexpr const char* name = B::name;

  static constexpr Split split(const Shape& shape, Arguments a) {
    const Split result = Radix<user_dft<B>>::split(shape, a);
    if (!result.refusal.empty()) return result;
    const Int q = shape.z.q, unit = shape.group.order / B::size;
    for (const Int exponent : {unit, -unit}) {
      const fft::Root omega{shape.group.power(exponent), q};
      for (int j = 0; j < B::size; ++j) {
        Residue in[max_dft] = {}, out[max_dft] = {};
        in[j] = {1, q};
        B::transform(static_cast<const Residue*>(in), +out, omega);
        for (int k = 0; k < B::size; ++k) {
          if (out[k].value != omega.power(j * k))
            return refuse("is no Fourier transform: input ", j, " reaches output ", k,
                          " with the wrong factor");
        }
      }
    }
    return result;
  }
};

template <class B>
struct UserProduct : Bilinear<UserProduct<B>> {
  static constexpr const char* name = B::name;

  static constexpr Algorithm table = [] {
    Algorithm a{B::parts, B::points, {}, {}, {}};
    for (std::size_t i = 0; i < B::points; ++i) {
      for (std::size_t j = 0; j < B::parts; ++j) a.evaluation[i][j] = B::evaluation[i][j];
      for (std::size_t m = 0; m < 2 * B::parts - 1; ++m) a.interpolation[m][i] = B::interpolation[m][i];
      a.denominator[i] = B::denominator[i];
    }
    return a;
  }();

  static constexpr const Algorithm& algorithm(Arguments /*a*/) { return table; }

  static constexpr Split split(const Shape& shape, Arguments a) {
    Int common = 1;
    for (int i = 0; i < table.points; ++i) {
      if (table.denominator[i] < 1) return refuse("needs positive denominators");
      common = lcm<Int>(common, table.denominator[i]);
    }
    for (int m = 0; m < 2 * table.parts - 1; ++m) {
      for (int jk = 0; jk < table.parts * table.parts; ++jk) {
        const int j = jk / table.parts, k = jk % table.parts;
        Int sum = 0;
        for (int i = 0; i < table.points; ++i)
          sum += common / table.denominator[i] * table.interpolation[m][i] * table.evaluation[i][j] *
                 table.evaluation[i][k];
        if (sum != (j + k == m ? common : 0))
          return refuse("is no product: a[", j, "]*b[", k, "] reaches term ", m, " with the wrong factor");
      }
    }
    return Bilinear<UserProduct>::split(shape, a);
  }
};

}  // namespace detail::inline POLYMUL_ISA

namespace fft {

/// A step from a user's definition, `Layers` times over.
template <class B, int Layers = 1>
  requires TransformDefinition<B> || ProductDefinition<B>
struct Custom {
  static constexpr void add_to(detail::Request& request) {
    if constexpr (TransformDefinition<B>) {
      detail::add_steps<detail::UserTransform<B>>(request, {B::size, 0, 0}, Layers);
    } else {
      detail::add_steps<detail::UserProduct<B>>(request, {B::parts, 0, 0}, Layers);
    }
  }
};

}  // namespace fft
}  // namespace polymul
