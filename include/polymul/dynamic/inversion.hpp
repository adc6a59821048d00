// Inversion in any ring that is chosen at run time: norms while f is a polynomial in x², division steps mod
// each prime factor of q, and Hensel lifting. invert/steps.hpp describes a division step.
#pragma once

#include <polymul/dynamic/state.hpp>
#include <polymul/simd/kernels/short_jumps.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct PrimeFactor {
  WideModulus p;
  Word64 unit;  ///< 1 mod p, and 0 mod the other primes of q.
  int exponent;
};

namespace set_up {

__attribute__((noinline)) inline List<PrimeFactor, Factors::capacity> prime_factors_of(Huge q) {
  List<PrimeFactor, Factors::capacity> all{};
  for (const PrimePower& factor : factorize(q)) {
    const Huge p = factor.prime, others = q / factor.value();
    all.push(
        {WideModulus::of(p), static_cast<Word64>(others * wide::inverse_mod(others, p)), factor.exponent});
  }
  return all;
}

}  // namespace set_up

class DynamicInversion {
  using Size = std::size_t;

 public:
  explicit DynamicInversion(const RingState& ring) : ring_(ring), n_(ring.n()), room_(padded_words(n_ + 2)) {}

  /// Finds 1/a, or zero, for any words. Returns false if there is no memory.
  bool run(const Word64* a) {
    if (!block_) return false;
    clear_elements(block_.words(), arrays * room_);
    reduce_words(ring_.modulus.wide(), at(norm), a, n_);
    decode(ring_.f.runs(), n_ + 1, at(modulus));
    at(conjugates)[0] = 1;
    for (; is_even(); ++halvings_) take_norm();

    int exponent = 1;
    for (const PrimeFactor& factor : set_up::prime_factors_of(ring_.f.ring.q)) {
      add_inverse(factor);
      exponent = larger(exponent, factor.exponent);
    }
    for (int known = 1; known < exponent; known *= 2) lift();
    multiply(inverse, inverse, conjugates);
    clear_elements(at(spare), n_);
    select_words(good_, at(inverse), at(inverse), at(spare), n_);
    return has_memory_;
  }

  const Word64* result() const { return at(inverse); }
  /// All ones if there is an inverse.
  Word64 good() const { return good_; }

  ~DynamicInversion() { forget(good_); }

 private:
  /// a·`conjugates` is `norm`, which is a polynomial in x^stride.
  enum Array : std::uint8_t { modulus, norm, conjugates, inverse, spare, f, g, v, r, arrays };

  Word64* at(Array array) const { return block_.words() + array * room_; }
  Size stride() const { return Size{1} << halvings_; }

  void multiply(Array out, Array a, Array b) {
    has_memory_ &= ring_.multiplier->multiply(at(out), at(a), at(b));
  }

  /// True if f is a polynomial in the square of x^stride.
  bool is_even() const {
    for (Size i = stride(); i <= n_; i += 2 * stride()) {
      if (at(modulus)[i] != 0) return false;
    }
    return true;
  }

  void take_norm() {
    copy_elements(at(spare), at(norm), n_);
    sealed([this, m = ring_.modulus.wide(), c = at(spare)] {
      for (Size i = stride(); i < n_; i += 2 * stride()) c[i] = m.subtract(0, c[i]);
    });
    multiply(conjugates, conjugates, spare);
    multiply(norm, norm, spare);
  }

  /// Adds what is 1/`norm` mod this prime, and zero mod the others.
  void add_inverse(const PrimeFactor& factor) {
    const WordModulus p(factor.p);
    const Size d = n_ >> halvings_, length = padded_words(d + 2);
    for (const Array array : {f, g, v, r}) clear_elements(at(array), length);
    sealed([&] {
      for (Size i = 0; i <= d; ++i) at(f)[i] = at(modulus)[(d - i) << halvings_];
      for (Size i = 0; i < d; ++i) at(g)[i] = at(norm)[(d - 1 - i) << halvings_];
    });
    reduce_words(factor.p, at(f), at(f), length);
    reduce_words(factor.p, at(g), at(g), length);
    at(r)[0] = 1;

    sealed_loops(looped_frames(1, 0), [&] {
      std::uint32_t delta = 1;
      for (Size done = 0; done < 2 * d - 1; ++done)
        step(p, delta, smaller(length, padded_words(2 * d - done)), smaller(length, padded_words(done + 2)));
      good_ &= zero_mask(Word64{delta});
      const WideModulus m = ring_.modulus.wide();
      const Word64 scale = reciprocal_of(factor.p, at(f)[0]);
      for (Size i = 0; i < d; ++i) {
        Word64& c = at(inverse)[i << halvings_];
        c = m.add(c, m.multiply(factor.p.multiply(at(v)[d - 1 - i], scale), factor.unit));
      }
    });
  }

  /// Only so many words of f and g still matter, and only so many of their cofactors are not zero.
  void step(const WordModulus& p, std::uint32_t& delta, Size live, Size grown) {
    const Word64 f0 = at(f)[0], minus_g0 = p.wide().subtract(0, at(g)[0]);
    const Word64 exchange =
        0 - Word64{advance_delta(delta, static_cast<std::uint32_t>(~zero_mask(minus_g0))) & 1};
    const auto eliminate = [&](Array top, Array bottom, Size length) {
      const ScaledWords terms[] = {{at(bottom), f0, p.q()}, {at(top), minus_g0, p.q()}};
      p.combine_any({at(spare), terms, nullptr, length});
      select_words(exchange, at(top), at(bottom), at(top), length);
    };
    eliminate(f, g, live);
    copy_padded(at(g), at(spare) + 1, live - 1, live);
    copy_elements(at(v) + 1, at(v), grown - 1);
    at(v)[0] = 0;
    eliminate(v, r, grown);
    copy_elements(at(r), at(spare), grown);
  }

  /// One round of Newton's iteration, b = b·(2 - a·b).
  void lift() {
    const WideModulus m = ring_.modulus.wide();
    multiply(spare, norm, inverse);
    add_words(m.q, SumKind::minus_b, at(spare), at(spare), at(spare), n_);
    sealed([m, c = at(spare)] { c[0] = m.add(c[0], 2); });
    multiply(inverse, inverse, spare);
  }

  const RingState& ring_;
  Size n_, room_;
  HeapBlock block_ = HeapBlock::of_words(arrays * room_);
  int halvings_ = 0;
  Word64 good_ = ~Word64{0};
  bool has_memory_ = true;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
