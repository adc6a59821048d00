// Binds a looped plan to its code and its tables.
#pragma once

#include <polymul/looped/driver.hpp>
#include <polymul/looped/product.hpp>
#include <polymul/looped/search.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// `Rank` counts among the looped plans alone.
template <class Backend, auto J, class Chosen, int Rank>
struct LoopedPlanned {
  using Coefficient = UnsignedOf<coefficient_bytes(J.ring.q)>;
  using Whole = LoopedPlanned<Backend, rebuilt(division_job(J.ring.q, J.ring.degree)), Choice<>, 0>;

  static constexpr LoopedPlan plan =
      LoopedSearch(J, binary_root_of<J.ring.q>, target_of<Backend>, Chosen::request()).plan(Rank);
  static_assert(require<plan.refusal>());
  static constexpr Needs needs{.extensions = plan.method.extensions(), .cost = plan.cost};
  static constexpr Abilities abilities{};
  static constexpr std::size_t tile = tile_bytes(plan.method.lanes, plan.method.bits);

  /// Fills the tables on its first call.
  static LoopedProduct<Coefficient> product() {
    return product(std::make_integer_sequence<int, plan.channels.size>());
  }

 private:
  template <int... C>
  static LoopedProduct<Coefficient> product(std::integer_sequence<int, C...> /*channels*/) {
    constexpr const auto& steps =
        looped_steps<Backend, Coefficient, plan.method, plan.channels[0].tree.degree, plan.switched>;
    return {&plan, &steps, {looped_table<plan.channels[C].tree, plan.table_bytes(), steps.fill>()...}};
  }
};

template <class Backend, auto J, class Chosen, int Rank, class Divisor>
using LoopedKernel = Driver<LoopedPlanned<Backend, J, Chosen, Rank>, Divisor>;

}  // namespace polymul::detail::inline POLYMUL_ISA
