// A program's routines as constants, and the code that calls them. Each routine is a constant expression of
// its own, to stay within the compilers' limits, and is computed only if it is used.
#pragma once

#include <polymul/codelet/replay.hpp>
#include <polymul/recorded/erasing.hpp>
#include <polymul/recorded/stack.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Clang-tidy and the static analyzer make no code, and would take minutes over it, so they get empty
/// routines.
template <class Record>
constexpr Routine recorded([[maybe_unused]] const Record& record) {
  Routine routine{};
#ifndef __clang_analyzer__
  record(routine);
#endif
  return routine;
}

/// A routine as it stands after `Earlier` + 1 installments.
template <class Planned, Task T, int Earlier>
inline constexpr Routine installment = recorded([](Routine& r) {
  if constexpr (Earlier > 0) r = installment<Planned, T, Earlier - 1>;
  record_task(r, Planned::plan, Planned::template layout<T.layout>, T);
});

template <class Planned, Task T, int Earlier = 0>
constexpr const Routine& last_installment() {
  if constexpr (installment<Planned, T, Earlier>.progress.is_done()) {
    return installment<Planned, T, Earlier>;
  } else {
    return last_installment<Planned, T, Earlier + 1>();
  }
}

/// `Planned` has a `plan` and each `layout`.
template <class Planned, Task T>
struct RoutineOf {
  static constexpr const Routine& routine = last_installment<Planned, T>();
};

template <class Backend, bool Leaks>
struct BackendFor {
  using Type = Backend;
};

template <class Backend>
struct BackendFor<Backend, true> {
  using Type = typename Backend::ForPublic;
};

/// Where each `Area` is.
struct Areas {
  void* out = nullptr;
  const void* const* left = nullptr;
  const void* const* right = nullptr;
  Byte* sums = nullptr;
  Byte* scratch = nullptr;
};

/// `Source` has a `program`.
template <class Backend, class Planned, class Source,
          class Indices = std::make_integer_sequence<int, Source::program.calls.size>>
class Compiled;

template <class Backend, class Planned, class Source, int... Each>
class Compiled<Backend, Planned, Source, std::integer_sequence<int, Each...>> {
  static constexpr const Program& program = Source::program;

  template <int Index, class Feeds = std::make_integer_sequence<int, program.calls[Index].feeds.size>>
  struct At;
  template <int Index, int... K>
  struct At<Index, std::integer_sequence<int, K...>> {
    static constexpr Range outputs[] = {At<program.calls[Index].feeds[K]>::Type::routine.output..., Range{}};
    static constexpr Task task = program.calls[Index].fed(outputs);
    using Type = RoutineOf<Planned, task>;
  };

  static constexpr const Routine* routines[] = {&At<Each>::Type::routine...};

 public:
  static constexpr RecordedProgram recorded{program, routines};
  static constexpr std::size_t scratch_bytes = program.scratch_bytes;
  static constexpr Erasing erasing = choose_erasing(recorded);

  /// The stack that it takes beside the scratch.
  static constexpr std::size_t frames() { return frame_bytes(Planned::plan.machine, recorded.tally().frame); }

  /// Only a sum of products `Erases`.
  template <bool Erases = false>
  static POLYMUL_INLINE void run(Depth& depth, const Areas& areas) {
    (make_call<Each, Erases>(depth, areas), ...);
    if constexpr (Erases) zero_gaps(areas.scratch, std::make_integer_sequence<int, erasing.gaps.size>());
  }

 private:
  template <int... Gap>
  static POLYMUL_INLINE void zero_gaps([[maybe_unused]] Byte* scratch,
                                       std::integer_sequence<int, Gap...> /*gaps*/) {
    (wipe_bytes(scratch + fixed<erasing.gaps[Gap].begin>,
                fixed<erasing.gaps[Gap].end - erasing.gaps[Gap].begin>),
     ...);
  }

  /// As `Call::argument` says.
  template <int Index, int Argument>
  static POLYMUL_INLINE const Byte* address(const Areas& areas, std::ptrdiff_t run) {
    constexpr Place place = program.calls[Index].argument(0, Argument);
    if constexpr (place.has_terms()) {
      const void* const* const terms = place.area == Area::left ? areas.left : areas.right;
      return static_cast<const Byte*>(terms[run + fixed<place.term>]) + fixed<place.offset>;
    } else {
      const void* const start = place.area == Area::out    ? areas.out
                                : place.area == Area::sums ? areas.sums
                                                           : areas.scratch;
      return static_cast<const Byte*>(start) + fixed<place.offset> + run * fixed<place.step>;
    }
  }

  template <int Index, ArgumentSet Erased, int... Argument>
  static POLYMUL_INLINE void replay_runs(Depth& depth, const Areas& areas,
                                         std::integer_sequence<int, Argument...> /*arguments*/) {
    constexpr int twin = program.calls[Index].twin < 0 ? Index : program.calls[Index].twin;
    constexpr int runs = program.calls[Index].runs;
    using Runner = typename BackendFor<Backend, program.calls[Index].task.leaks>::Type;
    using Own = typename At<Index>::Type;
    using Twin = typename At<twin>::Type;
    for (int run = 0; run < runs; ++run)
      replay<Runner, Own, Twin, Erased>(depth, address<Index, Argument>(areas, run)...);
  }

  template <int Index, bool Erases>
  static POLYMUL_INLINE void make_call([[maybe_unused]] Depth& depth, [[maybe_unused]] const Areas& areas) {
    constexpr const Call& call = program.calls[Index];
    constexpr std::make_integer_sequence<int, call.argument_count()> arguments;
    if constexpr (call.task.role == Role::clear) {
      std::memset(const_cast<Byte*>(address<Index, 0>(areas, 0)), 0, fixed<call.places[0].bytes>);
    } else if constexpr (!call.is_past && Erases) {
      replay_runs<Index, erasing.of(call)>(depth, areas, arguments);
    } else if constexpr (!call.is_past) {
      replay_runs<Index, 0>(depth, areas, arguments);
    }
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
