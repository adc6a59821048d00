// Good–Thomas: for coprime sizes, y^(ab) - 1 is the tensor product of u^a - 1 and v^b - 1, with y = uv. After
// a permutation, any blocks can transform each axis as a cyclic ring of its own, with no twiddles between
// them.
#pragma once

#include <polymul/fft/block.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Puts y^i at the place whose digits are i mod each size. The arguments are the sizes of two or three axes.
struct GoodThomas : BlockDefaults {
  static constexpr const char* name = "GoodThomas";

  static constexpr int divisor(Arguments /*a*/) { return 1; }
  static constexpr int size(Arguments a) { return a.first * a.second * larger(a.third, 1); }

  static constexpr Split split(const Shape& shape, Arguments a) {
    if (shape.form != Form::binomial || shape.sign() != 1)
      return refuse("needs pieces mod x^m - 1; Twist makes them so");
    if (gcd(a.first, a.second) != 1 || gcd(Int{a.first} * a.second, larger(a.third, 1)) != 1)
      return refuse("needs axes of coprime sizes");
    if (const Message cause = needs_multiple(shape, size(a)); !cause.empty()) return refuse(cause);
    Split result{.piece = shape, .geometry = {size(a), 1, size(a)}, .method = Method::permutation};
    result.piece.twist = {};
    return result;
  }

  /// Both ways use the same addresses: forward to load, and back to store. `shape.degree` is the stored
  /// length.
  static constexpr Mapping mapping(const Shape& shape, Arguments a, Side /*side*/) {
    return {run, 1, {a.first, a.second, larger(a.third, 1), shape.degree / size(a)}, {}};
  }

 private:
  static constexpr Run run(const Mapping& m, int /*term*/, int i) {
    const int a = m.numbers[0], b = m.numbers[1], c = m.numbers[2], unit = m.numbers[3], place = i / unit;
    int y = place / (b * c);
    y += a * static_cast<int>(residue(place / c - y, b) * inverse_mod(a, b) % b);
    y += a * b * static_cast<int>(residue(place - y, c) * inverse_mod(Int{a} * b, c) % c);
    return {y * unit + i % unit, unit - i % unit, 1};
  }
};

/// Ends an axis. The argument is its size, and the second is 1 for the last axis.
struct GoodThomasAxis : BlockDefaults {
  static constexpr const char* name = "the end of an axis";

  static constexpr int divisor(Arguments /*a*/) { return 1; }

  static constexpr Split split(const Shape& shape, Arguments a) {
    Split result{.piece = shape.with_weight(shape.degree, 1), .geometry = {1, 1}, .method = Method::none};
    Roots product = shape.weight;
    product.first = (product.first + shape.twist.first) % shape.group.order;
    for (int i = 0; i < shape.twist.depth; ++i)
      product.step[i] = (product.step[i] + shape.twist.step[i]) % shape.group.order;
    (a.second == 1 ? result.piece.weight : result.piece.twist) = product;
    return result;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
