// Records the base products of a channel's images.
#pragma once

#include <polymul/plan/layout.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The most products that one pass sums.
inline constexpr int max_group = (max_arguments - 2) / 2;

/// Returns how many products one pass may sum without its codelet growing too long.
constexpr int largest_group(const Layout& layout) {
  const int columns = layout.base().grid.columns;
  return larger(1, smaller(max_group, 400 / (columns * columns)));
}

/// The range that a running sum of images keeps.
constexpr Range running_range(Zq z) {
  if (z.wraps()) return lane_range(z.bits);
  return symmetric(4 * z.q < two_to(z.bits) ? z.q : z.q / 2);
}

/// Returns the magnitude above which an image that is used again and again should be reduced as it is made.
constexpr Int reuse_limit(const Layout& layout, int count) {
  const Zq z = layout.z();
  return z.wraps() ? int_max : wide_limit(z) / (Int{count} * layout.base().shape.degree * z.q);
}

/// Records argument 0 = Σ left[i]·right[i] for i < count, where the pairs of images follow as arguments. If
/// `running`, argument 0 is added too, and stays in `running_range`.
constexpr void record_pointwise(Routine& routine, const Layout& layout, Range left, Range right, int count,
                                bool running) {
  const Machine& m = routine.machine = layout.machine;
  const Stage& base = layout.base();
  const int length = base.grid.columns, bytes = m.vector_bytes();
  int rows = 1;
  while (2 * rows * length * count <= m.tile / 2 && base.grid.rows % (2 * rows) == 0) rows *= 2;
  Emitter e(routine, base.grid.rows / rows, 1);
  Recorder r(e, layout.z().q, layout.policy);
  for (int argument = 0; argument <= 2 * count; ++argument)
    e.add_stream({argument, 0, rows * length * bytes, 0});
  const Family family = layout.family(layout.stages.size - 1, rows, false);
  Site site(r, base.shape, family, 0, Side::right);
  const auto load = [&](int stream, int i, Range range) {
    return r.value(e.load(stream, (site.row * length + i) * bytes, m.lane(), range));
  };
  routine.output = running ? running_range(r.z) : Range{0, 0};
  for (site.row = 0; site.row < rows; ++site.row) {
    BaseProduct product(site, length, layout.paired);
    for (int term = 0; term < count; ++term) {
      Value a[max_base] = {}, b[max_base] = {};
      for (int i = 0; i < length; ++i) b[i] = load(2 * term + 2, i, right);
      for (int i = 0; i < length; ++i) a[i] = load(2 * term + 1, i, left);
      product.add(a, b, count);
    }
    for (int k = 0; k < length; ++k) {
      const Value sum = product.finish(k);
      const Word word =
          running ? r.within(sum + load(0, k, routine.output), routine.output.magnitude()) : r.word(sum);
      e.store(0, (site.row * length + k) * bytes, m.lane(), word);
      if (!running) routine.output = routine.output | e.range(word);
    }
  }
  e.finish();
}

}  // namespace polymul::detail::inline POLYMUL_ISA
