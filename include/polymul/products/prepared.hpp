// An operand that is transformed once and multiplied many times.
#pragma once

#include <polymul/products/multiply.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

template <class R, class Self, class Other>
using ReuseSpec = ProductSpec<Prepared<R, Self, Other>, Other, 1, false>;
template <class R, class Self, class Other, class Backend>
using ReuseKernel = typename ReuseSpec<R, Self, Other>::template Kernel<Backend>;

template <class R, class Self, class Other>
inline constexpr std::size_t reuse_images_bytes =
    ReuseSpec<R, Self, Other>::Backends::largest([]<class Backend>(Backend) {
      return ReuseKernel<R, Self, Other, Backend>::images_bytes(ReuseSpec<R, Self, Other>::first);
    });

template <class R, class Self, class Other>
inline constexpr std::size_t reuse_sums_bytes = ReuseSpec<R, Self, Other>::Backends::largest(
    []<class Backend>(Backend) { return ReuseKernel<R, Self, Other, Backend>::sums_bytes; });

}  // namespace detail::inline POLYMUL_ISA

/// A Self, transformed for products with an Other. The default is zero. It multiplies anything else of its
/// ring too, by going back through its coefficients. Its bytes mean something only in the process that made
/// them.
template <RingType R, class Self, class Other>
class POLYMUL_LAYOUT Prepared {
  static_assert(detail::require<
                detail::unless((detail::PolynomialIn<Self, R> && detail::PolynomialIn<Other, R>),
                               "a Prepared's operand types must each be a Poly or a Small of its ring")>());

 public:
  using ring = R;

  POLYMUL_TAGGED constexpr Prepared() : data_{} {}

 private:
  friend struct detail::Access;
  POLYMUL_TAGGED explicit Prepared(detail::Unfilled /*tag*/) {}

  alignas(detail::storage_alignment) detail::Byte data_[detail::reuse_images_bytes<R, Self, Other>];
  POLYMUL_MAY_BE_EMPTY detail::Maker maker_;
};

/// Transforms a into `out`. It is a Self, or a Small that converts to one. The only option is `Public`.
template <detail::DeclaresPublic... Options, RingType R, class Self, class Other,
          detail::Widens<Self> A = Self, class... W>
  requires detail::OptionalWorkspace<W...>
POLYMUL_TAGGED void prepare(Prepared<R, Self, Other>& out, const A& a, W&... workspace) {
  using namespace detail;
  using Spec = ReuseSpec<R, Self, Other>;
  if constexpr (Traits<A>::operand.centered != Traits<Self>::operand.centered) {
    with_temporaries<Self, 1, max_stack_above_product>([&](Self& widened_a) {
      copy(widened_a, a);
      prepare<Options...>(out, widened_a, workspace...);
    });
  } else {
    Spec::Backends::run([&]<class Backend>(Backend) {
      using K = ReuseKernel<R, Self, Other, Backend>;
      if constexpr (has_budget) {
        constexpr std::size_t frames = K::template transform_frames<Spec::first>();
        require_stack<counted(stack_with<sizeof...(W)>, K::spare_bytes, frames), build_budget,
                      sizeof...(W) == 0>();
      }
      Access::maker(out).template set<Backend>();
      with_scratch<K::spare_bytes, has_secrets<Options...>>(
          lend(workspace...), [&](Byte* scratch, Depth& depth) {
            K::template transform<Spec::first>(depth, Access::data(out), Access::data(a), scratch);
          });
    });
  }
}

/// The same from a view, whose value is a Poly.
template <detail::DeclaresPublic... Options, RingType R, class Other, class T, detail::ViewForm F, class... W>
  requires detail::OptionalWorkspace<W...>
POLYMUL_TAGGED void prepare(Prepared<R, Poly<R>, Other>& out, const View<R, T, F>& a, W&... workspace) {
  detail::with_values([&](const Poly<R>& value) { prepare<Options...>(out, value, workspace...); }, a);
}

/// Returns a, transformed for products with an Other, which is a Poly unless it is named.
template <class Other = void, detail::Multiplicand Self>
  requires detail::CoefficientsIn<Self, typename Self::ring>
[[nodiscard]] POLYMUL_TAGGED auto prepare(const Self& a) {
  using R = typename Self::ring;
  auto result = detail::Access::unfilled<
      Prepared<R, detail::ValueOf<Self>, std::conditional_t<std::is_void_v<Other>, Poly<R>, Other>>>();
  prepare(result, a);
  return result;
}

namespace detail::inline POLYMUL_ISA {

template <class R, class Self, class Other>
void restore(Poly<R>& out, const Prepared<R, Self, Other>& a) {
  with_temporaries<Other>([&](Other& one) {
    clear(one);
    Storage<Other>::set(one, 0, 1);
    multiply(out, a, one);
  });
}

}  // namespace detail::inline POLYMUL_ISA
}  // namespace polymul
