// Shows the plan behind a product.
#pragma once

#include <polymul/engine/describe_looped.hpp>
#include <polymul/products/multiply.hpp>

namespace polymul {

/// The strings last as long as the program.
struct Explanation {
  const char* back_end;
  const char* text;        ///< The plan, its bounds and its cost, in lines that each end in a newline.
  std::size_t primitives;  ///< Machine primitives that one product executes. For a looped plan this and the
                           ///< next are modelled.
  std::size_t reductions;  ///< Reductions that the recorder placed, counted as executed.
  std::size_t scratch_bytes;
  std::size_t table_bytes;
};

namespace detail::inline POLYMUL_ISA {

/// A description in no more room than it needs.
template <const Description& D>
inline constexpr auto exact_text = [] {
  Writer<D.size + 1> exact;
  exact.write(D.text);
  return exact.text;
}();

constexpr Explanation explanation_of(const char* back_end, const char* text, const Tally& tally,
                                     std::size_t scratch_bytes) {
  return {.back_end = back_end,
          .text = text,
          .primitives = static_cast<std::size_t>(tally.primitives),
          .reductions = static_cast<std::size_t>(tally.reductions),
          .scratch_bytes = scratch_bytes,
          .table_bytes = static_cast<std::size_t>(tally.table_bytes)};
}

template <class Spec, class Backend,
          Engine E = decision_for<Backend, Spec::job, typename Spec::Chosen>.engine>
struct Explained {
  using Planned = typename Spec::template Kernel<Backend>::Planned;
  static constexpr std::size_t scratch_bytes = Summation<Spec, Backend, 1>::scratch_bytes;

  static constexpr Tally tally = [] {
    if constexpr (E == Engine::sectioned) {
      return tally_of(Planned::plan, Planned::Sections::tally());
    } else {
      return tally_of(Planned::plan);
    }
  }();
  static constexpr Description description = [] {
    Description out;
    describe_looped(out, Planned::plan, tally, binary_root_of<Spec::job.ring.q>, target_of<Backend>,
                    Spec::Chosen::request(), scratch_bytes);
    return out;
  }();

  static Explanation explanation() {
    static constexpr Explanation whole =
        explanation_of(Planned::plan.back_end, exact_text<description>.chars, tally, scratch_bytes);
    return whole;
  }
};

template <class Spec, class Backend>
struct Explained<Spec, Backend, Engine::recorded> {
  using Kernel = typename Spec::template Kernel<Backend>;
  using Planned = typename Kernel::Planned;
  static constexpr const RecordedProgram& sum = Kernel::template Sum<Spec::left, Spec::right, 1>::recorded;
  static constexpr std::size_t scratch_bytes = Summation<Spec, Backend, 1>::scratch_bytes;

  /// The search is a constant expression of its own.
  static constexpr Description candidates = [] {
    Description out;
    describe_candidates(out, Spec::job, target_of<Backend>, Spec::Chosen::request());
    return out;
  }();
  static constexpr Description description = [] {
    Description out;
    describe_recorded(out, Planned::plan, Planned::layouts.items, sum, scratch_bytes);
    out.write(candidates.text);
    return out;
  }();

  /// An emulator is portable code, though it follows another back end's plan.
  static Explanation explanation() {
    static constexpr Explanation whole =
        explanation_of(Planned::plan.machine.name, exact_text<description>.chars, sum.tally(), scratch_bytes);
    Explanation running = whole;
    if (!Backend::available()) running.back_end = target_of<Portable>.name();
    return running;
  }
};

/// Reads the arguments of `explain`: up to two operand types, and then options.
template <class R, class... Arguments>
struct ExplainedSpec {
  using Spec = SpecFor<Poly<R>, Poly<R>, 1, false, false, Arguments...>;
};
template <class R, Multiplicand B, class... Options>
struct ExplainedSpec<R, B, Options...> {
  using Spec = SpecFor<Poly<R>, B, 1, false, false, Options...>;
};
template <class R, Multiplicand A, Multiplicand B, class... Options>
struct ExplainedSpec<R, A, B, Options...> {
  using Spec = SpecFor<A, B, 1, false, false, Options...>;
};

}  // namespace detail::inline POLYMUL_ISA

/// Explains a product in R on the processor that is running. The operands are Polys, unless one or two
/// operand types follow R. Options may follow those.
template <RingType R, class... Arguments>
  requires((detail::MultiplicandIn<Arguments, R> || detail::Option<Arguments>) && ...)
[[nodiscard]] POLYMUL_TAGGED Explanation explain() {
  using Spec = typename detail::ExplainedSpec<R, Arguments...>::Spec;
  return Spec::Backends::run(
      []<class Backend>(Backend) { return detail::Explained<Spec, Backend>::explanation(); });
}

}  // namespace polymul
