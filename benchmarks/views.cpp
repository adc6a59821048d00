// Times a product on the caller's arrays against one on Polys.
#include "operands.hpp"
#include "race.hpp"

namespace {

namespace pm = polymul;

/// The result is centered if T has a sign.
template <class R, class T>
race::Race on_views(const char* ring, const char* type) {
  const auto d = std::make_shared<operands::ProductInArrays<R, T>>();
  const auto run = [d] {
    const auto a = pm::view<R>(d->x.integers), b = pm::view<R>(d->y.integers);
    if constexpr (std::is_signed_v<T>) {
      pm::multiply(pm::centered_view<R>(d->z.integers), a, b);
    } else {
      pm::multiply(pm::view<R>(d->z.integers), a, b);
    }
  };
  return {ring, type, race::timer([d] { d->run(); }), race::timer(run), [d] { return d->agrees(); }};
}

}  // namespace

int main(int argc, char** argv) {
  using MlKem = pm::Ring<3329, "x^256 + 1">;
  using Wide = pm::Ring<1125899903827969, "x^4096 + 1">;
  const race::Races races = {
      on_views<MlKem, std::int16_t>("3329, x^256 + 1", "`int16_t`"),
      on_views<MlKem, std::uint16_t>("3329, x^256 + 1", "`uint16_t`"),
      on_views<MlKem, std::int32_t>("3329, x^256 + 1", "`int32_t`"),
      on_views<pm::Ring<8380417, "x^256 + 1">, std::int32_t>("8380417, x^256 + 1", "`int32_t`"),
      on_views<pm::Ring<4591, "x^761 - x - 1">, std::int16_t>("4591, x^761 - x - 1", "`int16_t`"),
      on_views<pm::Ring<1073479681, "x^4096 + 1">, std::uint32_t>("30 bits, x^4096 + 1", "`uint32_t`"),
      on_views<Wide, std::uint64_t>("50 bits, x^4096 + 1", "`uint64_t`"),
      on_views<Wide, std::int64_t>("50 bits, x^4096 + 1", "`int64_t`"),
  };
  return race::report(races, argc > 1 ? argv[1] : "", "Views of", "Views over `Poly`s");
}
