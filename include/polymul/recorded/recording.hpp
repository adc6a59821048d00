// Records programs at run time, for the checker, the run-time planner and the tests' interpreter.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include <polymul/recorded/erasing.hpp>
#include <polymul/recorded/product_programs.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// What each `Area` is, as some kind of span.
template <class Bytes>
struct RunTimeAreas {
  Bytes out{}, sums{}, scratch{};
  std::vector<Bytes> left{}, right{};

  const Bytes& of(const Place& place) const {
    if (place.has_terms())
      return (place.area == Area::left ? left : right)[static_cast<std::size_t>(place.term)];
    return place.area == Area::out ? out : place.area == Area::sums ? sums : scratch;
  }
};

/// A program with the routine of each call.
struct RunTimeProgram {
  Program program;
  std::vector<Routine*> routines;
  Erasing erasing;

  RecordedProgram recorded() const { return {program, routines.data()}; }

  /// Makes the calls that are not past. `runner` has `locate(place)`, which gives an argument and spoils one
  /// that is fresh; `run(call, routine, arguments)`; and `clear(argument, bytes)`.
  template <class Runner>
  void run_on(Runner& runner) const {
    const auto clear = [&](Place place, ByteRange part) {
      place.offset += part.begin;
      place.bytes = part.end - part.begin;
      place.fresh = false;
      runner.clear(runner.locate(place), place.bytes);
    };
    for (int i = 0; i < program.calls.size; ++i) {
      const Call& call = program.calls[i];
      const Routine& routine = *routines[static_cast<std::size_t>(i)];
      for (int run = 0; !call.is_past && run < call.runs; ++run) {
        std::vector<decltype(runner.locate(Place{}))> arguments;
        arguments.reserve(max_arguments);
        for (int k = 0; k < call.argument_count(); ++k) {
          Place place = call.argument(run, k);
          place.fresh = place.fresh && routine.uses(k);
          arguments.push_back(runner.locate(place));
        }
        call.task.role == Role::clear ? runner.clear(arguments[0], call.places[0].bytes)
                                      : runner.run(call, routine, arguments);
        for (int k = 0; k < call.argument_count(); ++k) {
          if ((erasing.of(call) >> k & 1) != 0) clear(call.argument(run, k), erasable(routine, k));
        }
      }
    }
    for (const ByteRange& gap : erasing.gaps) clear({.area = Area::scratch}, gap);
  }
};

/// The routines of a plan's programs. As in a kernel, equal tasks share one.
class Routines {
 public:
  struct Entry {
    Task task;
    std::unique_ptr<Routine> routine;
  };

  /// `layout_of(plan, index)` gives each of `count` layouts.
  Routines(const Plan& of, int count, Layout (*layout_of)(const Plan&, int)) : plan(of) {
    for (int i = 0; i < count; ++i) layouts.push_back(&held_.emplace_back(layout_of(plan, i)));
  }
  /// For products, with a layout for each channel.
  explicit Routines(const Plan& of)
      : Routines(of, of.channels.size, [](const Plan& p, int channel) { return lay_out(p, channel); }) {}

  const Plan plan;
  std::vector<const Layout*> layouts;
  std::vector<Entry> all;

  RunTimeProgram record(const Program& program) {
    RunTimeProgram result{program, {}, {}};
    for (const Call& call : program.calls) {
      Range outputs[max_channels] = {};
      for (int k = 0; k < call.feeds.size; ++k)
        outputs[k] = result.routines[static_cast<std::size_t>(call.feeds[k])]->output;
      result.routines.push_back(&routine_for(call.fed(outputs)));
    }
    return result;
  }

 private:
  Routine& routine_for(const Task& task) {
    for (const Entry& entry : all) {
      if (entry.task == task) return *entry.routine;
    }
    const Layout& layout = *layouts[static_cast<std::size_t>(task.layout)];
    if (!layout.refusal.empty()) fail(layout.refusal.chars);
    all.push_back({task, std::make_unique<Routine>()});
    Routine& routine = *all.back().routine;
    do {
      record_task(routine, plan, layout, task);
    } while (!routine.progress.is_done());
    return routine;
  }

  std::deque<Layout> held_;
};

/// All that one use of a plan runs.
struct Recording {
  Recording(const Plan& plan, const Usage& wanted) : routines(plan), usage(wanted) {
    if (!programs.sums_at_once(static_cast<std::size_t>(usage.count))) usage.count = 0;
    for (Input* const input : {&usage.left, &usage.right})
      input->operand = programs.abilities().taken(input->operand);
    if (running()) usage.output = {};
    if (!programs.abilities().centered) usage.output.centered = false;
    products = routines.record(running() ? programs.accumulate(usage.left, usage.right)
                                         : programs.sum(usage.left, usage.right, usage.count, usage.output));
    if (running()) {
      ending = routines.record(programs.settle());
    } else {
      products.erasing = choose_erasing(products.recorded());
    }
    if (usage.left.use != Use::once) left_transform = routines.record(programs.transform(usage.left));
    if (usage.right.use != Use::once) right_transform = routines.record(programs.transform(usage.right));
  }

  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  /// True if `products` adds one product to running sums.
  bool running() const { return usage.count == 0; }
  /// How many products it takes.
  int group() const { return larger(usage.count, 1); }
  std::size_t scratch_bytes() const {
    return larger(products.program.scratch_bytes, programs.footprint.spare);
  }

  Routines routines;
  /// With a count of 0 if one pass cannot take as many as were wanted, and only what the abilities allow.
  Usage usage;
  ProductPrograms programs{routines.plan, routines.layouts.data(), usage.whole};
  /// In the order that they run. Those that this use does without have no calls.
  RunTimeProgram left_transform, right_transform, products, ending;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
