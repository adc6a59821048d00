// Sentences built at compile time, and the means to show one as a compile error.
#pragma once

#include <polymul/arith/config.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A string of fixed capacity that drops what does not fit.
template <int Capacity>
struct Text {
  char chars[static_cast<unsigned>(Capacity)];

  constexpr bool empty() const { return chars[0] == 0; }
};

/// Appends strings and numbers to a `Text`.
template <int Capacity>
struct Writer {
  Text<Capacity> text{};
  int size = 0;

  constexpr void put(char c) {
    if (size + 1 < Capacity) text.chars[size++] = c;
  }
  constexpr void put(const char* s) {
    while (*s != 0) put(*s++);
  }
  constexpr void put(int number) { put(Int{number}); }
  constexpr void put(Int number) {
    if (number < 0) put('-');
    if (number / 10 != 0) put(number < 0 ? -(number / 10) : number / 10);
    put(static_cast<char>('0' + (number < 0 ? -(number % 10) : number % 10)));
  }
  template <int N>
  constexpr void put(const Text<N>& other) {
    put(other.chars);
  }

  template <class... Parts>
  constexpr void write(const Parts&... parts) {
    (put(parts), ...);
  }
};

/// Why something was refused. Empty means that it was not.
using Message = Text<200>;

template <class... Parts>
constexpr Message say(const Parts&... parts) {
  Writer<sizeof(Message)> writer;
  writer.write(parts...);
  return writer.text;
}

/// Returns the cause unless the condition holds.
template <class... Parts>
constexpr Message unless(bool condition, const Parts&... cause) {
  return condition ? Message{} : say(cause...);
}

}  // namespace polymul::detail::inline POLYMUL_ISA

namespace polymul::detail {

/// C++20 has no computed static_assert message, but compilers print a template argument.
template <auto Sentence>
struct Error {
  static_assert(Sentence.empty(), "polymul: the sentence in Error<...> gives the cause");
  static constexpr bool reported = true;
};

/// Compiles only if `Cause` is empty.
template <Message Cause>
consteval bool require() {
  if constexpr (Cause.empty()) {
    return true;
  } else {
    return Error<say("polymul: ", Cause)>::reported;
  }
}

}  // namespace polymul::detail
