// The checker accepts what the planner makes. mutants_test.cpp shows that it can refuse.
#include <polymul/schemes/falcon.hpp>
#include <polymul/schemes/ml_dsa.hpp>
#include <polymul/schemes/ml_kem.hpp>
#include <polymul/schemes/newhope.hpp>
#include <polymul/schemes/ntru.hpp>
#include <polymul/schemes/ntru_prime.hpp>
#include <polymul/schemes/published_plans.hpp>
#include <polymul/schemes/saber.hpp>

#include "../../support/suite.hpp"
#include "recorded.hpp"

namespace interpreted {
namespace {

using pm::Poly;
using pm::Small;

void expect_holds(const pm::Verification& v) { EXPECT_TRUE(v.holds) << v.text; }

using Check = pm::Verification (*)(const pm::VerifyOptions&);
using BackEnds = std::tuple<pm::simd::Portable, pm::simd::Avx512, pm::simd::Avx2, pm::simd::Neon,
                            pm::simd::Helium, pm::simd::CortexM4, pm::simd::CortexM3, pm::simd::Xsimd>;

/// In the sample, each product has every third back end, in turn.
__attribute__((noinline)) void expect_each_holds(Int q, std::size_t n, std::initializer_list<Check> checks) {
  static int turn = 0;
  for (int i = ++turn; const Check check : checks) {
    const pm::Verification v = suite::is_whole() || i++ % 3 == 0 ? check(hasty) : pm::Verification{true, ""};
    EXPECT_TRUE(v.holds) << "q = " << q << ", n = " << n << ": " << v.text;
  }
}

template <class Right, std::size_t Columns = 1, class... Options>
void expect_verified() {
  using R = typename Right::ring;
  []<class... B>(std::tuple<B...>) {
    expect_each_holds(R::modulus, R::degree,
                      {Check{pm::verify<R, Poly<R>, Right, Columns, B, Options...>}...});
  }(BackEnds{});
}

template <class Right, class... Plans>
void expect_plans_verified() {
  (expect_verified<Right, 1, Plans>(), ...);
}

template <class N, std::size_t Columns = 1>
void expect_domain_verified() {
  []<class... B>(std::tuple<B...>) {
    expect_each_holds(N::ring::modulus, N::ring::degree, {Check{pm::verify<N, Columns, B>}...});
  }(BackEnds{});
}

TEST(Checker, PassesTheLongMultipliesOfPublicOperands) {
  using R = pm::ml_dsa::Rq;
  using M3 = pm::simd::CortexM3;
  expect_holds(pm::verify<R, pm::Prepared<R>, Poly<R>, 2, M3, pm::Public>(hasty));
  expect_holds(pm::verify<pm::ml_dsa::Ntt, 2, M3, pm::Public>(hasty));
}

TEST(Checker, PassesThePublishedPlansForNtruPrime) {
  using namespace pm::published::sntrup761;
  using R = pm::ntru_prime::Sntrup761::Rq;
  expect_plans_verified<Small<R, 1>, Good, GoodTwoPrimes>();
  expect_plans_verified<Poly<R>, MixedRadix, Rader, SchonhageNussbaumer, GoodSchonhageBruun, GoodRaderBruun,
                        TruncatedRader>();
}

TEST(Checker, PassesTheOtherPublishedPlans) {
  namespace plans = pm::published;
  using Ntru = pm::ntru::Hrss701::Rq;
  using Saber = pm::saber::Rq;
  expect_plans_verified<Poly<Ntru>, plans::ntru::ToomCook, plans::ntru::Toeplitz>();
  expect_plans_verified<Small<Ntru, 1>, plans::ntru::Ntt>();
  expect_plans_verified<Poly<pm::Ring<2048, "x^677 - 1">>, plans::ntru::ToomCook720,
                        plans::ntru::Toeplitz720>();
  expect_plans_verified<Poly<Saber>, plans::saber::ToomCook, plans::saber::Toeplitz,
                        plans::saber::Nussbaumer>();
  expect_plans_verified<Small<Saber, 5>, plans::saber::Ntt>();
  expect_plans_verified<Poly<pm::Ring<7681, "x^256 + 1">>, plans::Seiler7681>();
  expect_plans_verified<Poly<pm::newhope::NewHope1024::Rq>, plans::Seiler12289, plans::LongaNaehrig>();
}

TEST(Checker, PassesTheRingsOfTheModuleSchemes) {
  expect_verified<Poly<pm::ml_kem::Rq>>();
  expect_verified<pm::ml_kem::MlKem768::Secret, 3>();
  expect_domain_verified<pm::ml_kem::Ntt, 4>();
  expect_verified<Poly<pm::ml_dsa::Rq>>();
  expect_verified<pm::ml_dsa::MlDsa87::Challenge>();
  expect_verified<Poly<pm::Ring<769, "x^256 + 1">>>();
  expect_domain_verified<pm::ml_dsa::Ntt, 7>();
  expect_verified<Poly<pm::saber::Rq>>();
  expect_verified<pm::saber::LightSaber::Secret, 2>();
  expect_verified<pm::saber::Saber::Secret, 3>();
  expect_verified<pm::saber::FireSaber::Secret, 4>();
  expect_verified<Small<pm::saber::Rp, 4>, 3>();
}

TEST(Checker, PassesTheRingsOfNewHopeAndFalcon) {
  expect_verified<Poly<pm::newhope::NewHope512::Rq>>();
  expect_verified<Poly<pm::newhope::NewHope1024::Rq>>();
  expect_domain_verified<pm::newhope::NewHope512::Ntt>();
  expect_domain_verified<pm::newhope::NewHope1024::Ntt>();
  expect_verified<pm::falcon::Falcon512::Signature>();
  expect_verified<pm::falcon::Falcon1024::Signature>();
}

template <class... Sets>
void expect_ntru_verified() {
  ((expect_verified<Poly<typename Sets::Rq>>(), expect_verified<typename Sets::Ternary>(),
    expect_verified<Poly<typename Sets::Sq>>(), expect_verified<Poly<typename Sets::S3>>()),
   ...);
}

template <class... Sets>
void expect_ntru_prime_verified() {
  ((expect_verified<Poly<typename Sets::Rq>>(), expect_verified<typename Sets::Short>(),
    expect_verified<Poly<typename Sets::R3>>()),
   ...);
}

TEST(Checker, PassesTheRingsOfNtru) {
  using namespace pm::ntru;
  expect_ntru_verified<Hps2048509, Hps2048677, Hps4096821, Hrss701>();
}

TEST(Checker, PassesTheRingsOfNtruPrime) {
  using namespace pm::ntru_prime;
  expect_ntru_prime_verified<Sntrup653, Sntrup761, Sntrup857, Sntrup953, Sntrup1013, Sntrup1277>();
}

void expect_plan_verified(const oracle::Ring& ring, const engine::Plan& plan, const engine::Target& target,
                          bool running, std::size_t views = 0) {
  // The bits of `views` choose the operands' types, and the form of the result.
  engine::Usage usage = engine::Usage::of(plan.job, running);
  for (engine::Operand* const operand : {&usage.left.operand, &usage.right.operand}) {
    if (!operand->centered && views % 4 != 0) operand->raw = true, operand->centered = views % 2 != 0;
    views /= 4;
  }
  usage.output.centered = views % 2 != 0;
  if (const auto factor = static_cast<std::uint64_t>(ring.q / 3);
      views / 2 % 2 != 0 && engine::is_fused_factor(factor, ring.q))
    usage.output.factor = factor;
  engine::proof::Findings findings;
  const engine::Plan division = plan_for(engine::division_job(ring.q, plan.job.ring.degree), target);
  check_recorded(plan, &division, usage, modulus_of(ring), hasty, findings);
  EXPECT_TRUE(findings.sound()) << plan.machine.name << ", " << describe(ring) << ": "
                                << findings.fault.chars;
}

void expect_question_verified(const pm::PlanQuestion& question) {
  const pm::Verification v = pm::verify_product(question, hasty);
  EXPECT_TRUE(v.holds) << question.back_end << ", q = " << Int{question.q} << ", " << question.f << ": "
                       << v.text;
}

TEST(Checker, FollowsAQuotientOfAQuotientAndAMaskThatIsTheModulus) {
  expect_question_verified(
      {.q = 1000, .f = "x^120 + x^60", .options = "ApproximateBarrett, Speed", .back_end = "Cortex-M4"});
  expect_question_verified(
      {.q = 3, .f = "x^16 - x - 1", .options = "KRed2x, Speed", .back_end = "Cortex-M4"});
}

TEST(Checker, PassesModuliNearTheEndsOfALane) {
  const Int reach = suite::is_whole() ? 20 : 2;
  for (const auto& [name, target] : targets()) {
    for (const int bits : {15, 16, 30, 31}) {
      const Int middle = Int{1} << bits, last = std::min(middle + reach, engine::max_narrow_modulus);
      for (Int q = middle - reach; q <= last; ++q) {
        for (const char* f : {"x + 1", "x^2 + 1", "x^3 - x - 1", "x^4 + 1"})
          expect_question_verified({.q = q, .f = f, .back_end = name});
      }
    }
  }
}

TEST(Checker, PassesALastPassWhoseHalvesKeepAResidueByChance) {
  expect_question_verified(
      {.q = 65534, .f = "x^2 + 1", .options = "Switch<65537, 65539>", .back_end = "Cortex-M3"});
  expect_question_verified({.q = 65544, .f = "x^3 - x - 1", .back_end = "Cortex-M3"});
}

TEST(Checker, PassesAFirstPrimeThatIsOneModQ) {
  expect_question_verified(
      {.q = 65496, .f = "x^2 + 1", .options = "Switch<65497, 65519>", .back_end = "Cortex-M4"});
  expect_question_verified({.q = 131076, .f = "x^8 - 1", .back_end = "Cortex-M4"});
}

TEST(Checker, PassesADigitThatIsHeldNegated) {
  expect_question_verified(
      {.q = 2, .f = "x^8 - x^4 + 1", .options = "ApproximateBarrett", .back_end = "xsimd"});
}

/// Returns whether the checker passes a·b mod 97, if constants are added to and taken from a or the product.
bool takes_for_product(Int added, Int taken, bool before_product) {
  namespace proof = engine::proof;
  constexpr Int q = 97;
  proof::Circuit circuit;
  const auto plus = [&](int node, Int constant) {
    const proof::Edge edges[] = {{node, 1}, {proof::Circuit::one, constant}};
    return circuit.add(proof::Node::Kind::sum, {0, q - 1}, q, edges);
  };
  const int a = circuit.add_input({0, q - 1}), b = circuit.add_input({0, q - 1});
  const proof::Edge factors[] = {{before_product ? plus(plus(a, added), -taken) : a, 1}, {b, 1}};
  const int product = circuit.add(proof::Node::Kind::product, {0, q * q}, 0, factors);
  const int result = before_product ? product : plus(plus(product, added), -taken);
  const proof::Variables variables{proof::Array<int>(1, a), proof::Array<int>(1, b)};
  const proof::Reference ring = proof::Reference::of(std::vector<std::uint64_t>{1, 1}, q, q, true);
  proof::Findings findings;
  proof::Identity(circuit, variables, ring, findings).examine(proof::Array<int>(1, result), {});
  EXPECT_TRUE(findings.sound() ||
              std::string_view(findings.fault.chars).ends_with("not bilinear in the operands"));
  return findings.sound();
}

TEST(Checker, PassesConstantsOnlyIfTheyCancel) {
  for (const bool before_product : {false, true}) {
    EXPECT_TRUE(takes_for_product(5, 5, before_product));
    EXPECT_TRUE(takes_for_product(5, 5 + 97, before_product));
    EXPECT_FALSE(takes_for_product(5, 4, before_product));
    EXPECT_FALSE(takes_for_product(5, 0, before_product));
  }
}

class CheckedAtRandom : public testing::TestWithParam<std::size_t> {};

/// In the sample, the back ends take turns.
TEST_P(CheckedAtRandom, RingsPass) {
  const std::size_t count = suite::is_whole() ? 500 : 150;
  for (std::size_t seed = count * GetParam(); seed < count * (GetParam() + 1); ++seed) {
    SCOPED_TRACE(seed);
    const auto [ring, job, running] = RingSource(seed).problem();
    for (std::size_t turn = seed; const auto& [name, target] : targets()) {
      if (suite::is_whole() || turn++ % targets().size() == 0)
        expect_plan_verified(ring, plan_for(job, target), target, running);
    }
  }
}

TEST_P(CheckedAtRandom, ViewsAndFactorsPass) {
  const std::size_t count = suite::is_whole() ? 500 : 60;
  for (std::size_t seed = count * GetParam(); seed < count * (GetParam() + 1); ++seed) {
    SCOPED_TRACE(seed);
    const auto [ring, job, running] = RingSource(seed).problem();
    const engine::Target& target = targets()[seed % targets().size()].target;
    expect_plan_verified(ring, plan_for(job, target), target, running, std::mt19937_64(seed)());
  }
}

TEST_P(CheckedAtRandom, ChainsOfStepsAndPoliciesPass) {
  PlanSource source(GetParam());
  for (int accepted = 0; accepted < (suite::is_whole() ? 3000 : 300);) {
    const oracle::Ring ring = source.ring();
    const std::string text = source.plan();
    SCOPED_TRACE(text);
    const engine::Job job = job_for(ring, source.pick({0, 0, 1}), 0, source.pick({1, 1, 2}));
    for (const auto& [name, target] : targets()) {
      const engine::Plan plan = plan_for(job, target, text);
      if (plan.refusal.empty()) expect_plan_verified(ring, plan, target, ++accepted % 3 == 0);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, CheckedAtRandom, testing::Values(0, 1));

TEST(Verify, CoversEachBackEndAndOperationThatABuildMayRun) {
  using R = pm::Ring<8192, "x^32 + 1">;
  const pm::Verification v = pm::verify<R, Poly<R>, Small<R, 5>, std::dynamic_extent>();
  EXPECT_TRUE(v);
  using Best = engine::Taking<engine::Backends::Best, engine::OwnKernels, false>;
  const char* const best = engine::target_of<Best>.name();
  for (const char* back_end : {best, Best::optional ? "portable" : best}) {
    for (const char* operation : {"dot", "matvec", "Accumulator"})
      EXPECT_NE(v.text.find(fmt::format("{} on {}\noverflow: none", operation, back_end)), std::string::npos)
          << v.text;
  }
  using K = pm::Ring<3329, "x^256 + 1">;
  expect_holds(pm::verify<K, pm::Prepared<K>, Poly<K>, 3>());
  expect_holds(pm::verify<K, pm::Prepared<K>, pm::Prepared<K>>());
  expect_holds(pm::verify<pm::Ntt<pm::Ring<7681, "x^24 - x^12 + 1">>, 20>());
}

template <class R, class... Options>
void expect_views_hold() {
  using Signed = pm::View<R, const typename R::Centered>;
  using Unsigned = pm::View<R, const typename R::Coefficient>;
  const pm::Verification v = pm::verify<R, Signed, Unsigned, 2, Options...>();
  expect_holds(v);
  EXPECT_NE(v.text.find("matvec into a centered_view"), std::string::npos) << v.text;
}

TEST(Verify, CoversViewsAndTimes) {
  expect_views_hold<pm::Ring<3329, "x^64 + 1">, pm::Times<169>>();
  expect_views_hold<pm::Ring<8380417, "x^64 + 1">, pm::simd::Avx512>();
  expect_views_hold<pm::Ring<4591, "x^45 - x - 1">, pm::Times<3>>();
  expect_views_hold<pm::Ring<2048, "x^64 - 1">, pm::Times<-3>>();
  expect_views_hold<pm::Ring<32749, "x^20 + 1">, pm::simd::CortexM4>();
  expect_views_hold<pm::Ring<2147483647, "x^20 + 1">, pm::simd::Neon>();
}

TEST(Verify, CoversTheViewsOfAnNtt) {
  expect_holds(
      pm::verify<pm::View<pm::Ntt<pm::Ring<97, "x^64 + 1">>, std::int16_t, pm::detail::ViewForm::centered>,
                 2>());
  expect_holds(
      pm::verify<pm::View<pm::Ntt<pm::Ring<193, "x^96 + 1">, 8>, std::uint16_t>, 3, pm::simd::Neon>());
}

TEST(Verify, CoversAnNttOnLoops) {
  const auto narrow = pm::verify<pm::Ntt<pm::Ring<1073479681, "x^256 + 1">>, 1, pm::simd::Avx512>();
  const auto wide = pm::verify<pm::Ntt<pm::Ring<0xffffee001, "x^192 - 1">>>();
  for (const pm::Verification& v : {narrow, wide}) {
    expect_holds(v);
    EXPECT_NE(v.text.find("any input or length of sum"), std::string::npos) << v.text;
  }
}

TEST(Verify, CoversAPreparedOperandOnANamedBackEnd) {
  using R = pm::Ring<3329, "x^256 + 1">;
  const pm::Verification v = pm::verify<R, pm::Prepared<R>, Poly<R>, 3, pm::simd::CortexM4>();
  EXPECT_TRUE(v.text.starts_with("restoring a Prepared on Cortex-M4")) << v.text;
  EXPECT_NE(v.text.find("matvec on"), v.text.rfind("matvec on")) << v.text;
  expect_holds(v);
}

TEST(Verify, SaysWhetherItUsedABasis) {
  using R = pm::Ring<257, "x^96 + 1">;
  EXPECT_NE(pm::verify<R>({.error_bits = 100}).text.find("chance below 2^-100"), std::string::npos);
  EXPECT_NE(pm::verify<R>({.exact = true}).text.find("right on a whole basis"), std::string::npos);
}

TEST(Verify, NamesTheCauseIfThereIsNothingToCheck) {
  using R = pm::Ring<8192, "x^256 + 1">;
  const pm::Verification small = pm::verify<R, Poly<R>, Small<R, 5>, 1, pm::fft::Switch<6984193>>();
  EXPECT_FALSE(small);
  EXPECT_NE(small.text.find("polymul: Switch is too small"), std::string::npos) << small.text;
  EXPECT_EQ(pm::verify<R>({.error_bits = 0}).text, "polymul: error_bits must be from 1 to 1024, not 0\n");
  EXPECT_EQ(pm::verify_product({.q = 7, .f = {"x + 1\0 + y", 10}}).text,
            "polymul: cannot read \"x + 1? + y\": U+0000 has no meaning here, at character 6\n");
  EXPECT_FALSE(pm::verify_product({.q = 7, .f = "x + 1"}, {.error_bits = -1}));
  EXPECT_EQ(pm::verify_product({.q = 1, .f = "x + 1"}).text, "polymul: the modulus q must be at least 2\n");
}

TEST(Verify, RefusesARingThatTheBackEndsCompilerWould) {
  const std::string note = " on a target without 128-bit integers\n";
  using Wide = pm::Ring<549824583172097, "x^512 + 1">;
  using Long = pm::Ring<12289, "x^4097 + 1">;
  const pm::Verification wide = pm::verify<Wide, Poly<Wide>, Poly<Wide>, 1, pm::simd::CortexM4>();
  EXPECT_FALSE(wide);
  EXPECT_EQ(wide.text, "polymul: the modulus q is past the limit of 2^31" + note);
  EXPECT_EQ(pm::verify_product({.q = Wide::modulus, .f = "x^512 + 1", .back_end = "Cortex-M4"}).text,
            wide.text);
  EXPECT_EQ((pm::verify<Long, Poly<Long>, Poly<Long>, 2, pm::simd::CortexM3>().text),
            "polymul: the degree is past the limit of 4096" + note);
}

TEST(Verify, TakesALongCyclotomicByName) {
  expect_question_verified({.q = 12289, .f = "cyclotomic(8210)"});
  expect_question_verified({.q = 12289, .f = "cyclotomic(8222)"});
}

void expect_same_routine(const engine::Routine& compiled, const engine::Routine& recorded) {
  ASSERT_EQ(recorded.passes.size, compiled.passes.size);
  for (int p = 0; p < compiled.passes.size; ++p) {
    EXPECT_TRUE(compiled.has_code_of(recorded, p));
    const auto constants = [p](const engine::Routine& r) {
      const engine::Pass& pass = r.passes[p];
      Coefficients all(static_cast<std::size_t>(pass.table.lanes() + pass.literal_count));
      pass.table.fill(all.data());
      r.fill_literals(pass, all.data() + pass.table.lanes());
      return all;
    };
    EXPECT_EQ(constants(compiled), constants(recorded));
  }
}

TEST(Verify, SeesTheRoutinesThatTheCompilerRecords) {
  using R = pm::Ring<1000, "x^20 + 3x + 1">;
  using Spec =
      engine::ProductSpec<Poly<R>, Small<R, 100>, 2, true, pm::simd::Avx2, pm::fft::Switch<7681, 10753>>;
  using K = Spec::Kernel<engine::Avx2>;
  constexpr const engine::RecordedProgram& compiled = K::Sum<Spec::left, Spec::right, 2>::recorded;
  const engine::Plan plan =
      engine::choose_plan(Spec::job, engine::target_of<engine::Avx2>, Spec::Chosen::request());
  const engine::Recording recording(plan, {Spec::left, Spec::right, 2});
  ASSERT_EQ(std::ssize(recording.products.routines), compiled.program.calls.size);
  for (std::size_t i = 0; i < recording.products.routines.size(); ++i)
    expect_same_routine(*compiled.routines[i], *recording.products.routines[i]);
}

}  // namespace
}  // namespace interpreted
