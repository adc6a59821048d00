// Factors any q up to 2^64, by trial division and then Pollard's rho with Brent's search for a cycle.
#pragma once

#include <polymul/arith/modular64.hpp>
#include <polymul/support/list.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct PrimePower {
  Word64 prime;
  int exponent;

  constexpr Huge value() const {
    Huge power = 1;
    for (int i = 0; i < exponent; ++i) power *= static_cast<Huge>(prime);
    return power;
  }
};

/// The primes rise. No q up to 2^64 has more than 15.
using Factors = List<PrimePower, 15>;

/// The work comes in rounds, since the hardest q takes more steps than a compiler allows one expression.
class Factoring {
 public:
  constexpr explicit Factoring(Huge q) {
    for (Word64 p = 2; p < trial_limit; ++p) {
      for (; q % static_cast<Huge>(p) == 0; q /= static_cast<Huge>(p)) note(p);
    }
    if (q > 1) take(static_cast<Word64>(q));
  }

  Factors factors{};

  constexpr bool done() const { return composites_.size == 0; }

  constexpr Factoring after_round() const {
    Factoring next = *this;
    for (int batch = 0; batch < round_batches && !next.done(); ++batch) next.walk();
    return next;
  }

 private:
  static constexpr Word64 trial_limit = 128, batch_steps = 64;
  static constexpr int round_batches = 256;

  constexpr void note(Word64 p) {
    int at = 0;
    while (at < factors.size && factors[at].prime < p) ++at;
    if (at == factors.size || factors[at].prime != p) factors.insert(at, {p, 0});
    ++factors[at].exponent;
  }

  constexpr void take(Word64 n) {
    if (wide::is_prime(static_cast<Huge>(n))) {
      note(n);
    } else {
      composites_.push(n);
    }
  }

  /// Takes a batch of steps under one gcd. If that finds every factor at once, takes them again singly.
  constexpr void walk() {
    const Word64 n = composites_.back();
    const auto common = [n](UnsignedHuge a) {
      return static_cast<Word64>(wide::gcd(static_cast<Huge>(n), static_cast<Huge>(a)));
    };
    UnsignedHuge y = y_, product = 1;
    for (Word64 i = 0; i < batch_steps; ++i) {
      y = (y * y + c_) % n;
      product = product * (y < x_ ? x_ - y : y - x_) % n;
    }
    Word64 divisor = common(product);
    if (divisor == 1) {
      y_ = static_cast<Word64>(y);
      if (is_power_of_two(++batches_)) x_ = y_;
      return;
    }
    if (divisor == n) {
      y = y_;
      do {
        y = (y * y + c_) % n;
        divisor = common(y < x_ ? x_ - y : y - x_);
      } while (divisor == 1);
    }
    if (divisor != n) {
      --composites_.size;
      take(divisor);
      take(n / divisor);
    }
    // The next walk has another polynomial.
    x_ = y_ = 2;
    batches_ = 0;
    ++c_;
  }

  List<Word64, 9> composites_{};
  Word64 x_ = 2, y_ = 2, c_ = 1;
  Int batches_ = 0;
};

/// For run time, and for a q that is small enough for one constant expression.
constexpr Factors factorize(Huge q) {
  Factoring state(q);
  while (!state.done()) state = state.after_round();
  return state.factors;
}

template <Huge Q, int Rounds>
inline constexpr Factoring factoring = factoring<Q, Rounds - 1>.after_round();
template <Huge Q>
inline constexpr Factoring factoring<Q, 0>{Q};

/// For any q at compile time.
template <Huge Q, int Rounds = 0>
constexpr Factors factors_of() {
  if constexpr (factoring<Q, Rounds>.done()) {
    return factoring<Q, Rounds>.factors;
  } else {
    return factors_of<Q, Rounds + 1>();
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
