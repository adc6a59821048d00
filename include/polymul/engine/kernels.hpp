// What an operation asks of an engine, and the kernel that each job gets.
#pragma once

#include <polymul/binary/kernel.hpp>
#include <polymul/engine/decision.hpp>
#include <polymul/engine/on_bits.hpp>
#include <polymul/looped/kernel.hpp>
#include <polymul/recorded/kernel.hpp>
#include <polymul/sectioned/kernel.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Sums products of stored polynomials. An operand is passed as its coefficients if its `Input` is used once,
/// and otherwise as its images. Each function notes in `depth` how far down it has written the stack.
template <class K>
concept ProductKernel = requires(Depth& depth, void* out, const void* operand, const void* const* operands,
                                 Byte* bytes, std::size_t count) {
  { K::needs } -> std::convertible_to<Needs>;
  { K::abilities } -> std::convertible_to<Abilities>;

  // Writes an operand's `images_bytes` of images, with `spare_bytes` of scratch.
  K::template transform<Input{}>(depth, bytes, operand, bytes);
  { K::images_bytes(Input{}) + K::spare_bytes } -> std::same_as<std::size_t>;

  // Writes Σ left[i]·right[i] for a count that it `sums_at_once`, with `sum_bytes` of scratch. Reused images
  // must be consecutive. If it is told to erase, it leaves the `clean` part of the scratch zero.
  K::template sum<Input{}, Input{}, 1, Output{}, true>(depth, out, operands, operands, bytes);
  { K::sums_at_once(count) } -> std::same_as<bool>;
  { K::sum_bytes(Use::once, Use::once, count) } -> std::same_as<std::size_t>;
  { K::template clean<Input{}, Input{}, 1, Output{}>() } -> std::same_as<Clean>;

  // Adds a product to `sums_bytes` of images, which start as zeros. After at most `capacity` products,
  // `settle` overwrites those and writes their polynomial, of `poly_bytes`. Both take the scratch of a sum of
  // one.
  K::template accumulate<Input{}, Input{}>(depth, bytes, operand, operand, bytes);
  K::settle(depth, out, bytes, bytes);
  { K::capacity } -> std::convertible_to<int>;
  { K::sums_bytes + K::poly_bytes } -> std::same_as<std::size_t>;

  // Bound the stack beside the scratch. A count of 0 stands for `accumulate` and `settle`.
  { K::template transform_frames<Input{}>() } -> std::same_as<std::size_t>;
  { K::template sum_frames<Input{}, Input{}, 1, Output{}>() } -> std::same_as<std::size_t>;
};

/// Works on polynomials that hold the pieces of a transformed element, in their documented order. Any
/// arguments may be the same array. It takes its own scratch, and wipes that if it is told to.
template <class K>
concept DomainKernel =
    requires(void* out, const void* in, const void* (&term)(std::size_t), std::size_t count) {
      { K::needs } -> std::convertible_to<Needs>;
      // True if it takes any `Passing`, at any address. Any other takes Polys, and a Small to transform.
      { K::takes_views } -> std::convertible_to<bool>;

      K::template forward<Passing{}, true>(out, in, Lent<0>{});
      K::template inverse<Passing{}, true>(out, in, Lent<0>{});

      // Writes Σ a(i)·b(i) for i < count, plus the last argument unless that is nullptr. The first template
      // argument is the count, or 0 if that is not a constant.
      K::template sum<1, Passing{}, true>(out, count, term, term, in);
      { K::sums_at_once(count) } -> std::same_as<bool>;

      // Count the memory of a transform, and of sums and rows of so many terms.
      { K::template transform_bytes<Counted::scratch, Passing{}>() } -> std::same_as<std::size_t>;
      { K::template sum_bytes<Counted::scratch, 1, Passing{}>() } -> std::same_as<std::size_t>;

      // True if it has a `multiply_rows` for so many columns, which is faster than one sum after another.
      { K::multiplies_rows(Order::lazy, count) } -> std::same_as<bool>;
    };

template <auto J>
inline constexpr WideJob widened = rebuilt<decltype(J.ring.q), Huge>(J);

template <class Backend, auto J, class Chosen>
inline constexpr Decision decision_for = decide(widened<J>, target_of<Backend>, Chosen::request());

/// `Facts` gives f. Only a plan that divides depends on more of the ring than its job says. The others keep a
/// dense ring's long name out of their symbols, and are shared.
template <class Backend, class Facts, auto J, class Chosen,
          Engine E = decision_for<Backend, J, Chosen>.engine>
struct KernelFor {
  static constexpr bool divides = RecordedPlanned<Backend, J, Chosen>::plan.ending == Ending::divide;
  using Type = RecordedKernel<Backend, J, Chosen, std::conditional_t<divides, Facts, void>>;
};

template <class Backend, class Facts, auto J, class Chosen>
struct KernelFor<Backend, Facts, J, Chosen, Engine::looped> {
  using Type = LoopedKernel<Backend, widened<J>, Chosen, decision_for<Backend, J, Chosen>.rank,
                            std::conditional_t<J.ring.dense, Facts, void>>;
};

template <class Backend, class Facts, auto J, class Chosen>
struct KernelFor<Backend, Facts, J, Chosen, Engine::binary> {
  using Type = BinaryKernel<Backend, widened<J>, std::conditional_t<J.ring.dense, Facts, void>>;
};

template <class Backend, class Facts, auto J, class Chosen>
struct KernelFor<Backend, Facts, J, Chosen, Engine::sectioned> {
  using Type = SectionedKernel<Backend, widened<J>, std::conditional_t<J.ring.dense, Facts, void>>;
};

/// The same, on polynomials as they are stored.
template <class Backend, class Facts, auto J, class Chosen,
          class K = typename KernelFor<Backend, Facts, J, Chosen>::Type>
using StoredKernel = std::conditional_t<J.ring.q == 2, OnBits<K, J.ring.degree>, K>;

}  // namespace polymul::detail::inline POLYMUL_ISA
