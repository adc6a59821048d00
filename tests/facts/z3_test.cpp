// The facts in 32-bit lanes that Z3 proves: for every lane, under given moduli and constants.
#include <gtest/gtest.h>

#include <polymul/plan/vocabulary.hpp>
#include <polymul/simd/dispatch.hpp>

#include "lemmas.hpp"
#include "moduli.hpp"
#include "reductions.hpp"
#include "smt.hpp"

namespace facts {
namespace {

/// Asks whether P's own `multiply` can break what P states of a·b, for any a in `input`.
template <class P>
std::string refute_product(Int q, Int b, Range input, Int shortfall = 0) {
  const Zq z{q, 32};
  const Range stated = P::range(z, input, {true, b});
  if (!lane_range(32).contains(stated)) return refute_product<P>(q, b, symmetric(input.high / 2), shortfall);
  Smt e(32);
  Int values[2] = {};
  P::precompute(z, b, values);
  const Formula a = e.unknown(input), parts[2] = {e.literal(values[0]), e.literal(values[1])};
  const Formula product = P::multiply(e, z, a, +parts);
  return e.refute(product, stated + Range{0, -shortfall}, Smt::mul_low(a, Smt::integer(b)), q);
}

template <class P>
class InZ3 : public testing::Test {};

// On the other policies Z3 does not finish.
using Barretts = testing::Types<Barrett, NearestBarrett, FloorBarrett>;
TYPED_TEST_SUITE(InZ3, Barretts, );

TYPED_TEST(InZ3, ThePolicyMultipliesEveryLaneAsItStates) {
  for (const Int q : moduli_of<TypeParam>(32, {8380417, 1000000006})) {
    for (const Int b : {(q - 1) / 2, -q / 7 * 2})
      EXPECT_EQ(refute_product<TypeParam>(q, b, lane_range(32)), "unsat") << b << " mod " << q;
  }
}

TEST(Z3, FindsAPlantedRangeThatIsTooShort) {
  EXPECT_EQ(refute_product<Barrett>(8380417, -2394404, lane_range(32), 8380417 / 4), "sat");
}

TEST(Z3, ProvesTheReductionsOfEveryLane) {
  // Between them these take each way to estimate a quotient: a shift, `mul_nearest` and `mul_round`.
  Machine rounding = Portable::machine(32), nearest = CortexM4::machine(32);
  rounding.set_cost(Primitive::mul_round, 1);
  nearest.schedule = Schedule::recorded;
  for (const Machine& m : {Portable::machine(32), nearest, rounding}) {
    for (const Int q : {8380417, 0x7fffffff}) {
      for (const Reduction kind : reductions) {
        const auto routine = record_reduction(m, q, best_policy(m, q), kind, lane_range(32), 1);
        Smt e(32);
        const Formula a = e.unknown(lane_range(32)), reduced = e.follow(*routine, a);
        EXPECT_EQ(e.refute(reduced, routine->output, a, q), "unsat")
            << m.name << ", " << q << ", " << static_cast<int>(kind);
      }
    }
  }
}

TEST(Z3, ProvesEachLemmaAndRefutesAStrongerOne) {
  for (const Lemma& lemma : lemmas) {
    const auto refute = [&](const std::string& claim) {
      return Smt::ask(std::string(lemma_symbols) + "(assert (and " + lemma.premises + " (not " + claim +
                      ")))(check-sat)\n");
    };
    EXPECT_EQ(refute(lemma.claim), "unsat") << lemma.name;
    EXPECT_EQ(refute(lemma.too_strong), "sat") << lemma.name;
  }
}

}  // namespace
}  // namespace facts
