// Chooses the back end, once per operation: the first in the list that the processor can run the work on.
#pragma once

#include <polymul/simd/backends.hpp>
#include <polymul/support/text.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Stands for the best back end that the running processor has.
struct Automatic {};

template <class Backend>
bool is_available() {
  return Backend::exists && Backend::available();
}

/// The commonest kind of work. Any class template with `needs` will do, such as a kernel.
template <class Backend>
struct OwnKernels {
  static constexpr Needs needs{};
};

/// True if a back end leaves some work to the next, on every processor. Sizes count one that is left out of
/// the build, so that all files agree on them.
template <class Backend, template <class> class Work, bool Tailored, bool ForSizes>
constexpr bool leaves_to_next() {
  if constexpr (Backend::left_out && !ForSizes) {
    return true;
  } else if constexpr (!Backend::widens_next || Tailored) {
    return Backend::widens_next;
  } else if constexpr (Work<Backend>::needs.cost == 0) {
    return false;
  } else {
    return Work<Backends::After<Backend>>::needs.cost <= Work<Backend>::needs.cost;
  }
}

/// A back end, or the next if it leaves the work to that.
template <class Backend, template <class> class Work, bool Tailored, bool ForSizes = false>
using Taking = std::conditional_t<leaves_to_next<Backend, Work, Tailored, ForSizes>(),
                                  Backends::After<Backend>, Backend>;

/// One back end, and those that it falls back on. The choice is the same under any -m flags, so that all
/// files agree on a Prepared. A `Named` one is known to be there. If the user has `Tailored` the plan to it,
/// the next may be unable to follow that.
template <class Backend, template <class> class Work, bool Named, bool Tailored>
class Tier {
  template <bool ForSizes>
  using Next = Tier<Taking<Backends::After<Backend>, Work, Tailored, ForSizes>, Work, false, Tailored>;

  static constexpr Needs needs = Work<Backend>::needs;
  /// An emulator is slower than one lane, but spares every ring the compiling of a second plan.
  static constexpr bool emulates =
      needs.only_routines && Backend::has_emulator && std::is_same_v<Backends::After<Backend>, Portable>;
  static constexpr bool may_be_absent = Backend::optional && !Named && !emulates;
  static constexpr bool may_lack_extension = Backend::may_lack_extensions && needs.extensions.any();
  static constexpr bool spares_extension = may_lack_extension && !Tailored;

  static POLYMUL_INLINE bool has_extensions() {
    return !may_lack_extension || Backend::has(needs.extensions);
  }

 public:
  template <class Task>
  static POLYMUL_INLINE decltype(auto) run(const Task& task) {
    if constexpr ((may_be_absent && !Backend::promised) || spares_extension) {
      return Backend::available() && has_extensions() ? task(Backend{}) : Next<false>::run(task);
    } else {
      if (!has_extensions())
        fail(needs.extensions.fused
                 ? "the plan that was named needs FMA, which this processor does not have"
                 : "the plan that was named needs pclmulqdq, which this processor does not have");
      return task(Backend{});
    }
  }

  template <class Size>
  static constexpr auto largest(const Size& size) {
    if constexpr (may_be_absent || spares_extension) {
      return larger(size(Backend{}), Next<true>::largest(size));
    } else {
      return size(Backend{});
    }
  }
};

/// Chooses among the back ends for some `Work`. `Chosen` is one of them, or `Automatic`.
template <template <class> class Work, class Chosen = Automatic, bool Tailored = false>
class Dispatcher {
  static constexpr bool named = !std::is_same_v<Chosen, Automatic>;
  using Wanted = std::conditional_t<named, Chosen, Backends::Best>;

  template <bool ForSizes>
  static constexpr auto first() {
    if constexpr (named) {
      return Tier<std::conditional_t<Wanted::exists, Wanted, Portable>, Work, true, Tailored>();
    } else {
      return Tier<Taking<Wanted, Work, Tailored, ForSizes>, Work, false, Tailored>();
    }
  }

 public:
  /// Returns `task(Backend{})`.
  template <class Task>
  static POLYMUL_INLINE decltype(auto) run(const Task& task) {
    if constexpr (!Wanted::exists) {
      static_assert(require<say("this target does not have the ", Wanted::machine(16).name,
                                " back end, which needs ", Wanted::needs)>());
    } else if constexpr (named) {
      static_assert(require<unless(!Wanted::left_out, "this build leaves out the ", Wanted::machine(16).name,
                                   " back end")>());
      static constexpr Message absent =
          say("this processor does not have the back end that was named: ", Wanted::machine(16).name,
              " needs ", Wanted::processor);
      if (Wanted::optional && !Wanted::available()) fail(absent.chars);
    }
    return decltype(first<false>())::run(task);
  }

  /// Returns the largest `size(Backend{})` among the back ends that may run, under any flags.
  template <class Size>
  static constexpr auto largest(const Size& size) {
    if constexpr (Wanted::exists) {
      return decltype(first<true>())::largest(size);
    } else {
      return size(Wanted{});
    }
  }
};

/// Returns `task(Backend{})` for the best back end.
template <template <class> class Work = OwnKernels, class Task>
POLYMUL_INLINE decltype(auto) dispatch(const Task& task) {
  return Tier<Taking<Backends::Best, Work, false>, Work, false, false>::run(task);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
