// Counts the work of the steps that only shift, copy and add.
#pragma once

#include <polymul/plan/cost/prices.hpp>
#include <polymul/plan/layout.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The data of one side, as such a step leaves it.
class MappingCounter {
 public:
  /// A row has so many vectors, each with `across` coefficients, in at most so many `runs` that move as one.
  constexpr MappingCounter(const Machine& m, const Prices& prices, int rows, int row_vectors, int across,
                           int runs)
      : m_(m),
        p_(prices),
        vectors_(Int{rows} * row_vectors),
        across_(across),
        is_tabled_(smaller(row_vectors, runs) > most_mapped(prices.z)) {}

  /// Of a mapping that puts each vector together from so many slices.
  constexpr Int gathering(int slices) const {
    if (is_tabled_) return vectors_ * (slices * tabled_slice() + p_.store);
    return slices == 1 ? 0 : vectors_ * slices * (2 * p_.load + 3 * p_.sum);
  }

  /// Of one that turns rows of coefficients into columns.
  constexpr Int transposing() const { return gathering(across_); }

  /// Adds the layers of shifts over so many chunks in all, for values of this magnitude, which grows.
  constexpr void add_layers(CostTerms& terms, Int halves, int layers, int chunks, Int& magnitude) const {
    const int rounds = divide_up(layers, 2);
    const Int rotation = across_ == 1 ? gathering(1)
                         : is_tabled_ ? gathering(2)
                                      : chunks * 3 * (p_.load + p_.sum);
    terms.shift_sums += halves * vectors_ * layers * p_.sum / 2;
    terms.shift_moves += halves * vectors_ * layers * (p_.load + p_.store) / 4;
    terms.slices += halves * rounds * rotation / 2;
    for (int i = 0; i < layers && !p_.z.wraps(); ++i)
      terms.shift_reductions += halves * vectors_ * p_.add(magnitude, magnitude) / 4;
  }

 private:
  constexpr Int tabled_slice() const { return m_.cost_of(Primitive::seek) + 2 * p_.load + p_.low + p_.sum; }

  const Machine& m_;
  const Prices& p_;
  Int vectors_;
  int across_;
  bool is_tabled_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
