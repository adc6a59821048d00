// The recipes for a q whose roots of unity run out before the pieces are short: chunks, strides, trinomials,
// and Karatsuba's method after a transform.
#pragma once

#include <polymul/plan/recipe.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Needs an odd q, or a power of two. A recipe may still lack a root, which its layout shows.
class SparseRoots {
 public:
  constexpr SparseRoots(const Job& job, const Machine& m, Int order)
      : job_(job), q_(job.ring.q), m_(m), order_(order) {}

  /// Calls `visit` with each recipe, but goes no further from one that is `hopeless`.
  template <class Visit, class Hopeless>
  constexpr void for_each(const Visit& visit, const Hopeless& hopeless) const {
    const auto go_on = [&](const Recipe& recipe, int sign) { finish(recipe, sign, visit, hopeless); };
    const Start own = own_start(job_.ring);
    if (own.degree != 0 && own.form == Form::binomial && own.degree % m_.lanes == 0) {
      const int sign = binomial_sign(job_.ring);
      if (sign == 0) return;
      go_on({own}, sign);
      for_each_stride(own, [&](const Recipe& recipe) { go_on(recipe, sign); });
      return after_transform(own, gcd(own.degree, sign == 1 || order_ % 2 != 0 ? order_ : order_ / 2), go_on);
    }
    const int whole = 2 * job_.ring.degree - 1;
    const auto embedding = [&](int unit) { return embedded_start(round_up(whole, unit)); };
    for (int i = 0; i < catalog.size; ++i) {
      const Move& move = catalog.items[i];
      if (move.category != Category::chunks || move.transposes) continue;
      const Start start = embedding(move.points * larger(m_.lanes, move.arguments.first / 4));
      if (2 * start.degree <= 3 * whole && fits(move, {start})) go_on(Recipe{start}.with(i), -1);
    }
    const Int pieces = gcd(order_, largest_transform);
    const Start start = embedding(static_cast<int>(pieces) * larger(m_.lanes, 8));
    if (2 * start.degree <= 3 * whole) after_transform(start, pieces, go_on);
  }

 private:
  /// A short piece is cut no further, and one up to the longest may be left to the base product.
  static constexpr int short_piece = 8, longest_piece = 24;
  /// What the catalog's radices are tried to: 2^4·3^2·5.
  static constexpr Int largest_transform = 720;

  constexpr bool fits(const Move& move, const Recipe& recipe) const {
    return !is_power_of_two(q_) || floor_log2(q_) + recipe.lost_bits + move.lost_bits <= m_.bits;
  }

  /// Chunks must be whole vectors. A transposition moves single coefficients, unless each lane has a piece.
  constexpr bool suits_lanes(const Move& move, const Recipe& recipe) const {
    if (!move.transposes) return recipe.base_degree() / move.points % m_.lanes == 0;
    return m_.lanes <= 2 || (recipe.doublings > 0 && 2 * recipe.parts % m_.lanes == 0);
  }

  /// Takes the deepest transform that there is, if that leaves long pieces.
  template <class GoOn>
  constexpr void after_transform(const Start& start, Int pool, const GoOn& go_on) const {
    Recipe recipe{start};
    recipe.cut_into(static_cast<int>(pool));
    if (q_ % 2 != 0 && recipe.parts > 1 && recipe.base_degree() > 2 * short_piece) go_on(recipe, 0);
  }

  template <class Visit>
  constexpr void for_each_stride(const Start& start, const Visit& visit) const {
    for (int i = 0; i < catalog.size; ++i) {
      if (catalog.items[i].category != Category::stride) continue;
      const int parts = catalog.items[i].arguments.first, toom = find_size(Category::bilinear, parts);
      if (start.degree % (parts * m_.lanes) == 0 && fits(catalog.items[toom], {start}))
        visit(Recipe{start}.with(i).with(toom));
    }
  }

  /// Tries each way on from pieces mod x^m - sign, or from any binomials if the sign is 0.
  template <class Visit, class Hopeless>
  constexpr void finish(const Recipe& recipe, int sign, const Visit& visit, const Hopeless& hopeless) const {
    if (hopeless(recipe)) return;
    const int degree = recipe.base_degree();
    if (recipe.parts > 1 && sign != 0 && degree <= longest_piece) visit(recipe);
    if (degree <= short_piece) return;
    // From the ring itself, matrices are among the bilinear recipes.
    if (recipe.parts > 1 && !job_.symmetric) by_halves(recipe.with(find_move(Category::matrix)), visit);
    if (q_ % 4 == 3 && (sign != 0 || (recipe.parts % 2 != 0 && degree <= Twist::longest)))
      by_trinomials(sign != 0 ? recipe : recipe.with(find_move(Category::twist)), visit);
    if (sign == 0 || recipe.doublings == 2) return;
    // Of each kind of chunks, only the most that fit.
    bool taken[2] = {};
    for (int i = 0; i < catalog.size; ++i) {
      const Move& move = catalog.items[i];
      if (move.category != Category::chunks || move.block->opening != Opening::modulus) continue;
      const int size = move.arguments.first, unit = move.transposes ? size : sign == 1 ? size / 4 : size / 2;
      if (taken[move.transposes ? 1 : 0] || (move.transposes ? sign != -1 : recipe.doublings > 0)) continue;
      if (degree % (size * unit) != 0 || !fits(move, recipe) || !suits_lanes(move, recipe)) continue;
      taken[move.transposes ? 1 : 0] = true;
      finish(recipe.with(i), -1, visit, hopeless);
    }
  }

  /// Tries the first two depths of Karatsuba's method that leave short enough a matrix.
  template <class Visit>
  constexpr void by_halves(Recipe recipe, const Visit& visit) const {
    constexpr int most_layers = 5;
    for (int layer = 0, tried = 0; layer < most_layers && tried < 2 && recipe.base_degree() % 2 == 0;
         ++layer) {
      recipe.add(find_size(Category::bilinear, 2));
      if (recipe.base_degree() > longest_piece) continue;
      visit(recipe);
      ++tried;
    }
  }

  /// x^m + 1 has a layer for each factor 2 of (q + 1)/2, and x^m - 1 has one more.
  template <class Visit>
  constexpr void by_trinomials(Recipe recipe, const Visit& visit) const {
    const int most = smaller(twos_in(q_ + 1), max_trinomial_levels);
    for (int layer = 0; layer < most && recipe.base_degree() % 4 == 0; ++layer) {
      recipe.add(find_move(Category::trinomial));
      if (recipe.base_degree() <= longest_piece) visit(recipe);
    }
  }

  const Job& job_;
  Int q_;
  const Machine& m_;
  Int order_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
