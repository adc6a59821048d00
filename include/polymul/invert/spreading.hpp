// Inversion by the transform, where the degree does not fill the vectors and twice the degree does.
//
// With x = z², the ring lies within Z_q[z]/(f(z²)), and a unit has the same inverse in both.
#pragma once

#include <bit>

#include <polymul/invert/piecewise.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <class R>
using OwnPieces = Pieces<R, default_root<R>, default_layers<R, default_root<R>>>;

template <class R>
inline constexpr bool inverts_piecewise = Piecewise<R, OwnPieces<R>>::applies && OwnPieces<R>::count > 1;

/// Z_q[z]/(f(z²)), for an f that is not dense.
template <class R>
struct Spread {
  static constexpr auto f = Expansion<4 * max_terms + 8>::of(modulus_of<R>, [](RunWriter& out) {
    constexpr auto ring = RingFacts<R>::quotient;
    for (int t = 0; t < ring.term_count; ++t)
      out.place(2 * ring.terms[t].exponent, static_cast<Word64>(residue(-ring.terms[t].coefficient, ring.q)));
    out.place(2 * ring.degree, 1);
    return Message{};
  });

  using Ring = RingFrom<modulus_of<R>, Spread>;
};

template <class R>
constexpr bool spreading_pays() {
  if constexpr (is_recorded<R> && inverts_piecewise<R> && 2 * R::degree <= max_recorded_degree &&
                std::endian::native == std::endian::little) {
    using Narrowest = Taking<Backends::Best, OwnKernels, true>;
    constexpr std::size_t lanes = Narrowest::machine(domain_bits(modulus_of<R>)).lanes;
    if constexpr (lanes >= 8 && R::degree % lanes == lanes / 2 && R::degree > 4 * lanes)
      return inverts_piecewise<typename Spread<R>::Ring>;
  }
  return false;
}

/// out = 1/a, or zero, given `invert(out, a, workspace)` for the `Spread` ring.
template <class R, std::size_t Size, class Invert>
Mask invert_spread(Poly<R>& out, const Poly<R>& a, Lent<Size> workspace, const Invert& invert) {
  using Longer = Poly<typename Spread<R>::Ring>;
  // One of these holds a coefficient, and the zero after it.
  using Pair = UnsignedOf<2 * sizeof(typename R::Coefficient)>;
  return with_temporaries<Longer>(workspace, [&](auto rest, Longer& longer) {
    auto* const pairs = reinterpret_cast<Pair*>(Access::data(longer));
    sweep<R::degree>(ArrayPort(pairs), Unaltered(), residues_in(a));
    clear_elements(pairs + R::degree, sizeof longer / sizeof(Pair) - R::degree);
    const Mask good = invert(longer, longer, rest);
    sweep<R::degree>(residues_into(out), Unaltered(), ArrayPort<const Pair>(pairs));
    return good;
  });
}

}  // namespace polymul::detail::inline POLYMUL_ISA
