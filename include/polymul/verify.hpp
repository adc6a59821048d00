// Checks the plan behind a product, for every input. It takes some megabytes of stack and heap, and is not
// part of <polymul/polymul.hpp>.
#pragma once

#ifndef __SIZEOF_INT128__
#error "polymul: verify needs 128-bit integers; run it on the host, and name this target's back end"
#endif

#include <polymul/operations/ntt_sums.hpp>
#include <polymul/planner.hpp>
#include <polymul/verify/domain_check.hpp>
#include <polymul/verify/magnitudes.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

using Targets = std::vector<Target>;

/// Returns `target(Backend{})` for the back end that is named, or for each that a processor may have as its
/// best.
template <class Chosen, bool Tailored, class From = Backends::Best, class GetTarget>
Targets each_target(const GetTarget& target) {
  constexpr bool named = !std::is_same_v<Chosen, Automatic>;
  using Backend = std::conditional_t<named, Chosen, Taking<From, OwnKernels, Tailored>>;
  Targets all;
  if constexpr (!named && Backend::optional)
    all = each_target<Chosen, Tailored, Backends::After<Backend>>(target);
  all.insert(all.begin(), target(Backend{}));
  return all;
}

/// Gathers the checks of several operations in one ring, each under a heading, until one fails.
class Dossier {
 public:
  Dossier(Huge q, const Word64* runs, int degree, Targets targets, const VerifyOptions& options)
      : f_(proof::expanded(runs, degree)), targets_(std::move(targets)), options_(options) {
    for (const Target& target : targets_) {
      refuse(modulus_refusal(q, target.limits()));
      refuse(degree_refusal(degree, target.limits().under(q)));
    }
    refuse(proof::options_refusal(options));
  }

  /// Adds the sums of products that a `ProductSpec` is for.
  template <class Spec>
  void add_sums(const char* operation, const Input& left = Spec::left, const Input& right = Spec::right) {
    static constexpr Request request = Spec::Chosen::request();
    constexpr Word64 factor = is_fused_factor(Spec::factor, Spec::job.ring.q) ? Spec::factor : 1;
    add_operation(operation, widened<Spec::job>, request, {left, right, Spec::group, false, {factor}});
    if constexpr (AnyView<typename Spec::First::Type> || AnyView<typename Spec::Second::Type>)
      add_operation((operation + std::string(" into a centered_view")).c_str(), widened<Spec::job>, request,
                    {left, right, Spec::group, false, {factor, true}});
  }

  /// `Domain` is some `Pieces`. `recording` has what would run its recorded kernel, for each back end.
  template <class Domain>
  void add_domain(std::size_t count, Passing passing, const Targets& recording) {
    add("Ntt", [&](std::size_t i) {
      constexpr const auto& ring = Domain::ring;
      if constexpr (is_recordable(ring.q, ring.degree)) {
        if (decide_domain(ring, Domain::root, Domain::layers, targets_[i]) == Engine::recorded)
          return proof::check_recorded_domain(ring, Domain::splitting, count, passing, recording[i], f_,
                                              options_);
      }
      const auto job = job_of(ring, ring.any_element(), ring.any_element());
      return proof::check_looped_domain(rebuilt<std::remove_const_t<decltype(ring.q)>, Huge>(job),
                                        LoopedSplitting(ring, Domain::root).keep(Domain::layers), targets_[i],
                                        f_, options_);
    });
  }

  Verification all{true, ""};

 private:
  void refuse(const Message& cause) {
    if (all.holds && !cause.empty()) all = proof::refused(cause);
  }

  __attribute__((noinline)) void add_operation(const char* operation, const WideJob& job,
                                               const Request& request, const Usage& usage) {
    add(operation, [&](std::size_t i) {
      return proof::check_operation(job, targets_[i], request, usage, f_, options_);
    });
  }

  template <class Check>
  void add(const char* operation, const Check& check_on) {
    for (std::size_t i = 0; i < targets_.size() && all.holds; ++i) {
      const Verification part = check_on(i);
      all = {part.holds,
             (part.holds ? all.text : "") + operation + " on " + targets_[i].name() + "\n" + part.text};
    }
  }

  std::vector<Word64> f_;
  Targets targets_;
  VerifyOptions options_;
};

template <class R, class... Options>
Dossier dossier_for(const VerifyOptions& options) {
  const Targets targets = each_target<BackendOf<Options...>, !std::is_same_v<ChoiceOf<Options...>, Choice<>>>(
      []<class Backend>(Backend) { return target_of<Backend>; });
  return {modulus_of<R>, RingFacts<R>::expanded_runs(), RingFacts<R>::degree, targets, options};
}

/// A Prepared that its spec cannot keep is first multiplied by 1.
template <class Entry>
void add_restoring(Dossier& dossier) {
  using T = typename Entry::Type;
  if constexpr (Entry::restored)
    dossier.add_sums<ProductSpec<T, typename Traits<T>::Partner, 1, false>>("restoring a Prepared");
}

/// Adds an operation as it runs with a Workspace, and without one if that differs.
template <class Budgeted>
void add_operation(Dossier& dossier, const char* name) {
  dossier.add_sums<typename Budgeted::Best>(name);
  if constexpr (Budgeted::falls_back) dossier.add_sums<typename Budgeted::Other>(name);
}

template <class Left, class Right, std::size_t Count, class... Options>
void add_products(Dossier& dossier) {
  using Spec = ProductSpec<Left, Right, Count, false, Options...>;
  add_restoring<typename Spec::First>(dossier);
  add_restoring<typename Spec::Second>(dossier);
  add_operation<WithinBudget<Left, Right, Count, false, false, Options...>>(dossier,
                                                                            Count == 1 ? "multiply" : "dot");
  if constexpr (Count != 1)
    add_operation<WithinBudget<Left, Right, Count, true, false, Options...>>(dossier, "matvec");
}

}  // namespace detail::inline POLYMUL_ISA

/// Checks `multiply` of a Left by a Right. With more than one column, it checks `dot` and `matvec` on arrays
/// of so many; with `std::dynamic_extent`, on vectors of any length, and `Accumulator` too. It checks each
/// back end that the build may choose, or the one that is named, which this processor need not have.
template <RingType R, detail::MultiplicandIn<R> Left = Poly<R>, detail::MultiplicandIn<R> Right = Poly<R>,
          std::size_t Columns = 1, detail::Option... Options>
  requires(Columns >= 1)
[[nodiscard]] POLYMUL_TAGGED Verification(verify)(const VerifyOptions& options = {}) {
  using namespace detail;
  constexpr std::size_t count = Columns == std::dynamic_extent ? 0 : Columns;
  Dossier dossier = dossier_for<R, Options...>(options);
  constexpr bool unplanned = std::is_same_v<ChoiceOf<Options...>, Choice<>>,
                 prepared = Traits<Left>::prepared || Traits<Right>::prepared;
  add_products<Left, Right, count, Options...>(dossier);
  // A call that names a back end cannot keep a Prepared, but one that only runs there can.
  if constexpr (unplanned && prepared && !std::is_same_v<BackendOf<Options...>, Automatic>) {
    if constexpr (has_secrets<Options...>) {
      add_products<Left, Right, count>(dossier);
    } else {
      add_products<Left, Right, count, Public>(dossier);
    }
  }
  // With a Prepared, an Accumulator runs what `dot` does.
  if constexpr (unplanned && Polynomial<Left> && Polynomial<Right> && count == 0) {
    using Spec = ProductSpec<Prepared<R, Left, Right>, Right, 0, false>;
    const auto plain = [](const Input& input) { return Input{input.side, input.operand, Use::once, false}; };
    dossier.add_sums<Spec>("Accumulator", plain(Spec::left), plain(Spec::right));
  }
  return dossier.all;
}

/// Checks that an Ntt's transforms, around a sum of `Columns` products, give the ring's. T is the Ntt, or a
/// view of it that stands for every argument. A back end and `Public` may be named.
template <class T, std::size_t Columns = 1, detail::Option... BackEnd>
  requires(detail::Transformed<detail::ValueOf<T>> && Columns >= 1 &&
           std::same_as<detail::ChoiceOf<BackEnd...>, detail::Choice<>>)
[[nodiscard]] POLYMUL_TAGGED Verification(verify)(const VerifyOptions& options = {}) {
  using N = detail::ValueOf<T>;
  using namespace detail;
  using R = typename N::ring;
  constexpr bool covered = !PiecesOf<N>::long_pieces;
  static_assert(require<unless(covered, "verify covers no Ntt with long pieces")>());
  Dossier dossier = dossier_for<R, BackEnd...>(options);
  if constexpr (covered) {
    const Targets recording = each_target<BackendOf<BackEnd...>, false>(
        []<class Backend>(Backend) { return target_of<DomainBackend<R, Backend>>; });
    Passing passing = PiecesOf<N>::template reaches<N, T>() ? passing_of<T> : Passing{};
    passing.is_public = !has_secrets<BackEnd...>;
    dossier.add_domain<PiecesOf<N>>(Columns, passing, recording);
  }
  return dossier.all;
}

/// Checks the product that `plan_product` describes. If there is no such plan, the text says why.
[[nodiscard]] POLYMUL_TAGGED inline Verification verify_product(const PlanQuestion& question,
                                                                const VerifyOptions& options = {}) {
  using namespace detail;
  const Inquiry inquiry(question);
  const Message refusal = inquiry.refusal.empty() ? proof::options_refusal(options) : inquiry.refusal;
  if (!refusal.empty()) return proof::refused(refusal);
  return proof::check_operation(inquiry.job, *inquiry.target, inquiry.request, Usage::of(inquiry.job),
                                proof::expanded(inquiry.runs.data(), inquiry.job.ring.degree), options);
}

}  // namespace polymul
