// From the arguments of `Ring<q, f>` to one canonical encoding of the ring, or to the cause of a refusal.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>

#include <polymul/arith/cyclotomic.hpp>
#include <polymul/arith/parse.hpp>

namespace polymul::detail {

/// q as the user gave it. Any value past the limit is kept as the first such value.
struct ModulusArgument {
  static constexpr Int limit = Int{1} << 31;

  template <std::integral T>
  constexpr ModulusArgument(T q)  // NOLINT(google-explicit-constructor): Ring<q, f> converts
      : value(q < T{1}                                ? 0
              : static_cast<T>(+q >> 16 >> 15) > T{1} ? limit + 1
                                                      : static_cast<Int>(q)) {}

  Int value;
};

enum class Spelling : std::uint8_t { text, coefficients, negacyclic, cyclic, cyclotomic };

/// f as the user gave it.
template <class T, std::size_t N>
struct PolynomialArgument {
  static constexpr Spelling listed =
      std::same_as<T, char> || std::same_as<T, char8_t> ? Spelling::text : Spelling::coefficients;

  // NOLINTBEGIN(google-explicit-constructor): Ring<q, "f"> converts
  constexpr PolynomialArgument(const T (&items)[N]) : spelling(listed) {
    for (std::size_t i = 0; i < N; ++i) data[i] = items[i];
  }
  constexpr PolynomialArgument(const std::array<T, N>& items) : spelling(listed) {
    const T* const from = items.data();
    for (std::size_t i = 0; i < N; ++i) data[i] = from[i];
  }
  // NOLINTEND(google-explicit-constructor)
  constexpr PolynomialArgument(Spelling family, T parameter) : spelling(family), data{parameter} {}

  Spelling spelling;
  T data[N + 1]{};
};

template <class T, std::size_t N>
PolynomialArgument(const T (&)[N]) -> PolynomialArgument<T, N>;
template <class T, std::size_t N>
PolynomialArgument(const std::array<T, N>&) -> PolynomialArgument<T, N>;

/// f mod q, lowest power first, as pairs: a coefficient, and how many times it repeats.
template <std::size_t N>
struct Runs {
  std::uint64_t words[N];
};

inline namespace POLYMUL_ISA {

struct Expansion {
  Message refusal;
  int degree;
  Int f[max_degree + 1];

  constexpr std::size_t run_count() const {
    std::size_t count = 1;
    for (int i = 1; i <= degree; ++i) count += f[i] != f[i - 1] ? 1 : 0;
    return count;
  }

  template <std::size_t N>
  constexpr Runs<N> runs() const {
    Runs<N> result{};
    std::uint64_t* run = result.words;
    for (int i = 0; i <= degree; ++i) {
      if (i > 0 && f[i] != f[i - 1]) run += 2;
      run[0] = static_cast<std::uint64_t>(f[i]), ++run[1];
    }
    return result;
  }
};

template <class T, std::size_t N>
constexpr Message expand_family(const PolynomialArgument<T, N>& given, Int q, Expansion& out) {
  const auto parameter = static_cast<Int>(given.data[0]);
  const bool cyclotomic = given.spelling == Spelling::cyclotomic;
  if (parameter < 1)
    return say(cyclotomic ? "cyclotomic(m) needs m of at least 1" : "the degree must be at least 1");
  // No m above 2^31 has a totient within the limit.
  if (parameter > two_to(31) || (cyclotomic ? totient(parameter) : parameter) > max_degree)
    return degree_past_limit();
  out.degree = static_cast<int>(cyclotomic ? totient(parameter) : parameter);
  if (cyclotomic) {
    write_cyclotomic(parameter, q, out.f);
  } else {
    out.f[0] = given.spelling == Spelling::cyclic ? q - 1 : 1;
    out.f[out.degree] = 1;
  }
  return {};
}

template <class T, std::size_t N>
constexpr Message expand_coefficients(const T (&data)[N], Int q, Expansion& out) {
  for (std::size_t i = 0; i < N; ++i) {
    if (data[i] == 0) continue;
    if (i > max_degree) return degree_past_limit();
    out.degree = static_cast<int>(i);
    using Wide = decltype(data[i] + q);
    out.f[i] = residue(static_cast<Int>(data[i] % static_cast<Wide>(q)), q);
  }
  return {};
}

constexpr Message monic_refusal(const Expansion& f, Int q) {
  if (f.degree == 0) return say("the degree must be at least 1");
  if (f.f[f.degree] != 1) return say("the leading coefficient must be 1, not ", centred(f.f[f.degree], q));
  return {};
}

constexpr Message modulus_refusal(Int q) {
  if (q < 2) return say("the modulus q must be at least 2");
  return unless(q <= ModulusArgument::limit, "the modulus q is past the limit of 2^31");
}

constexpr Message read_text(const char* text, Int q, Expansion& out) {
  Parser parser(text);
  Message cause = parser.read(q, out.f);
  out.degree = parser.degree();
  if (cause.empty()) cause = monic_refusal(out, q);
  if (cause.empty()) return {};
  Writer<60> shown;
  const char* at = text;
  for (; *at != 0 && at - text < 59; ++at) shown.put(*at);
  return say("cannot read \"", shown.text, *at != 0 ? "...\": " : "\": ", cause);
}

template <class T, std::size_t N>
constexpr Message expand_text(const T (&data)[N], Int q, Expansion& out) {
  char text[N] = {};
  for (std::size_t i = 0; i < N; ++i) text[i] = static_cast<char>(data[i]);
  return read_text(text, q, out);
}

/// Returns f mod q. A refused ring is replaced by a valid one, so that the refusal is the only error.
template <class T, std::size_t N>
constexpr Expansion expand(Int q, const PolynomialArgument<T, N>& given) {
  Expansion out{};
  if (const Message cause = modulus_refusal(q); !cause.empty()) {
    out.refusal = cause;
  } else if constexpr (PolynomialArgument<T, N>::listed == Spelling::text) {
    out.refusal = expand_text(given.data, q, out);
  } else if constexpr (std::integral<T>) {
    out.refusal = given.spelling == Spelling::coefficients ? expand_coefficients(given.data, q, out)
                                                           : expand_family(given, q, out);
    if (out.refusal.empty()) out.refusal = monic_refusal(out, q);
  } else {
    out.refusal = say("the coefficients of f must be integers");
  }
  if (!out.refusal.empty()) out.degree = 1, out.f[0] = 0, out.f[1] = 1;
  return out;
}

/// Writes the coefficients that `runs` encodes.
template <std::size_t N, class Coefficient>
constexpr void decode(const Runs<N>& runs, Coefficient* f) {
  for (std::size_t i = 0; i < N; i += 2) {
    for (std::uint64_t k = runs.words[i + 1]; k > 0; --k) *f++ = static_cast<Coefficient>(runs.words[i]);
  }
}

}  // namespace POLYMUL_ISA
}  // namespace polymul::detail
