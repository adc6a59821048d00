// Users store the residues of an Ntt, so its default root is part of the format and never changes.
#include <numeric>

#include "../support/compiled.hpp"

namespace compiled {
namespace {

template <class R>
std::pair<std::uint64_t, int> root_and_layers() {
  return {pm::Ntt<R>::root, pm::Ntt<R>::layers};
}

#define EXPECT_ROOT(root, layers, ...) \
  EXPECT_EQ((root_and_layers<pm::Ring<__VA_ARGS__>>()), (std::pair<std::uint64_t, int>(root, layers)))

TEST(DefaultRoot, IsThatOfFormat1) {
  EXPECT_ROOT(3061, 7, 3329, "x^256 + 1");
  EXPECT_ROOT(1921994, 8, 8380417, "x^256 + 1");
  EXPECT_ROOT(1945, 10, 12289, "x^1024 + 1");
  EXPECT_ROOT(4944, 4, 7681, "x^60 - 1");
  EXPECT_ROOT(2641, 2, 4591, "x^34 - 1");
  EXPECT_ROOT(343, 8, 3457, "x^768 - x^384 + 1");
  EXPECT_ROOT(729, 5, 1459, "x^162 + x^81 + 1");
  EXPECT_ROOT(2180, 0, 2833, "x^16 - 7");
  EXPECT_ROOT(6103972, 6, "3329 * 7681", "x^64 + 1");
  EXPECT_ROOT(3403, 4, "17^2 * 97", "x^16 - 1");
  EXPECT_ROOT(5546991020, 12, 0xffffee001, "x^4096 + 1");
  EXPECT_ROOT(6115771955107415310, 16, 0xffffffff00000001, "x^65536 - 1");
  EXPECT_ROOT(3, 15, 65537, "x^131072 + 1");
  EXPECT_ROOT(518810029159, 5, "12289^2 * 7681", "x^96 + 1");
}

Int order_of(Int g, Int q) {
  Int order = 1;
  for (Int power = g; power != 1; power = power * g % q) ++order;
  return order;
}

/// The rule of docs/reference/ntt.md, for a prime q and x^n + 1.
Int documented_root(Int q, Int n, bool is_long) {
  Int rest = q - 1;
  for (Int p = 2; p <= (is_long ? 2 : 41); ++p) {
    while (rest % p == 0) rest /= p;
  }
  const Int s = (q - 1) / rest, m = 2 * std::gcd(n, s / 2);
  Int c = 2;
  while (order_of(oracle::power(c, rest, q), q) != s) ++c;
  return oracle::power(c, (q - 1) / m, q);
}

template <Int Q, int N>
void check_rule() {
  EXPECT_EQ((pm::Ntt<pm::Ring<Q, pm::negacyclic(N)>>::root), documented_root(Q, N, N > 4096)) << "q = " << Q;
}

TEST(DefaultRoot, FollowsTheDocumentedRule) {
  check_rule<3329, 256>();
  check_rule<7681, 60>();
  check_rule<2833, 24>();
  check_rule<18433, 8192>();
  check_rule<40961, 5 * 1024>();
}

TEST(DefaultRoot, GivesTheResiduesOfFormat1) {
  using R = pm::Ring<97, "x^8 + 1">;
  EXPECT_EQ(values(pm::Ntt<R>::from(pm::Poly<R>::from({1, 2, 3, 4, 5, 6, 7, 8})).residues()),
            (Coefficients{86, 56, 41, 67, 4, 4, 53, 85}));
}

}  // namespace
}  // namespace compiled
