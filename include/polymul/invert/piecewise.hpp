// Inverts a transformed element, piece by piece.
#pragma once

#include <array>

#include <polymul/arith/euler.hpp>
#include <polymul/products/ntt_arithmetic.hpp>
#include <polymul/values/compare.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// `Domain` is the `Pieces` of R.
template <class R, class Domain>
class Piecewise {
  using P = Poly<R>;
  using Stored = typename R::Coefficient;
  using Mod = Secret<modulus_of<R>>;

  static constexpr std::size_t degree = Domain::degree, count = Domain::count;

 public:
  /// True if `invert` applies: its cost grows with the cube of the degree, and it divides by the numbers
  /// below that.
  static constexpr bool applies =
      Domain::valid && degree <= max_inverted_piece && factors_of<modulus_of<R>>()[0].prime >= degree;

  template <Counted What, Passing Given = Passing{}>
  static constexpr std::size_t bytes() {
    if constexpr (is_recorded<R>) {
      return Recording::largest([]<class Backend>(Backend) {
        return Domain::template Recorded<Backend>::template inversion_bytes<What, Given>();
      });
    } else {
      const std::size_t product = Domain::Backends::largest([]<class Backend>(Backend) {
        return Domain::template Kernel<Backend>::template sum_bytes<What>();
      });
      return holding(What, 2 * sizeof(P), larger(product, holding(What, count * sizeof(Stored))));
    }
  }

  /// Takes what the domain `reaches`.
  template <class Out, class A, std::size_t Size = 0>
  static Mask invert(Out& out, const A& a, Lent<Size> workspace = {}) {
    if constexpr (is_recorded<R>) {
      return Access::mask(Recording::run([&]<class Backend>(Backend) {
        return Domain::template Recorded<Backend>::template invert<Domain::template passing<Out, A>>(
            Domain::target(out), Domain::source(a), workspace);
      }));
    } else {
      if constexpr (has_budget) require_stack<bytes<stack_with<Size>>()>();
      return invert_by_products(residues_of(out), residues_of(a), workspace);
    }
  }

 private:
  using Recording = Dispatcher<Domain::template Recorded>;

  template <std::size_t Size>
  static void multiply(P& out, const P& a, const P& b, Lent<Size> workspace) {
    Domain::Backends::run([&]<class Backend>(Backend) {
      Domain::template Kernel<Backend>::template sum<1, Passing{}, true>(
          Access::data(out), 1, [&](std::size_t) { return Access::data(a); },
          [&](std::size_t) { return Access::data(b); }, nullptr, workspace);
    });
  }

  /// The Faddeev–LeVerrier recurrence gives each piece a cofactor whose product with it is a constant.
  template <std::size_t Size>
  static Mask invert_by_products(P& out, const P& a, Lent<Size> workspace) {
    return with_temporaries<P, 2>(workspace, [&](auto rest, P& cofactor, P& product) {
      clear(cofactor);
      product = a;
      for (std::size_t i = 0; i < count; ++i) Access::data(cofactor)[i * degree] = 1;
      for (std::size_t k = 1; k < degree; ++k) {
        cofactor = product;
        for (std::size_t i = 0; i < count; ++i) {
          auto& c = Access::data(cofactor)[i * degree];
          c = static_cast<Stored>(Mod::multiply(c, trace_factors[k]));
        }
        multiply(product, a, cofactor, rest);
      }
      const Mask good =
          with_array<Stored, count>([&](Stored* before) { return invert_constants(product, before); }, rest);
      multiply(out, cofactor, product, rest);
      clear(product);
      select(out, good, out, product);
      return good;
    });
  }

  /// The trace of a piece is `degree` times its constant, and round k takes a k-th of that away.
  static constexpr std::array<WordOf<R>, max_inverted_piece> trace_factors = [] {
    std::array<WordOf<R>, max_inverted_piece> factors{};
    for (std::size_t k = 1; applies && k < degree; ++k) {
      const auto over_k = static_cast<Huge>(wide::inverse_mod(static_cast<Huge>(k), Domain::ring.q));
      factors[k] =
          static_cast<WordOf<R>>(wide::residue(1 - static_cast<Huge>(degree) * over_k, Domain::ring.q));
    }
    return factors;
  }();

  /// Inverts pieces that are constants, by Montgomery's trick. The verdict is true if all are units.
  static Mask invert_constants(P& a, Stored* before) {
    Stored* const x = Access::data(a);
    WordOf<R> running = 1;
    for (std::size_t i = 0; i < count; ++i) {
      before[i] = static_cast<Stored>(running);
      running = Mod::multiply(running, x[i * degree]);
    }
    const std::uint32_t good = invert_residue<modulus_of<R>>(running);
    for (std::size_t i = count; i-- > 0;) {
      const WordOf<R> c = x[i * degree];
      x[i * degree] = static_cast<Stored>(Mod::multiply(running, before[i]));
      running = Mod::multiply(running, c);
    }
    return Access::mask(good);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
