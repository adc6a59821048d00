#include <algorithm>
#include <numeric>
#include <random>
#include <sstream>

#include <polymul/planner.hpp>

#include "../support/compiled.hpp"

namespace compiled {
namespace {

using Prime = pm::Ring<4591, "x^200 - x - 1">;

/// Read from the heading, since an explanation's `back_end` is "portable" where AVX2's plan is emulated.
std::string planned_back_end() {
  const std::string text = pm::explain<Prime>().text;
  const std::size_t start = text.find(" on ") + 4;
  return text.substr(start, text.find(',', start) - start);
}

pm::PlanQuestion question(std::string options = "") {
  return {.q = 4591, .f = "x^200 - x - 1", .options = std::move(options), .back_end = planned_back_end()};
}

std::string refusal(const pm::PlanQuestion& asked) {
  const pm::PlanAnswer answer = pm::plan_product(asked);
  return answer.found ? "found" : answer.text;
}

TEST(Planner, AnswersAtRunTimeExactlyAsTheCompilerDoes) {
  EXPECT_EQ(pm::plan_product(question()).text, pm::explain<Prime>().text);
  using Dense = pm::Ring<1024, "x^40 + x^39 + 1">;
  EXPECT_EQ(
      pm::plan_product({.q = 1024, .f = "x^40 + x^39 + 1", .bound = 2, .weight = 9, .back_end = "portable"})
          .text,
      (pm::explain<Dense, pm::Small<Dense, 2, 9>, pm::simd::Portable>().text));
}

TEST(Planner, SpellsEachRunnerUpSoThatItCanBeNamed) {
  for (const char* f : {"x^200 - x - 1", "x^256 + 1", "x^96 - x^48 + 1", "x^77 - 1"}) {
    for (const std::int64_t q : {4591, 2048, 7681, 1000}) {
      std::istringstream lines(pm::plan_product({.q = q, .f = f}).text);
      int rank = 0;
      for (std::string line; std::getline(lines, line);) {
        if (line.find("16-bit: Plan<") == std::string::npos) continue;
        const std::string named =
            pm::plan_product({.q = q, .f = f, .options = line.substr(line.find("Plan<"))}).text;
        const std::string ranked =
            pm::plan_product({.q = q, .f = f, .options = "RunnerUp<" + std::to_string(rank++) + ">"}).text;
        EXPECT_EQ(ranked.substr(0, named.size()), named) << line;
      }
      EXPECT_GT(rank, 1);
    }
  }
}

TEST(Planner, TheGoalOfLeastMemoryTakesLess) {
  using Ntru = pm::Ring<2048, "x^509 - 1">;
  const pm::Explanation fast = pm::explain<Ntru>(), lean = pm::explain<Ntru, pm::goal::LeastMemory>();
  EXPECT_LT(lean.scratch_bytes + lean.table_bytes, fast.scratch_bytes + fast.table_bytes);
  check_products<Ntru, pm::Poly<Ntru>, pm::goal::LeastMemory>(cyclic<Ntru>());
}

TEST(Planner, RefusesWithTheCompilersSentence) {
  EXPECT_EQ(refusal({.q = 4591, .f = "x^761 - y - 1"}),
            "polymul: cannot read \"x^761 - y - 1\": one variable only, at character 9");
  EXPECT_EQ(refusal({.q = -5, .f = "x + 1"}), "polymul: the modulus q must be at least 2");
  EXPECT_EQ(refusal(question("Rader<7>")),
            "polymul: Rader<7> needs a 7th root of unity, and 7 does not divide q - 1 = 4590");
  EXPECT_EQ(refusal({.q = 7, .f = "x + 1", .back_end = "MMX"}).substr(0, 35),
            "polymul: there is no back end \"MMX\"");
}

void expect_cause(const pm::PlanQuestion& asked, const std::string& cause) {
  EXPECT_TRUE(refusal(asked).ends_with(cause)) << refusal(asked) << "\ndoes not end with: " << cause;
}

TEST(Planner, NamesTheCauseAndPlaceOfAFaultInF) {
  const std::pair<const char*, const char*> cases[] = {
      {"x⁷⁶¹\u00A0\u2013 y", "\"x^761 - y\": one variable only, at character 8"},
      {"x761 - x - 1", "write ^ before an exponent, at character 2"},
      {"x^7 61 + 1", "expected + or - between terms, at character 5"},
      {"x²3 + 1", "expected + or - between terms, at character 3"},
      {"x^2³ + 1", "write an exponent as one number, at character 4"},
      {"x⁻¹ + 1", "an exponent must be a whole number, 0 or more, at character 2"},
      {"x + 2³", "write a coefficient as one number, not as a power, at character 6"},
      {"x^2 + 0x1F", "write a coefficient in decimal, at character 9"},
      {"x^4 ± 1", "U+00B1 has no meaning here, at character 5"},
      {"x^4\u00AD1", "U+00AD has no meaning here, at character 4"},
      {"x^4 \x96 1", "the text is not UTF-8, at character 5"},
      {"x^4 \xE2\x88", "the text is not UTF-8, at character 5"},
      {"(x^4 + 1", "expected ), at character 9"},
      {"x^4 + 1)", "this ) closes nothing, at character 8"},
      {"(x + 1)(x - 1)", "multiply f out, as one sum of terms, at character 8"},
      {"x^4 - (x + 1)", "multiply f out, as one sum of terms, at character 7"},
      {"cyclotomc(7)", "cyclic(n) or cyclotomic(m), at character 1"},
      {"cyclic(4) + 1", "expected nothing more, at character 11"},
      {"cyclic(n)", "expected a number, at character 8"},
      {"cyclic(0)", "the degree must be at least 1"},
      {"cyclotomic(2^61 - 1)", "the degree is past the limit of 131072"},
  };
  for (const auto& [f, cause] : cases) expect_cause({.q = 97, .f = f}, cause);
  std::string long_f;
  for (int k = 99; k > 9; --k) long_f += "x^" + std::to_string(k) + " + ";
  expect_cause({.q = 97, .f = long_f + "y"}, "x^10 + y\": one variable only, at character 631");
}

TEST(Planner, NamesTheCauseAndPlaceOfAFaultInQ) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "it is empty"},
      {"12x", "expected +, -, * or ^, at character 3"},
      {"8\u2009380\u2009417", "write a number with no spaces, or a sign between two, at character 3"},
      {"2^3^2", "put parentheses around an exponent that has parts, at character 4"},
      {"2³²⁻¹", "put parentheses around an exponent that has parts, at character 4"},
      {"2^-1", "an exponent must be a whole number, 0 or more, at character 3"},
      {"2××3", "expected a number, at character 3"},
      {"0x", "expected a hexadecimal digit, at character 3"},
      {"(7}", "expected ), at character 3"},
      {"7 + 9^(9^9)", "a number is past the limit of 2^64, at character 5"},
      {"2^128 + 7", "a number is past the limit of 2^64, at character 1"},
      {"2^64 + 1", "the modulus q is past the limit of 2^64"},
      {"-2^2", "the modulus q must be at least 2"},
      {std::string(99, '('), "it is nested too deeply, at character 17"},
      {std::string(1000000, '1'), "a formula is past the limit of 256 bytes"},
  };
  for (const auto& [q, cause] : cases) expect_cause({.q = q, .f = "x + 1"}, cause);
}

template <class R, class BackEnd>
std::string expect_same_plan(const char* f, const char* back_end) {
  const std::string compiled = pm::explain<R, BackEnd>().text;
  EXPECT_EQ(pm::plan_product({.q = R::modulus, .f = f, .back_end = back_end}).text, compiled);
  return compiled;
}

#ifdef POLYMUL_AVX2
TEST(Planner, ChoosesTheCompilersEngineWhereCostDecides) {
  if (!pm::simd::Avx2::available()) GTEST_SKIP() << "only there do the engines contend";
  const auto has = [](const std::string& text, const char* words) {
    return text.find(words) != std::string::npos;
  };
  EXPECT_TRUE(has(expect_same_plan<pm::Ring<1073479681, "x^256 + 1">, pm::simd::Avx2>("x^256 + 1", "AVX2"),
                  "in loops"));
  EXPECT_TRUE(
      has(expect_same_plan<pm::Ring<2, "x^257 + 1">, pm::simd::Avx2>("x^257 + 1", "AVX2"), "blocks of bits"));
  EXPECT_TRUE(
      has(expect_same_plan<pm::Ring<536870912, "x^256 + 1">, pm::simd::Avx2>("x^256 + 1", "AVX2"), "Toom"));
}
#endif

TEST(Planner, ComputesAFormulaAsTheCompilersIntegersDo) {
  __extension__ using Wide = __int128;
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto number = [&] { return random() >> (17 + random() % 47); };
    const std::uint64_t a = number(), b = number(), c = number(), d = number(), k = random() % 90;
    const Wide exact = (Wide{a} - b) * (Wide{c} - d) + (Wide{1} << k);
    std::ostringstream text;
    text << '(' << a << " - " << b << ") * (" << c << " - 0x" << std::hex << d << ") + 2^" << std::dec << k;
    const pm::PlanQuestion::Number read = text.str();
    EXPECT_EQ(read.refusal(), "") << text.str();
    EXPECT_TRUE(read.given.value == std::clamp<Wide>(exact, 0, Wide{1} << 65)) << text.str();
  }
}

TEST(Planner, ReadsTermsInAnyOrder) {
  std::vector<int> exponents(pm::detail::max_degree + 1);
  std::iota(exponents.begin(), exponents.end(), 0);
  std::shuffle(exponents.begin(), exponents.end(), std::mt19937_64(1));
  std::string f;
  for (const int k : exponents) f += "+x^" + std::to_string(k);
  EXPECT_EQ(pm::detail::Inquiry({.q = 97, .f = f}).job.ring.all_ones, true);
}

TEST(Planner, TakesQInEveryForm) {
  const auto text = [](const auto& q) { return pm::plan_product({.q = q, .f = "x^8 + 1"}).text; };
  enum { kyber = 7681 };
  const std::string narrow = text(7681);
  EXPECT_TRUE(narrow.starts_with("Z_7681["));
  for (const std::string& other :
       {text(kyber), text("2^13 - 2^9 + 1"), text(std::string("0x1e01")), text(u8"15·2⁹ + 1")})
    EXPECT_EQ(other, narrow);
  EXPECT_TRUE(text(pm::pow2(64)).starts_with("Z_18446744073709551616["));
  EXPECT_TRUE(text(UINT64_MAX).starts_with("Z_18446744073709551615["));
}

TEST(Planner, LetsQBeUsedAsAnInteger) {
  pm::PlanQuestion asked;
  EXPECT_TRUE(asked.q == 0);
  std::int64_t sum = 0;
  for (asked.q = 3; asked.q < 9; asked.q += 2) sum += asked.q;
  EXPECT_EQ(sum, 3 + 5 + 7);
  asked.q *= 4, ++asked.q, asked.q--;
  std::ostringstream shown;
  shown << asked.q << ' ' << asked.q % 5 << ' ' << std::to_string(asked.q);
  EXPECT_EQ(shown.str(), "36 1 36");
  asked.q = pm::pow2(64);
  EXPECT_TRUE(asked.q > UINT64_MAX && 7 != asked.q && asked.q == asked.q);
}

TEST(Planner, TakesABackEndsNameInAnyCase) {
  for (const char* name : {"Cortex-M4", "cortex-m4", "CortexM4", "CORTEX_M4", "Cortex\u2011M4", "cortex m4"})
    EXPECT_NE(pm::plan_product({.q = 7, .f = "x + 1", .back_end = name}).text.find(" on Cortex-M4,"),
              std::string::npos)
        << name;
  EXPECT_NE(refusal({.q = 7, .f = "x + 1", .back_end = "Cortex"}), "found");
}

TEST(Planner, KeepsToTheLimitsOfA32BitTarget) {
  const std::string note = " on a target without 128-bit integers";
  for (const char* name : {"Cortex-M4", "Cortex-M3"}) {
    const pm::PlanQuestion wide{.q = "2^31 + 1", .f = "x + 1", .back_end = name};
    expect_cause(wide, "polymul: the modulus q is past the limit of 2^31" + note);
    EXPECT_EQ(pm::draw_product(wide).text, refusal(wide));
    for (const char* f : {"x^4097 + 1", "cyclic(4097)", "cyclotomic(4099)", "x + 0x^4097"})
      expect_cause({.q = 7, .f = f, .back_end = name}, "the degree is past the limit of 4096" + note);
    EXPECT_EQ(refusal({.q = "2^31", .f = "x + 1", .back_end = name}), "found");
    EXPECT_EQ(refusal({.q = 65537, .f = "cyclotomic(8192)", .back_end = name}), "found");
  }
}

}  // namespace
}  // namespace compiled
