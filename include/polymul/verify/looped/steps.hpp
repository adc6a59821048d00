// The steps of every looped method of every back end, compiled for the checker.
#pragma once

#include <string_view>
#include <tuple>

#include <polymul/verify/looped/lanes.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// One method's steps, for each width of coefficient and each degree of piece.
struct CheckedSteps {
  std::tuple<LoopedSteps<std::uint16_t>, LoopedSteps<std::uint32_t>, LoopedSteps<Word64>> by_width;
  decltype(LoopedSteps<Word64>::multiply) by_degree[max_looped_piece];

  template <class Coefficient>
  LoopedSteps<Coefficient> for_plan(const LoopedPlan& plan) const {
    LoopedSteps<Coefficient> result = std::get<LoopedSteps<Coefficient>>(by_width);
    if (result.multiply == nullptr) result.multiply = by_degree[plan.channels[0].tree.degree - 1];
    return result;
  }
};

/// Gives a plan's steps, or null if no back end has its method.
using StepsFor = const CheckedSteps* (*)(const LoopedPlan& plan);

/// Memory for the steps: of the library's alignment, and filled with a byte.
struct FilledBytes : HeapBytes {
  static constexpr int unwritten = 0xA5;

  explicit FilledBytes(std::size_t bytes, int fill = unwritten) : HeapBytes(bytes), size(bytes) {
    refill(fill);
  }
  void refill(int fill = unwritten) const { std::memset(data, fill, size); }
  std::string_view view() const { return {reinterpret_cast<const char*>(data), size}; }

  std::size_t size;
};

/// Calls `task` with a zero of the type that stores coefficients mod q.
template <class Task>
auto with_coefficient(Huge q, const Task& task) {
  const int bytes = coefficient_bytes(q);
  return bytes == 2 ? task(std::uint16_t{}) : bytes == 4 ? task(std::uint32_t{}) : task(Word64{});
}

template <class P, class Coefficient>
constexpr LoopedSteps<Coefficient> checked_width() {
  using Steps = TransformSteps<P>;
  if constexpr (sizeof(Coefficient) > sizeof(typename P::Lane)) {
    return {};
  } else {
    return {.fill = Steps::fill,
            .forward = Steps::template forward<Coefficient>,
            .multiply = nullptr,
            .inverse = Steps::template inverse<Coefficient>,
            .combine = combine_channels<typename P::Lane, Coefficient>};
  }
}

template <class P, int... D>
constexpr CheckedSteps make_checked_steps(std::integer_sequence<int, D...> /*degrees less one*/) {
  return {{checked_width<P, std::uint16_t>(), checked_width<P, std::uint32_t>(), checked_width<P, Word64>()},
          {TransformSteps<P>::template multiply<D + 1>...}};
}

template <class P>
inline constexpr CheckedSteps checked_steps =
    make_checked_steps<P>(std::make_integer_sequence<int, max_looped_piece>());

inline bool is_same_method(const LoopedMethod& a, const LoopedMethod& b) {
  return a.arithmetic == b.arithmetic && a.lanes == b.lanes && a.bits == b.bits &&
         a.shortfall == b.shortfall && a.radix_bits == b.radix_bits;
}

template <class Backend, int From = 0>
const CheckedSteps* checked_steps_on(const LoopedMethod& wanted) {
  if constexpr (From == Backend::looped_methods.size) {
    return nullptr;
  } else {
    constexpr LoopedMethod m = Backend::looped_methods[From];
    return is_same_method(m, wanted) ? &checked_steps<CheckedMethod<m>>
                                     : checked_steps_on<Backend, From + 1>(wanted);
  }
}

inline const CheckedSteps* shipped_steps(const LoopedPlan& plan) {
  const CheckedSteps* steps = nullptr;
  Backends::for_each([&]<class Backend>(Backend) {
    if (steps == nullptr) steps = checked_steps_on<Backend>(plan.method);
  });
  return steps;
}

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
