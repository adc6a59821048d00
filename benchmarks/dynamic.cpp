// Products in rings that are chosen at run time, beside the compiled ones, and the time to make such a ring.
// Usage: polymul_dynamic [PART OF A NAME]
#include <polymul/dynamic.hpp>

#include "operands.hpp"
#include "race.hpp"

namespace {

namespace pm = polymul;

template <pm::detail::GivenModulus Q, pm::detail::PolynomialArgument F>
race::Race product(const std::string& q) {
  using R = pm::Ring<Q, F>;
  struct State : operands::Product<R> {
    pm::DynamicRing ring = *pm::DynamicRing::make(Q.value, +F.data);
    std::vector<std::uint64_t> x = std::vector<std::uint64_t>(R::degree), y = x, z = x;
  };
  const auto s = std::make_shared<State>();
  s->a.copy_to(s->x), s->b.copy_to(s->y);
  return {q + ", " + F.data, "DynamicRing", race::timer([s] { pm::multiply(s->c, s->a, s->b); }),
          race::timer([s] { s->ring.multiply(s->z, s->x, s->y); }),
          [s] { return pm::Poly<R>::from(s->z) == s->c; }};
}

/// f is text or coefficients.
template <class F>
void time_making(const char* q, const char* name, const F& f) {
  const race::Timer make = race::timer([=] { static_cast<void>(pm::DynamicRing::make(q, f)->degree()); });
  std::vector<double> times(21);
  for (double& time : times) time = make(3);
  fmt::print("| {}, {} | {:.0f} |\n", q, name, race::median(times) / 1000);
}

}  // namespace

int main(int count, char** arguments) {
  const race::Races races{product<3329, "x^256 + 1">("3329"),
                          product<12289, "x^1024 + 1">("12289"),
                          product<8380417, "x^256 + 1">("8380417"),
                          product<8192, "x^256 + 1">("8192"),
                          product<251, "x^512 + 1">("251"),
                          product<2048, "x^509 - 1">("2048"),
                          product<1073479681, "x^4096 + 1">("1073479681"),
                          product<"2^32 - 99", "x^64 + 1">("2^32 - 99"),
                          product<0xffffee001, "x^4096 + 1">("0xffffee001"),
                          product<0x3FFFFFFFFC001, "x^1024 + 1">("50 bits"),
                          product<0xFFFFFFFFFFFC001, "x^4096 + 1">("60 bits"),
                          product<0xFFFFFFFFFFE8001, "x^16384 + 1">("60 bits"),
                          product<"2^64 - 2^32 + 1", "x^4096 + 1">("Goldilocks"),
                          product<"2^64", "x^2048 + 1">("2^64"),
                          product<"2^40 - 87", "x^1000 - x - 1">("2^40 - 87")};
  const int status = race::report(races, count > 1 ? arguments[1] : "", "At run time", "Ratio");
  fmt::print("| Making a ring | µs |\n| --- | --: |\n");
  for (const char* const q : {"3329", "0xffffee001", "0xFFFFFFFFFFFC001", "2^64"})
    time_making(q, "x^4096 + 1", "x^4096 + 1");
  for (const char* const f : {"x^4096 - x - 1", "x^4096 - x^4095 - 1"}) time_making("2^64 - 59", f, f);
  std::vector<std::uint64_t> dense(4097, 1);
  std::generate_n(dense.begin(), 4096, operands::generator());
  time_making("2^64 - 59", "a dense f of degree 4096", dense);
  return status;
}
