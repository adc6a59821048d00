// The transform that Schönhage's and Nussbaumer's methods share. Over chunks that are polynomials
// mod x^L + 1, x is a root of unity of order 2L, and a twiddle is a rotation. It needs no root of unity
// mod q, and no product.
//
// It goes in rounds of two layers. A round first twists each transform into a cyclic one, which takes all its
// odd rotations. The layers then rotate only by half a chunk, so few values depend on each other.
#pragma once

#include <polymul/fft/block.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns the run at coefficient i of sign·x^shift times the chunk at `start`, mod x^length - wrap.
constexpr Run rotated(int start, int length, int shift, int i, int sign, int wrap = -1) {
  const int from = (i - shift % (2 * length) + 2 * length) % (2 * length), inside = from % length;
  return {start + inside, length - larger(inside, i), from < length ? sign : sign * wrap};
}

/// The state of a transform of `size` chunks, as a mapping carries it. If it is `truncated`, the second
/// quarter of the chunks is left out, so that the modulus is (y^(K/4) - 1)(y^(K/2) + 1).
struct Chunks {
  int length;
  int size;
  int span;
  bool truncated;

  constexpr explicit Chunks(const Mapping& m)
      : length(m.numbers[0]), size(m.numbers[1]), span(m.numbers[2]), truncated(m.numbers[3] == 1) {}

  /// Returns where a chunk would lie if none were left out.
  constexpr int place_of(int chunk) const {
    return truncated && chunk >= size / 4 ? chunk + size / 4 : chunk;
  }

  /// Returns the e of the modulus y^span - x^e at a place, given that of the transform of `whole` chunks
  /// around it. The halves of a transform have e/2 and e/2 + L.
  constexpr int exponent(int place, int whole, int e) const {
    for (int half = whole / 2; half >= span; half /= 2) e = e / 2 + ((place & half) != 0 ? length : 0);
    return e;
  }
};

/// Starts a round. The arguments are the transform's size, 1 if it is truncated, and the round's layers.
struct ShiftTwist : BlockDefaults {
  static constexpr const char* name = "ShiftTwist";

  static constexpr int divisor(Arguments /*a*/) { return 1; }

  static constexpr Split split(const Shape& shape, Arguments a) {
    const bool is_cyclic = shape.span == a.first && shape.sign() == 1;
    Split result{.piece = shape, .geometry = {1, 1}, .method = is_cyclic ? Method::none : Method::mapping};
    result.piece.twisted = shape.span;
    const int order = (a.first / shape.span << a.third) * (shape.sign() == 1 ? 1 : 2);
    result.grain = smaller(2 * shape.size / order, shape.size);
    return result;
  }

  static constexpr Mapping mapping(const Shape& shape, Arguments a, Side side) {
    return {side == Side::result ? run<-1> : run<1>,
            1,
            {shape.size, a.first, shape.span, a.second, shape.sign() == 1 ? 0 : shape.size, 1 << a.third},
            {}};
  }

 private:
  template <int Direction>
  static constexpr Run run(const Mapping& m, int /*term*/, int i) {
    const Chunks c(m);
    const int chunk = i / c.length, place = c.place_of(chunk), parts = m.numbers[5];
    const int shift = c.exponent(place, c.size, m.numbers[4]) / parts * (place % c.span * parts / c.span);
    return rotated(chunk * c.length, c.length, Direction * shift, i % c.length, 1);
  }
};

/// One layer of butterflies. The arguments are the transform's size, and 1 if it is truncated.
struct ShiftLayer : BlockDefaults {
  static constexpr const char* name = "ShiftLayer";

  static constexpr int divisor(Arguments /*a*/) { return 1; }

  static constexpr Split split(const Shape& shape, Arguments /*a*/) {
    const bool last = shape.span == 2, rotates = shape.span != shape.twisted;
    Split result{.piece = last ? shape.with_weight(shape.size, -1) : shape,
                 .geometry = {1, last ? shape.degree / shape.size : 1},
                 .gain = 2,
                 .method = Method::mapping,
                 .grain = rotates ? shape.size / 2 : shape.size,
                 .links = rotates ? 4 : 2};
    result.piece.span /= 2;
    return result;
  }

  static constexpr Mapping mapping(const Shape& shape, Arguments a, Side side) {
    const bool back = side == Side::result, joins = a.second == 1 && shape.span == a.first;
    if (joins) return {back ? join : part, back ? 4 : 2, {shape.size * a.first / 4}, {}};
    return {
        back ? inverse_run : forward_run, 2, {shape.size, a.first, shape.span, a.second, shape.twisted}, {}};
  }

 private:
  struct Butterfly {
    int low;  ///< Where the two chunks start.
    int high;
    int shift;
    bool upper;  ///< True if the output is in the second.
    bool alone;  ///< True if truncation left it no partner.
  };

  static constexpr Butterfly butterfly(const Mapping& m, int i) {
    const Chunks c(m);
    const int chunk = i / c.length, place = c.place_of(chunk);
    const bool upper = (place & c.span / 2) != 0;
    const int low = (upper ? chunk - c.span / 2 : chunk) * c.length;
    return {low, low + c.span / 2 * c.length, c.exponent(place, m.numbers[4], 0) / 2, upper,
            c.truncated && 2 * c.span == c.size && place < c.span};
  }

  static constexpr Run forward_run(const Mapping& m, int term, int i) {
    const Butterfly b = butterfly(m, i);
    const int length = m.numbers[0], k = i % length, sign = b.upper ? -1 : 1;
    return term == 0 ? rotated(b.low, length, 0, k, 1)
                     : rotated(b.high, length, b.shift, k, b.alone ? 0 : sign);
  }

  /// A chunk that is alone is doubled, to keep the gain of the others.
  static constexpr Run inverse_run(const Mapping& m, int term, int i) {
    const Butterfly b = butterfly(m, i);
    const int length = m.numbers[0];
    return rotated(term == 0 || b.alone ? b.low : b.high, length, b.upper ? -b.shift : 0, i % length,
                   b.upper && term == 1 ? -1 : 1);
  }

  /// An operand has only two quarters c0 and c1, so its residues are A = c0 + c1, and B = (c0, c1).
  static constexpr Run part(const Mapping& m, int term, int i) {
    const int quarter = m.numbers[0], k = i % quarter;
    if (i < quarter) return {term * quarter + k, quarter - k, 1};
    return {i - quarter, quarter - k, term == 0 ? 1 : 0};
  }

  /// Twice the product is (A + B0 - B1, 2·B1, A - B0 - B1).
  static constexpr Run join(const Mapping& m, int term, int i) {
    constexpr int signs[3][4] = {{1, 1, -1, 0}, {0, 0, 1, 1}, {1, -1, -1, 0}};
    const int quarter = m.numbers[0], k = i % quarter;
    return {smaller(term, 2) * quarter + k, quarter - k, signs[i / quarter][term]};
  }
};

/// Appends the layers that take a transform from `span` chunks down to one.
constexpr void push_shift_rounds(Steps& steps, int size, int span, bool truncated) {
  const int flag = truncated ? 1 : 0;
  while (span > 1) {
    const int layers = floor_log2(span) % 2 != 0 || (truncated && span == size) ? 1 : 2;
    steps.push({&block_of<ShiftTwist>, {size, flag, layers}});
    for (int i = 0; i < layers; ++i, span /= 2) steps.push({&block_of<ShiftLayer>, {size, flag, 0}});
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
