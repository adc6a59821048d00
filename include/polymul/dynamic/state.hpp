// What a DynamicRing owns, and its operations that take more than one pass. Arrays have n words, and hold
// residues in [0, q). Those that return a bool return false if there is no memory.
#pragma once

#include <polymul/dynamic/multiplier.hpp>
#include <polymul/dynamic/substitution.hpp>
#include <polymul/ring/modulus_argument.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct RingState {
  using Size = std::size_t;

  DynamicQuotient f;
  WordModulus modulus;
  std::unique_ptr<Multiplier> multiplier;

  Size n() const { return f.degree(); }

  /// out = x^first·a(x^step), for exponents below the period of x. `a` may hold any words, and overlap `out`.
  bool substitute(Word64* out, const Word64* a, Size first, Size step) const {
    // Unless f is x^n ± 1, the terms land mod x^period - 1, in whole parts of n.
    Size room = n();
    while (f.wrap() == 0 && room < static_cast<Size>(f.period)) room += n();
    const HeapBlock block = HeapBlock::of_words(n() + room);
    if (!block) return false;
    Word64 *const copy = block.words(), *const terms = copy + n();
    reduce_words(modulus.wide(), copy, a, n());
    if (f.wrap() != 0) {
      substitute_words(modulus.wide(), out, copy, n(), n(), f.wrap() < 0, first, step);
      return true;
    }

    clear_elements(terms, room);
    substitute_words(modulus.wide(), terms, copy, n(), static_cast<Size>(f.period), false, first, step);
    write_wrapped(copy);
    for (Word64* part = terms + room - n(); part != terms; part -= n()) {
      if (!multiplier->multiply(part, part, copy)) return false;
      add_words(modulus.q(), SumKind::a_plus_b, part - n(), part - n(), part, n());
    }
    copy_elements(out, terms, n());
    return true;
  }

  /// out = a·x^k, by squaring. Needs k < 2^63.
  bool shift(Word64* out, const Word64* a, Word64 k) const {
    const HeapBlock block = HeapBlock::of_words(2 * n());
    if (!block) return false;
    Word64 *const x = block.words(), *const power = x + n();
    clear_elements(x, 2 * n());
    if (n() == 1) {
      write_wrapped(x);
    } else {
      x[1] = 1;
    }
    int steps = 0;
    while (k >> steps >= n()) ++steps;
    power[k >> steps] = 1;
    while (steps-- > 0) {
      if (!multiplier->multiply(power, power, power)) return false;
      if ((k >> steps & 1) != 0 && !multiplier->multiply(power, power, x)) return false;
    }
    return multiplier->multiply(out, a, power);
  }

 private:
  /// Writes x^n mod f.
  void write_wrapped(Word64* out) const {
    decode(f.runs(), n(), out);
    add_words(modulus.q(), SumKind::minus_b, out, out, out, n());
  }
};

namespace set_up {

template <class Modulus, class Polynomial>
__attribute__((noinline)) Message make_ring(Shared<RingState>& state, const Modulus& given,
                                            const Polynomial& f) {
  const GivenModulus q(given);
  if (const Message cause = q.refusal_or(modulus_refusal(q.value)); !cause.empty()) return cause;
  DynamicQuotient quotient;
  if (const Message cause = quotient.read(q.value, f); !cause.empty()) return cause;
  state = Shared<RingState>::make();
  if (!state) return say(no_memory);
  state->f = std::move(quotient);
  state->modulus = WordModulus(WideModulus::of(q.value));
  state->multiplier = best_multiplier(state->f);
  return unless(state->multiplier != nullptr, no_memory);
}

}  // namespace set_up

}  // namespace polymul::detail::inline POLYMUL_ISA
