// What every operation of an RnsRing does first and last: it checks its operands, and makes room for its
// results.
#pragma once

#include <polymul/dynamic/rns/poly.hpp>
#include <polymul/dynamic/spans.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

class RnsCall : public Checks {
 public:
  explicit RnsCall(const Shared<Limbs>& ring) : ring_(ring) {}

  RnsCall& basis(Basis primes) {
    need(Basis::first(ring_->count).contains(primes), "a basis reaches past the ring's ",
         Word64{ring_->count}, " primes");
    need(!primes.empty(), "a basis needs at least one prime");
    return *this;
  }

  RnsCall& operand(const RnsPart& a) {
    const RnsPoly& value = *a.value;
    need(!value.basis().empty() && !value.limb(*value.basis().begin()).empty(), "an operand has no value");
    need(failed() || is_ours(value), "an operand belongs to another ring");
    basis(a.basis).need(value.basis().contains(a.basis), "an operand lacks a prime that is asked of it");
    return *this;
  }

  /// Checks an operand that must be at the level of another, and in its domain.
  RnsCall& operand(const RnsPart& b, const RnsPart& like) {
    operand(b).need(b.basis == like.basis,
                    "the operands are at different levels; take one at(basis) of the other");
    need(b.value->domain() == like.value->domain(), "one operand is transformed, and another is not");
    return *this;
  }

  /// If no check has failed, gives each output room for a basis and does the work. The outputs then have that
  /// basis and this domain. Until then they are as they were, so they may be operands.
  template <class Work>
  Result<> give(std::span<RnsPoly> outs, Basis primes, Domain domain, const Work& work) {
    need(domain == Domain::coefficients || domain == Domain::ntt, "there is no such domain");
    if (!basis(primes).failed()) {
      for (RnsPoly& out : outs) reserve(out, primes);
    }
    return then([&] {
      work();
      for (RnsPoly& out : outs) {
        Insides::of(out).basis = primes;
        Insides::of(out).domain = domain;
      }
    });
  }
  template <class Work>
  Result<> give(RnsPoly& out, Basis primes, Domain domain, const Work& work) {
    return give({&out, 1}, primes, domain, work);
  }

 private:
  /// A ring that was made again from the same primes is the same.
  bool is_ours(const RnsPoly& value) const {
    const Shared<Limbs>& other = Insides::of(value).ring;
    if (other == ring_) return true;
    bool same = other->n == ring_->n && other->count == ring_->count;
    for (std::size_t i = 0; same && i < ring_->count; ++i) same = (*other)[i].prime() == (*ring_)[i].prime();
    return same;
  }

  void reserve(RnsPoly& out, Basis primes) {
    auto& insides = Insides::of(out);
    if (out.basis().empty() || out.limb(*out.basis().begin()).empty()) {
      if (insides.ring != ring_) out = RnsPoly();
      insides.ring = ring_;
      insides.basis = {};
    }
    need(is_ours(out), "out holds a value of another ring");
    for (const std::size_t place : primes) {
      if (!failed() && !insides.limbs[place]) insides.limbs[place] = ring_->room(1);
      need(static_cast<bool>(insides.limbs[place]), no_memory);
    }
  }

  const Shared<Limbs>& ring_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
