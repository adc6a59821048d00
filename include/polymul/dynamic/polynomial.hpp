// Reads q and f at run time, by the code that reads them at compile time.
#pragma once

#include <span>

#include <polymul/dynamic/memory.hpp>
#include <polymul/dynamic/result.hpp>
#include <polymul/ring/period.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns text as a view, and a list as a span. A null pointer, as from `getenv`, is empty text.
template <class T>
auto plain_argument(const T& given) {
  if constexpr (std::is_pointer_v<T>) {
    return given != nullptr ? std::string_view(given) : std::string_view();
  } else if constexpr (std::convertible_to<const T&, std::string_view>) {
    return std::string_view(given);
  } else if constexpr (requires { std::data(given); }) {
    using Item = std::remove_cvref_t<decltype(*std::data(given))>;
    if constexpr (std::is_same_v<Item, char> || std::is_same_v<Item, char8_t>) {
      const std::string_view text(reinterpret_cast<const char*>(std::data(given)), std::size(given));
      return text.substr(0, text.find_last_not_of('\0') + 1);
    } else {
      return std::span<const Item>(std::data(given), std::size(given));
    }
  } else {
    return given;
  }
}

/// Z_q[x]/(f). Each `read` returns why it refuses, and refuses a degree before it takes any memory.
class DynamicQuotient {
 public:
  WideQuotient ring{};
  /// The order of x if f is x^n ± 1, cyclotomic or 1 + x + … + x^n, and otherwise 0.
  Int period = 0;

  const Word64* runs() const { return runs_.words(); }
  std::size_t degree() const { return static_cast<std::size_t>(ring.degree); }
  /// x^n mod f if that is 1 or -1, and otherwise 0.
  int wrap() const { return wrap_; }

  Message read(Huge q, std::string_view text) {
    Scanner scanner(text);
    Parser parser(scanner);
    if (const FamilyMember f = parser.read_family(); f.family != Spelling::text) {
      scanner.refuse_whole(read(q, f));
      return scanner.refusal;
    }
    ParsedTerm* nowhere = nullptr;
    parser.read_terms(q, own_limits, nowhere);
    if (scanner.refused) return scanner.refusal;
    return fill(q, words_for(text.size()), [&](RunWriter& out) { return read_text(text, q, out); });
  }

  Message read(Huge q, const PolynomialArgument<Int, 1>& f) {
    return read(q, FamilyMember{f.spelling, f.data[0]});
  }

  template <AnyInteger T>
  Message read(Huge q, std::span<const T> f) {
    while (!f.empty() && f.back() == 0) f = f.first(f.size() - 1);
    if (const Message cause = degree_refusal(static_cast<Int>(f.size()) - 1); !cause.empty()) return cause;
    return fill(q, words_for(f.size()),
                [&](RunWriter& out) { return expand_coefficients(f.data(), f.size(), q, out); });
  }

 private:
  Message read(Huge q, const FamilyMember& f) {
    if (const Message cause = family_refusal(f.family, f.parameter, own_limits); !cause.empty()) return cause;
    if (f.family != Spelling::cyclotomic)
      return fill(q, words_for(f),
                  [&](RunWriter& out) { return expand_family(f.family, f.parameter, q, out); });
    period = f.parameter;
    return fill(q, cyclotomic_words(period),
                [&](RunWriter& out) { return unless(append_cyclotomic(out, period, q), no_memory); });
  }

  static std::size_t cyclotomic_words(Int m) {
    return words_for(2 * static_cast<std::size_t>(totient(radical(m))));
  }

  static HeapBlock zeroed(std::size_t words) {
    HeapBlock block = HeapBlock::of_words(words);
    if (block) clear_elements(block.words(), words);
    return block;
  }

  template <class Write>
  Message fill(Huge q, std::size_t words, const Write& write) {
    runs_ = zeroed(words);
    if (!runs_) return say(no_memory);
    RunWriter out{runs_.words()};
    if (const Message cause = write(out); !cause.empty()) return cause;
    ring = WideQuotient::of(q, static_cast<int>(out.length - 1), runs());
    wrap_ = binomial_sign(ring);
    if (q == 2 && wrap_ == -1) wrap_ = 1;
    return find_period(out.size);
  }

  Message find_period(std::size_t words) {
    if (wrap_ != 0 || ring.all_ones) {
      period = wrap_ == 0 ? ring.degree + 1 : wrap_ == 1 ? ring.degree : 2 * ring.degree;
      return {};
    }
    for (const Int m : possible_indices(runs(), words, ring.degree)) {
      if (period != 0 || totient(m) != ring.degree) continue;
      const HeapBlock other = zeroed(cyclotomic_words(m));
      RunWriter out{other.words()};
      if (!other || !append_cyclotomic(out, m, ring.q)) return say(no_memory);
      if (out.size == words && std::memcmp(out.words, runs(), words * sizeof(Word64)) == 0) period = m;
    }
    // Mod 2, Φ_2m is Φ_m for an odd m.
    if (ring.q == 2 && period % 4 == 2) period /= 2;
    return {};
  }

  HeapBlock runs_;
  int wrap_ = 0;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
