// The programs that multiply by a recorded plan.
#pragma once

#include <polymul/recorded/images.hpp>
#include <polymul/recorded/program.hpp>
#include <polymul/support/scratch.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// An operand's images, and running sums, lie one channel after another. `Footprint` lays out the scratch.
class ProductPrograms {
 public:
  using Size = std::size_t;

  /// If `whole`, a plan that would divide by f gives the whole product instead.
  constexpr ProductPrograms(const Plan& plan, const Layout* const* layouts, bool whole)
      : footprint(plan), divides(plan.ending == Ending::divide && !whole), plan_(plan), layouts_(layouts) {
    for (int c = 0; c < channels(); ++c) footprint.add(*layouts[c]);
  }

  Footprint footprint;
  /// True if the programs leave the whole product at the start of the scratch, to be divided by f.
  bool divides;

  constexpr Size images_bytes(const Input& input) const {
    return static_cast<Size>(image_place(Area::out, channels(), input).offset);
  }
  constexpr Size sums_bytes() const { return static_cast<Size>(sum_place(channels()).offset); }

  constexpr bool sums_at_once(Size count) const {
    for (int c = 0; c < channels(); ++c) {
      if (count > static_cast<Size>(largest_sum(plan_, *layouts_[c]))) return false;
    }
    return count >= 1;
  }

  /// The scratch of `sum`, given that of the division by f.
  constexpr Size sum_bytes(Use left, Use right, Size count, Size division) const {
    return footprint.sum(left == Use::once ? count : 0, right == Use::once ? count : 0,
                         divides ? larger<Size>(division, 1) : 0);
  }

  /// Only lanes of the stored width can store a sign, and only vectors take any address. Other primes need
  /// an operand reduced mod q, which is done once for all of them unless it is only a shift.
  constexpr Abilities abilities() const {
    const Machine& m = plan_.machine;
    return {
        .raw = !plan_.switched || is_power_of_two(plan_.job.ring.q),
        .unaligned = m.takes_any_address() && !divides,
        .centered = m.lane_bytes() == coefficient_bytes(plan_.job.ring.q) && plan_.ending != Ending::divide};
  }

  /// Where `sum` and `settle` leave their polynomial.
  constexpr Place result() const {
    return {.area = divides ? Area::scratch : Area::out,
            .bytes = padded(finished_length(plan_)) * coefficient_bytes(plan_.job.ring.q),
            .fresh = true};
  }

  /// From the coefficients in `left` to their images in `out`.
  constexpr Program transform(const Input& input) const {
    Program program{.scratch_bytes = footprint.spare};
    for (int c = 0; c < channels(); ++c) {
      Place image = image_place(Area::out, c, input);
      image.fresh = true;
      program.calls.push({.task = forward_task(c, input),
                          .places = {{image, coefficients(Area::left), spare_at(0)}, 3},
                          .twin = 0});
    }
    return program;
  }

  /// Σ left[i]·right[i] for i < count, one channel at a time.
  constexpr Program sum(const Input& left, const Input& right, int count, const Output& output = {}) const {
    const auto terms = static_cast<Size>(count);
    Program program{.scratch_bytes = sum_bytes(left.use, right.use, terms, 0)};
    const Size room = results_at() + footprint.results - footprint.result_stride;
    const Size total_at =
        room + footprint.room(left.use == Use::once ? terms : 0, right.use == Use::once ? terms : 0);
    for (int c = 0; c < channels(); ++c) {
      const Place total = in_scratch(total_at, layouts_[c]->image_bytes(Side::result));
      const int product = add_product(program, c, {left, right, count}, total, room, spare_at(total_at));
      add_inverse(program, c, total, room + footprint.result_stride).feeds.push(product);
    }
    add_finish(program, count);
    program.calls.back().task.output = output;
    for (Call& call : program.calls)
      call.task.leaks = call.task.role == Role::forward ? call.task.leaks : leaks(left);
    return program;
  }

  /// Adds one product to `sums`.
  constexpr Program accumulate(const Input& left, const Input& right) const {
    Program program{.scratch_bytes = sum_bytes(Use::once, Use::once, 1, 0)};
    for (int c = 0; c < channels(); ++c)
      add_product(program, c, {left, right, 0}, sum_place(c), footprint.spare, spare_at(0));
    return program;
  }

  /// From `sums` to their polynomial.
  constexpr Program settle() const {
    Program program{.scratch_bytes = sum_bytes(Use::once, Use::once, 1, 0)};
    for (int c = 0; c < channels(); ++c)
      add_inverse(program, c, sum_place(c), results_at() + footprint.results).task.inputs[0] =
          running_range(layouts_[c]->z());
    add_finish(program, plan_.capacity);
    return program;
  }

 private:
  constexpr bool leaks(const Input& input) const {
    return input.is_public && plan_.machine.leaky_product != 0;
  }
  constexpr int channels() const { return plan_.channels.size; }
  constexpr Size results_at() const { return divides ? 2 * footprint.poly : 0; }

  template <class Count>
  static constexpr Place in_scratch(Size offset, Count bytes) {
    return {.area = Area::scratch,
            .offset = static_cast<int>(offset),
            .bytes = static_cast<int>(bytes),
            .fresh = true};
  }
  constexpr Place spare_at(Size offset) const { return in_scratch(offset, footprint.spare); }
  constexpr Place coefficients(Area area) const {
    return {.area = area, .bytes = static_cast<int>(footprint.poly)};
  }

  /// These two also take the channel after the last, whose place is empty.
  constexpr Place image_place(Area area, int channel, const Input& input) const {
    Place place{.area = area};
    for (int c = 0; c <= channel; ++c) {
      place.offset += place.bytes;
      place.bytes = c < channels() ? image_bytes_of(*layouts_[c], input) : 0;
    }
    return place;
  }
  constexpr Place sum_place(int channel) const {
    return image_place(Area::sums, channel, {Side::result, {}, Use::once, false});
  }

  constexpr Task forward_task(int channel, const Input& input) const {
    const Layout& layout = *layouts_[channel];
    return {.role = Role::forward,
            .layout = channel,
            .side = layout.symmetric() ? Side::left : input.side,
            .operand = abilities().taken(input.operand),
            .limit = image_limit(layout, plan_.job, input),
            .weighted = {keeps_weighted(layout, input), false},
            .leaks = leaks(input) && input.use != Use::prepared};
  }

  /// Appends a call, whose twin is the one in its position for the first channel.
  static constexpr int add(Program& program, Call call) {
    int position = 0;
    for (const Call& other : program.calls) position += other.task.layout == call.task.layout ? 1 : 0;
    call.twin = position;
    return program.calls.push(call);
  }

  /// Appends the transforms of both sides, with their images from `room` on, and the product. Returns its
  /// index.
  constexpr int add_product(Program& program, int channel, const Usage& usage, const Place& total, Size room,
                            const Place& spare) const {
    const int count = larger(usage.count, 1);
    Call product{.task = {.role = Role::base_product,
                          .layout = channel,
                          .adds = usage.count == 0,
                          .count = count,
                          .leaks = leaks(usage.left)},
                 .places = {{total}, 1}};
    for (int s = 0; s < 2; ++s) {
      const Input& input = s == 0 ? usage.left : usage.right;
      const Area area = s == 0 ? Area::left : Area::right;
      Place image = image_place(area, channel, input);
      if (input.use == Use::reused) image.step = static_cast<int>(images_bytes(input));
      if (input.use == Use::once) {
        image = in_scratch(room, image.bytes);
        image.step = static_cast<int>(footprint.image_of(input.side));
        room += static_cast<Size>(count * image.step);
      }
      const Task forward = forward_task(channel, input);
      product.feeds.push(add(program, {.task = forward,
                                       .places = {{image, coefficients(area), spare}, 3},
                                       .runs = count,
                                       .is_past = input.use != Use::once}));
      image.fresh = false;
      product.places.push(image);
      product.task.weighted[s] = forward.weighted[0];
      product.task.stride[s] = count > 1 ? image.step : 0;
    }
    return add(program, product);
  }

  constexpr Call& add_inverse(Program& program, int channel, Place total, Size spare_offset) const {
    const Place spare = in_scratch(spare_offset, spare_bytes(*layouts_[channel], Side::result));
    const bool is_last_step = !needs_finish(plan_);
    const Size stride = footprint.result_stride;
    const Place to =
        is_last_step ? result() : in_scratch(results_at() + static_cast<Size>(channel) * stride, stride);
    total.fresh = false;
    return program
        .calls[add(program, {.task = {.role = Role::inverse, .layout = channel, .canonical = is_last_step},
                             .places = {{to, total, spare}, 3}})];
  }

  constexpr void add_finish(Program& program, int count) const {
    if (!needs_finish(plan_)) return;
    Place results = in_scratch(results_at(), footprint.results);
    results.fresh = false;
    Call finish{
        .task = {.role = Role::finish, .count = count},
        .places = {{result(), results, in_scratch(results_at() + footprint.results, footprint.fold)}, 3}};
    for (int i = 0; i < program.calls.size; ++i) {
      if (program.calls[i].task.role == Role::inverse) finish.feeds.push(i);
    }
    program.calls.push(finish);
  }

  const Plan& plan_;
  const Layout* const* layouts_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
