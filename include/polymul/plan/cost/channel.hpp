// Counts the work of a recipe's steps under one modulus.
#pragma once

#include <polymul/plan/cost/base.hpp>
#include <polymul/plan/cost/mappings.hpp>
#include <polymul/plan/recipe.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// What one channel takes besides time.
struct ChannelSize {
  Int image_bytes;  ///< For each unit of a side's width.
  Int table_bytes;
};

/// Walks a recipe in one channel, and counts the work for one result of a job.
class ChannelCounter {
 public:
  constexpr ChannelCounter(const Machine& m, const Job& job, const Recipe& recipe, const Prices& prices,
                           bool switched, CostTerms& terms)
      : m_(m), job_(job), recipe_(recipe), p_(prices), switched_(switched), terms_(terms) {}

  constexpr ChannelSize run() {
    const int degree = recipe_.base_degree();
    const int all_exchanges = floor_log2(m_.lanes / base_lanes(m_, p_.z, recipe_.base_form(), degree));
    add_entry();
    if (recipe_.moves.tensored > 0) terms_.permutations += all_vectors() * (p_.load + p_.store) / 2;
    for (int i = 0; i < recipe_.moves.size; ++i) {
      const Move& move = catalog.items[recipe_.moves[i]];
      if (move.category == Category::matrix) {
        add_matrix(move);
      } else if (move.category == Category::chunks || move.category == Category::stride) {
        add_mappings(move);
      } else {
        add_step(move, all_exchanges);
      }
      if (ends_axis(recipe_.moves, i)) end_axis(i + 1 == recipe_.moves.tensored);
    }
    exchange(all_exchanges - grid_.exchanges);
    end_pass();
    const int spare_bits = m_.bits - floor_log2(job_.ring.q) - recipe_.lost_bits;
    const BaseCounter base(m_, p_, job_, form_, degree, m_.lanes >> grid_.exchanges, spare_bits,
                           is_signed_ && grid_.rows > 1);
    add_way_back(base.add_to(terms_, grid_.rows, left_, right_));
    return {Int{grid_.vectors()} * m_.vector_bytes(), table_lanes_ * m_.lane_bytes()};
  }

 private:
  /// Sums what each side's transform takes, over those for one result. A job counts its right operands in
  /// halves.
  constexpr Int over_sides(Int left, Int right, Int result) const {
    const Int left_share = 2 * job_.forwards - job_.right_share;
    return (left_share * left + job_.right_share * right) / 2 + result;
  }

  constexpr bool has_double_width() const { return form_ != Form::binomial && form_ != Form::trinomial; }
  constexpr Int vectors_of(Side side) const { return Int{grid_.vectors()} * width_of(form_, side); }
  constexpr Int all_vectors() const {
    return over_sides(vectors_of(Side::left), vectors_of(Side::right), vectors_of(Side::result));
  }

  /// Reading the operands, and scaling the result.
  constexpr void add_entry() {
    const Int stored = divide_up(job_.ring.degree, m_.lanes), q = job_.ring.q;
    const auto size = [&](const Operand& operand) {
      return operand.centered ? operand.bound : switched_ ? q / 2 : smaller(q, p_.limit);
    };
    left_ = size(job_.left);
    right_ = size(job_.right);
    terms_.passes += job_.forwards * stored * p_.load + vectors_of(Side::result) * p_.store;
    terms_.scaling += vectors_of(Side::result) * (p_.z.wraps() ? p_.sum : p_.product);
    if (!switched_) return;
    // Other primes must see centered coefficients.
    const Int lift = is_power_of_two(q) ? 2 * p_.sum : 2 * p_.sum + m_.cost_of(Primitive::greater);
    terms_.lifts += stored * lift * over_sides(job_.left.centered ? 0 : 1, job_.right.centered ? 0 : 1, 0);
  }

  constexpr void add_step(const Move& move, int all_exchanges) {
    const int exchanges = grid_.exchanges_for(move.geometry(), all_exchanges);
    exchange(exchanges);
    // A step that follows an exchange shares its pass only if a whole row fits the tile.
    if (exchanges > 0 && grid_.column_count > m_.tile + m_.tile / 4) add_extra_pass();
    join_pass(move);
    if (move.category == Category::bilinear) {
      add_bilinear(move);
    } else if (move.category == Category::twist || move.category == Category::trinomial) {
      add_twist_or_trinomials(move);
    } else {
      add_transform(move);
    }
    grid_ = grid_.split(move.geometry());
  }

  /// The next axis of a tensor product is cyclic again.
  constexpr void end_axis(bool is_last) {
    has_ones_ = !is_last;
    axis_rows_ = 1;
  }

  /// Chunks and strides.
  constexpr void add_mappings(const Move& move) {
    const bool transposes = move.transposes;
    if (transposes && grid_.rows % m_.lanes == 0) exchange(floor_log2(m_.lanes) - grid_.exchanges);
    const Geometry g = move.geometry();
    const int chunks = grid_.rows * g.pieces;
    const MappingCounter counter(m_, p_, grid_.rows, grid_.column_count * g.pieces / g.parts,
                                 m_.lanes >> grid_.exchanges,
                                 transposes ? max_recorded_degree : g.pieces * move.arguments.first / 2);
    terms_.slices += (job_.forwards + 2) * (transposes ? counter.transposing() : counter.gathering(1));
    terms_.shift_moves += Int{grid_.vectors()} * (2 * p_.load + p_.store + p_.sum);
    if (move.category == Category::stride) {
      form_ = Form::strided;
      return;
    }
    const auto layers = [&](Side side) { return move.work(move.arguments, form_, side).sums; };
    Int product = p_.z.wraps() ? 0 : p_.after_product(p_.limit);
    counter.add_layers(terms_, 2 * job_.forwards - job_.right_share, layers(Side::left), chunks, left_);
    counter.add_layers(terms_, job_.right_share, layers(Side::right), chunks, right_);
    counter.add_layers(terms_, 2, layers(Side::result), chunks, product);
    grid_ = {chunks, larger(grid_.column_count / g.parts, 1), grid_.exchanges};
    is_signed_ = true;
    has_ones_ = false;
    tile_ = 0;
  }

  constexpr void add_twist_or_trinomials(const Move& move) {
    const Work work = move.work(move.arguments, form_, Side::left);
    const bool twists = move.category == Category::twist;
    const Int applications = grid_.vectors() / (twists ? 1 : 4), sides = job_.forwards + 1;
    const Int each = work.products * p_.product + work.sums * p_.sum;
    terms_.forward_steps += job_.forwards * applications * each;
    terms_.inverse_steps += applications * each;
    terms_.twiddle_loads += sides * applications * work.products * 2 * p_.load;
    if (twists) {
      left_ = right_ = p_.after_product(left_);
    } else {
      form_ = Form::trinomial;
      add_reductions(2, 3 * applications, applications * work.sums);
    }
  }

  /// A pass takes steps for as long as its values fit a tile, as `largest_tile` decides.
  constexpr void join_pass(const Move& move) {
    const int growth = move.category == Category::trinomial && tile_ == 1 ? 4 : move.geometry().pieces;
    const int width = has_double_width() ? 2 : 1;
    int most = m_.tile + m_.tile / (p_.z.wraps() ? 2 : 4);
    if (has_ones_ && recipe_.moves.tensored > 0) most = larger(most, least_linked);
    if (tile_ == 0 || (tile_ > 1 && tile_ * growth * width > most)) {
      end_pass();
      terms_.passes += all_vectors() * (p_.load + p_.store) / 2;
      tile_ = 1;
    }
    tile_ *= growth;
  }

  /// The values of a pass go to memory, and so do those that find no register meanwhile.
  constexpr void end_pass() {
    if (tile_ == 0) return;
    const int values = tile_ * (has_double_width() ? 2 : 1), room = m_.value_registers() * 2 / 3;
    const Int moves = all_vectors() * (p_.load + p_.store) / 2;
    terms_.passes += moves;
    terms_.spills += 2 * moves * larger(values - room, 0) / values * floor_log2(values) / 2;
    terms_.rounds += all_vectors() * m_.loop / larger(values, m_.unroll / 2);
    terms_.start_ups += (job_.forwards + 1) * (m_.loop + m_.call);
  }

  constexpr void add_extra_pass() {
    terms_.extra_passes += all_vectors() * (p_.load + p_.store) + (job_.forwards + 1) * m_.call;
  }

  constexpr void exchange(int count) {
    if (count <= 0) return;
    if (grid_.rows % (1 << count) != 0) add_extra_pass();  // It pads the rows.
    grid_ = grid_.padded_for(count).exchanged(count);
    terms_.exchanges += all_vectors() * count * p_.shuffle;
    // Rows that come from different iterations cannot be zipped in the same pass.
    if (larger(tile_, 1) % (1 << count) != 0 && grid_.exchanges > 0)
      terms_.passes += all_vectors() * (p_.load + p_.store) * divide_up(count, floor_log2(m_.tile)) / 2;
  }

  constexpr void add_matrix(const Move& move) {
    const Start& start = recipe_.start;
    const Int vectors = Int{job_.right_share} * grid_.vectors() / 2;
    const bool is_sign = absolute(start.weight) == 1;
    if (start.form == Form::quotient) {
      // A mapping reads two vectors of diagonals from so many shifted copies of the operand.
      const int copies = start.linear != 0 ? 4 : is_sign ? 1 : 2;
      terms_.start_ups += (job_.right_share + (start.linear != 0 ? 1 : 0)) * (m_.loop + m_.call);
      if (copies > 1 && !p_.z.wraps())
        terms_.evaluation_reductions += 2 * vectors * (copies - 1) * p_.add_run(right_, right_, copies / 2);
      const bool in_code = copies == 1 && 2 * grid_.column_count <= most_mapped(p_.z);
      terms_.matrix +=
          2 * vectors * ((in_code ? p_.load : copies * (2 * p_.load + p_.low + p_.sum)) + p_.store);
      if (!is_sign || absolute(start.linear) > 1)
        terms_.forward_steps += 2 * vectors * (copies - 1) * p_.product;
      if (start.linear != 0)
        terms_.matrix += Int{grid_.vectors()} * (2 * (2 * p_.load + p_.low + p_.sum) + p_.store);
    } else if (!is_signed_ && (grid_.rows > 1 || grid_.exchanges > 0 || !is_sign)) {
      terms_.forward_steps += vectors * move.work(move.arguments, form_, Side::right).products * p_.product;
    }
    if (!p_.z.wraps() && !is_signed_ && (!is_sign || grid_.rows > 1))
      right_ = larger(right_, p_.after_product(right_));
    form_ = Form::toeplitz;
  }

  constexpr void add_transform(const Move& move) {
    const int r = move.parts;
    const Work work = move.work(move.arguments, form_, Side::left);
    const Int applications = grid_.vectors() / r, sides = job_.forwards + 1;
    const bool is_first = grid_.rows == 1 && grid_.exchanges == 0;
    // In a cyclic ring's first pass, or an axis's, the first piece's twiddles are known to be 1.
    has_ones_ = has_ones_ && move.category == Category::radix && tile_ % (axis_rows_ * r) == 0 &&
                grid_.exchanges == 0;
    const Int twiddled_rows =
        move.category != Category::radix ? 0 : grid_.rows - (has_ones_ ? grid_.rows / axis_rows_ : 0);
    axis_rows_ *= r;
    const Int twiddles = applications * (r - 1) * twiddled_rows / grid_.rows;
    const Int products = applications * work.products * p_.multiple(p_.z.q / 4) + twiddles * p_.product,
              sums = applications * work.sums * p_.sum;

    // The upper half of an embedded operand is zero. Barrett's three products on a shifted operand save a
    // sum.
    const Int spared = is_first && recipe_.start.embedded         ? 2 * (r / 2)
                       : r == 2 && m_.has(Primitive::mul_nearest) ? 1
                                                                  : 0;
    terms_.forward_steps += job_.forwards * (products + sums - applications * spared * p_.sum);
    terms_.inverse_steps += products + sums;
    if (r > 5) terms_.large_radices += sides * sums;
    terms_.broad_steps += sides * applications *
                          (work.terms * (p_.term + (m_.pools_literals ? 0 : p_.load)) +
                           work.totals * (p_.total + 2 * p_.shuffle));
    if (grid_.column_count == r || grid_.exchanges > 0)
      terms_.twiddle_loads += sides * twiddles * 2 * p_.load;
    // A twiddle has two parts, and is kept for each direction.
    if (move.category == Category::radix)
      table_lanes_ +=
          Int{2} * 2 * (r - 1) * grid_.rows * (grid_.exchanges > 0 ? m_.lanes : m_.broadcast_width);
    add_reductions(r, applications, applications * work.sums);
  }

  /// Going forward, one value of each application meets no twiddle, and grows. Going back, their sum does.
  constexpr void add_reductions(int radix, Int applications, Int sums) {
    if (p_.z.wraps()) return;
    const Int twiddled = p_.after_product(left_);
    const int run = smaller(radix - 1, 3);
    if (radix == 2) {
      terms_.forward_reductions += job_.forwards * applications * p_.add(left_, twiddled);
    } else {
      if (left_ > p_.limit / 2) terms_.forward_reductions += job_.forwards * applications * p_.tidy(left_);
      terms_.odd_reductions += job_.forwards * sums / 2 * p_.add_run(left_, twiddled, run);
    }
    right_ = left_;
    // Half the values come fresh from a product, and a quarter are sums of two such. Few have grown further.
    const Int fresh = p_.after_product(smaller(2 * p_.z.q, p_.limit));
    Int once = fresh;
    const Int first = p_.add_run(once, fresh, run);
    Int twice = once;
    const Int second = p_.add(twice, once);
    (radix == 2 ? terms_.inverse_reductions : terms_.odd_reductions) += sums / 2 * (first + second) / 2;
    if (second == 0) terms_.inverse_outliers += sums * p_.reduction * twice / p_.limit;
    last_radix_sums_ = sums;
  }

  constexpr void add_bilinear(const Move& move) {
    const Int applications = grid_.vectors() / move.parts;
    const Work left = move.work(move.arguments, form_, Side::left),
               right = move.work(move.arguments, form_, Side::right),
               result = move.work(move.arguments, form_, Side::result);
    if (form_ == Form::strided) {
      form_ = Form::binomial;
      is_signed_ = true;
    }
    const Int sums = applications * over_sides(left.sums, right.sums, result.sums) * p_.sum;
    const Int multiple = p_.multiple(move.parts * move.parts);
    const Int products = applications * over_sides(left.products, right.products, result.products) * multiple;
    if (p_.z.wraps()) {
      terms_.wrapping_sums += sums;
      terms_.wrapping_multiples += products;
      return;
    }
    terms_.bilinear_sums += sums;
    terms_.bilinear_products += products;
    // A value at a point is a run of about so many sums.
    const int run = 2 * move.parts - 3;
    const Int each_left = p_.add_run(left_, left_, run), each_right = p_.add_run(right_, right_, run);
    terms_.evaluation_reductions +=
        applications * over_sides(left.sums * each_left, right.sums * each_right, 0);
    interpolations_.push(applications * result.sums);
  }

  /// The way back starts from the base product's results, of this magnitude.
  constexpr void add_way_back(Int magnitude) {
    if (p_.z.wraps()) return;
    Int sum = magnitude;
    terms_.inverse_entry += last_radix_sums_ / 2 * p_.add(sum, magnitude);
    for (int i = interpolations_.size - 1; i >= 0; --i)
      terms_.interpolation_reductions += interpolations_[i] * p_.add_run(magnitude, magnitude, 2);
  }

  const Machine& m_;
  const Job& job_;
  const Recipe& recipe_;
  const Prices& p_;
  bool switched_;
  CostTerms& terms_;
  Form form_ = recipe_.start.form == Form::whole ? Form::whole : Form::binomial;
  Grid grid_{1, recipe_.start.degree / m_.lanes, 0};
  int tile_ = 1;  ///< The values of an iteration of the pass so far, or 0 if mappings have just ended one.
  int axis_rows_ = 1;       ///< The rows that the steps have made since the ring was last cyclic.
  bool is_signed_ = false;  ///< True if chunks or a stride have left every piece mod x^m ± 1.
  bool has_ones_ = recipe_.start.weight == 1;  ///< True while the first piece's twiddles are known to be 1.
  Int left_ = 0, right_ = 0;                   ///< The magnitudes of the operands' values.
  Int table_lanes_ = 0;
  Int last_radix_sums_ = 0;
  List<Int, max_steps> interpolations_{};  ///< The sums of each bilinear step on the way back.
};

}  // namespace polymul::detail::inline POLYMUL_ISA
