// The members of a DynamicRing that work coefficient by coefficient.
#pragma once

#include <polymul/dynamic/packing.hpp>
#include <polymul/dynamic/spans.hpp>
#include <polymul/dynamic/state.hpp>
#include <polymul/values/mask.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

namespace set_up {

__attribute__((noinline)) inline WideModulus divisor(Word64 base) { return WideModulus::of(base); }

}  // namespace set_up

/// `out` may be an operand, but may not overlap one otherwise.
class DynamicCoefficients {
 protected:
  using Size = std::size_t;
  using Word = std::uint64_t;
  using In = WordsIn;
  using Out = WordsOut;

 public:
  Size degree() const { return insides_->n(); }
  /// 0 stands for 2^64.
  Word modulus() const { return insides_->modulus.q(); }

  Result<> add(Out out, In a, In b) const { return add(SumKind::a_plus_b, out, a, b); }
  Result<> subtract(Out out, In a, In b) const { return add(SumKind::a_minus_b, out, a, b); }
  Result<> negate(Out out, In a) const {
    return in_blocks(out, a, [&](Word* to, Word* x, Size count) {
      add_words(modulus(), SumKind::minus_b, to, x, x, count);
    });
  }

  /// The factor may be secret.
  template <AnyInteger T>
    requires(sizeof(T) <= sizeof(Word))
  Result<> scale(Out out, In a, T factor) const {
    Word given = static_cast<Word>(concealed(factor)), weight = 0;
    if constexpr (has_sign<T>) {
      reduce_integers(wide(), &weight, &given, 1);
    } else {
      reduce_words(wide(), &weight, &given, 1);
    }
    Result<> result = in_blocks(out, a, [&](Word* to, Word* x, Size count) {
      clear_elements(x + count, padded_words(count) - count);
      const ScaledWords term{x, weight, modulus()};
      insides_->modulus.combine_any({x, {&term, 1}, nullptr, padded_words(count)});
      copy_elements(to, x, count);
    });
    forget(given), forget(weight), forget(factor);
    return result;
  }

  /// out = a, in [0, q).
  Result<> assign(Out out, In a) const {
    return elements({out, a}).same_or_apart(out, a).then(
        [&] { reduce_words(wide(), out.data(), a.data(), degree()); });
  }
  Result<> assign(Out out, std::span<const std::int64_t> a) const {
    const In words = IntegerWords<const Word>(a);
    return elements({out, words}).same_or_apart(out, words).then([&] {
      for_blocks([&](Size at, Word* x, Word* /*spare*/, Size count) {
        reduce_integers(wide(), x, words.data() + at, count);
        copy_elements(out.data() + at, x, count);
      });
    });
  }

  /// out = a, in [-q/2, q/2).
  Result<> centered(std::span<std::int64_t> out, In a) const {
    return in_blocks(IntegerWords<Word>(out), a,
                     [&](Word* to, Word* x, Size count) { center_words(modulus(), to, x, count); });
  }

  /// Takes the centered coefficients of an element of another ring, of the same degree.
  Result<> lift(Out out, const DynamicCoefficients& from, In a) const {
    return from.in_blocks(
        out, a,
        [&](Word* to, Word* x, Size count) {
          center_words(from.modulus(), x, x, count);
          reduce_integers(wide(), to, x, count);
        },
        degree());
  }

  /// Takes each coefficient of such an element times this q over that one, rounded. Ties round upwards.
  Result<> rescale(Out out, const DynamicCoefficients& from, In a) const {
    return from.in_blocks(
        out, a,
        [&, m = from.wide()](Word* to, Word* x, Size count) {
          const UnsignedHuge own = q(), half = from.q() >> 1;
          for (Size i = 0; i < count; ++i) x[i] = m.divide(x[i] * own + half).quotient;
          reduce_words(wide(), to, x, count);
        },
        degree());
  }

  /// Returns how many digits an element has, or 0 unless the base is from 2 to q.
  Size digits(Word base) const {
    Size count = 0;
    for (UnsignedHuge reach = 1; base >= 2 && base <= q() && reach < q(); reach *= base) ++count;
    return count;
  }

  /// Writes the digits of the centered coefficients, as one element after another, the lowest first.
  /// Each is in [-base/2, base/2), but the last may also be base/2.
  Result<> decompose(std::span<std::int64_t> out, In a, Word base) const {
    const Size count = digits(base);
    Checks checks = elements({a});
    checks.need(count != 0, "the base must be from 2 to q").length("out", out.size(), count * degree());
    return checks.then([&] {
      return with_element([&, m = set_up::divisor(base)](Word* x) {
        reduce_words(wide(), x, a.data(), degree());
        center_words(modulus(), x, x, degree());
        for (Size at = 0; at + degree() != out.size(); at += degree()) {
          for (Size i = 0; i < degree(); ++i) {
            // 2^63 bases more make the dividend positive.
            const UnsignedHuge raised =
                joined(sign_mask(x[i]), x[i]) + (UnsignedHuge{base} << 63) + (base >> 1);
            const auto [quotient, remainder] = m.divide(raised);
            out[at + i] = static_cast<Int>(remainder - (base >> 1));
            x[i] = quotient - (Word{1} << 63);
          }
        }
        copy_elements(reinterpret_cast<Word*>(out.last(degree()).data()), x, degree());
      });
    });
  }

  /// out = a where the mask is true, and otherwise b.
  Result<> select(Out out, Mask mask, In a, In b) const {
    Result<> result = in_blocks(out, a, b, [&](Word* to, Word* x, Word* y, Size count) {
      select_words(0 - Word{mask.bits() & 1}, to, x, y, count);
    });
    forget(mask);
    return result;
  }

  Result<> equal(Mask& verdict, In a, In b) const {
    verdict = Mask();
    return elements({a, b}).then([&] {
      Word difference = 0;
      for_blocks([&](Size at, Word* x, Word* y, Size count) {
        reduce_words(wide(), x, a.data() + at, count);
        reduce_words(wide(), y, b.data() + at, count);
        for (Size i = 0; i < count; ++i) difference |= x[i] ^ y[i];
      });
      verdict = ~Mask::from(difference);
      forget(difference);
    });
  }

  /// Gives the greatest magnitude of a centered coefficient.
  Result<> infinity_norm(Word& norm, In a) const {
    return elements({a}).then([&] {
      norm = 0;
      for_blocks([&](Size at, Word* x, Word* /*spare*/, Size count) {
        reduce_words(wide(), x, a.data() + at, count);
        center_words(modulus(), x, x, count);
        for (Size i = 0; i < count; ++i) {
          const Word sign = sign_mask(x[i]), magnitude = (x[i] ^ sign) - sign;
          norm ^= (norm ^ magnitude) & less_mask(norm, magnitude);
        }
      });
    });
  }

  // The bytes of `pack<Bits>`, with the fewest bits that hold q - 1.

  Size packed_bytes() const { return packed_size(degree(), bits()); }

  Result<> pack(std::span<std::uint8_t> bytes, In a) const {
    return elements({a}).length("bytes", bytes.size(), packed_bytes()).then([&] {
      return with_element([&](Word* x) {
        reduce_words(wide(), x, a.data(), degree());
        pack_words(bytes.data(), x, degree(), bits());
      });
    });
  }

  /// Refuses bytes that `pack` does not give, which makes that fact public.
  Result<> unpack(Out out, std::span<const std::uint8_t> bytes) const {
    Checks checks = elements({out});
    return checks.length("bytes", bytes.size(), packed_bytes()).then([&] {
      return with_element([&](Word* x) {
        const Word good = unpack_words(modulus(), x, bytes.data(), degree(), bits());
        checks.need(declassify(Mask::from(good)),
                    "the bytes hold a coefficient that is not below q, or a spare bit that is set");
        if (!checks.failed()) copy_elements(out.data(), x, degree());
      });
    });
  }

 protected:
  friend struct Insides;
  DynamicCoefficients() = default;

  const WideModulus& wide() const { return insides_->modulus.wide(); }
  int bits() const { return residue_bits(modulus()); }

  Checks elements(std::initializer_list<In> arrays) const {
    Checks checks;
    for (const In array : arrays) checks.length("each element", array.size(), degree());
    return checks;
  }

  template <class Task>
  bool with_element(const Task& task) const {
    return with_memory(degree() * sizeof(Word),
                       [&](Byte* scratch) { task(reinterpret_cast<Word*>(scratch)); });
  }

  /// The coefficients that scratch holds at once. Fields of so many end on a byte.
  static constexpr Size block = 512;

  Shared<RingState> insides_;

 private:
  UnsignedHuge q() const { return static_cast<UnsignedHuge>(insides_->f.ring.q); }

  /// Calls `task(at, x, y, count)` for each block of coefficients, with room for two padded copies of it.
  template <class Task>
  void for_blocks(const Task& task) const {
    with_scratch<2 * block * sizeof(Word)>(Lent<0>{}, [&](Byte* scratch) {
      auto* const x = reinterpret_cast<Word*>(scratch);
      for (Size at = 0; at < degree(); at += block) task(at, x, x + block, smaller(block, degree() - at));
    });
  }

  /// These two call `step(to, x, count)` or `step(to, x, y, count)` on reduced copies of the operands'
  /// blocks.
  template <class Step>
  Result<> in_blocks(Out out, In a, const Step& step, Size other_degree = 0) const {
    Checks checks;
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
        reduce_words(wide(), x, a.data() + at, count);
        reduce_words(wide(), y, b.data() + at, count);
        step(out.data() + at, x, y, count);
      });
    });
  }

  Result<> add(SumKind sum, Out out, In a, In b) const {
    return in_blocks(out, a, b, [&](Word* to, Word* x, Word* y, Size count) {
      add_words(modulus(), sum, to, x, y, count);
    });
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
