// Inner products and matrix-vector products. Each operand is transformed once, and any length is right.
#pragma once

#include <polymul/products/entries.hpp>
#include <polymul/products/prepared.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

template <class V>
using RingOfVector = typename EntryOf<V>::ring;

template <class V, class R>
concept VectorIn = Vector<V> && std::same_as<RingOfVector<V>, R>;

template <class Spec, class Backend, std::size_t Count, class Out, class Rows, class V>
void multiply_rows(Depth& depth, Out* out, const Rows& rows, const V& v, Byte* scratch) {
  using Sum = Summation<Spec, Backend, Count>;
  constexpr std::size_t stride = Sum::K::images_bytes(Spec::second);
  const std::size_t length = std::size(v);
  Byte* const rest = scratch + shared_bytes<Spec, Backend>(length);
  if constexpr (Spec::second.use == Use::reused) {
    for (std::size_t j = 0; j < length; ++j) {
      with_data<Backend>(staged<typename Sum::K>(Spec::Second::given(entry_at(v, j)), Sum::room(rest, 0)),
                         [&](const void* entry) {
                           Sum::K::template transform<Spec::second>(depth, scratch + j * stride, entry, rest);
                         });
    }
  }
  const auto image = [&](std::size_t j) {
    return Borrowed{Spec::second.use == Use::reused ? scratch + j * stride
                                                    : data_for<Backend>(entry_at(v, j))};
  };
  for_each_row(rows, length, [&](std::size_t i, const auto& row) {
    Sum::run(
        depth, out[i], length,
        [&](std::size_t j) -> decltype(auto) { return Spec::First::given(entry_at(row, j)); }, image, rest);
  });
}

template <class... Options, class Out, class U, class V, std::size_t Size>
void multiply_vectors(Out& out, const U& u, const V& v, Lent<Size> workspace) {
  sum_entries(out, u, v, [&]<class X, class Y>(auto& sum, const X& x, const Y& y) {
    sum_products<EntryOf<U>, EntryOf<V>, common_extent<X, Y>(), Options...>(
        sum, std::size(x), [&](std::size_t i) -> const auto& { return entry_at(x, i); },
        [&](std::size_t i) -> const auto& { return entry_at(y, i); }, workspace);
  });
}

/// A pointer to Polys or to views.
template <class Pointer, class R>
concept ResultsIn =
    std::same_as<Pointer, Poly<R>*> || ViewIn<std::remove_const_t<std::remove_pointer_t<Pointer>>, R>;

/// Needs v in memory.
template <class... Options, class Out, class Rows, class V, std::size_t Size>
void multiply_matrix(Out* out, const Rows& rows, const V& v, Lent<Size> workspace) {
  constexpr std::size_t count = common_extent<EntryOf<Rows>, V>();
  using Spec = SpecInto<Out, EntryOf<EntryOf<Rows>>, EntryOf<V>, count, true, Size != 0, Options...>;
  check_sum_stack<Spec, count, Size != 0>();
  if (std::size(rows) == 0) return;
  // The scratch is laid out for `count` entries, and v fills it before any row is seen.
  if constexpr (count != 0) check_row_length(count, std::size(v));
  Spec::Backends::run([&]<class Backend>(Backend) {
    using Sum = Summation<Spec, Backend, count>;
    constexpr std::size_t usual =
        shared_bytes<Spec, Backend>(count != 0 ? count : max_group) + Sum::scratch_bytes;
    const std::size_t shared = shared_bytes<Spec, Backend>(count != 0 ? count : std::size(v));
    // A row that is made on demand may throw before any sum has erased what the vector's transforms left.
    const Clean clean =
        ResidentMatrix<Rows> ? Clean{shared + Sum::clean.begin, shared + Sum::clean.end} : Clean{};
    const auto task = [&](Byte* scratch, Depth& depth) {
      multiply_rows<Spec, Backend, count>(depth, out, rows, v, scratch);
    };
    if constexpr (count != 0) {
      with_scratch<usual, Spec::wipes, Spec::stack_limit>(workspace, task, clean);
    } else {
      with_scratch<usual, Spec::wipes, Spec::stack_limit>(workspace, shared + Sum::scratch_bytes, task,
                                                          clean);
    }
  });
}

}  // namespace detail::inline POLYMUL_ISA

// A vector or a matrix is an array, span or vector, or anything else with `size()` and `[]`, which may make
// its entries on demand.

/// out = Σ u[i]·v[i], for vectors of Poly, Small, Prepared or views. `out` may be one of their entries.
template <detail::Option... Options, RingType R, detail::VectorIn<R> U, detail::VectorIn<R> V, class... W>
  requires detail::OptionalWorkspace<W...>
POLYMUL_TAGGED void dot(Poly<R>& out, const U& u, const V& v, W&... workspace) {
  detail::multiply_vectors<Options...>(out, u, v, detail::lend(workspace...));
}

template <detail::Option... Options, RingType R, class T, detail::ViewForm F, detail::VectorIn<R> U,
          detail::VectorIn<R> V, class... W>
  requires detail::OptionalWorkspace<W...>
POLYMUL_TAGGED void dot(const View<R, T, F>& out, const U& u, const V& v, W&... workspace) {
  detail::multiply_vectors<Options...>(out, u, v, detail::lend(workspace...));
}

template <detail::Option... Options, detail::Vector U, detail::VectorIn<detail::RingOfVector<U>> V>
[[nodiscard]] POLYMUL_TAGGED Poly<detail::RingOfVector<U>> dot(const U& u, const V& v) {
  auto result = detail::Access::unfilled<Poly<detail::RingOfVector<U>>>();
  dot<Options...>(result, u, v);
  return result;
}

/// out[i] = dot(rows[i], v). `out` is an array, span or vector of Poly or of views, and may be `v` or a row.
template <detail::Option... Options, class Out, detail::Matrix Rows,
          detail::VectorIn<detail::RingOfVector<detail::EntryOf<Rows>>> V, class... W>
  requires detail::OptionalWorkspace<W...> &&
           detail::ResultsIn<decltype(std::data(std::declval<Out&>())), detail::RingOfVector<V>>
POLYMUL_TAGGED void matvec(Out&& out, const Rows& rows, const V& v, W&... workspace) {
  detail::with_entries(v, [&](const auto& entries) {
    detail::write_rows(out, rows, [&](auto* results) {
      detail::multiply_matrix<Options...>(results, rows, entries, detail::lend(workspace...));
    });
  });
}

/// Returns a std::array if the type of `rows` fixes their number, and otherwise a std::vector.
template <detail::Option... Options, detail::Matrix Rows,
          detail::VectorIn<detail::RingOfVector<detail::EntryOf<Rows>>> V>
[[nodiscard]] POLYMUL_TAGGED auto matvec(const Rows& rows, const V& v) {
  return detail::one_for_each<Poly<detail::RingOfVector<V>>>(rows, [&](auto* results) {
    detail::with_entries(v, [&](const auto& entries) {
      detail::multiply_matrix<Options...>(results, rows, entries, detail::lend());
    });
  });
}

}  // namespace polymul
