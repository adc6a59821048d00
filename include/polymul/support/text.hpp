// Sentences built at compile time, and the means to show one as a compile error.
#pragma once

#include <polymul/support/config.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A string of fixed capacity that drops what does not fit.
template <int Capacity>
struct Text {
  char chars[static_cast<unsigned>(Capacity)];

  constexpr bool empty() const { return chars[0] == 0; }
  friend constexpr bool operator==(const Text&, const Text&) = default;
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
  constexpr void put(int number) { put_number(number); }
  constexpr void put(Int number) { put_number(number); }
  constexpr void put(std::uint64_t number) { put_number(static_cast<Huge>(number)); }
#ifdef __SIZEOF_INT128__
  constexpr void put(Huge number) { put_number(number); }
#endif
  constexpr void put_number(Huge number) {
    if (number < 0) put('-');
    if (number / 10 != 0) put_number(number < 0 ? -(number / 10) : number / 10);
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

inline constexpr const char* no_memory = "there is not enough memory";

constexpr bool is_same_text(const char* a, const char* b) {
  for (; *a != '\0' && *a == *b; ++a) ++b;
  return *a == *b;
}

}  // namespace polymul::detail::inline POLYMUL_ISA

namespace polymul::detail {

/// C++20 has no computed static_assert message, but compilers print a template argument.
/// The assertion is in a function's body so that its failure spoils no other expression, and is the only
/// error.
template <auto Sentence>
void report() {
  static_assert(sizeof(Sentence) == 0, "polymul: the sentence in the template argument gives the cause");
}

#ifdef __clang__
/// Clang cuts a string of more than 36 characters short, and shows one with spare room as numbers. So it gets
/// the sentence in pieces, padded with spaces.
struct Clauses {
  char pieces[10][37];
};

constexpr Clauses headline(const Message& cause) {
  const Message sentence = say("polymul: ", cause);
  Clauses clauses{};
  const char* at = sentence.chars;
  for (char* piece : clauses.pieces) {
    int length = 0, space = 0, clause = 0;
    for (; at[length] != 0 && length < 36; ++length) {
      if (at[length] == ' ') space = length;
      if (at[length] == ' ' && length > 8 && (at[length - 1] == ':' || at[length - 1] == ','))
        clause = length;
    }
    if (length == 36) length = clause != 0 ? clause : space != 0 ? space : 35;
    for (int i = 0; i < 36 && length > 0; ++i) piece[i] = i < length ? *at++ : ' ';
    if (*at == ' ') ++at;
  }
  return clauses;
}
#else
constexpr Message headline(const Message& cause) { return say("polymul: ", cause); }
#endif

/// Compiles only if `Cause` is empty. The parentheses keep off Apple's macro of this name.
template <Message Cause>
constexpr bool(require)() {
  if constexpr (!Cause.empty()) static_cast<void>(&report<headline(Cause)>);
  return true;
}

}  // namespace polymul::detail
