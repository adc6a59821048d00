// A ring that is chosen at run time. docs/reference/dynamic.md is its manual.
#pragma once

#include <polymul/dynamic/inversion.hpp>
#include <polymul/dynamic/sampling.hpp>

namespace polymul::inline POLYMUL_ISA {

/// An operand that a DynamicRing has transformed once, for many products.
class DynamicPrepared {
  friend struct detail::Insides;
  DynamicPrepared() = default;

  struct {
    detail::Shared<detail::RingState> ring;
    detail::HeapBlock images;
  } insides_;
};

}  // namespace polymul::inline POLYMUL_ISA

namespace polymul::detail::inline POLYMUL_ISA {

/// An array, or a DynamicPrepared.
struct DynamicOperand {
  // NOLINTBEGIN(google-explicit-constructor): arguments convert
  template <class Range>
    requires std::convertible_to<const Range&, WordsIn>
  DynamicOperand(const Range& range) : words(range) {}
  DynamicOperand(const DynamicPrepared& operand) : prepared(&operand) {}
  // NOLINTEND(google-explicit-constructor)

  DynamicFactor factor() const {
    return prepared != nullptr ? DynamicFactor{Insides::of(*prepared).images.bytes(), true}
                               : DynamicFactor{words.data(), false};
  }

  WordsIn words;
  const DynamicPrepared* prepared = nullptr;
};

}  // namespace polymul::detail::inline POLYMUL_ISA

namespace polymul::inline POLYMUL_ISA {

/// Z_q[x]/(f). An element is any array of `degree()` words: each is read as a residue, and written in [0, q).
/// A copy is cheap, and any number of threads may use one ring at once.
class DynamicRing : public detail::DynamicSampling {
  using Factor = detail::DynamicOperand;

 public:
  /// Takes q and f as `Ring` does. f's coefficients may be any array, span or vector of integers.
  template <std::convertible_to<detail::GivenModulus> Q,
            class Polynomial = std::initializer_list<detail::Huge>>
  static Result<DynamicRing> make(const Q& q, const Polynomial& f) {
    static_assert(!detail::AnyInteger<Polynomial>,
                  "polymul: a degree does not name f; write negacyclic(n) or cyclic(n)");
    DynamicRing ring;
    const auto cause =
        detail::set_up::make_ring(ring.insides_, detail::plain_argument(q), detail::plain_argument(f));
    if (!cause.empty()) return cause;
    return ring;
  }

  const char* back_end() const {
    return std::visit([](const auto* plan) { return plan->back_end; }, multiplier().planned);
  }

  // Products. Either operand may be prepared, and `out` may overlap them.

  Result<> multiply(Out out, const Factor& a, const Factor& b) const {
    detail::Checks checks;
    checks.length("out", out.size(), degree());
    admit(checks, "a", a);
    admit(checks, "b", b);
    return checks.then([&] { return multiplier().multiply(out.data(), a.factor(), b.factor()); });
  }

  Result<DynamicPrepared> prepare(In a) const {
    if (const auto checked = elements({a}).result(); !checked) return detail::refusal(checked.error());
    auto prepared = detail::Insides::make<DynamicPrepared>();
    auto& [ring, images] = detail::Insides::of(prepared);
    ring = insides_;
    images = detail::HeapBlock(multiplier().images_bytes);
    if (!images || !multiplier().prepare(images.bytes(), a.data())) return detail::refusal(detail::no_memory);
    return prepared;
  }

  /// out = Σ a[i]·b[i], for two lists of operands.
  template <class A = std::initializer_list<Factor>, class B = std::initializer_list<Factor>>
  Result<> dot(Out out, const A& a, const B& b) const {
    detail::Checks checks;
    checks.length("out", out.size(), degree()).length("the list b", std::size(b), std::size(a));
    for (const auto& entry : a) admit(checks, "each entry of a", entry);
    for (const auto& entry : b) admit(checks, "each entry of b", entry);
    return checks.then([&] {
      if (std::size(a) == 0) {
        detail::clear_elements(out.data(), degree());
        return true;
      }
      return multiplier().sum(
          out.data(), std::size(a), [&](Size i) { return Factor(std::data(a)[i]).factor(); },
          [&](Size i) { return Factor(std::data(b)[i]).factor(); });
    });
  }

  /// out = 1/a. If there is no inverse, the verdict is false and `out` is zero.
  Result<> invert(Out out, In a, Mask& verdict) const {
    verdict = Mask();
    return elements({out, a}).then([&] {
      detail::DynamicInversion inversion(*insides_);
      if (!inversion.run(a.data())) return false;
      detail::copy_elements(out.data(), inversion.result(), degree());
      verdict = Mask::from(inversion.good());
      return true;
    });
  }

  /// The same, but an element without an inverse is refused, which makes that fact public.
  Result<> invert(Out out, In a) const {
    detail::Checks checks = elements({out, a});
    return checks.then([&] {
      detail::DynamicInversion inversion(*insides_);
      if (!inversion.run(a.data())) return false;
      checks.need(declassify(Mask::from(inversion.good())), "the element has no inverse");
      if (!checks.failed()) detail::copy_elements(out.data(), inversion.result(), degree());
      return true;
    });
  }

  // Powers of x, for a public k. `out` may overlap `a`.

  Result<> shift(Out out, In a, std::int64_t k) const {
    const detail::Int period = insides_->f.period;
    return elements({out, a})
        .need(k >= 0 || period != 0,
              "a negative shift needs f to be x^n - 1, x^n + 1 or a cyclotomic polynomial")
        .then([&] {
          return period != 0
                     ? insides_->substitute(out.data(), a.data(), detail::set_up::exponent_mod(k, period),
                                            period > 1 ? 1 : 0)
                     : insides_->shift(out.data(), a.data(), static_cast<Word>(k));
        });
  }

  Result<> automorphism(Out out, In a, std::int64_t k) const {
    Size step = 0;
    return elements({out, a}).pass(detail::set_up::automorphism_step(step, k, insides_->f.period)).then([&] {
      return insides_->substitute(out.data(), a.data(), 0, step);
    });
  }

 private:
  friend struct detail::Insides;
  DynamicRing() = default;

  const detail::Multiplier& multiplier() const { return *insides_->multiplier; }
  void admit(detail::Checks& checks, const char* name, const Factor& a) const {
    if (a.prepared == nullptr) {
      checks.length(name, a.words.size(), degree());
    } else {
      const auto& [ring, images] = detail::Insides::of(*a.prepared);
      checks.need(ring == insides_ && images, name,
                  " must have been prepared by this ring, and not moved from");
    }
  }
};

}  // namespace polymul::inline POLYMUL_ISA
