// The ring, operand types, hints and challenge products of ML-DSA, as FIPS 204 fixes them.
#pragma once

#include <polymul/operations/ntt_sums.hpp>
#include <polymul/operations/rounding.hpp>
#include <polymul/schemes/ml_dsa_factors.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// ML-DSA's Decompose, as the step of a sweep.
template <class P>
using Decomposing = SplittingBits<ml_dsa::Rq::modulus, 2 * P::gamma2, true>;

}  // namespace polymul::detail::inline POLYMUL_ISA

namespace polymul::ml_dsa {

/// The standard's T_q. `residues()` is its array of 256 numbers, in its order and with its scaling.
using Ntt = polymul::Ntt<Rq, 1753, 8>;

/// One bit for each coefficient.
using Hint = Poly<Ring<2, negacyclic(256)>>;

/// A column of the standard's table 1.
template <std::size_t K, std::size_t L, int Eta, int Tau, int Lambda, int Gamma1, int Gamma2, int Omega>
struct Parameters {
  static constexpr std::size_t k = K, l = L;
  static constexpr int d = 13, eta = Eta, tau = Tau, beta = Tau * Eta, lambda = Lambda, gamma1 = Gamma1,
                       gamma2 = Gamma2, omega = Omega;

  using Secret = Small<Rq, eta>;        ///< An entry of s1 or s2.
  using Challenge = Small<Rq, 1, tau>;  ///< c.
  using LowBits = Small<Rq, gamma2>;
  using Remainder = Small<Rq, 1 << (d - 1)>;  ///< An entry of t0.
  /// The half-bytes that give a coefficient of a secret.
  using HalfBytes = Poly<Ring<(eta == 2 ? 15 : 9), negacyclic(256)>>;
  using SecretFactor = Factor<Secret, beta>;
  using ChallengeFactor = Factor<Challenge, beta>;
  /// The two sides of c·t0.
  using RemainderFactor = Factor<Remainder, tau << (d - 1)>;
  using WideChallengeFactor = Factor<Challenge, tau << (d - 1)>;
  /// High bits count mod (q - 1)/2γ2.
  using HighBits = Poly<Ring<(Rq::modulus - 1) / (2 * gamma2), negacyclic(256)>>;
};

using MlDsa44 = Parameters<4, 4, 2, 39, 128, 1 << 17, (Rq::modulus - 1) / 88, 80>;
using MlDsa65 = Parameters<6, 5, 4, 49, 192, 1 << 19, (Rq::modulus - 1) / 32, 55>;
using MlDsa87 = Parameters<8, 7, 2, 60, 256, 1 << 19, (Rq::modulus - 1) / 32, 75>;

// P is a parameter set, such as MlDsa65. Each function works on every coefficient, in constant time.

/// CoeffFromHalfByte, for those that it does not reject.
template <class P>
POLYMUL_TAGGED void from_half_bytes(typename P::Secret& out, const typename P::HalfBytes& b) {
  detail::sweep<Rq::degree>(
      detail::centered_into(out),
      [](auto x) {
        return P::eta - detail::bounded_residue<2 * P::eta + 1, 0, P::HalfBytes::ring::modulus - 1>(x);
      },
      detail::residues_in(b));
}

/// Decompose: r = high·2γ2 + low mod q.
template <class P>
POLYMUL_TAGGED void decompose(typename P::HighBits& high, typename P::LowBits& low, const Poly<Rq>& r) {
  split_bits_wrapped<2 * P::gamma2>(high, low, r);
}

/// HighBits.
template <class P>
POLYMUL_TAGGED void high_bits(typename P::HighBits& out, const Poly<Rq>& r) {
  detail::sweep<Rq::degree>(
      detail::residues_into(out), [](auto x) { return detail::Decomposing<P>()(x).first; },
      detail::residues_in(r));
}

/// LowBits.
template <class P>
POLYMUL_TAGGED void low_bits(typename P::LowBits& out, const Poly<Rq>& r) {
  detail::sweep<Rq::degree>(
      detail::centered_into(out), [](auto x) { return detail::Decomposing<P>()(x).second; },
      detail::residues_in(r));
}

/// MakeHint: marks the coefficients of r whose high bits change when z is added. Returns how many do.
template <class P>
[[nodiscard]] POLYMUL_TAGGED std::size_t make_hint(Hint& out, const Poly<Rq>& z, const Poly<Rq>& r) {
  const auto differs = [](auto x, auto y) {
    const auto bit = detail::nonzero_bit(detail::Decomposing<P>()(x).first ^
                                         detail::Decomposing<P>()(detail::sum_mod<Rq::modulus>(x, y)).first);
    return detail::Two{bit, bit};
  };
  detail::Word64 count = 0;
  detail::sweep<Rq::degree>(detail::Both{detail::residues_into(out), detail::counting<Rq>(count)}, differs,
                            detail::residues_in(r), detail::residues_in(z));
  return static_cast<std::size_t>(detail::taken(count));
}

/// UseHint: the high bits of r + z, from r and the hint for a z within ±γ2.
template <class P>
POLYMUL_TAGGED void use_hint(typename P::HighBits& out, const Hint& hint, const Poly<Rq>& r) {
  const auto corrected = [](auto x, auto h) {
    const auto [r1, r0] = detail::Decomposing<P>()(x);
    return r1 + ((sign_of(r0 - 1) | 1) & -h);
  };
  detail::sweep<Rq::degree>(detail::integers_into<-1, P::HighBits::ring::modulus>(out), corrected,
                            detail::residues_in(r), detail::residues_in(hint));
}

}  // namespace polymul::ml_dsa
