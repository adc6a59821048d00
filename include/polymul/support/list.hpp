// A list of fixed capacity. Unlike std::vector it outlives a constant expression, and is cheap inside one.
#pragma once

#include <new>
#include <type_traits>

#include <polymul/support/config.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <class T, int Capacity>
struct List {
  static constexpr int capacity = Capacity;

  T items[static_cast<unsigned>(Capacity)];
  int size;

  /// Appends `item` and returns its index.
  constexpr int push(const T& item) {
    if (size == Capacity) fail("the plan is too large for the engine's tables");
    items[size] = item;
    return size++;
  }

  /// Puts `item` at index `at` ≤ `size`, and moves the later ones up.
  constexpr void insert(int at, const T& item) {
    for (int i = push(item); i > at; --i) items[i] = items[i - 1];
    items[at] = item;
  }

  constexpr T& operator[](int i) { return items[i]; }
  constexpr const T& operator[](int i) const { return items[i]; }
  constexpr T& back() { return items[size - 1]; }
  constexpr const T& back() const { return items[size - 1]; }
  constexpr T* begin() { return items; }
  constexpr T* end() { return items + size; }
  constexpr const T* begin() const { return items; }
  constexpr const T* end() const { return items + size; }
};

/// A zeroed array whose length is known only while it is computed.
template <class T>
class Buffer {
 public:
  constexpr explicit Buffer(Int size) : data(new T[static_cast<std::size_t>(size)]()) {}
  /// Leaves `data` null if there is no memory.
  constexpr Buffer(Int size, const std::nothrow_t& nothrow)
      : data(std::is_constant_evaluated() ? new T[static_cast<std::size_t>(size)]()
                                          : new(nothrow) T[static_cast<std::size_t>(size)]()) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  constexpr ~Buffer() { delete[] data; }

  T* const data;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
