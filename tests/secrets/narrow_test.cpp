// The dead stack of recorded plans and of the other operations in narrow rings. It also runs on Cortex-M4.
#include <polymul/schemes/ml_dsa.hpp>
#include <polymul/schemes/newhope.hpp>
#include <polymul/schemes/ntru.hpp>
#include <polymul/schemes/ntru_prime.hpp>

#include "out_forms.hpp"

namespace out_forms {
namespace {

using Split = pm::Ring<3329, "x^256 + 1">;
using Field = pm::Ring<4591, "x^761 - x - 1">;

TEST(DeadStack, ShowsWhatAPublicProductLeaves) {
  using V = Values<Split>;
  const auto found = dead_stack::examine(V::renew, [] { pm::multiply<pm::Public>(V::c, V::a, V::b); });
  EXPECT_TRUE(found.traces > sizeof V::a && found.depth > found.traces);
  EXPECT_TRUE(V::c == V::a * V::b);
}

TEST(DeadStack, IsCleanAfterCoefficientOperations) { check_coefficient_operations<Split>(); }

TEST(DeadStack, IsCleanAfterProducts) {
  check_product<Split>();
  check_product<Field>();
  check_views<Field>();
  check_product<pm::ml_dsa::Rq>();
  check_product<pm::Ring<2048, "x^30 + x^29 + 1">>();
  check_product<Split, pm::simd::Portable>();
  check_shifts<Field>();
}

TEST(DeadStack, IsCleanAfterSumsOfProducts) {
  check_sums_of_products<Split>();
  check_unprepared_matrix<Split>();
}

TEST(DeadStack, IsCleanAfterFormsThatReturnAnOptional) {
  using V = Values<Split>;
  // The result is built where it lies, as a caller's variable would be.
  static std::optional<V::S> ternary;
  EXPECT_CLEAN(new (&ternary) auto(V::S::from(V::digits)));
}

TEST(DeadStack, IsCleanAfterInversions) {
  check_inversion<Field>();
  check_inversion<pm::Ring<3000, "x^45 - x - 1">>();
  check_inversion_in_workspace<Field>();
}

TEST(DeadStack, IsCleanInTheTransformedDomain) { check_domain<pm::Ntt<Split, 17, 7>>(); }

TEST(DeadStack, IsCleanAfterMlDsasOperations) {
  namespace dsa = pm::ml_dsa;
  using P = dsa::MlDsa65;
  using V = Values<dsa::Rq>;
  static dsa::Hint hint;
  static P::HighBits high;
  static P::LowBits low;
  static dsa::Factor<V::S> factor;
  EXPECT_CLEAN(dsa::high_bits<P>(high, V::a), dsa::low_bits<P>(low, V::a));
  EXPECT_CLEAN(number = dsa::make_hint<P>(hint, V::a, V::b));
  EXPECT_CLEAN(dsa::use_hint<P>(high, hint, V::a));
  EXPECT_CLEAN(factor.assign(V::s), dsa::multiply(V::c, factor, factor));
  EXPECT_CLEAN(pm::newhope::bit_reverse(V::c, V::a));
}

TEST(DeadStack, IsCleanAfterNtrusOperations) {
  namespace ntru = pm::ntru;
  using P = ntru::Hps2048509;
  using V = Values<P::Rq>;
  static pm::Poly<P::S3> message;
  static P::FixedType fixed;
  static const auto ternary = V::first_bytes<ntru::ternary_bytes<P::S3>>(),
                    packed = V::first_bytes<ntru::sum_zero_bytes<P::Rq>>();
  EXPECT_CLEAN(verdict = ntru::unpack_ternary(message, ternary), ntru::lift_hrss(V::c, message));
  EXPECT_CLEAN(pm::lift(message, V::a), ntru::pack_ternary(ternary, message));
  EXPECT_CLEAN(ntru::pack_sum_zero(packed, V::a));
  EXPECT_CLEAN(verdict = ntru::unpack_sum_zero(V::c, packed));
  EXPECT_CLEAN(ntru::sample_ternary_plus(V::s, V::first_bytes<ntru::sample_ternary_bytes<P::Rq>>()));
  EXPECT_CLEAN(ntru::sample_fixed_type(fixed, V::first_bytes<ntru::sample_fixed_type_bytes<P::Rq>>()));
}

TEST(DeadStack, IsCleanAfterNtruPrimesOperations) {
  namespace prime = pm::ntru_prime;
  using V = Values<Field>;
  static const auto whole = V::first_bytes<prime::encoded_bytes<Field>>(),
                    rounded = V::first_bytes<prime::rounded_bytes<Field>>(),
                    few = V::first_bytes<prime::small_bytes<Field>>();
  EXPECT_CLEAN(prime::encode(whole, V::a));
  EXPECT_CLEAN(verdict = prime::decode(V::c, whole));
  EXPECT_CLEAN(prime::encode_rounded(rounded, V::a));
  EXPECT_CLEAN(verdict = prime::decode_rounded(V::c, rounded));
  EXPECT_CLEAN(prime::encode_small(few, V::s), verdict = prime::decode_small(V::s, few));
  EXPECT_CLEAN(prime::sample_small(V::s, V::first_bytes<prime::sample_bytes<Field>>()));
}

}  // namespace
}  // namespace out_forms
