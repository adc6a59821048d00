#include <gtest/gtest.h>

#include "../support/interpreted.hpp"

namespace {

using oracle::Int;

class RingSource {
 public:
  explicit RingSource(std::uint64_t seed) : random_(seed) {}

  Int between(Int low, Int high) {
    return low + static_cast<Int>(random_() % static_cast<std::uint64_t>(high - low + 1));
  }

  oracle::Ring ring() {
    const Int n = degree(), q = modulus(n);
    oracle::Coefficients f(static_cast<std::size_t>(n + 1));
    const auto set = [&](Int exponent, Int value) { f[static_cast<std::size_t>(exponent)] = value; };
    switch (between(0, 9)) {
      case 0: set(0, -1); break;
      case 1:
      case 2: set(0, 1); break;
      case 3: set(0, between(0, q - 1)); break;
      case 4: set(0, -1), set(1, -1); break;
      case 5: set(0, 1), set(n / 2, between(0, 1) == 0 ? -1 : 1); break;
      case 6:
        for (Int terms = between(0, 18); terms > 0; --terms) set(between(0, n * 2 / 3), between(0, q - 1));
        break;
      case 7: set(0, between(-3, 3)), set(between(0, n - 1), between(-3, 3)); break;
      case 8:
        for (Int k = 0, gap = n % 16 == 0 ? n / 16 : n % 4 == 0 ? n / 4 : 1; k < n; k += gap) set(k, 1);
        break;
      default:
        for (Int k = 0; k < n; ++k) set(k, between(0, q - 1));
    }
    f.back() = 1;
    return {q, f};
  }

 private:
  Int degree() {
    if (between(0, 99) == 0) return between(0, 1) == 0 ? 4096 : between(1024, 4096);
    switch (between(0, 3)) {
      case 0: return between(1, 40);
      case 1: return between(1, 800);
      case 2: return Int{1} << between(0, 9);
      default: return between(1, 15) << between(1, 6);
    }
  }

  static bool is_prime(Int p) {
    for (Int d = 2; d * d <= p; ++d) {
      if (p % d == 0) return false;
    }
    return true;
  }

  Int prime_above(Int floor, Int order) {
    Int p = (floor / order + 1) * order + 1;
    while (!is_prime(p)) p += order;
    return p;
  }

  Int modulus(Int n) {
    const Int size = Int{1} << between(1, 31), order = std::max<Int>(2, 2 * n >> between(0, 3));
    Int q = 0;
    switch (between(0, 6)) {
      case 0: q = size; break;
      case 1: q = between(size / 2 + 1, size); break;
      case 2:
        q = (Int{1} << (between(0, 1) == 0 ? between(13, 16) : between(29, 31))) + between(-20, 20);
        break;
      case 3: q = prime_above(between(1, 2000), order) * prime_above(between(1, 2000), order); break;
      case 4: q = prime_above(between(1, 32000), order); break;
      default: q = prime_above(between(size / 2, size), order);
    }
    return q <= Int{1} << 31 ? q : modulus(n);
  }

  std::mt19937_64 random_;
};

class RandomRings : public testing::TestWithParam<int> {};

TEST_P(RandomRings, AgreeWithSchoolbookOnEveryBackEnd) {
  for (int i = 0; i < 125; ++i) {
    const auto seed = static_cast<std::uint64_t>(GetParam()) * 1000 + static_cast<std::uint64_t>(i);
    RingSource source(seed);
    const oracle::Ring ring = source.ring();
    const Int bound = source.between(0, 1) == 0 ? 0 : Int{1} << source.between(0, 6);
    const auto weight =
        static_cast<int>(source.between(0, 3) == 0 ? source.between(1, std::ssize(ring.f) - 1) : 0);
    const auto count = static_cast<int>(source.between(0, 3) == 0 ? source.between(2, 5) : 1);
    const bool running = source.between(0, 1) == 0;
    for (int turn = i; const auto& [name, target] : interpreted::targets()) {
      // The back ends without vectors are slow to interpret, so each skips every other ring.
      if (target(32).lanes == 1 && turn++ % 2 != 0) continue;
      const auto plan = interpreted::plan_for(interpreted::job_for(ring, bound, weight, count), target);
      EXPECT_EQ(interpreted::check(ring, plan, seed, running), "")
          << name << ", seed " << seed << ", " << interpreted::describe(ring) << ", bound " << bound
          << ", count " << count;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomRings, testing::Range(0, 2));
INSTANTIATE_TEST_SUITE_P(Thorough, RandomRings, testing::Range(2, 10));

}  // namespace
