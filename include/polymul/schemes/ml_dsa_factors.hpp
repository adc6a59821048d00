// ML-DSA's products with the challenge. They are small, so they are taken exactly, under the cheapest moduli
// that hold them.
#pragma once

#include <polymul/products/lift.hpp>
#include <polymul/products/prepared.hpp>

namespace polymul {
namespace ml_dsa {

using Rq = Ring<8380417, negacyclic(256)>;

}  // namespace ml_dsa

namespace detail::inline POLYMUL_ISA {

template <Int Q>
using ChallengeRing = Ring<Q, negacyclic(256)>;

/// True if two products in lanes of 16 bits cost much less than one in lanes of 32.
inline constexpr bool lacks_long_products =
    Backends::Best::machine(32).cost_of(Primitive::mul_high) >=
        6 * Backends::Best::machine(16).cost_of(Primitive::mul_high) &&
    !Backends::Best::machine(16).has_vector_unit();

/// The moduli for products within ±Limit. The second is 1 if one is enough.
template <int Limit>
struct ChallengeModuli {
  static constexpr bool two = Limit > 384 && Limit < two_to(19) && lacks_long_products;
  static constexpr Int first = Limit <= 128          ? 257
                               : Limit <= 384 || two ? 769
                                                     : ml_dsa::Rq::modulus,
                       second = two ? 3329 : 1;
};

}  // namespace detail::inline POLYMUL_ISA

namespace ml_dsa {

/// A challenge or a part of the key, transformed once for products within ±Limit. T is a Small of Rq, and the
/// default is zero.
template <class T, int Limit = 384>
class POLYMUL_LAYOUT Factor {
  static_assert(detail::require<detail::unless(detail::PolynomialIn<T, Rq>,
                                               "a Factor holds a Small of ML-DSA's ring")>());
  using Moduli = detail::ChallengeModuli<Limit>;

 public:
  POLYMUL_TAGGED constexpr Factor() : data_{} {}
  POLYMUL_TAGGED explicit Factor(const T& a) { assign(a); }

  POLYMUL_TAGGED void assign(const T& a) {
    const auto transform = [&]<class R>(Prepared<R>& image) {
      detail::with_temporaries<Poly<R>>([&](Poly<R>& lifted) { lift(lifted, a), prepare(image, lifted); });
    };
    transform(data_->first);
    if constexpr (Moduli::two) transform(data_->second);
  }

 private:
  friend struct detail::Access;

  struct Images {
    Prepared<detail::ChallengeRing<Moduli::first>> first;
    using IfTwo = std::conditional_t<Moduli::two, Prepared<detail::ChallengeRing<3329>>, detail::NoResult>;
    POLYMUL_MAY_BE_EMPTY IfTwo second;
  } data_[1];  ///< An array, since `Access::data` returns a pointer.
};

}  // namespace ml_dsa

namespace detail::inline POLYMUL_ISA {

/// Calls `task(port)` with the centered coefficients of a·b·Scale.
template <Int Scale, class R, class Task>
void with_centered_product(const Prepared<R>& a, const Prepared<R>& b, const Task& task) {
  with_temporaries<Small<R, R::modulus / 2>>([&](auto& product) {
    sum_products<Prepared<R>, Prepared<R>, 1, Times<Scale>>(
        product, 1, [&](std::size_t) -> const auto& { return a; },
        [&](std::size_t) -> const auto& { return b; }, lend());
    task(centered_in(product));
  });
}

/// Sweeps `step(x, ...)` into `out`, where x is each coefficient of a·b mod q.
template <class T, class U, int Limit, class Step, class... In>
void use_product(Poly<ml_dsa::Rq>& out, const ml_dsa::Factor<T, Limit>& a, const ml_dsa::Factor<U, Limit>& b,
                 const Step& step, const In&... in) {
  using Moduli = ChallengeModuli<Limit>;
  constexpr Operand x = Traits<T>::operand, y = Traits<U>::operand;
  static_assert(
      require<unless(x.bound * y.bound * smaller(x.weight, y.weight) <= Limit,
                     "the product of these Factors may be too large: multiply a Challenge by a Secret")>());
  using Rq = ml_dsa::Rq;
  with_centered_product<inverse_mod(Moduli::second, Moduli::first)>(
      Access::data(a)->first, Access::data(b)->first, [&](auto lower) {
        if constexpr (!Moduli::two) {
          sweep<Rq::degree>(
              residues_into(out),
              [step](auto c, auto... others) { return step(lifted<Rq::modulus>(c), others...); }, lower,
              in...);
        } else {
          // The explicit Chinese remainder is off by -1, 0 or 1 times the moduli's product, which is near
          // 2^21.
          const auto joined = [step](auto u, auto v, auto... others) {
            const auto sum = u * Moduli::second + v * Moduli::first,
                       multiple = ((sum + 3 * two_to(20)) >> 21) - 1;
            return step(lifted<Rq::modulus>(sum - multiple * (Moduli::first * Moduli::second)), others...);
          };
          with_centered_product<inverse_mod(Moduli::first, Moduli::second)>(
              Access::data(a)->second, Access::data(b)->second,
              [&](auto upper) { sweep<Rq::degree>(residues_into(out), joined, lower, upper, in...); });
        }
      });
}

}  // namespace detail::inline POLYMUL_ISA

namespace ml_dsa {

/// out = a·b.
template <class T, class U, int Limit>
POLYMUL_TAGGED void multiply(Poly<Rq>& out, const Factor<T, Limit>& a, const Factor<U, Limit>& b) {
  detail::use_product(out, a, b, detail::Unaltered());
}

/// out = c + a·b.
template <class T, class U, int Limit>
POLYMUL_TAGGED void add_product(Poly<Rq>& out, const Poly<Rq>& c, const Factor<T, Limit>& a,
                                const Factor<U, Limit>& b) {
  detail::use_product(out, a, b, detail::SumMod<Rq::modulus>(), detail::residues_in(c));
}

/// out = c - a·b.
template <class T, class U, int Limit>
POLYMUL_TAGGED void subtract_product(Poly<Rq>& out, const Poly<Rq>& c, const Factor<T, Limit>& a,
                                     const Factor<U, Limit>& b) {
  detail::use_product(
      out, a, b, [](auto x, auto y) { return detail::difference_mod<Rq::modulus>(y, x); },
      detail::residues_in(c));
}

template <class T, class U, int Limit>
[[nodiscard]] POLYMUL_TAGGED Poly<Rq> operator*(const Factor<T, Limit>& a, const Factor<U, Limit>& b) {
  auto result = detail::Access::unfilled<Poly<Rq>>();
  multiply(result, a, b);
  return result;
}

}  // namespace ml_dsa
}  // namespace polymul
