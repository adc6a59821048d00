// Inverses, in any ring.
#pragma once

#include <optional>

#include <polymul/invert/batch.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

/// Counts an inversion, of views too. A batch has room to copy so many elements, if its arrays overlap.
template <Counted What, class R, std::size_t Batch>
constexpr std::size_t inversion_bytes() {
  if constexpr (Batch != 0) return holding(What, Batch * sizeof(Poly<R>), batch_bytes<What, R>());
  return holding(What, sizeof(Poly<R>), element_bytes<What, R>());
}

template <class R, class Right, std::size_t Columns>
struct MemoryFor<R, Inversion, Right, Columns> {
  static constexpr std::size_t stack() {
    return inversion_bytes<Counted::both, R, (Columns > 1 ? Columns : 0)>();
  }
  static constexpr std::size_t workspace() {
    return larger(inversion_bytes<Counted::scratch, R, Columns>() + 2 * scratch_alignment,
                  MemoryFor<R, Poly<R>, Right, 1>::workspace());
  }
};

/// Returns the bytes of a workspace, if they are enough. If not, the refusal is the only error.
template <class R, bool Batch, std::size_t Size>
POLYMUL_INLINE auto room_to_invert(Lent<Size> workspace) {
  if constexpr (has_budget)
    require_stack<inversion_bytes<stack_with<Size>, R, Batch ? 1 : 0>(), build_budget, Size == 0>();
  if constexpr (Size == 0) {
    return workspace;
  } else if constexpr (Size < inversion_bytes<Counted::scratch, R, 1>() + 2 * scratch_alignment) {
    static_assert(
        require<unless(Size == 0,
                       "the Workspace is too small; an inversion takes a Workspace<R, Inversion>")>());
    return Lent<0>{};
  } else {
    return workspace;
  }
}

}  // namespace detail::inline POLYMUL_ISA

/// out = 1/a, for a Poly or Small. If there is no inverse, the verdict is false and `out` is zero. `out` may
/// be `a`.
template <RingType R, detail::PolynomialIn<R> A, class... W>
  requires detail::OptionalWorkspace<W...>
POLYMUL_TAGGED Mask invert(Poly<R>& out, const A& a, W&... workspace) {
  const auto room = detail::room_to_invert<R, false>(detail::lend(workspace...));
  if constexpr (std::same_as<A, Poly<R>>) {
    return detail::invert_element(out, a, room);
  } else {
    return detail::invert_element(out, out = a, room);
  }
}

/// The same with a view in the place of either. They may overlap.
template <class Out, class A, class... W, RingType R = typename std::remove_cvref_t<Out>::ring>
  requires(detail::AnyView<std::remove_cvref_t<Out>> || detail::AnyView<A>) && detail::Takes<Out, Poly<R>> &&
          detail::CoefficientsIn<A, R> && detail::OptionalWorkspace<W...>
POLYMUL_TAGGED Mask invert(Out&& out, const A& a, W&... workspace) {
  const auto room = detail::room_to_invert<R, false>(detail::lend(workspace...));
  return detail::with_temporaries<Poly<R>>(room, [&](auto rest, Poly<R>& value) {
    if constexpr (detail::AnyView<A>)
      detail::read_view(value, a);
    else
      value = a;
    const Mask good = detail::invert_element(value, value, rest);
    detail::store_value(out, value);
    return good;
  });
}

/// Returns 1/a, if it exists. Whether it does becomes public.
template <detail::Polynomial A>
[[nodiscard]] POLYMUL_TAGGED std::optional<Poly<typename A::ring>> inverse(const A& a) {
  return detail::written_if<Poly<typename A::ring>>([&](auto& out) { return invert(out, a); });
}

/// out[i] = 1/in[i], for arrays, spans or vectors of one length, which may overlap. If any element has no
/// inverse, the verdict is false and every output is zero.
template <detail::Contiguous Out, detail::Contiguous In,
          detail::Polynomial A = std::remove_cvref_t<decltype(*std::data(std::declval<const In&>()))>,
          class... W>
  requires std::same_as<decltype(std::data(std::declval<Out&>())), Poly<typename A::ring>*> &&
           detail::OptionalWorkspace<W...>
POLYMUL_TAGGED Mask invert(Out&& out, const In& in, W&... workspace) {
  if (std::size(out) != std::size(in)) detail::fail("invert needs one output for each input");
  return detail::invert_batch(std::data(out), std::data(in), std::size(in),
                              detail::room_to_invert<typename A::ring, true>(detail::lend(workspace...)));
}

}  // namespace polymul
