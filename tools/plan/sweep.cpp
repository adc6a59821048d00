#include "sweep.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <chrono>
#include <cmath>
#include <limits>
#include <map>

#include <fmt/format.h>

namespace command {
namespace {

using polymul::detail::Huge;

constexpr std::size_t most_rings = 1'000'000;

Failure too_many() {
  return {Failure::misused, fmt::format("a sweep takes at most {} rings; narrow it, or give a step as in "
                                        "7681..100000:512",
                                        most_rings)};
}

Huge number_in(std::string_view text) {
  const polymul::PlanQuestion::Number number = text;
  if (!number.refusal().empty()) throw Failure(Failure::misused, number.refusal());
  return number.given.value;
}

/// Reads A, A..B, A..B:STEP or A..B:xFACTOR.
std::vector<Huge> numbers_in(std::string_view range) {
  const std::size_t dots = range.find("..");
  if (dots == std::string_view::npos) {
    if (number_in(range) < 1)
      throw Failure(Failure::misused, "a range is written A..B, and its numbers are positive");
    return {number_in(range)};
  }
  const std::size_t colon = std::min(range.find(':', dots), range.size());
  std::string_view step_text = colon == range.size() ? "1" : range.substr(colon + 1);
  step_text.remove_prefix(std::min(step_text.find_first_not_of(' '), step_text.size()));
  const bool multiplies = step_text.find_first_of("xX*") == 0;
  const Huge first = number_in(range.substr(0, dots)),
             last = number_in(range.substr(dots + 2, colon - dots - 2)),
             step = number_in(step_text.substr(multiplies ? 1 : 0));
  if (first < 1 || last < first || last > Huge{1} << 64 || step < (multiplies ? 2 : 1))
    throw Failure(Failure::misused, "a range A..B needs 1 <= A <= B <= 2^64, and a step that moves on");
  std::vector<Huge> numbers{first};
  while (numbers.back() <= (multiplies ? last / step : last - step)) {
    if (numbers.size() == most_rings) throw too_many();
    numbers.push_back(multiplies ? numbers.back() * step : numbers.back() + step);
  }
  return numbers;
}

/// Puts the number for each n or n/k in f. Returns nothing if some k does not divide it.
std::optional<std::string> with_degree(std::string_view f, Huge n) {
  const auto is_alphanumeric = [&](std::size_t i) {
    return i < f.size() && std::isalnum(static_cast<unsigned char>(f[i])) != 0;
  };
  const auto after_spaces = [&](std::size_t i) { return std::min(f.find_first_not_of(' ', i), f.size()); };
  std::string text;
  for (std::size_t i = 0; i < f.size();) {
    if ((f[i] != 'n' && f[i] != 'N') || is_alphanumeric(i - 1) || is_alphanumeric(i + 1)) {
      text += f[i++];
      continue;
    }
    unsigned divisor = 1;
    if (const std::size_t slash = after_spaces(++i); f.substr(slash).starts_with('/')) {
      const auto [end, error] =
          std::from_chars(f.data() + after_spaces(slash + 1), f.data() + f.size(), divisor);
      if (error == std::errc::result_out_of_range) return std::nullopt;  // It exceeds any degree.
      if (divisor == 0) throw Failure(Failure::misused, "F divides n by 0");
      if (error == std::errc()) i = static_cast<std::size_t>(end - f.data());
    }
    if (n % divisor != 0) return std::nullopt;
    text += fmt::format("{}", n / divisor);
  }
  if (text == f)
    throw Failure(Failure::misused,
                  "--degrees needs an n in F, alone or over a number, as in \"x^n - x - 1\"");
  return text;
}

std::vector<std::string> polynomials_of(const Survey& survey) {
  if (survey.degrees.empty()) return {survey.f};
  std::vector<std::string> polynomials;
  for (const Huge n : numbers_in(survey.degrees)) {
    if (const std::optional<std::string> f = with_degree(survey.f, n)) polynomials.push_back(*f);
  }
  return polynomials;
}

/// Throws before any work if the options cannot be read, if the last ring is past the library's limits, or if
/// the first is past a back end's.
void refuse_early(const Survey& survey, const std::string& options, const std::vector<Huge>& moduli,
                  const std::vector<std::string>& polynomials) {
  const auto refuse_if = [](const polymul::PlanQuestion& question, std::string_view about) {
    const std::string objection = objection_to(question);
    if (objection.find(about) != std::string::npos) throw Failure(Failure::refused, objection);
  };
  refuse_if({.q = moduli.back(), .f = polynomials.back()}, "past the limit");
  for (const std::string& back_end : survey.back_ends) {
    // Every back end takes this ring, so any objection is to the options or to the name.
    refuse_if({.q = 3, .f = "x + 1", .options = options, .back_end = back_end}, "polymul");
    refuse_if({.q = moduli.front(), .f = polynomials.front(), .back_end = back_end}, "past the limit");
  }
}

/// A ring that some back end refuses comes last.
double slowness(const Finding& ring) {
  double sum = 0;
  for (const Assessment& plan : ring.plans)
    sum += plan.refusal.empty() ? std::log1p(static_cast<double>(plan.cycles))
                                : std::numeric_limits<float>::max();
  return sum;
}

class Progress {
 public:
  explicit Progress(std::size_t total) : total_(total) {}

  void count() {
    ++done_;
    if (Clock::now() - shown_ < std::chrono::seconds(2)) return;
    fmt::print(stderr, "polymul_plan: {} of {} rings\n", done_, total_);
    shown_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t total_, done_ = 0;
  Clock::time_point shown_ = Clock::now();
};

}  // namespace

std::vector<Finding> sweep(const Survey& survey, Question question, bool verifies) {
  const std::vector<Huge> moduli = numbers_in(survey.moduli);
  const std::vector<std::string> polynomials = polynomials_of(survey);
  if (moduli.size() * polynomials.size() > most_rings) throw too_many();
  if (polynomials.empty()) return {};
  refuse_early(survey, question.product.options, moduli, polynomials);

  Progress progress(moduli.size() * polynomials.size());
  std::multimap<double, Finding> ranked;
  std::size_t skipped = 0;
  std::string first_objection;
  for (const Huge q : moduli) {
    for (const std::string& f : polynomials) {
      progress.count();
      question.product.q = q;
      question.product.f = f;
      if (std::string objection = objection_to({.q = q, .f = f}); !objection.empty()) {
        if (skipped++ == 0) first_objection = std::move(objection);
        continue;
      }
      Finding ring{f, facts_of(question.product), {}};
      if ((survey.only_primes && !ring.facts.q_is_prime) ||
          (survey.only_irreducible && ring.facts.irreducible() != true))
        continue;
      for (const std::string& back_end : survey.back_ends) {
        question.product.back_end = back_end;
        ring.plans.push_back(assess(question, Wording::none, verifies));
      }
      const double rank = slowness(ring);
      ranked.emplace(rank, std::move(ring));
    }
  }
  if (skipped == moduli.size() * polynomials.size()) throw Failure(Failure::refused, first_objection);
  if (skipped != 0)
    fmt::print(stderr, "polymul_plan: skipped {} that are not rings. The first gave: {}\n", skipped,
               first_objection);
  std::vector<Finding> found;
  found.reserve(ranked.size());
  for (auto& entry : ranked) found.push_back(std::move(entry.second));
  if (survey.top != 0 && survey.top < found.size()) found.resize(survey.top);
  return found;
}

}  // namespace command
