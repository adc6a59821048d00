// An operand that is transformed once and multiplied many times.
#pragma once

#include <polymul/multiply.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

template <class R, class Self, class Other, class Backend>
using ReuseKernel = typename Pairing<Prepared<R, Self, Other>, Other, 1, false>::template Kernel<Backend>;

template <class K, class Pair>
struct Preparation {
  static constexpr std::size_t frames() { return K::template transform_frames<Pair::first>(); }
};

template <class R, class Self, class Other>
inline constexpr std::size_t reuse_images_bytes = largest_over_backends([]<class Backend>(Backend) {
  return ReuseKernel<R, Self, Other, Backend>::template images_bytes<
      Pairing<Prepared<R, Self, Other>, Other, 1, false>::first>;
});

template <class R, class Self, class Other>
inline constexpr std::size_t reuse_sums_bytes = largest_over_backends(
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

  alignas(detail::image_alignment) detail::Byte data_[detail::reuse_images_bytes<R, Self, Other>];
};

/// Transforms a into `out`.
template <RingType R, class Self, class Other, class... W>
  requires detail::OptionalWorkspace<W...>
POLYMUL_TAGGED void prepare(Prepared<R, Self, Other>& out, const std::type_identity_t<Self>& a,
                            W&... workspace) {
  using Pair = detail::Pairing<Prepared<R, Self, Other>, Other, 1, false>;
  detail::dispatch([&]<class Backend>(Backend) {
    using Kernel = detail::ReuseKernel<R, Self, Other, Backend>;
    detail::check_stack<detail::Preparation<Kernel, Pair>, Kernel::spare_bytes, sizeof...(W) != 0>();
    detail::with_scratch<Kernel::spare_bytes>(detail::lend(workspace...), [&](detail::Byte* scratch) {
      Kernel::template transform<Pair::first>(detail::Access::data(out), detail::Access::data(a), scratch);
    });
  });
}

/// Returns a, transformed for products with an Other, which is a Poly unless it is named.
template <class Other = void, detail::Polynomial Self>
POLYMUL_TAGGED auto prepare(const Self& a) {
  using R = typename Self::ring;
  auto result = detail::Access::unfilled<
      Prepared<R, Self, std::conditional_t<std::is_void_v<Other>, Poly<R>, Other>>>();
  prepare(result, a);
  return result;
}

namespace detail::inline POLYMUL_ISA {

template <class R, class Self, class Other>
void restore(Poly<R>& out, const Prepared<R, Self, Other>& a) {
  // Every operand type holds the constant 1, which mod 2 is centred as -1.
  Temporary<Other> one;
  clear(*one);
  Access::data(*one)[0] = static_cast<typename Storage<Other>::Stored>(
      Traits<Other>::operand.centred && R::modulus == 2 ? -1 : 1);
  multiply(out, a, *one);
}

}  // namespace detail::inline POLYMUL_ISA
}  // namespace polymul
