// Sums of any number of products, on one back end.
#pragma once

#include <polymul/products/staging.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A sum that grows one product at a time. Its images are settled into `total` before a switched modulus
/// could overflow. All zeros is the empty sum.
template <ProductKernel K, class R>
struct RunningSum {
  Byte* images;
  Poly<R>& total;
  int& pending;

  static constexpr std::size_t scratch_bytes = K::poly_bytes + K::sum_bytes(Use::once, Use::once, 1);

  template <class Spec>
  void add(Depth& depth, const void* a, const void* b, Byte* scratch) const {
    if (pending == K::capacity) settle(depth, scratch);
    K::template accumulate<Spec::left, Spec::right>(depth, images, Spec::a_is_left ? a : b,
                                                    Spec::a_is_left ? b : a, scratch);
    ++pending;
  }

  void settle(Depth& depth, Byte* scratch) const {
    if (pending == 0) return;
    Poly<R>& part = *Access::unfilled_at<Poly<R>>(scratch);
    K::settle(depth, Access::data(part), images, scratch + K::poly_bytes);
    total += part;
    std::memset(images, 0, K::sums_bytes);
    pending = 0;
  }
};

template <class Spec, class Backend, std::size_t Count>
struct Summation;

/// Returns the stack that it takes to bring a T back to its coefficients, if it has to be.
template <class T, bool Restored>
constexpr std::size_t restoring_bytes() {
  if constexpr (Restored) {
    using Spec = ProductSpec<T, typename Traits<T>::Partner, 1, false>;
    return 2 * sizeof(Poly<typename T::ring>) + Spec::Backends::largest([]<class Backend>(Backend) {
             return Summation<Spec, Backend, 1>::scratch_bytes + Summation<Spec, Backend, 1>::frames();
           });
  } else {
    return 0;
  }
}

/// Sums `Count` products, or any number if that is 0, by the kernel that `Spec` has for `Backend`.
template <class Spec, class Backend, std::size_t Count>
struct Summation {
  using R = typename Spec::R;
  using K = typename Spec::template Kernel<Backend>;

  static constexpr bool at_once = K::sums_at_once(Spec::group);
  /// Where a running sum keeps its total, after its images.
  static constexpr std::size_t total_at = round_up(K::sums_bytes, storage_alignment);
  static constexpr std::size_t kernel_bytes =
      at_once ? K::sum_bytes(Spec::left.use, Spec::right.use, Count)
              : total_at + K::poly_bytes + RunningSum<K, R>::scratch_bytes;

  using Result = Delivery<K, typename Spec::Result, Spec::factor, at_once>;

  /// The rooms for views follow the kernel's scratch. The result shares the first with an operand.
  template <class Entry, Use U>
  static constexpr std::size_t rooms_of = reaches<K, typename Entry::Type>() ? 0
                                          : at_once && U == Use::once        ? Count
                                                                             : 1;
  static constexpr std::size_t first_rooms = rooms_of<typename Spec::First, Spec::first.use>;
  static constexpr std::size_t second_rooms = rooms_of<typename Spec::Second, Spec::second.use>;
  static constexpr std::size_t result_rooms = at_once && Result::takes_room ? 1 : 0;
  static constexpr std::size_t rooms = larger(first_rooms + second_rooms, result_rooms);
  static constexpr std::size_t rooms_at = round_up(kernel_bytes, storage_alignment);
  static constexpr std::size_t scratch_bytes = rooms == 0 ? kernel_bytes : rooms_at + rooms * K::poly_bytes;

  static POLYMUL_INLINE Byte* room(Byte* scratch, std::size_t i) {
    return i < rooms ? scratch + rooms_at + i * K::poly_bytes : nullptr;
  }

  static constexpr Clean clean = [] {
    if constexpr (at_once && Spec::wipes) {
      return K::template clean<Spec::left, Spec::right, static_cast<int>(Count), Result::output>();
    } else {
      return Clean{};
    }
  }();

  /// The stack that it needs beside the scratch.
  static constexpr std::size_t frames() {
    return K::template sum_frames<Spec::left, Spec::right, (at_once ? static_cast<int>(Count) : 0),
                                  Result::output>() +
           (rooms != 0 || Spec::factor != 1 ? sweep_frames : 0) +
           restoring_bytes<typename Spec::First::Type, Spec::First::restored>() +
           restoring_bytes<typename Spec::Second::Type, Spec::Second::restored>();
  }

  /// `a(i)` and `b(i)` return a view or what `with_data` takes, and it stays in memory. `out` is written
  /// last, so it may be an operand.
  template <class Out, class GetA, class GetB>
  static POLYMUL_INLINE void run(Depth& depth, Out& out, std::size_t count, const GetA& a, const GetB& b,
                                 Byte* scratch) {
    const auto with_term = [&](std::size_t i, const auto& task) {
      with_data<Backend>(staged<K>(a(i), room(scratch, 0)), [&](const void* x) {
        with_data<Backend>(staged<K>(b(i), room(scratch, first_rooms)), [&](const void* y) { task(x, y); });
      });
    };
    const auto sum_at_once = [&](const void* const* x, const void* const* y) POLYMUL_INLINE_LAMBDA {
      if constexpr (at_once) {
        Result::run(out, room(scratch, 0), [&](void* to) POLYMUL_INLINE_LAMBDA {
          Spec::template sum<K, static_cast<int>(Count), Result::output>(depth, to, x, y, scratch);
        });
      }
    };
    if constexpr (at_once && Spec::restores) {
      with_term(0, [&](const void* x, const void* y) { sum_at_once(&x, &y); });
    } else if constexpr (at_once) {
      const void *first[Count], *second[Count];
      for (std::size_t i = 0; i < Count; ++i) {
        first[i] = data_for<Backend>(staged<K>(a(i), room(scratch, i)));
        second[i] = data_for<Backend>(staged<K>(b(i), room(scratch, first_rooms + i)));
      }
      sum_at_once(first, second);
    } else {
      int pending = 0;
      std::memset(scratch, 0, K::sums_bytes);
      const RunningSum<K, R> sum{scratch, *new (scratch + total_at) Poly<R>(), pending};
      Byte* const rest = scratch + total_at + K::poly_bytes;
      for (std::size_t i = 0; i < count; ++i)
        with_term(i, [&](const void* x, const void* y) { sum.template add<Spec>(depth, x, y, rest); });
      sum.settle(depth, rest);
      Result::finish(out, sum.total);
    }
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
