// DynamicNtt holds what a compiled Ntt does.
#include <polymul/dynamic.hpp>
#include <polymul/polymul.hpp>

#include "support.hpp"

namespace dynamic_test {
namespace {

template <class Hat>
void expect_the_residues_of(const pm::Result<pm::DynamicNtt>& ntt) {
  using R = typename Hat::ring;
  ASSERT_TRUE(done(ntt));
  EXPECT_TRUE(ntt->root() == Hat::root && ntt->layers() == Hat::layers &&
              ntt->piece_degree() == Hat::piece_degree);
  std::mt19937_64 random(R::degree);
  Words a(R::degree), out(R::degree);
  for (Word& x : a) x = random();
  ASSERT_TRUE(done(ntt->to_ntt(out, a)));
  EXPECT_EQ(out, wide_oracle::values(Hat::from(pm::Poly<R>::from(a)).residues()));
}

template <pm::detail::GivenModulus Q, pm::detail::PolynomialArgument Text>
void expect_the_default_domain() {
  expect_the_residues_of<pm::Ntt<pm::Ring<Q, Text>>>(
      pm::DynamicNtt::make(*pm::DynamicRing::make(Q.value, +Text.data)));
}

TEST(DynamicNtt, HasTheRootAndTheOrderOfACompiledNtt) {
  expect_the_residues_of<pm::Ntt<pm::Ring<3329, "x^256 + 1">, 17, 6>>(
      pm::DynamicNtt::make(*pm::DynamicRing::make(3329, "x^256 + 1"), 17, 6));
  expect_the_default_domain<7681, "x^32 + 1">();
  expect_the_default_domain<3457, "x^48 - x^24 + 1">();
  expect_the_default_domain<181, "x^24 + x^18 + x^12 + x^6 + 1">();
  expect_the_default_domain<97, "x^12 - 8">();
  expect_the_default_domain<0xffffee001, "x^192 - 1">();
}

TEST(DynamicNtt, IsAnIsomorphismInSeededRings) {
  std::mt19937_64 random(8);
  int split = 0;
  for (int r = 0; r < 300; ++r) {
    const std::size_t n = std::array{1U, 1U, 1U, 3U, 5U, 9U, 41U}[random() % 7] << random() % 8;
    const Wide order = Wide{std::array{2U, 6U, 30U, 82U}[random() % 4]} << random() % 9;
    const Wide q =
        prime_from((two_to(4 + static_cast<int>(random() % 61)) / order * 7 / 8 + 1) * order, order);
    const bool trinomial = r % 3 == 0 && n % 2 == 0 && n <= 4096 && q < two_to(31) && order % 3 == 0;
    const wide_oracle::Ring oracle = trinomial ? wide_oracle::ring(q, {{n, 1}, {n / 2, -1}, {0, 1}})
                                               : wide_oracle::ring(q, {{n, 1}, {0, r % 2 == 0 ? 1 : -1}});
    SCOPED_TRACE(engine::say("q = ", q, ", n = ", Word{n}).chars);
    const pm::DynamicRing ring = *pm::DynamicRing::make(q, oracle.f);
    const auto ntt = pm::DynamicNtt::make(ring);
    ASSERT_TRUE(done(ntt));
    split += ntt->layers() > 2 ? 1 : 0;

    const Words a = any_words(random, n, q), b = any_words(random, n, q);
    const Words product = oracle.multiply(reduced(a, q), reduced(b, q));
    Words x = a, y(n), out(n), expected(n);
    ASSERT_TRUE(done(ntt->to_ntt(x, x)) && done(ntt->to_ntt(y, b)));
    ASSERT_TRUE(done(ntt->multiply(out, x, y)) && done(ntt->from_ntt(out, out)) && out == product);
    ASSERT_TRUE(done(ntt->multiply_add(y, x, y, x)) && done(ntt->from_ntt(out, y)) &&
                out == oracle.add(product, a));
    // Such a trinomial is not cyclotomic.
    if (trinomial && (n % 5 == 0 || n % 41 == 0)) continue;
    ASSERT_TRUE(done(ntt->automorphism(x, x, -7)) && done(ntt->from_ntt(out, x)));
    ASSERT_TRUE(done(ring.automorphism(expected, a, -7)) && out == expected);
  }
  EXPECT_GT(split, 100);
}

TEST(DynamicNtt, RefusesWhatACompiledOneDoes) {
  const auto ring = [](auto q, const char* f) { return *pm::DynamicRing::make(q, f); };
  EXPECT_TRUE(refused(pm::DynamicNtt::make(ring(4096, "x^8 + 1")), "odd modulus"));
  EXPECT_TRUE(refused(pm::DynamicNtt::make(ring(97, "x^8 - x - 1")), "Ntt needs f"));
  EXPECT_TRUE(refused(pm::DynamicNtt::make(ring(0xffffee001, "x^8 - 3")), "wide or long"));
  EXPECT_TRUE(refused(pm::DynamicNtt::make(ring(97, "x^8 + 1"), 0), "a unit"));
  EXPECT_TRUE(refused(pm::DynamicNtt::make(ring(3329, "x^256 + 1"), 17, 8), "0 to 7 layers"));
  Words out(8), wrong(9);
  EXPECT_TRUE(refused(pm::DynamicNtt::make(ring(97, "x^8 + 1"))->multiply(out, out, wrong), "length of 8"));
}

}  // namespace
}  // namespace dynamic_test
