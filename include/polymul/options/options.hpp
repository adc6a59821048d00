// What a user may fix instead of leaving it to the planner: the back end, the policy, the goal and the plan,
// whether the operands are public, and a factor for the result. Each is a template argument of `multiply`,
// `dot`, `matvec` or `explain`, in any order.
#pragma once

#include <polymul/plan/vocabulary.hpp>
#include <polymul/simd/dispatch.hpp>
#include <polymul/support/budget.hpp>

namespace polymul {
namespace detail {

template <class Backend>
struct BackendOption {
  [[nodiscard]] POLYMUL_TAGGED static bool available() { return is_available<Backend>(); }
  static constexpr void add_to(Request& /*request*/) {}
};

template <std::size_t Bytes>
struct BudgetOption {
  static constexpr void add_to(Request& /*request*/) {}
  static constexpr std::size_t stack_budget = Bytes;
};

template <class T>
inline constexpr std::size_t budget_named = no_budget;
template <class T>
  requires requires { T::stack_budget; }
inline constexpr std::size_t budget_named<T> = T::stack_budget;

struct PublicOption {
  static constexpr void add_to(Request& /*request*/) {}
};

template <class T>
concept DeclaresPublic = std::is_base_of_v<PublicOption, T>;

/// An option that says what becomes of the result. The plan stays as it is.
struct ResultOption {
  static constexpr void add_to(Request& /*request*/) {}
};

/// The library adds this where the result goes to anything but a Poly.
template <class V>
struct Into : ResultOption {};

template <class Default, class... Options>
struct ResultIn {
  using Type = Default;
};
template <class Default, class First, class... Rest>
struct ResultIn<Default, First, Rest...> : ResultIn<Default, Rest...> {};
template <class Default, class V, class... Rest>
struct ResultIn<Default, Into<V>, Rest...> {
  using Type = V;
};

/// The product of every `Times`, mod Q.
template <Huge Q, class... Options>
inline constexpr Word64 factor_among = [] {
  Word64 product = 1;
  [[maybe_unused]] const auto take = [&]<class Given>(const Given* /*option*/) {
    if constexpr (requires { Given::result_factor; })
      product = wide::multiply_mod(product, wide::residue(Given::result_factor, Q), Q);
  };
  (take(static_cast<const Options*>(nullptr)), ...);
  return product;
}();

template <class P>
struct PolicyOption {
  static constexpr void add_to(Request& request) { add_policy<P>(request); }
};

template <class B, int First = 0, int Second = 0, int Times = 1>
struct StepOption {
  static constexpr void add_to(Request& request) { add_steps<B>(request, {First, Second, 0}, Times); }
};

template <class T>
concept Option = requires(Request& request) { T::add_to(request); };

template <class Backend>
Backend backend_named(const BackendOption<Backend>*);
Automatic backend_named(const void*);

/// Sorts options into the back end, the stack budget, secrecy, the result's, and the rest, which bear on the
/// plan.
template <class... Options>
struct Sorted {
  using Backend = Automatic;
  static constexpr std::size_t budget = no_budget;
  template <class... Kept>
  using With = Choice<Kept...>;
};

template <class First, class... Rest>
struct Sorted<First, Rest...> {
  using Named = decltype(backend_named(static_cast<const First*>(nullptr)));
  static constexpr bool names_backend = !std::is_same_v<Named, Automatic>;
  static_assert(require<unless(!names_backend || std::is_same_v<typename Sorted<Rest...>::Backend, Automatic>,
                               "name one back end only")>());

  using Backend = std::conditional_t<names_backend, Named, typename Sorted<Rest...>::Backend>;
  static constexpr std::size_t budget = smaller(budget_named<First>, Sorted<Rest...>::budget);
  template <class... Kept>
  using With = std::conditional_t<names_backend || budget_named<First> != no_budget ||
                                      DeclaresPublic<First> || std::is_base_of_v<ResultOption, First>,
                                  typename Sorted<Rest...>::template With<Kept...>,
                                  typename Sorted<Rest...>::template With<Kept..., First>>;
};

template <class... Options>
inline constexpr bool has_secrets = !(DeclaresPublic<Options> || ...);
template <class... Options>
using BackendOf = typename Sorted<Options...>::Backend;
template <class... Options>
using ChoiceOf = typename Sorted<Options...>::template With<>;

}  // namespace detail

/// No operand is secret. Nothing is wiped, no timing mode is set, and time may depend on the data.
struct Public : detail::PublicOption {};

/// The result is multiplied by the integer K.
template <detail::AnyInteger auto K>
struct Times : detail::ResultOption {
  static constexpr detail::Huge result_factor = K;
};

namespace simd {

/// Plain integer arithmetic, for any processor.
struct Portable : detail::BackendOption<detail::Portable> {};

/// Naming either on an x86-64 processor that lacks it aborts. Naming any back end for a target that cannot
/// have it does not compile.
struct Avx512 : detail::BackendOption<detail::Avx512> {};
struct Avx2 : detail::BackendOption<detail::Avx2> {};

/// For AArch64.
struct Neon : detail::BackendOption<detail::Neon> {};

/// For any Cortex-M with the DSP extension.
struct CortexM4 : detail::BackendOption<detail::CortexM4> {};
/// For Cortex-M55 and M85.
struct Helium : detail::BackendOption<detail::Helium> {};

/// For any Cortex-M with Thumb-2. It uses no long multiply.
struct CortexM3 : detail::BackendOption<detail::CortexM3> {};

/// For any 128-bit vectors that xsimd knows, if the build defines POLYMUL_XSIMD.
struct Xsimd : detail::BackendOption<detail::Xsimd> {};

}  // namespace simd

/// Ways to multiply by a constant mod q.
namespace policy {

struct Montgomery : detail::PolicyOption<detail::Montgomery> {};
struct Barrett : detail::PolicyOption<detail::Barrett> {};
struct FloorBarrett : detail::PolicyOption<detail::FloorBarrett> {};
struct ApproximateBarrett : detail::PolicyOption<detail::ApproximateBarrett> {};
struct HalfApproximateBarrett : detail::PolicyOption<detail::HalfApproximateBarrett> {};
struct RefinedBarrett : detail::PolicyOption<detail::RefinedBarrett> {};
struct Plantard : detail::PolicyOption<detail::Plantard> {};
struct KRed : detail::PolicyOption<detail::KRed<1>> {};
struct KRed2x : detail::PolicyOption<detail::KRed<2>> {};
struct SpecialForm : detail::PolicyOption<detail::SpecialForm> {};
struct Fermat : detail::PolicyOption<detail::Fermat> {};
/// Exact arithmetic on doubles, with AVX2 or Neon.
struct FloatingPoint {
  static constexpr void add_to(detail::Request& request) { detail::add_floating_point(request); }
};

}  // namespace policy

/// What the planner should choose by.
namespace goal {

/// The default.
struct Speed {
  static constexpr void add_to(detail::Request& request) { request.least_memory = false; }
};

/// The least scratch and tables together.
struct LeastMemory {
  static constexpr void add_to(detail::Request& request) { request.least_memory = true; }
};

/// The plan that comes so many places after the best, for timing the planner's candidates.
template <int Rank>
struct RunnerUp {
  static constexpr void add_to(detail::Request& request) { detail::add_rank(request, Rank); }
};

/// Makes it a compile error for the operation to need more stack than this. It leaves a plan that fits as it
/// is.
template <std::size_t Bytes>
struct StackBudget : detail::BudgetOption<Bytes> {};

}  // namespace goal

/// A plan, or the part of one that the user wants to fix. The planner supplies the rest.
template <detail::Option... Parts>
struct Plan {
  static_assert(detail::require<detail::unless(std::is_same_v<detail::BackendOf<Parts...>, detail::Automatic>,
                                               "name a back end beside the Plan, not in it")>());
  static_assert(detail::require<detail::unless(detail::Sorted<Parts...>::budget == detail::no_budget,
                                               "name a StackBudget beside the Plan, not in it")>());

  static_assert(detail::require<detail::unless(detail::has_secrets<Parts...>,
                                               "name Public beside the Plan, not in it")>());
  static_assert(detail::require<detail::unless(!(std::is_base_of_v<detail::ResultOption, Parts> || ...),
                                               "name Times beside the Plan, not in it")>());

  static constexpr void add_to(detail::Request& request) { (Parts::add_to(request), ...); }
};

}  // namespace polymul
