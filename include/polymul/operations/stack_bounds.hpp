// What `stack_bytes` gives for the coefficient operations, and for those of a transformed domain.
#pragma once

#include <polymul/operations/monomial.hpp>
#include <polymul/operations/ntt_sums.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <class R>
struct MemoryFor<R, CoefficientOperations, Poly<R>, 1> {
  static constexpr std::size_t stack() {
    constexpr Counted both = Counted::both;
    // Digits keep two numbers of up to 64 bits for each coefficient. Sorting and copying keep less.
    constexpr std::size_t arrays = stored_length<R> * (sizeof(typename R::Coefficient) == 2 ? 8 : 16);
    std::size_t most =
        largest({holding(both, arrays, holding(both, 0)), scaling_bytes<R>(both), shifting_stack<R>(),
                 holding(both, 2 * sizeof(Poly<R>), Coefficients<R>::reading_stack(false)),
                 reducing_stack<R, period<R> == 0>()});
    if constexpr (period<R> != 0) most = larger(most, substitution_bytes<R>(both));
    return holding(both, 0, most);
  }
};

template <class R, class T, class Right, std::size_t Columns>
  requires Transformed<ValueOf<T>>
struct MemoryFor<R, T, Right, Columns> {
  static constexpr std::size_t stack() {
    using N = ValueOf<T>;
    using Domain = PiecesOf<N>;
    constexpr Counted both = Counted::both;
    constexpr bool reached = Domain::template reaches<N, T>();
    constexpr Passing given = reached ? passing_of<T> : Passing{};
    const std::size_t transforms = larger(Domain::template transform_bytes<both, given>(),
                                          Domain::template transform_bytes<both, passing_of<Small<R, 1>>>()),
                      sums = Domain::template sum_stack<Columns, given>();
    std::size_t most = larger(transforms, Domain::template sum_stack<1, given>());
    // Unless the kernel takes a whole matrix, the vector's transforms are kept.
    if constexpr (Columns > 1) most = holding(both, (Columns + 1) * sizeof(N), larger(most, sums));
    if constexpr (Piecewise<R, Domain>::applies) {
      most = larger(most, Piecewise<R, Domain>::template bytes<both, given>());
    } else {
      most = larger(most, inversion_bytes<both, R, 0>());
    }
    if constexpr (period<R> != 0) most = larger(most, substitution_bytes<R>(both));
    // Each view may go through a temporary.
    for (std::size_t i = 0; AnyView<T> && i < 2 * Columns + 2; ++i) most = holding(both, sizeof(N), most);
    return holding(both, 0, most);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
