// Striding: with y = x^r, a polynomial mod x^(rm) ∓ 1 is one of r terms whose coefficients are mod y^m ∓ 1.
// The product in x is taken whole, by Toom–Cook or by Nussbaumer's transform, and x^r is then replaced by y.
#pragma once

#include <polymul/fft/shift_fft.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct Stride : BlockDefaults {
  static constexpr const char* name = "Stride";

  static constexpr Split split(const Shape& shape, Arguments a) {
    if (shape.form != Form::binomial || shape.sign() == 0)
      return refuse("needs pieces mod x^m - 1 or x^m + 1");
    if (const Message cause = needs_multiple(shape, a.first); !cause.empty()) return refuse(cause);
    Split result{{}, shape.with(Form::strided, shape.degree), {1, 1}, {}, 1, Method::mapping};
    result.piece.size = shape.degree / a.first;
    return result;
  }

  static constexpr Mapping mapping(const Shape& shape, Arguments a, Side side) {
    const bool back = side == Side::result;
    return {back ? interleave : separate, back ? 2 : 1, {a.first, shape.degree / a.first, shape.sign()}, {}};
  }

 private:
  static constexpr Run separate(const Mapping& map, int /*term*/, int i) {
    const int r = map.numbers[0], m = map.numbers[1];
    return i < r * m ? Run{i % m * r + i / m, 1, 1} : Run{0, 2 * r * m - i, 0};
  }

  static constexpr Run interleave(const Mapping& map, int term, int i) {
    const int r = map.numbers[0], m = map.numbers[1];
    const Run run = rotated((i % r + term * r) * m, m, term, i / r, 1, map.numbers[2]);
    return {run.source, 1, run.sign};
  }
};

/// The first step of Nussbaumer's method: stride by r, and pad to 2r chunks for a cyclic transform by
/// `ShiftLayer`s.
struct NussbaumerChunks : Stride {
  static constexpr const char* name = "Nussbaumer";

  static constexpr Split split(const Shape& shape, Arguments a) {
    const int r = a.first;
    if (r < 2 || !is_power_of_two(r)) return refuse("needs a power of two, 2 or more");
    if (shape.form != Form::binomial || shape.sign() != -1) return refuse("needs pieces mod x^m + 1");
    if (r > shape.degree / r || shape.degree % (r * r) != 0)
      return refuse("needs a degree that ", r, " squared divides, and the pieces have degree ", shape.degree);
    Split result{{}, shape.with_weight(2 * shape.degree, 1), {1, 1}, {}, 1, Method::mapping};
    result.piece.form = Form::chunked;
    result.piece.size = shape.degree / r;
    result.piece.span = 2 * r;
    return result;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
