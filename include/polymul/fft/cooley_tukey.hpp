// Cooley–Tukey forward and Gentleman–Sande back: R[x]/(x^rm - t^r) is the product of the R[x]/(x^m - t·ω^k).
#pragma once

#include <polymul/fft/block.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct CooleyTukey {
  static constexpr const char* name = "CooleyTukey";

  static constexpr Geometry geometry(int r) { return {r, r, 2, 1}; }

  static constexpr Split split(const Shape& shape, int r) {
    const Int order = shape.group.order;
    if (r != 2) return refuse("has radix 2 only");
    if (shape.degree % r != 0)
      return refuse("needs a degree that ", r, " divides, and the pieces have degree ", shape.degree);
    if (order % r != 0)
      return refuse("needs a principal ", r, ordinal(r), " root of unity, and there is none mod ", shape.z.q);
    if (shape.scale != 1 || !shape.weight.has_root(r, order)) {
      return refuse("needs a ", r, ordinal(r), " root of w in each x^", shape.degree,
                    " - w, and there is none mod ", shape.z.q);
    }
    const Roots t = shape.weight.root(r, order);
    return {{}, {shape.z, shape.group, Form::binomial, shape.degree / r, t.branch(order / r)}, t, r};
  }

  static constexpr void forward(Site& site) {
    const Value t = site.in[1] * site.twiddle();
    site.out[1] = site.in[0] - t;
    site.out[0] = site.in[0] + t;
  }

  static constexpr void inverse(Site& site) {
    site.out[1] = (site.in[0] - site.in[1]) * site.twiddle(-1);
    site.out[0] = site.in[0] + site.in[1];
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
