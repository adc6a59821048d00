// The reducer and the sums of products, as each back end records them. The interpreter checks every range.
#include "reductions.hpp"

#include <gtest/gtest.h>

#include <polymul/codelet/interpreter.hpp>
#include <polymul/plan/vocabulary.hpp>
#include <polymul/simd/dispatch.hpp>

#include "../support/oracle.hpp"
#include "../support/suite.hpp"
#include "moduli.hpp"

namespace facts {
namespace {

template <class Lane>
std::vector<Lane> interpret(const Routine& routine, std::vector<Lane> in, std::size_t count) {
  std::vector<Lane> out(count);
  const auto bytes = [](std::vector<Lane>& v) {
    return Interpreter::Bytes(reinterpret_cast<unsigned char*>(v.data()), v.size() * sizeof(Lane));
  };
  EXPECT_STREQ(Interpreter(routine).run({bytes(out), bytes(in)}).chars, "");
  return out;
}

/// Returns every value of a range if there are few enough, and otherwise its ends, the values around
/// multiples of q/2, and random ones.
template <class Lane>
std::vector<Lane> values_of(Range r, Int q, Int most) {
  const Int size = r.high - r.low + 1;
  std::mt19937_64 random(1);
  std::vector<Lane> values;
  for (Int i = 0; i < round_up<Int>(smaller(size, most), 32); ++i) {
    const Int any = r.low + static_cast<Int>(random() >> 1) % size;
    const Int choices[] = {r.low + i / 4, r.high - i / 4, 2 * any / q * q / 2 + i % 3 - 1, any};
    values.push_back(static_cast<Lane>(std::clamp(size <= most ? r.low + i : choices[i % 4], r.low, r.high)));
  }
  return values;
}

template <class Lane>
void check_reducer(const Machine& m, Int q, const Policy& policy, Range input, Int most) {
  const Zq z{q, m.bits};
  const std::vector<Lane> in = values_of<Lane>(input, q, most);
  for (const Reduction kind : reductions) {
    SCOPED_TRACE(testing::Message() << m.name << ", " << policy.name << ", q = " << q << ", reduction "
                                    << static_cast<int>(kind) << " from " << input.low << " to "
                                    << input.high);
    const auto routine = record_reduction(m, q, policy, kind, input, static_cast<int>(in.size()) / m.lanes);
    const Range goal = kind == Reduction::reduce   ? routine->output
                       : kind == Reduction::center ? z.center()
                                                   : z.canonical();
    const std::vector<Lane> out = interpret(*routine, in, in.size());
    for (std::size_t i = 0; i < in.size(); ++i)
      ASSERT_TRUE(goal.contains({out[i], out[i]}) && (Int{out[i]} - in[i]) % q == 0) << in[i];
  }
}

template <class Lane>
void check_reducers(std::initializer_list<Int> moduli) {
  const int bits = 8 * sizeof(Lane);
  const Range lane = lane_range(bits);
  int turn = 0;
  for (const Int q : moduli) {
    for (const Target& target : Backends::targets) {
      const Machine m = target.machine(bits);
      // These are the policies with a reduction of their own.
      for (const Policy& policy :
           {best_policy(m, q), policy_of<SpecialForm>, policy_of<Fermat>, policy_of<RefinedBarrett>}) {
        if (!policy.refusal({q, bits}).empty()) continue;
        // The recorded steps depend on the input's range.
        for (const Range r :
             {lane, symmetric(lane.high / 3), symmetric(2 * q), Range{-q, 2 * q - 1}, Range{0, q}}) {
          const bool whole = suite::is_whole() || turn++ % 11 == 0;
          if (lane.contains(r)) check_reducer<Lane>(m, q, policy, r, whole && bits == 16 ? 65536 : 512);
        }
      }
    }
  }
}

TEST(TheReducer, IsAsStatedOnEverySixteenBitLane) {
  check_reducers<std::int16_t>({3, 257, 2048, 3329, 4590, 4591, 7681, 12289, 16383, 26213, 32766, 32767});
}

TEST(TheReducer, IsAsStatedAtTheBoundariesOfThirtyTwoBitLanes) {
  check_reducers<std::int32_t>({3, 65537, 1 << 20, 8380417, 1000000006, 1717986917, 0x7fe01001, 0x7fffffff});
}

template <class Lane>
void check_sum(const Machine& m, Int q, int terms) {
  SCOPED_TRACE(testing::Message() << m.name << ", q = " << q << ", " << terms << " terms");
  const int count = suite::is_whole() ? 65536 : 1024;
  const Int top = two_to(m.bits - 1), bound = largest_factor(m, q, terms);
  std::mt19937_64 random(1);
  std::vector<Lane> in(static_cast<std::size_t>(2 * terms * count));
  std::vector<Int> sums(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) {
    // Every term pulls one way, and falls short of its bound by a number of this many bits.
    const Int mask = two_to(i / 2 % m.bits) - 1, sign = i % 2 == 0 ? 1 : -1;
    for (int t = 0; t < terms; ++t) {
      const Int a = -top + (static_cast<Int>(random()) & mask),
                b = sign * (bound - (static_cast<Int>(random()) & mask) % bound);
      const int at = (i / m.lanes * terms + t) * 2 * m.lanes + i % m.lanes, next = at + m.lanes;
      in[static_cast<std::size_t>(at)] = static_cast<Lane>(a);
      in[static_cast<std::size_t>(next)] = static_cast<Lane>(b);
      sums[static_cast<std::size_t>(i)] += a * b;
    }
  }
  const std::vector<Lane> out = interpret(*record_sum(m, q, terms, count / m.lanes), in, sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i)
    ASSERT_EQ((out[i] * product_radix(m, {q, m.bits}) - sums[i] % q) % q, 0) << sums[i];
}

TEST(SumsOfProducts, AreReducedAsStatedUpToTheirLimit) {
  for (const Target& target : Backends::targets) {
    for (const int terms : {1, 2, 3, 8}) {
      for (const Int q : {3, 257, 3329, 4591, 7681, 12289, 16383, 16385, 32767})
        check_sum<std::int16_t>(target.machine(16), q, terms);
      for (const Int q : {3, 65537, 8380417, 0x7fe01001, 0x7fffffff})
        check_sum<std::int32_t>(target.machine(32), q, terms);
    }
  }
}

}  // namespace
}  // namespace facts
