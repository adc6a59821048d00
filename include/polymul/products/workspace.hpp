// The memory that an operation takes: a bound on its stack, and a Workspace that the caller may lend it, so
// that it uses neither the heap nor much stack.
#pragma once

#include <polymul/products/summation.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

/// The scratch for the images of a matvec's vector.
template <class Spec, class Backend>
constexpr std::size_t shared_bytes(std::size_t column_count) {
  // A constant, or the plan would be in the binary.
  constexpr std::size_t each =
      Spec::second.use == Use::reused ? Spec::template Kernel<Backend>::images_bytes(Spec::second) : 0;
  return (column_count * each + storage_alignment - 1) & ~(storage_alignment - 1);
}

template <class A, class B, std::size_t Count, bool SharedB, class... Options>
constexpr std::size_t operation_bytes(std::size_t column_count) {
  using Spec = ProductSpec<A, B, Count, SharedB, Options...>;
  return Spec::Backends::largest([&]<class Backend>(Backend) {
    return shared_bytes<Spec, Backend>(column_count) + Summation<Spec, Backend, Count>::scratch_bytes;
  });
}

/// The stack for sums of `Count` products, where 0 stands for any count.
template <class Spec, std::size_t Count, bool HasWorkspace = false>
constexpr std::size_t sum_stack() {
  return Spec::Backends::largest([]<class Backend>(Backend) {
    using Sum = Summation<Spec, Backend, Count>;
    const std::size_t scratch =
        shared_bytes<Spec, Backend>(Count != 0 ? Count : max_group) + Sum::scratch_bytes;
    return Sum::frames() + (HasWorkspace ? 0 : scratch);
  });
}

struct Frugal {
  static constexpr void add_to(Request& request) { request.frugal = true; }
};

/// A frugal plan stands in for the best, if only that fits the budget.
template <class A, class B, std::size_t Count, bool SharedB, bool HasWorkspace, class... Options>
struct WithinBudget {
  using Best = ProductSpec<A, B, Count, SharedB, Options...>;
  using Other = ProductSpec<A, B, Count, SharedB, Options..., Frugal>;

  static constexpr bool falls_back = [] {
    if constexpr (Best::budget != no_budget && !HasWorkspace && !Best::job.is_for_prepared()) {
      if constexpr (sum_stack<Best, Count>() > Best::budget) return sum_stack<Other, Count>() <= Best::budget;
    }
    return false;
  }();
  using Spec = std::conditional_t<falls_back, Other, Best>;
};

template <class A, class B, std::size_t Count, bool SharedB, bool HasWorkspace, class... Options>
using SpecFor = typename WithinBudget<A, B, Count, SharedB, HasWorkspace, Options...>::Spec;

/// The same for a result that goes to an Out, as `Delivery` takes one.
template <class Out, class A, class B, std::size_t Count, bool SharedB, bool HasWorkspace, class... Options>
using SpecInto = typename std::conditional_t<
    !std::same_as<std::remove_const_t<Out>, Poly<typename Out::ring>>,
    WithinBudget<A, B, Count, SharedB, HasWorkspace, Options..., Into<std::remove_const_t<Out>>>,
    WithinBudget<A, B, Count, SharedB, HasWorkspace, Options...>>::Spec;

template <class Spec, std::size_t Count, bool HasWorkspace>
constexpr void check_sum_stack() {
  if constexpr (Spec::budget != no_budget)
    require_stack<sum_stack<Spec, Count, HasWorkspace>(), Spec::budget, !HasWorkspace>();
}

/// Counts a product of two Polys, within another operation.
template <Counted What, class R>
constexpr std::size_t product_bytes() {
  if constexpr (What == Counted::scratch) {
    return operation_bytes<Poly<R>, Poly<R>, 1, false>(0);
  } else {
    return sum_stack<SpecFor<Poly<R>, Poly<R>, 1, false, What == Counted::frames>, 1,
                     What == Counted::frames>();
  }
}

template <class A, class B, std::size_t Columns, class... Options>
constexpr std::size_t workspace_bytes() {
  using Ready = Prepared<typename A::ring, A, B>;
  return largest(
      {operation_bytes<A, B, 1, false, Options...>(0), operation_bytes<A, B, Columns, false, Options...>(0),
       operation_bytes<A, B, Columns, true, Options...>(Columns),
       operation_bytes<A, B, 0, true, Options...>(Columns), operation_bytes<A, B, 0, false, Options...>(0),
       operation_bytes<Ready, B, Columns, false, Options...>(0),
       operation_bytes<Ready, B, Columns, true, Options...>(Columns),
       operation_bytes<Ready, B, 0, true, Options...>(Columns)});
}

/// Has `stack()`, and `workspace()` if that takes one. It is specialized for what else may stand in the place
/// of a product's left operand.
template <class R, class Left, class Right, std::size_t Columns, class... Options>
struct MemoryFor {
  static constexpr std::size_t stack() {
    return larger(sum_stack<SpecFor<Left, Right, Columns, false, false, Options...>, Columns>(),
                  sum_stack<SpecFor<Left, Right, Columns, (Columns > 1), false, Options...>, Columns>());
  }

  /// With a view as one operand, there is room for every operand and the result to be one.
  static constexpr std::size_t workspace() {
    constexpr std::size_t rooms =
        storage_alignment + 2 * smaller<std::size_t>(Columns, max_group) * sizeof(Poly<R>);
    return workspace_bytes<ValueOf<Left>, ValueOf<Right>, Columns, Options...>() +
           (AnyView<Left> || AnyView<Right> ? rooms : 0);
  }
};

}  // namespace detail::inline POLYMUL_ISA

// Each stands for operations other than products, in the place of the left operand.

/// `invert`.
struct Inversion;
/// Every operation that is no product, inversion or transform.
struct CoefficientOperations;

namespace detail {

template <class T, class R>
concept TakesWorkspace = CoefficientsIn<T, R> || std::same_as<T, Inversion>;

template <class T, class R>
concept TakesStack =
    MultiplicandIn<T, R> || std::same_as<T, Inversion> || std::same_as<T, CoefficientOperations> ||
    (Transformed<ValueOf<T>> && std::same_as<typename T::ring, R>);

}  // namespace detail

/// Bounds the stack that an optimized build uses to `multiply` a Left by a Right without a Workspace, or,
/// with more than one column, for `dot` or `matvec` on arrays of so many. If Left is an Ntt, it is for all
/// operations in that domain.
template <RingType R, detail::TakesStack<R> Left = Poly<R>, detail::TakesStack<R> Right = Poly<R>,
          std::size_t Columns = 1, detail::Option... Options>
  requires(Columns >= 1)
inline constexpr std::size_t stack_bytes = detail::MemoryFor<R, Left, Right, Columns, Options...>::stack();

/// Scratch for `multiply`, `prepare`, `dot`, `matvec` and `Accumulator` on a Left, prepared or not, and a
/// Right, with vectors of `Columns` entries. One thread may use it at a time.
template <RingType R, detail::TakesWorkspace<R> Left = Poly<R>, detail::CoefficientsIn<R> Right = Poly<R>,
          std::size_t Columns = 1, detail::Option... Options>
class POLYMUL_LAYOUT Workspace {
 public:
  static constexpr std::size_t size = detail::MemoryFor<R, Left, Right, Columns, Options...>::workspace();

 private:
  friend struct detail::Access;
  alignas(detail::scratch_alignment) detail::Byte data_[detail::wiped_size(size)]{};
};

namespace detail::inline POLYMUL_ISA {

template <class T>
inline constexpr bool is_workspace = false;
template <class R, class Left, class Right, std::size_t Columns, class... Options>
inline constexpr bool is_workspace<Workspace<R, Left, Right, Columns, Options...>> = true;
template <std::size_t Size>
inline constexpr bool is_workspace<Lent<Size>> = true;

/// No workspace, or one.
template <class... W>
concept OptionalWorkspace = sizeof...(W) <= 1 && (is_workspace<W> && ...);

POLYMUL_INLINE Lent<0> lend() { return {}; }

/// An operation hands what is left of its own to those within it.
template <std::size_t Size>
POLYMUL_INLINE Lent<Size> lend(Lent<Size> rest) {
  return rest;
}

template <class W>
POLYMUL_INLINE Lent<W::size> lend(W& workspace) {
  return {Access::data(workspace)};
}

}  // namespace detail::inline POLYMUL_ISA
}  // namespace polymul
