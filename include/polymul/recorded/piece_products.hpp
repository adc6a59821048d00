// Records sums of products of a transformed domain's pieces, from their stored order to the same.
#pragma once

#include <polymul/recorded/piece_loop.hpp>
#include <polymul/recorded/pointwise.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// What the products of a domain have in common.
class PieceProducts {
 public:
  constexpr explicit PieceProducts(const Layout& layout)
      : layout_(layout),
        m_(layout.machine),
        degree_(layout.base_shape().degree),
        group_(m_, degree_, base_lanes(m_, layout.z(), Form::binomial, degree_)) {}

  /// Returns how many products one pass sums.
  constexpr int largest_sum() const { return largest_group(layout_.z(), products()); }

  /// False if a piece's first outputs could overwrite what its last ones need.
  constexpr bool works_in_place() const { return group_.length == 1 || group_.parting.size > 0; }

  /// True if it pays to make a factor of a right operand that several products share. Its first half holds
  /// the pieces apart, and its second a weighted copy of them.
  constexpr bool shares_factors() const { return has_weights(layout_); }

  constexpr int factor_bytes() const {
    const List<PieceSpan, 2> spans = piece_spans(layout_, group_, 1);
    return (spans.back().first + spans.back().trips) * 2 * group_.vectors() * m_.vector_bytes();
  }

  /// Records argument 0 = the factor of argument 1, which is stored as `operand` says. Lazy pieces are in the
  /// factor's first half already, and `lanes` holds them.
  constexpr void record_factor(Routine& routine, Order order, const Operand& operand, Range lanes) const {
    routine.machine = m_;
    const bool lazy = order == Order::lazy;
    const int unroll = (m_.fuses() ? 2 * m_.unroll : m_.tile) / (4 * group_.vectors());
    for (const PieceSpan& span : piece_spans(layout_, group_, unroll)) {
      PieceLoop loop(routine, layout_, group_, span);
      for (int g = 0; g < span.each && loop.exists(g, 0); ++g) {
        Value b[max_group_values] = {};
        load_right(loop, b, lazy ? 0 : 1, g, order, operand, lanes);
        for (int i = 0; i < group_.vectors(); ++i) {
          loop.site.row = g * group_.rows + i / group_.length;
          const auto keep = [&](Value value, bool weighted) {
            const Word word = loop.r.word(value);
            if (weighted || !lazy || group_.parting.size > 0)
              loop.e.store(in_factor(loop, 0, g, i, weighted), m_.lane(), word);
            routine.output = routine.output | loop.e.range(word);
          };
          const Value plain = lazy ? b[i] : b[i] * product_radix(m_, layout_.z());
          keep(plain, false);
          if (wraps(i))
            keep((is_pair() ? BaseProduct::weighted_pair : BaseProduct::weighted)(loop.site, plain), true);
        }
      }
      loop.e.finish();
    }
  }

  /// What a sum reads and writes.
  struct Sum {
    int count;
    Order order;      ///< Of the result and the right operands. The left ones are stored.
    Operand operand;  ///< How all that is stored is read,
    bool centered;    ///< and written.
    bool factors;     ///< True if the right operands are factors.
    Range lanes;      ///< Holds those, or the lazy operands.
    bool adds;        ///< True if one more argument is added. Needs a stored result.
  };

  /// Records argument 0 = Σ left[i]·right[i], where the pairs follow as arguments.
  constexpr void record_sum(Routine& routine, const Sum& sum) const {
    routine.machine = m_;
    const int unroll = (m_.fuses() ? m_.base_unroll : m_.tile / 2) / (products() * sum.count);
    for (const PieceSpan& span : piece_spans(layout_, group_, unroll)) {
      PieceLoop loop(routine, layout_, group_, span);
      for (int g = 0; g < span.each && loop.exists(g, 0); ++g) {
        Value c[max_group_values] = {};
        multiply_group(loop, g, sum, c);
        loop.join(c);
        for (int i = 0; sum.adds && i < group_.vectors(); ++i)
          c[i] = c[i] + loop.load(1 + 2 * sum.count, sum.operand, g, i);
        if (sum.order == Order::stored) loop.store(c, 0, sum.centered, g);
        for (int i = 0; sum.order == Order::lazy && i < group_.vectors() && loop.exists(g, i); ++i) {
          loop.e.store(loop.stored(0, g, i, m_.lane()), m_.lane(), loop.r.word(c[i]));
          routine.output = routine.output | loop.r.range(c[i]);
        }
      }
      loop.e.finish();
    }
  }

 private:
  constexpr int products() const { return group_.rows * base_products(degree_, group_.together, false); }

  constexpr bool is_pair() const { return degree_ == 2 && group_.together == 2; }

  /// A piece's constant term never wraps round.
  constexpr bool wraps(int i) const { return group_.together > 1 || i % group_.length != 0; }

  constexpr Address in_factor(PieceLoop& loop, int argument, int g, int i, bool weighted) const {
    const Address plain = loop.stored(argument, g, i, m_.lane());
    return {plain.stream, plain.offset + (weighted ? factor_bytes() / 2 : 0)};
  }

  constexpr void load_right(PieceLoop& loop, Value* b, int argument, int g, Order order,
                            const Operand& operand, Range lanes) const {
    if (order == Order::stored) return loop.load_apart(b, argument, operand, g);
    for (int i = 0; i < group_.vectors() && loop.exists(g, i); ++i)
      b[i] = loop.r.value(loop.e.load(loop.stored(argument, g, i, m_.lane()), m_.lane(), lanes));
    loop.part(b);
  }

  /// Gives a group of the sum, with its pieces apart. Only a lazy one keeps the products' stray factor.
  constexpr void multiply_group(PieceLoop& loop, int g, const Sum& sum, Value* c) const {
    const int vectors = group_.vectors(), length = group_.length;
    // Removing that factor from the operand, and not from the result, shortens the longest chain, and also
    // reduces the operand.
    const Int radix = sum.order == Order::stored && !sum.factors ? product_radix(m_, layout_.z()) : 1;
    const bool scales_first = sum.count == 1;
    const Buffer<Value> operands(Int{3} * vectors * sum.count);
    for (int row = 0; row < group_.rows; ++row) {
      loop.site.row = g * group_.rows + row;
      BaseProduct product(loop.site, length, group_.together, sum.count);
      for (int term = 0, at = row * length; term < sum.count; ++term) {
        Value *const a = operands.data + Int{3} * vectors * term, *const b = a + vectors,
                     *const wrapped = b + vectors;
        const auto factor = [&](int i, bool weighted) {
          return loop.r.value(
              loop.e.load(in_factor(loop, 2 * term + 2, g, i, weighted), m_.lane(), sum.lanes));
        };
        if (row == 0) loop.load_apart(a, 2 * term + 1, sum.operand, g);
        if (row == 0 && !sum.factors) load_right(loop, b, 2 * term + 2, g, sum.order, sum.operand, sum.lanes);
        for (int i = at; i < at + length; ++i) {
          if (sum.factors) b[i] = factor(i, false), wrapped[i] = factor(i, wraps(i));
          if (scales_first) a[i] = a[i] * radix;
        }
        product.add(a + at, b + at, wrapped + at, sum.factors && is_pair());
      }
      for (int k = 0; k < length; ++k) c[row * length + k] = product.finish(k) * (scales_first ? 1 : radix);
    }
  }

  const Layout& layout_;
  const Machine& m_;
  int degree_;
  PieceGroup group_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
