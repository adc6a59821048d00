// A sum of products whose terms arrive one at a time.
#pragma once

#include <polymul/products/prepared.hpp>

namespace polymul {

/// Sums any number of products of a Left and a Right, with one inverse transform for as many as the plan's
/// moduli can hold. Either operand may be prepared for the other's type. It starts at zero.
template <RingType R, detail::PolynomialIn<R> Left = Poly<R>, detail::PolynomialIn<R> Right = Poly<R>>
class POLYMUL_LAYOUT Accumulator {
 public:
  using ring = R;

  POLYMUL_TAGGED constexpr Accumulator() : images_{} {}

  template <detail::MultiplicandIn<R> A, detail::MultiplicandIn<R> B, class... W>
    requires detail::OptionalWorkspace<W...>
  POLYMUL_TAGGED void add_product(const A& a, const B& b, W&... workspace) {
    if constexpr (detail::AnyView<A> || detail::AnyView<B>) {
      detail::with_values([&](const auto& x, const auto& y) { add_product(x, y, workspace...); }, a, b);
    } else if constexpr (Term<A, B>::fits) {
      run(detail::lend(workspace...),
          [&]<class Backend>(Backend, const auto& sum, detail::Byte* scratch, detail::Depth& depth) {
            sum.template add<Term<A, B>>(depth, detail::data_for<Backend>(a), detail::data_for<Backend>(b),
                                         scratch);
          });
    } else if constexpr (Term<B, A>::fits) {
      add_product(b, a, workspace...);
    } else {
      detail::with_temporaries<Poly<R>>([&](Poly<R>& product) {
        multiply(product, a, b);
        total_ += product;
      });
    }
  }

  /// Writes the sum, and starts again from zero.
  template <class... W>
    requires detail::OptionalWorkspace<W...>
  POLYMUL_TAGGED void finish(Poly<R>& out, W&... workspace) {
    run(detail::lend(workspace...),
        [&](auto /*back end*/, const auto& sum, detail::Byte* scratch, detail::Depth& depth) {
          sum.settle(depth, scratch);
          out = total_;
        });
    detail::clear(total_);
    maker_ = {};
  }

  template <class T, detail::ViewForm F, class... W>
    requires detail::OptionalWorkspace<W...>
  POLYMUL_TAGGED void finish(const View<R, T, F>& out, W&... workspace) {
    detail::with_result(out, [&](Poly<R>& sum) { finish(sum, workspace...); });
  }

  [[nodiscard]] POLYMUL_TAGGED Poly<R> finish() {
    auto result = detail::Access::unfilled<Poly<R>>();
    finish(result);
    return result;
  }

  // The usual mistakes.
  POLYMUL_REFUSE((class... Given), (detail::mistakes_among<Poly<R>, Given...> & detail::in_products),
                 void add_product(const Given&...));

 private:
  /// An A in the place of Left, and a B in the place of Right.
  template <class A, class B>
  struct Term {
    template <class T, class Place, class Facing>
    static constexpr bool takes =
        detail::Traits<T>::prepared
            ? std::same_as<T, Prepared<R, Place, Facing>>
            : detail::covers(detail::Traits<Place>::operand, detail::Traits<T>::operand);

    static constexpr bool fits = takes<A, Left, Right> && takes<B, Right, Left>;
    static constexpr bool a_is_left =
        detail::goes_left(detail::Traits<Left>::operand, detail::Traits<Right>::operand);
    using First = detail::Entry<std::conditional_t<a_is_left, A, B>, true>;
    using Second = detail::Entry<std::conditional_t<a_is_left, B, A>, true>;
    static constexpr detail::Input left = First::on(detail::Side::left),
                                   right = Second::on(detail::Side::right);
  };

  template <std::size_t Size, class Task>
  POLYMUL_TAGGED void run(detail::Lent<Size> workspace, const Task& task) {
    detail::ReuseSpec<R, Left, Right>::Backends::run([&]<class Backend>(Backend) {
      using Sum = detail::RunningSum<detail::ReuseKernel<R, Left, Right, Backend>, R>;
      using Typical =
          detail::Summation<detail::ProductSpec<Prepared<R, Left, Right>, Right, 0, false>, Backend, 0>;
      if constexpr (detail::has_budget)
        detail::require_stack<detail::counted(detail::stack_with<Size>, Sum::scratch_bytes,
                                              Typical::frames()),
                              detail::build_budget, Size == 0>();
      maker_.template expect<Backend>();
      maker_.template set<Backend>();
      detail::with_scratch<Sum::scratch_bytes>(workspace, [&](detail::Byte* scratch, detail::Depth& depth) {
        task(Backend{}, Sum{images_, total_, pending_}, scratch, depth);
      });
    });
  }

  alignas(detail::storage_alignment) detail::Byte images_[detail::reuse_sums_bytes<R, Left, Right>];
  Poly<R> total_;
  int pending_ = 0;
  POLYMUL_MAY_BE_EMPTY detail::Maker maker_;
};

}  // namespace polymul
