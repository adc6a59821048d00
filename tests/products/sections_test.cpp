// Long rings with a narrow q, whose products are made of recorded ones.
#include <polymul/verify.hpp>

#include "../looped/check.hpp"

namespace wide_check {
namespace {

template <class R, class Right>
void check_sections(const wide_oracle::Ring& ring) {
  using P = pm::Poly<R>;
  EXPECT_TRUE(std::strstr(pm::explain<R, Right>().text, " sections of length ") != nullptr);
  const pm::Explanation explained = pm::explain<R, Right>();
  EXPECT_TRUE(explained.table_bytes > 0 && explained.reductions > 0);
  std::mt19937_64 random(R::degree);
  const auto c = std::make_unique<P>();
  for (const Pattern pattern : oracle::patterns) {
    const Drawn<P> a(random, pattern);
    const Drawn<Right> b(random, pattern);
    const auto expected = std::make_unique<P>(P::from(ring.multiply(a.residues, b.residues)));
    pm::multiply(*c, *a.value, *b.value);
    EXPECT_TRUE(*c == *expected);
    pm::multiply<pm::Times<-7>>(*c, *a.value, *b.value);
    EXPECT_TRUE(*c == -7 * *expected);
    // A Prepared for a Poly takes a Small too, which is stored in another form.
    const auto ready = std::make_unique<pm::Prepared<R>>();
    pm::prepare(*ready, *a.value);
    pm::dot(*c, std::array{*ready, *ready}, std::array{*b.value, *b.value});
    EXPECT_TRUE(*c == 2 * *expected);
  }
}

TEST(Sections, GiveTheProductJustPastTheRecordedDegrees) {
  using R = pm::Ring<3329, "x^4099 - 3x^5 + 1">;
  check_sections<R, pm::Small<R, 2>>(wide_oracle::ring(3329, {{4099, 1}, {5, -3}, {0, 1}}));
}

TEST(Sections, PassTheCheckerWhereTheyFoldSwitchOrDivide) {
  for (const auto& [q, f] :
       {std::pair{3329, "x^12290 + 1"}, {8192, "x^4097 - 1"}, {7681, "cyclotomic(4099)"}}) {
    const pm::PlanQuestion question{.q = q, .f = f, .back_end = "AVX2"};
    const std::string text = pm::plan_product(question).text;
    EXPECT_TRUE(text.find(" sections of length ") != std::string::npos) << text;
    EXPECT_TRUE(text.find(" 0 of tables") == std::string::npos) << text;
    const pm::Verification verdict = pm::verify_product(question);
    EXPECT_TRUE(verdict.holds) << verdict.text;
  }
}

TEST(Sections, FailTheCheckerIfTheyAreTooFew) {
  namespace engine = pm::detail;
  const engine::Inquiry inquiry({.q = 3329, .f = "x^8200 - 1", .back_end = "AVX2"});
  engine::SectionedPlan plan = engine::sectioned_plan(inquiry.job, *inquiry.target);
  plan.length -= engine::storage_multiple;
  const auto f = engine::proof::expanded(inquiry.runs.data(), 8200);
  EXPECT_FALSE(engine::proof::check_sectioned(plan, nullptr, *inquiry.target, f, {}).holds);
}

}  // namespace
}  // namespace wide_check
