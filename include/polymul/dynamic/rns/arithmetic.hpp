// The members of an RnsRing that compute within one basis, in either domain.
#pragma once

#include <polymul/dynamic/rns/values.hpp>
#include <polymul/dynamic/substitution.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

class RnsArithmetic : public RnsValues {
 public:
  Result<> add(RnsPoly& out, const RnsPart& a, const RnsPart& b) const {
    return add(SumKind::a_plus_b, out, a, b);
  }
  Result<> subtract(RnsPoly& out, const RnsPart& a, const RnsPart& b) const {
    return add(SumKind::a_minus_b, out, a, b);
  }
  Result<> negate(RnsPoly& out, const RnsPart& a) const { return add(SumKind::minus_b, out, a, a); }

  /// The factor may be secret.
  template <AnyInteger T>
    requires(sizeof(T) <= sizeof(Word))
  Result<> scale(RnsPoly& out, const RnsPart& a, T factor) const {
    Word words[] = {static_cast<Word>(concealed(factor)), 0}, residues[Basis::most_primes];
    if constexpr (has_sign<T>) words[1] = sign_mask(words[0]);
    for (const Size i : basis()) residues_of(limbs()[i].wide(), residues + i, words, 1, 2);
    Result<> result = scale_limbs(out, a, {residues, limbs().count});
    forget(words), forget(residues), forget(factor);
    return result;
  }

  /// Takes a factor for each prime of the ring.
  Result<> scale_limbs(RnsPoly& out, const RnsPart& a, WordsIn factors) const {
    RnsCall call = checks();
    call.operand(a).length("the list of factors", factors.size(), limbs().count);
    return limbwise(call, out, a.basis, a.value->domain(), [&](Size i, Word* to) {
      sealed([&] {
        limbs()[i].modulus.scale(to, words_of(a, i), limbs()[i].residue(factors[i]), limbs().stored);
      });
    });
  }

  Result<> multiply(RnsPoly& out, const RnsPart& a, const RnsPart& b) const { return dot(out, {a}, {b}); }

  /// out = a·b + c.
  Result<> multiply_add(RnsPoly& out, const RnsPart& a, const RnsPart& b, const RnsPart& c) const {
    return sum(out, std::span(&a, 1), std::span(&b, 1), &c);
  }

  /// out = Σ a[i]·b[i], for two lists of up to 64 values or parts.
  template <class A = std::initializer_list<RnsPart>, class B = std::initializer_list<RnsPart>>
  Result<> dot(RnsPoly& out, const A& a, const B& b) const {
    return sum(out, std::span(std::data(a), std::size(a)), std::span(std::data(b), std::size(b)), nullptr);
  }

  /// out = a(x^k), for a public odd k.
  Result<> automorphism(RnsPoly& out, const RnsPart& a, std::int64_t k) const {
    RnsCall call = checks();
    Size step = 0;
    call.operand(a).pass(set_up::automorphism_step(step, k, static_cast<Int>(2 * degree())));
    if (call.failed()) return call.result();
    const Domain domain = a.value->domain();
    const LimbScratch scratch(limbs(), runner_, a.basis, &out == a.value ? 1 : 0);
    const HeapBlock table(domain == Domain::ntt ? degree() * sizeof(std::uint32_t) : 0);
    if (call.need(scratch && table, no_memory).failed()) return call.result();
    auto* const places = reinterpret_cast<std::uint32_t*>(table.bytes());
    if (domain == Domain::ntt) find_points(places, limbs()[0].transform.tree().layers, true, step);
    return limbwise(call, out, a.basis, domain, [&](Size i, Word* to) {
      const Word* from = words_of(a, i);
      if (from == to) {
        copy_elements(scratch.of(i), from, degree());
        from = scratch.of(i);
      }
      if (domain == Domain::ntt) return gather_words(to, from, places, degree());
      substitute_words(limbs()[i].wide(), to, from, degree(), degree(), true, 0, step);
    });
  }

 protected:
  RnsArithmetic() = default;

 private:
  Result<> add(SumKind kind, RnsPoly& out, const RnsPart& a, const RnsPart& b) const {
    return limbwise(
        checks().operand(a).operand(b, a), out, a.basis, a.value->domain(),
        [&](Size i, Word* to) { add_words(prime(i), kind, to, words_of(a, i), words_of(b, i), degree()); });
  }

  template <class A, class B>
  Result<> sum(RnsPoly& out, std::span<A> a, std::span<B> b, const RnsPart* addend) const {
    RnsCall call = checks();
    call.need(!a.empty() && a.size() <= Basis::most_primes, "a sum takes from 1 to 64 products, not ",
              Word{a.size()});
    if (call.length("the list b", b.size(), a.size()).failed()) return call.result();
    const RnsPart first = a[0];
    for (Size t = 0; t < a.size(); ++t) call.operand(a[t], first).operand(b[t], first);
    if (addend != nullptr) call.operand(*addend, first);
    if (call.failed()) return call.result();
    const Domain domain = first.value->domain();
    const Size stored = limbs().stored;
    // Coefficients need room for both factors' transforms, and several terms for their total.
    const Size transforms = a.size() > 1 ? 3 : 2;
    const LimbScratch scratch(limbs(), runner_, first.basis, domain == Domain::ntt ? 0 : transforms);
    call.need(static_cast<bool>(scratch), no_memory);
    return limbwise(call, out, first.basis, domain, [&](Size i, Word* to) {
      const Limb& limb = limbs()[i];
      const Word* const rest = addend != nullptr ? words_of(*addend, i) : nullptr;
      WordFactors terms[Basis::most_primes];
      for (Size t = 0; t < a.size(); ++t) terms[t] = {words_of(a[t], i), words_of(b[t], i)};
      if (domain == Domain::ntt) return limb.modulus.dot({to, {terms, a.size()}, rest, stored});

      Word *const x = scratch.of(i), *const y = x + stored, *const total = a.size() > 1 ? y + stored : x;
      const WordFactors images{x, y};
      for (Size t = 0; t < a.size(); ++t) {
        limb.transform.forward(x, x, terms[t].a);
        limb.transform.forward(y, y, terms[t].b);
        limb.modulus.dot({total, {&images, 1}, t > 0 ? total : nullptr, stored});
      }
      limb.transform.inverse(rest != nullptr ? total : to, total, total);
      if (rest != nullptr) add_words(limb.prime(), SumKind::a_plus_b, to, total, rest, degree());
    });
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
