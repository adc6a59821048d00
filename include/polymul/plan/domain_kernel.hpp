// Runs the routines of a transformed domain, on stored polynomials.
#pragma once

#include <algorithm>

#include <polymul/plan/compiled.hpp>
#include <polymul/plan/domain.hpp>
#include <polymul/plan/stack.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// `Source` has the constants `ring` and `splitting`. The back end's lanes must divide the degree.
template <class Backend, class Source>
class DomainKernel {
 public:
  using Size = std::size_t;

  static constexpr Plan plan = domain_plan(Source::ring, Source::splitting.recipe, Backend::machine);

  /// Takes a Poly's coefficients, or a Small's if `Centred`. `out` may be `in`.
  template <bool Centred>
  static void forward(void* out, const void* in) {
    using Steps = ForwardOn<transforms, Centred>;
    using Moves = InverseOn<transform_moves, Steps::routine.output>;
    run<image_bytes<transforms> + spare<transforms, transform_moves>, Steps, Moves>([&](Byte* image) {
      replay<Backend, Steps>(image, in, image + image_bytes<transforms>);
      replay<Backend, Moves>(out, image, image + image_bytes<transforms>);
    });
  }

  static void inverse(void* out, const void* in) {
    using Moves = ForwardOn<transform_moves, false>;
    using Steps = InverseOn<transforms, Moves::routine.output>;
    run<image_bytes<transforms> + spare<transforms, transform_moves>, Moves, Steps>([&](Byte* image) {
      replay<Backend, Moves>(image, in, image + image_bytes<transforms>);
      replay<Backend, Steps>(out, image, image + image_bytes<transforms>);
    });
  }

  /// True if `sum` takes this many products.
  static constexpr bool sums_at_once(Size count) {
    return count >= 1 &&
           count <= static_cast<Size>(multiplies_in_order(products) ? largest_group(products) : max_group);
  }

  /// Argument 0 gets the sum of the products of the pairs that follow it, and may be one of them.
  template <int Count>
  static void sum(void** arguments) {
    if constexpr (!multiplies_in_order(products)) {
      sum_reordered(arguments, Count);
    } else if constexpr (base_length(products) == 1) {
      check_stack<Frames<InOrder<Count>>, build_budget, 0, 0>();
      replay_on<Backend, InOrder<Count>>(arguments);
    } else {
      // A piece's first outputs could overwrite what its last ones need.
      constexpr auto bytes = static_cast<Size>(Source::ring.degree * coefficient_bytes(Source::ring.q));
      run<bytes, InOrder<Count>>([&](Byte* result) {
        void* const out = std::exchange(arguments[0], result);
        replay_on<Backend, InOrder<Count>>(arguments);
        std::memcpy(out, result, bytes);
        clear_padding(out);
      });
      return;
    }
    clear_padding(arguments[0]);
  }

 private:
  static constexpr Layout transforms = transform_layout(plan), transform_moves = moves_of(transforms, 1);
  static constexpr Layout products = lay_out(plan, 0);
  static constexpr Layout product_moves =
      moves_of(products, inverse_mod(product_radix(plan.machine, products.z()), Source::ring.q));

  template <const Layout& L>
  static constexpr auto image_bytes = static_cast<Size>(L.image_bytes(Side::left));
  template <const Layout&... L>
  static constexpr auto spare = static_cast<Size>(std::max({spare_bytes(L)...}));

  template <const Layout& L, bool Centred>
  struct ForwardOn {
    static constexpr Routine routine = recorded([](Routine& r) {
      Transform(r, plan, L, Side::left).forward({Source::ring.q / 2, Source::ring.degree, Centred}, int_max);
    });
  };
  template <const Layout& L, Range Input>
  struct InverseOn {
    static constexpr Routine routine =
        recorded([](Routine& r) { Transform(r, plan, L, Side::result).inverse(Input, true); });
  };
  template <int Count>
  struct InOrder {
    static constexpr Routine routine =
        recorded([](Routine& r) { record_ordered_products(r, products, Count); });
  };
  template <Range Input>
  struct Reordered {
    static constexpr Routine routine =
        recorded([](Routine& r) { record_pointwise(r, products, {Input, false}, {Input, false}, 1, true); });
  };

  template <class... Routines>
  struct Frames {
    static constexpr Size frames() {
      return frame_bytes(plan.machine, std::max({Routines::routine.tally.frame...}));
    }
  };

  template <Size Bytes, class... Routines, class Task>
  static POLYMUL_INLINE void run(const Task& task) {
    check_stack<Frames<Routines...>, build_budget, Bytes, 0>();
    with_scratch<Bytes>(Lent<0>{}, task);
  }

  static POLYMUL_INLINE void clear_padding(void* out) {
    constexpr int n = Source::ring.degree, each = coefficient_bytes(Source::ring.q);
    if constexpr (padded(n) != n)
      std::memset(static_cast<Byte*>(out) + fixed<n * each>, 0, fixed<(padded(n) - n) * each>);
  }

  static void sum_reordered(void* const* arguments, int count) {
    using Moves = ForwardOn<product_moves, false>;
    using Product = Reordered<Moves::routine.output>;
    using Back = InverseOn<product_moves, Product::routine.output>;
    constexpr Size each = image_bytes<product_moves>;
    run<3 * each + spare<product_moves>, Moves, Product, Back>([&](Byte* total) {
      std::memset(total, 0, each);
      for (int i = 0; i < count; ++i) {
        replay<Backend, Moves>(total + each, arguments[2 * i + 1], total + 3 * each);
        replay<Backend, Moves>(total + 2 * each, arguments[2 * i + 2], total + 3 * each);
        replay<Backend, Product>(total, total + each, total + 2 * each);
      }
      replay<Backend, Back>(arguments[0], total, total + 3 * each);
    });
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
