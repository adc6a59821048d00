// Times the published multipliers' plans against the planner's own choice.
#include <polymul/schemes/published_plans.hpp>

#include "operands.hpp"
#include "race.hpp"

namespace {

namespace pm = polymul;
namespace plans = pm::published;

template <class R, class Right, class Plan>
race::Race against_planner(const char* ring, const char* name) {
  struct State : operands::Product<R, Right> {
    pm::Poly<R> named;
  };
  const auto s = std::make_shared<State>();
  return {ring, name, race::timer([s] { pm::multiply<pm::simd::Avx2>(s->c, s->a, s->b); }),
          race::timer([s] { pm::multiply<pm::simd::Avx2, Plan>(s->named, s->a, s->b); }),
          [s] { return s->c == s->named; }};
}

template <class Plan>
race::Race sntrup761(const char* name) {
  using R = pm::Ring<4591, "x^761 - x - 1">;
  return against_planner<R, pm::Small<R, 1>, Plan>("sntrup761", name);
}

template <class Plan>
race::Race ntru(const char* name) {
  using R = pm::Ring<2048, "x^677 - 1">;
  return against_planner<R, pm::Small<R, 1>, Plan>("NTRU 677", name);
}

template <class Plan>
race::Race saber(const char* name) {
  using R = pm::Ring<8192, "x^256 + 1">;
  return against_planner<R, pm::Small<R, 4>, Plan>("Saber", name);
}

}  // namespace

int main(int argc, char** argv) {
  using Kyber = pm::Ring<7681, "x^256 + 1">;
  using NewHope = pm::Ring<12289, "x^1024 + 1">;
  const race::Races races = {
      sntrup761<plans::sntrup761::Good>("`Good`"),
      sntrup761<plans::sntrup761::GoodTwoPrimes>("`GoodTwoPrimes`"),
      sntrup761<plans::sntrup761::MixedRadix>("`MixedRadix`"),
      sntrup761<plans::sntrup761::Rader>("`Rader`"),
      sntrup761<plans::sntrup761::SchonhageNussbaumer>("`SchonhageNussbaumer`"),
      sntrup761<plans::sntrup761::GoodSchonhageBruun>("`GoodSchonhageBruun`"),
      sntrup761<plans::sntrup761::GoodRaderBruun>("`GoodRaderBruun`"),
      sntrup761<plans::sntrup761::TruncatedRader>("`TruncatedRader`"),
      ntru<plans::ntru::ToomCook>("`ToomCook`"),
      ntru<plans::ntru::Toeplitz>("`Toeplitz`"),
      ntru<plans::ntru::Ntt>("`Ntt`"),
      saber<plans::saber::ToomCook>("`ToomCook`"),
      saber<plans::saber::Toeplitz>("`Toeplitz`"),
      saber<plans::saber::Nussbaumer>("`Nussbaumer`"),
      saber<plans::saber::Ntt>("`Ntt`"),
      against_planner<Kyber, pm::Poly<Kyber>, plans::Seiler7681>("q = 7681, n = 256", "`Seiler7681`"),
      against_planner<NewHope, pm::Poly<NewHope>, plans::Seiler12289>("q = 12289, n = 1024", "`Seiler12289`"),
      against_planner<NewHope, pm::Poly<NewHope>, plans::LongaNaehrig>("q = 12289, n = 1024",
                                                                       "`LongaNaehrig`"),
  };
  return race::report(races, argc > 1 ? argv[1] : "", "Published plan", "Its time over the planner's");
}
