// Inversion mod any odd prime, one division step at a time.
#pragma once

#include <polymul/invert/steps.hpp>
#include <polymul/simd/vectorized.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Division steps on arrays of residues in [0, P), for an odd P.
template <Int P>
class Stepper {
 public:
  using Lane = std::conditional_t<(P < two_to(15)), std::uint16_t, std::uint32_t>;
  static constexpr std::size_t chunk = 16;

  /// Decides a step from the constant terms.
  POLYMUL_INLINE Stepper(Delta& delta, Lane f0, Lane g0)
      : f0_(f0),
        minus_g0_(static_cast<Lane>(p - g0)),
        exchange_(static_cast<Lane>(delta.step(~zero_mask(g0)))) {}

  /// Applies the step to the chunks that cover [begin, end), and moves the new `top`, or else the new
  /// `bottom`, down one place. That needs a spare place before it, and leaves its last place as it was.
  template <bool MovesTop>
  POLYMUL_INLINE void apply(Lane* top, Lane* bottom, std::size_t begin, std::size_t end) const {
    for (std::size_t i = begin & ~(chunk - 1); i < end; i += chunk) {
      Lane kept[chunk], eliminated[chunk];
      for (std::size_t k = 0; k < chunk; ++k) {
        const Lane f = top[i + k], g = bottom[i + k];
        kept[k] = static_cast<Lane>(f ^ ((f ^ g) & exchange_));
        eliminated[k] = eliminate(f, g);
      }
      std::memcpy(top + i - (MovesTop ? 1 : 0), kept, sizeof kept);
      std::memcpy(bottom + i - (MovesTop ? 0 : 1), eliminated, sizeof eliminated);
    }
  }

 private:
  static constexpr int bits = 8 * sizeof(Lane);
  static constexpr auto p = static_cast<Lane>(P), p_inverse = static_cast<Lane>(inverse_mod(P, two_to(bits)));

  static POLYMUL_INLINE auto product(Lane a, Lane b) {
    if constexpr (bits == 16) {
      return std::uint32_t{a} * b;
    } else {
      return long_product<std::uint64_t>(a, b);
    }
  }

  /// Returns (f(0)·g - g(0)·f)/2^bits mod P. The sum is below 2P², so its high half is below P.
  POLYMUL_INLINE Lane eliminate(Lane f, Lane g) const {
    const auto sum = product(f0_, g) + product(minus_g0_, f);
    const auto multiple = static_cast<Lane>(static_cast<std::uint32_t>(sum) * p_inverse);
    const auto x =
        static_cast<Lane>(static_cast<Lane>(sum >> bits) - static_cast<Lane>(product(multiple, p) >> bits));
    const auto negative = static_cast<Lane>(static_cast<std::make_signed_t<Lane>>(x) >> (bits - 1));
    return static_cast<Lane>(x + (negative & hidden_p_));
  }

  Lane f0_, minus_g0_, exchange_;
  Lane hidden_p_ = static_cast<Lane>(opaque(std::uint32_t{p}));
};

/// out = 1/a, or zero. Returns all ones if there is an inverse. Needs an odd prime modulus.
template <class R>
std::uint32_t invert_by_divsteps(Poly<R>& out, const Poly<R>& a) {
  using Step = Stepper<R::modulus>;
  using Lane = typename Step::Lane;
  // Each array ends in a zero, and has a spare chunk before it.
  constexpr std::size_t n = R::degree, stride = round_up(n + 2, Step::chunk) + Step::chunk;
  constexpr std::size_t bytes = 4 * stride * sizeof(Lane);
  std::uint32_t good = 0;
  with_scratch<bytes>(Lent<0>{}, [&](Byte* scratch) {
    std::memset(scratch, 0, bytes);
    // The cofactors are stored from x^n down, which is the order of the result.
    Lane *const f = reinterpret_cast<Lane*>(scratch) + Step::chunk, *const g = f + stride,
                *const v = g + stride, *const r = v + stride;
    for_each_reversed_term<R>([&](std::size_t i, std::uint32_t c) { f[i] = static_cast<Lane>(c); });
    for (std::size_t i = 0; i < n; ++i) g[i] = Access::data(a)[n - 1 - i];
    r[n] = 1;
    good = vectorized([=] {
      Delta delta;
      for (std::size_t done = 0; done < 2 * n - 1; ++done) {
        const Step step(delta, f[0], g[0]);
        step.template apply<false>(f, g, 0, smaller(n + 2, 2 * n - done));
        step.template apply<true>(v, r, n - smaller(n, done), n + 2);
      }
      return delta.is_zero();
    });
    for (std::size_t i = 0; i < stored_length<R>; ++i)
      Access::data(out)[i] = static_cast<typename R::Coefficient>(v[i]);
    scale(out, out, reciprocal_mod<R::modulus>(f[0]) & good);
  });
  return good;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
