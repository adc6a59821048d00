// The planner: tries each way to a product that the ring allows, and keeps the cheapest.
//
// The recipes come in families: transforms of f itself, transforms of an embedding, Toom's and Karatsuba's
// methods alone, and those of `SparseRoots`. Each ends in `try_own_modulus` or in `try_primes`, which give it
// to the shortlist to be priced.
#pragma once

#include <polymul/plan/named_steps.hpp>
#include <polymul/plan/sparse_roots.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

class Search {
 public:
  constexpr Search(const Job& job, const Target& target, const Request& request, int wanted)
      : list(job, request, wanted),
        job_(job),
        ring_(job.ring),
        request_(request),
        order_(roots_of_unity(ring_.q).order),
        whole_(2 * ring_.degree - 1) {
    if (const Message cause = refusal(); !cause.empty()) {
      list.note(cause);
      return;
    }
    for (const int bits : {16, 32}) {
      m_ = target.machine(bits);
      weights_ = &target.weights->of(bits);
      // Windows double an image.
      if (is_frugal(job, request)) {
        m_.windows = false;
        m_.line = 0;
      }
      bool fits = Zq{ring_.q, bits}.fits();
      for (const Int p : request.primes) fits = fits && Zq{p, bits}.fits();
      if (!fits) continue;
      if (request.has_steps) {
        try_named(job, request, m_, list);
      } else {
        try_recipes();
      }
    }
  }

  Shortlist list;

 private:
  constexpr Message refusal() const {
    if (!request_.refusal.empty()) return request_.refusal;
    for (int i = 0; i < request_.primes.size; ++i) {
      const Int p = request_.primes[i];
      if (p < 17 || p >= two_to(31) || !is_prime(p))
        return say("Switch needs primes from 17 to 2^31, and ", p, " is not one");
      for (int j = 0; j < i; ++j) {
        if (request_.primes[j] == p) return say("Switch names ", p, " twice");
      }
    }
    if (request_.embedding != 0 && request_.embedding < whole_) {
      return say("Embed<", request_.embedding, "> is too short for a product, which has ", whole_,
                 " coefficients");
    }
    return unless(request_.padding == 0 || request_.has_steps,
                  "Pad needs the steps that follow it to be named");
  }

  /// The cheap candidates come first, so that they can rule out the others early.
  constexpr void try_recipes() {
    if (request_.embedding != 0) {
      if (request_.embedding % m_.lanes != 0)
        return list.note(say("Embed<", request_.embedding, "> needs named steps, or a length that ", m_.lanes,
                             " divides"));
      return try_start(embedded_start(request_.embedding, request_.embedding_weight));
    }
    if (const Start own = own_start(ring_); own.degree != 0 && own.degree % m_.lanes == 0) try_start(own);
    const bool may_keep_q = request_.primes.size == 0 && (ring_.q % 2 != 0 || is_power_of_two(ring_.q));
    if (may_keep_q) {
      try_embeddings({}, order_, /*switched=*/false);
      for (int i = 0; i < catalog.size; ++i) {
        const Move& move = catalog.items[i];
        if (move.category != Category::cyclotomic || move.repeats == 0 || order_ % move.index != 0) continue;
        Recipe truncated{};
        truncated.add(i);
        try_embeddings(truncated, order_ / move.index, /*switched=*/false);
      }
      try_bilinear();
    }
    // Other primes can be chosen to have any power of two.
    try_embeddings({}, Int{4} * max_recorded_degree, /*switched=*/true);
    try_switched_tensors();
    if (!may_keep_q) return;
    // Such a recipe may get more steps, so it is judged as if they left a short base product.
    constexpr int short_base = 4;
    SparseRoots(job_, m_, order_)
        .for_each([&](const Recipe& recipe) { try_own_modulus(recipe, /*verify=*/true); },
                  [&](const Recipe& recipe) { return hopeless(recipe, 1, short_base); });
  }

  /// Calls `visit` with each number of pieces from `least` to `most` that divides `pool`, and that the
  /// catalog's prime radices can make from `count`.
  template <class Visit>
  static constexpr void for_each_count(Int pool, int least, int most, const Visit& visit, int count = 1,
                                       int from = 0) {
    while (from < catalog.size &&
           (catalog.items[from].category != Category::radix || !is_prime(catalog.items[from].parts)))
      ++from;
    if (from == catalog.size) return count >= least ? visit(count) : void();
    const Move& radix = catalog.items[from];
    for (int taken = 0; taken <= radix.repeats && count <= most && pool % count == 0;
         ++taken, count *= radix.parts)
      for_each_count(pool, least, most, visit, count, from + 1);
  }

  /// The longest piece that a transform may leave, without windows and with any.
  static constexpr int longest_plain_piece = 24;
  constexpr int longest_piece() const { return m_.windows ? max_window_degree : longest_plain_piece; }

  /// Ends a transform with a matrix if windows can multiply it. Returns false if its pieces are too long.
  constexpr bool choose_base(Recipe& recipe) const {
    const bool is_short = recipe.base_degree() <= longest_plain_piece;
    // The matrix is twice the size of the piece.
    if (takes_windows(m_, Form::toeplitz, recipe.base_degree()) && !(is_short && request_.least_memory))
      recipe.add(find_move(Category::matrix));
    return recipe.has_matrix || is_short;
  }

  /// Tries every depth of transform on one polynomial modulus.
  constexpr void try_start(const Start& start) {
    Recipe opened{start};
    const int index = start.cyclotomic_index();
    if (start.form != Form::binomial) {
      if (index == 0 || find_move(Category::cyclotomic, index) < 0) return;
      opened.add(find_move(Category::cyclotomic, index));
    }
    const int degree = opened.base_degree();
    const bool is_sign = absolute(start.weight) == 1;
    for_each_count(degree, divide_up(degree, longest_piece()), degree, [&](int pieces) {
      Recipe recipe = opened;
      recipe.cut_into(pieces);
      if (!choose_base(recipe)) return;
      const bool negates = start.weight == -1 && pieces % 2 == 0;
      const Int order = Int{pieces} * (index != 0 ? index : negates ? 2 : 1);
      // The order of the roots settles whether it applies, unless the weight needs a root of its own.
      const bool verify = !is_sign || (start.weight != 1 && order % 2 != 0);
      if (request_.primes.size == 0 && order_ % order == 0 && ring_.q % 2 != 0) {
        try_own_modulus(recipe, verify);
        try_tensor(recipe, /*switched=*/false);
      }
      // Small primes with roots of a large odd order are rare, and a degree with many twos does not need
      // them.
      if (is_sign && (pieces >> twos_in(pieces) <= 3 || degree % 32 != 0)) {
        try_primes(recipe, order);
        try_tensor(recipe, /*switched=*/true);
      }
    });
  }

  /// Where q - 1 has many small factors there are hundreds of embeddings, and to price them all would pass
  /// clang's limit on a constant expression. So they end after so many plans mod q. The count runs over both
  /// widths of lane, and what comes late is lost however good it is: 32-bit lanes first, then truncated
  /// transforms, then radix 7.
  static constexpr int most_priced = 200;

  /// Tries the transforms that hold the whole product, after any first step that `opened` has. Their number
  /// of pieces divides `pool`.
  constexpr void try_embeddings(const Recipe& opened, Int pool, bool switched) {
    const int least = divide_up(whole_, longest_piece() * opened.parts),
              most = larger(2 * whole_ / opened.parts, 1);
    const int longest = 3 * whole_ / 2 + 2 * m_.lanes;
    for_each_count(pool, least, most, [&](int pieces) {
      if (!switched && priced_ >= most_priced) return;
      const int all = pieces * opened.parts, shortest = round_up(whole_, lcm(all, m_.lanes));
      // A base degree whose coefficients can stay side by side, in pairs or in whole vectors, may pay for a
      // longer transform.
      const bool by_lane = m_.has(Primitive::extract), nearly_fills = 4 * shortest > 3 * all * m_.lanes;
      int tried = 0;
      for (const int together :
           {1, by_lane ? 1 : 2, by_lane || (m_.windows && nearly_fills) ? m_.lanes : 1}) {
        const int length = round_up(shortest, lcm(together * all, m_.lanes));
        if (length <= tried || length > longest) continue;
        tried = length;
        Recipe recipe = opened;
        recipe.start = embedded_start(length);
        recipe.cut_into(pieces);
        if (!choose_base(recipe)) continue;
        switched ? try_primes(recipe, pieces) : try_own_modulus(recipe);
        if (opened.parts == 1) try_tensor(recipe, switched);
      }
    });
  }

  /// Tries a cyclic transform again, with its first steps along the axes of a tensor product.
  constexpr void try_tensor(const Recipe& plain, bool switched) {
    if (plain.start.form != Form::binomial || plain.start.weight != 1 || is_power_of_two(plain.parts)) return;
    for (const int threes : {3, 9}) {
      Recipe recipe{plain.start};
      const int size = recipe.open_tensor(plain.parts, threes, most_permuted);
      if (size != 0 && plain.start.degree / m_.lanes % size == 0) {
        recipe.cut_into(plain.parts / size);
        if (recipe.parts == plain.parts && choose_base(recipe))
          switched ? try_primes(recipe, plain.parts) : try_own_modulus(recipe);
      }
      if (plain.parts % 9 != 0) break;
    }
  }

  /// Other primes can also have a small odd order. That pays only along an axis of its own, and only for a
  /// short base product at a length that wastes little.
  constexpr void try_switched_tensors() {
    constexpr int shortest_base = 3, longest_base = 8;
    for (const int odd : {3, 9}) {
      for (int pieces = 8 * odd; pieces * shortest_base <= whole_; pieces *= 2) {
        const int length = round_up(whole_, lcm(pieces, 8 * odd * m_.lanes));
        if (length <= pieces * longest_base && 8 * length <= 9 * whole_)
          try_tensor({.start = embedded_start(length), .parts = pieces}, /*switched=*/true);
      }
    }
  }

  /// Tries Toom's and Karatsuba's methods alone, on f's matrix if it has one, and otherwise on the whole
  /// product.
  constexpr void try_bilinear() {
    // Mod an odd q the sums need reductions, and transforms win from about this degree on.
    constexpr int longest_mod_odd = 256;
    const bool wraps = is_power_of_two(ring_.q);
    if (!wraps && ring_.degree > longest_mod_odd) return;
    Recipe recipe{};
    if (ring_.has_only(1) && !job_.symmetric &&
        (ring_.has_only(0) || gcd(ring_.coefficient(0), ring_.q) == 1))
      recipe.add(find_move(Category::matrix));
    try_layers(recipe, 0, 0, wraps ? m_.bits - floor_log2(ring_.q) : 0);
  }

  /// Tries a recipe, and then each with more layers from the catalog's `from` on, of which it has `taken`
  /// already. Layers of two parts are left to `try_halvings`.
  constexpr void try_layers(const Recipe& recipe, int from, int taken, int spare_bits) {
    constexpr int most_parts = 45;
    try_halvings(recipe);
    for (int i = from; i < catalog.size; ++i, taken = 0) {
      const Move& move = catalog.items[i];
      if (move.category != Category::bilinear || move.parts == 2 || taken == move.repeats) continue;
      if (move.lost_bits > spare_bits || recipe.parts * move.parts > most_parts) continue;
      Recipe longer = recipe;
      longer.add(i);
      try_layers(longer, i, taken + 1, spare_bits - move.lost_bits);
    }
  }

  /// The longest piece that halvings may leave.
  constexpr int longest_halved(const Recipe& recipe) const {
    constexpr int with_scalar_registers = 16, usual = 12;
    if (recipe.has_matrix && m_.windows) return max_window_degree;
    if (m_.scalar_registers > 0) return with_scalar_registers;
    const Zq z{list.own_modulus(m_), m_.bits};
    return z.wraps() && !m_.is_scalar() ? max_base_length(z) : usual;
  }

  /// Halves the pieces until the base product can take over, and tries that depth and the next two.
  constexpr void try_halvings(Recipe recipe) {
    constexpr int most_layers = 9;
    const int halving = find_size(Category::bilinear, 2);
    const int least = recipe.has_matrix ? matrix_length(ring_) : ring_.degree;
    const int longest = longest_halved(recipe);
    for (int depths = 0;
         depths < 3 && recipe.parts <= 2 * least && recipe.moves.size < most_layers + recipe.has_matrix;
         recipe.add(halving)) {
      if (least > recipe.parts * longest) continue;
      ++depths;
      try_paddings(recipe, least);
    }
  }

  /// Tries the least padding, and a little more where that suits the base product.
  constexpr void try_paddings(Recipe& recipe, int least) {
    const int unit = lcm(recipe.parts, m_.lanes), shortest = round_up(least, unit);
    const int longest = shortest + smaller(shortest / 8, 2 * unit) / unit * unit;
    const auto pad_to = [&](int length) {
      recipe.start = recipe.has_matrix ? matrix_start(ring_, length) : padded_start(length);
      try_own_modulus(recipe);
    };
    for (int length = shortest; length <= longest; length += unit) {
      if (length == shortest || length / recipe.parts % 4 == 0) pad_to(length);
    }
    const int for_windows = round_up(least, recipe.parts * m_.lanes);
    if (recipe.has_matrix && m_.windows && for_windows > longest && 2 * for_windows <= 3 * least)
      pad_to(for_windows);
  }

  /// True if a recipe would be too slow in so many channels, even if it took only a few sums for each layer
  /// and for each term of its base products, and even if further steps left those no longer than
  /// `longest_base`.
  constexpr bool hopeless(const Recipe& recipe, int channels, int longest_base = max_window_degree) const {
    const Int layer = m_.has(Primitive::mul_nearest) ? 2 : 3;
    const Int term = recipe.start.pads() || is_power_of_two(ring_.q) || m_.packed ? 1 : 2;
    const Int layers = (job_.forwards + 1) * floor_log2(recipe.parts) * (recipe.doublings > 0 ? 2 : layer);
    const Int sums = (layers + job_.count * smaller(recipe.base_degree(), longest_base) * term)
                     << recipe.doublings;
    return list.beats(sums * m_.cost_of(Primitive::add) * channels * (recipe.start.degree / m_.lanes));
  }

  /// Tries a recipe mod q. It is known to apply, unless `verify`.
  constexpr void try_own_modulus(const Recipe& recipe, bool verify = false) {
    if (hopeless(recipe, 1)) return;
    ++priced_;
    list.offer(m_, *weights_, recipe, {{list.own_modulus(m_)}, 1}, /*switched=*/false, verify);
  }

  /// Tries the fewest primes that have roots of the given order, and one more, since smaller primes reduce
  /// less.
  constexpr void try_primes(const Recipe& recipe, Int order) {
    if (request_.primes.size > 0)
      return list.offer(m_, *weights_, recipe, request_.primes, /*switched=*/true, /*verify=*/true);
    const ProductBound bound = product_bound(job_, recipe.start);
    const int bits = floor_log2(bound.term) + floor_log2(bound.terms * job_.count) + 1;
    bool is_second = false;
    for (int count = divide_up(bits + 1, m_.bits - 1); count <= max_channels && !hopeless(recipe, count);
         ++count) {
      Primes primes = find_primes(bound, job_.count, count, order, m_.bits);
      if (primes.size == 0) continue;
      // Under a single prime with some room, a lazily reduced result is already the true integer.
      if (count == 1 && primes[0] > two_to(15) && primes[0] < two_to(m_.bits - 6))
        primes = find_primes({bound.term, bound.terms * 3 / 2}, job_.count, 1, order, m_.bits);
      list.offer(m_, *weights_, recipe, primes, /*switched=*/true, /*verify=*/false);
      // Primes that leave three bits of the lane free are small enough.
      if (primes.back() < two_to(m_.bits - 3) || is_second) return;
      is_second = true;
    }
  }

  const Job& job_;
  const Quotient& ring_;
  const Request& request_;
  Int order_;  ///< Of the roots of unity mod q.
  int whole_;  ///< The length of a product.
  Machine m_{};
  const CostTerms* weights_ = nullptr;
  int priced_ = 0;
};

/// Returns the plan that was requested, or else one that holds only a refusal.
constexpr Plan choose_plan(const Job& job, const Target& target, const Request& request = {}) {
  const Search search(job, target, request, request.rank + 1);
  const Shortlist& list = search.list;
  if (list.plans.size > request.rank) return list.plans[request.rank];
  if (request.frugal) {
    Request any = request;
    any.frugal = false;
    return choose_plan(job, target, any);
  }
  Plan none{};
  none.refusal = list.plans.size == 0 ? list.cause
                                      : say("there is no runner-up ", request.rank, ": the planner found ",
                                            list.plans.size, " in all");
  return none;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
