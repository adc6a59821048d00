// Runs a sectioned plan: the schoolbook method, with sections for digits.
#pragma once

#include <polymul/looped/finish.hpp>
#include <polymul/looped/operand_data.hpp>
#include <polymul/sectioned/plan.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The members are those of `LoopedProduct`. `Sections` has a `Coefficient`, and these:
///   transform(image, side, section, centered, spare)  may overwrite the section;
///   accumulate(running, left, right, scratch)         adds the product of two images to a sum that starts as
///                                                     zeros;
///   settle(out, running, scratch)                     writes that as a whole product of sections.
template <class Sections>
struct SectionedProduct {
  using Coefficient = typename Sections::Coefficient;
  using Size = std::size_t;

  const SectionedPlan* plan;
  Sections sections{};

  void transform(Byte* images, OperandData a) const {
    Byte* const room = images + plan->count * plan->image_bytes;
    auto* const section = reinterpret_cast<Coefficient*>(room);
    for (Size i = 0, at = 0; i < plan->count; ++i, at += plan->length) {
      copy_padded(section, static_cast<const Coefficient*>(a.data) + at,
                  smaller(plan->length, plan->stored - at), plan->length);
      sections.transform(images + i * plan->image_bytes, a.side, section, a.operand.centered,
                         room + plan->section_bytes);
    }
  }

  void multiply(Byte* sums, bool adds, OperandData a, OperandData b, Byte* scratch) const {
    const auto images = [&](OperandData factor, Byte* room) {
      if (!factor.transformed) transform(room, factor);
      return factor.transformed ? static_cast<const Byte*>(factor.data) : room;
    };
    const Byte *const x = images(a, scratch), *const y = images(b, scratch + plan->images_bytes());
    Byte *const running = scratch + 2 * plan->images_bytes(), *const after = running + plan->running_bytes,
                *const rest = after + 2 * plan->section_bytes;
    auto* const whole = reinterpret_cast<Coefficient*>(sums);
    auto* const part = reinterpret_cast<Coefficient*>(after);
    const Size count = plan->count, length = plan->length;
    if (!adds) clear_elements(whole, 2 * count * length);
    for (Size s = 0; s < 2 * count - 1; ++s) {
      for (Size i = s < count ? 0 : s + 1 - count, end = smaller(s + 1, count); i < end;) {
        clear_elements(running, plan->running_bytes);
        for (const Size stop = smaller(end, i + plan->terms); i < stop; ++i)
          sections.accumulate(running, x + i * plan->image_bytes, y + (s - i) * plan->image_bytes, rest);
        sections.settle(part, running, rest);
        add_multiple(plan->modulus, whole + s * length, part, 2 * length, 1);
      }
    }
  }

  void invert(Coefficient* out, Byte* sums) const {
    write(out, reinterpret_cast<const Coefficient*>(sums), 2 * plan->degree(), 2 * plan->stored);
  }

  void settle(Coefficient* out, Byte* sums, Byte* /*scratch*/) const {
    auto* const whole = reinterpret_cast<Coefficient*>(sums);
    fold_whole(*plan, whole);
    write(out, whole, plan->degree(), plan->stored);
  }

 private:
  void write(Coefficient* out, const Coefficient* from, Size count, Size room) const {
    if (plan->factor == 1) return copy_padded(out, from, count, room);
    clear_elements(out, room);
    add_multiple(plan->modulus, out, from, count, static_cast<Int>(plan->factor));
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
