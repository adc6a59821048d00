// The facts that the looped checker assumes, against the real policies: on every input in 8-bit lanes, and at
// the boundaries of this processor's lanes.
#include <gtest/gtest.h>

#include <cfenv>

#include "support.hpp"

namespace looped_test {
namespace {

using proof::LaneOp;

/// What scalar_lanes.hpp specifies, with R = 256. The estimate falls short by `Short` wherever it can.
template <int Shortfall, int Short = Shortfall>
struct ByteLanes {
  using Lane = std::uint8_t;
  using V = Lane;
  using Sum = std::uint16_t;
  static constexpr int count = 1, radix_bits = 8, shortfall = Shortfall;

  static void run(const auto& task) { task(); }
  static V low(int x) { return static_cast<V>(x); }
  static V high(int x) { return low(x >> 8); }
  static V load(const Lane* from) { return *from; }
  static void store(Lane* to, V x) { *to = x; }
  static V splat(Lane x) { return x; }
  static V add(V a, V b) { return low(a + b); }
  static V sub(V a, V b) { return low(a - b); }
  static V bit_and(V a, V b) { return a & b; }
  static V negative(V a) { return a < 128 ? 0 : 255; }
  static V subtract_if_fits(V a, V m) { return low(a - m + (m & negative(sub(a, m)))); }
  static V mul_low(V a, V b) { return low(a * b); }
  static V low_difference(V a, V b, V c, V d) { return low(a * b - c * d); }
  template <bool Uniform>
  static V mul_high(V a, V b) {
    return high(a * b);
  }
  template <bool Uniform>
  static V estimate_high(V a, V b) {
    return low(std::max(high(a * b) - Short, 0));
  }
  static Sum product(V a, V b) { return static_cast<Sum>(a * b); }
  static Sum add_product(Sum sum, V a, V b) { return static_cast<Sum>(sum + a * b); }
};

/// One member of a policy. `argument` is its bound, whether its constant is uniform, or its number of terms.
struct Call {
  LaneOp op;
  int argument;
};

constexpr Call fact_calls[] = {{LaneOp::from_integers, 0}, {LaneOp::from_any_integers, 0},
                               {LaneOp::from_words, 0},    {LaneOp::to_integers, 0},
                               {LaneOp::add, 0},           {LaneOp::subtract, 32},
                               {LaneOp::subtract, 64},     {LaneOp::reduce, 32},
                               {LaneOp::reduce, 48},       {LaneOp::reduce, 128},
                               {LaneOp::times, 0},         {LaneOp::times, 1},
                               {LaneOp::finish, 1},        {LaneOp::finish, 3},
                               {LaneOp::finish, 8}};

using RealCall = Word (*)(const engine::OddModulus& m, Call call, Word a, Word b);

/// Takes and gives a lane's bits. Each call uses the next lane, and fills the others with zeros.
template <class P>
Word call_policy(const engine::OddModulus& m, Call call, Word a, Word b) {
  using L = typename P::Lanes;
  using Lane = typename P::Lane;
  static int turn = 0;
  const int lane = turn = (turn + 1) % L::count;
  Lane x[L::count] = {}, y[L::count] = {}, z[L::count] = {}, parts[2] = {static_cast<Lane>(b)};
  if (call.op == LaneOp::times) P::precompute(m, b, parts);
  x[lane] = static_cast<Lane>(a), y[lane] = parts[0], z[lane] = parts[1];
  L::run([&] {
    const P p(m);
    const typename P::V u = L::load(x), v = L::load(y);
    const int k = call.argument;
    if (call.op == LaneOp::from_integers) L::store(x, p.from_integers(u));
    if (call.op == LaneOp::to_integers) L::store(x, p.to_integers(u));
    if (call.op == LaneOp::add) L::store(x, p.add(u, v));
    if (call.op == LaneOp::subtract)
      L::store(x, k == 32 ? p.template subtract<32>(u, v) : p.template subtract<64>(u, v));
    if (call.op == LaneOp::times)
      L::store(x, k == 0 ? p.template times<false>(u, v, L::load(z))
                         : p.template times<true>(u, L::splat(parts[0]), L::splat(parts[1])));
    if constexpr (requires { p.from_any_integers(u); }) {
      if (call.op == LaneOp::from_any_integers) L::store(x, p.from_any_integers(u));
    }
    if constexpr (requires { p.from_words(u); }) {
      if (call.op == LaneOp::from_words) L::store(x, p.from_words(u));
    }
    if constexpr (!P::growth.closed) {
      if (call.op == LaneOp::reduce)
        L::store(x, k == 32   ? p.template reduce<32>(u)
                    : k == 48 ? p.template reduce<48>(u)
                              : p.template reduce<128>(u));
    }
    if (call.op == LaneOp::finish) {
      typename P::Sum sum = p.product(u, v);
      for (int i = 1; i < k; ++i) sum = p.add_product(sum, u, v);
      L::store(x, p.finish(sum));
    }
  });
  return x[lane];
}

struct FactCheck {
  engine::LoopedMethod method;
  RealCall real;
  long applied = 0, violated = 0;

  /// Tries each fact whose conditions hold for these values of a lane.
  void on(const engine::OddModulus& m, Wide a, Wide b) {
    const bool doubles = method.arithmetic == Arithmetic::floating_point;
    const Wide p = m.wide.q, radix = two_to(method.radix_bits);
    const auto bits = [&](Wide x) {
      return doubles ? std::bit_cast<Word>(static_cast<double>(static_cast<engine::Int>(x)))
                     : static_cast<Word>(x);
    };
    for (const Call call : fact_calls) {
      proof::LoopedFacts facts(method, m.wide.q);
      const proof::Bounds x{a, a}, y{b, b};
      Word first = bits(a), second = bits(b);
      Wide value = a, factor = 1;  // The result times the factor must be congruent to the value.
      proof::Bounds range{};
      if (call.op == LaneOp::from_integers || call.op == LaneOp::from_any_integers) {
        const bool any = call.op == LaneOp::from_any_integers;
        if (any && !doubles && method.radix_bits == method.bits) continue;
        first = static_cast<Word>(any ? a * (doubles ? 1024 : 4096) + b : a);
        value = wide_oracle::center(first, two_to(method.bits));
        range = any ? facts.from_any_integers() : facts.from_integers({value, value});
      } else if (call.op == LaneOp::from_words) {
        value = first = static_cast<Word>(a * 1024 + b), range = facts.from_words();
      } else if (call.op == LaneOp::to_integers) {
        range = facts.to_integers(x);
      } else if (call.op == LaneOp::add) {
        value = a + b, range = facts.add(x, y);
      } else if (call.op == LaneOp::subtract) {
        value = a - b, range = facts.subtract(x, y, call.argument);
      } else if (call.op == LaneOp::reduce) {
        range = facts.reduce(x, call.argument);
      } else if (call.op == LaneOp::times) {
        second = wide_oracle::mod(b, p), range = facts.times(x);
        value = wide_oracle::multiply_add(wide_oracle::mod(a, p), second, 0, p);
      } else {
        wide_oracle::UnsignedWide sum = 0;
        for (int i = 0; i < call.argument; ++i) sum = facts.add_product(sum, x, y);
        range = facts.finish(sum), factor = doubles ? 1 : radix;
        value = Wide{call.argument} *
                wide_oracle::multiply_add(wide_oracle::mod(a, p), wide_oracle::mod(b, p), 0, p);
      }
      if (facts.broken != nullptr) continue;
      const Word out = real(m, call, first, second);
      const bool is_real = doubles && call.op != LaneOp::to_integers;
      const Wide got = is_real ? static_cast<Wide>(std::bit_cast<double>(out)) : out;
      ++applied;
      violated += got < range.low || got > range.high ||
                  (is_real && static_cast<double>(got) != std::bit_cast<double>(out)) ||
                  wide_oracle::multiply_add(wide_oracle::mod(got, p), wide_oracle::mod(factor, p), 0, p) !=
                      wide_oracle::mod(value, p);
    }
  }

  void on_all_bytes(Word p) {
    const auto m = engine::OddModulus::of(p);
    for (int i = 0; i < 1 << 16; ++i) on(m, i >> 8, i & 255);
  }

  /// Near the multiples of p/2 and the powers of two, and at random.
  void on_boundaries(Word p, std::mt19937_64& random) {
    const auto m = engine::OddModulus::of(p);
    const proof::Bounds lane = proof::LoopedFacts(method, p).lane();
    std::vector<Wide> centers{lane.high, lane.high / 2, lane.high / 4, two_to(method.bits / 2)}, values;
    for (const int halves : {0, 1, 2, 3, 4, 8, 15, 16}) centers.push_back(halves * Wide{p} / 2);
    for (int i = 0; i < 3; ++i) centers.insert(centers.end(), {random() % p, random() % lane.high});
    for (const Wide center : centers) {
      for (const Wide x : {center - 1, center, center + 1, -center}) {
        if (x >= lane.low && x <= lane.high) values.push_back(x);
      }
    }
    for (const Wide a : values) {
      for (const Wide b : values) on(m, a, b);
    }
  }
};

template <template <class> class Policy, class L>
FactCheck in_bytes(Arithmetic arithmetic) {
  return {{arithmetic, 1, 8, 0, 0, L::shortfall}, call_policy<Policy<L>>};
}

TEST(LoopedFacts, HoldForEveryInputInEightBits) {
  for (FactCheck check : {in_bytes<engine::LazyBarrett, ByteLanes<0>>(Arithmetic::barrett),
                          in_bytes<engine::LazyBarrett, ByteLanes<2>>(Arithmetic::barrett),
                          in_bytes<engine::LazyMontgomery, ByteLanes<0>>(Arithmetic::montgomery)}) {
    for (Word p = 3; p < 256; p += 2) {
      if (suite::is_whole() || p == 31 || p == 63) check.on_all_bytes(p);
    }
    EXPECT_GT(check.applied, 500000);
    EXPECT_EQ(check.violated, 0);
  }
}

TEST(LoopedFacts, FailForLanesThatFallShorterThanTheySay) {
  FactCheck check = in_bytes<engine::LazyBarrett, ByteLanes<0, 1>>(Arithmetic::barrett);
  check.on_all_bytes(61);
  EXPECT_GT(check.violated, 0);
}

template <int I = 0>
void add_real_policies(std::vector<FactCheck>& checks) {
  using Best = engine::Taking<engine::Backends::Best, engine::OwnKernels, false>;
  if constexpr (constexpr auto methods = Best::looped_methods; I < methods.size) {
    constexpr engine::LoopedMethod m = methods[I];
    if (m.lanes == 1 || Best::available())
      checks.push_back({m, call_policy<engine::PolicyOn<engine::LanesFor<Best, m>, m.arithmetic>>});
    add_real_policies<I + 1>(checks);
  }
}

TEST(LoopedFacts, HoldAtTheBoundariesOfTheRealLanesUnderEachRounding) {
  std::vector<FactCheck> checks;
  add_real_policies(checks);
  std::mt19937_64 random(5);
  for (FactCheck& check : checks) {
    const Wide top = two_to(check.method.modulus_bits());
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST}) {
      ASSERT_EQ(std::fesetround(mode), 0);
      for (const Wide p :
           {Wide{3}, top / 2 + 1, top - two_to(19) + 1, top - 1, (top / 2 + random() % (top / 2)) | 1})
        check.on_boundaries(static_cast<Word>(p), random);
    }
    EXPECT_GT(check.applied, 50000);
    EXPECT_EQ(check.violated, 0) << check.method.policy() << " on " << check.method.lanes << " lanes";
  }
}

}  // namespace
}  // namespace looped_test
