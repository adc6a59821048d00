// The factors of x^n ± 1 that radix-2 layers make, and the table of their twiddles.
//
// Node i stands for x^2m - T(i)², and splits into x^m - T(i) and x^m + T(i), which are nodes 2i and 2i + 1.
// T(i) is the product, over each bit b of i, of a root of unity of order 2^(b + 2). So x^n - 1 is node 0, and
// x^n + 1 is node 1.
#pragma once

#include <cstddef>
#include <initializer_list>

#include <polymul/arith/binary_root.hpp>
#include <polymul/simd/looped_method.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr int max_looped_piece = 8;

/// The stack in which a transform turns a square of vectors, for each coefficient of the longest piece.
constexpr std::size_t tile_bytes(int lanes, int bits) {
  return static_cast<std::size_t>(max_looped_piece * lanes * bits / 8) << lane_layers_of(lanes, bits);
}

struct Tree {
  OddModulus modulus;
  BinaryRoot root;  ///< Needs `twos` ≥ `layers` + `top`.
  int top;          ///< The node that it starts from.
  int layers;
  int degree;  ///< Of a piece after them.
  int lanes;
  int lane_layers;  ///< `LoopedMethod` says what these need of the layers and the degree.
  /// Its table is that of a tree with so many more layers. Those from node 0 have their twiddles in common.
  int dropped_layers = 0;

  constexpr std::size_t pieces() const { return std::size_t{1} << layers; }
  constexpr std::size_t length() const { return pieces() * static_cast<std::size_t>(degree); }

  /// These layers work on whole vectors. Then each lane takes a piece of its own, for the others.
  constexpr int vector_layers() const { return layers - lane_layers; }

  // The table has two lanes for each constant. Each direction has the twiddles of the vector layers by node,
  // and then those of the lane layers, as vectors in the order of their use. The pieces' weights follow,
  // likewise.
  constexpr std::size_t twiddles_at(bool inverse) const { return inverse ? 2 * table_pieces() : 0; }
  constexpr std::size_t lane_twiddles_at(bool inverse) const {
    return twiddles_at(inverse) + (2 * table_pieces() >> lane_layers);
  }
  constexpr std::size_t weights_at() const { return 4 * table_pieces(); }
  constexpr std::size_t table_lanes() const { return (degree > 1 ? 6 : 4) * table_pieces(); }
  constexpr std::size_t table_pieces() const { return pieces() << dropped_layers; }
};

/// Gives T(i), or its inverse, at the cost of two products. Needs i < 2^`index_bits`.
class Twiddles {
 public:
  static constexpr int index_bits = 18;

  Twiddles(const Tree& tree, bool inverse) : m_(tree.modulus.wide) {
    Word64 root = tree.root.value, of_bit[index_bits] = {};
    if (inverse) {
      // The power 2^twos - 1.
      Word64 square = root;
      for (int i = 1; i < tree.root.twos; ++i) {
        square = m_.multiply(square, square);
        root = m_.multiply(root, square);
      }
    }
    for (int bit = tree.root.twos - 2; bit >= 0; --bit, root = m_.multiply(root, root)) {
      if (bit < index_bits) of_bit[bit] = root;
    }
    for (int d = 0; d < 3; ++d) {
      of_digit_[d][0] = 1;
      for (int i = 1; i < 1 << digit_bits; ++i)
        of_digit_[d][i] = m_.multiply(of_digit_[d][i & (i - 1)], of_bit[d * digit_bits + twos_in(i)]);
    }
  }

  Word64 operator()(std::size_t i) const {
    constexpr std::size_t mask = (1 << digit_bits) - 1;
    return m_.multiply(m_.multiply(of_digit_[0][i & mask], of_digit_[1][i >> digit_bits & mask]),
                       of_digit_[2][i >> 2 * digit_bits]);
  }

  /// Returns the w of a node's x^m - w.
  Word64 weight(std::size_t node) const {
    return node % 2 == 0 ? (*this)(node / 2) : m_.q - (*this)(node / 2);
  }

 private:
  static constexpr int digit_bits = index_bits / 3;
  WideModulus m_;
  Word64 of_digit_[3][1 << digit_bits];
};

/// Writes a tree's `table_lanes`, by a policy's `precompute`. One copy serves all policies.
template <class Lane>
__attribute__((noinline)) void fill_lanes(const Tree& tree, Lane* table,
                                          void (*precompute)(const OddModulus&, Word64, Lane*)) {
  const auto lanes = static_cast<std::size_t>(tree.lanes);
  const std::size_t count = std::size_t{1} << tree.vector_layers(),
                    first = static_cast<std::size_t>(tree.top) * count;
  const std::size_t last_fan = std::size_t{1} << tree.lane_layers;
  // Writes a vector for each of the `fan` descendants of each group of nodes.
  const auto write_vectors = [&](Lane* at, std::size_t group, std::size_t fan, const auto& constant) {
    for (std::size_t branch = 0; branch < fan; ++branch, at += 2 * lanes) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        Lane parts[2];
        precompute(tree.modulus, constant((first + group + lane) * fan + branch), parts);
        at[lane] = parts[0];
        at[lanes + lane] = parts[1];
      }
    }
    return at;
  };
  for (const bool inverse : {false, true}) {
    const Twiddles twiddle(tree, inverse);
    for (std::size_t node = 0; node < (first + count) / 2; ++node)
      precompute(tree.modulus, twiddle(node), table + tree.twiddles_at(inverse) + 2 * node);
    Lane *at = table + tree.lane_twiddles_at(inverse), *weights = table + tree.weights_at();
    for (std::size_t group = 0; group < count; group += lanes) {
      for (std::size_t fan = 1; fan < last_fan; fan *= 2) at = write_vectors(at, group, fan, twiddle);
      if (!inverse && tree.degree > 1)
        weights =
            write_vectors(weights, group, last_fan, [&](std::size_t node) { return twiddle.weight(node); });
    }
  }
}

template <class P>
void fill_table(const Tree& tree, typename P::Lane* table) {
  fill_lanes(tree, table, P::precompute);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
