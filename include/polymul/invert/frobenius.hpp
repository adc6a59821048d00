// Inversion mod x^n ± 1 and a prime p that does not divide n, by the method of Itoh and Tsujii.
//
// The ring is a product of fields whose degrees divide k, the order of p mod that of x. In each, a to the
// power (p^k - 1)/(p - 1) is in Z_p. A p-th power only moves the coefficients, so that takes about log2(k)
// products.
#pragma once

#include <polymul/arith/roots.hpp>
#include <polymul/invert/steps.hpp>
#include <polymul/products/lift.hpp>
#include <polymul/values/compare.hpp>
#include <polymul/values/substitution.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <class R>
class Frobenius {
  static constexpr Huge p = modulus_of<R>;
  static constexpr const auto& ring = RingFacts<R>::quotient;
  static constexpr std::uint32_t n = R::degree;

 public:
  /// For a prime modulus. It takes about 1.5 products for each bit of n and of p.
  static constexpr bool pays = binomial_sign(ring) != 0 && n % p != 0 &&
                               steps_in_products<R> > 3 * (floor_log2(n) + wide::floor_log2(p)) / 2 + 3;

  template <Counted What>
  static constexpr std::size_t bytes() {
    return holding(
        What, 2 * sizeof(Poly<R>),
        larger(holding(What, sizeof(Poly<R>), product_bytes<What, R>()), substitution_bytes<R>(What)));
  }

  /// out = 1/a, or zero. Returns all ones if there is an inverse.
  template <std::size_t Size>
  static std::uint32_t invert(Poly<R>& out, const Poly<R>& a, Lent<Size> workspace) {
    return with_temporaries<Poly<R>, 2>(workspace, [&](auto rest, Poly<R>& result, Poly<R>& norm) {
      other_conjugates(result, a, norm, rest);
      if constexpr (p > 2) {
        multiply(norm, result, a, rest);
        divide_by_norm(result, norm, rest);
      }
      multiply(norm, result, a, rest);
      set_one(out);
      const Mask good = equal(norm, out);
      clear(out);
      select(out, good, result, out);
      return good.bits();
    });
  }

 private:
  /// The order of x.
  static constexpr std::uint32_t period = p == 2 || binomial_sign(ring) == 1 ? n : 2 * n;
  static constexpr auto step = static_cast<std::uint32_t>(p % period);

  static void set_one(Poly<R>& out) { clear(out), Storage<Poly<R>>::set(out, 0, 1); }

  /// Multiplies by the norm to the power p - 2.
  template <std::size_t Size>
  static void divide_by_norm(Poly<R>& result, const Poly<R>& norm, Lent<Size> workspace) {
    with_temporaries<Poly<R>>(workspace, [&](auto rest, Poly<R>& power) {
      power = norm;
      constexpr auto exponent = static_cast<Word64>(p - 2);
      for (int bit = wide::floor_log2(p - 2) - 1; bit >= 0; --bit) {
        multiply(power, power, power, rest);
        if ((exponent >> bit & 1) != 0) multiply(power, power, norm, rest);
      }
      multiply(result, result, power, rest);
    });
  }

  /// out = a^(p + p² + ... + p^(k - 1)).
  template <std::size_t Size>
  static void other_conjugates(Poly<R>& out, const Poly<R>& a, Poly<R>& spare,
                               [[maybe_unused]] Lent<Size> rest) {
    constexpr Int count = order_of(step, period) - 1;
    if constexpr (count == 0) {
      set_one(out);
    } else {
      // `out` has the first j terms of the exponent, and `stride` is p^j.
      std::uint32_t stride = step;
      substitute(out, a, step, rest);
      for (int bit = floor_log2(count) - 1; bit >= 0; --bit) {
        substitute(spare, out, stride, rest);
        multiply(out, out, spare, rest);
        stride = Secret<period>::multiply(stride, stride);
        if ((count >> bit & 1) == 0) continue;
        multiply(spare, out, a, rest);
        substitute(out, spare, step, rest);
        stride = Secret<period>::multiply(stride, step);
      }
    }
  }
};

/// The same where f is all ones, in the ring of its multiple x^(n + 1) - 1. There a + t·f is a unit just if a
/// is one here, for the t that gives it the value 1 at x = 1.
template <class R>
class FrobeniusAbove {
  using Longer = Poly<NextCyclic<R>>;
  using Mod = Secret<modulus_of<R>>;
  static constexpr Huge p = modulus_of<R>;
  static constexpr std::size_t n = R::degree;

 public:
  static constexpr bool pays = Frobenius<NextCyclic<R>>::pays;

  template <Counted What>
  static constexpr std::size_t bytes() {
    return holding(What, sizeof(Longer), Frobenius<NextCyclic<R>>::template bytes<What>());
  }

  template <std::size_t Size>
  static std::uint32_t invert(Poly<R>& out, const Poly<R>& a, Lent<Size> workspace) {
    return with_temporaries<Longer>(workspace, [&](auto rest, Longer& whole) {
      const auto plus = [](WordOf<R> term) {
        return [term]<class W>(const W& x) { return sum_mod<modulus_of<R>>(x, W(term)); };
      };
      Word64 sum = 0;
      sweep<stored_length<R>>(Folding<Total, unsigned_lane_bits(p * n)>(sum), Unaltered(), residues_in(a));
      constexpr auto over_f = static_cast<WordOf<R>>(wide::inverse_mod(Huge{n + 1}, p));
      lift(whole, a);
      sweep<n + 1>(residues_into(whole),
                   plus(Mod::multiply(Mod::subtract(1, Mod::reduce(taken(sum))), over_f)),
                   residues_in(whole));
      const std::uint32_t good = Frobenius<NextCyclic<R>>::invert(whole, whole, rest);
      sweep<n>(residues_into(out), plus(Mod::subtract(0, Storage<Longer>::residue(whole, n))),
               residues_in(whole));
      return good;
    });
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
