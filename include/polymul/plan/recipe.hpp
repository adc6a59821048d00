// The chains of blocks that the planner considers, in a form that is cheap to enumerate and to price.
#pragma once

#include <polymul/fft/good_thomas.hpp>
#include <polymul/plan/catalog.hpp>
#include <polymul/plan/plan.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// True if move i is the last along an axis of a tensor product.
constexpr bool ends_axis(const Moves& moves, int i) {
  return i < moves.tensored && (i + 1 == moves.tensored || moves[i + 1] != moves[i]);
}

/// A start, and moves from the catalog. Transforms come first, then any that need no root of unity.
struct Recipe {
  Start start;
  Moves moves{};
  int parts = 1;      ///< What they divide the degree by.
  int doublings = 0;  ///< How often their chunks double the data,
  int lost_bits = 0;  ///< and the bits that they lose mod a power of two.
  bool has_matrix = false;
  bool has_trinomials = false;

  constexpr int base_degree() const { return start.degree / parts; }
  constexpr Form base_form() const {
    if (has_matrix || has_trinomials) return has_matrix ? Form::toeplitz : Form::trinomial;
    return start.form == Form::whole ? Form::whole : Form::binomial;
  }

  constexpr void add(int index) {
    const Move& move = catalog.items[index];
    moves.push(index);
    parts *= move.parts;
    lost_bits += move.lost_bits;
    doublings += move.category == Category::chunks ? 1 : 0;
    has_matrix = has_matrix || move.category == Category::matrix;
    has_trinomials = has_trinomials || move.category == Category::trinomial;
  }

  constexpr Recipe with(int index) const {
    Recipe longer = *this;
    longer.add(index);
    return longer;
  }

  /// Starts a cyclic transform of so many pieces with a tensor product, which has an axis for each prime.
  /// Only an axis's first layers gain by it, so the rest are left to `cut_into`. Returns its size, or 0 if it
  /// would be no more than one step, or more than `most`. The axis of threes has at most `most_threes`
  /// points.
  constexpr int open_tensor(int pieces, int most_threes, int most) {
    const int threes = static_cast<int>(gcd(pieces, most_threes));
    const int other = pieces % 5 == 0 ? 5 : pieces % 7 == 0 ? 7 : 1;
    int twos = static_cast<int>(gcd(pieces, 8));
    while (twos > 1 && twos * threes * other > most) twos /= 2;
    const int size = twos * threes * other;
    if (size > most || size <= 6 || size == twos || size == threes || size == other) return 0;
    // One halving shares a pass with the next axis. More fill one of their own.
    for (const int radix : {twos == 2 ? 2 : 1, threes, other}) {
      if (radix > 1) add(find_size(Category::radix, radix));
    }
    while (parts < size) add(find_size(Category::radix, 2));
    moves.tensored = moves.size;
    return size;
  }

  /// Adds radices that cut each piece into so many.
  constexpr void cut_into(int pieces) {
    for (int i = 0; pieces > 1 && i < catalog.size; ++i) {
      const Move& move = catalog.items[i];
      if (move.category != Category::radix) continue;
      for (int taken = 0; taken < move.repeats && pieces % move.parts == 0; ++taken, pieces /= move.parts)
        add(i);
    }
  }

  constexpr Steps steps() const {
    Steps steps{};
    if (moves.tensored > 0) steps.push({&block_of<GoodThomas>, {}});
    int sizes[3] = {1, 1, 1};
    for (int i = 0, axis = 0; i < moves.size; ++i) {
      const Move& move = catalog.items[moves[i]];
      steps.push(move.step());
      move.push_rest(steps, move.arguments);
      if (i >= moves.tensored) continue;
      sizes[axis] *= move.parts;
      if (ends_axis(moves, i))
        steps.push({&block_of<GoodThomasAxis>, {sizes[axis++], i + 1 == moves.tensored ? 1 : 0, 0}});
    }
    if (moves.tensored > 0) steps[0].arguments = {sizes[0], sizes[1], sizes[2] > 1 ? sizes[2] : 0};
    return steps;
  }
};

/// Returns f as a start, or one of degree 0 if no block starts from it.
constexpr Start own_start(const Quotient& ring) {
  const int n = ring.degree;
  if (ring.has_only(0))
    return {.form = Form::binomial, .degree = n, .weight = ring.coefficient(0), .embedded = false};
  if (n % 2 == 0 && ring.has_only(n / 2)) {
    return {.form = Form::trinomial,
            .degree = n,
            .weight = ring.coefficient(0),
            .embedded = false,
            .linear = ring.coefficient(n / 2)};
  }
  if (const int p = ring.cyclotomic_prime(); p != 0)
    return {.form = Form::cyclotomic, .degree = n, .weight = 1, .embedded = false, .size = p};
  return {};
}

/// Returns the start for a Toeplitz matrix of the given length. Needs f = x^n - ax - b.
constexpr Start matrix_start(const Quotient& ring, int length) {
  if (length == ring.degree && ring.has_only(0)) return own_start(ring);
  return {.form = Form::quotient,
          .degree = length,
          .weight = ring.coefficient(0),
          .embedded = false,
          .size = ring.degree,
          .linear = ring.degree > 1 ? ring.coefficient(1) : 0};
}

/// The least length of that matrix.
constexpr int matrix_length(const Quotient& ring) { return ring.degree + (ring.has_only(0) ? 0 : 1); }

}  // namespace polymul::detail::inline POLYMUL_ISA
