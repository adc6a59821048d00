// A few radix-2 layers on values in registers, with the reductions that a policy's `Growth` calls for.
// A network takes values within a steady bound and leaves them within it, so one serves every pass of a
// transform of any length.
#pragma once

#include <utility>

#include <polymul/arith/policy/looped/growth.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Most passes take so many layers. Those within 16 lanes take one more.
inline constexpr int usual_layers = 3, max_network_layers = 4;

/// A value is brought from within the first bound to within the second.
struct Narrowing {
  int from;
  int to;
};

struct Butterfly {
  int low;
  int high;
  int layer;
  int branch;  ///< Which of its layer's twiddles it takes.
  Narrowing low_bound;
  Narrowing high_bound;
};

struct Network {
  Butterfly butterflies[max_network_layers << (max_network_layers - 1)];
  int size;
  int last[1 << max_network_layers];  ///< Each value's bound after the butterflies.
  int reductions;
};

/// Reduces the first `early` values at once, and any other only where a sum could overflow.
constexpr Network place_reductions(const Growth& g, int layers, bool inverse, int steady, int early) {
  Network net{};
  int* const bound = net.last;
  const int values = 1 << layers;
  for (int i = 0; i < values; ++i) bound[i] = steady;
  for (int step = 0; step < layers; ++step) {
    const int layer = inverse ? layers - 1 - step : step, gap = values >> (layer + 1);
    for (int i = 0; i < values; ++i) {
      if ((i & gap) != 0) continue;
      int low = bound[i], high = bound[i + gap];
      if (step == 0 && i < early && low > g.least) {
        low = g.reduced(low);
        ++net.reductions;
      }
      for (; g.of_sum(low, inverse ? high : g.of_product(high)) > g.limit; ++net.reductions) {
        int& greater = inverse && high > low ? high : low;
        greater = g.reduced(greater);
      }
      net.butterflies[net.size++] = {.low = i,
                                     .high = i + gap,
                                     .layer = layer,
                                     .branch = i / (2 * gap),
                                     .low_bound = {bound[i], low},
                                     .high_bound = {bound[i + gap], high}};
      bound[i] = g.of_sum(low, inverse ? high : g.of_product(high));
      bound[i + gap] = inverse ? g.of_product(bound[i]) : bound[i];
    }
  }
  for (int i = 0; i < values; ++i) {
    for (int b = bound[i]; b > steady; b = g.reduced(b)) ++net.reductions;
  }
  return net;
}

constexpr Network best_network(const Growth& g, int layers, bool inverse, int steady) {
  Network best = place_reductions(g, layers, inverse, steady, 0);
  for (int early = 1; !inverse && 2 * early <= 1 << layers; ++early) {
    if (const Network net = place_reductions(g, layers, inverse, steady, early);
        net.reductions < best.reductions)
      best = net;
  }
  return best;
}

/// Returns the steady bound that takes the fewest reductions. The inverse's leaves room for a sum of two
/// images.
constexpr int steady_bound(const Growth& g, bool inverse) {
  int best = one_q, fewest = INT32_MAX;
  for (int bound = one_q; bound <= g.limit && (!inverse || g.of_sum(bound, bound) <= g.limit);
       bound += g.halves ? one_q : one_q / 2) {
    if (const int count = best_network(g, usual_layers, inverse, bound).reductions; count < fewest) {
      best = bound;
      fewest = count;
    }
  }
  return best;
}

template <Growth G, bool Inverse>
inline constexpr int steady = steady_bound(G, Inverse);

template <class P, int Layers, bool Inverse>
class Butterflies {
  using L = typename P::Lanes;
  using V = typename P::V;
  using Lane = typename P::Lane;
  static constexpr Network net = best_network(P::growth, Layers, Inverse, steady<P::growth, Inverse>);

 public:
  /// Takes vectors `gap` lanes apart. Layer l's twiddles start at `twiddles[l]`, in two parts each, and a
  /// part is one lane if `Uniform` and otherwise a vector.
  template <bool Uniform>
  static POLYMUL_INLINE void run(const P& p, Lane* to, const Lane* from, std::size_t gap,
                                 const Lane* const* twiddles) {
    run<Uniform>(p, to, from, gap, twiddles, std::make_index_sequence<1 << Layers>(),
                 std::make_index_sequence<static_cast<std::size_t>(net.size)>());
  }

 private:
  template <bool Uniform, std::size_t... Row, std::size_t... K>
  static POLYMUL_INLINE void run(const P& p, Lane* to, const Lane* from, std::size_t gap,
                                 [[maybe_unused]] const Lane* const* twiddles,
                                 std::index_sequence<Row...> /*values*/,
                                 std::index_sequence<K...> /*butterflies*/) {
    V x[] = {L::load(from + Row * gap)...};
    (butterfly<Uniform, K>(p, x, twiddles), ...);
    (L::store(to + Row * gap, within_bound<net.last[Row], steady<P::growth, Inverse>>(p, x[Row])), ...);
  }

  template <bool Uniform, std::size_t K>
  static POLYMUL_INLINE void butterfly(const P& p, V* x, const Lane* const* twiddles) {
    constexpr Butterfly b = net.butterflies[K];
    constexpr int width = Uniform ? 1 : L::count;
    const Lane* const entry = twiddles[b.layer] + 2 * width * b.branch;
    const V w = Uniform ? L::splat(entry[0]) : L::load(entry);
    const V second_part = Uniform ? L::splat(entry[1]) : L::load(entry + width);
    const V low = within_bound<b.low_bound.from, b.low_bound.to>(p, x[b.low]);
    const V high = within_bound<b.high_bound.from, b.high_bound.to>(p, x[b.high]);
    if constexpr (Inverse) {
      x[b.low] = p.add(low, high);
      x[b.high] = p.template times<Uniform>(p.template subtract<b.high_bound.to>(low, high), w, second_part);
    } else {
      const V t = p.template times<Uniform>(high, w, second_part);
      x[b.low] = p.add(low, t);
      x[b.high] = p.template subtract<P::growth.of_product(b.high_bound.to)>(low, t);
    }
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
