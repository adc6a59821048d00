// Inversion mod an odd prime by jumps: the first few coefficients decide a run of division steps, whose
// matrix is then applied to the rest as a polynomial product.
//
// Taken straight through, the steps would each touch 3n/2 pairs of coefficients on average. Two halves,
// joined by four of the ring's own products, touch n:
//   - The first n - 1 steps keep only the coefficients of f and g that decide them. Two products then
//     recover the whole of f and g from their cofactors.
//   - Of the matrix of the last n steps only the top row matters. It is built from the last jump backwards,
//     so it starts short, and two products join it to the first half's cofactors.
#pragma once

#include <polymul/invert/steps.hpp>
#include <polymul/products/multiply.hpp>
#include <polymul/simd/sealed.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// `Kernel` is `PortableJumps` or a back end's own, for R's modulus.
template <class Kernel, class R>
class Jumps {
 public:
  template <Counted What>
  static constexpr std::size_t bytes() {
    return holding(What, sizeof(Jumps),
                   larger(counted(What, 0, kernel_frames + sweep_frames), product_bytes<What, R>()));
  }

  /// out = 1/a, or zero. Returns all ones if there is an inverse. Needs a degree of at least 2.
  template <std::size_t Size>
  static std::uint32_t invert(Poly<R>& out, const Poly<R>& a, Lent<Size> workspace) {
    std::uint32_t good = 0;
    with_scratch<sizeof(Jumps), true, max_stack_above_product>(workspace, [&](Byte* scratch, Depth& depth) {
      good = (new (scratch) Jumps)->run(out, a, workspace.template after<sizeof(Jumps)>());
      depth.reach(Depth::here(kernel_frames));
    });
    return good;
  }

 private:
  using Lane = typename Kernel::Lane;
  using Pair = typename Kernel::Pair;
  using Stored = typename R::Coefficient;
  using Mod = Secret<R::modulus>;

  static constexpr std::size_t n = R::degree, length = stored_length<R>, reach = Kernel::reach;
  /// Bounds the stack of the kernel's two operations, which run too often to be sealed each time.
  static constexpr std::size_t kernel_frames = sizeof(void*) == 8 ? 8192 : 1024;
  static constexpr std::size_t most_jumps = divide_up(n, Kernel::steps);
  /// Products are made in place, and move down as they go. `margin` is what may be touched above the last
  /// term.
  static constexpr std::size_t column_start = most_jumps * reach + storage_multiple,
                               fg_start = most_jumps * reach - n + 2,
                               margin = reach + Kernel::block + storage_multiple + 1;

  template <std::size_t Size>
  std::uint32_t run(Poly<R>& out, const Poly<R>& a, Lent<Size> rest) {
    std::uint32_t delta = 1;
    start(first_, 1, a);
    const std::uint32_t f0 = decide(delta, n - 1);
    const Pair* const vr = multiply_out<false>();

    // Read backwards and mod the ring's polynomial, f and g are a times their cofactors.
    read<&Pair::top, true>(first_, vr + 1);
    read<&Pair::bottom, true>(second_, vr);
    multiply(first_, first_, a, rest);
    multiply(second_, second_, a, rest);
    start(first_, f0, second_);
    read<&Pair::top, false>(first_, vr);
    read<&Pair::bottom, false>(second_, vr);

    const std::uint32_t last_f0 = decide(delta, n);
    const Pair* const row = multiply_out<true>();

    // The sum is v/x. Its degree is below n, so the ring's reduction leaves it alone.
    read<&Pair::top, false>(out, row + 1);
    multiply(first_, first_, out, rest);
    read<&Pair::bottom, false>(out, row + 1);
    multiply(second_, second_, out, rest);
    add(first_, first_, second_);
    for (std::size_t i = 0; i < n; ++i) Access::data(out)[i] = Access::data(first_)[n - 1 - i];
    const std::uint32_t good = zero_mask(delta);
    scale(out, out, reciprocal_mod<R::modulus>(last_f0) & good);
    return good;
  }

  /// Makes g the reverse of `bottom`, and f that of `top` plus f0 times the ring's polynomial. Spoils `top`.
  void start(Poly<R>& top, std::uint32_t f0, const Poly<R>& bottom) {
    auto* const c = Access::data(top);
    for_each_reversed_term<R>([&](std::size_t i, std::uint32_t term) {
      if (i > 0) c[n - i] = static_cast<Stored>(Mod::add(c[n - i], Mod::multiply(f0, term)));
    });
    std::memset(fg_, 0, sizeof fg_);
    Pair* const fg = fg_ + fg_start;
    vectorized([&] {
      const SignMask sign;
      fg->top = Kernel::encode(f0, sign);
      for (std::size_t i = 0; i < n; ++i) {
        fg[i + 1].top = Kernel::encode(c[n - 1 - i], sign);
        fg[i].bottom = Kernel::encode(Access::data(bottom)[n - 1 - i], sign);
      }
    });
  }

  /// Takes `count` steps, keeps their matrices, and returns the new f(0).
  std::uint32_t decide(std::uint32_t& delta, std::size_t count) {
    Pair* fg = fg_ + fg_start;
    for (typename Kernel::Matrix* matrix = matrices_; count > 0; ++matrix) {
      const std::size_t steps = smaller(count, Kernel::steps);
      Kernel::decide(*matrix, delta, fg, steps);
      count -= steps;
      fg -= reach - steps;
      Kernel::apply(*matrix, false, fg, count + 1, spare_);
    }
    return Kernel::decode(fg->top, {});
  }

  /// Returns the right column of the first half's matrix, or else the top row of the second half's.
  template <bool Row>
  const Pair* multiply_out() {
    constexpr std::size_t count = Row ? n : n - 1, jumps = divide_up(count, Kernel::steps);
    std::memset(column_, 0, sizeof column_);
    Pair* column = column_ + column_start;
    (Row ? column->top : column->bottom) = 1;
    for (std::size_t j = 0, degree = 0; j < jumps; ++j) {
      const std::size_t k = Row ? jumps - 1 - j : j;
      column -= reach;
      Kernel::apply(matrices_[k], Row, column, degree + reach + 1, spare_);
      degree += smaller(Kernel::steps, count - k * Kernel::steps);
    }
    return column;
  }

  /// Takes n coefficients of one polynomial of a column.
  template <Lane Pair::* Which, bool Reversed>
  static void read(Poly<R>& out, const Pair* from) {
    Stored* const to = Access::data(out);
    vectorized([&] {
      const SignMask sign;
      for (std::size_t i = 0; i < length; i += storage_multiple) {
        const Pair* const pairs = Reversed ? from + n - i - storage_multiple : from + i;
        Pair copy[storage_multiple];
        std::memcpy(copy, pairs, sizeof copy);
        for (std::size_t k = 0; k < storage_multiple; ++k)
          to[i + k] =
              static_cast<Stored>(Kernel::decode(copy[Reversed ? storage_multiple - 1 - k : k].*Which, sign));
      }
    });
    std::memset(to + n, 0, (length - n) * sizeof(Stored));
  }

  Poly<R> first_{}, second_{};
  typename Kernel::Matrix matrices_[most_jumps];
  alignas(32) Pair spare_[Kernel::spare_pairs(n + reach + 1)];
  Pair fg_[fg_start + n + 1 + margin], column_[column_start + margin];
};

}  // namespace polymul::detail::inline POLYMUL_ISA
