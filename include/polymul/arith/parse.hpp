// Reads a polynomial in one variable as people type it.
#pragma once

#include <polymul/arith/limits.hpp>
#include <polymul/arith/wide_modular.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct ParsedTerm {
  int exponent;
  Word64 coefficient;
};

/// Grammar: a sum of terms `[coefficient [*]] [letter [(^ | **) exponent]]`. An exponent may stand in braces
/// or parentheses, and a minus sign may be U+2212.
class Parser {
 public:
  /// Reads `text` up to its terminating zero.
  constexpr explicit Parser(const char* text) : at_(text) {}

  /// Writes the terms mod q, at most one for each character, and moves `end` past them. Returns the cause if
  /// the text is malformed.
  constexpr Message read(Huge q, ParsedTerm*& end) {
    if (peek() == 0) return say("it is empty");
    for (bool first = true; peek() != 0 && cause_.empty(); first = false) {
      const int sign = read_sign();
      if (sign == 0 && !first)
        return say(is_letter(peek()) && peek() != variable_ && variable_ != 0
                       ? "one variable only"
                       : "expected + or - between terms");
      read_term(sign < 0, q, end);
    }
    return cause_;
  }

  /// The highest exponent that the text names with a coefficient other than 0.
  constexpr int degree() const { return degree_; }

 private:
  static constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
  static constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

  constexpr char peek() {
    while (*at_ == ' ' || *at_ == '\t' || *at_ == '\n' || *at_ == '\r') ++at_;
    return *at_;
  }

  constexpr bool take(char c) {
    if (peek() != c) return false;
    ++at_;
    return true;
  }

  constexpr void refuse(const Message& cause) {
    if (cause_.empty()) cause_ = cause;
  }

  constexpr int read_sign() {
    if (take('+')) return 1;
    if (take('-')) return -1;
    if (at_[0] != '\xE2' || at_[1] != '\x88' || at_[2] != '\x92') return 0;
    at_ += 3;
    return -1;
  }

  constexpr Word64 read_number() {
    constexpr Word64 most = has_huge ? UINT64_MAX : INT64_MAX;
    Word64 value = 0;
    for (; is_digit(*at_); ++at_) {
      const auto digit = static_cast<Word64>(*at_ - '0');
      if (value > (most - digit) / 10) {
        refuse(say("a number overflows ", has_huge ? 64 : 63, " bits"));
        return 0;
      }
      value = value * 10 + digit;
    }
    return value;
  }

  constexpr Word64 read_exponent() {
    if (peek() == '*' && at_[1] == '*') {
      at_ += 2;
    } else if (!take('^')) {
      return 1;
    }
    const char close = take('{') ? '}' : take('(') ? ')' : '\0';
    if (!is_digit(peek())) refuse(say("an exponent must be a whole number, 0 or more"));
    const Word64 exponent = read_number();
    if (close != 0 && !take(close)) refuse(say("expected ", close, " after the exponent"));
    return exponent;
  }

  constexpr void read_term(bool negative, Huge q, ParsedTerm*& end) {
    const bool has_number = is_digit(peek());
    const auto value = static_cast<Huge>(has_number ? read_number() : 1);
    if (has_number && (peek() == '^' || (*at_ == '*' && at_[1] == '*'))) {
      return refuse(say("write a coefficient as one number, not as a power"));
    }
    const bool needs_variable = !has_number || take('*');
    Word64 exponent = 0;
    if (is_letter(peek())) {
      if (variable_ != 0 && variable_ != *at_) return refuse(say("one variable only"));
      variable_ = *at_++;
      exponent = read_exponent();
    } else if (needs_variable) {
      return refuse(say(has_number ? "expected the variable after *" : "expected a number or the variable"));
    }
    if (exponent > max_degree) return refuse(degree_past_limit());
    *end++ = {static_cast<int>(exponent), wide::residue(negative ? -value : value, q)};
    if (value != 0) degree_ = larger(degree_, static_cast<int>(exponent));
  }

  const char* at_;
  char variable_ = 0;
  int degree_ = 0;
  Message cause_{};
};

}  // namespace polymul::detail::inline POLYMUL_ISA
