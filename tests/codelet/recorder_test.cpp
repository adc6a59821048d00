#include <gtest/gtest.h>

#include <memory>
#include <set>

#include <polymul/codelet/interpreter.hpp>
#include <polymul/codelet/product_sum.hpp>
#include <polymul/simd/dispatch.hpp>

#include "../support/oracle.hpp"

namespace polymul::detail {
namespace {

constexpr int lanes = 65536;

/// Records `out[i] = body(in[i])` over every 16-bit lane, with the input said to be in `range`.
template <class Body>
std::unique_ptr<Routine> record(Int q, Range range, const Body& body, const Target& target = target_of<Avx2>,
                                const Progress& progress = {}) {
  auto routine = std::make_unique<Routine>();
  routine->progress = progress;
  const Machine& m = routine->machine = target.machine(16);
  const auto e = std::make_unique<Emitter>(*routine, lanes / m.lanes, 1);
  const auto r = std::make_unique<Recorder>(*e, q, best_policy(m, q));
  const int out = e->add_stream({0, 0, m.vector_bytes(), 0}), in = e->add_stream({1, 0, m.vector_bytes(), 0});
  e->store({out, 0}, Element::i16, body(*r, r->value(e->load({in, 0}, Element::i16, range))));
  e->finish();
  return routine;
}

struct Outcome {
  std::string fault;
  std::vector<std::int16_t> in, out;
};

Outcome run(const Routine& routine, Range inputs, std::size_t output_lanes = lanes) {
  Outcome o{"", std::vector<std::int16_t>(lanes), std::vector<std::int16_t>(output_lanes)};
  for (std::size_t i = 0; i < lanes; ++i)
    o.in[i] = static_cast<std::int16_t>(inputs.low + static_cast<Int>(i) % (inputs.high - inputs.low + 1));
  const auto bytes = [](std::vector<std::int16_t>& v) {
    return Interpreter::Bytes(reinterpret_cast<unsigned char*>(v.data()), 2 * v.size());
  };
  o.fault = Interpreter(routine).run({bytes(o.out), bytes(o.in)}).chars;
  return o;
}

Word doubled(Recorder& r, Value v, int times) {
  for (int i = 0; i < times; ++i) v = v + v;
  return r.word(v);
}

TEST(Recorder, ReducesOnlyWhenASumCouldOverflow) {
  const auto reductions = [](int times) {
    return record(3329, symmetric(2000), [&](Recorder& r, Value v) { return doubled(r, v, times); })
               ->tally.reductions /
           (lanes / 16);
  };
  EXPECT_EQ(reductions(4), 0);
  EXPECT_EQ(reductions(5), 1);
}

TEST(Recorder, RecordsNothingForZerosAndUnits) {
  const auto routine = record(3329, symmetric(2000), [](Recorder& r, Value v) {
    return r.word((v * 1 + v * 0 - Value{}) * 17 * inverse_mod(17, 3329) - -v);
  });
  EXPECT_EQ(routine->ops.size, 3) << "a load, one sum and a store";
}

TEST(Recorder, NormalizesEveryLaneUnderModuliOfEveryKind) {
  for (const Target& target : Backends::targets) {
    for (const Int q : {2, 3, 6, 251, 3329, 4096, 10922, 12289, 16383, 16385, 21846, 32766, 32767, 32768}) {
      const Range any = lane_range(16);
      const Outcome canonical =
          run(*record(q, any, [](Recorder& r, Value v) { return r.canonical(v); }, target), any);
      const Outcome center =
          run(*record(q, any, [](Recorder& r, Value v) { return r.center(v + v * 1003 - v); }, target), any);
      ASSERT_EQ(canonical.fault + center.fault, "") << target.name() << ", " << q;
      for (std::size_t i = 0; i < lanes; ++i) {
        ASSERT_EQ(canonical.out[i], oracle::mod(canonical.in[i], q));
        ASSERT_EQ(center.out[i], oracle::center(Int{1003} * center.in[i], q));
      }
    }
  }
}

TEST(ProductSum, ReducesTheLargestSumsThatItAllows) {
  for (const Target& target : Backends::targets) {
    for (const Int q : {3, 3329, 4591, 10923, 16383, 16385, 21845, 32767}) {
      const Machine m = target.machine(16);
      // Two products of the extreme lanes by this reach the limit, to within a lane.
      const Int factor = broad_limit(m, {q, 16}) / 65536;
      const auto body = [&](Recorder& r, Value v) {
        ProductSum sum;
        for (int i = 0; i < 2; ++i) sum.add(r, v, r.value(r.e.literal(factor)));
        return r.word(sum.finish(r));
      };
      const auto routine = record(q, lane_range(16), body, target);
      const Outcome o = run(*routine, lane_range(16));
      ASSERT_EQ(o.fault, "") << m.name << ", " << q;
      EXPECT_EQ(routine->tally.reductions, 0);
      for (std::size_t i = 0; i < lanes; ++i)
        ASSERT_EQ((o.out[i] * product_radix(m, {q, 16}) - 2 * factor * o.in[i]) % q, 0)
            << m.name << ", " << q;
    }
  }
}

/// The multiples are all made before the first is used.
Word sum_of_multiples(Recorder& r, Value v) {
  Value multiples[50] = {v}, sum{};
  for (int i = 1; i < 50; ++i) multiples[i] = multiples[i - 1] + v;
  for (int i = 49; i >= 0; --i) sum = sum + multiples[i];
  return r.word(sum);
}

TEST(Allocation, KeepsACodeletWithinTheRegistersBySpilling) {
  for (const Target& target : {target_of<Neon>, target_of<CortexM4>, target_of<CortexM3>}) {
    const auto routine = record(3329, symmetric(20), sum_of_multiples, target);
    EXPECT_GT(routine->passes[0].spills, 0);
    EXPECT_LE(routine->passes[0].slot_count - 1, routine->machine.registers);
    const Outcome o = run(*routine, symmetric(20));
    ASSERT_EQ(o.fault, "");
    for (std::size_t i = 0; i < lanes; ++i) ASSERT_EQ(o.out[i], 1275 * o.in[i]);
  }
}

TEST(Assembler, MakesTheSameCodeletWhereverAnInstallmentEnds) {
  const auto body = [](Recorder& r, Value v) { return sum_of_multiples(r, v * 1234); };
  for (const Target& target : {target_of<Avx2>, target_of<Neon>, target_of<Helium>, target_of<CortexM4>}) {
    const auto whole = record(3329, symmetric(3328), body, target);
    std::set<Phase> waited;
    for (Int left = 0; left < whole->progress.statements; left += whole->progress.statements / 40) {
      const Progress progress{.limited = true, .statements = statements_in_an_installment - left};
      const auto routine = record(3329, symmetric(3328), body, target, progress);
      ASSERT_TRUE(routine->progress.has_draft());
      waited.insert(routine->progress.draft.next);
      routine->progress.statements = 0;
      Assembler::resume(*routine);
      ASSERT_TRUE(routine->progress.is_done() && routine->has_code_of(*whole, 0)) << target.name() << left;
      EXPECT_EQ(routine->tally.cost, whole->tally.cost);
      EXPECT_EQ(routine->tally.reductions, whole->tally.reductions);
    }
    EXPECT_EQ(waited, (std::set{Phase::order, Phase::allocate, Phase::schedule})) << target.name();
  }
}

TEST(Interpreter, ReportsABrokenRangeAndAStrayAddress) {
  const auto routine = record(3329, symmetric(2000), [](Recorder& r, Value v) { return doubled(r, v, 1); });
  EXPECT_EQ(run(*routine, symmetric(2000)).fault, "");
  EXPECT_NE(run(*routine, symmetric(2001)).fault.find("outside [-2000, 2000]"), std::string::npos);
  EXPECT_NE(run(*routine, symmetric(2000), lanes - 1).fault.find("outside a buffer"), std::string::npos);
}

}  // namespace
}  // namespace polymul::detail
