// Batcher's bitonic sorting network, on vectors of any width. A few of its layers at a time stay in
// registers.
#pragma once

#include <cstring>

#include <polymul/arith/secret.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

// Comparators work on a `Vector` of 2^log_lanes integers, and 2^depth of those fit their registers:
//   load(a, from), store(to, a)  take any address of an integer;
//   order(a, b)              leaves the lesser of a[i] and b[i] in a;
//   reverse(a)               turns a's lanes round;
//   sort(a, b), merge(a, b)  sort each of any two vectors, and of two that are bitonic.

template <class T>
struct PortableComparators {
  using Vector = T;
  static constexpr int log_lanes = 0, depth = sizeof(void*) == 8 ? 3 : 2;

  static POLYMUL_INLINE void load(T& x, const T* from) { x = *from; }
  static POLYMUL_INLINE void store(T* to, const T& x) { *to = x; }
  static POLYMUL_INLINE void order(T& a, T& b) {
    const auto x = static_cast<std::uint32_t>(a), y = static_cast<std::uint32_t>(b);
    const auto gap = static_cast<std::uint64_t>(std::int64_t{b} - std::int64_t{a});
    const std::uint32_t swap = (x ^ y) & opaque(static_cast<std::uint32_t>(opaque(gap) >> 32));
    a = static_cast<T>(x ^ swap), b = static_cast<T>(y ^ swap);
  }
  static POLYMUL_INLINE void reverse(T& /*a*/) {}
  static POLYMUL_INLINE void sort(T& /*a*/, T& /*b*/) {}
  static POLYMUL_INLINE void merge(T& /*a*/, T& /*b*/) {}
};

/// Every comparator puts the lesser value first. So the length acts as a power of two, padded with values
/// that are too great to move, and the groups that have only those are left out.
template <class C, class T>
class BitonicSort {
  using Vector = typename C::Vector;
  using Size = std::size_t;
  static constexpr Size lanes = Size{1} << C::log_lanes, group = Size{1} << C::depth;

 public:
  POLYMUL_INLINE BitonicSort(T* data, Size size)
      : data_(data),
        whole_(size >> C::log_lanes),
        rest_(size & (lanes - 1)),
        vectors_(whole_ + (rest_ != 0 ? 1 : 0)) {
    for (Size k = 0; k < 2 * lanes; ++k) past_[k] = k < rest_ ? data[whole_ * lanes + k] : greatest_value<T>;
  }

  POLYMUL_INLINE void run() {
    each_run_of_vectors([](Vector* x) POLYMUL_INLINE_LAMBDA {
      for_pairs(x, [](Vector& a, Vector& b) POLYMUL_INLINE_LAMBDA { C::sort(a, b); });
      sort_runs<2>(x);
    });
    // A stage merges runs into blocks of twice their length. Its last layers are within a group.
    int layers = 1;  // Of its first pass, which leaves a multiple of `depth` to the others.
    for (Size block = 2 * group; block < 2 * vectors_; block *= 2) {
      if (layers == 1) {
        pass<1, true>(block);
      } else if (layers == 2) {
        pass<2, true>(block);
      } else {
        pass<C::depth, true>(block);
      }
      for (Size part = block >> layers; part > group; part >>= C::depth) pass<C::depth, false>(part);
      each_run_of_vectors([](Vector* x) POLYMUL_INLINE_LAMBDA {
        halve<group, group / 2>(x);
        finish(x);
      });
      layers = layers == C::depth ? 1 : layers + 1;
    }
    for (Size k = 0; k < rest_; ++k) data_[whole_ * lanes + k] = past_[k];
  }

 private:
  /// The layers that compare vectors `Gap` apart, and then nearer ones.
  template <Size Count, Size Gap>
  static POLYMUL_INLINE void halve([[maybe_unused]] Vector* x) {
    if constexpr (Gap > 0) {
#pragma GCC unroll 8
      for (Size k = 0; k < Count; ++k) {
        if ((k & Gap) == 0) C::order(x[k], x[k | Gap]);
      }
      halve<Count, Gap / 2>(x);
    }
  }

  /// A stage's first layer compares each block with its mirror image. The upper half's lanes may stay turned
  /// round, since the later layers treat all lanes alike, and the last sort each vector.
  template <Size Count, Size Block>
  static POLYMUL_INLINE void fold(Vector* x) {
#pragma GCC unroll 8
    for (Size k = 0; k < Count; ++k) {
      if ((k & Block / 2) != 0) {
        C::reverse(x[k]);
        C::order(x[k ^ (Block - 1)], x[k]);
      }
    }
    halve<Count, Block / 4>(x);
  }

  template <class Task>
  static POLYMUL_INLINE void for_pairs(Vector* x, const Task& task) {
#pragma GCC unroll 4
    for (Size k = 0; k < group; k += 2) task(x[k], x[k + 1]);
  }

  static POLYMUL_INLINE void finish(Vector* x) {
    for_pairs(x, [](Vector& a, Vector& b) POLYMUL_INLINE_LAMBDA { C::merge(a, b); });
  }

  template <Size Block>
  static POLYMUL_INLINE void sort_runs(Vector* x) {
    fold<group, Block>(x);
    finish(x);
    if constexpr (Block < group) sort_runs<2 * Block>(x);
  }

  /// Loads the vectors `index(k)`, which ascend, and stores what `task` makes of them.
  template <Size Count, class Index, class Task>
  POLYMUL_INLINE void with_vectors(const Index& index, const Task& task) {
    T* at[Count];
    if (index(Count - 1) < whole_) {
#pragma GCC unroll 8
      for (Size k = 0; k < Count; ++k) at[k] = data_ + index(k) * lanes;
    } else {
#pragma GCC unroll 8
      for (Size k = 0; k < Count; ++k)
        at[k] = index(k) < whole_ ? data_ + index(k) * lanes : past_ + (index(k) > whole_ ? lanes : 0);
    }
    Vector x[Count];
#pragma GCC unroll 8
    for (Size k = 0; k < Count; ++k) C::load(x[k], at[k]);
    task(x);
#pragma GCC unroll 8
    for (Size k = 0; k < Count; ++k) C::store(at[k], x[k]);
  }

  template <class Task>
  POLYMUL_INLINE void each_run_of_vectors(const Task& task) {
    for (Size first = 0; first < vectors_; first += group)
      with_vectors<group>([first](Size k) { return first + k; }, task);
  }

  /// The first few layers of each block.
  template <int Layers, bool Mirrored>
  POLYMUL_INLINE void pass(Size block) {
    constexpr Size count = Size{1} << Layers;
    const Size gap = block >> Layers;
    for (Size first = 0; first + (Mirrored ? block / 2 : gap) < vectors_; first += block) {
      for (Size i = 0; i < gap; ++i) {
        const Size lower = first + i, upper = Mirrored ? first + gap - 1 - i : lower;
        with_vectors<count>([=](Size k) { return (2 * k < count ? lower : upper) + k * gap; },
                            [](Vector* x) POLYMUL_INLINE_LAMBDA {
                              Mirrored ? fold<count, count>(x) : halve<count, count / 2>(x);
                            });
      }
    }
  }

  T* data_;
  Size whole_, rest_, vectors_;
  T past_[2 * lanes];  ///< The last vector if that is not whole, and then one of padding.
};

template <class Comparators, class T>
POLYMUL_INLINE void bitonic_sort(T* data, std::size_t size) {
  BitonicSort<Comparators, T>(data, size).run();
}

}  // namespace polymul::detail::inline POLYMUL_ISA
