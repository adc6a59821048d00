// From the arguments of `Ring<q, f>` to one canonical encoding of the ring, or to the cause of a refusal.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>

#include <polymul/ring/encoding.hpp>
#include <polymul/ring/modulus_argument.hpp>
#include <polymul/ring/parse.hpp>
#include <polymul/support/arrays.hpp>

namespace polymul::detail {

/// f as the user gave it.
template <class T, std::size_t N>
struct PolynomialArgument {
  static constexpr Spelling listed =
      std::same_as<T, char> || std::same_as<T, char8_t> ? Spelling::text : Spelling::coefficients;
  using Item = std::conditional_t<listed == Spelling::text, char, T>;

  // NOLINTBEGIN(google-explicit-constructor): Ring<q, "f"> converts
  constexpr PolynomialArgument(const T (&items)[N]) : spelling(listed) {
    for (std::size_t i = 0; i < N; ++i) data[i] = static_cast<Item>(items[i]);
  }
  constexpr PolynomialArgument(const std::array<T, N>& items) : spelling(listed) {
    const T* const from = items.data();
    for (std::size_t i = 0; i < N; ++i) data[i] = static_cast<Item>(from[i]);
  }
  // NOLINTEND(google-explicit-constructor)
  constexpr PolynomialArgument(Spelling family, T parameter) : spelling(family), data{parameter} {}

  Spelling spelling;
  Item data[N + 1]{};
};

template <class T, std::size_t N>
PolynomialArgument(const T (&)[N]) -> PolynomialArgument<T, N>;
template <class T, std::size_t N>
PolynomialArgument(const std::array<T, N>&) -> PolynomialArgument<T, N>;

inline namespace POLYMUL_ISA {

constexpr Message family_refusal(Spelling family, Int parameter, const Limits& limits) {
  if (family != Spelling::cyclotomic) return degree_refusal(parameter, limits);
  if (parameter < 1) return say("cyclotomic(m) needs m of at least 1");
  // An m past this has a totient past the limit, and is not worth factoring.
  return degree_refusal(parameter > 8 * Int{limits.degree} ? parameter : totient(parameter), limits);
}

constexpr Message expand_family(Spelling family, Int parameter, Huge q, RunWriter& out,
                                const Limits& limits = own_limits) {
  if (const Message cause = family_refusal(family, parameter, limits.under(q)); !cause.empty()) return cause;
  if (family != Spelling::cyclotomic) {
    out.append(family == Spelling::cyclic ? static_cast<Word64>(q - 1) : 1);
    out.place(parameter, 1);
  } else if (stays_symbolic(parameter)) {
    out.words[0] = static_cast<Word64>(parameter), out.size = 2, out.length = totient(parameter) + 1;
  } else if (!append_cyclotomic(out, parameter, q)) {
    return say(no_memory);
  }
  return {};
}

constexpr Message monic_refusal(const RunWriter& f, Huge q) {
  if (f.length <= 1) return degree_refusal(0);
  const Word64 leading = f.words[f.size - 2];
  return unless(leading == 1, "the leading coefficient must be 1, not ",
                wide::centered(static_cast<Huge>(leading), q));
}

template <class T>
constexpr Message expand_coefficients(const T* data, std::size_t count, Huge q, RunWriter& out) {
  for (std::size_t i = 0; i < count; ++i) {
    if (data[i] == 0) continue;
    if (const Limits limits = own_limits.under(q); i > static_cast<std::size_t>(limits.degree))
      return degree_refusal(static_cast<Int>(i), limits);
    using Common = std::conditional_t<has_sign<T>, Huge, UnsignedHuge>;
    out.place(static_cast<Int>(i), wide::residue(static_cast<Huge>(data[i] % static_cast<Common>(q)), q));
  }
  return monic_refusal(out, q);
}

/// Shell's sort, which takes few steps of a constant expression. Terms typed in either order need none.
constexpr void sort_terms(ParsedTerm* terms, std::ptrdiff_t count) {
  if (count > 1 && terms[0].exponent > terms[count - 1].exponent)
    reverse_elements(terms, static_cast<std::size_t>(count));
  std::ptrdiff_t sorted = 1;
  while (sorted < count && terms[sorted - 1].exponent <= terms[sorted].exponent) ++sorted;
  for (std::ptrdiff_t gap = count; sorted < count && gap > 1;) {
    gap = gap / 3 | 1;
    for (std::ptrdiff_t i = gap; i < count; ++i) {
      for (std::ptrdiff_t j = i; j >= gap && terms[j - gap].exponent > terms[j].exponent; j -= gap)
        std::swap(terms[j - gap], terms[j]);
    }
  }
}

/// The words that the runs of so many terms can take.
constexpr std::size_t words_for(std::size_t terms) { return 2 * terms + 4; }

constexpr std::size_t words_for(const FamilyMember& f) {
  const Int m = f.parameter;
  const bool irregular = f.family == Spelling::cyclotomic &&
                         family_refusal(f.family, m, own_limits.under(2)).empty() && !is_prime(m) &&
                         !stays_symbolic(m);
  return words_for(irregular ? 2 * static_cast<std::size_t>(totient(radical(m))) : 1);
}

constexpr std::size_t words_for(std::string_view text) {
  Scanner scanner(text);
  const FamilyMember f = Parser(scanner).read_family();
  return f.family == Spelling::text ? words_for(text.size()) : words_for(f);
}

/// `out` needs room for `words_for(text)` words.
constexpr Message read_text(std::string_view text, Huge q, RunWriter& out,
                            const Limits& limits = own_limits) {
  Scanner scanner(text);
  Parser parser(scanner);
  if (const FamilyMember f = parser.read_family(); f.family != Spelling::text) {
    scanner.refuse_whole(expand_family(f.family, f.parameter, q, out, limits));
    return scanner.refusal;
  }
  const Buffer<ParsedTerm> terms(static_cast<Int>(text.size() + 1), std::nothrow);
  if (terms.data == nullptr) return say(no_memory);
  ParsedTerm* end = terms.data;
  parser.read_terms(q, limits.under(q), end);
  if (scanner.refused) return scanner.refusal;
  sort_terms(terms.data, end - terms.data);
  for (const ParsedTerm* term = terms.data; term != end && term->exponent <= parser.degree();) {
    const int exponent = term->exponent;
    Huge sum = 0;
    for (; term != end && term->exponent == exponent; ++term) sum += static_cast<Huge>(term->coefficient);
    out.place(exponent, wide::residue(sum, q));
  }
  scanner.refuse_whole(monic_refusal(out, q));
  return scanner.refusal;
}

/// f mod q, with room for `Words` words of runs.
template <std::size_t Words>
struct Expansion {
  Message refusal;
  int degree;
  std::size_t size;
  Word64 words[Words];

  /// Takes f from `write(RunWriter&)`. A refused f is replaced by x, so that the refusal is the only error.
  template <class Write>
  static constexpr Expansion of(Huge q, const Write& write) {
    Expansion f{modulus_refusal(q), 1, 4, {}};
    RunWriter out{f.words};
    if (f.refusal.empty()) f.refusal = write(out);
    if (!f.refusal.empty()) return {f.refusal, 1, 4, {0, 1, 1, 1}};
    f.degree = static_cast<int>(out.length - 1), f.size = out.size;
    return f;
  }

  template <std::size_t N>
  constexpr Runs<N> runs() const {
    Runs<N> result{};
    for (std::size_t i = 0; i < N; ++i) result.words[i] = words[i];
    return result;
  }
};

template <class T, std::size_t N>
constexpr std::size_t words_for(const PolynomialArgument<T, N>& given) {
  if constexpr (PolynomialArgument<T, N>::listed == Spelling::text) {
    return words_for(std::string_view(given.data, N));
  } else if constexpr (std::same_as<T, Int>) {
    if (given.spelling != Spelling::coefficients)
      return words_for(FamilyMember{given.spelling, given.data[0]});
  }
  return words_for(N);
}

template <std::size_t Words, class T, std::size_t N>
constexpr Expansion<Words> expand(Huge q, const PolynomialArgument<T, N>& given) {
  return Expansion<Words>::of(q, [&](RunWriter& out) {
    if constexpr (PolynomialArgument<T, N>::listed == Spelling::text) {
      return read_text({given.data, N}, q, out);
    } else if constexpr (AnyInteger<T>) {
      return given.spelling == Spelling::coefficients
                 ? expand_coefficients(given.data, N, q, out)
                 : expand_family(given.spelling, static_cast<Int>(given.data[0]), q, out);
    } else {
      return say("the coefficients of f must be integers");
    }
  });
}

/// A type does not remember whether a coefficient of from/2 was written with a minus sign. Returns a refusal
/// if f has one below its leading 1, and the sign matters mod `to`.
constexpr Message sign_refusal(const Word64* runs, int degree, Huge from, Huge to) {
  if (symbolic_index(runs) != 0 || from % to == 0) return {};
  Message refusal{};
  for_each_run(runs, static_cast<std::size_t>(degree), [&](std::size_t first, std::size_t /*end*/, Word64 c) {
    if (2 * static_cast<Huge>(c) != from || !refusal.empty()) return;
    refusal = say("f's coefficient of x^", static_cast<Int>(first), " may be ", c, " or -", c,
                  ", which differ mod ", to,
                  ": name the new ring in full, as Ring<q, f>, and reach it by lift or rescale");
  });
  return refusal;
}

/// Returns the same f mod another modulus. Its coefficients are read in (-from/2, from/2].
template <std::size_t N>
constexpr Expansion<N + 4> remodulate(const Runs<N>& f, int degree, Huge from, Huge to) {
  return Expansion<N + 4>::of(to, [&](RunWriter& out) {
    if (const Int m = symbolic_index(f.words); m != 0) return expand_family(Spelling::cyclotomic, m, to, out);
    for (const Word64* run = f.words; out.length <= degree; run += 2) {
      const auto c = static_cast<Huge>(run[0]);
      out.append(wide::residue(2 * c > from ? c - from : c, to), static_cast<Int>(run[1]));
    }
    return Message{};
  });
}

}  // namespace POLYMUL_ISA
}  // namespace polymul::detail
