// Where an operation that is built of products keeps its intermediate polynomials.
#pragma once

#include <polymul/temporary.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// An unfilled T for work in R. Several are alive above a product's scratch, so a large ring keeps only short
/// ones on the stack.
template <class R, class T = Poly<R>>
using Spare = Temporary<T, !is_large<R> || sizeof(T) <= max_stack_scratch / 16>;

}  // namespace polymul::detail::inline POLYMUL_ISA
