// Makes a `ProductKernel` of a plan that is data.
#pragma once

#include <polymul/looped/division.hpp>
#include <polymul/looped/tables.hpp>
#include <polymul/plan/usage.hpp>
#include <polymul/support/scratch.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// `Bound` has a `plan`, what that `needs`, its `abilities`, the bytes of its `tile`, the `product()` that
/// runs it, and the `Whole` that is bound to its `division_job`. `Divisor::expanded_runs()` gives f, if the
/// plan has to divide by it.
template <class Bound, class Divisor>
class Driver {
  using Size = std::size_t;
  using Product = decltype(Bound::product());
  using Coefficient = typename Product::Coefficient;
  using Whole = typename Bound::Whole;

  static constexpr bool divides = !std::is_void_v<Divisor>;
  static constexpr Size recursion = [] {
    Size tile = Bound::tile;
    if constexpr (divides) tile = larger(tile, Whole::tile);
    return looped_frames(Bound::plan.job.ring.degree, tile);
  }();
  static constexpr Size frames =
      looped_stack(recursion + (divides && LoopedDivision<Product>::shortens ? sizeof(Bound::plan) : 0));

 public:
  using Planned = Bound;

  static constexpr Needs needs = [] {
    Needs all = Bound::needs;
    if constexpr (divides) all.extensions = all.extensions | Whole::needs.extensions;
    return all;
  }();
  static constexpr Abilities abilities = divides ? Abilities{} : Bound::abilities;
  static constexpr int capacity = Bound::plan.capacity;
  static constexpr Size poly_bytes = Bound::plan.poly_bytes, spare_bytes = 0,
                        sums_bytes = Bound::plan.images_bytes();

  static constexpr Size images_bytes(const Input& /*input*/) { return sums_bytes; }
  static constexpr bool sums_at_once(Size count) {
    return count >= 1 && count <= smaller<Size>(capacity, max_group);
  }

  static constexpr Size sum_bytes(Use /*left*/, Use /*right*/, Size count) {
    if constexpr (divides) return Bound::plan.sum_bytes(count, Whole::plan.division_bytes());
    return Bound::plan.sum_bytes(count, 0);
  }

  template <Input L, Input R, int Count, Output Out>
  static constexpr Clean clean() {
    return is_in_result(Count) ? Clean{sums_bytes, sum_bytes(L.use, R.use, Count)} : Clean{};
  }

  template <Input In>
  static void transform(Depth& depth, Byte* images, const void* coefficients, Byte* /*scratch*/) {
    Bound::product().transform(images, factor(coefficients, In));
    depth.reach(Depth::here(recursion));
  }

  template <Input L, Input R, int Count, Output Out, bool Erases>
  static void sum(Depth& depth, void* out, const void* const* left, const void* const* right, Byte* scratch) {
    const Product product = Bound::product();
    Byte* const sums = is_in_result(Count) ? static_cast<Byte*>(out) : scratch;
    Byte* const rest = scratch + (is_in_result(Count) ? 0 : sums_bytes);
    for (int i = 0; i < Count; ++i)
      product.multiply(sums, i > 0, factor(left[i], L), factor(right[i], R), rest);
    settle<Out>(depth, out, sums, rest);
    depth.reach(Depth::here(recursion));
  }

  template <Input L, Input R>
  static void accumulate(Depth& depth, Byte* sums, const void* left, const void* right, Byte* scratch) {
    Bound::product().multiply(sums, true, factor(left, L), factor(right, R), scratch);
    depth.reach(Depth::here(recursion));
  }

  template <Output Out = Output{}>
  static void settle(Depth& depth, void* out, Byte* sums, Byte* scratch) {
    Product product = Bound::product();
    if constexpr (Out.factor != 1) product.plan = &scaled<Out.factor>;
    if constexpr (Out.packed) {
      product.settle_packed(static_cast<Byte*>(out), sums, scratch);
    } else if constexpr (divides) {
      alignas(scratch_alignment) static Byte images[2 * Whole::plan.images_bytes()];
      const LoopedDivision<Product> division{Whole::product(), images};
      [[maybe_unused]] static const bool ready = (division.set_up(Divisor::expanded_runs(), scratch), true);
      division.settle(product, static_cast<Coefficient*>(out), sums, scratch);
    } else {
      product.settle(static_cast<Coefficient*>(out), sums, scratch);
    }
    depth.reach(Depth::here(recursion));
  }

  template <Input In>
  static constexpr Size transform_frames() {
    return frames;
  }
  template <Input L, Input R, int Count, Output Out>
  static constexpr Size sum_frames() {
    return frames;
  }

 private:
  template <Word64 Factor>
  static constexpr auto scaled = Bound::plan.times(Factor);

  /// A single product has read both operands by the time that it needs room for its own image.
  static constexpr bool is_in_result(Size count) { return count == 1 && Bound::plan.works_in_place(); }

  static constexpr OperandData factor(const void* data, const Input& input) {
    return {.data = data,
            .operand = abilities.taken(input.operand),
            .transformed = input.use != Use::once,
            .packed = input.packed && abilities.bits,
            .side = input.side};
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
