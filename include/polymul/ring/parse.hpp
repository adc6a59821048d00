// Reads a polynomial in one variable as people type or paste it.
#pragma once

#include <polymul/arith/modular64.hpp>
#include <polymul/ring/formula.hpp>

namespace polymul::detail {

enum class Spelling : std::uint8_t { text, coefficients, negacyclic, cyclic, cyclotomic };

inline namespace POLYMUL_ISA {

struct ParsedTerm {
  int exponent;
  Word64 coefficient;
};

/// A polynomial by its family and its parameter, or `Spelling::text` if its terms are written out.
struct FamilyMember {
  Spelling family;
  Int parameter;
};

/// Grammar: `name(formula)`, or a sum of terms `[coefficient [*]] [letter [exponent]]`, and either may stand
/// in parentheses. An exponent is a superscript, or follows `^` and may stand in braces or parentheses.
///
/// Call `read_family`, and then `read_terms` if there was none. A fault is left in the scanner.
class Parser {
 public:
  constexpr explicit Parser(Scanner& text) : text_(text) {
    if (text_.next == glyph::end) text_.refuse_whole(say("it is empty"));
    while (text_.take('(')) ++open_;
  }

  constexpr FamilyMember read_family() {
    Scanner ahead = text_;
    const Text<16> word = ahead.take_word();
    const std::string_view name = word.chars;
    // Two letters are likelier a product of variables.
    if (name.size() <= 2) return {Spelling::text, 0};
    const Spelling family = name == "negacyclic"   ? Spelling::negacyclic
                            : name == "cyclic"     ? Spelling::cyclic
                            : name == "cyclotomic" ? Spelling::cyclotomic
                                                   : Spelling::text;
    if (family == Spelling::text)
      text_.refuse(say("expected a sum of terms, negacyclic(n), cyclic(n) or cyclotomic(m)"));
    text_.take_word();
    text_.expect('(');
    const Huge parameter = FormulaReader(text_).read_up_to(')').clamped(max_narrow_modulus);
    finish("expected nothing more");
    return {text_.refused ? Spelling::text : family, static_cast<Int>(parameter)};
  }

  /// Writes the terms mod q, at most one for each byte of the text, and moves `end` past them. If that
  /// is null, it only looks for faults.
  constexpr void read_terms(Huge q, const Limits& limits, ParsedTerm*& end) {
    if (text_.refused) return;
    do {
      const bool negative = text_.next == '-';
      if (negative || text_.next == '+') text_.advance();
      read_term(negative, q, limits, end);
    } while (text_.next == '+' || text_.next == '-');
    if (is_letter(text_.next) && variable_ != 0 && text_.next != variable_)
      text_.refuse(say("one variable only"));
    finish("expected + or - between terms");
  }

  /// The highest exponent that the text names with a coefficient other than 0.
  constexpr int degree() const { return degree_; }

 private:
  static constexpr const char* only_a_sum = "multiply f out, as one sum of terms";

  constexpr void finish(const char* expectation) {
    if (text_.next != glyph::end && text_.next != ')')
      text_.refuse(say(text_.next == '(' ? only_a_sum : expectation));
    for (; open_ > 0 && !text_.refused; --open_) text_.expect(')');
    if (text_.next != glyph::end) text_.refuse(say(text_.next == ')' ? "this ) closes nothing" : only_a_sum));
  }

  /// Needs a digit next. `style` is 0 or `glyph::raised`.
  constexpr Word64 read_number(int style = 0) {
    const char* const start = text_.place;
    Word64 value = 0;
    do {
      if (__builtin_mul_overflow(value, 10U, &value) ||
          __builtin_add_overflow(value, text_.next - style - '0', &value))
        return text_.refuse_at(start, say("a number overflows 64 bits")), 0;
    } while (text_.advance(), !text_.spaced && text_.next >= style + '0' && text_.next <= style + '9');
    return value;
  }

  constexpr Word64 read_exponent() {
    if (!text_.starts_exponent()) {
      if (is_digit(text_.next) && !text_.spaced) text_.refuse(say("write ^ before an exponent"));
      return 1;
    }
    const int style = text_.take('^') ? 0 : glyph::raised;
    const char closing = text_.next == '(' || text_.next == '{' ? text_.take_opening() : '\0';
    if (!is_digit(text_.next - style))
      return text_.refuse(say("an exponent must be a whole number, 0 or more")), 0;
    const Word64 exponent = read_number(style);
    if (text_.next == '^' || text_.next > glyph::raised) text_.refuse(say("write an exponent as one number"));
    if (closing != 0) text_.expect(closing);
    return exponent;
  }

  constexpr void read_term(bool negative, Huge q, const Limits& limits, ParsedTerm*& end) {
    const bool has_number = is_digit(text_.next);
    const Word64 value = has_number ? read_number() : 1;
    if (has_number && text_.starts_exponent())
      return text_.refuse(say("write a coefficient as one number, not as a power"));
    const bool needs_variable = !has_number || (text_.next == '*' && text_.take('*'));
    Word64 exponent = 0;
    if (is_letter(text_.next)) {
      if (variable_ != 0 && variable_ != text_.next) return text_.refuse(say("one variable only"));
      variable_ = text_.next, text_.advance();
      // 0x is also a term.
      if (value == 0 && !text_.spaced && digit_value(text_.next) < 16)
        return text_.refuse(say("write a coefficient in decimal"));
      exponent = read_exponent();
    } else if (needs_variable) {
      return text_.refuse(say(text_.next == '(' ? only_a_sum
                              : has_number      ? "expected the variable after *"
                                                : "expected a number or the variable"));
    }
    if (exponent > static_cast<Word64>(limits.degree))
      return text_.refuse_whole(degree_refusal(Int{limits.degree} + 1, limits));
    const auto size = static_cast<Huge>(value % static_cast<UnsignedHuge>(q));
    if (end != nullptr)
      *end++ = {static_cast<int>(exponent), static_cast<Word64>(negative && size != 0 ? q - size : size)};
    if (value != 0 && static_cast<int>(exponent) > degree_) degree_ = static_cast<int>(exponent);
  }

  Scanner& text_;
  Int open_ = 0;  ///< Parentheses around the whole.
  int variable_ = 0;
  int degree_ = 0;
};

}  // namespace POLYMUL_ISA
}  // namespace polymul::detail
