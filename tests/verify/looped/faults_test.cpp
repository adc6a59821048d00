// Faults in a looped plan's steps and sizes, and how the checker names them.
#include <gtest/gtest.h>

#include "support.hpp"

namespace looped_test {
namespace {

/// Checks a plan whose steps for its coefficients, of type C, are changed.
template <class C>
std::string verdict_with(const Planned& planned, void (*change)(engine::LoopedSteps<C>&)) {
  static proof::CheckedSteps steps;
  steps = *proof::shipped_steps(planned.plan);
  change(std::get<engine::LoopedSteps<C>>(steps.by_width));
  const auto changed = [](const LoopedPlan&) -> const proof::CheckedSteps* { return &steps; };
  return proof::LoopedCheck(planned.ring.f, {}, changed).run(planned.plan, nullptr).text;
}

engine::LoopedSteps<Word> shipped(const engine::ChannelView& view) {
  return proof::shipped_steps(view.plan)->for_plan<Word>(view.plan);
}

TEST(LoopedFaults, AreNamedWithTheirPlace) {
  using engine::Byte;
  using Steps = engine::LoopedSteps<Word>;
  using View = engine::ChannelView;
  const Planned planned(binomial(two_to(40), 64, 1), engine::target_of<engine::Portable>);
  const std::string mod = " mod " + std::to_string(planned.plan.channels[0].tree.modulus.wide.q) + ": ";
  EXPECT_EQ(
      verdict_with<Word>(planned,
                         [](Steps& steps) {
                           steps.forward = [](const View& view, Byte* image, const void* from,
                                              const engine::Operand& operand) {
                             shipped(view).forward(view, image, from, {operand.bound, operand.weight, true});
                           };
                         }),
      "overflow: the left operand's transform" + mod + "a coefficient is not lifted to its centered value\n");
  EXPECT_EQ(verdict_with<Word>(planned,
                               [](Steps& steps) {
                                 steps.multiply = [](const View& view, Byte* total, const Byte* a,
                                                     const Byte*, bool adds) {
                                   shipped(view).multiply(view, total, a, a, adds);
                                 };
                               }),
            "overflow: the base product" + mod + "the program is not bilinear\n");
  EXPECT_EQ(verdict_with<Word>(planned,
                               [](Steps& steps) {
                                 steps.inverse = [](const View& view, Word* out, Byte* total,
                                                    std::size_t count) {
                                   shipped(view).inverse(view, out, total, count - 1);
                                 };
                               }),
            "overflow: the inverse transform" + mod + "a result is not fully reduced\n");
}

struct Lossy : proof::PlainCarryless<6, 1> {
  template <class Block>
  static void multiply(Block* out, const Block* a, const Block* b, std::size_t blocks) {
    PlainCarryless::multiply(out, a, b, blocks), out->bits[0] ^= a->bits[0] & b->bits[0] & 1;
  }
};

TEST(LoopedFaults, OneWrongTermOfACarrylessProductIsCaught) {
  const Planned planned(binomial(2, 512, -1), engine::target_of<engine::Avx2>);
  const engine::BinaryPlan plan(planned.plan.job, engine::target_of<engine::Avx2>);
  EXPECT_EQ(proof::check_binary_on<Lossy>(plan, nullptr, planned.ring.f, {}).text,
            "product: the channel mod 2 gives a wrong coefficient of x^0\n");
}

TEST(LoopedFaults, APlanWhoseSizesDisagreeIsNotRun) {
  const Planned healthy(binomial(two_to(40), 95, 1), engine::target_of<engine::Avx2>);
  for (void (*change)(LoopedPlan&) : std::initializer_list<void (*)(LoopedPlan&)>{
           [](LoopedPlan& p) { ++p.channels[1].tree.layers; }, [](LoopedPlan& p) { p.image_bytes -= 32; },
           [](LoopedPlan& p) { p.stored += 16; }, [](LoopedPlan& p) { p.switched = false; },
           [](LoopedPlan& p) { p.method.lanes = 16; }, [](LoopedPlan& p) { p.ending = engine::Ending::none; },
           [](LoopedPlan& p) { p.job.ring.terms[0].exponent = 95; },
           [](LoopedPlan& p) { --p.modulus.reciprocal; },
           [](LoopedPlan& p) { p.channels[0].tree.modulus.inverse += 2; },
           [](LoopedPlan& p) { p.channels.size = 0; }}) {
    Planned planned = healthy;
    change(planned.plan);
    EXPECT_TRUE(planned.check().text.starts_with("plan: ")) << planned.check().text;
  }
}

}  // namespace
}  // namespace looped_test
