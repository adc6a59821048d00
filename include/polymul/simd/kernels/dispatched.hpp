// The kernels for rejection and sorting, each on the best back end that the processor has.
#pragma once

#include <polymul/simd/sealed.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <class T, std::size_t Count, Huge Limit, int Bits, int Stride>
void run_rejection(Rejection<T, Count, Limit, Bits, Stride>& rejection) {
  vectorized([&]<class Backend>(Backend) POLYMUL_INLINE_LAMBDA {
    using Owner = std::conditional_t<Stride <= max_vector_field_bits, Backend, Portable>;
    rejection.template run_whole_groups<typename Owner::template Sieve<T, Limit, Bits, Stride>>();
    rejection.run_to_the_end();
  });
}

template <class T>
void sort_integers(T* data, std::size_t size) {
  vectorized([=]<class Backend>(Backend) POLYMUL_INLINE_LAMBDA {
    bitonic_sort<typename Backend::template Comparators<T>>(data, size);
  });
}

}  // namespace polymul::detail::inline POLYMUL_ISA
