// Records the base products of a channel's images.
#pragma once

#include <polymul/plan/layout.hpp>
#include <polymul/plan/usage.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns how many values of a row are in use.
constexpr int base_length(const Layout& layout) { return layout.base_shape().degree / layout.together; }

constexpr int base_products(const Layout& layout) {
  return base_products(layout.base_shape().degree, layout.together, layout.windows());
}

constexpr int largest_group(const Layout& layout) { return largest_group(layout.z(), base_products(layout)); }

/// Returns how many products a channel of a plan sums in one pass. More go through a running sum.
constexpr int largest_sum(const Plan& plan, const Layout& layout) {
  return smaller(plan.capacity, largest_group(layout));
}

/// The range that a running sum of images keeps.
constexpr Range running_range(Zq z) {
  if (z.wraps()) return lane_range(z.bits);
  return symmetric(4 * z.q < two_to(z.bits) ? z.q : z.q / 2);
}

/// Returns the magnitude above which an image that is used again and again should be reduced as it is made.
/// That spares reducing, in every product, a partner that comes fresh from its transform.
constexpr Int reuse_limit(const Layout& layout, const Job& job) {
  const Zq z = layout.z();
  const Int partner =
      job.is_for_prepared() ? z.q : smaller(z.q * (layout.levels.size + 1) * 2 / 3, two_to(z.bits - 1));
  return broad_limit(layout.machine, z) / (Int{job.count} * layout.base_shape().degree * partner);
}

constexpr bool has_weights(const Layout& layout) {
  const Shape& shape = layout.base_shape();
  return shape.form == Form::binomial && shape.degree > 1 && shape.sign() == 0;
}

/// Asymmetric multiplication: an operand that is used again and again may keep w times its image after the
/// image, which spares its products their modular multiplications. It doubles the image, so back ends
/// without vectors do that only in a transformed domain, whose images are short.
constexpr bool can_keep_weighted(const Layout& layout) {
  return layout.machine.has_vector_unit() && has_weights(layout);
}

/// What a pointwise product knows of an operand's image.
struct Image {
  Range range;
  bool weighted;
  int stride = 0;  ///< If not 0, each term's image lies so many bytes after the last, and needs no pointer.
};

/// Walks the base pieces, a few rows to an iteration.
class BaseLoop {
 public:
  constexpr BaseLoop(Routine& routine, const Layout& layout, int count)
      : layout_(layout),
        stage_(layout.stages.size - 1),
        rows(unrolled(count)),
        e(routine, layout.base().grid.rows / rows, 1),
        r(e, layout.z().q, layout.policy),
        family_(layout.family(stage_, rows, false)),
        site(r, layout.base_shape(), family_, {}, Side::right) {}

  constexpr int add_stream(int argument, Side side) {
    return e.add_stream({argument, layout_.margin, rows * row_bytes(side), 0});
  }

  /// Returns where value i of the current row lies, in an image or in its weighted copy.
  constexpr Address address(int stream, Side side, int i, bool weighted = false) const {
    return {stream, site.row * row_bytes(side) + i * e.machine.vector_bytes() +
                        (weighted ? layout_.image_bytes(side) : 0)};
  }

  /// Returns where the current row of a term's image starts. `argument` is the first term's.
  constexpr Address row(int argument, Side side, const Image& image, int term, bool weighted = false) {
    const int stream = add_stream(argument + (image.stride == 0 ? 2 * term : 0), side);
    return {stream, address(stream, side, 0, weighted).offset + term * image.stride};
  }

  /// Loads that row.
  constexpr void load(Value* values, int argument, Side side, const Image& image, int term = 0,
                      bool weighted = false) {
    const Address first = row(argument, side, image, term, weighted);
    for (int i = 0, end = base_length(layout_) * width_of(site.shape.form, side); i < end; ++i) {
      values[i] = r.value(
          e.load({first.stream, first.offset + i * e.machine.vector_bytes()}, e.machine.lane(), image.range));
    }
  }

 private:
  constexpr int row_bytes(Side side) const {
    return layout_.column_count(stage_, side) * e.machine.vector_bytes();
  }

  constexpr int unrolled(int count) const {
    const Machine& m = layout_.machine;
    if (m.fuses())
      return largest_divisor(layout_.base().grid.rows, m.base_unroll / (base_products(layout_) * count));
    if (layout_.windows())
      return largest_divisor(layout_.base().grid.rows, 24 / (base_products(layout_) * count));
    int n = 1;
    while (2 * n * base_length(layout_) * count <= layout_.machine.tile / 2 &&
           layout_.base().grid.rows % (2 * n) == 0)
      n *= 2;
    return n;
  }

  const Layout& layout_;
  int stage_;

 public:
  const int rows;
  Emitter e;
  Recorder r;

 private:
  Family family_;

 public:
  Site site;
};

/// Appends to a forward transform the pass that writes the weighted copy of its image.
constexpr void record_weighted(Routine& routine, const Layout& layout) {
  BaseLoop loop(routine, layout, 1);
  loop.add_stream(0, Side::left);
  const Range range = routine.output;
  for (loop.site.row = 0; loop.site.row < loop.rows; ++loop.site.row) {
    Value b[max_base] = {};
    loop.load(b, 0, Side::left, {range, false});
    for (int i = 0; i < base_length(layout); ++i) {
      const Word word = loop.r.word(BaseProduct::weighted(loop.site, b[i]));
      loop.e.store(loop.address(0, Side::left, i, true), layout.machine.lane(), word);
      routine.output = routine.output | loop.e.range(word);
    }
  }
  loop.e.finish();
}

/// Records argument 0 = Σ left[i]·right[i] for i < count, where the pairs of images follow as arguments. If
/// `running`, argument 0 is added too, and stays in `running_range`.
constexpr void record_pointwise(Routine& routine, const Layout& layout, Image left, Image right, int count,
                                bool running) {
  routine.machine = layout.machine;
  BaseLoop loop(routine, layout, count);
  Recorder& r = loop.r;
  loop.add_stream(0, Side::result);
  // The operand that has a weighted copy is the one that makes the matrix.
  const int swap = left.weighted && !right.weighted ? 1 : 0,
            outputs = base_length(layout) * width_of(layout.base_shape().form, Side::result);
  const Image vector = swap == 1 ? right : left, matrix = swap == 1 ? left : right;
  routine.output = running ? running_range(r.z) : Range{0, 0};
  for (loop.site.row = 0; loop.site.row < loop.rows; ++loop.site.row) {
    BaseProduct product(loop.site, base_length(layout), layout.together, count, layout.thirds);
    for (int term = 0; term < count; ++term) {
      if (layout.windows()) {
        product.add({loop.row(1, Side::left, left, term), left.range},
                    {loop.row(2, Side::right, right, term), right.range});
        continue;
      }
      Value a[max_base] = {}, b[2 * max_base] = {}, wrapped[max_base] = {};
      loop.load(b, 2 - swap, Side::right, matrix, term);
      if (matrix.weighted) loop.load(wrapped, 2 - swap, Side::right, matrix, term, true);
      loop.load(a, 1 + swap, Side::left, vector, term);
      product.add(a, b, wrapped);
    }
    Value old[2 * max_base] = {};
    if (running) loop.load(old, 0, Side::result, {routine.output, false});
    for (int k = 0; k < layout.column_count(layout.stages.size - 1, Side::result); ++k) {
      const Value sum = k < outputs ? product.finish(k) + old[k] : Value{};
      const Word word = running ? r.within(sum, routine.output.magnitude()) : r.word(sum);
      loop.e.store(loop.address(0, Side::result, k), layout.machine.lane(), word);
      if (!running) routine.output = routine.output | loop.e.range(word);
    }
  }
  loop.e.finish();
}

}  // namespace polymul::detail::inline POLYMUL_ISA
