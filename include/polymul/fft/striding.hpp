// Striding: with y = x^r, a polynomial mod x^(rm) ∓ 1 is one of r terms whose coefficients are mod y^m ∓ 1.
// The product in x is taken whole, by Toom–Cook or by Nussbaumer's transform, and x^r is then replaced by y.
#pragma once

#include <polymul/fft/shift_fft.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct Stride : BlockDefaults {
  static constexpr const char* name = "Stride";
  static constexpr Category category = Category::stride;
  static constexpr Offer offers[] = {{.arguments = {4, 0, 0}, .parts = 1, .transposes = true},
                                     {.arguments = {3, 0, 0}, .parts = 1, .transposes = true}};

  static constexpr Work work(Arguments /*a*/, Form /*form*/, Side /*side*/) { return {}; }

  static constexpr Split split(const Shape& shape, Arguments a) {
    if (shape.form != Form::binomial || shape.sign() == 0)
      return refuse("needs pieces mod x^m - 1 or x^m + 1");
    if (const Message cause = needs_multiple(shape, a.first); !cause.empty()) return refuse(cause);
    Split result{.piece = shape.with(Form::strided, shape.degree),
                 .geometry = {1, 1},
                 .method = Method::mapping,
                 .grain = 1};
    result.piece.size = shape.degree / a.first;
    return result;
  }

  static constexpr Mapping mapping(const Shape& shape, Arguments a, Side side) {
    const bool back = side == Side::result;
    return {back ? interleave : separate, back ? 2 : 1, {a.first, shape.degree / a.first, shape.sign()}, {}};
  }

 protected:
  static constexpr Run separate(const Mapping& map, int /*term*/, int i) {
    const int r = map.numbers[0], m = map.numbers[1];
    return {i % m * r + i / m % r, 1, 1};
  }

  static constexpr Run interleave(const Mapping& map, int term, int i) {
    const int r = map.numbers[0], m = map.numbers[1];
    const Run run = rotated((i % r + term * r) * m, m, term, i / r, 1, map.numbers[2]);
    return {run.source, 1, run.sign};
  }
};

/// The first step of Nussbaumer's method: stride by r, and pad to 2r chunks for a cyclic transform. Its first
/// layer is taken here, since going forward that only copies.
struct NussbaumerChunks : Stride {
  static constexpr const char* name = "Nussbaumer";
  static constexpr Category category = Category::chunks;
  static constexpr Offer offers[] = {
      {.arguments = {32, 0, 0}, .points = 64, .lost_bits = 6, .transposes = true},
      {.arguments = {16, 0, 0}, .points = 32, .lost_bits = 5, .transposes = true},
      {.arguments = {8, 0, 0}, .points = 16, .lost_bits = 4, .transposes = true},
      {.arguments = {4, 0, 0}, .points = 8, .lost_bits = 3, .transposes = true}};

  /// For each value, on one side.
  static constexpr Work work(Arguments a, Form /*form*/, Side side) {
    return {.sums = floor_log2(a.first) + (side == Side::result ? 1 : 0)};
  }

  static constexpr Split split(const Shape& shape, Arguments a) {
    const int r = a.first;
    if (r < 2 || !is_power_of_two(r)) return refuse("needs a power of two, 2 or more");
    if (shape.form != Form::binomial || shape.sign() != -1) return refuse("needs pieces mod x^m + 1");
    if (r > shape.degree / r || shape.degree % (r * r) != 0)
      return refuse("needs a degree that ", r, " squared divides, and the pieces have degree ", shape.degree);
    Split result{.piece = shape.with_weight(2 * shape.degree, 1),
                 .geometry = {1, 1},
                 .gain = 2,
                 .method = Method::mapping,
                 .grain = 1};
    result.piece.form = Form::chunked;
    result.piece.size = shape.degree / r;
    result.piece.span = r;
    return result;
  }

  static constexpr void push_rest(Steps& steps, Arguments a) {
    if (a.first >= 2 && a.first <= max_recorded_degree && is_power_of_two(a.first))
      push_shift_rounds(steps, 2 * a.first, a.first, false);
  }

  static constexpr Mapping mapping(const Shape& shape, Arguments a, Side side) {
    Mapping map = Stride::mapping(shape, a, side);
    if (side == Side::result) {
      map.run = unfold;
      map.terms = 4;
    }
    return map;
  }

 private:
  /// With the halves u and v, chunk j is u[j] + v[j], and chunk r + j is u[j] - v[j].
  static constexpr Run unfold(const Mapping& map, int term, int i) {
    const int r = map.numbers[0], m = map.numbers[1];
    const Run run = rotated((i % r + term % 2 * r) * m, m, term / 2, i / r, term == 3 ? -1 : 1);
    return {run.source, 1, run.sign};
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
