// Binds a sectioned plan to the recorded kernel of its sections.
#pragma once

#include <polymul/looped/driver.hpp>
#include <polymul/recorded/kernel.hpp>
#include <polymul/sectioned/product.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The `Sections` of a `SectionedProduct`.
template <class Backend, Job J>
struct RecordedSections {
  using Kernel = RecordedKernel<Backend, J, Choice<>, void>;
  using Coefficient = UnsignedOf<coefficient_bytes(J.ring.q)>;

  static void transform(Byte* image, Side side, Coefficient* section, bool centered, Byte* spare) {
    if (J.symmetric || side == Side::left) return transform_as<left>(image, section, centered, spare);
    if constexpr (!J.symmetric) transform_as<right>(image, section, centered, spare);
  }

  static void accumulate(Byte* running, const Byte* x, const Byte* y, Byte* scratch) {
    sealed([&](Depth& depth) { Kernel::template accumulate<left, right>(depth, running, x, y, scratch); });
  }

  static void settle(Coefficient* out, Byte* running, Byte* scratch) {
    sealed([&](Depth& depth) { Kernel::settle(depth, out, running, scratch); });
  }

  static constexpr Tally tally() {
    constexpr Usage one = SectionedPlan::one_product(J);
    return Kernel::template Sum<one.left, one.right, 1>::recorded.tally();
  }

 private:
  static constexpr Input left = SectionedPlan::input(J, Side::left),
                         right = SectionedPlan::input(J, Side::right);

  /// A Prepared may meet an operand that is stored in another form than the one that it was made for.
  template <Input In>
  static void transform_as(Byte* image, Coefficient* section, bool centered, Byte* spare) {
    constexpr Int q = J.ring.q;
    using Given = std::conditional_t<In.operand.centered, Coefficient, std::make_signed_t<Coefficient>>;
    if (centered != In.operand.centered) {
      sweep<J.ring.degree, signed_lane_bits(q)>(
          ArrayPort(section),
          [](auto x) { return In.operand.centered ? centered_residue<q>(x) : lifted<q>(x); },
          ArrayPort(reinterpret_cast<const Given*>(section)));
    }
    sealed([&](Depth& depth) { Kernel::template transform<In>(depth, image, section, spare); });
  }
};

template <class Backend, auto J>
struct SectionedPlanned {
  using Sections = RecordedSections<Backend, rebuilt(section_job(J))>;
  using Whole = SectionedPlanned<Backend, rebuilt(division_job(J.ring.q, J.ring.degree))>;

  static constexpr SectionedPlan plan{J, Sections::Kernel::Planned::plan, Sections::Kernel::programs};
  static constexpr Needs needs{.only_routines = true, .cost = plan.cost};
  static constexpr Abilities abilities{};
  static constexpr std::size_t tile = 0;

  static SectionedProduct<Sections> product() { return {&plan}; }
};

template <class Backend, auto J, class Divisor>
using SectionedKernel = Driver<SectionedPlanned<Backend, J>, Divisor>;

}  // namespace polymul::detail::inline POLYMUL_ISA
