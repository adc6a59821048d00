// A plan for a long ring with a narrow q. It cuts each operand into sections that are short enough for a
// recorded plan, whose lanes may be a quarter as wide as those of any loop, and multiplies those in pairs.
#pragma once

#include <polymul/plan/search.hpp>
#include <polymul/recorded/product_programs.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

constexpr int section_count(int degree) { return divide_up(degree, max_recorded_degree); }

/// Returns the job of the whole products of sections. Section s of the result sums those of sections i and
/// s - i, and takes one transform of an operand, on average.
constexpr Job section_job(const WideJob& job) {
  const int count = section_count(job.ring.degree), length = padded(divide_up(job.ring.degree, count));
  const auto within = [length](const Operand& a) {
    return Operand{a.bound, smaller(a.weight, length), a.centered};
  };
  Job sections =
      reuse_job(division_job(static_cast<Int>(job.ring.q), length).ring, within(job.left), within(job.right));
  sections.count = smaller((count + 1) / 2, max_group);
  return sections;
}

/// Returns the estimate for a job, given the plan of its sections.
constexpr Int sectioned_cost(const WideJob& job, const Plan& inner) {
  // Each coefficient is copied in, and is added into the whole product twice for each half of that.
  constexpr Int moves = 16;
  const Int count = section_count(job.ring.degree);
  const Int moving = moves * inner.machine.cost_of(Primitive::add) * job.ring.degree / inner.machine.lanes;
  return job.count * (inner.cost * count * count / inner.job.count + moving);
}

/// An operand's images are those of its sections, and then room to make one. A sum is a whole product mod q.
struct SectionedPlan {
  using Size = std::size_t;

  /// Returns how the plan of the sections takes one side.
  static constexpr Input input(const Job& sections, Side side) {
    return {side, side == Side::left ? sections.left : sections.right, Use::prepared, false};
  }

  /// One whole product of two sections, from their coefficients.
  static constexpr Usage one_product(const Job& sections) {
    return {.left = {Side::left, sections.left, Use::once, false},
            .right = {Side::right, sections.right, Use::once, false},
            .count = 1,
            .whole = true};
  }

  constexpr SectionedPlan(const WideJob& wanted, const Plan& inner, const ProductPrograms& programs)
      : job(wanted),
        back_end(inner.machine.name),
        lanes(inner.machine.lanes),
        bits(inner.machine.bits),
        cost(sectioned_cost(job, inner)),
        length(static_cast<Size>(inner.job.ring.degree)),
        terms(static_cast<Size>(inner.capacity)),
        image_bytes(aligned(larger(programs.images_bytes(input(inner.job, Side::left)),
                                   programs.images_bytes(input(inner.job, Side::right))))),
        spare_bytes(aligned(programs.footprint.spare)),
        running_bytes(aligned(programs.sums_bytes())),
        inner_bytes(aligned(programs.sum_bytes(Use::once, Use::once, 1, 0))) {}

  static constexpr int capacity = max_capacity;

  WideJob job;
  const char* back_end;
  int lanes, bits;
  Int cost;
  Size length;         ///< Of a section.
  Size terms;          ///< The products of sections that may be summed as images.
  Size image_bytes;    ///< Of a section.
  Size spare_bytes;    ///< The scratch of its transform.
  Size running_bytes;  ///< Of a sum of images.
  Size inner_bytes;    ///< The scratch of the work on that.

  Word64 factor = 1;  ///< Multiplies each result.
  WideModulus modulus = WideModulus::of(job.ring.q);
  Ending ending = job.ring.dense ? Ending::divide : Ending::fold;
  Size count = static_cast<Size>(section_count(job.ring.degree));
  Size stored = static_cast<Size>(padded(job.ring.degree));
  Size poly_bytes = stored * static_cast<Size>(coefficient_bytes(job.ring.q));
  Size section_bytes = length * static_cast<Size>(coefficient_bytes(job.ring.q));

  constexpr Size degree() const { return static_cast<Size>(job.ring.degree); }
  constexpr Size images_bytes() const {
    return larger(count * image_bytes + section_bytes + spare_bytes, 2 * count * section_bytes);
  }
  static constexpr bool works_in_place() { return false; }

  constexpr SectionedPlan times(Word64 by) const {
    SectionedPlan plan = *this;
    plan.factor = by;
    return plan;
  }

  /// The scratch for a sum of products, given that for a division by f, or 0.
  constexpr Size sum_bytes(Size /*count*/, Size division) const {
    return images_bytes() + larger(product_bytes(), ending == Ending::divide ? 2 * poly_bytes + division : 0);
  }

  /// The scratch for a division by f, if this is the plan of its whole products.
  constexpr Size division_bytes() const { return 3 * poly_bytes + images_bytes() + product_bytes(); }

 private:
  static constexpr Size aligned(Size bytes) { return round_up(bytes, scratch_alignment); }

  constexpr Size product_bytes() const {
    return 2 * images_bytes() + running_bytes + 2 * section_bytes + inner_bytes;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
