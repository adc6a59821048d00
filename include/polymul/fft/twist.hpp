// Twisting: x → t·x takes x^m - t^m to x^m - 1, so that every piece becomes the same ring.
#pragma once

#include <polymul/fft/block.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct Twist : BlockDefaults {
  static constexpr const char* name = "Twist";
  static constexpr Category category = Category::twist;
  static constexpr Offer offers[] = {{.repeats = 1}};
  static constexpr int longest = 96;

  static constexpr Work work(Arguments /*a*/, Form /*form*/, Side /*side*/) { return {.products = 1}; }

  static constexpr int divisor(Arguments /*a*/) { return 1; }

  static constexpr Split split(const Shape& shape, Arguments /*a*/) {
    const int m = shape.degree;
    if (shape.form != Form::binomial) return refuse("needs pieces mod x^m - w");
    if (m > longest) return refuse("takes pieces of degree at most ", longest, ", not ", m);
    if (shape.scale != 1 || !shape.weight.has_root(m, shape.group.order)) {
      return refuse("needs a ", m, ordinal(m), " root of w in each x^", m, " - w, and there is none mod ",
                    shape.z.q);
    }
    return {.piece = shape.with_weight(m, 1),
            .geometry = {m, 1, m},
            .twiddle = shape.weight.root(m, shape.group.order)};
  }

  static constexpr void forward(Site& site) {
    for (int i = 0; i < site.shape.degree; ++i) site.out[i] = site.in[i] * site.twiddle(i);
  }

  static constexpr void inverse(Site& site) {
    for (int i = 0; i < site.shape.degree; ++i) site.out[i] = site.in[i] * site.twiddle(-i);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
