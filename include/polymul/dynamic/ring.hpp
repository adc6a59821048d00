// A ring that is chosen at run time. docs/dynamic.md is its manual.
#pragma once

#include <polymul/dynamic/inversion.hpp>
#include <polymul/dynamic/packing.hpp>
#include <polymul/dynamic/spans.hpp>
#include <polymul/values/mask.hpp>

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
    return prepared != nullptr ? DynamicFactor{Insides::of(*prepared).images.bytes(), true} : DynamicFactor{words.data(), false};
  }

  WordsIn words;
  const DynamicPrepared* prepared = nullptr;
};

}  // namespace polymul::detail::inline POLYMUL_ISA

namespace polymul::inline POLYMUL_ISA {

/// Z_q[x]/(f). An element is any array of `degree()` words: each is read as a residue, and written in [0, q).
/// A copy is cheap, and any number of threads may use one ring at once.
class DynamicRing {
  using Size = std::size_t;
  using Word = std::uint64_t;
  using In = detail::WordsIn;
  using Out = detail::WordsOut;
  using Factor = detail::DynamicOperand;

 public:
  /// Takes q and f as `Ring` does. f's coefficients may be any array, span or vector of integers.
  template <std::convertible_to<detail::GivenModulus> Q, class Polynomial = std::initializer_list<std::int64_t>>
  static Result<DynamicRing> make(const Q& q, const Polynomial& f) {
    DynamicRing ring;
    const auto cause = detail::set_up::make_ring(ring.insides_, detail::plain_argument(q), detail::plain_argument(f));
    if (!cause.empty()) return cause;
    return ring;
  }

  Size degree() const { return insides_->n(); }
  /// 0 stands for 2^64.
  Word modulus() const { return insides_->modulus.q(); }
  const char* back_end() const {
    return std::visit([](const auto* plan) { return plan->back_end; }, multiplier().planned);
  }

  // Products. Either operand may be prepared, and `out` may overlap them.

  Result<> multiply(Out out, const Factor& a, const Factor& b) const {
    detail::Checks checks;
    admit(checks.length("out", out.size(), degree()), "a", a), admit(checks, "b", b);
    return checks.then([&] { return multiplier().multiply(out.data(), a.factor(), b.factor()); });
  }

  Result<DynamicPrepared> prepare(In a) const {
    if (const auto checked = elements({a}).result(); !checked) return detail::refusal(checked.error());
    auto prepared = detail::Insides::make<DynamicPrepared>();
    auto& [ring, images] = detail::Insides::of(prepared);
    ring = insides_, images = detail::HeapBlock(multiplier().images_bytes);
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
      if (std::size(a) == 0) return detail::clear_elements(out.data(), degree()), true;
      return multiplier().sum(out.data(), std::size(a), [&](Size i) { return Factor(std::data(a)[i]).factor(); },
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
        .need(k >= 0 || period != 0, "a negative shift needs f to be x^n - 1, x^n + 1 or a cyclotomic polynomial")
        .then([&] {
          return period != 0 ? insides_->substitute(out.data(), a.data(), detail::set_up::exponent_mod(k, period), period > 1 ? 1 : 0)
                             : insides_->shift(out.data(), a.data(), static_cast<Word>(k));
        });
  }

  Result<> automorphism(Out out, In a, std::int64_t k) const {
    Size step = 0;
    return elements({out, a}).pass(detail::set_up::automorphism_step(step, k, insides_->f.period)).then([&] {
      return insides_->substitute(out.data(), a.data(), 0, step);
    });
  }

  // Coefficient by coefficient. `out` may be an operand.

  Result<> add(Out out, In a, In b) const { return add(detail::SumKind::a_plus_b, out, a, b); }
  Result<> subtract(Out out, In a, In b) const { return add(detail::SumKind::a_minus_b, out, a, b); }
  Result<> negate(Out out, In a) const {
    return in_blocks(out, a, [&](Word* to, Word* x, Size count) { add_words(modulus(), detail::SumKind::minus_b, to, x, x, count); });
  }

  /// The factor may be secret.
  template <detail::AnyInteger T>
    requires(sizeof(T) <= sizeof(Word))
  Result<> scale(Out out, In a, T factor) const {
    Word given = static_cast<Word>(detail::concealed(factor)), weight = 0;
    detail::has_sign<T> ? reduce_integers(wide(), &weight, &given, 1) : reduce_words(wide(), &weight, &given, 1);
    Result<> result = in_blocks(out, a, [&](Word* to, Word* x, Size count) {
      insides_->modulus.scale(x, x, weight, detail::padded_words(count));
      detail::copy_elements(to, x, count);
    });
    detail::forget(given), detail::forget(weight), detail::forget(factor);
    return result;
  }

  /// out = a, in [0, q).
  Result<> assign(Out out, In a) const {
    return elements({out, a}).same_or_apart(out, a).then([&] { reduce_words(wide(), out.data(), a.data(), degree()); });
  }
  Result<> assign(Out out, std::span<const std::int64_t> a) const {
    const In words = detail::IntegerWords<const Word>(a);
    return elements({out, words}).same_or_apart(out, words).then([&] {
      for_blocks([&](Size at, Word* x, Word* /*spare*/, Size count) {
        reduce_integers(wide(), x, words.data() + at, count);
        detail::copy_elements(out.data() + at, x, count);
      });
    });
  }

  /// out = a, in [-q/2, q/2).
  Result<> centered(std::span<std::int64_t> out, In a) const {
    return in_blocks(detail::IntegerWords<Word>(out), a, [&](Word* to, Word* x, Size count) { detail::center_words(modulus(), to, x, count); });
  }

  /// Takes the centered coefficients of an element of another ring, of the same degree.
  Result<> lift(Out out, const DynamicRing& from, In a) const {
    return from.in_blocks(out, a, [&](Word* to, Word* x, Size count) {
      detail::center_words(from.modulus(), x, x, count);
      reduce_integers(wide(), to, x, count);
    }, degree());
  }

  /// Takes each coefficient of such an element times this q over that one, rounded. Ties round upwards.
  Result<> rescale(Out out, const DynamicRing& from, In a) const {
    return from.in_blocks(out, a, [&, m = from.wide()](Word* to, Word* x, Size count) {
      const auto q = static_cast<detail::UnsignedHuge>(insides_->f.ring.q), half = static_cast<detail::UnsignedHuge>(from.insides_->f.ring.q >> 1);
      for (Size i = 0; i < count; ++i) x[i] = m.divide(x[i] * q + half).quotient;
      reduce_words(wide(), to, x, count);
    }, degree());
  }

  /// out = a where the mask is true, and otherwise b.
  Result<> select(Out out, Mask mask, In a, In b) const {
    return in_blocks(out, a, b, [&](Word* to, Word* x, Word* y, Size count) {
      detail::select_words(0 - Word{mask.bits() & 1}, to, x, y, count);
    });
  }

  Result<> equal(Mask& verdict, In a, In b) const {
    verdict = Mask();
    return elements({a, b}).then([&] {
      Word difference = 0;
      for_blocks([&](Size at, Word* x, Word* y, Size count) {
        reduce_words(wide(), x, a.data() + at, count), reduce_words(wide(), y, b.data() + at, count);
        for (Size i = 0; i < count; ++i) difference |= x[i] ^ y[i];
      });
      verdict = ~Mask::from(difference);
      detail::forget(difference);
    });
  }

  /// Gives the greatest magnitude of a centered coefficient.
  Result<> infinity_norm(Word& norm, In a) const {
    return elements({a}).then([&] {
      norm = 0;
      for_blocks([&](Size at, Word* x, Word* /*spare*/, Size count) {
        reduce_words(wide(), x, a.data() + at, count), detail::center_words(modulus(), x, x, count);
        for (Size i = 0; i < count; ++i) {
          const Word sign = detail::sign_mask(x[i]), magnitude = (x[i] ^ sign) - sign;
          norm ^= (norm ^ magnitude) & detail::less_mask(norm, magnitude);
        }
      });
    });
  }

  // The bytes of `pack<Bits>`, with the fewest bits that hold q - 1.

  Size packed_bytes() const { return detail::packed_size(degree(), bits()); }

  Result<> pack(std::span<std::uint8_t> bytes, In a) const {
    return elements({a}).length("bytes", bytes.size(), packed_bytes()).then([&] {
      return with_element([&](Word* x) {
        reduce_words(wide(), x, a.data(), degree());
        detail::pack_words(bytes.data(), x, degree(), bits());
      });
    });
  }

  /// Refuses bytes that `pack` does not give, which makes that fact public.
  Result<> unpack(Out out, std::span<const std::uint8_t> bytes) const {
    detail::Checks checks = elements({out});
    return checks.length("bytes", bytes.size(), packed_bytes()).then([&] {
      return with_element([&](Word* x) {
        const Word good = detail::unpack_words(modulus(), x, bytes.data(), degree(), bits());
        checks.need(declassify(Mask::from(good)), "the bytes hold a coefficient that is not below q, or a spare bit that is set");
        if (!checks.failed()) detail::copy_elements(out.data(), x, degree());
      });
    });
  }

 private:
  friend struct detail::Insides;
  DynamicRing() = default;

  const detail::Multiplier& multiplier() const { return *insides_->multiplier; }
  const detail::WideModulus& wide() const { return insides_->modulus.wide(); }
  int bits() const { return detail::residue_bits(modulus()); }

  detail::Checks elements(std::initializer_list<In> arrays) const {
    detail::Checks checks;
    for (const In array : arrays) checks.length("each element", array.size(), degree());
    return checks;
  }

  void admit(detail::Checks& checks, const char* name, const Factor& a) const {
    if (a.prepared == nullptr) {
      checks.length(name, a.words.size(), degree());
    } else {
      const auto& [ring, images] = detail::Insides::of(*a.prepared);
      checks.need(ring == insides_ && images, name, " must have been prepared by this ring, and not moved from");
    }
  }

  template <class Task>
  bool with_element(const Task& task) const {
    return detail::with_memory(degree() * sizeof(Word), [&](detail::Byte* scratch) { task(reinterpret_cast<Word*>(scratch)); });
  }

  /// Calls `task(at, x, y, count)` for each block of coefficients, with room for two copies of it.
  template <class Task>
  void for_blocks(const Task& task) const {
    static constexpr Size block = 512;
    detail::with_scratch<2 * block * sizeof(Word)>(detail::Lent<0>{}, [&](detail::Byte* scratch) {
      auto* const x = reinterpret_cast<Word*>(scratch);
      detail::clear_elements(x, detail::smaller(block, detail::padded_words(degree())));
      for (Size at = 0; at < degree(); at += block) task(at, x, x + block, detail::smaller(block, degree() - at));
    });
  }

  /// These two call `step(to, x, count)` or `step(to, x, y, count)` on reduced copies of the operands' blocks.
  template <class Step>
  Result<> in_blocks(Out out, In a, const Step& step, Size other_degree = 0) const {
    detail::Checks checks;
    checks.need(other_degree == 0 || other_degree == degree(), "the rings have different degrees");
    checks.length("out", out.size(), degree()).length("a", a.size(), degree()).same_or_apart(out, a);
    return checks.then([&] {
      for_blocks([&](Size at, Word* x, Word* /*spare*/, Size count) {
        reduce_words(wide(), x, a.data() + at, count);
        step(out.data() + at, x, count);
      });
    });
  }
  template <class Step>
  Result<> in_blocks(Out out, In a, In b, const Step& step) const {
    return elements({out, a, b}).same_or_apart(out, a).same_or_apart(out, b).then([&] {
      for_blocks([&](Size at, Word* x, Word* y, Size count) {
        reduce_words(wide(), x, a.data() + at, count), reduce_words(wide(), y, b.data() + at, count);
        step(out.data() + at, x, y, count);
      });
    });
  }

  Result<> add(detail::SumKind sum, Out out, In a, In b) const {
    return in_blocks(out, a, b, [&](Word* to, Word* x, Word* y, Size count) { add_words(modulus(), sum, to, x, y, count); });
  }

  detail::Shared<detail::RingState> insides_;
};

}  // namespace polymul::inline POLYMUL_ISA
