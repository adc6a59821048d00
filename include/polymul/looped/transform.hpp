// A radix-2 transform in place, whose length and modulus are data. It goes depth first, so that all but the
// first passes work on a block that the first-level cache holds.
#pragma once

#include <polymul/looped/butterflies.hpp>
#include <polymul/looped/tree.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Takes and leaves values within `steady`. The inverse leaves them multiplied by the number of pieces.
template <class P, bool Inverse>
class LoopedTransform {
  using L = typename P::Lanes;
  using V = typename P::V;
  using Lane = typename P::Lane;
  static constexpr std::size_t lanes = L::count;
  static constexpr int lane_layers = lane_layers_of(L::count, 8 * sizeof(Lane));
  static constexpr std::size_t fan = std::size_t{1} << lane_layers;
  static constexpr std::size_t block_bytes = 16384;

 public:
  /// Writes to x. Only a forward transform, with `vector_layers`, may start `from` elsewhere.
  static void run(const Tree& tree, const Lane* table, Lane* x, const Lane* from) {
    const LoopedTransform transform(tree, table);
    transform.descend({x, 0, static_cast<std::size_t>(tree.top), 1}, from);
  }

 private:
  /// Consecutive pieces of one layer.
  struct Span {
    Lane* x;
    int layer;
    std::size_t node;
    std::size_t count;
  };

  LoopedTransform(const Tree& tree, const Lane* table) : tree_(tree), table_(table) {}

  void descend(const Span& span, const Lane* from) const {
    const int left = tree_.vector_layers() - span.layer;
    if (left == 0) return within_lanes(span);
    // The layers of the next pass, by how many are left. Passes of fewer than three go first, where the rows
    // are furthest apart.
    constexpr int first_pass[] = {0, 1, 2, 3, 2, 2, 3, 2, 2, 3, 2, 2, 3, 2, 2, 3, 2, 2, 3, 2};
    const int layers = first_pass[left];
    const std::size_t size = tree_.length() >> span.layer;
    if (!Inverse) pass(span, from, layers);
    if (size * sizeof(Lane) > block_bytes && std::size_t{1} << (left - layers) >= lanes) {
      for (std::size_t i = 0; i < span.count << layers; ++i) {
        Lane* const block = span.x + i * (size >> layers);
        descend({block, span.layer + layers, (span.node << layers) + i, 1}, block);
      }
    } else {
      descend({span.x, span.layer + layers, span.node << layers, span.count << layers}, span.x);
    }
    if (Inverse) pass(span, from, layers);
  }

  void pass(const Span& span, const Lane* from, int layers) const {
    layers == 3 ? pass<3>(span, from) : layers == 2 ? pass<2>(span, from) : pass<1>(span, from);
  }

  template <int Layers>
  void pass(const Span& span, const Lane* from) const {
    L::run([&] {
      const P p(tree_.modulus);
      const std::size_t size = tree_.length() >> span.layer, gap = size >> Layers;
      const Lane* const table = table_ + tree_.twiddles_at(Inverse);
      Lane* x = span.x;
      const Lane* in = from;
      for (std::size_t node = span.node, end = node + span.count; node != end;
           ++node, x += size - gap, in += size - gap) {
        const Lane* const twiddles[] = {table + 2 * node, table + (Layers > 1 ? 4 * node : 0),
                                        table + (Layers > 2 ? 8 * node : 0)};
        for (const Lane* const stop = x + gap; x != stop; x += lanes, in += lanes)
          Butterflies<P, Layers, Inverse>::template run<true>(p, x, Inverse ? x : in, gap, twiddles);
      }
    });
  }

  /// Transposes each group of as many pieces as there are lanes, and takes the last layers.
  void within_lanes([[maybe_unused]] const Span& span) const {
    if constexpr (lanes > 1) {
      L::run([&] {
        const P p(tree_.modulus);
        const auto degree = static_cast<std::size_t>(tree_.degree);
        const std::size_t size = degree * fan, gap = degree * lanes;
        const std::size_t first = span.node - (static_cast<std::size_t>(tree_.top) << span.layer);
        const Lane* table = table_ + tree_.lane_twiddles_at(Inverse) + 2 * (fan - 1) * first;
        alignas(V) Lane tile[max_looped_piece * fan * lanes];
        for (Lane *x = span.x, *const end = x + span.count * size; x != end; x += size * lanes) {
          const Lane* const twiddles[] = {table, table + 2 * lanes, table + (fan > 4 ? 6 * lanes : 0),
                                          table + (fan > 8 ? 14 * lanes : 0)};
          for (std::size_t j = 0; !Inverse && j != size; j += lanes)
            transpose(tile + j * lanes, lanes, x + j, size);
          for (std::size_t j = 0; j != gap; j += lanes) {
            Butterflies<P, lane_layers, Inverse>::template run<false>(
                p, (Inverse ? tile : x) + j, (Inverse ? x : tile) + j, gap, twiddles);
          }
          for (std::size_t j = 0; Inverse && j != size; j += lanes)
            transpose(x + j, size, tile + j * lanes, lanes);
          table += 2 * (fan - 1) * lanes;
        }
      });
    }
  }

  static POLYMUL_INLINE void transpose(Lane* to, std::size_t to_gap, const Lane* from, std::size_t from_gap) {
    transpose(to, to_gap, from, from_gap, std::make_index_sequence<lanes>());
  }

  template <std::size_t... Row>
  static POLYMUL_INLINE void transpose(Lane* to, std::size_t to_gap, const Lane* from, std::size_t from_gap,
                                       std::index_sequence<Row...> /*rows*/) {
    V rows[] = {L::load(from + Row * from_gap)...};
    L::transpose(rows);
    (L::store(to + Row * to_gap, rows[Row]), ...);
  }

  const Tree& tree_;
  const Lane* table_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
