// Toom–Cook with 2 to 5 parts, of which 2 is Karatsuba's method. One of the points is infinity, whose value
// is the leading coefficient.
#pragma once

#include <polymul/fft/bilinear.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Lagrange's interpolation on the projective line. The points are chosen to lose few bits mod a power of
/// two: none for 2 parts, one for 3, and three for 4 and 5.
constexpr Algorithm toom_algorithm(int parts) {
  // Point i is top[i]/bottom[i]. The last one in use is replaced by infinity.
  int top[] = {0, 1, -1, 2, -2, 1, -1, 3, 1}, bottom[] = {1, 1, 1, 1, 1, 2, 2, 1, 0};
  Algorithm a{parts, 2 * parts - 1, {}, {}, {}};
  top[a.points - 1] = 1;
  bottom[a.points - 1] = 0;
  for (int i = 0; i < a.points; ++i) {
    for (int j = 0; j < parts; ++j) {
      a.evaluation[i][j] = 1;
      for (int k = 0; k + 1 < parts; ++k) a.evaluation[i][j] *= k < j ? top[i] : bottom[i];
    }
    int product[max_points] = {1}, denominator = 1;
    for (int other = 0; other < a.points; ++other) {
      if (other == i) continue;
      for (int m = a.points - 1; m >= 0; --m)
        product[m] = (m > 0 ? product[m - 1] * bottom[other] : 0) - product[m] * top[other];
      denominator *= bottom[other] * top[i] - top[other] * bottom[i];
    }
    a.denominator[i] = denominator < 0 ? -denominator : denominator;
    for (int m = 0; m < a.points; ++m) a.interpolation[m][i] = denominator < 0 ? -product[m] : product[m];
  }
  return a;
}

inline constexpr Algorithm toom_algorithms[] = {toom_algorithm(2), toom_algorithm(3), toom_algorithm(4),
                                                toom_algorithm(5)};

constexpr Offer toom_offer(int parts, int repeats) {
  const Algorithm& a = toom_algorithms[parts - 2];
  return {.arguments = {parts, 0, 0}, .repeats = repeats, .points = a.points, .lost_bits = a.lost_bits()};
}

struct Toom : Bilinear<Toom> {
  static constexpr const char* name = "Toom";

  static constexpr const Algorithm& algorithm(Arguments a) { return toom_algorithms[a.first - 2]; }

  static constexpr Split split(const Shape& shape, Arguments a) {
    return a.first >= 2 && a.first <= 5 ? Bilinear::split(shape, a) : refuse("needs from 2 to 5 parts");
  }

  static constexpr Category category = Category::bilinear;
  static constexpr Offer offers[] = {toom_offer(5, 1), toom_offer(4, 2), toom_offer(3, 3),
                                     toom_offer(2, max_steps)};

  static constexpr Work work(Arguments a, Form form, Side side) {
    const int parts = a.first;
    // The sums and the products, for 2 to 5 parts.
    constexpr Work evaluation[] = {{1, 0}, {5, 2}, {11, 6}, {22, 16}};
    constexpr Work interpolation[] = {{2, 0}, {11, 5}, {29, 21}, {56, 44}};
    const Work e = evaluation[parts - 2], i = interpolation[parts - 2];
    const int scales = parts == 2 ? 0 : 2 * parts - 1;
    if (form == Form::toeplitz && side == Side::right) return {2 * i.sums, 2 * i.products};
    if (side != Side::result) return e;
    if (form == Form::toeplitz) return {e.sums + parts - 1, e.products + scales};
    if (form == Form::strided) return {i.sums, i.products + scales};
    return {2 * (i.sums + parts - 1), 2 * (i.products + scales)};
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
