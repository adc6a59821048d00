// The caller's own array, standing for an element.
#pragma once

#include <array>

#include <polymul/values/poly.hpp>

namespace polymul {

/// Points to the integers of an element of `Of`, which is a ring or an Ntt type. It owns nothing.
template <class Of, class T, detail::ViewForm F>
class View {
 public:
  using value_type = typename detail::ValueIn<Of>::Type;
  using ring = typename value_type::ring;

  /// The integers that it covers.
  static constexpr std::size_t length = F == detail::ViewForm::bits ? (ring::degree + 7) / 8 : ring::degree;

  /// Takes an array, span or vector of exactly `length` integers.
  template <detail::Contiguous Range>
    requires std::convertible_to<decltype(std::data(std::declval<Range&>())), T*>
  POLYMUL_TAGGED explicit View(Range&& integers) : data_(std::data(integers)) {
    using namespace detail;
    constexpr std::size_t given = extent_of<std::remove_cvref_t<Range>>;
    static_assert(require<unless(given == length || given == std::dynamic_extent, "this view needs ",
                                 Int{length}, F == ViewForm::bits ? " bytes" : " integers",
                                 ", and the array has ", static_cast<Int>(given))>());
    static_assert(require<unless(F != ViewForm::bits || (modulus_of<ring> == 2 && sizeof(T) == 1),
                                 "a bit_view needs q = 2, and an array of bytes")>());
    if (std::size(integers) != length)
      fail(F == ViewForm::bits ? "a bit_view needs one byte for every 8 coefficients, rounded up"
                               : "a view needs exactly as many integers as the ring's degree");
  }

 private:
  friend struct detail::Access;
  T* data_;
};

namespace detail {

/// A view of a Value, or one itself.
template <class T, class Value>
concept Holds = std::same_as<ValueOf<T>, Value> && !RingType<std::remove_cvref_t<T>>;

/// The same where it is written.
template <class T, class Value>
concept Takes = Holds<T, Value> && (AnyView<std::remove_cvref_t<T>> || std::same_as<T, Value&>);

template <class T>
concept ViewableRange = CoefficientRange<T> && Contiguous<T>;

/// An array of fixed length, whose entries are such ranges, or arrays of them.
template <class T>
constexpr bool is_array_of_ranges() {
  if constexpr (extent_of<std::remove_cvref_t<T>> != std::dynamic_extent) {
    using Entry = decltype(std::declval<T&>()[0]);
    return ViewableRange<Entry> || is_array_of_ranges<Entry>();
  }
  return false;
}

template <class T>
concept Viewable = ViewableRange<T> || is_array_of_ranges<T>();

template <class Of, ViewForm F, class Range>
POLYMUL_TAGGED auto view_of(Range& range) {
  if constexpr (ViewableRange<Range>) {
    return View<Of, std::remove_pointer_t<decltype(std::data(range))>, F>(range);
  } else {
    return [&]<std::size_t... K>(std::index_sequence<K...> /*entries*/) {
      return std::array<decltype(view_of<Of, F>(range[0])), sizeof...(K)>{view_of<Of, F>(range[K])...};
    }(std::make_index_sequence<extent_of<std::remove_cv_t<Range>>>());
  }
}

inline namespace POLYMUL_ISA {

/// The residues of a Poly or an Ntt.
template <class Value>
auto& residues_of(Value& a) {
  if constexpr (Transformed<std::remove_const_t<Value>>) {
    return a.residues();
  } else {
    return a;
  }
}

template <class R, class Of, class T, ViewForm F>
void read_view(Poly<R>& out, const View<Of, T, F>& view) {
  if constexpr (F == ViewForm::bits) {
    if constexpr (stores_bits<R>) {
      constexpr std::size_t bytes = View<Of, T, F>::length;
      copy_padded(bits_of(out), reinterpret_cast<const Byte*>(Access::data(view)), bytes, sizeof out);
      bits_of(out)[bytes - 1] &= static_cast<Byte>(0xFF >> (8 * bytes - R::degree));
    }
  } else {
    const std::span<const T, R::degree> integers(Access::data(view), R::degree);
    Coefficients<R>::read(out, integers);
  }
}

/// False for a view whose integers differ in width or in number from those of a stored polynomial.
template <class T>
inline constexpr bool lies_as_stored = true;
template <class Of, class T, ViewForm F>
inline constexpr bool lies_as_stored<View<Of, T, F>> =
    !stores_bits<typename View<Of, T, F>::ring> &&
    sizeof(T) == sizeof(typename View<Of, T, F>::ring::Coefficient) &&
    View<Of, T, F>::length == stored_length<typename View<Of, T, F>::ring>;

/// Refuses a view that cannot take every element.
template <class V>
inline constexpr bool is_destination = false;
template <class Of, class T, ViewForm F>
inline constexpr bool is_destination<View<Of, T, F>> = [] {
  constexpr Huge q = modulus_of<typename View<Of, T, F>::ring>;
  constexpr Message refusal = std::is_const_v<T> ? say("a view of constant integers cannot take a result")
                              : F == ViewForm::centered ? holding_refusal<T>(-1, (q - 1) / 2)
                                                        : holding_refusal<T>(0, q - 1);
  static_assert(require<refusal>());
  return refusal.empty();
}();

template <class R, class Of, class T, ViewForm F>
void write_view([[maybe_unused]] const View<Of, T, F>& view, [[maybe_unused]] const Poly<R>& a) {
  if constexpr (!is_destination<View<Of, T, F>>) {
    return;
  } else if constexpr (F == ViewForm::bits) {
    std::memcpy(Access::data(view), bits_of(a), View<Of, T, F>::length);
  } else if constexpr (F == ViewForm::centered) {
    a.copy_centered_to(std::span(Access::data(view), R::degree));
  } else {
    a.copy_to(std::span(Access::data(view), R::degree));
  }
}

/// True if a view shares a byte with another view, or with a value.
template <class A, class B>
bool overlap(const A& a, const B& b) {
  constexpr std::size_t bytes = A::length * sizeof *Access::data(a);
  if constexpr (AnyView<B>) {
    return overlap(Access::data(a), bytes, Access::data(b), B::length * sizeof *Access::data(b));
  } else {
    return overlap(Access::data(a), bytes, &b, sizeof b);
  }
}

/// out = a, where `out` is a's type or a view.
template <class Out, class Value>
void store_value(Out& out, const Value& a) {
  if constexpr (AnyView<std::remove_const_t<Out>>) {
    write_view(out, residues_of(a));
  } else {
    out = a;
  }
}

/// Calls `task(a...)`. In the place of a view, the task gets a temporary that holds its value.
template <class Task, class A, class... Rest>
void with_values(const Task& task, const A& a, const Rest&... rest) {
  const auto with_first = [&](const auto& first) {
    if constexpr (sizeof...(Rest) == 0) {
      task(first);
    } else {
      with_values([&](const auto&... others) { task(first, others...); }, rest...);
    }
  };
  if constexpr (AnyView<A>) {
    with_temporaries<ValueOf<A>>([&](auto& value) { read_view(residues_of(value), a), with_first(value); });
  } else {
    with_first(a);
  }
}

/// Calls `task(out)`. In the place of a view, the task fills a temporary, which is then written there.
template <class Out, class Task>
void with_result(Out& out, const Task& task) {
  if constexpr (AnyView<std::remove_const_t<Out>>) {
    with_temporaries<ValueOf<Out>>([&](auto& value) { task(value), store_value(out, value); });
  } else {
    task(out);
  }
}

/// Calls `task(out, a)` in the same way. A view `a` is first read into the result's residues.
template <class Out, class A, class Task>
void through_result(Out& out, const A& a, const Task& task) {
  with_result(out, [&](auto& result) {
    if constexpr (AnyView<A>) {
      read_view(residues_of(result), a);
      task(result, std::as_const(residues_of(result)));
    } else {
      task(result, a);
    }
  });
}

}  // namespace POLYMUL_ISA
}  // namespace detail

// Each takes an array, span or vector of integers. Of an array of such arrays, it gives a std::array of
// views.

/// Reads any integers as their residues, and writes [0, q).
template <class Of, detail::Viewable Range>
[[nodiscard]] POLYMUL_TAGGED auto view(Range&& integers) {
  return detail::view_of<Of, detail::ViewForm::residues>(integers);
}

/// Reads the same, and writes [-q/2, q/2).
template <class Of, detail::Viewable Range>
[[nodiscard]] POLYMUL_TAGGED auto centered_view(Range&& integers) {
  return detail::view_of<Of, detail::ViewForm::centered>(integers);
}

/// For q = 2, with the bytes of `pack<1>`. It ignores the spare bits of the last byte, and writes zeros
/// there.
template <RingType R, detail::Viewable Range>
[[nodiscard]] POLYMUL_TAGGED auto bit_view(Range&& bytes) {
  return detail::view_of<R, detail::ViewForm::bits>(bytes);
}

}  // namespace polymul
