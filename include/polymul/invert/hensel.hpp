// Lifts an inverse mod the prime factors of q to one mod q.
#pragma once

#include <polymul/arith/factoring.hpp>
#include <polymul/invert/steps.hpp>
#include <polymul/products/multiply.hpp>
#include <polymul/values/arithmetic.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A round of order k raises the error 1 - a·b to its k-th power. Those of orders 2, 3 and 5 take 2, 3 and 4
/// products.
struct HenselRounds {
  int twos = 0, threes = 0, fives = 0;

  constexpr int products() const { return 2 * twos + 3 * threes + 4 * fives; }
};

/// Returns the cheapest rounds whose orders multiply to at least `exponent`.
constexpr HenselRounds cheapest_rounds(int exponent) {
  if (exponent <= 1) return {};
  HenselRounds best = cheapest_rounds((exponent + 1) / 2), by_three = cheapest_rounds((exponent + 2) / 3),
               by_five = cheapest_rounds((exponent + 4) / 5);
  ++best.twos, ++by_three.threes, ++by_five.fives;
  if (by_three.products() < best.products()) best = by_three;
  return by_five.products() < best.products() ? by_five : best;
}

template <class R>
inline constexpr HenselRounds hensel_rounds = [] {
  int highest = 1;
  for (const PrimePower& factor : factors_of<modulus_of<R>>())
    highest = larger<int>(highest, factor.exponent);
  return cheapest_rounds(highest);
}();

/// A round multiplies b by 1 + e + ... + e^(k - 1), where e is the error.
template <class R, std::size_t Size>
void newton_rounds(Poly<R>& b, const Poly<R>& a, Lent<Size> workspace) {
  static constexpr HenselRounds rounds = hensel_rounds<R>;
  const auto take_rounds = [&](auto rest, Poly<R>& e, Poly<R>& square) {
    const auto add_one = [](Poly<R>& x) { x.set(0, Secret<modulus_of<R>>::add(x[0], 1)); };
    for (int round = 0; round < rounds.fives + rounds.threes + rounds.twos; ++round) {
      multiply(e, a, b, rest);
      negate(e, e);
      add_one(e);
      if (round < rounds.fives + rounds.threes) {
        multiply(square, e, e, rest);
        add(e, e, square);
      }
      if (round < rounds.fives) {
        // (e + e²)(1 + e²) has the powers from 1 to 4.
        add_one(square);
        multiply(e, e, square, rest);
      }
      add_one(e);
      multiply(b, b, e, rest);
    }
  };
  with_temporaries<Poly<R>, 2>(workspace, [&](auto rest, auto&... values) {
    if constexpr (Size != 0 || has_budget || !is_recorded<R>) {
      take_rounds(rest, values...);
    } else {
      // The products share their scratch, which is then wiped only once.
      constexpr std::size_t bytes = larger(product_bytes<Counted::scratch, R>(), scratch_alignment);
      with_scratch<bytes>(rest, [&](Byte* scratch) { take_rounds(Lent<bytes>{scratch}, values...); });
    }
  });
}

template <Counted What, class R>
constexpr std::size_t hensel_bytes() {
  if constexpr (hensel_rounds<R>.products() == 0) {
    return 0;
  } else if constexpr (divides_next_cyclic<R>) {
    return holding(What, 2 * sizeof(Poly<NextCyclic<R>>), hensel_bytes<What, NextCyclic<R>>());
  } else {
    return holding(What, 2 * sizeof(Poly<R>), holding(What, 0, product_bytes<What, R>()));
  }
}

/// Given a·b ≡ 1 mod every prime factor of q, makes b the inverse of a. A zero b stays zero.
template <class R, std::size_t Size>
void hensel_lift(Poly<R>& b, const Poly<R>& a, [[maybe_unused]] Lent<Size> workspace) {
  constexpr bool lifts = hensel_rounds<R>.products() > 0;
  if constexpr (lifts && divides_next_cyclic<R>) {
    // Products mod a sparse multiple of f are cheaper, and one reduction at the end is enough.
    using Longer = Poly<NextCyclic<R>>;
    constexpr std::size_t n = R::degree, bytes = n * sizeof(typename R::Coefficient);
    with_temporaries<Longer, 2>(workspace, [&](auto rest, Longer& long_a, Longer& long_b) {
      clear(long_a);
      clear(long_b);
      std::memcpy(Access::data(long_a), Access::data(a), bytes);
      std::memcpy(Access::data(long_b), Access::data(b), bytes);
      newton_rounds(long_b, long_a, rest);
      Coefficients<R>::reduce_period(Access::data(b), Access::data(long_b));
    });
  } else if constexpr (lifts) {
    newton_rounds(b, a, workspace);
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
