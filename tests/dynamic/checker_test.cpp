// The checker of an RnsRing's limbs: it passes the loops of every back end, and finds faults planted in them.
#include <polymul/verify_dynamic.hpp>

#include "support.hpp"

namespace dynamic_test {
namespace {

namespace proof = engine::proof;

std::string limb_fault(const engine::WordSteps& steps, int bits) {
  const Word p = *pm::NttPrimes::find(128, {bits})->begin();
  const engine::WideQuotient ring = engine::limb_ring(p, 128);
  const Word root = engine::find_default_root(ring, [&] { return engine::Factors{{{p, 1}}, 1}; });
  const engine::Tree tree = engine::LoopedSplitting(ring, root).tree(steps.method.lanes);
  proof::LimbCheck check(steps, tree, 1);
  check.transforms_and_digits();
  return check.sums({p, two_to(50), two_to(53), two_to(64)}).chars;
}

TEST(LimbChecker, PassesEveryMethodAtItsLargestPrimeAndAtASmallOne) {
  std::vector<engine::LoopedMethod> methods;
  engine::Backends::for_each([&]<class Backend>(Backend) {
    for (const engine::LoopedMethod& method : engine::word_methods<Backend>) {
      if (std::ranges::none_of(methods,
                               [&](const auto& seen) { return proof::is_same_method(seen, method); }))
        methods.push_back(method);
    }
  });
  ASSERT_GE(methods.size(), 6U);
  for (const engine::LoopedMethod& method : methods) {
    for (const int bits : {14, method.modulus_bits()})
      EXPECT_EQ(limb_fault(proof::checked_word_steps(method), bits), "")
          << method.policy() << " on " << method.lanes;
  }
}

constexpr engine::LoopedMethod doubles{engine::Arithmetic::floating_point, 4, 64, 0, 0};
constexpr engine::LoopedMethod ifma{engine::Arithmetic::barrett, 8, 64, 0, 0, 0, 52};

/// Takes the sums of products to be smaller than they are.
struct Hopeful : proof::CheckedMethod<ifma> {
  using proof::CheckedMethod<ifma>::CheckedPolicy;
  static constexpr engine::Growth growth = [] {
    engine::Growth g = proof::CheckedMethod<ifma>::growth;
    g.product = engine::one_q;
    return g;
  }();
};

/// Takes words of 53 bits to be within what a product reads.
struct Greedy : proof::CheckedMethod<ifma> {
  using proof::CheckedMethod<ifma>::CheckedPolicy;
  static constexpr int modulus_bits = 53;
};

TEST(LimbChecker, FindsAMissingReductionAMisreadWordAndALostTerm) {
  const engine::WordSteps sound = engine::word_steps_of<proof::CheckedMethod<ifma>>(ifma);
  const auto fault_with = [&](const auto& change) {
    engine::WordSteps steps = sound;
    change(steps);
    const std::string text = limb_fault(steps, 50);
    return text.substr(0, text.find(" mod "));
  };
  EXPECT_EQ(fault_with([](auto& s) { s.combine = engine::WordSums<Hopeful>::combine; }),
            "overflow: a sum of multiples");
  EXPECT_EQ(fault_with([](auto& s) { s.dot = engine::WordSums<Hopeful>::dot; }),
            "overflow: a sum of products");
  EXPECT_EQ(fault_with([](auto& s) { s.accumulate = engine::WordSums<Hopeful>::accumulate; }),
            "overflow: a sum of digits");
  EXPECT_EQ(fault_with([](auto& s) { s.combine = engine::WordSums<Greedy>::combine; }),
            "product: a sum of multiples");
  EXPECT_EQ(fault_with([](engine::WordSteps& s) {
              s.dot = [](const engine::OddModulus& m, const engine::WordSum<engine::WordFactors>& sum) {
                engine::WordSums<proof::CheckedMethod<ifma>>::dot(
                    m, {sum.out, sum.terms.first(std::min<std::size_t>(sum.terms.size(), 64)), sum.addend,
                        sum.length});
              };
            }),
            "product: a sum of products");
  EXPECT_TRUE(limb_fault(engine::word_steps_of<proof::CheckedMethod<doubles>>(doubles), 51)
                  .starts_with("overflow: "));
}

TEST(LimbChecker, FindsAWrongQuotientOrWeightInAConversion) {
  const auto fault_with = [](void (*change)(engine::OddModulus&)) {
    const pm::RnsRing ring = *pm::RnsRing::make(*pm::NttPrimes::find(64, {50, 50, 60, 40}), 64);
    const engine::WordModulus& limb = (*engine::Insides::of(ring))[2].modulus;
    change(const_cast<engine::OddModulus&>(reinterpret_cast<const engine::OddModulus&>(limb)));
    return std::string(proof::check_conversions(ring, 1).chars);
  };
  EXPECT_EQ(fault_with([](engine::OddModulus&) {}), "");
  EXPECT_TRUE(fault_with([](engine::OddModulus& m) {
                m.wide.reciprocal += Word{1} << 36;
              }).starts_with("exactness: "));
  EXPECT_TRUE(fault_with([](engine::OddModulus& m) { m.wide.q -= 128; }).starts_with("product: "));
}

TEST(LimbChecker, PassesTheMostPrimesAndTheLeastDegree) {
  const pm::Verification most =
      pm::verify(*pm::RnsRing::make(*pm::NttPrimes::find(64, std::vector(64, 50)), 64));
  EXPECT_TRUE(most.holds && most.text.ends_with("keep their margin\n")) << most.text;
  EXPECT_TRUE(pm::verify(*pm::RnsRing::make({3, 5, 7}, 1)).holds);
  EXPECT_TRUE(pm::verify(*pm::RnsRing::make({17}, 8)).holds);
}

}  // namespace
}  // namespace dynamic_test
