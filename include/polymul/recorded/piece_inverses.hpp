// Records the inversion of a transformed domain's pieces.
//
// Each piece has a cofactor, whose product with it is a constant: its norm. A first routine finds those, and
// multiplies the norms up, lane by lane. One power inverts the whole product. A second routine goes back
// down, as in Montgomery's trick, and divides each cofactor by its norm.
#pragma once

#include <polymul/recorded/piece_loop.hpp>
#include <polymul/recorded/pointwise.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr int max_inverted_piece = 9;

/// Arithmetic mod x^d - w, for the w of a site's row. Every product here has the same stray factor, so
/// together they make a ring, and identities that are homogeneous hold in it.
class PieceAlgebra {
 public:
  constexpr explicit PieceAlgebra(Site& site) : site_(site), r_(site.recorder) {}

  constexpr Value times(Value a, Value b) const {
    ProductSum product;
    product.add(r_, a, b);
    return product.finish(r_);
  }

  /// Writes a's cofactor, and returns its norm. Needs d > 1.
  constexpr Value norm(const Value* a, Value* cofactor, int d) const {
    if (d % 2 != 0 && d % 3 != 0) return norm_by_traces(a, cofactor, d);
    // a times its conjugates is a polynomial in x^r, whose cofactor times those is a's.
    const int r = d % 2 == 0 ? 2 : 3;
    Value conjugates[max_inverted_piece] = {}, shorter[max_inverted_piece] = {};
    r == 2 ? halve(a, conjugates, shorter, d) : third(a, conjugates, shorter, d);
    if (d == r) {
      for (int k = 0; k < d; ++k) cofactor[k] = conjugates[k];
      return shorter[0];
    }
    Value below[max_inverted_piece] = {}, spread[max_inverted_piece] = {};
    const Value result = norm(shorter, below, d / r);
    for (int k = 0; k < d; k += r) spread[k] = below[k / r];
    const Diagonals factor = diagonals(spread, d);
    for (int k = 0; k < d; ++k) cofactor[k] = coefficient(conjugates, factor, d, k, r);
    return result;
  }

 private:
  /// A piece, and what each coefficient becomes when it wraps round.
  struct Diagonals {
    Value plain[max_inverted_piece], wrapped[max_inverted_piece];

    constexpr Value at(int i, int d) const { return i >= 0 ? plain[i] : wrapped[d + i]; }
  };

  constexpr Diagonals diagonals(const Value* b, int d) const {
    Diagonals all{};
    for (int i = 0; i < d; ++i) all.plain[i] = b[i], all.wrapped[i] = BaseProduct::weighted(site_, b[i]);
    return all;
  }

  /// Returns coefficient k of a·b, where only every `gap`th of b's is not zero.
  constexpr Value coefficient(const Value* a, const Diagonals& b, int d, int k, int gap = 1) const {
    ProductSum sum;
    for (int j = k % gap; j < d; j += gap) sum.add(r_, a[j], b.at(k - j, d));
    return sum.finish(r_);
  }

  /// Writes a(-x), and its product with a as a polynomial in x².
  constexpr void halve(const Value* a, Value* conjugate, Value* half, int d) const {
    const Diagonals own = diagonals(a, d);
    for (int j = 0; j < d; ++j) conjugate[j] = j % 2 == 0 ? a[j] : -a[j];
    // The terms that do not wrap come first, since they need not wait. Terms j and k - j are equal.
    for (const bool wraps : {false, true}) {
      for (int k = 0; k < d; k += 2) {
        for (int j = wraps ? k + 1 : 0; 2 * j <= (wraps ? k + d : k); ++j) {
          const Value once = times(a[j], own.at(k - j, d)), term = (2 * j - k) % d == 0 ? once : once + once;
          half[k / 2] = j % 2 == 0 ? half[k / 2] + term : half[k / 2] - term;
        }
      }
    }
  }

  /// Writes a(ωx)·a(ω²x) for a third root ω, and its product with a as a polynomial in x³. That needs no such
  /// root: terms i and j meet with the weight ω + ω² = -1, unless 3 divides i - j.
  constexpr void third(const Value* a, Value* conjugates, Value* shorter, int d) const {
    const Diagonals own = diagonals(a, d);
    Value minus[max_inverted_piece] = {};
    for (int i = 0; i < d; ++i) minus[i] = -a[i];
    for (int k = 0; k < d; ++k) {
      ProductSum sum;
      for (int i = 0; i < d; ++i) {
        const int j = (k - i + d) % d;
        if ((i - j) % 3 == 0 || i < j) sum.add(r_, (i - j) % 3 == 0 ? a[i] : minus[i], own.at(k - i, d));
      }
      conjugates[k] = sum.finish(r_);
    }
    for (int k = 0; k < d; k += 3) shorter[k / 3] = coefficient(conjugates, own, d, k);
  }

  /// The Faddeev–LeVerrier recurrence. A piece's trace is d times its constant, and round k takes a k-th of
  /// that away.
  constexpr Value norm_by_traces(const Value* a, Value* cofactor, int d) const {
    const Diagonals own = diagonals(a, d);
    Value product[max_inverted_piece] = {};
    for (int i = 0; i < d; ++i) product[i] = a[i];
    for (int k = 1; k < d; ++k) {
      for (int i = 0; i < d; ++i) cofactor[i] = product[i];
      cofactor[0] = product[0] * (1 - d * inverse_mod(k, r_.z.q));
      for (int i = 0; i < (k + 1 < d ? d : 1); ++i) product[i] = coefficient(cofactor, own, d, i);
    }
    return product[0];
  }

  Site& site_;
  Recorder& r_;
};

/// Both routines take the pieces as argument 0, and the scratch as argument 1. The scratch has a block for
/// each iteration, and one for the top. A row of an iteration is a chain of its own, which hides latency.
class PieceInverses {
 public:
  constexpr explicit PieceInverses(const Layout& layout)
      : layout_(layout),
        m_(layout.machine),
        degree_(layout.base_shape().degree),
        group_(m_, degree_, 1),
        spans_(piece_spans(layout, group_,
                           m_.has_vector_unit() ? smaller(most_chains, 8 / group_.vectors()) : 1)),
        chains_(spans_[0].each * group_.rows),
        block_(chains_ * (degree_ > 1 ? 2 + degree_ : 2)),
        top_((spans_.back().first + spans_.back().trips) * block_ * m_.vector_bytes()) {}

  constexpr int scratch_bytes() const { return proof_at() + m_.vector_bytes(); }

  /// Where the first routine leaves `inverse_lanes` lanes. Zeroing them makes the result zero.
  constexpr int inverses_at() const { return top_; }
  constexpr int inverse_lanes() const { return chains_ * m_.lanes; }
  /// Where it leaves a vector whose every lane is 1 just if there is an inverse.
  constexpr int proof_at() const { return top_ + 2 * chains_ * m_.vector_bytes(); }

  constexpr void record_norms(Routine& routine, const Operand& operand) const {
    routine.machine = m_;
    record_ones(routine);
    for (const PieceSpan& span : spans_) {
      PieceLoop loop(routine, layout_, group_, span);
      // A chain is too long for the processor to overlap it with the next by itself.
      if (m_.has_vector_unit() && !m_.fuses() && span.each > 1) loop.e.set_reach(256);
      for (int g = 0; g < span.each; ++g) record_norms_of(routine, loop, g, operand);
      loop.e.finish();
    }
    record_power(routine);
  }

  /// `lanes` holds the norms and the cofactors.
  constexpr void record_quotients(Routine& routine, Range lanes, bool centered) const {
    routine.machine = m_;
    for (int s = spans_.size - 1; s >= 0; --s) {
      PieceLoop loop(routine, layout_, group_, spans_[s], true);
      const PieceAlgebra algebra(loop.site);
      const auto load = [&](int index, Range range) {
        return loop.r.value(loop.e.load(in_block(loop, index), m_.lane(), range));
      };
      for (int g = 0; g < spans_[s].each; ++g) {
        Value c[max_group_values] = {};
        for (int row = 0; row < group_.rows; ++row) {
          const int chain = g * group_.rows + row;
          const Value above = load(block_ + norm_of(chain), kept()),
                      inverse = algebra.times(above, load(product_of(chain), kept()));
          // The inverse of the product below takes the norm's place.
          keep(loop.r, in_block(loop, norm_of(chain)), algebra.times(above, load(norm_of(chain), lanes)));
          for (int i = 0; i < degree_; ++i)
            c[row * degree_ + i] =
                degree_ == 1 ? inverse : algebra.times(inverse, load(cofactor_of(chain) + i, lanes));
        }
        loop.join(c);
        loop.store(c, 0, centered, g);
      }
      loop.e.finish();
    }
  }

 private:
  static constexpr int most_chains = 4;

  // The vectors of a block. A product is of the norms in the blocks below.
  static constexpr int norm_of(int chain) { return chain; }
  constexpr int product_of(int chain) const { return chains_ + chain; }
  constexpr int cofactor_of(int chain) const { return 2 * chains_ + chain * degree_; }

  constexpr Address in_block(PieceLoop& loop, int index) const {
    return loop.address(1, index, block_, m_.lane());
  }

  /// The range of what one iteration hands to the next.
  constexpr Range kept() const { return running_range(layout_.z()); }
  constexpr void keep(Recorder& r, Address at, Value v) const {
    r.e.store(at, m_.lane(), r.within(v, kept().high));
  }

  constexpr void record_ones(Routine& routine) const {
    Emitter e(routine, 1, 1);
    const int stream = e.add_stream({1, 0, 0, 0});
    for (int chain = 0; chain < chains_; ++chain)
      e.store({stream, product_of(chain) * m_.vector_bytes()}, m_.lane(), e.literal(1));
    e.finish();
  }

  constexpr void record_norms_of(Routine& routine, PieceLoop& loop, int g, const Operand& operand) const {
    Recorder& r = loop.r;
    const PieceAlgebra algebra(loop.site);
    const auto store = [&](int index, Value v) {
      r.e.store(in_block(loop, index), m_.lane(), r.word(v));
      routine.output = routine.output | r.range(v);
    };
    // A piece past the end is zero, and gets the norm 1.
    Value a[max_group_values] = {}, absent[max_group_values] = {};
    for (int i = 0; i < group_.vectors(); ++i) {
      a[i] = loop.load(0, operand, g, i);
      r.tidy(a[i], 2 * r.z.q);
      if (!loop.exists(g, i)) absent[i] = r.value(r.e.literal(1));
    }
    loop.part(a);
    loop.part(absent);
    for (int row = 0, first = 0; row < group_.rows; ++row, first += degree_) {
      const int chain = loop.site.row = g * group_.rows + row;
      Value cofactor[max_inverted_piece] = {};
      const Value norm =
          (degree_ == 1 ? a[first] : algebra.norm(a + first, cofactor, degree_)) + absent[first];
      for (int i = 0; degree_ > 1 && i < degree_; ++i) store(cofactor_of(chain) + i, cofactor[i]);
      store(norm_of(chain), norm);
      const Value below = r.value(r.e.load(in_block(loop, product_of(chain)), m_.lane(), kept()));
      keep(r, in_block(loop, block_ + product_of(chain)), algebra.times(below, norm));
    }
  }

  /// Inverts the chains' products together, by Euler's theorem.
  constexpr void record_power(Routine& routine) const {
    Emitter e(routine, 1, 1);
    Recorder r(e, layout_.z().q, layout_.policy);
    const Family none{};
    Site site(r, layout_.base_shape(), none, {}, Side::right);
    const PieceAlgebra algebra(site);
    const auto at = [&, stream = e.add_stream({1, top_, 0, 0})](int index) {
      return Address{stream, index * m_.vector_bytes()};
    };
    Value own[most_chains] = {}, prefix[most_chains] = {};
    for (int chain = 0; chain < chains_; ++chain) {
      own[chain] = r.value(e.load(at(product_of(chain)), m_.lane(), kept()));
      prefix[chain] = chain == 0 ? own[0] : algebra.times(prefix[chain - 1], own[chain]);
    }
    // From the low bit up, so that only the squarings wait for each other.
    const Int q = r.z.q, exponent = totient(q) - 1, radix = product_radix(m_, r.z);
    const Value all = prefix[chains_ - 1];
    Value square = all, inverse{};
    for (Int bits = exponent; bits != 0; bits >>= 1, square = algebra.times(square, square)) {
      if ((bits & 1) != 0)
        inverse =
            inverse.is_zero() ? square * power_mod(radix, exponent - 1, q) : algebra.times(inverse, square);
    }
    const Word proof = r.canonical(algebra.times(all, inverse) * radix);
    for (int chain = chains_ - 1; chain > 0; --chain) {
      keep(r, at(norm_of(chain)), algebra.times(inverse, prefix[chain - 1]));
      inverse = algebra.times(inverse, own[chain]);
    }
    keep(r, at(norm_of(0)), inverse);
    e.store(at(2 * chains_), m_.lane(), proof);
    e.finish();
  }

  const Layout& layout_;
  const Machine& m_;
  int degree_;
  PieceGroup group_;
  List<PieceSpan, 2> spans_;
  int chains_;
  int block_;  ///< In vectors.
  int top_;    ///< In bytes.
};

}  // namespace polymul::detail::inline POLYMUL_ISA
