// Matches the operand types of a product to a kernel.
#pragma once

#include <polymul/engine/kernels.hpp>
#include <polymul/options/options.hpp>
#include <polymul/products/maker.hpp>
#include <polymul/values/arithmetic.hpp>
#include <polymul/values/view.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// True if a plan for the `expected` operand also serves the `given` one.
constexpr bool covers(const Operand& expected, const Operand& given) {
  return given.bound <= expected.bound && given.weight <= expected.weight;
}

/// True if `A` is a Prepared whose images can meet a `B` as it is.
template <class A, class B>
constexpr bool expects() {
  if constexpr (!Traits<A>::prepared) {
    return false;
  } else if constexpr (Traits<B>::prepared) {
    return Traits<A>::operand == Traits<B>::other && Traits<A>::other == Traits<B>::operand;
  } else {
    return covers(Traits<A>::other, Traits<B>::operand);
  }
}

/// Writes a Prepared's coefficients.
template <class R, class Self, class Other>
void restore(Poly<R>& out, const Prepared<R, Self, Other>& a);

/// A Prepared that has to go back through its coefficients.
template <class T>
struct Restoring {
  const T& prepared;
};

/// Returns the address of what a back end's kernel reads.
template <class Backend, class T>
POLYMUL_INLINE const void* data_for(const T& a) {
  if constexpr (requires { requires Traits<T>::prepared; }) Access::maker(a).template expect<Backend>();
  return Access::data(a);
}

/// Calls `task` with that.
template <class Backend, class T, class Task>
POLYMUL_INLINE void with_data(const T& a, const Task& task) {
  task(data_for<Backend>(a));
}

template <class Backend, class T, class Task>
void with_data(const Restoring<T>& a, const Task& task) {
  with_temporaries<Poly<typename T::ring>>([&](auto& coefficients) {
    restore(coefficients, a.prepared);
    task(Access::data(coefficients));
  });
}

/// How a T enters a kernel. A Prepared that is not `Kept` goes back through its coefficients.
template <class T, bool Kept>
struct Entry {
  using Type = T;
  static constexpr bool restored = Traits<T>::prepared && !Kept;
  static constexpr Use use = Traits<T>::prepared && Kept ? Use::prepared : Use::once;
  static constexpr Operand operand =
      restored ? Traits<Poly<typename Traits<T>::Ring>>::operand : Traits<T>::operand;

  static constexpr Input on(Side side, Use as = use, bool weighted = use == Use::prepared) {
    if constexpr (AnyView<T>) return {side, Traits<T>::stored, as, weighted};
    return {side, operand, as, weighted};
  }

  static POLYMUL_INLINE decltype(auto) given(const T& a) {
    if constexpr (restored) {
      return Restoring<T>{a};
    } else {
      return (a);
    }
  }
};

/// The kernel for sums of `Count` products of an A and a B, where 0 stands for any count. `SharedB` says that
/// each B is used for many sums.
template <class A, class B, std::size_t Count, bool SharedB, class... Options>
struct ProductSpec {
  using R = typename Traits<A>::Ring;
  using Backend = BackendOf<Options...>;
  using Chosen = ChoiceOf<Options...>;
  using Result = typename ResultIn<Poly<R>, Options...>::Type;
  static constexpr Word64 factor = factor_among<modulus_of<R>, Options...>;

  static constexpr std::size_t budget =
      Sorted<Options...>::budget != no_budget ? Sorted<Options...>::budget : build_budget;

  /// A Prepared was made under no options.
  static constexpr bool plain = std::is_same_v<Backend, Automatic> && std::is_same_v<Chosen, Choice<>>;
  static constexpr bool a_leads =
      plain && (expects<A, B>() || (Traits<B>::prepared && expects<A, Poly<R>>()));
  static constexpr bool b_leads =
      plain && !a_leads && (expects<B, A>() || (Traits<A>::prepared && expects<B, Poly<R>>()));
  using First = Entry<A, a_leads>;
  using Second = Entry<B, b_leads || (a_leads && expects<A, B>())>;
  static constexpr bool restores = First::restored || Second::restored;
  static constexpr bool wipes = has_secrets<Options...>;
  /// Restoring takes a product of its own, beneath this one's scratch.
  static constexpr std::size_t stack_limit = restores ? stack_share(4) : max_stack_scratch;
  /// The products to sum at once, if the kernel can, or 0 for one at a time.
  static constexpr int group = Count <= max_group && (Count == 1 || !restores) ? static_cast<int>(Count) : 0;

  /// The operands that the job is planned for, in the order A, B.
  static constexpr Operand planned(bool of_a) {
    if constexpr (a_leads) {
      return of_a ? Traits<A>::operand : Traits<A>::other;
    } else if constexpr (b_leads) {
      return of_a ? Traits<B>::other : Traits<B>::operand;
    } else {
      return of_a ? First::operand : Second::operand;
    }
  }

  static constexpr int terms = Count == 0 ? 4 : static_cast<int>(smaller<std::size_t>(Count, max_group));
  static constexpr auto job = rebuilt(
      a_leads || b_leads ? reuse_job(RingFacts<R>::quotient, planned(true), planned(false))
                         : job_of(RingFacts<R>::quotient, planned(true), planned(false), terms, SharedB));

  // Between equals, the Prepared that leads is on the left.
  static constexpr bool a_is_left =
      b_leads ? !goes_left(planned(false), planned(true)) : goes_left(planned(true), planned(false));
  static constexpr Input declared(Input input) {
    input.is_public = !wipes;
    return input;
  }
  static constexpr Input first = declared(First::on(a_is_left ? Side::left : Side::right));
  static constexpr Input second = declared(Second::on(
      a_is_left ? Side::right : Side::left, (SharedB && Second::use == Use::once) ? Use::reused : Second::use,
      Second::use == Use::prepared || (SharedB && First::use != Use::prepared)));
  static constexpr Input left = a_is_left ? first : second, right = a_is_left ? second : first;

  template <class On>
  using Kernel = StoredKernel<On, RingFacts<R>, job, Chosen>;
  /// A class, so that nothing is planned until it is used.
  struct Backends : Dispatcher<Kernel, Backend, !std::is_same_v<Chosen, Choice<>>> {};

  /// Writes Σ a[i]·b[i] for i < N, given each operand's `Access::data`.
  template <ProductKernel K, int N, Output Out>
  static POLYMUL_INLINE void sum(Depth& depth, void* out, const void* const* a, const void* const* b,
                                 Byte* scratch) {
    K::template sum<left, right, N, Out, wipes>(depth, out, a_is_left ? a : b, a_is_left ? b : a, scratch);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
