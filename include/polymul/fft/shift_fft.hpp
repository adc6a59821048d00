// The transform that Schönhage's and Nussbaumer's methods share. Over chunks that are polynomials mod x^L +
// 1, x is a root of unity of order 2L, and a twiddle is a rotation. It needs no root of unity mod q, and no
// product.
#pragma once

#include <polymul/fft/block.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns the run at coefficient i of sign·x^shift times the chunk at `start`, mod x^length - wrap.
constexpr Run rotated(int start, int length, int shift, int i, int sign, int wrap = -1) {
  const int from = (i - shift + 2 * length) % (2 * length), inside = from % length;
  return {start + inside, length - larger(inside, i), from < length ? sign : sign * wrap};
}

/// One layer of butterflies. The first argument is the transform's size K. If the second is 1, the second
/// quarter of the outputs is left out, so that the modulus is (y^(K/4) - 1)(y^(K/2) + 1).
struct ShiftLayer : BlockDefaults {
  static constexpr const char* name = "ShiftLayer";

  static constexpr int divisor(Arguments /*a*/) { return 1; }

  static constexpr Split split(const Shape& shape, Arguments /*a*/) {
    const bool last = shape.span == 2;
    Split result{{},
                 last ? shape.with_weight(shape.size, -1) : shape,
                 {1, last ? shape.degree / shape.size : 1},
                 {},
                 2,
                 Method::mapping};
    result.piece.span /= 2;
    return result;
  }

  static constexpr Mapping mapping(const Shape& shape, Arguments a, Side side) {
    const bool back = side == Side::result, joins = a.second == 1 && shape.span == a.first;
    const int exponent = shape.sign() == 1 ? 0 : shape.size;
    if (joins) return {back ? join : part, back ? 4 : 2, {shape.size * a.first / 4}, {}};
    return {back ? inverse_run : forward_run, 2, {shape.size, a.first, shape.span, exponent, a.second}, {}};
  }

 private:
  struct Butterfly {
    int low;  ///< Where the two chunks start.
    int high;
    int shift;
    bool upper;  ///< True if the output is in the second.
    bool alone;  ///< True if truncation left it no partner.
  };

  /// Each sub-transform is mod y^span - x^e. Its halves have e/2 and e/2 + L, and its twiddle is x^(e/2).
  static constexpr Butterfly butterfly(const Mapping& m, int i) {
    const int length = m.numbers[0], size = m.numbers[1], span = m.numbers[2], chunk = i / length;
    const bool truncated = m.numbers[4] == 1;
    const int place = truncated && chunk >= size / 4 ? chunk + size / 4 : chunk;
    int e = m.numbers[3];
    for (int half = size / 2; half >= span; half /= 2) e = e / 2 + ((place & half) != 0 ? length : 0);
    const bool upper = (place & span / 2) != 0;
    const int low = (upper ? chunk - span / 2 : chunk) * length;
    return {low, low + span / 2 * length, e / 2, upper, truncated && 2 * span == size && place < span};
  }

  static constexpr Run forward_run(const Mapping& m, int term, int i) {
    const Butterfly b = butterfly(m, i);
    const int length = m.numbers[0], k = i % length;
    return term == 0 ? rotated(b.low, length, 0, k, 1)
                     : rotated(b.high, length, b.shift, k,
                               b.alone   ? 0
                               : b.upper ? -1
                                         : 1);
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

}  // namespace polymul::detail::inline POLYMUL_ISA
