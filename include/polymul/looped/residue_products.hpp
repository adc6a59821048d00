// Multiplies residues mod an odd q by others that may be secret, on the lanes of a looped method.
#pragma once

#include <polymul/looped/splitting.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Takes and gives residues in [0, q). A count is a multiple of the lanes.
template <class Backend, Huge Q,
          LoopedMethod Method = cheapest_method(Backend::looped_methods, Q, storage_multiple)>
class ResidueProducts {
  using L = LanesFor<Backend, Method>;
  using P = PolicyOn<L, Method.arithmetic>;
  using V = typename P::V;
  using Lane = typename P::Lane;
  using Coefficient = UnsignedOf<coefficient_bytes(Q)>;

 public:
  static constexpr Needs needs{.extensions = Method.extensions()};

  static void scale(Coefficient* out, const Coefficient* a, std::size_t count, Word64 b) {
    L::run([out, a, count, b] {
      const P p(modulus);
      const Factor y = factor(p, L::splat(static_cast<Lane>(b)));
      for (std::size_t i = 0; i != count; i += L::count) L::store(out + i, times<true>(p, L::load(a + i), y));
    });
  }

  /// out = a·b, plus c unless that is nullptr.
  template <class Addend>
  static void multiply(Coefficient* out, const Coefficient* a, const Coefficient* b, Addend c,
                       std::size_t count) {
    L::run([=] {
      const P p(modulus);
      for (std::size_t i = 0; i != count; i += L::count) {
        const V product = times<false>(p, L::load(a + i), factor(p, L::load(b + i)));
        if constexpr (std::is_null_pointer_v<Addend>) {
          L::store(out + i, product);
        } else {
          L::store(out + i, plus(p, product, L::load(static_cast<const Coefficient*>(c) + i)));
        }
      }
    });
  }

  static void add(Coefficient* out, const Coefficient* a, const Coefficient* b, std::size_t count) {
    L::run([=] {
      const P p(modulus);
      for (std::size_t i = 0; i != count; i += L::count)
        L::store(out + i, plus(p, L::load(a + i), L::load(b + i)));
    });
  }

 private:
  static constexpr OddModulus modulus = OddModulus::of(static_cast<Word64>(Q));
  static constexpr bool floats = Method.arithmetic == Arithmetic::floating_point,
                        estimates = Method.arithmetic == Arithmetic::barrett;

  struct Factor {
    V value, second_part;
  };

  /// A policy's own `precompute` takes one constant at a time.
  static POLYMUL_INLINE Factor factor(const P& p, const V& b) {
    if constexpr (floats) {
      return {p.from_integers(b), b};
    } else if constexpr (estimates) {
      // b·R/q from the two lanes of R²/q, short by less than 2 + `shortfall`. The other factor is below q, so
      // that takes less than 3/4 off its quotient, which the policy's bound allows.
      constexpr UnsignedHuge radix = UnsignedHuge{1} << Method.radix_bits, q = Q;
      constexpr auto high = static_cast<Lane>(radix / q), low = static_cast<Lane>(radix % q * radix / q);
      return {b, L::add(L::mul_low(b, L::splat(high)), L::template estimate_high<true>(b, L::splat(low)))};
    } else {
      constexpr Word64 stray = wide::residue(wide::two_to(P::stray_bits), Q);
      constexpr auto squared = static_cast<Lane>(wide::multiply_mod(stray, stray, Q));
      return {reduced_product(p, b, L::splat(squared)), b};
    }
  }

  template <bool Uniform>
  static POLYMUL_INLINE V times(const P& p, const V& a, const Factor& b) {
    if constexpr (floats) {
      static_assert(P::modulus_bits <= 50, "only then is the product below q");
      return p.to_integers(p.product(p.from_integers(a), b.value));
    } else if constexpr (estimates) {
      return within_bound<P::growth.product, one_q>(p, p.template times<Uniform>(a, b.value, b.second_part));
    } else {
      return reduced_product(p, a, b.value);
    }
  }

  static POLYMUL_INLINE V reduced_product(const P& p, const V& a, const V& b) {
    return p.to_integers(within_bound<P::sum_bound(1, one_q), P::exit_bound>(p, p.finish(p.product(a, b))));
  }

  static POLYMUL_INLINE V plus([[maybe_unused]] const P& p, const V& a, const V& b) {
    if constexpr (P::growth.closed) {
      return p.add(a, b);
    } else {
      return L::subtract_if_fits(L::add(a, b), L::splat(Lane{Q}));
    }
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
