// The one list of back ends, and what follows from it.
#pragma once

#include <polymul/simd/arm/cortex_m3.hpp>
#include <polymul/simd/arm/helium.hpp>
#include <polymul/simd/arm/neon.hpp>
#include <polymul/simd/portable.hpp>
#include <polymul/simd/x86/avx512.hpp>
#include <polymul/simd/xsimd.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <class... All>
struct BackendList {
  using Best = void;
  template <class Backend>
  using After = void;
  template <class Backend>
  static constexpr int number_of = 1;
};

template <class First, class... Rest>
struct BackendList<First, Rest...> {
  /// The first that this build has.
  using Best = std::conditional_t<First::exists, First, typename BackendList<Rest...>::Best>;
  /// The next that it has.
  template <class Backend>
  using After = std::conditional_t<std::is_same_v<Backend, First>, typename BackendList<Rest...>::Best,
                                   typename BackendList<Rest...>::template After<Backend>>;

  static constexpr Target targets[] = {target_of<First>, target_of<Rest>...};
  static constexpr int most_lanes = largest({First::machine(16).lanes, Rest::machine(16).lanes...});

  /// From 1.
  template <class Backend>
  static constexpr int number_of =
      std::is_same_v<Backend, First> ? 1 : 1 + BackendList<Rest...>::template number_of<Backend>;

  /// Calls `visit(Backend{})` for each, whether this build has it or not.
  template <class Visit>
  static constexpr void for_each(const Visit& visit) {
    visit(First{}), (visit(Rest{}), ...);
  }
};

/// The better come first.
using Backends = BackendList<Avx512, Avx2, Neon, Helium, CortexM4, CortexM3, Xsimd, Portable>;

static_assert(Backends::most_lanes <= max_lanes);

/// Stored polynomials are padded with zeros to a multiple of this, so that no pass needs a partial vector.
inline constexpr int storage_multiple = larger(Backends::most_lanes, 16);

/// Of the coefficients and the images that a user's objects hold.
inline constexpr auto storage_alignment =
    static_cast<std::size_t>(larger(Backends::Best::machine(16).vector_bytes(), 32));

}  // namespace polymul::detail::inline POLYMUL_ISA
