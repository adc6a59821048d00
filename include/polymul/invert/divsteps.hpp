// Inversion mod any odd prime, one division step at a time.
#pragma once

#include <polymul/invert/steps.hpp>
#include <polymul/simd/sealed.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Division steps on arrays of residues in [0, P), for an odd P.
template <Huge P>
class Stepper {
 public:
  using Lane = std::conditional_t<(P < two_to(15)), std::uint16_t, typename Secret<P>::Word>;
  static constexpr std::size_t chunk = 16;

  /// Decides a step from the constant terms.
  POLYMUL_INLINE Stepper(std::uint32_t& delta, Lane f0, Lane g0)
      : f0_(f0),
        minus_g0_(static_cast<Lane>(p - g0)),
        exchange_(static_cast<Lane>(
            static_cast<std::int32_t>(advance_delta(delta, static_cast<std::uint32_t>(~zero_mask(g0)))))) {}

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
      store(top + i - (MovesTop ? 1 : 0), kept);
      store(bottom + i - (MovesTop ? 0 : 1), eliminated);
    }
  }

 private:
  static constexpr int bits = 8 * sizeof(Lane);
  static constexpr auto p = static_cast<Lane>(P), p_inverse = static_cast<Lane>(inverse_of_odd(p));

  /// Not `memcpy`, which g++ makes of half vectors.
  static POLYMUL_INLINE void store(Lane* to, const Lane (&from)[chunk]) {
#pragma GCC unroll 16
    for (std::size_t k = 0; k < chunk; ++k) to[k] = from[k];
  }

  static POLYMUL_INLINE Lane low(Lane a, Lane b) { return static_cast<Lane>(std::uint32_t{a} * b); }
  static POLYMUL_INLINE Lane high(Lane a, Lane b) {
    if constexpr (bits == 16) {
      return static_cast<Lane>(std::uint32_t{a} * b >> 16);
    } else {
      return static_cast<Lane>(long_product<std::uint64_t>(a, b) >> 32);
    }
  }

  /// Returns a - b mod P. Needs -P ≤ a - b < P.
  POLYMUL_INLINE Lane subtract(Lane a, Lane b) const {
    const auto x = static_cast<std::make_signed_t<Lane>>(a - b);
    return static_cast<Lane>(static_cast<Lane>(x) +
                             ((static_cast<Lane>(x >> (bits - 1)) ^ hidden_zero_) & hidden_p_));
  }

  /// Returns (f(0)·g - g(0)·f)/2^bits mod P, by Montgomery's reduction. In lanes of up to 32 bits, the
  /// sum's high half is below P.
  POLYMUL_INLINE Lane eliminate(Lane f, Lane g) const {
    if constexpr (bits == 16) {
      // Each product is reduced alone, so that no vector has to widen.
      const auto multiples = static_cast<Lane>(high(low(g, low(f0_, p_inverse)), hidden_p_) +
                                               high(low(f, low(minus_g0_, p_inverse)), hidden_p_));
      return subtract(static_cast<Lane>(high(g, f0_) + high(f, minus_g0_)), subtract(multiples, hidden_p_));
    } else if constexpr (bits == 64 && P < two_to(62)) {
      const UnsignedHuge sum = UnsignedHuge{g} * f0_ + UnsignedHuge{f} * minus_g0_;
      return subtract(high_word(sum), high_word(UnsignedHuge{low_word(sum) * p_inverse} * p));
    } else if constexpr (bits == 64) {
      // The sum may pass 2^128, so each half is summed alone. The second high half has room for the carry.
      const UnsignedHuge x = UnsignedHuge{g} * f0_, y = UnsignedHuge{f} * minus_g0_;
      const Word64 low_sum = low_word(x) + low_word(y), carry = less_mask(low_sum, low_word(x));
      const Word64 multiple = high_word(UnsignedHuge{low_sum * p_inverse} * p);
      constexpr WideModulus m = Secret<P>::modulus;
      return m.subtract(m.add(high_word(x), high_word(y) - carry), multiple);
    } else {
      const auto sum = long_product<std::uint64_t>(g, f0_) + long_product<std::uint64_t>(f, minus_g0_);
      return subtract(static_cast<Lane>(sum >> 32), high(low(static_cast<Lane>(sum), p_inverse), hidden_p_));
    }
  }

  Lane f0_, minus_g0_, exchange_;
  /// With constants, compilers would turn a product into shifts, and a mask into a branch.
  Lane hidden_p_ = opaque(p), hidden_zero_ = opaque(Lane{0});
};

/// For an odd prime modulus.
template <class R>
class SingleSteps {
  using Step = Stepper<modulus_of<R>>;
  using Lane = typename Step::Lane;
  /// Each array ends in a zero, and has a spare chunk before it.
  static constexpr std::size_t n = R::degree, stride = round_up(n + 2, Step::chunk) + Step::chunk;

 public:
  template <Counted What>
  static constexpr std::size_t bytes() {
    return holding(What, 4 * stride * sizeof(Lane), scaling_bytes<R>(What));
  }

  /// out = 1/a, or zero. Returns all ones if there is an inverse.
  template <std::size_t Size>
  static std::uint32_t invert(Poly<R>& out, const Poly<R>& a, Lent<Size> workspace) {
    return with_array<Lane, 4 * stride>([&](Lane* arrays) { return run(out, a, arrays); }, workspace);
  }

 private:
  static std::uint32_t run(Poly<R>& out, const Poly<R>& a, Lane* arrays) {
    clear_elements(arrays, 4 * stride);
    // The cofactors are stored from x^n down, which is the order of the result.
    Lane *const f = arrays + Step::chunk, *const g = f + stride, *const v = g + stride, *const r = v + stride;
    for_each_reversed_term<R>([&](std::size_t i, WordOf<R> c) { f[i] = static_cast<Lane>(c); });
    for (std::size_t i = 0; i < n; ++i) g[i] = Access::data(a)[n - 1 - i];
    r[n] = 1;
    const std::uint32_t good = vectorized([=] {
      std::uint32_t delta = 1;
      for (std::size_t done = 0; done < 2 * n - 1; ++done) {
        const Step step(delta, f[0], g[0]);
        step.template apply<false>(f, g, 0, smaller(n + 2, 2 * n - done));
        step.template apply<true>(v, r, n - smaller(n, done), n + 2);
      }
      return zero_mask(delta);
    });
    for (std::size_t i = 0; i < stored_length<R>; ++i)
      Access::data(out)[i] = static_cast<typename R::Coefficient>(v[i]);
    scale(out, out, reciprocal_mod<modulus_of<R>>(f[0]) & resized_mask<WordOf<R>>(good));
    return good;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
