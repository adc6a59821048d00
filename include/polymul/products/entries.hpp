// Brings the entries of vectors and matrices to the kernels, which need them in memory, and keeps the results
// from overwriting them.
#pragma once

#include <vector>

#include <polymul/plan/usage.hpp>
#include <polymul/products/matrix.hpp>
#include <polymul/values/view.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Calls `task` with a span of copies of `count` entries. Each is made once, in order.
template <std::size_t Extent, class V, class Task>
void with_copies(const V& v, std::size_t first, std::size_t count, const Task& task) {
  using T = EntryOf<V>;
  with_room<T, Extent>(count, [&](T* copies) {
    for (std::size_t i = 0; i < count; ++i) new (copies + i) T(entry_at(v, first + i));
    task(std::span<const T, Extent>(copies, count));
  });
}

/// Calls `task` with the vector, or with copies of its entries if they are not `Resident`.
template <class V, class Task>
POLYMUL_INLINE void with_entries(const V& v, const Task& task) {
  if constexpr (Resident<V>) {
    task(v);
  } else {
    with_copies<extent_of<V>>(v, 0, std::size(v), task);
  }
}

/// Calls `task(rows[i])`. A row that is made on demand may be long, so it is made in scratch.
template <class Rows, class Task>
POLYMUL_INLINE void with_row(const Rows& rows, std::size_t i, const Task& task) {
  using Row = EntryOf<Rows>;
  if constexpr (Resident<Rows> || std::is_reference_v<decltype(entry_at(rows, i))>) {
    task(entry_at(rows, i));
  } else {
    struct Destroying {
      const Row* row;
      ~Destroying() { row->~Row(); }
    };
    with_room<Row, 1>(1, [&](Row* room) { task(*Destroying{new (room) Row(entry_at(rows, i))}.row); });
  }
}

POLYMUL_INLINE void check_row_length(std::size_t row_length, std::size_t vector_length) {
  if (row_length != vector_length) fail("matvec needs every row to be as long as the vector");
}

/// Calls `task(i, row)` for each row in turn, with its entries in memory.
template <class Rows, class Task>
POLYMUL_INLINE void for_each_row(const Rows& rows, std::size_t length, const Task& task) {
  for (std::size_t i = 0, count = std::size(rows); i < count; ++i) {
    with_row(rows, i, [&](const auto& row) {
      check_row_length(std::size(row), length);
      with_entries(row, [&](const auto& entries) { task(i, entries); });
    });
  }
}

/// out = Σ u[i]·v[i], given `sum(out, u, v)` for vectors in memory. Others go a group at a time.
template <class Out, class U, class V, class Sum>
POLYMUL_INLINE void sum_entries(Out& out, const U& u, const V& v, const Sum& sum) {
  const std::size_t count = std::size(u);
  if (count != std::size(v)) fail("dot needs vectors of one length");
  constexpr std::size_t extent = common_extent<U, V>(), group = max_group;
  if constexpr (Resident<U> && Resident<V>) {
    sum(out, u, v);
  } else {
    constexpr std::size_t each = extent != 0 && extent <= group ? extent : std::dynamic_extent;
    const auto sum_group = [&](auto& to, std::size_t first) {
      const std::size_t size = smaller(group, count - first);
      with_copies<each>(u, first, size, [&](const auto& x) {
        with_copies<each>(v, first, size, [&](const auto& y) { sum(to, x, y); });
      });
    };
    if (count <= group) return sum_group(out, 0);
    with_temporaries<ValueOf<Out>, 2>([&](auto& total, auto& part) {
      sum_group(total, 0);
      for (std::size_t first = group; first < count; first += group) {
        sum_group(part, first);
        total += part;
      }
      store_value(out, total);
    });
  }
}

/// True if an entry of a vector in memory is one of the first `count` at `first`, or is a view of any of
/// their bytes.
template <class V, class T>
bool has_entry_among([[maybe_unused]] const V& v, [[maybe_unused]] const T* first,
                     [[maybe_unused]] std::size_t count) {
  if constexpr (AnyView<EntryOf<V>>) {
    for (std::size_t j = 0; j < std::size(v); ++j) {
      for (std::size_t i = 0; i < count; ++i) {
        if (overlap(entry_at(v, j), first[i])) return true;
      }
    }
  } else if constexpr (std::same_as<EntryOf<V>, T>) {
    for (std::size_t j = 0; j < std::size(v); ++j) {
      const auto address = reinterpret_cast<std::uintptr_t>(&entry_at(v, j));
      if (address - reinterpret_cast<std::uintptr_t>(first) < count * sizeof(T)) return true;
    }
  }
  return false;
}

/// Has `write(results)` fill `out`, a row at a time. They go through scratch if that could spoil an entry of
/// the matrix that is still needed, or if the caller knows of another that `overlaps`. What a matrix that is
/// made on demand reads is not known.
template <class Out, class Rows, class Write, class Overlap = std::false_type>
POLYMUL_INLINE void write_rows(Out& out, const Rows& rows, const Write& write, Overlap overlaps = {}) {
  using T = std::remove_cvref_t<decltype(*std::data(out))>;
  static_cast<void>(common_extent<std::remove_cv_t<Out>, Rows>());
  const std::size_t count = std::size(rows);
  if (std::size(out) != count) fail("matvec needs one output for each row");
  if constexpr (ResidentMatrix<Rows> && !std::same_as<EntryOf<EntryOf<Rows>>, T> &&
                !AnyView<EntryOf<EntryOf<Rows>>> && std::same_as<Overlap, std::false_type>) {
    write(std::data(out));
  } else {
    if constexpr (ResidentMatrix<Rows>) {
      bool spoils = overlaps;
      for (std::size_t i = 1; i < count && !spoils; ++i)
        spoils = has_entry_among(entry_at(rows, i), std::data(out), i);
      if (!spoils) return write(std::data(out));
    }
    with_room<ValueOf<T>, extent_of<Rows>>(count, [&](ValueOf<T>* results) {
      write(results);
      for (std::size_t i = 0; i < count; ++i) store_value(std::data(out)[i], results[i]);
    });
  }
}

/// Returns a T for each row, which `write(results)` fills: a std::array if the type of `rows` fixes their
/// number, and otherwise a std::vector.
template <class T, class Rows, class Write>
auto one_for_each([[maybe_unused]] const Rows& rows, const Write& write) {
  std::conditional_t<extent_of<Rows> == std::dynamic_extent, std::vector<T>, std::array<T, extent_of<Rows>>>
      results;
  if constexpr (extent_of<Rows> == std::dynamic_extent) results = std::vector<T>(std::size(rows));
  write(results.data());
  return results;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
