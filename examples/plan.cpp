// Shows, draws or checks the plan for a ring without compiling it.
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <polymul/verify.hpp>

namespace {

constexpr std::string_view usage = R"(Usage: polymul_plan Q "F" [OPTION]...
Shows how polymul would multiply in Z_Q[x]/(F).
Q, B and W are integers or formulas, such as 3329, 0xffffee001 or "2^32 - 99".
F is a polynomial such as "x^761 - x - 1", or negacyclic(n), cyclic(n) or cyclotomic(m).

  --bound B        the second operand's centered coefficients are within B
  --weight W       and at most W of them are not zero
  --plan "TEXT"    steps, a policy or a goal, such as "Embed<1536>, TruncatedRader<17>, VectorRadix<3, 2>"
  --back-end NAME  AVX2 (the default), AVX-512, Neon, Helium, Cortex-M4, Cortex-M3, xsimd or portable, in any case
  --graph          print the plan as a graph, for Graphviz's dot
  --verify         also check that the plan cannot overflow, and gives the product for every input
)";

/// Sets a bound or a weight, or returns why the text is none.
std::string read_limit(std::string_view text, std::int64_t& limit) {
  const polymul::PlanQuestion::Number number = text;
  if (!number.refusal().empty()) return number.refusal();
  if (number < 1 || number > INT64_MAX) return "this one is out of range";
  limit = number;
  return "";
}

int misuse(std::string_view cause) {
  fmt::print(stderr, "polymul_plan: {}\n\n{}", cause, usage);
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  polymul::PlanQuestion question;
  std::vector<std::string_view> ring;
  bool draws = false, verifies = false;
  for (int i = 1; i < argc; ++i) {
    const std::string_view word = argv[i];
    if (word == "--help" || word == "-h") {
      fmt::print("{}", usage);
      return 0;
    }
    if (!word.starts_with("--")) {
      ring.push_back(word);
    } else if (word == "--graph") {
      draws = true;
    } else if (word == "--verify") {
      verifies = true;
    } else if (word != "--bound" && word != "--weight" && word != "--plan" && word != "--back-end") {
      return misuse(fmt::format("there is no option {}", word));
    } else if (++i == argc) {
      return misuse(fmt::format("{} needs a value", word));
    } else if (word == "--plan" || word == "--back-end") {
      (word == "--plan" ? question.options : question.back_end) = argv[i];
    } else {
      const std::string cause = read_limit(argv[i], word == "--bound" ? question.bound : question.weight);
      if (!cause.empty())
        return misuse(fmt::format("{} needs a positive integer below 2^63: {}", word, cause));
    }
  }
  if (ring.size() != 2) return misuse("it needs Q and F, with F in quotes, and Q too if it has spaces");
  question.q = ring[0];
  question.f = ring[1];

  const polymul::PlanAnswer answer =
      draws ? polymul::draw_product(question) : polymul::plan_product(question);
  if (!answer.found) {
    fmt::print(stderr, "{}\n", answer.text);
    return 1;
  }
  fmt::print("{}", answer.text);
  if (!verifies) return 0;
  const polymul::Verification verification = polymul::verify_product(question);
  fmt::print(draws ? stderr : stdout, "{}\n{}", verification ? "Verified" : "NOT verified",
             verification.text);
  return verification ? 0 : 3;
}
