// Inversion where f is a polynomial in x^2, for any q.
//
// Then x -> -x is an automorphism, and the norm a(x)·a(-x) is a polynomial in x^2 that is a unit just if a
// is. Every norm is taken in the ring itself, so that only one product is compiled.
#pragma once

#include <polymul/arith/euler.hpp>
#include <polymul/invert/steps.hpp>
#include <polymul/products/multiply.hpp>
#include <polymul/values/arithmetic.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The greatest k for which f is a polynomial in x^(2^k).
template <class R>
inline constexpr int halvings = [] {
  using Facts = RingFacts<R>;
  if (Facts::symbolic != 0) return larger(twos_in(Facts::symbolic) - 1, 0);
  std::size_t exponents = 0;
  for_each_run(Facts::runs.words, R::degree + 1,
               [&](std::size_t first, std::size_t end, Word64) { exponents |= first | (end - first > 1); });
  return twos_in(static_cast<Int>(exponents));
}();

/// Z_q[y]/(g), where f(x) = g(x^(2^k)) for k = `halvings`.
template <class R>
struct Subring {
  using Facts = RingFacts<R>;
  static constexpr auto f = Expansion<std::size(Facts::runs.words) + 4>::of(Facts::q, [](RunWriter& out) {
    constexpr int k = halvings<R>;
    if (Facts::symbolic != 0) return expand_family(Spelling::cyclotomic, Facts::symbolic >> k, Facts::q, out);
    for_each_run(Facts::runs.words, R::degree + 1,
                 [&](std::size_t i, std::size_t, Word64 c) { out.place(static_cast<Int>(i >> k), c); });
    return Message{};
  });
  using Ring = RingFrom<Facts::q, Subring>;
};

/// out = a(-y), where a is a polynomial in y = x^(2^level).
template <class R>
void conjugate(Poly<R>& out, const Poly<R>& a, int level) {
  const auto signed_term = [level](auto x, auto place) {
    const auto odd = -((place >> level) & 1);
    return difference_mod<modulus_of<R>>(x & ~odd, x & odd);
  };
  sweep<stored_length<R>>(residues_into(out), signed_term, residues_in(a), Places());
}

/// Counts `invert_by_norms`, given what the `Subring` takes.
template <Counted What, class R>
constexpr std::size_t norms_bytes(std::size_t below) {
  constexpr std::size_t shorter = sizeof(Poly<typename Subring<R>::Ring>);
  return holding(What, 2 * sizeof(Poly<R>), holding(What, shorter, larger(product_bytes<What, R>(), below)));
}

/// out = 1/a, or zero, given `invert_below(out, a, workspace)` for the `Subring`. Needs `halvings` > 0.
template <class R, std::size_t Size, class Invert>
Mask invert_by_norms(Poly<R>& out, const Poly<R>& a, Lent<Size> workspace,
                     [[maybe_unused]] const Invert& invert_below) {
  constexpr int k = halvings<R>;
  // `out` is a times `cofactor`.
  return with_temporaries<Poly<R>, 2>(workspace, [&](auto rest, Poly<R>& cofactor, Poly<R>& other) {
    conjugate(cofactor, a, 0);
    multiply(out, a, cofactor, rest);
    for (int level = 1; level < k; ++level) {
      conjugate(other, out, level);
      multiply(out, out, other, rest);
      multiply(cofactor, cofactor, other, rest);
    }
    using S = Storage<Poly<R>>;
    if constexpr (R::degree >> k == 1) {
      WordOf<R> constant = S::residue(out, 0);
      const std::uint32_t good = invert_residue<modulus_of<R>>(constant);
      scale(out, cofactor, constant);
      return Access::mask(good);
    } else {
      using Shorter = Poly<typename Subring<R>::Ring>;
      return with_temporaries<Shorter>(rest, [&](auto beneath, Shorter& shorter) {
        clear(shorter);
        for (std::size_t i = 0; i < R::degree >> k; ++i)
          Storage<Shorter>::set(shorter, i, S::residue(out, i << k));
        const Mask good = invert_below(shorter, shorter, beneath);
        for (std::size_t i = 0; i < R::degree >> k; ++i)
          S::set(out, i << k, Storage<Shorter>::residue(shorter, i));
        multiply(out, out, cofactor, beneath);
        return good;
      });
    }
  });
}

/// The norms take two products each, and spare at least three quarters of the division steps. In a wide ring
/// those are slow at any length.
template <class R>
inline constexpr bool norms_pay = halvings<R> > 0 &&
                                  (is_wide<R> || 3 * steps_in_products<R> > 8 * larger(halvings<R>, 4));

}  // namespace polymul::detail::inline POLYMUL_ISA
