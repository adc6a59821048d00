// The dead stack of looped plans, and the stack of rings whose polynomials are about as large as its limits.
#include "out_forms.hpp"

namespace out_forms {
namespace {

using Wide = pm::Ring<0xffffee001, pm::negacyclic(4096)>;
using Long = pm::Ring<pm::pow2(64), pm::negacyclic(16384)>;

TEST(LargeRings, AreCleanAfterCoefficientOperations) {
  check_coefficient_operations<Wide>();
  check_conversions<Long>();
  check_sums<Long>();
}

TEST(LargeRings, AreCleanAfterProducts) {
  check_sums_of_products<Wide>();
  check_unprepared_matrix<Wide>();
  check_product<Long>();
  check_views<Wide>();
  check_product<pm::Ring<1152921504606584833, "x^96 + 1">>();
  check_product<pm::Ring<UINT64_MAX - 58, "x^32 + x^31 + 7">>();
  check_product<pm::Ring<2, "x^57637 - 1">>();
  check_product<pm::Ring<3329, "x^4100 + 1">>();
}

TEST(LargeRings, AreCleanAfterInversions) {
  check_inversion<pm::Ring<pm::pow2(64), pm::negacyclic(512)>>();
  check_inversion<pm::Ring<2, "x^4099 - 1">>();
  check_inversion<pm::Ring<4591, "x^2039 - x - 1">>();
}

TEST(LargeRings, AreCleanInTheTransformedDomain) { check_domain<pm::Ntt<Wide>>(); }

}  // namespace
}  // namespace out_forms
