// Arithmetic on a Poly that holds the pieces of a transformed element. `Ntt` is its public face.
#pragma once

#include <array>

#include <polymul/arith/euler.hpp>
#include <polymul/compare.hpp>
#include <polymul/multiply.hpp>
#include <polymul/plan/domain_kernel.hpp>
#include <polymul/plan/looped_domain.hpp>
#include <polymul/spare.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Names any residue of R's modulus, also by a negative number.
template <class R>
using RootOf = std::conditional_t<(modulus_of<R> > int_max), Huge, Int>;

template <class R>
using SplittingOf = std::conditional_t<is_large<R>, BinarySplitting, Splitting>;

/// The back end that runs a recorded domain of R, where `Backend` is chosen.
template <class R, class Backend>
using DomainBackend =
    std::conditional_t<RingFacts<R>::degree % Backend::machine(Zq{R::modulus, 16}.fits() ? 16 : 32).lanes ==
                           0,
                       Backend, ScalarOf<Backend>>;

template <class R, RootOf<R> Root, int Layers>
struct Pieces {
  using P = Poly<R>;
  using Stored = typename R::Coefficient;
  using Mod = Secret<modulus_of<R>>;

  static constexpr const auto& ring = RingFacts<R>::quotient;
  static constexpr SplittingOf<R> splitting = SplittingOf<R>(ring, Root).keep(Layers);
  static constexpr bool valid = splitting.refusal.empty();
  static constexpr auto degree = static_cast<std::size_t>(valid ? splitting.piece_degree() : 1);
  static constexpr std::size_t count = R::degree / degree;
  /// Such pieces are multiplied faster by the planner's method for the whole ring.
  static constexpr bool long_pieces = degree >
                                      (is_large<R> ? max_looped_piece
                                                   : max_base_length({static_cast<Int>(ring.q), 32}));

  template <Polynomial A>
  static void forward(P& out, const A& a) {
    on_kernel([&]<class K>(K) {
      K::template forward<Traits<A>::operand.centred>(Access::data(out), Access::data(a));
    });
  }

  static void inverse(P& out, const P& a) {
    on_kernel([&]<class K>(K) { K::inverse(Access::data(out), Access::data(a)); });
  }

  /// out = Σ a(i)·b(i) for i < size, where `Count` is `size` or 0. `out` is written last.
  template <std::size_t Count, class GetA, class GetB>
  static void sum(P& out, std::size_t size, const GetA& a, const GetB& b) {
    if constexpr (long_pieces) {
      sum_singly(out, size, a, b);
    } else if constexpr (is_large<R>) {
      on_kernel([&]<class K>(K) {
        K::sum(
            Access::data(out), size, [&](std::size_t i) { return Access::data(a(i)); },
            [&](std::size_t i) { return Access::data(b(i)); });
      });
    } else {
      on_kernel([&]<class K>(K) {
        if constexpr (K::sums_at_once(Count)) {
          void* arguments[2 * Count + 1] = {Access::data(out)};
          for (std::size_t i = 0; i < Count; ++i) {
            arguments[2 * i + 1] = const_cast<Stored*>(Access::data(a(i)));
            arguments[2 * i + 2] = const_cast<Stored*>(Access::data(b(i)));
          }
          K::template sum<static_cast<int>(Count)>(arguments);
        } else {
          sum_singly(out, size, a, b);
        }
      });
    }
  }

  static void multiply(P& out, const P& a, const P& b) {
    if constexpr (long_pieces) {
      Spare<R> x;
      inverse(*x, a), inverse(out, b);
      polymul::multiply(out, *x, out);
      forward(out, out);
    } else {
      sum<1>(
          out, 1, [x = &a](std::size_t) -> const P& { return *x; },
          [y = &b](std::size_t) -> const P& { return *y; });
    }
  }

  /// True if `invert` applies: its cost grows with the cube of the degree, and it divides by the numbers
  /// below that.
  static constexpr bool inverts = valid && degree <= 8 && factors_of<modulus_of<R>>()[0].prime >= degree;

  /// The Faddeev–LeVerrier recurrence gives each piece a cofactor whose product with it is a constant. Those
  /// constants are inverted together, by Euler's theorem.
  static Mask invert(P& out, const P& a) {
    Spare<R> first, second;
    P &cofactor = *first, &product = *second;
    clear(cofactor), product = a;
    for (std::size_t i = 0; i < count; ++i) Access::data(cofactor)[i * degree] = 1;
    for (std::size_t k = 1; k < degree; ++k) {
      cofactor = product;
      for (std::size_t i = 0; i < count; ++i) {
        auto& c = Access::data(cofactor)[i * degree];
        c = static_cast<Stored>(Mod::multiply(c, trace_factors[k]));
      }
      multiply(product, a, cofactor);
    }
    const Mask good = invert_constants(product);
    multiply(out, cofactor, product);
    clear(product);
    select(out, good, out, product);
    return good;
  }

 private:
  /// The trace of a piece is `degree` times its constant, and round k takes a k-th of that away.
  static constexpr std::array<WordOf<R>, 8> trace_factors = [] {
    std::array<WordOf<R>, 8> factors{};
    for (std::size_t k = 1; inverts && k < degree; ++k) {
      const auto over_k = static_cast<Huge>(wide::inverse_mod(static_cast<Huge>(k), ring.q));
      factors[k] = static_cast<WordOf<R>>(wide::residue(1 - static_cast<Huge>(degree) * over_k, ring.q));
    }
    return factors;
  }();

  /// A refused domain runs nothing, so that the refusal is the only error.
  template <class Task>
  static POLYMUL_INLINE void on_kernel([[maybe_unused]] const Task& task) {
    if constexpr (valid && is_large<R>) {
      dispatch([&]<class Backend>(Backend) { task(LoopedDomain<Backend, Pieces>()); });
    } else if constexpr (valid) {
      dispatch([&]<class Backend>(Backend) { task(DomainKernel<DomainBackend<R, Backend>, Pieces>()); });
    }
  }

  template <class GetA, class GetB>
  static void sum_singly(P& out, std::size_t size, const GetA& a, const GetB& b) {
    Spare<R> total, term;
    clear(*total);
    for (std::size_t i = 0; i < size; ++i) multiply(*term, a(i), b(i)), *total += *term;
    out = *total;
  }

  /// Inverts pieces that are constants. The verdict is true if all are units.
  static Mask invert_constants(P& a)
    requires(!is_large<R>)
  {
    constexpr int length = padded(static_cast<int>(count));
    using Constants = std::array<Stored, static_cast<std::size_t>(length)>;
    Constants x{};
    for (std::size_t i = 0; i < count; ++i) x[i] = Access::data(a)[i * degree];
    Constants power = x;
    const auto times = [](Constants& out, const Constants& b) {
      elementwise<R, Elementwise::multiply, element_of(sizeof(b[0]), false), length>(out.data(), out.data(),
                                                                                     b.data());
    };
    constexpr Int exponent = totient(R::modulus) - 1;
    for (int bit = floor_log2(exponent) - 1; bit >= 0; --bit) {
      times(power, power);
      if ((exponent >> bit & 1) != 0) times(power, x);
    }
    times(x, power);
    std::uint32_t difference = 0;
    for (std::size_t i = 0; i < count; ++i) difference |= x[i] ^ 1U, Access::data(a)[i * degree] = power[i];
    return Access::mask(zero_mask(difference));
  }

  /// With so many pieces, or so long an exponent, Montgomery's trick is faster than powers in vectors.
  static Mask invert_constants(P& a)
    requires is_large<R>
  {
    Spare<R> spare;
    Stored *const x = Access::data(a), *const before = Access::data(*spare);
    WordOf<R> running = 1;
    for (std::size_t i = 0; i < count; ++i)
      before[i] = static_cast<Stored>(running), running = Mod::multiply(running, x[i * degree]);
    const std::uint32_t good = invert_residue<modulus_of<R>>(running);
    for (std::size_t i = count; i-- > 0;) {
      const WordOf<R> c = x[i * degree];
      x[i * degree] = static_cast<Stored>(Mod::multiply(running, before[i]));
      running = Mod::multiply(running, c);
    }
    return Access::mask(good);
  }
};

template <class R>
inline constexpr RootOf<R> default_root = []() -> RootOf<R> {
  constexpr const auto& ring = RingFacts<R>::quotient;
  if constexpr (!is_large<R>) {
    return natural_root(ring);
  } else if constexpr (ring.q % 2 == 0 || binomial_sign(ring) == 0) {
    return 1;
  } else {
    return static_cast<RootOf<R>>(natural_binary_root(ring, factors_of<modulus_of<R>>()));
  }
}();
template <class R, RootOf<R> Root>
inline constexpr int default_layers = SplittingOf<R>(RingFacts<R>::quotient, Root).layers();

}  // namespace polymul::detail::inline POLYMUL_ISA
