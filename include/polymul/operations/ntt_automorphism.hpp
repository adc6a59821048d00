// Substitution of x^k for x, in the transformed domain.
#pragma once

#include <polymul/operations/monomial.hpp>
#include <polymul/operations/ntt.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

/// The points at which an Ntt with constant pieces holds its values, as powers of a root of order M. f is
/// Φ_C(x^(M/C)). docs/reference/ntt.md gives the rule.
template <std::size_t N, std::uint32_t M, std::uint32_t C>
struct Points {
  using Index = std::conditional_t<(M <= 65536), std::uint16_t, std::uint32_t>;

  Index exponent[N];
  Index place[M];  ///< Of each exponent that there is.

  static const Points& get() {
    if constexpr (N + M <= max_compiled_table) {
      static constexpr Points points = [] {
        Points made{};
        made.fill();
        return made;
      }();
      return points;
    } else {
      static Points points;
      [[maybe_unused]] static const bool filled = (points.fill(), true);
      return points;
    }
  }

 private:
  /// Until the last layer, each exponent is held divided by the degree of its piece.
  constexpr void fill() {
    constexpr auto radices = factorize(M / C);
    std::size_t count = 0;
    for (std::uint32_t j = 0; j < C; ++j) {
      if (C == 1 || (C == 6 ? j == 1 || j == 5 : j != 0)) exponent[count++] = static_cast<Index>(j);
    }
    std::size_t order = C;
    for (int f = radices.size - 1; f >= 0; --f) {
      const auto r = static_cast<std::size_t>(radices[f].prime);
      for (int layer = 0; layer < radices[f].exponent; ++layer, count *= r, order *= r) {
        for (std::size_t i = count; i-- > 0;) {
          for (std::size_t j = r; j-- > 0;) exponent[i * r + j] = static_cast<Index>(exponent[i] + j * order);
        }
      }
    }
    for (std::size_t i = 0; i < N; ++i) place[exponent[i]] = static_cast<Index>(i);
  }
};

/// The value of a(x^k) at a point is that of a at its k-th power.
template <class Domain, class R>
void permute_points(Poly<R>& out, const Poly<R>& a, std::uint32_t step) {
  constexpr auto m = static_cast<std::uint32_t>(period<R>);
  constexpr auto index = [] {
    if constexpr (wrap_sign<R> != 0) {
      return static_cast<std::uint32_t>(m / R::degree);
    } else {
      return static_cast<std::uint32_t>(Domain::splitting.start.cyclotomic_index());
    }
  }();
  const auto& points = Points<R::degree, m, index>::get();
  sealed([&points, to = Access::data(out), from = Access::data(a), step] {
    for (std::size_t i = 0; i < R::degree; ++i) {
      const std::uint32_t e = points.exponent[i];
      to[i] = from[points.place[is_power_of_two(m) ? e * step & (m - 1)
                                                   : Secret<larger<Int>(m, 2)>::multiply(e, step)]];
    }
    clear_elements(to + R::degree, stored_length<R> - R::degree);
  });
}

}  // namespace detail::inline POLYMUL_ISA

/// As for a Poly. Where the pieces are constants it only moves them, and otherwise it goes through the
/// coefficients.
template <detail::Transformed N, detail::AnyInteger T>
POLYMUL_TAGGED void automorphism(N& out, const N& a, T k) {
  using R = typename N::ring;
  if constexpr (N::piece_degree == 1 && detail::period<R> != 0) {
    const std::uint32_t step = detail::automorphism_step<R>(k);
    if (&out != &a) return detail::permute_points<detail::PiecesOf<N>>(out.residues(), a.residues(), step);
    detail::with_temporaries<Poly<R>>([&](Poly<R>& copy) {
      detail::permute_points<detail::PiecesOf<N>>(out.residues(), copy = a.residues(), step);
    });
  } else {
    from_ntt(out.residues(), a);
    automorphism(out.residues(), out.residues(), k);
    to_ntt(out, out.residues());
  }
}

template <detail::Transformed N, detail::AnyInteger T>
[[nodiscard]] POLYMUL_TAGGED N automorphism(const N& a, T k) {
  return detail::written<N>([&](N& out) { automorphism(out, a, k); });
}

}  // namespace polymul
