// What a user may fix instead of leaving it to the planner: the back end, the policy and the plan. Each is a
// template argument of `multiply`, `dot`, `matvec` or `explain`, in any order.
#pragma once

#include <polymul/plan/compiled.hpp>
#include <polymul/simd/dispatch.hpp>

namespace polymul {
namespace detail {

template <class Backend>
struct BackendOption {
  static constexpr void add_to(Request& /*request*/) {}
};

template <class P>
struct PolicyOption {
  static constexpr void add_to(Request& request) {
    request.has_policy = true;
    request.policy = policy_of<P>;
  }
};

template <class B, int Parameter, int Times>
struct StepOption {
  static_assert(
      detail::require<detail::unless(Times >= 0 && Times <= max_steps, "a plan has from 0 to 20 steps")>());

  static constexpr void add_to(Request& request) {
    request.has_steps = true;
    for (int i = 0; i < Times; ++i) request.steps.push({&block_of<B>, Parameter});
  }
};

template <class T>
concept Option = requires(Request& request) { T::add_to(request); };

template <class Backend>
Backend backend_named(const BackendOption<Backend>*);
Automatic backend_named(const void*);

/// Sorts options into the back end and the rest.
template <class... Options>
struct Sorted {
  using Backend = Automatic;
  template <class... Kept>
  using With = Choice<Kept...>;
};

template <class First, class... Rest>
struct Sorted<First, Rest...> {
  using Named = decltype(backend_named(static_cast<const First*>(nullptr)));
  static constexpr bool names_backend = !std::is_same_v<Named, Automatic>;
  static_assert(detail::require<
                detail::unless(!names_backend || std::is_same_v<typename Sorted<Rest...>::Backend, Automatic>,
                               "name one back end only")>());

  using Backend = std::conditional_t<names_backend, Named, typename Sorted<Rest...>::Backend>;
  template <class... Kept>
  using With = std::conditional_t<names_backend, typename Sorted<Rest...>::template With<Kept...>,
                                  typename Sorted<Rest...>::template With<Kept..., First>>;
};

template <class... Options>
using BackendOf = typename Sorted<Options...>::Backend;
template <class... Options>
using ChoiceOf = typename Sorted<Options...>::template With<>;

}  // namespace detail

namespace simd {

/// Plain integer arithmetic, for any processor.
struct Portable : detail::BackendOption<detail::Portable> {
  POLYMUL_TAGGED static bool available() { return true; }
};

/// Naming it on an x86-64 processor that lacks it aborts; on another architecture it does not compile.
struct Avx2 : detail::BackendOption<detail::Avx2> {
  POLYMUL_TAGGED static bool available() {
    return std::is_same_v<detail::Tuned, detail::Avx2> && detail::Tuned::available();
  }
};

}  // namespace simd

/// Ways to multiply by a constant mod q.
namespace policy {

struct Montgomery : detail::PolicyOption<detail::Montgomery> {};
struct Barrett : detail::PolicyOption<detail::Barrett> {};
struct FloorBarrett : detail::PolicyOption<detail::FloorBarrett> {};

}  // namespace policy

/// The steps of a plan.
namespace fft {

/// Multiplies over the integers, through these primes and the Chinese remainder theorem.
template <std::int64_t... Primes>
struct Switch {
  static_assert(
      detail::require<detail::unless(sizeof...(Primes) >= 1 && sizeof...(Primes) <= detail::max_channels,
                                     "Switch takes from 1 to 6 primes")>());

  static constexpr void add_to(detail::Request& request) {
    request.primes = {{Primes...}, sizeof...(Primes)};
  }
};

/// Multiplies mod x^Length - Weight, which must be long enough for the whole product, and then reduces mod f.
template <int Length, std::int64_t Weight = 1>
struct Embed {
  static constexpr void add_to(detail::Request& request) {
    request.has_start = true;
    request.start = {detail::Form::binomial, Length, Weight, true};
  }
};

/// Splits x^(Radix·m) - w into Radix factors x^m - w', `Layers` times over.
template <int Radix, int Layers = 1>
struct CooleyTukey : detail::StepOption<detail::CooleyTukey, Radix, Layers> {};

}  // namespace fft

/// A plan, or the part of one that the user wants to fix. The planner supplies the rest.
template <detail::Option... Parts>
struct Plan {
  static_assert(detail::require<detail::unless(std::is_same_v<detail::BackendOf<Parts...>, detail::Automatic>,
                                               "name a back end beside the Plan, not in it")>());

  static constexpr void add_to(detail::Request& request) { (Parts::add_to(request), ...); }
};

}  // namespace polymul
