// Inner products and matrix-vector products in the transformed domain. Any entry or result may be a view.
#pragma once

#include <polymul/operations/ntt.hpp>
#include <polymul/products/linear.hpp>

namespace polymul {
namespace detail {

template <class V, class N>
concept VectorOf = Indexed<V> && Transformed<N> && Holds<EntryOf<V>, N>;

template <class Rows>
using NttOfMatrix = ValueOf<EntryOf<EntryOf<Rows>>>;

/// A matrix of Ntt, and a vector of the same or of coefficients.
template <class Rows, class V>
concept TransformedSystem =
    Indexed<Rows> && Indexed<V> && VectorOf<EntryOf<Rows>, NttOfMatrix<Rows>> &&
    (VectorOf<V, NttOfMatrix<Rows>> || CoefficientsIn<EntryOf<V>, RingOfVector<EntryOf<Rows>>>);

/// What such a matrix makes of the vector's entries.
template <class V>
using ImageOf =
    std::conditional_t<Transformed<ValueOf<EntryOf<V>>>, ValueOf<EntryOf<V>>, Poly<RingOfVector<V>>>;

/// The entries of a vector of views, as values that are made on demand.
template <class V>
struct ValuesOf {
  using Value = ValueOf<EntryOf<V>>;
  static constexpr std::size_t extent = extent_of<V>;

  POLYMUL_TAGGED std::size_t size() const { return std::size(views); }
  POLYMUL_TAGGED Value operator[](std::size_t i) const {
    return written<Value>([&](Value& value) { read_view(residues_of(value), entry_at(views, i)); });
  }

  const V& views;
};

template <class V>
POLYMUL_TAGGED decltype(auto) values_of(const V& v) {
  if constexpr (AnyView<EntryOf<V>>) {
    return ValuesOf<V>{v};
  } else {
    return v;
  }
}

inline namespace POLYMUL_ISA {

template <bool Wipes, class Out, class U, class V>
void sum_transformed(Out& out, const U& u, const V& v) {
  using Domain = PiecesOf<ValueOf<Out>>;
  if constexpr (Domain::template reaches<Out, EntryOf<U>, EntryOf<V>>()) {
    sum_entries(out, u, v,
                [](auto& sum, const auto& x, const auto& y) { Domain::template sum<Wipes>(sum, x, y); });
  } else {
    with_result(out, [&](auto& result) { sum_transformed<Wipes>(result, values_of(u), values_of(v)); });
  }
}

/// The sums of the pieces wait in the results until they are transformed back.
template <bool Wipes, class Out, class Rows, class V>
void multiply_to_coefficients(Out* out, const Rows& rows, const V& transforms) {
  using Domain = PiecesOf<EntryOf<V>>;
  const auto sum = [](auto& to, const auto& x, const auto& y) { Domain::template sum<Wipes>(to, x, y); };
  for_each_row(rows, std::size(transforms), [&](std::size_t i, const auto& row) {
    with_result(out[i], [&](Poly<RingOfVector<V>>& result) {
      sum_entries(result, values_of(row), transforms, sum);
      Domain::template inverse<Wipes>(result, result);
    });
  });
}

/// Needs v in memory.
template <bool Wipes, class Out, class Rows, class V>
void multiply_transformed(Out* out, const Rows& rows, const V& v) {
  using N = NttOfMatrix<Rows>;
  using Domain = PiecesOf<N>;
  constexpr bool in_domain = VectorOf<V, N>;
  constexpr std::size_t count = common_extent<EntryOf<Rows>, V>();
  const std::size_t length = std::size(v);
  if constexpr (count != 0) check_row_length(count, length);
  if (Domain::template multiply_rows<in_domain ? Order::stored : Order::lazy, Wipes>(out, rows, v)) return;
  if constexpr (in_domain) {
    for_each_row(rows, length,
                 [&](std::size_t i, const auto& row) { sum_transformed<Wipes>(out[i], row, v); });
  } else {
    constexpr std::size_t usual = (count != 0 ? count : max_group) * sizeof(N);
    if constexpr (has_budget)
      require_stack<holding(Counted::both, usual, Domain::template transform_bytes<Counted::both>())>();
    using Transforms = std::span<const N, (count != 0 ? count : std::dynamic_extent)>;
    with_scratch<usual, Wipes, stack_share(4)>(Lent<0>{}, length * sizeof(N), [&](Byte* scratch) {
      for (std::size_t j = 0; j < length; ++j)
        Domain::template forward<Wipes>(*Access::unfilled_at<N>(scratch + j * sizeof(N)), entry_at(v, j));
      multiply_to_coefficients<Wipes>(out, rows,
                                      Transforms(std::launder(reinterpret_cast<const N*>(scratch)), length));
    });
  }
}

}  // namespace POLYMUL_ISA
}  // namespace detail

template <detail::DeclaresPublic... Options, detail::TakesPieces Out,
          detail::VectorOf<detail::ValueOf<Out>> U, detail::VectorOf<detail::ValueOf<Out>> V>
POLYMUL_TAGGED void dot(Out&& out, const U& u, const V& v) {
  detail::sum_transformed<detail::has_secrets<Options...>>(out, u, v);
}

template <detail::DeclaresPublic... Options, detail::Indexed U,
          detail::VectorOf<detail::ValueOf<detail::EntryOf<U>>> V>
[[nodiscard]] POLYMUL_TAGGED detail::ImageOf<V> dot(const U& u, const V& v) {
  return detail::written<detail::ImageOf<V>>([&](auto& out) { dot<Options...>(out, u, v); });
}

/// A matrix of Ntt times a vector of Ntt. With a vector of Poly or Small, the results are coefficients, which
/// spares the reductions that storing the transforms between would take. `out` is an array, span or vector,
/// and may be `v` or a row.
template <detail::DeclaresPublic... Options, class Out, class Rows, class V>
  requires detail::TransformedSystem<Rows, V> &&
           detail::Takes<decltype(*std::data(std::declval<Out&>())), detail::ImageOf<V>>
POLYMUL_TAGGED void matvec(Out&& out, const Rows& rows, const V& v) {
  detail::with_entries(v, [&](const auto& entries) {
    const auto write = [&](auto* results) {
      detail::multiply_transformed<detail::has_secrets<Options...>>(results, rows, entries);
    };
    if constexpr (detail::Transformed<detail::ImageOf<V>>) {
      detail::write_rows(out, rows, write, detail::has_entry_among(entries, std::data(out), std::size(out)));
    } else {
      detail::write_rows(out, rows, write);
    }
  });
}

/// Returns a std::array if the type of `rows` fixes their number, and otherwise a std::vector.
template <detail::DeclaresPublic... Options, class Rows, class V>
  requires detail::TransformedSystem<Rows, V>
[[nodiscard]] POLYMUL_TAGGED auto matvec(const Rows& rows, const V& v) {
  return detail::one_for_each<detail::ImageOf<V>>(rows, [&](auto* results) {
    detail::with_entries(v, [&](const auto& entries) {
      detail::multiply_transformed<detail::has_secrets<Options...>>(results, rows, entries);
    });
  });
}

}  // namespace polymul
