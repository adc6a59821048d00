// Reduces whole products mod a dense f, as plan/division.hpp describes, where the plan is data.
#pragma once

#include <polymul/looped/finish.hpp>
#include <polymul/looped/operand_data.hpp>
#include <polymul/plan/division.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// `Product` is a `LoopedProduct` or the like. Each member takes `division_bytes` of scratch.
template <class Product>
struct LoopedDivision {
  using Coefficient = typename Product::Coefficient;
  using Size = std::size_t;

  Product whole;  ///< Of a `division_job`.
  Byte* images;   ///< Of f's lower terms, and then of its reciprocal.

  /// True if the plan has shorter forms. `set_up` then keeps a copy of it on the stack.
  static constexpr bool shortens =
      requires(std::remove_cvref_t<decltype(*whole.plan)> plan) { plan.shorten(1); };

  /// Fills the images, given the runs of f.
  __attribute__((noinline)) void set_up(const Word64* runs, Byte* scratch) const {
    const Size n = whole.plan->degree();
    auto* const h = reinterpret_cast<Coefficient*>(scratch);

    // The reversed reciprocal is the inverse of the reversed f mod x^(n - 1). Its first coefficients are
    // cheaper one by one than by products of the whole length.
    const WideModulus& m = whole.plan->modulus;
    const Size first = shortens ? 1 : Size{4} << (floor_log2(static_cast<Int>(n)) >> 1);
    const Coefficient* const f = reversed_f(runs, scratch);
    clear_elements(h, whole.plan->stored);
    h[0] = 1;
    for (Size k = 1; k < smaller(first, n - 1); ++k) {
      Word64 c = 0;
      for (Size j = 1; j <= k; ++j) c = m.subtract(c, m.multiply(f[j], h[k - j]));
      h[k] = static_cast<Coefficient>(c);
    }

    for (Size known = first; known < n - 1; known *= 2) {
      const Size wanted = smaller(2 * known, n - 1);
      if constexpr (shortens) {
        auto plan = *whole.plan;
        plan.shorten(wanted);
        LoopedDivision shorter = *this;
        shorter.whole.plan = &plan;
        shorter.extend(h, known, wanted, runs, scratch);
      } else {
        extend(h, known, wanted, runs, scratch);
      }
    }

    reverse_elements(h, n - 1);
    keep(of_reciprocal, h);
    decode(runs, n, h);
    keep(of_f, h);
  }

  /// Writes c mod f.
  void reduce(Coefficient* out, const Coefficient* c, Byte* scratch) const {
    const Size stored = whole.plan->stored;
    auto* const part = reinterpret_cast<Coefficient*>(scratch);
    const auto times = [&](Coefficient* product, const Coefficient* a, bool by_f) {
      multiply(product, a, by_f ? of_f : of_reciprocal, scratch);
    };
    const auto subtract = [&](Coefficient* to, const Coefficient* a, const Coefficient* b) {
      copy_elements(to, a, stored);
      add_multiple(whole.plan->modulus, to, b, stored, -1);
    };
    take_remainder(whole.plan->job.ring.degree, static_cast<int>(stored), out, c, part, part + stored, times,
                   subtract);
  }

  /// Overwrites the `sums` of another plan's products, and writes their stored polynomial. It takes room for
  /// a whole product besides.
  void settle(const Product& products, Coefficient* out, Byte* sums, Byte* scratch) const {
    auto* const c = reinterpret_cast<Coefficient*>(scratch);
    products.invert(c, sums);
    reduce(out, c, scratch + 2 * whole.plan->poly_bytes);
  }

 private:
  enum Kept : std::uint8_t { of_f, of_reciprocal };

  Byte* image(Kept kept) const { return images + (kept == of_f ? 0 : whole.plan->images_bytes()); }
  void keep(Kept kept, const Coefficient* a) const {
    whole.transform(image(kept), {a, whole.plan->job.left, false});
  }

  /// Writes it after the first polynomial of the scratch, where a whole product has room.
  Coefficient* reversed_f(const Word64* runs, Byte* scratch) const {
    auto* const f = reinterpret_cast<Coefficient*>(scratch + whole.plan->poly_bytes);
    decode(runs, whole.plan->degree() + 1, f);
    reverse_elements(f, whole.plan->degree() + 1);
    return f;
  }

  /// A step of Newton's iteration: if the reversed f times h is 1 + e·x^known, the next terms of h are -e·h.
  /// It needs only that middle part of the product, so the top may wrap round onto the part below.
  void extend(Coefficient* h, Size known, Size wanted, const Word64* runs, Byte* scratch) const {
    const Size more = wanted - known, stored = whole.plan->stored;
    keep(of_reciprocal, h);
    Coefficient* const e = reversed_f(runs, scratch);
    clear_elements(e + wanted, stored - wanted);
    multiply(e, e, of_reciprocal, scratch);
    copy_padded(e, e + known, more, stored);
    multiply(e, e, of_reciprocal, scratch);
    for (Size i = 0; i < more; ++i)
      h[known + i] = static_cast<Coefficient>(whole.plan->modulus.subtract(0, e[i]));
  }

  void multiply(Coefficient* product, const Coefficient* a, Kept by, Byte* scratch) const {
    const WideJob& job = whole.plan->job;
    Byte* const sums = scratch + 3 * whole.plan->poly_bytes;
    whole.multiply(sums, false, {a, job.left, false}, {image(by), job.right, true},
                   sums + whole.plan->images_bytes());
    whole.invert(product, sums);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
