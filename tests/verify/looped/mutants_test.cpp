// Seeded faults in looped plans. One counts only if the real lanes then disagree with schoolbook, and the
// checker must catch each that counts.
#include <gtest/gtest.h>

#include <functional>

#include "support.hpp"

namespace looped_test {
namespace {

/// Faults in the code and its tables, which the real lanes and the checker's get alike.
struct CodeFault {
  unsigned period = 0, phase = 0;  ///< Each pass drops the reductions whose count is `phase` mod `period`.
  std::size_t place = 0;           ///< Of a constant in the table,
  Word constant = 0;               ///< which becomes this, unless this is 0.
} code_fault;

template <class P>
struct Faulty : P {
  using P::P;

  template <int Bound>
  POLYMUL_INLINE typename P::V reduce(const typename P::V& a) const {
    if (code_fault.period != 0 && count++ % code_fault.period == code_fault.phase) return a;
    return P::template reduce<Bound>(a);
  }

  mutable unsigned count = 0;
};

constexpr int mutant_degree = 3;

template <class P>
const proof::CheckedSteps* faulty_steps(const LoopedPlan& /*plan*/) {
  using Steps = engine::TransformSteps<Faulty<P>>;
  constexpr auto fill = [](const engine::Tree& tree, void* table) {
    Steps::fill(tree, table);
    if (code_fault.constant != 0)
      P::precompute(tree.modulus, code_fault.constant, static_cast<Word*>(table) + code_fault.place);
  };
  static constexpr proof::CheckedSteps steps{
      {{},
       {},
       {fill, Steps::template forward<Word>, Steps::template multiply<mutant_degree>,
        Steps::template inverse<Word>, engine::combine_channels<Word, Word>}},
      {}};
  return &steps;
}

/// A method, on the real lanes and on the checker's.
struct Subject {
  engine::Target target;
  engine::LoopedMethod method;
  proof::StepsFor real, checked;
};

template <class Backend, int I>
Subject subject() {
  constexpr engine::LoopedMethod m = Backend::looped_methods[I];
  using Checked = engine::PolicyOn<proof::CheckedLanes<Word, m.lanes, m.shortfall>, m.arithmetic>;
  return {engine::target_of<Backend>, m,
          faulty_steps<engine::PolicyOn<engine::LanesFor<Backend, m>, m.arithmetic>>,
          faulty_steps<proof::CheckedAs<Checked>>};
}

/// Barrett on one lane, and doubles where the processor has them.
std::vector<Subject> subjects() {
  std::vector<Subject> all{subject<engine::Portable, 0>()};
#ifdef POLYMUL_AVX2
  if (engine::Avx2::available()) all.push_back(subject<engine::Avx2, 3>());
#endif
  return all;
}

/// Returns the best plan with this arithmetic and the subject's lanes whose pieces have the compiled degree.
Planned plan_of(const Subject& s, Arithmetic arithmetic, const wide_oracle::Ring& ring,
                engine::Int bound = 0) {
  for (int rank = 0; rank <= engine::max_rank; ++rank) {
    Planned planned(ring, s.target, request_for(arithmetic, rank), bound);
    const LoopedPlan& plan = planned.plan;
    if (plan.method.arithmetic == arithmetic && plan.method.lanes == s.method.lanes &&
        plan.channels[0].tree.degree == mutant_degree) {
      planned.division = plan;
      return planned;
    }
  }
  engine::fail("the planner offers no plan of the kind that the mutants need");
}

/// Returns `count` times a·b, as the real lanes sum it.
Words real_sum(const Subject& s, const Planned& planned, Words a, Words b, int count) {
  using Bytes = proof::FilledBytes;
  const LoopedPlan &plan = planned.plan, &division = planned.division;
  const auto steps = s.real(plan)->for_plan<Word>(plan);
  const Bytes tables(6 * plan.table_bytes()), sums(plan.sum_bytes(2, division.division_bytes()));
  engine::Byte *table = tables.data, *const rest = sums.data + plan.images_bytes();
  const auto product_of = [&](const LoopedPlan& of) {
    engine::LoopedProduct<Word> product{&of, &steps, {}};
    for (int c = 0; c < of.channels.size; ++c, table += of.table_bytes())
      steps.fill(of.channels[c].tree, table), product.tables[c] = table;
    return product;
  };
  for (Word& x : b)
    x = plan.job.right.centered ? static_cast<Word>(wide_oracle::center(x, planned.ring.q)) : x;
  a.resize(plan.stored), b.resize(plan.stored);
  const auto product = product_of(plan);
  for (int i = 0; i < count; ++i)
    product.multiply(sums.data, i > 0, {a.data(), plan.job.left, false}, {b.data(), plan.job.right, false},
                     rest);
  if (plan.ending == engine::Ending::divide) {
    const Bytes images(2 * division.images_bytes());
    const engine::LoopedDivision<engine::LoopedProduct<Word>> divide{product_of(division), images.data};
    Words runs;
    for (const Word c : planned.ring.f) runs.insert(runs.end(), {c, 1});
    divide.set_up(runs.data(), rest);
    divide.settle(product, a.data(), sums.data, rest);
  } else {
    product.settle(a.data(), sums.data, rest);
  }
  a.resize(plan.degree());
  return a;
}

bool is_really_wrong(const Subject& s, const Planned& planned) {
  const wide_oracle::Ring& ring = planned.ring;
  const std::size_t n = ring.degree();
  const int count = planned.plan.capacity <= 64 ? planned.plan.capacity : 8;
  std::mt19937_64 random(3);
  for (const auto pattern :
       {oracle::Pattern::random, oracle::Pattern::lowest, oracle::Pattern::random_extremes}) {
    const Words a = wide_oracle::sample(random, pattern, ring.q, n, ring.q, n);
    const Words b = wide_oracle::sample(random, pattern, ring.q, n, planned.plan.job.right.bound, n);
    if (real_sum(s, planned, a, b, count) != ring.add({}, ring.multiply(a, b), count)) return true;
  }
  return false;
}

polymul::Verification check_on(const Subject& s, const Planned& planned) {
  return proof::LoopedCheck(planned.ring.f, {}, s.checked).run(planned.plan, &planned.division);
}

class LoopedMutants : public testing::Test {
 protected:
  /// Under q itself, and under other primes with each ending.
  Planned healthy(const Subject& s, int seed) {
    const Wide q = seed % 4 == 0 ? prime_up_to(two_to(s.method.modulus_bits()), 1024) : two_to(64) - below(2);
    wide_oracle::Ring ring = binomial(q, seed % 4 < 2 ? 96 : 95, 1);
    if (seed % 4 == 3) std::fill(ring.f.begin(), ring.f.end(), 1);
    return control(s, plan_of(s, s.method.arithmetic, ring));
  }

  static Planned control(const Subject& s, const Planned& planned) {
    EXPECT_FALSE(is_really_wrong(s, planned));
    EXPECT_TRUE(check_on(s, planned).holds);
    return planned;
  }

  /// Makes 12 mutants of each subject. The checker's answer must start with `part`.
  static void expect_caught(std::string_view part,
                            const std::function<Planned(const Subject&, int)>& mutant) {
    int wrong = 0;
    for (const Subject& s : subjects()) {
      for (int seed = 0; seed < 12; ++seed, code_fault = {}) {
        const Planned planned = mutant(s, seed);
        if (!is_really_wrong(s, planned)) continue;
        const polymul::Verification v = check_on(s, planned);
        EXPECT_TRUE(!v.holds && v.text.starts_with(part))
            << s.method.policy() << ", " << seed << ": " << v.text;
        ++wrong;
      }
    }
    EXPECT_GE(wrong, 8);
    std::printf("%d mutants were really wrong\n", wrong);
  }

  Word below(Wide limit) { return static_cast<Word>(random_() % limit); }
  engine::LoopedChannel& any_channel(LoopedPlan& plan) {
    return plan.channels[static_cast<int>(below(plan.channels.size))];
  }

 private:
  std::mt19937_64 random_{4};
};

TEST_F(LoopedMutants, AWrongTwiddleOrWeightIsCaught) {
  expect_caught("product: ", [&](const Subject& s, int seed) {
    const Planned planned = healthy(s, seed);
    const engine::Tree& tree = planned.plan.channels[0].tree;
    code_fault.place = tree.lanes == 1 && seed % 3 == 0 ? tree.weights_at() + 2 * below(tree.pieces())
                                                        : tree.twiddles_at(seed % 3 == 1) + 2 +
                                                              2 * below(two_to(tree.vector_layers() - 1) - 1);
    code_fault.constant = 2 + below(two_to(49));
    return planned;
  });
}

TEST_F(LoopedMutants, AWrongRootIsCaught) {
  expect_caught("product: ", [&](const Subject& s, int seed) {
    Planned planned = healthy(s, seed);
    engine::Tree& tree = any_channel(planned.plan).tree;
    const Wide p = tree.modulus.wide.q;
    if (seed % 3 == 0) tree.root.value = wide_oracle::multiply_add(tree.root.value, tree.root.value, 0, p);
    if (seed % 3 == 1) tree.root.value = below(p);
    if (seed % 3 == 2) --tree.root.twos;
    return planned;
  });
}

TEST_F(LoopedMutants, AWrongScaleOrTermOfFIsCaught) {
  expect_caught("product: ", [&](const Subject& s, int seed) {
    Planned planned = healthy(s, seed);
    engine::LoopedChannel& channel = any_channel(seed % 4 == 3 ? planned.division : planned.plan);
    // Mod 2^64, this term is wrong only for odd coefficients.
    if (seed % 4 == 2) planned.plan.job.ring.terms[0].coefficient = engine::int_max;
    if (seed % 4 != 2) channel.scale = (channel.scale + 1 + below(1000)) % channel.tree.modulus.wide.q;
    return planned;
  });
}

TEST_F(LoopedMutants, AWrongConstantOfTheChineseRemainderIsCaught) {
  expect_caught("exactness: ", [&](const Subject& s, int seed) {
    Planned planned = healthy(s, 1 + seed % 3);
    (seed % 2 == 0 ? planned.plan.minus_product : any_channel(planned.plan).cofactor) ^= Word{1} << below(63);
    return planned;
  });
}

TEST_F(LoopedMutants, PrimesThatAreTooSmallForTheOperandsAreCaught) {
  expect_caught("exactness: ", [&](const Subject& s, int seed) {
    const int bits = 53 + seed, room = 2 * s.method.modulus_bits() - 2 - (bits - 1) - 7;
    Planned planned = control(s, plan_of(s, s.method.arithmetic, binomial(two_to(bits), 96, -1),
                                         engine::Int{1} << std::min(room, bits - 3)));
    planned.plan.job.right.bound *= 4;
    return planned;
  });
}

TEST_F(LoopedMutants, ACapacityThatIsTooLargeIsCaught) {
  expect_caught("exactness: ", [&](const Subject& s, int seed) {
    const int bits = 60 + seed % 4, room = 2 * s.method.modulus_bits() - 2 - (bits - 1) - 7;
    Planned planned = control(s, plan_of(s, s.method.arithmetic, binomial(two_to(bits), 96, -1),
                                         engine::Int{1} << (room - seed / 4)));
    planned.plan.capacity *= 3;
    return planned;
  });
}

TEST_F(LoopedMutants, ANeededReductionThatIsDroppedIsCaught) {
  for (const unsigned most : {4U, 40U}) {
    expect_caught("overflow: ", [&](const Subject& s, int seed) {
      const Planned planned = healthy(s, seed);
      code_fault.period = 1 + static_cast<unsigned>(below(most));
      code_fault.phase = static_cast<unsigned>(below(code_fault.period));
      return planned;
    });
  }
}

TEST_F(LoopedMutants, AModulusThatIsTooLargeForItsLanesIsCaught) {
  expect_caught("overflow: ", [&](const Subject& s, int seed) {
    const bool doubles = s.method.arithmetic == Arithmetic::floating_point;
    const Wide p = prime_up_to(doubles ? two_to(51 + seed / 2) : two_to(62) + (seed + 1) * two_to(59), 1024);
    Planned planned =
        plan_of(s, doubles ? Arithmetic::barrett : Arithmetic::full_montgomery, binomial(p, 96, 1));
    planned.plan.method = s.method;
    if (doubles) planned.plan.channels[0].scale = engine::wide::inverse_mod(96 / mutant_degree, p);
    return planned;
  });
}

}  // namespace
}  // namespace looped_test
