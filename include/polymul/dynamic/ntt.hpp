// The transformed domain of a ring that is chosen at run time.
#pragma once

#include <polymul/dynamic/mixed_transform.hpp>
#include <polymul/dynamic/ring.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct DomainState {
  Word64 root = 1;
  int layers = 0, piece_degree = 0;
  /// Only one of these two is set.
  WordTransform loops;
  MixedTransform matrices;
};

namespace set_up {

/// Takes the defaults of `Ntt` for what is not named.
__attribute__((noinline)) inline Message make_domain(Shared<DomainState>& state, const WideJob& job,
                                                     std::optional<Huge> named_root,
                                                     std::optional<int> layers) {
  const WideQuotient& ring = job.ring;
  if (ring.q % 2 == 0) return even_modulus_refusal(ring.q);
  state = Shared<DomainState>::make();
  if (!state) return say(no_memory);
  const Word64 root = state->root = wide::residue(
      named_root.has_value() ? *named_root : find_default_root(ring, [&] { return factorize(ring.q); }),
      ring.q);
  const auto describe = [&](auto& splitting) {
    splitting.keep(layers.value_or(splitting.layers()));
    state->layers = splitting.layers();
    state->piece_degree = splitting.piece_degree();
    return splitting.refusal;
  };

  LoopedSplitting halving(ring, root);
  if (is_recordable(ring.q, ring.degree)) {
    Splitting splitting(rebuilt<Huge, Int>(job).ring, static_cast<Int>(root));
    if (const Message cause = describe(splitting); !cause.empty()) return cause;
    if (!halving.keep(splitting.layers()).refusal.empty())
      return unless(state->matrices.set(splitting), no_memory);
  } else if (const Message cause = describe(halving); !cause.empty()) {
    return cause;
  }
  return unless(state->loops.set(static_cast<Word64>(ring.q), halving), no_memory);
}

}  // namespace set_up
}  // namespace polymul::detail::inline POLYMUL_ISA

namespace polymul::inline POLYMUL_ISA {

/// What `Ntt<R, Root, Layers>` is to a compiled ring, with the same residues in the same order. They are
/// added, scaled, compared and packed by the ring's own members. `out` may overlap the operands.
class DynamicNtt {
  using Size = std::size_t;
  using Word = std::uint64_t;
  using In = detail::WordsIn;
  using Out = detail::WordsOut;

 public:
  static Result<DynamicNtt> make(const DynamicRing& ring) { return named(ring, std::nullopt, std::nullopt); }

  template <detail::AnyInteger T>
    requires(sizeof(T) <= sizeof(Word))
  static Result<DynamicNtt> make(const DynamicRing& ring, T root, std::optional<int> layers = std::nullopt) {
    return named(ring, root, layers);
  }

  /// In [0, q).
  Word root() const { return insides_->root; }
  int layers() const { return insides_->layers; }
  Size piece_degree() const { return static_cast<Size>(insides_->piece_degree); }

  Result<> to_ntt(Out out, In a) const { return transform_copy(out, a, false); }
  Result<> from_ntt(Out out, In a) const { return transform_copy(out, a, true); }

  Result<> multiply(Out out, In a, In b) const {
    return on_copies(out, {a, b},
                     [&](Word* x, Word* spare) { return multiply(x, x + stored(), nullptr, spare); });
  }
  /// out = a·b + c.
  Result<> multiply_add(Out out, In a, In b, In c) const {
    return on_copies(out, {a, b, c}, [&](Word* x, Word* spare) {
      return multiply(x, x + stored(), x + 2 * stored(), spare);
    });
  }

  Result<> automorphism(Out out, In a, std::int64_t k) const {
    Size step = 0;
    if (const auto cause = detail::set_up::automorphism_step(step, k, state().f.period); !cause.empty())
      return cause;
    return on_copies(
        out, {a},
        [&](Word* x, Word* spare) {
          if (insides_->loops && piece_degree() == 1) {
            auto* const places = reinterpret_cast<std::uint32_t*>(spare + stored());
            detail::find_points(places, layers(), state().f.wrap() < 0, step);
            detail::gather_words(spare, x, places, n());
            detail::copy_elements(x, spare, n());
            return true;
          }
          transform(x, spare, true);
          if (!state().substitute(x, x, 0, step)) return false;
          transform(x, spare, false);
          return true;
        },
        2);
  }

 private:
  explicit DynamicNtt(DynamicRing ring) : ring_(std::move(ring)) {}

  static Result<DynamicNtt> named(const DynamicRing& ring, std::optional<detail::Huge> root,
                                  std::optional<int> layers) {
    DynamicNtt made(ring);
    const detail::WideJob job = job_of(made.state().f.ring, {}, {});
    if (const auto cause = detail::set_up::make_domain(made.insides_, job, root, layers); !cause.empty())
      return cause;
    return made;
  }

  const detail::RingState& state() const { return *detail::Insides::of(ring_); }
  Size n() const { return ring_.degree(); }
  Size stored() const { return detail::padded_words(n()); }

  void transform(Word* x, Word* spare, bool inverse) const {
    Word* const image = piece_degree() == 1 ? x : spare;
    if (!insides_->loops) return insides_->matrices.run(x, inverse);
    inverse ? insides_->loops.inverse(x, image, x) : insides_->loops.forward(x, image, x);
  }

  Result<> transform_copy(Out out, In a, bool inverse) const {
    return on_copies(out, {a}, [&](Word* x, Word* spare) {
      transform(x, spare, inverse);
      return true;
    });
  }

  /// x = x·y + addend. Longer pieces than constants go through the coefficients.
  bool multiply(Word* x, Word* y, const Word* addend, Word* spare) const {
    const detail::WordFactors factors{x, y};
    if (piece_degree() == 1) {
      state().modulus.dot({x, {&factors, 1}, addend, stored()});
      return true;
    }
    transform(x, spare, true);
    transform(y, spare, true);
    if (!state().multiplier->multiply(x, x, y)) return false;
    transform(x, spare, false);
    if (addend != nullptr) add_words(ring_.modulus(), detail::SumKind::a_plus_b, x, x, addend, n());
    return true;
  }

  /// Calls `task(copies, spare)` on reduced and padded copies of the operands, and gives the first of those.
  /// The task returns false if there is no memory. `spare` has room for `spares` elements, and for at least
  /// one if the pieces are not constants.
  template <class Task>
  Result<> on_copies(Out out, std::initializer_list<In> operands, const Task& task, Size spares = 0) const {
    detail::Checks checks;
    checks.length("out", out.size(), n());
    for (const In operand : operands) checks.length("each operand", operand.size(), n());
    return checks.then([&] {
      const auto block = detail::HeapBlock::of_words(
          (operands.size() + detail::larger<Size>(spares, piece_degree() > 1 ? 1 : 0)) * stored());
      if (!block) return false;
      Word* copy = block.words();
      for (const In operand : operands) {
        reduce_words(state().modulus.wide(), copy, operand.data(), n());
        detail::clear_elements(copy + n(), stored() - n());
        copy += stored();
      }
      if (!task(block.words(), copy)) return false;
      detail::copy_elements(out.data(), block.words(), n());
      return true;
    });
  }

  DynamicRing ring_;
  detail::Shared<detail::DomainState> insides_;
};

}  // namespace polymul::inline POLYMUL_ISA
