// What must hold of any text given to the ring parser, the reader of options and the planner.
//
// An input is `q; f; options; back end; bound; weight; count`, and may stop after any field. q is a
// formula, the back end is a name, and the count is of products in a sum.
#pragma once

#include <charconv>
#include <map>

#include <polymul/dynamic.hpp>
#include <polymul/planner.hpp>

#include "../support/interpreted.hpp"
#include "../support/wide_oracle.hpp"

namespace fuzz {

namespace engine = polymul::detail;

/// The coefficients that are not zero, by exponent.
using Terms = std::map<std::uint64_t, std::uint64_t>;

/// Returns a text that the parser has accepted in ASCII, without spaces or brackets. It shares only the table
/// of characters with the parser.
inline std::string plain_text(std::string_view text) {
  std::string plain;
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    const int g = engine::glyph_of(engine::take_code_point(at, end)) % engine::glyph::raised;
    if (g > ' ' && g != '(' && g != ')') plain += static_cast<char>(g);
  }
  return plain;
}

/// Reads a sum of terms that the parser has accepted, with none of its code.
inline Terms terms_of_text(std::string_view pasted, oracle::Wide q) {
  const std::string plain = plain_text(pasted);
  std::string_view text = plain;
  Terms terms;
  while (!text.empty()) {
    const std::string_view term = text.substr(0, text.find_first_of("+-", 1));
    text.remove_prefix(term.size());
    std::string digits[2];  // before the variable, and after it
    bool has_variable = false;
    for (const char c : term) {
      has_variable = has_variable || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
      if (c >= '0' && c <= '9') digits[has_variable ? 1 : 0] += c;
    }
    const oracle::Wide size = digits[0].empty() ? 1 : std::stoull(digits[0]);
    std::uint64_t& sum = terms[!has_variable ? 0 : digits[1].empty() ? 1 : std::stoull(digits[1])];
    sum = wide_oracle::mod(term[0] == '-' ? sum - size : sum + size, q);
  }
  std::erase_if(terms, [](const auto& term) { return term.second == 0; });
  return terms;
}

inline Terms terms_of_runs(const engine::RunWriter& f) {
  Terms terms;
  engine::for_each_run(f.words, static_cast<std::size_t>(f.length),
                       [&](std::size_t first, std::size_t end, std::uint64_t c) {
                         for (; first < end; ++first) terms[first] = c;
                       });
  return terms;
}

struct RingInput {
  explicit RingInput(std::string_view text) {
    const auto field = [&text] {
      std::string_view part = text.substr(0, text.find(';'));
      text.remove_prefix(std::min(part.size() + 1, text.size()));
      if (part.starts_with(' ')) part.remove_prefix(1);
      return std::string(part);
    };
    const auto number = []<class T>(const std::string& digits, T value) {
      std::from_chars(digits.data(), digits.data() + digits.size(), value);
      return value;
    };
    question.q = q = field();
    question.f = field();
    question.options = field();
    if (const std::string name = field(); !name.empty()) question.back_end = name;
    question.bound = number(field(), std::int64_t{0});
    question.weight = number(field(), std::int64_t{0});
    count = std::clamp(number(field(), 1), 1, 4);
  }

  oracle::Wide modulus() const { return question.q.given.value; }

  std::string q;
  polymul::PlanQuestion question;
  int count;
};

struct RingOutcome {
  enum Stage : std::uint8_t { refused, planned, multiplied } stage;
  std::string fault{};  ///< Empty if all is well.
};

inline RingOutcome outcome_of(const polymul::PlanAnswer& answer) {
  if (answer.found) return {RingOutcome::planned, answer.text.empty() ? "a plan has no description" : ""};
  const bool says_why = answer.text.starts_with("polymul: ") && answer.text.size() > 16;
  return {RingOutcome::refused, says_why ? "" : "a refusal names no cause"};
}

/// Plans that work on more coefficients than this are chosen but not recorded, which keeps the rate useful.
inline constexpr int longest_recorded = 160;

inline RingOutcome check_narrow_ring(const RingInput& input, const Terms& terms,
                                     const engine::Target& target) {
  const polymul::PlanQuestion& question = input.question;
  oracle::Ring ring{static_cast<oracle::Int>(input.modulus()),
                    oracle::Coefficients(terms.rbegin()->first + 1)};
  for (const auto& [exponent, c] : terms) ring.f[exponent] = static_cast<oracle::Int>(c);
  const auto weight = static_cast<int>(std::min(question.weight, std::ssize(ring.f) - 1));
  const auto plan_sum = [&](int count) {
    return interpreted::plan_for(interpreted::job_for(ring, question.bound, weight, count), target,
                                 question.options);
  };
  const auto is_long = [](const engine::Plan& plan) {
    return plan.refusal.empty() && std::max(plan.job.ring.degree, plan.start.degree) > longest_recorded;
  };
  const engine::Plan single = plan_sum(1);
  if (is_long(single)) return {RingOutcome::planned};
  RingOutcome outcome = outcome_of(polymul::plan_product(question));
  if (outcome.stage == RingOutcome::refused || !outcome.fault.empty()) return outcome;
  const engine::Plan plan = input.count == 1 ? single : plan_sum(input.count);
  if (!plan.refusal.empty() || is_long(plan)) return outcome;
  return {RingOutcome::multiplied, interpreted::check(ring, plan, question.f.size())};
}

/// `terms` is empty if the parser refuses the ring, or does not expand it. Returns a fault, or nothing.
inline std::string check_dynamic_ring(const RingInput& input, bool is_ring, const Terms& terms) {
  const auto ring = polymul::DynamicRing::make(input.q, input.question.f);
  if (static_cast<bool>(ring) != is_ring)
    return "DynamicRing and the parser disagree on whether it is a ring";
  if (!is_ring) return std::string_view(ring.error()).size() > 7 ? "" : "DynamicRing names no cause";
  if (terms.empty() || ring->degree() > 4 * longest_recorded) return "";
  wide_oracle::Ring oracle{input.modulus(), wide_oracle::Words(ring->degree() + 1)};
  for (const auto& [exponent, c] : terms) oracle.f[exponent] = c;
  wide_oracle::Words a(ring->degree()), square(a.size());
  std::ranges::generate(a, std::mt19937_64(input.q.size()));
  const wide_oracle::Words residues = oracle.add({}, a);
  return ring->multiply(square, a, a) && square == oracle.multiply(residues, residues)
             ? ""
             : "DynamicRing gives a wrong product";
}

/// Accepted text means what it says, a refusal has a cause, and a short recorded plan or DynamicRing
/// multiplies as the oracle does. Nothing aborts.
inline RingOutcome check_ring(std::string_view text) {
  const RingInput input(text);
  const polymul::PlanQuestion& question = input.question;
  const oracle::Wide q = input.modulus();
  std::vector<std::uint64_t> runs(engine::words_for(question.f));
  engine::RunWriter f{runs.data()};
  const bool is_ring = engine::modulus_refusal(q).empty() && engine::read_text(question.f, q, f).empty();
  const Terms terms = is_ring && engine::symbolic_index(f.words) == 0 ? terms_of_runs(f) : Terms();
  if (std::string fault = check_dynamic_ring(input, is_ring, terms); !fault.empty())
    return {RingOutcome::refused, fault};
  if (!is_ring) {
    const RingOutcome outcome = outcome_of(polymul::plan_product(question));
    return {outcome.stage, outcome.stage == RingOutcome::refused ? outcome.fault : "a bad ring has a plan"};
  }
  if (engine::symbolic_index(f.words) != 0) return outcome_of(polymul::plan_product(question));
  // No sum of terms starts with two letters.
  const std::string plain = plain_text(question.f);
  const bool is_family = plain.size() > 1 && engine::is_letter(plain[0]) && engine::is_letter(plain[1]);
  if (!is_family && terms != terms_of_text(question.f, q))
    return {RingOutcome::refused, "the parser reads another polynomial"};
  if (terms.empty() || terms.rbegin()->first == 0 || terms.rbegin()->second != 1)
    return {RingOutcome::refused, "the parser takes an f that is constant or not monic"};

  const bool narrow = q <= engine::max_narrow_modulus && f.length - 1 <= engine::max_recorded_degree;
  for (const interpreted::NamedTarget& named : interpreted::targets()) {
    if (narrow && question.back_end == named.name && question.bound >= 0 && question.weight >= 0)
      return check_narrow_ring(input, terms, named.target);
  }
  return outcome_of(polymul::plan_product(question));
}

}  // namespace fuzz
