// Runs a looped plan. It holds only pointers, so it serves a plan that was made at run time too.
#pragma once

#include <polymul/looped/finish.hpp>
#include <polymul/looped/operand_data.hpp>
#include <polymul/looped/steps.hpp>
#include <polymul/support/arrays.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <class Stored>
struct LoopedProduct {
  using Coefficient = Stored;
  using Size = std::size_t;

  const LoopedPlan* plan;
  const LoopedSteps<Coefficient>* steps;
  const void* tables[max_looped_channels];

  void transform(Byte* images, OperandData a) const {
    for (int c = 0; c < plan->channels.size; ++c) steps->forward(view(c), images + at(c), a.data, a.operand);
  }

  /// Writes the images of a·b to `sums`, or adds them. Takes an image of scratch, or two if it adds. If the
  /// plan `works_in_place`, either operand's coefficients may lie at `sums`.
  void multiply(Byte* sums, bool adds, OperandData a, OperandData b, Byte* scratch) const {
    for (int c = 0; c < plan->channels.size; ++c) {
      const auto image = [&](OperandData factor, Byte* room) {
        if (factor.transformed) return static_cast<const Byte*>(factor.data) + at(c);
        steps->forward(view(c), room, factor.data, factor.operand);
        return static_cast<const Byte*>(room);
      };
      Byte* const total = sums + at(c);
      const Byte* const y = image(b, scratch);
      const Byte* const x = image(a, adds ? scratch + plan->image_bytes : total);
      steps->multiply(view(c), total, x, y, adds);
    }
  }

  /// Overwrites `sums`, and writes their polynomial: a stored one, or if the plan embeds, one of twice that
  /// length.
  void invert(Coefficient* out, Byte* sums) const {
    const Size room = (plan->ending == Ending::none ? 1 : 2) * plan->stored;
    const Size count = smaller(room, plan->length);
    for (int c = 0; c < plan->channels.size; ++c) steps->inverse(view(c), out, sums + at(c), count);
    if (plan->switched) steps->combine(*plan, out, sums, count);
    clear_elements(out + count, room - count);
  }

  /// Overwrites `sums`, and writes their stored polynomial. Needs an f that is not dense.
  void settle(Coefficient* out, Byte* sums, Byte* scratch) const {
    if (plan->ending == Ending::none) return invert(out, sums);
    auto* const whole = reinterpret_cast<Coefficient*>(scratch);
    invert(whole, sums);
    fold_whole(*plan, whole);
    copy_padded(out, whole, plan->degree(), plan->stored);
  }

 private:
  ChannelView view(int c) const { return {*plan, plan->channels[c], tables[c]}; }
  Size at(int c) const { return static_cast<Size>(c) * plan->image_bytes; }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
