#include <polymul/schemes/published_plans.hpp>

#include "../../support/compiled.hpp"

namespace compiled {
namespace {

namespace plans = pm::published;

template <class Plan, bool Small = false>
void check_sntrup761() {
  using R = pm::Ring<4591, "x^761 - x - 1">;
  check_products<R, std::conditional_t<Small, pm::Small<R, 1>, pm::Poly<R>>, Plan>(ntru_prime<R>());
}

TEST(PublishedPlans, GoodsTrickIsExactForASmallOperand) {
  check_sntrup761<plans::sntrup761::Good, true>();
  check_sntrup761<plans::sntrup761::GoodTwoPrimes, true>();
}

TEST(PublishedPlans, MixedRadixIsExact) { check_sntrup761<plans::sntrup761::MixedRadix>(); }
TEST(PublishedPlans, RaderIsExact) { check_sntrup761<plans::sntrup761::Rader>(); }
TEST(PublishedPlans, SchonhageNussbaumerIsExact) { check_sntrup761<plans::sntrup761::SchonhageNussbaumer>(); }
TEST(PublishedPlans, GoodSchonhageBruunIsExact) { check_sntrup761<plans::sntrup761::GoodSchonhageBruun>(); }
TEST(PublishedPlans, GoodRaderBruunIsExact) { check_sntrup761<plans::sntrup761::GoodRaderBruun>(); }
TEST(PublishedPlans, TruncatedRaderIsExact) { check_sntrup761<plans::sntrup761::TruncatedRader>(); }

TEST(PublishedPlans, ThoseForNtruAreExact) {
  using R = pm::Ring<8192, "x^701 - 1">;
  check_products<R, pm::Poly<R>, plans::ntru::ToomCook>(cyclic<R>());
  check_products<R, pm::Poly<R>, plans::ntru::Toeplitz>(cyclic<R>());
  check_products<R, pm::Small<R, 1>, plans::ntru::Ntt>(cyclic<R>());
  using Hps = pm::Ring<2048, "x^677 - 1">;
  check_products<Hps, pm::Poly<Hps>, plans::ntru::ToomCook720>(cyclic<Hps>());
  check_products<Hps, pm::Poly<Hps>, plans::ntru::Toeplitz720>(cyclic<Hps>());
}

TEST(PublishedPlans, ThoseForSaberAreExact) {
  using R = pm::Ring<8192, "x^256 + 1">;
  check_products<R, pm::Poly<R>, plans::saber::ToomCook>(negacyclic<R>());
  check_products<R, pm::Poly<R>, plans::saber::Toeplitz>(negacyclic<R>());
  check_products<R, pm::Poly<R>, plans::saber::Nussbaumer>(negacyclic<R>());
  check_products<R, pm::Small<R, 5>, plans::saber::Ntt>(negacyclic<R>());
}

TEST(PublishedPlans, TheCompleteTransformsAreExact) {
  using Kyber = pm::Ring<7681, "x^256 + 1">;
  using NewHope = pm::Ring<12289, "x^1024 + 1">;
  check_products<Kyber, pm::Poly<Kyber>, plans::Seiler7681>(negacyclic<Kyber>());
  check_products<NewHope, pm::Poly<NewHope>, plans::Seiler12289>(negacyclic<NewHope>());
  check_products<NewHope, pm::Poly<NewHope>, plans::LongaNaehrig>(negacyclic<NewHope>());
}

}  // namespace
}  // namespace compiled
