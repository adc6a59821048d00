// Arithmetic on a Poly that holds the pieces of a transformed element. `Ntt` is its public face.
#pragma once

#include <array>

#include <polymul/compare.hpp>
#include <polymul/multiply.hpp>
#include <polymul/plan/domain_kernel.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <class R, Int Root, int Layers>
struct Pieces {
  using P = Poly<R>;

  static constexpr const Quotient& ring = RingFacts<R>::quotient;
  static constexpr Splitting splitting = Splitting(ring, Root).keep(Layers);
  static constexpr bool valid = splitting.refusal.empty();
  static constexpr auto degree = static_cast<std::size_t>(valid ? splitting.recipe.base_degree() : 1);
  static constexpr std::size_t count = R::degree / degree;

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
    if constexpr (degree > max_base_length({R::modulus, 32})) {
      sum_singly(out, size, a, b);
    } else {
      on_kernel([&]<class K>(K) {
        if constexpr (K::sums_at_once(Count)) {
          void* arguments[2 * Count + 1] = {Access::data(out)};
          for (std::size_t i = 0; i < Count; ++i) {
            arguments[2 * i + 1] = const_cast<typename R::Coefficient*>(Access::data(a(i)));
            arguments[2 * i + 2] = const_cast<typename R::Coefficient*>(Access::data(b(i)));
          }
          K::template sum<static_cast<int>(Count)>(arguments);
        } else {
          sum_singly(out, size, a, b);
        }
      });
    }
  }

  static void multiply(P& out, const P& a, const P& b) {
    if constexpr (degree > max_base_length({R::modulus, 32})) {
      // Such long pieces are multiplied faster by the planner's method for the whole ring.
      auto x = Access::unfilled<P>();
      inverse(x, a), inverse(out, b);
      polymul::multiply(out, x, out);
      forward(out, out);
    } else {
      sum<1>(
          out, 1, [x = &a](std::size_t) -> const P& { return *x; },
          [y = &b](std::size_t) -> const P& { return *y; });
    }
  }

  /// True if `invert` applies: its cost grows with the cube of the degree, and it divides by the numbers
  /// below that.
  static constexpr bool inverts =
      valid && degree <= 8 && least_factor(R::modulus) >= static_cast<Int>(degree);

  /// The Faddeev–LeVerrier recurrence gives each piece a cofactor whose product with it is a constant. Those
  /// constants are inverted together, by Euler's theorem.
  static Mask invert(P& out, const P& a) {
    P cofactor, product = a;
    for (std::size_t i = 0; i < count; ++i) Access::data(cofactor)[i * degree] = 1;
    for (std::size_t k = 1; k < degree; ++k) {
      cofactor = product;
      for (std::size_t i = 0; i < count; ++i) {
        auto& c = Access::data(cofactor)[i * degree];
        c = static_cast<typename R::Coefficient>(Secret<R::modulus>::multiply(c, trace_factors[k]));
      }
      multiply(product, a, cofactor);
    }
    const Mask good = invert_constants(product);
    multiply(out, cofactor, product);
    select(out, good, out, P());
    return good;
  }

 private:
  /// The trace of a piece is `degree` times its constant, and round k takes a k-th of that away.
  static constexpr auto trace_factors = [] {
    std::array<std::uint32_t, degree> factors{};
    for (std::size_t k = 1; inverts && k < degree; ++k)
      factors[k] = static_cast<std::uint32_t>(
          residue(1 - static_cast<Int>(degree) * inverse_mod(static_cast<Int>(k), R::modulus), R::modulus));
    return factors;
  }();

  /// A refused domain runs nothing, so that the refusal is the only error.
  template <class Task>
  static POLYMUL_INLINE void on_kernel([[maybe_unused]] const Task& task) {
    if constexpr (valid) {
      dispatch([&]<class Backend>(Backend) {
        constexpr bool fills = ring.degree % Backend::machine(Zq{ring.q, 16}.fits() ? 16 : 32).lanes == 0;
        task(DomainKernel<std::conditional_t<fills, Backend, Scalar>, Pieces>());
      });
    }
  }

  template <class GetA, class GetB>
  static void sum_singly(P& out, std::size_t size, const GetA& a, const GetB& b) {
    P total, term;
    for (std::size_t i = 0; i < size; ++i) multiply(term, a(i), b(i)), total += term;
    out = total;
  }

  /// Inverts pieces that are constants. The verdict is true if all are units.
  static Mask invert_constants(P& a) {
    constexpr int length = padded(static_cast<int>(count));
    using Constants = std::array<typename R::Coefficient, static_cast<std::size_t>(length)>;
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
};

template <class R>
inline constexpr Int default_root = natural_root(RingFacts<R>::quotient);
template <class R, Int Root>
inline constexpr int default_layers = Splitting(RingFacts<R>::quotient, Root).layers();

}  // namespace polymul::detail::inline POLYMUL_ISA
