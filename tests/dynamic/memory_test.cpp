// Rings at run time when the heap or the stack is short.
#include <pthread.h>

#include <polymul/dynamic.hpp>
#include <polymul/rns.hpp>

#include "../../examples/homomorphic/ckks.hpp"
#include "support.hpp"

namespace dynamic_test {
namespace {

/// The allocation that fails, counted from 1, or 0 for none. The library asks only by the forms below.
thread_local long failing = 0, allocations = 0;
thread_local std::size_t bytes_asked = 0;

}  // namespace
}  // namespace dynamic_test

void* operator new(std::size_t size, const std::nothrow_t& /*nothrow*/) noexcept {
  dynamic_test::bytes_asked += size;
  return ++dynamic_test::allocations == dynamic_test::failing ? nullptr : ::operator new(size);
}
void* operator new[](std::size_t size, const std::nothrow_t& /*nothrow*/) noexcept {
  dynamic_test::bytes_asked += size;
  return ++dynamic_test::allocations == dynamic_test::failing ? nullptr : ::operator new[](size);
}

namespace dynamic_test {
namespace {

/// Fails each allocation of a call in turn.
template <class Call>
void expect_to_survive(const Call& call) {
  for (long k = 1;; ++k) {
    failing = k, allocations = 0;
    const auto result = call();
    failing = 0;
    if (allocations >= k) {
      ASSERT_TRUE(refused(result, "not enough memory")) << k;
    } else {
      ASSERT_TRUE(done(result) && k > 1);
      return;
    }
  }
}

TEST(DynamicMemory, ALackOfItIsARefusal) {
  for (const char* const f : {"x^12 + x^11 + 3", "cyclotomic(105)", "x^8 - x^4 + 1"})
    expect_to_survive([&] { return pm::DynamicRing::make(73, f); });
  for (const pm::DynamicRing& ring :
       {*pm::DynamicRing::make(0xffffee001, "x^8192 + 1"), *pm::DynamicRing::make(73, "x^8 - x^4 + 1")}) {
    Words x(ring.degree());
    x[1] = 1;
    expect_to_survive([&] { return pm::DynamicNtt::make(ring); });
    expect_to_survive([&] { return ring.prepare(x); });
    expect_to_survive([&] { return ring.invert(x, x); });
    expect_to_survive([&] { return ring.automorphism(x, x, 5); });
    expect_to_survive(
        [&] { return ring.sample_fixed_weight(x, std::vector<std::uint8_t>(4 * x.size()), 3); });
    expect_to_survive([&, ntt = *pm::DynamicNtt::make(ring)] { return ntt.multiply(x, x, x); });
  }

  expect_to_survive([] { return pm::RnsRing::make({97, 193, 257}, 16); });
  const pm::RnsRing ring = *pm::RnsRing::make({97, 193, 257}, 16);
  pm::RnsPoly a, hat;
  Words words(16, 1);
  expect_to_survive([&] { return ring.from_integers(a = {}, ring.basis(), words); });
  ASSERT_TRUE(done(ring.to_ntt(hat, a)));
  expect_to_survive([&] { return ring.to_integers(words, a); });
  std::array<pm::RnsPoly, 1> out;
  expect_to_survive([&] { return ring.multiply(out[0] = {}, a, a); });
  expect_to_survive([&] { return ring.automorphism(out[0] = {}, hat, 3); });
  expect_to_survive([&] { return ring.rescale(out[0] = {}, a); });
  expect_to_survive([&] { return ring.convert(out[0] = {}, a, ring.basis()); });
  expect_to_survive(
      [&] { return ring.gadget_product(out = {}, a, 3, std::array{std::span(&hat, 1)}, ring.basis()); });

  expect_to_survive([] { return pm::IntegerProduct::make({16, 8, 8, true}); });
  expect_to_survive([&, product = *pm::IntegerProduct::make({16, 8, 8, true})] {
    return product.multiply(words, words, words);
  });
}

TEST(DynamicMemory, AnAbsurdDegreeIsRefusedBeforeAnyIsTaken) {
  allocations = 0;
  for (const char* const f :
       {"x^99999999999 + 1", "x^131073 + 1", "negacyclic(2^40)", "cyclotomic(2^31 - 1)"})
    EXPECT_TRUE(refused(pm::DynamicRing::make(97, f), "past the limit of 131072"));
  EXPECT_TRUE(refused(pm::DynamicRing::make(97, pm::cyclic(UINT64_MAX)), "past the limit"));
  EXPECT_TRUE(refused(pm::RnsRing::make({97}, 1 << 30), "past the limit"));
  EXPECT_EQ(allocations, 0);
}

TEST(DynamicMemory, GrowsWithTheResiduesAndNoFaster) {
  for (const auto& size : {std::pair<std::size_t, std::size_t>{16384, 12}, {131072, 40}}) {
    const std::size_t n = size.first, limbs = size.second;
    const auto words_for_each_residue = [&] {
      return static_cast<double>(std::exchange(bytes_asked, 0)) / static_cast<double>(8 * n * limbs);
    };
    const auto primes = pm::NttPrimes::find(n, std::vector(limbs, 50));
    bytes_asked = 0;
    const pm::RnsRing ring = *pm::RnsRing::make(*primes, n);
    EXPECT_NEAR(words_for_each_residue(), 4, 0.01);
    pm::RnsPoly a;
    ASSERT_TRUE(done(ring.from_integers(a, ring.basis(), Words(n, 1))));
    EXPECT_NEAR(words_for_each_residue(), 1, 0.01);
    ASSERT_TRUE(done(ring.dot(a, {a, a}, {a, a})));
    EXPECT_LE(words_for_each_residue(), 3.01);
    ASSERT_TRUE(done(ring.rescale(a, a, pm::Basis::first(limbs / 2))));
    EXPECT_LE(words_for_each_residue(), 3.01);
  }
}

TEST(DynamicMemory, AThreadOf128KiBIsEnough) {
  const auto work = [](void* /*argument*/) -> void* {
    for (const char* const f : {"x^4096 + 1", "x^1000 + x^999 + 1", "x^131072 + 1"}) {
      const pm::DynamicRing ring = *pm::DynamicRing::make(0xffffee001, f);
      Words x(ring.degree(), 1);
      EXPECT_TRUE(done(ring.multiply(x, x, x)));
      if (ring.degree() <= 4096) {
        EXPECT_TRUE(done(ring.invert(x, x)));
      }
    }
    const pm::RnsRing ring = *pm::RnsRing::make(*pm::NttPrimes::find(16384, std::vector(13, 50)), 16384);
    rlwe::Ckks ckks(ring, 12, 1);
    pm::RnsPoly m;
    EXPECT_TRUE(done(ring.from_limbs(m, pm::Basis::first(12), pm::Domain::ntt, Words(12 * 16384))));
    rlwe::Ciphertext c = ckks.keys.encrypt(m);
    ckks.multiply(c, c, c);
    EXPECT_EQ(c[0].basis(), pm::Basis::first(11));
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread{};
  ASSERT_TRUE(pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, 128 * 1024) == 0);
  ASSERT_TRUE(pthread_create(&thread, &attributes, work, nullptr) == 0 && pthread_join(thread, nullptr) == 0);
  pthread_attr_destroy(&attributes);
}

}  // namespace
}  // namespace dynamic_test
